"""AIGER and-inverter graphs, ASCII (`aag`) and binary (`aig`)."""

from __future__ import annotations

import re
from typing import NamedTuple

from nandnet.base.errors import NandnetError
from nandnet.base.source import Position, Source
from nandnet.base.text import UniqueNames, count
from nandnet.bits.program import is_negated, literal_of, node_of
from nandnet.ir.circuit import Circuit, Kind
from nandnet.ir.elaborate import elaborate, refuse_past_gate_limit
from nandnet.ir.module import Module, Net, Register
from nandnet.readers.options import ReadOptions
from nandnet.readers.parsing import CUT_SHORT, refuse_undecodable


class Header(NamedTuple):
    variables: int
    inputs: int
    latches: int
    outputs: int
    ands: int


PROPERTIES = ("bad-state", "constraint", "justice", "fairness")  # a header may go on to count these


class _Cursor:
    """Reads lines and numbers in turn. A binary file's bytes are taken one to a character."""

    def __init__(self, source: Source) -> None:
        self.is_binary = source.data.startswith(b"aig")
        self.source = source
        self.text = source.data.decode("latin-1") if self.is_binary else source.text
        self.offset = 0
        self.past_text = False  # lines and columns mean nothing after the binary part starts

    def position(self, offset: int) -> Position | None:
        return None if self.past_text else self.source.at(offset)

    def error(self, message: str, offset: int, hint: str | None = None) -> NandnetError:
        if self.past_text:
            message = f"{self.source.name}: byte {offset:,}: {message}"
        return NandnetError(message, self.position(offset), hint)

    def line(self) -> str:
        end = self.text.find("\n", self.offset)
        end = len(self.text) if end < 0 else end
        line, self.offset = self.text[self.offset : end], min(end + 1, len(self.text))
        return line

    def literals(
        self, how_many: int, what: str, header: Header, optional: int = 0
    ) -> tuple[list[int], Position | None]:
        start = self.offset
        if start == len(self.text):
            raise self.error(f"the file ends where {what} should be", start, CUT_SHORT)
        words = self.line().split()
        if not 0 <= len(words) - how_many <= optional or not all(
            word.isdecimal() and len(word) < 20 for word in words
        ):
            hint = CUT_SHORT if self.offset == len(self.text) else None
            raise self.error(f"expected {what}: {count(how_many, 'number')}", start, hint)
        literals = list(map(int, words))
        if node_of(max(literals)) > header.variables:
            message = f"literal {max(literals)} is past the header's {header.variables} variables"
            raise self.error(message, start)
        return literals, self.position(start)

    def deltas(self, how_many: int) -> list[int]:
        """Numbers of seven bits a byte, low group first; a set top bit means that more follow."""
        self.past_text = True
        numbers: list[int] = []
        value = shift = 0
        data = self.source.data
        while len(numbers) < how_many:
            if self.offset == len(data):
                message = f"the file ends after {len(numbers) // 2:,} of {count(how_many // 2, 'AND gate')}"
                raise self.error(message, self.offset, CUT_SHORT)
            byte = data[self.offset]
            self.offset += 1
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                numbers.append(value)
                value = shift = 0
            elif (shift := shift + 7) > 63:
                raise self.error("a number in an AND gate is too long", self.offset)
        return numbers


And = tuple[int, int, int, Position | None]


def read(source: Source, options: ReadOptions) -> Circuit:
    cursor = _Cursor(source)
    header = _read_header(cursor)
    refuse_past_gate_limit(sum(header[1:]), options["max_gates"], source.at(0))
    if cursor.is_binary:
        inputs = [([literal_of(variable)], cursor.position(0)) for variable in range(1, header.inputs + 1)]
    else:
        inputs = [cursor.literals(1, "an input", header) for _ in range(header.inputs)]
    latches = [_latch(cursor, header, index) for index in range(header.latches)]
    outputs = [cursor.literals(1, "an output", header) for _ in range(header.outputs)]
    ands = _binary_ands(cursor, header) if cursor.is_binary else _ascii_ands(cursor, header)
    symbols = _read_symbols(cursor, header)

    names = UniqueNames()
    module = Module(position=source.at(0))
    nets = _Nets(module)
    for index, ([literal], position) in enumerate(inputs):
        name = names.claim(symbols.get(f"i{index}", f"i{index}"))
        nets.define(literal, name, position)
        module.add_input(name, position)
    registers = [names.claim(symbols.get(f"l{index}", f"l{index}")) for index in range(header.latches)]
    for name, (literal, _, _, position) in zip(registers, latches, strict=True):
        nets.define(literal, name, position)
    for literal, _, _, position in ands:
        nets.define(literal, module.unnamed(), position)
    for literal, a, b, position in ands:
        operands = (nets.net(a, position), nets.net(b, position))
        module.add_gate(Kind.AND, operands, position, nets.net(literal, position))
    for name, (_, following, initial, position) in zip(registers, latches, strict=True):
        module.add_register(name, Register(nets.net(following, position), initial, position))
    repeated: dict[tuple[str, Net], str] = {(name, name): name for name in module.inputs + registers}
    for index, ([literal], position) in enumerate(outputs):
        wanted, net = symbols.get(f"o{index}", f"o{index}"), nets.net(literal, position)
        if (wanted, net) not in repeated:
            repeated[wanted, net] = names.claim(wanted)
        module.add_output(repeated[wanted, net], position, net)
    # The limit was applied to the header. The NOTs that spell out negated literals are not the author's.
    return elaborate(module, {}, len(module.drivers) + header.latches, source.name)


