"""ONNX models. The default is ReLU, which is exact on 0/1 rows and which network verifiers accept."""

from __future__ import annotations

from pathlib import Path

from nandnet.base.errors import import_extra
from nandnet.base.files import write_file
from nandnet.export.dense import Size
from nandnet.export.scaling import scale
from nandnet.ir.function import BooleanFunction


def require_onnx() -> None:
    import_extra("onnx", "onnx", "writing .onnx")


def write(
    function: BooleanFunction,
    path: Path,
    activation: str = "relu",
    gain: float | None = None,
    dense: bool | None = None,
) -> Size:
    """`dense` asks for plain Gemm layers, or for edges only. By default the network's size decides."""
    require_onnx()
    from nandnet.export.onnx_model import onnx_model

    model, size = onnx_model(scale(function, activation, gain), dense)
    write_file(path, model.SerializeToString())
    return size
