"""A nand2tetris `.cmp` file: the rows that a chip must give.

It names neither directions nor widths, so its columns get their meaning from the chip under test.
"""

from __future__ import annotations

import os
import re
from typing import NamedTuple, NoReturn

from nandnet.base.errors import LimitError, NandnetError
from nandnet.base.files import read_file
from nandnet.base.source import Position, Source
from nandnet.base.text import count, list_names
from nandnet.ir.function import BooleanFunction
from nandnet.ir.ports import whole_buses
from nandnet.readers.hdl.library import BUILT_INS, WORD
from nandnet.readers.hdl.syntax import MAX_BYTES
from nandnet.readers.options import ReadOptions

_INNER_PART = re.compile(r"[AD]Reg\w*(\[\d*\]?)?|\w+\[\d*\]?")  # its name may be cut short


class Cell(NamedTuple):
    text: str
    position: Position
    is_full: bool  # so it may have been cut short


class Row(NamedTuple):
    inputs: dict[str, int]
    outputs: dict[str, int | None]  # None matches anything
    time: str  # such as "3+" after a tick and "4" after its tock, or empty
    position: Position


class CompareFile:
    def __init__(self, source: Source) -> None:
        if len(source.data) > MAX_BYTES:
            raise LimitError(f"a .cmp file has at most {MAX_BYTES:,} bytes", source.at(0))
        self.name = source.name
        lines = [_cells(source, line) for line in re.finditer(r"\S.*", source.text)]
        if len(lines) < 2:
            raise NandnetError("a .cmp file has a header and at least one row", source.at(0))
        for line in lines:
            if len(line) != len(lines[0]):
                message = f"this row has {count(len(line), 'cell')}, and the header has {len(lines[0])}"
                raise NandnetError(message, line[0].position)
        self._starts = [line[0].position for line in lines[1:]]
        self._columns = [list(column) for column in zip(*lines, strict=True)]
        self.is_clocked = lines[0][0].text == "time"
        self._times = _times(self._columns.pop(0)[1:]) if self.is_clocked else [""] * len(self._starts)

    def rows_for(self, chip: BooleanFunction) -> tuple[list[Row], list[str]]:
        """The rows in terms of the chip's ports, and notes on what is left out."""
        inputs, outputs = _pins(chip.outer_inputs, chip), _pins(chip.outer_outputs, chip)
        rows = [Row({}, {}, *each) for each in zip(self._times, self._starts, strict=True)]
        notes, pins = [], outputs | inputs
        for header, *cells in self._columns:
            longer = [pin for pin in pins if header.is_full and pin.startswith(header.text)]
            name = longer[0] if len(longer) == 1 else header.text
            if name not in pins and self.is_clocked and _INNER_PART.fullmatch(name):
                notes.append(f"the column {name} looks inside a part, and is not compared")
                continue
            if name not in pins:
                hint = f"its other pins are {list_names(pins)}"
                raise NandnetError(f"the candidate has no pin for the column {name}", header.position, hint)
            if name in inputs and self._is_output(name):
                raise NandnetError(f"{name} must be an output of the candidate", header.position)
            ports = pins.pop(name)
            for row, cell, bits in zip(rows, cells, _in_binary(cells, name, len(ports)), strict=True):
                if name in outputs and name not in inputs:
                    wanted = [None if bit == "*" else int(bit) for bit in bits]
                    row.outputs.update(zip(ports, wanted, strict=True))
                elif "*" in bits:
                    raise NandnetError(f"the input {name} needs a value", cell.position)
                else:
                    row.inputs.update(zip(ports, map(int, bits), strict=True))
        if missing := [name for name in inputs if name in pins]:
            raise NandnetError(f"{self.name} has no column for the candidate's input {list_names(missing)}")
        if all(bit is None for row in rows for bit in row.outputs.values()):
            raise NandnetError(f"{self.name} gives no value for any output of the candidate")
        if pins:
            notes.append(f"not compared, since the reference lacks them: {list_names(pins)}")
        return rows, notes

    def _is_output(self, name: str) -> bool:
        """Else a chip could pass by declaring as inputs the outputs that it gets wrong."""
        names = [column[0].text for column in self._columns]
        alike = [chip for chip in BUILT_INS.values() if {*chip.inputs, *chip.outputs} == {*names}]
        known = [names[-1], "out", "outM", "writeM", "addressM", "pc"]
        return name in known or any(name in chip.outputs for chip in alike)


def compare_file(source: object) -> CompareFile | None:
    """The source as a `.cmp` file, if it names one."""
    name = os.fspath(source) if isinstance(source, str | os.PathLike) else ""
    return CompareFile(read_file(name)) if name.lower().endswith(".cmp") and os.path.isfile(name) else None


def read(source: Source, options: ReadOptions) -> NoReturn:
    hint = "give it as the reference of verify or grade, in a file whose name ends in .cmp"
    raise NandnetError(f"{source.name} holds the rows of a test, and is not a circuit", hint=hint)


def _cells(source: Source, line: re.Match[str]) -> list[Cell]:
    cells = [
        Cell(cell[0].strip(), source.at(line.start() + cell.start()), cell[0] == cell[0].strip())
        for cell in re.finditer(r"[^|]+", line[0].rstrip())
    ]
    if not cells or not line[0].startswith("|"):
        raise NandnetError("this is not a row like | 0 | 1 | 1 |", source.at(line.start()))
    return cells


def _times(cells: list[Cell]) -> list[str]:
    """A tick without a row would take inputs that the file does not show."""
    now = "0"
    for cell in cells:
        following = str(int(now[:-1]) + 1) if now.endswith("+") else f"{now}+"
        if cell.text not in (now, following):
            message = f"the time here must be {now} or {following}: every tick and tock needs its row"
            raise NandnetError(message, cell.position)
        now = cell.text
    return [cell.text for cell in cells]


def _pins(ports: tuple[str, ...], chip: BooleanFunction) -> dict[str, list[str]]:
    """The ports of each pin, high bit first."""
    buses = {name: bus.high_bit_first for name, bus in whole_buses(ports, chip.ascending).items()}
    in_buses = {port for each in buses.values() for port in each}
    return {port: [port] for port in ports if port not in in_buses} | buses


def _in_binary(cells: list[Cell], name: str, width: int) -> list[str]:
    """A decimal that fits never has as many digits as its pin has bits, unless both are one."""
    is_hex = width == WORD and all(re.fullmatch(r"[0-9A-Fa-f]{4}|\*+", cell.text) for cell in cells)
    is_hex = is_hex and any(re.search("^0|[A-Fa-f]", cell.text) for cell in cells)
    results = []
    for text, position, _ in cells:
        if re.fullmatch(r"\*+", text):
            text = "*" * width
        elif len(text) != width or text.strip("01*"):
            is_number = is_hex or re.fullmatch(r"0|-?[1-9][0-9]{0,19}", text)
            number = int(text, 16 if is_hex else 10) if is_number else None
            if number is None or not -(1 << width - 1) <= number < 1 << width:
                pin = f"the candidate's {name}, which has {count(width, 'bit')}"
                raise NandnetError(f"{text[:40]!r} does not fit {pin}", position)
            text = f"{number % (1 << width):0{width}b}"
        results.append(text)
    return results
