"""Building a NandGraph that is tidy from the start."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from nandnet.ir.function import BlockPath
from nandnet.ir.nand import LOW, NandGraph
from nandnet.passes.rewrite import rewrite


class NandBuilder:
    """Builds a NandGraph with no constant operand, no double negation and no two equal gates."""

    def __init__(self, inputs: Sequence[str]) -> None:
        self.inputs = tuple(inputs)
        self.block: BlockPath = ()  # where new gates belong
        self._next_signal = itertools.count(len(inputs))
        self._pins: list[tuple[int, int]] = []
        self._blocks: list[BlockPath] = []
        self._names: dict[int, str] = {}
        self._gate_with_pins: dict[tuple[int, int], int] = {}
        self.one = self._add((LOW, LOW))
        self.zero = self._add((self.one, self.one))
        self._opposite = {self.one: self.zero, self.zero: self.one}

    def nand(self, a: int, b: int) -> int:
        if a == self.zero or b == self.zero or self._opposite.get(a) == b:
            return self.one
        if a == self.one or a == b:
            return self.not_(b)
        if b == self.one:
            return self.not_(a)
        pins = (a, b) if a < b else (b, a)
        gate = self._gate_with_pins.get(pins)
        if gate is None:
            gate = self._gate_with_pins[pins] = self._add(pins)
        return gate

    def not_(self, a: int) -> int:
        gate = self._opposite.get(a)
        if gate is None:
            gate = self._opposite[a] = self._add((a, a))
            self._opposite[gate] = a
        return gate

    def and_(self, a: int, b: int) -> int:
        return self.not_(self.nand(a, b))

    def or_(self, a: int, b: int) -> int:
        return self.nand(self.not_(a), self.not_(b))

    def xor(self, a: int, b: int) -> int:
        not_both = self.nand(a, b)
        return self.nand(self.nand(a, not_both), self.nand(b, not_both))

    def mux(self, select: int, when_one: int, when_zero: int) -> int:
        return self.nand(self.nand(select, when_one), self.nand(self.not_(select), when_zero))

    def name(self, signal: int, name: str) -> None:
        """Name a signal, unless it has a name already."""
        self._names.setdefault(signal, name)

    def finish(self, outputs: Sequence[str], signals: Sequence[int]) -> NandGraph:
        """The graph of the gates that these outputs need. An output's name replaces its gate's own."""
        first = len(self.inputs)
        names = self._names | dict(zip(reversed(signals), reversed(outputs), strict=True))
        left, right = zip(*self._pins, strict=True)
        gate_names = tuple(map(names.get, range(first, first + len(left))))
        graph = NandGraph(
            self.inputs, tuple(outputs), tuple(signals), left, right, gate_names, tuple(self._blocks)
        )
        return rewrite(graph, keep=range(first))

    def _add(self, pins: tuple[int, int]) -> int:
        self._pins.append(pins)
        self._blocks.append(self.block)
        return next(self._next_signal)
