"""Layers as NumPy arrays, which load without pickle."""

from __future__ import annotations

from pathlib import Path

from nandnet.export.dense import Size, dense_layers
from nandnet.export.scaling import scale
from nandnet.ir.function import BooleanFunction


def write(function: BooleanFunction, path: Path, activation: str = "step", gain: float | None = None) -> Size:
    layers = dense_layers(scale(function, activation, gain))
    layers.save(path)
    return Size.of(layers)
