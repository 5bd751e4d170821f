"""Finding the XORs that are spelled as other gates, such as a sum of four products."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache

from nandnet.bits.program import XOR, Operation, is_negated, literal_of, node_of

MAX_LEAVES = 4
MAX_CUTS = 8
ITSELF = 0b10  # the truth table of a node over the cut that holds only it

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
            x = _widened(left[p], tuple(map(cut.index, p)), len(cut), is_negated(a))
            y = _widened(right[q], tuple(map(cut.index, q)), len(cut), is_negated(b))
            table = tables[node][cut] = x ^ y if kind == XOR else x & y
            negated = table & 1  # an XOR is 0 on row 0
            if not is_known and table == _parity(len(cut), negated):
                is_known = True
                yield node, [literal_of(cut[0], negated), *map(literal_of, cut[1:])]


@cache
def _parity(width: int, negated: int) -> int:
    return sum((row.bit_count() + negated) % 2 << row for row in range(1 << width))


@cache
def _widened(table: int, places: tuple[int, ...], width: int, negated: bool) -> int:
    """The same function over a wider cut, in which its own leaves have these places."""
    old_rows = (sum((row >> new & 1) << old for old, new in enumerate(places)) for row in range(1 << width))
    table = ~table if negated else table
    return sum((table >> old & 1) << row for row, old in enumerate(old_rows))
