"""The edges between two columns of neurons, and the places of their weights.

Edges run straight, and weights stand beside them. Where one could then be taken for a neighbour's, they stand
in breaks in their own edges. Where that is too crowded even with the columns further apart, each edge climbs
onto a level rung of its own before its neuron, and there every weight has room.
"""

from __future__ import annotations

import cmath
import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, combinations
from typing import NamedTuple

from nandnet.base.exact import Number
from nandnet.drawing.geometry import Point, Points, circle_exit, parallel
from nandnet.drawing.layout.layers import PIN_PITCH, Layers, Link, pin_offsets
from nandnet.drawing.lettering import text_width, typeset_number
from nandnet.drawing.scene import ARROW_LENGTH
from nandnet.drawing.views.notation import MERGED_SIZE, WEIGHT_SIZE, Notation
from nandnet.drawing.views.weight_labels import ON_EDGE, Obstacles, Wanted, find_spots

STEEPEST = math.radians(56)  # any steeper, and an edge would graze the next circle in the column
ARROW_ROOM = 10.5  # across the base of an arrowhead
STRAND_GAP = 11
PORT_STUB = 22
WIDENINGS = (0, 30, 75)
CROWDED_WIDTH = 40  # the width that it is worth adding to give one label more air
MAX_ADDED_FOR_SLOPE = 140
MAX_OPEN_FAN = 3  # edges into one neuron, with their weights still beside them

# The least gap, and a good one, between a label and an edge that is not its own.
AIR_AMONG_EQUALS = (8, 12)
AIR_BESIDE_EDGE = (17, 19)  # three times as far as its own
AIR_ON_EDGE = (4, 9)


class Route(NamedTuple):
    """Lines start and end inside circles, so that they can be cut to either radius."""

    line: Points
    strands: tuple[Points, ...]  # the parallel edges, or the line alone
    head: float = ARROW_LENGTH
    spots: Points = ()  # a label for each strand
    merged_spot: Point = 0j


class Gap(NamedTuple):
    """The column before is at x = 0, and this one at x = `width`."""

    width: float
    routes: dict[Link, Route]
    crowded: int = 0  # how many labels stand near an edge that is not theirs


