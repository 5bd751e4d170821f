"""What a Karnaugh map shows: an output's values, its loops, and the neuron that each loop becomes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from nandnet.base.exact import Number, format_sum
from nandnet.base.text import UniqueNames
from nandnet.drawing.lettering import typeset_names
from nandnet.ir.circuit import Circuit
from nandnet.ir.network import Network
from nandnet.jobs.simplification import Term, simplify
from nandnet.passes.rewrite import cone

MAX_OWN_DEPTH = 3  # inverters, products and their OR


class Step(NamedTuple):
    """A neuron, with its weights by their sources' names."""

    name: str
    weights: Mapping[str, Number]
    bias: Number

    def formula(self, shown: Mapping[str, str]) -> str:
        pattern = format_sum([(weight, "{}") for weight in self.weights.values()], self.bias or None)
        pattern = re.sub(r"(?<![\d./])1\*", "", pattern).replace("*", "·").replace("-", "−")
        return f"{shown[self.name]} = step({pattern.format(*(shown[name] for name in self.weights))})"


class Loop(NamedTuple):
    number: int
    term: Term
    neuron: Step | None  # None where the output reads an input itself
    fires: bool = True  # else the neuron is 0 inside the loop, as a NAND is


class Map(NamedTuple):
    inputs: tuple[str, ...]
    output: str
    column: str  # as in a truth table
    loops: Sequence[Loop]
    neurons: Sequence[Step]  # those without a loop, of which the output's is the last

    @property
    def shown(self) -> dict[str, str]:
        """Each name as it is written in the figure."""
        steps = [*self.neurons, *(loop.neuron for loop in self.loops if loop.neuron)]
        return typeset_names({*self.inputs, self.output, *(step.name for step in steps)})

    def product(self, term: Term) -> str:
        shown = self.shown
        are_letters = all(len(shown[name].rstrip("₀₁₂₃₄₅₆₇₈₉")) == 1 for name in self.inputs)
        literals = (shown[name] + ("" if value else "'") for name, value in term.items())
        return ("" if are_letters else "·").join(literals) or "1"

    def neuron_of(self, loop: Loop) -> str:
        if loop.neuron is None:
            return "an input"
        return loop.neuron.formula(self.shown) + ("" if loop.fires else ", 0 in the loop")


def maps_of(function: Circuit | Network, network: Network | None) -> Iterator[Map]:
    """A map for each output. The loops are the network's own neurons where they can be."""
    table, covers = function.truth_table(), simplify(function).covers
    fresh = UniqueNames([*function.inputs, *function.outputs, *(network.names if network else ())])
    products: dict[tuple[tuple[str, int], ...], Loop] = {}  # outputs share the neuron of a term

    def loop_of(term: Term) -> Loop:
        if (key := tuple(term.items())) not in products:
            weights = {name: 1 if value else -1 for name, value in term.items()}
            neuron = Step(fresh.numbered("h"), weights, 1 - sum(term.values()))
            products[key] = Loop(int(neuron.name[1:]), term, neuron)
        return products[key]

    for output, cover in covers.items():
        column = table.column(output)
        if network and (own := _own_map(cone(network, output, keep_inputs=True), column)):
            yield own
        else:
            loops = [*map(loop_of, cover.terms)]
            either = Step(output, {loop.neuron.name: 1 for loop in loops if loop.neuron}, 0)
            yield Map(function.inputs, output, column, loops, [either])


def _own_map(network: Network, column: str) -> Map | None:
    """None unless the output fires on just the rows of some products, one for each signal that it reads."""
    if not 2 <= network.depth <= MAX_OWN_DEPTH:
        return None
    inputs, rows = network.inputs, [*product((0, 1), repeat=len(network.inputs))]
    values = [[*row, *fired] for row, fired in zip(rows, network.activations(rows).values, strict=True)]
    steps = {each.name: Step(each.name, network.weights(each), each.bias) for each in network.neurons}
    last = steps.pop(network.names[network.output_signals[0]])
    loops, covered = [], set()
    for number, (name, weight) in enumerate(last.weights.items(), 1):
        signal = network.names.index(name)
        inside = [row for row, every in zip(rows, values, strict=True) if every[signal] == (weight > 0)]
        by_input = zip(inputs, zip(*inside, strict=True), strict=False)
        term = {name: bits[0] for name, bits in by_input if len({*bits}) == 1}
        if len(inside) << len(term) != len(rows):
            return None
        loops.append(Loop(number, term, steps.pop(name, None), weight > 0))
        covered.update(inside)
    if any((row in covered) != (value == "1") for row, value in zip(rows, column, strict=True)):
        return None
    return Map(inputs, network.outputs[0], column, loops, [*steps.values(), last])
