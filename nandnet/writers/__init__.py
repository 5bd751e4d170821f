"""Writers. A format is one module with a `write(function, path, **options)`, and one row of WRITERS."""

from __future__ import annotations

import importlib
import inspect
from pathlib import Path
from typing import Any

from nandnet.base.errors import NandnetError
from nandnet.base.files import StrPath, extension_of
from nandnet.ir.function import BooleanFunction

WRITERS = {
    ".json": "saved",
    ".npz": "npz",
    ".onnx": "onnx",
    ".logic": "logic",
    ".v": "verilog",
    ".blif": "blif",
    ".bench": "bench",
    **dict.fromkeys((".aig", ".aag"), "aiger"),
    **dict.fromkeys((".csv", ".md", ".tex"), "handout"),
    **dict.fromkeys((".svg", ".png", ".pdf", ".tikz", ".dot"), "figure"),
}


def writer_of(path: StrPath) -> str:
    """The module that writes this extension. Commands ask early, so that no work is wasted."""
    return WRITERS[extension_of(path, WRITERS, "a circuit or network")]


def save(function: BooleanFunction, path: StrPath, **options: Any) -> Any:
    """Returns what the writer does: for layers, their size."""
    write = importlib.import_module(f"{__name__}.{writer_of(path)}").write
    try:
        inspect.signature(write).bind(function, path, **options)
    except TypeError as error:
        raise NandnetError(f"saving as {Path(path).suffix} {error}") from None
    return write(function, Path(path), **options)
