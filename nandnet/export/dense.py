"""A network as one matrix for each layer: dense, or sparse where that would be too large."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nandnet.base.errors import LimitError, import_extra
from nandnet.base.text import count
from nandnet.export.relu import relu_layers
from nandnet.export.scaling import Scaled
from nandnet.ir.layers import Layer, Layers
from nandnet.ir.network import Neuron
from nandnet.passes.layering import layer_widths, strict_layers

MAX_DENSE_WEIGHTS = 1 << 27  # half a gigabyte of float32
MAX_UNITS = 1 << 23  # in all the layers together, pass-through neurons included

_ONLY_EDGES = "ONNX without --dense, and to_torch(), store only the edges"


class Size(NamedTuple):
    """What an export holds. Its parameters are the weights and biases that are stored."""

    layers: int
    parameters: int
    dense: bool

    @classmethod
    def of(cls, layers: Layers) -> Size:
        parameters = sum(weights.size + bias.size for weights, bias in layers)
        return cls(len(layers), parameters, isinstance(layers[0].weights, np.ndarray))


class _Rows(NamedTuple):
    """A layer as compressed sparse rows: unit k has the weights and columns from `starts[k]` to the next."""

    weights: NDArray[np.float32]
    columns: NDArray[np.int32]
    starts: NDArray[np.int32]
    bias: NDArray[np.float32]
    names: tuple[str, ...]


def dense_layers(scaled: Scaled, may_be_sparse: bool = True) -> Layers:
    network = scaled.network
    if (units := sum(layer_widths(network))) > MAX_UNITS:
        message = f"strict layers for {count(len(network.neurons), 'neuron')} would have {units:,} units"
        raise LimitError(f"{message}; the limit is {MAX_UNITS:,}", hint=_ONLY_EDGES)
    steps = strict_layers(network)
    activated = relu_layers(steps) if scaled.activation == "relu" else steps
    layers = [_rows(layer, scaled.gain) for layer in activated]
    names = tuple([layer.names for layer in layers])
    widths = [len(network.inputs), *map(len, names)]
    size, matrix = weight_count(widths), _dense
    if size > MAX_DENSE_WEIGHTS:
        too_large = f"dense layers would hold {size:,} weights ({4 * size / 1e9:,.1f} GB)"
        if not may_be_sparse:
            raise LimitError(f"{too_large}; the limit is {MAX_DENSE_WEIGHTS:,}", hint=_ONLY_EDGES)
        import_extra("scipy.sparse", "sparse", f"{too_large}, and making sparse ones")
        matrix = _sparse
    pairs = tuple([Layer(matrix(layer, widths[k]), layer.bias) for k, layer in enumerate(layers)])
    activations = (scaled.activation,) * len(pairs)
    return Layers(pairs, activations, network.inputs, names, scaled.gain, initial=network.initial)


def weight_count(widths: Iterable[int]) -> int:
    """In dense layers of these sizes."""
    return sum(before * after for before, after in pairwise(widths))


def _rows(layer: Sequence[Neuron], gain: float) -> _Rows:
    return _Rows(
        np.array([weight for unit in layer for _, weight in unit.edges], np.float32) * np.float32(gain),
        np.array([source for unit in layer for source, _ in unit.edges], np.int32),
        np.array([0, *accumulate([len(unit.edges) for unit in layer])], np.int32),
        np.array([unit.bias for unit in layer], np.float32) * np.float32(gain),
        tuple([unit.name for unit in layer]),
    )


def _dense(rows: _Rows, width: int) -> Any:
    weights = np.zeros((len(rows.bias), width), np.float32)
    weights[np.repeat(np.arange(len(weights)), np.diff(rows.starts)), rows.columns] = rows.weights
    return weights


def _sparse(rows: _Rows, width: int) -> Any:
    from scipy.sparse import csr_array

    return csr_array((rows.weights, rows.columns, rows.starts), shape=(len(rows.bias), width))
