"""Espresso PLA files: a list of cubes, each with a symbol for every input and every output."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from nandnet.base.errors import NandnetError, did_you_mean
from nandnet.base.source import Note, Position, Source
from nandnet.base.text import UniqueNames, count
from nandnet.ir.circuit import OPPOSITE, Circuit, Kind
from nandnet.ir.elaborate import elaborate, refuse_past_gate_limit
from nandnet.ir.module import Module, Net
from nandnet.readers.covers import Covers, as_matrix
from nandnet.readers.options import ReadOptions
from nandnet.readers.parsing import CUT_SHORT, refuse_undecodable, scan

# For each `.type`, the output symbols that mean something: 1 is on, 0 is off, and - is don't care.
TYPES = {"f": "1", "fd": "1-", "fr": "10", "fdr": "10-", "r": "0", "dr": "0-"}
KEYWORDS = (".i", ".o", ".p", ".ilb", ".ob", ".type", ".e", ".end")
MINIMISER_HINTS = (".phase", ".pair")
MULTI_VALUED = (".mv", ".label", ".symbolic", ".symbolic-output", ".kiss")
PLAIN_SYMBOLS = str.maketrans("234", "-~1", "| \t\xa0")
_ONES, _ZEROS = str.maketrans("-~", "00"), str.maketrans("01-~", "1000")


class Cube(NamedTuple):
    inputs: str
    outputs: str
    position: Position


def read(source: Source, options: ReadOptions) -> Circuit:
    table = _Table(source, options["max_gates"])
    meaningful = TYPES[table.type]
    module = Module(position=source.at(0))
    inputs = table.port_names(".ilb", ".i", "x", taken=())
    outputs = table.port_names(".ob", ".o", "z", taken=inputs)
    for name in inputs:
        module.add_input(name, table.positions.get(".ilb"))
    symbols, split = as_matrix(table.cubes, len(inputs) + len(outputs)), len(inputs)
    if "1" in meaningful and "0" in meaningful:
        cubes = zip(table.cubes, table.cube_positions, strict=True)
        _refuse_on_and_off([Cube(cube[:split], cube[split:], at) for cube, at in cubes], outputs)

    says = {symbol: symbols[:, split:] == ord(symbol) for symbol in meaningful}
    used = np.flatnonzero(np.any(list(says.values()), axis=(0, 2)))
    positions = [table.cube_positions[at] for at in used.tolist()]
    products = np.array(Covers(module).products(inputs, symbols[used, :split], positions), object)
    for column, name in enumerate(outputs):
        terms = {symbol: products[cells[used, column]].tolist() for symbol, cells in says.items()}
        _add_output(module, name, terms, table.positions.get(".ob", table.positions[".o"]))

    if (hidden := re.search(r"^#\.phase +[01]*0", source.text, re.MULTILINE)) is not None:
        message = (
            "if espresso wrote this line, the outputs marked 0 are complemented; they are read as written"
        )
        table.notes.append(Note(message, source.at(hidden.start()), is_doubt=True))
    return elaborate(module, {}, options["max_gates"], source.name).annotated(notes=tuple(table.notes))


def _add_output(module: Module, name: str, terms: dict[str, list[Net]], position: Position) -> None:
    def any_of(nets: Sequence[Net], negated: bool = False, target: Net | None = None) -> Net:
        kind = Kind.OR if len(nets) > 1 else Kind.WIRE if nets else Kind.ZERO
        return module.add_gate(OPPOSITE[kind] if negated else kind, nets, position, target)

    module.add_output(name, position)
    any_of(terms.get("1", terms.get("0", ())), negated="1" not in terms, target=name)
    free = terms.get("-", [])
    if "1" in terms and "0" in terms:
        free.append(any_of([name, *terms["0"]], negated=True))
    if free:
        module.dont_cares[name] = any_of(free) if len(free) > 1 else free[0]


class _Table:
    """The keywords and the cubes of a file."""

    def __init__(self, source: Source, max_gates: int) -> None:
        self.type = "fd"
        self.cubes: list[str] = []  # the symbols of the inputs, and then of the outputs
        self.cube_positions: list[Position] = []
        self.notes: list[Note] = []
        self.positions: dict[str, Position] = {}  # of each keyword
        self._max_gates = max_gates
        self._counts: dict[str, int] = {}
        self._names: dict[str, list[str]] = {}
        self._last_keyword = ""
        self._unfinished: tuple[str, Position] | None = None  # a cube that may go on in the next line
        for token, lines in groupby(scan("pla", source), attrgetter("lastgroup")):
            if token == "CUBE_LINE" and self._last_keyword not in (".e", ".end"):
                self._add_cubes(source, lines)
                continue
            for line in lines:
                position = source.at(line.start())
                if self._last_keyword not in (".e", ".end"):
                    refuse_undecodable(source, line[token], position.offset)
                    self._add_line(line[token], position)
                elif token != "OTHER_LINE":
                    raise NandnetError(f"the table goes on after {self._last_keyword}", position)
        self._check_whole(source.at(len(source.text.rstrip())))

    def port_names(self, keyword: str, counter: str, prefix: str, taken: Sequence[str]) -> list[str]:
        names, wanted = self._names.get(keyword, []), self._counts[counter]
        if len(names) > wanted:
            message = f"{keyword} gives {count(len(names), 'name')}, but {counter} is {wanted}"
            raise NandnetError(message, self.positions[keyword])
        if 0 < len(names) < wanted:
            message = f"{keyword} gives {len(names)} of {wanted} names, so the rest are numbered"
            self.notes.append(Note(message, self.positions[keyword], is_doubt=True))
        fresh = UniqueNames([*taken, *self._names.get(".ob", []), *names])
        return names + [fresh.claim(f"{prefix}{index}") for index in range(len(names), wanted)]

    def _add_line(self, line: str, position: Position) -> None:
        keyword, *words = line.split()
        if keyword.startswith("."):
            self._refuse_unfinished()
            self._add_keyword(keyword.lower(), words, position)
        elif self._wants_names():
            self._names[self._last_keyword] += line.split()
        elif self._counts:  # before the counts, it is a title
            stray = re.search(r"[^-~0-4| \t\xa0]", line)
            at = position.source.at(position.offset + (stray.start() if stray else 0))
            hint = "inputs are 0, 1 or -, outputs are 0, 1, - or ~, and comments start with #"
            raise NandnetError(f"unexpected {at.source.text[at.offset]!r} in a cube", at, hint)

    def _wants_names(self) -> bool:
        counter = {".ilb": ".i", ".ob": ".o"}.get(self._last_keyword)
        return counter in self._counts and len(self._names[self._last_keyword]) < self._counts[counter]

    def _add_keyword(self, keyword: str, words: list[str], position: Position) -> None:
        if keyword in self.positions and keyword != ".p":
            raise NandnetError(f"{keyword} is given twice", position)
        self.positions[keyword], self._last_keyword = position, keyword
        if keyword in (".i", ".o", ".p"):
            self._set_count(keyword, words, position)
        elif keyword in (".ilb", ".ob"):
            self._names[keyword] = words
        elif keyword == ".type":
            self.type = " ".join(words).lower()
            if self.type not in TYPES:
                hint = f"the types are {', '.join(TYPES)}"
                raise NandnetError(f"unknown .type {self.type}", position, hint)
        elif keyword == ".mv" and re.fullmatch(r"[0-9]{1,9} [0-9]{1,9} \S+", " ".join(words)):
            if int(words[0]) != int(words[1]) + 1:
                raise NandnetError(".mv gives a size to only some of its variables", position)
            self._add_keyword(".i", words[1:2], position)
            self._add_keyword(".o", words[2:], position)
        elif keyword in MULTI_VALUED:
            hint = "encode the values in bits"
            raise NandnetError(f"{keyword} makes this a multi-valued PLA", position, hint)
        elif keyword not in KEYWORDS + MINIMISER_HINTS:
            raise NandnetError(f"unknown keyword {keyword}", position, did_you_mean(keyword, KEYWORDS))

    def _set_count(self, keyword: str, words: list[str], position: Position) -> None:
        if not re.fullmatch(r"[0-9]{1,30}", " ".join(words)):
            raise NandnetError(f"{keyword} takes one whole number", position)
        self._counts[keyword] = int(words[0])
        ports = self._counts.get(".i", 0) + self._counts.get(".o", 0)
        refuse_past_gate_limit(ports, self._max_gates, position)

    def _add_cubes(self, source: Source, lines: Iterable[re.Match[str]]) -> None:
        texts, positions = [], []
        for line in lines:
            texts.append(line["CUBE_LINE"])
            positions.append(source.at(line.start()))
        if ".i" not in self._counts or ".o" not in self._counts:
            hint = "start with lines such as .i 3 and .o 1"
            raise NandnetError("this cube comes before .i and .o", positions[0], hint)
        inputs = self._counts[".i"]
        width = inputs + self._counts[".o"]
        self._last_keyword = ""
        for symbols, position in zip(
            "\n".join(texts).translate(PLAIN_SYMBOLS).split("\n"), positions, strict=True
        ):
            if self._unfinished is not None:
                if len(self._unfinished[0]) + len(symbols) > width:
                    self._refuse_unfinished()
                symbols, position, self._unfinished = self._unfinished[0] + symbols, self._unfinished[1], None
            if len(symbols) != width:
                self._unfinished = symbols, position
                if len(symbols) > width:
                    self._refuse_unfinished()
            elif "~" in symbols and symbols.index("~") < inputs:
                raise NandnetError("the inputs of a cube are 0, 1 or -", position)
            else:
                self.cubes.append(symbols)
                self.cube_positions.append(position)

    def _refuse_unfinished(self, hint: str | None = None) -> None:
        if self._unfinished is not None:
            symbols, position = self._unfinished
            ports = f"{count(self._counts['.i'], 'input')} and {count(self._counts['.o'], 'output')}"
            raise NandnetError(f"this cube has {count(len(symbols), 'symbol')}, for {ports}", position, hint)

    def _check_whole(self, end: Position) -> None:
        self._refuse_unfinished(CUT_SHORT)
        if ".i" not in self._counts or not self._counts.get(".o"):
            hint = "add .i and .o lines"
            raise NandnetError("the PLA does not say how many inputs and outputs it has", end, hint)
        if self._last_keyword in (".e", ".end"):
            return
        if len(self.cubes) < self._counts.get(".p", 0):
            message = f"the file ends after {len(self.cubes):,} of {count(self._counts['.p'], 'cube')}"
            raise NandnetError(message, end, CUT_SHORT)
        if not self.cubes:
            raise NandnetError("the file ends before its first cube", end, CUT_SHORT)


def _refuse_on_and_off(cubes: Sequence[Cube], outputs: Sequence[str]) -> None:
    """No row may be both on and off. Rows are compared by hashing, and wider cubes with all at once."""
    said: dict[str, tuple[int, int]] = {}  # for each row, the outputs that are on and those that are off
    for cube in cubes:
        on, off = said.get(cube.inputs, (0, 0))
        on |= int(cube.outputs.translate(_ONES), 2)
        off |= int(cube.outputs.translate(_ZEROS), 2)
        said[cube.inputs] = on, off
        if on & off:
            for other in cubes:
                if other.inputs == cube.inputs:
                    _refuse_if_opposed(other, cube, outputs)
    wide = [cube for cube in cubes if "-" in cube.inputs]
    if not wide:
        return
    meeting = _cubes_by_symbol([cube.inputs for cube in cubes], {"0": "0-", "1": "1-"})
    opposing = _cubes_by_symbol([cube.outputs for cube in cubes], {"0": "1", "1": "0"})
    for cube in wide:
        clashes = 0
        for symbol, column in zip(cube.outputs, opposing, strict=True):
            clashes |= column.get(symbol, 0)
        for symbol, column in zip(cube.inputs, meeting, strict=True):
            if symbol != "-":
                clashes &= column[symbol]
        if clashes:
            _refuse_if_opposed(cubes[-clashes.bit_length()], cube, outputs)


def _cubes_by_symbol(planes: Sequence[str], matches: dict[str, str]) -> list[dict[str, int]]:
    """For each column and symbol, the cubes that match it, as bits with the first cube highest."""
    as_bits = {symbol: {ord(x): "1" if x in matches[symbol] else "0" for x in "01-~"} for symbol in matches}
    columns = map("".join, zip(*planes, strict=True))
    return [{symbol: int(text.translate(bits), 2) for symbol, bits in as_bits.items()} for text in columns]


def _refuse_if_opposed(first: Cube, second: Cube, outputs: Sequence[str]) -> None:
    for name, one, other in zip(outputs, first.outputs, second.outputs, strict=True):
        if one + other in ("01", "10"):
            row = "".join(max(a, b, "0") for a, b in zip(first.inputs, second.inputs, strict=True))
            message = f"{name} is {other} here, but {one} on line {first.position.line}, for the inputs {row}"
            hint = "under this .type, write ~ to say nothing of an output"
            raise NandnetError(message, second.position, hint)
