"""Writers. A format is one module with a `write(function, path, **options)`, and one row of WRITERS."""

from __future__ import annotations

import importlib
from pathlib import Path
from typing import Any

from nandnet.errors import NandnetError
from nandnet.files import StrPath
from nandnet.function import BooleanFunction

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
    **dict.fromkeys((".svg", ".png", ".pdf", ".dot"), "figure"),
}


def writer_of(path: StrPath) -> str:
    """The module that writes this extension. Commands ask early, so that no work is wasted."""
    extension = Path(path).suffix.lower()
    if extension not in WRITERS:
        hint = f"the extension picks the format: {', '.join(WRITERS)}"
        raise NandnetError(f"cannot tell which format to write {path} in", hint=hint)
    return WRITERS[extension]


def save(function: BooleanFunction, path: StrPath, **options: Any) -> None:
    importlib.import_module(f"{__name__}.{writer_of(path)}").write(function, Path(path), **options)
