"""Finding sums in truth tables, since no run of small changes leads from a decision diagram to adders.

`columns` has a truth table for each output, with input 0 as a row's low bit. The node of a literal is
the number of an input.
"""

from __future__ import annotations

import math
from collections import Counter, deque
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from graphlib import CycleError, TopologicalSorter
from itertools import combinations, islice, pairwise
from operator import and_
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nandnet.base.linear_program import Constraints, minimise
from nandnet.bits.program import is_negated, literal_of, negated_if, node_of
from nandnet.bits.tables import as_columns, full_table, input_tables
from nandnet.passes.nand_builder import NandBuilder
from nandnet.synthesis.factoring import set_bits

Columns = NDArray[np.uint8]
Integers = NDArray[np.int64]
Product = tuple[int, ...]  # of literals
Weights = Mapping[Product, int]

MIN_GROUP = 3  # fewer inputs do not fill a full adder
MIN_DIGITS, MAX_DIGITS = 3, 48
DEGREES, MAX_FITS = (2, 3), 150
WEIGHTED_GATES_PER_INPUT = 12  # unequal weights take more than this, and are slow to find
MAX_LEVELS, MAX_STEP = 64, 1 << 12
ROWS_PER_ROUND = 40
TOLERANCE = 1e-6  # for the solver's rounding


class Sum(NamedTuple):
    weights: Weights
    places: range  # of the binary digits that matter


def likely_sums(tables: Sequence[int], input_count: int, gates_to_beat: int) -> Iterator[list[Sum]]:
    """Guesses, each of some sums from whose digits the outputs may follow."""
    yield from _polynomial(tables, input_count)
    columns = columns_of(tables, input_count)
    widths = np.array([len(_support(column)) for column in columns])
    wide = columns[2 * widths > max(*widths, MIN_GROUP)]  # a narrow output is cheap, and would hide a sum
    if len(wide):
        yield from _group_counts(wide)
    if len(wide) and gates_to_beat > WEIGHTED_GATES_PER_INPUT * input_count:
        yield from _quantised_sum(wide)


def columns_of(tables: Sequence[int], input_count: int) -> Columns:
    return as_columns(tables, 1 << input_count).T


def _support(columns: Columns) -> list[int]:
    """The inputs on which any column depends."""
    return [at for at in range(_input_count(columns)) if not np.array_equal(*_halves(columns, at))]


def _input_count(columns: NDArray[np.integer]) -> int:
    return int(columns.shape[-1]).bit_length() - 1


def _halves(columns: NDArray[np.integer], at: int) -> NDArray[np.integer]:
    """Views of the rows where an input is 0, and of those where it is 1."""
    return columns.reshape(-1, 2, 1 << at).swapaxes(0, 1)


def _group_counts(columns: Columns) -> Iterator[list[Sum]]:
    """For each group of symmetric literals, how many are 1. An input in no group is a sum by itself."""
    groups: dict[int, list[int]] = {}  # by their first input
    for at in _support(columns):
        for first, group in groups.items():
            low, high = (_halves(half, first) for half in _halves(columns, at))
            if np.array_equal(low[1], high[0]) or np.array_equal(low[0], high[1]):
                group.append(literal_of(at, not np.array_equal(low[1], high[0])))
                break
        else:
            groups[at] = [literal_of(at)]
    counted = [group for group in groups.values() if len(group) >= MIN_GROUP]
    alone = [[x] for group in groups.values() if len(group) < MIN_GROUP for x in group]
    if counted:
        yield [Sum({(x,): 1 for x in group}, range(len(group).bit_length())) for group in counted + alone]


def _polynomial(tables: Sequence[int], input_count: int) -> Iterator[list[Sum]]:
    """One of low degree, such as a product or a square, whose low digits are as many outputs as can be."""
    found = (each for degree in DEGREES for each in islice(_fits(tables, input_count, degree), MAX_FITS))
    weights, width = max(found, key=lambda each: each[1])
    if width < MIN_DIGITS:
        return

    def with_negated(weights: Weights, at: int | None) -> Weights:
        """The least weights modulo 2 ** width, with an input read the other way up: x is 1 - (NOT x)."""
        changed = Counter[Product]()
        for product, weight in weights.items():
            changed[tuple(x for x in product if node_of(x) != at)] += weight
            if any(node_of(x) == at for x in product):
                changed[tuple(negated_if(x, node_of(x) == at) for x in product)] -= weight
        half = 1 << width - 1
        return {product: (weight + half) % (2 * half) - half for product, weight in changed.items()}

    def magnitude(weights: Weights) -> int:
        return sum(abs(weight) for product, weight in weights.items() if product)

    def adders(weights: Weights) -> int:
        return sum(len(_signed_digits(weight)) for product, weight in weights.items() if product)

    for cost in (magnitude, adders):  # the second alone has too many local minima
        before = None
        while weights != before:
            before = weights
            weights = min((with_negated(before, at) for at in (None, *range(input_count))), key=cost)
    yield [Sum(weights, range(width))]


