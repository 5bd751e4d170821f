"""Input rails, as textbooks draw a sum of products: each input, and its NOT, runs down past all the gates."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from nandnet.drawing.layout.channels import Segment, joined
from nandnet.drawing.layout.layers import Netlist
from nandnet.drawing.layout.panels import Panel, Port
from nandnet.drawing.layout.placement import Placement
from nandnet.drawing.lettering import text_width
from nandnet.drawing.scene import DOT_RADIUS, Disc, Label, Role, Shape, moved
from nandnet.drawing.views import symbols
from nandnet.drawing.views.tile import NAME_SIZE, Painted, Row, Subject, Tile, View
from nandnet.ir.circuit import Circuit, Gate, Kind

MIN_PINS = 12
MIN_PINS_PER_INPUT = 4
MAX_RAILED_INPUTS = 8
MAX_RAILED_DEPTH = 3  # NOT, AND, OR

PORTS = -1  # stands for the outputs, as the reader of a signal

RAIL_PITCH = 28
NAME_Y, RAIL_TOP, BRANCH_Y, NOT_Y, HEAD_ROOM = 28, 40, 50, 74, 104


def rails_of(circuit: Circuit) -> dict[int, int]:
    """The input behind each signal that gets a rail. There are none where plain wires are clearer."""
    first = len(circuit.inputs)
    rails = {signal: signal for signal in range(first)}
    for signal, gate in enumerate(circuit.gates, first):
        if gate.kind is Kind.NOT and gate.operands[0] < first and not gate.name:
            rails[signal] = gate.operands[0]
    others = (gate for signal, gate in enumerate(circuit.gates, first) if signal not in rails)
    pins = sum(operand in rails for gate in others for operand in gate.operands)
    is_flat = circuit.depth <= MAX_RAILED_DEPTH and not any(gate.block for gate in circuit.gates)
    is_busy = pins >= max(MIN_PINS, MIN_PINS_PER_INPUT * first)
    return rails if is_flat and is_busy and first <= MAX_RAILED_INPUTS and not circuit.initial else {}


def tapping(whole: Panel, rails: dict[int, int]) -> Panel:
    """The panel right of the rails. It has an entry for each tap, from a rail to one reader."""
    netlist = whole.netlist
    gates = [signal for signal in whole.signals if signal not in rails]
    taps = _taps(netlist, gates, rails)
    signals = (*(signal for signal, _ in taps), *gates)
    node_of = {signal: node for node, signal in enumerate(signals)}
    tap_of = {tap: node for node, tap in enumerate(taps)}

    def nodes(reader: int, sources: Sequence[int]) -> tuple[int, ...]:
        return tuple(tap_of.get((at, reader), node_of[at]) for at in sources)

    tapped = netlist._replace(
        input_count=len(taps),
        sources=(*[()] * len(taps), *(nodes(gate, netlist.sources[gate]) for gate in gates)),
        reaches=(*[0] * len(taps), *(netlist.reaches[gate] for gate in gates)),
        outputs=nodes(PORTS, netlist.outputs),
    )
    entries = tuple(Port(signal, "", False) for signal in signals[: len(taps)])
    return replace(whole, netlist=tapped, signals=signals, entries=entries)


def _taps(netlist: Netlist, gates: Sequence[int], rails: dict[int, int]) -> list[tuple[int, int]]:
    """The rail and the reader of each tap, in the order in which the formulas name them."""
    unvisited = {PORTS: netlist.outputs} | {gate: netlist.sources[gate] for gate in gates}

    def below(reader: int) -> Iterator[tuple[int, int]]:
        for source in dict.fromkeys(unvisited.pop(reader, ())):
            yield from [(source, reader)] if source in rails else below(source)

    return [tap for reader in list(unvisited) for tap in below(reader)]


class RailedTile(Tile):
    may_stretch = False

    def __init__(
        self,
        panel: Panel,
        placement: Placement,
        subject: Subject,
        rails: dict[int, int],
        inputs: Sequence[Port],
    ) -> None:
        super().__init__(panel, placement, subject, [panel])
        self.rails, self.inputs = rails, inputs
        order = sorted(rails, key=lambda signal: (rails[signal], signal))
        pitch = max(RAIL_PITCH, *(text_width(port.name, NAME_SIZE) + 10 for port in inputs))
        steps = [pitch if signal == rails[signal] else RAIL_PITCH for signal in order[1:]]
        self.rail_xs = dict(zip(order, accumulate(steps, initial=pitch / 2), strict=True))
        self.origin = complex(self.rail_xs[order[-1]] - self.xs[0], HEAD_ROOM)
        self.width, self.height = self.width + self.origin.real, self.height + HEAD_ROOM

    def paint(self, view: View, row: Row | None) -> Painted:
        assert self.gate_view is not None
        logic, signals = Painted([], {}, {}, []), [port.signal for port in self.panel.entries]
        heights = self.gate_view.heights
        logic.shapes.extend(
            self.gate_view.shapes(self.xs, [self.rail_xs[at] - self.origin.real for at in signals])
        )
        self._finish(logic, heights, row)
        stops: dict[int, set[float]] = defaultdict(set)
        for signal, y in zip(signals, heights, strict=False):
            stops[signal].add(y + HEAD_ROOM)
        return Painted([*moved(logic.shapes, self.origin), *self._rails(stops, row)], {}, {}, [])

    def _rails(self, stops: dict[int, set[float]], row: Row | None) -> Iterator[Shape]:
        inverter = Gate(Kind.NOT, (0,))
        for signal, x in self.rail_xs.items():
            top: float = RAIL_TOP
            if (source := self.rails[signal]) != signal:
                top = NOT_Y + symbols.right_edge(inverter)
                branch = [complex(at, BRANCH_Y) for at in (self.rail_xs[source], x)]
                wires: list[Segment] = [*pairwise([*branch, complex(x, NOT_Y + symbols.left_edge(inverter))])]
                yield from joined(wires, Role.WIRE, source)
                yield Disc(branch[0], DOT_RADIUS, Role.WIRE, source)
                yield from moved(map(_pointing_down, symbols.symbol(inverter, signal, ())), complex(x, NOT_Y))
            yield from joined([(complex(x, top), complex(x, self.height))], Role.WIRE, signal)
            yield from (Disc(complex(x, y), DOT_RADIUS, Role.WIRE, signal) for y in sorted(stops[signal]))
        for signal, name, _ in self.inputs:
            yield Label(complex(self.rail_xs[signal], NAME_Y), name, NAME_SIZE, Role.NAME, signal)
            if row is not None:
                above = complex(self.rail_xs[signal], NAME_Y - 20)
                yield Label(above, str(row.values[signal]), NAME_SIZE, Role.VALUE, signal)


def _pointing_down(shape: Shape) -> Shape:
    if isinstance(shape, Disc | Label):
        return shape._replace(centre=shape.centre * 1j)
    return shape._replace(points=tuple([point * 1j for point in shape.points]))
