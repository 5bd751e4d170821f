"""Fitting one neuron's weights inside a window: the inner loop of the search.

A linear program finds the cheapest weights for a few rows. They are rounded and tried in integers on
every row of the window; rows that come out wrong join the program, until none does.

Signals are called by their slot: the leaves, the other neurons, the target, its fanout in the window,
and then a flipped twin of the target and of that fanout, as they would be if the target were negated.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from nandnet.threshold import simplex
from nandnet.threshold.draft import END, Bounds
from nandnet.threshold.simplex import BIAS, MAX_ROWS, Floats, Indices, Integers, Program, add_multiple, each
from nandnet.threshold.window import Bits

FIRST_ROWS, ROWS_PER_ROUND = 48, 12


class Waiver(NamedTuple):
    """Rows on which the signal has this value, and the target this one, may come out wrong."""

    signal: int = -1  # waives nothing
    value: int = 0
    fires: int = 0


class Problem(NamedTuple):
    """New weights for the target are wanted, with which every root keeps its value on every row."""

    signals: Indices  # the draft's number for each slot
    signal_count: int  # in the draft
    packed: Indices  # `Unit.packed` of each signal after the leaves
    patterns: Bits  # [chunk, leaf, row]
    target: int
    roots: Indices
    divisors: Indices  # what the target may read
    costs: Floats  # for each divisor, and then the bias
    bounds: Bounds
    waiver: Waiver


class Logic(NamedTuple):
    """A window's neurons. The edges of slot k lie between ends[k] and ends[k + 1], where its bias is."""

    ends: Indices
    sources: Indices
    weights: Integers
    target: int
    values: Bits  # [slot, row] for one chunk
    total: Integers  # room for one neuron's sum on each row


def fit(problem: Problem) -> tuple[Integers, int]:
    """A weight for each divisor and then a bias, or nothing; and how many chunks were simulated."""
    patterns, divisors, logic = problem.patterns, problem.divisors, decode(problem)
    program, answer = simplex.new_program(problem.costs), np.empty(len(problem.costs), np.int32)
    signs, wrong = np.empty(len(logic.total), np.int8), np.empty(len(logic.total), np.int8)
    everything, needed = np.empty(len(logic.values), np.int8), np.empty(len(logic.values), np.int8)
    everything.fill(1)
    chunk, simulated, held = 0, 1, int(np.int64(0))  # for a literal 0, numba would compile `add_rows` twice
    simulate(logic, patterns[chunk], everything)
    mark_signs(logic, problem.roots, problem.waiver, signs)
    held = add_rows(program, held, logic.values, divisors, signs, signs)
    while held + ROWS_PER_ROUND <= MAX_ROWS and simplex.solve(program, held):
        if not simplex.round_weights(program, held, problem.bounds, answer):
            break
        mark_needed(logic, divisors, answer, needed)
        for passed in range(len(patterns)):
            if passed > 0:
                chunk, simulated = (chunk + 1) % len(patterns), simulated + 1
                simulate(logic, patterns[chunk], needed)
                mark_signs(logic, problem.roots, problem.waiver, signs)
            if not mark_wrong(logic, divisors, answer, signs, wrong):
                continue
            if passed > 0:
                simulate(logic, patterns[chunk], everything)
            held = add_rows(program, held, logic.values, divisors, signs, wrong)
            break
        else:
            return answer, simulated
    return answer[:0], simulated


def decode(problem: Problem) -> Logic:
    signals, packed, (_, leaf_count, rows) = problem.signals, problem.packed, problem.patterns.shape
    slots, ends = np.empty(problem.signal_count, np.int64), np.empty(len(signals) + 1, np.int64)
    for slot in range(len(signals)):
        slots[signals[slot]], ends[slot] = slot, -1
    sources, weights = np.empty(len(packed) // 2, np.int64), np.empty(len(packed) // 2, np.int32)
    slot = leaf_count
    for edge in range(len(sources)):
        source, weights[edge] = packed[2 * edge], packed[2 * edge + 1]
        if source == END:
            slot += 1
            ends[slot] = edge
        else:
            sources[edge] = slots[source]
    values = np.empty((2 * len(signals) - problem.target, rows), np.int8)
    return Logic(ends, sources, weights, problem.target, values, np.empty(rows, np.int32))


def simulate(logic: Logic, leaves: Bits, needed: Bits) -> None:
    ends, sources, weights, target, values, total = logic
    first_twin = len(ends) - 1
    for slot in range(len(values)):
        if slot < len(leaves):
            fire(values[slot], leaves[slot])
        elif slot == first_twin:
            for row in each(len(total)):
                values[slot, row] = values[target, row] ^ 1
        elif needed[slot]:
            to_twin = first_twin - target if slot > first_twin else 0
            start, stop = ends[slot - to_twin] + 1, ends[slot - to_twin + 1]
            total.fill(weights[stop])
            for edge in range(start, stop):
                source = sources[edge] + to_twin if sources[edge] >= target else sources[edge]
                add_multiple(total, weights[edge], values[source])
            fire(values[slot], total)


def fire(result: Bits, total: Integers | Bits) -> None:
    for row in each(len(result)):
        result[row] = total[row] > 0


def mark_needed(logic: Logic, divisors: Indices, answer: Integers, needed: Bits) -> None:
    """The slots that it takes to check the answer."""
    for slot in range(len(needed)):
        needed[slot] = slot >= logic.target
    for column in each(len(divisors)):
        needed[divisors[column]] = answer[column] != 0
    for slot in range(len(logic.ends) - 2, -1, -1):
        if needed[slot]:
            for edge in range(logic.ends[slot] + 1, logic.ends[slot + 1]):
                needed[logic.sources[edge]] = True


def mark_signs(logic: Logic, roots: Indices, waiver: Waiver, signs: Bits) -> None:
    """For each row, 1 where the target must fire, -1 where it must not, and 0 where no root would notice."""
    values, fires, to_twin = logic.values, logic.values[logic.target], len(logic.ends) - 1 - logic.target
    signs.fill(0)
    for root in roots:
        for row in each(len(signs)):
            signs[row] |= values[root, row] ^ values[root + to_twin, row]
    for row in each(len(signs) if waiver.signal >= 0 else 0):
        signs[row] &= (values[waiver.signal, row] ^ waiver.value) | (fires[row] ^ waiver.fires)
    for row in each(len(signs)):
        signs[row] = 2 * (signs[row] & fires[row]) - signs[row]


def mark_wrong(logic: Logic, divisors: Indices, answer: Integers, signs: Bits, wrong: Bits) -> bool:
    """Whether the answer is wrong on any row of this chunk."""
    values, total = logic.values, logic.total
    total.fill(answer[BIAS])
    for column in range(len(divisors)):
        if answer[column]:
            add_multiple(total, answer[column], values[divisors[column]])
    for row in each(len(total)):
        wrong[row] = (signs[row] != 0) & ((signs[row] > 0) != (total[row] > 0))
    return bool(wrong.any())


def add_rows(program: Program, held: int, values: Bits, divisors: Indices, signs: Bits, chosen: Bits) -> int:
    """Give the program the first few chosen rows. Returns how many it then holds."""
    most = held + ROWS_PER_ROUND if held else FIRST_ROWS
    for row in range(len(chosen)):
        if chosen[row]:
            for column in each(len(divisors)):
                program.rows[column, held] = signs[row] * values[divisors[column], row]
            program.rows[BIAS, held], program.margins[held] = signs[row], 1 if signs[row] > 0 else 0
            held += 1
            if held == most:
                break
    return held
