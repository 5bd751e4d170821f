"""Cutting a window out of the graph, and pasting it back.

A *narrow* window has so few leaves that its tables hold every row. A *wide* one has more, and its tables
hold random rows and counterexamples. A window that holds the *whole* graph may be either.
"""

from __future__ import annotations

from nandnet.bits.program import FALSE, TRUE, is_negated, literal_of, node_of
from nandnet.synthesis.annealer.native import kernel
from nandnet.synthesis.annealer.rows import ROW_BITS
from nandnet.synthesis.annealer.state import (
    INSIDE,
    LEAF,
    MAX_LEAVES,
    NONE,
    OUTSIDE,
    SAMPLE,
    Window,
    Workspace,
    random_below,
    simulate_window,
)
from nandnet.synthesis.annealer.timing import set_outer_deadlines

READ_OUTSIDE = 1  # the bit of `feeds` that belongs to no leaf
MAX_FANOUTS_TRIED = 100
NARROW_NODES = 120
WIDE_NODES, WIDE_LEAVES, WIDE_BLOCKS = 300, 100, 4


@kernel
def _extra_leaves(g: Workspace, gate: int) -> int:
    """How many more leaves the window would have with this gate in it."""
    node = g.nodes[gate]
    left, right = g.nodes[node_of(node.left)], g.nodes[node_of(node.right)]
    return int(left.role == OUTSIDE) + int(right.role == OUTSIDE) - int(node.role == LEAF)


@kernel
def _take(g: Workspace, w: Window, gate: int) -> None:
    """Put a gate in the window. While a window grows, `origin` lists its nodes."""
    w.leaf_count += _extra_leaves(g, gate)
    for at in (node_of(g.nodes[gate].left), node_of(g.nodes[gate].right), gate):
        if g.nodes[at].role == OUTSIDE:
            g.nodes[at].role = LEAF
            w.origin[w.size] = at
            w.size += 1
    g.nodes[gate].role = INSIDE


@kernel
def _take_free_fanouts(g: Workspace, w: Window, source: int, size_limit: int) -> None:
    start = g.nodes[source].fanouts_start
    count = g.nodes[source].fanouts_end - start
    offset = random_below(w, count)
    for step in range(min(count, MAX_FANOUTS_TRIED)):
        fanout = g.fanouts[start + (offset + step) % count]
        if w.size < size_limit and g.nodes[fanout].role != INSIDE and _extra_leaves(g, fanout) <= 0:
            _take(g, w, fanout)


@kernel
def _next_gate(g: Workspace, w: Window, leaf_limit: int, forward_percent: int) -> int:
    """A neighbour of the window that fits in it and adds few leaves, or NONE. Early nodes are favoured."""
    best, best_score = NONE, 1 << 30
    for at in range(w.size):
        gate = w.origin[at]
        node = g.nodes[gate]
        if node.role == INSIDE or gate < w.first_gate:
            if node.fanouts_end == node.fanouts_start or random_below(w, 100) >= forward_percent:
                continue
            gate = g.fanouts[node.fanouts_start + random_below(w, node.fanouts_end - node.fanouts_start)]
        if g.nodes[gate].role != INSIDE:
            extra = _extra_leaves(g, gate)
            score = 100 * extra + random_below(w, 100) + 2 * at
            if w.leaf_count + extra <= leaf_limit and score < best_score:
                best, best_score = gate, score
    w.work += 6 * w.size
    return best


