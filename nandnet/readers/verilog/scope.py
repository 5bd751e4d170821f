"""The names of one module: its ports, its vectors, and the net of each bit."""

from __future__ import annotations

import re
from typing import NamedTuple

from lark import Token

from nandnet.base.errors import LimitError, NandnetError
from nandnet.base.source import Position
from nandnet.ir.elaborate import refuse_past_gate_limit
from nandnet.readers.parsing import offset_of
from nandnet.readers.verilog.constructs import NeedsYosys, first_behavioural_word
from nandnet.readers.verilog.library import Definition
from nandnet.readers.verilog.numbers import INTEGER_WIDTH, width_and_bits
from nandnet.readers.verilog.syntax import (
    LARGEST_INTEGER,
    Declaration,
    Expression,
    Form,
    Locate,
    Range,
    parse_module,
)
from nandnet.readers.verilog.words import KEYWORDS, NAME, unescaped

_PLAIN_VECTOR = re.compile(r"(\w+)(?:\[([0-9]{1,9}):([0-9]{1,9})\])?")


class Port(NamedTuple):
    is_input: bool
    nets: list[str]  # the low bit first, as in every list of bits here
    position: Position


def indices(left: int, right: int) -> range:
    """The indices of `[left:right]`, from the low bit, which is the right one."""
    return range(right, left + 1) if left >= right else range(right, left - 1, -1)


def constant(expression: Expression, at: Locate) -> int:
    """The value of an index, a bound or a count."""
    if expression.form is Form.INTEGER:
        return int(expression.detail)
    if expression.form is Form.NUMBER:
        if expression.detail.isdecimal():  # or it would be an INTEGER
            raise LimitError(f"an index or a width is at most {LARGEST_INTEGER:,}", at(expression.offset))
        bits = width_and_bits(expression.detail, at(expression.offset))[1].lstrip("0")
        if not bits.strip("01") and len(bits) < INTEGER_WIDTH:
            return int(bits or "0", 2)
    raise NeedsYosys("an index or a width that is not a plain number", at(expression.offset))


