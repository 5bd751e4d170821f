"""Finding the XORs that are spelled as other gates, such as a sum of four products."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache

from nandnet.bits.program import XOR, Operation

MOST_LEAVES = 4
MOST_CUTS = 8

Cut = tuple[int, ...]  # nodes that together determine another; the first is the low bit of a row's number


def hidden_parities(operations: Iterable[tuple[int, Operation]]) -> Iterator[tuple[int, list[int]]]:
    """For operations in order, each AND node that is the XOR of a few literals, with those literals."""
    tables: dict[int, dict[Cut, int]] = {}
    for node, (kind, a, b) in operations:
        left, right = (tables.get(x >> 1) or {(x >> 1,): 0b10} for x in (a, b))
        pairs = {frozenset(p + q): (p, q) for p in left for q in right}
        tables[node] = {(node,): 0b10}
        is_known = kind == XOR
        for leaves in sorted((leaves for leaves in pairs if len(leaves) <= MOST_LEAVES), key=len)[:MOST_CUTS]:
            cut, (p, q) = tuple(sorted(leaves)), pairs[leaves]
            x = _widened(left[p], tuple(map(cut.index, p)), len(cut), a & 1)
            y = _widened(right[q], tuple(map(cut.index, q)), len(cut), b & 1)
            table = tables[node][cut] = x ^ y if kind == XOR else x & y
            if not is_known and table == _parity(len(cut), table & 1):
                is_known = True
                yield node, [2 * cut[0] + (table & 1), *(2 * leaf for leaf in cut[1:])]


@cache
def _parity(width: int, negated: int) -> int:
    return sum((row.bit_count() + negated & 1) << row for row in range(1 << width))


@cache
def _widened(table: int, places: tuple[int, ...], width: int, negated: int) -> int:
    """The same function over a wider cut, in which its own leaves have these places."""
    old_rows = (sum((row >> new & 1) << old for old, new in enumerate(places)) for row in range(1 << width))
    return sum((table >> old & 1 ^ negated) << row for row, old in enumerate(old_rows))
