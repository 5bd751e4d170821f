"""Proving two literals equal from the few operations just below them, with no SAT solver.

If they agree for every value of a handful of nodes that cut them off from the inputs, they agree on
every row. Optimisers make local changes, so this settles most pairs.
"""

from __future__ import annotations

from collections.abc import Sequence
from heapq import heappop, heappush

from nandnet.bits.program import LEAF, Operation
from nandnet.bits.tables import input_tables

MOST_LEAVES = 12
WIDEST_CUT = 18
MOST_OPERATIONS = 60


def equal_in_window(nodes: Sequence[Operation], levels: Sequence[int], x: int, y: int) -> bool:
    """Push a cut down from the two, deepest node first, and compare them wherever it has just narrowed."""
    cut = {x >> 1, y >> 1} - {0}
    deepest_first = sorted((-levels[node], node) for node in cut)
    inside: list[int] = []
    has_narrowed = False
    while True:
        node = heappop(deepest_first)[1]
        kind, a, b = nodes[node]
        a, b = a >> 1, b >> 1
        added = (a not in cut) + (b not in cut)
        is_last = kind == LEAF or len(cut) > WIDEST_CUT or len(inside) > MOST_OPERATIONS
        if has_narrowed and (added == 2 or is_last):
            has_narrowed = False
            if len(cut) <= MOST_LEAVES and _agree(nodes, cut, inside, x, y):
                return True
        if is_last:
            return False
        has_narrowed |= added < 2
        cut.remove(node)
        inside.append(node)
        for operand in (a, b):
            if operand not in cut:
                cut.add(operand)
                heappush(deepest_first, (-levels[operand], operand))


def _agree(nodes: Sequence[Operation], cut: set[int], inside: list[int], x: int, y: int) -> bool:
    ones = (1 << (1 << len(cut))) - 1
    tables = tables_from(nodes, dict(zip(cut, input_tables(len(cut)), strict=True)), inside[::-1], ones)
    return tables[x >> 1] ^ tables[y >> 1] == (ones if (x ^ y) & 1 else 0)


def tables_from(
    nodes: Sequence[Operation], cut: dict[int, int], inside: list[int], ones: int
) -> dict[int, int]:
    """The values of a cut's nodes, and from them those of the nodes inside it, which are in order."""
    tables = cut | {0: 0}
    for node in inside:
        is_xor, a, b = nodes[node]
        left = tables[a >> 1] ^ ones if a & 1 else tables[a >> 1]
        right = tables[b >> 1] ^ ones if b & 1 else tables[b >> 1]
        tables[node] = left ^ right if is_xor else left & right
    return tables
