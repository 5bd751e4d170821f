"""The built-in parts that are read: where each has its ports, and what it does."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from nandnet.readers.logisim import logic, memory, shapes
from nandnet.readers.logisim.cell import Cell
from nandnet.readers.logisim.document import Part


class BuiltIn(NamedTuple):
    ports: Callable[[Part], shapes.Ports]
    build: Callable[[Cell], None] | None = None  # none for wiring, and for the ports of a circuit


CONSTANTS = ("Constant", "Power", "Ground")
DISPLAYS = ("LED", "7-Segment Display", "Hex Digit Display")

PARTS = {
    "Text": BuiltIn(lambda _: {}),
    "Probe": BuiltIn(shapes.probe),
    "NoConnect": BuiltIn(shapes.probe),
    "Tunnel": BuiltIn(shapes.sink),
    "Splitter": BuiltIn(shapes.splitter),
    "Pin": BuiltIn(shapes.pin),
    "Clock": BuiltIn(shapes.source),
    "Button": BuiltIn(shapes.source),
    "LED": BuiltIn(shapes.sink),
    "7-Segment Display": BuiltIn(shapes.seven_segments),
    "Hex Digit Display": BuiltIn(shapes.hex_digit),
    **dict.fromkeys(CONSTANTS, BuiltIn(shapes.source, logic.constant)),
    "Bit Extender": BuiltIn(shapes.extender, logic.extender),
    **dict.fromkeys(logic.GATES, BuiltIn(shapes.gate, logic.gate)),
    "NOT Gate": BuiltIn(shapes.buffer, logic.gate),
    "Buffer": BuiltIn(shapes.buffer, logic.gate),
    "Multiplexer": BuiltIn(shapes.multiplexer, logic.plexer),
    "Demultiplexer": BuiltIn(shapes.demultiplexer, logic.plexer),
    "Decoder": BuiltIn(shapes.decoder, logic.plexer),
    "BitSelector": BuiltIn(shapes.bit_selector, logic.bit_selector),
    **dict.fromkeys(logic.OPERATIONS, BuiltIn(shapes.arithmetic, logic.arithmetic)),
    "Negator": BuiltIn(shapes.negator, logic.negator),
    "Comparator": BuiltIn(shapes.comparator, logic.comparator),
    "Shifter": BuiltIn(shapes.shifter, logic.shifter),
    **{f"{kind} Flip-Flop": BuiltIn(shapes.flip_flop, memory.flip_flop) for kind in ("D", "T", "J-K", "S-R")},
    "Register": BuiltIn(shapes.register, memory.register),
    "Counter": BuiltIn(shapes.counter, memory.counter),
    "ROM": BuiltIn(shapes.rom, logic.rom),
}
