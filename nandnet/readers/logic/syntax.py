"""From tokens to statements, through grammar/logic.lark."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

from lark import UnexpectedToken

from nandnet.base.errors import NandnetError
from nandnet.readers.logic.symbols import ASSOCIATIVE, BINDING, COMPARISONS
from nandnet.readers.logic.tokens import ENDS_OPERAND, Line, Scan, Token
from nandnet.readers.parsing import parser

BLOCK_HINT = "a block is written: def half_adder(x, y) -> (s, c) { s = x ^ y; c = x & y }"


@dataclass(eq=False, repr=False, slots=True)
class Node:
    """An operator's meaning, "call" or "group" (brackets), with what it applies to."""

    meaning: str
    token: Token
    operands: list[Expression]


Expression = Node | Token


class Declaration(NamedTuple):
    keyword: Token
    ports: list[list[Token]]  # each a name, or an output's name and the signal that it reads


class Definition(NamedTuple):
    targets: list[Token]  # none for a bare expression
    variables: list[Token]  # those of F(A,B) = ...
    expression: Expression


class DontCare(NamedTuple):
    output: Token
    expression: Expression
    is_of_next: bool = False  # of a register's next value, and not of an output


class State(NamedTuple):
    keyword: Token  # next or initial
    register: Token
    expression: Expression


class Membership(NamedTuple):
    """Says which block instance some signals came from, outermost first."""

    path: list[Token]
    signals: list[Token]


class Block(NamedTuple):
    name: Token
    inputs: list[Token]
    outputs: list[Token]
    statements: list[Statement]


Statement = Declaration | Definition | DontCare | State | Membership | Block | list[Line]


def first_token(expression: Expression) -> Token:
    while isinstance(expression, Node):
        if expression.token.type not in ("OPERATOR", "PRIME", "QUESTION"):
            return expression.token
        expression = expression.operands[0]
    return expression


def parse(scan: Scan) -> list[Statement]:
    state: Any = parser("logic", _Builder).parse_interactive("").parser_state
    end = len(scan.source.text.rstrip())
    previous = Token("_END", "", 0, 0)
    try:
        for token in scan.tokens:
            state.feed_token(token)
            previous = token
        token = Token("$END", "", end, end)
        return [statement for statement in state.feed_token(token, True) if statement is not None]
    except UnexpectedToken:
        raise _unexpected(scan, previous, token) from None
    except _Mistake as mistake:
        message, token, hint = mistake.args
        raise scan.error(message.format(scan.spelling(token)), token, hint) from None


class _Mistake(Exception):
    """A message, in which {} stands for the token as it was spelled; the token; and a hint."""


