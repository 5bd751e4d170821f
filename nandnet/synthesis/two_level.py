"""The smallest sum of products: every prime implicant, and then the cheapest choice among them.

Cubes are as in `factoring`. A product of sums is the same problem for the rows that are 0.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache

import numpy as np
from numpy.typing import NDArray

from nandnet.base.errors import CheckError, LimitError
from nandnet.base.linear_program import Constraints, minimise
from nandnet.bits.program import FALSE, TRUE, literal_of
from nandnet.ir.circuit import Circuit
from nandnet.synthesis.bdd import Diagram, TooLarge
from nandnet.synthesis.factoring import irredundant_cover
from nandnet.synthesis.specification import Specification
from nandnet.synthesis.starts import MAX_VARIABLES, diagrams_of

MAX_EXACT_INPUTS = 8  # that one output depends on
MAX_STEPS = 300_000  # for the decision diagram, and again for each output
MAX_TERMS = 10_000  # in all the outputs together
TOLERANCE = 1e-4  # for the solver's rounding


def smallest_covers(circuit: Circuit, value: int) -> list[tuple[Sequence[int], bool]]:
    """For each output, cubes for the rows where it has this value, and whether none can be smaller."""
    if len(circuit.inputs) > MAX_VARIABLES:
        raise LimitError(f"simplify takes up to {MAX_VARIABLES} inputs, not {len(circuit.inputs):,}")
    for diagram, edges in diagrams_of(Specification.of(circuit), MAX_STEPS):
        with suppress(TooLarge):
            return list(_covers(diagram, edges, value))
    raise LimitError(
        f"this is too large for two levels: the limits are {MAX_TERMS:,} terms and {MAX_STEPS:,} steps",
        hint=f"try {'with' if value else 'without'} --pos, or fewer outputs with --output NAME",
    )


def _covers(diagram: Diagram, edges: Sequence[int], value: int) -> Iterator[tuple[Sequence[int], bool]]:
    terms = 0
    for function, care in zip(edges[::2], edges[1::2], strict=True):
        diagram.steps_left = MAX_STEPS
        zeros, ones = diagram.and_(function ^ 1, care), diagram.and_(function, care)
        on, off = (ones, zeros) if value else (zeros, ones)
        is_exact = len(_support(diagram, on, off)) <= MAX_EXACT_INPUTS
        cubes = _exact_cover(diagram, on, off) if is_exact else irredundant_cover(diagram, on, off)
        if (terms := terms + len(cubes)) > MAX_TERMS:
            raise TooLarge
        yield cubes, is_exact


def _support(diagram: Diagram, *edges: int) -> set[int]:
    """The variables on which any of these depends."""
    variables, seen, waiting = set(), {FALSE, TRUE}, list(edges)
    while waiting:
        if (edge := waiting.pop()) not in seen:
            seen.add(edge)
            variables.add(variable := diagram.top(edge))
            waiting += diagram.cofactors(edge, variable)
    return variables


def _exact_cover(diagram: Diagram, on: int, off: int) -> list[int]:
    primes = sorted(_primes(diagram, off ^ 1))
    support = _support(diagram, on, off)
    rows = [(0, on)]  # each as a cube, with what is left of the function there
    for variable in filter(support.__contains__, diagram.order):
        bits = 1 << literal_of(variable, negated=True), 1 << literal_of(variable)
        rows = [
            (cube | bit, half)
            for cube, rest in rows
            for bit, half in zip(bits, diagram.cofactors(rest, variable), strict=True)
            if half != FALSE
        ]
    return _cheapest(_chart_core({frozenset(p for p in primes if p & row == p) for row, _ in rows}))


def _primes(diagram: Diagram, allowed: int) -> frozenset[int]:
    """The cubes within `allowed` from which no literal can be dropped."""

    @cache
    def primes(edge: int) -> frozenset[int]:
        if edge in (FALSE, TRUE):
            return frozenset([0] if edge == TRUE else [])
        variable = diagram.top(edge)
        low, high = diagram.cofactors(edge, variable)
        either = primes(diagram.and_(low, high))  # these do without the variable
        return either.union(
            (cube | 1 << literal_of(variable, negated=True) for cube in primes(low) - either),
            (cube | 1 << literal_of(variable) for cube in primes(high) - either),
        )

    return primes(allowed)


# A prime implicant chart: for each row that must be covered, the primes that would do.
Chart = set[frozenset[int]]


def _chart_core(chart: Chart) -> Chart:
    """The chart less its dominated rows and primes, which some cheapest choice can do without."""
    while True:
        rows: list[frozenset[int]] = []
        for row in sorted(chart, key=len):
            if not any(map(row.issuperset, rows)):  # or covering that one covers this too
                rows.append(row)
        rivals: dict[int, frozenset[int]] = {}  # the primes that cover all that this one does
        for row in rows:
            for prime in row:
                rivals[prime] = rivals.get(prime, row) & row
        dropped: set[int] = set()
        for prime in sorted(rivals):
            if any(rival.bit_count() <= prime.bit_count() for rival in rivals[prime] - dropped - {prime}):
                dropped.add(prime)
        chart = {row - dropped for row in rows}
        if not dropped:
            return chart


def _cheapest(chart: Chart) -> list[int]:
    """The fewest primes that cover every row, and among such choices the fewest literals."""
    essential = [prime for row in chart if len(row) == 1 for prime in row]
    rows = sorted(sorted(row) for row in chart if len(row) > 1)
    if not rows:
        return essential
    primes = sorted({prime for row in rows for prime in row})
    place = {prime: number for number, prime in enumerate(primes)}
    covered = [Constraints([[place[prime] for prime in row]], 1, low=1) for row in rows]
    literals = np.array([prime.bit_count() for prime in primes], float)
    cover = {primes[number] for number in _solve(literals, covered)}
    if any(map(cover.isdisjoint, rows)):
        raise CheckError("the solver's choice of terms failed the exact check")
    return [*essential, *cover]


def _solve(literals: NDArray[np.float64], covered: Sequence[Constraints]) -> Iterable[int]:
    """Fractions of primes are much quicker to choose. They bound the count, and often come out whole."""
    size = len(literals)
    shares = minimise(np.ones(size), *covered, upper=1)
    for terms in range(0 if shares is None else math.ceil(shares.sum() - TOLERANCE), size + 1):
        so_many = Constraints([range(size)], 1, low=terms, high=terms)
        chosen = minimise(literals, *covered, so_many, upper=1)
        if chosen is not None and np.abs(chosen - chosen.round()).max() > TOLERANCE:
            chosen = minimise(literals, *covered, so_many, upper=1, whole=True)
        if chosen is not None:
            return np.flatnonzero(chosen.round())
    return ()