@kernel
def choose_window(g: Workspace, w: Window) -> None:
    """Give each node of the graph its role: grow a window of random shape around a random gate."""
    for at in range(w.graph_size):
        whole_role = LEAF if at < w.first_gate else INSIDE
        g.nodes[at].role = whole_role if w.is_whole and at > 0 else OUTSIDE
    if w.is_whole:
        return
    leaf_limit = w.leaf_limit - random_below(w, w.leaf_limit - ROW_BITS + 1)
    size_limit = NARROW_NODES
    if w.is_wide:
        leaf_limit, size_limit = WIDE_LEAVES, WIDE_NODES
    size_limit -= random_below(w, size_limit * 3 // 4)
    forward_percent = random_below(w, 50)
    w.size = w.leaf_count = visited = 0
    gate = w.first_gate + random_below(w, w.graph_size - w.first_gate)
    while gate != NONE and w.size < size_limit:
        _take(g, w, gate)
        while visited < w.size:
            _take_free_fanouts(g, w, w.origin[visited], size_limit)
            visited += 1
        gate = _next_gate(g, w, leaf_limit, forward_percent)
        if gate == NONE:
            gate = _next_gate(g, w, leaf_limit, 100)


@kernel
def _local(g: Workspace, literal: int) -> int:
    return literal_of(g.nodes[node_of(literal)].local, is_negated(literal))


@kernel
def _copy_nodes(g: Workspace, w: Window) -> None:
    w.order[0], w.size, w.leaf_count = 0, 1, 0
    w.uses[FALSE] = w.uses[TRUE] = 1  # constants are free
    next_gate, next_leaf = w.first_local_gate, MAX_LEAVES + w.first_gate
    for at in range(w.graph_size):
        node = g.nodes[at]
        node.feeds = node.local = 0
        if node.role == OUTSIDE:
            continue
        if node.role == LEAF:
            if not w.is_wide:
                local = w.leaf_count + 1
            elif at < w.first_gate:  # an input keeps its place, and so the rows learnt in other windows
                local = MAX_LEAVES + at
            else:
                local = next_leaf
                next_leaf += 1
            w.leaves[w.leaf_count], w.leaf_bit[local] = local, 2 << w.leaf_count % 63  # bits 1 to 63
            w.leaf_count += 1
        else:
            local = next_gate
            next_gate += 1
            w.left[local], w.right[local] = _local(g, node.left), _local(g, node.right)
        node.local = w.order[w.size] = local
        w.size += 1
        w.origin[local], w.level[local] = at, node.level
        w.uses[literal_of(local)] = w.uses[literal_of(local, True)] = 0
    w.free_count = w.capacity - next_gate
    for at in range(w.free_count):
        w.free[at] = w.capacity - 1 - at


@kernel
def _add_output(g: Workspace, w: Window, node: int) -> None:
    w.outputs[w.output_count], w.output_origin[w.output_count] = _local(g, literal_of(node)), node
    w.output_count += 1


@kernel
def _connect_outside(g: Workspace, w: Window) -> None:
    """Find what the rest of the graph reads, and the paths that leave the window and come back."""
    w.output_count = 0
    for output in range(len(g.outputs)):
        literal = g.outputs[output]
        w.uses[_local(g, literal)] += 1
        if w.is_whole and w.care_count:
            _add_output(g, w, node_of(literal))  # in order, since each has its own don't-cares
        else:
            g.nodes[node_of(literal)].feeds = READ_OUTSIDE
    for at in range(w.graph_size - 1, 0, -1):
        node = g.nodes[at]
        w.feeds[node.local] = node.feeds & ~READ_OUTSIDE
        if node.role == INSIDE and node.feeds:
            _add_output(g, w, at)
        if at >= w.first_gate:
            for literal in (node.left, node.right):
                w.uses[_local(g, literal)] += 1
                if node.role != INSIDE:
                    g.nodes[node_of(literal)].feeds |= node.feeds | w.leaf_bit[node.local] | READ_OUTSIDE


@kernel
def cut_window(g: Workspace, w: Window) -> None:
    _copy_nodes(g, w)
    _connect_outside(g, w)
    if w.max_depth:
        set_outer_deadlines(g, w)
    w.block_count = WIDE_BLOCKS if w.is_wide else 1 << max(0, w.leaf_count - ROW_BITS)
    w.search_block = SAMPLE if w.block_count > 1 else 1
    for block in range(w.search_block, w.block_count + 1):
        simulate_window(w, block)
    w.work += 10 * w.graph_size


@kernel
def _global(w: Window, literal: int) -> int:
    return literal_of(w.origin[node_of(literal)], is_negated(literal))


@kernel
def paste_window(g: Workspace, w: Window) -> None:
    """Append the window's gates, and make each gate that they replace a wire. `tidy` must follow."""
    w.origin[0] = 0
    for at in range(w.size):
        gate = w.order[at]
        if gate >= w.first_local_gate:
            node = g.nodes[w.graph_size]
            node.left, node.right = _global(w, w.left[gate]), _global(w, w.right[gate])
            w.origin[gate] = w.graph_size
            w.graph_size += 1
    for output in range(w.output_count):
        node = g.nodes[w.output_origin[output]]
        node.left, node.right = _global(w, w.outputs[output]) ^ 1, TRUE
