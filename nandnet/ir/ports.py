"""Ports by name: which of them spell a number together, and where chosen outputs stand."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from nandnet.base.errors import NandnetError, did_you_mean
from nandnet.base.text import list_names

INDEXED = re.compile(r"(.+)\[([0-9]{1,7})\]")


class Bus(NamedTuple):
    """Ports that spell a number. `places` has them in their declared order, with 0 for the low bit."""

    name: str
    places: dict[str, int]

    @property
    def high_bit_first(self) -> list[str]:
        return sorted(self.places, key=self.places.__getitem__, reverse=True)

    def bits(self, number: int) -> dict[str, int]:
        return {port: number >> place & 1 for port, place in self.places.items()}

    def number(self, bits: Mapping[str, int]) -> int:
        return sum(bits[port] << place for port, place in self.places.items())


def find_buses(ports: Sequence[str], ascending: Container[str], form: re.Pattern[str] = INDEXED) -> list[Bus]:
    """The low bit has the lowest index, or in an ascending bus the highest. No bus has a port's own name."""
    indices: dict[str, dict[str, int]] = {}
    taken = set(ports)
    for port in ports:
        if (match := form.fullmatch(port)) and match[1] not in taken:
            indices.setdefault(match[1], {})[port] = int(match[2])
    buses = []
    for name, index_of in indices.items():
        low = (max if name in ascending else min)(index_of.values())
        buses.append(Bus(name, {port: abs(index - low) for port, index in index_of.items()}))
    return buses


def whole_buses(ports: Sequence[str], ascending: Container[str]) -> dict[str, Bus]:
    """The buses such as `a[3]` to `a[0]`, which have no bit missing or twice."""
    buses = find_buses(ports, ascending)
    return {bus.name: bus for bus in buses if sorted(bus.places.values()) == [*range(len(bus.places))]}


def bus_ports(name: str, width: int) -> list[str]:
    """High bit first. One bit has the plain name."""
    return [name] if width == 1 else [f"{name}[{place}]" for place in reversed(range(width))]


def as_numbers(bits: Mapping[str, int], buses: Mapping[str, Bus]) -> dict[str, int]:
    """The bits with each bus as one number."""
    name_of = {port: name for name, bus in buses.items() for port in bus.places}
    names = dict.fromkeys(name_of.get(port, port) for port in bits)
    return {name: buses[name].number(bits) if name in buses else bits[name] for name in names}


def as_bits(values: Iterable[tuple[str, Any]], buses: Mapping[str, Bus]) -> dict[str, int]:
    """The inverse of `as_numbers`, for values that a user gave."""
    row: dict[str, int] = {}
    for name, value in values:
        if name in buses:
            width = len(buses[name].places)
            if not isinstance(value, int | np.integer) or int(value) >> width:
                message = f"{name} must be a whole number that fits in {width} bits, not {value!r}"
                raise NandnetError(message, hint=f"write it as {name}=2, {name}=0b10 or {name}=0x2")
            bits = buses[name].bits(int(value))
        elif isinstance(value, int | float | np.number | np.bool_) and value in (0, 1):
            bits = {name: int(value)}
        else:
            raise NandnetError(f"{name} must be 0 or 1, not {value!r}")
        if twice := bits.keys() & row:
            raise NandnetError(f"{min(twice)} is given twice")
        row |= bits
    return row


def output_places(outputs: Sequence[str], chosen: str | Sequence[str]) -> list[int]:
    """Where the chosen names stand among the outputs, in the outputs' own order."""
    names = [chosen] if isinstance(chosen, str) else chosen
    known, wanted = set(outputs), set(names)
    for name in names:
        if name not in known:
            hint = did_you_mean(str(name), outputs) or f"the outputs are {list_names(outputs)}"
            raise NandnetError(f"there is no output {name}", hint=hint)
    return [place for place, name in enumerate(outputs) if name in wanted]
