"""One row, as it is typed: `a=1 b=0`, or `a=5` for the bits `a[2]`, `a[1]` and `a[0]` at once."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from nandnet.base.errors import NandnetError
from nandnet.ir.function import BooleanFunction
from nandnet.ir.ports import Bus


def parse_row(settings: Iterable[str], function: BooleanFunction) -> tuple[dict[str, int], bool]:
    """A bit for each input that the settings name, and whether any of them was a number for a bus."""
    row: dict[str, int] = {}
    buses, has_numbers = function.input_buses, False
    for setting in filter(None, (part.strip() for each in settings for part in each.split(","))):
        name, equals, value = (part.strip() for part in setting.rpartition("="))
        if not equals or not name:
            raise NandnetError(f"{setting} does not set an input", hint="write name=0 or name=1")
        if name in buses:
            bits, has_numbers = _bits(value, buses[name]), True
        elif value in ("0", "1"):
            bits = {name: int(value)}
        else:
            raise NandnetError(f"{name} must be 0 or 1, not {value!r}")
        if twice := bits.keys() & row:
            raise NandnetError(f"{min(twice)} is given twice")
        row |= bits
    return row, has_numbers


def as_numbers(bits: Mapping[str, int], buses: Mapping[str, Bus]) -> dict[str, str]:
    """The bits with each bus as one number: in decimal, or in hexadecimal where that would be very long."""
    name_of = {port: name for name, bus in buses.items() for port in bus.places}
    names = dict.fromkeys(name_of.get(port, port) for port in bits)
    numbers = {name: buses[name].number(bits) if name in buses else bits[name] for name in names}
    return {name: hex(number) if number >> 1024 else str(number) for name, number in numbers.items()}


def _bits(text: str, bus: Bus) -> dict[str, int]:
    """Bits written without 0b are never misread: they start with 0, or are too large as a decimal."""
    name, width = bus.name, len(bus.places)
    try:
        number = int(text, 0)
    except ValueError:
        number = -1
    if number < 0 or number >> width:
        message = f"{name} must be a whole number that fits in {width} bits, not {text!r}"
        raise NandnetError(message, hint=f"write it as {name}=2, {name}=0b10 or {name}=0x2")
    return bus.bits(number)
