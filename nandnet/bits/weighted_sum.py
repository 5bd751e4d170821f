"""A perceptron with any exact weights, as AND and XOR operations.

Negating the inputs that have negative weights leaves one question: do the weights of the true terms
reach a threshold? A decision diagram answers it in few operations for most neurons, and suits the
SAT solver. Where the diagram would blow up, adders do the sum in binary, which is always linear.
"""

from __future__ import annotations

import math
from bisect import bisect_left, insort
from collections import deque
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

from nandnet.base.exact import Number, scale_to_integers
from nandnet.bits.program import FALSE, TRUE, BitBuilder, BitProgram, balanced, is_negated, negated_if

Term = tuple[int, int]  # a positive weight, and the literal that it counts
# Every threshold from the first number to the second asks the same question, which the literal answers.
Span = tuple[int, int, int]

DIAGRAM_NODES_PER_WEIGHT_BIT = 6
MAX_TERMS_KEPT_WHOLE = 18


@lru_cache(maxsize=4096)
def perceptron_program(weights: tuple[Number, ...], bias: Number) -> BitProgram:
    """A program with one input for each weight, whose one output is `w.x + bias > 0`."""
    builder = BitBuilder(len(weights))
    *whole, whole_bias = scale_to_integers([*weights, bias])
    threshold = 1 - whole_bias - sum(weight for weight in whole if weight < 0)
    terms = [(abs(w), negated_if(x, w < 0)) for w, x in zip(whole, builder.inputs, strict=True) if w]
    if len(terms) > MAX_TERMS_KEPT_WHOLE:
        terms, threshold = _fold_light_terms(builder, terms, threshold)
    return builder.finish([_reaches(builder, terms, threshold)])


def _fold_light_terms(builder: BitBuilder, terms: list[Term], threshold: int) -> tuple[list[Term], int]:
    """The same question, where light terms that can only break a tie among the heavier ones are one term.

    Such terms are a neuron that was merged into its readers, and this gives the prover its value back.
    """
    heavy = sorted(terms, key=lambda term: -term[0])
    divisors = [*accumulate((weight for weight, _ in heavy), math.gcd)]
    light: list[Term] = []
    total = 0
    for divisor in reversed(divisors[:-1]):  # of the terms that stay heavy
        light.append(heavy.pop())
        total += light[-1][0]
        needed = (threshold - 1) % divisor + 1
        if len(light) > 1 and total < needed + divisor:
            # A neuron and its negation must build the same operations, so the first literal is made plain.
            negated = is_negated(light[0][1])
            plain = [(weight, negated_if(literal, negated)) for weight, literal in reversed(light)]
            breaks_tie = _reaches(builder, plain, total + 1 - needed if negated else needed)
            light, total = [(divisor, negated_if(breaks_tie, negated))], divisor
            threshold += divisor - needed
    return heavy + light[::-1], threshold


def _reaches(builder: BitBuilder, terms: list[Term], threshold: int) -> int:
    total = sum(weight for weight, _ in terms)
    if not 0 < threshold <= total:
        return TRUE if threshold <= 0 else FALSE
    lightest = min(terms)[0]
    if threshold <= lightest:
        return balanced(builder.or_, [literal for _, literal in terms])
    if threshold > total - lightest:
        return balanced(builder.and_, [literal for _, literal in terms])
    divisor = math.gcd(*(weight for weight, _ in terms))
    threshold = -(-threshold // divisor)
    terms = [(min(weight // divisor, threshold), literal) for weight, literal in terms]
    terms.sort(key=lambda term: -term[0])
    budget = DIAGRAM_NODES_PER_WEIGHT_BIT * sum(weight.bit_count() for weight, _ in terms)
    answer = _by_diagram(builder, terms, threshold, budget)
    return by_adders(builder, terms, threshold) if answer is None else answer


def _by_diagram(builder: BitBuilder, terms: list[Term], threshold: int, budget: int) -> int | None:
    """Decide on each term in turn, sharing equal questions. None if that takes more than `budget` nodes."""
    remaining = [*accumulate((weight for weight, _ in reversed(terms)), initial=0)][::-1]
    bound = remaining[0] + threshold + 1  # past any threshold that is asked
    known: list[list[Span]] = [[(-2 * bound, 0, TRUE), (rest + 1, 2 * bound, FALSE)] for rest in remaining]

    def look_up(level: int, needed: int) -> Span | None:
        span = known[level][bisect_left(known[level], needed, key=lambda span: span[1])]
        return span if span[0] <= needed else None

    questions = [(0, threshold)]
    while questions:
        level, needed = questions[-1]
        weight, literal = terms[level]
        if (without := look_up(level + 1, needed)) is None:
            questions.append((level + 1, needed))
        elif (with_term := look_up(level + 1, needed - weight)) is None:
            questions.append((level + 1, needed - weight))
        elif (budget := budget - 1) < 0:
            return None
        else:
            questions.pop()
            answer = without[2]
            if with_term[2] != answer:
                answer = builder.or_(answer, builder.and_(literal, with_term[2]))
            low, high = max(without[0], with_term[0] + weight), min(without[1], with_term[1] + weight)
            insort(known[level], (low, high, answer))
    return answer


def by_adders(builder: BitBuilder, terms: Sequence[Term], threshold: int) -> int:
    """Compare the total with the threshold, from the low digit up."""
    digits = binary_digits(builder, terms)
    if not 0 < threshold < 1 << len(digits):
        return TRUE if threshold <= 0 else FALSE
    reaches = TRUE
    for place, bit in enumerate(digits):
        reaches = builder.and_(bit, reaches) if threshold >> place & 1 else builder.or_(bit, reaches)
    return reaches


def binary_digits(builder: BitBuilder, terms: Sequence[Term]) -> list[int]:
    """Add the weights column by column. The low digit comes first."""
    columns: list[deque[int]] = [deque() for _ in range(sum(weight for weight, _ in terms).bit_length() + 1)]
    for weight, literal in terms:
        for place in range(weight.bit_length()):
            if weight >> place & 1:
                columns[place].append(literal)
    for place, column in enumerate(columns[:-1]):
        while len(column) > 1:
            a, b, c = column.popleft(), column.popleft(), column.popleft() if column else FALSE
            column.append(builder.xor(builder.xor(a, b), c))
            columns[place + 1].append(majority(builder, a, b, c))
    return [column[0] if column else FALSE for column in columns[:-1]]


def majority(builder: BitBuilder, a: int, b: int, c: int = FALSE) -> int:
    return builder.or_(builder.and_(a, b), builder.and_(builder.xor(a, b), c))
