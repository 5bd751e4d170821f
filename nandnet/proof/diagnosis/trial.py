"""Trying changes to a candidate: quickly on some rows, and then by proof on all of them."""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial, reduce
from graphlib import TopologicalSorter
from itertools import compress
from operator import not_, or_
from typing import NamedTuple

from nandnet.base.topological import topological_order
from nandnet.bits.effort import Effort, OutOfEffort
from nandnet.bits.patterns import Patterns
from nandnet.bits.program import FALSE, TRUE, BitBuilder, BitProgram, balanced
from nandnet.bits.tables import full_table, input_tables
from nandnet.ir.circuit import Circuit, Gate, Kind, Perceptron
from nandnet.ir.network import Network
from nandnet.passes.encoding import encode, encode_gate
from nandnet.proof.decision import decide
from nandnet.proof.miter import Miter, Output, differ, output_of
from nandnet.proof.replay import Rows, gate_value, signal_values
from nandnet.proof.search import FEW_INPUTS, PATTERN_ROWS, search

STEPS_PER_PIN = 1  # to simulate
STEPS_TO_PROVE_PER_PIN = 8  # to build a miter and replay it, which the prover does not count

Edit = Mapping[int, Gate]  # the new gate of each changed signal. Signals past the last are added.


class Need(NamedTuple):
    """The rows on which a signal must be 1, and must be 0, for every output to be right."""

    ones: Rows
    zeros: Rows

    def is_met_by(self, value: Rows) -> bool:
        return value & self.ones == self.ones and not value & self.zeros


