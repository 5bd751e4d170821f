"""Files of labelled points: a column for each feature, and a last column with its class."""

from __future__ import annotations

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from statistics import mode

import numpy as np
from numpy.typing import NDArray

from nandnet.activations import Floats
from nandnet.base.errors import NandnetError, did_you_mean
from nandnet.base.source import Position, Source
from nandnet.base.text import count, list_names
from nandnet.learning.data import Dataset, default_names
from nandnet.readers.cells import BLANKS, Dialect, column_name, dialects
from nandnet.readers.grid import EITHER, ONE, ZERO, is_markdown_rule, table_text, value_of
from nandnet.readers.headers import Line, filled_lines, header_lines
from nandnet.readers.parsing import refuse_undecodable
from nandnet.readers.sheets import as_text
from nandnet.readers.table import ROW_NUMBER_HEADINGS

SAMPLE_LINES = 200
MAX_CLASSES = 50
_NUMBER = re.compile(r"[-+−]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][-+−]?[0-9]+)?")
_MAYBE_THOUSANDS = re.compile(r"[-+−]?[1-9][0-9]{0,2},[0-9]{3}")
_SPACED_NUMBERS = re.compile(r"(?:^|\t) *[-+−]?[0-9.,]+ +(?![0-9]{3}\b)[-+−]?\.?[0-9]")  # but not 1 000


