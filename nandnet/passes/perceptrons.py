"""From NAND gates to perceptrons.

A perceptron with weights (-2, -2) and bias 3 is a NAND gate:

    a b   -2a - 2b + 3   fires?
    0 0         3          1
    0 1         1          1
    1 0         1          1
    1 1        -1          0

So every circuit of NANDs is already a neural network, and only the notation has to change.

A NAND of k inputs has the same weights and the bias 2k - 1, which only all k together can outweigh.
With the bias 1, any one of them can, and that is a NOR.
"""

from __future__ import annotations

from nandnet.base.text import UniqueNames
from nandnet.ir.circuit import Circuit, Kind
from nandnet.ir.function import BooleanFunction
from nandnet.ir.nand import NandGraph
from nandnet.ir.network import PIN_WEIGHT, Network, Neuron, gate_bias


def nands_to_perceptrons(graph: NandGraph | Circuit, kind: Kind = Kind.NAND) -> Network:
    """Rewrite each NAND, or each NOR, as the perceptron above."""
    names = signal_names(graph)[len(graph.inputs) :]
    blocks = graph.gate_blocks if isinstance(graph, NandGraph) else [gate.block for gate in graph.gates]
    edge_from = [(signal, PIN_WEIGHT) for signal in range(len(graph.names))]  # shared, to save memory
    neurons = []
    for name, sources, block in zip(names, graph.sources, blocks, strict=True):
        pins = list(dict.fromkeys(sources))
        if len(pins) == 1 and kind is Kind.NAND:
            pins *= 2  # NOT is NAND(x, x), with two parallel edges from one source
        edges = tuple([edge_from[pin] for pin in pins])
        neurons.append(Neuron(name, gate_bias(kind, len(pins)), edges, block))
    return Network(
        graph.inputs, graph.outputs, graph.output_signals, tuple(neurons), ascending=graph.ascending
    )


def merge_parallel_edges(network: Network) -> Network:
    """Add up the edges that join the same two neurons: -2x - 2x is -4x."""
    return network.annotated(neurons=tuple(map(Neuron.merged, network.neurons)), check=None)


def steps_to_perceptrons(circuit: Circuit) -> Network:
    """The network that a circuit of `step` gates and no wires spells."""
    names = signal_names(circuit)[len(circuit.inputs) :]
    neurons = []
    for name, gate in zip(names, circuit.gates, strict=True):
        assert gate.perceptron is not None
        edges = tuple(zip(gate.operands, gate.perceptron.weights, strict=True))
        neurons.append(Neuron(name, gate.perceptron.bias, edges, gate.block))
    return Network(circuit.inputs, circuit.outputs, circuit.output_signals, tuple(neurons))


def signal_names(function: BooleanFunction) -> list[str]:
    """A different name for every signal: the author's where there is one, else n1, n2, ..."""
    authors = UniqueNames()
    names = [name and authors.claim(name) for name in function.names]
    fresh = UniqueNames([*filter(None, names), *function.outputs])
    return [name or fresh.numbered("n") for name in names]
