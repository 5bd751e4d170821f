"""Can one neuron do it? The smallest weights, or a reason that can be checked by hand."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Unpack

from nandnet.base.errors import LimitError, NandnetError
from nandnet.base.notebook import ShownAsPrinted
from nandnet.base.options import settled
from nandnet.base.text import UniqueNames, assignments, columns, list_names, quote_name
from nandnet.bits.tables import row_bits
from nandnet.ir.network import Network, Neuron
from nandnet.passes.rewrite import cone
from nandnet.readers.loading import Loadable, load_with
from nandnet.readers.options import ReadOptions
from nandnet.reports.listing import network_lines
from nandnet.threshold.separation import Clash, separate

MAX_NEURON_INPUTS = 20

Row = dict[str, int]


@dataclass(frozen=True, repr=False)
class SingleNeuron(ShownAsPrinted):
    """The answer for one output. It is true when one neuron can compute that output.

    Then `network` is that neuron. Otherwise the output is 1 on `firing_rows` and 0 on `silent_rows`,
    although each input is 1 equally often in both lists. Rows name only the inputs that the output reads.
    """

    output: str
    network: Network | None
    firing_rows: tuple[Row, ...] = ()
    silent_rows: tuple[Row, ...] = ()

    def __bool__(self) -> bool:
        return self.network is not None

    def explain(self, thresholds: bool = False) -> str:
        """The answer in words, with biases or with the thresholds that are their negatives."""
        name = quote_name(self.output)
        if self.network is None:
            return "\n".join([f"No single neuron can compute {name}.", *self._reason(thresholds)])
        line = next(line for line in network_lines(self.network, thresholds) if " = step(" in line)
        return f"One neuron can compute {name}. With the smallest integer weights:\n  {line}"

    def _reason(self, thresholds: bool) -> Iterator[str]:
        name, kinds = quote_name(self.output), ((1, self.firing_rows), (0, self.silent_rows))
        offset = "threshold" if thresholds else "bias"
        yield f"With a weight w(x) for each input x, and a {offset}, these rows would need:"
        yield from _indented(
            [assignments(row), f"{name}={fires}", *_inequality([row], fires, thresholds)]
            for fires, rows in kinds
            for row in rows
        )
        yield "Add up each kind:"
        yield from _indented(
            [f"the rows with {name}={fires}", *_inequality(rows, fires, thresholds)] for fires, rows in kinds
        )
        yield "The two sums are the same, so they cannot both hold."

    def as_dict(self) -> dict[str, Any]:
        answer = {"output": self.output, "possible": bool(self)}
        if self.network is None:
            return answer | {"firing_rows": self.firing_rows, "silent_rows": self.silent_rows}
        (neuron,) = self.network.neurons
        weights = dict.fromkeys(self.network.inputs, 0) | self.network.weights(neuron)
        return answer | {"weights": weights, "bias": neuron.bias, "threshold": -neuron.bias}

    def __repr__(self) -> str:
        return self.explain()


def _indented(rows: Iterator[list[str]]) -> list[str]:
    return [f"  {line}" for line in columns(list(rows))]


def _inequality(rows: Sequence[Row], fires: int, thresholds: bool) -> tuple[str, str]:
    """The two sides of the sum of these rows' inequalities."""

    def times(number: int, term: str) -> str:
        return term if number == 1 else f"{number}*{term}"

    uses = Counter(name for name in rows[0] for row in rows if row[name])
    terms = [times(number, f"w({quote_name(name)})") for name, number in uses.items()]
    relation = " >" if fires else "<="
    if thresholds:
        return " + ".join(terms) or "0", f"{relation} {times(len(rows), 'threshold')}"
    return " + ".join([*terms, times(len(rows), "bias")]), f"{relation} 0"


def single_neuron(
    source: Loadable, output: str | None = None, **options: Unpack[ReadOptions]
) -> SingleNeuron:
    """Decide whether one neuron can compute an output, which may read up to 20 inputs.

    `output` may be left out where there is only one. Don't-care rows may come out either way.
    "Smallest" means the least sum of the weights' sizes.
    """
    circuit = load_with(source, settled(ReadOptions, options)).to_circuit()
    if output is None and len(circuit.outputs) != 1:
        message = f"a neuron has one output, and this source has {len(circuit.outputs):,}"
        raise NandnetError(message, hint=f"choose one of {list_names(circuit.outputs)}")
    output = circuit.outputs[0] if output is None else output
    part = cone(circuit, output)
    if len(part.inputs) > MAX_NEURON_INPUTS:
        raise LimitError(
            f"{output} reads {len(part.inputs):,} inputs; the limit for one neuron is {MAX_NEURON_INPUTS}",
            hint="`nandnet compile --basis threshold` looks for few neurons in a circuit of any size",
        )
    answer = separate(part.truth_table().values[:, 0])
    if isinstance(answer, Clash):
        firing, silent = (
            tuple(dict(zip(part.inputs, row_bits(row, len(part.inputs)), strict=True)) for row in rows)
            for rows in answer
        )
        return SingleNeuron(output, None, firing, silent)
    weights = zip(part.inputs, answer.weights, strict=True)
    edges = tuple((circuit.inputs.index(name), weight) for name, weight in weights if weight)
    neuron = Neuron(UniqueNames(circuit.inputs).claim(output), answer.bias, edges)
    return SingleNeuron(output, Network(circuit.inputs, (output,), (len(circuit.inputs),), (neuron,)))
