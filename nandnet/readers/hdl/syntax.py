"""A chip as it is written: its pins and its parts."""

from __future__ import annotations

from typing import Any, NamedTuple

from lark import Token

from nandnet.base.errors import LimitError, NandnetError
from nandnet.base.source import Position, Source
from nandnet.ir.ports import bus_ports
from nandnet.readers.parsing import offset_of, statements

MAX_BYTES = 4_000_000
MAX_PIN_WIDTH = 64
FORM = "a chip is written CHIP Name { IN a, b[16]; OUT out; PARTS: Part(pin=signal, pin=signal); }"

Pins = dict[str, int]  # the width of each


def ports_of(pins: Pins) -> list[str]:
    return [port for pin, width in pins.items() for port in bus_ports(pin, width)]


class Selection(NamedTuple):
    """A pin or a signal, or some of its bits."""

    name: str
    places: range | None
    position: Position


class Part(NamedTuple):
    name: str
    connections: list[tuple[Selection, Selection]]  # the part's pin, and the chip's signal
    position: Position


class Chip(NamedTuple):
    name: str
    inputs: Pins
    outputs: Pins
    parts: list[Part]
    builtin: str | None  # what it names in place of parts
    position: Position


def parse_chip(source: Source) -> Chip:
    if len(source.data) > MAX_BYTES:
        raise LimitError(f"an .hdl file has at most {MAX_BYTES:,} bytes", source.at(0))
    try:
        pieces: list[Any] = statements("hdl", source)
    except NandnetError as error:
        raise NandnetError(error.message, error.position, error.hint or _hint(error.position)) from None
    name, inputs, outputs, body, *_ = pieces  # CLOCKED only repeats what the parts show

    def at(token: Token) -> Position:
        return source.at(offset_of(token))

    def selection(name: Token, first: Token | None, last: Token | None) -> Selection:
        places = None if first is None else range(int(first), int(last or first) + 1)
        if places is not None and not places:
            raise NandnetError("a range starts at its low bit", at(name), f"write {name}[{last}..{first}]")
        return Selection(str(name), places, at(name))

    chip = Chip(str(name), {}, {}, [], None, at(name))
    for pins, declarations in ((chip.inputs, inputs), (chip.outputs, outputs)):
        for pin, width in (each.children for each in declarations.children):
            if pin in chip.inputs or pin in chip.outputs or pin in ("true", "false"):
                raise NandnetError(f"the name {pin} is taken", at(pin), "give each pin a name of its own")
            pins[str(pin)] = int(width or 1)
            if not 1 <= pins[pin] <= MAX_PIN_WIDTH:
                raise LimitError(f"a pin has 1 to {MAX_PIN_WIDTH} bits", at(width))
    if body.data == "builtin":
        return chip._replace(builtin=str(body.children[0] or name))
    for part, *connections in (each.children for each in body.children):
        sides = (each.children for each in connections)
        pairs = [(selection(*pin.children), selection(*signal.children)) for pin, signal in sides]
        chip.parts.append(Part(str(part), pairs, at(part)))
    return chip


def _hint(position: Position | None) -> str:
    if position and position.source.text.startswith("/*", position.offset):
        return "this comment is never closed with */"
    if position and position.source.text[: position.offset].rstrip().endswith(")"):
        return "each part ends with ;"
    return FORM
