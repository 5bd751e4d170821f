"""One panel as circles and weighted arrows."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nandnet.base.exact import Number
from nandnet.drawing.geometry import (
    Point,
    Points,
    broken_at,
    circle_exit,
    curve_through,
    parallel,
    without_straight_joints,
)
from nandnet.drawing.layout.layers import Link
from nandnet.drawing.layout.panels import Panel
from nandnet.drawing.layout.placement import Placement
from nandnet.drawing.lettering import text_width, typeset_number
from nandnet.drawing.scene import DOT_RADIUS, Disc, Label, Role, Shape, Stroke, arrow
from nandnet.drawing.views.neuron_routes import Route, Router
from nandnet.drawing.views.notation import BIAS_SIZE, MERGED_SIZE, SUM_SIZE, WEIGHT_SIZE, Notation, bundles_of
from nandnet.drawing.views.weight_labels import BREAK
from nandnet.ir.network import Neuron

ROUNDING = 14


class Showing(NamedTuple):
    is_merged: bool
    radius: float
    sums: Sequence[Number] | None  # for each neuron of the network


class NeuronView:
    def __init__(
        self, panel: Panel, placement: Placement, notation: Notation, widths: Sequence[float]
    ) -> None:
        """`widths` has the least distance from each column to the next."""
        self.panel, self.layers, self.heights = panel, placement.layers, placement.heights
        self.notation = notation
        self.nodes = range(len(panel.entries), len(panel.signals))
        bundles = {node: bundles_of(self._neuron(node)) for node in self.nodes}
        self.weights = {
            link: bundles[link.head][panel.signals[link.source]]
            for links in self.layers.links
            for link in links
            if link.head in self.nodes
        }
        router = Router(self.layers, self.heights, self.weights, notation)
        self.gaps = [router.gap(column, width) for column, width in enumerate(widths, 1)]

    def shapes(self, xs: Sequence[float], showing: Showing) -> Iterator[Shape]:
        spans = self.layers.spans
        centres = [complex(xs[span.start], y) for span, y in zip(spans, self.heights, strict=True)]
        branches: dict[int, list[tuple[Link, Route]]] = defaultdict(list)
        stems: dict[int, Points] = {}
        for x, gap in zip(xs, self.gaps, strict=False):
            for link, local in gap.routes.items():
                route = _moved(local, x)
                if self.layers.is_trunk(link.head):
                    stems[link.head] = route.line[:-1]
                elif self.layers.is_trunk(link.tail):
                    branches[link.tail].append((link, route))
                else:
                    yield from self._edge(link, route, (), centres, showing)
        for trunk, stem in stems.items():
            yield from self._tree(stem, branches[trunk], centres, showing)
        for node in self.nodes:
            yield from self._circle(node, centres[node], showing)

    def _neuron(self, node: int) -> Neuron:
        network = self.notation.network
        return network.neurons[self.panel.signals[node] - len(network.inputs)]

    def _tree(
        self, stem: Points, branches: list[tuple[Link, Route]], centres: list[Point], showing: Showing
    ) -> Iterator[Shape]:
        """A trunk with one reader is all part of that edge. A shared one has a dot where an edge leaves."""
        last_link, last_route = branches[-1]
        if len(branches) == 1:
            yield from self._edge(last_link, last_route, stem, centres, showing)
            return
        signal = self.panel.signals[last_link.source]
        forks = [route.line[1] - ROUNDING for _, route in branches]
        forks[-1] = forks[-2]  # the last edge has the rest of the trunk to itself
        start = circle_exit(stem[0], stem[1], centres[last_link.source], showing.radius)
        yield Stroke(curve_through([start, *stem[1:], forks[-1]], ROUNDING), Role.WIRE, signal)
        for fork in dict.fromkeys(forks):
            yield Disc(fork, DOT_RADIUS, Role.WIRE, signal)
        for (link, route), fork in zip(branches, forks, strict=True):
            strands = tuple((fork, *_from_fork(strand, fork)) for strand in route.strands)
            branch = route._replace(line=(fork, *route.line[1:]), strands=strands)
            yield from self._edge(link, branch, (), centres, showing)

    def _edge(
        self, link: Link, route: Route, stem: Points, centres: list[Point], showing: Showing
    ) -> Iterator[Shape]:
        signal, weights = self.panel.signals[link.source], self.weights.get(link, [0])
        lines, spots, role, size, head = route.strands, route.spots, Role.WIRE, WEIGHT_SIZE, route.head
        if len(weights) > 1 and showing.is_merged:
            lines, spots, weights = (route.line,), (route.merged_spot,)[: len(spots)], [sum(weights)]
            role, size, head = Role.MERGED, MERGED_SIZE, 1.35 * head
        elif len(weights) > 1:
            role = Role.PARALLEL
        reader = self.panel.signals[link.head] if spots else None
        labels = {
            strand: Label(spot, typeset_number(weights[strand]), size, role, signal, reader, strand)
            for strand, spot in enumerate(spots)
            if role is Role.MERGED or weights[strand] != self.notation.usual_weight
        }
        for strand, (line, weight) in enumerate(zip(lines, weights, strict=True)):
            shift = line[0].imag - route.line[0].imag
            lead_in = parallel([*stem, route.line[0]], shift) if stem else ()
            points = without_straight_joints([*lead_in, *line])
            if stem or link.tail == link.source:
                points[0] = circle_exit(points[0], points[1], centres[link.source], showing.radius)
            if link.head in self.nodes:
                points[-1] = circle_exit(points[-1], points[-2], centres[link.head], showing.radius + 1)
            if label := labels.get(strand):
                *before, points = broken_at(
                    points, label.centre, complex(label.width / 2 + BREAK, size / 2 + 1)
                )
                yield from (Stroke(curve_through(part, ROUNDING), role, signal) for part in before)
            if self.notation.is_plain and link.head in self.nodes:
                is_dashed = weight < 0 and self.notation.usual_weight is None
                yield Stroke(curve_through(points, ROUNDING), role, signal, is_dashed)
            else:
                yield from arrow(points, role, signal, head, ROUNDING)
        yield from labels.values()

    def _circle(self, node: int, centre: Point, showing: Showing) -> Iterator[Shape]:
        signal, radius = self.panel.signals[node], showing.radius
        bias = typeset_number(self._neuron(node).bias)
        yield Disc(centre, radius, Role.NEURON, signal)
        if showing.sums is None:
            yield Label(centre, bias, _fitted(bias, BIAS_SIZE, 2 * radius - 10), Role.BIAS, signal)
            return
        total = "z=" + typeset_number(showing.sums[signal - len(self.notation.network.inputs)])
        yield Label(centre - 8j, bias, _fitted(bias, BIAS_SIZE, 1.6 * radius), Role.BIAS, signal)
        yield Label(centre + 9j, total, _fitted(total, SUM_SIZE, 1.7 * radius), Role.SUM, signal)


def _fitted(text: str, size: float, room: float) -> float:
    return min(size, room / text_width(text, 1))


def _from_fork(strand: Points, fork: Point) -> Points:
    """The strand without its start. One that runs beside the trunk's line first steps out to it."""
    rest = tuple(point for point in strand[1:] if point.real > fork.real + 1)
    step_out = complex(fork.real + ROUNDING, strand[0].imag)
    return (step_out, *rest) if rest[0].real > step_out.real + ROUNDING else rest


def _moved(route: Route, by: float) -> Route:
    def shifted(points: Points) -> Points:
        return tuple([point + by for point in points])

    strands = tuple(map(shifted, route.strands))
    return Route(shifted(route.line), strands, route.head, shifted(route.spots), route.merged_spot + by)
