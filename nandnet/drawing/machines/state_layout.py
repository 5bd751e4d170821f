"""Where states and edges go: round a ring if they form one, as a counter's do, or else where `dot` says."""

from __future__ import annotations

import json
import math
from collections.abc import Container, Mapping, Sequence
from functools import partial
from itertools import count
from typing import NamedTuple

import graphviz
import numpy as np
from numpy.typing import NDArray

from nandnet.drawing.geometry import Point, Points, line_to, unit
from nandnet.drawing.painters.rendering import run_graphviz
from nandnet.drawing.scene import ARROW_LENGTH, SLIDE_SHAPE

MIN_RING_STATES = 5
RING_SHAPE = 1.9  # its width over its height
MIN_RING_GAP = 60
BOW = 0.12  # how far an edge of the ring bends, as a share of its length
LOOP_REACH = 56
START_LENGTH = 40
MAX_UNFOLDED_WIDTH = 1600
MAX_FOLDED_SHARE = 0.7  # of the unfolded extent; folding adds crossings
LOOP_DIRECTIONS = 16

Edge = tuple[str, str]


class Route(NamedTuple):
    curve: Points  # up to the arrowhead
    tip: Point
    label: Point


class Layout(NamedTuple):
    centres: dict[str, Point]
    routes: dict[Edge, Route]
    start: Route

    @property
    def extent(self) -> float:
        """The width of the smallest slide that holds it."""
        points = np.array([point for route in self.routes.values() for point in route.curve] or [0j])
        return float(max(np.ptp(points.real), SLIDE_SHAPE * np.ptp(points.imag)))


