"""Arithmetic on words, built as gates in a Module. Readers and Python functions share it.

A word is a list of nets, low bit first. Constants are folded, and equal gates are shared.
"""

from __future__ import annotations

import heapq
import itertools
from collections.abc import Iterable, Sequence

from nandnet.base.limits import MAX_GATES
from nandnet.base.source import Position
from nandnet.ir.circuit import UNNEGATED, Kind
from nandnet.ir.elaborate import refuse_past_gate_limit
from nandnet.ir.module import Module, Net

Bits = Sequence[Net]


class WordBuilder:
    """New gates get `position`, which a reader may move. `zero` and `one` are nets like any other."""

    def __init__(self, module: Module, max_gates: int = MAX_GATES, position: Position | None = None) -> None:
        self.module, self.max_gates, self.position = module, max_gates, position
        self._shared: dict[tuple[Kind | Net, ...], Net] = {}
        self.zero, self.one = self._add(Kind.ZERO), self._add(Kind.ONE)
        self._inverses = {self.zero: self.one, self.one: self.zero}

    def reserve(self, gates: int) -> None:
        """Refuse now what would pass the gate limit later."""
        refuse_past_gate_limit(len(self.module.drivers) + gates, self.max_gates, self.position)

    def _add(self, kind: Kind, *operands: Net) -> Net:
        if (net := self._shared.get(key := (kind, *operands))) is None:
            self.reserve(1)
            net = self._shared[key] = self.module.add_gate(kind, operands, self.position)
        return net

    # Single bits.

    def not_(self, bit: Net) -> Net:
        if bit not in self._inverses:
            inverse = self._add(Kind.NOT, bit)
            self._inverses |= {bit: inverse, inverse: bit}
        return self._inverses[bit]

    def and_(self, *bits: Net) -> Net:
        return self._unless_decided(Kind.AND, bits, idle=self.one, deciding=self.zero)

    def or_(self, *bits: Net) -> Net:
        return self._unless_decided(Kind.OR, bits, idle=self.zero, deciding=self.one)

    def _unless_decided(self, kind: Kind, bits: Bits, idle: Net, deciding: Net) -> Net:
        kept = dict.fromkeys(bits)
        kept.pop(idle, None)
        if deciding in kept or any(self._inverses.get(bit) in kept for bit in kept):
            return deciding
        return self._add(kind, *kept) if len(kept) > 1 else next(iter(kept), idle)

    def xor(self, *bits: Net) -> Net:
        """Parity."""
        odd: dict[Net, bool] = {}
        for bit in bits:
            if not odd.pop(bit, False):
                odd[bit] = True
        odd.pop(self.zero, None)
        is_inverted = odd.pop(self.one, False)
        parity = self._add(Kind.XOR, *odd) if len(odd) > 1 else next(iter(odd), self.zero)
        return self.not_(parity) if is_inverted else parity

    def gate(self, kind: Kind, *bits: Net) -> Net:
        """Any of the six gates from AND to XNOR."""
        if kind in UNNEGATED:
            return self.not_(self.gate(UNNEGATED[kind], *bits))
        return {Kind.AND: self.and_, Kind.OR: self.or_, Kind.XOR: self.xor}[kind](*bits)

    def mux(self, select: Net, then: Net, otherwise: Net) -> Net:
        if select == self.one or then == otherwise:
            return then
        if select == self.zero:
            return otherwise
        if otherwise == self.zero:
            return self.and_(select, then)
        if then == self.one:
            return self.or_(select, otherwise)
        if then == self.zero:
            return self.and_(self.not_(select), otherwise)
        if otherwise == self.one:
            return self.or_(self.not_(select), then)
        return self._add(Kind.MUX, select, then, otherwise)

    def add_bits(self, *bits: Net) -> tuple[Net, Net]:
        """A half adder of two bits, or a full adder of three: the sum, and the carry."""
        a, b, c = (*bits, self.zero)[:3]
        if a == self.one:
            return self.xor(a, b, c), self.or_(b, c)
        half = self.xor(a, b)
        return self.xor(half, c), self.or_(self.and_(a, b), self.and_(half, c))

    # Words. Where two are combined bit by bit, they have one width.

    def constant(self, number: int, width: int) -> list[Net]:
        """In two's complement, if it is negative."""
        digits = f"{number % (1 << width):0{width}b}"[:width]
        return [self.one if digit == "1" else self.zero for digit in reversed(digits)]

    def resize(self, word: Bits, width: int, signed: bool = False) -> list[Net]:
        return [*word[:width], *[word[-1] if signed and word else self.zero] * (width - len(word))]

    def invert(self, word: Bits) -> list[Net]:
        return [self.not_(bit) for bit in word]

    def bitwise(self, kind: Kind, *words: Bits) -> list[Net]:
        return [self.gate(kind, *bits) for bits in zip(*words, strict=True)]

    def where(self, select: Net, then: Bits, otherwise: Bits) -> list[Net]:
        return [self.mux(select, *pair) for pair in zip(then, otherwise, strict=True)]

    def pick(self, index: Bits, words: Sequence[Bits]) -> list[Net]:
        """`words[index]`. There are at most 2^len(index) words, and an index past them picks any one."""
        for bit in index:
            pairs = [words[start : start + 2] for start in range(0, len(words), 2)]
            words = [self.where(bit, pair[-1], pair[0]) for pair in pairs]
        return list(words[0])

    def decode(self, index: Bits, enable: Net) -> list[Net]:
        """2^len(index) nets, of which the one at `index` is `enable` and the others are 0."""
        lines = [enable]
        for bit in index:
            lines = [self.and_(line, literal) for literal in (self.not_(bit), bit) for line in lines]
        return lines

    def sum(self, words: Iterable[Bits], width: int, constant: int = 0) -> list[Net]:
        """The low `width` bits of the sum of unsigned words of any widths, such as a carry of one bit."""
        return self.sum_bits((each for word in words for each in enumerate(word)), width, constant)

    def sum_bits(self, placed: Iterable[tuple[int, Net]], width: int, constant: int = 0) -> list[Net]:
        """The low `width` bits of a sum of bits, each given with its place: 0 for ones, 1 for twos.

        Adders compress each column to one bit. They take the earliest bits first, so the carries that
        come last form a single ripple.
        """
        order = itertools.count()
        columns: list[list[tuple[int, int, Net]]] = [[] for _ in range(width + 1)]  # heaps, by adders passed
        for place, bit in placed:
            if bit == self.one:
                constant += 1 << place
            elif bit != self.zero and place < width:
                columns[place].append((0, next(order), bit))
        for place, bit in enumerate(self.constant(constant, width)):
            if bit == self.one:
                heapq.heappush(columns[place], (-1, next(order), bit))
        for column, higher in itertools.pairwise(columns):
            while len(column) > 1:
                taken = [heapq.heappop(column) for _ in range(3 if len(column) % 2 else 2)]
                total, carry = self.add_bits(*[bit for _, _, bit in taken])
                for heap, bit in ((column, total), (higher, carry)):
                    heapq.heappush(heap, (taken[-1][0] + 1, next(order), bit))
        return [column[0][2] if column else self.zero for column in columns[:width]]

    def subtract(self, a: Bits, b: Bits, borrow: Net | None = None) -> tuple[list[Net], Net]:
        """`a - b - borrow` in their width, and the borrow out."""
        carry_in = self.one if borrow is None else self.not_(borrow)
        *difference, carry = self.sum([a, self.invert(b), [carry_in]], len(a) + 1)
        return difference, self.not_(carry)

    def multiply(self, a: Bits, b: Bits, width: int, plus: Iterable[Bits] = ()) -> list[Net]:
        """The low `width` bits of an unsigned product, with more words added in the same tree."""
        rows = [
            [self.zero] * place + [self.and_(bit, each) for each in a[: width - place]]
            for place, bit in enumerate(b[:width])
        ]
        return self.sum([*rows, *plus], width)

    def divide(self, a: Bits, b: Bits) -> tuple[list[Net], list[Net]]:
        """Unsigned long division: a quotient as wide as `a`, and a remainder as wide as `b`.

        Dividing by 0 gives a quotient of all ones, and the low bits of `a`.
        """
        quotient, remainder = [], [self.zero] * len(b)
        for bit in reversed(a):
            remainder = [bit, *remainder]
            difference, _ = self.subtract(remainder, [*b, self.zero])
            quotient.append(self.not_(self.less(remainder, [*b, self.zero])))
            remainder = self.where(quotient[-1], difference[:-1], remainder[:-1])
        return quotient[::-1], remainder

    def equal(self, a: Bits, b: Bits) -> Net:
        return self.and_(*self.bitwise(Kind.XNOR, a, b))

    def less(self, a: Bits, b: Bits, signed: bool = False) -> Net:
        """The borrow of `a - b`, with no gates for the difference."""
        if signed:
            a, b = [*a[:-1], b[-1]], [*b[:-1], a[-1]]  # a sign bit counts the other way
        borrow = self.zero
        for x, y in zip(self.invert(a), b, strict=True):
            if x in (self.zero, self.one):
                x, y = y, x
            borrow = self.mux(y, self.or_(x, borrow), self.and_(x, borrow))  # their majority
        return borrow

    def shift_right(self, word: Bits, amount: Bits, fill: Net | None = None) -> list[Net]:
        """`fill` comes in from the top: 0, unless the sign bit is given."""
        word, filler = list(word), [self.zero if fill is None else fill] * len(word)
        for place, bit in enumerate(amount):
            step = min(1 << place, len(word))
            word = self.where(bit, word[step:] + filler[:step], word)
        return word

    def shift_left(self, word: Bits, amount: Bits) -> list[Net]:
        return self.shift_right(word[::-1], amount)[::-1]

    def rotate_right(self, word: Bits, amount: Bits) -> list[Net]:
        """To rotate left, reverse the word before and after."""
        word = list(word)
        for place, bit in enumerate(amount):
            step = pow(2, place, len(word))
            word = self.where(bit, word[step:] + word[:step], word)
        return word
