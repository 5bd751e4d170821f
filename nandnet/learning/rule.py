"""The perceptron rule: after each wrong prediction, `w += rate * (y - prediction) * x`, and so for the bias.

Exact arithmetic runs through the same loop as floating point. Every weight is a whole number of some
small unit, such as tenths, so the loop counts units, and whole numbers are added without rounding.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nandnet.activations import Floats
from nandnet.base.errors import NandnetError
from nandnet.base.exact import Number, simplest
from nandnet.base.progress import progress_bar

Value = Number | float

SHORTEST_LOOK_AHEAD, LONGEST_LOOK_AHEAD = 64, 4096
STRETCH, CROWD = 96, 4  # so many rows are taken one by one where at least so many of them look wrong


class Rule(NamedTuple):
    rate: Number
    low_label: int  # 0 or -1; the other label is 1
    fire_at_zero: bool
    is_exact: bool  # needs features of 0 and 1

    @property
    def labels(self) -> str:
        return "-1/+1" if self.low_label else "0/1"

    @property
    def firing(self) -> str:
        return "z >= 0" if self.fire_at_zero else "z > 0"


class Update(NamedTuple):
    """One prediction, and the weights and bias after it. Epochs count from 1."""

    epoch: int
    x: tuple[Value, ...]
    z: Value
    prediction: int
    y: int
    weights: tuple[Value, ...]
    bias: Value


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """The training of one neuron. Only its mistakes are kept: every step follows from them."""

    rule: Rule
    features: Floats
    fires: NDArray[np.bool_]
    units: int  # how many of the loop's units make 1
    start: NDArray[Any]  # the weights and then the bias, in units
    steps: NDArray[Any]  # what a mistake on each row adds to them
    end: NDArray[Any]
    mistakes: tuple[NDArray[np.intp], ...]  # the rows, for each epoch

    @property
    def errors(self) -> list[int]:
        """For each epoch."""
        return [len(rows) for rows in self.mistakes]

    @property
    def weights(self) -> tuple[Value, ...]:
        return self.values(self.end[:-1])

    @property
    def bias(self) -> Value:
        return self.values(self.end[-1:])[0]

    @cached_property
    def history(self) -> NDArray[Any]:
        """The weights and the bias, in units: at the start and after every update."""
        return np.cumsum(np.vstack([self.start, self.steps[np.concatenate(self.mistakes)]]), axis=0)

    def updates(self, right_too: bool = False) -> Iterator[Update]:
        """With `right_too`, right predictions too, which change nothing."""
        history, low = iter(self.history), self.rule.low_label
        state = next(history)
        for epoch, mistakes in enumerate(self.mistakes, 1):
            wrong = set(mistakes.tolist())
            for row in range(len(self.fires)) if right_too else mistakes:
                x = self.features[row].astype(int) if self.rule.is_exact else self.features[row]
                (z,) = self.values([x @ state[:-1] + state[-1]])
                y, other = (1, low) if self.fires[row] else (low, 1)
                prediction, state = (other, next(history)) if row in wrong else (y, state)
                *weights, bias = self.values(state)
                yield Update(epoch, tuple(x.tolist()), z, prediction, y, tuple(weights), bias)

    def values(self, in_units: Any) -> tuple[Value, ...]:
        if self.rule.is_exact:
            return tuple(simplest(Fraction(int(each), self.units)) for each in in_units)
        return tuple(map(float, in_units))


def run_rule(
    features: Floats, fires: NDArray[np.bool_], start: Sequence[Number], rule: Rule, epochs: int
) -> Run:
    """Go through the rows in order, until an epoch has no mistake or the epochs run out."""
    change = rule.rate * (1 - rule.low_label)  # rate * (y - prediction), on a row that should have fired
    units = math.lcm(*(number.denominator for number in (change, *start))) if rule.is_exact else 1
    numbers, x = [number * units for number in (*start, change)], features
    largest = len(start) * max(max(numbers), -min(numbers)) * (epochs * len(features) + 1)
    try:
        with np.errstate(all="ignore"), progress_bar("Learning", epochs) as report:
            if rule.is_exact and largest >= 2**53:  # past the whole numbers that float64 holds
                typed, x = np.array([*map(int, numbers)], object), features.astype(int).astype(object)
            else:
                typed = np.array(numbers, float)
            steps = np.hstack([x, np.ones((len(x), 1), x.dtype)])
            steps *= (np.where(fires, 1, -1).astype(x.dtype) * typed[-1])[:, None]
            state = typed[:-1].copy()
            mistakes: list[NDArray[np.intp]] = []
            while len(mistakes) < epochs and (not mistakes or len(mistakes[-1])):
                mistakes.append(np.array(_epoch(x, fires, steps, state, rule.fire_at_zero), np.intp))
                report(len(mistakes))
            # NumPy's own reports of overflow in a product depend on its version and on its BLAS.
            if state.dtype == float and not np.isfinite(state[-1] + x @ state[:-1]).all():
                raise OverflowError
    except OverflowError:
        message = "learning diverged: the sums grew past the largest floating-point number"
        raise NandnetError(message, hint="lower --rate, or scale the features down") from None
    return Run(rule, features, fires, units, typed[:-1], steps, state, tuple(mistakes))


def _epoch(
    x: NDArray[Any], fires: NDArray[np.bool_], steps: NDArray[Any], state: NDArray[Any], fire_at_zero: bool
) -> list[int]:
    """Update `state` in place, and return the rows that were wrong.

    Nothing changes until a mistake, so a block of rows is predicted at once, and the loop jumps to the
    first that is wrong. The block grows while mistakes are rare. Where they crowd, a stretch is taken row by
    row instead, and an update costs two array operations: one for the weights, one for the stretch's sums.
    """
    passes = np.greater_equal if fire_at_zero else np.greater
    weights, mistakes = state[:-1], []
    parameters = _live(state)
    row, ahead = 0, SHORTEST_LOOK_AHEAD
    while row < len(x):
        sums = x[row : row + ahead].dot(weights)
        wrong = (passes(sums, -parameters[-1]) ^ fires[row : row + ahead]).tobytes()
        right = wrong.find(1)
        if right < 0:
            row, ahead = row + ahead, min(2 * ahead, LONGEST_LOOK_AHEAD)
            continue
        row, ahead = row + right, ahead // 2 + right + SHORTEST_LOOK_AHEAD
        if wrong.count(1, right, right + STRETCH) < CROWD:
            state += steps[row]
            mistakes.append(row)
            row += 1
            continue
        sums = sums[right : right + STRETCH]
        stop, threshold = row + len(sums), -parameters[-1]
        work_out = x[row:stop].dot
        stretch = zip(range(row, stop), _live(sums), fires[row:stop].tolist(), strict=True)
        for at, total, should_fire in stretch:
            if (total >= threshold if fire_at_zero else total > threshold) is not should_fire:
                state += steps[at]
                mistakes.append(at)
                work_out(weights, sums)
                threshold = -parameters[-1]
        row = stop
    return mistakes


def _live(numbers: NDArray[Any]) -> Any:
    """The array's items as plain Python numbers, which follow its changes and are quicker to compare."""
    return numbers.data if numbers.dtype == float else numbers
