"""Finding a clear spot for each weight: the nearest to its arrowhead that touches nothing."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nandnet.drawing.geometry import Point, Points, unit

Complexes = NDArray[np.complex128]

ON_EDGE = 0  # a label here stands in a break in its own edge
BREAK = 6  # on each side of it, so that the edge is not taken for a minus sign
OWN_GAP = 5.5  # from the middle of a label's own edge
CROWDED_COST = 7.0  # each point of missing air is as bad as this much more distance from the arrowhead
WRONG_SIDE_COST = 30.0
STRIDE = 4.0
LONGEST_WALK = 160.0


class Wanted(NamedTuple):
    """A label for the line `lines[line]`. Its sides, best first: -1 for above, 1 for below, or ON_EDGE."""

    line: int
    half_size: Point
    sides: tuple[int, ...]
    least_gap: float  # from an edge that is not its own
    good_gap: float


class Obstacles(NamedTuple):
    """Everything between the centres of two columns, which are at x = 0 and x = `width`."""

    lines: Sequence[Points]  # those that get labels end at their tips
    circles: Sequence[Point]
    radius: float
    width: float


def find_spots(wanted: Sequence[Wanted], obstacles: Obstacles) -> tuple[list[Point], int] | None:
    """The centre of each label and how many are crowded, or None if they do not all fit.

    The label with the least choice goes first.
    """
    segments = [(index, *pair) for index, line in enumerate(obstacles.lines) for pair in pairwise(line)]
    owners, starts, ends = (np.array(column) for column in zip(*segments, strict=True))
    choices, crowded = [], set()
    for label in wanted:
        centres, costs = _candidates(obstacles.lines[label.line], label)
        is_own = owners == label.line
        gaps = gaps_between(centres, label.half_size, starts, ends)
        nearest = gaps[:, ~is_own].min(axis=1, initial=np.inf)
        is_free = nearest >= label.least_gap
        if ON_EDGE not in label.sides:
            is_free &= gaps[:, is_own].min(axis=1) >= OWN_GAP - 1
        is_free &= _is_clear_of_columns(centres, label.half_size, obstacles)
        if not is_free.any():
            return None
        costs = costs + CROWDED_COST * np.maximum(label.good_gap - nearest, 0)
        crowded.update(centres[nearest < label.good_gap - 2].tolist())
        choices.append(centres[is_free][np.argsort(costs[is_free], kind="stable")])
    spots = [0j] * len(wanted)
    waiting = list(range(len(wanted)))
    while waiting:
        index = min(waiting, key=lambda each: len(choices[each]))
        if not len(choices[index]):
            return None
        waiting.remove(index)
        spots[index] = complex(choices[index][0])
        for other in waiting:
            apart, room = choices[other] - spots[index], wanted[index].half_size + wanted[other].half_size
            choices[other] = choices[other][
                (abs(apart.real) > room.real + 8) | (abs(apart.imag) > room.imag + 8)
            ]
    return spots, len(crowded.intersection(spots))


def _candidates(line: Points, label: Wanted) -> tuple[Complexes, NDArray[np.float64]]:
    centres, costs, walked = [], [], 0.0
    for end, start in pairwise(line[::-1]):
        back, length = unit(start - end), abs(start - end)
        down = back * -1j
        clearance = abs(down.real) * label.half_size.real + abs(down.imag) * label.half_size.imag + OWN_GAP
        along = np.arange(0, min(length, LONGEST_WALK - walked), STRIDE)
        if ON_EDGE in label.sides:  # it keeps clear of the arrowhead and of the bends
            room = label.half_size.real + BREAK + 4
            along = along[(along > room + (0 if walked else 13)) & (along < length - room)]
        for preference, side in enumerate(label.sides):
            centres.append(end + back * along + side * down * clearance)
            costs.append(abs(walked + along - 12 - label.half_size.real) + WRONG_SIDE_COST * preference)
        walked += length
    return np.concatenate(centres), np.concatenate(costs)


def gaps_between(centres: Complexes, half: Point, starts: Complexes, ends: Complexes) -> NDArray[np.float64]:
    """For each box and segment, the widest gap along any axis that could separate them."""
    halves, apart = (ends - starts) / 2, centres[:, None] - (starts + ends) / 2
    along = halves / abs(halves)
    across = abs((apart / along).imag) - abs(along.imag) * half.real - abs(along.real) * half.imag
    sideways = abs(apart.real) - abs(halves.real) - half.real
    return np.asarray(np.maximum.reduce([across, sideways, abs(apart.imag) - abs(halves.imag) - half.imag]))


def _is_clear_of_columns(centres: Complexes, half: Point, obstacles: Obstacles) -> NDArray[np.bool_]:
    apart = centres[:, None] - np.array(obstacles.circles)
    distances = np.hypot(
        np.maximum(abs(apart.real) - half.real, 0), np.maximum(abs(apart.imag) - half.imag, 0)
    )
    is_between = (centres.real > half.real + 3) & (centres.real < obstacles.width - half.real - 3)
    return np.asarray(is_between & (distances.min(axis=1) > obstacles.radius + 2))
