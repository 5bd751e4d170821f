"""The course of a training as a handout."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from nandnet.base.exact import format_number
from nandnet.learning.by_rule import LearnedByRule
from nandnet.learning.result import Learned
from nandnet.reports.grid import Cell, Grid, Table


@dataclass(frozen=True, repr=False)
class WorkedTable(Grid):
    learned: Learned

    @property
    def blanks(self) -> tuple[str, ...]:  # type: ignore[override]
        """Nobody works gradient descent by hand."""
        return ("values",) if isinstance(self.learned, LearnedByRule) else ()

    @property
    def caption(self) -> str:
        if not isinstance(self.learned, LearnedByRule):
            return ""
        rule = self.learned.rule
        return (
            f"With z = w·x + bias, the prediction is 1 if {rule.firing}, and else {rule.low_label}. "
            "The error is y−prediction. Each weight changes by rate·error·x, and the bias by rate·error. "
            f"The rate is {format_number(rule.rate)}."
        )

    def tables(self) -> Iterator[Table]:
        rows = self.learned.worked_rows()
        header = [*map(str, next(rows))]
        alignment = "r" * len(header)
        if isinstance(self.learned, LearnedByRule):  # rules set off the changes and the new weights
            alignment = alignment[2 * self._parameter_count :] + ("|" + "r" * self._parameter_count) * 2
        yield Table(alignment, header, map(self._unworked, rows) if self.blank else rows)

    @property
    def _parameter_count(self) -> int:
        return len(self.learned.data.inputs) + 1

    def _unworked(self, row: Sequence[Cell]) -> Sequence[Cell]:
        """What is given stays: the weights at the start, and each step's inputs and label."""
        worked = 2 * self._parameter_count
        *given, z, _prediction, y, _error = row[:-worked]
        return row if z == "" else [*given, None, None, y, None, *[None] * worked]
