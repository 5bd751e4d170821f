"""Where the ports of each built-in part are, as offsets from its `loc`."""

from __future__ import annotations

from typing import NamedTuple

from nandnet.readers.logisim.document import Part

MAX_GATE_INPUTS = 64
MAX_SELECT_BITS = 8
MAX_ADDRESS_BITS = 16


class Port(NamedTuple):
    x: int
    y: int
    width: int = 1  # 0 fits any wire
    drives: bool = False


Ports = dict[str, Port]

# How much longer than its size a gate is: 10 for the curve of an XOR, and 10 for a bubble.
_EXTRA_LENGTH = {"NAND Gate": 10, "NOR Gate": 10, "XOR Gate": 10, "XNOR Gate": 20}
# By size and count. Any other inputs are 10 apart, around the axis.
_SPREAD_INPUTS = {
    (50, 2): (-20, 20),
    (70, 2): (-20, 20),
    (50, 3): (-20, 0, 20),
    (70, 3): (-30, 0, 30),
    (70, 4): (-20, 0, 20, 40),
}


def _faced(part: Part, ports: Ports) -> Ports:
    """From a part that faces east. This is no rotation: what was topmost stays topmost, or is leftmost."""
    forward = 1 if part.facing in ("east", "south") else -1
    if _is_vertical(part):
        return {name: port._replace(x=port.y, y=forward * port.x) for name, port in ports.items()}
    return {name: port._replace(x=forward * port.x) for name, port in ports.items()}


def _is_vertical(part: Part) -> bool:
    return part.facing in ("north", "south")


def _is_classic(part: Part) -> bool:
    return not part.evolution or part.attributes.get("appearance") == "classic"


def source(part: Part) -> Ports:
    return {"output": Port(0, 0, part.width(), True)}


def sink(part: Part) -> Ports:
    return {"input": Port(0, 0, part.width())}


def pin(part: Part) -> Ports:
    return sink(part) if part.is_output_pin else source(part)


def probe(part: Part) -> Ports:
    return {"input": Port(0, 0, 0)}


def seven_segments(part: Part) -> Ports:
    upper = {"a": Port(20, 0), "b": Port(30, 0), "f": Port(10, 0), "g": Port(0, 0)}
    lower = {"c": Port(20, 60), "d": Port(10, 60), "e": Port(0, 60)}
    return dict(sorted((upper | lower).items())) | {"dp": Port(30, 60)}


def hex_digit(part: Part) -> Ports:
    return {"input": Port(0, 0, 4), "dp": Port(20 if part.evolution else 10, 0)}


def splitter_ends(part: Part) -> list[list[int]]:
    """For each end, the bits of the bus that it carries."""
    count, width = part.number("fanout", 2), part.number("incoming", 2)
    even_shares = sorted(bit % count for bit in range(width))
    ends: list[list[int]] = [[] for _ in range(count)]
    for bit in range(width):
        if part.attributes.get(f"bit{bit}") != "none":
            ends[part.number(f"bit{bit}", bit if bit < count else even_shares[bit], count - 1, 0)].append(bit)
    return ends


