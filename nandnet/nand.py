"""A graph of two-input NAND gates, and the builder that keeps one tidy."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from nandnet.circuit import Circuit, Gate, Kind
from nandnet.errors import NandnetError
from nandnet.function import BlockPath, BooleanFunction, earlier_signals
from nandnet.text import count

LOW = -1  # a pin tied to 0; it appears only in NAND(LOW, LOW), the constant 1


@dataclass(frozen=True, repr=False)
class NandGraph(BooleanFunction):
    """Gate k drives signal `len(inputs) + k` with NAND(left[k], right[k]). NOT is NAND(x, x)."""

    left: tuple[int, ...]
    right: tuple[int, ...]
    gate_names: tuple[str | None, ...]
    gate_blocks: tuple[BlockPath, ...]

    def __post_init__(self) -> None:
        columns = {
            name: tuple(getattr(self, name)) for name in ("left", "right", "gate_names", "gate_blocks")
        }
        if len(set(map(len, columns.values()))) > 1:
            raise NandnetError("every NAND needs two pins, a name or None, and a block")
        self._settle(**columns)
        for signal, (a, b) in enumerate(zip(self.left, self.right, strict=True), len(self.inputs)):
            if not (0 <= a < signal and 0 <= b < signal) and not a == b == LOW:
                earlier_signals((a, b), signal, f"the NAND {signal}")

    @property
    def gate_count(self) -> int:
        return len(self.left)

    @cached_property
    def names(self) -> tuple[str | None, ...]:
        return self.inputs + self.gate_names

    @cached_property
    def depth(self) -> int:
        """The most gates on any path from an input to an output."""
        levels = [0] * len(self.inputs)
        for a, b in zip(self.left, self.right, strict=True):
            levels.append(1 if a == LOW else 1 + max(levels[a], levels[b]))
        return max((levels[signal] for signal in self.output_signals), default=0)

    def to_circuit(self) -> Circuit:
        gates = tuple(
            Gate(Kind.ONE, (), name, block) if a == LOW else Gate(Kind.NAND, (a, b), name, block)
            for a, b, name, block in zip(
                self.left, self.right, self.gate_names, self.gate_blocks, strict=True
            )
        )
        return Circuit(self.inputs, self.outputs, self.output_signals, gates, ascending=self.ascending)

    def __str__(self) -> str:
        return str(self.to_circuit())

    def __repr__(self) -> str:
        return f"<NandGraph: {count(self.gate_count, 'gate')}, depth {self.depth}>"


class NandBuilder:
    """Builds a NandGraph with no constant operand, no double negation and no two equal gates."""

    def __init__(self, inputs: Sequence[str]) -> None:
        self.inputs = tuple(inputs)
        self.block: BlockPath = ()  # where new gates belong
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
        """The graph of the gates that these outputs need."""
        first = len(self.inputs)
        needed = bytearray(first + len(self._pins))
        for signal in signals:
            needed[signal] = True
        for signal in range(len(needed) - 1, self.one, -1):
            if needed[signal]:
                a, b = self._pins[signal - first]
                needed[a] = needed[b] = True
        kept = [signal for signal in range(first, len(needed)) if needed[signal]]
        renumbered = {signal: new for new, signal in enumerate([LOW, *range(first), *kept], start=LOW)}
        pins = [self._pins[signal - first] for signal in kept]
        graph = NandGraph(
            self.inputs,
            tuple(outputs),
            tuple([renumbered[signal] for signal in signals]),
            left=tuple([renumbered[a] for a, _ in pins]),
            right=tuple([renumbered[b] for _, b in pins]),
            gate_names=tuple(map(self._names.get, kept)),
            gate_blocks=tuple([self._blocks[signal - first] for signal in kept]),
        )
        return _name_after_outputs(graph)

    def _add(self, pins: tuple[int, int]) -> int:
        self._pins.append(pins)
        self._blocks.append(self.block)
        return len(self.inputs) + len(self._pins) - 1


def _name_after_outputs(graph: NandGraph) -> NandGraph:
    """A gate that is an output takes that output's name, whatever else it was called."""
    names = list(graph.gate_names)
    for name, signal in reversed(list(zip(graph.outputs, graph.output_signals, strict=True))):
        if signal >= len(graph.inputs):
            names[signal - len(graph.inputs)] = name
    return replace(graph, gate_names=tuple(names))
