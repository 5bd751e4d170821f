"""A graph of two-input NAND gates."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from nandnet.base.errors import NandnetError
from nandnet.base.text import count
from nandnet.ir.circuit import Circuit, Gate, Kind
from nandnet.ir.function import BlockPath, BooleanFunction, earlier_signals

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
        self._settle(len(columns["left"]), **columns)
        for signal, (a, b) in enumerate(zip(self.left, self.right, strict=True), len(self.inputs)):
            if not (0 <= a < signal and 0 <= b < signal) and not a == b == LOW:
                earlier_signals((a, b), signal, f"the NAND {signal}")

    @property
    def gate_count(self) -> int:
        return len(self.left)

    @cached_property
    def names(self) -> tuple[str | None, ...]:
        return self.inputs + self.gate_names

    @property
    def sources(self) -> list[tuple[int, ...]]:
        return [() if pins[0] == LOW else pins for pins in zip(self.left, self.right, strict=True)]

    def to_circuit(self) -> Circuit:
        gates = tuple(
            Gate(Kind.NAND if pins else Kind.ONE, pins, name, block)
            for pins, name, block in zip(self.sources, self.gate_names, self.gate_blocks, strict=True)
        )
        return Circuit(self.inputs, self.outputs, self.output_signals, gates, ascending=self.ascending)

    def __repr__(self) -> str:
        return f"<NandGraph: {count(self.gate_count, 'gate')}, depth {self.depth}>"
