"""Constants that do nothing must not stop a netlist from being one of NANDs alone."""

from __future__ import annotations

from dataclasses import replace

from nandnet.circuit import Circuit, Gate, Kind


def without_idle_constants(circuit: Circuit) -> Circuit:
    """Drop the NAND pins that are tied high, and then the constants that nothing reads."""
    if all(gate.operands for gate in circuit.gates):
        return circuit
    first = len(circuit.inputs)
    gates = list(circuit.gates)
    constants: dict[int, Kind] = {}  # and the wires that carry them
    for signal, gate in enumerate(circuit.gates, first):
        if gate.kind in (Kind.ZERO, Kind.ONE):
            constants[signal] = gate.kind
        elif gate.kind is Kind.WIRE and gate.operands[0] in constants:
            constants[signal] = constants[gate.operands[0]]
        elif gate.kind is Kind.NAND and not constants.keys().isdisjoint(gate.operands):
            pins = tuple([pin for pin in gate.operands if constants.get(pin) is not Kind.ONE])
            gates[signal - first] = gate._replace(operands=pins or gate.operands)

    read = {*circuit.output_signals, *circuit.dont_cares}
    for signal in reversed(range(first, first + len(gates))):
        if signal in read or signal not in constants:
            read.update(gates[signal - first].operands)
    kept = [signal for signal in range(first + len(gates)) if signal in read or signal not in constants]
    if len(kept) == first + len(gates):
        return replace(circuit, gates=tuple(gates))
    moved = {signal: new for new, signal in enumerate(kept)}
    kept_gates = (gates[signal - first] for signal in kept[first:])
    return replace(
        circuit,
        gates=tuple(
            [Gate(gate.kind, tuple([moved[pin] for pin in gate.operands]), *gate[2:]) for gate in kept_gates]
        ),
        output_signals=tuple([moved[signal] for signal in circuit.output_signals]),
        dont_cares=tuple([None if signal is None else moved[signal] for signal in circuit.dont_cares]),
    )
