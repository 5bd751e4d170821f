"""Truth tables, as spreadsheets, Markdown and Logisim save them."""

from __future__ import annotations

import re
import shlex
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from nandnet.base.errors import LimitError, NandnetError, did_you_mean
from nandnet.base.limits import MAX_TABLE_INPUTS
from nandnet.base.source import Note, Source
from nandnet.base.text import assignments, count, list_names, quote_name
from nandnet.bits.tables import row_bits, row_numbers
from nandnet.ir.circuit import Circuit
from nandnet.ir.elaborate import elaborate
from nandnet.ir.module import Module
from nandnet.readers.columns import add_columns
from nandnet.readers.grid import EITHER, EMPTY, ONE, ZERO, Grid, table_text, value_of
from nandnet.readers.headers import truth_table_header
from nandnet.readers.options import ReadOptions
from nandnet.readers.states.sheet import find_state_sheet, read_state_sheet

MAX_CELLS = 1 << 28  # of the outputs, once each x among the inputs is expanded
MAX_CELLS_CHECKED = 32  # for how they are spelled, which is slow to look up
ROW_NUMBER_HEADINGS = {"", "#", "no", "no.", "row", "index", "minterm", "decimal"}
REMARK_HEADINGS = {"note", "comment", "remark", "description", "explanation", "meaning", "name", "label"}
# What the rows of the file say about one cell of the whole table, as flags.
SAYS_ZERO, SAYS_ONE = 1 << ZERO, 1 << ONE


def read(source: Source, options: ReadOptions) -> Circuit:
    if states := find_state_sheet(source):
        return read_state_sheet(states, options)
    text = table_text(source)
    grid = Grid(source, text, truth_table_header(source, text))
    columns = _columns_of_bits(grid, options["outputs"])
    hint = (
        "a cell is 0 or 1, T or F, TRUE or FALSE, or x or - for either; --outputs leaves out columns of text"
    )
    grid.refuse_values_past(EITHER, columns, hint)
    notes: list[Note] = []
    inputs, outputs = _roles(grid, columns, options, notes)
    _refuse_inputs_as_values(grid, inputs, outputs)
    said = _expand(grid, inputs, outputs)
    _refuse_conflicts(grid, inputs, outputs, said)
    if not options["missing_rows_dont_care"]:
        _refuse_missing_rows(grid, inputs, said)
    grid.refuse_shared_names(inputs + outputs, unique=inputs)

    module = Module(position=grid.heading(columns[0]))
    for column in inputs:
        module.add_input(grid.header.names[column], grid.heading(column))
    ports = [(grid.header.names[column], grid.heading(column)) for column in outputs]
    add_columns(module, ports, said & SAYS_ONE != 0, said & (SAYS_ZERO | SAYS_ONE) == 0, options["max_gates"])
    circuit = elaborate(module, {}, options["max_gates"], source.path.stem if source.path else "")
    return circuit.annotated(notes=tuple(notes))


def _columns_of_bits(grid: Grid, chosen: Sequence[str]) -> list[int]:
    """All but empty columns with no name, columns of remarks, and row numbers at either edge."""
    names = grid.header.names
    columns = [at for at in range(len(names)) if not _is_aside(names[at], grid.values[:, at], chosen)]
    for edge in (0, -1):
        if len(columns) > 2 and _holds_row_numbers(grid, columns[edge], is_first=edge == 0):
            del columns[edge]
    for column in columns:
        if not names[column]:
            raise NandnetError(f"column {column + 1} has no name", grid.heading(column), "give it one")
    if not columns or not len(grid.values):
        raise NandnetError("the table has no rows", grid.source.at(grid.header.body), "add rows of 0 and 1")
    return columns


def _is_aside(name: str, values: NDArray[np.uint8], chosen: Sequence[str]) -> bool:
    if not name:
        return bool((values == EMPTY).all())
    may_be_text = name not in chosen if chosen else name.lower().removesuffix("s") in REMARK_HEADINGS
    return may_be_text and bool((values > ONE).all() and (not chosen or (values > EITHER).any()))


def _holds_row_numbers(grid: Grid, column: int, is_first: bool) -> bool:
    is_named_so = grid.header.names[column].lower() in ROW_NUMBER_HEADINGS
    if (grid.values[:, column] <= EITHER).all() and (len(grid.values) > 2 or not is_named_so):
        return False
    cells = grid.first_cells(column, 8)
    are_numbers = len(set(cells)) == len(cells) and all(re.fullmatch(r"[mM]?_?\d+\.?", x) for x in cells)
    may_be_inputs = not "".join(cells).strip("01")  # run together, as in 00, 01, 10, 11
    return are_numbers and (is_named_so or (is_first and len(cells) > 3 and not may_be_inputs))


