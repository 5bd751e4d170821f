"""Finding half and full adders by what they compute, however their gates are spelled.

Simulation proposes each. Truth tables prove most, and SAT the rest: a carry that looks ahead is found to
be the majority of the column below it, though no gate says so.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from itertools import combinations
from typing import NamedTuple

from nandnet.bits.cuts import CutBuilder
from nandnet.bits.effort import Effort
from nandnet.bits.program import FALSE, BitProgram, literal_of, node_of, signature
from nandnet.bits.sat import Solver
from nandnet.bits.weighted_sum import majority

CONFLICTS = 4000
RARE_ROWS, RARE_CONFLICTS = 8, 100  # a node that is seldom 1 is often like another by chance
MAX_CANDIDATES = 4
STEPS_PER_NODE = 150
SAT_STEPS_PER_NODE = 800

Inputs = tuple[int, ...]  # two or three literals


class Adder(NamedTuple):
    """Literals. The inputs add up to `sum + 2 * carry` on every row."""

    inputs: Inputs
    sum: int
    carry: int


class Arithmetic:
    """A program's XORs and adders. Each table is by node, and has the likeliest adder first."""

    def __init__(self, program: BitProgram, effort: Effort, last_sat_step: float = math.inf) -> None:
        self._logic = logic = CutBuilder(program.input_count)
        self.program = logic.program(logic.embed(program, logic.inputs))
        self._size = len(logic.nodes)  # later nodes are only questions, or sums that nothing reads
        self.cuts = logic.cuts[: self._size]
        self.parities: dict[int, Inputs] = {}  # earlier literals whose XOR is the node
        self.by_sum: dict[int, list[Adder]] = {}
        self.by_carry: dict[int, list[Adder]] = {}
        effort.spend(STEPS_PER_NODE * self._size)
        self._effort = effort
        self._last_step = min(last_sat_step, effort.steps + SAT_STEPS_PER_NODE * self._size)
        self._solver = Solver(logic.nodes, effort, for_easy_questions=True)
        self._signatures = [signature(value, logic.ones) for value in logic.values]
        self._stubborn: set[int] = set()  # nodes on which SAT gave up, which must not use up the steps
        self._alike: defaultdict[int, list[int]] = defaultdict(list)  # nodes, by their signatures
        for node, each in enumerate(self._signatures):
            self._alike[each].append(node)

        likely = sorted(
            dict.fromkeys(self._local_inputs()), key=lambda each: (self._exclude(each), len(each))
        )
        sums = {inputs: reduce(logic.xor, inputs) for inputs in likely}
        without_carry = {
            inputs: total for inputs, total in sums.items() if not self._add_local(inputs, total)
        }
        for inputs, total in self._distant_sums():
            if not self._add_local(inputs, total):
                without_carry[inputs] = total
        self._add_distant_carries(without_carry)
        for node in list(self.by_carry):
            if self._is_xor(node) and not self.is_full_carry(node):  # an XOR that is spelled with ANDs
                del self.by_carry[node]
        for adders in (*self.by_sum.values(), *self.by_carry.values()):
            adders.sort(key=lambda each: (not self.has(each.sum), -len(each.inputs), each.inputs[::-1]))

    def has(self, literal: int) -> bool:
        return node_of(literal) < self._size

    def is_full_carry(self, node: int) -> bool:
        return any(len(adder.inputs) == 3 for adder in self.by_carry.get(node, ()))

    def _local_inputs(self) -> Iterator[Inputs]:
        """Cuts whose XOR or majority agrees with their node in simulation."""
        for node, cuts in enumerate(self.cuts):
            for cut in cuts:
                inputs = tuple(map(literal_of, sorted(cut)))
                values = [self._parity(inputs)] if len(cut) in (2, 3) else []
                values += [value for _, value in self._carries(inputs)] if len(cut) == 3 else []
                if any(self._is_like(node, value) for value in values):
                    yield inputs

    def _distant_sums(self) -> Iterator[tuple[Inputs, int]]:
        """Nodes that are XORs only given what their leaves are, as a sum bit that reads its carry is."""
        for node, cuts in enumerate(self.cuts):
            options = [
                part for cut in cuts if len(cut) > 2 for part in combinations(sorted(cut), len(cut) - 1)
            ]
            options += [tuple(sorted(cut)) for cut in cuts if len(cut) == 2 and cut & self.by_carry.keys()]
            for leaves in sorted(options, key=lambda leaves: (-len(leaves), leaves[::-1])):
                if self._is_xor(node) or self.is_full_carry(node):
                    break
                inputs = tuple(map(literal_of, leaves))
                varies = all(self._signatures[each] for each in (node, *leaves))
                if varies and self._is_like(node, self._parity(inputs)):
                    total = self._proved(node, reduce(self._logic.xor, inputs))
                    if total is not None:
                        self.parities[node] = (inputs[0] ^ total & 1, *inputs[1:])
                        yield inputs, total
                        break

    def _add_local(self, inputs: Inputs, total: int) -> bool:
        """Record an XOR, and any adders whose carries are functions of the same leaves."""
        if self.has(total) and node_of(total) > node_of(inputs[-1]):
            self.parities.setdefault(node_of(total), (inputs[0] ^ total & 1, *inputs[1:]))
        adders = [adder for adder, _ in self._likely_adders(inputs, total) if self.has(adder.carry)]
        return sum(map(self._add, adders)) > 0

    def _add_distant_carries(self, sums: dict[Inputs, int]) -> None:
        """A carry that looks ahead is an output or is added in its turn. One that is left out is constant."""
        sums = {inputs: total for inputs, total in sums.items() if self.has(total)}
        adders = [each.inputs for some in self.by_sum.values() for each in some if self.has(each.sum)]
        added = {node_of(literal) for inputs in (*sums, *adders, self.program.outputs) for literal in inputs}
        unexplained = set(filter(self._may_be_distant_carry, added))
        for inputs, total in sums.items():
            may_be_constant = any(node_of(literal) in self.by_carry for literal in inputs)
            for adder, alike in self._likely_adders(inputs, total):
                nodes = [node for node in alike if (node in unexplained if node else may_be_constant)]
                proofs = (self._proved(node, adder.carry) for node in nodes[:MAX_CANDIDATES])
                if (carry := next((each for each in proofs if each is not None), None)) is not None:
                    self._add(adder._replace(carry=carry))

    def _may_be_distant_carry(self, node: int) -> bool:
        return not self._is_xor(node) and not any(self.has(each.sum) for each in self.by_carry.get(node, ()))

    def _is_xor(self, node: int) -> bool:
        return node in self.parities and not self._exclude(self.parities[node])

    def _exclude(self, inputs: Inputs) -> bool:
        """Whether two inputs seem to exclude each other. Their XOR is then an OR, and may be much else."""
        return len(inputs) == 2 and not all(value for _, value in self._carries(inputs))

    def _likely_adders(self, inputs: Inputs, total: int) -> Iterator[tuple[Adder, list[int]]]:
        """Adders of the inputs or their negations, each with the nodes that simulate like its carry."""
        for signed, value in self._carries(inputs):
            if alike := self._alike.get(signature(value, self._logic.ones)):
                negations = signed[0] ^ inputs[0] ^ signed[1] ^ inputs[1]
                yield Adder(signed, total ^ negations, majority(self._logic, *signed)), alike

    def _add(self, adder: Adder) -> bool:
        total, carry = node_of(adder.sum), node_of(adder.carry)
        is_mere_and = len(adder.inputs) == 2 and not self.has(adder.sum)
        if is_mere_and or carry in (total, *map(node_of, adder.inputs)):
            return False
        if total > node_of(adder.inputs[-1]):
            self.by_sum.setdefault(total, []).append(adder)
        if carry:
            self.by_carry.setdefault(carry, []).append(adder)
        return True

    def _parity(self, inputs: Inputs) -> int:
        values = self._logic.values
        return values[inputs[0] >> 1] ^ values[inputs[1] >> 1] ^ (values[inputs[2] >> 1] if inputs[2:] else 0)

    def _carries(self, inputs: Inputs) -> Iterator[tuple[Inputs, int]]:
        for first, second in ((0, 0), (0, 1), (1, 0), (1, 1)):
            signed = (inputs[0] ^ first, inputs[1] ^ second, *inputs[2:])
            x, y, z = map(self._logic.value_of, (*signed, FALSE)[:3])
            yield signed, x & y | z & (x | y)

    def _is_like(self, node: int, value: int) -> bool:
        return self._logic.values[node] ^ value in (0, self._logic.ones)

    def _proved(self, node: int, literal: int) -> int | None:
        """The node's literal that is equal to the given one, if SAT soon shows it."""
        own = literal_of(node, self._logic.values[node] != self._logic.value_of(literal))
        is_rare = self._signatures[node].bit_count() < RARE_ROWS
        conflicts = RARE_CONFLICTS if is_rare or node in self._stubborn else CONFLICTS
        if own == literal:
            return own
        if self._effort.steps >= self._last_step:
            return None
        for x in (0, 1):
            can_differ = self._solver.can_all_hold([own ^ x, literal ^ 1 ^ x], conflicts)
            if can_differ is None:
                self._stubborn.add(node)
            if can_differ is not False:
                return None
        return own
