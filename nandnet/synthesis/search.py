"""Spending a budget of work on the annealer: which graphs, for how long, and how hot.

Every job is a function of its graph and its seed, and results are taken in a fixed order, so the
outcome does not depend on the number of cores.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from functools import partial
from itertools import count
from threading import Event
from typing import NamedTuple

from nandnet.base.progress import progress_bar
from nandnet.ir.nand import NandGraph
from nandnet.ir.objective import Objective
from nandnet.synthesis.annealer.run import MAX_GATES, Phase, anneal, reordered
from nandnet.synthesis.graph import Graph
from nandnet.synthesis.parts import joined, split
from nandnet.synthesis.specification import Specification
from nandnet.synthesis.starts import fresh_starts

LANES = 2  # walks at a time
MAX_PHASE_WORK = 100_000_000  # Ctrl-C is noticed between phases
PART_GATES = 2000
RACE_SHARE = 0.25  # of the work, for choosing among several starts
HOPELESS = 4  # a start this many times larger than the smallest is not tried
MARGIN = 0.1  # at first, a walk goes on from its own end if that is within this share of the best
FEW_GATES = 200  # so few cool quickly enough that caution never pays
COLDEST, HOTTEST, CAUTIOUS_HEAT = 0.2, 0.7, 0.8
BOLD_WORK_PER_GATE = 500_000


class Budget(NamedTuple):
    """Work is for each lane, in the annealer's steps. The diagram's steps are a thousand times slower."""

    per_gate: float
    max_whole: float  # for a graph that is searched whole; past that size, it grows as the square root
    max_in_parts: float
    cycles: int  # of heating and cooling
    diagram_steps_per_gate: int
    max_diagram_steps: int


BUDGETS = {1: Budget(5e6, 3e9, 14e9, 3, 30, 150_000), 2: Budget(1.5e8, 48e9, 150e9, 6, 300, 500_000)}


def searched_circuit(specification: Specification, lowered: NandGraph, objective: Objective) -> NandGraph:
    budget = BUDGETS[objective.effort]
    steps = min(5000 + budget.diagram_steps_per_gate * lowered.gate_count, budget.max_diagram_steps)
    built = [lowered, *fresh_starts(specification, lowered, steps)]
    distinct = {(each.left, each.right, each.output_signals): each for each in built}.values()
    starts = sorted(map(Graph.from_nands, distinct), key=lambda graph: graph.cost)
    smallest = starts[0]
    work = min(budget.per_gate * smallest.cost, budget.max_whole)
    work = min(work * max(1, len(smallest.fanins) / MAX_GATES) ** 0.5, budget.max_in_parts)
    with progress_bar("Searching for fewer NANDs", LANES * work) as report, ThreadPoolExecutor(LANES) as pool:
        runner = _Runner(pool, report, objective)
        try:
            if len(smallest.fanins) > MAX_GATES:
                best = _search_in_parts(runner, smallest, work, budget.cycles)
            else:
                hopeful = [each for each in starts if each.cost <= HOPELESS * smallest.cost]
                best = _search_whole(runner, hopeful, specification.cares, work, budget.cycles)
        finally:
            runner.stopped.set()
            pool.shutdown(cancel_futures=True)
    return best.to_nands(lowered.inputs, lowered.outputs)


def _search_whole(
    runner: _Runner, starts: list[Graph], cares: Sequence[int], work: float, cycles: int
) -> Graph:
    """Race the starts, and then walk on from the leaders again and again.

    The last lane is cautious for as long as that pays, since heat spoils a regular structure.
    """
    rank = partial(Graph.rank, objective=runner.objective)
    leaders = [each for each in starts if len(each.fanins) <= MAX_GATES]
    if len(leaders) > 1:
        share = RACE_SHARE * work / math.ceil(len(leaders) / LANES)
        ends = runner.walk([_Job(graph, share, is_bold=True) for graph in leaders], cares)
        leaders = sorted((min(pair, key=rank) for pair in zip(leaders, ends, strict=True)), key=rank)
        work *= 1 - RACE_SHARE
    best, caution_pays = leaders[0], len(leaders[0].fanins) > FEW_GATES
    leaders = (leaders * LANES)[:LANES]
    for cycle in range(cycles):
        jobs = [_Job(graph, work / cycles, is_bold=True) for graph in leaders]
        if caution_pays:
            jobs[-1] = _Job(best, work / cycles, is_bold=False)
        ends = runner.walk(jobs, cares)
        best = min(best, *ends, key=rank)
        caution_pays = ends[0].cost > best.cost * 1.01 and len(best.fanins) > FEW_GATES
        margin = MARGIN * (1 - (cycle + 1) / cycles) ** 2
        leaders = [end if end.cost <= best.cost * (1 + margin) else best for end in ends]
    return best


def _search_in_parts(runner: _Runner, graph: Graph, work: float, cycles: int) -> Graph:
    """Each cycle cuts the graph in other places. Every other one is bold, if there is time to cool."""
    rank = partial(runner.objective.rank, depth=0)  # a part's depth says little about the whole's
    for cycle in range(cycles):
        graph = reordered(graph, cycle)
        gates = len(graph.fanins)
        pieces = LANES * (gates // (LANES * PART_GATES) + 1)
        shift = (0, 0.4, -0.3)[cycle % 3]
        parts = split(graph, [0, *(int((at + shift) * gates / pieces) for at in range(1, pieces)), gates])
        is_bold = cycle % 2 == 1 and LANES * work / cycles > BOLD_WORK_PER_GATE * gates
        ends = runner.walk([_Job(part.graph, LANES * work / cycles / pieces, is_bold) for part in parts])
        better = [
            part if rank(part.graph.cost) < rank(end.cost) else part._replace(graph=end)
            for part, end in zip(parts, ends, strict=True)
        ]
        graph = joined(graph, better)
    return graph


class _Job(NamedTuple):
    graph: Graph
    work: float
    is_bold: bool  # whether the whole graph is heated, or only one window at a time

    def phases(self) -> list[Phase]:
        """With more work for each gate, a bold walk can start hotter and still have time to cool.

        Its inverters are cheap at first, which lets the structure change. Every walk ends cautiously.
        """
        work_per_gate = 1 + self.work / (1 + len(self.graph.fanins))
        heat = min(max(0.2 + 0.06 * math.log2(work_per_gate / 1e5), COLDEST), HOTTEST)
        steps = max(12, math.ceil(self.work / MAX_PHASE_WORK))
        share, bold, last = int(self.work / steps), steps * 3 // 4 if self.is_bold else 0, steps // 12
        cooling = [
            Phase(share, heat + (COLDEST - heat) * step / bold, min(1, 0.5 + 0.7 * step / bold))
            for step in range(bold)
        ]
        cautious = [Phase(share, CAUTIOUS_HEAT, is_cautious=True)] * (steps - bold - last)
        return cooling + cautious + [Phase(share, 0, keeps_depth=True)] * last


class _Runner:
    """Runs walks on threads, while the main thread stays free for the progress bar and for Ctrl-C."""

    def __init__(
        self, pool: ThreadPoolExecutor, report: Callable[[float], None], objective: Objective
    ) -> None:
        self.objective, self.stopped = objective, Event()
        self._pool, self._report = pool, report
        self._seeds = count()
        self._work_done: list[int] = []

    def walk(self, jobs: Sequence[_Job], cares: Sequence[int] = ()) -> list[Graph]:
        futures = [self._pool.submit(self._walk, job, next(self._seeds), cares) for job in jobs]
        while wait(futures, timeout=0.1).not_done:
            self._report(sum(self._work_done))
        return [future.result() for future in futures]

    def _walk(self, job: _Job, seed: int, cares: Sequence[int]) -> Graph:
        graph, phases = job.graph, job.phases()
        if cares:
            return anneal(graph, phases, seed, cares, self._after_phase)
        [part] = split(graph, [0, len(graph.fanins)])  # without unused inputs and repeated outputs
        return joined(graph, [part._replace(graph=anneal(part.graph, phases, seed, (), self._after_phase))])

    def _after_phase(self, phase: Phase) -> None:
        if self.stopped.is_set():
            raise CancelledError
        self._work_done.append(phase.work)
