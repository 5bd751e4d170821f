"""Binary decision diagrams: a form of a function that owes nothing to how it was written.

Node 0 is the constant 0. An edge is a literal, and no low edge is negated. The operations recurse once
for each variable, never over a circuit. The hottest spell `node_of` as `>> 1`, and the sign as `& 1`.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from nandnet.bits.program import FALSE, TRUE, node_of
from nandnet.bits.tables import full_table

MAX_GROWTH = 1.3  # a variable is moved no further once the diagram has grown this much


class TooLarge(Exception):
    """The steps are used up."""


class Diagram:
    """`order` lists the variables from the top down."""

    def __init__(self, order: Sequence[int], steps: int) -> None:
        self.order = list(order)
        self.steps_left = steps
        self._variables, self._children = [len(order)], [(FALSE, FALSE)]  # of each node
        self._level_of = [*sorted(range(len(order)), key=self.order.__getitem__), len(order)]
        self._unique: list[dict[tuple[int, int], int]] = [{} for _ in order]
        self._choices: dict[tuple[int, int, int], int] = {}
        self._restrictions: dict[tuple[int, int], int] = {}
        self._tables: dict[tuple[int, int], int] = {}

    def spend(self, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise TooLarge

    def branch(self, variable: int, low: int, high: int) -> int:
        if low == high:
            return low
        negated = low & 1
        edges = (low ^ negated, high ^ negated)
        node = self._unique[variable].setdefault(edges, len(self._children))
        if node == len(self._children):
            self._variables.append(variable)
            self._children.append(edges)
        return 2 * node + negated

    def top(self, *edges: int) -> int:
        """The first variable on which any of these depends."""
        return self.order[min([self._level_of[self._variables[edge >> 1]] for edge in edges])]

    def cofactors(self, edge: int, variable: int) -> tuple[int, int]:
        low, high = self._children[edge >> 1]
        return (low ^ edge & 1, high ^ edge & 1) if self._variables[edge >> 1] == variable else (edge, edge)

    def mux(self, select: int, one: int, zero: int) -> int:
        if select & 1:
            select, one, zero = select ^ 1, zero, one
        if select == FALSE or one == zero:
            return zero
        if one | zero == TRUE:  # they are the two constants
            return select ^ zero
        result = self._choices.get((select, one, zero))
        if result is None:
            self.spend(1)
            variable = self.top(select, one, zero)
            s0, s1 = self.cofactors(select, variable)
            a0, a1 = self.cofactors(one, variable)
            b0, b1 = self.cofactors(zero, variable)
            result = self.branch(variable, self.mux(s0, a0, b0), self.mux(s1, a1, b1))
            self._choices[select, one, zero] = result
        return result

    def not_(self, a: int) -> int:
        return a ^ 1

    def and_(self, a: int, b: int) -> int:
        return self.mux(min(a, b), max(a, b), FALSE)

    def or_(self, a: int, b: int) -> int:
        return self.and_(a ^ 1, b ^ 1) ^ 1

    def xor(self, a: int, b: int) -> int:
        return self.mux(a, b ^ 1, b)

    def restrict(self, edge: int, care: int) -> int:
        """A function, usually simpler, that agrees with this one where `care` is 1 (Coudert and Madre)."""
        if care <= TRUE or edge <= TRUE:
            return edge if care else FALSE
        if (edge, care) not in self._restrictions:
            self.spend(1)
            variable = self.top(edge, care)
            (low, high), (care0, care1) = self.cofactors(edge, variable), self.cofactors(care, variable)
            both = self.and_(care0, care1)
            if low == high or self.and_(both, self.xor(low, high)) == FALSE:
                merged = low if low == high else self.mux(care0, low, high)
                result = self.restrict(merged, self.or_(care0, care1))
            else:
                result = self.branch(variable, self.restrict(low, care0), self.restrict(high, care1))
            self._restrictions[edge, care] = result
        return self._restrictions[edge, care]

    def from_table(self, table: int, level: int = 0) -> int:
        """The edge of a truth table over the variables from this level down, whose first is the high bit."""
        count = len(self.order) - level
        if table in (0, full_table(count)):
            return TRUE if table else FALSE
        if (table, level) not in self._tables:
            self.spend(1)
            high = table >> (1 << count - 1)  # the table's upper half, and then the rest
            low = table ^ high << (1 << count - 1)
            halves = self.from_table(low, level + 1), self.from_table(high, level + 1)
            self._tables[table, level] = self.branch(self.order[level], *halves)
        return self._tables[table, level]

    def sift(self, roots: Sequence[int], steps: int) -> None:
        """Move each variable to where the diagram is smallest (Rudell). Only the roots stay valid."""
        fanouts = self._collect_garbage(roots)
        size = None
        while len(fanouts) != size:
            size = len(fanouts)
            for variable in sorted(self.order, key=lambda each: -len(self._unique[each])):
                if steps > 0:
                    steps -= self._sift_variable(variable, fanouts)

    def _collect_garbage(self, roots: Sequence[int]) -> Counter[int]:
        """Returns the fanout of each node that is still needed."""
        fanouts = Counter(map(node_of, [FALSE, *roots]))
        for variable in self.order:
            needed = {edges: node for edges, node in self._unique[variable].items() if node in fanouts}
            self._unique[variable] = needed
            fanouts.update(edge >> 1 for edges in needed for edge in edges)
        self._choices.clear()
        self._restrictions.clear()
        self._tables.clear()
        return fanouts

    def _sift_variable(self, variable: int, fanouts: Counter[int]) -> int:
        """Returns the steps taken."""
        best_size, best_level, steps = len(fanouts), self._level_of[variable], 0

        def move_towards(level: int) -> int:
            here = self._level_of[variable]
            return self._swap(here if level > here else here - 1, fanouts)

        start = best_level
        for end in (0, len(self.order) - 1):
            while (level := self._level_of[variable]) != end:
                if len(fanouts) > MAX_GROWTH * best_size and (level - start) * (end - start) > 0:
                    break
                steps += move_towards(end)
                if len(fanouts) < best_size:
                    best_size, best_level = len(fanouts), self._level_of[variable]
        while self._level_of[variable] != best_level:
            steps += move_towards(best_level)
        return steps

    def _swap(self, level: int, fanouts: Counter[int]) -> int:
        """Exchange a variable with the one below, so that each node keeps its function. Returns the steps."""
        upper, lower = self.order[level : level + 2]
        variables, unique = self._variables, self._unique
        steps = 2 + len(unique[upper]) // 4
        moving = [(a, b) for a, b in unique[upper] if lower in (variables[a >> 1], variables[b >> 1])]
        for (low, high), node in [(edges, unique[upper].pop(edges)) for edges in moving]:
            children = []
            for a, b in zip(self.cofactors(low, lower), self.cofactors(high, lower), strict=True):
                child = self.branch(upper, a, b)
                if child >> 1 not in fanouts:
                    fanouts[a >> 1] += 1
                    fanouts[b >> 1] += 1
                fanouts[child >> 1] += 1
                children.append(child)
            a, b = children
            variables[node], self._children[node], unique[lower][a, b] = lower, (a, b), node
            for old in (low >> 1, high >> 1):
                fanouts[old] -= 1
                if not fanouts[old]:  # its own children have just gained fanouts, so they stay
                    a, b = self._children[old]
                    del fanouts[old], unique[lower][a, b]
                    fanouts[a >> 1] -= 1
                    fanouts[b >> 1] -= 1
        self.order[level : level + 2] = lower, upper
        self._level_of[upper], self._level_of[lower] = level + 1, level
        return steps + 2 * len(moving)
