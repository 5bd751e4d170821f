"""Covering a program with lookup tables (LUTs) of three inputs, since AVX-512 does any in one instruction.

A full adder's nine NANDs become two lookups. On other processors the gain is fewer loads and stores.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from functools import cache
from itertools import chain, permutations
from typing import NamedTuple

from nandnet.base.topological import topological_order
from nandnet.bits.program import XOR, BitProgram, node_of

# The truth tables of a lookup's three operands. The first operand is the high bit of a row's index.
OPERAND_TABLES = (0xF0, 0xCC, 0xAA)
FULL = 0xFF  # XOR with this negates a table
CUTS_KEPT = 3
MAX_COVERED = 24  # operations under one lookup, which bounds the work of finding its table

Cut = tuple[float, frozenset[int], int]  # estimated lookups, the nodes that it reads, operations covered


class Lookup(NamedTuple):
    node: int
    table: int
    operands: tuple[int, ...]


class Cover(NamedTuple):
    """Lookups in the order to run them. A node may hold its negation; the literals allow for that."""

    input_count: int
    lookups: list[Lookup]
    outputs: list[int]


def cover(program: BitProgram) -> Cover:
    cuts = _best_cuts(program)
    flips = [0] * (program.input_count + 1 + len(cuts))  # FULL where a node holds its negation
    lookups = []
    fanins = {node: sorted(cut) for node, cut in cuts.items()}
    for node in _with_few_alive(topological_order(sorted(map(node_of, program.outputs)), fanins), fanins):
        tables = {leaf: table ^ flips[leaf] for leaf, table in zip(cuts[node], OPERAND_TABLES, strict=False)}
        table = _table_of(node, tables, program)
        flips[node] = FULL if table & 1 else 0  # every lookup is 0 on row 0, which halves the tables
        table, (a, b, c) = standard_form(table ^ flips[node])
        operands = cuts[node] * 3  # a smaller cut repeats its leaves
        lookups.append(Lookup(node, table, (operands[a], operands[b], operands[c])))
    outputs = [literal ^ 1 if flips[node_of(literal)] else literal for literal in program.outputs]
    return Cover(program.input_count, lookups, outputs)


def _with_few_alive(order: list[int], fanins: dict[int, list[int]]) -> list[int]:
    """The same order, but a value's last reader runs as soon as it can. That frees the value's register."""
    waiting: defaultdict[int, set[int]] = defaultdict(set)  # the readers of each node that have yet to run
    for node in order:
        for fanin in fanins[node]:
            waiting[fanin].add(node)
    unplaced, placed, stack = set(order), [], order[::-1]
    while stack:
        if (node := stack.pop()) in unplaced and unplaced.isdisjoint(fanins[node]):
            unplaced.remove(node)
            placed.append(node)
            for value in (*fanins[node], node):
                waiting[value].discard(node)
                if len(waiting[value]) == 1:
                    stack += waiting[value]
    return placed


@cache
def standard_form(table: int) -> tuple[int, tuple[int, ...]]:
    """The smallest table that reordering the operands can give, and that order. It keeps the kernel small."""

    def reordered(order: tuple[int, ...]) -> int:
        # Operand k is bit 2 - k of a row's index, and row r is bit r of a table.
        old_rows = (sum((row >> 2 - new & 1) << 2 - old for new, old in enumerate(order)) for row in range(8))
        return sum((table >> old_row & 1) << row for row, old_row in enumerate(old_rows))

    return min((reordered(order), order) for order in permutations(range(3)))


def _best_cuts(program: BitProgram) -> dict[int, tuple[int, ...]]:
    """For each node, the three or fewer nodes that decide it and add the fewest lookups."""
    first = program.input_count + 1
    fanins = [(a >> 1, b >> 1) for _, a, b in program.operations]  # `node_of`, spelled out for speed
    fanout = Counter(chain(map(node_of, program.outputs), chain.from_iterable(fanins)))
    shares = [0.0] * first
    share_of = shares.__getitem__
    cuts: list[list[Cut]] = [[(0.0, frozenset((node,)), 0)] for node in range(first)]
    best = {}
    for node, (a, b) in enumerate(fanins, first):
        merged = [
            (sum(map(share_of, both)), both, size + other_size + 1)
            for _, nodes, size in cuts[a]
            for _, other_nodes, other_size in cuts[b]
            if len(both := nodes | other_nodes) <= 3 and size + other_size < MAX_COVERED
        ]
        if len(merged) > 1:
            merged = list({cut[1]: cut for cut in merged}.values())
            merged.sort(key=lambda cut: (cut[0], -cut[2]))  # the cheapest, and then the one that covers most
        cuts.append([(0.0, frozenset((node,)), 0), *merged[:CUTS_KEPT]])
        cost, nodes, _ = merged[0]
        best[node] = tuple(nodes)
        if fanout[node] == 1:
            shares.append(cost + 1)
        else:  # it will be computed anyway, unless it is small enough for each reader to take it in
            shares.append(0.9 / fanout[node] if len(nodes) < 3 else 0.0)
    return best


def _table_of(node: int, tables: dict[int, int], program: BitProgram) -> int:
    """Recursion is safe here: it goes no deeper than MAX_COVERED."""
    if node not in tables:
        kind, a, b = program.operations[node - program.input_count - 1]
        x = _table_of(a >> 1, tables, program) ^ (FULL if a & 1 else 0)  # a hot loop: literals spelled out
        y = _table_of(b >> 1, tables, program) ^ (FULL if b & 1 else 0)
        tables[node] = x ^ y if kind == XOR else x & y
    return tables[node]
