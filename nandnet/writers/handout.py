"""Truth tables for handouts, as CSV, Markdown or LaTeX."""

from __future__ import annotations

from pathlib import Path

from nandnet.ir.function import BooleanFunction


def write(function: BooleanFunction, path: Path) -> None:
    function.truth_table().save(path)