class _Builder:
    """One method for each rule of the grammar."""

    start = ports = port = items = chain = staticmethod(list[Any])

    def more(self, parts: list[Any]) -> Any:
        parts[0] += parts[1:]
        return parts[0]

    def side_by_side(self, parts: list[Any]) -> Any:
        place = first_token(parts[1]).start
        parts[0] += Token("OPERATOR", "and", place, place), parts[1]
        return parts[0]

    def statement(self, parts: list[Token]) -> Any:
        return parts[0].value if parts else None

    def declaration(self, parts: list[Any]) -> Declaration:
        if parts[0].meaning == "within":
            raise _Mistake("{} needs a : before its signals", parts[0], _WITHIN_HINT)
        return Declaration(*parts)

    def membership(self, parts: list[Any]) -> Membership:
        keyword, path, signals = parts
        if keyword.meaning != "within" or any(len(port) > 1 for port in path + signals):
            hint = f"put commas between them; {_WITHIN_HINT}"
            raise _Mistake("{} takes a plain list of names", keyword, hint)
        return Membership([name for (name,) in path], [name for (name,) in signals])

    def dont_care(self, parts: list[Any]) -> DontCare:
        return DontCare(parts[-2], parts[-1], is_of_next=parts[1].type == "STATE")

    def state(self, parts: list[Any]) -> State:
        return State(*parts)

    def bare(self, parts: list[Any]) -> Definition:
        if len(parts[0]) > 1:
            hint = "put ; between two expressions; to read a truth table, add --format table"
            raise _Mistake("a comma stands before {}, outside any list", first_token(parts[0][1]), hint)
        return Definition([], [], parts[0][0])

    def definition(self, parts: list[Any]) -> Definition:
        left, expression = parts
        match left:
            case [Node("and", sign, [Token("WORD") as name, Node("group", Token(_, ")"), variables)])] if (
                sign.start == sign.end
            ):
                return Definition([name], _names(variables, _NOT_A_VARIABLE), expression)
            case [Node("group", Token(_, ")"), [_, *_] as targets)]:
                left = targets
            case [Node("not", _, [_]) | Node("and", _, [Node("not"), Node("group")])]:
                raise _Mistake(_NOT_A_TARGET[0], first_token(left[0]), "for F' = AB write F = (AB)'")
        return Definition(_names(left, _NOT_A_TARGET), [], expression)

    def block(self, parts: list[Any]) -> Block:
        name, inputs, arrow, outputs, body = parts
        if arrow.meaning != "implies":
            raise _Mistake("expected ->, not {}", arrow, BLOCK_HINT)
        results = outputs.operands if isinstance(outputs, Node) and outputs.meaning == "group" else [outputs]
        advice = ("a block's ports are plain names", BLOCK_HINT)
        statements = [statement for statement in body if statement is not None]
        return Block(name, _names(inputs.operands, advice), _names(results, advice), statements)

    def expression(self, parts: list[Any]) -> Any:
        return parts[0][0] if len(parts[0]) == 1 else _by_binding(parts[0])

    def choice(self, parts: list[Any]) -> Node:
        return Node("choice", parts[1], [self.expression(parts), *parts[2:]])

    def prefixed(self, parts: list[Any]) -> Node:
        return Node(parts[0].meaning, parts[0], parts[1:])

    def primed(self, parts: list[Any]) -> Node:
        return Node("not", parts[1], parts[:1])

    def group(self, parts: list[Any]) -> Node:
        return Node("group", parts[0], parts[1] if len(parts) > 1 else [])

    def call(self, parts: list[Any]) -> Node:
        return Node("call", parts[0], parts[1].operands)


_WITHIN_HINT = "signals are grouped with: within adder_1: n1, n2"
_COMPARE_HINT = "to compare two expressions write (...) == (...), or use nandnet verify"
_NOT_A_TARGET = ("= only defines a name", f"put one name first, as in y = a & b; {_COMPARE_HINT}")
_NOT_A_VARIABLE = ("= only defines a name, or a function of plain names such as F(A,B)", _COMPARE_HINT)


def _names(items: list[Expression], advice: tuple[str, str]) -> list[Token]:
    for item in items:
        if not isinstance(item, Token) or item.type != "WORD":
            raise _Mistake(advice[0], first_token(item), advice[1])
    return [item for item in items if isinstance(item, Token)]


def _by_binding(chain: list[Any]) -> Node:
    """The tree of operand, operator, operand, ... A run of one operator becomes one wide node."""
    if len(chain) == 3:
        return Node(chain[1].meaning, chain[1], chain[::2])
    _refuse_mixing(chain[1::2])
    waiting: list[Node] = []  # each lacks its last operand, and binds more tightly than the one before
    operand = chain[0]
    for operator, following in zip(chain[1::2], chain[2::2], strict=True):
        meaning = operator.meaning
        while waiting and waiting[-1].meaning != meaning and BINDING[waiting[-1].meaning] <= BINDING[meaning]:
            waiting[-1].operands.append(operand)
            operand = waiting.pop()
        if not waiting or waiting[-1].meaning != meaning:
            waiting.append(Node(meaning, operator, []))
        elif meaning not in ASSOCIATIVE:
            hint = "add parentheses: (p {0} q) {0} r, or p {0} (q {0} r)"
            hint = hint.format({"implies": "->", "iff": "<->"}.get(meaning))
            raise _Mistake("{} does not chain", operator, "compare once" if meaning in COMPARISONS else hint)
        waiting[-1].operands.append(operand)
        operand = following
    for node in reversed(waiting):
        node.operands.append(operand)
        operand = node
    return waiting[0]


