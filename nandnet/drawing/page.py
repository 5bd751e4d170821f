"""Tiles in rows, like words on a page, with boxes round the blocks and wires from tile to tile."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from nandnet.drawing.channels import TRACK_PITCH, Net, Segment, joined, route
from nandnet.drawing.geometry import Point, arrowhead, closed_curve, rectangle
from nandnet.drawing.lettering import text_width, visible
from nandnet.drawing.placement import GRID
from nandnet.drawing.scene import ARROW_LENGTH, Outline, Role, Scene, Shape, label_from, moved
from nandnet.drawing.tile import Painted, Row, Tile, View
from nandnet.function import BlockPath

SLIDE_SHAPE = 16 / 9
MARGIN = 14
INSET = 10  # from a box to what it holds
TITLE_ROOM = 30
TITLE_SIZE = 17
GUTTER = 24
CAPTION_SIZE = 20
MOST_CARRIED = 8  # wires between two tiles; beyond, the names on the ports do the joining
SPLIT_BLOCK_COST = 1.2


class _Slot(NamedTuple):
    """A tile's place. `left` and `right` take in the boxes that open and close at it."""

    tile: int
    origin: Point
    left: float
    right: float


class _Line(NamedTuple):
    slots: list[_Slot]
    top: float
    bottom: float


class Page:
    def __init__(
        self, tiles: Sequence[Tile], titles: Mapping[BlockPath, str], captions: Mapping[View, str]
    ) -> None:
        self.tiles, self.titles, self.captions = tiles, titles, captions
        self.carried = _carried(tiles)
        self.tile_widths = [
            max(
                [tile.width, *(text_width(self._title(path), TITLE_SIZE) + INSET for path in _prefixes(tile))]
            )
            for tile in tiles
        ]
        self.lines = min(map(self._lines, self._line_breaks()), key=self._badness)
        self.width, self.height = self._size(self.lines)
        widest = max(text_width(caption, 1) for caption in captions.values())
        self.caption_size = max(CAPTION_SIZE, self.width / 100, self.height / 60)
        if widest:
            self.caption_size = min(self.caption_size, max(12, (self.width - 2 * MARGIN) / widest))
            self.width = max(self.width, widest * self.caption_size + 2 * MARGIN)
            self.height += 2 * self.caption_size

    def scene(self, view: View, row: Row | None) -> Scene:
        shapes: list[Shape] = []
        painted = [tile.paint(view, row) for tile in self.tiles]
        for line in self.lines:
            shapes += self._boxes(line)
            for slot in line.slots:
                shapes += moved(painted[slot.tile].shapes, slot.origin)
        shapes += self._wires(painted)
        if caption := self.captions[view]:
            left = (self.width - text_width(caption, self.caption_size)) / 2
            y = self.height - MARGIN - self.caption_size / 2
            shapes.append(label_from(complex(left, y), caption, self.caption_size, Role.CAPTION))
        return Scene(
            math.ceil(self.width), math.ceil(self.height), tuple(shapes), row.values if row else None
        )

    def _title(self, path: BlockPath) -> str:
        return visible(self.titles.get(path, path[-1]))

    def _line_breaks(self) -> Iterator[list[range]]:
        """Ways to break the tiles into lines: one for each of a range of line widths."""
        limit = sum(self.tile_widths) + 1
        while limit >= max(self.tile_widths):
            starts, used = [0], 0.0
            for index, width in enumerate(self.tile_widths):
                if used + width > limit:
                    starts.append(index)
                    used = 0
                used += width
            yield [range(*pair) for pair in pairwise([*starts, len(self.tiles)])]
            limit *= 0.94

    def _lines(self, breaks: Sequence[range]) -> list[_Line]:
        lines, top = [], float(MARGIN)
        left_margin = MARGIN + max(self._wire_room(indices.start) for indices in breaks)
        for indices in breaks:
            depth = max(len(self.tiles[index].panel.path) for index in indices)
            height = max(self.tiles[index].height for index in indices)
            slots, x = [], left_margin
            for index in indices:
                opened = len(self.tiles[index].panel.path) - self._shared_depth(index, indices)
                closed = len(self.tiles[index].panel.path) - self._shared_depth(index + 1, indices)
                y = top + TITLE_ROOM * depth + (height - self.tiles[index].height) // (2 * GRID) * GRID
                right = x + INSET * (opened + closed) + self.tile_widths[index]
                slots.append(_Slot(index, complex(x + INSET * opened, y), x, right))
                x = right + GUTTER + self._wire_room(index + 1)
            lines.append(_Line(slots, top, top + height + (TITLE_ROOM + INSET) * depth))
            lanes = len(self._lanes(indices)) + len(self.carried[indices.stop])
            top = lines[-1].bottom + 3 * GRID + 2 * GRID * lanes
        return lines

    def _shared_depth(self, index: int, line: range) -> int:
        """How many boxes hold both this tile and the one before it in the line."""
        if index - 1 not in line or index not in line:
            return 0
        return len(set(_prefixes(self.tiles[index - 1])) & set(_prefixes(self.tiles[index])))

    def _wire_room(self, cut: int) -> float:
        return TRACK_PITCH * (len(self.carried[cut]) + 1) if self.carried[cut] else 0

    def _lanes(self, indices: Sequence[int]) -> list[int]:
        """The signals that pass under a tile of this line."""
        passing = (signal for at in indices for signal in self.carried[at] if signal in self.carried[at + 1])
        return list(dict.fromkeys(passing))

    def _size(self, lines: Sequence[_Line]) -> tuple[float, float]:
        right = max(line.slots[-1].right + self._wire_room(line.slots[-1].tile + 1) for line in lines)
        lanes = self._lanes([slot.tile for slot in lines[-1].slots])
        return right + MARGIN, lines[-1].bottom + 2 * GRID * len(lanes) + MARGIN

    def _badness(self, lines: Sequence[_Line]) -> float:
        """How far the page must shrink to fit a slide. Breaking a line has to be worth it."""
        width, height = self._size(lines)
        every = range(len(self.tiles))
        splits_a_block = any(self._shared_depth(line.slots[0].tile, every) for line in lines)
        return (
            max(width, height * SLIDE_SHAPE, 1100)
            * SPLIT_BLOCK_COST**splits_a_block
            * 1.02 ** min(len(lines), 9)
        )

    def _boxes(self, line: _Line) -> Iterator[Shape]:
        paths = {slot.tile: self.tiles[slot.tile].panel.path for slot in line.slots}
        for depth in range(1, 1 + max(map(len, paths.values()))):
            for path, run in groupby(line.slots, key=lambda slot: paths[slot.tile][:depth]):
                if len(path) < depth:
                    continue
                slots = list(run)
                first, last = slots[0], slots[-1]
                left = first.origin.real - INSET * (len(paths[first.tile]) - depth + 1)
                right = (
                    last.origin.real
                    + self.tile_widths[last.tile]
                    + INSET * (len(paths[last.tile]) - depth + 1)
                )
                corner = complex(left, line.top + TITLE_ROOM * (depth - 1))
                yield Outline(
                    rectangle(corner, complex(right, line.bottom - INSET * (depth - 1)), 6), Role.BLOCK
                )
                yield label_from(corner + complex(INSET + 2, 17), self._title(path), TITLE_SIZE, Role.BLOCK)

    def _wires(self, painted: Sequence[Painted]) -> Iterator[Shape]:
        """Each carried signal runs along its line of tiles, and back under it to the start of the next."""
        segments: dict[int, list[Segment]] = defaultdict(list)
        ends: dict[int, Point] = {}  # how far each signal has come
        for line in self.lines:
            passing = self._lanes([slot.tile for slot in line.slots])
            lanes = {signal: line.bottom + 2 * GRID * (lane + 1) for lane, signal in enumerate(passing)}
            for before, slot in zip([None, *line.slots], line.slots, strict=False):
                entries = {signal: at + slot.origin for signal, at in painted[slot.tile].entries.items()}
                stops = {
                    signal: [entries[signal].imag] if signal in entries else []
                    for signal in self.carried[slot.tile]
                }
                for signal in stops.keys() & set(self.carried[slot.tile + 1]):
                    stops[signal].append(lanes[signal])
                if before is None:
                    _come_down(stops, slot.left, ends, segments)
                else:
                    _cross(stops, before.right, slot.left, ends, segments)
                for signal in stops:
                    if signal in entries:
                        tip = entries[signal]
                        segments[signal].append((complex(slot.left, tip.imag), tip - ARROW_LENGTH / 2))
                        yield Outline(closed_curve(arrowhead(tip, 1, ARROW_LENGTH)), Role.CARRIED, signal)
                    ends[signal] = complex(slot.left, lanes.get(signal, 0))
                ends |= {signal: at + slot.origin for signal, at in painted[slot.tile].exits.items()}
            last = line.slots[-1]
            leaving = sorted(self.carried[last.tile + 1], key=lambda signal: -ends[signal].imag)
            for turn, signal in enumerate(leaving, 1):
                x = last.right + TRACK_PITCH * (turn + 0.5)
                corner = complex(x, line.bottom + 2 * GRID * (len(lanes) + turn) + GRID / 2)
                segments[signal] += pairwise([ends[signal], complex(x, ends[signal].imag), corner])
                ends[signal] = corner
        for signal, found in segments.items():
            yield from joined(found, Role.CARRIED, signal)


