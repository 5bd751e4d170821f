"""Circuits built afresh from the function, since no run of small changes leads from a table to an adder."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence, Sized
from contextlib import suppress
from functools import cache

import numpy as np

from nandnet.bits.program import (
    FALSE,
    TRUE,
    BitProgram,
    balanced,
    is_negated,
    node_of,
)
from nandnet.bits.tables import as_words, full_table, row_numbers
from nandnet.ir.circuit import Circuit
from nandnet.ir.nand import LOW, NandGraph
from nandnet.passes.nand_builder import NandBuilder
from nandnet.synthesis.balancing import WideBuilder
from nandnet.synthesis.bdd import Diagram, TooLarge
from nandnet.synthesis.factoring import factored, irredundant_cover, set_bits
from nandnet.synthesis.naming import signal_tables
from nandnet.synthesis.specification import Specification
from nandnet.synthesis.sums import Columns, add_up, columns_of, likely_sums

SUMMED_INPUTS = range(5, 17)
ADDER_GATES_PER_INPUT = 5  # no sum of the inputs takes much less
TABLE_SIFTING_STEPS = 150_000  # a table says nothing of a good order, so sifting has far to go
MAX_VARIABLES = 300  # keeps the diagrams' recursion within Python's limit

# Each way to build a circuit takes, for each output, the rows where it is 1 and the rows that matter.
Goals = Sequence[tuple[int, int]]


def fresh_starts(specification: Specification, lowered: NandGraph, steps: int) -> Iterator[NandGraph]:
    """Those circuits that can each be made in so many steps."""
    for diagram, edges in diagrams_of(specification, steps):
        diagram.sift(edges, steps if specification.tables is None else max(steps, TABLE_SIFTING_STEPS))
        yield from _expansions(diagram, edges, lowered.inputs, lowered.outputs, steps)


def adder_starts(specification: Specification, base: NandGraph, steps: int) -> Iterator[NandGraph]:
    """`base`, with outputs made instead from the digits of sums of the inputs, where that is smaller."""
    count = len(base.inputs)
    is_worth_looking = count in SUMMED_INPUTS and base.gate_count > ADDER_GATES_PER_INPUT * count
    if not is_worth_looking or specification.tables is None:
        return
    tables = specification.tables[::2]
    for sums in likely_sums(tables, count, base.gate_count):
        builder = NandBuilder(base.inputs)
        digits = [digit for total in sums for digit in add_up(builder, total)]
        adders = builder.finish(_numbered(digits), digits)
        values = [*map(signal_tables(adders).__getitem__, adders.output_signals)]
        signals: dict[int, int] = {}  # by truth table
        for table, digit in zip(values, digits, strict=True):
            signals |= {table: digit, table ^ full_table(count): builder.not_(digit)}
        with suppress(TooLarge):
            rest = [table for table in tables if table not in signals]
            signals |= _decoded(builder, digits, columns_of(values, count), rest, steps)
        start = builder.finish(base.outputs, [*map(signals.get, tables, _copy(builder, base, range(count)))])
        if start.gate_count < base.gate_count:
            yield start


def _decoded(
    builder: NandBuilder, digits: list[int], values: Columns, tables: list[int], steps: int
) -> dict[int, int]:
    """A signal for each table that follows from the digits. Patterns that they never have are don't-cares."""
    if len(digits) > len(builder.inputs):
        return {}
    patterns, goals = row_numbers(values[::-1].T), {}
    for table, column in zip(tables, columns_of(tables, len(builder.inputs)), strict=True):
        goal = np.zeros((2, 1 << len(digits)), np.uint8)
        goal[0, patterns], goal[1, patterns] = column, 1
        if np.array_equal(goal[0, patterns], column):
            goals[table] = as_words(goal.T)
    if not goals:
        return {}
    diagram = Diagram(range(len(digits))[::-1], steps)
    edges = [diagram.from_table(table) for goal in goals.values() for table in goal]
    diagram.sift(edges, steps)
    decoders = _expansions(diagram, edges, _numbered(digits), _numbered(goals), steps)
    best = min(decoders, key=lambda graph: graph.gate_count, default=None)
    return dict(zip(goals, _copy(builder, best, digits), strict=True)) if best else {}


def _numbered(items: Sized) -> list[str]:
    return [str(at) for at in range(len(items))]


def _copy(builder: NandBuilder, graph: NandGraph, inputs: Sequence[int]) -> list[int]:
    signals = list(inputs)
    for a, b in zip(graph.left, graph.right, strict=True):
        signals.append(builder.one if a == LOW else builder.nand(signals[a], signals[b]))
    return [signals[signal] for signal in graph.output_signals]


