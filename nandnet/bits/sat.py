"""Questions about a program's literals, put to the SAT solver CaDiCaL."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from pysat.solvers import Cadical195, pysolvers

from nandnet.bits.effort import Effort
from nandnet.bits.program import AND, LEAF, Operation, is_negated, node_of

SLICE_CONFLICTS = 2_000  # CaDiCaL cannot be interrupted, so the clock is read between slices
COSTLY_FOR_EASY_QUESTIONS = ("compact", "elim", "lucky", "probe", "rephase", "stabilize", "subsume", "walk")
STEPS_PER_CONFLICT = 25
STEPS_PER_NODE = 4
STEPS_PER_CALL = 30


class _Cadical(Cadical195):  # type: ignore[misc]
    """Leaves Ctrl-C to Python, which hears it when the slice ends.

    On the main thread, python-sat would install a handler that jumps out of the running solver and then
    stays in place, so that the next Ctrl-C crashes the process. It is told that this is another thread.
    """

    def solve_limited(self, assumptions: list[int]) -> bool | None:
        is_main_thread = False
        outcome = pysolvers.cadical195_solve_lim(self.cadical, assumptions, is_main_thread)
        self.status, self.prev_assumps = {1: True, -1: False, 0: None}[outcome], assumptions
        return self.status


class Solver:
    """Takes in a node's clauses when a question first depends on it, so `nodes` may grow in between."""

    def __init__(self, nodes: Sequence[Operation], effort: Effort, for_easy_questions: bool = False) -> None:
        self._nodes, self._effort = nodes, effort
        self._cadical = _Cadical()
        if for_easy_questions:
            self._cadical.configure(dict.fromkeys(COSTLY_FOR_EASY_QUESTIONS, 0))
        self._cadical.add_clause([-1])
        self._variable_of = {0: 1}
        self.size = 1
        self._inputs: list[int] = []
        self._conflicts = 0

    def forget(self, node: int) -> None:
        """Let the node's number stand for another operation from now on."""
        self._variable_of.pop(node, None)

    def can_all_hold(self, literals: Sequence[int], conflicts: int) -> bool | None:
        """Whether some row makes every literal true, or None if that takes more than so many conflicts."""
        assumptions = [self._encoded(literal) for literal in literals]
        answer: bool | None = None
        while answer is None and conflicts > 0:
            self._cadical.conf_budget(min(conflicts, SLICE_CONFLICTS))
            answer = self._cadical.solve_limited(assumptions)
            conflicts -= SLICE_CONFLICTS
            before, self._conflicts = self._conflicts, self._cadical.accum_stats()["conflicts"]
            per_conflict = STEPS_PER_CONFLICT + self.size / 400
            for_the_row = self.size / 5 if answer else 0
            self._effort.spend(STEPS_PER_CALL + (self._conflicts - before) * per_conflict + for_the_row)
        return answer

    def row(self) -> dict[int, int]:
        """After a yes: the value of each input that the solver knows of, by its place among the inputs."""
        model = self._cadical.get_model()
        variables = ((node, self._variable_of[node]) for node in self._inputs)
        return {
            node - 1: int(variable <= len(model) and model[variable - 1] > 0) for node, variable in variables
        }

    def blamed(self, literals: Sequence[int]) -> list[int]:
        """After a no: those of the literals that are enough to cause it."""
        core = set(self._cadical.get_core() or ())
        return [literal for literal in literals if self._encoded(literal) in core]

    def _encoded(self, literal: int) -> int:
        variable = self._variable_of.get(node_of(literal)) or self._add_cone(node_of(literal))
        return -variable if is_negated(literal) else variable

    def _add_cone(self, root: int) -> int:
        variable_of, add = self._variable_of, partial(pysolvers.cadical195_add_cl, self._cadical.cadical)
        new, waiting = {root}, [root]
        for node in waiting:  # hot, and so is the next
            _, a, b = self._nodes[node]
            for fanin in (a >> 1, b >> 1):
                if fanin not in variable_of and fanin not in new:
                    new.add(fanin)
                    waiting.append(fanin)
        for node in sorted(new):
            z = variable_of[node] = self.size = self.size + 1
            kind, a, b = self._nodes[node]
            if kind == LEAF:
                self._inputs.append(node)
                continue
            x = -variable_of[a >> 1] if a & 1 else variable_of[a >> 1]
            y = -variable_of[b >> 1] if b & 1 else variable_of[b >> 1]
            if kind == AND:
                add((-z, x))
                add((-z, y))
                add((z, -x, -y))
            else:
                add((-z, x, y))
                add((-z, -x, -y))
                add((z, -x, y))
                add((z, x, -y))
        self._effort.spend(STEPS_PER_NODE * len(new))
        return variable_of[root]
