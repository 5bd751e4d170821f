"""Every row of a truth table, in one order: row r spells r in binary, with the first input as the high bit.

A *table* is a Python int whose bit r is a function's value on row r.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray


def full_table(input_count: int) -> int:
    """The table of the constant 1."""
    return (1 << (1 << input_count)) - 1


@cache
def input_tables(input_count: int) -> tuple[int, ...]:
    """The first input is 1 on the second half of the rows, and the others repeat in both halves."""
    if input_count == 0:
        return ()
    half = 1 << input_count - 1
    return ((1 << half) - 1 << half, *(table | table << half for table in input_tables(input_count - 1)))


def first_row(tables: Sequence[int], chosen: int) -> list[int]:
    """Each table's value on the first of the rows whose bit is set in `chosen`."""
    lowest = chosen & -chosen  # negating flips every bit above the lowest 1
    return [int(bool(table & lowest)) for table in tables]


def row_bits(row: int, input_count: int) -> list[int]:
    return [row >> bit & 1 for bit in reversed(range(input_count))]


def numbered_rows(numbers: ArrayLike, input_count: int) -> NDArray[np.int64]:
    """`row_bits` for many rows at once, with shape (rows, inputs)."""
    return np.asarray(numbers, np.int64)[:, None] >> np.arange(input_count)[::-1] & 1


def row_range(start: int, stop: int, input_count: int) -> NDArray[np.uint8]:
    """`numbered_rows` for a run of rows of up to 32 inputs, at a byte for each bit."""
    high_byte_first = np.arange(start, stop, dtype=">u4").view(np.uint8).reshape(-1, 4)
    return np.unpackbits(high_byte_first, axis=1)[:, 32 - input_count :]


def row_numbers(rows: NDArray[np.uint8]) -> NDArray[np.int64]:
    """The inverse of `numbered_rows`."""
    numbers = np.zeros(len(rows), np.int64)
    for column in rows.T:
        numbers = 2 * numbers + column
    return numbers


def as_columns(words: Sequence[int], rows: int) -> NDArray[np.uint8]:
    """Python ints with a bit for each row, as an array of shape (rows, words)."""
    size = -(-rows // 8)
    packed = np.frombuffer(b"".join(word.to_bytes(size, "little") for word in words), np.uint8)
    return np.unpackbits(packed.reshape(len(words), size), axis=1, count=rows, bitorder="little").T


def as_words(columns: NDArray[np.uint8 | np.bool_]) -> list[int]:
    """The inverse of `as_columns`."""
    packed = np.packbits(columns.T, axis=1, bitorder="little")
    return [int.from_bytes(word.tobytes(), "little") for word in packed]
