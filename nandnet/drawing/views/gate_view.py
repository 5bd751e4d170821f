"""One panel as gate symbols and right-angled wires."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from nandnet.drawing.layout.channels import TRACK_PITCH, Channel, Net, Segment, joined, route
from nandnet.drawing.layout.layers import Link, pin_offsets
from nandnet.drawing.layout.panels import Panel
from nandnet.drawing.layout.placement import GRID, Placement
from nandnet.drawing.lettering import text_width
from nandnet.drawing.scene import Label, Role, Shape, moved
from nandnet.drawing.views import symbols
from nandnet.ir.circuit import Gate

MIN_CHANNEL = 36
WIRE_CLEARANCE = 18  # what a nudged wire keeps between itself and its neighbours in a column


class GateView:
    def __init__(
        self, panel: Panel, placement: Placement, gates: Sequence[symbols.Part], start: float
    ) -> None:
        """`gates` has an entry for each node after the inputs, whose wires begin `start` right of centre."""
        self.panel, self.layers = panel, placement.layers
        self.gates = dict(enumerate(gates, len(panel.entries)))
        self.pins: dict[Link, list[float]] = {}
        for column in range(len(self.layers.links)):
            for head, links in self.layers.links_by_head(column, placement.heights).items():
                has_pins = head in self.gates and not symbols.is_tied(self.gates[head])
                self.pins.update(zip(links, pin_offsets(links) if has_pins else [[0.0]], strict=True))
        self.outlets = self.layers.outlet_offsets(placement.heights)
        self.heights = list(placement.heights)
        self._nudge_wires()
        self.channels = [self._channel(column) for column in range(len(self.layers.links))]
        columns = [[self.gates[item] for item in each if item in self.gates] for each in self.layers.columns]
        self.lefts = [min(map(symbols.left_edge, column), default=0) for column in columns]
        self.rights = [start, *(max(map(symbols.right_edge, column), default=0) for column in columns[1:])]

    def least_width(self, column: int) -> float:
        """From the centre of the column before to the centre of this one."""
        tracks = TRACK_PITCH * (self.channels[column].track_count + 1)
        return self.rights[column - 1] + max(MIN_CHANNEL, tracks) - self.lefts[column]

    def shapes(self, xs: Sequence[float], starts: Sequence[float]) -> Iterator[Shape]:
        """`starts` has the x at which each input's wire begins."""
        segments: dict[int, list[Segment]] = defaultdict(list)
        reached = dict(enumerate(starts))  # how far right each item's own wire has come
        for column in range(1, len(xs)):
            left, right = xs[column - 1] + self.rights[column - 1], xs[column] + self.lefts[column]
            self.channels[column].wire(left, right, segments)
            for source, tail, y in dict.fromkeys(map(self._start, self.layers.links[column])):
                segments[source].append((complex(reached[tail], y), complex(left, y)))
            for link in self.layers.links[column]:
                reached[link.tail] = reached[link.head] = right
                if link.head in self.gates:
                    segments[self._start(link)[0]] += self._pin_wires(link, right, xs[column])
            for node in self.layers.columns[column]:
                if node in self.gates:
                    reached[node] = xs[column] + symbols.right_edge(self.gates[node])
        for source, found in segments.items():
            yield from joined(found, Role.WIRE, self.panel.signals[source])
        yield from self._symbols(xs)

    def _start(self, link: Link) -> tuple[int, int, float]:
        """The node whose signal a link carries, the item that it leaves, and the height at which it does."""
        carried = link.head if link.head in self.outlets else link.source
        return carried, link.tail, self.heights[link.tail] + self.outlets.get(link.head, 0)

    def _pin_wires(self, link: Link, start: float, x: float) -> list[Segment]:
        gate, y = self.gates[link.head], self.heights[link.head]
        wires = [
            (complex(start, y + pin), complex(x + symbols.pin_x(gate, pin), y + pin))
            for pin in self.pins[link]
        ]
        if symbols.is_tied(gate):
            wires += [(a + complex(x, y), b + complex(x, y)) for a, b in symbols.fork(gate)]
        return wires

    def _symbols(self, xs: Sequence[float]) -> Iterator[Shape]:
        def centre(node: int) -> complex:
            return complex(xs[self.layers.spans[node].start], self.heights[node])

        pins: dict[int, list[tuple[int, float]]] = defaultdict(list)
        for link, offsets in self.pins.items():
            if link.head in self.gates:
                sources = self.layers.netlist.sources[link.head]
                operands = (at for at, source in enumerate(sources) if source == link.source)
                pins[link.head] += zip(operands, offsets, strict=False)
        for node, gate in self.gates.items():
            if node not in self.outlets:
                yield from moved(symbols.symbol(gate, self.panel.signals[node], pins[node]), centre(node))
            elif isinstance(gate, Gate) and gate.name:
                [box] = self.layers.netlist.sources[node]
                inset = symbols.right_edge(self.gates[box]) - 5 - text_width(gate.name, symbols.MARK_SIZE) / 2
                yield Label(
                    centre(box) + complex(inset, self.outlets[node]), gate.name, symbols.MARK_SIZE, Role.MARK
                )

    def _channel(self, column: int) -> Channel:
        exits: dict[tuple[int, int, float], list[float]] = defaultdict(list)
        for link in self.layers.links[column]:
            exits[self._start(link)] += [self.heights[link.head] + pin for pin in self.pins[link]]
        for (_, tail, _), heights in exits.items():
            if column in self.layers.spans[tail]:
                heights.append(self.heights[tail])
        return route(Net(source, y, tuple(ys)) for (source, _, y), ys in exits.items())

    def _nudge_wires(self) -> None:
        """Move an input or a trunk by one grid step where that takes a kink out of its way to a pin."""
        layers, heights = self.layers, self.heights
        beside: dict[int, set[int]] = defaultdict(set)
        for column in layers.columns:
            for upper, lower in pairwise(sorted(column, key=heights.__getitem__)):
                beside[upper].add(lower)
                beside[lower].add(upper)
        links_of: dict[int, list[Link]] = defaultdict(list)
        for link in self.pins:
            links_of[link.source].append(link)
        for source, links in links_of.items():
            items = [layers.trunks[source]] if source in layers.trunks else []
            if source not in self.gates and all(heights[item] == heights[source] for item in items):
                items.append(source)
            steps = [step for step in (-GRID, GRID) if all(self._fits(at, step, beside[at]) for at in items)]
            best = min([0, *steps], key=lambda step: self._kinks(links, items, step))
            for item in items:
                heights[item] += best

    def _fits(self, item: int, step: float, neighbours: set[int]) -> bool:
        return all(
            abs(self.heights[item] + step - self.heights[other])
            >= WIRE_CLEARANCE + (symbols.reach(self.gates[other]) if other in self.gates else 0)
            for other in neighbours
        )

    def _kinks(self, links: Sequence[Link], nudged: Sequence[int], step: int) -> int:
        """A turn counts once, and a step too small to look meant counts twice."""
        total = 0
        for link in links:
            tail, head = (self.heights[item] + (step if item in nudged else 0) for item in link[:2])
            miss = min(abs(head + pin - tail) for pin in self.pins[link])
            if miss > 0:
                total += 2 if miss <= GRID else 1
        return total
