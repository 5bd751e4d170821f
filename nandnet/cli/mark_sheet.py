"""A class's marks, for the terminal, a gradebook or a handout."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from nandnet.base.text import columns, printable, spreadsheet_text
from nandnet.jobs.marking.marks import MAX_ROWS_WRITTEN, Mark
from nandnet.reports import handout

FIELDS = (
    *("student", "file", "status", "gates", "nand_only", "failing_rows", "total_rows", "message", "notes"),
    *("score", "diagnosis"),
)


@dataclass(frozen=True)
class MarkSheet(handout.Handout):
    marks: Sequence[Mark]

    @cached_property
    def _header(self) -> tuple[str, ...]:
        """Where students are known only by the names of their files, the rows name the files."""
        files = [(mark.student, Path(mark.file)) for mark in self.marks]
        is_by_file = all(student.startswith(file.stem) and file.suffix for student, file in files)
        return ("file" if is_by_file else "student", "mark", "gates", "NAND only", "detail")

    def _row(self, mark: Mark) -> list[str]:
        message = None if mark.status == "right" else _cause_and_hint(mark.message)[0]
        parts = filter(None, (mark.failures, message, mark.diagnosis, *mark.notes))
        detail = "; ".join(_within(Path(mark.file).name, printable(part)) for part in parts)
        cells = getattr(mark, self._header[0]), mark.status, mark.gates, mark.nand_only
        return [*map(_cell, cells), detail]

    def as_text(self) -> Iterator[str]:
        """Many files get the same hint, so each hint stands once, as a numbered note under the table."""
        rows, hints = [], dict[str, int]()
        for mark in self.marks:
            *cells, detail = self._row(mark)
            if hint := _cause_and_hint(mark.message)[1]:
                detail += f" [{hints.setdefault(hint, len(hints) + 1)}]"
            rows.append([*cells, detail])
        notes = [f"[{number}] {hint}" for hint, number in hints.items()]
        for paragraph in filter(None, (columns([self._header, *rows]), notes)):
            yield "\n".join(paragraph) + "\n\n"
        yield self.tally + "\n"

    @property
    def tally(self) -> str:
        statuses = Counter(mark.status for mark in self.marks)
        return ", ".join(f"{statuses[status]} {status}" for status in sorted(statuses)) or "no files to mark"

    def as_csv(self) -> Iterator[str]:
        """Excel takes a file for UTF-8 only if it starts with a byte-order mark."""
        text = "".join(self._csv_lines())
        yield text if text.isascii() else "\ufeff" + text

    def _csv_lines(self) -> Iterator[str]:
        """A spreadsheet may split at semicolons, so what follows each is guarded too."""
        yield handout.csv_line(FIELDS)
        for mark in self.marks:
            message = "; hint: ".join(filter(None, _cause_and_hint(mark.message)))
            record = _record(mark) | {"message": message, "notes": "; ".join(mark.notes)}
            cells = map(_cell, record.values())
            yield handout.csv_line(";".join(map(spreadsheet_text, cell.split(";"))) for cell in cells)

    def as_markdown(self) -> Iterator[str]:
        rows = (map(handout.markdown_text, self._row(mark)) for mark in self.marks)
        return map(handout.markdown_line, [self._header, ["---"] * len(self._header), *rows])

    def as_latex(self) -> Iterator[str]:
        """Without the details, which do not fit on a page."""
        lines = (handout.latex_line(map(handout.latex_text, self._row(mark)[:-1])) for mark in self.marks)
        return handout.latex_tabulars("llrl", self._header[:-1], lines)

    def as_json(self) -> Iterator[str]:
        records = [
            _record(mark) | {"verdict": None if mark.verdict is None else mark.verdict.as_dict()}
            for mark in self.marks
        ]
        yield json.dumps(records, indent=2) + "\n"


def gradescope_results(mark: Mark, points: float) -> str:
    """Gradescope needs a number, so an answer that waits for a person has 0 until then."""
    lines = [f"{mark.status}: {mark.message}", mark.failures, *mark.notes]
    if mark.verdict is not None and mark.verdict.diagnosis:
        lines.append(str(mark.verdict.diagnosis))
    if mark.score is None:
        lines.append("This score is not final: a person must look at the answer.")
    test = {
        "name": Path(mark.file).name,
        "score": mark.score or 0,
        "max_score": points,
        "status": "passed" if mark.status == "right" else "failed",
        "output": "\n".join(filter(None, lines)),
        "output_format": "text",
    }
    return json.dumps({"score": test["score"], "tests": [test]}, indent=2) + "\n"


def _record(mark: Mark) -> dict[str, object]:
    record = {name: getattr(mark, name) for name in FIELDS}
    if (mark.total_rows or 0) > MAX_ROWS_WRITTEN:
        record |= {"failing_rows": None, "total_rows": None}
    return record


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:g}"
    return printable("" if value is None else str(value))


def _cause_and_hint(message: str) -> tuple[str, str]:
    """Each on one line, without an error's quoted line and its caret."""
    first, *rest = message.split("\n")
    hint = "; ".join(line.removeprefix("hint: ") for line in rest if not line.startswith("  "))
    return printable(first), printable(hint)


def _within(file: str, message: str) -> str:
    """The row names the file already."""
    name = re.escape(printable(file))
    message = re.sub(rf"^{name}:(\d+):(\d+): ", r"line \1, column \2: ", message)
    return re.sub(rf"\({name}:(\d+)\)", r"(line \1)", message)