@dataclass(frozen=True)
class Router:
    layers: Layers
    heights: Sequence[float]
    weights: Mapping[Link, list[Number]]  # of the links that end in neurons
    notation: Notation

    def gap(self, column: int, least_width: float) -> Gap:
        links = self.layers.links[column]
        drop = max((abs(self.heights[link.head] - self.heights[link.tail]) for link in links), default=0)
        if any(link.head in self.layers.ports for link in links):
            least_width += 24 if drop else 0
        # Long drops and wide fans both read better at a gentle slope.
        fanin = max(Counter(link.head for link in links).values(), default=0)
        is_weighted = self.notation.network.gate_kind is None
        is_tangled = is_weighted and (fanin > MAX_OPEN_FAN or self._crosses(links))
        gentle = drop * (1.3 if fanin > 2 or is_tangled else 0.7)
        width = max(least_width, min(gentle, least_width + MAX_ADDED_FOR_SLOPE + 0.1 * drop))
        fitting = []
        needs_rungs = any(link.strands > 2 and self._is_labelled(link) for link in links)
        for extra in () if needs_rungs else WIDENINGS:
            gap = Gap(width + extra, dict(self._direct_routes(column, width + extra)))
            labelled = None if is_tangled else self._with_labels(column, gap, on_edges=False)
            if labelled is None and is_weighted:
                labelled = self._with_labels(column, gap, on_edges=True)
            if labelled:
                fitting.append(labelled)
                if not labelled.crowded:
                    break
        if not fitting:
            return self._ladder(column, width)
        return min(fitting, key=lambda gap: gap.width + CROWDED_WIDTH * gap.crowded)

    def _crosses(self, links: Sequence[Link]) -> bool:
        """Whether any two edges with different weights cross."""
        edges = [
            (self.heights[at.tail], self.heights[at.head], self.weights[at])
            for at in links
            if self._is_labelled(at)
        ]
        return any((a - c) * (b - d) < 0 and w != v for (a, b, w), (c, d, v) in combinations(edges, 2))

    def _direct_routes(self, column: int, width: float) -> Iterator[tuple[Link, Route]]:
        radius = self.notation.open_radius
        for head, links in self.layers.links_by_head(column, self.heights).items():
            end = complex(width, self.heights[head])
            if head not in self.layers.nodes:
                stub = PORT_STUB if head in self.layers.ports else radius
                yield links[0], _single(self._leave(links[0], [end - stub, end]))
                continue
            slopes = [cmath.phase(end - self._leave(link, [end])[-2]) for link in links]
            angles, room = _fanned_out(slopes, [link.strands for link in links], self.notation.radius)
            for link, slope, angle in zip(links, slopes, angles, strict=True):
                ray = cmath.rect(1, angle)
                if abs(slope) <= STEEPEST and abs(slope - angle) < (0.3 if len(links) > 2 else 0.08):
                    approach = [end - ray * self.notation.radius * 0.7 if abs(slope - angle) > 1e-6 else end]
                else:
                    approach = [end - ray * max(radius + 24, (radius + 8) / ray.real), end]
                line = self._leave(link, approach)
                shifts = (
                    [STRAND_GAP * (k / (link.strands - 1) - 0.5) for k in range(link.strands)]
                    if link.strands > 1
                    else [0]
                )
                yield link, Route(line, tuple(parallel(line, shift) for shift in shifts), _head_length(room))

    def _leave(self, link: Link, approach: Sequence[Point]) -> Points:
        """The whole line, given its end: out of the tail's column first, and only then steeply."""
        start, radius = complex(0, self.heights[link.tail]), self.notation.open_radius
        if self.layers.is_trunk(link.tail):
            return start, start + radius, *approach
        slope = cmath.phase(approach[0] - start)
        if abs(slope) <= STEEPEST:
            return start, *approach
        return start, start + (radius + 6) * complex(1, math.copysign(1, slope)), *approach

    def _with_labels(self, column: int, gap: Gap, on_edges: bool) -> Gap | None:
        """One set of spots serves every view, so a label's box holds the merged weight too."""
        if not any(self._is_labelled(link) for link in gap.routes):
            return gap
        levels = [self.heights[trunk] for trunk in self.layers.passing(column)]
        lines: list[Points] = [(complex(0, y), complex(gap.width, y)) for y in levels]
        beside = AIR_AMONG_EQUALS if self.notation.network.gate_kind else AIR_BESIDE_EDGE
        wanted, owners = [], []
        for link, route in gap.routes.items():
            centre = complex(gap.width, self.heights[link.head])
            for strand, line in enumerate(route.strands):
                if link in self.weights:
                    line = (*line[:-1], circle_exit(line[-1], line[-2], centre, self.notation.open_radius))
                if self._is_labelled(link):
                    sides = (ON_EDGE,) if on_edges else self._sides(link, column)
                    sides = (2 * strand - 1,) if link.strands == 2 else sides
                    air = AIR_ON_EDGE if ON_EDGE in sides else beside
                    wanted.append(Wanted(len(lines), self._half_size(link), sides, *air))
                    owners.append(link)
                lines.append(line)
        circles = [
            complex(x, self.heights[item])
            for x, items in zip((0, gap.width), self.layers.columns[column - 1 : column + 1], strict=True)
            for item in items
            if item in self.layers.nodes
        ]
        found = find_spots(wanted, Obstacles(lines, circles, self.notation.open_radius, gap.width))
        if found is None:
            return None
        spots, crowded = found
        routes = dict(gap.routes)
        for link, spot in zip(owners, spots, strict=True):
            route = routes[link]
            is_falling = route.line[-1].imag > route.line[-2].imag + 1
            merged_spot = spot if is_falling or not route.spots else route.spots[0]
            routes[link] = route._replace(spots=(*route.spots, spot), merged_spot=merged_spot)
        return Gap(gap.width, routes, crowded)

    def _sides(self, link: Link, column: int) -> tuple[int, ...]:
        """Two edges have their labels on the outside. In a wider fan, each label stands above its edge."""
        tails = [self.heights[other.tail] for other in self.layers.links[column] if other.head == link.head]
        is_lowest = self.heights[link.tail] == max(tails)
        if len(tails) > 2:
            return (-1, 1) if is_lowest else (-1,)
        return (1, -1) if is_lowest and len(tails) == 2 else (-1, 1)

    def _ladder(self, column: int, least_width: float) -> Gap:
        radius = self.notation.open_radius
        arriving = self.layers.links_by_head(column, self.heights)
        pin_count = max(sum(link.strands for link in links) for links in arriving.values())
        rung = 38 + 2 * max(
            self._half_size(link).real for link in self.layers.links[column] if link in self.weights
        )
        funnel = radius + max(22, 0.3 * PIN_PITCH * pin_count)
        width = least_width + rung + funnel - radius
        stop, start = width - funnel, width - funnel - rung

        def over_rung(link: Link, pin: float) -> Points:
            y = self.heights[link.head]
            return self._leave(link, [complex(start, y + pin), complex(stop, y + pin), complex(width, y)])

        routes = {}
        for head, links in arriving.items():
            room = 2 * self.notation.radius / sum(link.strands for link in links)
            for link, pins in zip(links, pin_offsets(links), strict=True):
                middle = sum(pins) / len(pins)
                centre = complex((start + stop) / 2, self.heights[head])
                spots = tuple(centre + pin * 1j for pin in pins) if self._is_labelled(link) else ()
                strands = tuple(over_rung(link, pin) for pin in pins)
                routes[link] = Route(
                    over_rung(link, middle), strands, _head_length(room), spots, centre + middle * 1j
                )
        return Gap(width, routes)

    def _is_labelled(self, link: Link) -> bool:
        return link in self.weights and self.notation.labels_edge(self.weights[link])

    def _half_size(self, link: Link) -> Point:
        weights = self.weights[link]
        size = MERGED_SIZE if len(weights) > 1 else WEIGHT_SIZE
        widest = max(text_width(typeset_number(weight), size) for weight in [*weights, sum(weights)])
        return complex(widest, 0.8 * size) / 2


