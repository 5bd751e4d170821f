"""Both sides in one program, with an output for each pair of outputs that is 1 where the two differ."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any, NamedTuple

from nandnet.bits.program import FALSE, BitBuilder, BitProgram
from nandnet.bits.tables import first_row
from nandnet.ir.circuit import Circuit
from nandnet.ir.model import Model
from nandnet.ir.network import Network
from nandnet.passes.encoding import encode
from nandnet.proof.model_replay import model_values
from nandnet.proof.ports import Pairing
from nandnet.proof.replay import chosen_rows, signal_values, wanted_values

Values = Sequence[int] | Mapping[int, int]
# Gives the signals of one side from its inputs: as literals, or as sets of rows.
Signals = Callable[[Circuit | Network, Sequence[int]], Values]


class Output(NamedTuple):
    value: int
    dont_care: int


@dataclass(frozen=True)
class Miter:
    reference: Circuit | Network
    candidate: Circuit | Network
    pairing: Pairing

    @property
    def has_state(self) -> bool:
        return bool(self.reference.initial or self.candidate.initial)

    def differences(self) -> BitProgram:
        """What the two sides share is built once, so an output that is FALSE is already proved."""
        builder = BitBuilder(len(self.pairing.inputs))
        pairs, _ = self.tick(lambda side, inputs: encode(side, builder, inputs), builder.inputs)
        return builder.finish(differ(builder, *pair) for pair in pairs)

    def replay(self, row: Sequence[int]) -> list[tuple[Output, Output]]:
        """The outputs on one row, from each side alone."""
        return self.tick(_on_one_row, row)[0]

    def replay_many(self) -> list[int] | None:
        """A row on which the sides differ, among those that the direct interpreter can afford."""
        signal_count = max(len(self.reference.names), len(self.candidate.names))
        inputs, every = chosen_rows(len(self.pairing.inputs), signal_count)

        def outputs_of(side: Circuit | Network, given: Sequence[int]) -> dict[int, int]:
            free = [at for at in side.dont_cares if at is not None] if isinstance(side, Circuit) else []
            paired = self.pairing.candidate_signals if side is self.candidate else ()
            return wanted_values(side, given, every, [*side.output_signals, *paired, *free])

        failing = failing_rows(self.tick(outputs_of, inputs)[0])
        return first_row(inputs, failing) if failing else None

    def tick(
        self, signals_of: Signals, inputs: Sequence[int], state: Sequence[int] = ()
    ) -> tuple[list[tuple[Output, Output]], list[int]]:
        """Each paired output of the reference with the candidate's, and the next state of both."""
        reference, candidate, pairing = self.reference, self.candidate, self.pairing
        split = len(reference.initial)
        ours = signals_of(reference, [*(inputs[at] for at in pairing.reference_inputs), *state[:split]])
        theirs = signals_of(candidate, [*(inputs[at] for at in pairing.candidate_inputs), *state[split:]])
        expected = map(partial(output_of, reference, ours), reference.output_signals, count())
        actual = map(
            partial(output_of, candidate, theirs), pairing.candidate_signals, pairing.candidate_outputs
        )
        following = [ours[at] for at in reference.next_signals]
        following += [theirs[at] for at in candidate.next_signals]
        return list(zip(expected, actual, strict=False)), following

    def named(self, pairs: Sequence[tuple[Output, Output]]) -> list[dict[str, int | None]]:
        """Both sides' values on one row, with None for a don't-care."""
        sides = (
            [None if dont_care else value for value, dont_care in side] for side in zip(*pairs, strict=True)
        )
        return [dict(zip(self.reference.outputs, side, strict=False)) for side in sides]


def _on_one_row(side: Circuit | Network | Model, row: Sequence[int]) -> Any:
    return model_values(side, row) if isinstance(side, Model) else signal_values(side, row, 1)


def differ(builder: BitBuilder, wanted: Output, found: Output) -> int:
    is_wrong = builder.or_(builder.xor(wanted.value, found.value), found.dont_care)
    return builder.and_(wanted.dont_care ^ 1, is_wrong)


def failing_rows(pairs: Sequence[tuple[Output, Output]]) -> int:
    """`differ` for sets of rows: those of the first output that has any."""
    each = ((wanted.value ^ found.value | found.dont_care) & ~wanted.dont_care for wanted, found in pairs)
    return next(filter(None, each), 0)


def output_of(side: Circuit | Network, values: Values, signal: int, number: int | None) -> Output:
    dont_cares = side.dont_cares if isinstance(side, Circuit) else ()
    dont_care = dont_cares[number] if dont_cares and number is not None else None
    return Output(values[signal], FALSE if dont_care is None else values[dont_care])
