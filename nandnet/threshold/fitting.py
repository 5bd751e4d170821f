"""Fitting one neuron's weights inside a window: the inner loop of the search.

A linear program finds the cheapest weights for a few rows. They are rounded and tried in integers on
every row of the window; rows that come out wrong join the program, until none does.

This file is both plain NumPy, for small circuits, and numba source, which `native.py` compiles.
Signals are called by their slot: the leaves, the other neurons, the target, the neurons that read it,
and then the target and those readers again, as they would be if the target were flipped.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

Array = Any

CHUNK = 512  # rows that are simulated at a time
FIRST_ROWS, ROWS_PER_ROUND, MOST_ROWS = 48, 12, 400
MOST_PIVOTS = 400
LARGEST_SCALE = 4  # fractional weights are tried at up to this many times their size
TOLERANCE = 1e-7


def add_multiple(total: Array, factor: Any, row: Array) -> None:
    total += factor * row


def fire(result: Array, total: Array) -> None:
    result[:] = total > 0


class Logic(NamedTuple):
    """A window's neurons. That of slot k has the edges from starts[k], and its bias at starts[k+1] - 1."""

    starts: Array
    sources: Array
    weights: Array
    values: Array  # for each slot, its value on each row of one chunk
    total: Array


def decode(signals: Array, packed: Array, leaf_count: int, target: int, rows: int) -> Logic:
    """The logic of the packed units, which drive the signals after the leaves."""
    count = len(signals)
    slot_count = 2 * count - target
    by_signal = np.argsort(signals)
    found = np.searchsorted(signals[by_signal], packed[::2])
    starts = np.zeros(slot_count + 1, np.int64)
    sources, weights = np.zeros(len(packed) + 2, np.int64), np.zeros(len(packed) + 2, np.int32)
    slot, size = leaf_count, len(found)
    for edge in range(size):
        sources[edge], weights[edge] = by_signal[found[edge]], packed[2 * edge + 1]
        if packed[2 * edge] < 0:
            slot += 1
            starts[slot] = edge + 1
    sources[size], weights[size], weights[size + 1] = target, -1, 1
    shift = size + 2 - starts[target + 1]
    for edge in range(starts[target + 1], size):
        sources[edge + shift] = sources[edge] + (count - target) * (sources[edge] >= target)
        weights[edge + shift] = weights[edge]
    for slot in range(target + 1, count + 1):
        starts[slot + count - target] = starts[slot] + shift
    return Logic(starts, sources, weights, np.empty((slot_count, rows), np.int8), np.empty(rows, np.int32))


def simulate(logic: Logic, patterns: Array, chunk: int, needed: Array) -> None:
    starts, sources, weights, values, total = logic
    for slot in range(patterns.shape[1]):
        fire(values[slot], patterns[chunk, slot])
    for slot in range(patterns.shape[1], len(values)):
        if needed[slot]:
            total.fill(weights[starts[slot + 1] - 1])
            for edge in range(starts[slot], starts[slot + 1] - 1):
                add_multiple(total, weights[edge], values[sources[edge]])
            fire(values[slot], total)


def slots_needed(logic: Logic, target: int, divisors: Array, weights: Array) -> Array:
    """The slots that it takes to check these weights."""
    needed = np.zeros(len(logic.values), np.bool_)
    for column in range(len(divisors)):
        needed[divisors[column]] = weights[column] != 0
    for slot in range(len(needed) - 1, -1, -1):
        if needed[slot] or slot >= target:
            needed[slot] = True
            for edge in range(logic.starts[slot], logic.starts[slot + 1] - 1):
                needed[logic.sources[edge]] = True
    return needed


