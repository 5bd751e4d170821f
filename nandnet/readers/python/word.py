"""A whole number that is not known yet: each operation of Python's integers builds gates instead."""

from __future__ import annotations

import heapq
import itertools
import operator
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import numpy as np

from nandnet.base.errors import NandnetError
from nandnet.ir.circuit import Kind
from nandnet.ir.module import Net
from nandnet.ir.words import Bits, WordBuilder

GATES_PER_PRODUCT_BIT = 6  # an AND and a full adder
_ages = itertools.count()


def _refusing(message: str, hint: str) -> Callable[..., NoReturn]:
    def refuse(*_: Any) -> NoReturn:
        raise NandnetError(message, hint=hint)

    return refuse


def _reflected(operation: Callable[[Any, Any], Any]) -> Callable[[Word, Any], Any]:
    return lambda word, other: operation(word.like(other), word)


class Word:
    """Lies between `low` and `high`, and has as many bits as that takes, so it never overflows.

    Until its bits are asked for, it is `offset` plus a weighted sum of older words. So `a + b + c` is
    built as one tree of adders. The top bit is a sign, in two's complement, only where `low` is negative.
    """

    def __init__(
        self, gates: WordBuilder, low: int, high: int, terms: Sequence[tuple[int, Word]] = (), offset: int = 0
    ) -> None:
        self.gates, self.low, self.high, self._age = gates, low, high, next(_ages)
        self._terms, self._offset = (terms, offset) if low < high else ((), low)
        self._bits: list[Net] | None = None
        self.width = max(high, ~low, 0).bit_length() + (low < 0)
        gates.reserve(self.width)

    @classmethod
    def of_bits(cls, gates: WordBuilder, bits: Bits, signed: bool = False) -> Word:
        """Its range is as tight as the constant bits make it."""
        low = high = 0
        for place, bit in enumerate(bits):
            if bit != gates.zero:
                weight = -(1 << place) if signed and place == len(bits) - 1 else 1 << place
                low += weight if bit == gates.one else min(weight, 0)
                high += weight if bit == gates.one else max(weight, 0)
        return cls(gates, low, high)._having(bits)

    def _having(self, bits: Bits) -> Word:
        self._bits = self.gates.resize(bits, self.width)
        return self

    def like(self, value: Any) -> Word:
        """An operand as a word of the same circuit."""
        if isinstance(value, int | np.integer | np.bool_):
            return Word(self.gates, int(value), int(value))
        if not isinstance(value, Word):
            raise NandnetError(f"words are whole numbers, and cannot be combined with {value!r}")
        if value.gates is not self.gates:
            raise NandnetError("this word was kept from another call of from_function")
        return value

    def bits(self, width: int | None = None) -> list[Net]:
        """Low bit first: all of its own, or exactly `width`."""
        if self._bits is None:
            self._bits = self._added_up()
        return self.gates.resize(self._bits, self.width if width is None else width, self.low < 0)

    def _added_up(self) -> list[Net]:
        """Open the sums inside this one, youngest first, down to the words that have their bits."""
        factors, pending = Counter({self._age: 1}), [(-self._age, self)]
        weights: Counter[Net] = Counter()
        constant = 0
        while pending:
            _, word = heapq.heappop(pending)
            factor = factors[word._age]
            if word._bits is not None:
                for place, bit in enumerate(word._bits):
                    weights[bit] += (-factor if word.low < 0 and place == word.width - 1 else factor) << place
                continue
            constant += factor * word._offset
            for weight, term in word._terms:
                if term._age not in factors:
                    heapq.heappush(pending, (-term._age, term))
                factors[term._age] += factor * weight
        self.gates.reserve(sum(weight.bit_count() - 1 for weight in weights.values()))
        placed = []
        for bit, weight in weights.items():
            if weight < 0:  # -x is (not x) - 1
                bit, weight, constant = self.gates.not_(bit), -weight, constant + weight
            while weight:
                placed.append((place := weight.bit_length() - 1, bit))
                weight ^= 1 << place
        return self.gates.sum_bits(placed, self.width, constant)

    def _signed_bits(self, *others: Word) -> list[list[Net]]:
        """This word and the others in one width, with a sign."""
        width = max(word.width for word in (self, *others)) + 1
        return [word.bits(width) for word in (self, *others)]

    def _spanning(self, operation: Callable[[int, int], int], other: Word) -> tuple[int, int]:
        """The range of an operation whose extremes lie at those of its operands."""
        corners = [operation(x, y) for x in (self.low, self.high) for y in (other.low, other.high)]
        return min(corners), max(corners)

    # Arithmetic.

    def __add__(self, other: Any) -> Word:
        other = self.like(other)
        return Word(self.gates, self.low + other.low, self.high + other.high, [(1, self), (1, other)])

    def __sub__(self, other: Any) -> Word:
        return self + -self.like(other)

    def __mul__(self, other: Word | int) -> Word:
        other, gates = self.like(other), self.gates
        span = self._spanning(operator.mul, other)
        if other.low == other.high:
            return Word(gates, *span, [(other.low, self)])
        if self.low == self.high:
            return other * self
        gates.reserve(GATES_PER_PRODUCT_BIT * (self.width - 1) * (other.width - 1))
        rows = []
        for place, bit in enumerate(other.bits()):
            row = Word.of_bits(gates, [gates.and_(bit, each) for each in self.bits()], self.low < 0)
            rows.append((-(1 << place) if other.low < 0 and place == other.width - 1 else 1 << place, row))
        return Word(gates, *span, rows)

    def __divmod__(self, other: Any) -> tuple[Word, Word]:
        other, gates = self.like(other), self.gates
        if other.high < 0:
            quotient, remainder = divmod(-self, -other)
            return quotient, -remainder
        if other.low <= 0:
            raise NandnetError("the divisor may be 0", hint="divide by a constant, or by a word like b + 1")
        if other.low == other.high and other.low.bit_count() == 1:
            return self >> (other.width - 1), self & (other.low - 1)
        below = min(0, self.low // other.low)  # so many divisors bring a negative number up to 0 or more
        raised = self - below * other if below else self
        whole, rest = gates.divide(raised.bits(), other.bits())
        quotient = Word(gates, *raised._spanning(operator.floordiv, other))._having(whole)
        return quotient + below, Word(gates, 0, min(raised.high, other.high - 1))._having(rest)

    def __floordiv__(self, other: Any) -> Word:
        return self.__divmod__(other)[0]

    def __mod__(self, other: Any) -> Word:
        return self.__divmod__(other)[1]

    def __pow__(self, exponent: Any, modulus: Any = None) -> Word:
        if (exponent := operator.index(exponent)) < 0:
            raise NandnetError("a negative power is not a whole number")
        power = self.like(1)
        for digit in f"{exponent:b}":
            power = power * power * (self if digit == "1" else 1)
            if modulus is not None:
                power %= modulus
        return power

    def __neg__(self) -> Word:
        return self * -1

    def __pos__(self) -> Word:
        return self

    def __abs__(self) -> Word:
        if self.low >= 0:
            return self
        return Word(self.gates, 0, max(self.high, -self.low))._having((self < 0).choose(-self, self).bits())

    # Bits.

    def _bitwise(self, kind: Kind, other: Any) -> Word:
        bits = self.gates.bitwise(kind, *self._signed_bits(self.like(other)))
        return Word.of_bits(self.gates, bits, signed=True)

    def __and__(self, other: Any) -> Word:
        return self._bitwise(Kind.AND, other)

    def __or__(self, other: Any) -> Word:
        return self._bitwise(Kind.OR, other)

    def __xor__(self, other: Any) -> Word:
        return self._bitwise(Kind.XOR, other)

    def __invert__(self) -> Word:
        return -self - 1

    def _shift_count(self, other: Any) -> Word:
        if (count := self.like(other)).low < 0:
            raise NandnetError("the shift count may be negative", hint="mask it, as in (a - b) & 31")
        return count

    def __lshift__(self, other: Any) -> Word:
        count = self._shift_count(other)
        self.gates.reserve(count.high)
        if count.low == count.high:
            return self * (1 << count.low)
        result = Word(self.gates, *self._spanning(operator.lshift, count))
        return result._having(self.gates.shift_left(self.bits(result.width), count.bits()))

    def __rshift__(self, other: Any) -> Word:
        count, bits = self._shift_count(other), self.bits(self.width + 1)
        result = Word(self.gates, *self._spanning(operator.rshift, count))
        return result._having(self.gates.shift_right(bits, count.bits(), fill=bits[-1]))

    def __getitem__(self, index: Any) -> Word:
        """Bit 0 is the low bit, and `a[4:8]` is the number that bits 4 to 7 spell."""
        is_slice = isinstance(index, slice)
        ends = [index.start or 0, index.stop or 0] if is_slice else [index]
        if any(self.like(end).low < 0 for end in ends) or (is_slice and index.step is not None):
            hint = "count up from the low bit, as in a[0] or a[4:8]"
            raise NandnetError("a word has no fixed top to count from, and no slice with a step", hint=hint)
        if not is_slice:
            return self >> self.like(index) & 1
        return (self if index.stop is None else self & (self.like(1) << index.stop) - 1) >> ends[0]

    def bit_count(self) -> Word:
        ones = [(1, Word.of_bits(self.gates, [bit])) for bit in abs(self).bits()]
        return Word(self.gates, 0, sum(bit.high for _, bit in ones), ones)

    # Comparisons give a word that is 0 or 1.

    def __lt__(self, other: Any) -> Word:
        difference = self - other
        if difference.high < 0 or difference.low >= 0:
            return self.like(difference.high < 0)
        return Word.of_bits(self.gates, difference.bits()[-1:])

    def __gt__(self, other: Any) -> Word:
        return self.like(other) < self

    def __le__(self, other: Any) -> Word:
        return self < self.like(other) + 1

    def __ge__(self, other: Any) -> Word:
        return self.like(other) <= self

    def __eq__(self, other: Any) -> Word:  # type: ignore[override]
        return Word.of_bits(self.gates, [self.gates.equal(*self._signed_bits(self.like(other)))])

    def __ne__(self, other: Any) -> Word:  # type: ignore[override]
        return self.__eq__(other) ^ 1

    def choose(self, then: Any, otherwise: Any) -> Word:
        """`then if self else otherwise`."""
        then, otherwise, select = self.like(then), self.like(otherwise), self.gates.or_(*self.bits())
        if select in (self.gates.zero, self.gates.one):
            return self.like(then if select == self.gates.one else otherwise)
        result = Word(self.gates, min(then.low, otherwise.low), max(then.high, otherwise.high))
        return result._having(self.gates.where(select, then.bits(result.width), otherwise.bits(result.width)))

    __radd__, __rmul__, __rand__, __ror__, __rxor__ = __add__, __mul__, __and__, __or__, __xor__
    __rsub__, __rdivmod__ = _reflected(operator.sub), _reflected(divmod)
    __rfloordiv__, __rmod__ = _reflected(operator.floordiv), _reflected(operator.mod)
    __rlshift__, __rrshift__ = _reflected(operator.lshift), _reflected(operator.rshift)

    # What needs the value itself.

    __bool__ = _refusing(
        "a word has no value yet, so if, while, and, or, not, in, min and max cannot test it",
        "write nandnet.where(a < b, a, b) for `a if a < b else b`, and join tests with & and |",
    )
    __index__ = __hash__ = __rpow__ = _refusing(
        "a word has no value yet, so it cannot be an index, a key, a count, an exponent or given to int()",
        "write nandnet.lookup(table, a) for table[a], 1 << a for 2 ** a, and a.bit_count() to count ones;\n"
        "      a comparison is 0 or 1 already",
    )
    __truediv__ = __rtruediv__ = _refusing("/ gives a fraction, and words are whole numbers", "use //")
    __iter__ = _refusing("a word has no fixed length", "write [a >> k & 1 for k in range(8)]")

    def __repr__(self) -> str:
        return f"<Word from {self.low} to {self.high}>" if self.width <= 64 else f"<Word: {self.width} bits>"
