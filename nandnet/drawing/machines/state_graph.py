"""The states that a machine can reach, and what takes it from one to another."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from nandnet.base.errors import LimitError, NandnetError
from nandnet.bits.program import literal_of
from nandnet.bits.tables import numbered_rows
from nandnet.ir.circuit import Circuit
from nandnet.synthesis.bdd import Diagram
from nandnet.synthesis.factoring import irredundant_cover

MAX_STATES = 32
MAX_INPUTS = 10
MAX_OUTPUTS = 32
MAX_CONDITIONS = 160
MAX_STEPS = 1_000_000  # far more than a function of MAX_INPUTS takes
TOO_LARGE_HINT = "nandnet run with -o waves.png draws one run instead"

Values = dict[str, int | None]  # None for an output that may be anything


class Condition(NamedTuple):
    """Wherever these inputs have these values, the edge is taken with these outputs."""

    inputs: Values
    outputs: Values


@dataclass(frozen=True)
class StateGraph:
    """A state is its code, such as "01". It holds the outputs that no input can change within a tick."""

    states: dict[str, Values]  # the start comes first
    edges: dict[tuple[str, str], list[Condition]]
    mealy: list[str]  # the other outputs, which the edges hold
    is_complete: bool  # else the source leaves some transitions open, and they have no edge


class _Tick(NamedTuple):
    outputs: Values
    target: str | None


def state_graph(step: Circuit) -> StateGraph:
    if not step.initial:
        raise NandnetError("this has no registers, so it has no states to draw")
    _check_size(len(step.outer_inputs), MAX_INPUTS, "inputs")
    _check_size(len(step.outer_outputs), MAX_OUTPUTS, "outputs")
    ticks = _explore(step)
    seen = {
        code: {name: {tick.outputs[name] for tick in row} - {None} for name in step.outer_outputs}
        for code, row in ticks.items()
    }
    moore = [name for name in step.outer_outputs if all(len(each[name]) < 2 for each in seen.values())]
    mealy = [name for name in step.outer_outputs if name not in moore]
    states = {code: {name: next(iter(seen[code][name]), None) for name in moore} for code in ticks}

    tables: dict[tuple[str, str, tuple[int | None, ...]], int] = defaultdict(int)
    for code, row in ticks.items():
        for number, (outputs, target) in enumerate(row):
            if target is not None:
                tables[code, target, tuple(outputs[name] for name in mealy)] |= 1 << number
    edges: dict[tuple[str, str], list[Condition]] = defaultdict(list)
    total = 0
    for (code, target, bits), table in tables.items():
        terms = _terms(table, step.outer_inputs)
        _check_size(total := total + len(terms), MAX_CONDITIONS, "conditions on its edges")
        edges[code, target] += [Condition(term, dict(zip(mealy, bits, strict=True))) for term in terms]
    return StateGraph(states, dict(edges), mealy, all(tick.target for row in ticks.values() for tick in row))


def _explore(step: Circuit) -> Mapping[str, list[_Tick]]:
    """For each state that can be reached, depth first, the tick on every row of inputs."""
    width, names = len(step.outer_inputs), step.outer_outputs
    rows = numbered_rows(np.arange(1 << width), width)
    ticks: dict[str, list[_Tick]] = {}
    waiting = ["".join(map(str, step.initial))]
    probed = _with_dont_cares_as_outputs(step)
    may_be_open = [place for place, signal in enumerate(step.dont_cares) if signal is not None]
    while waiting:
        if (code := waiting.pop()) in ticks:
            continue
        _check_size(len(ticks) + 1, MAX_STATES, "reachable states")
        ticks[code] = []
        state = np.tile([*map(int, code)], (len(rows), 1))
        for bits in probed.evaluate(np.hstack([rows, state])).tolist():
            for place, is_open in zip(may_be_open, bits[len(step.outputs) :], strict=True):
                bits[place] = None if is_open else bits[place]
            following = bits[len(names) : len(step.outputs)]
            target = None if None in following else "".join(map(str, following))
            ticks[code].append(_Tick(dict(zip(names, bits, strict=False)), target))
        waiting += sorted({tick.target for tick in ticks[code] if tick.target}, reverse=True)
    return ticks


def _with_dont_cares_as_outputs(step: Circuit) -> Circuit:
    signals = (*step.output_signals, *(signal for signal in step.dont_cares if signal is not None))
    return replace(step, outputs=tuple(map(str, signals)), output_signals=signals, dont_cares=(), initial=())


def _terms(table: int, inputs: Sequence[str]) -> list[Values]:
    """A short sum of products for a truth table whose first input is the high bit of the row's number."""
    variables = range(len(inputs))[::-1]
    diagram = Diagram(variables, MAX_STEPS)
    edge = diagram.from_table(table)
    literals = [
        (name, value, literal_of(variable, not value))
        for name, variable in zip(inputs, variables, strict=True)
        for value in (0, 1)
    ]
    cubes = irredundant_cover(diagram, edge, diagram.not_(edge))
    terms = [[(name, value) for name, value, literal in literals if cube >> literal & 1] for cube in cubes]
    return [dict(term) for term in sorted(terms)]


def _check_size(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise LimitError(
            f"a state diagram holds at most {limit} {what}, and this has more", hint=TOO_LARGE_HINT
        )
