"""A network as dense layers. A signal that skips a layer gets a unit there that passes it on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

import numpy as np

from nandnet.base.errors import LimitError
from nandnet.base.text import UniqueNames, count
from nandnet.export.scaling import Scaled
from nandnet.ir.layers import Layer, Layers
from nandnet.passes.layering import PASS_BIAS, PASS_WEIGHT

MAX_DENSE_WEIGHTS = 1 << 27  # half a gigabyte of float32


def dense_layers(scaled: Scaled) -> Layers:
    if (size := dense_weight_count(scaled)) > MAX_DENSE_WEIGHTS:
        raise LimitError(
            f"dense layers for {count(len(scaled.network.neurons), 'neuron')} would hold {size:,} weights "
            f"({4 * size / 1e9:,.1f} GB); the limit is {MAX_DENSE_WEIGHTS:,}",
            hint="ONNX and to_torch() store only the edges",
        )
    network, units = scaled.network, _units(scaled)
    pairs = [_layer(scaled, before, after) for before, after in pairwise(units)]
    names = [tuple([network.names[signal] for signal in layer]) for layer in units[1:-1]] + [network.outputs]
    if scaled.activation == "relu":
        pairs = [half for layer in pairs for half in _as_two_relus(layer)]
        taken = {*network.names, *network.outputs}
        names = [half for layer in names for half in (_shortfall_names(layer, taken), layer)]
    return Layers(tuple(pairs), (scaled.activation,) * len(pairs), network.inputs, tuple(names), scaled.gain)


def dense_weight_count(scaled: Scaled) -> int:
    """The size of the dense form, found without building it."""
    network = scaled.network
    changes = [0] * (_layer_count(scaled) + 1)
    for span in _spans(scaled):
        if span:
            changes[span.start] += 1
            changes[span.stop] -= 1
    widths = [*accumulate(changes[:-1]), len(network.outputs)]
    second_relus = sum(width**2 for width in widths[1:]) if scaled.activation == "relu" else 0
    return sum(before * after for before, after in pairwise(widths)) + second_relus


def _layer_count(scaled: Scaled) -> int:
    return max(scaled.network.depth, 1)


def _spans(scaled: Scaled) -> Iterator[range]:
    """For each signal, the layers before the last that hold it: from its own until it is last read."""
    network = scaled.network
    last_read = [1] * len(network.names)  # the layer of inputs holds them all, read or not
    for neuron, level in zip(network.neurons, network.levels[len(network.inputs) :], strict=True):
        for source, _ in neuron.edges:
            last_read[source] = max(last_read[source], level)
    layer_count = _layer_count(scaled)
    for signal in network.output_signals:
        last_read[signal] = layer_count
    return map(range, network.levels, last_read)


def _units(scaled: Scaled) -> list[Sequence[int]]:
    """The signal that each unit holds, layer by layer, from the inputs to the outputs."""
    units: list[list[int]] = [[] for _ in range(_layer_count(scaled))]
    for signal, span in enumerate(_spans(scaled)):
        for layer in span:
            units[layer].append(signal)
    return [*units, scaled.network.output_signals]


def _layer(scaled: Scaled, before: Sequence[int], after: Sequence[int]) -> Layer:
    column = {signal: place for place, signal in enumerate(before)}
    weights, bias = np.zeros((len(after), len(before)), np.float32), np.empty(len(after), np.float32)
    for row, signal in enumerate(after):
        if signal in column:
            weights[row, column[signal]], bias[row] = PASS_WEIGHT, PASS_BIAS
            continue
        neuron = scaled.neuron(signal)
        bias[row] = neuron.bias
        for source, weight in neuron.edges:
            weights[row, column[source]] = weight
    return Layer(weights * np.float32(scaled.gain), bias * np.float32(scaled.gain))


def _as_two_relus(layer: Layer) -> tuple[Layer, Layer]:
    """For a whole number z, step(z) = relu(1 - relu(1 - z)). The inner part is z's shortfall from 1."""
    ones = np.ones_like(layer.bias)
    return Layer(0 - layer.weights, 1 - layer.bias), Layer(np.diag(-ones), ones)


def _shortfall_names(names: Sequence[str], taken: set[str]) -> tuple[str, ...]:
    wanted = [f"{name}.shortfall" for name in names]
    return tuple(map(UniqueNames(taken.intersection(wanted)).claim, wanted))
