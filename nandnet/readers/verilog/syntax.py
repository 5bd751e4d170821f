"""From the text of a module to its statements, by `grammar/verilog.lark`."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

from lark import Token, Transformer, UnexpectedInput, UnexpectedToken

from nandnet.base.errors import NandnetError
from nandnet.base.source import Position
from nandnet.ir.circuit import Kind
from nandnet.readers.parsing import offset_of, parser
from nandnet.readers.verilog.words import KEYWORDS

Locate = Callable[[int], Position]  # from an offset in the text that was parsed

REDUCTIONS = {
    "&": Kind.AND,
    "~&": Kind.NAND,
    "|": Kind.OR,
    "~|": Kind.NOR,
    "!": Kind.NOR,
    "^": Kind.XOR,
    "~^": Kind.XNOR,
    "^~": Kind.XNOR,
}
LARGEST_INTEGER = 2**31 - 1  # a bare number is 32 bits, and signed


class Form(Enum):
    NAME = auto()
    SELECT = auto()  # `detail` is the name, then one index, or two with the mark between them
    NUMBER = auto()  # `detail` is its text
    INTEGER = auto()  # a bare number, or a sum of them; `detail` is its value
    BITWISE = auto()  # `detail` is the gate for each bit
    LOGICAL = auto()  # ... for the operands' truth values
    REDUCTION = auto()  # ... across the bits of one operand
    EQUALITY = auto()  # `detail` is whether it is `==`
    CHOICE = auto()
    CONCATENATION = auto()  # `detail` is the expression that counts the copies, or None
    ARITHMETIC = auto()  # `detail` is the operator

    __hash__ = object.__hash__


SIGNALS = (Form.NAME, Form.SELECT)


class Expression(NamedTuple):
    form: Form
    detail: Any
    operands: Sequence[Expression]
    offset: int


Range = tuple[Expression, Expression]


class Declared(NamedTuple):
    name: Token
    array: Range | None = None
    value: Expression | None = None


class Declaration(NamedTuple):
    direction: str | None
    net_type: str | None
    range: Range | None
    names: list[Declared]


class Assign(NamedTuple):
    pairs: list[tuple[Expression, Expression]]


class Clocked(NamedTuple):
    """`always @(posedge clock) target <= value;`"""

    clock: Expression  # under a NOT, for a falling edge
    target: Expression
    value: Expression


class Instance(NamedTuple):
    name: Token | None
    array: Range | None
    pins: list[tuple[Token | None, Expression | None]]  # the port's name, if it is given


class Instances(NamedTuple):
    module: Token
    has_parameters: bool
    instances: list[Instance]


class Header(NamedTuple):
    """The ports in order, and their declarations if the header has them."""

    ports: list[Token]
    declarations: list[Declaration]


Statement = Declaration | Assign | Clocked | Instances | Token  # a token is a whole statement


class BadSyntax(NandnetError):
    """Our grammar does not read this. It is a mistake, unless Yosys does read it."""


def parse_module(text: str, at: Locate) -> tuple[Header, list[Statement]]:
    result: tuple[Header, list[Statement]] = _parse(text, at)
    return result


def parse_statement(text: str, at: Locate) -> Statement:
    result: Statement = _parse(text, at)
    return result


def _parse(text: str, at: Locate) -> Any:
    try:
        return parser("verilog", _Builder).parse(text)
    except UnexpectedInput as error:
        offset = error.pos_in_stream or 0
        expected = error.accepts if isinstance(error, UnexpectedToken) else set()
        raise _describe(text, offset, expected, at) from None


def _describe(text: str, offset: int, expected: set[str], at: Locate) -> BadSyntax:
    word = re.compile(r"[\w$]+|\S|$").search(text, offset)
    found = word[0] if word else ""
    gap = len(text[:offset].rstrip())  # just after the last thing that was read
    is_on_next_line = "\n" in text[gap:offset]
    if found.lower() in ("and", "or", "xor", "nand", "nor") and "XOR" in expected and not is_on_next_line:
        return BadSyntax(f"unexpected {found!r}", at(offset), "the operators are &, |, ^ and ~")
    if "SEMICOLON" in expected and (is_on_next_line or found in KEYWORDS):
        return BadSyntax("missing ';'", at(gap))
    for name, mark in (("RPAR", ")"), ("RSQB", "]"), ("RBRACE", "}")):
        if name in expected and found in (";", ")", "]", "}"):
            return BadSyntax(f"missing {mark!r}", at(offset))
    if "COMMA" in expected and re.match(r"[\w\\.]", found):
        return BadSyntax(f"missing ',' before {found}", at(offset))
    hint = None
    if found in KEYWORDS:
        hint = f"{found} is a reserved word"
    elif found in ("’", "‘"):
        hint = "a word processor has curled this: a number has a straight apostrophe, as in 1'b0"
    elif found == "'" and not re.match(r"'[01xz]", text[offset:]):
        hint = "NOT is written ~a"
    elif text.startswith("<=", offset):
        hint = "assign takes =, and <= belongs in an always block"
    elif found == "[":
        hint = "a range stands before the name, as in input [3:0] a"
    elif found == "=" and "LPAR" in expected:
        hint = "outside an always block, an assignment starts with assign"
    elif "NUMBER" in expected:
        hint = "a signal or a number should be here"
    return BadSyntax(f"unexpected {found[:40]!r}", at(offset), hint)


def _chain(form: Form, kind: Kind) -> Callable[[object, list[Expression]], Expression]:
    return lambda _, operands: Expression(form, kind, operands, operands[0].offset)


class _Builder(Transformer[Token, Any]):
    """One method for each rule of the grammar."""

    def module(self, children: list[Any]) -> tuple[Header, list[Statement]]:
        return children[2] or Header([], []), children[3:]

    def header(self, ports: list[Any]) -> Header:
        """In `(input [3:0] a, b)`, b is declared as a is."""
        header = Header([], [])
        for kind, name in filter(None, ports):
            if kind is not None:
                header.declarations.append(Declaration(kind[0], kind[1], kind[2], []))
            if header.declarations:
                header.declarations[-1].names.append(Declared(name))
            header.ports.append(name)
        return header

    header_port = port_kind = range = assignment = named_pin = staticmethod(tuple)

    def net_kind(self, children: list[Any]) -> tuple[Any, ...]:
        return None, children[0], children[1]

    def direction(self, children: list[Token]) -> str:
        return str(children[0])

    net_type = direction

    def declared(self, children: list[Any]) -> Declared:
        return Declared(*children)

    def declaration(self, children: list[Any]) -> Declaration:
        direction, net_type, bounds = children[0]
        return Declaration(direction, net_type, bounds, children[1:])

    def plain_vectors(self, children: list[Token]) -> Declaration:
        """`wire [3:0] a, b;`, which is one token for speed."""
        start = offset_of(children[0])
        _, *bounds_and_names = re.finditer(r"[\w$]+", children[0])
        left, right = (
            Expression(Form.INTEGER, int(n[0]), (), start + n.start()) for n in bounds_and_names[:2]
        )
        names = [Declared(Token("NAME", name[0], start + name.start())) for name in bounds_and_names[2:]]
        return Declaration(None, "wire", (left, right), names)

    def assign(self, children: list[Any]) -> Assign:
        return Assign([child for child in children if not isinstance(child, Token)])

    def clocked(self, children: list[Any]) -> Clocked:
        edge, clock, target, *_, value = children
        if edge.endswith("negedge"):
            clock = Expression(Form.BITWISE, Kind.NOT, (clock,), clock.offset)
        return Clocked(clock, target, value)

    def instances(self, children: list[Any]) -> Instances:
        return Instances(children[0], children[1] is not None, children[2:])

    def instance(self, children: list[Any]) -> Instance:
        return Instance(children[0], children[1], children[2:])

    def pin(self, children: list[Expression | None]) -> tuple[None, Expression | None]:
        return None, children[0]

    either = _chain(Form.LOGICAL, Kind.OR)
    both = _chain(Form.LOGICAL, Kind.AND)
    disjunction = _chain(Form.BITWISE, Kind.OR)
    conjunction = _chain(Form.BITWISE, Kind.AND)

    def parity(self, children: list[Any]) -> Expression:
        negations = sum(operator != "^" for operator in children[1::2])
        return Expression(
            Form.BITWISE, Kind.XNOR if negations % 2 else Kind.XOR, children[::2], children[0].offset
        )

    def choice(self, operands: list[Expression]) -> Expression:
        return Expression(Form.CHOICE, None, operands, operands[0].offset)

    def equality(self, children: list[Any]) -> Expression:
        left, operator, right = children
        return Expression(Form.EQUALITY, operator.startswith("="), (left, right), left.offset)

    def arithmetic(self, children: list[Any]) -> Expression:
        left, operator, right = children
        if left.form is right.form is Form.INTEGER:
            a, b = left.detail, right.detail
            value = {"+": a + b, "-": a - b, "*": a * b}.get(str(operator))
            if value is not None and abs(value) <= LARGEST_INTEGER:
                return Expression(Form.INTEGER, value, (), left.offset)
        return Expression(Form.ARITHMETIC, str(operator), (), offset_of(operator))

    def unary(self, children: list[Any]) -> Expression:
        operator, operand = children
        if operator in ("+", "-"):
            return self.arithmetic([Expression(Form.INTEGER, 0, (), offset_of(operator)), operator, operand])
        if operator == "~":
            return Expression(Form.BITWISE, Kind.NOT, (operand,), offset_of(operator))
        return Expression(Form.REDUCTION, REDUCTIONS[operator], (operand,), offset_of(operator))

    def name(self, children: list[Token]) -> Expression:
        return Expression(Form.NAME, str(children[0]), (), offset_of(children[0]))

    def select(self, children: list[Any]) -> Expression:
        return Expression(Form.SELECT, children, (), offset_of(children[0]))

    def number(self, children: list[Token]) -> Expression:
        text = "".join(children[0].replace("_", "").lower().split())
        if text.isdecimal() and len(text) <= 10 and int(text) <= LARGEST_INTEGER:
            return Expression(Form.INTEGER, int(text), (), offset_of(children[0]))
        return Expression(Form.NUMBER, text, (), offset_of(children[0]))

    def concatenation(self, parts: list[Expression]) -> Expression:
        return Expression(Form.CONCATENATION, None, parts, parts[0].offset)

    def replication(self, children: list[Expression]) -> Expression:
        return children[1]._replace(detail=children[0])
