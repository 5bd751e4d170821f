"""The one family of exceptions that nandnet raises, and the wording that they share."""

from __future__ import annotations

import importlib
import unicodedata
from collections.abc import Iterable
from types import ModuleType

from nandnet.base.source import Position
from nandnet.base.text import printable

EXCERPT_WIDTH = 100


class NandnetError(ValueError):
    """Bad input: says what is wrong, where, and how to mend it."""

    def __init__(self, message: str, position: Position | None = None, hint: str | None = None) -> None:
        super().__init__(message, position, hint)
        self.message, self.position, self.hint = message, position, hint

    def __str__(self) -> str:
        if self.position is None:
            lines = [self.message]
        else:
            lines = [f"{self.position}: {self.message}", *_excerpt(self.position)]
        if self.hint:
            lines += f"hint: {self.hint}".split("\n")
        return "\n".join(map(printable, lines))

    def _render_traceback_(self) -> list[str]:
        """What IPython shows. The fault is in the input, so nandnet's own frames would only bury it."""
        return f"{type(self).__name__}: {self}".split("\n")


class LimitError(NandnetError):
    """The input is past one of the stated limits: see docs/limits.md."""


class NotInstalled(NandnetError):
    """An extra or an outside program is missing, and the input may well be good."""


class CheckError(NandnetError):
    """A compiled network differs from its source. This is a fault in nandnet, never in the input."""


def _excerpt(position: Position) -> list[str]:
    """The line, cut to a window when it is long, and a caret under the column."""
    line, column = position.line_text.replace("\t", " "), position.column - 1
    start = max(0, column - EXCERPT_WIDTH + 20) if len(line) > EXCERPT_WIDTH else 0
    before = ("..." if start else "") + line[start:column]
    after = line[column : start + EXCERPT_WIDTH] + ("..." if len(line) > start + EXCERPT_WIDTH else "")
    indent = sum(not unicodedata.combining(character) for character in printable(before))
    number = str(position.line)
    return [f"  {number} | {before}{after}", f"  {' ' * len(number)} | {' ' * indent}^"]


def did_you_mean(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    """A hint that names the nearest known word, if one is near."""
    import difflib

    by_lower_case = {name.lower(): name for name in known}
    nearest = difflib.get_close_matches(word.lower()[:100], by_lower_case, n=1, cutoff=cutoff)
    return f"did you mean {by_lower_case[nearest[0]]}?" if nearest else None


def install_hint(extra: str) -> str:
    return f'in a clone of nandnet, run: pip install ".[{extra}]" (or add [{extra}] to the wheel\'s name)'


def import_extra(module: str, extra: str, purpose: str) -> ModuleType:
    """Import an optional library, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise NotInstalled(f"{purpose} needs the {extra} extra", hint=install_hint(extra)) from error