def wanted_signs(logic: Logic, target: int, roots: Array, waiver: Array) -> Array:
    """For each row, 1 where the target must fire, -1 where it must not, and 0 where no root would notice.

    `waiver` is empty, or (slot, value, sign): rows of that sign are waived where the slot has that value.
    """
    values = logic.values
    matters = np.zeros(values.shape[1], np.int8)
    for root in roots:
        matters |= values[root] ^ values[root + (len(values) - target) // 2]
    signs = matters * (values[target] + values[target]) - matters
    if len(waiver):
        signs *= (values[waiver[0]] != waiver[1]) | (signs != waiver[2])
    return signs


class Program(NamedTuple):
    """Minimise the sum of cost * |weight|, so that each row's sum is at least 1, or at most 0.

    It is solved by the simplex method on its dual, in which a new row is a new variable, so work is
    never lost. That has one equation for each weight, with a slack between -cost and cost. The bias is last.
    """

    rows: Array  # a column for each row, negated where the neuron must not fire
    margins: Array  # 1 where it must fire, else 0
    costs: Array
    weights: Array
    sides: Array  # for each slack: 1 at its upper bound, -1 at its lower, 0 in the basis
    basis: Array  # at each place, the number of a slack, or -1 for a row's variable
    basic_values: Array
    inverse: Array  # of the basis, transposed


def new_program(costs: Array) -> Program:
    size = len(costs)
    inverse = np.zeros((size, size))
    for place in range(size):
        inverse[place, place] = 1.0
    rows, margins = np.empty((size, MOST_ROWS)), np.empty(MOST_ROWS)
    return Program(
        rows, margins, costs, np.zeros(size), np.zeros(size), np.arange(size), np.zeros(size), inverse
    )


def add_rows(program: Program, held: int, values: Array, divisors: Array, signs: Array, chosen: Array) -> int:
    for row in chosen:
        for column in range(len(divisors)):
            program.rows[column, held] = signs[row] * values[divisors[column], row]
        program.rows[-1, held], program.margins[held] = signs[row], signs[row] > 0
        held += 1
    return held


def solve(program: Program, held: int) -> bool:
    """Whether any weights suit the rows held so far. If so, `program.weights` are the cheapest."""
    rows, weights, sides = program.rows, program.weights, program.sides
    shortfall, step = np.empty(held + 1), np.empty(len(weights))
    for _ in range(MOST_PIVOTS):
        shortfall.fill(0.0)
        add_multiple(shortfall[:held], 1.0, program.margins[:held])
        slack = -1
        for column in range(len(weights)):
            if sides[column]:
                add_multiple(shortfall[:held], -weights[column], rows[column, :held])
                if weights[column] * sides[column] > TOLERANCE:
                    slack = column
        row = np.argmax(shortfall)
        if slack < 0 and shortfall[row] < TOLERANCE:
            return True
        step.fill(0.0)
        if slack >= 0:
            add_multiple(step, 1.0, program.inverse[slack])
        else:
            for column in range(len(weights)):
                if rows[column, row]:
                    add_multiple(step, rows[column, row], program.inverse[column])
        if not pivot(program, step, slack, shortfall[row] if slack < 0 else -weights[slack]):
            break
    return False


def pivot(program: Program, step: Array, slack: int, gain: float) -> bool:
    """Bring a slack, or a row's variable (-1), into the basis. False if nothing limits it."""
    _, _, costs, weights, sides, basis, values, inverse = program
    direction = 1.0 if gain > 0 else -1.0
    distance, leaving = np.inf if slack < 0 else 2 * costs[slack], -1
    for place in range(len(basis)):
        rate = direction * step[place]
        if rate > TOLERANCE or (rate < -TOLERANCE and basis[place] >= 0):
            bound = 0.0 if basis[place] < 0 else -costs[basis[place]] if rate > 0 else costs[basis[place]]
            if (values[place] - bound) / rate < distance:
                distance, leaving = (values[place] - bound) / rate, place
    if distance == np.inf:
        return False
    add_multiple(values, -direction * distance, step)
    if leaving < 0:
        sides[slack] = direction
        return True
    if basis[leaving] >= 0:
        sides[basis[leaving]] = -1.0 if direction * step[leaving] > 0 else 1.0
    basis[leaving], values[leaving] = slack, direction * distance
    if slack >= 0:
        values[leaving] += sides[slack] * costs[slack]
        sides[slack] = 0.0
    for column in range(len(basis)):
        factor = inverse[column, leaving] / step[leaving]
        if abs(factor) > TOLERANCE**2:
            add_multiple(inverse[column], -factor, step)
            inverse[column, leaving] = factor
            weights[column] += gain * factor
    return True


def round_weights(program: Program, held: int, max_fanin: int, max_weight: int, whole: Array) -> bool:
    """Look for integer weights, near a multiple of the program's, that suit the rows held."""
    sums = np.empty(held)
    for scale in range(1, LARGEST_SCALE + 1):
        sums.fill(0.0)
        fanin = 0
        for column in range(len(whole) - 1):
            weight = np.floor(scale * program.weights[column] + 0.501)
            if weight:
                fanin += 1
                if fanin > max_fanin or abs(weight) > max_weight:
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
            whole[-1] = min(max(0.0, lowest), highest)
            return True
    return False


def fit(
    signals: Array,
    packed: Array,
    patterns: Array,
    target: int,
    roots: Array,
    divisors: Array,
    costs: Array,
    waiver: Array,
    max_fanin: int,
    max_weight: int,
) -> tuple[Array, int]:
    """A weight for each divisor and then a bias, or nothing; and how many chunks were simulated.

    `patterns[chunk, leaf]` holds a leaf's value on each row. With the new weights in place of the
    target's, every root keeps its value on every row.
    """
    chunk_count, leaf_count, rows = patterns.shape
    logic = decode(signals, packed, leaf_count, target, rows)
    values, total = logic.values, logic.total
    program, whole = new_program(costs), np.zeros(len(costs), np.int32)
    everything = np.ones(len(values), np.bool_)
    simulate(logic, patterns, 0, everything)
    signs = wanted_signs(logic, target, roots, waiver)
    held = add_rows(program, 0, values, divisors, signs, np.flatnonzero(signs)[:FIRST_ROWS])
    chunk, simulated = 0, 1
    while held + ROWS_PER_ROUND <= MOST_ROWS and solve(program, held):
        if not round_weights(program, held, max_fanin, max_weight, whole):
            break
        needed = slots_needed(logic, target, divisors, whole)
        for passed in range(chunk_count):
            if passed:
                chunk, simulated = (chunk + 1) % chunk_count, simulated + 1
                simulate(logic, patterns, chunk, needed)
                signs = wanted_signs(logic, target, roots, waiver)
            total.fill(whole[-1])
            for column in range(len(divisors)):
                if whole[column]:
                    add_multiple(total, whole[column], values[divisors[column]])
            is_wrong = (signs != 0) & ((signs > 0) != (total > 0))
            if is_wrong.any():
                break
        else:
            return whole, simulated
        if passed:
            simulate(logic, patterns, chunk, everything)
        held = add_rows(program, held, values, divisors, signs, np.flatnonzero(is_wrong)[:ROWS_PER_ROUND])
    return whole[:0], simulated
