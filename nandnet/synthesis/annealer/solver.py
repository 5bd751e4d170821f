"""A small SAT solver with conflict-driven clause learning, for the check of one move.

A check takes microseconds, far less than a call from compiled code to an outside solver would. A
variable is the node of its literals. `+ 0` makes a cell signed, so that it can mix with other numbers.
"""

from __future__ import annotations

from typing import Annotated

import numpy as np

from nandnet.bits.program import literal_of, node_of
from nandnet.synthesis.annealer.native import kernel

MAX_VARIABLES = 1 << 16
MAX_CELLS = 32 * MAX_VARIABLES
SATISFIABLE, UNSATISFIABLE, UNDECIDED = range(3)

# A clause is a run of cells: its length, the next clause that watches each of its first two literals,
# and then the literals. It is known by the place of its first cell, and place 0 means no clause.
_NEXT, _LITERALS = 1, 3
_ByVariable = Annotated[list[int], (np.uint32, MAX_VARIABLES)]


class Solver:
    variable_count: int
    cell_count: int
    trail_length: int
    propagated: int
    depth: int  # the number of decisions in force
    recent_count: int
    steps: int
    cells: Annotated[list[int], (np.uint32, MAX_CELLS)]
    first_watcher: Annotated[list[int], (np.uint32, 2 * MAX_VARIABLES)]
    is_true: Annotated[list[int], (np.uint8, 2 * MAX_VARIABLES)]
    preferred: _ByVariable  # the literal to try first; in the end, the solution
    reason: _ByVariable
    depth_of: Annotated[list[int], (np.int32, MAX_VARIABLES)]
    is_seen: Annotated[list[int], (np.uint8, MAX_VARIABLES)]
    trail: _ByVariable
    recent: Annotated[list[int], (np.uint32, 2 * MAX_VARIABLES)]  # conflicts' variables, decided first


@kernel
def reset(s: Solver) -> None:
    s.variable_count = s.trail_length = s.propagated = s.depth = s.recent_count = s.steps = 0
    s.cell_count = 1
    s.cells[1] = 0


@kernel
def new_variable(s: Solver, guess: int) -> int:
    """Returns its plain literal. Earlier variables are decided first, each with its guess."""
    literal = literal_of(s.variable_count)
    s.is_true[literal] = s.is_true[literal + 1] = s.first_watcher[literal] = s.first_watcher[literal + 1] = 0
    s.preferred[s.variable_count] = literal if guess else literal ^ 1
    s.variable_count += 1
    return literal


@kernel
def add_literal(s: Solver, literal: int) -> None:
    """Add to the clause that is being written."""
    s.cells[s.cell_count + _LITERALS + s.cells[s.cell_count]] = literal
    s.cells[s.cell_count] += 1


@kernel
def _watch(s: Solver, clause: int, side: int) -> None:
    literal = s.cells[clause + _LITERALS + side]
    s.cells[clause + _NEXT + side] = s.first_watcher[literal]
    s.first_watcher[literal] = 2 * clause + side  # a watcher is both in one number


@kernel
def end_clause(s: Solver) -> int:
    """Finish a clause of one literal or more, and return it."""
    clause = s.cell_count
    if s.cells[clause] == 1:
        add_literal(s, s.cells[clause + _LITERALS])
    _watch(s, clause, 0)
    _watch(s, clause, 1)
    s.cell_count += _LITERALS + s.cells[clause]
    s.cells[s.cell_count] = 0
    return clause


@kernel
def _assign(s: Solver, literal: int, reason: int) -> None:
    s.is_true[literal] = 1
    variable = node_of(literal)
    s.preferred[variable], s.reason[variable], s.depth_of[variable] = literal, reason, s.depth
    s.trail[s.trail_length] = literal
    s.trail_length += 1


@kernel
def _visit_watchers(s: Solver, false: int) -> int:
    """Move the watches off a literal that has become false. Returns a clause that is false, or 0."""
    watcher, conflict = s.first_watcher[false] + 0, 0
    s.first_watcher[false] = 0
    while watcher:
        clause, side = watcher >> 1, watcher & 1  # as `_watch` packed them
        watcher = s.cells[clause + _NEXT + side]
        start = clause + _LITERALS
        other = s.cells[start + 1 - side]
        if not (s.is_true[other] or conflict):
            spare, end = start + 2, start + s.cells[clause]
            while spare < end and s.is_true[s.cells[spare] ^ 1]:
                spare += 1
            if spare < end:
                s.cells[start + side], s.cells[spare] = s.cells[spare], false
            elif s.is_true[other ^ 1]:
                conflict = clause
            else:
                _assign(s, other, clause)
        _watch(s, clause, side)
        s.steps += 1
    return conflict


@kernel
def _learn(s: Solver, conflict: int) -> None:
    """Resolve back to the first unique implication point, jump back, and assert what was learnt."""
    start = s.cell_count + _LITERALS
    add_literal(s, 0)  # the place of the asserted literal
    clause, pending, at, pivot, jump = conflict, 0, s.trail_length, -1, 0
    first_recent = s.recent_count
    while True:
        for cell in range(clause + _LITERALS, clause + _LITERALS + s.cells[clause]):
            literal = s.cells[cell] + 0
            depth = s.depth_of[node_of(literal)]
            if s.is_seen[node_of(literal)] or depth == 0:
                continue
            s.is_seen[node_of(literal)] = 1
            s.recent[s.recent_count] = node_of(literal)
            s.recent_count += 1
            if depth == s.depth:
                pending += 1
                continue
            if depth > jump and jump > 0:  # the deepest of the others is watched
                literal, s.cells[start + 1] = s.cells[start + 1], literal
            jump = max(jump, depth)
            add_literal(s, literal)
        at -= 1
        while not s.is_seen[node_of(s.trail[at])]:
            at -= 1
        pivot, pending = s.trail[at], pending - 1
        if pending == 0:
            break
        clause = s.reason[node_of(pivot)]
    for seen in range(first_recent, s.recent_count):
        s.is_seen[s.recent[seen]] = 0
    while s.trail_length and s.depth_of[node_of(s.trail[s.trail_length - 1])] > jump:
        s.trail_length -= 1
        s.is_true[s.trail[s.trail_length]] = 0
    s.depth, s.propagated = jump, s.trail_length
    s.cells[start] = pivot ^ 1
    _assign(s, pivot ^ 1, end_clause(s))
    s.steps += 2 * (s.recent_count - first_recent)


@kernel
def solve(s: Solver, assumed: int, conflict_limit: int) -> int:
    """Look for a solution in which one literal is true."""
    _assign(s, assumed, 0)
    cursor = 0  # counts back through `recent`, and then on through all the variables
    while True:
        conflict = 0
        while not conflict and s.propagated < s.trail_length:
            s.propagated += 1
            conflict = _visit_watchers(s, s.trail[s.propagated - 1] ^ 1)
        if conflict:
            if s.depth == 0:
                return UNSATISFIABLE
            conflict_limit -= 1
            if conflict_limit < 0 or s.recent_count > MAX_VARIABLES:
                return UNDECIDED
            _learn(s, conflict)
            cursor = 0
        elif s.trail_length == s.variable_count:
            return SATISFIABLE
        else:
            while True:
                back = s.recent_count - cursor
                variable = s.recent[back - 1] if back > 0 else -back
                cursor += 1
                if not s.is_true[s.preferred[variable]]:  # an assigned variable prefers its value
                    break
            s.depth += 1
            _assign(s, s.preferred[variable], 0)
