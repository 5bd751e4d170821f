"""The annealer's SAT solver, against CaDiCaL. Its "unsatisfiable" is what lets a move through."""

import random

import numba
import numpy as np
from pysat.solvers import Cadical195

from nandnet.synthesis.annealer import solver
from nandnet.synthesis.annealer.native import dtype_of


@numba.njit
def answer_for(s, variables, clauses):
    solver.reset(s)
    for _ in range(variables + 1):
        solver.new_variable(s, 0)
    for clause in clauses:
        for literal in clause:
            solver.add_literal(s, 2 * abs(literal) + (literal < 0))
        solver.end_clause(s)
    return solver.solve(s, 0, 100_000)


def test_random_formulas_at_the_threshold():
    rng = random.Random(0)
    memory = np.zeros(1, dtype_of(solver.Solver))[0]
    answers = []
    for _ in range(300):
        count = rng.randint(3, 50)
        clauses = [
            [rng.choice((-1, 1)) * rng.randint(1, count) for _ in range(3)] for _ in range(int(4.2 * count))
        ]
        answers.append(answer_for(memory, count, np.array(clauses)))
        with Cadical195(bootstrap_with=clauses) as judge:
            assert answers[-1] == (solver.SATISFIABLE if judge.solve() else solver.UNSATISFIABLE)
        if answers[-1] == solver.SATISFIABLE:
            assert all(any(memory["is_true"][2 * abs(x) + (x < 0)] for x in clause) for clause in clauses)
    assert set(answers) == {solver.SATISFIABLE, solver.UNSATISFIABLE}
