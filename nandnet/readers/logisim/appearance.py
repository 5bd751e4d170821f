"""Where the ports of a subcircuit are: one for each of its pins, placed by the circuit's appearance."""

from __future__ import annotations

import math
import re

from nandnet.base.errors import NandnetError
from nandnet.readers.logisim.document import FACINGS, Element, Part, Point
from nandnet.readers.logisim.shapes import Port, Ports

Places = dict[Part, Point]  # of each pin, from the anchor


def port_name(pin: Part) -> str:
    return f"pin {pin.label}".rstrip() + f" (at {pin.place} inside)"


def subcircuit_ports(instance: Part, circuit: Element, pins: list[Part]) -> Ports:
    """The pins run from top to bottom. Unlike the ports of built-in parts, these truly rotate."""
    attributes, drawn = circuit.attributes(), circuit.each("appear")
    default = "custom" if drawn else "logisim_evolution" if "circuitnamedbox" in attributes else "classic"
    appearance, facing = attributes.get("appearance", default), "east"
    if appearance == "custom" and drawn:
        places, facing = _custom(drawn[0], pins)
    elif appearance == "classic":
        places = _classic(pins)
    elif appearance == "logisim_evolution":
        places = _named_box(pins, instance.name, attributes.get("circuitnamedboxfixedsize") == "true")
    else:
        hint = "give that circuit the classic or the Logisim-evolution appearance, and mend the wires"
        raise instance.error(f"has the appearance {appearance}, whose ports the file does not fix", hint)
    if len({pin.at for pin in pins}) < len(pins):
        raise instance.error("has two pins at one place inside it")
    if missing := [pin for pin in pins if pin not in places]:
        raise instance.error(f"has no port for {missing[0]}", "open the file in Logisim, and save it again")
    for _ in range((FACINGS.index(instance.facing) - FACINGS.index(facing)) % 4):
        places = {pin: (-y, x) for pin, (x, y) in places.items()}
    return {port_name(pin): Port(*at, pin.width(), pin.is_output_pin) for pin, at in places.items()}


def _from_anchor(places: Places, anchor: Point) -> Places:
    return {pin: (x - anchor[0], y - anchor[1]) for pin, (x, y) in places.items()}


def _custom(drawing: Element, pins: list[Part]) -> tuple[Places, str]:
    anchors, pin_at = drawing.each("circ-anchor"), {pin.at: pin for pin in pins}
    if len(anchors) != 1 or (facing := anchors[0].fields.get("facing", "east")) not in FACINGS:
        raise NandnetError("an appearance needs one anchor, which faces a side", drawing.position)
    ports = [port for port in drawing.each("circ-port") if port.point("pin") in pin_at]
    places = {pin_at[port.point("pin")]: _centre(port) for port in ports}
    return _from_anchor(places, _centre(anchors[0])), facing


def _centre(shape: Element) -> Point:
    written = [shape.fields.get(name, "0") for name in ("x", "y", "width", "height")]
    if not all(re.fullmatch(r"-?[0-9]{1,9}(\.[0-9]+)?", number) for number in written):
        raise NandnetError("the place and the size of a port must be numbers", shape.position)
    x, y, width, height = map(float, written)
    return math.floor(x + width / 2 + 0.5), math.floor(y + height / 2 + 0.5)


def _classic(pins: list[Part]) -> Places:
    """A box with each pin on the side that it faces away from."""
    west, north, east, south = ([pin for pin in pins if pin.facing == way] for way in FACINGS)
    north, south = (sorted(side, key=lambda pin: pin.at) for side in (north, south))
    across, down = max(len(north), len(south)), max(len(east), len(west))

    def length(most: int, others: int) -> int:
        return 30 if most < 3 else 10 * most + (10 if others else 0)

    def slots(side: list[Part], most: int, others: int) -> list[tuple[Part, int]]:
        first = 10 if others or most == 2 else 15 if most < 2 else 5
        return [(pin, first + 10 * slot) for slot, pin in enumerate(side, (most - len(side)) // 2)]

    places = {pin: (length(across, down), y) for pin, y in slots(east, down, across)}
    places |= {pin: (x, 0) for pin, x in slots(north, across, down)}
    places |= {pin: (0, y) for pin, y in slots(west, down, across)}
    places |= {pin: (x, length(down, across)) for pin, x in slots(south, across, down)}
    return _from_anchor(places, next(iter(places.values()), (0, 0)))


def _named_box(pins: list[Part], name: str, is_fixed: bool) -> Places:
    """Evolution's box, with the inputs on the left. It is as wide as its lettering, unless it is fixed."""
    inputs = [pin for pin in pins if not pin.is_output_pin]
    outputs = [pin for pin in pins if pin.is_output_pin]
    letters = sum(max((len(pin.label) for pin in side), default=0) for side in (inputs, outputs))
    width = 220 if is_fixed else max(8 * letters + 35, 8 * len(name) + 15) // 10 * 10 + 20
    places = {pin: (-width if outputs else 0, 20 * row) for row, pin in enumerate(inputs)}
    return places | {pin: (0, 20 * row) for row, pin in enumerate(outputs)}
