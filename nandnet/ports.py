"""Choosing outputs by name."""

from __future__ import annotations

from collections.abc import Sequence

from nandnet.errors import NandnetError, did_you_mean
from nandnet.text import list_names


def output_places(outputs: Sequence[str], chosen: str | Sequence[str]) -> list[int]:
    """Where the chosen names stand among the outputs, in the outputs' own order."""
    names = [chosen] if isinstance(chosen, str) else chosen
    for name in names:
        if name not in outputs:
            hint = did_you_mean(str(name), outputs) or f"the outputs are {list_names(outputs)}"
            raise NandnetError(f"there is no output {name}", hint=hint)
    return [place for place, name in enumerate(outputs) if name in names]
