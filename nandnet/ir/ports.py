"""Ports by name: which of them spell a number together, and where chosen outputs stand."""

from __future__ import annotations

import re
from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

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


def output_places(outputs: Sequence[str], chosen: str | Sequence[str]) -> list[int]:
    """Where the chosen names stand among the outputs, in the outputs' own order."""
    names = [chosen] if isinstance(chosen, str) else chosen
    for name in names:
        if name not in outputs:
            hint = did_you_mean(str(name), outputs) or f"the outputs are {list_names(outputs)}"
            raise NandnetError(f"there is no output {name}", hint=hint)
    return [place for place, name in enumerate(outputs) if name in names]
