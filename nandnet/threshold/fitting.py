"""Fitting one neuron's weights inside a window: the inner loop of the search.

A linear program finds the cheapest weights for a few rows. They are rounded and tried in integers on
every row of the window; rows that come out wrong join the program, until none does.

This file is both plain NumPy, for small circuits, and numba source, which `native.py` compiles.
Signals are called by their slot: the leaves, the other neurons, the target, its fanout in the window,
and then a flipped twin of the target and of that fanout, as they would be if the target were negated.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nandnet.threshold.draft import END, Bounds

Indices = NDArray[np.int64]
Integers = NDArray[np.int32]
Floats = NDArray[np.float64]
Bits = NDArray[np.int8]
Signs = NDArray[np.int8]

CHUNK = 512  # rows that are simulated at a time
FIRST_ROWS, ROWS_PER_ROUND, MAX_ROWS = 48, 12, 400
MAX_PIVOTS = 400
MAX_SCALE = 4  # fractional weights are tried at up to this many times their size
TOLERANCE = 1e-7
BIAS = -1  # its index, after the weights
ROW = -1  # in place of a slack's number: the variable of a row


class Waiver(NamedTuple):
    """Rows that want this sign of the target may come out wrong where the signal has this value."""

    signal: int
    value: int
    sign: int  # 0 waives nothing


class Problem(NamedTuple):
    """New weights for the target are wanted, with which every root keeps its value on every row."""

    signals: Indices  # the draft's number for each slot
    packed: Indices  # `Unit.packed` of each signal after the leaves
    patterns: Bits  # [chunk, leaf, row]
    target: int
    roots: Indices
    divisors: Indices  # what the target may read
    costs: Floats  # for each divisor, and then the bias
    bounds: Bounds
    waiver: Waiver


class Logic(NamedTuple):
    """A window's neurons. That of slot k has the edges from starts[k] up to starts[k + 1]."""

    starts: Indices
    sources: Indices
    weights: Integers
    biases: Integers
    values: Bits  # [slot, row] for one chunk
    total: Integers  # room for one neuron's sum on each row


def add_multiple(total: NDArray[Any], factor: float, row: Floats | Bits) -> None:
    total += factor * row


def fire(result: Bits, total: Integers | Bits) -> None:
    result[:] = total > 0


def decode(problem: Problem) -> Logic:
    signals, packed, target = problem.signals, problem.packed, problem.target
    _, leaf_count, rows = problem.patterns.shape
    count = len(signals)
    to_twin = count - target
    by_signal = np.argsort(signals)
    found = np.searchsorted(signals[by_signal], packed[::2])
    starts, biases = np.zeros(count + to_twin + 1, np.int64), np.zeros(count + to_twin, np.int32)
    sources, weights = np.zeros(len(packed), np.int64), np.zeros(len(packed), np.int32)
    slot, size = leaf_count, 0
    for pair in range(len(found)):
        source, weight = packed[2 * pair], packed[2 * pair + 1]
        if source == END:
            biases[slot], starts[slot + 1] = weight, size
            slot += 1
        else:
            sources[size], weights[size] = by_signal[found[pair]], weight
            size += 1
    shift = size + 1 - starts[target + 1]  # from an edge to its twin's edge
    for edge in range(starts[target + 1], size):
        sources[edge + shift] = sources[edge] + to_twin if sources[edge] >= target else sources[edge]
        weights[edge + shift] = weights[edge]
    for slot in range(target, count):
        biases[slot + to_twin], starts[slot + to_twin + 1] = biases[slot], starts[slot + 1] + shift
    sources[size], weights[size], biases[target + to_twin] = target, -1, 1  # the target's twin is its NOT
    values = np.empty((len(biases), rows), np.int8)
    return Logic(starts, sources, weights, biases, values, np.empty(rows, np.int32))


def simulate(logic: Logic, leaves: Bits, needed: NDArray[np.bool_]) -> None:
    starts, sources, weights, biases, values, total = logic
    for slot in range(len(leaves)):
        fire(values[slot], leaves[slot])
    for slot in range(len(leaves), len(values)):
        if needed[slot]:
            total.fill(biases[slot])
            for edge in range(starts[slot], starts[slot + 1]):
                add_multiple(total, weights[edge], values[sources[edge]])
            fire(values[slot], total)


def slots_needed(logic: Logic, target: int, divisors: Indices, weights: Integers) -> NDArray[np.bool_]:
    """The slots that it takes to check these weights."""
    needed = np.zeros(len(logic.values), np.bool_)
    for column in range(len(divisors)):
        needed[divisors[column]] = weights[column] != 0
    for slot in range(len(needed) - 1, -1, -1):
        if needed[slot] or slot >= target:
            needed[slot] = True
            for edge in range(logic.starts[slot], logic.starts[slot + 1]):
                needed[logic.sources[edge]] = True
    return needed