class Scope:
    def __init__(self, definition: Definition, max_gates: int) -> None:
        if behavioural := first_behavioural_word(definition):
            raise behavioural
        self.definition, self._max_gates = definition, max_gates
        header, self.statements = parse_module(definition.text, definition.at)
        self.parameters: set[str] = set()
        self.registers: set[str] = set()
        self._vectors: dict[str, range] = {}
        self._arrays: set[str] = set()
        self._directions: dict[str, Token] = {}
        self._inputs: set[str] = set()
        for statement in (*header.declarations, *self.statements):
            if isinstance(statement, Declaration):
                self._declare(statement)
            elif isinstance(statement, Token) and statement.type == "PARAMETERS":
                self.parameters.update(map(unescaped, re.findall(rf"(?<![\w$])({NAME})\s*+=", statement)))
        self.not_scalars = KEYWORDS.union(self._vectors, self.parameters)
        self.ports = self._ports(header.ports)
        self.ascending = frozenset(name for name in self.ports if self._vectors.get(name, range(0)).step < 0)

    def bounds(self, bounds: Range, at: Locate) -> range:
        span = indices(constant(bounds[0], at), constant(bounds[1], at))
        refuse_past_gate_limit(len(span), self._max_gates, at(bounds[0].offset))
        return span

    def _declare(self, declaration: Declaration) -> None:
        at = self.definition.at
        for token, array, _ in declaration.names:
            name = self._checked(token, at, offset_of(token))
            if array and (declaration.range or declaration.direction):
                raise NeedsYosys("an array of vectors", at(offset_of(token)))
            if bounds := array or declaration.range:
                span = self.bounds(bounds, at)
                if self._vectors.setdefault(name, span) != span:
                    message = f"{name} is declared twice, with different ranges"
                    raise NandnetError(message, at(offset_of(token)))
            if array:
                self._arrays.add(name)
            if declaration.net_type == "reg":
                self.registers.add(name)
            if declaration.direction:
                if self._directions.setdefault(name, token) is not token:
                    raise NandnetError(f"{name} is declared as a port twice", at(offset_of(token)))
                if declaration.direction == "input":
                    self._inputs.add(name)

    def _ports(self, listed: list[Token]) -> dict[str, Port]:
        at = self.definition.at
        bit_count = sum(len(self._vectors.get(unescaped(token), "1")) for token in listed)
        refuse_past_gate_limit(bit_count, self._max_gates, self.definition.position)
        ports: dict[str, Port] = {}
        for token in listed:
            name, position = unescaped(token), at(offset_of(token))
            if name in ports:
                raise NandnetError(f"the port {name} is listed twice", position)
            if name not in self._directions:
                raise NandnetError(f"the port {name} is not declared as an input or an output", position)
            nets = [f"{name}[{index}]" for index in self._vectors.get(name, ())] or [self._scalar(name)]
            ports[name] = Port(name in self._inputs, nets, at(offset_of(self._directions[name])))
        for name, token in self._directions.items():
            if name not in ports:
                message = f"{name} is not in the list of ports after the module's name"
                raise NandnetError(message, at(offset_of(token)), "add it there, or declare it as a wire")
        return ports

    def empty_twin(self) -> str:
        """One line of Verilog for a module with the same name and ports, and nothing inside."""
        ports = []
        for name, port in self.ports.items():
            bounds = f"[{span[-1]}:{span[0]}]" if (span := self._vectors.get(name)) else ""
            ports.append(f"{'input' if port.is_input else 'output'} {bounds} \\{name} ")
        return f"(* blackbox *) module \\{self.definition.name} ({', '.join(ports)}); endmodule"

    def single_bit(self, text: str) -> str | None:
        """The net of text such as `a`, `a[3]` or `\\a+b`, if it is plainly one bit."""
        if text in self.not_scalars:
            return None
        if text[0] != "\\" and text[-1] == "]":
            name, _, index = text[:-1].partition("[")
            is_bit = len(index) < 10 and ":" not in index and int(index) in self._vectors.get(name, ())
            return f"{name}[{int(index)}]" if is_bit else None
        name = unescaped(text)
        return None if name in self._vectors or name in self.parameters else self._scalar(name)

    def plain_vector(self, text: str) -> tuple[str, range] | None:
        """The name and the indices of text such as `a` or `a[7:4]`, if it is all or part of a vector."""
        found = _PLAIN_VECTOR.fullmatch(text)
        whole = self._vectors.get(found[1]) if found else None
        if not found or whole is None or found[1] in self._arrays or found[1] in self.parameters:
            return None
        if found[2] is None:
            return found[1], whole
        part = indices(int(found[2]), int(found[3]))
        is_inside = part.step == whole.step and part[0] in whole and part[-1] in whole
        return (found[1], part) if is_inside else None

    def span(self, signal: Expression, at: Locate) -> tuple[str, range | None]:
        """The name that a NAME or a SELECT reads, and its indices if it is a vector."""
        if signal.form is Form.NAME:
            name = self._checked(signal.detail, at, signal.offset)
            if name in self._arrays:
                raise NandnetError(f"{name} is an array", at(signal.offset), "pick one element of it")
            return (name, self._vectors[name]) if name in self._vectors else (self._scalar(name), None)
        token, first, *rest = signal.detail
        name, position = self._checked(token, at, signal.offset), at(signal.offset)
        if name not in self._vectors:
            hint = f"declare it with a range: wire [3:0] {name};"
            raise NandnetError(f"{name} is not a vector", position, hint)
        whole = self._vectors[name]
        left = right = constant(first, at)
        if rest and rest[0] == ":":
            right = constant(rest[1], at)
        elif rest:
            if (width := constant(rest[1], at)) < 1:
                raise NandnetError("a select has at least one bit", position)
            ends = left, left + (width - 1 if rest[0] == "+:" else 1 - width)
            left, right = sorted(ends, reverse=whole.step > 0)
        declared = f"{name} is declared as [{whole[-1]}:{whole[0]}]"
        for index in (left, right):
            if index not in whole:
                raise NandnetError(f"there is no {name}[{index}]", position, declared)
        if whole.index(left) < whole.index(right):
            raise NandnetError(f"{name}[{left}:{right}] runs the wrong way", position, declared)
        return name, indices(left, right)

    def _checked(self, text: str, at: Locate, offset: int) -> str:
        if text in KEYWORDS:
            raise NandnetError(f"{text} is a reserved word, so it cannot be a signal", at(offset))
        if unescaped(text) in self.parameters:
            raise NeedsYosys(f"the parameter {text}", at(offset))
        return unescaped(text)

    def _scalar(self, name: str) -> str:
        """The escaped name `\\a[0] ` is not a bit of the vector a, so beside one it keeps its backslash."""
        return f"\\{name}" if name[-1] == "]" and name.rpartition("[")[0] in self._vectors else name