def _fits(tables: Sequence[int], input_count: int, degree: int) -> Iterator[tuple[Weights, int]]:
    """Polynomials, each with how many of its low digits are outputs or their inverses.

    An output can be the next digit if it is the XOR of the carry into that place and some short products.
    """
    ones, inputs = full_table(input_count), input_tables(input_count)[::-1]
    products = [each for size in range(degree) for each in combinations(range(input_count), size + 1)]
    short = {sum(1 << at for at in product): product for product in products}  # by their rows
    too_long = ones ^ 1 ^ sum(1 << row for row in short)

    def products_of(table: int) -> int:
        """The Reed-Muller form, which has a bit for each product in the XOR."""
        for at, each in enumerate(inputs):
            table ^= table << (1 << at) & each
        return table

    def extended(weights: Weights, carries: list[int], left: list[int]) -> Iterator[tuple[Weights, int]]:
        place = len(tables) - len(left)
        yield weights, place
        carry = products_of(carries[place])
        fitting = [form for form in left if place < MAX_DIGITS and not (form ^ carry) & too_long]
        for form in sorted(fitting, key=lambda form: ((form ^ carry) >> 1).bit_count()):
            added = [short[row] for row in set_bits(form ^ carry) if row]
            for terms in (added, [*added, ()]):  # the constant inverts the digit
                more, digits, rest = Counter(weights), list(carries), list(left)
                rest.remove(form)
                for term in terms:
                    more[tuple(map(literal_of, term))] += 1 << place
                    ripple, at = reduce(and_, [inputs[each] for each in term], ones), place
                    while ripple and at < len(digits):
                        digits[at], ripple, at = digits[at] ^ ripple, digits[at] & ripple, at + 1
                yield from extended(more, digits, rest)

    return extended({}, [0] * (MAX_DIGITS + 1), [*map(products_of, tables)])


def _quantised_sum(columns: Columns) -> Iterator[list[Sum]]:
    """The high digits of a weighted sum, if the outputs only tell on which of some equal steps it lies."""
    staircase = _Staircase.of(columns)
    if staircase is None or (least := staircase.least(staircase.step)) is None:
        return
    fewest = (max(1, math.ceil(least)) - 1).bit_length()
    for places in (fewest, fewest + 1):
        if 1 << places <= MAX_STEP and (found := staircase.whole_weights(1 << places)):
            *weights, bias = found
            literals = [(literal_of(at, falls),) for at, falls in staircase.falls.items()]
            offset = -bias % (1 << places)
            digits = range(places, (sum(weights) + offset).bit_length())
            yield [Sum({**dict(zip(literals, weights, strict=True)), (): offset}, digits)]
            return


