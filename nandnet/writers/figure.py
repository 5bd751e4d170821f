"""Pictures, in the default view."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from nandnet.drawing import draw
from nandnet.function import BooleanFunction


def write(function: BooleanFunction, path: Path, **options: Any) -> None:
    draw(function, **options).save(path)
