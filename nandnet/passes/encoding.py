"""Circuits and networks as bit programs.

A network is encoded from its weights alone, and a circuit without the NAND lowering, so a fault in
the compiler or a spoiled weight shows up as a difference between the two.
"""

from __future__ import annotations

from collections.abc import Sequence

from nandnet.bits.program import FALSE, TRUE, BitBuilder, BitProgram, balanced, negated_if
from nandnet.bits.staircase import NeuronEncoder
from nandnet.bits.weighted_sum import perceptron_program
from nandnet.ir.circuit import Circuit, Gate, Kind
from nandnet.ir.function import BooleanFunction
from nandnet.ir.network import Network


def to_program(function: BooleanFunction) -> BitProgram:
    builder = BitBuilder(len(function.inputs))
    literals = encode(function, builder, builder.inputs)
    return builder.finish(literals[signal] for signal in function.output_signals)


def encode(function: BooleanFunction, builder: BitBuilder, inputs: Sequence[int]) -> list[int]:
    """Add the function to a builder, reading these literals. Returns the literal of each signal."""
    literals = list(inputs)
    if not isinstance(function, Network):
        for gate in function.to_circuit().gates:
            literals.append(encode_gate(builder, gate, [literals[operand] for operand in gate.operands]))
        return literals
    if any(len(neuron.edges) > 2 for neuron in function.neurons):  # else no staircase is worth the search
        encoder = NeuronEncoder(builder, inputs)
        for _, bias, edges, _ in function.neurons:
            encoder.add([source for source, _ in edges], tuple([weight for _, weight in edges]), bias)
        return encoder.literals
    for _, bias, edges, _ in function.neurons:
        weights, pins = [], []
        for source, weight in edges:
            weights.append(weight)
            pins.append(literals[source])
        literals += builder.embed(perceptron_program(tuple(weights), bias), pins)
    return literals


def dont_care_literals(function: BooleanFunction, literals: Sequence[int]) -> list[int]:
    """For each output, the literal that is true where it may be anything."""
    if not isinstance(function, Circuit) or not function.dont_cares:
        return [FALSE] * len(function.outputs)
    return [FALSE if signal is None else literals[signal] for signal in function.dont_cares]


def encode_gate(builder: BitBuilder, gate: Gate, operands: list[int]) -> int:
    match gate.kind:
        case Kind.AND:
            return balanced(builder.and_, operands)
        case Kind.NOT:
            return operands[0] ^ 1
        case Kind.NAND:
            return balanced(builder.and_, operands) ^ 1
        case Kind.WIRE:
            return operands[0]
        case Kind.OR | Kind.NOR:
            return negated_if(balanced(builder.or_, operands), gate.kind is Kind.NOR)
        case Kind.XOR | Kind.XNOR:
            return negated_if(balanced(builder.xor, operands), gate.kind is Kind.XNOR)
        case Kind.ZERO | Kind.ONE:
            return TRUE if gate.kind is Kind.ONE else FALSE
        case Kind.MUX:
            return builder.mux(*operands)
        case Kind.STEP:
            assert gate.perceptron is not None
            return builder.embed(perceptron_program(*gate.perceptron), operands)[0]
