"""Two machines side by side: as one program for the prover, and each alone for the replay."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from nandnet.base.text import UniqueNames
from nandnet.bits.effort import Effort
from nandnet.bits.patterns import Patterns
from nandnet.bits.program import FALSE, BitBuilder, BitProgram, balanced, literal_of, value_of
from nandnet.bits.tables import first_row
from nandnet.ir.circuit import Circuit, Gate, Kind
from nandnet.ir.network import Network
from nandnet.passes.encoding import encode
from nandnet.proof.miter import Miter, Output, differ, failing_rows
from nandnet.proof.replay import signal_values

SAMPLED_ROWS = 256
REPLAYED_ROWS = 256
REPLAYED_TICKS, REPLAYED_SIGNALS = 64, 100_000  # whichever comes first

Ticks = list[list[int]]  # a row of inputs for each
Classes = list[list[int]]  # of literals that may be equal at every tick, each in the program's order


class Product(NamedTuple):
    """`program` goes from the inputs and both states, to "they differ" and both next states."""

    program: BitProgram
    initial: tuple[int, ...]

    @classmethod
    def of(cls, miter: Miter) -> Product:
        ours, theirs = miter.reference.initial, miter.candidate.initial
        first = len(miter.pairing.inputs)
        builder = BitBuilder(first + len(ours) + len(theirs))
        inputs, state = builder.inputs[:first], builder.inputs[first:]
        pairs, state = miter.tick(lambda side, given: encode(side, builder, given), inputs, state)
        any_differ = balanced(builder.or_, [differ(builder, *pair) for pair in pairs] or [FALSE])
        return cls(builder.finish([any_differ, *state]), ours + theirs)

    @property
    def input_count(self) -> int:
        return self.program.input_count - len(self.initial)

    def tick(self, inputs: Sequence[int], state: Sequence[int], ones: int) -> tuple[list[int], list[int]]:
        """The value of every node, and of the outputs, with Python ints as words."""
        values = self.program.node_values([*inputs, *state], ones)
        return values, [value_of(literal, values, ones) for literal in self.program.outputs]

    def sample(self, tick_count: int, effort: Effort) -> tuple[Classes, Ticks | None]:
        """Run seeded sequences. Gives the nodes that agree throughout, or a sequence that fails."""
        ones, history = (1 << SAMPLED_ROWS) - 1, []
        state, classes = [ones * bit for bit in self.initial], None
        for seed in range(tick_count):
            history.append(Patterns(self.input_count, SAMPLED_ROWS, seed).words)
            values, (failing, *state) = self.tick(history[-1], state, ones)
            effort.spend(len(values) / 2)
            if failing:
                return [], [first_row(inputs, failing) for inputs in history]
            if classes is None:  # each node, negated so that it starts as 0
                classes = [[literal_of(node, value & 1) for node, value in enumerate(values)]]
            classes = split(classes, values, ones)
        return classes or [], None


def split(classes: Classes, values: Sequence[int], ones: int) -> Classes:
    """The classes, cut wherever these values tell their members apart."""
    parts: dict[tuple[int, int], list[int]] = {}
    for number, members in enumerate(classes):
        for literal in members:
            parts.setdefault((number, value_of(literal, values, ones)), []).append(literal)
    return [members for members in parts.values() if len(members) > 1]


def with_lasting_dont_cares(side: Circuit | Network) -> Circuit | Network:
    """After a transition that is not specified, no output is. One more register remembers that."""
    outer = len(side.outer_outputs)
    if isinstance(side, Network) or all(signal is None for signal in side.dont_cares[outer:]):
        return side
    is_lost = len(side.inputs)

    def moved(signals: Iterable[int | None]) -> tuple[int, ...]:
        return tuple([at if at < is_lost else at + 1 for at in signals if at is not None])

    gates = [gate._replace(operands=moved(gate.operands)) for gate in side.gates]
    first = len(side.names) + 1
    gates += [Gate(Kind.OR, (is_lost, *moved([signal]))) for signal in side.dont_cares[:outer]]
    gates.append(Gate(Kind.OR, (is_lost, *moved(side.dont_cares[outer:]))))
    name = UniqueNames([*side.inputs, *side.outputs]).claim("unspecified")
    return replace(
        side,
        inputs=(*side.inputs, name),
        outputs=(*side.outputs, name),
        output_signals=(*moved(side.output_signals), first + outer),
        gates=tuple(gates),
        dont_cares=(*range(first, first + outer), *[None] * (len(side.initial) + 1)),
        initial=(*side.initial, 0),
    )


def replay(miter: Miter, ticks: Ticks) -> list[dict[str, int | None]]:
    """The expected and the actual outputs on the last tick, by the direct interpreter."""
    *_, last = _replayed(miter, ticks, 1)
    return miter.named(last)


def replay_many(miter: Miter) -> bool:
    """Whether the sides agree on seeded sequences."""
    draw, signal_count = random.Random(0).getrandbits, len(miter.reference.names) + len(miter.candidate.names)
    tick_count = min(REPLAYED_TICKS, 2 + REPLAYED_SIGNALS // signal_count)
    ticks = [[draw(REPLAYED_ROWS) for _ in miter.pairing.inputs] for _ in range(tick_count)]
    return not any(map(failing_rows, _replayed(miter, ticks, (1 << REPLAYED_ROWS) - 1)))


def _replayed(miter: Miter, ticks: Ticks, every: int) -> Iterator[list[tuple[Output, Output]]]:
    state = [every * bit for bit in miter.reference.initial + miter.candidate.initial]
    for inputs in ticks:
        pairs, state = miter.tick(lambda side, given: signal_values(side, given, every), inputs, state)
        yield pairs
