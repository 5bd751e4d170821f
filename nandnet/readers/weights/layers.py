"""A model from a list of layers, which is what most files of weights come down to."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nandnet.base.errors import NandnetError
from nandnet.base.exact import Number, exact_number
from nandnet.base.options import settled
from nandnet.base.text import count
from nandnet.ir.layers import Layers
from nandnet.ir.model import Conventions, Model
from nandnet.ir.model_builder import HIDDEN_ACTIVATIONS, ModelBuilder, Weights, binary_value, build_model
from nandnet.ir.sums import Sum
from nandnet.readers.options import ReadOptions

Pair = tuple[Any, NDArray[Any]]  # the weights are an array or SparseRows

MAX_TERMS_PER_GATE = 2
MAX_BYTES_PER_GATE = 300  # of arrays, zeros included
SYNONYMS = {"heaviside": "step", "threshold": "step", "logistic": "sigmoid", "linear": "identity"}


class SparseRows:
    """SciPy's compressed sparse rows, with as much of an array's manner as layers need."""

    ndim = 2

    def __init__(self, data: NDArray[Any], indices: NDArray[Any], indptr: NDArray[Any], shape: Any) -> None:
        arrays = map(np.asarray, (indices, indptr, shape))
        is_whole = all(each.ndim == 1 and each.dtype.kind in "iu" for each in arrays)
        if not (
            is_whole
            and (len(shape), len(indptr) - 1, np.shape(data)) == (2, shape[0], indices.shape)
            and ((indices >= 0) & (indices < shape[1])).all()
            and (indptr[:-1] <= indptr[1:]).all()
            and (indptr[0], indptr[-1]) == (0, len(data))
        ):
            raise NandnetError("a sparse matrix is damaged")
        self.shape, self.size = (int(shape[0]), int(shape[1])), int(shape[0])
        self._data, self._columns, self._starts = data.copy(), indices.copy(), indptr.copy()

    def sums(self, builder: ModelBuilder, values: list[Sum], bias: Iterable[Any]) -> list[Sum]:
        builder.foresee(len(self._data) + self.shape[0])
        entries = zip(self._data.tolist(), self._columns.tolist(), strict=True)
        parts = [(binary_value(weight), values[at]) for weight, at in entries]
        rows = zip(pairwise(self._starts.tolist()), bias, strict=True)
        return [builder.add(parts[start:stop], binary_value(b)) for (start, stop), b in rows]


def from_layers(
    layers: Iterable[tuple[ArrayLike, ArrayLike]],
    activation: str | Sequence[str] | None = None,
    *,
    cutoff: float | None = None,
    inputs: Sequence[str] | None = None,
    outputs: Sequence[str] | None = None,
) -> Model:
    """A model from (weights, bias) pairs, with weights of shape (out, in). Floats are taken exactly.

    `activation` is that of the hidden layers, or a list with one for each. An output is 1 where its last sum
    is above `cutoff`, by default 0. Ports without names pair by position.
    """
    initial: Sequence[int] = ()
    if isinstance(layers, Layers):
        activation, initial = activation or layers.activations, layers.initial
        inputs, outputs = inputs or layers.inputs, outputs or layers.outputs
    try:
        pairs = [(as_array(weights), as_array(bias)) for weights, bias in layers]
    except NandnetError:
        raise
    except (TypeError, ValueError):
        raise NandnetError("the layers must be pairs, as in [(W1, b1), (W2, b2)]") from None
    if problem := misfit(pairs):
        is_turned = not misfit(transposed(pairs))
        raise NandnetError(problem, hint="weights have shape (out, in): pass W.T" if is_turned else None)
    if activation is None and len(pairs) > 1:
        raise NandnetError("the hidden layers' activation is not given", hint='add, say, activation="relu"')
    options = settled(ReadOptions, {"cutoff": cutoff})
    return model_of(stacked(pairs, activation, inputs, outputs, initial), options)


def model_of(weights: Weights, options: ReadOptions, usual_cutoff: Number = 0) -> Model:
    cutoff = usual_cutoff if options["cutoff"] is None else exact_number(options["cutoff"])
    return build_model(weights, MAX_TERMS_PER_GATE * options["max_gates"], Conventions(cutoff))


def as_array(values: Any) -> Any:
    """A copy, so that later training does not change the model."""
    if isinstance(values, SparseRows):
        return values
    if hasattr(values, "tocsr"):
        rows = values.tocsr()
        return SparseRows(rows.data, rows.indices, rows.indptr, rows.shape)
    if hasattr(values, "detach"):  # a tensor, which may be of a type that NumPy lacks
        values = values.detach().cpu().double().numpy()
    # In a list, NumPy would round long integers that stand beside floats.
    array = np.array(values, None if isinstance(values, np.ndarray) else object)
    if array.dtype.kind not in "biufO":
        raise NandnetError(f"weights must be numbers, not values of type {array.dtype}")
    if array.ndim > 2:
        raise NandnetError(f"a layer's numbers have at most two dimensions, not {array.ndim}")
    if array.dtype == object and any(isinstance(each, list | tuple | np.ndarray) for each in array.flat):
        raise NandnetError("the rows of a matrix must all have the same length")
    if array.dtype == object and any(isinstance(each, str | dict | None) for each in array.flat):
        raise NandnetError("weights must be numbers")
    return array


def transposed(pairs: Sequence[Pair]) -> list[Pair]:
    """Sparse rows say which way they lie."""
    return [(weights if isinstance(weights, SparseRows) else weights.T, bias) for weights, bias in pairs]


def misfit(pairs: Sequence[Pair]) -> str | None:
    """Why the layers do not join up as (out, in). A vector of weights is one neuron, or reads one."""
    width = None
    for number, (weights, bias) in enumerate(pairs, 1):
        if not weights.size or bias.size not in (1, *bias.shape):
            return f"layer {number} needs a matrix and a vector, not shapes {weights.shape} and {bias.shape}"
        units, reads = _matrix(weights, bias).shape
        has = f"layer {number} has weights of shape {weights.shape}"
        if units != bias.size:
            return f"{has}, but {count(bias.size, 'bias', 'biases')}"
        if width not in (None, reads):
            return f"{has}, but the layer before it has {count(width or 0, 'neuron')}"
        width = units
    return None if pairs else "there are no layers"


def _matrix(weights: Any, bias: NDArray[Any]) -> Any:
    return weights if weights.ndim == 2 else weights.reshape((1, -1) if bias.size == 1 else (-1, 1))


def stacked(pairs: Sequence[Pair], activation: Any, inputs: Any, outputs: Any, initial: Any) -> Weights:
    """`activation` is one name for all the hidden layers, or a list, which may go on to the last layer."""
    given = activation if isinstance(activation, list | tuple) else [activation] * (len(pairs) - 1)
    if len(given) not in (len(pairs) - 1, len(pairs)):
        raise NandnetError(f"{count(len(given), 'activation')} do not suit {count(len(pairs), 'layer')}")
    names = [*map(_activation_named, given), "identity"]

    def run(builder: ModelBuilder, values: list[Sum]) -> list[Sum]:
        for (weights, bias), name in zip(pairs, names, strict=False):
            if isinstance(weights, SparseRows):
                sums = weights.sums(builder, values, bias.flat)
            else:
                sums = builder.dense(values, _matrix(weights, bias), bias.flat)
            values = [builder.activate(name, z) for z in sums]
        return values

    return Weights(_matrix(*pairs[0]).shape[1], run, inputs, outputs, np.ravel(initial).tolist())


def _activation_named(name: Any) -> str:
    plain = str(name).strip().lower().replace("-", "_").replace(" ", "_")
    if (plain := SYNONYMS.get(plain, plain)) not in HIDDEN_ACTIVATIONS:
        hint = f"the activations are {', '.join(HIDDEN_ACTIVATIONS)}"
        raise NandnetError(f"cannot read the activation {str(name)[:40]}", hint=hint)
    return plain
