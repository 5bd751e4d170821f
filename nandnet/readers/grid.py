"""A table's header and its values as an array. Truth tables and files of rows are both read through it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nandnet.errors import NandnetError
from nandnet.readers.cells import BLANKS, DIVIDER, Cell, Dialect
from nandnet.readers.parsing import refuse_undecodable
from nandnet.source import Position, Source
from nandnet.text import count

ZERO, ONE, EITHER, EMPTY, OTHER = range(5)
VALUES = {
    **dict.fromkeys(("0", "f", "false", "no", "0.0", "0.00", "0,0", "0,00", "'0"), ZERO),
    **dict.fromkeys(("1", "t", "true", "yes", "1.0", "1.00", "1,0", "1,00", "'1"), ONE),
    **dict.fromkeys(("x", "-", "d", "*", "dc", "'-"), EITHER),
    "": EMPTY,
}
# Each replaces one character by one, so that places in the text stay as they are.
_LOOK_ALIKES = {"│┃║": "|", "\xa0\u2007\u2009\u202f\u3000\ufeff\u200b\x1a": " "}
_VALUE_LOOK_ALIKES = {"–—−": "-", "×✕φ": "x", "⊤": "1", "⊥": "0"}
_RULE = re.compile(r"[\s,;|]*(?:```\w*|(?=.*(?:[~=_+:─━═]|-{3}))[-~=_+:|\s\u2500-\u257f]*)?")
_CODES = np.array([VALUES.get(chr(byte), OTHER) for byte in range(256)], np.uint8)
_SHAPE = bytes.maketrans(b"123456789tfx", b"0" * 12)


def replace_each(text: str, replacements: dict[str, str]) -> str:
    for characters, plain in replacements.items():
        for character in characters:
            text = text.replace(character, plain)
    return text


def table_text(source: Source) -> str:
    return replace_each(source.text, _LOOK_ALIKES)


def value_of(cell: str) -> int:
    return VALUES.get(replace_each(cell.lower(), _VALUE_LOOK_ALIKES), OTHER)


def is_rule(line: str) -> bool:
    """Whether the line is blank, has only empty cells, or is drawn across the table."""
    return bool(_RULE.fullmatch(line))


def is_markdown_rule(line: str) -> bool:
    return bool(re.fullmatch(r"\s*\|[-:|\s]*|[-:|\s]*--[-:|\s]*", line))


class Header(NamedTuple):
    names: list[str]
    places: list[int]  # of each name in the text
    dialect: Dialect
    line: str
    body: int  # where the rows start
    divider: int | None = None  # how many columns come before a lone |
    is_packed: bool = False  # whether a cell may hold the bits of several columns, as in 0110


class Grid:
    """`values` has a row for each line of values, and a column for each of the header's."""

    def __init__(self, source: Source, text: str, header: Header) -> None:
        self.source, self.header, self._text = source, header, text
        body = replace_each(text[header.body :].lower(), _VALUE_LOOK_ALIKES)
        body = body.replace("true", "1").replace("false", "0") + "\n"
        data = body.encode("ascii", "replace")
        # Lines that differ only in their digits have their cells in the same places, so each such
        # shape is split once. A file of a million rows may well have just one.
        shapes: dict[bytes, int] = {}
        shape_of = np.array(
            [shapes.setdefault(shape, len(shapes)) for shape in data.translate(_SHAPE).split(b"\n")[:-1]]
        )
        characters = np.frombuffer(data, np.uint8)
        ends = np.flatnonzero(characters == ord("\n"))
        starts = np.concatenate([[0], ends[:-1] + 1])
        samples = np.unique(shape_of, return_index=True)[1].tolist()
        layouts = [self._layout(body[starts[line] : ends[line]]) for line in samples]
        widths = np.array([len(layout) for layout in layouts])[shape_of]
        self._lines = self._lines_of_values(widths)
        self.values = np.empty((len(self._lines), len(header.names)), np.uint8, order="F")
        starts, shape_of = starts[self._lines], shape_of[self._lines]
        for column in range(len(header.names)):
            cells = [layout[column] if column < len(layout) else Cell("", 0) for layout in layouts]
            self.values[:, column] = _column(body, characters, starts, shape_of, cells)

    def _layout(self, line: str) -> list[Cell]:
        """A cell for each column. There are none if the line is no row, and more if it is too long."""
        if line.lstrip(' \t"').startswith("#") or is_rule(line):
            return []
        width, dialect = len(self.header.names), self.header.dialect
        cells = dialect.cells(re.sub(r'\s#[^"|]*$', "", line))
        if dialect.separator == DIVIDER and DIVIDER not in line:  # the text around a Markdown table
            return []
        while len(cells) > width and not cells[-1].text:
            cells.pop()
        if self.header.is_packed and len(cells) < width == sum(len(cell.text) for cell in cells):
            return [Cell(bit, cell.start + at) for cell in cells for at, bit in enumerate(cell.text)]
        return cells

    def _lines_of_values(self, widths: NDArray[np.int_]) -> NDArray[np.int_]:
        lines = np.flatnonzero(widths)
        # The rows of a longer table that was put together from two have its header between them.
        repeated = re.finditer(rf"(?m)^{re.escape(self.header.line)}$", self._text[self.header.body :])
        if self.header.line in self._text[self.header.body :]:
            numbers = [
                self._text.count("\n", self.header.body, self.header.body + at.start()) for at in repeated
            ]
            lines = np.setdiff1d(lines, numbers) if value_of(self.header.names[0]) > ONE else lines
        while len(lines) and len(self.header.names) > 1 and self._is_note(int(lines[-1])):
            lines = lines[:-1]
        for line in lines[widths[lines] > len(self.header.names)][:1].tolist():
            cells, start = self._cells(line)
            message = f"this row has {count(len(cells), 'cell')}, but the header has {len(self.header.names)}"
            place = start + cells[min(len(self.header.names), len(cells) - 1)].start
            raise NandnetError(message, self.source.at(place), "give each column one name and one value")
        return lines

    def _is_note(self, line: int) -> bool:
        """Whether a line under the table is a remark: words, all in its first cell."""
        cells = [cell.text for cell in self._cells(line)[0] if cell.text]
        is_prose = len(cells) == 1 or self.header.dialect.separator == BLANKS
        bits = sum(value_of(word) != OTHER for cell in cells for word in re.split(r"[\s,;|]+", cell))
        return (
            is_prose and cells[:1] != [] and cells[0][0].isalpha() and 2 * bits < len(" ".join(cells).split())
        )

    def _cells(self, line: int) -> tuple[list[Cell], int]:
        """A line's cells as they were written, and where it starts."""
        lines = self._text[self.header.body :].split("\n", line + 1)
        return self._layout(lines[line]), self.header.body + sum(map(len, lines[:line])) + line

    def cell(self, row: int, column: int) -> tuple[str | None, Position]:
        """A cell as it was written, or None if its row is too short, and where it stands."""
        cells, start = self._cells(int(self._lines[row]))
        if column >= len(cells):
            return None, self.source.at(start + (cells[-1].start + len(cells[-1].text) if cells else 0))
        return cells[column].text, self.source.at(start + cells[column].start)

    def first_cells(self, column: int, rows: int) -> list[str]:
        return [self.cell(row, column)[0] or "" for row in range(min(rows, len(self.values)))]

    def refuse_values_past(self, largest: int, columns: Sequence[int], hint: str) -> None:
        wrong = [(self.values[:, column] > largest, column) for column in columns]
        first = min(((int(rows.argmax()), column) for rows, column in wrong if rows.any()), default=None)
        if first is None:
            return
        text, position = self.cell(*first)
        name = self.header.names[first[1]] or f"column {first[1] + 1}"
        refuse_undecodable(self.source, text or "", position.offset)
        if text is None:
            raise NandnetError(
                f"this row ends before {name}", position, "give every row a value in each column"
            )
        raise NandnetError(
            f"{name} cannot be {text[:40]!r}" if text else f"{name} has no value here", position, hint
        )


def _column(
    body: str,
    characters: NDArray[np.uint8],
    starts: NDArray[np.int_],
    shape_of: NDArray[np.int_],
    cells: list[Cell],
) -> NDArray[np.uint8]:
    """One column's values, from the cell that it has in each shape of line."""
    starts = starts + np.array([cell.start for cell in cells])[shape_of]
    values: NDArray[np.uint8] = _CODES[characters[starts]]
    if any(len(cell.text) != 1 for cell in cells):
        lengths = np.array([len(cell.text) for cell in cells])[shape_of]
        values[lengths == 0] = EMPTY
        long = np.flatnonzero(lengths > 1)
        texts = map(body.__getitem__, map(slice, starts[long].tolist(), (starts + lengths)[long].tolist()))
        values[long] = list(map(VALUES.get, texts, repeat(OTHER)))
    return values
