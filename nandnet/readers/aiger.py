"""AIGER and-inverter graphs, ASCII (`aag`) and binary (`aig`)."""

from __future__ import annotations

import re
from itertools import repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nandnet.base.errors import NandnetError
from nandnet.base.source import Position, Source, new_tuple
from nandnet.base.text import UniqueNames, count
from nandnet.bits.program import is_negated, literal_of, node_of
from nandnet.ir.circuit import CheckedGates, Circuit, Gate, Kind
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
MAX_NUMBER_BYTES = 10  # in a binary file
MAX_SHIFT = 49  # past any literal, and short of overflow
KINDS = np.array([Kind.ZERO, Kind.ONE, Kind.AND, Kind.NOT])  # of the literals 0, 1, even and odd
_SYMBOL = re.compile(r"([ilo])([0-9]{1,20}) (.*\S)\s*")
_COMMENT = re.compile(r"c(?:\s*\Z|[A-Za-z]\0)")  # ABC's own records follow with no break
Literals = NDArray[np.int64]
Line = tuple[list[int], Position | None]


class _Wiring(NamedTuple):
    """Literals as a binary file numbers them: the inputs, the latches, and then each AND in turn."""

    ands: Literals  # a row for each: its two operands, and itself
    sinks: Literals  # what the latches and then the outputs read
    positions: NDArray[np.object_]  # of the ANDs, and then of the sinks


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

    def literals(self, how_many: int, what: str, header: Header, optional: int = 0) -> Line:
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

    def deltas(self, how_many: int) -> Literals:
        """Numbers of seven bits a byte, low group first; a set top bit means that more follow."""
        self.past_text = True
        data = np.frombuffer(self.source.data, np.uint8)[self.offset :][: MAX_NUMBER_BYTES * (how_many + 1)]
        ends = np.flatnonzero(np.append(data, np.uint8(0)) < 0x80)[:how_many] + 1
        starts = np.append(0, ends)[:-1]
        lengths = ends - starts
        for start in starts[lengths > MAX_NUMBER_BYTES][:1]:
            raise self.error("a number in an AND gate is too long", self.offset + start + MAX_NUMBER_BYTES)
        if how_many and ends[-1] > len(data):
            message = f"the file ends after {(len(ends) - 1) // 2:,} of {count(how_many // 2, 'AND gate')}"
            raise self.error(message, len(self.text), CUT_SHORT)
        numbers: Literals = (data[starts] & 0x7F).astype(np.int64)
        for group in range(1, lengths.max(initial=0)):
            longer = np.flatnonzero(lengths > group)
            bits = (data[starts[longer] + group] & 0x7F).astype(np.int64)
            numbers[longer] |= bits << min(7 * group, MAX_SHIFT)
        self.offset += int(lengths.sum())
        return numbers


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
    sinks = [([following], position) for (_, following, _), position in latches] + outputs
    if cursor.is_binary:
        wiring, symbols = _binary_wiring(cursor, header, sinks), _read_symbols(cursor, header)
    else:
        ands = [cursor.literals(3, "an AND gate", header) for _ in range(header.ands)]
        symbols, wiring = _read_symbols(cursor, header), _renumbered(inputs + latches, ands, sinks)

    names, module = UniqueNames(), Module(position=source.at(0))
    keys = [f"i{index}" for index in range(header.inputs)] + [f"l{index}" for index in range(header.latches)]
    ports = [names.claim(symbols.get(key, key)) for key in keys]
    for name, (_, position) in zip(ports, inputs, strict=False):
        module.add_input(name, position)
    nets = _add_gates(module, ports, wiring)
    for name, net, ((_, _, initial), position) in zip(ports[len(inputs) :], nets, latches, strict=False):
        module.add_register(name, Register(net, initial, position))
    repeated: dict[tuple[str, Net], str] = {(name, name): name for name in ports}
    for index, (net, (_, position)) in enumerate(zip(nets[len(latches) :], outputs, strict=True)):
        wanted = symbols.get(f"o{index}", f"o{index}")
        if (wanted, net) not in repeated:
            repeated[wanted, net] = names.claim(wanted)
        module.add_output(repeated[wanted, net], position, net)
    # The limit was applied to the header. The NOTs that spell out negated literals are not the author's.
    return elaborate(module, {}, len(module.drivers) + header.latches, source.name)


def _add_gates(module: Module, ports: list[str], wiring: _Wiring) -> list[Net]:
    """Returns the net of each sink."""
    first = len(ports)
    gates, signals = _gates(wiring, first)

    def net(signal: int) -> Net:
        return ports[signal] if signal < first else signal

    if (wiring.ands[:, :2] < wiring.ands[:, 2:]).all():  # as a binary file's always are
        module.numbered = gates
    else:
        for signal, gate in enumerate(gates, first):
            module.add_gate(gate.kind, list(map(net, gate.operands)), gate.position, signal)
    return list(map(net, signals[wiring.sinks].tolist()))


