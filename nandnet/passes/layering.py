"""Strict layers: each neuron reads only the layer before its own, and the outputs are the last layer."""

from __future__ import annotations

from dataclasses import replace

from nandnet.base.text import UniqueNames
from nandnet.ir.network import Network, Neuron
from nandnet.passes.rewrite import rewrite

PASS_WEIGHT, PASS_BIAS = 2, -1  # a neuron that copies its one source


def layered(network: Network) -> Network:
    """The same function at the same depth, with a pass-through neuron wherever an edge would skip a layer."""
    network = rewrite(network, keep=range(len(network.inputs)))
    first, levels, depth = len(network.inputs), network.levels, max(network.depth, 1)
    last_needed = list(levels)  # the last layer that must hold each signal
    for sources, level in zip(network.sources, levels[first:], strict=True):
        for source in sources:
            last_needed[source] = max(last_needed[source], level - 1)
    for signal in network.output_signals:
        last_needed[signal] = depth - 1
    born: list[list[int]] = [[] for _ in range(depth + 1)]
    for signal, level in enumerate(levels):
        born[level].append(signal)

    names = UniqueNames([*network.names, *network.outputs])
    neurons: list[Neuron] = []
    held = {signal: signal for signal in range(first)}  # what stands for each signal in the latest layer
    for layer in range(1, depth + 1):
        carried = [signal for signal in held if last_needed[signal] >= layer]
        before, held = held, {}
        # Each output has a neuron of its own in the last layer, even where two are the same.
        for signal in sorted(carried + born[layer]) if layer < depth else network.output_signals:
            if signal in before:
                name = names.claim(f"{network.names[signal]}_{layer}")
                neuron = Neuron(name, PASS_BIAS, ((before[signal], PASS_WEIGHT),))
            else:
                neuron = network.neurons[signal - first]
                name = names.claim(neuron.name) if signal in held else neuron.name
                neuron = neuron._replace(name=name, edges=tuple([(before[at], w) for at, w in neuron.edges]))
            held[signal] = first + len(neurons)
            neurons.append(neuron)
    end = first + len(neurons)
    return replace(
        network, neurons=tuple(neurons), output_signals=tuple(range(end - len(network.outputs), end))
    )
