"""A second opinion on a model: one row at a time, in fractions, with no floats and no matrices."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Context
from fractions import Fraction

from nandnet.base.exact import Number
from nandnet.ir.model import Model

_DIGITS = Context(prec=60)
MAX_EXPONENT = 500  # past it, a sigmoid is 0 or 1 to far more digits than are kept


def model_values(model: Model, row: Sequence[int]) -> list[Number]:
    """Every signal's value. Only a sigmoid is rounded."""
    values: list[Number] = list(row)
    for curve, (_, bias, edges, _) in zip(model.curves, model.neurons, strict=True):
        z = bias + sum(weight * values[source] for source, weight in edges if values[source])
        values.append(int(z > 0) if curve == "step" else max(z, 0) if curve == "relu" else _sigmoid(z))
    return values


def _sigmoid(z: Number) -> Fraction:
    z = max(-MAX_EXPONENT, min(z, MAX_EXPONENT))
    power = _DIGITS.exp(_DIGITS.divide(-z.numerator, z.denominator))
    return Fraction(_DIGITS.divide(1, _DIGITS.add(1, power)))
