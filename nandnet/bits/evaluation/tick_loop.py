"""A machine's tick as native code, in a loop: over the ticks of one sequence, or over many sequences."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from numpy.typing import NDArray

from nandnet.bits.evaluation.llvm import ALIGNED_STACK, ONES, VECTOR, machine_code
from nandnet.bits.program import BitProgram

# Takes the inputs, the state, which it updates, the room for the outputs, and the number of turns.
Loop = Callable[[NDArray[Any], NDArray[Any], NDArray[Any], int], None]


class Strides(NamedTuple):
    """The bytes in an array from one turn of the loop to the next, and from one port to the next."""

    turn: int
    port: int


class _Instructions:
    """The lines of LLVM IR that a program becomes when it is replayed."""

    def __init__(self, is_packed: bool) -> None:
        self.lines: list[str] = []
        self.type, self._one = (VECTOR, ONES) if is_packed else ("i8", "1")

    def add(self, instruction: str) -> str:
        self.lines.append(f"%v{len(self.lines)} = {instruction}")
        return f"%v{len(self.lines) - 1}"

    def and_(self, a: str, b: str) -> str:
        return self.add(f"and {self.type} {a}, {b}")

    def xor(self, a: str, b: str) -> str:
        return self.add(f"xor {self.type} {a}, {b}")

    def not_(self, a: str) -> str:
        return self.xor(a, self._one)

    def places(self, array: str, ports: int, strides: Strides) -> list[str]:
        turn = self.add(f"mul i64 %turn, {strides.turn}")
        start = self.add(f"getelementptr i8, i8* {array}, i64 {turn}")
        places = [self.add(f"getelementptr i8, i8* {start}, i64 {at * strides.port}") for at in range(ports)]
        return [f"{self.type}* " + self.add(f"bitcast i8* {place} to {self.type}*") for place in places]


@lru_cache(maxsize=8)
def tick_loop(
    program: BitProgram, registers: int, is_packed: bool, ports: tuple[Strides, Strides], state: Strides
) -> Loop:
    """A value is a vector of packed words, or else a byte. `ports` are the inputs' and the outputs'."""
    code = _Instructions(is_packed)
    held = code.places("%state", registers, state)
    reads = code.places("%inputs", program.input_count - registers, ports[0]) + held
    values = program.replay(
        code, "zeroinitializer", [code.add(f"load {code.type}, {at}, align 1") for at in reads]
    )
    writes = code.places("%outputs", len(values) - registers, ports[1]) + held
    code.lines += (
        f"store {code.type} {value}, {at}, align 1" for value, at in zip(values, writes, strict=True)
    )
    body = "\n".join(code.lines)
    engine = machine_code(f"""
define void @loop(i8* noalias %inputs, i8* noalias %state, i8* noalias %outputs, i64 %turns)
  {ALIGNED_STACK} {{
entry:
  br label %step
step:
  %turn = phi i64 [0, %entry], [%next, %step]
{body}
  %next = add i64 %turn, 1
  %more = icmp ult i64 %next, %turns
  br i1 %more, label %step, label %exit
exit:
  ret void
}}""")
    call: Any = ctypes.CFUNCTYPE(None, *[ctypes.c_ssize_t] * 4)(engine.get_function_address("loop"))
    call.engine = engine  # the code lives for as long as that does
    return lambda inputs, state, outputs, turns: call(
        inputs.ctypes.data, state.ctypes.data, outputs.ctypes.data, turns
    )
