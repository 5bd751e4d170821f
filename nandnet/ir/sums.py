"""Weighted sums of signals, in exact numbers."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction

from nandnet.base.exact import Number, simplest

MAX_TERMS_TRIED = 8  # a longer sum has too many values to list


@dataclass(frozen=True, slots=True)
class Sum:
    """`constant` plus each signal of `terms` times its weight, which is never 0.

    The result of an activation remembers its argument, as `before`.
    """

    terms: dict[int, Number]
    constant: Number = 0
    before: Sum | None = field(default=None, compare=False)

    def __add__(self, other: Number) -> Sum:
        return Sum(self.terms, simplest(self.constant + other))

    def __neg__(self) -> Sum:
        return weighted([(-1, self)])

    @property
    def key(self) -> Hashable:
        return frozenset(self.terms.items()), self.constant

    @property
    def signal(self) -> int | None:
        """The signal that this is, if it is no more than that."""
        return next(iter(self.terms)) if not self.constant and [*self.terms.values()] == [1] else None

    @property
    def spacing(self) -> Number:
        """The largest number of which every weight is a multiple."""
        tops = [weight.numerator for weight in self.terms.values()]
        bottoms = [weight.denominator for weight in self.terms.values()]
        return simplest(Fraction(math.gcd(*tops), math.lcm(*bottoms)))

    # The rest take every signal to be 0 or 1.

    @property
    def lowest(self) -> Number:
        return self.constant + sum(weight for weight in self.terms.values() if weight < 0)

    @property
    def highest(self) -> Number:
        return self.constant + sum(weight for weight in self.terms.values() if weight > 0)

    @property
    def gap(self) -> Number:
        """A distance that the sum always keeps from 0."""
        if len(self.terms) > MAX_TERMS_TRIED:
            spacing = self.spacing
            return min(self.constant % spacing, -self.constant % spacing)
        values = {self.constant}
        for weight in self.terms.values():
            values |= {value + weight for value in values}
        return min(max(value, -value) for value in values)


def weighted(parts: Iterable[tuple[Number, Sum]], constant: Number = 0) -> Sum:
    """`constant` plus each sum times its factor."""
    terms: dict[int, Number] = {}
    for factor, part in parts:
        if part.constant:
            constant += factor * part.constant
        for signal, weight in part.terms.items():
            product = factor if weight == 1 else factor * weight  # arithmetic on fractions is slow
            terms[signal] = terms[signal] + product if signal in terms else product
    return Sum({signal: simplest(weight) for signal, weight in terms.items() if weight}, simplest(constant))
