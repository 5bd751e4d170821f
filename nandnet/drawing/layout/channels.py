"""Right-angled wiring in the channel between two columns: one vertical track for each signal that turns."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np

from nandnet.drawing.geometry import Point, curve_through
from nandnet.drawing.scene import DOT_RADIUS, Disc, Role, Shape, Stroke

Segment = tuple[Point, Point]

TRACK_PITCH = 14
CLEARANCE = 15  # between two runs on one track


class Net(NamedTuple):
    """A signal comes in from the left at one height, and leaves to the right at several."""

    signal: int
    entry: float
    exits: tuple[float, ...]

    @property
    def top(self) -> float:
        return min(self.entry, *self.exits)

    @property
    def bottom(self) -> float:
        return max(self.entry, *self.exits)


class Channel(NamedTuple):
    level: tuple[Net, ...]  # these need no track
    runs: tuple[tuple[Net, int], ...]  # from left to right; a net that had to be split has two

    @property
    def track_count(self) -> int:
        return 1 + max((track for _, track in self.runs), default=-1)

    def wire(self, left: float, right: float, segments: dict[int, list[Segment]]) -> None:
        """Add each signal's segments, with the tracks spread evenly between these two edges."""
        pitch = (right - left) / (self.track_count + 1)
        for net in self.level:
            segments[net.signal].append((complex(left, net.entry), complex(right, net.entry)))
        last_track = {net.signal: track for net, track in self.runs}
        reached: dict[int, float] = {}
        for net, track in self.runs:
            x, found = left + pitch * (track + 1), segments[net.signal]
            found.append((complex(reached.get(net.signal, left), net.entry), complex(x, net.entry)))
            found += pairwise(complex(x, y) for y in sorted({net.entry, *net.exits}))
            reached[net.signal] = x
            if track == last_track[net.signal]:
                found += [(complex(x, y), complex(right, y)) for y in net.exits]


def route(nets: Iterable[Net]) -> Channel:
    """No two nets may enter at the same height, or leave at the same height."""
    nets = list(nets)
    turning = [net for net in nets if net.top < net.bottom]
    runs: list[tuple[Net, int]] = []
    extents: list[tuple[float, float, int]] = []
    for net in _left_to_right(turning):
        top, bottom = net.top - CLEARANCE, net.bottom + CLEARANCE
        track = 1 + max((used for high, low, used in extents if high < bottom and low > top), default=-1)
        runs.append((net, track))
        extents.append((net.top, net.bottom, track))
    return Channel(tuple(net for net in nets if net.top == net.bottom), tuple(runs))


def _left_to_right(nets: list[Net]) -> Iterator[Net]:
    """Next comes the net that saves the most crossings by being left of the others.

    A net that leaves at the height where another enters must wait for it, or they would share a segment.
    Where nets wait for each other in a ring, one steps aside to a free height first.
    """
    if not nets:
        return
    tops, bottoms, entries = np.array([(net.top, net.bottom, net.entry) for net in nets]).T
    crossings = np.array([sum((tops < y) & (y < bottoms) for y in net.exits) for net in nets])
    crossings += (tops[:, None] < entries) & (entries < bottoms[:, None])
    regrets = crossings - crossings.T
    regret = regrets.sum(axis=1)
    leaving_at = {y: index for index, net in enumerate(nets) for y in net.exits}
    taken = {*leaving_at, *entries.tolist()}
    holds_up = {index: leaving_at.get(net.entry, index) for index, net in enumerate(nets)}
    holds_up = {index: other for index, other in holds_up.items() if other != index}
    waiting = dict(enumerate(nets))
    while waiting:
        if ready := sorted(waiting.keys() - holds_up.values()):
            index = ready[int(regret[ready].argmin())]
            regret -= regrets[:, index]
            yield waiting.pop(index)
        else:
            index = max(holds_up, key=lambda each: bottoms[each] - tops[each])
            net = waiting[index]
            aside = _free_height((net.top + net.bottom) // 20 * 10, taken)
            taken.add(aside)
            waiting[index] = net._replace(entry=aside)
            yield net._replace(exits=(aside,))
        holds_up.pop(index, None)


def _free_height(near: float, taken: set[float]) -> float:
    """Halfway between two grid lines, where no trunk can run."""
    return next(y for step in count(5, 10) for y in (near + step, near - step) if y not in taken)


def joined(segments: Sequence[Segment], role: Role, signal: int) -> Iterator[Shape]:
    """One signal's segments as unbroken lines, with a dot wherever three or more meet."""
    neighbours: dict[Point, list[Point]] = defaultdict(list)
    for start, end in segments:
        if start != end:
            neighbours[start].append(end)
            neighbours[end].append(start)
    degrees = {point: len(others) for point, others in neighbours.items()}
    for start, degree in degrees.items():
        while degree != 2 and neighbours[start]:
            line = [start]
            while len(line) == 1 or degrees[line[-1]] == 2:
                line.append(neighbours[line[-1]].pop())
                neighbours[line[-1]].remove(line[-2])
            yield Stroke(curve_through(line), role, signal)
        if degree > 2:
            yield Disc(start, DOT_RADIUS, role, signal)
