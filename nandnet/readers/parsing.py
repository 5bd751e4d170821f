"""Running a Lark grammar over a source, and turning Lark's errors into ours."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib import resources
from typing import Any, NamedTuple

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


def statements(grammar: str, source: Source) -> list[Token]:
    """The tokens of a grammar in which each statement is one token."""
    with located_errors(source):
        return parser(grammar).parse(source.text).children  # type: ignore[return-value]


class Unexpected(NamedTuple):
    """Where a parse stopped. `text` is empty at the end of the source."""

    text: str
    offset: int
    expected: frozenset[str]


def describe_unexpected(source: Source, found: Unexpected) -> NandnetError:
    what = {"": "end of the text", "\n": "end of the line"}.get(found.text, repr(found.text[:40]))
    return NandnetError(f"unexpected {what}", source.at(found.offset))


@contextmanager
def located_errors(
    source: Source, describe: Callable[[Source, Unexpected], NandnetError] = describe_unexpected
) -> Iterator[None]:
    """Raise what `describe` makes of a syntax error in the enclosed parse."""
    try:
        yield
    except UnexpectedInput as error:
        if not isinstance(error, UnexpectedToken):
            offset = error.pos_in_stream or 0
            found = Unexpected(source.text[offset : offset + 1], offset, frozenset())
        elif error.token.type == "$END":
            found = Unexpected("", len(source.text.rstrip()), frozenset(error.expected))
        else:
            found = Unexpected(str(error.token), offset_of(error.token), frozenset(error.expected))
        refuse_undecodable(source, found.text, found.offset)
        raise describe(source, found) from None


def refuse_undecodable(source: Source, text: str, offset: int) -> None:
    """Refuse a piece of the source, starting at `offset`, that holds a byte which is not UTF-8."""
    for mark in (REPLACEMENT, "\0"):
        if mark in text:
            position = source.at(offset + text.index(mark))
            raise NandnetError("this is not UTF-8 text", position, "save the file as UTF-8")
