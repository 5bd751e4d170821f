"""What the user gave us to read, and places in it."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import webencodings

# `new_tuple(Position, (source, offset))` is `Position(source, offset)` in half the time, since a
# NamedTuple's own constructor is a Python function. It is for code that runs once for each gate.
new_tuple = tuple.__new__


@dataclass(frozen=True, eq=False)
class Source:
    """The bytes of a file or an expression, with the name that messages call it by."""

    name: str
    data: bytes = field(repr=False)
    path: Path | None = None

    @classmethod
    def from_text(cls, text: str, name: str = "<expression>") -> Source:
        return cls(name, text.encode("utf-8", "surrogatepass"))

    @cached_property
    def text(self) -> str:
        """The decoded text, with every kind of line ending as a newline."""
        text: str = webencodings.decode(self.data, "utf-8")[0]
        return text.replace("\r\n", "\n").replace("\r", "\n")

    def at(self, offset: int) -> Position:
        return new_tuple(Position, (self, offset))


class Position(NamedTuple):
    """One character of a source's text. The line and column are worked out only when asked for."""

    source: Source
    offset: int

    @property
    def line(self) -> int:
        return self.source.text.count("\n", 0, self.offset) + 1

    @property
    def column(self) -> int:
        return self.offset - self.source.text.rfind("\n", 0, self.offset)

    @property
    def line_text(self) -> str:
        return self.source.text[self.offset - self.column + 1 :].partition("\n")[0]

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}:{self.column}"


class Note(NamedTuple):
    """What a reader wants a person to know of a source.

    A doubt means that the source may stand for another function than the one that was read.
    """

    message: str
    position: Position | None = None
    is_doubt: bool = False

    def __str__(self) -> str:
        return f"{self.position}: {self.message}" if self.position else self.message
