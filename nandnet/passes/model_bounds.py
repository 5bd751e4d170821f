"""Two ReLU models between which a trained one lies, with weights short enough for the SAT solver."""

from __future__ import annotations

import math
from dataclasses import replace
from fractions import Fraction

from nandnet.base.exact import Number, simplest
from nandnet.ir.model import Model
from nandnet.ir.network import Neuron


def can_be_bounded(model: Model) -> bool:
    """A ReLU moves no further than its sum does, but a hidden step may jump. Whole weights stay."""
    first = len(model.inputs)
    read = {model.curves[at - first] for sources in model.sources for at in sources if at >= first}
    return read == {"relu"} and not model.has_whole_weights


def bounds(model: Model, bits: int) -> tuple[Model, Model]:
    """On every row, the first is 1 only where the model is, and the model only where the second is."""
    sizes: list[Number] = [1] * len(model.inputs)  # no signal is below 0, or above this
    errors: list[Number] = [0] * len(model.inputs)
    low, high = [], []
    for curve, (name, bias, edges, _) in zip(model.curves, model.neurons, strict=True):
        unit = _power_of_two_near(max([max(weight, -weight) for _, weight in edges], default=1)) / 2**bits
        short = {source: round(weight / unit) * unit for source, weight in edges}
        short_bias = round(bias / unit) * unit
        error = abs(bias - short_bias)
        for source, weight in edges:
            error += abs(short[source]) * errors[source] + abs(weight - short[source]) * sizes[source]
        sizes.append(max(0, bias + sum(weight * sizes[source] for source, weight in edges if weight > 0)))
        errors.append(error)
        margin = math.ceil(error / unit) * unit if curve == "step" else 0
        kept = tuple([(source, simplest(weight)) for source, weight in short.items() if weight])
        low.append(Neuron(name, simplest(short_bias - margin), kept))
        high.append(Neuron(name, simplest(short_bias + margin), kept))
    return replace(model, neurons=tuple(low)), replace(model, neurons=tuple(high))


def _power_of_two_near(number: Number) -> Fraction:
    return Fraction(2) ** (number.numerator.bit_length() - number.denominator.bit_length())
