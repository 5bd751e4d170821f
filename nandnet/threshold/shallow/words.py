"""From a node to the whole sum of which it is a digit, by undoing adders a column at a time.

If a node is the top digit of a sum, it is also that of twice the sum plus any bit. With the right bit,
which is the next digit down, the sum and carry of each adder in that column give way to its inputs.
"""

from __future__ import annotations

from heapq import heappop, heappush
from typing import NamedTuple

from nandnet.bits.adders import Adder, Arithmetic
from nandnet.bits.program import is_negated, literal_of, node_of

MAX_TERMS = 1200


class Word(NamedTuple):
    """The constant plus multiples of nodes has these literals as its digits, from the lowest."""

    weights: dict[int, int]
    constant: int
    digits: tuple[int, ...]


def word_ending_in(node: int, found: Arithmetic) -> Word:
    word = _with_digit(Word({}, 0, ()), literal_of(node), found)
    while len(word.weights) < MAX_TERMS:
        carries = [each for each, weight in word.weights.items() if weight % 2 and each in found.by_carry]
        sums = dict.fromkeys(adder.sum for carry in carries for adder in found.by_carry[carry][:2])
        longer = [_with_digit(word, digit ^ sign, found) for digit in sums for sign in (0, 1)]
        scores = [
            (sum(each not in new.weights for each in carries), found.has(new.digits[0])) for new in longer
        ]
        if not scores or max(scores)[0] == 0:
            break
        word = longer[scores.index(max(scores))]
    return word


def _with_digit(word: Word, digit: int, found: Arithmetic) -> Word:
    """Twice the word plus the digit, with every adder undone whose sum and carry are both in it."""
    modulus = 2 << len(word.digits)
    weights, constant = {node: 2 * weight for node, weight in word.weights.items()}, 2 * word.constant
    latest_first: list[int] = []

    def add(literal: int, weight: int) -> None:
        nonlocal constant
        constant += weight if is_negated(literal) else 0
        node = node_of(literal)
        weights[node] = (weights.get(node, 0) + _signed(weight, literal)) % modulus

    def can_undo(adder: Adder, weight: int) -> bool:
        if not node_of(adder.carry):  # it never carries, as at the top of a word that is known to fit
            return any(node_of(literal) in found.by_carry for literal in adder.inputs)
        carried = _signed(weights.get(node_of(adder.carry), 0), adder.carry)
        return (carried - 2 * _signed(weight, adder.sum)) % modulus == 0

    add(digit, 1)
    heappush(latest_first, -node_of(digit))
    while latest_first:
        node = -heappop(latest_first)
        weight, adders = weights[node], found.by_sum.get(node, [])
        if not weight or found.is_full_carry(node):
            continue
        if 2 * weight == modulus:  # in the top column, carries count for nothing
            is_choice = any(not node_of(each.carry) and not can_undo(each, weight) for each in adders)
            inputs = () if is_choice else found.parities.get(node, ())
            add(literal_of(node), -weight if inputs else 0)
        elif adder := next((each for each in adders if can_undo(each, weight)), None):
            inputs, weight = adder.inputs, _signed(weight, adder.sum)
            add(adder.sum, -weight)
            add(adder.carry, -2 * weight)
        else:
            continue
        for literal in inputs:
            add(literal, weight)
            heappush(latest_first, -node_of(literal))
    kept = {node: weight for node, weight in weights.items() if node and weight}
    return Word(kept, constant % modulus, (digit, *word.digits))


def _signed(weight: int, literal: int) -> int:
    return -weight if is_negated(literal) else weight
