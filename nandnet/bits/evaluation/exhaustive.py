"""Every row of a program's truth table, in order, with the first input as the high bit."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from nandnet.bits.evaluation.evaluator import Evaluator
from nandnet.bits.evaluation.numpy_backend import Words
from nandnet.bits.tables import full_table, input_tables

# Row r is bit r % 64 of word r // 64, so the six lowest inputs have the same pattern in every word.
WITHIN_WORD = input_tables(6)[::-1]
ALL_ONES = full_table(6)
BATCH_WORDS = 1 << 13  # small enough that the inputs stay in cache


def word_count(input_count: int) -> int:
    """With fewer than six inputs, one word repeats the table."""
    return 1 << max(0, input_count - 6)


def for_every_row(evaluator: Evaluator, visit: Callable[[int, Words], object]) -> None:
    """Call `visit(first word, outputs)` for each batch, from any thread, until a call returns something true.

    The outputs are overwritten after the call. Every batch before the one that stopped it is visited.
    """
    program = evaluator.program
    total = word_count(program.input_count)
    width = min(total, BATCH_WORDS)
    backend = evaluator.backend_for(total)
    first_batch = _first_batch(program.input_count, width)

    def work(share: slice) -> bool:
        inputs, held = first_batch.copy(), 0
        outputs = np.empty((len(program.outputs), width), np.uint64)
        for start in range(-(-share.start // width) * width, share.stop, width):
            for bit in range((start ^ held).bit_length()):
                if (start ^ held) >> bit & 1:  # only the inputs that differ from the last batch's
                    inputs[-7 - bit] = ALL_ONES if start >> bit & 1 else 0
            held = start
            backend.run(inputs, outputs)
            if visit(start, outputs):
                return True
        return False

    evaluator.share_out(total, work)


def _first_batch(input_count: int, width: int) -> Words:
    words = np.empty((input_count, width), np.uint64)
    index = np.arange(width, dtype=np.uint64)
    for bit, row in enumerate(words[::-1]):
        # A higher input is one bit of the word's index, and -1 is a word of ones.
        row[:] = WITHIN_WORD[bit] if bit < 6 else -(index >> np.uint64(bit - 6) & np.uint64(1))
    return words
