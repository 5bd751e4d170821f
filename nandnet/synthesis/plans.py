"""Shallow formulas of NANDs, for operands that are ready at different levels."""

from __future__ import annotations

import sys
from bisect import insort
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from nandnet.bits.program import FALSE, TRUE, is_negated, literal_of
from nandnet.synthesis.bdd import Diagram
from nandnet.synthesis.factoring import irredundant_cover, set_bits

MAX_LEAVES = 6


class Plan(NamedTuple):
    """The NAND of `pins`, or else the signal `leaf`. Of two plans, the lesser is the better."""

    level: int
    size: int = 0  # in gates
    pins: tuple[Plan, ...] = ()
    leaf: int = 0


def inverse(plan: Plan) -> Plan:
    return plan.pins[0] if len(plan.pins) == 1 else _gate([plan])


def nand_tree(operands: Iterable[Plan], fanin: int) -> Plan:
    """The NAND of any number of operands. As in Huffman's code, the earliest are joined first."""
    pins: list[Plan] = []
    for operand in operands:
        is_and = len(operand.pins) == 1 and operand.pins[0].pins
        pins += operand.pins[0].pins if is_and else [operand]
    pins.sort()
    while len(pins) > fanin:
        taken = (len(pins) - 2) % (fanin - 1) + 2  # so that every later gate is full
        joined, pins = inverse(_gate(pins[:taken])), pins[taken:]
        insort(pins, joined)
    return inverse(pins[0]) if len(pins) == 1 else _gate(pins)


def _gate(pins: Sequence[Plan]) -> Plan:
    return Plan(1 + max([pin.level for pin in pins]), 1 + sum([pin.size for pin in pins]), tuple(pins))


class Planner:
    """Plans for functions of up to MAX_LEAVES leaves, of which the first is the latest.

    `levels` says when each literal of the leaves is ready, and a plan's leaves are such literals.
    """

    def __init__(self, fanin: int) -> None:
        self.fanin = fanin
        self.diagram = Diagram(range(MAX_LEAVES), steps=sys.maxsize)
        self._cover = cache(lambda edge: irredundant_cover(self.diagram, edge, edge ^ 1))
        self._plans: dict[tuple[int, tuple[int, ...]], Plan] = {}

    def for_table(self, table: int, levels: tuple[int, ...]) -> Plan | None:
        """None for a constant."""
        edge = self.diagram.from_table(table)
        return None if edge in (FALSE, TRUE) else self._best(edge, levels)

    def _best(self, edge: int, levels: tuple[int, ...]) -> Plan:
        if (edge, levels) not in self._plans:
            plans = [self._sum_of_products(edge, levels), inverse(self._sum_of_products(edge ^ 1, levels))]
            if min(len(self._cover(edge)), len(self._cover(edge ^ 1))) > 1:
                plans += [self._expansion(edge, levels), inverse(self._expansion(edge ^ 1, levels))]
            self._plans[edge, levels] = min(plans)
        return self._plans[edge, levels]

    def _sum_of_products(self, edge: int, levels: Sequence[int]) -> Plan:
        terms = []
        for cube in self._cover(edge):
            literals = set_bits(cube)
            if len(literals) == 1:
                terms.append(_leaf(literals[0] ^ 1, levels))
            else:
                terms.append(nand_tree([_leaf(literal, levels) for literal in literals], self.fanin))
        if len(terms) == 1 and not terms[0].pins:
            return _leaf(terms[0].leaf ^ 1, levels)
        return nand_tree(terms, self.fanin)

    def _expansion(self, edge: int, levels: tuple[int, ...]) -> Plan:
        """Shannon's, so that the latest leaf only chooses between two functions that are ready before it."""
        variable = self.diagram.top(edge)
        cofactors = self.diagram.cofactors(edge, variable)
        terms = []
        for literal in (literal_of(variable), literal_of(variable, True)):
            own, other = cofactors if is_negated(literal) else cofactors[::-1]
            if own == TRUE:
                terms.append(_leaf(literal ^ 1, levels))
            elif own != FALSE and self.diagram.and_(own, other ^ 1) == FALSE:  # it holds on both sides
                terms.append(self._best(own ^ 1, levels))
            elif own != FALSE:
                terms.append(nand_tree([_leaf(literal, levels), self._best(own, levels)], self.fanin))
        return nand_tree(terms, self.fanin)


def _leaf(literal: int, levels: Sequence[int]) -> Plan:
    return Plan(levels[literal], leaf=literal)
