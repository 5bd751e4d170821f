"""The answer to "do these two compute the same function?", with how it was reached."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from itertools import groupby
from typing import Any, Literal

from nandnet.base.notebook import ShownAsPrinted
from nandnet.base.text import assignments, list_names, printable
from nandnet.ir.diagnosis import Diagnosis

Status = Literal["equivalent", "different", "undecided"]
Method = Literal["structure", "exhaustive", "sat", "sampling", "reachability", "induction"]
MAX_TICK_LINES = 40


def all_rows(input_count: int) -> str:
    if input_count < 2:
        return "both rows" if input_count else "the only row"
    return f"all {1 << input_count:,} rows" if input_count <= 24 else f"all 2^{input_count} rows"


@dataclass(frozen=True, repr=False)
class Verdict(ShownAsPrinted):
    """True only when the two are proved equivalent.

    `explanation` says in words what `method` names. For a difference, `counterexample` is a row,
    `expected` and `actual` are the two sides' outputs on it (None for a don't-care), and the inputs in
    `inputs_that_matter` are enough to cause it, whatever the others are. Between machines, that row is
    the last of a `sequence` from the initial states. A `diagnosis` says where the candidate can be mended.
    """

    status: Status
    method: Method
    explanation: str
    counterexample: dict[str, int] | None = None
    expected: dict[str, int | None] | None = None
    actual: dict[str, int | None] | None = None
    inputs_that_matter: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    sequence: tuple[dict[str, int], ...] = ()
    diagnosis: Diagnosis | None = None

    def __bool__(self) -> bool:
        return self.status == "equivalent"

    @property
    def wrong_outputs(self) -> list[str]:
        expected, actual = self.expected or {}, self.actual or {}
        return [name for name, value in expected.items() if value is not None and actual[name] != value]

    @property
    def failure(self) -> str | None:
        """The counterexample in one line."""
        if self.counterexample is None or self.expected is None or self.actual is None:
            return None
        expected, actual = (
            {name: side[name] for name in self.wrong_outputs} for side in (self.expected, self.actual)
        )
        when = f"on tick {len(self.sequence):,}, " if self.sequence else ""
        row = assignments(self.counterexample) or "any input"
        return f"{when}at {row}: expected {_values(expected)}, got {_values(actual)}"

    def as_dict(self) -> dict[str, Any]:
        fields = asdict(self)
        if self.diagnosis:
            fields["diagnosis"]["summary"] = self.diagnosis.summary
        return fields

    def __str__(self) -> str:
        lines = [f"{self.status}: {self.explanation}"]
        if self.counterexample is not None:
            lines += self._ticks() or [f"  row       {assignments(self.counterexample)}"]
            lines.append(f"  expected  {_values(self.expected or {})}")
            lines.append(f"  actual    {_values(self.actual or {})}")
            lines.append(f"  wrong     {list_names(self.wrong_outputs)}")
            if len(self.inputs_that_matter) < len(self.counterexample):
                cause = assignments({name: self.counterexample[name] for name in self.inputs_that_matter})
                lines.append(
                    f"  cause     {cause + ', whatever the other inputs are' if cause else 'every row'}"
                )
        if self.diagnosis:
            lines.append(f"diagnosis: {self.diagnosis}")
        return "\n".join([*lines, *(f"note: {printable(note)}" for note in self.notes)])

    def _ticks(self) -> list[str]:
        """A line for each run of equal rows."""
        lines, first = [], 1
        for row, run in groupby(self.sequence):
            last = first + len([*run]) - 1
            label = f"tick {first}" if first == last else f"ticks {first}-{last}"
            lines.append(f"  {label:8}  {assignments(row)}".rstrip())
            first = last + 1
        if len(lines) > MAX_TICK_LINES:
            lines[MAX_TICK_LINES - 2 : -1] = ["  ... (--json has them all)"]
        return lines

    def __repr__(self) -> str:
        return f"<Verdict {self.status}: {self.explanation}>"


def _values(outputs: dict[str, int | None]) -> str:
    return assignments({name: "-" if value is None else value for name, value in outputs.items()})
