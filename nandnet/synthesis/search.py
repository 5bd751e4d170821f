"""Spending a budget of work on the annealer: which graphs, for how long, and how hot.

Every job is a function of its graph and its seed, and results are taken in a fixed order, so the
outcome does not depend on the number of cores.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from itertools import count
from threading import Event
from typing import NamedTuple

from nandnet.nand import NandGraph
from nandnet.progress import progress_bar
from nandnet.synthesis.annealer.run import MAX_GATES, Phase, anneal, reordered
from nandnet.synthesis.graph import Graph
from nandnet.synthesis.parts import joined, split
from nandnet.synthesis.specification import Specification
from nandnet.synthesis.starts import fresh_starts

LANES = 2  # walks at a time
LONGEST_PHASE = 100_000_000  # Ctrl-C is noticed between phases
PART_GATES = 2000
RACE_SHARE = 0.25  # of the work, for choosing among several starts
HOPELESS = 4  # a start this many times larger than the smallest is not tried


class Budget(NamedTuple):
    """Work for each lane, in steps of about a nanosecond."""

    per_gate: float
    most: float  # for a graph that is searched whole
    most_in_parts: float
    cycles: int  # of heating and cooling
    diagram_steps_per_gate: int
    most_diagram_steps: int


BUDGETS = {1: Budget(5e6, 3e9, 20e9, 3, 30, 150_000), 2: Budget(1.5e8, 60e9, 150e9, 6, 300, 1_000_000)}


def searched_circuit(specification: Specification, lowered: NandGraph, effort: int) -> NandGraph:
    budget = BUDGETS[effort]
    steps = min(5000 + budget.diagram_steps_per_gate * lowered.gate_count, budget.most_diagram_steps)
    starts = [lowered, *fresh_starts(specification, lowered, steps)]
    distinct = {(each.left, each.right, each.output_signals): each for each in starts}.values()
    best = _search([Graph.from_nands(each) for each in distinct], specification.cares, budget)
    return best.to_nands(lowered.inputs, lowered.outputs)


def _search(starts: Sequence[Graph], cares: Sequence[int], budget: Budget) -> Graph:
    """The best graph that is found from any of these, which all meet the same specification."""
    starts = sorted(starts, key=lambda graph: graph.cost)
    smallest = starts[0]
    work = min(budget.per_gate * smallest.cost, budget.most)
    work = min(work * max(1, len(smallest.pins) / MAX_GATES) ** 0.5, budget.most_in_parts)
    with progress_bar("Searching for fewer NANDs", LANES * work) as report, ThreadPoolExecutor(LANES) as pool:
        runner = _Runner(pool, report)
        try:
            if len(smallest.pins) > MAX_GATES:
                return _search_in_parts(runner, smallest, work, budget.cycles)
            hopeful = [each for each in starts if each.cost <= HOPELESS * smallest.cost]
            return _search_whole(runner, hopeful, cares, work, budget.cycles)
        finally:
            runner.stopped.set()


def _rank(graph: Graph) -> tuple[int, int]:
    return graph.cost, graph.depth


def _search_whole(
    runner: _Runner, starts: list[Graph], cares: Sequence[int], work: float, cycles: int
) -> Graph:
    """Race the starts, and then heat and cool the leaders again and again."""
    leaders = [each for each in starts if len(each.pins) <= MAX_GATES]
    if len(leaders) > 1:
        share = RACE_SHARE * work / math.ceil(len(leaders) / LANES)
        ends = runner.cool([(graph, share) for graph in leaders], cares)
        leaders = sorted((min(pair, key=_rank) for pair in zip(leaders, ends, strict=True)), key=_rank)
        work *= 1 - RACE_SHARE
    best = leaders[0]
    leaders = (leaders * LANES)[:LANES]
    for cycle in range(cycles):
        ends = runner.cool([(graph, work / cycles) for graph in leaders], cares)
        best = min(best, *ends, key=_rank)
        margin = 0.1 * (1 - (cycle + 1) / cycles) ** 2
        leaders = [end if end.cost <= best.cost * (1 + margin) else best for end in ends]
    return best


def _search_in_parts(runner: _Runner, graph: Graph, work: float, cycles: int) -> Graph:
    """Each cycle cuts the graph in other places."""
    for cycle in range(cycles):
        graph = reordered(graph, cycle)
        gates = len(graph.pins)
        pieces = LANES * (gates // (LANES * PART_GATES) + 1)
        shift = (0, 0.4, -0.3)[cycle % 3]
        parts = split(graph, [0, *(int((at + shift) * gates / pieces) for at in range(1, pieces)), gates])
        ends = runner.cool([(part.graph, LANES * work / cycles / pieces) for part in parts])
        better = [
            part._replace(graph=min(end, part.graph, key=lambda each: each.cost))
            for part, end in zip(parts, ends, strict=True)
        ]
        graph = joined(graph, better)
    return graph


def _cooling(work: float, gates: int) -> list[Phase]:
    """The more work there is for each gate, the hotter it can start and still have time to cool.

    Inverters are cheap at first, which lets the structure change. The last phase also seeks less depth.
    """
    hottest = min(max(0.2 + 0.06 * math.log2((1 + work / (1 + gates)) / 1e5), 0.15), 0.7)
    coldest = 0.15
    steps = max(12, math.ceil(work / LONGEST_PHASE))
    warm = steps - steps // 12
    share = int(work / steps)
    phases = [
        Phase(share, hottest + (coldest - hottest) * step / (warm - 1), min(1, 0.5 + 0.7 * step / warm))
        for step in range(warm)
    ]
    return phases + [Phase(share, 0, keeps_depth=True)] * (steps - warm)


class _Runner:
    """Runs walks on threads, while the main thread stays free for the progress bar and for Ctrl-C."""

    def __init__(self, pool: ThreadPoolExecutor, report: Callable[[float], None]) -> None:
        self.stopped = Event()
        self._pool, self._report = pool, report
        self._seeds = count()
        self._work_done: list[int] = []

    def cool(self, jobs: Sequence[tuple[Graph, float]], cares: Sequence[int] = ()) -> list[Graph]:
        """Heat and cool each graph once, with so much work."""
        futures = [self._pool.submit(self._cool, *job, next(self._seeds), cares) for job in jobs]
        while wait(futures, timeout=0.1).not_done:
            self._report(sum(self._work_done))
        return [future.result() for future in futures]

    def _cool(self, graph: Graph, work: float, seed: int, cares: Sequence[int]) -> Graph:
        phases = _cooling(work, len(graph.pins))
        if cares:
            return anneal(graph, phases, seed, cares, self._after_phase)
        [part] = split(graph, [0, len(graph.pins)])  # without unused inputs and repeated outputs
        return joined(graph, [part._replace(graph=anneal(part.graph, phases, seed, (), self._after_phase))])

    def _after_phase(self, phase: Phase) -> None:
        if self.stopped.is_set():
            raise CancelledError
        self._work_done.append(phase.work)
