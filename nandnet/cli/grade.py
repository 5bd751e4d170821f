from __future__ import annotations

import csv
import sys
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from nandnet.cli.options import ByPositionFlag, CsvFlag, JsonFlag
from nandnet.cli.output import print_json
from nandnet.options import ReadOptions
from nandnet.proof.grading import DEFAULT_TIMEOUT, Mark, grade
from nandnet.text import columns, printable, spreadsheet_text

FIELDS = ("file", "status", "gates", "nand_only", "failing_rows", "total_rows", "message")
MOST_ROWS_WRITTEN = 1 << 1000  # a larger total has more digits than any gradebook can hold


def command(
    reference: Annotated[str, typer.Argument(metavar="REFERENCE", help="The SOURCE that is right.")],
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Submissions, or folders of them.", readable=False)
    ],
    *,
    by_position: ByPositionFlag = False,
    timeout: Annotated[
        float, typer.Option("--timeout", metavar="S", help="The most seconds for each submission's proof.")
    ] = DEFAULT_TIMEOUT,
    as_csv: CsvFlag = False,
    as_json: JsonFlag = False,
    reading: ReadOptions,
) -> None:
    """Mark a class's submissions against a reference.

    The exit status is 0 whenever the marking is done, whatever the marks.
    """
    marks = grade(reference, files, by_position=by_position, timeout=timeout, **vars(reading))
    if as_json:
        print_json(
            [
                _record(mark) | {"verdict": mark.verdict.as_dict() if mark.verdict is not None else None}
                for mark in marks
            ]
        )
    elif as_csv:
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(FIELDS)
        writer.writerows(map(_cell, _record(mark).values()) for mark in marks)
    else:
        print(*columns([("file", "mark", "gates", "NAND only", "detail"), *map(_table_row, marks)]), sep="\n")
        tally = Counter(mark.status for mark in marks)
        print(
            "\n" + (", ".join(f"{tally[status]} {status}" for status in sorted(tally)) or "no files to mark")
        )


def _record(mark: Mark) -> dict[str, object]:
    record = {name: getattr(mark, name) for name in FIELDS}
    if (mark.total_rows or 0) > MOST_ROWS_WRITTEN:
        record |= {"failing_rows": None, "total_rows": None}
    return record


def _cell(value: object) -> str:
    """One line of text. A spreadsheet may split at semicolons, so what follows each is guarded too."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = _one_line("" if value is None else str(value))
    return ";".join(map(spreadsheet_text, text.split(";")))


def _one_line(message: str) -> str:
    """An error's cause and hint, without the quoted line and its caret."""
    first, *rest = message.split("\n")
    return printable("; ".join([first, *(line for line in rest if not line.startswith("  "))]))


def _table_row(mark: Mark) -> tuple[str, ...]:
    detail = (
        ""
        if mark.status == "right" and not (mark.verdict and mark.verdict.notes)
        else _one_line(mark.message)
    )
    if _record(mark)["failing_rows"]:
        detail = f"fails {mark.failing_rows:,} of {mark.total_rows:,} rows; {detail}"
    return printable(mark.file), mark.status, _cell(mark.gates), _cell(mark.nand_only), detail
