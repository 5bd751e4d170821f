"""From steps to sigmoids and back. Only the way back can change the function, so it needs a check."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nandnet.activations import Floats, step
from nandnet.base.errors import NandnetError
from nandnet.base.text import UniqueNames
from nandnet.ir.layers import Layer, Layers
from nandnet.ir.network import Network, Neuron
from nandnet.learning.data import table_features


def soften(network: Network, gain: float | None = None) -> Layers:
    """Sigmoids of `gain * z` in place of steps. At the default gain, rounding is proved right."""
    return network.layers("sigmoid", gain)


def with_steps(layers: Layers) -> Layers:
    """The limit of ever steeper sigmoids and tanhs. A tanh becomes 2 * step - 1, which its readers absorb."""
    if odd := set(layers.activations) - {"step", "sigmoid", "tanh"}:
        raise NandnetError(f"{min(odd)} does not level off, so it has no step to harden into")
    pairs = [
        Layer(2 * weights, bias - weights.sum(axis=1)) if before == "tanh" else Layer(weights, bias)
        for (weights, bias), before in zip(layers, ("input", *layers.activations), strict=False)
    ]
    return replace(layers, pairs=tuple(pairs), activations=("step",) * len(pairs))


def harden(layers: Layers, rows: ArrayLike | None = None) -> Network:
    """Step neurons with small whole weights, each firing as its z > 0 on the 0/1 `rows`, or on every row.

    A network that leans on values between 0 and 1 changes its function here: `verify` the result.
    """
    values = table_features(len(layers.inputs)) if rows is None else np.asarray(rows, float)
    names, first_source = UniqueNames(layers.inputs), 0
    neurons: list[Neuron] = []
    for (weights, bias), units in zip(with_steps(layers), layers.names, strict=True):
        fired = step(values @ weights.T + bias)
        for name, unit_weights, fires in zip(units, weights, fired.T > 0, strict=True):
            whole, whole_bias = _small_whole_numbers(unit_weights, values, fires)
            neurons.append(Neuron(names.claim(name), whole_bias, tuple(enumerate(whole, first_source))))
        first_source, values = first_source + values.shape[1], fired
    outputs = tuple(range(first_source, first_source + len(layers.outputs)))
    return Network(layers.inputs, layers.outputs, outputs, tuple(neurons))


def _small_whole_numbers(weights: Floats, rows: Floats, fires: NDArray[np.bool_]) -> tuple[list[int], int]:
    """The coarsest rounding of the weights that still tells the rows apart, with a bias in the gap."""
    if fires.all() or not fires.any():
        return [0] * len(weights), 1 if fires.any() else -1
    for whole in _roundings(weights):
        sums = rows @ whole if whole.dtype == float else rows.astype(int) @ whole
        highest_silent, lowest_firing = int(sums[~fires].max()), int(sums[fires].min())
        if highest_silent < lowest_firing:
            break
    spacing = 2 if lowest_firing - highest_silent == 1 else 1  # leaves room for a whole bias with no tie
    return [spacing * int(each) for each in whole], -(spacing * (highest_silent + lowest_firing) // 2)


def _roundings(weights: Floats) -> Iterator[NDArray[Any]]:
    for largest in (*range(1, 16), *(2**power for power in range(4, 40))):
        yield np.round(weights.astype(float) / np.abs(weights).max() * largest)
    # Rows that only the last bits tell apart need all the bits, and so Python's integers.
    exponent = np.frexp(np.abs(weights).max())[1]
    yield np.array([*map(int, np.ldexp(weights.astype(float), 80 - exponent))], object)
