"""The results of marking."""

from __future__ import annotations

import html
from dataclasses import dataclass, field
from typing import Literal

from nandnet.base.text import printable
from nandnet.ir.circuit import Circuit
from nandnet.ir.network import Network
from nandnet.ir.verdict import Verdict

Status = Literal["right", "wrong", "check", "missing", "unreadable", "undecided"]
MAX_ROWS_WRITTEN = 1 << 1000  # a larger total has more digits than any gradebook can hold


@dataclass(frozen=True)
class Mark:
    """One student's result. What could not be found out is None. `check` means that a person must look."""

    file: str
    status: Status
    message: str
    gates: int | None = None
    nand_only: bool | None = None
    failing_rows: int | None = None
    total_rows: int | None = None
    verdict: Verdict | None = None
    notes: tuple[str, ...] = ()  # on how the file was read, and how its ports were paired
    student: str = ""
    score: float | None = None
    submission: Circuit | Network | None = field(default=None, repr=False)  # if wrong, and fit to draw

    @property
    def diagnosis(self) -> str | None:
        """In one line. The verdict has all of it."""
        found = None if self.verdict is None else self.verdict.diagnosis
        return found.summary if found else None

    @property
    def failures(self) -> str | None:
        if not self.failing_rows or not self.total_rows or self.total_rows > MAX_ROWS_WRITTEN:
            return None
        return f"fails {self.failing_rows:,} of {self.total_rows:,} rows"

    def _repr_html_(self) -> str:
        return Marks([self])._repr_html_()


class Marks(list[Mark]):
    """A list, which a notebook shows as a table."""

    def _repr_html_(self) -> str:
        rows = [_html_row("th", "student", "mark", "score", "gates", "detail")]
        for mark in self:
            parts = (mark.failures, mark.message.partition("\n")[0], mark.diagnosis, *mark.notes)
            detail = "; ".join(filter(None, parts))
            rows.append(_html_row("td", mark.student, mark.status, mark.score, mark.gates, detail))
        return f"<table>{''.join(rows)}</table>"


def _html_row(tag: str, *cells: object) -> str:
    texts = (html.escape(printable("" if cell is None else str(cell))) for cell in cells)
    return "<tr>" + "".join(f'<{tag} style="text-align: left">{text}</{tag}>' for text in texts) + "</tr>"
