"""Where a wrong circuit can be mended. It speaks of the candidate alone, so a student may see all of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from nandnet.base.notebook import ShownAsPrinted
from nandnet.base.text import list_names, printable

MAX_LISTED = 6


@dataclass(frozen=True)
class Suspect:
    """A place at which one change is proved to make every row right.

    `signals` are the candidate's: a gate's, its copies' in each use of a block, or those next to a wire.
    Without a `repair`, the change that it needs is no simple one.
    """

    name: str
    signals: tuple[int, ...]
    repair: str | None = None
    file: str | None = None
    line: int | None = None

    @property
    def place(self) -> str:
        return printable(f"{self.name} ({self.file}:{self.line})" if self.file else self.name)

    def __str__(self) -> str:
        return f"{self.place}: {printable(self.repair or 'it needs other logic')}"


@dataclass(frozen=True)
class Diagnosis(ShownAsPrinted):
    """Suspects with a repair come first. Unless `is_complete`, the effort ran out, and there may be more.

    `row` is the verdict's counterexample under the candidate's own names.
    """

    suspects: tuple[Suspect, ...]
    wrong_outputs: tuple[str, ...]
    row: dict[str, int]
    is_complete: bool
    has_blocks: bool  # to which only simple changes are tried

    @property
    def summary(self) -> str:
        if self.suspects and self.suspects[0].repair:
            return str(self.suspects[0])
        return self._heading() + (f" {self._places(self.suspects, 3)}" if self.suspects else "")

    def __str__(self) -> str:
        repaired = [suspect for suspect in self.suspects if suspect.repair]
        others = [suspect for suspect in self.suspects if not suspect.repair]
        lines = [self._heading(), *(f"  {suspect}" for suspect in repaired[:MAX_LISTED])]
        if len(repaired) > MAX_LISTED:
            lines.append(f"  ... ({len(repaired):,} in all)")
        if others:
            lines.append(f"  {'or other logic at ' if repaired else ''}{self._places(others, MAX_LISTED)}")
        if self.suspects and not self.is_complete:
            lines.append("  the effort ran out, so there may be other places")
        return "\n".join(lines)

    def _heading(self) -> str:
        if not self.suspects:
            finding = "no single change was found" if self.has_blocks else "no single change is enough"
            finding = finding if self.is_complete else "the effort ran out before a place was found"
            return f"{finding}; wrong on some rows: {list_names(self.wrong_outputs)}"
        if not self.suspects[0].repair:
            return "no simple repair was found, but other logic at one place would do:"
        has_choice = any(suspect.repair for suspect in self.suspects[1:])
        return f"{'any one of these changes' if has_choice else 'this change'} makes every row right:"

    def _places(self, suspects: Sequence[Suspect], most: int) -> str:
        """A path may be long, so the first suspect's is not repeated."""
        first, places = self.suspects[0], []
        for each in suspects:
            is_repeat = each is not first and each.file and each.file == first.file
            places.append(f"{each.name} (line {each.line})" if is_repeat else each.place)
        return list_names(places, most)
