"""Truth tables as Python ints. Bit r is the value on row r, where input k has the value of bit k of r."""

from __future__ import annotations

from functools import cache


def all_rows(input_count: int) -> int:
    return (1 << (1 << input_count)) - 1


@cache
def input_tables(input_count: int) -> tuple[int, ...]:
    tables: list[int] = []
    for known in range(input_count):
        rows = 1 << known
        tables = [*(table | table << rows for table in tables), all_rows(known) << rows]
    return tuple(tables)
