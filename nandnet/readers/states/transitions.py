"""From a list of transitions to registers and gates. What the list leaves out is a don't-care."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from nandnet.base.errors import LimitError, NandnetError
from nandnet.base.source import Position
from nandnet.base.text import UniqueNames
from nandnet.ir.circuit import Circuit, Kind
from nandnet.ir.elaborate import elaborate, refuse_past_gate_limit
from nandnet.ir.module import Module, Net, Register
from nandnet.readers.covers import Covers

MAX_COMPARISONS = 10_000_000  # of rows that may overlap


class Transition(NamedTuple):
    """`inputs` and `outputs` have 0, 1 or - for each port."""

    state: str | None  # None for any
    inputs: str
    next: str | None  # None where it does not matter
    outputs: str
    position: Position


def machine_of(
    transitions: Sequence[Transition], inputs: list[str], outputs: list[str], start: str, max_gates: int
) -> Circuit:
    position = transitions[0].position
    refuse_past_gate_limit(len(transitions), max_gates, position)
    codes = _codes([start, *(name for each in transitions for name in (each.state, each.next) if name)])
    _refuse_conflicts(transitions)
    module, width = Module(position=position), len(codes[start])
    for name in inputs:
        module.add_input(name, position)
    stem = UniqueNames(name.partition("[")[0] for name in (*inputs, *outputs)).claim("state")
    registers = [f"{stem}[{bit}]" for bit in reversed(range(width))]
    covers = Covers(module)
    in_state = {name: covers.product(registers, code, position) for name, code in codes.items()}
    terms = [
        covers.product([*inputs, in_state.get(state or "", "")], cube + ("1" if state else "-"), at)
        for state, cube, _, _, at in transitions
    ]

    def rows_with(symbols: str, column: Sequence[str], kind: Kind) -> Net:
        chosen = [term for term, symbol in zip(terms, column, strict=True) if symbol in symbols]
        return module.add_gate(kind, chosen or [module.add_gate(Kind.ZERO, ())], position)

    for name, *column in zip(outputs, *(each.outputs for each in transitions), strict=True):
        module.add_output(name, position, rows_with("1", column, Kind.OR))
        module.dont_cares[name] = rows_with("01", column, Kind.NOR)
    next_codes = [codes[each.next] if each.next else "-" * width for each in transitions]
    is_open = rows_with("01", [code[0] for code in next_codes], Kind.NOR)
    for name, initial, *column in zip(registers, codes[start], *next_codes, strict=True):
        register = Register(rows_with("1", column, Kind.OR), int(initial), position, dont_care=is_open)
        module.add_register(name, register)
    state_names = {code: name for name, code in codes.items()}
    return elaborate(module, {}, max_gates).annotated(state_names=state_names)


def _codes(mentions: Sequence[str]) -> dict[str, str]:
    """States such as 00 and 01 are their own codes. Others are numbered in order, from the first."""
    names = list(dict.fromkeys(mentions))
    if all(re.fullmatch(f"[01]{{{len(names[0])}}}", name) for name in names):
        return {name: name for name in names}
    return {name: f"{number:0{(len(names) - 1).bit_length()}b}" for number, name in enumerate(names)}


@lru_cache(maxsize=1 << 16)
def _ones_and_zeros(cube: str) -> tuple[int, int]:
    return int("0" + cube.replace("-", "0"), 2), ~int("0" + cube.replace("-", "1"), 2)


def _clash(first: str, second: str) -> bool:
    (ones, zeros), (other_ones, other_zeros) = _ones_and_zeros(first), _ones_and_zeros(second)
    return bool(ones & other_zeros or zeros & other_ones)


def _refuse_conflicts(transitions: Sequence[Transition]) -> None:
    """A row overlaps only rows of the same inputs, or rows with a wildcard."""
    exact: dict[tuple[str | None, str], list[Transition]] = defaultdict(list)
    wide: dict[str | None, list[Transition]] = defaultdict(list)
    for each in transitions:
        is_wide = each.state is None or "-" in each.inputs
        (wide[each.state] if is_wide else exact[each.state, each.inputs]).append(each)
    rivals = [(exact[x.state, x.inputs], wide[x.state], wide[None]) for x in transitions]
    if sum(map(len, chain(*rivals))) > MAX_COMPARISONS:
        message = f"more than {MAX_COMPARISONS:,} pairs of rows of this table may overlap"
        raise LimitError(message, transitions[0].position)
    for row, others in zip(transitions, rivals, strict=True):
        for other in chain(*others):
            goes_elsewhere = row.next and other.next and row.next != other.next
            disagrees = goes_elsewhere or _clash(row.outputs, other.outputs)
            if disagrees and not _clash(row.inputs, other.inputs):
                earlier, later = sorted((row.position, other.position), key=lambda place: place.offset)
                message = f"this row contradicts line {earlier.line}: they share a state and its inputs"
                raise NandnetError(message, later, "keep one of the two")
