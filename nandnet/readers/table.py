"""Truth tables, as spreadsheets, Markdown and Logisim save them."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from nandnet.base.errors import NandnetError
from nandnet.base.source import Note, Position, Source
from nandnet.base.text import assignments
from nandnet.bits.tables import row_bits, row_numbers
from nandnet.ir.circuit import Circuit
from nandnet.readers.buses import spread_buses
from nandnet.readers.columns import circuit_of_columns, refuse_large_table
from nandnet.readers.function_tables import follow_inputs, mentioned_inputs
from nandnet.readers.grid import EITHER, EMPTY, ONE, ZERO, Grid, table_text, value_of
from nandnet.readers.headers import REMARK_HEADINGS, truth_table_header
from nandnet.readers.options import ReadOptions
from nandnet.readers.roles import roles
from nandnet.readers.sheets import as_text
from nandnet.readers.states.sheet import find_state_sheet, read_state_sheet

MAX_CELLS_CHECKED = 32  # for how they are spelled, which is slow to look up
ROW_NUMBER_HEADINGS = {"", "#", "no", "no.", "row", "index", "minterm", "decimal"}
VALUES_HINT = (
    "a cell is 0 or 1, T or F, TRUE or FALSE, or x or - for either; --outputs leaves out columns of text;\n"
    "      a column of numbers needs its width in its heading, as in Y[3:0]"
)
# What the rows of the file say about one cell of the whole table, as flags.
SAYS_ZERO, SAYS_ONE = 1 << ZERO, 1 << ONE


def read(source: Source, options: ReadOptions) -> Circuit:
    source = as_text(source, options["top"])
    text = table_text(source)
    if states := find_state_sheet(source, text):
        return read_state_sheet(states, options)
    grid = Grid(source, text, truth_table_header(source, text))
    columns = _columns_of_bits(grid, options["outputs"])
    if not (mentions := mentioned_inputs(grid, columns)):
        grid.refuse_values_past(EITHER, columns, VALUES_HINT)
    notes: list[Note] = []
    inputs, outputs = roles(grid, columns, options, notes)
    if mentions:
        notes += follow_inputs(grid, mentions, inputs, outputs)
        grid.refuse_values_past(EITHER, inputs + outputs, VALUES_HINT)
    _refuse_inputs_as_values(grid, inputs, outputs, named={grid.cell(*each[:2])[1] for each in mentions})
    said = _expand(grid, inputs, outputs)
    _refuse_conflicts(grid, inputs, outputs, said)
    if not options["missing_rows_dont_care"]:
        _refuse_missing_rows(grid, inputs, said)
    grid.refuse_shared_names(inputs + outputs, unique=inputs)

    names = grid.header.names
    ports = [(names[column], grid.heading(column)) for column in outputs]
    ones, free = said & SAYS_ONE != 0, said & (SAYS_ZERO | SAYS_ONE) == 0
    circuit = circuit_of_columns((names[at] for at in inputs), ports, ones, options["max_gates"], free)
    return circuit.annotated(notes=tuple(notes))


def _columns_of_bits(grid: Grid, chosen: Sequence[str]) -> list[int]:
    """All but empty columns with no name, columns of remarks, and row numbers at either edge."""
    asides = (ROW_NUMBER_HEADINGS | REMARK_HEADINGS).difference(map(str.lower, chosen))
    if len(grid.values):
        spread_buses(grid, [at for at, name in enumerate(grid.header.names) if name.lower() not in asides])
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


def _refuse_inputs_as_values(grid: Grid, inputs: list[int], outputs: list[int], named: set[Position]) -> None:
    """Data sheets write D for an output that follows the input D, but here D, T, F, H and L are values."""
    for column in inputs:
        name = grid.header.names[column]
        if name.upper() not in ("D", "T", "F", "H", "L"):
            continue
        both = (grid.values[:, outputs] == value_of(name)) & (grid.values[:, [column]] == EITHER)
        for row, output in np.argwhere(both)[:MAX_CELLS_CHECKED].tolist():
            text, position = grid.cell(row, outputs[output])
            if text == name and position not in named:
                hint = f"write the value as 0, 1 or -, or write one row for {name}=0 and one for {name}=1"
                raise NandnetError(f"{name} could be the input {name} or a value", position, hint)


def _expand(grid: Grid, inputs: list[int], outputs: list[int]) -> NDArray[np.uint8]:
    """The flags for each output and each of the 2^k rows."""
    patterns, flags = grid.values[:, inputs], np.uint8(1) << grid.values[:, outputs]
    wildcards = (patterns == EITHER).sum(axis=1)
    refuse_large_table(len(inputs), len(outputs) << len(inputs), grid.heading(0))
    refuse_large_table(len(inputs), len(outputs) * (2.0**wildcards).sum() / 8, grid.heading(0))  # overlaps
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
    rows = [int((covers & (grid.values[:, column] == value)).argmax()) for value in (ZERO, ONE)]
    first, second = sorted(grid.cell(each, column)[1] for each in rows)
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
