"""What a circuit must compute, apart from how it was written."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nandnet.bits.program import TRUE, BitBuilder, BitProgram, node_of
from nandnet.bits.tables import full_table, input_tables
from nandnet.ir.circuit import Circuit
from nandnet.passes.encoding import dont_care_literals, encode

MAX_TABLE_BITS = 1 << 27  # in all the truth tables together
MAX_TABLE_INPUTS = 20


@dataclass(frozen=True)
class Specification:
    """`program` has two outputs for each of the circuit's: its value, and whether that matters."""

    program: BitProgram

    @classmethod
    def of(cls, circuit: Circuit) -> Specification:
        builder = BitBuilder(len(circuit.inputs))
        literals = encode(circuit, builder, builder.inputs)
        pairs = zip(circuit.output_signals, dont_care_literals(circuit, literals), strict=True)
        return cls(builder.finish(each for signal, free in pairs for each in (literals[signal], free ^ 1)))

    @cached_property
    def used_inputs(self) -> list[int]:
        reads = {node_of(literal) for _, *literals in self.program.operations for literal in literals}
        reads.update(node_of(literal) for literal in self.program.outputs)
        return [at for at in range(self.program.input_count) if at + 1 in reads]

    @property
    def cares(self) -> list[int]:
        """For each output, the truth table of the rows that matter. Empty if all do, or with no tables."""
        return [] if set(self.program.outputs[1::2]) == {TRUE} else (self.tables or [])[1::2]

    @cached_property
    def tables(self) -> list[int] | None:
        """The truth table of each output of the program, with input 0 as a row's low bit, if they fit."""
        from nandnet.bits.evaluation.evaluator import Evaluator

        count = self.program.input_count
        if count > MAX_TABLE_INPUTS or len(self.program.outputs) << count > MAX_TABLE_BITS:
            return None
        width = max(1, (1 << count) // 64)
        data = b"".join(table.to_bytes(8 * width, "little") for table in reversed(input_tables(count)))
        words = Evaluator(self.program).run(np.frombuffer(data, "<u8").reshape(count, width))
        return [int.from_bytes(row.tobytes(), "little") & full_table(count) for row in words]