def splitter(part: Part) -> Ports:
    ends, gap = splitter_ends(part), 10 * part.number("spacing", 1)
    side = part.choice("appear", ("left", "right", "center", "legacy"))
    if side in ("center", "legacy"):
        first = -gap * (len(ends) // 2)
    elif (side == "left") == (part.facing in ("east", "north")):
        first = -10 - gap * (len(ends) - 1)
    else:
        first = 10
    places = range(first, first + gap * len(ends), gap)[:: -1 if _is_vertical(part) else 1]
    ports = {f"end {end}": Port(20, places[end], len(bits)) for end, bits in enumerate(ends)}
    return _faced(part, {"bus": Port(0, 0, part.number("incoming", 2)), **ports})


def extender(part: Part) -> Ports:
    ports = {"output": Port(0, 0, part.number("out_width", 16), True)}
    ports["input"] = Port(-40, 0, part.number("in_width", 8))
    return ports | ({"extension": Port(-20, -20)} if part.attributes.get("type") == "input" else {})


def buffer(part: Part) -> Ports:
    length = int(part.choice("size", ("30", "20"))) if part.name == "NOT Gate" else 20
    return _faced(part, source(part) | {"input 0": Port(-length, 0, part.width())})


def gate(part: Part) -> Ports:
    size, width = int(part.choice("size", ("50", "30", "70"))), part.width()
    count = part.number("inputs", 2 if part.evolution else 5, MAX_GATE_INPUTS, 2)
    close = [10 * step for step in range(-(count // 2), count // 2 + 1) if step or count % 2]
    places = _SPREAD_INPUTS.get((size, count), close)
    if (size, count) == (70, 4) and part.evolution >= (3, 2):
        places = (-30, -10, 10, 30)
    ports, length = source(part), size + _EXTRA_LENGTH.get(part.name, 0)
    for number, y in enumerate(places):
        ports[f"input {number}"] = Port(-length - (10 if part.flag(f"negate{number}") else 0), y, width)
    return _faced(part, ports)


def _select_side(part: Part) -> int:
    """1 if the select is on the side that `_faced` takes for the bottom, and -1 if it is on the other."""
    return 1 if (part.choice("selloc", ("bl", "tr")) == "bl") != _is_vertical(part) else -1


def _controls(part: Part, x: int, y: int, enable_x: int) -> Ports:
    ports = {"select": Port(x, y, part.number("select", 1, MAX_SELECT_BITS))}
    if part.flag("enable", part.name == "Decoder" or part.evolution <= (3, 6, 1)):
        ports["enable"] = Port(enable_x, y)
    return ports


def _trapezoid(part: Part) -> tuple[int, range, int]:
    """Its length, the places of its ways, and how far its select is from the axis."""
    ways = 1 << part.number("select", 1, MAX_SELECT_BITS)
    return (30, range(-10, 20, 20), 20) if ways == 2 else (40, range(-5 * ways, 5 * ways, 10), 5 * ways)


def multiplexer(part: Part) -> Ports:
    length, places, edge = _trapezoid(part)
    width, side, select_x = part.width(), _select_side(part), -20
    if part.choice("size", ("40", "30", "20")) == "20":
        length, select_x = 20, -10
        edge += 10 if len(places) > 2 and side < 0 else 0
    ports = {f"input {way}": Port(-length, y, width) for way, y in enumerate(places)}
    return _faced(part, ports | source(part) | _controls(part, select_x, side * edge, select_x + 10))


def demultiplexer(part: Part) -> Ports:
    (length, places, edge), width = _trapezoid(part), part.width()
    ports = {f"output {way}": Port(length, y, width, True) for way, y in enumerate(places)}
    return _faced(part, ports | sink(part) | _controls(part, 20, _select_side(part) * edge, 10))


def decoder(part: Part) -> Ports:
    ways = 1 << part.number("select", 1, MAX_SELECT_BITS)
    length, places = (10, range(10, 50, 20)) if ways == 2 else (20, range(0, 10 * ways, 10))
    shift = max(40, 10 * ways) if _select_side(part) > 0 else 0
    ports = {f"output {way}": Port(length, y - shift, 1, True) for way, y in enumerate(places)}
    return _faced(part, ports | _controls(part, 0, 0, -10))


def bit_selector(part: Part) -> Ports:
    width, group = part.width(8), part.number("group", 1)
    side = -_select_side(part) if part.evolution and part.facing == "west" else _select_side(part)
    select = Port(-10, 10 * side, max(1, ((width - 1) // group).bit_length()))
    return _faced(part, {"output": Port(0, 0, group, True), "input": Port(-30, 0, width), "select": select})


def _operands(part: Part) -> Ports:
    return {"input a": Port(-40, -10, part.width(8)), "input b": Port(-40, 10, part.width(8))}


def arithmetic(part: Part) -> Ports:
    """The carries of a divider are the upper half of the dividend, and the remainder."""
    width = part.width(8)
    carry = width if part.name in ("Multiplier", "Divider") else 1
    carries = {"carry in": Port(-20, -20, carry), "carry out": Port(-20, 20, carry, True)}
    return _operands(part) | carries | {"output": Port(0, 0, width, True)}


def negator(part: Part) -> Ports:
    return {"input": Port(-40, 0, part.width(8)), "output": Port(0, 0, part.width(8), True)}


def comparator(part: Part) -> Ports:
    results = {"greater": -10, "equal": 0, "less": 10}
    return _operands(part) | {name: Port(0, y, 1, True) for name, y in results.items()}


def shifter(part: Part) -> Ports:
    width = part.width(8)
    distance = Port(-40, 10, max(1, (width - 1).bit_length()))
    return {"input": Port(-40, -10, width), "distance": distance, "output": Port(0, 0, width, True)}


def flip_flop(part: Part) -> Ports:
    """Its name starts with those of its inputs, as "J-K Flip-Flop" does."""
    inputs = [*(f"input {letter}" for letter in part.name.split()[0].split("-")), "clock"]
    if _is_classic(part):
        x, places = -40, (20, 0) if len(inputs) == 2 else (0, 20, 10)
        ports = {"output": Port(0, 0, 1, True), "complement": Port(0, 20, 1, True)}
        ports |= {"clear": Port(-10, 30), "preset": Port(-30, 30)}
    else:
        x, places = -10, (10, 50) if len(inputs) == 2 else (10, 30, 50)
        ports = {"output": Port(50, 10, 1, True), "complement": Port(50, 50, 1, True)}
        ports |= {"clear": Port(20, 60), "preset": Port(20, 0)}
    ports |= {name: Port(x, y) for name, y in zip(inputs, places, strict=True)}
    return ports if part.evolution else ports | {"enable": Port(-20, 30)}


def register(part: Part) -> Ports:
    width = part.width(8)
    if _is_classic(part):
        ports = {"output": Port(0, 0, width, True), "input": Port(-30, 0, width)}
        return ports | {"clock": Port(-20, 20), "clear": Port(-10, 20), "enable": Port(-30, 10)}
    ports = {"output": Port(60, 30, width, True), "input": Port(0, 30, width)}
    return ports | {"clock": Port(0, 70), "clear": Port(30, 90), "enable": Port(0, 50)}


def counter(part: Part) -> Ports:
    if _is_classic(part):
        ports = register(part) | {"load": Port(-30, -10), "carry": Port(0, 10, 1, True)}
        return ports | {"up": Port(-20, -20)} if part.evolution else ports
    width = part.width(8)
    right, y = 190 + 10 * int((width - 8) / 5), 120 if width == 1 else 110
    outputs = {"output": Port(right, y, width, True), "carry": Port(right, 50, 1, True)}
    controls = {"clear": 20, "load": 30, "up": 50, "enable": 70, "clock": 80}
    return outputs | {"input": Port(0, y, width)} | {name: Port(0, y) for name, y in controls.items()}


def rom(part: Part) -> Ports:
    address, width = part.number("addrWidth", 8, MAX_ADDRESS_BITS), part.number("dataWidth", 8)
    if not part.evolution:
        return {"address": Port(-140, 0, address), "output": Port(0, 0, width, True), "enable": Port(-90, 40)}
    part.choice("line", ("single",))
    y = 70 if width == 1 and not _is_classic(part) else 60
    return {"address": Port(0, 10, address), "output": Port(240, y, width, True)}
