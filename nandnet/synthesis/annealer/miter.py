"""Proving a move with SAT, in a window that has too many leaves to try every row.

The downstream gates that the move was seen to change are written twice, as they are and as they would
be. The proof is that the change dies out at the first gates which it was never seen to reach.
"""

from __future__ import annotations

from nandnet.bits.program import literal_of, moved, node_of
from nandnet.synthesis.annealer.native import kernel
from nandnet.synthesis.annealer.rows import ROW_COUNT, has_row
from nandnet.synthesis.annealer.solver import Solver, add_literal, end_clause, new_variable, reset, solve
from nandnet.synthesis.annealer.state import NONE, SAMPLE, Window, random_below, rows_of

MAX_CONFLICTS = 100  # a move that is harder to prove is not made


@kernel
def _add_clause(s: Solver, a: int, b: int, c: int) -> None:
    add_literal(s, a)
    add_literal(s, b)
    if c != NONE:
        add_literal(s, c)
    end_clause(s)


@kernel
def _add_nand(s: Solver, gate: int, a: int, b: int) -> None:
    _add_clause(s, gate, a, NONE)
    _add_clause(s, gate, b, NONE)
    _add_clause(s, gate ^ 1, a ^ 1, b ^ 1 if a != b else NONE)


@kernel
def _before(w: Window, literal: int) -> int:
    """The solver's literal for a literal of the window as it is. A new node joins the queue."""
    node = node_of(literal)
    if w.before[node] == 0:
        w.before[node] = new_variable(w.solver, has_row(rows_of(w, SAMPLE, literal_of(node)), w.guess_row))
        w.encoded[w.encoded_count] = node
        w.encoded_count += 1
    return moved(literal, w.before)


@kernel
def _after(w: Window, literal: int) -> int:
    return moved(literal, w.after) if w.after[node_of(literal)] else _before(w, literal)


@kernel
def _add_difference(s: Solver, flag: int, a: int, b: int) -> None:
    _add_clause(s, flag ^ 1, a, b)
    _add_clause(s, flag ^ 1, a ^ 1, b ^ 1)


@kernel
def _add_effects(w: Window, asked: int) -> None:
    """Say that the change at the target escapes from the gates that it was seen to change."""
    s = w.solver
    escapes = 0
    for at in range(w.downstream_count):
        gate = w.downstream[at]
        if w.after[node_of(w.left[gate])] or w.after[node_of(w.right[gate])]:
            changed = new_variable(s, 0)
            _add_nand(s, changed, _after(w, w.left[gate]), _after(w, w.right[gate]))
            if w.is_changed[gate]:
                w.after[gate] = changed
            else:
                w.escapes[escapes] = new_variable(s, 0)
                _add_difference(s, w.escapes[escapes], changed, _before(w, literal_of(gate)))
                escapes += 1
    add_literal(s, asked ^ 1)
    for at in range(escapes):
        add_literal(s, w.escapes[at])
    end_clause(s)
    w.after[w.target] = 0
    for at in range(w.downstream_count):
        w.after[w.downstream[at]] = 0
    w.work += 3 * w.downstream_count


@kernel
def find_difference(w: Window, replacement: int, extra_nodes: int) -> int:
    """Solve for a row on which the move does harm, looking at so many nodes behind those it touches."""
    s = w.solver
    for at in range(w.encoded_count):
        w.before[w.encoded[at]] = 0
    reset(s)
    w.encoded_count, w.guess_row = 0, random_below(w, ROW_COUNT)
    asked = new_variable(s, 1)
    _add_difference(s, asked, _before(w, literal_of(w.target)), _before(w, replacement))
    if w.is_changed[w.target]:
        w.after[w.target] = _before(w, replacement)
        _add_effects(w, asked)
    at, limit = 0, w.encoded_count + extra_nodes
    while at < min(w.encoded_count, limit):
        node = w.encoded[at]
        at += 1
        if node >= w.first_local_gate:
            _add_nand(s, w.before[node], _before(w, w.left[node]), _before(w, w.right[node]))
        elif node == 0:
            _add_clause(s, asked ^ 1, w.before[node] ^ 1, NONE)
    answer = solve(s, asked, MAX_CONFLICTS)
    w.work += 25 * s.variable_count + 8 * s.steps
    return answer
