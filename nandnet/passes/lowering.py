"""From gates of any kind to two-input NANDs."""

from __future__ import annotations

from collections.abc import Sequence

from nandnet.bits.program import AND, BitProgram, balanced
from nandnet.bits.weighted_sum import perceptron_program
from nandnet.ir.circuit import Circuit, Gate, Kind
from nandnet.ir.nand import NandGraph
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
            return lower_program(builder, perceptron_program(*gate.perceptron), operands)[0]


def lower_program(builder: NandBuilder, program: BitProgram, inputs: Sequence[int]) -> list[int]:
    """Add a program's ANDs and XORs as NANDs, and return the signals of its outputs."""
    nodes = [builder.zero, *inputs]

    def signal(literal: int) -> int:
        return builder.not_(nodes[literal >> 1]) if literal & 1 else nodes[literal >> 1]

    for kind, a, b in program.operations:
        nodes.append((builder.and_ if kind == AND else builder.xor)(signal(a), signal(b)))
    return [signal(literal) for literal in program.outputs]


def keep_nands(circuit: Circuit) -> NandGraph:
    """A circuit of NANDs and NOTs, gate for gate."""
    circuit = without_wires(circuit)
    return NandGraph(
        circuit.inputs,
        circuit.outputs,
        circuit.output_signals,
        left=tuple([gate.operands[0] for gate in circuit.gates]),
        right=tuple([gate.operands[-1] for gate in circuit.gates]),
        gate_names=tuple([gate.name for gate in circuit.gates]),
        gate_blocks=tuple([gate.block for gate in circuit.gates]),
        ascending=circuit.ascending,
    )
