"""The search for fewer NANDs. docs/optimisation.md describes the method."""

from __future__ import annotations

from nandnet.ir.circuit import Circuit
from nandnet.ir.nand import NandGraph
from nandnet.ir.objective import Objective
from nandnet.passes.lowering import lower
from nandnet.synthesis.naming import with_names_of
from nandnet.synthesis.specification import Specification

TABLED_INPUTS = 3


def best_nands(circuit: Circuit, objective: Objective) -> NandGraph:
    """The best graph found at effort 1 or 2. It is `lower(circuit)` unless it ranks better."""
    lowered = lower(circuit)
    if lowered.gate_count == 0:
        return lowered
    specification = Specification.of(circuit)
    if len(specification.used_inputs) <= TABLED_INPUTS:
        from nandnet.synthesis.small import smallest_circuit

        found = smallest_circuit(specification, lowered, objective)
    else:
        from nandnet.synthesis.search import searched_circuit

        found = searched_circuit(specification, lowered, objective)
    if objective.rank(found.gate_count, found.depth) < objective.rank(lowered.gate_count, lowered.depth):
        return with_names_of(lowered, found)
    return lowered
