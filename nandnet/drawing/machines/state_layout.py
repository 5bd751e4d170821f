"""Where states and edges go: round a ring if they form one, as a counter's do, or else where `dot` says."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from nandnet.drawing.geometry import Point, Points, line_to, unit
from nandnet.drawing.painters.rendering import run_graphviz
from nandnet.drawing.scene import ARROW_LENGTH

MIN_RING_STATES = 5
RING_SHAPE = 1.9  # its width over its height
MIN_RING_GAP = 60
BOW = 0.12  # how far an edge of the ring bends, as a share of its length
LOOP_REACH = 56
START_LENGTH = 40

Edge = tuple[str, str]


class Route(NamedTuple):
    curve: Points  # up to the arrowhead
    tip: Point
    label: Point


class Layout(NamedTuple):
    centres: dict[str, Point]
    routes: dict[Edge, Route]
    start: Route


def by_graphviz(dot: str, states: Sequence[str]) -> Layout:
    """In `dot`, the states are the first nodes, and the last is where the start's arrow comes from."""
    graph = json.loads(run_graphviz(dot, "json0"))
    *nodes, entry = graph["objects"]
    routes, starts = {}, []
    for edge in graph["edges"]:
        tip, *curve = map(_point, edge["pos"].removeprefix("e,").split())
        if edge["tail"] == entry["_gvid"]:
            starts.append(Route(tuple(curve), tip, _point(entry["pos"])))
        else:
            label = _point(edge["lp"]) if "lp" in edge else tip
            routes[states[edge["tail"]], states[edge["head"]]] = Route(tuple(curve), tip, label)
    return Layout(
        {code: _point(node["pos"]) for code, node in zip(states, nodes, strict=True)}, routes, *starts
    )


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
    """The centre of a label that lies wholly beyond this point."""
    return point + direction * (3 + (abs(direction.real) * size.real + abs(direction.imag) * size.imag) / 2)
