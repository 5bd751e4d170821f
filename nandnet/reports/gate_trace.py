"""One row through a circuit as it is written, with the value of each gate."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from nandnet.base.exact import format_sum
from nandnet.base.text import UniqueNames
from nandnet.bits.program import BitBuilder
from nandnet.ir.circuit import Circuit, Gate
from nandnet.passes.encoding import encode
from nandnet.reports.grid import Cell, Table, plain
from nandnet.reports.trace import RowTrace


class Step(NamedTuple):
    name: str
    gate: str
    with_values: str
    value: int


class GateTrace(RowTrace[Step]):
    blanks = ("values",)

    def as_text(self, **options: Any) -> Iterator[str]:
        marks = ("", "= ", "= ", "-> ")
        return self._text([[*map(str.__add__, marks, map(plain, self._cells(step)))] for step in self])

    def as_json(self) -> Iterator[str]:
        return self._json([step._asdict() for step in self])

    def tables(self) -> Iterator[Table]:
        yield self._table(["gate", "with values"], (["gate", *self._cells(step)] for step in self))

    def _cells(self, step: Step) -> list[Cell]:
        return [step.name, step.gate, self._worked(step.with_values), self._worked(step.value)]


def trace_gates(circuit: Circuit, bits: Sequence[int]) -> GateTrace:
    """Gates without names are called g1, g2 and so on."""
    values = encode(circuit, BitBuilder(0), bits)  # constants fold, and FALSE and TRUE are 0 and 1
    unused = UniqueNames([*filter(None, circuit.names), *circuit.outputs])
    names = [name or unused.numbered("g") for name in circuit.names]
    digits = [*map(str, values)]
    steps = (
        Step(names[signal], _formula(gate, names), _formula(gate, digits), values[signal])
        for signal, gate in enumerate(circuit.gates, len(bits))
    )
    outputs = {name: values[at] for name, at in zip(circuit.outputs, circuit.output_signals, strict=True)}
    return GateTrace(dict(zip(circuit.inputs, bits, strict=True)), tuple(steps), outputs)


def _formula(gate: Gate, texts: Sequence[str]) -> str:
    pins = [texts[at] for at in gate.operands]
    if gate.perceptron:
        return f"step({format_sum([*zip(gate.perceptron.weights, pins, strict=True)], gate.perceptron.bias)})"
    return f"{gate.kind.value}({', '.join(pins)})" if pins else gate.kind.value
