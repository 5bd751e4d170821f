"""Small pieces of wording that messages, listings and writers share."""

from __future__ import annotations

import re
import shlex
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_PLAIN_NAME = re.compile(r"[^\W\d_]\w*(\[[0-9]+\])*")

# The words that the .logic language may read as something other than a name, in any case.
RESERVED_WORDS = frozenset(
    {"not", "and", "or", "xor", "nand", "nor", "xnor", "implies", "iff", "v", "true", "false", "step"}
    | {"input", "inputs", "output", "outputs", "def", "assign", "dontcare", "within"}
)


def printable(text: str) -> str:
    """The text with control characters spelled out, so that it cannot steer a terminal."""
    return _CONTROL.sub(lambda match: repr(match[0])[1:-1], text)


def quote_name(name: str) -> str:
    """A name as the .logic language reads it back: in backticks unless it is one ordinary word.

    Between backticks, a backtick is doubled and `\\u{a}` is the character with that hexadecimal number.
    """
    is_word = _PLAIN_NAME.fullmatch(name) and name.lower() not in RESERVED_WORDS
    if is_word and (name.isascii() or all(map(_is_ordinary, name))):
        return name
    characters = name.replace("`", "``").replace("\\u{", "\\u{5c}u{")
    if not characters.isprintable() or "\ufffd" in characters:
        characters = "".join(
            c if c.isprintable() and c != "\ufffd" else f"\\u{{{ord(c):x}}}" for c in characters
        )
    return f"`{characters}`"


def _is_ordinary(character: str) -> bool:
    """Not a subscript, a letter under a bar, or one that passes for an operator or for another letter."""
    if character.isascii():
        return True
    parts = unicodedata.normalize("NFKD", character)
    is_letter = unicodedata.category(character) in ("Lu", "Ll", "Lo") and character not in "Λᴧꞌ"
    return is_letter and "\u0304" not in parts and unicodedata.normalize("NFC", parts) == character


def unquote_name(text: str) -> str:
    """The inverse of `quote_name`."""
    if not text.startswith("`"):
        return text
    name = text[1:-1].replace("``", "`")
    if "\\u{" not in name:
        return name
    return re.sub(r"\\u\{((?:10|[0-9a-f])?[0-9a-f]{1,4})\}", lambda escape: chr(int(escape[1], 16)), name)


def shell_word(text: str) -> str:
    """An argument as sh, cmd and PowerShell all take it. Where there is no such way, as sh does."""
    if re.fullmatch(r"[\w.]+", text):
        return text
    return shlex.quote(text) if re.search(r'["“”„$`\\%!]', text) else f'"{text}"'


def count(number: int, noun: str, plural: str | None = None) -> str:
    """Such as "1 gate" or "2,384 gates"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def list_names(names: Iterable[str], most: int = 12) -> str:
    """Names with commas between them, cut short when there are many."""
    every = list(names)
    shown = ", ".join(map(printable, every[:most])) or "(none)"
    return shown if len(every) <= most else f"{shown}, ... ({len(every):,} in all)"


def assignments(values: Mapping[str, object]) -> str:
    """Such as "a=1 b=0", which is how `nandnet eval` takes a row."""
    return " ".join(f"{printable(name)}={value}" for name, value in values.items())


def columns(rows: Sequence[Sequence[str]]) -> list[str]:
    """Rows of cells as lines whose columns line up."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def spreadsheet_text(cell: str) -> str:
    """The cell, behind an apostrophe where a spreadsheet would run it as a formula."""
    return "'" + cell if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


class UniqueNames:
    """Hands out names that differ from each other and from those already taken."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(taken)
        self._last_number: dict[str, int] = {}

    def claim(self, wanted: str) -> str:
        """The wanted name, or the same with `_2`, `_3`, ... where it is taken."""
        if wanted in self._taken:
            return self.numbered(wanted + "_", first=2)
        self._taken.add(wanted)
        return wanted

    def numbered(self, prefix: str, first: int = 1) -> str:
        """The next free name of the series `n1`, `n2`, ..."""
        number = self._last_number.get(prefix, first - 1) + 1
        while (name := f"{prefix}{number}") in self._taken:
            number += 1
        self._last_number[prefix] = number
        self._taken.add(name)
        return name
