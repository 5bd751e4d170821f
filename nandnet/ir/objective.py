"""What a search for a better network looks for. Both searches take it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

Basis = Literal["nand", "threshold"]


@dataclass(frozen=True)
class Objective:
    """A bound of None is the basis's own."""

    basis: Basis = "nand"
    effort: int = 1
    max_fanin: int | None = None
    max_weight: int | None = None

    def rank(self, size: int, depth: int) -> tuple[int, ...]:
        """Of two networks, the one with the lower rank is the better."""
        return size, depth
