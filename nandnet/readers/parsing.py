"""Running a Lark grammar over a source, and turning Lark's errors into ours."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cache
from importlib import resources
from typing import Any

from lark import Lark, Token, UnexpectedInput, UnexpectedToken

from nandnet.base.errors import NandnetError
from nandnet.base.source import Source

REPLACEMENT = "\ufffd"  # what a byte that is not UTF-8 decodes to
CUT_SHORT = "the file may have been cut short"


@cache
def parser(grammar: str, builder: Callable[[], object] | None = None, **options: Any) -> Lark:
    """The LALR parser of `grammar/NAME.lark`. A builder's methods replace the tree, and keep no state."""
    text = resources.files("nandnet.grammar").joinpath(f"{grammar}.lark").read_text(encoding="utf-8")
    return Lark(text, parser="lalr", transformer=builder() if builder else None, **options)


def offset_of(token: Token) -> int:
    return token.start_pos or 0


@cache
def _scanner(grammar: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """The patterns of what a grammar ignores, and of any one token with what is ignored after it."""
    lark = parser(grammar)
    terminals = sorted(lark.terminals, key=lambda terminal: -terminal.priority)
    patterns = {terminal.name: terminal.pattern.to_regexp() for terminal in terminals}
    ignored = f"(?:{'|'.join(map(patterns.pop, lark.ignore_tokens))})*+"
    tokens = "|".join(f"(?P<{name}>{pattern})" for name, pattern in patterns.items())
    return re.compile(ignored), re.compile(f"(?:{tokens}){ignored}")


def scan(grammar: str, source: Source) -> Iterator[re.Match[str]]:
    """What `statements` finds, several times faster, for a grammar that takes any text as a row of tokens.

    The `lastgroup` of a match names its token, and the grammar's own named groups hold the parts.
    """
    ignored, token = _scanner(grammar)
    return token.finditer(source.text, next(ignored.finditer(source.text)).end())


def statements(grammar: str, source: Source) -> list[Token]:
    """The tokens of a grammar in which each statement is one token."""
    try:
        return parser(grammar).parse(source.text).children  # type: ignore[return-value]
    except UnexpectedInput as error:
        if not isinstance(error, UnexpectedToken):
            offset = error.pos_in_stream or 0
            text = source.text[offset : offset + 1]
        elif error.token.type == "$END":
            text, offset = "", len(source.text.rstrip())
        else:
            text, offset = str(error.token), offset_of(error.token)
        refuse_undecodable(source, text, offset)
        what = {"": "end of the text", "\n": "end of the line"}.get(text, repr(text[:40]))
        raise NandnetError(f"unexpected {what}", source.at(offset)) from None


def refuse_undecodable(source: Source, text: str, offset: int) -> None:
    """Refuse a piece of the source, starting at `offset`, that holds a byte which is not UTF-8."""
    for mark in (REPLACEMENT, "\0"):
        if mark in text:
            position = source.at(offset + text.index(mark))
            raise NandnetError("this is not UTF-8 text", position, "save the file as UTF-8")
