"""A table's header and its values as an array. Truth tables and files of rows are both read through it."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nandnet.base.errors import NandnetError
from nandnet.base.source import Position, Source
from nandnet.base.text import count
from nandnet.readers.cells import BLANKS, DIVIDER, WIDE_BLANKS, Cell, Dialect, unmarked
from nandnet.readers.parsing import refuse_undecodable

ZERO, ONE, EITHER, EMPTY, OTHER = range(5)
VALUES = {
    **dict.fromkeys(("0", "f", "l", "false", "no"), ZERO),
    **dict.fromkeys(("1", "t", "h", "true", "yes"), ONE),
    **dict.fromkeys(("x", "-", "d", "*", "dc", "'-"), EITHER),
    "": EMPTY,
}
_NUMBER = re.compile(r"'?([01])(?:[.,]0+)?(?:e[-+]?0+)?")  # as spreadsheets and NumPy format a bit
CHUNK_CELLS = 1 << 16
_ODD_QUOTES = r'(?m)^(?:[^"\n]*+"[^"\n]*+")*+[^"\n]*+"[^"\n]*+$'
_QUOTED_CELL = r'(?<![^\n,;\t])"(?:[^"]|"")*+"(?![^\n,;\t])'
# Each replaces one character by one, so that places in the text stay as they are.
_LOOK_ALIKES = {"│┃║": "|", "\xa0\u2007\u2009\u202f\u3000\ufeff\u200b\x1a": " "}
_VALUE_LOOK_ALIKES = {"–—−": "-", "×✕φ": "x", "⊤": "1", "⊥": "0"}
_RULE = re.compile(r"[\s,;|]*+(?:```\w*|(?=.*(?:[~=_+:─━═]|-{3}))[-~=_+:|\s\u2500-\u257f]*)?")
_CODES = np.array([VALUES.get(chr(byte), OTHER) for byte in range(256)], np.uint8)
_SHAPE = bytes.maketrans(b"123456789tfhlx", b"0" * 14)


def replace_each(text: str, replacements: dict[str, str]) -> str:
    for characters, plain in replacements.items():
        for character in characters:
            text = text.replace(character, plain)
    return text


def table_text(source: Source) -> str:
    """The text with a row on each line: a line break inside a quoted cell becomes a carriage return."""
    text = replace_each(source.text, _LOOK_ALIKES)
    if '"' in text and re.search(_ODD_QUOTES, text):
        return re.sub(_QUOTED_CELL, lambda cell: cell[0].replace("\n", "\r"), text)
    return text


@lru_cache(maxsize=1024)
def value_of(cell: str) -> int:
    cell = unmarked(replace_each(cell.lower(), _VALUE_LOOK_ALIKES))
    return int(number[1]) if (number := _NUMBER.fullmatch(cell)) else VALUES.get(cell, OTHER)


def is_comment(line: str) -> bool:
    """A spreadsheet's #N/A, #REF! or ### is a cell that went wrong, and no comment."""
    return bool(re.match(r'(?i)[ \t"]*#(?!(?:n/a|[\w/]+[!?])"?(?:[,;\t]|$)|#+[,;\t])', line))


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
    has_labels: bool = False  # whether the first column holds free text, such as #1


