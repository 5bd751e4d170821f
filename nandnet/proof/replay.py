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
from operator import and_, or_, xor

from nandnet.base.exact import Number
from nandnet.ir.circuit import Circuit, Gate, Kind
from nandnet.ir.network import Network

MAX_ROWS = 1 << 16
MAX_BITS = 1 << 29  # in all the signals of one side
SEEDED_ROWS = 1 << 12

Rows = int

# How a gate combines its pins, and whether it then negates them.
_PLAIN_GATES = {
    Kind.AND: (and_, False),
    Kind.NAND: (and_, True),
    Kind.OR: (or_, False),
    Kind.NOR: (or_, True),
    Kind.XOR: (xor, False),
    Kind.XNOR: (xor, True),
    Kind.WIRE: (and_, False),
    Kind.NOT: (and_, True),
}


def signal_values(function: Circuit | Network, inputs: Sequence[Rows], every: Rows) -> list[Rows]:
    """The rows, out of `every`, on which each signal is 1."""
    values = list(inputs)
    if isinstance(function, Network):
        for neuron in function.neurons:
            values.append(_fires(neuron.bias, neuron.edges, values, every))
    else:
        value_of = values.__getitem__
        for gate in function.gates:
            values.append(gate_value(gate, map(value_of, gate.operands), every))
    return values


def gate_value(gate: Gate, pins: Iterable[Rows], every: Rows) -> Rows:
    if plain := _PLAIN_GATES.get(gate.kind):
        combine, is_negated = plain
        return every ^ reduce(combine, pins) if is_negated else reduce(combine, pins)
    if gate.perceptron is not None:
        return _fires(gate.perceptron.bias, [*enumerate(gate.perceptron.weights)], [*pins], every)
    if gate.kind is Kind.MUX:
        select, when_one, when_zero = pins
        return select & when_one | ~select & when_zero
    return {Kind.ZERO: 0, Kind.ONE: every}[gate.kind]


def _fires(bias: Number, edges: Sequence[tuple[int, Number]], values: list[Rows], every: Rows) -> Rows:
    """A neuron with one or two edges is judged on each combination of its sources."""
    if not 1 <= len(edges) <= 2:
        return _long_addition(bias, edges, values, every)
    (x, x_weight), (y, y_weight) = edges if len(edges) == 2 else (edges[0], (0, 0))
    neither, x_alone, y_alone = bias > 0, bias + x_weight > 0, bias + y_weight > 0
    both = bias + x_weight + y_weight > 0
    rows = every if neither else 0
    if x_alone != neither:
        rows ^= values[x]
    if y_alone != neither:
        rows ^= values[y]
    if both != neither ^ x_alone ^ y_alone:  # which is what `rows` says of both so far
        rows ^= values[x] & values[y]
    return rows


def _long_addition(
    bias: Number, edges: Sequence[tuple[int, Number]], values: list[Rows], every: Rows
) -> Rows:
    """Add each weight, on the rows where its source is 1. The last digit is the sign."""
    start, *addends = _binary_digits(tuple([weight for _, weight in edges]), bias)
    total = [every if digit else 0 for digit in start]
    for addend, (source, _) in zip(addends, edges, strict=True):
        rows, carry = values[source], 0
        for place, digit in enumerate(addend):
            held = total[place]
            if digit:
                total[place], carry = held ^ rows ^ carry, held & rows | carry & (held | rows)
            elif carry:
                total[place], carry = held ^ carry, held & carry
    return every ^ total[-1]


@lru_cache(maxsize=256)
def _binary_digits(weights: tuple[Number, ...], bias: Number) -> list[list[int]]:
    """The bias less 1 and the weights, as whole numbers in two's complement: z > 0 is z - 1 >= 0."""
    unit = math.lcm(*[number.denominator for number in (bias, *weights)])
    whole = [int(bias * unit) - 1, *[int(weight * unit) for weight in weights]]
    width = sum(map(abs, whole)).bit_length() + 1
    return [[number >> place & 1 for place in range(width)] for number in whole]


def wanted_values(
    function: Circuit | Network, inputs: Sequence[Rows], every: Rows, wanted: Sequence[int]
) -> dict[int, Rows]:
    """Some of `signal_values`, in little memory: every other signal is dropped after its last reader."""
    values, sources = list(inputs), function.sources
    readers_left = [0] * (len(values) + len(sources))
    for signals in (wanted, *sources):
        for signal in signals:
            readers_left[signal] += 1
    for node, signals in enumerate(sources):
        if isinstance(function, Network):
            _, bias, edges, _ = function.neurons[node]
            values.append(_fires(bias, edges, values, every))
        else:
            values.append(gate_value(function.gates[node], map(values.__getitem__, signals), every))
        for signal in signals:
            readers_left[signal] -= 1
            if not readers_left[signal]:
                values[signal] = 0
    return {signal: values[signal] for signal in wanted}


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
