"""A data sheet's function table, where an output's cell may name the input that it follows, such as `I0`."""

from __future__ import annotations

import re
from typing import NamedTuple

from nandnet.base.source import Note
from nandnet.base.text import list_names
from nandnet.readers.cells import column_name
from nandnet.readers.grid import EITHER, ONE, ZERO, Grid

MAX_ROWS = 128
MAX_NAMING_COLUMNS = 32
CLASS_HEADINGS = {"class", "category", "kind", "type", "target"}
_NEGATED = re.compile(r"[~!¬](.+)|(.+)['’′]|\\(?:overline|bar)\{(.+)\}")
# An input with no column must look like a multiplexer's. Z, Q0, NC or a slip such as O must not become one.
_DATA_INPUT = re.compile(r"[A-Da-d]|(?i:(i|in|input|d|data|a|x)_?[0-9]{1,2})")


class Mention(NamedTuple):
    row: int
    column: int
    name: str
    is_negated: bool


def mentioned_inputs(grid: Grid, columns: list[int]) -> list[Mention]:
    """The cells that name inputs. There are none unless every cell that is no value does."""
    names = grid.header.names
    if len(grid.values) > MAX_ROWS:
        return []
    naming = [column for column in columns if (grid.values[:, column] > EITHER).any()]
    if len(naming) > MAX_NAMING_COLUMNS:
        return []
    cells = [_mention(grid, row, column) for column in naming for row in range(len(grid.values))]
    fourth = {chr(ord(each.name) + 1) for each in cells if each.name in ("C", "c")}  # that D is no don't-care
    mentions = []
    for each in cells:
        if grid.values[each.row, each.column] > EITHER or each.name in fourth:
            mentions.append(each)
        elif each.name in names:  # an x, say, which could be the input x or a value
            return []
    if any(each.name in ("", names[each.column]) for each in mentions):
        return []
    new = [each for each in mentions if each.name not in names]
    series = {found and (found[1] or "") for found in (_DATA_INPUT.fullmatch(each.name) for each in new)}
    is_series = len(series) == 1 and None not in series and len({each.name for each in new}) > 1
    holds_classes = any(names[each.column].lower() in CLASS_HEADINGS for each in new)
    return mentions if not new or (is_series and not holds_classes) else []


def _mention(grid: Grid, row: int, column: int) -> Mention:
    text = column_name(grid.cell(row, column)[0] or "", grid.header.dialect)
    negated = None if text in grid.header.names else _NEGATED.fullmatch(text)
    return Mention(row, column, "".join(negated.groups("")) if negated else text, bool(negated))


def follow_inputs(grid: Grid, mentions: list[Mention], inputs: list[int], outputs: list[int]) -> list[Note]:
    """Spell each such cell out as a row for each value of its input. New inputs are added to `inputs`."""
    mentions = [each for each in mentions if each.column in outputs]
    new = {each.name: each for each in mentions if each.name not in grid.header.names}
    names = sorted(new, key=lambda name: (len(name), name))
    places = [grid.cell(new[name].row, new[name].column)[1] for name in names]
    inputs += [grid.add_column(name, place.offset) for name, place in zip(names, places, strict=True)]
    column_of = {grid.header.names[column]: column for column in inputs}
    rows, added = [], []
    for row, column, name, is_negated in (each for each in mentions if each.name in column_of):
        grid.values[row, column] = EITHER
        for bit in (ZERO, ONE):
            if grid.values[row, column_of[name]] in (bit, EITHER):
                values = grid.values[row].copy()
                values[outputs] = EITHER
                values[[column_of[name], column]] = bit, bit ^ is_negated
                rows.append(row)
                added.append(values)
    grid.add_rows(rows, added)
    if not names:
        return []
    message = f"{list_names(names)} have no columns, and are read as inputs that the output follows"
    return [Note(message, places[0], is_doubt=len(names[0]) == 1)]  # letters could be classes or hexadecimal
