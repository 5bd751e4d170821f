"""Columns with a whole bus in each cell, as `0110`, `3F` or `0x3F`, spread into a column for each bit."""

from __future__ import annotations

import re
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from nandnet.base.errors import LimitError, NandnetError
from nandnet.readers.cells import bus_bits, unmarked
from nandnet.readers.grid import EITHER, EMPTY, OTHER, Grid, value_of

MAX_BUS_BITS = 100
BASES = {"b": 2, "o": 8, "d": 10, "x": 16, "h": 16}
BASE_NAMES = {2: "binary", 10: "decimal", 16: "hexadecimal"}
_WIDTH = re.compile(r"(\w+)\[([1-9][0-9]?)\]")  # in Logisim's test vectors, A[2] has two bits
_TOO_WIDE = re.compile(r"\w+\[[0-9]{3,}(?:\.\.|:)[0-9]+\]")
_PREFIXED = re.compile(r"(?:0(?=[box])|[0-9]*'(?=[bodh]))(.)(.+)")
_BINARY = re.compile(rf"(?:0b|[0-9]*'b)?([01x-]{{2,{MAX_BUS_BITS}}})")


def spread_buses(grid: Grid, columns: Collection[int]) -> None:
    """Give the grid a column for each bit of the buses among these columns."""
    names = grid.header.names
    has_words = {at for at in columns if (grid.values[:, at] == OTHER).any()}
    widths = {at: found for at in columns if (found := _WIDTH.fullmatch(names[at]))}
    if has_words.isdisjoint(widths) or len({found[1] for found in widths.values()}) < len(widths):
        widths = {}  # so A[2] is one bit of A
    buses = {}
    for column in columns:
        if column in has_words and _TOO_WIDE.fullmatch(names[column]):
            message = f"a bus in one cell has at most {MAX_BUS_BITS} bits, numbered from 0"
            raise LimitError(message, grid.heading(column), "split it into several columns")
        if column in widths:
            bits = bus_bits(f"{widths[column][1]}[{int(widths[column][2]) - 1}:0]")
        elif not (bits := bus_bits(names[column])) and column in has_words:
            bits = _bits_by_cells(grid, column)
        if bits:
            buses[column] = bits, _Bus(grid, column, len(bits), is_vector=column in widths).values()
    if buses:
        grid.spread(buses)


def _cells(grid: Grid, column: int) -> list[str]:
    cells = grid.lowered_column(column)
    tidied = {cell: _tidy(cell) for cell in set(cells)}
    return [tidied[cell] for cell in cells]


def _tidy(cell: str) -> str:
    return unmarked(cell).removeprefix("'").replace("_", "").replace(" ", "")


def _bits_by_cells(grid: Grid, column: int) -> list[str]:
    """Where the heading gives no width, every cell must have the same number of binary digits."""
    first = grid.cell(int((grid.values[:, column] == OTHER).argmax()), column)[0] or ""
    if not _BINARY.fullmatch(_tidy(first.lower())):  # which spares a long column of text
        return []
    found = [_BINARY.fullmatch(cell) for cell in set(_cells(grid, column)) if value_of(cell) != EITHER]
    width, *others = {len(each[1]) if each else 0 for each in found} or {0}
    name = grid.header.names[column]
    if others or not width or "[" in name:
        return []
    parts = re.findall(r"[^\W\d]\d*", name)
    is_run = name.lower() in "abcde pqrs wxyz" or all(part[-1].isdigit() for part in parts)
    for bits in (re.split(r"[ ,]+", name), parts if is_run else []):  # as in `A B`, `AB` and `S1S0`
        if len(set(bits)) == len(bits) == width:
            return bits
    return [f"{name}[{bit}]" for bit in reversed(range(width))]


