"""Merging wide XORs that group the same terms differently.

Two such trees have no inner node in common, so sweeping finds nothing to merge, and SAT is hopeless.
But written out as the XOR of their terms, they cancel.
"""

from __future__ import annotations

from bisect import insort
from functools import reduce
from operator import xor
from random import Random

from nandnet.bits.effort import Effort
from nandnet.bits.patterns import Patterns
from nandnet.bits.program import (
    AND,
    FALSE,
    LEAF,
    XOR,
    BitProgram,
    Operation,
    is_negated,
    literal_of,
    node_of,
    signature,
    simulate,
)
from nandnet.bits.tables import input_tables

MIN_TERMS = 24  # sweeping copes with fewer
MAX_LEAVES = 20
MAX_OPERATIONS = 2000
STEPS_PER_NODE = 5

# A cheap first try: no leaf is 1, then each leaf alone, and then random rows.
SAMPLE_ROWS = 1024
_SAMPLE = [Random(at).getrandbits(SAMPLE_ROWS) & -(2 << MAX_LEAVES) | 2 << at for at in range(MAX_LEAVES)]


def merge_parities(program: BitProgram, patterns: Patterns, effort: Effort) -> BitProgram:
    """An equal program, in which a wide XOR and a node that is proved equal to it are one."""
    nodes = program.nodes
    wide = _wide_xors(nodes)
    if not wide:
        return program
    first_with: dict[int, int] = {}
    for node, value in enumerate(program.node_values(patterns.words, patterns.ones)):
        twin = first_with.setdefault(signature(value, patterns.ones), node)
        is_candidate = twin != node and (node in wide or twin in wide)
        if is_candidate and (difference := _constant_difference(nodes, node, twin, effort)) is not None:
            nodes[node] = (XOR, literal_of(twin, difference), FALSE)
    return program.rebuilt(nodes)


def _wide_xors(nodes: list[Operation]) -> set[int]:
    """An XOR that an AND reads, as in an adder, counts as one term."""
    read_by_and = {x >> 1 for kind, a, b in nodes if kind == AND for x in (a, b)}  # hot
    widths: dict[int, int] = {}
    for node, (kind, a, b) in enumerate(nodes):
        if kind == XOR:
            terms = sum(1 if x in read_by_and else widths.get(x, 1) for x in (node_of(a), node_of(b)))
            widths[node] = min(terms, MIN_TERMS)
    return {node for node, width in widths.items() if width == MIN_TERMS}


def _constant_difference(nodes: list[Operation], x: int, y: int, effort: Effort) -> bool | None:
    """x ^ y, if writing out its latest term, again and again, leaves only a constant."""
    terms, constant = sorted([x, y]), False
    while terms and (node := terms.pop()):
        effort.spend(STEPS_PER_NODE)
        if terms[-1:] == [node]:
            terms.pop()
            continue
        if (literals := _as_xor(nodes, node, effort)) is None:
            return None
        for literal in literals:
            insort(terms, node_of(literal))
            constant ^= is_negated(literal)
    return constant


def _as_xor(nodes: list[Operation], root: int, effort: Effort) -> list[int] | None:
    """Earlier literals whose XOR is the node, such as the bits that a counter counts for its lowest one."""
    kind, a, b = nodes[root]
    if kind == XOR:
        return [a, b]
    cut, cone, has_narrowed = [root], {root}, False
    while True:  # hot
        kind, a, b = nodes[cut[-1]]
        new = {a >> 1, b >> 1} - cone
        is_last = kind == LEAF or len(cone) > MAX_OPERATIONS
        effort.spend(STEPS_PER_NODE)
        if has_narrowed and (new or is_last) and len(cut) <= 2 * MAX_LEAVES:
            leaves = [x for x in cut if nodes[x][0] == LEAF or {nodes[x][1] >> 1, nodes[x][2] >> 1} - cone]
            if len(leaves) <= MAX_LEAVES and (literals := _xor_of_leaves(nodes, cone, leaves, effort)):
                return literals
        if is_last:
            return None
        has_narrowed = not new
        cut.pop()
        cone |= new
        for node in new:
            insort(cut, node)


def _xor_of_leaves(
    nodes: list[Operation], cone: set[int], leaves: list[int], effort: Effort
) -> list[int] | None:
    """The cone's last node as an XOR of literals, if it is one for every value of the leaves."""
    inside = sorted(cone.difference(leaves))
    for columns, rows in ((_SAMPLE, SAMPLE_ROWS), (input_tables(len(leaves)), 1 << len(leaves))):
        effort.spend(len(inside) * (0.3 + rows / 100_000))
        ones, tables = (1 << rows) - 1, dict(zip(leaves, columns, strict=False)) | {0: 0}
        simulate(nodes, inside, tables, ones)
        constant = tables[inside[-1]] & 1  # its value on the row where no leaf is 1
        table = tables[inside[-1]] ^ ones * constant
        # A column's lowest 1 is the row on which that leaf alone is 1.
        used = [leaf for leaf in leaves if table & tables[leaf] & -tables[leaf]]
        if table != reduce(xor, (tables[leaf] for leaf in used), 0):
            return None
    return [constant, *map(literal_of, used)]
