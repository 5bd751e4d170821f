"""Running a program tick after tick, with its last outputs fed back as its last inputs.

Many sequences run side by side, 64 to a word, on the evaluator's back ends. A few long ones have nothing to
share a word with, so the whole loop over their ticks is compiled.
"""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from nandnet.base.errors import NandnetError
from nandnet.bits.evaluation.evaluator import COSTS, KERNEL_SECONDS, Evaluator
from nandnet.bits.evaluation.numpy_backend import Words
from nandnet.bits.evaluation.rows import Bits, _as_table, _checked_bits, _pack, _unpack
from nandnet.bits.program import BitProgram

MAX_LONE_SEQUENCES = 32
MAX_COMPILED_OPERATIONS = 20_000  # LLVM's time for each grows with the length of a function
SECONDS_PER_TICK = 5e-6  # on a back end, whatever the program
SHARE_WORDS = 1024  # so that one tick's ports stay in cache
TICKS_PER_CALL = 1 << 18  # Ctrl-C is heard between calls


def run_sequences(evaluator: Evaluator, initial: Sequence[int], rows: ArrayLike) -> Bits:
    program, given = evaluator.program, np.asarray(rows)
    inputs, outputs = program.input_count - len(initial), len(program.outputs) - len(initial)
    if given.ndim not in (2, 3) or given.shape[-1] != inputs:
        shapes = f"(ticks, {inputs}) or (batch, ticks, {inputs})"
        raise NandnetError(f"rows must have shape {shapes}, not {given.shape}")
    batch, ticks = (1, *given.shape)[-3:-1]
    bits = _checked_bits(_as_table(given.reshape(batch * ticks, inputs), inputs), 0).reshape(
        batch, ticks, inputs
    )
    results = np.empty((batch, ticks, outputs), np.uint8)
    size = len(program.operations)
    repays = (
        ticks * (SECONDS_PER_TICK + size * COSTS["numpy"].call)
        > KERNEL_SECONDS + size * COSTS["fused"].prepare
    )
    if repays and batch <= MAX_LONE_SEQUENCES and size <= MAX_COMPILED_OPERATIONS:
        loop = _compiled_loop(program, len(initial))
        for sequence, result in zip(bits, results, strict=True):
            state = np.array(initial, np.uint8)
            for start in range(0, ticks, TICKS_PER_CALL):
                loop(sequence[start : start + TICKS_PER_CALL], state, result[start:])
    elif results.size:
        words = np.empty((ticks, inputs, -(-batch // 64)), np.uint64)
        _pack(bits.reshape(batch, ticks * inputs), words.reshape(ticks * inputs, words.shape[2]))
        _unpack(
            run_packed(evaluator, initial, words).reshape(ticks * outputs, -1), results.reshape(batch, -1)
        )
    return results.reshape(*given.shape[:-1], outputs)


def run_packed(evaluator: Evaluator, initial: Sequence[int], words: Words) -> Words:
    """From words of shape (ticks, inputs, n) to words of shape (ticks, outputs, n)."""
    program = evaluator.program
    inputs, outputs = program.input_count - len(initial), len(program.outputs) - len(initial)
    if getattr(words, "dtype", None) != np.uint64 or words.ndim != 3 or words.shape[1] != inputs:
        raise NandnetError(f"packed sequences must be a uint64 array of shape (ticks, {inputs}, n)")
    ticks, _, width = words.shape
    results = np.empty((ticks, outputs, width), np.uint64)
    backend = evaluator.backend_for(width, calls=ticks)

    def work(share: slice) -> None:
        before = np.empty((program.input_count, share.stop - share.start), np.uint64)
        after = np.empty((len(program.outputs), share.stop - share.start), np.uint64)
        after[outputs:] = -np.array(initial, np.uint64)[:, None]  # a word of all ones is -1
        for tick in range(ticks):
            before[:inputs], before[inputs:] = words[tick, :, share], after[outputs:]
            backend.run(before, after)
            results[tick, :, share] = after[:outputs]

    evaluator.share_out(width, work, SHARE_WORDS, calls=ticks)
    return results


class _Instructions:
    """The lines of LLVM IR that a program becomes when it is replayed, with a byte for each bit."""

    def __init__(self) -> None:
        self.lines: list[str] = []

    def add(self, instruction: str) -> str:
        self.lines.append(f"%v{len(self.lines)} = {instruction}")
        return f"%v{len(self.lines) - 1}"

    def and_(self, a: str, b: str) -> str:
        return self.add(f"and i8 {a}, {b}")

    def xor(self, a: str, b: str) -> str:
        return self.add(f"xor i8 {a}, {b}")

    def not_(self, a: str) -> str:
        return self.xor(a, "1")

    def places(self, array: str, width: int, tick: str) -> list[str]:
        return [
            self.add(f"getelementptr [{width} x i8], ptr {array}, i64 {tick}, i64 {at}")
            for at in range(width)
        ]


@lru_cache(maxsize=8)
def _compiled_loop(program: BitProgram, registers: int) -> Callable[[Bits, Bits, Bits], None]:
    """A function of the rows, the state, which it updates, and the room for the outputs."""
    from nandnet.bits.evaluation.llvm import machine_code

    code = _Instructions()
    state = code.places("%state", registers, "0")
    reads = code.places("%rows", program.input_count - registers, "%tick") + state
    values = program.replay(code, "0", [code.add(f"load i8, ptr {place}") for place in reads])
    writes = code.places("%outputs", len(values) - registers, "%tick") + state
    code.lines += (f"store i8 {value}, ptr {place}" for value, place in zip(values, writes, strict=True))
    body = "\n".join(code.lines)
    engine = machine_code(f"""
define void @loop(ptr %rows, ptr %state, ptr %outputs, i64 %ticks) nounwind {{
entry:
  br label %step
step:
  %tick = phi i64 [0, %entry], [%next, %step]
{body}
  %next = add i64 %tick, 1
  %more = icmp ult i64 %next, %ticks
  br i1 %more, label %step, label %exit
exit:
  ret void
}}""")

    def loop(rows: Bits, state: Bits, outputs: Bits) -> None:
        call = ctypes.CFUNCTYPE(None, *[ctypes.c_ssize_t] * 4)(engine.get_function_address("loop"))
        call(rows.ctypes.data, state.ctypes.data, outputs.ctypes.data, len(rows))

    return loop
