"""A timing diagram: time runs to the right, and each input, register and output has a lane."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from nandnet.base.errors import LimitError, NandnetError
from nandnet.base.text import count, list_names
from nandnet.drawing.figure import Picture
from nandnet.drawing.geometry import Point, closed_curve, curve_through
from nandnet.drawing.lettering import text_width, typeset_names, visible
from nandnet.drawing.scene import Label, Outline, Role, Scene, Shape, Stroke, moved
from nandnet.ir.function import BooleanFunction
from nandnet.ir.ports import as_numbers, whole_buses

MAX_TICKS = 100
MAX_LANES = 40
MAX_DECIMAL_BITS = 16
TOO_LARGE_HINT = "nandnet run with -o FILE.vcd writes a waveform of any size"

TEXT_SIZE, VALUE_SIZE = 18, 16
MIN_TICK_WIDTH = 48
LANE_HEIGHT = 48
SWING = 14j  # from the middle of a lane to its low level
SLOPE = 4  # of the ends of a bus's value
MARGIN = 16


class Lane(NamedTuple):
    name: str
    values: Sequence[int | str]  # a wire's bits, or a bus's values as text
    role: Role


def timing_diagram(step: BooleanFunction, rows: ArrayLike, state_names: Mapping[str, str]) -> Picture:
    given = np.asarray(rows)
    if given.ndim != 2 or not len(given):
        raise NandnetError("a timing diagram shows one run: a row of inputs for each tick, and at least one")
    ticks = len(given)
    if ticks > MAX_TICKS:
        raise LimitError(
            f"a timing diagram holds at most {MAX_TICKS} ticks, not {ticks:,}", hint=TOO_LARGE_HINT
        )
    lanes = _lanes_of_run(step, given, state_names)
    title = f"{list_names(step.outer_outputs, most=8)}: a timing diagram of {count(ticks, 'tick')}"
    description = " ".join(f"{lane.name}: {' '.join(map(str, lane.values))}." for lane in lanes)
    if step.initial:
        lanes.insert(0, Lane("clock", [1, 0] * ticks, Role.BLOCK))
    return Picture(_scene(lanes, ticks), visible(title, 200), visible(description, 2000))


def _lanes_of_run(step: BooleanFunction, rows: ArrayLike, state_names: Mapping[str, str]) -> list[Lane]:
    """The inputs, then the state where there is room for it, and then the outputs."""
    results = step.run(rows).tolist()  # this checks the rows
    given = np.asarray(rows, np.uint8).tolist()
    states = [list(step.initial)]
    for row in given[:-1]:
        states.append(list(step.evaluator.program.run(row + states[-1]))[len(step.outer_outputs) :])
    inputs = _lanes(step.outer_inputs, given, step.ascending, Role.WIRE)
    outputs = _lanes(step.outer_outputs, results, step.ascending, Role.CARRIED)
    if (ports := len(inputs) + len(outputs)) > MAX_LANES:
        message = f"a timing diagram holds at most {MAX_LANES} wires and buses, not {ports:,}"
        raise LimitError(message, hint=TOO_LARGE_HINT)
    if state_names:
        codes = ("".join(map(str, state)) for state in states)
        registers = [Lane("state", [visible(state_names.get(code, code)) for code in codes], Role.WIRE)]
    else:
        registers = _lanes([*step.state], states, step.ascending, Role.WIRE)
        registers = [lane for lane in registers if lane._replace(role=Role.CARRIED) not in outputs]
    return inputs + (registers if ports + len(registers) <= MAX_LANES else []) + outputs


def _lanes(ports: Sequence[str], rows: list[list[int]], ascending: frozenset[str], role: Role) -> list[Lane]:
    buses = whole_buses(ports, ascending)
    ticks = [as_numbers(dict(zip(ports, row, strict=True)), buses) for row in rows]
    lanes = []
    for name, shown in typeset_names([*ticks[0]]).items():
        width = len(buses[name].places) if name in buses else 1
        spell = int if width == 1 else str if width <= MAX_DECIMAL_BITS else _hexadecimal
        lanes.append(Lane(shown, [spell(tick[name]) for tick in ticks], role))
    return lanes


def _hexadecimal(number: int) -> str:
    return visible(hex(number))


def _scene(lanes: Sequence[Lane], ticks: int) -> Scene:
    texts = [value for lane in lanes for value in lane.values if isinstance(value, str)]
    tick_width = max([MIN_TICK_WIDTH, *(text_width(text, VALUE_SIZE) + 4 * SLOPE for text in texts)])
    left = 2 * MARGIN + max(text_width(name, TEXT_SIZE) for name in ["tick", *(lane.name for lane in lanes)])
    length, top = ticks * tick_width, MARGIN + TEXT_SIZE
    heading = [
        Label((tick + 0.5) * tick_width, str(tick + 1), VALUE_SIZE, Role.BLOCK) for tick in range(ticks)
    ]
    shapes = [*moved([_name("tick", Role.BLOCK), *heading], complex(left, top - TEXT_SIZE / 2))]
    for number, lane in enumerate(lanes):
        if isinstance(lane.values[0], str):
            drawn = [*_bus(lane, length)]
        else:
            drawn = [*(_rule(tick * tick_width) for tick in range(ticks + 1)), _wave(lane, length)]
        middle = complex(left, top + (number + 0.5) * LANE_HEIGHT)
        shapes += moved([_name(lane.name, lane.role), *drawn], middle)
    return Scene(math.ceil(left + length + MARGIN), top + len(lanes) * LANE_HEIGHT + MARGIN, tuple(shapes))


def _name(text: str, role: Role) -> Label:
    return Label(-MARGIN - text_width(text, TEXT_SIZE) / 2, text, TEXT_SIZE, role)


def _rule(x: float) -> Stroke:
    return Stroke(
        curve_through([x - 0.5j * LANE_HEIGHT, x + 0.5j * LANE_HEIGHT]), Role.BLOCK, 0, is_dashed=True
    )


def _spans(lane: Lane, length: float) -> Iterator[tuple[int | str, float, float]]:
    """Each value, with where it starts and stops."""
    start = 0.0
    for value, run in groupby(lane.values):
        stop = start + length * len([*run]) / len(lane.values)
        yield value, start, stop
        start = stop


def _wave(lane: Lane, length: float) -> Stroke:
    points: list[Point] = []
    for bit, start, stop in _spans(lane, length):
        level = -SWING if bit else SWING
        points += [start + level, stop + level]
    return Stroke(curve_through(points), lane.role, 0)


def _bus(lane: Lane, length: float) -> Iterator[Shape]:
    for value, start, stop in _spans(lane, length):
        first, last = start + SLOPE, stop - SLOPE
        corners = [start, first - SWING, last - SWING, stop, last + SWING, first + SWING]
        yield Outline(closed_curve(corners), Role.INPUT)
        yield Label((start + stop) / 2, str(value), VALUE_SIZE, lane.role)
