"""Proving that signals which have agreed so far always will, after van Eijk.

Suppose that each class of signals agrees for some ticks. If it must then agree on the next, and does so
on the first few, it always does. Wherever the solver shows otherwise, the classes are split, and it is
asked again. The machines are equal if "they differ" is left in the class of the constant 0.
"""

from __future__ import annotations

from collections.abc import Sequence
from random import Random

from nandnet.bits.effort import Effort
from nandnet.bits.program import FALSE, TRUE, XOR, BitBuilder, balanced, moved, node_of
from nandnet.bits.sat import Solver
from nandnet.proof.machines.product import Classes, Product, split

CONFLICTS = 5_000
MAX_COUNTEREXAMPLES = 16  # in one round
COPIES, FURTHER_TICKS = 8, 8  # each counterexample goes on with random inputs, which splits much more
STEPS_PER_NODE = 3


def holds_by_induction(product: Product, classes: Classes, depth: int, effort: Effort, steps: float) -> bool:
    until, differ = effort.steps + steps, product.program.outputs[0]
    for is_base in (True, False):
        while True:
            is_claimed = differ == FALSE or any(each[0] == FALSE and differ in each for each in classes)
            if not is_claimed or effort.steps > until:
                return False
            finer = _refined(product, classes, depth, is_base, effort)
            if finer is None:
                return False
            if finer is classes:
                break
            classes = finer
    return True


def _refined(product: Product, classes: Classes, depth: int, is_base: bool, effort: Effort) -> Classes | None:
    """The same classes if they hold, finer ones if they do not, and None if the solver cannot tell."""
    width, registers = product.input_count, len(product.initial)
    tick_count = depth if is_base else depth + 1
    builder = BitBuilder(registers + tick_count * width)
    state = list(product.initial) if is_base else builder.inputs[:registers]
    leader_of = {node_of(each): (each, members[0]) for members in classes for each in members[1:]}
    gaps = []
    for tick in range(tick_count):
        inputs = builder.inputs[registers + tick * width :][:width]
        state, unequal = _merged_tick(product, builder, [*inputs, *state], leader_of)
        gaps.append(unequal)
    effort.spend(STEPS_PER_NODE * tick_count * len(product.program.nodes))
    assumed, asked = ([], gaps) if is_base else (gaps[:-1], gaps[-1:])
    supposition = balanced(builder.and_, [TRUE, *(gap ^ 1 for tick_gaps in assumed for gap in tick_gaps)])
    solver, rows = Solver(builder.nodes, effort, for_easy_questions=True), []
    for gap in dict.fromkeys(gap for tick_gaps in asked for gap in tick_gaps if gap != FALSE):
        can_differ = solver.can_all_hold([supposition, gap], CONFLICTS)
        if can_differ is None:
            return None
        if can_differ:
            rows.append(solver.row())
            if len(rows) == MAX_COUNTEREXAMPLES:
                break
    return _split_by(product, classes, rows, tick_count, is_base, effort) if rows else classes


def _merged_tick(
    product: Product, builder: BitBuilder, leaves: Sequence[int], leader_of: dict[int, tuple[int, int]]
) -> tuple[list[int], list[int]]:
    """A tick in which each node's readers read its class's leader. Gives the next state, and the gaps.

    A gap is 1 where a node is not its leader. While none is, this is the true tick, and a far smaller one.
    """
    literals, gaps = [FALSE], []
    for node, (kind, a, b) in enumerate(product.program.nodes[1:], 1):
        if node <= len(leaves):
            own = leaves[node - 1]
        else:
            own = (builder.xor if kind == XOR else builder.and_)(moved(a, literals), moved(b, literals))
        if node in leader_of:
            member, leader = leader_of[node]
            literals.append(moved(leader, literals) ^ member & 1)  # negated as the member is
            gaps.append(builder.xor(own, literals[-1]))
        else:
            literals.append(own)
    return [moved(literal, literals) for literal in product.program.outputs[1:]], gaps


def _split_by(
    product: Product,
    classes: Classes,
    rows: list[dict[int, int]],
    given_ticks: int,
    is_base: bool,
    effort: Effort,
) -> Classes:
    """Run the solver's counterexamples, side by side, on the true product."""
    width, registers, bits = product.input_count, len(product.initial), COPIES * len(rows)
    ones, copies, draw = (1 << bits) - 1, (1 << COPIES) - 1, Random(len(classes)).getrandbits

    def word(leaf: int) -> int:
        return sum(copies << COPIES * at for at, row in enumerate(rows) if row.get(leaf))

    state = [ones * bit for bit in product.initial] if is_base else [*map(word, range(registers))]
    for tick in range(given_ticks + FURTHER_TICKS):
        leaves = range(registers + tick * width, registers + (tick + 1) * width)
        inputs = [word(leaf) if tick < given_ticks else draw(bits) for leaf in leaves]
        values, (_, *state) = product.tick(inputs, state, ones)
        classes = split(classes, values, ones)
        effort.spend(len(values) / 2)
    return classes