class _Staircase:
    """A linear program for `level = (weights . literals - bias) // step`, clipped at both ends.

    The unknowns are the weights, the bias and the step. A row's bound is added once a solution breaks it.
    """

    def __init__(self, falls: dict[int, bool], levels: Integers) -> None:
        self.falls, self.bias, self.step = falls, len(falls), len(falls) + 1
        bits = np.transpose([np.arange(len(levels)) >> at & 1 ^ negated for at, negated in falls.items()])
        above = np.column_stack([bits, -np.ones(len(bits)), 1 - levels])[levels > 0]
        below = np.column_stack([-bits, np.ones(len(bits)), levels])[levels < levels.max()]
        self._matrix, self._low = np.vstack([above, below]), np.repeat([0, 1], [len(above), len(below)])
        self._rows = np.zeros(1, int)
        self._fixed: dict[int, int] = {}

    @classmethod
    def of(cls, columns: Columns) -> _Staircase | None:
        """The levels are the outputs' patterns, so ordered that each input moves them only one way."""
        patterns = np.zeros(columns.shape[1], np.int64)
        for column in columns:
            patterns = np.unique(2 * patterns + column, return_inverse=True)[1]
            if patterns.max() >= MAX_LEVELS:
                return None
        inputs, count = _support(columns), patterns.max() + 1
        moves = np.zeros((len(inputs), count, count), int)  # from a pattern to another, as an input rises
        for move, at in zip(moves, inputs, strict=True):
            low, high = _halves(patterns, at)
            move[low, high] = low != high
        # Inputs that move between the same patterns show whether they pull the same way.
        ways = (moves - moves.swapaxes(1, 2)).reshape(len(inputs), -1)
        falls = {inputs[0]: False}
        pull = ways[0]
        while left := [at for at in range(len(inputs)) if inputs[at] not in falls]:
            at = max(left, key=lambda at: abs(ways[at] @ pull))
            falls[inputs[at]] = bool(ways[at] @ pull < 0)
            pull = pull - ways[at] if falls[inputs[at]] else pull + ways[at]
        rises = np.any(
            [move.T if falls[at] else move for move, at in zip(moves, inputs, strict=True)], axis=0
        )
        lower = {pattern: np.flatnonzero(rises[:, pattern]).tolist() for pattern in range(count)}
        try:
            order = [*TopologicalSorter(lower).static_order()]
        except CycleError:
            return None
        return cls(falls, np.argsort(order)[patterns])

    def least(self, unknown: int, sign: int = 1) -> float | None:
        """The least value of an unknown, or with a sign of -1 the greatest."""
        costs = sign * np.eye(self.step + 1)[unknown]
        fixed = [Constraints([[at]], 1, value, value) for at, value in self._fixed.items()]
        while True:
            bounds = Constraints(range(len(costs)), self._matrix[self._rows], self._low[self._rows])
            values = minimise(costs, bounds, *fixed, upper=MAX_LEVELS * MAX_STEP, presolve=False)
            if values is None:
                return None
            slack = self._matrix @ values - self._low
            slack[self._rows] = 0
            broken = np.flatnonzero(slack < -TOLERANCE)
            if not len(broken):
                return float(values[unknown] - sign * TOLERANCE)
            worst = broken[np.argsort(slack[broken].round(3), kind="stable")[:ROWS_PER_ROUND]]
            self._rows = np.append(self._rows, worst)

    def whole_weights(self, step: int) -> list[int] | None:
        """And last the bias. Each in turn gets the value with the fewest digits, for each is an adder."""
        self._fixed = {self.step: step}
        for unknown in [*sorted(range(self.bias), key=lambda at: -(self.least(at) or 0)), self.bias]:
            low, high = self.least(unknown), self.least(unknown, -1)
            if low is None or high is None or math.ceil(low) > high:
                return None
            values = range(math.ceil(low), math.floor(min(high, 2 * low + 1)) + 1)
            self._fixed[unknown] = min(
                values, key=lambda value: (len(_signed_digits(value)), abs(2 * value - low - high))
            )
        return [self._fixed[at] for at in range(self.step)]


def add_up(builder: NandBuilder, total: Sum) -> list[int]:
    """The signals of its digits, by full adders of nine gates."""
    columns = [deque[int]() for _ in range(total.places.stop + 1)]
    constant = total.weights.get((), 0)
    for product, weight in total.weights.items():
        factors = [builder.not_(node_of(x)) if is_negated(x) else node_of(x) for x in product]
        for digit in _signed_digits(weight) if product else ():
            signal = reduce(builder.and_, factors)
            constant += min(0, digit)  # -x is (NOT x) - 1
            columns[abs(digit).bit_length() - 1].append(builder.not_(signal) if digit < 0 else signal)
    for place, (column, carries) in enumerate(pairwise(columns)):
        if constant >> place & 1:
            column.append(builder.one)
        while len(column) > 1:
            a, b, c = column.popleft(), column.popleft(), column.popleft() if column else builder.zero
            half = builder.xor(a, b)
            column.append(builder.xor(half, c))
            carries.append(builder.nand(builder.nand(a, b), builder.nand(half, c)))
    return [columns[place][0] if columns[place] else builder.zero for place in total.places]


def _signed_digits(number: int) -> list[int]:
    """The fewest powers of two, of either sign, that add up to it: 7 is 8 - 1."""
    digits = []
    while number:
        lowest = number & -number
        digits.append(-lowest if number & 2 * lowest and number != 3 * lowest else lowest)
        number -= digits[-1]
    return digits
