"""Both sides in one program, with an output for each pair of outputs that is 1 where the two differ."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import NamedTuple

from nandnet.bits.program import FALSE, BitBuilder, BitProgram
from nandnet.bits.tables import first_row
from nandnet.ir.circuit import Circuit
from nandnet.ir.network import Network
from nandnet.passes.encoding import encode
from nandnet.proof.ports import Pairing
from nandnet.proof.replay import chosen_rows, signal_values

# Gives every signal of one side from its inputs: as literals, or as sets of rows.
Signals = Callable[[Circuit | Network, Sequence[int]], Sequence[int]]


class Output(NamedTuple):
    value: int
    dont_care: int


@dataclass(frozen=True)
class Miter:
    reference: Circuit | Network
    candidate: Circuit | Network
    pairing: Pairing

    def differences(self) -> BitProgram:
        """What the two sides share is built once, so an output that is FALSE is already proved."""
        builder = BitBuilder(len(self.pairing.inputs))
        expected, actual = self.outputs(lambda side, inputs: encode(side, builder, inputs), builder.inputs)
        return builder.finish(
            builder.and_(
                wanted.dont_care ^ 1, builder.or_(builder.xor(wanted.value, found.value), found.dont_care)
            )
            for wanted, found in zip(expected, actual, strict=True)
        )

    def replay(self, row: Sequence[int]) -> list[dict[str, int | None]]:
        """The expected and the actual outputs on one row, from each side alone."""
        sides = self.outputs(lambda side, inputs: signal_values(side, inputs, 1), row)
        values = ([None if dont_care else value for value, dont_care in side] for side in sides)
        return [dict(zip(self.reference.outputs, side, strict=True)) for side in values]

    def replay_many(self) -> list[int] | None:
        """A row on which the sides differ, among those that the direct interpreter can afford."""
        signal_count = max(len(self.reference.names), len(self.candidate.names))
        inputs, every = chosen_rows(len(self.pairing.inputs), signal_count)
        expected, actual = self.outputs(lambda side, inputs: signal_values(side, inputs, every), inputs)
        for wanted, found in zip(expected, actual, strict=True):
            if failing := (wanted.value ^ found.value | found.dont_care) & ~wanted.dont_care:
                return first_row(inputs, failing)
        return None

    def outputs(self, signals_of: Signals, inputs: Sequence[int]) -> tuple[list[Output], list[Output]]:
        """Each of the reference's outputs, and what the candidate has for it."""
        pairing = self.pairing
        ours = signals_of(self.reference, [inputs[at] for at in pairing.reference_inputs])
        theirs = signals_of(self.candidate, [inputs[at] for at in pairing.candidate_inputs])
        expected = map(partial(_output, self.reference, ours), self.reference.output_signals, count())
        actual = map(
            partial(_output, self.candidate, theirs), pairing.candidate_signals, pairing.candidate_outputs
        )
        return list(expected), list(actual)


def _output(side: Circuit | Network, values: Sequence[int], signal: int, number: int | None) -> Output:
    dont_cares = side.dont_cares if isinstance(side, Circuit) else ()
    dont_care = dont_cares[number] if dont_cares and number is not None else None
    return Output(values[signal], FALSE if dont_care is None else values[dont_care])