def _gates(wiring: _Wiring, port_count: int) -> tuple[CheckedGates, Literals]:
    """The ANDs, with a gate for each negated or constant literal where it is first read.

    Also returns the signal of each literal.
    """
    ands, sinks, positions = wiring
    mentions = np.append(ands, sinks)
    lines = np.append(np.arange(len(ands)).repeat(3), len(ands) + np.arange(len(sinks)))
    makes_gate = (mentions < 2) | (mentions % 2 == 1)
    makes_gate[2 : ands.size : 3] = True  # each AND's own literal
    places = np.flatnonzero(makes_gate)
    literals = np.arange(literal_of(1 + port_count + len(ands)))
    first_place = np.full_like(literals, len(mentions))
    np.minimum.at(first_place, mentions[places], places)
    places = places[first_place[mentions[places]] == places]
    made = mentions[places]  # the literal of each gate

    signals = np.zeros_like(literals)
    signals[np.append(literals[2::2][:port_count], made)] = np.arange(port_count + len(made))
    kinds = np.where(made < 2, made, 2 + made % 2)  # places in KINDS
    of_ands, of_nots = signals[ands[:, :2].T].tolist(), signals[made[kinds == 3] - 1].tolist()
    # Each gate takes the next operands that wait for its kind, so that no Python code runs for it.
    queues = np.array([repeat(()), repeat(()), zip(*of_ands, strict=True), zip(of_nots)])
    columns = KINDS[kinds].tolist(), map(next, queues[kinds].tolist()), repeat(None), repeat(())
    fields = zip(*columns, positions[lines[places]].tolist(), repeat(None), strict=False)
    return CheckedGates(map(new_tuple, repeat(Gate), fields)), signals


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


def _latch(cursor: _Cursor, header: Header, index: int) -> Line:
    """Its literal, that of its next value, and its initial value: 0 where the file leaves that unset."""
    implied = [literal_of(header.inputs + index + 1)] if cursor.is_binary else []
    numbers, position = cursor.literals(2 - len(implied), "a latch", header, optional=1)
    literal, following, initial = [*implied, *numbers, 0][:3]
    if initial not in (0, 1, literal):
        raise NandnetError("a latch starts as 0, as 1, or as its own literal", position)
    return [literal, following, int(initial == 1)], position


def _renumbered(ports: list[Line], ands: list[Line], sinks: list[Line]) -> _Wiring:
    new = {0: 0, 1: 1}  # each literal, as a binary file would number it
    for (literal, *_), position in ports + ands:
        if literal < 2 or is_negated(literal):
            message = f"literal {literal} cannot be defined: it must be even, and 2 or more"
            raise NandnetError(message, position)
        if literal in new:
            raise NandnetError(f"literal {literal} is driven twice", position)
        new[literal], new[literal + 1] = len(new), len(new) + 1
    try:
        mentions = np.array([new[literal] for literals, _ in ands + sinks for literal in literals], np.int64)
    except KeyError as error:
        position = next(position for literals, position in ands + sinks if error.args[0] in literals)
        message = f"literal {error} is undriven: it is not an input or an AND gate"
        raise NandnetError(message, position) from None
    rows = mentions[: 3 * len(ands)].reshape(-1, 3)[:, [1, 2, 0]]
    return _Wiring(rows, mentions[rows.size :], np.fromiter((at for _, at in ands + sinks), object))


def _binary_wiring(cursor: _Cursor, header: Header, sinks: list[Line]) -> _Wiring:
    start, deltas = cursor.offset, cursor.deltas(2 * header.ands)
    results = 2 * np.arange(header.variables - header.ands + 1, header.variables + 1)
    left = results - deltas[::2]
    for index in np.flatnonzero((left == results) | (left < deltas[1::2]))[:1]:
        raise cursor.error(f"AND gate {index + 1:,} reads a literal that does not come before it", start)
    positions = np.append(np.empty(header.ands, object), np.fromiter((at for _, at in sinks), object))
    rows = np.column_stack([left, left - deltas[1::2], results])
    return _Wiring(rows, np.array([literal for [literal], _ in sinks], np.int64), positions)


def _read_symbols(cursor: _Cursor, header: Header) -> dict[str, str]:
    """The names of ports, under keys such as `i3`. A lone `c` starts the comment."""
    symbols: dict[str, str] = {}
    counts = {"i": header.inputs, "l": header.latches, "o": header.outputs}
    while (start := cursor.offset) < len(cursor.text):
        line = cursor.line().strip("\r")
        if _COMMENT.match(line):
            break
        if not line.strip():
            continue
        if cursor.is_binary:
            if cursor.text[cursor.offset - 1] != "\n":
                raise cursor.error("the file ends in the middle of a name", start, CUT_SHORT)
            line = line.encode("latin-1").decode("utf-8", "replace")
        if (symbol := _SYMBOL.fullmatch(line)) is None:
            hint = "the header may count fewer gates than the file has"
            raise cursor.error("expected a port's name, such as `i0 a`, or `c`", start, hint)
        key = f"{symbol[1]}{int(symbol[2])}"
        if key in symbols:
            raise cursor.error(f"{key} is named twice", start)
        if int(symbol[2]) >= counts[symbol[1]]:
            raise cursor.error(f"there is no port {key}", start)
        refuse_undecodable(cursor.source, line, start)
        symbols[key] = symbol[3]
    return symbols