def _single(line: Points) -> Route:
    return Route(line, (line,))


def _head_length(room: float) -> float:
    return max(5, ARROW_LENGTH * min(1, room / ARROW_ROOM))


def _fanned_out(slopes: Sequence[float], strands: Sequence[int], radius: float) -> tuple[list[float], float]:
    """The nearest angles to these falling slopes that keep the arrowheads apart, and the room of each."""
    shares = [1 if count == 1 else 2.6 for count in strands]
    pitch = min(ARROW_ROOM / (radius + ARROW_LENGTH), 2 * STEEPEST / sum(shares))
    offsets = [pitch * (end - share / 2) for end, share in zip(accumulate(shares), shares, strict=True)]
    wishes = [slope + offset for slope, offset in zip(slopes, offsets, strict=True)]

    def agreed(pool: list[int]) -> float:
        """A level edge stays level, and its neighbours give way."""
        voters = [index for index in pool if slopes[index] == 0] or pool
        return sum(wishes[index] for index in voters) / len(voters)

    pools: list[list[int]] = []  # neighbours that push on each other move as one
    for index in range(len(slopes)):
        pools.append([index])
        while len(pools) > 1 and agreed(pools[-2]) < agreed(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    highest, lowest = STEEPEST + offsets[0], offsets[-1] - STEEPEST
    settled = [min(highest, max(lowest, agreed(pool))) for pool in pools]
    angles = [value - offsets[index] for pool, value in zip(pools, settled, strict=True) for index in pool]
    return angles, pitch * (radius + ARROW_LENGTH)
