"""From gates of any kind to two-input NANDs."""

from __future__ import annotations

from nandnet.bits.program import balanced
from nandnet.bits.weighted_sum import perceptron_program
from nandnet.ir.circuit import Circuit, Gate, Kind
from nandnet.ir.nand import LOW, NandGraph
from nandnet.passes.nand_builder import NandBuilder
from nandnet.passes.rewrite import without_wires


def lower(circuit: Circuit) -> NandGraph:
    """Replace each gate by its textbook NANDs, sharing what repeats and dropping what no output needs."""
    builder = NandBuilder(circuit.inputs)
    signals = list(range(len(circuit.inputs)))
    for gate in circuit.gates:
        builder.block = gate.block
        signals.append(_lower_gate(builder, gate, [signals[operand] for operand in gate.operands]))
        if gate.name is not None:
            builder.name(signals[-1], gate.name)
    graph = builder.finish(circuit.outputs, [signals[signal] for signal in circuit.output_signals])
    return graph.annotated(ascending=circuit.ascending)


def _lower_gate(builder: NandBuilder, gate: Gate, operands: list[int]) -> int:
    match gate.kind:
        case Kind.AND:
            return balanced(builder.and_, operands)
        case Kind.NOT:
            return builder.not_(operands[0])
        case Kind.NAND:
            return builder.not_(balanced(builder.and_, operands))
        case Kind.OR:
            return balanced(builder.or_, operands)
        case Kind.NOR:
            return builder.not_(balanced(builder.or_, operands))
        case Kind.XOR:
            return balanced(builder.xor, operands)
        case Kind.XNOR:
            return builder.not_(balanced(builder.xor, operands))
        case Kind.WIRE:
            return operands[0]
        case Kind.ZERO:
            return builder.zero
        case Kind.ONE:
            return builder.one
        case Kind.MUX:
            return builder.mux(*operands)
        case Kind.STEP:
            assert gate.perceptron is not None
            return perceptron_program(*gate.perceptron).replay(builder, builder.zero, operands)[0]


def keep_nands(circuit: Circuit) -> NandGraph:
    """A circuit of two-input NANDs, NOTs and ones, gate for gate."""
    circuit = without_wires(circuit)
    pins = [gate.operands or (LOW,) for gate in circuit.gates]
    return NandGraph(
        circuit.inputs,
        circuit.outputs,
        circuit.output_signals,
        left=tuple([each[0] for each in pins]),
        right=tuple([each[-1] for each in pins]),
        gate_names=tuple([gate.name for gate in circuit.gates]),
        gate_blocks=tuple([gate.block for gate in circuit.gates]),
        ascending=circuit.ascending,
    )
