"""Rebuilding NANDs as wider ones, and as shallower ones. Both passes give a Circuit of NANDs alone."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from operator import and_

from nandnet.bits.program import is_negated, node_of
from nandnet.bits.tables import full_table, input_tables
from nandnet.ir.circuit import Circuit, Gate, Kind
from nandnet.ir.nand import NandGraph
from nandnet.passes.rewrite import rewrite
from nandnet.synthesis.plans import MAX_LEAVES, Plan, Planner, nand_tree

Nands = NandGraph | Circuit

MAX_CONE = 24  # gates between a cut and its root
SPARE_LEAVES = 2  # a cut may have too many for a while, since paths can meet again
MAX_LEAD = 8  # a leaf that is ready more levels than this before the latest counts as only so early


class WideBuilder:
    """Shares equal gates, and knows each signal's level and the earliest signal that is its inverse."""

    def __init__(self, input_count: int) -> None:
        self.pins: list[tuple[int, ...]] = [()] * input_count
        self.levels = [0] * input_count
        self.opposite: dict[int, int] = {}
        self._gate_with_pins: dict[tuple[int, ...], int] = {}

    def nand(self, operands: Sequence[int]) -> int:
        """With one operand it is NOT, and with none it is the constant 1."""
        pins = tuple(sorted(set(operands)))
        if len(pins) == 1 and pins[0] in self.opposite:
            return self.opposite[pins[0]]
        if pins not in self._gate_with_pins:
            self._gate_with_pins[pins] = len(self.pins)
            self.pins.append(pins)
            self.levels.append(1 + max([self.levels[pin] for pin in pins], default=0))
            if len(pins) == 1:
                self.oppose(pins[0], len(self.pins) - 1)
        return self._gate_with_pins[pins]

    def oppose(self, a: int, b: int) -> None:
        self.opposite[a], self.opposite[b] = b, a

    def earlier_side(self, signal: int) -> int:
        """The signal or its inverse. A cut has only this one as a leaf, and so sees that they are related."""
        other = self.opposite.get(signal, signal)
        return other if (self.levels[other], other) < (self.levels[signal], signal) else signal

    def add(self, plan: Plan, leaf: Callable[[int], int] = lambda signal: signal) -> int:
        return self.nand([self.add(pin, leaf) for pin in plan.pins]) if plan.pins else leaf(plan.leaf)

    def sum_of_products(self, products: Sequence[Sequence[int]]) -> int:
        """Each product lists literals, whose nodes are signals."""
        if not all(products):
            return self.nand(())
        terms = [self.nand([self.literal(node_of(x), x) for x in product]) for product in products]
        return self.nand(terms or [self.nand(())])

    def literal(self, signal: int, like: int) -> int:
        """The signal, negated if the literal `like` is."""
        return self.nand([signal]) if is_negated(like) else signal

    def finish(self, like: Nands, outputs: Sequence[int]) -> Circuit:
        """The gates that these output signals need, with the ports of `like`."""
        first = len(like.inputs)
        names = dict(zip(outputs[::-1], like.outputs[::-1], strict=True))
        gates = tuple(
            Gate(Kind.NAND if pins else Kind.ONE, pins, names.get(signal))
            for signal, pins in enumerate(self.pins[first:], first)
        )
        return rewrite(Circuit(like.inputs, like.outputs, tuple(outputs), gates), keep=range(first))


def widened(graph: Nands, fanin: int) -> Circuit:
    """Each NAND absorbs the ANDs that it reads, and is then split again into gates of up to `fanin` pins.

    An AND that others read too is absorbed only where it fits, so no gate is ever added.
    """
    first = len(graph.inputs)
    pins = [()] * first + [tuple(set(sources)) for sources in graph.sources]
    fanouts = Counter([*(pin for each in pins for pin in each), *graph.output_signals])
    ands = {at: each[0] for at, each in enumerate(pins) if len(each) == 1 and len(pins[each[0]]) > 1}
    private = {at for at, nand in ands.items() if fanouts[at] == fanouts[nand] == 1}
    private &= {pin for each in pins for pin in each}
    absorbed = private | {ands[at] for at in private}

    builder, signals = WideBuilder(first), list(range(first))
    for signal in range(first, len(pins)):
        operands, stack = set(), [] if signal in absorbed else list(pins[signal])
        while stack:
            if (pin := stack.pop()) in private:
                stack += pins[ands[pin]]
            else:
                operands.add(signals[pin])
        for operand in sorted(operands, key=lambda each: (-builder.levels[each], each)):
            if len(builder.pins[operand]) == 1 and (inner := builder.pins[builder.pins[operand][0]]):
                wider = (operands - {operand}).union(inner)
                operands = wider if len(wider) <= fanin else operands
        leaves = [Plan(builder.levels[operand], leaf=operand) for operand in operands]
        is_split = len(leaves) > fanin
        signals.append(builder.add(nand_tree(leaves, fanin)) if is_split else builder.nand([*operands]))
    return builder.finish(graph, [signals[signal] for signal in graph.output_signals])