class _Nets:
    """The net of each literal. A negated literal gets one NOT gate, when it is first read."""

    def __init__(self, module: Module) -> None:
        self._module = module
        self._of_literal: dict[int, Net] = {}

    def define(self, literal: int, net: Net, position: Position | None) -> None:
        if literal < 2 or is_negated(literal):
            message = f"literal {literal} cannot be defined: it must be even, and 2 or more"
            raise NandnetError(message, position)
        if literal in self._of_literal:
            raise NandnetError(f"literal {literal} is driven twice", position)
        self._of_literal[literal] = net

    def net(self, literal: int, position: Position | None) -> Net:
        net = self._of_literal.get(literal)
        if net is not None:
            return net
        if literal < 2:
            net = self._module.add_gate(Kind.ONE if literal else Kind.ZERO, (), position)
        elif literal - 1 in self._of_literal and is_negated(literal):
            net = self._module.add_gate(Kind.NOT, (self._of_literal[literal - 1],), position)
        else:
            raise NandnetError(f"literal {literal} is undriven: it is not an input or an AND gate", position)
        self._of_literal[literal] = net
        return net


def _read_header(cursor: _Cursor) -> Header:
    line = cursor.line()
    if not re.fullmatch(r"a[ai]g( +[0-9]{1,30}){5,9}\s*", line):
        raise cursor.error("this is not an AIGER header", 0, "it should be: aag M I L O A")
    numbers = [*map(int, line.split()[1:])]
    header = Header(*numbers[:5])
    for number, what in zip(numbers[5:], PROPERTIES, strict=False):
        if number:
            message = f"the circuit has {count(number, what + ' property', what + ' properties')}"
            hint = "those are for model checkers: list the literal as an output instead"
            raise cursor.error(message, 0, hint)
    defined = header.inputs + header.latches + header.ands
    if header.variables < defined or (cursor.is_binary and header.variables != defined):
        raise cursor.error(f"the header gives {header.variables} variables, but defines {defined}", 0)
    return header


def _latch(cursor: _Cursor, header: Header, index: int) -> And:
    """Its literal, that of its next value, and its initial value: 0 where the file leaves that unset."""
    implied = [literal_of(header.inputs + index + 1)] if cursor.is_binary else []
    numbers, position = cursor.literals(2 - len(implied), "a latch", header, optional=1)
    literal, following, initial = [*implied, *numbers, 0][:3]
    if initial not in (0, 1, literal):
        raise NandnetError("a latch starts as 0, as 1, or as its own literal", position)
    return literal, following, int(initial == 1), position


def _ascii_ands(cursor: _Cursor, header: Header) -> list[And]:
    lines = (cursor.literals(3, "an AND gate", header) for _ in range(header.ands))
    return [(literal, a, b, position) for (literal, a, b), position in lines]


def _binary_ands(cursor: _Cursor, header: Header) -> list[And]:
    start = cursor.offset
    deltas = cursor.deltas(2 * header.ands)
    ands: list[And] = []
    for index, (first, second) in enumerate(zip(deltas[::2], deltas[1::2], strict=True)):
        literal = literal_of(header.inputs + header.latches + index + 1)
        if first == 0 or first + second > literal:
            raise cursor.error(f"AND gate {index + 1:,} reads a literal that does not come before it", start)
        ands.append((literal, literal - first, literal - first - second, None))
    return ands


def _read_symbols(cursor: _Cursor, header: Header) -> dict[str, str]:
    """The names of ports, under keys such as `i3`. A lone `c` starts the comment."""
    symbols: dict[str, str] = {}
    while (start := cursor.offset) < len(cursor.text):
        line = cursor.line().strip("\r")
        if line.rstrip() == "c" or re.match("c[A-Za-z]\0", line):  # ABC's own records follow with no break
            break
        if not line.strip():
            continue
        if cursor.is_binary:
            if cursor.text[cursor.offset - 1] != "\n":
                raise cursor.error("the file ends in the middle of a name", start, CUT_SHORT)
            line = line.encode("latin-1").decode("utf-8", "replace")
        symbol = re.fullmatch(r"([ilo])([0-9]{1,20}) (.*\S)\s*", line)
        if symbol is None:
            hint = "the header may count fewer gates than the file has"
            raise cursor.error("expected a port's name, such as `i0 a`, or `c`", start, hint)
        key = f"{symbol[1]}{int(symbol[2])}"
        if (
            int(symbol[2]) >= {"i": header.inputs, "l": header.latches, "o": header.outputs}[symbol[1]]
            or key in symbols
        ):
            raise cursor.error(
                f"{key} is named twice" if key in symbols else f"there is no port {key}", start
            )
        refuse_undecodable(cursor.source, line, start)
        symbols[key] = symbol[3]
    return symbols
