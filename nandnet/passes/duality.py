"""De Morgan's duality: call every 0 a 1 and every 1 a 0, and a NAND becomes a NOR.

So the NORs for a circuit are the NANDs for its dual, wired in just the same way.
"""

from __future__ import annotations

import math
from dataclasses import replace
from fractions import Fraction

from nandnet.ir.circuit import Circuit, Gate, Kind, Perceptron
from nandnet.passes.rewrite import rewrite

_PAIRS = [(Kind.AND, Kind.OR), (Kind.NAND, Kind.NOR), (Kind.XOR, Kind.XNOR), (Kind.ZERO, Kind.ONE)]
_DUALS = dict(_PAIRS) | {b: a for a, b in _PAIRS}


def dual(circuit: Circuit) -> Circuit:
    """The circuit in which each signal f(x) has become ~f(~x)."""
    gates, dont_cares = list(map(_dual_gate, circuit.gates)), []
    for signal in circuit.dont_cares:  # these must still be 1 on the rows that are free
        dont_cares.append(None if signal is None else len(circuit.inputs) + len(gates))
        gates += [] if signal is None else [Gate(Kind.NOT, (signal,))]
    return replace(circuit, gates=tuple(gates), dont_cares=tuple(dont_cares))


def _dual_gate(gate: Gate) -> Gate:
    if gate.perceptron is not None:
        weights, bias = gate.perceptron
        unit = Fraction(1, math.lcm(*(number.denominator for number in (*weights, bias))))  # of any sum
        return gate._replace(perceptron=Perceptron(weights, unit - bias - sum(weights)))
    if gate.kind is Kind.MUX:
        select, when_one, when_zero = gate.operands
        return gate._replace(operands=(select, when_zero, when_one))
    if gate.kind in (Kind.XOR, Kind.XNOR) and len(gate.operands) % 2 == 1:
        return gate
    return gate._replace(kind=_DUALS.get(gate.kind, gate.kind))


def nors_from_dual(nands: Circuit) -> Circuit:
    """The dual of a circuit of NANDs, in NORs alone. Either gate gives 1 if it has no pins."""
    first, gates, outputs = len(nands.inputs), list(dual(nands).gates), list(nands.output_signals)
    for zero, gate in enumerate(nands.gates, first):
        if gate.kind is Kind.ONE:  # only outputs read it, or its inverse
            one = first + len(gates)
            gates += [Gate(Kind.ONE, ()), Gate(Kind.NOR, (one, one))]
            for place, signal in enumerate(nands.output_signals):
                if signal == zero or (signal >= first and zero in gates[signal - first].operands):
                    outputs[place] = new = one + 1 if signal == zero else one
                    gates[new - first] = gates[new - first]._replace(name=nands.names[signal])
    return rewrite(replace(nands, gates=tuple(gates), output_signals=tuple(outputs)), keep=range(first))
