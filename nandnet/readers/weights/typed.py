"""Matrices as a student types them: `W1 = [[1, 1], [1, 1]]`. The text is parsed, and never run."""

from __future__ import annotations

from typing import Any

from lark import Token, Transformer, UnexpectedInput

from nandnet.base.errors import LimitError, NandnetError
from nandnet.base.exact import Number, parse_number
from nandnet.base.source import Source
from nandnet.ir.model import Model
from nandnet.readers.options import ReadOptions
from nandnet.readers.parsing import offset_of, parser, refuse_undecodable
from nandnet.readers.weights.named import read_named

MAX_BYTES = 1 << 21


class _Values(Transformer[Token, Any]):
    def NUMBER(self, token: Token) -> Number:
        return parse_number(token.replace("−", "-"))

    def STRING(self, token: Token) -> str:
        return token[1:-1]

    def row(self, values: list[Any]) -> list[Any]:
        return [str(each) if isinstance(each, Token) else each for each in values]

    def call(self, parts: list[Any]) -> Any:
        return parts[1]

    def rows(self, rows: list[Any]) -> Any:
        return rows if len(rows) > 1 else rows[0]

    start = list


def read(source: Source, options: ReadOptions) -> Model:
    if len(source.data) > MAX_BYTES:
        raise LimitError(f"{source.name} has more than {MAX_BYTES:,} bytes", hint="save the weights as .npz")
    try:
        parts: Any = parser("weights", _Values).parse(source.text)
    except UnexpectedInput as error:
        is_cut = getattr(getattr(error, "token", None), "type", "") == "$END"
        offset = len(source.text.rstrip()) if is_cut else error.pos_in_stream or 0
        refuse_undecodable(source, source.text[offset : offset + 1], offset)
        message = "a bracket is not closed, or a value is missing" if is_cut else "cannot read these weights"
        hint = "write plain numbers, as in W1 = [[1, 1], [1, 1]] and b1 = [-0.5, -1.5]; nothing is run"
        raise NandnetError(message, source.at(offset), hint) from None
    entries = {}
    for name, value in zip(parts[::2], parts[1::2], strict=True):
        if name in entries:
            raise NandnetError(f"{name} is given twice", source.at(offset_of(name)))
        entries[str(name)] = value
    return read_named(entries, options)
