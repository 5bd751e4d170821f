"""Cutting plain statements into words and marks, at a fraction of the cost of a pattern for each.

With every letter as `a` and every digit as `0`, a netlist of millions of statements has only a few
different ones. Where the words stand is worked out once for each of those.
"""

from __future__ import annotations

import re
import string
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from nandnet.readers.verilog.words import PLAIN_NAME

_BIT = re.compile(rf"(?<![\w$'#]){PLAIN_NAME.pattern}(?:\[[0-9]+(?::[0-9]+)?\])?|\\\S+")
_MASK = str.maketrans(dict.fromkeys(string.ascii_letters + "_", "a") | dict.fromkeys(string.digits, "0"))


class Layout(NamedTuple):
    """Of a statement with no semicolon. Its head is the word that it starts with: a keyword or a module."""

    head: slice
    words_of: Callable[[str], Sequence[str]]  # those after the head: signals, ports and a label
    marks: tuple[str, ...]  # what follows the head, and then each word
    is_bare: bool  # no word is escaped, or has an index


def layouts(statements: str) -> Iterator[tuple[str, Layout]]:
    """Each statement of a run, with the blanks before it."""
    for text, masked in zip(statements.split(";")[:-1], statements.translate(_MASK).split(";"), strict=False):
        yield text, _shared_layout(masked) or _layout(text)


def _layout(text: str) -> Layout:
    head, *words = (slice(*found.span()) for found in _BIT.finditer(text))
    words_of = itemgetter(*words) if len(words) > 1 else lambda text: [text[word] for word in words]
    return Layout(head, words_of, tuple(_BIT.split(text)[1:]), "[" not in text and "\\" not in text)


@lru_cache(maxsize=1 << 14)
def _shared_layout(masked: str) -> Layout | None:
    """None if the mask hides part of a mark, as it does of a number."""
    layout = _layout(masked)
    return None if re.search("[a0]", "".join(layout.marks)) else layout
