"""A network's weights as one matrix for each layer, with a row for each neuron."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from nandnet.base.errors import LimitError
from nandnet.base.exact import Number, nearest_json_number, simplest
from nandnet.base.text import list_names
from nandnet.ir.network import Network, Neuron
from nandnet.reports.grid import Grid, Table

MAX_WEIGHTS = 100_000  # with the zeros and the biases


class Matrix(NamedTuple):
    neurons: list[str]
    sources: list[str]
    weights: list[list[Number]]
    bias: list[Number]


@dataclass(frozen=True, repr=False)
class WeightTable(Grid):
    layers: tuple[Matrix, ...]
    outputs: dict[str, str]  # the neuron or input that each one is

    blanks = ("weights",)

    @property
    def caption(self) -> str:
        outputs = (name if name == signal else f"{name} = {signal}" for name, signal in self.outputs.items())
        rule = "Each row is a neuron, with its bias last. It fires if its sum is above 0."
        return f"{rule} Outputs: {list_names(outputs, MAX_WEIGHTS)}."

    def tables(self) -> Iterator[Table]:
        for number, (neurons, sources, weights, biases) in enumerate(self.layers, 1):
            rows = [
                [name, *map(self._weight, (*row, bias))]
                for name, row, bias in zip(neurons, weights, biases, strict=True)
            ]
            yield Table(f"l|{'r' * len(sources)}|r", [f"W{number}", *sources, f"b{number}"], rows)

    def as_json(self) -> Iterator[str]:
        """Fractions become floats."""
        document = {"outputs": self.outputs, "layers": [layer._asdict() for layer in self.layers]}
        yield json.dumps(document, default=nearest_json_number) + "\n"


def weight_table(network: Network) -> WeightTable:
    """A neuron's layer is the length of the longest path to it."""
    names, first = network.names, len(network.inputs)
    layers: list[list[int]] = [[] for _ in range(max(network.levels, default=0) + 1)]
    for signal, level in enumerate(network.levels):
        layers[level].append(signal)
    neurons = [[network.neurons[signal - first] for signal in layer] for layer in layers[1:]]
    columns = [sorted({source for neuron in layer for source, _ in neuron.edges}) for layer in neurons]
    if all(network.levels[source] == level for level, read in enumerate(columns) for source in read):
        columns = layers[:-1]  # the matrices then multiply as they stand, even past a signal that is not read
    size = sum(len(layer) * (len(read) + 1) for layer, read in zip(neurons, columns, strict=True))
    if size > MAX_WEIGHTS:
        message = f"the weight matrices would hold {size:,} numbers; the limit is {MAX_WEIGHTS:,}"
        raise LimitError(message, hint="`nandnet compile` with -o FILE.npz writes larger ones")

    def matrix(layer: list[Neuron], read: list[int]) -> Matrix:
        sources = [names[source] for source in read]
        weights = [[simplest(row.get(name, 0)) for name in sources] for row in map(network.weights, layer)]
        return Matrix([each.name for each in layer], sources, weights, [each.bias for each in layer])

    outputs = {name: names[at] for name, at in zip(network.outputs, network.output_signals, strict=True)}
    return WeightTable(tuple(map(matrix, neurons, columns)), outputs)
