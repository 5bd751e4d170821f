"""Running a program tick after tick, with its last outputs fed back as its last inputs.

Many sequences run side by side, 64 to a word, and a few long ones run alone. A short job uses the
evaluator's back ends. For a long one, the whole tick is compiled.
"""

from __future__ import annotations

import sys
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from nandnet.base.errors import NandnetError
from nandnet.bits.evaluation.evaluator import COSTS, KERNEL_SECONDS, Evaluator, room_for
from nandnet.bits.evaluation.numpy_backend import Words
from nandnet.bits.evaluation.rows import Bits, as_table, checked_bits, pack_rows, unpack_rows
from nandnet.bits.program import BitProgram

MAX_LONE_SEQUENCES = 32
MAX_COMPILED_OPERATIONS = 20_000  # LLVM's time for each grows with the length of a function
SECONDS_PER_TICK = 5e-6  # on a back end, whatever the program
SHARE_WORDS = 4096  # a share's state stays in cache
MAX_VECTOR_WORDS = 8
SECONDS_PER_COPIED_WORD = 4e-9
TICKS_PER_CALL = 1 << 18  # Ctrl-C is heard between calls


def run_sequences(evaluator: Evaluator, initial: Sequence[int], rows: ArrayLike) -> Bits:
    program, given = evaluator.program, np.asarray(rows)
    inputs, outputs = program.input_count - len(initial), len(program.outputs) - len(initial)
    if given.ndim not in (2, 3) or given.shape[-1] != inputs:
        shapes = f"(ticks, {inputs}) or (batch, ticks, {inputs})"
        raise NandnetError(f"rows must have shape {shapes}, not {given.shape}")
    batch, ticks = (1, *given.shape)[-3:-1]
    bits = checked_bits(as_table(given.reshape(batch * ticks, inputs), inputs), 0).reshape(
        batch, ticks, inputs
    )
    results = np.empty((batch, ticks, outputs), np.uint8)
    saved = ticks * (SECONDS_PER_TICK + len(program.operations) * COSTS["numpy"].call)
    if batch <= MAX_LONE_SEQUENCES and _repays(program, saved):
        for sequence, result in zip(bits, results, strict=True):
            _run_alone(program, initial, sequence, result)
    elif results.size:
        words = np.empty((ticks, inputs, -(-batch // 64)), np.uint64)
        pack_rows(bits.reshape(batch, ticks * inputs), words.reshape(ticks * inputs, words.shape[2]))
        unpack_rows(
            run_packed(evaluator, initial, words).reshape(ticks * outputs, -1), results.reshape(batch, -1)
        )
    return results.reshape(*given.shape[:-1], outputs)


def run_packed(evaluator: Evaluator, initial: Sequence[int], words: Words, out: Words | None = None) -> Words:
    """From words of shape (ticks, inputs, n) to words of shape (ticks, outputs, n)."""
    program = evaluator.program
    inputs, outputs = program.input_count - len(initial), len(program.outputs) - len(initial)
    if getattr(words, "dtype", None) != np.uint64 or words.ndim != 3 or words.shape[1] != inputs:
        raise NandnetError(f"packed sequences must be a uint64 array of shape (ticks, {inputs}, n)")
    ticks, _, width = words.shape
    results = room_for((ticks, outputs, width), out, words)
    backend = evaluator.backend_for(width, calls=ticks)
    saved = (
        ticks
        * width
        * (len(program.operations) * COSTS["native"].word + len(program.outputs) * SECONDS_PER_COPIED_WORD)
    )
    is_compiled = words.flags.c_contiguous and _repays(program, saved)

    def work(share: slice) -> None:
        size = share.stop - share.start
        if is_compiled and size % MAX_VECTOR_WORDS == 0:
            return _run_compiled(program, initial, words, results, share)
        before = np.empty((program.input_count, size), np.uint64)
        after = np.vstack([np.empty((outputs, size), np.uint64), _state(initial, size)])
        for tick in range(ticks):
            before[:inputs], before[inputs:] = words[tick, :, share], after[outputs:]
            backend.run(before, after)
            results[tick, :, share] = after[:outputs]

    evaluator.share_out(width, work, SHARE_WORDS, calls=ticks)
    return results


def _repays(program: BitProgram, saved_seconds: float) -> bool:
    size = len(program.operations)
    start = 0 if "nandnet.bits.evaluation.tick_loop" in sys.modules else KERNEL_SECONDS
    return size <= MAX_COMPILED_OPERATIONS and saved_seconds > start + (100 + size) * COSTS["fused"].prepare


def _run_alone(program: BitProgram, initial: Sequence[int], rows: Bits, results: Bits) -> None:
    from nandnet.bits.evaluation.tick_loop import Strides, tick_loop

    ports = Strides(rows.shape[1], 1), Strides(results.shape[1], 1)
    loop, state = tick_loop(program, len(initial), False, ports, Strides(0, 1)), np.array(initial, np.uint8)
    for start in range(0, len(rows), TICKS_PER_CALL):
        loop(rows[start:], state, results[start:], min(TICKS_PER_CALL, len(rows) - start))


def _run_compiled(
    program: BitProgram, initial: Sequence[int], words: Words, results: Words, share: slice
) -> None:
    """It reads and writes the caller's arrays in place, and keeps only the state apart."""
    from nandnet.bits.evaluation.llvm import VECTOR_WORDS
    from nandnet.bits.evaluation.tick_loop import Strides, tick_loop

    width = max(SHARE_WORDS, share.stop - share.start)
    state = _state(initial, width + MAX_VECTOR_WORDS)  # the gap spreads the registers over the cache
    ports, held = (Strides(8 * VECTOR_WORDS, 8 * each.shape[-1]) for each in (words, state))
    loop = tick_loop(program, len(initial), True, (ports, ports), held)
    for inputs, outputs in zip(words[:, :, share], results[:, :, share], strict=True):
        loop(inputs, state, outputs, inputs.shape[1] // VECTOR_WORDS)


def _state(initial: Sequence[int], width: int) -> Words:
    return np.repeat(-np.array(initial, np.uint64)[:, None], width, axis=1)  # a word of all ones is -1
