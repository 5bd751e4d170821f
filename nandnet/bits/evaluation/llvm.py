"""LLVM IR for the native back end, and turning it into machine code for this processor.

The kernel works through a table of steps, once for each block of words. A step moves a port between
memory and a slot, does one lookup, or calls a *piece*: many lookups fused into straight-line code.
Pointers are spelled with their types, since LLVM 15, in llvmlite 0.44, reads no others.
"""

from __future__ import annotations

import threading
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

import llvmlite.binding as llvm

from nandnet.bits.evaluation.lookups import OPERAND_TABLES, Lookup, standard_form

HAS_TERNARY_LOGIC = bool(llvm.get_host_cpu_features().get("avx512f"))
VECTOR_WORDS = 8 if HAS_TERNARY_LOGIC else 4  # a vector that took two registers would spill twice as often
VECTOR = f"<{VECTOR_WORDS} x i64>"
ONES = f"<{', '.join(['i64 -1'] * VECTOR_WORDS)}>"
VECTOR_BYTES = 8 * VECTOR_WORDS
CACHE_LINE_BYTES = 64
BLOCK_VECTORS = 16
BLOCK_BYTES = BLOCK_VECTORS * VECTOR_BYTES
BLOCK_WORDS = BLOCK_BYTES // 8

# A step is five 32-bit numbers: what to do, then up to four slot offsets or other arguments.
# Codes below 256 are lookups, `(table, result, a, b, c)`; their tables are all even.
LOAD = 1  # (slot, input)
STORE = 3  # (slot, output, -1 to negate or 0)
CALL = 5  # (unused, piece)
STOP = 7

TERNARY = "@llvm.x86.avx512.pternlog.q.512"
DECLARATIONS = f"""
declare <8 x i64> {TERNARY}(<8 x i64>, <8 x i64>, <8 x i64>, i32)
declare void @llvm.prefetch.p0i8(i8*, i32, i32, i32)
"""
# Otherwise LLVM spills registers to whatever stack it finds, where half of them may straddle cache lines.
ALIGNED_STACK = f'nounwind alignstack({CACHE_LINE_BYTES}) "frame-pointer"="all"'

_compiling = threading.Lock()
_lines = "\n".join  # an f-string's braces cannot hold a backslash


def machine_code(text: str) -> Any:
    """An engine that holds the compiled functions. They live for as long as it does."""
    with _compiling:
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        machine = llvm.Target.from_default_triple().create_target_machine(
            cpu=llvm.get_host_cpu_name(), features=llvm.get_host_cpu_features().flatten(), opt=1, jit=True
        )
        engine = llvm.create_mcjit_compiler(llvm.parse_assembly(DECLARATIONS + text), machine)
        engine.finalize_object()
        return engine


def kernel_ir() -> str:
    """`kernel(steps, pieces, slots, inputs, input_stride, outputs, output_stride, bytes)`."""
    tables = sorted({standard_form(table)[0] for table in range(0, 256, 2)})
    cases = " ".join(f"i32 {table}, label %table{table}" for table in tables)
    fields = "".join(
        f"""
  %field{k}.at = getelementptr i32, i32* %step, i64 {k}
  %field{k}.raw = load i32, i32* %field{k}.at
  %field{k} = sext i32 %field{k}.raw to i64
  %slot{k} = getelementptr i8, i8* %slots, i64 %field{k}"""
        for k in range(5)
    )
    return f"""
define void @kernel(i32* %steps, void (i8*)** %pieces, i8* %slots, i8* %inputs, i64 %inputs.stride,
                    i8* %outputs, i64 %outputs.stride, i64 %bytes) nounwind {{
entry:
  br label %block
block:
  %done = phi i64 [0, %entry], [%done.next, %stop]
  br label %dispatch
dispatch:
  %step = phi i32* [%steps, %block], [%step.next, %next]{fields}
  switch i32 %field0.raw, label %stop [
    i32 {LOAD}, label %load i32 {STORE}, label %store i32 {CALL}, label %call {cases}]
next:
  %step.next = getelementptr i32, i32* %step, i64 5
  br label %dispatch
stop:
  %done.next = add i64 %done, {BLOCK_BYTES}
  %more = icmp ult i64 %done.next, %bytes
  br i1 %more, label %block, label %exit
exit:
  ret void
call:
  %piece.at = getelementptr void (i8*)*, void (i8*)** %pieces, i64 %field2
  %piece = load void (i8*)*, void (i8*)** %piece.at
  call void %piece(i8* %slots)
  br label %next
{_lines(_load_step())}
{_lines(_store_step())}
{_lines(line for table in tables for line in _lookup_step(table))}
}}"""


def _pointer(name: str, base: str, offset: int) -> str:
    return (
        f"{name}.i8 = getelementptr i8, i8* {base}, i64 {offset}\n{name} = bitcast i8* {name}.i8 to {VECTOR}*"
    )


def _load(name: str, base: str, offset: int) -> Iterator[str]:
    yield _pointer(f"{name}.at", base, offset)
    yield f"{name} = load {VECTOR}, {VECTOR}* {name}.at, align 8"


def _store(name: str, base: str, offset: int) -> Iterator[str]:
    yield _pointer(f"{name}.to", base, offset)
    yield f"store {VECTOR} {name}, {VECTOR}* {name}.to, align 8"


