"""One row through a network, with each neuron's arithmetic done exactly, as by hand."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from nandnet.base.exact import Number, format_sum, nearest_json_number, simplest
from nandnet.base.text import assignments, columns
from nandnet.ir.network import Network
from nandnet.reports.grid import Cell, Formula, Grid, Table, plain

Step = TypeVar("Step")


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


@dataclass(frozen=True, repr=False)
class RowTrace(Grid, Generic[Step]):
    """A row's inputs, the steps that they pass through, and its outputs."""

    inputs: dict[str, int]
    steps: tuple[Step, ...]
    outputs: dict[str, int]

    def __iter__(self) -> Iterator[Step]:
        return iter(self.steps)

    def __len__(self) -> int:
        return len(self.steps)

    def _text(self, steps: Sequence[Sequence[str]]) -> Iterator[str]:
        outputs = {name: plain(self._worked(value)) for name, value in self.outputs.items()}
        return (f"{line}\n" for line in [assignments(self.inputs), *columns(steps), assignments(outputs)])

    def _json(self, steps: list[dict[str, Any]]) -> Iterator[str]:
        document = {"inputs": self.inputs, "outputs": self.outputs, "trace": steps}
        yield json.dumps(document, indent=2, default=nearest_json_number) + "\n"

    def _table(self, middle: Sequence[str], steps: Iterable[Sequence[Cell]]) -> Table:
        """`middle` heads the columns between name and value. The first two are formulas, and then numbers."""
        empty = [""] * len(middle)
        rows: list[Sequence[Cell]] = [["input", name, *empty, value] for name, value in self.inputs.items()]
        rows += steps
        rows += (["output", name, *empty, self._worked(value)] for name, value in self.outputs.items())
        return Table("llll" + "r" * (len(middle) - 1), ["kind", "name", *middle, "value"], rows)


class Trace(RowTrace[Firing]):
    blanks = ("values", "weights")

    def as_text(self, thresholds: bool = False, **options: Any) -> Iterator[str]:
        rows = []
        for step in self.steps:
            by_names, by_values, total, threshold, value = map(plain, self._cells(step, thresholds))
            relation = plain(self._worked(">" if step.value else "<="))
            comparison = f"= {total} {relation} {threshold}"
            rows.append([plain(step.name), by_names, f"= {by_values}", comparison, f"-> {value}"])
        return self._text(rows)

    def as_json(self, thresholds: bool = False) -> Iterator[str]:
        """Each step has its bias, whether or not thresholds are asked for. Fractions become floats."""
        return self._json([step._asdict() | {"terms": [*map(Term._asdict, step.terms)]} for step in self])

    def tables(self, thresholds: bool = False) -> Iterator[Table]:
        """With `thresholds`, each sum leaves out the bias and is compared with its negative."""
        middle = ["sum", "with values", "total", *(["threshold"] if thresholds else [])]
        rows = []
        for step in self.steps:
            *cells, value = self._cells(step, thresholds)
            rows.append(["neuron", step.name, *cells[: len(middle)], value])
        yield self._table(middle, rows)

    def _cells(self, step: Firing, thresholds: bool) -> list[Cell]:
        """The sum by names, the sum by values, the total, the threshold and the result."""
        bias, threshold = (None, -step.bias) if thresholds else (step.bias, 0)
        return [
            self._sum(step, [term.source for term in step.terms], bias),
            self._sum(step, [self._worked(term.value) for term in step.terms], bias),
            self._worked(step.total + threshold),
            self._weight(threshold) if thresholds else 0,
            self._worked(step.value),
        ]

    def _sum(self, step: Firing, factors: list[Cell], bias: Number | None) -> Formula:
        if self.blank != "weights":
            return Formula(format_sum([(term.weight, "{}") for term in step.terms], bias), factors)
        products = [Formula("{}*{}", (None, factor)) for factor in factors]
        parts = products if bias is None else [*products, None]
        return Formula(" + ".join(["{}"] * len(parts)) or "0", parts)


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
