"""The cheapest weights for a few rows, by the simplex method.

Like `fitting.py`, this is both plain NumPy, for small circuits, and numba source, which `native.py` compiles.
Numba is slow to compile array expressions and most of NumPy, even `np.zeros`, so both use plain loops.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nandnet.threshold.draft import Bounds

Indices = NDArray[np.int64]
Integers = NDArray[np.int32]
Floats = NDArray[np.float64]

MAX_ROWS = 400
MAX_PIVOTS = 400
MAX_SCALE = 4  # fractional weights are tried at up to this many times their size
TOLERANCE = 1e-7
BIAS = -1  # its index, after the weights
ROW = -1  # in place of a slack's number: the variable of a row


def each(count: int) -> Iterable[Any]:
    """`range` for a loop whose turns are independent. NumPy takes them all at once, as one slice."""
    return (slice(count),)


def add_multiple(total: NDArray[Any], factor: float, row: NDArray[Any]) -> None:
    for at in each(len(row)):
        total[at] += factor * row[at]


class Program(NamedTuple):
    """Minimise the sum of cost * |weight|, so that each row's sum is at least 1, or at most 0.

    It is solved by the simplex method on its dual, in which a new row is a new variable, so work is
    never lost. That has one equation for each weight, with a slack between -cost and cost. The bias is last.
    """

    rows: Floats  # a column for each row, negated where the neuron must not fire
    margins: Floats  # 1 where it must fire, else 0
    costs: Floats
    weights: Floats
    sides: Floats  # for each slack: 1 at its upper bound, -1 at its lower, 0 in the basis
    basis: Indices  # at each place, the number of a slack, or ROW
    basic_values: Floats
    inverse: Floats  # of the basis, transposed
    step: Floats  # how the basic values change as a variable enters
    sums: Floats  # room for a number on each row


def new_program(costs: Floats) -> Program:
    """The first basis is that of all the slacks."""
    size = len(costs)
    rows, inverse, basis = np.empty((size, MAX_ROWS)), np.empty((size, size)), np.empty(size, np.int64)
    weights, sides, basic_values, step = np.empty(size), np.empty(size), np.empty(size), np.empty(size)
    for place in range(size):
        weights[place] = sides[place] = basic_values[place] = 0.0
        inverse[place].fill(0.0)
        basis[place], inverse[place, place] = place, 1.0
    margins, sums = np.empty(MAX_ROWS), np.empty(MAX_ROWS + 1)
    return Program(rows, margins, costs, weights, sides, basis, basic_values, inverse, step, sums)


def solve(program: Program, held: int) -> bool:
    """Whether any weights suit the rows held so far. If so, `program.weights` are the cheapest."""
    rows, weights, sides, shortfall = program.rows, program.weights, program.sides, program.sums
    step = program.step
    for _ in range(MAX_PIVOTS):
        for row in each(held):
            shortfall[row] = program.margins[row]
        slack = ROW  # a slack on the wrong side enters first, and else the row that falls shortest
        for column in range(len(weights)):
            if sides[column]:
                add_multiple(shortfall, -weights[column], rows[column, :held])
                if weights[column] * sides[column] > TOLERANCE:
                    slack = column
        shortfall[held] = 0.0  # so that there is a worst, even of no rows
        worst = shortfall[: held + 1].argmax()
        if slack == ROW and shortfall[worst] < TOLERANCE:
            return True
        step.fill(0.0)
        for column in range(len(weights)):
            if column == slack:
                add_multiple(step, 1.0, program.inverse[column])
            elif slack == ROW and rows[column, worst]:
                add_multiple(step, rows[column, worst], program.inverse[column])
        if not pivot(program, slack, shortfall[worst] if slack == ROW else -weights[slack]):
            break
    return False


def pivot(program: Program, slack: int, gain: float) -> bool:
    """Bring a slack, or a row's variable, into the basis. False if nothing limits it."""
    costs, sides, basis, step = program.costs, program.sides, program.basis, program.step
    values, inverse, weights = program.basic_values, program.inverse, program.weights
    direction = 1.0 if gain > 0 else -1.0
    distance, leaving = np.inf if slack == ROW else 2 * costs[slack], -1
    for place in range(len(basis)):
        rate = direction * step[place]
        if rate > TOLERANCE or (rate < -TOLERANCE and basis[place] != ROW):
            bound = 0.0 if basis[place] == ROW else -costs[basis[place]] if rate > 0 else costs[basis[place]]
            if (values[place] - bound) / rate < distance:
                distance, leaving = (values[place] - bound) / rate, place
    if distance == np.inf:
        return False
    add_multiple(values, -direction * distance, step)
    if leaving < 0:  # the slack crosses to its other bound, and the basis stays
        sides[slack] = direction
        return True
    if basis[leaving] != ROW:
        sides[basis[leaving]] = -1.0 if direction * step[leaving] > 0 else 1.0
    basis[leaving], values[leaving] = slack, direction * distance
    if slack != ROW:
        values[leaving] += sides[slack] * costs[slack]
        sides[slack] = 0.0
    for column in range(len(basis)):
        factor = inverse[column, leaving] / step[leaving]
        if abs(factor) > TOLERANCE**2:
            add_multiple(inverse[column], -factor, step)
            inverse[column, leaving] = factor
            weights[column] += gain * factor
    return True


def round_weights(program: Program, held: int, bounds: Bounds, whole: Integers) -> bool:
    """Look for integer weights, near a multiple of the program's, that suit the rows held."""
    sums = program.sums
    for scale in range(1, MAX_SCALE + 1):
        sums[:held].fill(0.0)
        fanin = 0
        for column in range(len(whole) - 1):
            weight = np.floor(scale * program.weights[column] + 0.501)  # halves go up, despite float noise
            if weight:
                fanin += 1
                if fanin > bounds.fanin or abs(weight) > bounds.weight:
                    return False
                add_multiple(sums, weight, program.rows[column, :held])
            whole[column] = weight
        lowest, highest = -np.inf, np.inf  # of the biases that will do
        for row in range(held):
            if program.margins[row] and 1 - sums[row] > lowest:
                lowest = 1 - sums[row]
            elif not program.margins[row] and sums[row] < highest:
                highest = sums[row]
        if lowest <= highest:
            whole[BIAS] = lowest if lowest > 0 else highest if highest < 0 else 0
            return True
    return False
