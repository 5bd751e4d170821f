"""Dense layers as NumPy arrays, which load without pickle."""

from __future__ import annotations

import io
from pathlib import Path
from typing import Any

import numpy as np

from nandnet.export.layers import Layers, dense_layers
from nandnet.export.scaling import scale
from nandnet.files import StrPath, write_file
from nandnet.function import BooleanFunction


def write(function: BooleanFunction, path: Path, activation: str = "step", gain: float | None = None) -> None:
    write_layers(dense_layers(scale(function, activation, gain)), path)


def write_layers(layers: Layers, path: StrPath) -> None:
    arrays: dict[str, Any] = {
        "inputs": np.array(layers.inputs, str),
        "outputs": np.array(layers.outputs, str),
        "activations": np.array(layers.activations, str),
        "gain": np.array(layers.gain),
    }
    for k, ((weights, bias), names) in enumerate(zip(layers, layers.names, strict=True)):
        arrays |= {f"weights_{k}": weights, f"bias_{k}": bias, f"names_{k}": np.array(names, str)}
    archive = io.BytesIO()
    np.savez_compressed(archive, **arrays)
    write_file(path, archive.getvalue())
