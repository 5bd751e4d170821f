"""The cells of LaTeX's tables, as plain text. No macro is expanded, and no other file is opened."""

from __future__ import annotations

import re
from functools import lru_cache

from nandnet.base.errors import LimitError, NandnetError
from nandnet.base.source import Source
from nandnet.readers.cells import DIVIDER
from nandnet.readers.parsing import CUT_SHORT
from nandnet.reports.handout import latex_text

MAX_CHARACTERS = 10_000_000
MAX_TABLES = 50
Rows = list[list[str]]  # one for each line of the file, and empty where no row starts

_GROUP = r"\{(?:[^{}]|\{[^{}]*+\})*+\}"
_OPTION = r"(?:\[[^\[\]\n]{0,40}\])?"
_BEGIN = re.compile(
    rf"\\begin\{{(?:(?:tabularx|tabular\*)\}}\s*{_GROUP}|(?:tabular|array|longtable)\}})"
    rf"\s*{_OPTION}\s*(?P<columns>{_GROUP})"
)
_END = re.compile(r"\\end\{(?:tabular[x*]?|array|longtable)\}")
_HIDDEN = re.compile(
    r"(?s)(\\[\\%])|%[^\n]*|\\iffalse\b.*?(?:\\fi\b|\Z)|\\begin\{comment\}.*?(?:\\end\{comment\}|\Z)"
)
_RULES = re.compile(
    r"\\(?:hline|(?:top|mid|bottom)rule|endhead)\b"
    rf"|\\(?:cline|hhline|cmidrule(?:\(\w*\))?|(?:row|cell)color){_OPTION}{_GROUP}"
)
_ROW = re.compile(
    rf"(?s)\s*+((?:[^\\]|\\(?!\\|tabularnewline).)*+)(?:\\\\\*?{_OPTION}|\\tabularnewline|\\?\Z)"
)
_CELL = re.compile(r"(?s)(?:^|&)((?:[^\\&]|\\.)*+)")
_SPAN = re.compile(rf"\s*\\multicolumn\s*\{{([0-9]{{1,2}})\}}\s*{_GROUP}")

# What each piece of a cell stands for: first all that nandnet itself writes.
_WRITTEN = [*map(chr, (*range(ord("!"), ord("~") + 1), *range(ord("Α"), ord("ω") + 1))), *"₀₁₂₃₄₅₆₇₈₉·−"]
_MEANINGS = {latex_text(character): character for character in _WRITTEN if latex_text(character) != character}
_MEANINGS |= {r"\top": "⊤", r"\bot": "⊥", r"\times": "×", "~": " ", "\\ ": " "}
_MEANINGS |= dict.fromkeys(("$", "_", r"\(", r"\)", r"\,", r"\;"), "")  # so x_{1} is x1, as in expressions
_STYLE = (
    r"\\(?:(?:text|math)(?:bf|it|rm|sf|tt|sc)?|emph|mbox|bm|boldsymbol|bf|it|bfseries|centering)\b\s*"
    rf"|\\(?:multirow{_GROUP}|textcolor|color){_GROUP}"
)
_ESCAPES = "|".join(re.escape(each) for each in _MEANINGS if len(each) > 1 and not each[-1].isalpha())
_PIECE = re.compile(rf"{_ESCAPES}|(?P<style>{_STYLE})|\\[A-Za-z]+\{{?|.")


def tabulars(source: Source) -> dict[str, Rows]:
    """The tables, numbered from 1. One that repeats the header of the last goes on with it."""
    if len(source.text) > MAX_CHARACTERS:
        raise LimitError(f"a LaTeX file has at most {MAX_CHARACTERS:,} characters", hint="use a .csv file")
    text = _HIDDEN.sub(lambda found: found[1] or _blanked(found), source.text)
    text = _RULES.sub(_blanked, text)
    tables: list[list[tuple[int, list[str]]]] = []
    at = counted = line = 0
    while begin := _BEGIN.search(text, at):
        if not (end := _END.search(text, begin.end())):
            raise NandnetError("this table has no \\end", source.at(begin.start()), CUT_SHORT)
        if inner := _BEGIN.search(text, begin.end(), end.start()):
            raise NandnetError("a table inside a table is not read", source.at(inner.start()))
        rows, divider, at = [], _divider(begin["columns"][1:-1]), end.end()
        for row in _ROW.finditer(text, begin.end(), end.start()):
            line, counted = line + text.count("\n", counted, row.start(1)), row.start(1)
            if any(cells := _cells(row[1])):
                rows.append((line, [*cells[:divider], DIVIDER, *cells[divider:]] if divider else cells))
        if rows and tables and rows[0][1] == tables[-1][0][1]:
            tables[-1] += rows[1:]
        elif rows:
            tables.append(rows)
        if len(tables) > MAX_TABLES:
            raise LimitError(f"a LaTeX file has at most {MAX_TABLES} tables", source.at(begin.start()))
    return {str(number): _on_their_lines(rows) for number, rows in enumerate(tables, 1)}


def _blanked(found: re.Match[str]) -> str:
    return re.sub(".", " ", found[0])


def _on_their_lines(rows: list[tuple[int, list[str]]]) -> Rows:
    lines: Rows = []
    for line, cells in rows:
        lines += [[]] * (line - len(lines)) + [cells]
    return lines


def _divider(columns: str) -> int | None:
    """How many columns stand before the one rule that is heavier than all the others, as in `c|c||c`."""
    columns = re.sub(r"\*\{([0-9]{1,2})\}\{([^{}]{1,9})\}", lambda found: int(found[1]) * found[2], columns)
    columns = re.sub(rf"[<>@!]{_GROUP}|{_GROUP}|\s", "", columns)
    rules = [len(bars) for bars in re.split("[A-Za-z]", columns)[1:-1]]
    heaviest = max(rules, default=0)
    is_clear = heaviest and rules.count(heaviest) == 1 and "*" not in columns
    return rules.index(heaviest) + 1 if is_clear else None


def _cells(row: str) -> list[str]:
    cells = []
    for cell in _CELL.findall(" " + row):
        span = _SPAN.match(cell)
        cells += [_plain(cell[span.end() :]), *[""] * (int(span[1]) - 1)] if span else [_plain(cell)]
    return cells


@lru_cache(maxsize=1024)
def _plain(cell: str) -> str:
    """Fonts and groups are dropped. Any other command stays, since `\\overline{A}` is not `A`."""
    pieces, closers = [], []
    cell = re.sub("^---?$", "-", cell.strip())  # LaTeX sets a lone -- as one dash
    for found in _PIECE.finditer(" ".join(cell.split())):
        piece = found[0]
        if piece in _MEANINGS or found["style"]:
            pieces.append(_MEANINGS.get(piece, ""))
        elif piece == "{":
            closers.append("")
        elif piece == "}":
            pieces.append(closers.pop() if closers else "")
        else:
            pieces.append(piece)
            closers += ["}"] if piece.endswith("{") else []
    return "".join(pieces).strip()
