"""Proving two literals equal from the few operations just below them, with no SAT solver.

If they agree for every value of a handful of nodes that cut them off from the inputs, they agree on
every row. Optimisers make local changes, so this settles most pairs.
"""

from __future__ import annotations

from collections.abc import Sequence
from heapq import heappop, heappush

from nandnet.bits.program import LEAF, Operation, is_negated, node_of, simulate
from nandnet.bits.tables import full_table, input_tables

MAX_LEAVES = 12
WIDEST_CUT = 18
MAX_OPERATIONS = 60


def equal_in_window(nodes: Sequence[Operation], levels: Sequence[int], x: int, y: int) -> bool:
    """Push a cut down from the two, deepest node first, and compare them wherever it has just narrowed."""
    cut = {node_of(x), node_of(y)} - {0}
    deepest_first = sorted((-levels[node], node) for node in cut)
    inside: list[int] = []
    has_narrowed = False
    while True:
        node = heappop(deepest_first)[1]
        kind, a, b = nodes[node]
        a, b = a >> 1, b >> 1  # hot: the fanins' nodes
        widens = a not in cut and b not in cut
        is_last = kind == LEAF or len(cut) > WIDEST_CUT or len(inside) > MAX_OPERATIONS
        if has_narrowed and (widens or is_last):
            has_narrowed = False
            if len(cut) <= MAX_LEAVES and _agree(nodes, cut, inside, x, y):
                return True
        if is_last:
            return False
        has_narrowed |= not widens
        cut.remove(node)
        inside.append(node)
        for fanin in (a, b):
            if fanin not in cut:
                cut.add(fanin)
                heappush(deepest_first, (-levels[fanin], fanin))


def _agree(nodes: Sequence[Operation], cut: set[int], inside: list[int], x: int, y: int) -> bool:
    ones, tables = full_table(len(cut)), dict(zip(cut, input_tables(len(cut)), strict=True)) | {0: 0}
    simulate(nodes, reversed(inside), tables, ones)
    return tables[node_of(x)] ^ tables[node_of(y)] == (0 if is_negated(x) == is_negated(y) else ones)
