"""Looking for a row on which an output of a miter is 1, or proving that there is none.

Each round gives SAT sweeping more conflicts than the last. Outputs with few inputs are tried on every
row as soon as that is no dearer than the work already done, so neither method can waste much.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import reduce
from operator import or_

import numpy as np

from nandnet.bits.effort import Effort, OutOfEffort
from nandnet.bits.evaluation.evaluator import Evaluator
from nandnet.bits.patterns import Patterns
from nandnet.bits.program import FALSE, XOR, BitProgram
from nandnet.bits.tables import first_row, input_tables
from nandnet.ir.verdict import Method
from nandnet.proof.cones import any_output, first_failing_row, narrow_cones
from nandnet.proof.parity import merge_parities

FEW_INPUTS = 12  # their whole table is one Python int
PATTERN_ROWS = 2048
FIRST_CONFLICTS = 200
SWEEP_STEPS_PER_OPERATION = 15  # what an easy sweep costs
PATIENCE = 8  # trying every row is sure to end, so it may cost this many times the work so far
SAMPLE_BYTES = 1 << 24
MIN_XORS = 32
STUCK_STEPS_PER_OPERATION = 60  # before sums are merged
SUM_PROGRESS = 0.75  # of the operations; sums are merged again if fewer are left


@dataclass
class Finding:
    """`row` is a counterexample. Without one, the miter is proved if no output is still `open`."""

    open: int
    method: Method = "structure"  # the last that achieved something
    row: list[int] | None = None
    proved_by: Counter[Method] = field(default_factory=Counter)
    sampled_rows: int = 0


def search(program: BitProgram, effort: Effort, only_sat: bool = False, merges_sums: bool = True) -> Finding:
    """`only_sat` leaves out sampling and trying every row, so that each method can check the other."""
    state = _Search(program, effort, merges_sums)
    with suppress(OutOfEffort):
        state.run(only_sat)
    return state.finding


class _Search:
    """`program` shrinks as outputs are proved. Each step says whether the search is over."""

    def __init__(self, program: BitProgram, effort: Effort, merges_sums: bool) -> None:
        self.effort = effort
        self._steps_to_finish = math.inf  # by trying every row
        self.finding = Finding(open=len(program.outputs))
        self._whole = program  # merging sums needs their proved digits too
        may_add = merges_sums and sum(kind == XOR for kind, _, _ in program.operations) >= MIN_XORS
        self._stuck_steps = 0.0  # spent on SAT questions that got no answer
        self._steps_before_sums = STUCK_STEPS_PER_OPERATION * len(program.operations) if may_add else math.inf
        self._open = list(range(len(program.outputs)))
        self._go_on_with(program, "structure")

    def run(self, only_sat: bool) -> None:
        if not self.finding.open:
            return
        if self.program.input_count <= FEW_INPUTS and not only_sat:
            words = input_tables(self.program.input_count)
            if not self._simulate(words, 1 << len(words), "exhaustive"):
                self._go_on_with(replace(self.program, outputs=()), "exhaustive")
            return
        patterns = Patterns(self.program.input_count, PATTERN_ROWS)
        if not only_sat and self._simulate(patterns.words, patterns.rows, "sampling"):
            return
        if self._go_on_with(merge_parities(self.program, patterns, self.effort), "sat"):
            return
        conflicts = FIRST_CONFLICTS
        while only_sat or not self._try_every_row():
            may_sample = not only_sat and conflicts > FIRST_CONFLICTS
            if self._sweep(patterns, conflicts) or (may_sample and self._sample()):
                return
            if self._merge_sums() or self._solve(conflicts):
                return
            conflicts *= 6

    def _go_on_with(self, program: BitProgram, method: Method) -> bool:
        still_open = [literal for literal in program.outputs if literal != FALSE]
        self._open = [at for at, x in zip(self._open, program.outputs, strict=False) if x != FALSE]
        self.program = program
        if proved := self.finding.open - len(still_open):
            self.program = program.only(still_open)
            self.finding.proved_by[method] += proved
            self.finding.open, self.finding.method = len(still_open), method
        return not still_open

    def _found(self, row: list[int], method: Method) -> bool:
        self.finding.row, self.finding.method = row, method
        return True

    def _simulate(self, words: Sequence[int], rows: int, method: Method) -> bool:
        self.finding.sampled_rows += rows
        failing = reduce(or_, self.program.run(words, (1 << rows) - 1), 0)
        return bool(failing) and self._found(first_row(words, failing), method)

    def _try_every_row(self) -> bool:
        """Also notes what it would cost to finish this way, which bounds the next sweep."""
        program = self.program
        allowance = max(
            PATIENCE * self.effort.steps, SWEEP_STEPS_PER_OPERATION * len(program.operations), 30_000
        )
        outputs = list(program.outputs)
        self._steps_to_finish, covered = 0.0, 0
        for cone in narrow_cones(program):
            steps = cone.steps(program)
            covered += len(cone.outputs)
            if steps > allowance or not self.effort.can_afford(steps):
                self._steps_to_finish += steps
                continue
            allowance -= steps
            if (row := first_failing_row(program, cone, self.effort)) is not None:
                return self._found(row, "exhaustive")
            for output in cone.outputs:
                outputs[output] = FALSE
        if covered < len(outputs) or not self.effort.can_afford(self._steps_to_finish):
            self._steps_to_finish = math.inf
        return self._go_on_with(replace(program, outputs=tuple(outputs)), "exhaustive")

    def _is_worth_solving(self) -> bool:
        return PATIENCE * self.effort.steps < self._steps_to_finish

    def _sweep(self, patterns: Patterns, conflicts: int) -> bool:
        from nandnet.bits.sweep import Sweeper

        is_thorough = conflicts > FIRST_CONFLICTS

        def may_solve() -> bool:
            return (
                self._is_worth_solving() and self._stuck_steps + sweeper.stuck_steps < self._steps_before_sums
            )

        sweeper = Sweeper(self.program.input_count, patterns, self.effort, conflicts, may_solve, is_thorough)
        swept = sweeper.sweep(self.program)
        self._stuck_steps += sweeper.stuck_steps
        return self._go_on_with(swept, "sat")

    def _merge_sums(self) -> bool:
        """Once, when SAT has been stuck for a fair share of what this will cost."""
        if self._stuck_steps < self._steps_before_sums:
            return False
        from nandnet.proof.sums import merge_sums

        program, size, self._steps_before_sums = self._whole, math.inf, math.inf
        while 0 < len(program.operations) < SUM_PROGRESS * size:  # a sum may read the digits of another
            size = len(program.operations)
            program = merge_sums(program, self.effort, self._steps_to_finish / PATIENCE)
        program = program.only(program.outputs[at] for at in self._open)
        return len(program.operations) < len(self.program.operations) and self._go_on_with(program, "sat")

    def _solve(self, conflicts: int) -> bool:
        """Ask about each output outright. Many hard outputs share a few outputs' worth of conflicts."""
        from nandnet.bits.sat import Solver

        solver = Solver(self.program.nodes, self.effort)
        outputs = list(self.program.outputs)
        failures = 0
        for index, literal in sorted(enumerate(outputs), key=lambda each: each[1]):
            if not self._is_worth_solving():
                break
            before = self.effort.steps
            can_differ = solver.can_all_hold([literal], max(FIRST_CONFLICTS, 8 * conflicts >> failures))
            if can_differ:
                values = solver.row()
                return self._found([values.get(at, 0) for at in range(self.program.input_count)], "sat")
            if can_differ is None:
                failures += 1
                self._stuck_steps += self.effort.steps - before
            else:
                outputs[index] = FALSE
        return self._go_on_with(replace(self.program, outputs=tuple(outputs)), "sat")

    def _sample(self) -> bool:
        """Random rows for a tenth of the work so far: they find rare faults in circuits too hard for SAT."""
        input_count = self.program.input_count
        program = any_output(self.program, range(self.finding.open), range(input_count))
        evaluator = Evaluator(program)
        generator = np.random.default_rng(self.finding.sampled_rows)
        width = max(64, min(1 << 12, SAMPLE_BYTES // (8 * input_count + 1)))
        steps = width * (1e-4 * len(program.operations) + 2e-3 * input_count) + 100
        for _ in range(math.ceil(self.effort.steps / 10 / steps)):
            self.effort.spend(steps)
            words = generator.integers(0, 2**64, (input_count, width), dtype=np.uint64)
            failing = evaluator.run(words)[0]
            self.finding.sampled_rows += 64 * width
            if failing[index := failing.argmax()]:
                return self._found(first_row(words[:, index].tolist(), int(failing[index])), "sampling")
        return False
