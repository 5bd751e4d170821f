"""Putting the whole graph back in order after a window has changed."""

from __future__ import annotations

from nandnet.bits.program import FALSE, TRUE, is_negated, literal_of, node_of
from nandnet.synthesis.annealer.native import kernel
from nandnet.synthesis.annealer.state import NONE, Window, Workspace, signed_like


@kernel
def _new_nand(g: Workspace, w: Window, a: int, b: int) -> int:
    """The literal of NAND(a, b) in the tidy graph, which gains a gate only if it must."""
    a, b = min(a, b), max(a, b)
    if a == FALSE or a == b ^ 1:
        return TRUE
    if a == TRUE or a == b:  # noqa: SIM109
        return b ^ 1
    nodes = g.nodes
    # Structural hashing: mix the fanins into 32 bits, and take those as a fraction of the buckets.
    head = nodes[(((a * 0x9E3779B1 + b * 0x85EBCA6B) & 0xFFFFFFFF) * w.graph_size) >> 32]
    gate: int = head.bucket
    while gate != NONE:
        if nodes[gate].new_left == a and nodes[gate].new_right == b:
            return literal_of(gate)
        gate = nodes[gate].next_in_bucket
    gate = w.size
    w.size += 1
    new = nodes[gate]
    new.new_left, new.new_right, new.next_in_bucket = a, b, head.bucket
    head.bucket = gate
    return literal_of(gate)


@kernel
def _move_cone(g: Workspace, w: Window, literal: int) -> int:
    """Copy all that a literal needs to the tidy graph, depth first, and return its literal there."""
    nodes = g.nodes
    at = node_of(literal)
    while nodes[node_of(literal)].moved == NONE:
        node = nodes[at]
        a, b = nodes[node_of(node.left)].moved, nodes[node_of(node.right)].moved
        if a == NONE or b == NONE:
            child = node_of(node.left if a == NONE else node.right)
            nodes[child].parent = at
            at = child
        else:
            node.moved = _new_nand(g, w, signed_like(a, node.left), signed_like(b, node.right))
            at = node.parent
    return signed_like(nodes[node_of(literal)].moved, literal)


@kernel
def _list_fanouts(g: Workspace, w: Window) -> None:
    nodes = g.nodes
    for at in range(w.graph_size):
        nodes[at].fanouts_end = 0
    for at in range(w.first_gate, w.graph_size):
        nodes[node_of(nodes[at].left)].fanouts_end += 1
        nodes[node_of(nodes[at].right)].fanouts_end += 1
    total = 0
    for at in range(w.graph_size):
        node = nodes[at]
        total += node.fanouts_end
        node.fanouts_start = node.fanouts_end = total
    for at in range(w.first_gate, w.graph_size):
        for literal in (nodes[at].left, nodes[at].right):
            source = nodes[node_of(literal)]
            source.fanouts_start -= 1
            g.fanouts[source.fanouts_start] = at


@kernel
def tidy(g: Workspace, w: Window) -> None:
    """Sort the gates, fold constants, share equal gates, and drop those that no output needs."""
    nodes = g.nodes
    for at in range(w.graph_size):
        nodes[at].moved = literal_of(at) if at < w.first_gate else NONE
        nodes[at].bucket = NONE
    w.size = w.first_gate
    for output in range(len(g.outputs)):
        g.outputs[output] = _move_cone(g, w, g.outputs[output])
    w.graph_size = w.size
    for at in range(w.first_gate, w.graph_size):
        node = nodes[at]
        a, b = node.new_left, node.new_right
        node.left, node.right = a, b
        level_a = nodes[node_of(a)].level + int(is_negated(a))
        level_b = nodes[node_of(b)].level + int(is_negated(b))
        node.level = 1 + max(level_a, level_b)
    _list_fanouts(g, w)
    w.work += 20 * w.graph_size
