"""Pictures. Unless a view is given, a circuit is drawn as written and a network as a network."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from nandnet.drawing import draw, own_view
from nandnet.ir.function import BooleanFunction


def write(function: BooleanFunction, path: Path, view: str | None = None, **options: Any) -> None:
    draw(function, view or own_view(function), **options).save(path)
