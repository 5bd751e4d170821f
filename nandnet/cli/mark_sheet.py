"""A class's marks, for the terminal, a gradebook or a handout."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from nandnet.base.text import columns, printable, spreadsheet_text
from nandnet.jobs.marking import Mark
from nandnet.reports import handout

FIELDS = ("file", "status", "gates", "nand_only", "failing_rows", "total_rows", "message", "notes")
HEADER = ("file", "mark", "gates", "NAND only", "detail")
MAX_ROWS_WRITTEN = 1 << 1000  # a larger total has more digits than any gradebook can hold


@dataclass(frozen=True)
class MarkSheet(handout.Handout):
    marks: Sequence[Mark]

    def as_text(self) -> Iterator[str]:
        """Many files get the same hint, so each hint stands once, as a numbered note under the table."""
        rows, hints = [], dict[str, int]()
        for mark in self.marks:
            *cells, detail = _row(mark)
            if hint := _cause_and_hint(mark.message)[1]:
                detail += f" [{hints.setdefault(hint, len(hints) + 1)}]"
            rows.append([*cells, detail])
        notes = [f"[{number}] {hint}" for hint, number in hints.items()]
        tally = Counter(mark.status for mark in self.marks)
        total = ", ".join(f"{tally[status]} {status}" for status in sorted(tally)) or "no files to mark"
        for paragraph in filter(None, (columns([HEADER, *rows]), notes)):
            yield "\n".join(paragraph) + "\n\n"
        yield total + "\n"

    def as_csv(self) -> Iterator[str]:
        """A spreadsheet may split at semicolons, so what follows each is guarded too."""
        yield handout.csv_line(FIELDS)
        for mark in self.marks:
            message = "; hint: ".join(filter(None, _cause_and_hint(mark.message)))
            cells = map(
                _cell, (_record(mark) | {"message": message, "notes": "; ".join(mark.notes)}).values()
            )
            yield handout.csv_line(";".join(map(spreadsheet_text, cell.split(";"))) for cell in cells)

    def as_markdown(self) -> Iterator[str]:
        rows = (map(handout.markdown_text, _row(mark)) for mark in self.marks)
        return map(handout.markdown_line, [HEADER, ["---"] * len(HEADER), *rows])

    def as_latex(self) -> Iterator[str]:
        """Without the details, which do not fit on a page."""
        lines = (handout.latex_line(map(handout.latex_text, _row(mark)[:-1])) for mark in self.marks)
        return handout.latex_tabulars("llrl", HEADER[:-1], lines)

    def as_json(self) -> Iterator[str]:
        records = [
            _record(mark) | {"verdict": None if mark.verdict is None else mark.verdict.as_dict()}
            for mark in self.marks
        ]
        yield json.dumps(records, indent=2) + "\n"


def _record(mark: Mark) -> dict[str, object]:
    record = {name: getattr(mark, name) for name in FIELDS}
    if (mark.total_rows or 0) > MAX_ROWS_WRITTEN:
        record |= {"failing_rows": None, "total_rows": None}
    return record


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return printable("" if value is None else str(value))


def _cause_and_hint(message: str) -> tuple[str, str]:
    """Each on one line, without an error's quoted line and its caret."""
    first, *rest = message.split("\n")
    hint = "; ".join(line.removeprefix("hint: ") for line in rest if not line.startswith("  "))
    return printable(first), printable(hint)


def _row(mark: Mark) -> list[str]:
    detail = "" if mark.status == "right" else _cause_and_hint(mark.message)[0]
    detail = "; ".join(_within(mark.file, part) for part in (detail, *map(printable, mark.notes)) if part)
    if _record(mark)["failing_rows"]:
        detail = f"fails {mark.failing_rows:,} of {mark.total_rows:,} rows; {detail}"
    return [*map(_cell, (mark.file, mark.status, mark.gates, mark.nand_only)), detail]


def _within(file: str, message: str) -> str:
    """The row names the file already."""
    return re.sub(rf"^{re.escape(printable(file))}:(\d+):(\d+): ", r"line \1, column \2: ", message)
