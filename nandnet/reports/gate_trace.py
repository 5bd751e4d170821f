"""One row through a circuit as it is written, with the value of each gate."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from nandnet.base.exact import format_sum
from nandnet.base.text import UniqueNames, assignments, columns, printable, spreadsheet_text
from nandnet.bits.program import BitBuilder
from nandnet.ir.circuit import Circuit, Gate
from nandnet.passes.encoding import encode
from nandnet.reports import handout


class Step(NamedTuple):
    name: str
    gate: str
    with_values: str
    value: int


@dataclass(frozen=True)
class GateTrace(handout.Handout):
    inputs: dict[str, int]
    steps: tuple[Step, ...]
    outputs: dict[str, int]

    def as_text(self) -> Iterator[str]:
        rows = [[name, f"= {gate}", f"= {filled}", f"-> {value}"] for name, gate, filled, value in self.steps]
        lines = columns([[*map(printable, row)] for row in rows])
        return (f"{line}\n" for line in [assignments(self.inputs), *lines, assignments(self.outputs)])

    def as_csv(self) -> Iterator[str]:
        return map(handout.csv_line, self._table(spreadsheet_text))

    def as_markdown(self) -> Iterator[str]:
        header, *rows = self._table(handout.markdown_text)
        return map(handout.markdown_line, [header, ["---"] * len(header), *rows])

    def as_latex(self) -> Iterator[str]:
        header, *rows = self._table(handout.latex_text)
        return handout.latex_tabulars("llllr", header, map(handout.latex_line, rows))

    def as_json(self) -> Iterator[str]:
        steps = [step._asdict() for step in self.steps]
        yield json.dumps({"inputs": self.inputs, "outputs": self.outputs, "trace": steps}, indent=2) + "\n"

    def _table(self, text: Callable[[str], str]) -> Iterator[list[str]]:
        yield ["kind", "name", "gate", "with values", "value"]
        yield from (["input", text(name), "", "", str(value)] for name, value in self.inputs.items())
        yield from (["gate", *map(text, step[:3]), str(step.value)] for step in self.steps)
        yield from (["output", text(name), "", "", str(value)] for name, value in self.outputs.items())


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
