"""Lines of a table as cells, however a spreadsheet, Markdown, Logisim or a typist set them apart."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from nandnet.base.text import spreadsheet_text, unquote_name

BLANKS, WIDE_BLANKS = " ", "  "
DIVIDER = "|"


class Cell(NamedTuple):
    text: str  # without its quotes and the blanks around it
    start: int  # in its line


class Dialect(NamedTuple):
    """What stands between cells, and whether a `|` may also stand between groups of them."""

    separator: str
    has_divider: bool = False

    def cells(self, line: str) -> list[Cell]:
        return self.split(line)[0]

    def split(self, line: str) -> tuple[list[Cell], list[int]]:
        """The cells, and how many of them come before each `|` that divides them."""
        cells: list[Cell] = []
        dividers = []
        for found in re.finditer(self._pattern(), line):
            if found["bar"] or (self.has_divider and found["quoted"] == DIVIDER):
                dividers.append(len(cells))
            elif found["quoted"] is not None:
                text = found["quoted"].replace('""', '"').replace("\r", "\n")
                cells.append(Cell(text.strip(), found.start("quoted") + len(text) - len(text.lstrip())))
            else:
                cells.append(Cell(found["plain"].strip(), found.start("plain")))
        return cells, [place for place in dict.fromkeys(dividers) if 0 < place < len(cells)]

    def _pattern(self) -> str:
        quoted = r'"(?P<quoted>(?:[^"]|"")*+)"'
        bar = r"(?P<bar>\|+)" if self.has_divider else r"(?P<bar>(?!))"
        stop = r"\|" if self.has_divider else ""
        if self.separator == BLANKS:
            return rf"{bar}|{quoted}(?![^\s|])|(?P<plain>`(?:[^`]|``)*+`|[^\s{stop}]+)"
        if self.separator == WIDE_BLANKS:
            return rf"{bar}|{quoted}(?![^\s|])|(?P<plain>[^\s{stop}]+(?: [^\s{stop}]+)*)"
        if self.separator == DIVIDER:  # a border at either end of the line starts no cell
            return rf"{bar}|(?:^\s*\||^|\|)(?!\s*$)\s*+(?:(?!){quoted}|(?P<plain>(?:\\.|[^|])*))"
        blank, ends = rf"[^\S{self.separator}]*+", self.separator + stop
        cell = rf"{blank}(?:{quoted}{blank}(?![^{ends}])|(?P<plain>[^{ends}]*))"
        if not self.has_divider:
            return rf"{bar}|(?:^|{self.separator}){cell}"
        return rf"{bar}|(?:^|{self.separator}|(?<=\|)(?!{blank}(?:{self.separator}|$)))(?!{blank}\|){cell}"


def dialects(row: str) -> Iterator[Dialect]:
    """The ways in which this row of values may be written, the likeliest first."""
    has_bar = DIVIDER in row
    separators = [separator for separator in ",;\t" if separator in row]
    for separator in sorted(separators, key=row.count, reverse=True):
        yield Dialect(separator, has_bar)
        yield Dialect(separator)
    if row.count(DIVIDER) > 1 or (has_bar and all(len(part.split()) < 2 for part in row.split(DIVIDER))):
        yield Dialect(DIVIDER)
    yield Dialect(BLANKS, has_bar)
    yield Dialect(WIDE_BLANKS, has_bar)
    yield Dialect(DIVIDER if has_bar else ",")


def column_name(cell: str, dialect: Dialect) -> str:
    """A heading without the marks that its format needed."""
    if dialect.separator == DIVIDER:
        while marked := re.fullmatch(r"(\*\*|__|\$\$|[*_`$])(.*[^\\])\1", cell):
            if marked[1] == "`":
                return marked[2].replace("\\|", "|")
            cell = marked[2]
        return re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", cell)
    if dialect.separator == BLANKS:
        return unquote_name(cell) if re.fullmatch("`.*`", cell) else cell.rstrip(",;")
    return cell[1:] if cell == spreadsheet_text(cell[1:]) else cell


def unmarked(value: str) -> str:
    """A value without Markdown's emphasis or dollars."""
    marked = re.fullmatch(r"(\*\*|\$\$|[*_`$])([\w-]+)\1", value)
    return marked[2] if marked else value


def bus_bits(heading: str) -> list[str]:
    """The names that `B[1..0]` or `B[1:0]` stands for. There are none if it is no bus."""
    bus = re.fullmatch(r"(\w+)\[([0-9]{1,2})(?:\.\.|:)([0-9]{1,2})\]", heading)
    return [f"{bus[1]}[{bit}]" for bit in range(int(bus[2]), int(bus[3]) - 1, -1)] if bus else []
