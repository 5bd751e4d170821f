"""The course of a training as a handout."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain

from nandnet.base.text import columns, printable, spreadsheet_text
from nandnet.learning.result import Row, show_number
from nandnet.reports import handout


@dataclass(frozen=True)
class WorkedTable(handout.Handout):
    rows: Callable[[], Iterator[Row]]  # the header comes first

    def as_text(self) -> Iterator[str]:
        return (line + "\n" for line in columns([*self._spelled(printable)]))

    def as_csv(self) -> Iterator[str]:
        return map(handout.csv_line, self._spelled(spreadsheet_text))

    def as_markdown(self) -> Iterator[str]:
        rows = self._spelled(handout.markdown_text)
        header = next(rows)
        return map(handout.markdown_line, chain([header, ["---:"] * len(header)], rows))

    def as_latex(self) -> Iterator[str]:
        rows = self._spelled(handout.latex_text, number="${}$")
        header = next(rows)
        alignment = r"@{\enspace}".join("r" * len(header))  # the usual gaps would not fit a page
        return handout.latex_tabulars(alignment, header, map(handout.latex_line, rows))

    def _spelled(self, text: Callable[[str], str], number: str = "{}") -> Iterator[list[str]]:
        for row in self.rows():
            yield [text(cell) if isinstance(cell, str) else number.format(show_number(cell)) for cell in row]
