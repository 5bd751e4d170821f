"""Which bits of which ports are joined, by wires, tunnels and splitters."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from itertools import chain
from operator import itemgetter

from nandnet.base.errors import NandnetError
from nandnet.readers.logisim.document import Element, Part, Point
from nandnet.readers.logisim.shapes import Ports, splitter_ends

Strand = Hashable  # one bit of a wire, with all that splitters join to it
Segment = tuple[Point, Point]  # the left or upper end first
_by_rows, _by_columns = itemgetter(1, 0), itemgetter(0, 1)


class Wiring:
    """`drivers` has the ports that drive each strand. `faults` says why a strand has no value."""

    def __init__(self, wires: list[Element], ports: Mapping[Part, Ports]) -> None:
        self.ports = ports
        self._leaders: dict[Hashable, Hashable] = {}  # union-find, over points, tunnels and bits of wires
        self._touches = Counter(self._place(part, name) for part in ports for name in ports[part])
        self._join_wires(wires)
        for part in ports:
            if part.is_a("Tunnel") and part.label:
                self._join(part.at, part.label)
        for part in ports:
            if part.is_a("Splitter"):
                self._join_splitter(part)
        self.drivers: dict[Strand, list[Part]] = defaultdict(list)
        self.faults: dict[Strand, NandnetError] = {}
        self._find_drivers()
        self._find_unequal_widths()

    def strands(self, part: Part, port: str) -> list[Strand]:
        """Low bit first."""
        wire = self._leader(self._place(part, port))
        return [self._leader((wire, bit)) for bit in range(self.ports[part][port].width)]

    def is_touched(self, part: Part, port: str) -> bool:
        """By any wire or other port, even one that carries nothing."""
        return self._touches[self._place(part, port)] > 1

    def _place(self, part: Part, port: str) -> Point:
        return part.at[0] + self.ports[part][port].x, part.at[1] + self.ports[part][port].y

    def _leader(self, member: Hashable) -> Hashable:
        while (above := self._leaders.get(member, member)) != member:
            self._leaders[member] = member = self._leaders.get(above, above)
        return member

    def _join(self, one: Hashable, other: Hashable) -> None:
        self._leaders[self._leader(one)] = self._leader(other)

    def _join_wires(self, wires: list[Element]) -> None:
        """Join the ports and ends that lie on each straight stretch of wire."""
        segments = {_ends(wire): wire for wire in wires}
        ends = Counter(chain(*segments))
        junctions, points = set(self._touches), {*self._touches, *ends}
        for order in (_by_rows, _by_columns):
            line = sorted(points, key=order)
            for start, end in _stretches(segments, order):
                junctions.update((start, end))
                first, last = (bisect_left(line, order(each), key=order) for each in (start, end))
                for point in line[first : last + 1]:
                    self._join(point, start)
                    self._touches[point] += 1
        # Logisim saves a joined crossing as four wires. What it makes of any other depends on their order.
        for segment, wire in segments.items():
            for x, y in set(segment) - junctions:
                if self._touches[x, y] == 2 and ends[x, y] != 4:
                    message = f"it is not clear whether the wires that cross at ({x},{y}) are joined"
                    raise NandnetError(message, wire.position, "open the file in Logisim, and save it again")

    def _join_splitter(self, splitter: Part) -> None:
        bus = self.strands(splitter, "bus")
        for end, bits in enumerate(splitter_ends(splitter)):
            for strand, bit in zip(self.strands(splitter, f"end {end}"), bits, strict=True):
                self._join(strand, bus[bit])

    def _find_drivers(self) -> None:
        for part, ports in self.ports.items():
            for strand in (each for name in ports if ports[name].drives for each in self.strands(part, name)):
                (drivers := self.drivers[strand]).append(part)
                if len(drivers) == 2:
                    hint = "a wire takes one output: look for wires that touch by accident"
                    self.faults[strand] = part.error(f"drives the same wire as {drivers[0]}", hint)

    def _find_unequal_widths(self) -> None:
        sized = [(part, name) for part, ports in self.ports.items() for name in ports if ports[name].width]
        first_on: dict[Hashable, tuple[Part, str]] = {}
        for part, name in sized:
            other, other_name = first_on.setdefault(self._leader(self._place(part, name)), (part, name))
            width, other_width = self.ports[part][name].width, self.ports[other][other_name].width
            if width != other_width:
                error = part.error(f"has width {width} at its {name}, where {other} has width {other_width}")
                for strand in self.strands(part, name) + self.strands(other, other_name):
                    self.faults[strand] = error


def _stretches(wires: Iterable[Segment], order: Callable[[Point], Point]) -> list[Segment]:
    """The wires along the rows, or along the columns, with those that touch or overlap made one."""
    merged: list[Segment] = []
    for start, end in sorted(wires, key=lambda wire: order(wire[0])):
        if order(start)[0] != order(end)[0] or start == end:
            continue
        if merged and order(start) <= order(merged[-1][1]):
            merged[-1] = merged[-1][0], max(merged[-1][1], end)
        else:
            merged.append((start, end))
    return merged


def _ends(wire: Element) -> Segment:
    start, end = sorted([wire.point("from"), wire.point("to")])
    if start[0] != end[0] and start[1] != end[1]:
        raise NandnetError("this wire is neither horizontal nor vertical", wire.position)
    return start, end
