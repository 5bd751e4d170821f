"""Finding half and full adders by what they compute, however their gates are spelled.

Simulation proposes each, and sweeping proves it. So a carry that looks ahead is found to be the
majority of the column below it, though no gate says so.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations
from typing import NamedTuple

from nandnet.bits.effort import Effort
from nandnet.bits.patterns import Patterns
from nandnet.bits.program import FALSE, LEAF, BitBuilder, BitProgram, Operation, literal_of, moved, node_of
from nandnet.bits.sweep import Sweeper

MAX_LEAVES = 4  # a sum bit may read its own carry too
MAX_CUTS = 12
ROWS = 1024
CONFLICTS = 300
STEPS_PER_NODE = 100

Cut = frozenset[int]  # nodes that together determine another


class Adder(NamedTuple):
    """Literals. The two or three inputs add up to `sum + 2 * carry` on every row."""

    inputs: tuple[int, ...]
    sum: int
    carry: int


def small_cuts(nodes: Sequence[Operation], max_leaves: int) -> list[list[Cut]]:
    """For each node, the cut that is only itself, and then its smallest others."""
    cuts: list[list[Cut]] = []
    for node, (kind, a, b) in enumerate(nodes):
        unions = [] if kind == LEAF else [p | q for p in cuts[node_of(a)] for q in cuts[node_of(b)]]
        fitting = dict.fromkeys([cut for cut in unions if len(cut) <= max_leaves])
        cuts.append([frozenset([node]), *sorted(fitting, key=len)[:MAX_CUTS]])
    return cuts


def majority(builder: BitBuilder, a: int, b: int, c: int = FALSE) -> int:
    return builder.or_(builder.and_(a, b), builder.and_(builder.xor(a, b), c))


class Arithmetic:
    """A swept program, with its XORs and adders. Each table is by node, and has the likeliest adder first."""

    def __init__(self, program: BitProgram, effort: Effort, sat_steps: float) -> None:
        patterns, last_step = Patterns(program.input_count, ROWS), effort.steps + sat_steps
        self._ones, self._values = patterns.ones, program.node_values(patterns.words, patterns.ones)
        self._logic = logic = Sweeper(
            program.input_count, patterns, effort, CONFLICTS, lambda: effort.steps < last_step
        )
        every_node = tuple(map(literal_of, range(len(self._values))))
        self._literals = logic.embed(BitProgram(len(logic.inputs), program.operations, every_node), logic.inputs)
        self.program = logic.program(moved(literal, self._literals) for literal in program.outputs)
        self._size = len(logic.nodes)  # later nodes are only questions, or sums that nothing reads

        self.parities: dict[int, tuple[int, ...]] = {}  # earlier literals whose XOR is the node
        self.by_sum: dict[int, list[Adder]] = {}
        self.by_carry: dict[int, list[Adder]] = {}
        tried: set[tuple[int, ...]] = set()
        for node, cuts in enumerate(small_cuts(program.nodes, MAX_LEAVES)):
            effort.spend(STEPS_PER_NODE)
            for leaves in self._likely_inputs(node, cuts[1:]):
                inputs = tuple(sorted({self._literals[leaf] & ~1 for leaf in leaves} - {FALSE}))
                if len(inputs) == len(leaves) and inputs not in tried:
                    tried.add(inputs)
                    self._try(inputs)
        for adders in (*self.by_sum.values(), *self.by_carry.values()):
            adders.sort(key=lambda each: (not self.has(each.sum), -len(each.inputs), each.inputs[::-1]))

    def has(self, literal: int) -> bool:
        return node_of(literal) < self._size

    def _likely_inputs(self, node: int, cuts: list[Cut]) -> Iterator[tuple[int, ...]]:
        """Leaves whose XOR or majority agrees with the node, or with its negation, in simulation."""
        values, ones = self._values, self._ones
        wanted = values[node], values[node] ^ ones
        for cut in cuts:
            leaves = sorted(cut)
            for chosen in [leaves] if len(cut) == 2 else combinations(leaves, 3):
                x, y, z = *(values[leaf] for leaf in chosen[:2]), values[chosen[2]] if chosen[2:] else 0
                if x ^ y ^ z in wanted:
                    yield tuple(chosen)
                elif len(cut) == 3:
                    most = x & y | z & (x | y)  # negating one input adds the XOR of the other two
                    if any(most ^ change in wanted for change in (0, x ^ y, x ^ z, y ^ z)):
                        yield tuple(chosen)

    def _try(self, inputs: tuple[int, ...]) -> None:
        """Record the XOR of these literals, and each adder of them or their negations whose carry exists."""
        parity = reduce(self._logic.xor, inputs)
        if node_of(parity) <= node_of(inputs[-1]):
            return
        if self.has(parity):
            self.parities.setdefault(node_of(parity), (inputs[0] ^ parity & 1, *inputs[1:]))
        elif len(inputs) == 2:
            return
        for first, second in ((0, 0), (0, 1), (1, 0), (1, 1)):
            signed = (inputs[0] ^ first, inputs[1] ^ second, *inputs[2:])
            adder = Adder(signed, parity ^ first ^ second, majority(self._logic, *signed))
            if self.has(adder.carry) and node_of(adder.carry) not in map(node_of, (parity, *inputs)):
                self.by_sum.setdefault(node_of(parity), []).append(adder)
                if node_of(adder.carry):
                    self.by_carry.setdefault(node_of(adder.carry), []).append(adder)
