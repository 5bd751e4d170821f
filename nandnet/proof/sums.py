"""Merging the digits of sums that add the same bits in different orders.

Two such trees of adders have no inner node in common, and SAT is hopeless. So each node is written as a
linear form in whole numbers. A carry is half(a + b + c), rounded down, and a sum bit is a + b + c less
twice that. Even multiples move out of a half, so the carries of a column add up to half of the whole
column, in whatever order it was added. A node is 0 or 1, so two whose forms differ by even multiples
are equal.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter

from nandnet.bits.adders import Arithmetic
from nandnet.bits.effort import Effort
from nandnet.bits.program import AND, FALSE, XOR, BitProgram, is_negated, literal_of, node_of

MAX_TERMS = 2000
MAX_AND_TERMS = 40

Form = dict[int, int]  # a multiple of each unknown, by number
ONE = 0  # the unknown that is the constant 1


def merge_sums(program: BitProgram, effort: Effort, last_sat_step: float = math.inf) -> BitProgram:
    """An equal program, in which nodes that are the same digit of the same sum are one."""
    found = Arithmetic(program, effort, last_sat_step)
    nodes = found.program.nodes
    algebra = _Algebra(found)
    for node in _in_order({node: map(node_of, algebra.inputs_of(node)) for node in range(len(nodes))}):
        effort.spend(len(algebra.define(node)) if node else 0)
    first_with: dict[frozenset[int], int] = {}
    for node in range(len(nodes)):
        odd = _odd(algebra.forms[node])
        twin = first_with.setdefault(odd - {ONE}, literal_of(node, ONE in odd)) ^ (ONE in odd)
        if node_of(twin) != node:
            nodes[node] = (XOR, twin, FALSE)
    return found.program.rebuilt(nodes)


def _in_order(reads: dict[int, Iterable[int]]) -> list[int]:
    """A carry may be defined by later nodes. Where that makes a loop, the rest keep their own order."""
    sorter, order = TopologicalSorter(reads), list[int]()
    with suppress(CycleError):
        sorter.prepare()
    while ready := sorter.get_ready():
        order += ready
        sorter.done(*ready)
    return order + sorted(reads.keys() - set(order))


class _Algebra:
    """Each form equals its node on every row. An unknown is a node, or half of a sum of other unknowns."""

    def __init__(self, found: Arithmetic) -> None:
        self._found, self._nodes = found, found.program.nodes
        self.forms: dict[int, Form] = {0: {}}
        self._largest = [1]  # of each unknown, none of which is ever negative
        self._halves: dict[frozenset[int], Form] = {}

    def inputs_of(self, node: int) -> tuple[int, ...]:
        if node <= self._found.program.input_count:
            return ()
        adders = self._found.by_carry.get(node)
        return adders[0].inputs if adders else self._found.parities.get(node, self._nodes[node][1:])

    def define(self, node: int) -> Form:
        inputs = self.inputs_of(node)
        form = None
        if inputs and all(node_of(literal) in self.forms for literal in inputs):
            form = self._from_inputs(node, inputs)
        self.forms[node] = self._unknown(1) if form is None or len(form) > MAX_TERMS else form
        return self.forms[node]

    def _from_inputs(self, node: int, inputs: tuple[int, ...]) -> Form:
        if adders := self._found.by_carry.get(node):
            return _signed(self._half(self._total(inputs)), adders[0].carry)
        adders = self._found.by_sum.get(node, [])
        for adder in () if any(node_of(each.carry) for each in adders) else adders:  # that never carry
            if all(node_of(literal) in self.forms for literal in adder.inputs):
                return _signed(
                    _combined([(1, self._total(adder.inputs)), (-2, {ONE: adder.carry})]), adder.sum
                )
        total = self._total(inputs)
        if node not in self._found.parities and self._nodes[node][0] == AND:  # a carry without its sum
            return self._half(total) if len(total) <= MAX_AND_TERMS else self._unknown(1)
        return _combined([(1, total), (-2, self._half(total))])

    def _total(self, literals: Iterable[int]) -> Form:
        return _combined((1, _signed(self.forms[node_of(literal)], literal)) for literal in literals)

    def _half(self, form: Form) -> Form:
        odd = _odd(form)
        inside = odd - {ONE}
        if inside not in self._halves:
            self._halves[inside] = self._unknown(sum(self._largest[each] for each in inside) // 2)
        outside, half = {each: multiple // 2 for each, multiple in form.items()}, self._halves[inside]
        if ONE in odd:  # half(x + 1) is x - half(x)
            return _combined([(1, outside), (1, dict.fromkeys(inside, 1)), (-1, half)])
        return _combined([(1, outside), (1, half)])

    def _unknown(self, largest: int) -> Form:
        self._largest.append(largest)
        return {len(self._largest) - 1: 1} if largest else {}


def _combined(parts: Iterable[tuple[int, Form]]) -> Form:
    total: Counter[int] = Counter()
    for factor, form in parts:
        for each, multiple in form.items():
            total[each] += factor * multiple
    return {each: multiple for each, multiple in total.items() if multiple}


def _signed(form: Form, literal: int) -> Form:
    return _combined([(1, {ONE: 1}), (-1, form)]) if is_negated(literal) else form


def _odd(form: Form) -> frozenset[int]:
    return frozenset([each for each, multiple in form.items() if multiple % 2])
