"""Activation functions and their derivatives. None overflows, whatever finite number it is given."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nandnet.base.errors import NandnetError

Floats = NDArray[np.floating[Any]]

LEAK = 0.01


class Activation(NamedTuple):
    """`slope` gives the derivative from the function's own value, which training has at hand."""

    name: str
    formula: str
    slope_formula: str
    function: Callable[[Floats], Floats]
    slope: Callable[[Floats], Floats]

    def __call__(self, z: ArrayLike) -> Floats:
        z = np.asarray(z)
        return self.function(z if z.dtype.kind == "f" else z.astype(float))

    def derivative(self, z: ArrayLike) -> Floats:
        """At a corner, the slope on its left. For softmax, the matrix of partial derivatives."""
        return self.slope(self(z))


def _step(z: Floats) -> Floats:
    return (z > 0).astype(z.dtype)


def _sigmoid(z: Floats) -> Floats:
    """Above and below the line, e is raised only to powers that are not positive."""
    value: Floats = np.exp(np.minimum(z, 0)) / (1 + np.exp(-np.abs(z)))
    return value


def _softmax(z: Floats) -> Floats:
    """Along the last axis. Taking the largest z from them all changes nothing, and prevents overflow."""
    with np.errstate(over="ignore"):  # a difference of minus infinity rightly gives 0
        powers: Floats = np.exp(z - z.max(axis=-1, keepdims=True))
    powers /= powers.sum(axis=-1, keepdims=True)
    return powers


def _softmax_slopes(y: Floats) -> Floats:
    return y[..., :, None] * (np.eye(y.shape[-1], dtype=y.dtype) - y[..., None, :])


step = Activation("step", "1 if z > 0, else 0", "0", _step, np.zeros_like)
sigmoid = Activation("sigmoid", "1 / (1 + exp(-z))", "y * (1 - y)", _sigmoid, lambda y: y * (1 - y))
tanh = Activation("tanh", "2 * sigmoid(2z) - 1", "1 - y^2", np.tanh, lambda y: 1 - y * y)
relu = Activation("relu", "max(z, 0)", "1 if z > 0, else 0", lambda z: np.maximum(z, 0), _step)
leaky_relu = Activation(
    "leaky_relu",
    f"max(z, {LEAK}z)",
    f"1 if z > 0, else {LEAK}",
    lambda z: np.maximum(z, LEAK * z),
    lambda y: np.maximum(_step(y), LEAK),
)
softmax = Activation(
    "softmax",
    "exp(z_i) / sum(exp(z))",
    "y_i * (1 - y_i), by its own z_i",
    _softmax,
    _softmax_slopes,
)

ACTIVATIONS = {each.name: each for each in (step, sigmoid, tanh, relu, leaky_relu, softmax)}


def activation_named(name: str, among: Collection[str] = ACTIVATIONS) -> Activation:
    """The activation of this name, which may be spelled as in "Leaky-ReLU"."""
    plain = str(name).lower().replace("-", "_").replace(" ", "_")
    if plain not in among:
        *others, last = among
        raise NandnetError(f"the activation here is {', '.join(others)} or {last}, not {name!r}")
    return ACTIVATIONS[plain]
