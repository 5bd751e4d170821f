"""Keeping within a depth: a literal's *deadline* is the latest level at which its readers can take it.

No move may make a literal late, or later than it is. One that makes it less late earns a reward.
"""

from __future__ import annotations

from nandnet.bits.program import is_negated, literal_of, node_of
from nandnet.synthesis.annealer.native import kernel
from nandnet.synthesis.annealer.state import INSIDE, LEAF, NEVER, Window, Workspace, level_of


@kernel
def _read_outside(g: Workspace, w: Window, literal: int, deadline: int) -> None:
    node = g.nodes[node_of(literal)]
    node.deadline = min(node.deadline, deadline - int(is_negated(literal)))
    local = literal_of(node.local, is_negated(literal))
    w.outer_deadline[local] = min(w.outer_deadline[local], deadline)


@kernel
def set_outer_deadlines(g: Workspace, w: Window) -> None:
    """What the rest of the graph asks of a new window. It counts on its leaves getting no later."""
    depth = w.max_depth
    for at in range(w.graph_size):
        node = g.nodes[at]
        node.deadline = node.level if node.role == LEAF else NEVER
        w.outer_deadline[literal_of(node.local)] = w.outer_deadline[literal_of(node.local, True)] = NEVER
    if w.reward == 0:  # with nothing to gain, the depth reached is the bound
        for literal in g.outputs:
            depth = max(depth, g.nodes[node_of(literal)].level + int(is_negated(literal)))
    for literal in g.outputs:
        _read_outside(g, w, literal, depth)
    for at in range(w.graph_size - 1, w.first_gate - 1, -1):
        node = g.nodes[at]
        if node.role != INSIDE:
            _read_outside(g, w, node.left, node.deadline - 1)
            _read_outside(g, w, node.right, node.deadline - 1)
    w.work += 10 * w.graph_size


@kernel
def _reset_deadlines(w: Window, node: int) -> None:
    for literal in (literal_of(node), literal_of(node, True)):
        w.deadline[literal] = w.outer_deadline[literal]


@kernel
def set_target_deadlines(w: Window) -> None:
    """Work back from the window's outputs, through all that is downstream of the target."""
    _reset_deadlines(w, w.target)
    for at in range(w.downstream_count):
        _reset_deadlines(w, w.downstream[at])
    for at in range(w.downstream_count - 1, -1, -1):
        gate = w.downstream[at]
        if gate >= w.first_local_gate:
            deadline = min(w.deadline[literal_of(gate)], w.deadline[literal_of(gate, True)] - 1) - 1
            for fanin in (w.left[gate], w.right[gate]):
                w.deadline[fanin] = min(w.deadline[fanin], deadline)
    w.work += 3 * w.downstream_count


@kernel
def lateness(w: Window, literal: int) -> int:
    """By how many levels this literal, or its inverse, would miss the deadlines in the target's place."""
    target = literal_of(w.target)
    plain = level_of(w, literal) - w.deadline[target]
    inverted = level_of(w, literal ^ 1) - w.deadline[target + 1]
    return max(0, plain, inverted)
