"""Separating a truth table's 1-rows from its 0-rows with one plane, or showing that no plane does.

No plane does exactly when some 1-rows, and as many 0-rows, add up to the same vector: the neuron's
sums on the first would total more than 0, and on the second the same total would be at most 0.
HiGHS looks for either answer in floating point, and each is then checked in integers.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nandnet.base.errors import CheckError
from nandnet.base.linear_program import Constraints, minimise
from nandnet.bits.tables import numbered_rows

Column = NDArray[np.uint8]  # for each row 0, 1, or FREE; the first input is the high bit
Integers = NDArray[np.int64]

FREE = 2  # a don't-care
ROWS_PER_ROUND = 64


class Plane(NamedTuple):
    weights: tuple[int, ...]
    bias: int


class Clash(NamedTuple):
    """Row numbers, which may repeat, whose inputs add up alike."""

    ones: tuple[int, ...]
    zeros: tuple[int, ...]


def separate(column: Column) -> Plane | Clash:
    """The integer weights with the least total size, and the bias nearest 0; or else a clash."""
    answer = _opposite_steps(column) or _solve(column)
    if not isinstance(answer, Plane | Clash):
        answer = _fewest_rows(column, answer)
    if not _holds(answer, column):
        raise CheckError("the solver's answer about one neuron failed the exact check")
    return answer


def find_plane(column: Column) -> Plane | None:
    """Like `separate`, but spends nothing on the reason when there is no plane."""
    answer = _opposite_steps(column) or _solve(column)
    return answer if isinstance(answer, Plane) and _holds(answer, column) else None


def width_of(column: NDArray[Any]) -> int:
    return len(column).bit_length() - 1


def row_sums(weights: NDArray[Any]) -> NDArray[Any]:
    """The weighted sum on every row, of one column of weights or of several.

    A matrix product would start threads that cost more than they save.
    """
    sums = np.zeros((1, *weights.shape[1:]), weights.dtype)
    for weight in reversed(weights):
        sums = np.concatenate([sums, sums + weight])
    return sums


def _holds(answer: Plane | Clash, column: Column) -> bool:
    if isinstance(answer, Plane):
        fires = row_sums(np.array(answer.weights, np.int64)) + answer.bias > 0
        return not np.any(column == np.where(fires, 0, 1))
    ones, zeros = (numbered_rows(rows, width_of(column)).sum(axis=0).tolist() for rows in answer)
    values = [column[list(rows)].tolist() for rows in answer]
    return ones == zeros and values == [[1] * len(answer.zeros), [0] * len(answer.ones)] and all(answer)


def _steps(width: int) -> Iterator[tuple[int, int]]:
    """Changes of one input, then of two: the bits that change, and their values beforehand."""
    bits = [1 << place for place in reversed(range(width))]
    yield from ((bit, 0) for bit in bits)
    for high, low in combinations(bits, 2):
        yield from ((high | low, 0), (high | low, low))


def _opposite_steps(column: Column) -> Clash | None:
    """The usual reason: one change of the inputs raises the output here and lowers it there."""
    ones = np.flatnonzero(column == 1)
    for changed, before in _steps(width_of(column)):
        edge = ones[column[ones ^ changed] == 0]
        lowered, raised = edge[edge & changed == before], edge[edge & changed == before ^ changed]
        if len(lowered) and len(raised):
            a, b = sorted([int(lowered[0]), int(raised[0])])
            return Clash((a, b), tuple(sorted([a ^ changed, b ^ changed])))
    return None


def _solve(column: Column) -> Plane | Integers:
    """The plane, or rows that none separates.

    It solves for a few rows, adds those that come out most wrong, and repeats: first in fractions.
    """
    width = width_of(column)
    if not (column == 0).any() or not (column == 1).any():
        return Plane((0,) * width, int((column == 1).any()))
    rows = np.flatnonzero(column != FREE)[:ROWS_PER_ROUND]
    whole = False
    while True:
        # The unknowns are the weights' positive parts, their negative parts, and the bias's two parts.
        bits, fires = numbered_rows(rows, width), column[rows] == 1
        matrix = np.hstack([bits, -bits, np.tile([1, -1], (len(rows), 1))])
        costs = np.append(np.ones(2 * width), [0, 0])
        low, high = np.where(fires, 1, -np.inf), np.where(fires, np.inf, 0)
        parts = minimise(costs, Constraints(np.arange(len(costs)), matrix, low, high), whole=whole)
        if parts is None:
            return rows
        positive, negative, (bias_up, bias_down) = np.split(parts, [width, 2 * width])
        weights = positive - negative
        sums = row_sums(weights) + bias_up - bias_down
        shortfall = np.select([column == 1, column == 0], [1 - sums, sums])
        shortfall[rows] = 0
        wrong = np.flatnonzero(shortfall > 1e-6)
        if len(wrong):
            rows = np.append(rows, wrong[np.argsort(-shortfall[wrong], kind="stable")[:ROWS_PER_ROUND]])
        elif whole or np.abs(weights - weights.round()).max() < 1e-6:
            return _with_least_bias(weights.round().astype(np.int64), column)
        else:
            whole = True


def _with_least_bias(weights: Integers, column: Column) -> Plane:
    sums = row_sums(weights)
    lowest, highest = 1 - int(sums[column == 1].min()), -int(sums[column == 0].max())
    return Plane(tuple(weights.tolist()), min(max(0, lowest), highest))


def _fewest_rows(column: Column, rows: Integers) -> Clash:
    """The smallest clash among rows that no plane separates."""
    fires = column[rows] == 1
    signed = np.vstack([numbered_rows(rows, width_of(column)).T, np.ones(len(rows))]) * np.where(fires, 1, -1)
    unknowns = np.arange(len(rows))  # how often each row is used
    balanced = Constraints(unknowns, signed, low=0, high=0)
    some_fire = Constraints(unknowns, [np.where(fires, 1, 0)], low=1)
    uses = minimise(np.ones(len(rows)), balanced, some_fire, whole=True)
    used = np.sort(rows.repeat(0 if uses is None else uses.round().astype(int)))
    return Clash(tuple(used[column[used] == 1].tolist()), tuple(used[column[used] == 0].tolist()))
