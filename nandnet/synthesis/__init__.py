"""The search for fewer NANDs."""

from __future__ import annotations

from nandnet.circuit import Circuit
from nandnet.lowering import lower
from nandnet.nand import NandGraph


def fewest_nands(circuit: Circuit, effort: int) -> NandGraph:
    """A graph no larger than `lower(circuit)`. There is no search yet, so it is that graph."""
    return lower(circuit)
