"""Cuts: a few nodes that together determine another."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence

from nandnet.bits.patterns import Patterns
from nandnet.bits.program import BitBuilder, Operation, literal_of, node_of, signature, simulate, value_of
from nandnet.bits.tables import full_table, input_tables

MAX_LEAVES = 4
MAX_MERGED_LEAVES = 3
MAX_CUTS = 6  # of each size
ROWS = 1024

Cut = frozenset[int]


def cone_of(
    nodes: Sequence[Operation], roots: Iterable[int], leaves: Collection[int] = (), earliest: int = 0
) -> set[int]:
    """The roots and the nodes that they read, short of the leaves and of any before the earliest."""
    cone, waiting = set[int](), list(roots)
    while waiting:
        node = waiting.pop()
        if node >= earliest and node not in cone and node not in leaves:
            cone.add(node)
            waiting += map(node_of, nodes[node][1:])
    return cone


def table_over(nodes: Sequence[Operation], node: int, leaves: Sequence[int]) -> int:
    tables = dict(zip(leaves, input_tables(len(leaves)), strict=True))
    simulate(nodes, sorted(cone_of(nodes, [node], leaves)), tables, full_table(len(leaves)))
    return tables[node]


class CutBuilder(BitBuilder):
    """Shares nodes that are one function of the same few leaves. Unlike sweeping, that keeps adders whole.

    Each node has its `values` on some rows, and its `cuts`: first only itself, then the smallest others.
    """

    def __init__(self, input_count: int) -> None:
        super().__init__(input_count)
        patterns = Patterns(input_count, ROWS)
        self.ones, self.values = patterns.ones, [0, *patterns.words]
        self.cuts = [[frozenset([node])] for node in range(len(self.nodes))]
        self._alike: dict[tuple[Cut, int], list[int]] = {}  # nodes, by a cut and their signature

    def value_of(self, literal: int) -> int:
        return value_of(literal, self.values, self.ones)

    def _add(self, operation: Operation) -> int:
        kind, a, b = operation
        node = node_of(super()._add(operation))
        value = self.value_of(a) ^ self.value_of(b) if kind else self.value_of(a) & self.value_of(b)
        unions = dict.fromkeys([p | q for p in self.cuts[node_of(a)] for q in self.cuts[node_of(b)]])
        earliest = sorted(unions, key=max)
        sizes = range(1, MAX_LEAVES + 1)
        cuts = [cut for size in sizes for cut in [each for each in earliest if len(each) == size][:MAX_CUTS]]
        keys = [(cut, signature(value, self.ones)) for cut in cuts if len(cut) <= MAX_MERGED_LEAVES]
        for key in keys:
            for twin in self._alike.get(key, ()):
                leaves, negated = sorted(key[0]), self.values[twin] != value
                difference = table_over(self.nodes, node, leaves) ^ table_over(self.nodes, twin, leaves)
                if difference == (full_table(len(leaves)) if negated else 0):
                    self.nodes.pop()
                    return literal_of(twin, negated)
        for key in keys:
            self._alike.setdefault(key, []).append(node)
        self.values.append(value)
        self.cuts.append([frozenset([node]), *cuts])
        return literal_of(node)
