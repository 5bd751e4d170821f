"""Spending a budget of work on the annealer: which graphs, for how long, and how boldly."""

from __future__ import annotations

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import NamedTuple

from nandnet.base.progress import progress_bar
from nandnet.ir.nand import NandGraph
from nandnet.passes.lowering import lower
from nandnet.synthesis.annealer.run import MAX_GATES, reordered
from nandnet.synthesis.balancing import Nands
from nandnet.synthesis.graph import Graph
from nandnet.synthesis.parts import joined, split
from nandnet.synthesis.shaping import Shaper
from nandnet.synthesis.specification import Specification
from nandnet.synthesis.starts import adder_starts, fresh_starts, two_level_starts
from nandnet.synthesis.walks import Job, Runner

LANES = 2  # walks at a time
PART_GATES = 2000
RACE_SHARE = 0.25  # of the work, for choosing among several starts
HOPELESS = 4  # a start this many times larger than the smallest is not tried
MARGIN = 0.1  # at first, a walk goes on from its own end if that is within this share of the best
FEW_GATES = 200  # so few cool quickly enough that caution never pays
BOLD_WORK_PER_GATE = 500_000
DEPTH_SHARE = 0.5  # of what is left of twice the work; balancing takes the rest
MAX_BALANCED_STARTS = 2
OUT_OF_REACH = 1.5  # no walk is expected to make a balanced graph this many times shallower
MAX_REFUSAL_WORK = 2e8
MAX_TIMED_INPUTS = 2 * MAX_GATES  # so that they fit in a window


class Budget(NamedTuple):
    """Work is for each lane, in the annealer's steps. The diagram's steps are a thousand times slower."""

    per_gate: float
    max_whole: float  # for a graph that is searched whole; past that size, it grows as the square root
    max_in_parts: float
    cycles: int  # of heating and cooling
    diagram_steps_per_gate: int
    max_diagram_steps: int


BUDGETS = {1: Budget(5e6, 3e9, 14e9, 3, 30, 150_000), 2: Budget(1.5e8, 48e9, 150e9, 6, 300, 500_000)}


def search(specification: Specification, shaper: Shaper, known: Sequence[NandGraph]) -> None:
    """Offer the shaper the smallest graph that can be found, and then shallower ones if it wants them."""
    lowered, objective, budget = known[0], shaper.objective, BUDGETS[shaper.objective.effort]
    steps = min(5000 + budget.diagram_steps_per_gate * lowered.gate_count, budget.max_diagram_steps)
    built = [*known, *fresh_starts(specification, lowered, steps)]
    has_diagram = len(built) > len(known)
    without_adders = min(built, key=lambda graph: graph.gate_count)
    built += adder_starts(specification, without_adders, steps)
    distinct = {(each.left, each.right, each.output_signals): each for each in built}.values()
    starts = sorted(map(Graph.from_nands, distinct), key=lambda graph: graph.cost)
    smallest, cares = starts[0], specification.cares
    hopeful = [each for each in starts if each.cost <= HOPELESS * smallest.cost]
    work = min(budget.per_gate * Graph.from_nands(without_adders).cost, budget.max_whole)
    work = min(work * max(1, len(smallest.fanins) / MAX_GATES) ** 0.5, budget.max_in_parts)

    shallow: list[Nands] = []
    if shaper.minds_depth or shaper.fanin > 2:
        covers = two_level_starts(specification, lowered, steps) if has_diagram else ()
        shallow = _balanced_starts(shaper, [*distinct, *covers])
    if objective.max_depth and shaper.best.depth > OUT_OF_REACH * objective.max_depth + 2:
        work = min(work, MAX_REFUSAL_WORK)
    size_work = work / 2 if objective.minimize == "depth" else work
    depth_work = DEPTH_SHARE * (2 * work - size_work) if shaper.minds_depth else 0

    with (
        progress_bar("Searching for fewer gates", LANES * (size_work + depth_work)) as report,
        ThreadPoolExecutor(LANES) as pool,
    ):
        runner = Runner(pool, report, shaper.fanin)
        try:
            if len(smallest.fanins) > MAX_GATES:
                best = _search_in_parts(runner, shaper, smallest, size_work, budget.cycles)
            else:
                best = _search_whole(runner, shaper, hopeful, cares, size_work, budget.cycles)
            found = shaper.offer(best.to_nands(lowered.inputs, lowered.outputs))
            if shaper.wants_shallower_than(found) and len(lowered.inputs) <= MAX_TIMED_INPUTS:
                if shaper.wants_shallower_than(shaper.best) or found.depth <= 2 * shaper.best.depth:
                    shallow.append(shaper.balanced(found))
                _search_shallow(runner, shaper, shallow, cares, depth_work, budget.cycles)
        finally:
            runner.stopped.set()
            pool.shutdown(cancel_futures=True)


