"""The search for fewer NANDs. docs/optimisation.md describes the method."""

from __future__ import annotations

from nandnet.circuit import Circuit
from nandnet.lowering import lower
from nandnet.nand import NandGraph
from nandnet.synthesis.naming import with_names_of
from nandnet.synthesis.specification import Specification

TABLED_INPUTS = 3


def fewest_nands(circuit: Circuit, effort: int) -> NandGraph:
    """The smallest graph found at effort 1 or 2. It is `lower(circuit)` unless it is smaller or shallower."""
    lowered = lower(circuit)
    if lowered.gate_count == 0:
        return lowered
    specification = Specification.of(circuit)
    if len(specification.used_inputs) <= TABLED_INPUTS:
        from nandnet.synthesis.small import smallest_circuit

        found = smallest_circuit(specification, lowered)
    else:
        from nandnet.synthesis.search import searched_circuit

        found = searched_circuit(specification, lowered, effort)
    if (found.gate_count, found.depth) < (lowered.gate_count, lowered.depth):
        return with_names_of(lowered, found)
    return lowered
