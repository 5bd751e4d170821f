"""The best known neurons for wide AND, parity and equality, within bounds on fan-in and weight."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Sequence

from nandnet.bits.program import is_negated, literal_of, node_of
from nandnet.ir.function import BlockPath
from nandnet.threshold.draft import Draft, Unit, at_least

MAX_COUNTED = 15  # wider counters save little, and are hard to prove
MAX_COMPARED = 8


class GateBuilder:
    """Adds neurons to a draft, sharing equal ones. It takes and returns literals of its signals."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.bounds = bounds = draft.bounds
        self.block: BlockPath = ()  # where new neurons belong
        self._signal_of: dict[bytes, int] = {}
        # A counter's last neuron reads each operand and each higher bit, the top one by its place value.
        self.max_counted = max(
            width
            for width in range(1, MAX_COUNTED + 1)
            if width + width.bit_length() - 1 <= bounds.fanin and 1 << width.bit_length() - 1 <= bounds.weight
        )

    def neuron(self, new: Unit) -> int:
        if new.packed not in self._signal_of:
            self._signal_of[new.packed] = self.draft.add(new, self.block)
        return literal_of(self._signal_of[new.packed])

    def at_least(self, threshold: int, terms: Sequence[tuple[int, int]]) -> int:
        new = at_least(threshold, sorted(terms))
        if not self.bounds.allow(new):  # a repeated signal's weights added up, so read it through copies
            copies = [(literal_of(self.draft.add(at_least(1, [(x, 1)]), self.block)), w) for x, w in terms]
            new = at_least(threshold, copies)
        return self.neuron(new)

    def digit_base(self, width: int) -> int:
        """The base in which `by_digits` adds so many terms. Under 2 if the bounds are too tight for it."""
        carries = 2 * width.bit_length()
        return (
            self.bounds.weight // max(1, width + carries) if width + 2 * carries <= self.bounds.fanin else 0
        )

    def by_digits(self, threshold: int, terms: list[tuple[int, int]]) -> int:
        """`at_least` for weights past the bound: add up their last digits, and hand the carry on."""
        base = self.digit_base(len(terms))
        while any(abs(weight) > self.bounds.weight for _, weight in terms):
            rounding = -threshold % base
            digits = [(literal, weight % base) for literal, weight in terms if weight % base]
            terms = [(literal, weight // base) for literal, weight in terms if weight // base]
            most = (rounding + sum(digit for _, digit in digits)) // base
            for place in reversed(range(most.bit_length())):
                bit = self.at_least((base << place) - rounding, digits)
                digits.append((bit, -(base << place)))
                terms.append((bit, 1 << place))
            threshold = (threshold + rounding) // base
        return self.at_least(threshold, terms)

    def and_(self, literals: Sequence[int]) -> int:
        def all_of(group: list[int]) -> int:
            return self.at_least(len(group), [(literal, 1) for literal in group])

        return _tree(all_of, list(dict.fromkeys(literals)), self.bounds.fanin)

    def or_(self, literals: Sequence[int]) -> int:
        return self.and_([literal ^ 1 for literal in literals]) ^ 1

    def xor(self, literals: Sequence[int]) -> int:
        odd = [literal_of(signal) for signal, uses in Counter(map(node_of, literals)).items() if uses % 2]
        combine = self._lowest_count_bit if self.max_counted > 1 else self._xor_by_gates
        parity = _tree(combine, odd, max(2, self.max_counted)) if odd else self.at_least(1, [])
        negations = len([literal for literal in literals if is_negated(literal)])
        return parity ^ 1 if negations % 2 else parity

    def xor_cost(self, width: int) -> int:
        """How many neurons `xor` makes for so many operands."""
        if self.max_counted < 2:
            return 3 * (width - 1)
        full, rest = divmod(width - 1, self.max_counted - 1)
        return full * self.max_counted.bit_length() + ((rest + 1).bit_length() if rest else 0)

    def pairs_differ(self, literals: list[int]) -> list[int]:
        """Literals that are all true when the first two of these differ, and the next two, and so on."""
        pairs = min(MAX_COMPARED, (self.bounds.fanin - 1) // 2, self.bounds.weight.bit_length() - 1)
        combine, width = (self._pairs_differ, 2 * pairs) if pairs > 1 else (self.xor, 2)
        return [combine(literals[start : start + width]) for start in range(0, len(literals), width)]

    def _pairs_differ(self, literals: Sequence[int]) -> int:
        """Read as two binary numbers, such pairs add up to 11...1 and do not overflow."""
        terms = [(literal, 2 ** (at // 2)) for at, literal in enumerate(literals)]
        top = 2 ** (len(literals) // 2)
        return self.at_least(top - 1, [*terms, (self.at_least(top, terms), -top)])

    def _lowest_count_bit(self, literals: list[int]) -> int:
        """Count in binary from the top bit down: each bit's neuron subtracts the bits above it."""
        terms = [(literal, 1) for literal in literals]
        for place in reversed(range(len(literals).bit_length())):
            bit = self.at_least(2**place, terms)
            terms.append((bit, -(2**place)))
        return bit

    def _xor_by_gates(self, literals: list[int]) -> int:
        return self.and_([self.or_(literals), self.and_(literals) ^ 1])


def _tree(combine: Callable[[list[int]], int], literals: list[int], width: int) -> int:
    """Combine up to `width` literals at a time, until one is left."""
    queue = deque(literals)
    while len(queue) != 1:
        queue.append(combine([queue.popleft() for _ in range(min(width, len(queue)))]))
    return queue[0]
