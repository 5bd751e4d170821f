"""A second opinion on every verdict: gates and weights, worked out directly on some rows.

The searches, the prover and the evaluator share one encoding of gates and neurons, so a fault in it would
fool them all alike. This file imports the data types and nothing else. Keep it so, and keep it small.

A signal's value is the set of rows on which it is 1, as a Python int with a bit for each row.
"""

from __future__ import annotations

import math
import random
from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce
from itertools import chain, compress, product
from operator import and_, or_, xor
from typing import Any

from nandnet.base.exact import Number
from nandnet.ir.circuit import Circuit, Gate, Kind
from nandnet.ir.network import Network

MAX_ROWS = 1 << 16
MAX_BITS = 1 << 29  # in all the signals of one side
SEEDED_ROWS = 1 << 12

Rows = int


def signal_values(
    function: Circuit | Network, inputs: Sequence[Rows], every: Rows, wanted: Iterable[int] | None = None
) -> list[Rows]:
    """The rows, out of `every`, on which each signal is 1.

    If only some signals are `wanted`, each of the others becomes None after its last reader, to save memory.
    """
    values: list[Any] = list(inputs)
    sources = function.sources
    unread = [0] * (len(values) + len(sources))  # how many readers each signal still waits for
    for signal in chain(range(len(unread)) if wanted is None else wanted, chain.from_iterable(sources)):
        unread[signal] += 1
    nodes: Sequence[Any] = function.neurons if isinstance(function, Network) else function.gates
    for node, operands in zip(nodes, sources, strict=True):
        pins = []
        for operand in operands:
            pins.append(values[operand])
            unread[operand] -= 1
            if not unread[operand]:
                values[operand] = None
        if isinstance(node, Gate):
            values.append(gate_value(node, pins, every))
        else:
            values.append(_fires(tuple([weight for _, weight in node.edges]), node.bias, pins, every))
    return values


def gate_value(gate: Gate, pins: list[Rows], every: Rows) -> Rows:
    match gate.kind:
        case Kind.NAND | Kind.NOT:
            return every ^ reduce(and_, pins)
        case Kind.AND | Kind.WIRE | Kind.ONE:
            return reduce(and_, pins, every)
        case Kind.OR | Kind.ZERO:
            return reduce(or_, pins, 0)
        case Kind.NOR:
            return every ^ reduce(or_, pins)
        case Kind.XOR:
            return reduce(xor, pins)
        case Kind.XNOR:
            return reduce(xor, pins, every)
        case Kind.MUX:
            select, when_one, when_zero = pins
            return select & when_one | ~select & when_zero
        case Kind.STEP:
            assert gate.perceptron is not None
            return _fires(*gate.perceptron, pins, every)


def _fires(weights: tuple[Number, ...], bias: Number, pins: list[Rows], every: Rows) -> Rows:
    """Long addition of each weight, on the rows where its pin is 1. The last digit is the sign."""
    if len(pins) <= 2:  # it is quicker to take away each combination on which it is silent
        fires = every
        for combination in _silent_combinations(weights, bias):
            silent = every
            for bit, rows in zip(combination, pins, strict=True):
                silent &= rows if bit else ~rows
            fires ^= silent
        return fires
    start, *addends = _binary_digits(weights, bias)
    total = [every if digit else 0 for digit in start]
    for addend, rows in zip(addends, pins, strict=True):
        carry = 0
        for place, digit in enumerate(addend):
            held = total[place]
            if digit:
                total[place], carry = held ^ rows ^ carry, held & rows | carry & (held | rows)
            elif carry:
                total[place], carry = held ^ carry, held & carry
    return every ^ total[-1]


@lru_cache(maxsize=256)
def _silent_combinations(weights: tuple[Number, ...], bias: Number) -> list[tuple[int, ...]]:
    return [bits for bits in product((0, 1), repeat=len(weights)) if bias + sum(compress(weights, bits)) <= 0]


@lru_cache(maxsize=256)
def _binary_digits(weights: tuple[Number, ...], bias: Number) -> list[list[int]]:
    """The bias less 1 and the weights, as whole numbers in two's complement: z > 0 is z - 1 >= 0."""
    unit = math.lcm(*[number.denominator for number in (bias, *weights)])
    whole = [int(bias * unit) - 1, *[int(weight * unit) for weight in weights]]
    width = sum(map(abs, whole)).bit_length() + 1
    return [[number >> place & 1 for place in range(width)] for number in whole]


def affordable_rows(signal_count: int) -> int:
    """A power of two."""
    return max(64, min(MAX_ROWS, MAX_BITS >> signal_count.bit_length()))


def chosen_rows(input_count: int, signal_count: int) -> tuple[list[Rows], Rows]:
    """Each input's value, and the set of all the rows: every row where affordable, else seeded ones."""
    most = affordable_rows(signal_count)
    if input_count < most.bit_length():
        inputs: list[Rows] = []
        for half in (1 << index for index in range(input_count)):
            inputs = [(1 << half) - 1 << half, *(rows | rows << half for rows in inputs)]
        return inputs, (1 << (1 << input_count)) - 1
    # Half the rows are even, a quarter mostly 0 and a quarter mostly 1, which wakes wide ANDs and ORs.
    draw, size = random.Random(0).getrandbits, min(most, SEEDED_ROWS) // 4
    return [
        draw(2 * size) << 2 * size
        | (draw(size) & draw(size) & draw(size) & ~1) << size
        | (draw(size) | draw(size) | draw(size) | 1)
        for _ in range(input_count)
    ], (1 << 4 * size) - 1