def by_graphviz(dot: graphviz.Digraph, states: Sequence[str], labels: Mapping[Edge, str]) -> Layout:
    """`dot` has the states, and last the node that the start's arrow comes from, but no other edges yet.

    A diagram that is far wider than a slide doubles back on itself, if that makes it fit much better.
    """
    straight = _laid_out(dot, states, labels, {})
    if straight.extent <= MAX_UNFOLDED_WIDTH:
        return straight
    xs = sorted({round(centre.real) for centre in straight.centres.values()})
    ranks = {code: xs.index(round(centre.real)) for code, centre in straight.centres.items()}
    turns = range(len(xs) // 2, min(len(xs) // 2 + 2, len(xs) - 1))
    folded = (_laid_out(dot, states, labels, _folded(ranks, turn, labels)) for turn in turns)
    best = min(folded, key=lambda layout: layout.extent, default=straight)
    return best if best.extent <= MAX_FOLDED_SHARE * straight.extent else straight


def _folded(ranks: Mapping[str, int], turn: int, edges: Container[Edge]) -> dict[str, int]:
    """Columns that run back after the turn. No edge stays within one, where `dot` would spoil its label."""
    columns: dict[str, int] = {}
    for code in sorted(ranks, key=ranks.__getitem__):
        taken = {at for other, at in columns.items() if (code, other) in edges or (other, code) in edges}
        columns[code] = next(at for at in count(turn - abs(ranks[code] - turn), -1) if at not in taken)
    return columns


def _laid_out(
    dot: graphviz.Digraph, states: Sequence[str], labels: Mapping[Edge, str], columns: Mapping[str, int]
) -> Layout:
    """Each edge is given from left to right and at its full length, which holds the states to any columns."""
    dot = dot.copy()
    for (source, target), label in labels.items():
        length = columns[target] - columns[source] if columns and source != target else 1
        ends, way = ((target, source), "back") if length < 0 else ((source, target), "forward")
        dot.edge(*ends, label, dir=way, minlen=str(abs(length)))
    graph = json.loads(run_graphviz(dot.source, "json0"))
    *nodes, entry = graph["objects"]
    routes, starts = {}, []
    for edge in graph["edges"]:
        tip, *curve = map(_point, edge["pos"][len("e,") :].split())
        if edge["tail"] == entry["_gvid"]:
            starts.append(Route(tuple(curve), tip, _point(entry["pos"])))
            continue
        source, target = states[edge["tail"]], states[edge["head"]]
        if edge["dir"] == "back":
            source, target, curve = target, source, curve[::-1]
        routes[source, target] = Route(tuple(curve), tip, _point(edge["lp"]) if "lp" in edge else tip)
    return Layout(
        {code: _point(node["pos"]) for code, node in zip(states, nodes, strict=True)}, routes, *starts
    )


def with_clear_loops(layout: Layout, radius: float, sizes: Mapping[Edge, Point]) -> Layout:
    """`dot` lets edges run through the labels of loops, so such a loop turns to where it meets the least."""
    routes = dict(layout.routes)
    around = np.exp(2j * np.pi * np.arange(LOOP_DIRECTIONS) / LOOP_DIRECTIONS)
    circles = [centre + radius * around for centre in layout.centres.values()]
    for loop in (edge for edge in routes if edge[0] == edge[1]):
        others = [_covered(route, sizes[edge]) for edge, route in routes.items() if edge != loop]
        points = np.hstack([*circles, *others, _covered(layout.start, START_LENGTH)], dtype=np.complex128)
        turned = (_loop(layout.centres[loop[0]], complex(way), radius, sizes[loop]) for way in around)
        routes[loop] = min([routes[loop], *turned], key=partial(_meetings, sizes[loop], points))
    return layout._replace(routes=routes)


def _meetings(size: Point, points: NDArray[np.complex128], loop: Route) -> int:
    """How many of the points lie in a loop's label, or in its eye."""
    apart = points - loop.label
    in_label = (abs(apart.real) < size.real / 2) & (abs(apart.imag) < size.imag / 2 - 2)
    return int((in_label | (abs(points - np.mean(loop.curve)) < LOOP_REACH / 4)).sum())


def _covered(route: Route, size: Point) -> NDArray[np.complex128]:
    """Points along an edge, and all over its label."""
    t = np.linspace(0, 1, 50)[:, None]
    a, b, c, d = (np.array(route.curve[k:][::3][: len(route.curve) // 3]) for k in range(4))
    curve = (1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * b + t * c) + t**3 * d
    label = route.label - size / 2 + t * size.real + np.linspace(0, 1j * size.imag, 5)
    return np.append(curve, label)


def _point(text: str) -> Point:
    return complex(*map(float, text.split(","))).conjugate()


def is_ring(states: Sequence[str], edges: Mapping[Edge, object]) -> bool:
    """Whether each state leads to the next and the last to the first, and no edge passes over a state."""
    onward = {*zip(states, [*states[1:], states[0]], strict=True)}
    are_short = all(a == b or (a, b) in onward or (b, a) in onward for a, b in edges)
    return len(states) >= MIN_RING_STATES and onward <= edges.keys() and are_short


def on_a_ring(states: Sequence[str], radius: float, sizes: Mapping[Edge, Point], start_size: Point) -> Layout:
    """Clockwise from the left. A size is a label's width + height * 1j."""
    spacing = 2 * radius + max(MIN_RING_GAP, *(max(size.real, size.imag) for size in sizes.values()))
    angles = np.linspace(0, 2 * math.pi, 721)
    ellipse = -RING_SHAPE * np.cos(angles) - 1j * np.sin(angles)
    along = np.cumsum(np.abs(np.diff(ellipse, prepend=ellipse[0])))
    places = np.interp(np.linspace(0, along[-1], len(states), endpoint=False), along, ellipse)
    places *= spacing / np.abs(np.diff(places)).min()
    centres = dict(zip(states, map(complex, places), strict=True))

    routes = {}
    for (source, target), size in sizes.items():
        here, there = centres[source], centres[target]
        if source == target:
            routes[source, target] = _loop(
                here, unit(complex(here.real / RING_SHAPE**2, here.imag)), radius, size
            )
        else:
            routes[source, target] = _arc(here, there, radius, size)
    first = centres[states[0]]
    way = -1 if any(source == target == states[0] for source, target in sizes) else 1  # a loop is outside
    tip = first - way * radius
    tail, end = tip - way * START_LENGTH, tip - way * ARROW_LENGTH
    return Layout(centres, routes, Route((tail, *line_to(tail, end)), tip, _beside(tail, -way, start_size)))


def _arc(here: Point, there: Point, radius: float, size: Point) -> Route:
    """It bends to its left, so that an edge and its reverse stay apart."""
    bend = (here + there) / 2 - 1j * BOW * (there - here)
    start, tip = here + radius * unit(bend - here), there + radius * unit(bend - there)
    end = tip + ARROW_LENGTH * unit(bend - there)
    curve = start, (start + 2 * bend) / 3, (end + 2 * bend) / 3, end
    return Route(curve, tip, _beside(bend, -1j * unit(there - here), size))


def _loop(centre: Point, outwards: Point, radius: float, size: Point) -> Route:
    leaving, arriving = outwards * unit(1 - 0.4j), outwards * unit(1 + 0.4j)
    far = radius + LOOP_REACH
    curve = leaving * radius, leaving * far, arriving * far, arriving * (radius + ARROW_LENGTH)
    label = _beside(centre + outwards * (radius + 0.68 * LOOP_REACH), outwards, size)
    return Route(tuple(centre + point for point in curve), centre + arriving * radius, label)


def _beside(point: Point, direction: Point, size: Point) -> Point:
    """The centre of a label that lies beyond this point, with its nearest side or corner by it."""
    across, down = np.clip([3 * direction.real, 3 * direction.imag], -1, 1)
    return point + 4 * direction + complex(across * size.real, down * size.imag) / 2
