"""The ways to compute each node of a circuit in one layer, from nodes that may lie far behind it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from nandnet.bits.program import BitProgram, is_negated, literal_of, node_of
from nandnet.threshold import tables
from nandnet.threshold.draft import Bounds, Unit, unit
from nandnet.threshold.merging import merged, split
from nandnet.threshold.tables import MAX_CACHED, ONES, VARIABLES, widened

MAX_EARLIEST, MAX_CHEAPEST = 4, 3  # the cuts that a node hands on to its readers
MAX_TRIED = 16
MAX_WIDENED, MAX_NARROW_WIDENED = 3, 2
EDGE_COST = 0.03  # in neurons; narrow ones leave the search more moves

Terms = Sequence[tuple[int, Unit]]  # each is a sign and a neuron


class Cut(NamedTuple):
    leaves: tuple[int, ...]
    table: int


class CutForm(NamedTuple):
    """A node's value as a constant plus or minus some neurons, which read the leaves by their places."""

    leaves: tuple[int, ...]
    terms: Terms
    constant: int = 0

    @property
    def cost(self) -> float:
        return len(self.terms) * (1 + EDGE_COST * len(self.leaves))

    def units(self) -> Terms:
        """The terms, reading the leaves themselves."""
        return [
            (sign, unit([(self.leaves[at], w) for at, w in term.weights.items()], term.bias))
            for sign, term in self.terms
        ]


def form_of(units: Terms, constant: int = 0) -> CutForm:
    leaves = sorted({source for _, each in units for source in each.weights})
    place = {leaf: at for at, leaf in enumerate(leaves)}
    terms = [(sign, unit([(place[s], w) for s, w in u.weights.items()], u.bias)) for sign, u in units]
    return CutForm(tuple(leaves), tuple(terms), constant)


