"""The course's built-in chips."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import chain
from typing import NamedTuple

from nandnet.base.source import Position
from nandnet.ir.circuit import Kind
from nandnet.ir.module import Module, Net, Register
from nandnet.ir.ports import bus_ports
from nandnet.ir.words import Bits, WordBuilder
from nandnet.readers.hdl.syntax import Pins, ports_of

WORD = 16
GATES_PER_STORED_BIT = 3  # the register, a choice of what it takes, and one of what is read

# These are single gates, with their inputs in the gate's order.
GATES = {
    "Nand": (Kind.NAND, ("a", "b")),
    "And": (Kind.AND, ("a", "b")),
    "Or": (Kind.OR, ("a", "b")),
    "Xor": (Kind.XOR, ("a", "b")),
    "Not": (Kind.NOT, ("in",)),
    "Mux": (Kind.MUX, ("sel", "b", "a")),
}
# What these give comes from outside the circuit.
UNKNOWN_VALUES = {"Keyboard": "no key is pressed", "ROM32K": "it holds no program"}


class BuiltIn(NamedTuple):
    inputs: Pins
    outputs: Pins
    build: Callable[..., list[list[Net]]]  # from the builder and a word for each input, to the outputs


def _chip(inputs: str, outputs: str, build: Callable[..., list[list[Net]]], width: int = 1) -> BuiltIn:
    """A pin is `name:width`, or `name*` for the chip's own width."""

    def pins(text: str) -> Pins:
        pairs = (pin.replace("*", f":{width}").partition(":") for pin in text.split())
        return {name: int(bits or 1) for name, _, bits in pairs}

    return BuiltIn(pins(inputs), pins(outputs), build)


def _bitwise(kind: Kind, gates: WordBuilder, *words: Bits) -> list[list[Net]]:
    return [gates.bitwise(kind, *words)]


def _mux(gates: WordBuilder, *words: Bits) -> list[list[Net]]:
    return [gates.pick(words[-1], words[:-1])]


def _dmux(gates: WordBuilder, value: Bits, select: Bits) -> list[list[Net]]:
    return [[line] for line in gates.decode(select, value[0])]


def _adder(gates: WordBuilder, *bits: Bits) -> list[list[Net]]:
    return [[bit] for bit in gates.sum(bits, 2)]


def _alu(gates: WordBuilder, x: Bits, y: Bits, *controls: Bits) -> list[list[Net]]:
    [zx], [nx], [zy], [ny], [f], [no] = controls
    x = [gates.xor(gates.mux(zx, gates.zero, bit), nx) for bit in x]
    y = [gates.xor(gates.mux(zy, gates.zero, bit), ny) for bit in y]
    result = gates.where(f, gates.sum([x, y], WORD), gates.bitwise(Kind.AND, x, y))
    out = [gates.xor(bit, no) for bit in result]
    return [out, [gates.gate(Kind.NOR, *out)], out[-1:]]


def _stored(gates: WordBuilder, name: str, width: int, following: Callable[[Bits], Bits]) -> list[Net]:
    """Registers, given how their next value follows from the present one."""
    held: list[Net] = [*reversed(bus_ports(name, width))]
    for net, value in reversed([*zip(held, following(held), strict=True)]):
        gates.module.add_register(net, Register(value, position=gates.position))
    return held


def _memory(gates: WordBuilder, value: Bits, load: Bits, address: Bits = ()) -> list[list[Net]]:
    """Without an address, it is one register."""
    gates.reserve(GATES_PER_STORED_BIT * len(value) << len(address))
    words = [
        _stored(gates, f"word{at}" if address else "held", len(value), partial(gates.where, line, value))
        for at, line in enumerate(gates.decode(address, load[0]))
    ]
    return [gates.pick(address, words)]


def _counter(gates: WordBuilder, value: Bits, load: Bits, inc: Bits, reset: Bits) -> list[list[Net]]:
    def following(held: Bits) -> Bits:
        loaded = gates.where(load[0], value, gates.sum([held, inc], WORD))
        return gates.where(reset[0], gates.constant(0, WORD), loaded)

    return [_stored(gates, "held", WORD, following)]


_ADDRESS_BITS = {"RAM8": 3, "RAM64": 6, "RAM512": 9, "RAM4K": 12, "RAM16K": 14, "Screen": 13}

BUILT_INS = {
    **{
        name + suffix: _chip(inputs, "out*", build, width)
        for name, inputs, build in (
            ("Not", "in*", lambda gates, word: [gates.invert(word)]),
            ("And", "a* b*", partial(_bitwise, Kind.AND)),
            ("Or", "a* b*", partial(_bitwise, Kind.OR)),
            ("Mux", "a* b* sel", _mux),
        )
        for suffix, width in (("", 1), ("16", WORD))
    },
    "Nand": _chip("a b", "out", partial(_bitwise, Kind.NAND)),
    "Xor": _chip("a b", "out", partial(_bitwise, Kind.XOR)),
    "Or8Way": _chip("in:8", "out", lambda gates, word: [[gates.or_(*word)]]),
    "Mux4Way16": _chip("a* b* c* d* sel:2", "out*", _mux, WORD),
    "Mux8Way16": _chip("a* b* c* d* e* f* g* h* sel:3", "out*", _mux, WORD),
    "DMux": _chip("in sel", "a b", _dmux),
    "DMux4Way": _chip("in sel:2", "a b c d", _dmux),
    "DMux8Way": _chip("in sel:3", "a b c d e f g h", _dmux),
    "HalfAdder": _chip("a b", "sum carry", _adder),
    "FullAdder": _chip("a b c", "sum carry", _adder),
    "Add16": _chip("a* b*", "out*", lambda gates, a, b: [gates.sum([a, b], WORD)], WORD),
    "Inc16": _chip("in*", "out*", lambda gates, word: [gates.sum([word], WORD, 1)], WORD),
    "ALU": _chip("x* y* zx nx zy ny f no", "out* zr ng", _alu, WORD),
    "DFF": _chip("in", "out", lambda gates, value: [_stored(gates, "held", 1, lambda _: value)]),
    "Bit": _chip("in load", "out", _memory),
    **dict.fromkeys(("Register", "ARegister", "DRegister"), _chip("in* load", "out*", _memory, WORD)),
    "PC": _chip("in* load inc reset", "out*", _counter, WORD),
    **{name: _chip(f"in* load address:{n}", "out*", _memory, WORD) for name, n in _ADDRESS_BITS.items()},
    "ROM32K": _chip("address:15", "out*", lambda gates, _: [gates.constant(0, WORD)], WORD),
    "Keyboard": _chip("", "out*", lambda gates: [gates.constant(0, WORD)], WORD),
}


def built_in_module(name: str, chip: BuiltIn, max_gates: int, position: Position) -> Module:
    module = Module(name, position)
    for port in ports_of(chip.inputs):
        module.add_input(port)
    inputs = [bus_ports(pin, width)[::-1] for pin, width in chip.inputs.items()]
    results = chip.build(WordBuilder(module, max_gates, position), *inputs)
    for port, net in zip(ports_of(chip.outputs), chain(*map(reversed, results)), strict=True):
        module.add_output(port, position, net)
    return module