class _Sheet:
    """The names and the rows of cells, without the titles, comments and remarks around them."""

    def __init__(self, source: Source) -> None:
        self.source = source
        every = [line for line in filled_lines(table_text(source)) if not is_markdown_rule(line.text)]
        lines = [line for line in every if not line.is_comment]
        sample = [line.text.strip() for line in lines[:SAMPLE_LINES] if re.search("[0-9]", line.text)]
        if not sample:
            refuse_undecodable(source, source.text, 0)
            raise NandnetError("there are no rows of numbers here", source.at(0))
        # Beside semicolons or tabs, a comma belongs to a number.
        self.dialect = min(dialects(sample[len(sample) // 2]), key=lambda each: each.separator not in ";\t")
        if self.dialect.separator == "\t" and any(map(_SPACED_NUMBERS.search, sample)):
            self.dialect = Dialect(BLANKS)
        numeric = [line for line in lines[:SAMPLE_LINES] if _looks_like_a_row(self._split(line.text))]
        if not numeric:
            raise NandnetError("a point needs a feature and a label", source.at(lines[0].start))
        width = mode(len(self._split(line.text)) for line in numeric)
        first = next(line for line in numeric if 2 * len(self._split(line.text)) > width)
        above = [line for line in every[: every.index(first)] if len(self._split(line.text)) > 1]
        fitting = [line for line in header_lines(above) if len(self._split(line.text)) == width]
        # A header of another width still gives the names, so that a row which differs is reported.
        self.header = next(iter(fitting or [line for line in reversed(above) if not line.is_comment]), None)
        self.names = [*default_names(width - 1), "y"] if self.header is None else self._names(self.header)
        start = first.start if self.header is None else self.header.next
        self.lines = [line for line in lines if line.start >= start]
        self.rows = [self._split(line.text) for line in self.lines]
        while len(self.rows[-1]) == 1 and not re.match(r"[-+−.]?[0-9]", self.rows[-1][0]):  # a remark
            self.rows.pop()
        self._check_widths()

    def _split(self, line: str) -> list[str]:
        """The cells, without the empty ones at the end."""
        if self.dialect.separator in ",;\t" and '"' not in line and "|" not in line:
            cells = [cell.strip() for cell in line.split(self.dialect.separator)]
        else:
            cells = [cell.text for cell in self.dialect.cells(line)]
        while cells and not cells[-1]:
            cells.pop()
        return cells

    def _names(self, header: Line) -> list[str]:
        refuse_undecodable(self.source, header.text, header.start)
        line = re.sub(r"^\s*#(?=\w)", "", header.text)
        names = [column_name(cell, self.dialect) for cell in self._split(line)]
        if repeated := [name for name, uses in Counter(filter(None, names)).items() if uses > 1]:
            position = self.source.at(header.start)
            raise NandnetError(f"two columns are called {repeated[0]}", position, "rename one of them")
        return names

    def _check_widths(self) -> None:
        for row, cells in enumerate(self.rows):
            if len(cells) > len(self.names):
                message = f"this row has {count(len(cells), 'cell')}, but there are {len(self.names)} columns"
                hint = "give each column one name; with decimal commas, put semicolons between the cells"
                raise NandnetError(message, self.position(row, len(self.names)), hint)
            cells += [""] * (len(self.names) - len(cells))

    def column(self, column: int) -> list[str]:
        return [cells[column] for cells in self.rows]

    def position(self, row: int, column: int) -> Position:
        line = self.lines[row]
        cells = self.dialect.cells(line.text)
        return self.source.at(line.start + (cells[column].start if column < len(cells) else len(line.text)))

    def error(self, row: int, column: int, problem: str, hint: str) -> NandnetError:
        text, position = self.rows[row][column], self.position(row, column)
        refuse_undecodable(self.source, text, position.offset)
        if not text:
            return NandnetError(
                f"the cell for {self.names[column]} is empty", position, "fill it in, or drop the row"
            )
        return NandnetError(f"{self.names[column]} is {text[:40]!r}, {problem}", position, hint)


def _looks_like_a_row(cells: list[str]) -> bool:
    return len(cells) > 1 and any(map(_NUMBER.fullmatch, cells))


def read_points(source: Source, outputs: Sequence[str] = ()) -> Dataset:
    """`outputs` names the columns of labels, where they are not just the last."""
    source = as_text(source)
    sheet = _Sheet(source)
    columns = [at for at in range(len(sheet.names)) if not _is_idle(sheet, at)]
    column_of = {sheet.names[at]: at for at in columns}
    start = source.at((sheet.header or sheet.lines[0]).start)
    if "" in column_of:
        raise NandnetError(f"column {column_of[''] + 1} has no name", start, "give it one")
    for name in (outputs := [outputs] if isinstance(outputs, str) else outputs):
        if name not in column_of:
            hint = did_you_mean(name, column_of) or f"the columns are {list_names(column_of)}"
            raise NandnetError(f"there is no column {name}", start, hint)
    labels = [column_of[name] for name in dict.fromkeys(outputs)] or columns[-1:]
    features = [at for at in columns if at not in labels]
    values = _features(sheet, features)
    inputs, outputs = (tuple(sheet.names[at] for at in group) for group in (features, labels))
    classes, codes = _targets(sheet, labels)
    if len(classes) > 2:  # each class has an output, which tells it from the rest
        is_clear = all(name[0].isalpha() and name not in inputs for name in classes)
        outputs = classes if is_clear else tuple(f"{outputs[0]}_{name}" for name in classes)
        classes, codes = ("0", "1"), (codes == np.arange(len(classes))).astype(np.uint8)
    return Dataset(inputs, outputs, values, codes, (classes[0], classes[1])).with_circuit()


def _is_idle(sheet: _Sheet, column: int) -> bool:
    """Whether a column is blank, or only numbers the rows: the label could be learned from their order."""
    name = sheet.names[column].lower()
    if name not in {"id", *ROW_NUMBER_HEADINGS}:
        return False
    cells = sheet.column(column)
    return not any([name, *cells]) or (len(set(cells)) == len(cells) and all(map(str.isdigit, cells)))


def _number(text: str) -> float:
    return float(text.replace(",", ".").replace("−", "-")) if _NUMBER.fullmatch(text) else math.nan


def _features(sheet: _Sheet, columns: list[int]) -> Floats:
    cells = [row[column] for row in sheet.rows for column in columns]
    values = np.array([*map(_number, cells)]).reshape(len(sheet.rows), len(columns))
    for row, at in np.argwhere(~np.isfinite(values))[:1].tolist():
        hint = "write plain numbers, such as -1.5; if this column holds the labels, name it with --outputs"
        raise sheet.error(row, columns[at], "which is not a finite number", hint)
    with_commas = [at for at, cell in enumerate(cells) if "," in cell]
    is_unclear = all(_MAYBE_THOUSANDS.fullmatch(cells[at]) for at in with_commas)
    if with_commas and (is_unclear or any("." in cell for cell in cells)):
        row, at = divmod(with_commas[0], len(columns))
        problem = "and it is unclear whether commas or points mark the decimals"
        raise sheet.error(row, columns[at], problem, "use decimal points, and no thousands separators")
    return values


def _targets(sheet: _Sheet, columns: list[int]) -> tuple[tuple[str, ...], NDArray[np.uint8]]:
    """The classes, and each cell's place among them. Truth values may have don't-cares among them."""
    cells = [unicodedata.normalize("NFC", row[column]) for row in sheet.rows for column in columns]
    class_of = {cell: f"{_number(cell):.15g}" if _NUMBER.fullmatch(cell) else cell for cell in set(cells)}
    uses = Counter(map(class_of.__getitem__, cells))
    codes = {name: value_of(name) for name in uses}
    classes: tuple[str, ...] = ("0", "1")
    if not (max(codes.values()) <= ONE or set(codes.values()) == {ZERO, ONE, EITHER}):
        if fault := _odd_class(uses, len(columns)):
            row, at = divmod([*map(class_of.__getitem__, cells)].index(fault[0]), len(columns))
            hint = "spell each class in one way; if another column has the classes, name it with --outputs"
            raise sheet.error(row, columns[at], fault[1], hint)
        classes = tuple(sorted(uses, key=lambda name: (np.nan_to_num(_number(name)), name == "+", name)))
        codes = {name: place for place, name in enumerate(classes)}
    targets = np.array([codes[class_of[cell]] for cell in cells], np.uint8)
    return classes, targets.reshape(len(sheet.rows), len(columns))


def _odd_class(uses: Counter[str], columns: int) -> tuple[str, str] | None:
    """A label that is more likely a slip or a measurement than a class, and why."""
    rarest = [name for name, _ in reversed(uses.most_common())]
    if unreadable := [name for name in rarest if not name or "\ufffd" in name]:
        return unreadable[0], "which is no class"
    if len(uses) <= 2:
        return (rarest[0], "and that is the only class") if len(uses) == 1 else None
    if len(uses) > MAX_CLASSES:
        return rarest[0], f"one of {len(uses):,} classes, and the limit is {MAX_CLASSES}"
    for name in rarest:
        others = [other for other in uses if other != name]
        if columns > 1 or _is_slip(name, others, is_alone=uses[name] == 1):
            return name, f"a doubtful class beside {list_names(others, most=4)}"
    return None


def _is_slip(name: str, others: list[str], is_alone: bool) -> bool:
    if is_alone and all(value_of(other) <= ONE for other in others):
        return True
    are_numbers = 2 * sum(map(bool, map(_NUMBER.fullmatch, others))) >= len(others)
    if _NUMBER.fullmatch(name):
        return not are_numbers or not _number(name).is_integer()
    is_missing = name.lower() in ("?", "na", "n/a", "nan", "null") or name.startswith("#")
    is_misspelled = is_alone and name.isalpha() and did_you_mean(name, others, cutoff=0.85)
    return bool(are_numbers or is_missing or is_misspelled or _letters(name) in map(_letters, others))


def _letters(name: str) -> str:
    """Without case, emphasis or punctuation. Signs stay, since A+ is not A-."""
    return re.sub(r"[^\w+-]", "", unicodedata.normalize("NFKC", name).casefold()) or name
