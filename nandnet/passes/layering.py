"""Strict layers: each neuron reads only the layer before its own, and the outputs are the last layer."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from nandnet.base.errors import LimitError
from nandnet.base.limits import MAX_GATES
from nandnet.base.text import UniqueNames
from nandnet.ir.network import Network, Neuron
from nandnet.passes.rewrite import rewrite

PASS_WEIGHT, PASS_BIAS = 2, -1  # a neuron that copies its one source


def strict_layers(network: Network) -> Iterator[list[Neuron]]:
    """The layers after the inputs. An edge's source is a place in the layer before.

    A pass-through neuron stands wherever an edge would skip a layer, and has the name of the signal that
    it holds. The last layer has a neuron for each output, under that output's name.
    """
    first, depth = len(network.inputs), max(network.depth, 1)
    spans = _spans(network)
    born: list[list[int]] = [[] for _ in range(depth)]
    for signal, span in enumerate(spans):
        if span:
            born[span.start].append(signal)

    def neuron_for(signal: int, place: dict[int, int]) -> Neuron:
        if signal in place:
            return Neuron(network.names[signal], PASS_BIAS, ((place[signal], PASS_WEIGHT),))
        neuron = network.neurons[signal - first]
        return neuron._replace(edges=tuple([(place[source], weight) for source, weight in neuron.edges]))

    place = {signal: signal for signal in range(first)}
    for layer in range(1, depth):
        signals = sorted([signal for signal in place if layer in spans[signal]] + born[layer])
        yield [neuron_for(signal, place) for signal in signals]
        place = {signal: number for number, signal in enumerate(signals)}
    outputs = zip(network.outputs, network.output_signals, strict=True)
    yield [neuron_for(signal, place)._replace(name=name) for name, signal in outputs]


def layer_widths(network: Network) -> list[int]:
    """The number of inputs, and the size of each strict layer, found without building any."""
    changes = [0] * (max(network.depth, 1) + 1)
    for span in filter(None, _spans(network)):
        changes[span.start] += 1
        changes[span.stop] -= 1
    return [*accumulate(changes[:-1]), len(network.outputs)]


def _spans(network: Network) -> list[range]:
    """For each signal, the layers before the last that hold it: from its own until it is last read."""
    last_read = [1] * len(network.names)  # the layer of inputs holds them all, read or not
    for sources, level in zip(network.sources, network.levels[len(network.inputs) :], strict=True):
        for source in sources:
            last_read[source] = max(last_read[source], level)
    depth = max(network.depth, 1)
    for signal in network.output_signals:
        last_read[signal] = depth
    return [*map(range, network.levels, last_read)]


def layered(network: Network, max_neurons: int = MAX_GATES) -> Network:
    """The same function at the same depth, with the pass-through neurons as neurons of its own."""
    network = rewrite(network, keep=range(len(network.inputs)))
    if (size := sum(layer_widths(network)[1:])) > max_neurons:
        message = f"with its pass-through neurons, this has {size:,} neurons; the limit is {max_neurons:,}"
        raise LimitError(message, hint="--minimize depth needs fewer, and --max-gates raises the limit")
    *hidden, last = strict_layers(network)
    last = [*{neuron.name: neuron for neuron in last}.values()]  # an output may be listed twice
    first, fresh = len(network.inputs), UniqueNames([*network.names, *network.outputs])
    taken = {*network.inputs, *network.outputs}
    neurons: list[Neuron] = []
    start = 0  # the first signal of the layer before
    for number, layer in enumerate([*hidden, last], 1):
        if layer is last:
            taken = set(network.inputs)
        for name, bias, edges, block in layer:
            own = fresh.claim(f"{name}_{number}") if name in taken else name
            neurons.append(Neuron(own, bias, tuple([(start + at, weight) for at, weight in edges]), block))
            taken.add(name)
        start = first + len(neurons) - len(layer)
    signal_of = {neuron.name: signal for signal, neuron in enumerate(last, start)}
    outputs = tuple([signal_of[name] for name in network.outputs])
    return replace(network, neurons=tuple(neurons), output_signals=outputs)