def wanted_signs(problem: Problem, values: Bits) -> Signs:
    """For each row, 1 where the target must fire, -1 where it must not, and 0 where no root would notice."""
    fires, waiver = values[problem.target], problem.waiver
    matters = np.zeros(len(fires), np.int8)
    for root in problem.roots:
        matters |= values[root] ^ values[root + len(problem.signals) - problem.target]  # the root's twin
    signs: Signs = matters * (fires + fires) - matters  # `2 * fires` would widen the bytes in numba
    if waiver.sign != 0:
        signs *= (values[waiver.signal] != waiver.value) | (signs != waiver.sign)  # a mask: waived rows get 0
    return signs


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


def new_program(costs: Floats) -> Program:
    size = len(costs)
    rows, margins = np.empty((size, MAX_ROWS)), np.empty(MAX_ROWS)
    weights, sides, basic_values = np.zeros(size), np.zeros(size), np.zeros(size)
    return Program(rows, margins, costs, weights, sides, np.arange(size), basic_values, np.eye(size))


def add_rows(program: Program, held: int, values: Bits, divisors: Indices, signs: Signs, new: Indices) -> int:
    for row in new:
        for column in range(len(divisors)):
            program.rows[column, held] = signs[row] * values[divisors[column], row]
        program.rows[BIAS, held], program.margins[held] = signs[row], 1 if signs[row] > 0 else 0
        held += 1
    return held


def solve(program: Program, held: int) -> bool:
    """Whether any weights suit the rows held so far. If so, `program.weights` are the cheapest."""
    rows, weights, sides = program.rows, program.weights, program.sides
    shortfall, step = np.empty(held + 1), np.empty(len(weights))
    for _ in range(MAX_PIVOTS):
        shortfall.fill(0.0)
        add_multiple(shortfall[:held], 1.0, program.margins[:held])
        slack = ROW  # a slack on the wrong side enters first, and else the row that falls shortest
        for column in range(len(weights)):
            if sides[column]:
                add_multiple(shortfall[:held], -weights[column], rows[column, :held])
                if weights[column] * sides[column] > TOLERANCE:
                    slack = column
        row = np.argmax(shortfall)
        if slack == ROW and shortfall[row] < TOLERANCE:
            return True
        step.fill(0.0)
        if slack != ROW:
            add_multiple(step, 1.0, program.inverse[slack])
        else:
            for column in range(len(weights)):
                if rows[column, row]:
                    add_multiple(step, rows[column, row], program.inverse[column])
        if not pivot(program, step, slack, shortfall[row] if slack == ROW else -weights[slack]):
            break
    return False


def pivot(program: Program, step: Floats, slack: int, gain: float) -> bool:
    """Bring a slack, or a row's variable, into the basis. False if nothing limits it."""
    costs, sides, basis = program.costs, program.sides, program.basis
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
    sums = np.empty(held)
    for scale in range(1, MAX_SCALE + 1):
        sums.fill(0.0)
        fanin = 0
        for column in range(len(whole) - 1):
            weight = np.floor(scale * program.weights[column] + 0.501)  # halves go up, despite float noise
            if weight:
                fanin += 1
                if fanin > bounds.fanin or abs(weight) > bounds.weight:
                    return False
                add_multiple(sums, weight, program.rows[column, :held])
            whole[column] = weight
        lowest, highest = -np.inf, np.inf
        for row in range(held):
            if program.margins[row]:
                lowest = max(lowest, 1 - sums[row])
            else:
                highest = min(highest, sums[row])
        if lowest <= highest:
            whole[BIAS] = min(max(0.0, lowest), highest)
            return True
    return False


def fit(problem: Problem) -> tuple[Integers, int]:
    """A weight for each divisor and then a bias, or nothing; and how many chunks were simulated."""
    patterns, divisors, logic = problem.patterns, problem.divisors, decode(problem)
    values, total = logic.values, logic.total
    program, whole = new_program(problem.costs), np.zeros(len(problem.costs), np.int32)
    everything = np.ones(len(values), np.bool_)
    simulate(logic, patterns[0], everything)
    signs = wanted_signs(problem, values)
    held = add_rows(program, 0, values, divisors, signs, np.flatnonzero(signs)[:FIRST_ROWS])
    chunk, simulated = 0, 1
    while held + ROWS_PER_ROUND <= MAX_ROWS and solve(program, held):
        if not round_weights(program, held, problem.bounds, whole):
            break
        needed = slots_needed(logic, problem.target, divisors, whole)
        for passed in range(len(patterns)):
            if passed > 0:
                chunk, simulated = (chunk + 1) % len(patterns), simulated + 1
                simulate(logic, patterns[chunk], needed)
                signs = wanted_signs(problem, values)
            total.fill(whole[BIAS])
            for column in range(len(divisors)):
                if whole[column]:
                    add_multiple(total, whole[column], values[divisors[column]])
            is_wrong = (signs != 0) & ((signs > 0) != (total > 0))
            if is_wrong.any():
                break
        else:
            return whole, simulated
        if passed > 0:
            simulate(logic, patterns[chunk], everything)
        held = add_rows(program, held, values, divisors, signs, np.flatnonzero(is_wrong)[:ROWS_PER_ROUND])
    return whole[:0], simulated
