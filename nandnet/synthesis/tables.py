"""Truth tables in the searches' order, where input k has the value of bit k of the row's number."""

from __future__ import annotations

from nandnet.bits import tables

all_rows = tables.full_table


def input_tables(input_count: int) -> tuple[int, ...]:
    return tables.input_tables(input_count)[::-1]