def _roles(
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
        column_of = {names[column]: column for column in columns}
        for name in (chosen := [chosen] if isinstance(chosen, str) else chosen):
            if name not in column_of:
                hint = did_you_mean(name, column_of) or f"the columns are {list_names(column_of)}"
                raise NandnetError(f"the table has no column {name}", grid.heading(columns[0]), hint)
        outputs = [column_of[name] for name in chosen]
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


def _refuse_map(grid: Grid, columns: list[int]) -> None:
    """A Karnaugh map, or an operator's table, has the values of inputs along the top in place of names."""
    corner, *across = [grid.header.names[column] for column in columns]
    is_counting = all(re.fullmatch("[01]{1,8}", name) and 2 ** len(name) == len(across) for name in across)
    if (across and is_counting) or (sorted(across) == ["F", "T"] and quote_name(corner) != corner):
        hint = (
            "write a row for each combination of the inputs; if these are outputs, name them with --outputs"
        )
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
    if len(outputs) == 1:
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
    lists = (shlex.quote(",".join(grid.header.names[at] for at in choice)) for choice in choices)
    return f"name every output, as in --outputs {' or --outputs '.join(lists)}"


def _refuse_inputs_as_values(grid: Grid, inputs: list[int], outputs: list[int]) -> None:
    """Data sheets write D for an output that follows the input D, but here D, T, F, H and L are values."""
    for column in inputs:
        name = grid.header.names[column]
        if name.upper() not in ("D", "T", "F", "H", "L"):
            continue
        both = (grid.values[:, outputs] == value_of(name)) & (grid.values[:, [column]] == EITHER)
        for row, output in np.argwhere(both)[:MAX_CELLS_CHECKED].tolist():
            text, position = grid.cell(row, outputs[output])
            if text == name:
                hint = f"write the value as 0, 1 or -, or write one row for {name}=0 and one for {name}=1"
                raise NandnetError(f"{name} could be the input {name} or a value", position, hint)


def _input_count(grid: Grid, columns: list[int]) -> int:
    """The k for which there are 2^k different rows, and the first k columns count through them."""
    values = np.ascontiguousarray(grid.values[:, columns])
    says_something = (values != EITHER).any(axis=1)  # a row of dashes under the header does not count
    values = values[says_something] if says_something.any() else values
    distinct = len(np.unique(values.view(f"V{len(columns)}")))
    width = distinct.bit_length() - 1
    leading = values[:, :width]
    if width < len(columns) and (leading <= ONE).all() and len(np.unique(row_numbers(leading))) == 1 << width:
        has_one_output = width == len(columns) - 1  # so any further rows can only conflict in it
        if distinct == 1 << width or has_one_output:
            return width
    message = f"cannot tell inputs from outputs: the table has {count(distinct, 'different row')}"
    if distinct == 1 << width:
        message += f", but they are not those of {count(width, 'input')} and then the outputs"
    hint = f"{_naming_hint(grid, columns[-1:])} or with a lone | before them; check for missing rows too"
    raise NandnetError(message, grid.heading(columns[0]), hint)


def _expand(grid: Grid, inputs: list[int], outputs: list[int]) -> NDArray[np.uint8]:
    """The flags for each output and each of the 2^k rows."""
    patterns, flags = grid.values[:, inputs], np.uint8(1) << grid.values[:, outputs]
    wildcards = (patterns == EITHER).sum(axis=1)
    is_too_wide = len(inputs) > MAX_TABLE_INPUTS
    if is_too_wide or max(2.0 ** len(inputs), (2.0**wildcards).sum() / 8) * len(outputs) > MAX_CELLS:
        message = f"a truth table has at most {MAX_TABLE_INPUTS} inputs and {MAX_CELLS:,} output cells"
        raise LimitError(message, grid.heading(inputs[0]), "write a larger function as a .pla or .logic file")
    said = np.zeros((len(outputs), 1 << len(inputs)), np.uint8)
    is_plain = wildcards == 0
    numbers = row_numbers(patterns[is_plain])
    for column, values in zip(said, flags[is_plain].T, strict=True):
        np.bitwise_or.at(column, numbers, values)
    cube = said.T.reshape(*[2] * len(inputs), len(outputs))  # a view, with one axis for each input
    for pattern, values in zip(patterns[~is_plain].tolist(), flags[~is_plain], strict=True):
        cube[tuple([slice(None) if bit == EITHER else bit for bit in pattern])] |= values
    return said


def _row(grid: Grid, inputs: list[int], number: int) -> tuple[list[int], str]:
    bits = row_bits(number, len(inputs))
    return bits, assignments({grid.header.names[at]: bit for at, bit in zip(inputs, bits, strict=True)})


def _refuse_conflicts(grid: Grid, inputs: list[int], outputs: list[int], said: NDArray[np.uint8]) -> None:
    conflicts = said & (SAYS_ZERO | SAYS_ONE) == SAYS_ZERO | SAYS_ONE
    if not conflicts.any():
        return
    output, number = divmod(int(conflicts.argmax()), said.shape[1])
    column, (bits, row) = outputs[output], _row(grid, inputs, number)
    patterns = grid.values[:, inputs]
    covers = ((patterns == bits) | (patterns == EITHER)).all(axis=1)
    rows = sorted(int((covers & (grid.values[:, column] == value)).argmax()) for value in (ZERO, ONE))
    first, second = (grid.cell(each, column)[1] for each in rows)
    message = f"lines {first.line} and {second.line} conflict: {grid.header.names[column]} is both 0 and 1"
    hint = "correct one of them; if an input was taken for an output, name the outputs with --outputs"
    raise NandnetError(f"{message} for {row}" if row else message, second, hint)


def _refuse_missing_rows(grid: Grid, inputs: list[int], said: NDArray[np.uint8]) -> None:
    missing = np.flatnonzero(said[0] == 0)
    if len(missing):
        message = f"the table has no row for {_row(grid, inputs, int(missing[0]))[1]}"
        if len(missing) > 1:
            message += f" ({len(missing):,} of its {said.shape[1]:,} rows are missing)"
        hint = "add every row, or say that the missing ones may be anything with --missing-rows-dont-care"
        raise NandnetError(message, grid.heading(inputs[0]), hint)
