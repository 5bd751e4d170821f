"""Handouts that are plain tables of names, numbers and sums, and how each form spells those."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from nandnet.base.exact import Number, format_number
from nandnet.base.text import printable, spreadsheet_text
from nandnet.reports import handout

GAP = "___"

# Narrow gaps between columns. Where graphicx is loaded, as in Beamer, what is still too large is shrunk.
_FITTED = (
    "\\noindent\\begingroup\\tabcolsep=0.3em\\sbox0{%\n",
    r"""}\ifdefined\resizebox
\ifdim\wd0>\linewidth \sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi
\ifdim\dp0>0.7\textheight \sbox0{\resizebox*{!}{0.7\textheight}{\usebox0}}\fi
\fi\usebox0\endgroup""",
)


class Formula(NamedTuple):
    """Arithmetic, with `{}` for each part. The parts go in last, since a name may hold a `*` too."""

    pattern: str
    parts: Sequence[Cell]


Cell = str | Number | float | Formula | None  # None is a gap for the student to fill


class Table(NamedTuple):
    alignment: str  # as in LaTeX: l or r for each column, and | for a rule
    header: Sequence[str]
    rows: Iterable[Sequence[Cell]]

    @property
    def sides(self) -> str:
        return self.alignment.replace("|", "")


class Grid(handout.Handout):
    @property
    def caption(self) -> str:
        """What a reader must know to follow the tables. CSV has no place for it."""
        return ""

    def tables(self) -> Iterator[Table]:
        raise NotImplementedError

    def as_text(self, **options: Any) -> Iterator[str]:
        def lines(table: Table) -> Iterator[str]:
            rows = [[*map(plain, row)] for row in (table.header, *table.rows)]
            widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
            pads = [str.rjust if side == "r" else str.ljust for side in table.sides]
            for row in rows:
                cells = (pad(cell, width) for pad, cell, width in zip(pads, row, widths, strict=True))
                yield "  ".join(cells).rstrip() + "\n"

        return _spaced(printable(self.caption), map(lines, self.tables(**options)))

    def as_csv(self, **options: Any) -> Iterator[str]:
        def lines(table: Table) -> Iterator[str]:
            yield handout.csv_line(map(_csv, table.header))
            yield from (handout.csv_line(map(_csv, row)) for row in table.rows)

        return _spaced("", map(lines, self.tables(**options)))

    def as_markdown(self, **options: Any) -> Iterator[str]:
        def lines(table: Table) -> Iterator[str]:
            yield handout.markdown_line(map(_markdown, table.header))
            yield handout.markdown_line("---:" if side == "r" else "---" for side in table.sides)
            yield from (handout.markdown_line(map(_markdown, row)) for row in table.rows)

        return _spaced(handout.markdown_text(self.caption), map(lines, self.tables(**options)))

    def as_latex(self, **options: Any) -> Iterator[str]:
        if self.caption:
            yield f"{{\\noindent\\footnotesize {handout.latex_text(self.caption)}\\par}}\\smallskip\n"
        yield "\\begingroup\\raggedright\\lineskip=1.5ex\n"
        for alignment, header, rows in self.tables(**options):
            lines = (handout.latex_line(map(_latex, row)) for row in rows)
            yield from handout.latex_tabulars(alignment, map(_latex, header), lines, _FITTED)
            yield "\\quad\n"
        yield "\\unskip\\par\\endgroup\n"

    def _worked(self, cell: Cell) -> Cell:
        return None if self.blank == "values" else cell

    def _weight(self, cell: Cell) -> Cell:
        return None if self.blank == "weights" else cell

    def __repr__(self) -> str:
        return str(self)


def _spaced(caption: str, tables: Iterable[Iterable[str]]) -> Iterator[str]:
    if caption:
        yield caption + "\n"
    for number, lines in enumerate(tables):
        if number or caption:
            yield "\n"
        yield from lines


def show_number(value: Number | float) -> str:
    """A float in full, so that its rounding errors show."""
    return repr(value + 0.0).removesuffix(".0") if isinstance(value, float) else format_number(value)


def plain(cell: Cell, times: str = "*") -> str:
    if isinstance(cell, str):
        return printable(cell)
    if isinstance(cell, Formula):
        return cell.pattern.replace("*", times).format(*(plain(part, times) for part in cell.parts))
    return GAP if cell is None else show_number(cell)


def _csv(cell: Cell) -> str:
    if isinstance(cell, str | Formula):
        return spreadsheet_text(cell if isinstance(cell, str) else plain(cell))
    return "" if cell is None else show_number(cell)


def _markdown(cell: Cell) -> str:
    return handout.markdown_text(plain(cell, times="·"))


def _latex(cell: Cell) -> str:
    if isinstance(cell, str):
        return handout.latex_text(cell)
    if isinstance(cell, Formula):
        parts = (f"\\mbox{{{_latex(part)}}}" for part in cell.parts)
        return "$" + cell.pattern.replace("*", r" \cdot ").format(*parts) + "$"
    return handout.LATEX_GAP if cell is None else f"${show_number(cell)}$"
