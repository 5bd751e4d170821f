"""Workbooks and LaTeX as comma-separated text, so that every reader of cells takes them too.

Each row keeps its line, so a message names the row of the sheet or the line of the document.
"""

from __future__ import annotations

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from nandnet.base.errors import LimitError, NandnetError
from nandnet.base.source import Source
from nandnet.base.text import list_names
from nandnet.readers.cells import DIVIDER
from nandnet.readers.grid import ONE, value_of
from nandnet.readers.latex import Rows, tabulars

MAX_WORKBOOK_BYTES = 25_000_000  # unpacked, and again as text
MAX_WORKBOOK_CELLS = 500_000


def as_text(source: Source, sheet: str | None = None) -> Source:
    """The source itself, unless it is a workbook or LaTeX. `sheet` picks one of several tables."""
    if source.data.startswith(b"PK\x03\x04"):
        tables = _worksheets(source)
    elif _is_latex(source):
        tables = tabulars(source)
    else:
        return source
    lines = (",".join(map(_quoted, cells)) + "\n" for cells in _chosen(source, tables, sheet))
    return replace(source, data="".join(lines).encode("utf-8", "replace"))


def _is_latex(source: Source) -> bool:
    """Markdown may hold an array too, but its own kind of table comes first."""
    if "\\begin{" not in source.text:
        return False
    has_pipe_table = re.search(r"(?m)^[-: ]*+\|[: ]*+-[-:| ]*$", source.text)
    return not has_pipe_table and bool(re.search(r"\\begin\{(tabular|array|longtable|document)", source.text))


def _quoted(cell: str) -> str:
    if cell == DIVIDER or not re.search(r'[\s,;|"]', cell):
        return cell
    return '"' + cell.replace('"', '""') + '"'


def _chosen(source: Source, tables: dict[str, Rows], wanted: str | None) -> Rows:
    """The only table that holds values. A cover sheet or a list of authors does not count."""
    if wanted in tables:
        return tables[wanted]
    names = [name for name, rows in tables.items() if any(_is_value(cell) for row in rows for cell in row)]
    names = names or [name for name, rows in tables.items() if any(map(any, rows))]
    if not names:
        raise NandnetError(f"there is no table in {source.name}", hint="for expressions, add --format logic")
    if len(names) > 1:
        hint = f"keep one in a file of its own, or choose a truth table with --top: {list_names(names)}"
        raise NandnetError(f"{source.name} holds {len(names)} tables", hint=hint)
    return tables[names[0]]


def _is_value(cell: str) -> bool:
    return value_of(cell) <= ONE or bool(re.fullmatch(r"-?[0-9.]+", cell))


def _worksheets(source: Source) -> dict[str, Rows]:
    tables: dict[str, Rows] = {}
    height = width = characters = 0
    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions, which are not read
            for name, row in _workbook_rows(source):
                tables.setdefault(name, []).append(row)
                while row and not row[-1]:
                    row.pop()
                height, width = height + 1, max(width, len(row), 1)
                characters += sum(map(len, row))
                if height * width > MAX_WORKBOOK_CELLS or characters > MAX_WORKBOOK_BYTES:
                    raise _too_large(source)
    except NandnetError:
        raise
    except Exception:  # a damaged workbook may raise anything from zip, XML or openpyxl
        hint = "open it in a spreadsheet, and save it as .xlsx or .csv"
        raise NandnetError(f"{source.name} is damaged, or is no Excel workbook", hint=hint) from None
    return {name: [row + [""] * (width - len(row)) for row in rows] for name, rows in tables.items()}


def _workbook_rows(source: Source) -> Iterator[tuple[str, list[str]]]:
    """The rows of the visible sheets. A formula is the value that was saved with it; no link is followed."""
    import openpyxl

    file = io.BytesIO(source.data)
    if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > MAX_WORKBOOK_BYTES:
        raise _too_large(source)
    for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False).worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # some programs write a size that would cut rows off
            yield from ((sheet.title, [*map(_shown, row)]) for row in sheet.rows)


def _shown(cell: Any) -> str:
    """A number keeps the leading zeros that a format such as 0000 gives it."""
    if type(cell.value) is int and re.fullmatch("0{2,99}", cell.number_format):
        return str(cell.value).zfill(len(cell.number_format))
    return "" if cell.value is None else " ".join(str(cell.value).splitlines())


def _too_large(source: Source) -> LimitError:
    limits = f"{MAX_WORKBOOK_CELLS:,} cells and {MAX_WORKBOOK_BYTES:,} bytes unpacked"
    return LimitError(f"{source.name} is too large: a workbook has at most {limits}", hint="save it as .csv")