def _port_row(ports: str, for_writing: bool) -> Iterator[str]:
    """Point `{ports}.row` at this block of the step's port, and start fetching the next block."""
    yield f"{ports}.skip = mul i64 %field2, {ports}.stride"
    yield f"{ports}.offset = add i64 {ports}.skip, %done"
    yield f"{ports}.row = getelementptr i8, i8* {ports}, i64 {ports}.offset"
    for offset in range(BLOCK_BYTES, 2 * BLOCK_BYTES, CACHE_LINE_BYTES):
        yield f"{ports}.at{offset} = getelementptr i8, i8* {ports}.row, i64 {offset}"
        yield f"call void @llvm.prefetch.p0i8(i8* {ports}.at{offset}, i32 {int(for_writing)}, i32 3, i32 1)"


def _load_step() -> Iterator[str]:
    yield "load:"
    yield from _port_row("%inputs", for_writing=False)
    for offset in range(0, BLOCK_BYTES, VECTOR_BYTES):
        yield from _load(f"%in{offset}", "%inputs.row", offset)
        yield from _store(f"%in{offset}", "%slot1", offset)
    yield "br label %next"


def _store_step() -> Iterator[str]:
    yield "store:"
    yield from _port_row("%outputs", for_writing=True)
    yield f"%flip.one = insertelement {VECTOR} poison, i64 %field3, i64 0"
    yield f"%flip = shufflevector {VECTOR} %flip.one, {VECTOR} poison, <{VECTOR_WORDS} x i32> zeroinitializer"
    for offset in range(0, BLOCK_BYTES, VECTOR_BYTES):
        yield from _load(f"%held{offset}", "%slot1", offset)
        yield f"%out{offset} = xor {VECTOR} %held{offset}, %flip"
        yield from _store(f"%out{offset}", "%outputs.row", offset)
    yield "br label %next"


def _lookup_step(table: int) -> Iterator[str]:
    yield f"table{table}:"
    for offset in range(0, BLOCK_BYTES, VECTOR_BYTES):
        result = f"%t{table}.{offset}"
        operands = [f"{result}.{letter}" for letter in "abc"]
        for field, operand in enumerate(operands, 2):
            yield from _load(operand, f"%slot{field}", offset)
        yield from _lookup(result, table, operands)
        yield from _store(result, "%slot1", offset)
    yield "br label %next"


def piece_ir(
    step: int, lookups: Sequence[Lookup], reads: Mapping[int, int], writes: Mapping[int, int]
) -> str:
    """`pieceN(slots)`, for every vector of a block. `reads` and `writes` give nodes' offsets in the slots."""
    body: list[str] = []
    unread = dict(reads)
    for node, table, operands in lookups:
        for operand in operands:
            if operand in unread:
                body += _load(f"%n{operand}", "%base", unread.pop(operand))
        body += _lookup(f"%n{node}", table, [f"%n{operand}" for operand in operands])
        if node in writes:
            body += _store(f"%n{node}", "%base", writes[node])
    return f"""
define void @piece{step}(i8* %slots) {ALIGNED_STACK} {{
entry:
  br label %vector
vector:
  %offset = phi i64 [0, %entry], [%offset.next, %vector]
  %base = getelementptr i8, i8* %slots, i64 %offset
{_lines(body)}
  %offset.next = add i64 %offset, {VECTOR_BYTES}
  %more = icmp ult i64 %offset.next, {BLOCK_BYTES}
  br i1 %more, label %vector, label %exit
exit:
  ret void
}}"""


def _lookup(result: str, table: int, operands: Sequence[str]) -> Iterator[str]:
    gates = _fewest_gates()[table]
    if HAS_TERNARY_LOGIC and len(gates) > 1:
        arguments = "".join(f"{VECTOR} {operand}, " for operand in operands)
        yield f"{result} = call {VECTOR} {TERNARY}({arguments}i32 {table})"
        return
    names = dict(zip(OPERAND_TABLES, operands, strict=True))
    for made, operation, a, b in gates or [(table, "and", table, table)]:
        x, y = names[a], names[b]
        names[made] = result if made == table else f"{result}.g{made}"
        if operation == "and not":  # the processor has it as one instruction
            yield f"{names[made]}.not = xor {VECTOR} {y}, {ONES}"
            operation, y = "and", f"{names[made]}.not"
        yield f"{names[made]} = {operation} {VECTOR} {x}, {y}"


@cache
def _fewest_gates() -> dict[int, list[tuple[int, str, int, int]]]:
    """For each even table, a short list of (table made, operation, table, table) that ends in it."""
    known: dict[int, list[tuple[int, str, int, int]]] = {table: [] for table in OPERAND_TABLES}
    by_size = [list(OPERAND_TABLES)]
    while len(known) < 128:
        found = []
        for smaller, larger in zip(by_size, reversed(by_size), strict=True):
            for a in smaller:
                for b in larger:
                    for operation, made in (
                        ("and", a & b),
                        ("or", a | b),
                        ("xor", a ^ b),
                        ("and not", a & ~b),
                    ):
                        if made not in known:
                            gates = {gate[0]: gate for gate in known[a] + known[b]}
                            known[made] = [*gates.values(), (made, operation, a, b)]
                            found.append(made)
        by_size.append(found)
    return known
