"""Small truth tables, and each as one layer of neurons: a single one, or several whose values add up to it.

Such a sum needs no neuron of its own, since its readers can read its terms. Tables are ints over
MAX_LEAVES variables, of which the first is the low bit of a row's number.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache, reduce
from itertools import pairwise
from operator import xor

import numpy as np

from nandnet.bits.program import is_negated
from nandnet.bits.tables import as_columns, numbered_rows
from nandnet.threshold.draft import Unit, unit
from nandnet.threshold.separation import Plane, find_plane

MAX_LEAVES = 8
MAX_TERMS = 8
MAX_CACHED = 1 << 16

ROWS = range(1 << MAX_LEAVES)
ONES = (1 << len(ROWS)) - 1
VARIABLES = [sum((row >> place & 1) << row for row in ROWS) for place in range(MAX_LEAVES)]

Terms = tuple[tuple[int, int], ...]  # each is a sign, and a table that one neuron can compute


def halves(table: int, place: int) -> tuple[int, int]:
    """The tables with one variable fixed at 0, and at 1."""
    high = table & VARIABLES[place]
    low, shift = table ^ high, 1 << place
    return low | low << shift, high | high >> shift


def with_variable_at(table: int, old: int, new: int) -> int:
    low, high = halves(table, old)
    return low & ~VARIABLES[new] | high & VARIABLES[new]


def widened(table: int, leaves: tuple[int, ...], wider: tuple[int, ...], literal: int) -> int:
    """A literal's table over more leaves, from its node's table over some of them. Both are in order."""
    table = _spread(table, tuple(map(wider.index, leaves)))
    return table ^ ONES if is_negated(literal) else table


@lru_cache(MAX_CACHED)
def _spread(table: int, places: tuple[int, ...]) -> int:
    for old, new in reversed(list(enumerate(places))):
        table = with_variable_at(table, old, new)
    return table


@lru_cache(MAX_CACHED)
def is_parity(table: int, places: Sequence[int]) -> bool:
    """Whether it is the XOR of these variables, or its negation."""
    return table ^ reduce(xor, [VARIABLES[place] for place in places]) in (0, ONES)


@lru_cache(MAX_CACHED)
def support(table: int) -> tuple[int, ...]:
    """The variables that matter."""
    return tuple([at for at, mask in enumerate(VARIABLES) if (table ^ table << (1 << at)) & mask])


@lru_cache(MAX_CACHED)
def terms_of(table: int) -> Terms | None:
    """Few terms that add up to the table. None if it takes too many."""
    if one_neuron(table):
        return ((1, table),) if table else ()
    places = support(table)
    if is_parity(table, places):
        return _parity_terms(places, is_even=table & 1 == 1)
    # Either half of a split, ANDed with the variable, has as many terms as the half itself.
    place = min(places, key=lambda place: sum(1 << len(support(half)) for half in halves(table, place)))
    terms: Terms = ()
    for half, mask in zip(halves(table, place), (~VARIABLES[place], VARIABLES[place]), strict=True):
        if (part := terms_of(half)) is None:
            return None
        terms += tuple([(sign, term & mask) for sign, term in part])
    return terms if len(terms) <= MAX_TERMS else None


@lru_cache(MAX_CACHED)
def _parity_terms(places: tuple[int, ...], is_even: bool) -> Terms:
    """At least one is true, less at least two, plus at least three, and so on."""
    literals = [VARIABLES[place] for place in places]
    if is_even:
        literals[0] ^= ONES
    reached = [ONES] + [0] * len(literals)
    for literal in literals:
        reached[1:] = [more | fewer & literal for fewer, more in pairwise(reached)]
    return tuple([((-1) ** count, table) for count, table in enumerate(reached[1:])])


@lru_cache(MAX_CACHED)
def one_neuron(table: int) -> Unit | None:
    """A neuron for the table, whose sources are the variables' places, if there is one."""
    if table in (0, ONES):
        return unit([], table & 1)
    pulls = {}  # how many more rows are 1 with the variable true than with it false
    for place in support(table):
        low, high = halves(table, place)
        if low & ~high and high & ~low:
            return None
        if low in (0, ONES) or high in (0, ONES):
            return _with_deciding(place, low, high)
        pulls[place] = high.bit_count() - low.bit_count()
    # Negated and sorted, the tables of a circuit are of few kinds, so that the solver is seldom needed.
    places = sorted(pulls, key=lambda place: abs(pulls[place]))
    flipped = [place for place in places if pulls[place] < 0]
    rows = numbered_rows(range(1 << len(places)), len(places)) @ (1 << np.array(places))
    cells = as_columns([table], len(ROWS))[:, 0]
    plane = _plane(cells[rows ^ sum(1 << place for place in flipped)].tobytes())
    if plane is None:
        return None
    found = unit(zip(places, plane.weights, strict=True), plane.bias)
    for place in flipped:
        found = found.substituted(place, [(place, -1)], 1)
    return found


def _with_deciding(place: int, low: int, high: int) -> Unit | None:
    """One value of the variable decides the table, so it needs just the weight to outvote the rest."""
    decides_when_true = high in (0, ONES)
    constant, other = (high, low) if decides_when_true else (low, high)
    if (rest := one_neuron(other)) is None:
        return None
    lowest, highest = rest.reach
    push = 1 - lowest if constant else -highest
    if decides_when_true:
        return unit([*rest.weights.items(), (place, push)], rest.bias)
    return unit([*rest.weights.items(), (place, -push)], rest.bias + push)


@lru_cache(MAX_CACHED)
def _plane(column: bytes) -> Plane | None:
    return find_plane(np.frombuffer(column, np.uint8))