class Trial:
    """The rows are all that there are, or else seeded ones and each counterexample that the prover finds.

    What has passed seeded rows goes straight to SAT: sampling again, or trying every row, would be slower.
    """

    def __init__(self, miter: Miter, row: Sequence[int], effort: Effort) -> None:
        self.effort = effort
        self.pin_count = sum(len(pins) + 1 for pins in [*miter.reference.sources, *miter.candidate.sources])
        effort.spend(STEPS_PER_PIN * self.pin_count)
        self.circuit = _as_gates(miter.candidate)
        self.miter = replace(miter, candidate=self.circuit)
        self.gates = dict(enumerate(self.circuit.gates, len(self.circuit.inputs)))
        self.readers: dict[int, list[int]] = {signal: [] for signal in range(len(self.circuit.names))}
        for signal, gate in self.gates.items():
            for operand in set(gate.operands):
                self.readers[operand].append(signal)
        self.has_every_row = len(row) <= FEW_INPUTS
        if self.has_every_row:
            self._simulate(input_tables(len(row)), full_table(len(row)))
        else:
            patterns = Patterns(len(row), PATTERN_ROWS)
            patterns.add_row(dict(enumerate(row)))
            patterns.absorb_rows()
            self._simulate(patterns.words, patterns.ones)

    def _simulate(self, inputs: Sequence[Rows], every: Rows) -> None:
        self.effort.spend(STEPS_PER_PIN * self.pin_count)
        self._inputs, self.every = inputs, every
        pairing = self.miter.pairing
        self.values = signal_values(self.circuit, [inputs[at] for at in pairing.candidate_inputs], every)
        pairs, _ = self.miter.tick(
            lambda side, rows: self.values if side is self.circuit else signal_values(side, rows, every),
            inputs,
        )
        self.expected = [wanted for wanted, _ in pairs]
        self.wrong = [_wrong_rows(*pair) for pair in pairs]  # for each output
        self.failing = reduce(or_, self.wrong, 0)

    def _add_row(self, row: Sequence[int]) -> None:
        inputs = [rows << 1 | bit for rows, bit in zip(self._inputs, row, strict=True)]
        self._simulate(inputs, self.every << 1 | 1)

    def downstream(self, signals: Sequence[int]) -> set[int]:
        """These signals, and all that depend on them."""
        return set(topological_order(signals, self.readers))

    def value_of(self, gate: Gate, values: Sequence[Rows]) -> Rows:
        self.effort.spend(STEPS_PER_PIN * (len(gate.operands) + 1) * (4 if gate.perceptron else 1))
        return gate_value(gate, [values[at] for at in gate.operands], self.every)

    def need(self, signal: int, rewired: Edit | None = None) -> Need | None:
        """Flip the signal on every row. None means that some row is wrong either way.

        With `rewired`, only those gates see the flipped value, which they read as an added signal.
        """
        values, rewired = self.values.copy(), rewired or {}
        if rewired:
            values.append(values[signal] ^ self.every)
        else:
            values[signal] ^= self.every
        waiting = sorted(rewired or self.readers[signal])
        seen = set(waiting)
        while waiting:
            reader = heapq.heappop(waiting)
            values[reader] = self.value_of(rewired.get(reader) or self.gates[reader], values)
            if values[reader] != self.values[reader]:
                for later in set(self.readers[reader]) - seen:
                    seen.add(later)
                    heapq.heappush(waiting, later)
        self.effort.spend(len(values) / 100 + len(self.expected))
        spoiled = reduce(or_, map(_wrong_rows, self.expected, _actual(self.miter, values)))
        if spoiled & self.failing:
            return None
        wanted, matters = self.values[signal] ^ self.failing, spoiled | self.failing
        return Need(wanted & matters, ~wanted & matters)

    def edited(self, edit: Edit) -> Miter:
        """The gates are put in order again, since a pin may now read a later one. A loop is a CycleError."""
        self.effort.spend(2 * STEPS_PER_PIN * self.pin_count)
        circuit, pairing, gates = self.circuit, self.miter.pairing, {**self.gates, **edit}
        order = TopologicalSorter({signal: gate.operands for signal, gate in gates.items()}).static_order()
        signals = [at for at in order if at in gates]
        new = {old: number for number, old in enumerate([*range(len(circuit.inputs)), *signals])}
        moved = (gates[at]._replace(operands=tuple(new[x] for x in gates[at].operands)) for at in signals)
        outputs = tuple(new[at] for at in circuit.output_signals)
        dont_cares = tuple(None if at is None else new[at] for at in circuit.dont_cares)
        changed = replace(circuit, gates=tuple(moved), output_signals=outputs, dont_cares=dont_cares)
        pairing = pairing._replace(candidate_signals=[new[at] for at in pairing.candidate_signals])
        return Miter(self.miter.reference, changed, pairing)

    def passes(self, miter: Miter) -> bool:
        """Whether a changed candidate is right on our rows."""
        self.effort.spend(STEPS_PER_PIN * self.pin_count)
        inputs = [self._inputs[at] for at in miter.pairing.candidate_inputs]
        actual = _actual(miter, signal_values(miter.candidate, inputs, self.every))
        return not any(map(_wrong_rows, self.expected, actual))

    def proves(self, miter: Miter) -> bool:
        """Whether a changed candidate is right on every row. If not, a row that it fails joins ours."""
        self.effort.spend(STEPS_TO_PROVE_PER_PIN * self.pin_count)
        verdict = decide(miter, miter.differences(), self.effort, only_sat=not self.has_every_row)
        if verdict.status == "undecided":
            raise OutOfEffort
        if verdict.counterexample is not None:
            self._add_row([*verdict.counterexample.values()])
        return bool(verdict)

    def can_mend_at(self, signal: int) -> bool:
        """Whether every row is right with this signal at 0, or else with it at 1."""
        if (need := self.need(signal)) is None or self.has_every_row:
            return need is not None
        self.effort.spend(STEPS_TO_PROVE_PER_PIN * self.pin_count)
        builder = BitBuilder(len(self._inputs))

        def wrong_with(constant: int) -> int:
            def literals_of(side: Circuit | Network, inputs: Sequence[int]) -> list[int]:
                if side is not self.circuit:
                    return encode(side, builder, inputs)
                literals = list(inputs)
                for at, gate in self.gates.items():
                    pins = [literals[operand] for operand in gate.operands]
                    literals.append(constant if at == signal else encode_gate(builder, gate, pins))
                return literals

            pairs, _ = self.miter.tick(literals_of, builder.inputs)
            return balanced(builder.or_, [differ(builder, *pair) for pair in pairs])

        return not self._finds_row(builder.finish([builder.and_(wrong_with(FALSE), wrong_with(TRUE))]))

    def find_every_wrong_output(self) -> None:
        if self.has_every_row:
            return
        each = self.miter.differences()
        while self._finds_row(each.only(compress(each.outputs, map(not_, self.wrong)))):
            pass  # each row that is found adds to `wrong`

    def _finds_row(self, program: BitProgram) -> bool:
        finding = search(program, self.effort, only_sat=True)
        if finding.row is not None:
            self._add_row(finding.row)
        elif finding.open:
            raise OutOfEffort
        return finding.row is not None


def _actual(miter: Miter, values: Sequence[Rows]) -> Iterator[Output]:
    signals, outputs = miter.pairing.candidate_signals, miter.pairing.candidate_outputs
    return map(partial(output_of, miter.candidate, values), signals, outputs)


def _wrong_rows(wanted: Output, found: Output) -> Rows:
    return (wanted.value ^ found.value | found.dont_care) & ~wanted.dont_care


def _as_gates(candidate: Circuit | Network) -> Circuit:
    """A copy in which even a neuron that spells a NAND keeps its weights."""
    if isinstance(candidate, Circuit):
        return candidate.annotated()
    gates = []
    for neuron, pins in zip(candidate.neurons, candidate.sources, strict=True):
        weights = tuple(weight for _, weight in neuron.edges)
        gates.append(Gate(Kind.STEP, tuple(pins), neuron.name, perceptron=Perceptron(weights, neuron.bias)))
    return Circuit(candidate.inputs, candidate.outputs, candidate.output_signals, tuple(gates))
