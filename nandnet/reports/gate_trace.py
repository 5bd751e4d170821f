"""One row through a circuit as it is written, with the value of each gate."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from nandnet.base.exact import format_sum
from nandnet.base.text import UniqueNames, assignments, columns
from nandnet.bits.program import BitBuilder
from nandnet.ir.circuit import Circuit, Gate
from nandnet.passes.encoding import encode
from nandnet.reports.grid import Cell, Grid, Table, plain


class Step(NamedTuple):
    name: str
    gate: str
    with_values: str
    value: int


@dataclass(frozen=True, repr=False)
class GateTrace(Grid):
    inputs: dict[str, int]
    steps: tuple[Step, ...]
    outputs: dict[str, int]

    blanks = ("values",)

    def as_text(self, **options: Any) -> Iterator[str]:
        marks = ("", "= ", "= ", "-> ")
        lines = columns([[*map(str.__add__, marks, map(plain, self._cells(step)))] for step in self.steps])
        outputs = {name: plain(self._worked(value)) for name, value in self.outputs.items()}
        return (f"{line}\n" for line in [assignments(self.inputs), *lines, assignments(outputs)])

    def as_json(self) -> Iterator[str]:
        steps = [step._asdict() for step in self.steps]
        yield json.dumps({"inputs": self.inputs, "outputs": self.outputs, "trace": steps}, indent=2) + "\n"

    def tables(self) -> Iterator[Table]:
        rows: list[Sequence[Cell]] = [["input", name, "", "", value] for name, value in self.inputs.items()]
        rows += (["gate", *self._cells(step)] for step in self.steps)
        rows += (["output", name, "", "", self._worked(value)] for name, value in self.outputs.items())
        yield Table("llllr", ["kind", "name", "gate", "with values", "value"], rows)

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
