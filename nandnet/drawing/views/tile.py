"""A panel with its positions fixed. Every view of it has each gate and neuron in the same place."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from enum import StrEnum, auto
from itertools import accumulate
from typing import NamedTuple

from nandnet.base.exact import Number
from nandnet.drawing.geometry import Point, rectangle
from nandnet.drawing.layout.panels import Panel, Port
from nandnet.drawing.layout.placement import Placement
from nandnet.drawing.lettering import text_width, typeset_names
from nandnet.drawing.scene import Disc, Label, Outline, Role, Shape, label_from
from nandnet.drawing.views.gate_view import GateView
from nandnet.drawing.views.neuron_view import NeuronView, Showing
from nandnet.drawing.views.notation import Notation
from nandnet.drawing.views.symbols import Part
from nandnet.drawing.views.tags import tags

NAME_SIZE = 17
NAME_GAP = 7
VALUE_ROOM = 18
PORT_ARROW = 34
BARE_INPUT_RADIUS = 12.0  # the room for an input's name where there are no circles
MAX_UNSTRETCHED = 20  # nodes
LONGEST_STRETCH = 240


class View(StrEnum):
    """The steps of the story, in order."""

    CIRCUIT = auto()
    GATES = auto()
    PERCEPTRONS = auto()
    MERGED = auto()
    NETWORK = auto()

    @property
    def has_gates(self) -> bool:
        return self in (View.CIRCUIT, View.GATES)


class Row(NamedTuple):
    """One setting of the inputs: every signal's value, and every neuron's sum."""

    values: Sequence[int]
    sums: Sequence[Number] = ()


class Subject(NamedTuple):
    """What the whole figure shows: gates, neurons, or gates that are also neurons."""

    input_count: int
    gates: Sequence[Part] | None
    notation: Notation | None
    pitch: float  # the least distance between columns
    names: Mapping[int, str]  # the author's, by signal


class Painted(NamedTuple):
    shapes: list[Shape]
    entries: dict[int, Point]  # where a wire from another panel should end, by signal
    exits: dict[int, Point]
    ends: list[Point]  # where a wire may go on from each exit, in their order


class Tile:
    may_stretch = True

    def __init__(self, panel: Panel, placement: Placement, subject: Subject, twins: Sequence[Panel]) -> None:
        """`twins` are the panels with the same netlist. They all leave the same room for names."""
        input_count, gates, notation, pitch, names = subject
        self.panel, self.placement, self.input_count = panel, placement, input_count
        self.radius = notation.radius if notation else BARE_INPUT_RADIUS
        self.open_radius = notation.open_radius if notation else BARE_INPUT_RADIUS
        layers = placement.layers
        if self.may_stretch and len(panel.signals) > MAX_UNSTRETCHED:
            # A tall figure may as well use the width of its slide.
            pitch = max(pitch, min(1.4 * placement.height / len(layers.links), LONGEST_STRETCH))
        widths = [pitch] * (len(layers.links) - 1)
        if panel.exits:
            widths[-1] = self.open_radius + PORT_ARROW
        self.gate_view = self.neuron_view = None
        if gates is not None:
            own = [gates[signal - input_count] for signal in panel.signals[len(panel.entries) :]]
            self.gate_view = view = GateView(panel, placement, own, self.radius)
            widths = [max(width, view.least_width(column)) for column, width in enumerate(widths, 1)]
        if notation is not None:
            self.neuron_view = NeuronView(panel, placement, notation, widths)
            widths = [gap.width for gap in self.neuron_view.gaps]
        overhangs = (self._overhang(port) for twin in twins for port in twin.entries)
        left = max(overhangs, default=0) + self.open_radius + VALUE_ROOM
        self.xs = list(accumulate(map(round, widths), initial=float(round(left))))
        ports = (text_width(self._exit_text(port, 0), NAME_SIZE) for twin in twins for port in twin.exits)
        self.width = self.xs[-1] + max(ports, default=self.open_radius + 20) + NAME_GAP
        self.height = placement.height
        inner = sorted(panel.inner_signals & names.keys())
        prefix = ".".join([*panel.path, ""])
        short = {signal: names[signal].removeprefix(prefix) for signal in inner}
        shown = typeset_names(short.values())
        self.names = {signal: shown[name] for signal, name in short.items()}

    def paint(self, view: View, row: Row | None) -> Painted:
        radius = self.radius if row is None else self.open_radius
        painted = Painted([], {}, {}, [])
        if view.has_gates:
            assert self.gate_view is not None
            heights: Sequence[float] = self.gate_view.heights
            names = [self._name(port, 0) for port in self.panel.entries]
            starts = [name.centre.real + name.width / 2 + NAME_GAP - 1 for name in names]
            painted.shapes.extend(self.gate_view.shapes(self.xs, starts))
        else:
            assert self.neuron_view is not None
            heights = self.placement.heights
            showing = Showing(view is not View.PERCEPTRONS, radius, row.sums if row else None)
            painted.shapes.extend(self.neuron_view.shapes(self.xs, showing))
        for port, y in zip(self.panel.entries, heights, strict=False):
            self._paint_entry(painted, port, y, radius if view is View.NETWORK else 0, row)
        self._finish(painted, heights, row)
        return painted

    def _finish(self, painted: Painted, heights: Sequence[float], row: Row | None) -> None:
        """The exits, and last of all the inner names, which take what room is left."""
        for port, item in zip(self.panel.exits, self.placement.layers.ports, strict=True):
            self._paint_exit(painted, port, heights[item], row)
        size = complex(self.xs[-1] + self.open_radius, self.placement.height)
        painted.shapes.extend([*tags(self.names, painted.shapes, size)])

    def _paint_entry(self, painted: Painted, port: Port, y: float, radius: float, row: Row | None) -> None:
        """With a radius of 0, an input is a plain label."""
        name = self._name(port, y)
        left = name.centre - name.width / 2
        if name.role is Role.NAME and radius:
            left = name.centre - self._overhang(port) / 2 - radius
            painted.shapes.append(self._input_body(port, y, radius))
        if name.role is Role.NAME and row is not None:
            value = str(row.values[port.signal])
            painted.shapes.append(Label(left - 12, value, NAME_SIZE, Role.VALUE, port.signal))
            left -= VALUE_ROOM
        painted.shapes.append(name)
        painted.entries[port.signal] = left - NAME_GAP

    def _paint_exit(self, painted: Painted, port: Port, y: float, row: Row | None) -> None:
        text = self._exit_text(port, row.values[port.signal] if row else None)
        role = Role.OUTPUT if port.is_output else Role.CARRIED
        name = label_from(complex(self.xs[-1] + NAME_GAP, y), text, NAME_SIZE, role, port.signal)
        painted.shapes.append(name)
        painted.ends.append(name.centre + name.width / 2 + NAME_GAP)
        painted.exits.setdefault(port.signal, painted.ends[-1])

    def _name(self, port: Port, y: float) -> Label:
        role = Role.NAME if port.signal < self.input_count else Role.CARRIED
        centre = complex(self.xs[0] - self._overhang(port) / 2, y)
        return Label(centre, port.name, NAME_SIZE, role, port.signal)

    def _overhang(self, port: Port) -> float:
        """How much longer than a circle the input must be, to hold its name."""
        return max(0, text_width(port.name, NAME_SIZE) + 14 - 2 * self.radius)

    def _input_body(self, port: Port, y: float, radius: float) -> Shape:
        centre, corner = complex(self.xs[0], y), complex(radius, radius)
        if not self._overhang(port):
            return Disc(centre, radius, Role.INPUT, port.signal)
        outline = rectangle(centre - self._overhang(port) - corner, centre + corner, rounding=radius)
        return Outline(outline, Role.INPUT, port.signal)

    @staticmethod
    def _exit_text(port: Port, value: int | None) -> str:
        return f"{port.name} = {value}" if port.is_output and value is not None else port.name
