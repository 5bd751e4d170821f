"""What a search for a better network looks for. Both searches take it."""

from __future__ import annotations

from dataclasses import dataclass
from numbers import Integral
from typing import Literal

from nandnet.base.errors import NandnetError
from nandnet.base.limits import MAX_GATES

Basis = Literal["nand", "nor", "threshold"]
Measure = Literal["neurons", "depth"]

# To be shallower, a network may have this many times the neurons of the smallest one found, plus a few.
GROWTH, FREE_NEURONS = 4, 256


@dataclass(frozen=True)
class Objective:
    """A bound of None on fan-in or weight is the basis's own."""

    basis: Basis = "nand"
    effort: int = 1
    max_fanin: int | None = None
    max_weight: int | None = None
    max_depth: int | None = None
    minimize: Measure = "neurons"
    layered: bool = False  # so that the size includes the neurons that pass a value on
    max_layered: int = MAX_GATES  # the limit on that size

    def __post_init__(self) -> None:
        for what, bound, least in (
            ("fan-in", self.max_fanin, 2),
            ("weight", self.max_weight, 2),
            ("depth", self.max_depth, 1),
        ):
            if bound is not None and not (isinstance(bound, Integral) and bound >= least):
                hint = "even AND needs a neuron with two inputs, and weights of 2 if its sum is never to be 0"
                hint = hint if what != "depth" else "a depth counts the neurons on the longest path"
                message = f"the bound on {what} must be a whole number of {least} or more, not {bound!r}"
                raise NandnetError(message, hint=hint)

    @property
    def minds_depth(self) -> bool:
        return self.max_depth is not None or self.minimize == "depth"

    def rank(self, size: int, depth: int, smallest: int | None = None) -> tuple[int, ...]:
        """Of two networks, the one with the lower rank is the better. `smallest` is the least size found."""
        too_deep = max(0, depth - self.max_depth) if self.max_depth else 0
        if self.minimize == "neurons":
            return too_deep, size, depth
        too_large = 0 if smallest is None else max(0, size - GROWTH * smallest - FREE_NEURONS)
        return too_deep, too_large, depth, size
