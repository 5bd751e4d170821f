"""The tokens that the scanner makes, and what it notices about the text as a whole."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from nandnet.base.errors import NandnetError
from nandnet.base.source import Source
from nandnet.ir.circuit import Kind, Perceptron

ENDS_OPERAND = frozenset({"WORD", "NUMBER", "MINTERMS", "PRIME", "_CLOSE"})
STARTS_OPERAND = frozenset({"WORD", "NUMBER", "MINTERMS", "PREFIX", "CALL", "OPEN"})


@dataclass(eq=False, slots=True)
class Token:
    type: str  # a terminal of the grammar
    meaning: str  # the same for every spelling: "and" for ∧, "x1" for x₁
    start: int
    end: int
    is_quoted: bool = False
    value: Any = None  # what a MINTERMS or NETLIST token holds


class Line(NamedTuple):
    """One gate of a NETLIST token."""

    start: int
    target: str
    kind: Kind
    operands: list[str]
    perceptron: Perceptron | None


@dataclass
class Scan:
    source: Source
    tokens: list[Token] = field(default_factory=list)
    is_code_style: bool = False
    listed_pins: int = 0  # that the lists of minterms have asked for so far
    caret: Token | None = None
    logicians_sign: Token | None = None  # ∨ or an arrow, whose writers use ^ for AND
    logic_symbol: Token | None = None  # such as ¬ or ∧, whose writers use T and F for constants
    engineers_or: Token | None = None
    subscripted: set[str] = field(default_factory=set)  # such as Bin, where the text has B_{in}
    beside_overbars: set[str] = field(default_factory=set)  # what is left of words with a barred letter

    def spelling(self, token: Token) -> str:
        return self.source.text[token.start : token.end][:40]

    def error(self, message: str, place: Token | int, hint: str | None = None) -> NandnetError:
        return NandnetError(message, self.source.at(place if isinstance(place, int) else place.start), hint)
