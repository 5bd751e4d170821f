"""Leaving out what a question does not need: the gates of other outputs, and repeats."""

from __future__ import annotations

from collections.abc import Container, Sequence
from dataclasses import replace

from nandnet.circuit import Circuit, Gate, Kind
from nandnet.network import Network
from nandnet.ports import output_places


def cone(function: Circuit | Network, outputs: str | Sequence[str]) -> Circuit | Network:
    """These outputs alone, with only the gates and inputs that they read."""
    chosen = output_places(function.outputs, outputs)
    if isinstance(function, Circuit):
        return circuit_cone(function, chosen, keep_inputs=False)
    sources = [[source for source, _ in neuron.edges] for neuron in function.neurons]
    signals = [function.output_signals[index] for index in chosen]
    first = len(function.inputs)
    new = renumbering(first, sources, signals)
    neurons = (function.neurons[signal - first] for signal in new if signal >= first)
    return Network(
        tuple(function.inputs[signal] for signal in new if signal < first),
        tuple(function.outputs[index] for index in chosen),
        tuple(new[signal] for signal in signals),
        tuple(each._replace(edges=tuple((new[at], weight) for at, weight in each.edges)) for each in neurons),
        ascending=function.ascending,
    )


def circuit_cone(circuit: Circuit, chosen: Sequence[int], keep_inputs: bool) -> Circuit:
    first = len(circuit.inputs)
    signals = [circuit.output_signals[index] for index in chosen]
    dont_cares = [circuit.dont_cares[index] for index in chosen] if circuit.dont_cares else []
    roots = [*signals, *(signal for signal in dont_cares if signal is not None), *range(first * keep_inputs)]
    new = renumbering(first, [gate.operands for gate in circuit.gates], roots)
    gates = (circuit.gates[signal - first] for signal in new if signal >= first)
    return replace(
        circuit,
        inputs=tuple(circuit.inputs[signal] for signal in new if signal < first),
        outputs=tuple(circuit.outputs[index] for index in chosen),
        output_signals=tuple(new[signal] for signal in signals),
        gates=tuple(gate._replace(operands=tuple(new[at] for at in gate.operands)) for gate in gates),
        dont_cares=tuple(None if signal is None else new[signal] for signal in dont_cares),
    )


def without_repeats(circuit: Circuit, kinds: Container[Kind]) -> Circuit:
    """The circuit with each unnamed gate of these kinds only once in a block, however often it is written."""
    new = list(range(len(circuit.inputs)))
    gates: list[Gate] = []
    signal_of: dict[Gate, int] = {}
    for gate in circuit.gates:
        gate = gate._replace(operands=tuple(new[at] for at in gate.operands), position=None)
        if gate not in signal_of or gate.kind not in kinds:
            signal_of[gate] = len(circuit.inputs) + len(gates)
            gates.append(gate)
        new.append(signal_of[gate])
    return replace(
        circuit,
        gates=tuple(gates),
        output_signals=tuple(new[at] for at in circuit.output_signals),
        dont_cares=tuple(None if at is None else new[at] for at in circuit.dont_cares),
    )


def renumbering(first: int, sources: Sequence[Sequence[int]], roots: Sequence[int]) -> dict[int, int]:
    """The new number of each signal that the roots need, in order."""
    needed = set(roots)
    for signal in reversed(range(first, first + len(sources))):
        if signal in needed:
            needed.update(sources[signal - first])
    return {signal: number for number, signal in enumerate(sorted(needed))}
