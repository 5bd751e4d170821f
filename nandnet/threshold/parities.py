"""Finding the XORs that are spelled as other gates, such as a sum of four products."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from nandnet.bits.program import XOR, Operation, literal_of, node_of
from nandnet.threshold.tables import VARIABLES, is_parity, widened

MAX_LEAVES = 4
MAX_CUTS = 8
ITSELF = VARIABLES[0]  # the truth table of a node over the cut that holds only it

Cut = tuple[int, ...]  # nodes that together determine another; the first is the low bit of a row's number


def hidden_parities(operations: Iterable[tuple[int, Operation]]) -> Iterator[tuple[int, list[int]]]:
    """For operations in order, each AND node that is the XOR of a few literals, with those literals."""
    tables: dict[int, dict[Cut, int]] = {}
    for node, (kind, a, b) in operations:
        left, right = (tables.get(fanin) or {(fanin,): ITSELF} for fanin in (node_of(a), node_of(b)))
        pairs = {frozenset(p + q): (p, q) for p in left for q in right}
        tables[node] = {(node,): ITSELF}
        is_known = kind == XOR
        for leaves in sorted((leaves for leaves in pairs if len(leaves) <= MAX_LEAVES), key=len)[:MAX_CUTS]:
            cut, (p, q) = tuple(sorted(leaves)), pairs[leaves]
            x, y = widened(left[p], p, cut, a), widened(right[q], q, cut, b)
            table = tables[node][cut] = x ^ y if kind == XOR else x & y
            if not is_known and is_parity(table, range(len(cut))):
                is_known = True
                negated = table & 1  # an XOR is 0 on row 0
                yield node, [literal_of(cut[0], negated), *map(literal_of, cut[1:])]