def _expansions(
    diagram: Diagram, edges: list[int], inputs: Sequence[str], outputs: Sequence[str], steps: int
) -> Iterator[NandGraph]:
    goals = list(zip(edges[::2], edges[1::2], strict=True))
    for construction in (_multiplexers, _sums_of_products, _exclusive_ors):
        builder = NandBuilder(inputs)
        diagram.steps_left = steps
        with suppress(TooLarge):
            yield builder.finish(outputs, construction(diagram, builder, goals))


def two_level_starts(specification: Specification, lowered: NandGraph, steps: int) -> Iterator[Circuit]:
    """Sums of products as NANDs of NANDs, of any width."""
    for diagram, edges in diagrams_of(specification, steps):
        builder = WideBuilder(len(lowered.inputs))
        diagram.steps_left = steps
        with suppress(TooLarge):
            outputs = []
            for value, care in zip(edges[::2], edges[1::2], strict=True):
                cubes = irredundant_cover(diagram, diagram.and_(value, care), diagram.and_(value ^ 1, care))
                outputs.append(builder.sum_of_products([set_bits(cube) for cube in cubes]))
            yield builder.finish(lowered, outputs)
            return


def diagrams_of(specification: Specification, steps: int) -> Iterator[tuple[Diagram, list[int]]]:
    program = specification.program
    if program.input_count > MAX_VARIABLES:
        return
    if specification.tables is not None:
        with suppress(TooLarge):
            diagram = Diagram(range(program.input_count)[::-1], steps)
            yield diagram, [*map(diagram.from_table, specification.tables)]
            return
    for order in _likely_orders(program):
        with suppress(TooLarge):
            diagram = Diagram(order, steps)
            inputs = [diagram.branch(variable, FALSE, TRUE) for variable in range(len(order))]
            yield diagram, program.replay(diagram, FALSE, inputs)


def _likely_orders(program: BitProgram) -> list[tuple[int, ...]]:
    """First the inputs that are read last, as suits a carry chain; or those read most, such as selects."""
    reads = [node_of(literal) - 1 for _, *literals in program.operations for literal in literals]
    inputs = range(program.input_count)
    by_first_read = [read for read in dict.fromkeys([*reads, *inputs]) if read in inputs][::-1]
    read_counts = Counter(reads)
    by_reads = sorted(by_first_read, key=lambda variable: -read_counts[variable].bit_length())
    return list(dict.fromkeys([tuple(by_first_read), tuple(by_reads)]))


def _multiplexers(diagram: Diagram, builder: NandBuilder, goals: Goals) -> list[int]:
    """Shannon's expansion: f is x ? f1 : f0."""
    built = {FALSE: builder.zero}

    def signal(edge: int) -> int:
        if edge ^ 1 in built:
            return builder.not_(built[edge ^ 1])
        if edge not in built:
            diagram.spend(1)
            variable = diagram.top(edge)
            low, high = diagram.cofactors(edge, variable)
            if low == high ^ 1:
                built[edge] = builder.xor(variable, signal(low))
            else:
                built[edge] = builder.mux(variable, signal(high), signal(low))
        return built[edge]

    return [signal(diagram.restrict(*goal)) for goal in goals]


def _exclusive_ors(diagram: Diagram, builder: NandBuilder, goals: Goals) -> list[int]:
    """Davio's expansion: f is f0 XOR (x AND (f0 XOR f1))."""

    @cache
    def signal(edge: int) -> int:
        if is_negated(edge) or edge == FALSE:
            return builder.not_(signal(edge ^ 1)) if edge else builder.zero
        diagram.spend(1)
        variable = diagram.top(edge)
        low, high = diagram.cofactors(edge, variable)
        terms = [builder.and_(variable, signal(diagram.xor(low, high)))]
        while low != FALSE:  # parity becomes a shallow tree
            rest, other = diagram.cofactors(low, variable := diagram.top(low))
            if rest != other ^ 1:
                break
            terms.append(variable)
            low = rest
        return balanced(builder.xor, [*terms, signal(low)] if low else terms)

    return [signal(diagram.restrict(*goal)) for goal in goals]


def _sums_of_products(diagram: Diagram, builder: NandBuilder, goals: Goals) -> list[int]:
    """Each output or its inverse, whichever has the shorter cover, minimised and factored."""
    signals = []
    for value, care in goals:
        on, off = diagram.and_(value, care), diagram.and_(value ^ 1, care)
        plain, inverse = irredundant_cover(diagram, on, off), irredundant_cover(diagram, off, on)
        is_shorter = sum(map(int.bit_count, inverse)) < sum(map(int.bit_count, plain))
        signals.append(builder.not_(factored(builder, inverse)) if is_shorter else factored(builder, plain))
    return signals
