"""Putting the whole graph back in order after a window has changed."""

from __future__ import annotations

from nandnet.bits.program import FALSE, TRUE
from nandnet.synthesis.annealer.native import kernel
from nandnet.synthesis.annealer.state import NONE, Window, Workspace


@kernel
def _new_nand(g: Workspace, w: Window, a: int, b: int) -> int:
    """The literal of NAND(a, b) in the tidy graph, which gains a gate only if it must."""
    a, b = min(a, b), max(a, b)
    if a == FALSE or a == b ^ 1:
        return TRUE
    if a == TRUE or a == b:  # noqa: SIM109
        return b ^ 1
    nodes = g.nodes
    head = nodes[(((a * 0x9E3779B1 + b * 0x85EBCA6B) & 0xFFFFFFFF) * w.graph_size) >> 32]
    gate: int = head.bucket
    while gate != NONE:
        if nodes[gate].new_left == a and nodes[gate].new_right == b:
            return 2 * gate
        gate = nodes[gate].next_in_bucket
    gate = int(w.size)
    w.size += 1
    new = nodes[gate]
    new.new_left, new.new_right, new.next_in_bucket = a, b, head.bucket
    head.bucket = gate
    return 2 * gate


@kernel
def _move_cone(g: Workspace, w: Window, literal: int) -> int:
    """Copy all that a literal needs to the tidy graph, depth first, and return its literal there."""
    nodes = g.nodes
    at = literal >> 1
    while nodes[literal >> 1].moved == NONE:
        node = nodes[at]
        a, b = nodes[node.left >> 1].moved, nodes[node.right >> 1].moved
        if a == NONE or b == NONE:
            child = (node.left if a == NONE else node.right) >> 1
            nodes[child].parent = at
            at = child
        else:
            node.moved = _new_nand(g, w, a ^ (node.left & 1), b ^ (node.right & 1))
            at = node.parent
    moved: int = nodes[literal >> 1].moved
    return moved ^ (literal & 1)


@kernel
def _list_readers(g: Workspace, w: Window) -> None:
    nodes = g.nodes
    for at in range(w.graph_size):
        nodes[at].readers_end = 0
    for at in range(w.first_gate, w.graph_size):
        nodes[nodes[at].left >> 1].readers_end += 1
        nodes[nodes[at].right >> 1].readers_end += 1
    total = 0
    for at in range(w.graph_size):
        node = nodes[at]
        total += node.readers_end
        node.readers_start = node.readers_end = total
    for at in range(w.first_gate, w.graph_size):
        for literal in (nodes[at].left, nodes[at].right):
            source = nodes[literal >> 1]
            source.readers_start -= 1
            g.readers[source.readers_start] = at


@kernel
def tidy(g: Workspace, w: Window) -> None:
    """Sort the gates, fold constants, share equal gates, and drop those that no output needs."""
    nodes = g.nodes
    for at in range(w.graph_size):
        nodes[at].moved = 2 * at if at < w.first_gate else NONE
        nodes[at].bucket = NONE
    w.size = w.first_gate
    for output in range(len(g.outputs)):
        g.outputs[output] = _move_cone(g, w, g.outputs[output])
    w.graph_size = w.size
    for at in range(w.first_gate, w.graph_size):
        node = nodes[at]
        a, b = node.new_left, node.new_right
        node.left, node.right = a, b
        node.level = 1 + max(nodes[a >> 1].level + (a & 1), nodes[b >> 1].level + (b & 1))
    _list_readers(g, w)
    w.work += 20 * w.graph_size
