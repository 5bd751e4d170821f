"""Both sides in one program, with an output for each pair of outputs that is 1 where the two differ."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from nandnet.bitprogram import FALSE, BitBuilder, BitProgram
from nandnet.function import BooleanFunction
from nandnet.proof.ports import Pairing
from nandnet.simulation.encode import dont_care_literals, encode


@dataclass(frozen=True)
class Miter:
    reference: BooleanFunction
    candidate: BooleanFunction
    pairing: Pairing

    def differences(self) -> BitProgram:
        """What the two sides share is built once, so an output that is FALSE is already proved."""
        builder = BitBuilder(len(self.pairing.inputs))
        expected = self._reference_outputs(builder, builder.inputs)
        actual = self._candidate_outputs(builder, builder.inputs)
        return builder.finish(
            builder.and_(free ^ 1, builder.or_(builder.xor(wanted, found), unsaid))
            for (wanted, free), (found, unsaid) in zip(expected, actual, strict=True)
        )

    def replay(self, row: Sequence[int]) -> list[dict[str, int | None]]:
        """The expected and the actual outputs on one row, from each side alone."""
        sides = []
        for outputs_of in (self._reference_outputs, self._candidate_outputs):
            # The bits are the literals FALSE and TRUE, so every gate folds to its value.
            values = [None if free else value for value, free in outputs_of(BitBuilder(0), row)]
            sides.append(dict(zip(self.reference.outputs, values, strict=True)))
        return sides

    def _reference_outputs(self, builder: BitBuilder, inputs: Sequence[int]) -> list[tuple[int, int]]:
        """Each output's literal, and that of its don't-cares."""
        literals = encode(self.reference, builder, [inputs[at] for at in self.pairing.reference_inputs])
        values = [literals[signal] for signal in self.reference.output_signals]
        return list(zip(values, dont_care_literals(self.reference, literals), strict=True))

    def _candidate_outputs(self, builder: BitBuilder, inputs: Sequence[int]) -> list[tuple[int, int]]:
        literals = encode(self.candidate, builder, [inputs[at] for at in self.pairing.candidate_inputs])
        dont_cares = dont_care_literals(self.candidate, literals)
        return [
            (literals[signal], FALSE if output is None else dont_cares[output])
            for signal, output in zip(
                self.pairing.candidate_signals, self.pairing.candidate_outputs, strict=True
            )
        ]
