"""Ordinary rows of 0 and 1 bytes, packed into words and unpacked again a share at a time.

Which bit of which word a row lands in does not matter, so long as unpacking undoes it. So a tile of
rows is cut into eight bands, and band k becomes bit k of every byte: that needs only whole-word
shifts, and leaves an eighth as many bytes to transpose.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nandnet.base.errors import NandnetError
from nandnet.bits.evaluation.evaluator import Evaluator
from nandnet.bits.evaluation.numpy_backend import Words

Bits = NDArray[np.uint8]

TILE_BYTES = 1 << 19
SHARE_BYTES = 1 << 22  # of packed words, for each thread
LOW_BITS = np.uint64(0x0101010101010101)
BAND_SHIFTS = np.arange(8, dtype=np.uint64)[:, None]


def evaluate_rows(evaluator: Evaluator, rows: ArrayLike) -> Bits:
    input_count, output_count = evaluator.program.input_count, len(evaluator.program.outputs)
    inputs = as_table(rows, input_count)
    outputs = np.empty((len(inputs), output_count), np.uint8)
    words = -(-len(inputs) // 64)
    tile_words = max(8, TILE_BYTES // (64 * max(input_count, output_count, 1)))
    backend = evaluator.backend_for(words)

    def work(share: slice) -> None:
        packed_in = np.empty((input_count, share.stop - share.start), np.uint64)
        packed_out = np.empty((output_count, share.stop - share.start), np.uint64)
        for columns, tile in _tiles(share, tile_words):
            pack_rows(checked_bits(inputs[tile], tile.start), packed_in[:, columns])
        backend.run(packed_in, packed_out)
        for columns, tile in _tiles(share, tile_words):
            unpack_rows(packed_out[:, columns], outputs[tile])

    evaluator.share_out(words, work, max_words=SHARE_BYTES // (8 * (input_count + output_count + 1)))
    return outputs


def checked_rows(rows: ArrayLike, input_count: int) -> Bits:
    return checked_bits(as_table(rows, input_count), 0)


def _tiles(share: slice, tile_words: int) -> Iterator[tuple[slice, slice]]:
    """Each tile's words within the share, and its rows within the whole table."""
    for start in range(share.start, share.stop, tile_words):
        stop = min(start + tile_words, share.stop)
        yield slice(start - share.start, stop - share.start), slice(64 * start, 64 * stop)


def pack_rows(bits: Bits, words: Words) -> None:
    ports, width = words.shape
    if len(bits) < 64 * width:
        bits = np.concatenate([bits, np.zeros((64 * width - len(bits), ports), np.uint8)])
    bands = bits.reshape(8, 8 * width * ports).view(np.uint64)
    merged = np.bitwise_or.reduce(bands << BAND_SHIFTS)
    words.view(np.uint8)[:] = merged.view(np.uint8).reshape(8 * width, ports).T


def unpack_rows(words: Words, bits: Bits) -> None:
    ports, width = words.shape
    merged = np.ascontiguousarray(words.view(np.uint8).T).reshape(-1).view(np.uint64)
    bands = merged >> BAND_SHIFTS
    bands &= LOW_BITS
    bits[:] = bands.view(np.uint8).reshape(64 * width, ports)[: len(bits)]


def as_table(rows: ArrayLike, input_count: int) -> NDArray[Any]:
    try:
        table = np.asarray(rows)
    except ValueError:
        raise NandnetError(f"every row must have {input_count} values") from None
    if table.ndim != 2 or table.shape[1] != input_count:
        hint = "put a single row in a list of its own" if table.shape == (input_count,) else None
        raise NandnetError(f"rows must have shape (n, {input_count}), not {table.shape}", hint=hint)
    if table.dtype.kind not in "biuf":
        raise NandnetError(f"rows must hold the numbers 0 and 1, not values of type {table.dtype}")
    return table


def checked_bits(tile: NDArray[Any], first_row: int) -> Bits:
    if tile.itemsize == 1 and tile.view(np.uint8).max(initial=0) <= 1:
        return np.ascontiguousarray(tile).view(np.uint8)
    bits: NDArray[np.bool_] = tile == 1
    if (wrong := ~bits & (tile != 0)).any():
        row, column = np.argwhere(wrong)[0]
        raise NandnetError(f"rows[{first_row + row}, {column}] must be 0 or 1, not {tile[row, column]}")
    return np.ascontiguousarray(bits).view(np.uint8)
