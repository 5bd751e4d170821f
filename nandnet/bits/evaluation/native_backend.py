"""Running a program as native vector code, a block of words at a time."""

from __future__ import annotations

import ctypes
from collections import defaultdict
from functools import cache
from typing import Any

import numpy as np

from nandnet.bits.evaluation import llvm
from nandnet.bits.evaluation.llvm import BLOCK_BYTES, BLOCK_WORDS, CALL, LOAD, STOP, STORE
from nandnet.bits.evaluation.lookups import Cover, Lookup
from nandnet.bits.evaluation.numpy_backend import Words
from nandnet.bits.evaluation.slots import Slots
from nandnet.bits.program import is_negated, node_of

PIECE_LOOKUPS = 600  # LLVM's time for each lookup grows with the length of a function
SLOT_BYTES = BLOCK_BYTES + llvm.CACHE_LINE_BYTES  # the gap spreads one vector of every slot over the cache


@cache
def _kernel() -> tuple[Any, Any]:
    """The kernel, which every program shares, and the engine that keeps it alive."""
    engine = llvm.machine_code(llvm.kernel_ir())
    signature = ctypes.CFUNCTYPE(None, *[ctypes.c_ssize_t] * 8)
    return signature(engine.get_function_address("kernel")), engine


class NativeBackend:
    """Each step is one lookup, or with `fused` a compiled piece, which is faster but slow to prepare."""

    threaded = True

    def __init__(self, cover: Cover, fused: bool) -> None:
        self._kernel, _ = _kernel()
        self._piece_texts: list[str] = []
        size = PIECE_LOOKUPS if fused else 1
        groups = [cover.lookups[start : start + size] for start in range(0, len(cover.lookups), size)]
        self._steps = np.array(self._schedule(cover, groups, fused), np.int32)
        addresses = []
        if self._piece_texts:
            self._engine = llvm.machine_code("".join(self._piece_texts))
            addresses = [self._engine.get_function_address(f"piece{k}") for k in range(len(groups))]
            self._piece_texts.clear()
        self._pieces = np.array(addresses, np.uintp)

    def _schedule(self, cover: Cover, groups: list[list[Lookup]], fused: bool) -> list[tuple[int, ...]]:
        """Load each input just before its first use, and store each output as soon as it is known."""
        reads = [[operand for lookup in group for operand in lookup.operands] for group in groups]
        slots = Slots(reads)
        ports: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        for port, literal in enumerate(cover.outputs):
            ports[node_of(literal)].append((port, -1 if is_negated(literal) else 0))
        steps: list[tuple[int, ...]] = []

        def offset(node: int) -> int:
            return SLOT_BYTES * (1 + slots.of[node]) if node else 0  # the first slot stays zero

        def load(node: int) -> None:
            slots.take(node)
            steps.append((LOAD, offset(node), node - 1, 0, 0))

        def store(node: int) -> None:
            steps.extend((STORE, offset(node), port, flip, 0) for port, flip in ports.pop(node, ()))

        for step, group in enumerate(groups):
            for node in reads[step]:
                if node <= cover.input_count and node not in slots.of:
                    load(node)
                    store(node)
            sources = {node: offset(node) for node in reads[step] if node in slots.of}
            if not fused:  # a lone lookup reads before it writes, so it may take an operand's slot
                slots.release_dead(sources, step)
            kept = [node for node, _, _ in group if node in ports or slots.is_read_after(node, step)]
            for node in kept:
                slots.take(node)
            if fused:
                results = {node: offset(node) for node in kept}
                steps.append((CALL, 0, step, 0, 0))
                self._piece_texts.append(llvm.piece_ir(step, group, sources, results))
            else:
                steps.append((group[0].table, offset(kept[0]), *map(sources.__getitem__, reads[step])))
            for node in kept:
                store(node)
            slots.release_dead([*sources, *kept], step)
        for node in list(ports):  # the constant, and inputs that only an output reads
            if node:
                load(node)
            store(node)
            slots.release_dead([node], len(groups))
        self._scratch_bytes = SLOT_BYTES * (slots.count + 2)
        return [*steps, (STOP, 0, 0, 0, 0)]

    def run(self, inputs: Words, outputs: Words) -> None:
        """Both arrays have rows that are contiguous."""
        whole = inputs.shape[1] // BLOCK_WORDS * BLOCK_WORDS
        if whole:
            self._run_blocks(inputs, outputs, whole)
        if rest := inputs.shape[1] - whole:
            last_in = np.zeros((len(inputs), BLOCK_WORDS), np.uint64)
            last_out = np.zeros((len(outputs), BLOCK_WORDS), np.uint64)
            last_in[:, :rest] = inputs[:, whole:]
            self._run_blocks(last_in, last_out, BLOCK_WORDS)
            outputs[:, whole:] = last_out[:, :rest]

    def _run_blocks(self, inputs: Words, outputs: Words, words: int) -> None:
        scratch = np.empty(self._scratch_bytes, np.uint8)
        scratch[: 2 * SLOT_BYTES] = 0
        aligned = scratch.ctypes.data + -scratch.ctypes.data % llvm.CACHE_LINE_BYTES
        self._kernel(
            self._steps.ctypes.data,
            self._pieces.ctypes.data,
            aligned,
            inputs.ctypes.data,
            inputs.strides[0],
            outputs.ctypes.data,
            outputs.strides[0],
            8 * words,
        )
