"""Two ReLU models with short weights, between which a trained one lies. Short weights suit the SAT solver."""

from __future__ import annotations

import math
from dataclasses import replace
from fractions import Fraction

from nandnet.base.exact import Number, simplest
from nandnet.ir.model import Model
from nandnet.ir.network import Neuron


def can_be_bounded(model: Model) -> bool:
    """A ReLU moves no further than its sum does, but a hidden step may jump. Whole weights are short enough."""
    first = len(model.inputs)
    read = {model.curves[at - first] for sources in model.sources for at in sources if at >= first}
    return read == {"relu"} and any(type(w) is not int for each in model.neurons for _, w in each.edges)


def bounds(model: Model, bits: int) -> tuple[Model, Model]:
    """On every row, each output of the model is at least that of the first, and at most that of the second."""
    sizes: list[Number] = [1] * len(model.inputs)  # no signal is below 0, or above this
    errors: list[Number] = [0] * len(model.inputs)
    low, high = [], []
    for curve, (name, bias, edges, _) in zip(model.curves, model.neurons, strict=True):
        largest = Fraction(max([abs(weight) for _, weight in edges], default=1))  # type: ignore[type-var]
        unit = Fraction(2) ** (largest.numerator.bit_length() - largest.denominator.bit_length() - bits)
        short = {source: simplest(round(weight / unit) * unit) for source, weight in edges}
        short_bias = round(bias / unit) * unit
        error = abs(bias - short_bias)
        for source, weight in edges:
            error += (
                abs(Fraction(short[source])) * errors[source]
                + abs(Fraction(weight - short[source])) * sizes[source]
            )
        sizes.append(max(0, bias + sum(weight * sizes[source] for source, weight in edges if weight > 0)))
        errors.append(error)
        margin = math.ceil(error / unit) * unit if curve == "step" else 0
        kept = tuple([edge for edge in short.items() if edge[1]])
        low.append(Neuron(name, simplest(short_bias - margin), kept))
        high.append(Neuron(name, simplest(short_bias + margin), kept))
    return replace(model, neurons=tuple(low)), replace(model, neurons=tuple(high))
