"""State tables as books print them: a row for each transition, or a row for each state.

In the second kind, a heading such as `next x=0` or `z x=1` says which inputs its column is for.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from typing import NamedTuple

from nandnet.base.errors import NandnetError
from nandnet.base.source import Note, Position, Source
from nandnet.base.text import count, list_names
from nandnet.ir.circuit import Circuit
from nandnet.ir.ports import bus_ports
from nandnet.readers.cells import Dialect, column_name, dialects, unmarked
from nandnet.readers.grid import EITHER, OTHER, value_of
from nandnet.readers.headers import REMARK_HEADINGS, filled_lines
from nandnet.readers.options import ReadOptions
from nandnet.readers.parsing import refuse_undecodable
from nandnet.readers.states.transitions import Transition, machine_of

MAX_LINES_ABOVE = 20
_STATE = re.compile(r"(?i)(?:(?:present|current)[ _]?)?state|present|current|ps")
_NEXT = re.compile(r"(?i)(?:next(?:[ _]?state)?|ns|new[ _]state|state ?[+'])(?: ?[/,] ?(?P<output>\w+))?")
_CONDITION = re.compile(r"(?P<label>.*?)[ ,:(]*(?P<input>\w+) ?= ?(?P<bits>[01]+)\)?")
_START_MARK = re.compile(r"^(?:->|→|\*) *(?=\w)")


class _Row(NamedTuple):
    cells: list[str]
    position: Position


class _Arc(NamedTuple):
    """A transition as it is written, with each port's cell under its name."""

    state: str
    inputs: dict[str, str]
    next: str
    outputs: dict[str, str]
    position: Position


class StateSheet(NamedTuple):
    header: _Row
    rows: list[_Row]
    state: int  # the column


def find_state_sheet(source: Source, text: str) -> StateSheet | None:
    """None unless a column is headed as the state, and holds names that are not truth values."""
    lines = (line for line in filled_lines(text) if not line.is_comment)
    for line in islice(lines, MAX_LINES_ABOVE):
        for dialect in dialects(line.text):
            names = _texts(line.text, dialect)
            state = next((at for at, name in enumerate(names) if _STATE.fullmatch(name)), None)
            if state is None or not any(_NEXT.match(name) or _CONDITION.fullmatch(name) for name in names):
                continue
            rows = [_Row(_texts(each.text, dialect), source.at(each.start)) for each in lines]
            if rows and any(map(_CONDITION.fullmatch, rows[0].cells)):  # headings that span a second line
                below = rows.pop(0).cells
                padded = names + [""] * len(below)
                spanned: Iterator[str] = accumulate(padded, lambda left, name: name or left)
                names = [f"{upper} {lower}".strip() for upper, lower in zip(spanned, below, strict=False)]
            if all(value_of(cell) != OTHER for row in rows for cell in row.cells[state : state + 1]):
                return None
            refuse_undecodable(source, text, 0)
            return _without_gaps(StateSheet(_Row(names, source.at(line.start)), rows, state))
    return None


def _without_gaps(sheet: StateSheet) -> StateSheet:
    """A spreadsheet may have empty columns beside the table, or between its parts."""
    lines = [sheet.header, *sheet.rows]
    filled = {at for row in lines for at, cell in enumerate(row.cells) if cell}
    header, *rows = (_Row([x for at, x in enumerate(cells) if at in filled], place) for cells, place in lines)
    if "" in header.cells:
        raise NandnetError("a column of this state table has no name", header.position, "give it one")
    return StateSheet(header, rows, sum(at < sheet.state for at in filled))


def _texts(line: str, dialect: Dialect) -> list[str]:
    return [unmarked(column_name(cell.text, dialect)) for cell in dialect.cells(line)]


def read_state_sheet(sheet: StateSheet, options: ReadOptions) -> Circuit:
    start, arcs = _arcs(sheet, options["outputs"])
    states, position = dict.fromkeys(arc.state for arc in arcs), sheet.header.position
    inputs, cubes = _ports([(arc.inputs, arc.position) for arc in arcs])
    outputs, results = _ports([(arc.outputs, arc.position) for arc in arcs])
    # An input takes both values in some state. A column that never does may be an output of the state.
    seen = {(arc.state, *each) for arc, cube in zip(arcs, cubes, strict=True) for each in enumerate(cube)}
    varying = {at for state, at, bit in seen if bit == "-" or (bit == "0" and (state, at, "1") in seen)}
    if not options["outputs"] and (steady := [name for at, name in enumerate(inputs) if at not in varying]):
        hint = "name the outputs with --outputs"
        raise NandnetError(f"{steady[0]} could be an input or an output", position, hint)
    if not outputs:
        hint = "put them after the next state, or name them with --outputs"
        raise NandnetError("the table has no outputs", position, hint)
    transitions = []
    for (state, _, following, _, place), cube, result in zip(arcs, cubes, results, strict=True):
        is_open = following in ("", "-", "–", "—", "*") or (following in "xX" and following not in states)
        if not is_open and following not in states:
            raise NandnetError(f"the state {following} has no row", place, f"there are {list_names(states)}")
        transitions.append(Transition(state, cube, None if is_open else following, result, place))
    machine = machine_of(transitions, inputs, outputs, start, options["max_gates"])
    return machine.annotated(notes=tuple(_doubtful_states(transitions)))


def _doubtful_states(transitions: list[Transition]) -> Iterator[Note]:
    """A slip in a state's name makes a state of that one row, and so does a line of totals."""
    rows, targets = Counter(each.state for each in transitions), {each.next for each in transitions}
    leaving = {each.state for each in transitions if each.next}
    for state, each in {each.state: each for each in transitions if each.state not in targets}.items():
        if state not in leaving:
            yield Note(f"{state} may be no state: no row leads to or from it", each.position, is_doubt=True)
        elif rows[state] == 1 and each.inputs.strip("-"):
            message = f"{state} may be misspelt: no row leads to it, and this is its only row"
            yield Note(message, each.position, is_doubt=True)


