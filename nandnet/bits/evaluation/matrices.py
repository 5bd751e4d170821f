"""Running neurons as matrix products, with exact results.

Floats add whole numbers exactly, in any order, while the sums stay small, so a neuron is scaled to whole
numbers where they fit. Any other neuron gets a bound on its rounding error that holds on every row. A row
on which a step's sum is within that bound of 0 is worked out again in Python's integers. A sigmoid has no
such exact form, so there the row stays too close to call.
"""

from __future__ import annotations

import math
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nandnet.base.exact import Number

Curve = Literal["step", "relu", "sigmoid"]
Unit = tuple[Curve, Number, Sequence[tuple[int, Number]]]  # with its bias, and its (source, weight) edges
Array = NDArray[Any]

MAX_BLOCK_UNITS = 256  # so that a wide, sparse level is not one huge matrix
TILE_BYTES = 1 << 19  # of values, so that they stay in cache from one product to the next
MIN_TILE_ROWS = 64
ROUNDING = 2.0**-52  # twice the relative error of one operation in float64
SIGMOID_ERROR = 2.0**-44  # allowed to NumPy's tanh: hundreds of times its last place
UNDERFLOW = 1e-300


class Bound(NamedTuple):
    """A signal is held as `scale` times its value: at most `size`, and off by at most `error`."""

    scale: int
    size: float
    error: float


BIT = Bound(1, 1, 0)


class Scaled(NamedTuple):
    numbers: Sequence[float]  # the bias, then the weights
    sum: Bound


class Block(NamedTuple):
    """Units of one level and one curve. Their bias is a weight on a row that always holds 1."""

    curve: Curve
    sources: slice | list[int]
    weights: Array
    targets: slice
    errors: Array | None  # of the sums, where any is inexact


