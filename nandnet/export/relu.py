"""Layers of steps as layers of ReLUs, with the same values on every 0/1 row.

For a whole number z, step(z) = relu(z) - relu(z - 1). One ReLU does where z is never above 1, or, as in a
NAND, never below -1: step(z) is then relu(z), or 1 - relu(-z). The next layer's weights do the adding up,
so only the outputs need a layer more.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from nandnet.base.exact import Number
from nandnet.export.refitting import LARGEST_EXACT_SUM
from nandnet.ir.network import Neuron


def relu_layers(layers: Iterable[list[Neuron]]) -> Iterator[list[Neuron]]:
    """As in `strict_layers`, an edge's source is a place in the layer before."""
    steps: list[Neuron] = []  # the value of each step of the layer before, as a sum of that layer's ReLUs
    sizes: list[Number] = []  # and the most that the terms of each such sum come to
    for layer in layers:
        if steps and not all(_stays_exact(neuron, sizes) for neuron in layer):
            yield steps
            steps = []
        units: list[Neuron] = []
        before, steps, sizes = steps, [], []
        for neuron in layer:
            lowest = neuron.bias + sum([weight for _, weight in neuron.edges if weight < 0])
            highest = neuron.bias + sum([weight for _, weight in neuron.edges if weight > 0])
            name, bias, edges, _ = _substituted(neuron, before) if before else neuron
            at = len(units)
            if highest <= 1:
                units.append(Neuron(name, bias, edges))
                steps.append(Neuron(name, 0, ((at, 1),)))
            elif lowest >= -1:
                units.append(Neuron(f"{name}.not", -bias, tuple([(source, -w) for source, w in edges])))
                steps.append(Neuron(name, 1, ((at, -1),)))
            else:
                units += Neuron(f"{name}.sum", bias, edges), Neuron(f"{name}.excess", bias - 1, edges)
                steps.append(Neuron(name, 0, ((at, 1), (at + 1, -1))))
            sizes.append(2 * highest if len(units) == at + 2 else 2)
        yield units
    yield steps


def _substituted(neuron: Neuron, steps: Sequence[Neuron]) -> Neuron:
    bias = neuron.bias + sum([weight * steps[source].bias for source, weight in neuron.edges])
    edges = [(unit, weight * sign) for source, weight in neuron.edges for unit, sign in steps[source].edges]
    return Neuron(neuron.name, bias, tuple(edges))


def _stays_exact(neuron: Neuron, sizes: Sequence[Number]) -> bool:
    """Large weights on large ReLUs may pass what float32 holds. The steps then get a layer of their own."""
    terms = [neuron.bias, *(weight * sizes[source] for source, weight in neuron.edges)]
    return sum(abs(int(term)) for term in terms) <= LARGEST_EXACT_SUM
