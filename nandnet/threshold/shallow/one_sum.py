"""Circuits whose outputs depend on one weighted sum of the inputs: adders, counters, comparisons, remainders.

All of this is a guess from simulation, so it owes nothing to how the circuit is written, and needs a proof.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, reduce
from itertools import product
from operator import or_
from random import Random

from nandnet.bits.patterns import Patterns
from nandnet.bits.program import BitProgram, is_negated, literal_of, node_of
from nandnet.bits.weighted_sum import Term
from nandnet.threshold.shallow.addition import digits
from nandnet.threshold.shallow.forms import Form, FormBuilder, OutOfBounds, flipping

ROWS = 16_384
ONES = (1 << ROWS) - 1
MAX_ALONE = 12  # inputs that share their weight with no other
MAX_TABULATED = 4096  # values of the sum

Stairs = tuple[int, Sequence[int]]  # an output's value where the sum is 0, and the sums at which it flips


class _Rows:
    """The program on some rows. Here and below, the node of a literal is the number of an input."""

    def __init__(self, program: BitProgram, words: list[int]) -> None:
        self._program, self._words = program, words
        self.flipped, self.can_exchange = cache(self._flipped), cache(self._can_exchange)

    def _flipped(self, *inputs: int) -> list[int]:
        words = [word ^ ONES if at in inputs else word for at, word in enumerate(self._words)]
        return self._program.run(words, ONES)

    def weigh_the_same(self, group: Sequence[int], literal: int) -> bool:
        """Whether flipping the group does what flipping the literal does, wherever all of them are equal."""
        rows = ONES
        for other in group:
            differ = self._words[node_of(other)] ^ self._words[node_of(literal)]
            rows &= differ if is_negated(other ^ literal) else ~differ
        results = self.flipped(*map(node_of, group)), self.flipped(node_of(literal))
        return rows != 0 and not any((x ^ y) & rows for x, y in zip(*results, strict=True))

    def _can_exchange(self, group: Sequence[int], literal: int) -> bool:
        """The same, confirmed on many more rows by making those literals equal."""
        if not self.weigh_the_same(group, literal):
            return False
        words = list(self._words)
        for other in group:
            words[node_of(other)] = words[node_of(literal)] ^ (ONES if is_negated(other ^ literal) else 0)
        return _Rows(self._program, words).weigh_the_same(group, literal)


def weighted_sum(program: BitProgram) -> list[Term] | None:
    """Inputs weigh the same if they can be exchanged, and twice as much if one can be exchanged for two."""
    words = Patterns(program.input_count, ROWS).words
    classes = _equal_weights(_Rows(program, words), program.input_count)
    # A comparison shows its low bits only where the higher pairs tie, so make most pairs do that.
    draw = Random(0).getrandbits
    for first, second in (each for each in classes if len(each) == 2):
        tied = reduce(or_, [draw(ROWS // 4) for _ in range(len(classes).bit_length() - 1)], 0)
        wanted = words[node_of(first)] ^ (0 if is_negated(first ^ second) else ONES)
        words[node_of(second)] = words[node_of(second)] & ~tied | wanted & tied
    rows, too_heavy = _Rows(program, words), set[int]()
    for lightest in classes:
        if lightest[0] in too_heavy:
            continue
        terms = [(1, literal) for literal in lightest]
        rest = [each for each in classes if each is not lightest]
        while rest and (group := _making(terms, weight := 2 * terms[-1][0])):
            options = product(rest, (0, 1))
            found = next(
                ((each, sign) for each, sign in options if rows.can_exchange(tuple(group), each[0] ^ sign)),
                None,
            )
            if found is None:
                break
            heavier, sign = found
            rest.remove(heavier)
            too_heavy.add(heavier[0])
            terms += [(weight, literal ^ sign) for literal in heavier]
        if not rest:
            return terms
    return None


def _equal_weights(rows: _Rows, input_count: int) -> list[list[int]]:
    """The inputs that matter, in classes of literals that can be exchanged. Or none, if many are alone."""
    classes: list[list[int]] = []
    left = [literal_of(at) for at in range(input_count) if rows.flipped(at) != rows.flipped()]
    while left:
        first, *others = left
        members, left = [first], []
        for other in others:
            if literals := [x for x in (other, other ^ 1) if rows.weigh_the_same([first], x)]:
                members.append(literals[0])
            else:
                left.append(other)
        classes.append(members)
        if [len(each) for each in classes].count(1) > MAX_ALONE:
            return []
    return classes


def _making(terms: list[Term], value: int) -> list[int]:
    """Literals whose weights add up to the value, or none."""
    chosen = []
    for weight, literal in reversed(terms):
        if weight <= value:
            value -= weight
            chosen.append(literal)
    return [] if value else chosen


def stairs_of(program: BitProgram, terms: list[Term]) -> list[Stairs]:
    """Where there are too many sums to try, an output that flips three times is taken to go on so."""
    largest = sum(weight for weight, _ in terms)

    @cache
    def outputs_at(values: Sequence[int]) -> list[int]:
        words, ones = [0] * program.input_count, (1 << len(values)) - 1
        for row, value in enumerate(values):
            for literal in _making(terms, value):
                words[node_of(literal)] |= 1 << row
        for _, literal in terms:
            words[node_of(literal)] ^= ones if is_negated(literal) else 0
        return program.run(words, ones)

    def flips(output: int, values: Sequence[int]) -> list[int]:
        """The places among the values at which the output is not what it was before."""
        word = outputs_at(values)[output]
        return [row for row in range(1, len(values)) if (word >> row ^ word >> row - 1) & 1]

    def next_change(output: int, low: int) -> int | None:
        high = largest
        while True:
            steps = ((1 << place) - less for place in range((high - low).bit_length()) for less in (0, 1))
            values = tuple(sorted({low, high, *(low + step for step in steps)}))
            if not (rows := flips(output, values)):
                return None
            low, high = values[rows[0] - 1], values[rows[0]]
            if high == low + 1:
                return high

    def changes(output: int) -> Sequence[int]:
        if largest <= MAX_TABULATED:
            return flips(output, range(largest + 1))
        found = [0]
        while len(found) <= 3 and (value := next_change(output, found[-1])):
            found.append(value)
        return found[1:] if len(found) <= 3 else range(found[1], largest + 1, found[2] - found[1])

    return [(first, changes(output)) for output, first in enumerate(outputs_at((0,)))]


def output_forms(builder: FormBuilder, terms: list[Term], stairs: list[Stairs]) -> list[Form | None]:
    """None for an output that does not fit the bounds."""
    largest = sum(weight for weight, _ in terms)
    bits = [(weight, builder.inputs[node_of(x)].negated_if(is_negated(x))) for weight, x in terms]
    forms: list[Form | None] = [None] * len(stairs)

    def reaches(value: int) -> Form:
        with suppress(OutOfBounds):
            return builder.at_least(value, bits)
        place = _place([value], largest) or 0
        return digits(builder, bits, (1 << place) - value, [place], as_outputs=False)[0]

    places = {
        at: place for at, (_, steps) in enumerate(stairs) if (place := _place(steps, largest)) is not None
    }
    words: defaultdict[int, list[int]] = defaultdict(list)  # outputs, by the constant that their sum has
    for output in sorted(places, key=lambda output: -places[output]):
        step, modulus = stairs[output][1][0], 1 << places[output]
        words[next((each for each in words if (each + step) % modulus == 0), -step % modulus)].append(output)
    for constant, outputs in words.items():
        with suppress(OutOfBounds):
            found = digits(builder, bits, constant, [places[output] for output in outputs], as_outputs=True)
            for output, form in zip(outputs, found, strict=True):
                forms[output] = form.negated_if((constant >> places[output] ^ stairs[output][0]) & 1)
    for output, (first, steps) in enumerate(stairs):
        if output not in places and not steps[builder.bounds.fanin :]:
            with suppress(OutOfBounds):
                forms[output] = builder.single(flipping(first, list(map(reaches, steps))))
    return forms


def _place(changes: Sequence[int], largest: int) -> int | None:
    """Which binary digit of the sum plus a constant flips like this, if any does."""
    if not changes:
        return None
    first = changes[0]
    place = ((changes[1] - first if changes[1:] else max(first, largest + 1 - first)) - 1).bit_length()
    wanted = range(first, largest + 1, 1 << place)
    is_same = changes == (wanted if isinstance(changes, range) else list(wanted[: len(changes) + 1]))
    return place if first <= 1 << place and is_same else None