class _Bus:
    """One column's cells as binary digits. Test vectors have signed numbers, and no bare hexadecimal."""

    def __init__(self, grid: Grid, column: int, width: int, is_vector: bool) -> None:
        self.grid, self.column, self.width, self.is_vector = grid, column, width, is_vector
        self.cells = _cells(grid, column)
        self.distinct = list(dict.fromkeys(self.cells))
        self.hex_length = (width + 3) // 4
        self.is_binary = re.compile(rf"[01x{'' if is_vector else '-'}]{{{width}}}").fullmatch

    def values(self) -> NDArray[np.uint8]:
        digits = self._plain_cells()
        bare = [cell for cell in self.distinct if cell not in digits]
        if not self.is_vector:
            self._refuse_mixtures(digits, bare)
        digits.update(zip(bare, self._in_one_base(bare), strict=True))
        for cell in self.distinct:
            if not digits[cell]:
                raise self._error(cell, f"is no value of {self.width} bits")
        codes = {cell: bytes(map(value_of, each)) for cell, each in digits.items()}
        return np.frombuffer(b"".join(map(codes.__getitem__, self.cells)), np.uint8).reshape(-1, self.width)

    def _plain_cells(self) -> dict[str, str]:
        """The digits of the cells that say their own base. They are empty where the number does not fit."""
        prefixed = {cell: found for cell in self.distinct if (found := _PREFIXED.fullmatch(cell))}
        if not self.is_vector and all(map(self.is_binary, prefixed)):
            if len(prefixed) == len(self.distinct):
                raise self._error(self.cells[0], "could be hexadecimal, or binary with an x for either")
            prefixed = {}
        digits = {}
        for cell in self.distinct:
            if cell in prefixed:
                digits[cell] = _digits(prefixed[cell][2], BASES[prefixed[cell][1]], self.width)
            elif self.is_binary(cell):
                digits[cell] = cell
            elif (value_of(cell) == EITHER and cell != "d") or (self.width == 1 and value_of(cell) < EMPTY):
                digits[cell] = "01-"[value_of(cell)] * self.width
        return digits

    def _refuse_mixtures(self, plain: Collection[str], bare: list[str]) -> None:
        """Beside 0011, 101 or 0012 is a slip. Beside 3F0, 0B1 could be hexadecimal too."""
        misfits = [cell for cell in bare if len(cell) != self.hex_length]
        for cell in plain:
            if misfits and cell[0] == "0" and self.is_binary(cell):
                raise self._error(misfits[0], f"is not {self.width} binary digits, as other cells are")
            if len(misfits) < len(bare) and len(cell) == self.hex_length and cell.startswith(("0b", "0x")):
                raise self._error(cell, "could have a prefix, or be hexadecimal digits alone")

    def _in_one_base(self, bare: list[str]) -> list[str]:
        """The bases that fit all these cells must agree. A spreadsheet drops binary's leading zeros."""
        may_mean_either = {cell for cell in bare if not cell.isdigit()} == {"d"}
        bases = (10, 2) if self.is_vector or may_mean_either else (10, 2, 16)
        readings = {base: [self._number(cell, base) for cell in bare] for base in bases}
        fitting = {base: reading for base, reading in readings.items() if all(reading)}
        for at, cell in enumerate(bare):
            if len({reading[at] for reading in fitting.values()}) > 1:
                raise self._error(cell, f"could be {' or '.join(BASE_NAMES[base] for base in fitting)}")
        return min(readings.values(), key=lambda reading: reading.count(""))

    def _number(self, cell: str, base: int) -> str:
        if self.is_vector and base == 10 and re.fullmatch("-[1-9][0-9]{0,30}", cell):
            return f"{int(cell) + 2**self.width:b}" if -int(cell) <= 2 ** (self.width - 1) else ""
        is_miscounted = "x" in cell and (base, len(cell)) != (16, self.hex_length)
        is_spoiled_binary = cell.startswith("0") and len(cell) >= self.width
        return "" if is_miscounted or is_spoiled_binary else _digits(cell, base, self.width)

    def _error(self, cell: str, problem: str) -> NandnetError:
        text, position = self.grid.cell(self.cells.index(cell), self.column)
        what = f"{text[:40]!r}, which {problem}" if text else "empty here"
        hint = f"write {self.width} binary digits with - for either, or hexadecimal after 0x"
        return NandnetError(f"{self.grid.header.names[self.column]} is {what}", position, hint)


def _digits(number: str, base: int, width: int) -> str:
    """`width` binary digits, with x for either. Empty if it is no number in this base, or does not fit."""
    size = (base - 1).bit_length()
    if not 0 < len(number) <= MAX_BUS_BITS or number.strip("0123456789abcdef"[:base] + "x" * (base != 10)):
        return ""
    if base == 10:
        bits = f"{int(number):b}"
    else:
        bits = "".join("x" * size if digit == "x" else f"{int(digit, base):0{size}b}" for digit in number)
    return "" if "1" in bits[:-width] else bits[-width:].zfill(width)
