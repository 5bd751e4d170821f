"""One row through a network, with each neuron's arithmetic done exactly, as by hand."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from nandnet.exact import Number, format_number, format_sum, simplest
from nandnet.network import Network
from nandnet.text import assignments, columns, printable


class Term(NamedTuple):
    source: str
    weight: Number
    value: int


class Firing(NamedTuple):
    """One neuron's step. `total` includes the bias, and `value` is 1 if it is more than 0."""

    name: str
    terms: tuple[Term, ...]
    bias: Number
    total: Number
    value: int

    def cells(self, thresholds: bool = False) -> list[str]:
        """The name, the sum by names, the sum by values, the comparison and the result."""
        constant = None if thresholds else self.bias
        threshold = -self.bias if thresholds else 0
        relation = ">" if self.value else "<="
        return [
            printable(self.name),
            format_sum([(term.weight, printable(term.source)) for term in self.terms], constant),
            format_sum([(term.weight, str(term.value)) for term in self.terms], constant),
            f"{format_number(self.total + threshold)} {relation} {format_number(threshold)}",
            str(self.value),
        ]


@dataclass(frozen=True, repr=False)
class Trace:
    inputs: dict[str, int]
    steps: tuple[Firing, ...]
    outputs: dict[str, int]

    def __iter__(self) -> Iterator[Firing]:
        return iter(self.steps)

    def __len__(self) -> int:
        return len(self.steps)

    def as_text(self, thresholds: bool = False) -> str:
        """With `thresholds`, each sum leaves out the bias and is compared with its negative."""
        marks = ("", "", "= ", "= ", "-> ")
        rows = [list(map(str.__add__, marks, step.cells(thresholds))) for step in self.steps]
        return "\n".join([assignments(self.inputs), *columns(rows), assignments(self.outputs)])

    def __repr__(self) -> str:
        return self.as_text()


def trace(network: Network, bits: Sequence[int]) -> Trace:
    values = list(bits)
    steps = []
    for neuron in network.neurons:
        terms = tuple(Term(network.names[source], weight, values[source]) for source, weight in neuron.edges)
        total = simplest(neuron.bias + sum(term.weight * term.value for term in terms))
        values.append(int(total > 0))
        steps.append(Firing(neuron.name, terms, neuron.bias, total, values[-1]))
    outputs = {name: values[at] for name, at in zip(network.outputs, network.output_signals, strict=True)}
    return Trace(dict(zip(network.inputs, bits, strict=True)), tuple(steps), outputs)
