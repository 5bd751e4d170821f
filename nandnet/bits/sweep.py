"""SAT sweeping: rebuild a miter from its inputs up, merging each node that is proved equal to an earlier one.

Simulation proposes the pairs. Once their operands are merged, most are settled by a small window and
the rest by an easy SAT question, however deep in the circuit they lie.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable

from nandnet.bits.effort import Effort
from nandnet.bits.patterns import Patterns
from nandnet.bits.program import XOR, BitBuilder, BitProgram, Operation, literal_of, node_of
from nandnet.bits.sat import Solver
from nandnet.bits.window import equal_in_window

WINDOWS_TRIED = 2
NEAREST_CONSIDERED = 64
SUPPORT_BITS = 2048  # inputs beyond this many share bits, which only blurs a hint
TRUSTED_ROWS = 24  # two nodes that are 1 on fewer simulated rows than this often agree by chance
MIN_DISTINCT_SHARE = 2 / 3  # of the first side's nodes, for it to be taken as it is
STEPS_PER_NODE = 4
STEPS_PER_WINDOW = 40
STEPS_PER_SIMULATED_NODE = 1


class Sweeper(BitBuilder):
    """A builder that shares equal functions, and not only equal operations.

    A SAT question gets so many `conflicts`, and none is asked once `may_solve` says no. Unless the sweep
    is thorough, unlikely pairs are not asked either. Rows that tell two nodes apart join the patterns.
    """

    def __init__(
        self,
        input_count: int,
        patterns: Patterns,
        effort: Effort,
        conflicts: int,
        may_solve: Callable[[], bool],
        is_thorough: bool = False,
    ) -> None:
        super().__init__(input_count)
        self._patterns, self._effort = patterns, effort
        self._conflicts, self._is_thorough, self._may_solve = conflicts, is_thorough, may_solve
        self.stuck_steps = 0.0  # spent on questions that got no answer
        self._levels = [0] * len(self.nodes)
        self._supports = [0, *(1 << index % SUPPORT_BITS for index in range(input_count))]
        self._start_afresh()

    def sweep(self, miter: BitProgram) -> BitProgram:
        """An equal program, with fewer nodes. The sweeper must be new.

        The merges that matter join one side to the other, so a quick sweep takes the first side as it is,
        unless much of that repeats itself. It ends with the last node that an output's XOR reads first.
        """
        nodes, first = miter.nodes, len(self.nodes)
        compared = [a for kind, a, _ in (nodes[node_of(x)] for x in miter.outputs) if kind == XOR]
        if compared and not self._is_thorough:
            for operation in nodes[first : node_of(max(compared)) + 1]:
                self._literal_of[operation] = self._append(operation)
            self._start_afresh()
            if len(self._classes) < MIN_DISTINCT_SHARE * len(self.nodes):
                del self.nodes[first:], self._levels[first:], self._supports[first:]
                self._literal_of.clear()
                self._start_afresh()
        rest = BitProgram(len(self.nodes) - 1, tuple(nodes[len(self.nodes) :]), miter.outputs)
        return self.finish(self.embed(rest, range(2, 2 * len(self.nodes), 2)))

    def _start_afresh(self) -> None:
        """Sort the nodes into classes by their signatures on the patterns.

        The many nodes that seem constant are sorted by the inputs that they read instead.
        The solver is new too, since its cost for each row that it finds grows with all that it has seen.
        """
        self._solver = Solver(self.nodes, self._effort, for_easy_questions=not self._is_thorough)
        self._patterns.absorb_rows()
        self._ones = ones = self._patterns.ones
        self._values = self.program(()).node_values(self._patterns.words, ones)
        self._classes: defaultdict[int, list[int]] = defaultdict(list)
        for node, value in enumerate(self._values):  # hot
            self._classes[(value ^ ones if value & 1 else value) or -self._supports[node]].append(node)
        self._effort.spend(STEPS_PER_SIMULATED_NODE * len(self.nodes))
        self._wasted_steps = 0.0

    def _append(self, operation: Operation) -> int:
        _, a, b = operation  # hot
        x, y = self._levels[a >> 1], self._levels[b >> 1]
        self._levels.append(1 + (x if x > y else y))
        self._supports.append(self._supports[a >> 1] | self._supports[b >> 1])
        self.nodes.append(operation)
        return 2 * len(self.nodes) - 2

    def _add(self, operation: Operation) -> int:
        literal = self._append(operation)
        kind, a, b = operation  # hot: `simulate` for one node, without the call
        ones, values = self._ones, self._values
        x = values[a >> 1] ^ ones if a & 1 else values[a >> 1]
        y = values[b >> 1] ^ ones if b & 1 else values[b >> 1]
        values.append(value := x ^ y if kind else x & y)
        self._effort.steps += STEPS_PER_NODE

        signature = value ^ ones if value & 1 else value
        members = self._classes[signature or -self._supports[-1]]
        if (members or not signature) and (twin := self._twin(literal, members, signature)) is not None:
            del self.nodes[-1], values[-1], self._levels[-1], self._supports[-1]
            self._solver.forget(literal >> 1)
            return twin
        members.append(literal >> 1)
        if self._wasted_steps > 4 * STEPS_PER_SIMULATED_NODE * len(self.nodes) + 1000:
            self._start_afresh()
        return literal

    def _twin(self, literal: int, members: list[int], signature: int) -> int | None:
        """A constant, or a literal of the class, that is proved equal to the newest node's."""
        levels, supports, values = self._levels, self._supports, self._values
        level, support = levels[-1], supports[-1]
        nearest = members
        if len(members) > 1:
            alike = [other for other in members if supports[other] == support] or members  # hot
            latest = alike[-NEAREST_CONSIDERED:]
            nearest = sorted(latest, key=lambda other: abs(levels[other] - level))[:WINDOWS_TRIED]
        if not signature:
            nearest = [0, *nearest]
        self._effort.spend(STEPS_PER_WINDOW * len(nearest) + len(members) / 20)
        others = [literal_of(node, values[node] != values[-1]) for node in nearest]
        for other in others:
            if equal_in_window(self.nodes, levels, literal, other):
                return other
        if not self._may_solve():
            return None
        is_likely = self._is_thorough or signature.bit_count() >= TRUSTED_ROWS
        for other in others[: 1 if signature else 2]:
            if (is_likely or supports[node_of(other)] == support) and self._equal_by_sat(literal, other):
                return other
        return None

    def _equal_by_sat(self, x: int, y: int) -> bool:
        """A half that was proved is not waste. Counting it would start afresh far too often."""
        for difference in ((x, y ^ 1), (x ^ 1, y)):
            before = self._effort.steps
            can_differ = self._solver.can_all_hold(difference, self._conflicts)
            if can_differ:
                self._patterns.add_row(self._solver.row())
                self._wasted_steps += self._effort.steps - before
            elif can_differ is None:
                self.stuck_steps += self._effort.steps - before
            if can_differ is not False:
                return False
        return True


def sweeping_builder(input_count: int, sat_steps: float = 500_000) -> BitBuilder:
    """A builder that gives signals one literal where a little effort proves them equal.

    After `sat_steps`, only signals that match within a small window are found equal.
    """
    effort, patterns = Effort(), Patterns(input_count, rows=1024)
    return Sweeper(input_count, patterns, effort, conflicts=100, may_solve=lambda: effort.steps < sat_steps)
