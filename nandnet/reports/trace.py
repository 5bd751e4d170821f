"""One row through a network, with each neuron's arithmetic done exactly, as by hand."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from nandnet.base.exact import Number, format_number, format_sum, nearest_json_number, simplest
from nandnet.base.text import assignments, columns, printable, spreadsheet_text
from nandnet.ir.network import Network
from nandnet.reports import handout

Terms = list[tuple[Number, str]]  # weights, and the names or values that they multiply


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

    @property
    def sums(self) -> tuple[Terms, Terms]:
        """The weighted sum by names, and by values."""
        by_names = [(term.weight, printable(term.source)) for term in self.terms]
        return by_names, [(term.weight, str(term.value)) for term in self.terms]

    def cells(self, thresholds: bool = False) -> list[str]:
        """The name, the sum by names, the sum by values, the comparison and the result."""
        constant = None if thresholds else self.bias
        threshold = -self.bias if thresholds else 0
        relation = ">" if self.value else "<="
        return [
            printable(self.name),
            *(format_sum(terms, constant) for terms in self.sums),
            f"{format_number(self.total + threshold)} {relation} {format_number(threshold)}",
            str(self.value),
        ]


@dataclass(frozen=True, repr=False)
class Trace(handout.Handout):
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

    def render(self, form: str, **options: Any) -> Iterator[str]:
        return iter([self.as_text(**options), "\n"]) if form == "text" else super().render(form, **options)

    def as_csv(self, thresholds: bool = False) -> Iterator[str]:
        def formula(terms: Terms, constant: Number | None) -> str:
            return spreadsheet_text(format_sum(terms, constant))

        return map(handout.csv_line, self._table(thresholds, spreadsheet_text, formula, format_number))

    def as_markdown(self, thresholds: bool = False) -> Iterator[str]:
        formula = partial(_typeset_sum, factor=handout.markdown_text, times="·")
        header, *rows = self._table(thresholds, handout.markdown_text, formula, format_number)
        return map(handout.markdown_line, [header, ["---"] * len(header), *rows])

    def as_latex(self, thresholds: bool = False) -> Iterator[str]:
        def factor(text: str) -> str:
            return f"\\mbox{{{handout.latex_text(text)}}}"

        def formula(terms: Terms, constant: Number | None) -> str:
            return "$" + _typeset_sum(terms, constant, factor, r" \cdot ") + "$"

        header, *rows = self._table(thresholds, handout.latex_text, formula, lambda n: formula([], n))
        return handout.latex_tabulars("llll" + "r" * (len(header) - 4), header, map(handout.latex_line, rows))

    def as_json(self, thresholds: bool = False) -> Iterator[str]:
        """Each step has its bias, whether or not thresholds are asked for. Fractions become floats."""
        steps = [step._asdict() | {"terms": [term._asdict() for term in step.terms]} for step in self.steps]
        document = {"inputs": self.inputs, "outputs": self.outputs, "trace": steps}
        yield json.dumps(document, indent=2, default=nearest_json_number) + "\n"

    def _table(
        self,
        thresholds: bool,
        text: Callable[[str], str],
        formula: Callable[[Terms, Number | None], str],
        number: Callable[[Number], str],
    ) -> Iterator[list[str]]:
        """A header, then a row for each input, neuron and output, in one form's own spelling."""
        middle = ["sum", "with values", "total", *(["threshold"] if thresholds else [])]
        blank = [""] * len(middle)
        yield ["kind", "name", *middle, "value"]
        yield from (["input", text(name), *blank, str(value)] for name, value in self.inputs.items())
        for step in self.steps:
            sums = [formula(terms, None if thresholds else step.bias) for terms in step.sums]
            totals = [step.total - step.bias, -step.bias] if thresholds else [step.total]
            yield ["neuron", text(step.name), *sums, *map(number, totals), str(step.value)]
        yield from (["output", text(name), *blank, str(value)] for name, value in self.outputs.items())

    def __repr__(self) -> str:
        return self.as_text()


def _typeset_sum(terms: Terms, constant: Number | None, factor: Callable[[str], str], times: str) -> str:
    """A sum with another sign for `*`. The factors go in last, since a name may hold a `*` too."""
    pattern = format_sum([(weight, "{}") for weight, _ in terms], constant).replace("*", times)
    return pattern.format(*(factor(name) for _, name in terms))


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
