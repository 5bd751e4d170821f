"""What replacing the target gate does to the rest of its window."""

from __future__ import annotations

from nandnet.bits.program import literal_of, node_of
from nandnet.synthesis.annealer.costs import is_unused_gate
from nandnet.synthesis.annealer.native import kernel
from nandnet.synthesis.annealer.rows import Rows, filled, is_empty, load, store
from nandnet.synthesis.annealer.state import Window, rows_of, signed_like, simulate, update_level


@kernel
def aim_at(w: Window, position: int) -> None:
    """Make a gate the target, and sort the other nodes into those downstream of it and the divisors.

    A leaf is downstream if a path outside the window leads to it. Reading it would make a loop.
    """
    target = w.target = w.order[position]
    for at in range(position):
        w.divisors[at] = w.order[at]
        w.is_downstream[w.order[at]] = 0
    w.is_downstream[target] = 1
    divisors, downstream, fed = position, 0, w.feeds[target]
    for at in range(position + 1, w.size):
        node = w.order[at]
        reads = w.is_downstream[node_of(w.left[node])] | w.is_downstream[node_of(w.right[node])]
        depends = int((reads != 0) | (fed & w.leaf_bit[node] != 0))
        w.is_downstream[node] = depends
        fed |= w.feeds[node] * depends
        w.divisors[divisors] = w.downstream[downstream] = node  # only one list grows: no branch is needed
        downstream += depends
        divisors += 1 - depends
    w.divisor_count, w.downstream_count, w.fresh_count = divisors, downstream, 0
    w.work += 2 * w.size


@kernel
def _flipped_rows(w: Window, base: int, literal: int) -> Rows:
    node = node_of(literal)  # downstream, its second table is read
    return load(w, base + literal_of(node) + w.is_downstream[node]) ^ filled(literal)


@kernel
def rows_that_matter(w: Window, block: int) -> Rows:
    """The rows on which flipping the target changes an output. A node's second table holds the trial."""
    base = block * w.block_size
    store(w, base + literal_of(w.target, True), rows_of(w, block, literal_of(w.target, True)))
    for at in range(w.downstream_count):
        node = w.downstream[at]
        both = _flipped_rows(w, base, w.left[node]) & _flipped_rows(w, base, w.right[node])
        trial = both ^ filled(1) if node >= w.first_local_gate else load(w, base + literal_of(node))
        store(w, base + literal_of(node, True), trial)
    care = filled(0)
    for output in range(w.output_count):
        changed = rows_of(w, block, w.outputs[output]) ^ _flipped_rows(w, base, w.outputs[output])
        if w.is_whole and w.care_count:
            changed = changed & load(w, base + 2 * w.capacity + output)
        care = care | changed
    w.work += 3 * w.downstream_count + 2 * w.output_count
    return care


@kernel
def changed_rows(w: Window, block: int, replacement: int) -> Rows:
    return rows_of(w, block, replacement) ^ rows_of(w, block, literal_of(w.target))


@kernel
def _redirected(w: Window, literal: int, replacement: int) -> int:
    return signed_like(replacement, literal) if node_of(literal) == w.target else literal


@kernel
def _keep_or_free(w: Window, node: int) -> None:
    if is_unused_gate(w, node):
        w.free[w.free_count] = node
        w.free_count += 1
    else:
        w.order[w.size] = node
        w.size += 1


@kernel
def replace_target(w: Window, replacement: int) -> None:
    """Make the target's fanouts read the replacement, whose uses must be counted already."""
    w.size = 0
    w.free_count -= w.fresh_count
    _keep_or_free(w, w.target)
    for at in range(w.divisor_count):
        _keep_or_free(w, w.divisors[at])
    for at in range(w.fresh_count):
        _keep_or_free(w, w.fresh[at])
    for at in range(w.downstream_count):
        node = w.downstream[at]
        _keep_or_free(w, node)
        if node >= w.first_local_gate:
            w.left[node] = _redirected(w, w.left[node], replacement)
            w.right[node] = _redirected(w, w.right[node], replacement)
            update_level(w, node)
    for output in range(w.output_count):
        w.outputs[output] = _redirected(w, w.outputs[output], replacement)
    w.feeds[node_of(replacement)] |= w.feeds[w.target]
    for sign in range(2):
        deadline = w.outer_deadline[literal_of(w.target) ^ sign]
        w.outer_deadline[replacement ^ sign] = min(w.outer_deadline[replacement ^ sign], deadline)
    for block in range(w.search_block, w.block_count + 1):
        if not is_empty(changed_rows(w, block, replacement)):
            for at in range(w.downstream_count):
                if w.downstream[at] >= w.first_local_gate:
                    simulate(w, block, w.downstream[at])
            w.work += 3 * w.downstream_count
    w.work += 3 * w.size