def balanced_once(graph: Nands, depth: int, planner: Planner) -> Circuit:
    """Copy the gates in order, and rebuild each that is too late for this depth.

    A gate is rebuilt from gates that have been already, so that a carry chain grows into a prefix tree.
    """
    first, sources = len(graph.inputs), graph.sources
    required = [depth] * (first + len(sources))
    for signal in reversed(range(first, len(required))):
        for pin in sources[signal - first]:
            required[pin] = min(required[pin], required[signal] - 1)
    builder, signals = WideBuilder(first), list(range(first))
    for pins, deadline in zip(sources, required[first:], strict=True):
        signal = builder.nand([signals[pin] for pin in pins])
        is_late = builder.levels[signal] > deadline
        signals.append(_earlier(builder, signal, deadline, planner) if is_late else signal)
    return builder.finish(graph, [signals[signal] for signal in graph.output_signals])


def _earlier(builder: WideBuilder, root: int, deadline: int, planner: Planner) -> int:
    """A signal with the root's function: the first that is in time, or else the earliest."""
    best, best_leaves, best_level = None, [root], builder.levels[root]
    for leaves, table in _cuts(builder, root):
        latest = builder.levels[leaves[0]]
        levels: list[int] = []  # by literal, and counted from the latest leaf, so that plans recur
        for leaf in leaves:
            level = max(builder.levels[leaf] - latest, -MAX_LEAD)
            has_twin = (
                leaf in builder.opposite and builder.levels[builder.opposite[leaf]] == builder.levels[leaf]
            )
            levels += level, level if has_twin else level + 1
        plan = planner.for_table(table, tuple(levels))
        if plan and latest + plan.level < best_level:
            best, best_leaves, best_level = plan, leaves, latest + plan.level
        if best_level <= deadline:
            break
    if best is None:
        return root
    signal = builder.add(best, lambda literal: builder.literal(best_leaves[node_of(literal)], literal))
    inverse = builder.opposite.get(root)
    if inverse is not None and builder.levels[inverse] <= best_level and signal not in builder.opposite:
        builder.oppose(signal, inverse)
    return signal


def _cuts(builder: WideBuilder, root: int) -> Iterator[tuple[list[int], int]]:
    """Leaves, latest first, with the root's truth table over them. Each step expands the latest."""
    levels = builder.levels
    cone: list[int] = []
    leaves = [builder.earlier_side(root)]
    while builder.pins[leaves[0]] and len(cone) < MAX_CONE and len(leaves) <= MAX_LEAVES + SPARE_LEAVES:
        cone.append(leaves[0])
        reached = {*leaves[1:], *map(builder.earlier_side, builder.pins[leaves[0]])}
        leaves = sorted(reached, key=lambda leaf: (-levels[leaf], leaf))
        if len(cone) > 1 and len(leaves) <= MAX_LEAVES and levels[leaves[0]] < levels[cone[-1]]:
            yield leaves, _table(builder, root, cone, leaves)


def _table(builder: WideBuilder, root: int, cone: list[int], leaves: list[int]) -> int:
    tables, ones = dict(zip(leaves, input_tables(MAX_LEAVES), strict=False)), full_table(MAX_LEAVES)

    def table_of(signal: int) -> int:
        return tables[signal] if signal in tables else tables[builder.opposite[signal]] ^ ones

    for gate in reversed(cone):
        tables[gate] = reduce(and_, map(table_of, builder.pins[gate])) ^ ones
    return table_of(root)
