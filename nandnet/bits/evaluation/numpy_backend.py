"""Running a program with one NumPy call for each operation. It needs next to no preparation."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nandnet.bits.evaluation.slots import Slots
from nandnet.bits.program import XOR, BitProgram, moved, node_of

Words = NDArray[np.uint64]

BLOCK_WORDS = 4096  # long enough to hide the cost of a call, short enough to stay in cache
MAX_SCRATCH_WORDS = 1 << 23


class NumpyBackend:
    """Rows 0 to `input_count` of the working set are the constant and the inputs; slots follow.

    NumPy has no NAND, so a row may hold the negation of its node: `~a & ~b` is kept as `a | b`.
    """

    threaded = False  # the calls are too short to be worth releasing the interpreter for

    def __init__(self, program: BitProgram) -> None:
        first = program.input_count + 1
        reads = [(a >> 1, b >> 1) for _, a, b in program.operations]  # hot: the fanins' nodes
        slots = Slots([*reads, [*map(node_of, program.outputs)]])
        held = list(range(0, 2 * first, 2))  # for each node: 2 * its row, plus 1 if that holds its negation
        self._calls: list[tuple[Any, int, int, int]] = []
        for step, (kind, a, b) in enumerate(program.operations):  # hot
            x, y = held[a >> 1] ^ a & 1, held[b >> 1] ^ b & 1
            row = first + slots.take(first + step)
            slots.release_dead(reads[step], step)
            if kind == XOR:
                self._calls.append((np.bitwise_xor, x >> 1, y >> 1, row))
                held.append(2 * row + ((x ^ y) & 1))
                continue
            if (x ^ y) & 1:  # p & ~q is (p | q) ^ q
                self._calls.append((np.bitwise_or, x >> 1, y >> 1, row))
                self._calls.append((np.bitwise_xor, row, (x if x & 1 else y) >> 1, row))
            else:
                self._calls.append((np.bitwise_or if x & 1 else np.bitwise_and, x >> 1, y >> 1, row))
            held.append(2 * row + (x & y & 1))
        self._outputs = [moved(literal, held) for literal in program.outputs]
        self._slot_count = slots.count

    def run(self, inputs: Words, outputs: Words) -> None:
        total = inputs.shape[1]
        width = max(1, min(total, BLOCK_WORDS, MAX_SCRATCH_WORDS // (self._slot_count + 1)))
        scratch = np.zeros((self._slot_count + 1, width), np.uint64)
        for start in range(0, total, width):
            block = slice(start, start + width)
            zero, *slots = scratch[:, : total - start]
            rows = [zero, *inputs[:, block], *slots]
            for operation, a, b, result in self._calls:
                operation(rows[a], rows[b], rows[result])
            for output, held in zip(outputs[:, block], self._outputs, strict=True):
                (np.invert if held & 1 else np.positive)(rows[held >> 1], output)  # hot
