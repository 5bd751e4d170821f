"""The form in which the search holds a circuit: NAND gates in arrays, with the inverters on the wires.

As in a BitProgram, node 0 is the constant 0, the inputs follow it, and a *literal* is `2 * node`, plus
1 if it is inverted. Each node whose inverted literal is used costs one more NAND, as its inverter.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from nandnet.bits.program import TRUE, is_negated, literal_of, node_of
from nandnet.ir.nand import LOW, NandGraph
from nandnet.passes.nand_builder import NandBuilder

Literals = NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class Graph:
    first_gate: int
    fanins: Literals  # two for each gate, in topological order
    outputs: Literals

    @classmethod
    def from_nands(cls, nands: NandGraph) -> Graph:
        first_gate = len(nands.inputs) + 1
        literals = [literal_of(node) for node in range(1, first_gate)]
        fanins: list[tuple[int, int]] = []
        for a, b in zip(nands.left, nands.right, strict=True):
            if a == b:
                literals.append(TRUE if a == LOW else literals[a] ^ 1)
            else:
                literals.append(literal_of(first_gate + len(fanins)))
                fanins.append((literals[a], literals[b]))
        outputs = [literals[signal] for signal in nands.output_signals]
        return cls(first_gate, np.array(fanins, np.int32).reshape(-1, 2), np.array(outputs, np.int32))

    def to_nands(self, inputs: Sequence[str], outputs: Sequence[str]) -> NandGraph:
        builder = NandBuilder(inputs)
        nodes = [builder.zero, *range(len(inputs))]

        def signal(literal: int) -> int:
            return builder.not_(nodes[node_of(literal)]) if is_negated(literal) else nodes[node_of(literal)]

        for a, b in self.fanins.tolist():
            nodes.append(builder.nand(signal(a), signal(b)))
        return builder.finish(outputs, [signal(literal) for literal in self.outputs.tolist()])

    @property
    def size(self) -> int:
        """The number of nodes."""
        return self.first_gate + len(self.fanins)

    @cached_property
    def cost(self) -> int:
        """The number of NANDs, with the inverters and without the constants."""
        is_used = np.zeros(2 * self.size, bool)
        is_used[self.fanins] = is_used[self.outputs] = True
        return len(self.fanins) + int(np.count_nonzero(is_used[3::2]))  # the inverted literals but TRUE

    @cached_property
    def depth(self) -> int:
        levels = [0, 1] * self.first_gate  # by literal, since an inverter is a level too
        for a, b in self.fanins.tolist():
            level = 1 + max(levels[a], levels[b])
            levels += (level, level + 1)
        return max((levels[literal] for literal in self.outputs.tolist()), default=0)