class Matrices:
    """Signals are numbered as in a network. Inside, a signal is a row and an example is a column.

    With `in_integers` every neuron is scaled to whole numbers, however long they are.
    """

    def __init__(
        self, input_count: int, units: Sequence[Unit], levels: Sequence[int], in_integers: bool = False
    ) -> None:
        self._given = input_count, units, levels
        bounds, self._scaled = [BIT] * input_count, []
        for curve, bias, edges in units:
            sources = [BIT, *[bounds[source] for source, _ in edges]]
            numbers = [bias, *[weight for _, weight in edges]]
            whole = None if curve == "sigmoid" else _in_whole_numbers(numbers, sources, in_integers)
            self._scaled.append(scaled := whole or _in_floats(numbers, sources))
            steepest = Bound(1, 1, scaled.sum.error / 4 + SIGMOID_ERROR) if curve == "sigmoid" else BIT
            bounds.append(scaled.sum if curve == "relu" else steepest)
        is_small = all(each.sum.size < 2**24 and not each.sum.error for each in self._scaled)
        self._dtype: Any = object if in_integers else np.float32 if is_small else np.float64
        self._row_of = [*range(1, input_count + 1), *[0] * len(units)]
        self._ones = [0] * (input_count + 1)  # for each row, the row of ones that heads its block
        self._blocks = [self._block(signals) for signals in _groups(input_count, units, levels)]
        self._has_sigmoids = any(block.curve == "sigmoid" for block in self._blocks)

    def _block(self, signals: list[int]) -> Block:
        first, units, _ = self._given
        reads = [[self._row_of[source] for source, _ in units[signal - first][2]] for signal in signals]
        read = sorted(set().union(*reads)) or [0]
        one = self._ones[read[0]]
        is_a_run = read[-1] - one < 2 * len(read)
        rows = range(one, read[-1] + 1) if is_a_run else [one, *read]
        column_of = {row: column for column, row in enumerate(rows)}
        scaled = [self._scaled[signal - first] for signal in signals]
        weights = np.zeros((len(signals), len(rows)), self._dtype)
        for line, sources, each in zip(weights, reads, scaled, strict=True):
            line[[0, *map(column_of.__getitem__, sources)]] = each.numbers
        head = len(self._ones)
        self._ones += [head] * (len(signals) + 1)
        for row, signal in enumerate(signals, head + 1):
            self._row_of[signal] = row
        errors = np.array([[each.sum.error or -1] for each in scaled])  # an exact sum is never in doubt
        return Block(
            units[signals[0] - first][0],
            slice(one, read[-1] + 1) if is_a_run else list(rows),
            weights,
            slice(head + 1, len(self._ones)),
            None if (errors == -1).all() else errors,
        )

    @cached_property
    def _exact(self) -> Matrices:
        return Matrices(*self._given, in_integers=True)

    def fired(self, rows: Array, signals: Sequence[int]) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
        """These steps' values on 0/1 rows, with shape (rows, signals), and the rows too close to call."""
        results, unsure = np.empty((len(rows), len(signals)), np.uint8), np.zeros(len(rows), np.bool_)
        wanted = [self._row_of[signal] for signal in signals]
        for tile, values in self._tiles(rows):
            self._run(values, values, unsure[tile])
            results[tile] = values[wanted].T
        if unsure.any() and not self._has_sigmoids:
            results[unsure], unsure[unsure] = self._exact.fired(rows[unsure], signals)
        return results, unsure

    def sums(self, rows: Array) -> NDArray[np.float64]:
        """Each neuron's sum in a network of steps, with shape (rows, neurons). Its sign is exact."""
        results, unsure = np.empty((len(rows), len(self._scaled))), np.zeros(len(rows), np.bool_)
        scales = [each.sum.scale for each in self._scaled]
        for tile, values in self._tiles(rows):
            sums = np.empty_like(values)
            self._run(values, sums, unsure[tile])
            held = sums[self._row_of[self._given[0] :]].T
            if self._dtype is object:
                results[tile] = np.frompyfunc(_nearest, 2, 1)(held, np.array(scales, object))
            else:
                results[tile] = held / np.array(scales, float)
        if unsure.any():
            results[unsure] = self._exact.sums(rows[unsure])
        return results

    def _tiles(self, rows: Array) -> Iterator[tuple[slice, Array]]:
        height = len(self._ones)
        width = max(MIN_TILE_ROWS, TILE_BYTES // (height * np.dtype(self._dtype).itemsize)) // 16 * 16
        values = np.ones((height, min(width, len(rows))), self._dtype)
        for start in range(0, len(rows), width):
            part = rows[start : start + width]
            values[1 : 1 + rows.shape[1], : len(part)] = part.T
            yield slice(start, start + width), values[:, : len(part)]

    @np.errstate(all="ignore")  # a sum that overflows has no finite bound, so it is never trusted
    def _run(self, values: Array, sums: Array, unsure: NDArray[np.bool_]) -> None:
        for curve, sources, weights, targets, errors in self._blocks:
            z = np.matmul(weights, values[sources], out=sums[targets])
            if curve == "relu":
                z.clip(0, math.inf, out=values[targets])
            elif curve == "sigmoid":
                values[targets] = (1 + np.tanh(z / 2)) / 2
            elif errors is None:
                z.clip(0, 1, out=values[targets])  # a whole number's step
            else:
                unsure |= ~(np.abs(z) > errors).all(axis=0)
                values[targets] = z > 0


def _groups(input_count: int, units: Sequence[Unit], levels: Sequence[int]) -> Iterator[list[int]]:
    alike = defaultdict(list)
    for signal, (curve, _, _) in enumerate(units, input_count):
        alike[levels[signal], curve].append(signal)
    for _, signals in sorted(alike.items()):
        yield from (signals[at : at + MAX_BLOCK_UNITS] for at in range(0, len(signals), MAX_BLOCK_UNITS))


def _in_whole_numbers(numbers: list[Number], sources: list[Bound], any_size: bool) -> Scaled | None:
    """None where float64 would not hold every partial sum exactly."""
    ratios = [number.as_integer_ratio() for number in numbers]
    are_bits = sources.count(BIT) == len(sources)  # the usual case, and a much quicker one
    if not are_bits:
        ratios = [(top, bottom * each.scale) for (top, bottom), each in zip(ratios, sources, strict=True)]
    scale = math.lcm(*{bottom for _, bottom in ratios})
    whole = [top * (scale // bottom) for top, bottom in ratios]
    if any_size:
        return Scaled(whole, Bound(scale, 0, 0))
    if are_bits:
        size = sum(map(abs, whole))
    elif any(each.error for each in sources):
        return None
    else:
        size = sum([abs(number) * int(each.size or 1) for number, each in zip(whole, sources, strict=True)])
    return Scaled(whole, Bound(scale, size, 0)) if max(size, scale) < 2**53 else None


def _in_floats(numbers: list[Number], sources: list[Bound]) -> Scaled:
    """A sum of n products, in any order, is off by less than n roundings of the sum of their sizes."""
    floats = [_nearest(number, each.scale) for number, each in zip(numbers, sources, strict=True)]
    size = inherited = 0.0
    for number, each in zip(floats, sources, strict=True):
        size += (abs(number) + UNDERFLOW) * (each.size + each.error + 1)
        inherited += (abs(number) + UNDERFLOW) * each.error
    error = inherited + (len(floats) + 2) * ROUNDING * (size + inherited) + UNDERFLOW
    return Scaled(floats, Bound(1, size, error if size < 1 / UNDERFLOW else math.inf))


def _nearest(number: Number, divisor: int) -> float:
    """The float nearest to the quotient, among those that are finite and have its sign."""
    value = Fraction(number, divisor) if divisor != 1 else number
    sign = 1 if value.numerator > 0 else -1
    try:
        return float(value) or (sign * math.ulp(0) if value else 0.0)
    except OverflowError:
        return sign * sys.float_info.max
