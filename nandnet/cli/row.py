"""One row, as it is typed: `a=1 b=0`, or `a=5` for the bits `a[2]`, `a[1]` and `a[0]` at once."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from nandnet.errors import NandnetError

Bus = dict[str, int]  # the name of each bit, and its place: 0 for the lowest


def parse_row(settings: Iterable[str], inputs: Sequence[str]) -> tuple[dict[str, int], bool]:
    """A bit for each input that the settings name, and whether any of them was a number for a bus."""
    row: dict[str, int] = {}
    buses, has_numbers = _buses(inputs), False
    for setting in filter(None, (part.strip() for each in settings for part in each.split(","))):
        name, equals, value = (part.strip() for part in setting.rpartition("="))
        if not equals or not name:
            raise NandnetError(f"{setting} does not set an input", hint="write name=0 or name=1")
        if name in buses:
            bits, has_numbers = _bits(name, value, buses[name]), True
        elif value in ("0", "1"):
            bits = {name: int(value)}
        else:
            raise NandnetError(f"{name} must be 0 or 1, not {value!r}")
        if twice := bits.keys() & row:
            raise NandnetError(f"{min(twice)} is given twice")
        row |= bits
    return row, has_numbers


def as_numbers(bits: Mapping[str, int]) -> dict[str, str]:
    """The bits with each bus as one number: in decimal, or in hexadecimal where that would be very long."""
    bus_of = {bit: (name, bus) for name, bus in _buses([*bits]).items() for bit in bus}
    numbers: dict[str, int] = defaultdict(int)
    for bit, value in bits.items():
        name, bus = bus_of.get(bit, (bit, {bit: 0}))
        numbers[name] += value << bus[bit]
    return {name: hex(number) if number >> 1024 else str(number) for name, number in numbers.items()}


def _buses(names: Sequence[str]) -> dict[str, Bus]:
    """The ports `x[0]` to `x[n]`, where none is missing and no port is called `x` itself."""
    buses: dict[str, Bus] = defaultdict(dict)
    for name in names:
        if match := re.fullmatch(r"(.+)\[([0-9]{1,7})\]", name):
            buses[match[1]][name] = int(match[2])
    taken = set(names)
    return {
        name: bus
        for name, bus in buses.items()
        if name not in taken and sorted(bus.values()) == [*range(len(bus))]
    }


def _bits(name: str, text: str, bus: Bus) -> dict[str, int]:
    """Bits written without 0b are never misread: they start with 0, or are too large as a decimal."""
    try:
        number = int(text, 0)
    except ValueError:
        number = -1
    if number < 0 or number >> len(bus):
        message = f"{name} must be a whole number that fits in {len(bus)} bits, not {text!r}"
        raise NandnetError(message, hint=f"write it as {name}=2, {name}=0b10 or {name}=0x2")
    return {bit: number >> place & 1 for bit, place in bus.items()}
