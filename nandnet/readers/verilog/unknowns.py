"""Values that are neither 0 nor 1: an x, or what a latch holds.

`default: y = 1'bx` under a full case is harmless, and so is a latch that is always open. Each such
value is built as 0, and the circuit is accepted only on proof that no output depends on it.
"""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import replace

from nandnet.circuit import Circuit, Gate, Kind
from nandnet.errors import NandnetError
from nandnet.readers.module import Module, Net
from nandnet.source import Position
from nandnet.text import assignments

X_HINT = "a network has only 0 and 1: give the signal a value on every row"
MOST_SHOWN_INPUTS = 16


class Unknowns:
    def __init__(self) -> None:
        self._causes: dict[str, tuple[str, str]] = {}

    def add(self, module: Module, position: Position, cause: str = "an x value", hint: str = X_HINT) -> Net:
        name = f"unknown {len(self._causes) + 1}"  # no name in Verilog has a blank
        self._causes[name] = cause, hint
        return module.add_gate(Kind.ZERO, (), position, name)

    def refuse_any_that_matter(self, circuit: Circuit) -> None:
        if not self._causes:
            return
        from nandnet.proof.verify import verify

        unknown = {at: gate for at, gate in enumerate(circuit.gates) if _own_name(gate) in self._causes}
        if not unknown:
            return
        freed = _with_gates_as_inputs(circuit, list(unknown))
        verdict = verify(
            freed, _with_gates_as_inputs(circuit, list(unknown), tied_low=True), by_position=True
        )
        if verdict:
            return
        gates = list(unknown.values())
        if verdict.counterexample is None:
            cause, hint = self._causes[_own_name(gates[0])]
            raise NandnetError(f"{cause} may reach an output", gates[0].position, hint)
        row = [verdict.counterexample[name] for name in freed.inputs]
        raise self._blame(circuit, freed, row, gates)

    def _blame(self, circuit: Circuit, freed: Circuit, row: list[int], gates: list[Gate]) -> NandnetError:
        """Give more and more of the unknowns the row's values, and name the one that changes an output."""
        known = len(circuit.inputs)

        def outputs(freed_count: int) -> list[int]:
            return freed.evaluator.program.run(row[: known + freed_count] + [0] * (len(gates) - freed_count))

        usual = outputs(0)
        needed = bisect_left(range(len(gates) + 1), True, key=lambda count: outputs(count) != usual)
        output = next(
            name for name, a, b in zip(circuit.outputs, usual, outputs(needed), strict=True) if a != b
        )
        cause, hint = self._causes[_own_name(gates[needed - 1])]
        when = assignments(dict(zip(circuit.inputs, row, strict=False)))
        message = f"{cause} reaches the output {output}"
        message += f" when {when}" if 0 < known <= MOST_SHOWN_INPUTS else ""
        return NandnetError(message, gates[needed - 1].position, hint)


def _own_name(gate: Gate) -> str:
    return (gate.name or "").rpartition(".")[2]


def _with_gates_as_inputs(circuit: Circuit, indices: list[int], tied_low: bool = False) -> Circuit:
    """The circuit with one more input for each of these gates, to take its place unless `tied_low`."""
    first, added = len(circuit.inputs), len(indices)
    moved = [*range(first), *range(first + added, first + added + len(circuit.gates))]
    if not tied_low:
        for signal, index in enumerate(indices, first):
            moved[first + index] = signal
    return replace(
        circuit,
        inputs=circuit.inputs + tuple(f"unknown input {index}" for index in indices),
        gates=tuple([Gate(gate.kind, tuple([moved[x] for x in gate.operands])) for gate in circuit.gates]),
        output_signals=tuple([moved[signal] for signal in circuit.output_signals]),
    )
