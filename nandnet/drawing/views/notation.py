"""What a picture of a network spells out, and what it leaves to the caption."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass

from nandnet.base.exact import Number, decimal_places
from nandnet.drawing.lettering import LONGEST_NUMBER, is_rounded, text_width, typeset_number
from nandnet.ir.network import Network, Neuron

MAX_SPELLED_OUT = 12  # neurons; beyond, a caption gives the usual weight
MAX_ORNATE = 150  # neurons; beyond, there are no weights or arrowheads
MAX_ORNATE_EDGES = 500

WEIGHT_SIZE = 14
MERGED_SIZE = 16
BIAS_SIZE = 16
SUM_SIZE = 11.5


@dataclass(frozen=True)
class Notation:
    network: Network  # with parallel edges still apart
    usual_weight: Number | None  # edges with this weight have no label
    is_plain: bool
    radius: float
    open_radius: float  # for a circle that also holds a sum

    def labels_edge(self, weights: list[Number]) -> bool:
        """Whether the edges from one source, apart or merged, get labels."""
        return not self.is_plain and weights != [self.usual_weight]

    def caption(self, is_merged: bool) -> str:
        neurons = self.network.neurons
        parts = []
        if self.usual_weight is not None:
            usual = typeset_number(self.usual_weight)
            bundles = [weights for neuron in neurons for weights in bundles_of(neuron).values()]
            shown = [sum(each) for each in bundles] if is_merged else [w for each in bundles for w in each]
            others = set(shown) - {self.usual_weight}
            if others and self.is_plain:
                parts.append(f"thin edges weigh {usual}, thick ones {typeset_number(others.pop())}")
            else:
                parts.append(f"every {'unmarked ' if others else ''}weight is {usual}")
            if len({neuron.bias for neuron in neurons}) == 1:
                parts.append(f"every bias is {typeset_number(neurons[0].bias)}")
        elif self.is_plain:
            parts.append("dashed edges have negative weights")
        numbers = [neuron.bias for neuron in neurons] + [w for neuron in neurons for _, w in neuron.edges]
        if any(map(is_rounded, set(numbers))):
            parts.append("long numbers are rounded")
        return ", ".join(parts)


def bundles_of(neuron: Neuron) -> dict[int, list[Number]]:
    """The weights of the edges from each source."""
    bundles: dict[int, list[Number]] = {}
    for source, weight in neuron.edges:
        bundles.setdefault(source, []).append(weight)
    return bundles


def is_plain(gate_count: int, edge_count: int) -> bool:
    return gate_count > MAX_ORNATE or edge_count > MAX_ORNATE_EDGES


def notation_for(network: Network, every_weight: bool = False) -> Notation:
    neurons = network.neurons
    plain = is_plain(len(neurons), network.edge_count)
    weights = Counter(weight for neuron in neurons for _, weight in neuron.edges)
    usual = None
    if plain:
        usual = next(iter(weights), None) if network.gate_kind else None
    elif weights and len(neurons) > MAX_SPELLED_OUT and not every_weight:
        commonest, uses = weights.most_common(1)[0]
        usual = commonest if uses >= 0.75 * network.edge_count else None
    widest_bias = max((text_width(typeset_number(each.bias), BIAS_SIZE) for each in neurons), default=0)
    widest_sum = max((text_width(_widest_sum(each), SUM_SIZE) for each in neurons), default=0)
    fanin = max((len(neuron.edges) for neuron in neurons), default=0)
    radius = min(32, max(20, widest_bias / 2 + 6, 3 * fanin))
    open_radius = min(34, max(radius + 6, math.hypot(widest_sum / 2 + 1, 16)))
    return Notation(network, usual, plain, radius, open_radius)


def _widest_sum(neuron: Neuron) -> str:
    """A text as wide as the neuron's sum can be."""
    numbers = [neuron.bias, *(weight for _, weight in neuron.edges)]
    places = max(LONGEST_NUMBER if (found := decimal_places(each)) is None else found for each in numbers)
    digits = len(str(int(sum(max(each, -each) for each in numbers)))) + (places and places + 1)
    return "z=−" + "0" * min(digits, LONGEST_NUMBER)
