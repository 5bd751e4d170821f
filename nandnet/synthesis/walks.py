"""Running the annealer's walks side by side.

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

from nandnet.synthesis.annealer.run import Phase, anneal
from nandnet.synthesis.graph import Graph
from nandnet.synthesis.parts import joined, split

MAX_PHASE_WORK = 100_000_000  # Ctrl-C is noticed between phases
COLDEST, HOTTEST, CAUTIOUS_HEAT = 0.2, 0.7, 0.8
REWARD = 2  # gates, for a level


class Job(NamedTuple):
    graph: Graph
    work: float
    is_bold: bool  # whether the whole graph is heated, or only one window at a time
    max_depth: int = 0  # or no bound

    def phases(self, fanin: int) -> list[Phase]:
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
        phases = cooling + cautious + [Phase(share, 0, keeps_depth=True)] * last
        return [
            phase._replace(
                fanin=fanin, max_depth=self.max_depth, reward=REWARD if step < steps * 2 // 3 else 0
            )
            for step, phase in enumerate(phases)
        ]


class Runner:
    """Runs walks on threads, while the main thread stays free for the progress bar and for Ctrl-C."""

    def __init__(self, pool: ThreadPoolExecutor, report: Callable[[float], None], fanin: int) -> None:
        self.stopped = Event()
        self._pool, self._report, self._fanin = pool, report, fanin
        self._seeds = count()
        self._work_done: list[int] = []

    def walk(self, jobs: Sequence[Job], cares: Sequence[int] = ()) -> list[Graph]:
        futures = [self._pool.submit(self._walk, job, next(self._seeds), cares) for job in jobs]
        while wait(futures, timeout=0.1).not_done:
            self._report(sum(self._work_done))
        return [future.result() for future in futures]

    def _walk(self, job: Job, seed: int, cares: Sequence[int]) -> Graph:
        graph, phases = job.graph, job.phases(self._fanin)
        if cares:
            return anneal(graph, phases, seed, cares, self._after_phase)
        [part] = split(graph, [0, len(graph.fanins)])  # without unused inputs and repeated outputs
        return joined(graph, [part._replace(graph=anneal(part.graph, phases, seed, (), self._after_phase))])

    def _after_phase(self, phase: Phase) -> None:
        if self.stopped.is_set():
            raise CancelledError
        self._work_done.append(phase.work)
