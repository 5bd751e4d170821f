"""Which inputs of a counterexample matter: a set that causes a difference whatever the others are."""

from __future__ import annotations

from contextlib import suppress

from nandnet.bits.effort import Effort, OutOfEffort
from nandnet.bits.program import BitProgram, literal_of, node_of
from nandnet.bits.sat import Solver
from nandnet.proof.cones import any_output

MAX_STEPS = 300_000
CONFLICTS = 100


def inputs_that_matter(differences: BitProgram, row: list[int], deadline: float) -> list[int]:
    """Let go of one input at a time, for as long as the solver can show that the rest are enough.

    The set is always enough. Where the effort runs out, it may hold inputs that are not needed.
    """
    failing = [output for output, value in enumerate(differences.run(row)) if value]
    program = any_output(differences, failing, range(len(row)))
    fanins = (literal for _, a, b in program.operations for literal in (a, b))
    read = set(map(node_of, [*fanins, *program.outputs]))
    held = [literal_of(node, negated=not value) for node, value in enumerate(row, 1) if node in read]
    agree = program.outputs[0] ^ 1
    solver = Solver(program.nodes, Effort(MAX_STEPS, deadline))
    with suppress(OutOfEffort):
        for literal in [None, *held]:
            rest = [other for other in held if other != literal]
            is_new_question = literal is None or len(rest) < len(held)
            if is_new_question and solver.can_all_hold([agree, *rest], CONFLICTS) is False:
                held = solver.blamed(rest)
    return [node_of(literal) - 1 for literal in held]
