"""The search for fewer NANDs, and for shallower ones. docs/optimisation.md describes the method."""

from __future__ import annotations

from dataclasses import replace

from nandnet.ir.circuit import Circuit
from nandnet.ir.nand import NandGraph
from nandnet.ir.objective import Objective
from nandnet.passes.lowering import keep_nands, lower
from nandnet.synthesis.balancing import Nands
from nandnet.synthesis.naming import with_names_of
from nandnet.synthesis.shaping import Shaper
from nandnet.synthesis.specification import Specification

TABLED_INPUTS = 3
MAX_RETRIED_GATES = 250  # up to this, a bound is refused only if the search for least depth misses it too


def best_nands(circuit: Circuit, objective: Objective) -> Nands:
    """The best graph found. It is `lower(circuit)` unless it ranks better. Wide NANDs come as a Circuit."""
    lowered = lower(circuit)
    if lowered.gate_count == 0:
        return lowered
    shaper = Shaper(objective, lowered)
    if objective.effort > 0:
        _offer_searched(Specification.of(circuit), lowered, shaper)
    elif objective.minds_depth:
        shaper.balanced(shaper.best)
    best = shaper.best
    if objective.max_depth and best.depth > objective.max_depth and lowered.gate_count <= MAX_RETRIED_GATES:
        return best_nands(circuit, replace(objective, max_depth=None, minimize="depth"))
    if best is lowered:
        return lowered
    named = with_names_of(lowered, best.to_circuit())
    return named if shaper.fanin > 2 else keep_nands(named)


def _offer_searched(specification: Specification, lowered: NandGraph, shaper: Shaper) -> None:
    """The searches are imported late, since the annealer is slow to load and the table may be enough."""
    known = [lowered]
    if len(specification.used_inputs) <= TABLED_INPUTS:
        from nandnet.synthesis.small import smallest_circuit

        known.append(smallest_circuit(specification, lowered))
        if not shaper.wants_shallower_than(shaper.offer(known[-1])) and shaper.fanin == 2:
            return
    from nandnet.synthesis.search import search

    search(specification, shaper, known)