def _refuse_mixing(operators: list[Token]) -> None:
    lone = next((operator for operator in operators if operator.meaning not in BINDING), None)
    if lone is None:
        return
    if any(operator.meaning != lone.meaning for operator in operators):
        hint = "books and programming languages disagree on which binds tighter: add parentheses"
        raise _Mistake("{} is mixed with another operator", lone, hint)
    gate = "xor" if lone.meaning == "differs" else lone.meaning
    is_wide = gate in ("nand", "nor")
    other = f"{gate}(a, b, c) for one wide gate" if is_wide else "(a == b) & (b == c) to compare"
    hint = f"add parentheses, as in (a {gate} b) {gate} c, or write {other}"
    raise _Mistake("{} does not chain", operators[1], hint)


def _unexpected(scan: Scan, previous: Token, token: Token) -> NandnetError:
    before, found = scan.spelling(previous), scan.spelling(token)
    opening = _opening_of(scan, previous)
    is_over = token.type in ("_END", "$END", "_FINISH")
    if "_DEF" in (opening.type, token.type):
        return scan.error("this is not a block's heading", token, BLOCK_HINT)
    if opening.type == "PORTS" and previous.type != "_END":
        hint = "list names with commas between them; backticks quote any name, as in `or` or `3`"
        return scan.error("expected a name" + ("" if is_over else f", not {found}"), token, hint)
    if opening.type == "DONTCARE" and previous.type in ("DONTCARE", "WORD") and token.type != "_EQUALS":
        return scan.error("expected an output's name and =", token, "write: dontcare y = a & b")
    if previous.type in ("OPERATOR", "PREFIX", "QUESTION", "_COLON", "_COMMA", "_EQUALS"):
        hint = "write a name, 0 or 1 after it, or remove it"
        if found == "\n":
            hint = "complete it on this line; an expression in parentheses may span lines"
        elif before in ("!", "*", "~"):
            hint = "NOT is written A' or ~A"
        elif before == "," and previous.end == token.start:
            hint = "remove the comma"
        return scan.error(f"missing operand after {before}", previous, hint)
    if previous.type not in ENDS_OPERAND and token.type != "_CLOSE":
        hints = {"PRIME": "a prime follows what it negates: A'", "_EQUALS": "write name = expression"}
        hint = "write a name before it; to go on from the line above, put the whole expression in parentheses"
        return scan.error(f"missing operand before {found}", token, hints.get(token.type, hint))
    if token.type == "_EQUALS":
        hint = f"put ; between two; {_COMPARE_HINT}"
        return scan.error("= only defines a name, once in a statement", token, hint)
    if token.type == "_COMMA":
        return scan.error("this comma stands outside any list", token, "put ; between two statements")
    if token.type == "_COLON":
        hint = "a choice is s ? a : b, and a definition is y = a & b"
        return scan.error("this : follows no ?", token, hint)
    if is_over or token.type == "_CLOSE":
        return scan.error("missing : after ?", token, "a choice is written s ? a : b")
    return scan.error(f"unexpected {found}", token)


def _opening_of(scan: Scan, token: Token) -> Token:
    """The first token of the statement that holds this one."""
    at = scan.tokens.index(token) if token in scan.tokens else 0
    while at > 0 and scan.tokens[at - 1].type not in ("_END", "_BEGIN"):
        at -= 1
    return scan.tokens[at]
