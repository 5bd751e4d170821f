"""A network of perceptrons with exact weights."""

from __future__ import annotations

import itertools
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from operator import itemgetter
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nandnet.base.errors import NandnetError, import_extra
from nandnet.base.exact import Number, exact_number, simplest
from nandnet.base.features import feature
from nandnet.base.source import Note, new_tuple
from nandnet.base.text import count
from nandnet.bits.evaluation.rows import checked_rows
from nandnet.ir.circuit import Circuit, Gate, Kind, Perceptron
from nandnet.ir.function import BlockPath, BooleanFunction, earlier_signals, refuse_repeats
from nandnet.ir.packing import pack, unpack
from nandnet.ir.verdict import Verdict

if TYPE_CHECKING:
    import networkx

    from nandnet.bits.evaluation.matrices import Matrices
    from nandnet.export.torch_module import NetworkModule
    from nandnet.ir.layers import Layers
    from nandnet.passes.neurons import Activations
    from nandnet.reports.trace import Trace
    from nandnet.reports.weights import WeightTable

PIN_WEIGHT = -2  # of each pin of a NAND or a NOR


def gate_bias(kind: Kind, pin_count: int) -> int:
    """A NAND fires until all its pins are 1, and a NOR until any is. With no pins, either is always 1."""
    return 2 * (pin_count or 2) - 1 if kind is Kind.NAND else 1


class Neuron(NamedTuple):
    """Fires when its bias plus the weights of its active sources is more than 0.

    An edge is a (source signal, weight) pair. A source may have several until edges are merged.
    """

    name: str
    bias: Number
    edges: tuple[tuple[int, Number], ...]
    block: BlockPath = ()

    @property
    def pins(self) -> tuple[int, ...]:
        """Its sources as a gate's pins. A merged edge stands for two that are tied together."""
        return tuple([at for at, weight in self.edges for _ in range(1 if weight == PIN_WEIGHT else 2)])

    def merged(self) -> Neuron:
        """With the edges from each source added up: -2x - 2x is -4x."""
        name, bias, edges, block = self
        if len(dict(edges)) == len(edges):
            return self
        totals: dict[int, Number] = {}
        for source, weight in edges:
            totals[source] = simplest(totals[source] + weight) if source in totals else weight
        return new_tuple(Neuron, (name, bias, tuple(totals.items()), block))

    def spells(self, kind: Kind) -> bool:
        """Whether it has just the weights and the bias of a NAND, or of a NOR."""
        if not all(weight in (PIN_WEIGHT, 2 * PIN_WEIGHT) for _, weight in self.edges):
            return False
        pin_count = len(self.pins)
        return self.bias == gate_bias(kind, pin_count) and (kind, pin_count) != (Kind.NAND, 1)


@dataclass(frozen=True, repr=False)
class NeuronGraph(BooleanFunction):
    """Neurons and their edges, whatever each makes of its sum."""

    neurons: tuple[Neuron, ...]
    notes: ClassVar[tuple[Note, ...]] = ()  # as a Circuit has; weights leave nothing in doubt

    @cached_property
    def names(self) -> tuple[str, ...]:
        return self.inputs + tuple([neuron.name for neuron in self.neurons])

    @property
    def sources(self) -> list[list[int]]:
        return [[source for source, _ in neuron.edges] for neuron in self.neurons]


