"""Neurons that read several thresholds of one weighted sum.

Such thresholds, each times its weight, add up to a staircase: a function of that sum alone. Shallow
networks use one for a binary digit of the sum, or any other bit, that then needs no neuron of its own.
Recognising the staircase in the weights gives those bits back, to the prover and the evaluator.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache, reduce
from itertools import accumulate, pairwise
from typing import NamedTuple

from nandnet.base.exact import Number, scale_to_integers
from nandnet.bits.program import TRUE, BitBuilder, is_negated, literal_of, negated_if, node_of
from nandnet.bits.weighted_sum import Term, binary_digits, by_adders, perceptron_program

MIN_STAIRS = 3  # of one sum, before one alone is read as a digit
MAX_STAIRS = 512

Sum = tuple[Term, ...]
Jumps = tuple[tuple[int, int], ...]  # each value of the sum at which a staircase changes, and by how much


class Threshold(NamedTuple):
    """A neuron that says whether a sum reaches a value or, if negated, whether it does not."""

    sum: Sum
    value: int
    negated: bool


class NeuronEncoder:
    """Adds neurons to a builder in order. `literals` has each signal's."""

    def __init__(self, builder: BitBuilder, inputs: Sequence[int]) -> None:
        self._builder, self.literals = builder, list(inputs)
        self._values: defaultdict[Sum, set[int]] = defaultdict(set)  # that each sum is compared with
        self._thresholds: dict[int, Threshold] = {}  # by signal
        self._offsets: dict[Sum, list[int]] = {}  # the constants that a sum's digits were taken with

    def add(self, sources: Sequence[int], weights: tuple[Number, ...], bias: Number) -> None:
        signal, literals = len(self.literals), [self.literals[source] for source in sources]
        *whole, whole_bias = scale_to_integers([*weights, bias])
        terms, constant, is_remainder = self._with_digits(sources, whole)
        total, needed = _positive(terms, 1 - whole_bias - constant)
        if is_remainder:  # the prover shows from its adders that the high digits cancel
            literal = by_adders(self._builder, total, needed)
        else:
            if terms != list(zip(whole, literals, strict=True)):
                weights, bias = tuple([weight for weight, _ in total]), 1 - needed
                literals = [literal for _, literal in total]
            (literal,) = self._builder.embed(perceptron_program(weights, bias), literals)
        self.literals.append(literal)
        if len(total) > 1:
            self._thresholds[signal] = new = self._threshold(total, needed)
            self._values[new.sum].add(new.value)
        elif len(sources) == 1 and node_of(literal) and (passed := self._thresholds.get(sources[0])):
            self._thresholds[signal] = passed._replace(negated=passed.negated != (whole[0] < 0))

    def _threshold(self, terms: Sum, needed: int) -> Threshold:
        """A sum, and the same with every literal negated, count as one."""
        opposite = tuple([(weight, literal ^ 1) for weight, literal in terms])
        if opposite in self._offsets:
            return Threshold(opposite, _largest(terms) + 1 - needed, True)
        self._offsets.setdefault(terms, [])
        return Threshold(terms, needed, False)

    def _with_digits(self, sources: Sequence[int], weights: list[int]) -> tuple[list[Term], int, bool]:
        """The same sum as terms and a constant, and whether it reads a sum beside digits of that sum."""
        terms = {at: (weight, self.literals[sources[at]]) for at, weight in enumerate(weights)}
        groups: defaultdict[Sum, list[int]] = defaultdict(list)
        for at, source in enumerate(sources):
            if (known := self._thresholds.get(source)) and 0 < known.value <= _largest(known.sum):
                groups[known.sum].append(at)
        bits: list[Term] = []
        constant, counted = 0, set[int]()
        for total, members in groups.items():
            if len(members) < 2 and len(self._values[total]) < MIN_STAIRS:
                continue
            jumps, reached, at_zero = Counter[int](), {}, 0
            for at in members:
                _, value, negated = self._thresholds[sources[at]]
                jumps[value] += -weights[at] if negated else weights[at]
                reached[value] = negated_if(terms[at][1], negated)
                at_zero += weights[at] if negated else 0
            stairs = tuple(sorted(jump for jump in jumps.items() if jump[1]))
            if stairs and (found := self._as_bits(total, stairs, reached)):
                bits += found
                constant += at_zero
                counted.update(node_of(literal) for _, literal in total)
                for at in members:
                    del terms[at]
        result = [*terms.values(), *bits]
        return result, constant, len(result) > 4 and any(node_of(literal) in counted for _, literal in result)

    def _as_bits(self, total: Sum, jumps: Jumps, reached: dict[int, int]) -> list[Term] | None:
        """Terms that add up to the staircase, which starts at 0."""
        offsets = self._offsets[total]
        if found := _digit_weights(jumps, _largest(total), tuple(offsets)):
            offset, weights = found
            offsets += [] if offset in offsets else [offset]
            digits = binary_digits(self._builder, [*total, (offset, TRUE)])
            at_zero = sum(weight for place, weight in weights if offset >> place & 1)
            return [(-at_zero, TRUE), *((weight, digits[place]) for place, weight in weights)]
        if set(accumulate(jump for _, jump in jumps)) == {0, jumps[0][1]}:  # up, down, up again
            return [(jumps[0][1], reduce(self._builder.xor, [reached[value] for value, _ in jumps]))]
        return None


def _largest(total: Sum) -> int:
    return sum([weight for weight, _ in total])


def _positive(terms: list[Term], needed: int) -> tuple[Sum, int]:
    """The same question, with one term for each node and the least positive weights."""
    by_node: defaultdict[int, int] = defaultdict(int)
    for weight, literal in terms:
        by_node[node_of(literal)] += -weight if is_negated(literal) else weight
        needed -= weight if is_negated(literal) else 0
    weights = sorted([(node, weight) for node, weight in by_node.items() if node and weight])
    needed -= sum([weight for _, weight in weights if weight < 0])
    divisor = math.gcd(*[weight for _, weight in weights]) or 1
    return tuple([(abs(w) // divisor, literal_of(node, w < 0)) for node, w in weights]), -(-needed // divisor)


@lru_cache(maxsize=1024)
def _digit_weights(jumps: Jumps, largest: int, liked: tuple[int, ...]) -> tuple[int, Jumps] | None:
    """An offset, and weights by place for the digits of sum + offset, that make this staircase.

    Counting up to a number sets its lowest 1 and clears all below, so that place decides the jump.
    """
    first = jumps[0][0]
    alone = 1 << (max(first, largest + 1 - first) - 1).bit_length()  # a top digit changes only once
    gap = min([high - low for (low, _), (high, _) in pairwise(jumps)], default=alone)
    if gap.bit_count() > 1 or largest > gap * MAX_STAIRS or any((value - first) % gap for value, _ in jumps):
        return None
    jump_at, values = dict(jumps), range((first - 1) % gap + 1, largest + 1, gap)
    for offset in [*liked, *(range(-first % gap, 2 * largest, gap) if jumps[1:] else [0])]:
        by_place: dict[int, int] = {}
        if (first + offset) % gap == 0 and all(
            by_place.setdefault(_lowest_one(value + offset), jump_at.get(value, 0)) == jump_at.get(value, 0)
            for value in values
        ):
            weights: dict[int, int] = {}
            for place in sorted(by_place):
                weights[place] = by_place[place] + sum(weights.values())
            return offset, tuple([(place, weight) for place, weight in weights.items() if weight])
    return None


def _lowest_one(number: int) -> int:
    return (number & -number).bit_length() - 1