def _cross(
    stops: Mapping[int, list[float]],
    left: float,
    right: float,
    ends: Mapping[int, Point],
    segments: dict[int, list[Segment]],
) -> None:
    """Wire the gutter between two tiles."""
    for signal in stops:
        segments[signal].append((ends[signal], complex(left, ends[signal].imag)))
    route(Net(signal, ends[signal].imag, tuple(ys)) for signal, ys in stops.items()).wire(
        left, right, segments
    )


def _come_down(
    stops: Mapping[int, list[float]],
    right: float,
    ends: Mapping[int, Point],
    segments: dict[int, list[Segment]],
) -> None:
    """Wire the margin before the first tile of a line."""
    for turn, signal in enumerate(sorted(stops, key=lambda signal: -ends[signal].imag), 1):
        x = right - TRACK_PITCH * (turn + 0.5)
        heights = [ends[signal].imag, *sorted(stops[signal])]
        segments[signal] += pairwise([ends[signal], *(complex(x, y) for y in heights)])
        segments[signal] += [(complex(x, y), complex(right, y)) for y in stops[signal]]


def _prefixes(tile: Tile) -> list[BlockPath]:
    return [tile.panel.path[: depth + 1] for depth in range(len(tile.panel.path))]


def _carried(tiles: Sequence[Tile]) -> list[list[int]]:
    """For the cut before each tile and after the last, the signals whose wires cross it."""
    made_in = {port.signal: index for index, tile in enumerate(tiles) for port in tile.panel.exits}
    last_read = {port.signal: index for index, tile in enumerate(tiles) for port in tile.panel.entries}
    carried: list[list[int]] = [[] for _ in range(len(tiles) + 1)]
    for signal, last in last_read.items():
        if signal >= tiles[0].input_count:
            for cut in range(made_in[signal] + 1, last + 1):
                carried[cut].append(signal)
    return carried if max(map(len, carried)) <= MOST_CARRIED else [[] for _ in carried]