class Choices:
    """For each node, the forms that the bounds allow, with the earliest first. Each reads earlier nodes only.

    The inputs are the first nodes, and each output has a node of its own, whose forms are single neurons.
    """

    def __init__(self, program: BitProgram, bounds: Bounds, max_terms: int) -> None:
        self._bounds, self._max_terms = bounds, max(1, min(max_terms, bounds.fanin // 2))
        self.input_count = count = program.input_count
        self.forms: list[list[CutForm]] = [[] for _ in range(count)]
        self.levels = [0] * count  # the earliest layer that holds a node's terms
        self.fanouts = [1] * count
        self._widths = [1] * count  # no form of a node has more terms
        self._shares = [0.0] * count  # the cost of a node and all behind it, divided among its readers
        self._cuts = {node: [Cut((node,), VARIABLES[0])] for node in range(count)}
        self._blocks: dict[bytes, int] = {}
        reads = [*program.outputs, *(x for _, *operands in program.operations for x in operands)]
        fanouts = Counter(map(node_of, reads))
        nodes = [-1, *range(count)]
        for old, (_, a, b) in enumerate(program.operations, count + 1):
            nodes.append(self._add_and(nodes[node_of(a)], a, nodes[node_of(b)], b, fanouts[old]))
        self.outputs = [literal_of(self._output(nodes[node_of(x)]), is_negated(x)) for x in program.outputs]

    def _add_and(self, left: int, a: int, right: int, b: int, fanout: int) -> int:
        """The node for the AND of two nodes, each with the sign of its old literal."""
        pairs = {
            leaves: (p, q)
            for p in self._cuts[left]
            for q in self._cuts[right]
            if len(leaves := frozenset(p.leaves + q.leaves)) <= tables.MAX_LEAVES
        }
        tried = sorted(pairs, key=lambda leaves: (max([self.levels[leaf] for leaf in leaves]), len(leaves)))
        found, formless = {}, []
        for leaves in [*tried[:MAX_TRIED], *sorted(tried[MAX_TRIED:], key=len)[: MAX_TRIED // 2]]:
            ordered, (p, q) = tuple(sorted(leaves)), pairs[leaves]
            x, y = widened(p.table, p.leaves, ordered, a), widened(q.table, q.leaves, ordered, b)
            if shape := _shape(x & y, self._bounds.weight, self._max_terms):
                places, table, terms, constant = shape
                form = CutForm(tuple([ordered[place] for place in places]), terms, constant)
                if self._fits(form):
                    found[Cut(form.leaves, table)] = form
            else:
                formless.append(Cut(ordered, x & y))
        node = self._add_best(found, fanout)
        if fanout == 1:  # half of an XOR may take too many terms where the whole does not
            self._cuts[node] += formless[:1]
        return node

    def _add_best(self, found: dict[Cut, CutForm], fanout: int) -> int:
        """A node with these forms and wider ones, which hands on its earliest and its cheapest cuts."""
        scores = {cut: self._score(form) for cut, form in found.items()}
        earliest = sorted(found, key=lambda cut: (scores[cut][0], len(cut.leaves), scores[cut][1]))
        cheapest = sorted(found, key=lambda cut: scores[cut][1])
        kept = dict.fromkeys(earliest[:MAX_EARLIEST] + cheapest[:MAX_CHEAPEST])
        narrow = list(found.values())
        simplest = sorted(narrow, key=lambda form: (len(form.terms), self._score(form)))[:MAX_WIDENED]
        narrowest = sorted(narrow, key=lambda form: len(form.leaves))[:MAX_NARROW_WIDENED]
        simplest += [form for form in narrowest if form not in simplest]
        wide = [new for form in simplest for new in self._grown(form)]
        node = self._add(narrow + wide, fanout)
        self._cuts[node] = [*kept, Cut((node,), VARIABLES[0])]
        return node

    def _output(self, node: int) -> int:
        if node < 0:
            return self._add([form_of([(1, unit([], 0))])], 1)
        if node < self.input_count or self._widths[node] == 1:
            return node
        singles = [form for form in self.forms[node] if len(form.terms) == 1]
        return self._add([*singles, form_of([(1, unit([(node, 1)], 0))])], 1)

    def _add(self, options: list[CutForm], fanout: int) -> int:
        options.sort(key=self._score)
        level, cost = self._score(options[0])
        width = max(len(options[0].terms), 1)
        self.forms.append([form for form in options if len(form.terms) <= width])
        self.levels.append(level)
        self.fanouts.append(fanout)
        self._widths.append(width)
        self._shares.append(cost / fanout)
        return len(self.forms) - 1

    def _score(self, form: CutForm) -> tuple[int, float]:
        level = 1 + max([self.levels[leaf] for leaf in form.leaves], default=0)
        return level, form.cost + sum([self._shares[leaf] for leaf in form.leaves])

    def _fits(self, form: CutForm) -> bool:
        return sum([self._widths[leaf] for leaf in form.leaves]) <= self._bounds.fanin

    def _grown(self, form: CutForm) -> Iterator[CutForm]:
        """The form with its latest leaves merged into it, for as long as that makes it earlier."""
        while form.leaves:
            level = max([self.levels[leaf] for leaf in form.leaves])
            late = [leaf for leaf in form.leaves if self.levels[leaf] == level]
            units = form.units()
            for leaf in late:
                inner = self._single(leaf)
                new = inner and (self._merged(units, leaf, inner) or self._in_blocks(units, leaf, inner))
                if not new:
                    return
                units = new
            form = form_of(units, form.constant)
            if not self._fits(form):
                return
            yield form

    def _single(self, node: int) -> Unit | None:
        """One neuron that is as early as the node can be."""
        for form in self.forms[node]:
            if len(form.terms) == 1:
                return form.units()[0][1] if self._score(form)[0] == self.levels[node] else None
        return None

    def _merged(self, units: Terms, leaf: int, inner: Unit) -> Terms | None:
        result = []
        for sign, outer in units:
            new = merged(outer, leaf, inner, self._bounds) if leaf in outer.weights else outer
            if new is None or sum([self._widths[source] for source in new.weights]) > self._bounds.fanin:
                return None
            result.append((sign, new))
        return result

    def _in_blocks(self, units: Terms, leaf: int, inner: Unit) -> Terms | None:
        """Where a chain has outgrown the bounds, its early sources become a block beside it."""
        if len(inner.weights) < min(tables.MAX_LEAVES, self._bounds.fanin, self._bounds.weight):
            return None
        early = {source for source in inner.weights if self.levels[source] < self.levels[leaf] - 1}
        shorter = split(inner, early, self._block) if len(early) > 2 else None
        return self._merged(units, leaf, shorter) if shorter else None

    def _block(self, new: Unit) -> int:
        if new.packed not in self._blocks:
            self._blocks[new.packed] = self._add([form_of([(1, new)])], 2)
        return self._blocks[new.packed]


@lru_cache(MAX_CACHED)
def _shape(table: int, max_weight: int, max_terms: int) -> tuple[tuple[int, ...], int, Terms, int] | None:
    """The places that matter, and over those alone: the table, and its form's terms and constant."""
    places = tables.support(table)
    for new, old in enumerate(places):
        table = tables.with_variable_at(table, old, new)
    terms, constant = tables.terms_of(table), 0
    if not tables.one_neuron(table):
        opposite = tables.terms_of(table ^ ONES)
        if opposite and (not terms or len(opposite) < len(terms)):
            terms, constant = tuple([(-sign, term) for sign, term in opposite]), 1
    elif not terms:
        terms = ((1, table),)  # even the constant 0 is a neuron here
    if not terms or len(terms) > max_terms:
        return None
    bounds = Bounds(tables.MAX_LEAVES, max_weight)
    units = [(sign, one) for sign, term in terms if (one := tables.one_neuron(term)) and bounds.allow(one)]
    return (places, table, units, constant) if len(units) == len(terms) else None