class Grid:
    """`values` has a row for each line of values, and a column for each of the header's.

    `written` is the header as it stands in the text. `header` follows as columns are spread and added,
    and `origins` has the written column that each one comes from.
    """

    def __init__(self, source: Source, text: str, header: Header) -> None:
        self.source, self.header, self._text = source, header, text
        self.written, self.origins = header, list(range(len(header.names)))
        body = replace_each(text[header.body :].lower(), _VALUE_LOOK_ALIKES)
        body = (body.replace("true", "1").replace("false", "0") if "e" in body else body) + "\n"
        data = body.encode("ascii", "replace")
        characters = np.frombuffer(data, np.uint8)
        ends = np.flatnonzero(characters == ord("\n"))
        starts = np.concatenate([[0], ends[:-1] + 1])
        shape_of, samples = _shapes(data)
        layouts = [self._layout(body[starts[line] : ends[line]]) for line in samples]
        self._lines = self._lines_of_values(np.array([len(layout) for layout in layouts])[shape_of])
        places, lengths = np.zeros((2, len(layouts), len(header.names)), np.int32)
        for shape, layout in enumerate(layouts):
            cells = layout[: len(header.names)]
            places[shape, : len(cells)] = [cell.start for cell in cells]
            lengths[shape, : len(cells)] = [len(cell.text) for cell in cells]
        self.values = np.empty((len(self._lines), len(header.names)), np.uint8)
        size = 1 + CHUNK_CELLS // len(header.names)
        for first in range(0, len(self._lines), size):
            lines = self._lines[first : first + size]
            shapes = shape_of[lines]
            offsets = starts[lines, None] + places[shapes]
            self.values[first : first + size] = _values(body, characters, offsets, lengths[shapes])
        self._body, self._spans = body, (starts, shape_of, places, lengths)

    def lowered_column(self, column: int) -> list[str]:
        """The text of all its cells, in lower case."""
        starts, shape_of, places, lengths = self._spans
        cells = shape_of[self._lines], self.origins[column]
        offsets = starts[self._lines] + places[cells]
        spans = map(slice, offsets.tolist(), (offsets + lengths[cells]).tolist())
        return [*map(self._body.__getitem__, spans)]

    def spread(self, buses: Mapping[int, tuple[list[str], NDArray[np.uint8]]]) -> None:
        """Put the names and values of its bits in the place of each of these written columns."""
        header = self.written
        parts = [buses.get(at) or ([name], self.values[:, [at]]) for at, name in enumerate(header.names)]
        self.origins = [at for at, (bits, _) in enumerate(parts) for _ in bits]
        self.values = np.hstack([values for _, values in parts])
        self.header = header._replace(
            names=[name for bits, _ in parts for name in bits],
            places=[header.places[at] for at in self.origins],
            divider=header.divider and sum(at < header.divider for at in self.origins),
        )

    def add_column(self, name: str, place: int) -> int:
        """A column that is either in every row."""
        names, places = [*self.header.names, name], [*self.header.places, place]
        self.header = self.header._replace(names=names, places=places)
        self.origins.append(len(self.written.names))
        self.values = np.pad(self.values, ((0, 0), (0, 1)), constant_values=EITHER)
        return len(self.origins) - 1

    def add_rows(self, like: list[int], values: list[NDArray[np.uint8]]) -> None:
        """Rows that share the lines of others."""
        self._lines = np.concatenate([self._lines, self._lines[like]])
        self.values = np.vstack([self.values, *values])

    def _layout(self, line: str) -> list[Cell]:
        """A cell for each column. There are none if the line is no row, and more if it is too long."""
        is_labelled = self.header.has_labels and line[1:2].isalnum()
        if (is_comment(line) and not is_labelled) or is_rule(line):
            return []
        width, dialect = len(self.written.names), self.header.dialect
        cells = dialect.cells(line)
        if " #" in line and len(uncommented := dialect.cells(line.partition(" #")[0])) >= width:
            cells = uncommented
        if dialect.separator == DIVIDER and DIVIDER not in line:  # the text around a Markdown table
            return []
        while len(cells) > width and not cells[-1].text:
            cells.pop()
        if self.header.is_packed and len(cells) < width == sum(len(cell.text) for cell in cells):
            return [Cell(bit, cell.start + at) for cell in cells for at, bit in enumerate(cell.text)]
        return cells

    def _lines_of_values(self, widths: NDArray[np.int_]) -> NDArray[np.int_]:
        lines = np.flatnonzero(widths)
        # A table that was put together from two has its header again between them.
        is_repeated = self._text.find(f"\n{self.header.line}\n", self.header.body) >= 0
        if is_repeated and any(value_of(name) > ONE for name in self.header.names):
            lines = lines[[self._line_texts[line] != self.header.line for line in lines.tolist()]]
        last_line = self._text.rstrip().rpartition("\n")[2]
        may_have_notes = len(self.header.names) > 1 and not last_line[:1].isdigit()
        while may_have_notes and len(lines) and self._is_note(int(lines[-1])):
            lines = lines[:-1]
        # Blanks leave no trace of an empty cell, so there a short row could be short anywhere.
        misfits = np.not_equal if self.header.dialect.separator in (BLANKS, WIDE_BLANKS) else np.greater
        for line in lines[misfits(widths[lines], len(self.header.names))][:1].tolist():
            cells, start = self._cells(line)
            message = f"this row has {count(len(cells), 'cell')}, but the header has {len(self.header.names)}"
            place = start + cells[min(len(self.header.names), len(cells) - 1)].start
            raise NandnetError(message, self.source.at(place), "give each column one name and one value")
        return lines

    def _is_note(self, line: int) -> bool:
        """Whether a line under the table is a remark: a sentence, all in its first cell."""
        first, *others = [cell.text for cell in self._layout(self._line_texts[line])] or [""]
        is_spaced = self.header.dialect.separator == BLANKS
        words = " ".join([first, *others]).split()
        is_apart = is_rule(self._line_texts[line - 1]) or (len(words) > 1 and not is_spaced)
        bits = sum(value_of(word) != OTHER for word in words)
        return is_apart and (is_spaced or not any(others)) and first[:1].isalpha() and 2 * bits < len(words)

    @cached_property
    def _line_texts(self) -> list[str]:
        return self._text[self.header.body :].split("\n")

    def _cells(self, line: int) -> tuple[list[Cell], int]:
        """A line's cells as they were written, and where it starts."""
        start = self.header.body + sum(map(len, self._line_texts[:line])) + line
        return self._layout(self._line_texts[line]), start

    def cell(self, row: int, column: int) -> tuple[str | None, Position]:
        """A cell as it was written, or None if its row is too short, and where it stands."""
        cells, start = self._cells(int(self._lines[row]))
        if (column := self.origins[column]) >= len(cells):
            return None, self.source.at(start + (cells[-1].start + len(cells[-1].text) if cells else 0))
        return cells[column].text, self.source.at(start + cells[column].start)

    def heading(self, column: int) -> Position:
        return self.source.at(self.header.places[column])

    def first_cells(self, column: int, rows: int) -> list[str]:
        return [self.cell(row, column)[0] or "" for row in range(min(rows, len(self.values)))]

    def refuse_values_past(self, largest: int, columns: Sequence[int], hint: str) -> None:
        wrong = self.values.take(np.array(columns, int), axis=1) > largest
        if not wrong.any():
            return
        row, at = divmod(int(wrong.argmax()), len(columns))
        text, position = self.cell(row, columns[at])
        name = self.header.names[columns[at]] or f"column {columns[at] + 1}"
        refuse_undecodable(self.source, text or "", position.offset)
        if text is None:
            hint = "give every row a value in each column"
            raise NandnetError(f"this row ends before {name}", position, hint)
        message = f"{name} cannot be {text[:40]!r}" if text else f"{name} has no value here"
        raise NandnetError(message, position, hint)

    def refuse_shared_names(self, columns: Sequence[int], unique: Sequence[int] = ()) -> None:
        """A column may repeat an earlier one, name and all, unless it is among the `unique`."""
        first_called: dict[str, int] = {}
        values = self.values
        for column in columns:
            first = first_called.setdefault(name := self.header.names[column], column)
            if first != column and (column in unique or (values[:, first] != values[:, column]).any()):
                message = f"two different columns are called {name}"
                raise NandnetError(message, self.heading(column), "rename one of them")


def _shapes(data: bytes) -> tuple[NDArray[np.int_], list[int]]:
    """A number for each line's shape, and one line of each shape.

    Lines that differ only in their digits have their cells in the same places, so each shape needs
    splitting only once. A file of a million rows may well have just one.
    """
    lines = data.translate(_SHAPE).split(b"\n")[:-1]
    sample_of = dict(zip(lines, range(len(lines)), strict=True))
    number_of = {shape: number for number, shape in enumerate(sample_of)}
    return np.fromiter(map(number_of.__getitem__, lines), np.int_, len(lines)), list(sample_of.values())


def _values(
    text: str, characters: NDArray[np.uint8], offsets: NDArray[np.int_], lengths: NDArray[np.int32]
) -> NDArray[np.uint8]:
    """The values of the cells that stand at these offsets."""
    values: NDArray[np.uint8] = _CODES.take(characters.take(offsets))
    if (is_long := lengths != 1).any():
        spans = map(slice, offsets[is_long].tolist(), (offsets + lengths)[is_long].tolist())
        values[is_long] = list(map(value_of, map(text.__getitem__, spans)))
    return values