def _arcs(sheet: StateSheet, chosen: Sequence[str]) -> tuple[str, list[_Arc]]:
    """The state to start in, and the transitions."""
    names, position = sheet.header
    width = len(names) - 1 if _ends_with_remarks(sheet, names) else len(names)
    read_row = _by_state if any(map(_CONDITION.fullmatch, names)) else _by_transition
    state, marked, arcs = "", set(), list[_Arc]()
    for cells, place in sheet.rows:
        if len(cells) < width or any(cells[len(names) :]):
            raise NandnetError(f"this row has {count(len(cells), 'cell')}, not {len(names)}", place)
        name = _START_MARK.sub("", cells[sheet.state])
        state = name or state  # a merged cell is saved as blanks
        marked |= {name} - {cells[sheet.state]}
        if not state or len(marked) > 1:
            raise NandnetError("the table must start in one state: the first, or one marked ->", place)
        found = read_row(_Row(names[:width], position), sheet.state, cells, chosen)
        arcs += [_Arc(state, *parts, place) for parts in found]
    return marked.pop() if marked else arcs[0].state, arcs


def _ends_with_remarks(sheet: StateSheet, names: list[str]) -> bool:
    texts = (cell for row in sheet.rows for cell in row.cells[len(names) - 1 :])
    return names[-1].lower().removesuffix("s") in REMARK_HEADINGS and any(x.strip("01xX-") for x in texts)


# The inputs, the next state and the outputs of one transition, with each column's cell under its name.
_Parts = tuple[dict[str, str], str, dict[str, str]]


def _by_transition(header: _Row, state: int, cells: list[str], chosen: Sequence[str]) -> Iterator[_Parts]:
    """The inputs stand before the next state, and the outputs after it, unless they are chosen."""
    names = header.cells
    following = next((at for at, name in enumerate(names) if _NEXT.fullmatch(name)), None)
    if following is None or len(set(names)) < len(names) or not {*chosen} <= {*names}:
        hint = "it needs a column called next, and one name for each other column"
        raise NandnetError(f"this state table has the columns {list_names(names)}", header.position, hint)
    if following < state and not chosen:
        message = "the next state stands before the state, so inputs cannot be told from outputs"
        raise NandnetError(message, header.position, "name the outputs with --outputs")
    ports = [at for at in range(len(names)) if at not in (state, following)]
    outputs = [at for at in ports if (names[at] in chosen if chosen else at > following)]
    inputs = {names[at]: cells[at] for at in ports if at not in outputs}
    target, beside = _split(names[following], cells[following])
    yield inputs, target, beside | {names[at]: cells[at] for at in outputs}


def _by_state(header: _Row, state: int, cells: list[str], _: Sequence[str]) -> Iterator[_Parts]:
    """A column with no condition is an output of the state alone."""
    cases: dict[tuple[str, str], dict[str, str]] = {}
    always = {}
    for at, name in enumerate(header.cells):
        if condition := _CONDITION.fullmatch(name):
            cases.setdefault((condition["input"], condition["bits"]), {})[condition["label"]] = cells[at]
        elif at != state:
            always[name] = cells[at]
    for (name, bits), columns in cases.items():
        labels = [label for label in columns if not label or _NEXT.fullmatch(label)]
        if len(labels) != 1 or name != next(iter(cases))[0]:
            message = f"one column must give the next state for {name}={bits}"
            hint = "head the columns as in: state, next x=0, next x=1, z x=0, z x=1"
            raise NandnetError(message, header.position, hint)
        target, beside = _split(labels[0], columns.pop(labels[0]))
        letters = re.findall(r"[^\W\d]\d*", name)  # as in xy=01
        is_several = len(set(letters)) == len(letters) == len(bits) > 1 and name != "in"
        inputs = dict(zip(letters, bits, strict=True)) if is_several else {name: bits}
        yield inputs, target, beside | columns | always


def _split(heading: str, cell: str) -> tuple[str, dict[str, str]]:
    """A next state may have its output beside it, as in `B/1`."""
    target, *output = re.split(r" *[/,] *", cell, maxsplit=1)
    named = _NEXT.fullmatch(heading)
    return target, {(named and named["output"]) or "z": output[0]} if output else {}


def _ports(rows: list[tuple[dict[str, str], Position]]) -> tuple[list[str], list[str]]:
    """The ports, and their 0, 1 or - on each row. A column of several bits is a bus."""

    def bits(name: str, cell: str, place: Position) -> str:
        if (value := value_of(cell)) <= EITHER:
            return "01-"[value]
        if not re.fullmatch("[01xX-]+", cell):
            message = f"{name} cannot be {cell[:40]!r}" if cell else f"{name} has no value here"
            raise NandnetError(message, place, "write 0 or 1, or - where it does not matter")
        return re.sub("[xX]", "-", cell)

    ports, spelled = [], [""] * len(rows)
    for name in dict.fromkeys(name for row, _ in rows for name in row):
        column = [bits(name, row.get(name, "-"), place) for row, place in rows]
        width = max(map(len, column))
        for at, cell in enumerate(column):
            if len(cell) < width and cell != "-":  # a spreadsheet may have dropped its leading zeros
                raise NandnetError(f"{name} has {width} bits elsewhere, and {len(cell)} here", rows[at][1])
            spelled[at] += cell.ljust(width, "-")
        ports += bus_ports(name, width)
    return ports, spelled
