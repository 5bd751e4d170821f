"""Covering a program with functions of three signals, since AVX-512 does any of those in one instruction.

A full adder's nine NANDs become two lookups. On other processors the gain is fewer loads and stores.
"""

from __future__ import annotations

from functools import cache
from itertools import permutations
from typing import NamedTuple

from nandnet.bits.program import BitProgram

# The truth tables of a lookup's three operands. The first operand is the high bit of a row's index.
OPERAND_TABLES = (0xF0, 0xCC, 0xAA)
CUTS_KEPT = 3
MOST_COVERED = 24  # operations under one lookup, which bounds the work of finding its table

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
    first = program.input_count + 1
    leaves = _best_cuts(program)
    negated = bytearray(len(leaves))
    lookups = []
    for node in _depth_first(program, leaves):
        tables = {
            leaf: table ^ 0xFF * negated[leaf]
            for leaf, table in zip(leaves[node], OPERAND_TABLES, strict=False)
        }
        table = _table_of(node, tables, program, first)
        negated[node] = table & 1
        table, (a, b, c) = standard_form(table ^ 0xFF * negated[node])
        operands = leaves[node] * 3
        lookups.append(Lookup(node, table, (operands[a], operands[b], operands[c])))
    return Cover(
        program.input_count, lookups, [literal ^ negated[literal >> 1] for literal in program.outputs]
    )


@cache
def standard_form(table: int) -> tuple[int, tuple[int, ...]]:
    """The smallest table that reordering the operands can give, and that order. It keeps the kernel small."""

    def reordered(order: tuple[int, ...]) -> int:
        old_rows = (sum((row >> 2 - new & 1) << 2 - old for new, old in enumerate(order)) for row in range(8))
        return sum((table >> old_row & 1) << row for row, old_row in enumerate(old_rows))

    return min((reordered(order), order) for order in permutations(range(3)))


def _best_cuts(program: BitProgram) -> list[tuple[int, ...]]:
    """For each node, the three or fewer nodes that decide it and add the fewest lookups."""
    first = program.input_count + 1
    readers = [0] * (first + len(program.operations))
    for _, a, b in program.operations:
        readers[a >> 1] += 1
        readers[b >> 1] += 1
    for literal in program.outputs:
        readers[literal >> 1] += 1
    shares = [0.0] * first
    share_of = shares.__getitem__
    cuts: list[list[Cut]] = [[(0.0, frozenset((node,)), 0)] for node in range(first)]
    best: list[tuple[int, ...]] = [()] * first
    for node, (_, a, b) in enumerate(program.operations, first):
        merged = [
            (sum(map(share_of, both)), both, size + other_size + 1)
            for _, nodes, size in cuts[a >> 1]
            for _, other_nodes, other_size in cuts[b >> 1]
            if len(both := nodes | other_nodes) <= 3 and size + other_size < MOST_COVERED
        ]
        if len(merged) > 1:
            merged = list({cut[1]: cut for cut in merged}.values())
            merged.sort(key=lambda cut: (cut[0], -cut[2]))
        cuts.append([(0.0, frozenset((node,)), 0), *merged[:CUTS_KEPT]])
        cost, nodes, _ = merged[0]
        best.append(tuple(nodes))
        if readers[node] == 1:
            shares.append(cost + 1)
        else:  # it will be computed anyway, unless it is small enough for each reader to take it in
            shares.append(0.9 / readers[node] if len(nodes) < 3 else 0.0)
    return best


def _depth_first(program: BitProgram, leaves: list[tuple[int, ...]]) -> list[int]:
    """The nodes that the outputs need, each soon after those that it reads, so that few are alive at once."""
    done = bytearray(b"\1" * (program.input_count + 1)).ljust(len(leaves), b"\0")
    order = []
    stack = sorted((literal >> 1 for literal in program.outputs), reverse=True)
    while stack:
        node = stack[-1]
        if not done[node] and (waiting := [leaf for leaf in leaves[node] if not done[leaf]]):
            stack += sorted(waiting, reverse=True)
            continue
        if not done[stack.pop()]:
            done[node] = True
            order.append(node)
    return order


def _table_of(node: int, tables: dict[int, int], program: BitProgram, first: int) -> int:
    """Recursion is safe here: it goes no deeper than MOST_COVERED."""
    if node not in tables:
        is_xor, a, b = program.operations[node - first]
        x = _table_of(a >> 1, tables, program, first) ^ 0xFF * (a & 1)
        y = _table_of(b >> 1, tables, program, first) ^ 0xFF * (b & 1)
        tables[node] = x ^ y if is_xor else x & y
    return tables[node]