@dataclass(frozen=True, repr=False)
class Network(NeuronGraph):
    """Neuron k drives signal `len(inputs) + k`. Names are unique across inputs and neurons.

    Weights may be given as any kind of number, and are held as ints and Fractions. `check` is the verdict
    against the source, on a network that comes straight from the compiler. No changed copy has it.
    """

    check: Verdict | None = field(default=None, init=False, compare=False)

    def __post_init__(self) -> None:
        neurons = tuple(map(_exact_neuron, self.neurons, itertools.count(len(self.inputs))))
        self._settle(len(neurons), neurons=neurons)
        refuse_repeats(self.names, "signals")

    @property
    def edge_count(self) -> int:
        return sum(len(neuron.edges) for neuron in self.neurons)

    @cached_property
    def _samples(self) -> list[Neuron]:
        """One neuron of each bias and row of weights. A network of gates has only a few."""
        weight = itemgetter(1)
        return list({(each.bias, *map(weight, each.edges)): each for each in self.neurons}.values())

    @cached_property
    def gate_kind(self) -> Kind | None:
        """NAND or NOR, if every neuron spells one, of any width."""
        spelt = (kind for kind in (Kind.NAND, Kind.NOR) if all(each.spells(kind) for each in self._samples))
        return next(spelt, None)

    @cached_property
    def is_nand_only(self) -> bool:
        """Whether it is made wholly of two-input NANDs."""
        return self.gate_kind is Kind.NAND and all(len(neuron.pins) <= 2 for neuron in self._samples)

    def weights(self, neuron: Neuron) -> dict[str, Number]:
        """The neuron's total weight on each source, by name."""
        return {self.names[source]: weight for source, weight in neuron.merged().edges}

    def trace(self, row: Mapping[str, int] | None = None, /, **values: int) -> Trace:
        """Each neuron's arithmetic on one row."""
        return cast("Trace", feature("trace")(self, self.row_bits(row, values)))

    def weight_table(self) -> WeightTable:
        """One matrix for each layer, with exact numbers, as a handout."""
        return cast("WeightTable", feature("weight_table")(self))

    def evaluate(self, rows: ArrayLike) -> NDArray[np.uint8]:
        """The outputs for a 0/1 array of shape (rows, inputs), with shape (rows, outputs)."""
        if self._matrices is None:
            return super().evaluate(rows)
        return self._matrices.fired(checked_rows(rows, len(self.inputs)), self.output_signals)[0]

    @cached_property
    def _matrices(self) -> Matrices | None:
        return cast("Matrices | None", feature("neurons").matrices_if_dense(self))

    def activations(self, rows: ArrayLike) -> Activations:
        """The neurons' `names`, and their `sums` and `values` on 0/1 rows, with shape (rows, neurons)."""
        return cast("Activations", feature("neurons").activations(self, rows))

    def with_weight(self, source: str, neuron: str, weight: Number | float) -> Network:
        """A copy with this weight on the edge from `source` to `neuron`."""
        return cast("Network", feature("neurons").with_weight(self, source, neuron, weight))

    def with_bias(self, neuron: str, bias: Number | float) -> Network:
        return cast("Network", feature("neurons").with_bias(self, neuron, bias))

    def without_neuron(self, neuron: str) -> Network:
        """A copy in which the neuron's readers see 0 in its place."""
        return cast("Network", feature("neurons").without_neuron(self, neuron))

    def to_circuit(self) -> Circuit:
        """The same function as gates: a NAND or a NOR where a neuron spells one, else a STEP."""
        gates = tuple(map(_as_gate, self.neurons))
        ports = self.inputs, self.outputs, self.output_signals
        return Circuit(*ports, gates, ascending=self.ascending, initial=self.initial)

    def to_networkx(self) -> networkx.DiGraph[str]:
        """Nodes are names, with `kind`, `layer`, `outputs` and, on neurons, `bias`. Edges have `weight`."""
        import networkx

        graph: Any = networkx.DiGraph()
        for name in self.inputs:
            graph.add_node(name, kind="input", layer=0, outputs=[])
        for neuron, layer in zip(self.neurons, self.levels[len(self.inputs) :], strict=True):
            graph.add_node(neuron.name, kind="neuron", layer=layer, outputs=[], bias=neuron.bias)
            for source, weight in self.weights(neuron).items():
                graph.add_edge(source, neuron.name, weight=weight)
        for output, signal in zip(self.outputs, self.output_signals, strict=True):
            graph.nodes[self.names[signal]]["outputs"].append(output)
        return graph

    def layers(self, activation: str = "step", gain: float | None = None) -> Layers:
        """A strict multilayer perceptron: float32 (weights, bias) pairs, with weights of shape (out, in).

        Each layer is `x = activation(x @ weights.T + bias)`, with "step", "relu" or "sigmoid". The
        sigmoid's gain is one at which rounding the outputs is proved right, unless another is given.
        ReLUs need one layer more. `.to_torch()` makes an `nn.Sequential` of the result.
        """
        return cast("Layers", feature("dense_layers")(feature("scale")(self, activation, gain)))

    def to_torch(self, activation: str = "step", gain: float | None = None) -> NetworkModule:
        """An `nn.Module` with a parameter for each edge. With "sigmoid" or "relu" it can be trained.

        For fully connected layers, which `torch.onnx.export` takes too, use `layers("sigmoid").to_torch()`.
        """
        import_extra("torch", "torch", "to_torch()")
        return cast("NetworkModule", feature("NetworkModule")(feature("scale")(self, activation, gain)))

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"neurons": pack(self.neurons, len(self.inputs))}

    def __setstate__(self, state: dict[str, Any]) -> None:
        neurons = tuple(map(Neuron._make, unpack(state["neurons"], len(state["inputs"]))))
        vars(self).update(state, neurons=neurons)

    def __repr__(self) -> str:
        ports = f"{count(len(self.inputs), 'input')}, {count(len(self.outputs), 'output')}"
        return f"<Network: {ports}, {count(len(self.neurons), 'neuron')}, depth {self.depth}>"


def _exact_neuron(neuron: Neuron, signal: int) -> Neuron:
    name, bias, edges, block = neuron
    if type(neuron) is Neuron and type(bias) is int and type(edges) is tuple and type(name) is str:
        for edge in edges:
            source, weight = edge
            if not (type(source) is type(weight) is int and 0 <= source < signal and type(edge) is tuple):
                break
        else:
            return neuron  # as nearly all are
    if not isinstance(name, str):
        raise NandnetError(f"the name of a neuron must be text, not {name!r}")
    edges = tuple(edges)
    sources = earlier_signals((source for source, _ in edges), signal, f"the neuron {name}")
    weights = [exact_number(weight) for _, weight in edges]
    return Neuron(name, exact_number(bias), tuple(zip(sources, weights, strict=True)), tuple(block))


def _as_gate(neuron: Neuron) -> Gate:
    for kind in (Kind.NAND, Kind.NOR):
        if neuron.spells(kind):
            pins = neuron.pins
            return Gate({0: Kind.ONE, 1: Kind.NOT}.get(len(pins), kind), pins, neuron.name, neuron.block)
    sources = tuple([source for source, _ in neuron.edges])
    perceptron = Perceptron(tuple([weight for _, weight in neuron.edges]), neuron.bias)
    return Gate(Kind.STEP, sources, neuron.name, neuron.block, perceptron=perceptron)
