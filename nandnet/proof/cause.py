"""Which inputs of a counterexample matter: a set that causes a difference whatever the others are."""

from __future__ import annotations

from contextlib import suppress

from nandnet.bits.effort import Effort, OutOfEffort
from nandnet.bits.program import BitProgram
from nandnet.bits.sat import Solver
from nandnet.proof.cones import any_output

MOST_STEPS = 300_000
CONFLICTS = 100


def inputs_that_matter(differences: BitProgram, row: list[int], deadline: float) -> list[int]:
    """Let go of one input at a time, for as long as the solver can show that the rest are enough.

    The set is always enough. Where the effort runs out, it may hold inputs that are not needed.
    """
    failing = [output for output, value in enumerate(differences.run(row)) if value]
    program = any_output(differences, failing, range(len(row)))
    read = {literal >> 1 for _, a, b in program.operations for literal in (a, b)} | {program.outputs[0] >> 1}
    held = [2 * node + 1 - value for node, value in enumerate(row, 1) if node in read]
    agree = program.outputs[0] ^ 1
    solver = Solver(program.nodes, Effort(MOST_STEPS, deadline))
    with suppress(OutOfEffort):
        for literal in [None, *held]:
            rest = [other for other in held if other != literal]
            if (literal is None or len(rest) < len(held)) and solver.can_all_hold(
                [agree, *rest], CONFLICTS
            ) is False:
                held = solver.blamed(rest)
    return [(literal >> 1) - 1 for literal in held]
