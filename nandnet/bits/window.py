"""Proving two literals equal from the few operations just below them.

If they agree for every value of some nodes that cut them off from the inputs, they agree on every row.
Optimisers make local changes, so this settles most pairs, at a cost that does not grow with the circuit.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from heapq import heappop, heappush

from nandnet.bits.program import Operation, is_negated, node_of, simulate
from nandnet.bits.tables import full_table, input_tables

MAX_LEAVES = 12
WIDEST_CUT = 20
MAX_OPERATIONS = 60
UNDER_X, UNDER_Y, SHARED = 1, 2, 3  # which of the two read a node


def equal_in_window(nodes: Sequence[Operation], levels: Sequence[int], x: int, y: int) -> bool:
    """Push a cut down from the two, and compare their truth tables wherever it has just narrowed.

    A rewrite keeps its leaves, so the cut passes first the nodes that only one side reads, deepest first.
    """
    cut = {node_of(x): UNDER_X, node_of(y): UNDER_Y}
    waiting = sorted([(False, -levels[node], node) for node in cut if levels[node]])
    shared_reader: dict[int, int] = {}  # of a node: one that reads it, and that both sides read
    inside: set[int] = set()
    has_narrowed = False
    while waiting and len(inside) < MAX_OPERATIONS and len(cut) <= WIDEST_CUT:  # hot
        was_shared, _, node = heappop(waiting)
        if node not in cut or was_shared != (cut[node] == SHARED):  # passed, or queued again since
            continue
        if not was_shared and shared_reader.get(node) in cut:  # so the other side reads it too
            node = shared_reader[node]
        _, a, b = nodes[node]
        a, b = a >> 1, b >> 1
        widens = a not in cut and b not in cut
        if has_narrowed and widens and _agree(nodes, cut, inside, x, y):
            return True
        has_narrowed = not widens
        sides = cut.pop(node)
        inside.add(node)
        for fanin in (a, b):
            before = cut.get(fanin, 0)
            if before | sides != before and fanin not in inside:
                cut[fanin] = after = before | sides
                if levels[fanin]:
                    heappush(waiting, (after == SHARED, -levels[fanin], fanin))
                    if after == SHARED:
                        _, p, q = nodes[fanin]
                        shared_reader[p >> 1] = shared_reader[q >> 1] = fanin
    return has_narrowed and _agree(nodes, cut, inside, x, y)


def _agree(nodes: Sequence[Operation], cut: dict[int, int], inside: Iterable[int], x: int, y: int) -> bool:
    if len(cut) > MAX_LEAVES:
        return False
    ones, tables = full_table(len(cut)), dict(zip(cut, input_tables(len(cut)), strict=True))
    tables[0] = 0
    simulate(nodes, sorted(inside), tables, ones)
    return tables[node_of(x)] ^ tables[node_of(y)] == (0 if is_negated(x) == is_negated(y) else ones)
