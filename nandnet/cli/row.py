"""One row, as it is typed: `a=1 b=0`, or `a=5` for the bits `a[2]`, `a[1]` and `a[0]` at once."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress

from nandnet.base.errors import NandnetError
from nandnet.base.text import assignments
from nandnet.ir.function import BooleanFunction
from nandnet.ir.ports import as_bits

_BITS = {"0": 0, "1": 1}


def parse_row(settings: Iterable[str], function: BooleanFunction) -> tuple[dict[str, int], bool]:
    """A bit for each input that the settings name, and whether any of them was a number for a bus."""
    values, buses = [], function.input_buses
    for setting in filter(None, (part.strip() for each in settings for part in each.split(","))):
        name, equals, text = (part.strip() for part in setting.rpartition("="))
        if not equals or not name:
            raise NandnetError(f"{setting} does not set an input", hint="write name=0 or name=1")
        values.append(
            (name, _number(text, len(buses[name].places)) if name in buses else _BITS.get(text, text))
        )
    return as_bits(values, buses), any(name in buses for name, _ in values)


def row_text(numbers: Mapping[str, int]) -> str:
    """In decimal, or in hexadecimal where that would be very long."""
    return assignments({name: hex(number) if number >> 1024 else number for name, number in numbers.items()})


def _number(text: str, width: int) -> int | str:
    """Text that is no such number is left for `as_bits` to refuse, as it was typed.

    Bits written without 0b are never misread: they start with 0, or are too large as a decimal.
    """
    with suppress(ValueError):
        if not (number := int(text, 0)) >> width:
            return number
    return text