def _balanced_starts(shaper: Shaper, starts: Sequence[Nands]) -> list[Nands]:
    """Balancing is slow, so it is kept for the starts that are both small and shallow."""
    promising = sorted(map(shaper.offer, starts), key=lambda graph: len(graph.sources) * graph.depth)
    limit = HOPELESS * min(len(graph.sources) for graph in promising)
    hopeful = [graph for graph in promising[:MAX_BALANCED_STARTS] if len(graph.sources) <= limit]
    return [*map(shaper.balanced, hopeful), shaper.best]


def _search_shallow(
    runner: Runner, shaper: Shaper, starts: list[Nands], cares: Sequence[int], work: float, cycles: int
) -> None:
    """Walk under a bound on depth, and balance what is still too deep. The last walks only remove gates."""
    leaders, balancing_pays = sorted(dict.fromkeys(starts), key=shaper.rank), True
    for cycle in range(cycles + 1):
        jobs = []
        for lane, leader in enumerate((leaders * LANES)[:LANES]):
            graph = Graph.from_nands(lower(leader.to_circuit()))
            step = 0 if cycle == cycles else 1 + leader.depth // 16
            bound = graph.depth * shaper.aim(leader.depth, step) // max(1, leader.depth)  # in two-input NANDs
            is_bold = lane == 0 or cycle == 0
            jobs.append(Job(graph, work / (cycles + 1), is_bold, max_depth=max(1, bound)))
        ends = [shaper.offer(end.to_nands(leader.inputs, leader.outputs)) for end in runner.walk(jobs, cares)]
        if balancing_pays and cycle < cycles:
            end = min(ends, key=shaper.rank)
            ends.append(shaper.balanced(end))
            balancing_pays = ends[-1] is not end
        leaders = [shaper.best] if cycle else sorted(ends, key=shaper.rank)


def _search_whole(
    runner: Runner, shaper: Shaper, starts: list[Graph], cares: Sequence[int], work: float, cycles: int
) -> Graph:
    """Race the starts, and then walk on from the leaders again and again.

    The last lane is cautious for as long as that pays, since heat spoils a regular structure.
    """
    size = cache(shaper.size)

    def rank(graph: Graph) -> tuple[int, int]:
        return size(graph), graph.depth

    leaders = [each for each in starts if len(each.fanins) <= MAX_GATES]
    if len(leaders) > 1:
        share = RACE_SHARE * work / math.ceil(len(leaders) / LANES)
        ends = runner.walk([Job(graph, share, is_bold=True) for graph in leaders], cares)
        leaders = sorted((min(pair, key=rank) for pair in zip(leaders, ends, strict=True)), key=rank)
        work *= 1 - RACE_SHARE
    best, caution_pays = leaders[0], len(leaders[0].fanins) > FEW_GATES
    leaders = (leaders * LANES)[:LANES]
    for cycle in range(cycles):
        jobs = [Job(graph, work / cycles, is_bold=True) for graph in leaders]
        if caution_pays:
            jobs[-1] = Job(best, work / cycles, is_bold=False)
        ends = runner.walk(jobs, cares)
        best = min(best, *ends, key=rank)
        caution_pays = size(ends[0]) > size(best) * 1.01 and len(best.fanins) > FEW_GATES
        margin = MARGIN * (1 - (cycle + 1) / cycles) ** 2
        leaders = [end if size(end) <= size(best) * (1 + margin) else best for end in ends]
    return best


def _search_in_parts(runner: Runner, shaper: Shaper, graph: Graph, work: float, cycles: int) -> Graph:
    """Each cycle cuts the graph in other places. Every other one is bold, if there is time to cool."""
    for cycle in range(cycles):
        graph = reordered(graph, cycle)
        gates = len(graph.fanins)
        pieces = LANES * (gates // (LANES * PART_GATES) + 1)
        shift = (0, 0.4, -0.3)[cycle % 3]
        parts = split(graph, [0, *(int((at + shift) * gates / pieces) for at in range(1, pieces)), gates])
        is_bold = cycle % 2 == 1 and LANES * work / cycles > BOLD_WORK_PER_GATE * gates
        ends = runner.walk([Job(part.graph, LANES * work / cycles / pieces, is_bold) for part in parts])
        better = [
            part if shaper.size(part.graph) < shaper.size(end) else part._replace(graph=end)
            for part, end in zip(parts, ends, strict=True)
        ]
        graph = joined(graph, better)
    return graph
