"""Wires from tile to tile: along a line of tiles, and back under it to the start of the next."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from nandnet.drawing.geometry import Point, arrowhead, closed_curve
from nandnet.drawing.layout.channels import TRACK_PITCH, Net, Segment, joined, route
from nandnet.drawing.scene import ARROW_LENGTH, Outline, Role, Shape
from nandnet.drawing.views.tile import Painted, Tile

MAX_CARRIED = 8  # wires between two tiles; beyond, the names on the ports do the joining
LANE_PITCH = 20


class Slot(NamedTuple):
    """A tile's place. `left` and `right` take in the boxes that open and close at it."""

    tile: int
    origin: Point
    left: float
    right: float


class Line(NamedTuple):
    slots: list[Slot]
    top: float
    bottom: float


class Carries:
    """`cuts` has the signals whose wires cross the cut before each tile, and the one after the last."""

    def __init__(self, tiles: Sequence[Tile]) -> None:
        made_in = {port.signal: index for index, tile in enumerate(tiles) for port in tile.panel.exits}
        last_read = {port.signal: index for index, tile in enumerate(tiles) for port in tile.panel.entries}
        cuts: list[list[int]] = [[] for _ in range(len(tiles) + 1)]
        for signal, last in last_read.items():
            if last > 0 and signal >= tiles[0].input_count:
                for cut in range(made_in[signal] + 1, last + 1):
                    cuts[cut].append(signal)
        self.cuts = cuts if max(map(len, cuts)) <= MAX_CARRIED else [[] for _ in cuts]

    def gutter(self, cut: int) -> float:
        """The width that the wires need at this cut."""
        return TRACK_PITCH * (len(self.cuts[cut]) + 1) if self.cuts[cut] else 0

    def room_below(self, line: Line) -> float:
        return LANE_PITCH * (len(self._lanes(line)) + len(self.cuts[line.slots[-1].tile + 1]))

    def wires(self, lines: Sequence[Line], painted: Sequence[Painted]) -> Iterator[Shape]:
        pen = _Pen()
        for line in lines:
            lanes = self._lanes(line)
            for before, slot in pairwise([None, *line.slots]):
                assert slot is not None
                tile, cut = painted[slot.tile], self.cuts[slot.tile]
                tips = {
                    signal: tile.entries[signal] + slot.origin for signal in cut if signal in tile.entries
                }
                stops = {signal: [tips[signal].imag] if signal in tips else [] for signal in cut}
                passing = [signal for signal in cut if signal in self.cuts[slot.tile + 1]]
                for signal in passing:
                    stops[signal].append(lanes[signal])
                if before is None:
                    pen.come_down(stops, slot.left)
                else:
                    pen.cross(stops, before.right, slot.left)
                for signal, tip in tips.items():
                    pen.segments[signal].append((complex(slot.left, tip.imag), tip - ARROW_LENGTH / 2))
                    yield Outline(closed_curve(arrowhead(tip, 1, ARROW_LENGTH)), Role.CARRIED, signal)
                pen.ends |= {signal: complex(slot.left, lanes[signal]) for signal in passing}
                pen.ends |= {signal: at + slot.origin for signal, at in tile.exits.items()}
            last = line.slots[-1]
            pen.turn_back(self.cuts[last.tile + 1], last.right, line.bottom + LANE_PITCH * len(lanes))
        for signal, segments in pen.segments.items():
            yield from joined(segments, Role.CARRIED, signal)

    def _lanes(self, line: Line) -> dict[int, float]:
        """The height of each signal that passes under a tile of this line."""
        tiles = [slot.tile for slot in line.slots]
        passing = dict.fromkeys(
            signal for at in tiles for signal in self.cuts[at] if signal in self.cuts[at + 1]
        )
        return {signal: line.bottom + LANE_PITCH * lane for lane, signal in enumerate(passing, 1)}


class _Pen:
    """Draws each signal on from where it last ended. `stops` are the heights at which it must arrive."""

    def __init__(self) -> None:
        self.segments: dict[int, list[Segment]] = defaultdict(list)
        self.ends: dict[int, Point] = {}

    def cross(self, stops: Mapping[int, list[float]], left: float, right: float) -> None:
        """Through the gutter between two tiles."""
        for signal in stops:
            self.segments[signal].append((self.ends[signal], complex(left, self.ends[signal].imag)))
        nets = (Net(signal, self.ends[signal].imag, tuple(heights)) for signal, heights in stops.items())
        route(nets).wire(left, right, self.segments)

    def turn_back(self, signals: Sequence[int], left: float, top: float) -> None:
        """Down the margin after a line, to lanes below `top`."""
        for turn, signal in self._inside_out(signals):
            end, x = self.ends[signal], left + TRACK_PITCH * (turn + 0.5)
            self.ends[signal] = complex(x, top + LANE_PITCH * (turn + 0.25))
            self.segments[signal] += pairwise([end, complex(x, end.imag), self.ends[signal]])

    def come_down(self, stops: Mapping[int, list[float]], right: float) -> None:
        """Back along those lanes, and down the margin before the next line."""
        for turn, signal in self._inside_out(list(stops)):
            end, x = self.ends[signal], right - TRACK_PITCH * (turn + 0.5)
            track = [complex(x, y) for y in (end.imag, *sorted(stops[signal]))]
            self.segments[signal] += pairwise([end, *track])
            self.segments[signal] += [(point, complex(right, point.imag)) for point in track[1:]]

    def _inside_out(self, signals: Sequence[int]) -> Iterator[tuple[int, int]]:
        """The lowest wire takes the inside of a turn, so that none cross in it."""
        return enumerate(sorted(signals, key=lambda signal: -self.ends[signal].imag), 1)
