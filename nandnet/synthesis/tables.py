"""Truth tables as Python ints. Bit r is the value on row r, where input k has the value of bit k of r."""

from __future__ import annotations

from nandnet.proof.patterns import every_row


def all_rows(input_count: int) -> int:
    return (1 << (1 << input_count)) - 1


def input_tables(input_count: int) -> tuple[int, ...]:
    return every_row(input_count)[::-1]
