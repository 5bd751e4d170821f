"""State tables as books print them: a row for each transition, or a row for each state.

In the second kind, a heading such as `next x=0` or `z x=1` says which inputs its column is for.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from nandnet.base.errors import NandnetError
from nandnet.base.source import Position, Source
from nandnet.base.text import count, list_names
from nandnet.ir.circuit import Circuit
from nandnet.readers.cells import column_name, dialects
from nandnet.readers.grid import EITHER, OTHER, table_text, value_of
from nandnet.readers.headers import filled_lines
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


class StateSheet(NamedTuple):
    header: _Row
    rows: list[_Row]
    state: int  # the column


def find_state_sheet(source: Source) -> StateSheet | None:
    """None unless a column is headed as the state, and holds names that are not truth values."""
    text = table_text(source)
    lines = (line for line in filled_lines(text) if not line.is_comment)
    for line in islice(lines, MAX_LINES_ABOVE):
        for dialect in dialects(line.text):
            names = [column_name(cell.text, dialect) for cell in dialect.cells(line.text)]
            state = next((at for at, name in enumerate(names) if _STATE.fullmatch(name)), None)
            if state is None or not any(_NEXT.match(name) or _CONDITION.fullmatch(name) for name in names):
                continue
            rows = [
                _Row(
                    [column_name(cell.text, dialect) for cell in dialect.cells(each.text)],
                    source.at(each.start),
                )
                for each in lines
            ]
            if rows and any(map(_CONDITION.fullmatch, rows[0].cells)):  # headings that span a second line
                below = rows.pop(0).cells
                spanned = [*names, *[""] * len(below)]
                for at in range(1, len(spanned)):
                    spanned[at] = spanned[at] or spanned[at - 1]
                names = [f"{upper} {lower}".strip() for upper, lower in zip(spanned, below, strict=False)]
            if all(value_of(cell) != OTHER for row in rows for cell in row.cells[state : state + 1]):
                return None
            refuse_undecodable(source, text, 0)
            return StateSheet(_Row(names, source.at(line.start)), rows, state)
    return None


def read_state_sheet(sheet: StateSheet, options: ReadOptions) -> Circuit:
    names, position = sheet.header
    while not names[-1]:
        names = names[:-1]
    rows, states, marked = [], [""], []
    for cells, place in sheet.rows:
        if len(cells) < len(names) or any(cells[len(names) :]):
            raise NandnetError(f"this row has {count(len(cells), 'cell')}, not {len(names)}", place)
        name = _START_MARK.sub("", cells[sheet.state])
        states.append(name or states[-1])  # a merged cell is saved as blanks
        marked += [name] if name != cells[sheet.state] else []
        rows.append(_Row(cells, place))
    if not states[1] or len(set(marked)) > 1:
        raise NandnetError("the table must start in one state: the first, or one marked ->", rows[0].position)
    is_wide = any(map(_CONDITION.fullmatch, names))
    each_row = _by_state if is_wide else _by_transition
    found = [
        (state, *parts, row.position)
        for state, row in zip(states[1:], rows, strict=True)
        for parts in each_row(_Row(names, position), sheet.state, row.cells, options["outputs"])
    ]
    inputs, input_bits = _ports([each[1] for each in found], [each[4] for each in found])
    outputs, output_bits = _ports([each[3] for each in found], [each[4] for each in found])
    # An input takes both values in some state. A column that never does may be an output of the state.
    seen = {
        (each[0], at, bit)
        for each, bits in zip(found, input_bits, strict=True)
        for at, bit in enumerate(bits)
    }
    varying = {at for state, at, bit in seen if bit == "-" or (bit == "0" and (state, at, "1") in seen)}
    if not options["outputs"] and (steady := [name for at, name in enumerate(inputs) if at not in varying]):
        raise NandnetError(
            f"{steady[0]} could be an input or an output", position, "name the outputs with --outputs"
        )
    if not outputs:
        hint = "put them after the next state, or name them with --outputs"
        raise NandnetError("the table has no outputs", position, hint)
    transitions = []
    for (state, _, following, _, place), given, taken in zip(found, input_bits, output_bits, strict=True):
        is_open = following in ("", "-", "–", "—", "*") or (following in "xX" and following not in states)
        if not is_open and following not in states:
            raise NandnetError(
                f"the state {following} has no row",
                place,
                f"there are {list_names(dict.fromkeys(states[1:]))}",
            )
        transitions.append(Transition(state, given, None if is_open else following, taken, place))
    return machine_of(transitions, inputs, outputs, [*marked, states[1]][0], options["max_gates"])


# The inputs, the next state and the outputs of one transition, with each column's cell under its name.
_Parts = tuple[dict[str, str], str, dict[str, str]]


def _by_transition(header: _Row, state: int, cells: list[str], chosen: Sequence[str]) -> Iterator[_Parts]:
    """The inputs stand before the next state, and the outputs after it, unless they are chosen."""
    names = header.cells
    following = next((at for at, name in enumerate(names) if _NEXT.fullmatch(name)), None)
    if following is None or len(set(names)) < len(names) or not {*chosen} <= {*names}:
        hint = "it needs a column called next, and one name for each other column"
        raise NandnetError(f"this state table has the columns {list_names(names)}", header.position, hint)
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
            hint = "head the columns as in: state, next x=0, next x=1, z x=0, z x=1"
            raise NandnetError(
                f"one column must give the next state for {name}={bits}", header.position, hint
            )
        target, beside = _split(labels[0], columns.pop(labels[0]))
        letters = re.findall(r"[^\W\d]\d*", name)  # as in xy=01
        is_several = len(set(letters)) == len(letters) == len(bits) > 1 and name != "in"
        yield (
            dict(zip(letters, bits, strict=True)) if is_several else {name: bits},
            target,
            beside | columns | always,
        )


def _split(heading: str, cell: str) -> tuple[str, dict[str, str]]:
    """A next state may have its output beside it, as in `B/1`."""
    target, *output = re.split(r" *[/,] *", cell, maxsplit=1)
    named = _NEXT.fullmatch(heading)
    return target, {(named and named["output"]) or "z": output[0]} if output else {}


def _ports(rows: Sequence[dict[str, str]], places: Sequence[Position]) -> tuple[list[str], list[str]]:
    """The ports, and their 0, 1 or - on each row. A column of several bits is a bus."""

    def bits(cell: str, place: Position) -> str:
        if (value := value_of(cell)) <= EITHER:
            return "01-"[value]
        if not re.fullmatch("[01xX-]+", cell):
            raise NandnetError(f"{cell[:40]!r} is not 0, 1 or -", place, "write - where it does not matter")
        return re.sub("[xX]", "-", cell)

    ports, spelled = [], [""] * len(rows)
    for name in dict.fromkeys(name for row in rows for name in row):
        column = [bits(row.get(name, "-"), place) for row, place in zip(rows, places, strict=True)]
        width = max(map(len, column))
        for at, cell in enumerate(column):
            if len(cell) < width and cell != "-":  # a spreadsheet may have dropped its leading zeros
                raise NandnetError(f"{name} has {width} bits elsewhere, and {len(cell)} here", places[at])
            spelled[at] += cell.ljust(width, "-")
        ports += [f"{name}[{bit}]" for bit in reversed(range(width))] if width > 1 else [name]
    return ports, spelled
