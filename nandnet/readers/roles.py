"""Which columns of a truth table are its inputs, and which its outputs."""

from __future__ import annotations

import re
from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from nandnet.base.errors import NandnetError, did_you_mean
from nandnet.base.limits import MAX_TABLE_INPUTS
from nandnet.base.source import Note
from nandnet.base.text import count, list_names, quote_name, shell_word
from nandnet.bits.tables import row_numbers
from nandnet.readers.grid import EITHER, ONE, Grid
from nandnet.readers.options import ReadOptions


def roles(
    grid: Grid, columns: list[int], options: ReadOptions, notes: list[Note]
) -> tuple[list[int], list[int]]:
    """The columns of the inputs, and those of the outputs."""
    names, divider = grid.header.names, grid.header.divider
    # An empty column between two groups divides them, as || does in Markdown.
    gaps = [at for at in range(columns[0], columns[-1]) if not names[at]]
    divider = gaps[0] if divider is None and len(gaps) == 1 else divider
    if divider is not None and divider <= columns[0]:
        divider = None
    if chosen := options["outputs"]:
        columns_of = _columns_by_name(grid, columns)
        for name in (chosen := [chosen] if isinstance(chosen, str) else chosen):
            if name not in columns_of:
                every = list_names(names[at] for at in columns)
                hint = did_you_mean(name, columns_of) or f"the columns are {every}"
                raise NandnetError(f"the table has no column {name}", grid.heading(columns[0]), hint)
        outputs = [column for name in chosen for column in columns_of[name]]
        return [at for at in columns if at not in outputs and (divider is None or at < divider)], outputs
    if divider is None:
        _refuse_map(grid, columns)
        width = _input_count(grid, columns)
        notes += _check_guess(grid, columns[:width], columns[width:], options["missing_rows_dont_care"])
    else:
        width = sum(at < divider for at in columns)
    if width == len(columns):
        raise NandnetError("the table has no outputs", grid.heading(columns[-1]), "add a column after the |")
    return columns[:width], columns[width:]


def _columns_by_name(grid: Grid, columns: list[int]) -> dict[str, list[int]]:
    """A bus is called by its heading, with or without the brackets."""
    buses = defaultdict(list)
    for column in columns:
        heading = grid.written.names[grid.origins[column]]
        for name in {heading, heading.partition("[")[0]}:
            buses[name].append(column)
    return buses | {grid.header.names[column]: [column] for column in columns}


def _refuse_map(grid: Grid, columns: list[int]) -> None:
    """A Karnaugh map, or an operator's table, has the values of inputs along the top in place of names."""
    corner, *across = [grid.header.names[column] for column in columns]
    is_counting = all(re.fullmatch("[01]{1,8}", name) and 2 ** len(name) == len(across) for name in across)
    if (across and is_counting) or (sorted(across) == ["F", "T"] and quote_name(corner) != corner):
        hint = "write a row for each combination of the inputs, or name these as outputs with --outputs"
        message = "this looks like a Karnaugh map, with the values of inputs along the top"
        raise NandnetError(message, grid.heading(columns[1]), hint)


def _check_guess(grid: Grid, inputs: list[int], outputs: list[int], may_lack_rows: bool) -> list[Note]:
    """Half of a table's rows look like the whole of a table with one input fewer. Refuse at any sign of that.

    Only what `nandnet table` could have printed is still read, with a doubt.
    """
    names, columns = grid.header.names, inputs + outputs
    order = _direction(grid.values[:, inputs])
    if not order and len(outputs) < len(inputs) and _direction(grid.values[:, columns[len(outputs) :]]):
        message = "cannot tell inputs from outputs: it is the last columns that count through the rows"
        hint = _naming_hint(grid, columns[: len(outputs)], outputs)
        raise NandnetError(message, grid.heading(columns[0]), hint)
    if grid.origins[outputs[0]] == grid.origins[outputs[-1]]:  # one column, or one bus
        return []
    is_open, last = grid.values[:, outputs[0]] == EITHER, grid.values[:, outputs[-1]]
    text, position = grid.cell(int(is_open.argmax()), outputs[0])
    if may_lack_rows:
        reason, may_be_printed = "rows may be missing", False
    elif is_open.all() or (4 * is_open.sum() >= len(is_open) and EITHER not in last):
        reason = f"it is {text} in {is_open.sum():,} of {count(len(is_open), 'row')}"
        may_be_printed = text == "-"
    elif not inputs or (last == ONE).all():
        reason, may_be_printed = f"these may be just the rows for one value of {names[outputs[-1]]}", True
    else:
        return []
    message = f"{names[outputs[0]]} could be an input or an output: {reason}"
    hint = _naming_hint(grid, outputs[-1:], outputs)
    if may_be_printed and order > 0:
        return [Note(f"{message}. It is read as an output; {hint}", position, is_doubt=True)]
    raise NandnetError(message, position, hint)


def _direction(bits: NDArray[np.uint8]) -> int:
    """1 if the rows count up, -1 if they count down, and otherwise 0."""
    steps = np.diff(row_numbers(bits))
    return next((step for step in (1, -1) if (steps == step).all() and (bits <= ONE).all()), 0)


def _naming_hint(grid: Grid, *choices: list[int]) -> str:
    origins = (dict.fromkeys(grid.origins[column] for column in choice) for choice in choices)
    lists = (shell_word(",".join(grid.written.names[at] for at in each)) for each in origins)
    return f"name every output, as in --outputs {' or --outputs '.join(lists)}"


def _input_count(grid: Grid, columns: list[int]) -> int:
    """The k for which there are 2^k different rows, and the first k columns count through them."""
    values = np.ascontiguousarray(grid.values[:, columns])
    says_something = (values != EITHER).any(axis=1)  # a row of dashes under the header does not count
    values = values[says_something] if says_something.any() else values
    rows = np.unique(values.view(f"V{len(columns)}"))
    distinct = len(rows)
    width = distinct.bit_length() - 1
    leading = values[:, :width]
    origins = [grid.origins[column] for column in columns]
    starts = [at for at in range(len(columns)) if at == 0 or origins[at] != origins[at - 1]]  # not in a bus
    if width in starts and (leading <= ONE).all() and len(np.unique(row_numbers(leading))) == 1 << width:
        has_one_output = width == starts[-1]  # so any further rows can only conflict in it
        if distinct == 1 << width or has_one_output:
            return width
    message = f"cannot tell inputs from outputs: the table has {count(distinct, 'different row')}"
    if distinct == 1 << width:
        message += f", but they are not those of {count(width, 'input')} and then the outputs"
    # With x among the inputs, the likeliest outputs follow the columns whose rows stand for 2^k in all.
    is_either = rows.view(np.uint8).reshape(distinct, -1)[:, :MAX_TABLE_INPUTS] == EITHER
    covered = (2.0 ** is_either.cumsum(axis=1)).sum(axis=0) if is_either.any() else []
    first = next((k for k, total in enumerate(covered, 1) if total == 2**k and k in starts), starts[-1])
    hint = f"{_naming_hint(grid, columns[first:])} or with a lone | before them; check for missing rows too"
    raise NandnetError(message, grid.heading(columns[0]), hint)
