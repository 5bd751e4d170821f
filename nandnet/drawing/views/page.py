"""Tiles in lines, like words on a page, with boxes round the blocks and a caption below."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise

from nandnet.drawing.geometry import rectangle
from nandnet.drawing.layout.placement import GRID
from nandnet.drawing.lettering import text_width, visible
from nandnet.drawing.scene import SLIDE_SHAPE, Outline, Role, Scene, Shape, label_from, moved
from nandnet.drawing.views.carries import Carries, Line, Slot
from nandnet.drawing.views.feedback import Feedback
from nandnet.drawing.views.tile import Row, Tile, View
from nandnet.ir.function import BlockPath

MARGIN = 14
INSET = 10  # from a box to what it holds
TITLE_ROOM = 30
TITLE_SIZE = 17
GUTTER = 24
LINE_GAP = 30
CAPTION_SIZE = 20
COMFORTABLE_WIDTH = 1100  # a page this wide is easy to read on a slide
SPLIT_BLOCK_COST = 1.2
LINE_COST = 1.02


class Page:
    def __init__(
        self,
        tiles: Sequence[Tile],
        titles: Mapping[BlockPath, str],
        captions: Mapping[View, str],
        feedback: Feedback,
    ) -> None:
        """A machine has only one tile."""
        self.tiles, self.titles, self.captions, self.feedback = tiles, titles, captions, feedback
        self.carries = Carries(tiles)
        self.tile_widths = [self._width_with_titles(tile) for tile in tiles]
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
        shapes += self.carries.wires(self.lines, painted)
        if self.feedback.room:
            loops = self.feedback.shapes(painted[0], complex(self.tiles[0].width, self.tiles[0].height), view)
            shapes += moved(loops, self.lines[0].slots[0].origin)
        if caption := self.captions[view]:
            left = (self.width - text_width(caption, self.caption_size)) / 2
            y = self.height - MARGIN - self.caption_size / 2
            shapes.append(label_from(complex(left, y), caption, self.caption_size, Role.CAPTION))
        values = row.values if row else None
        return Scene(math.ceil(self.width), math.ceil(self.height), tuple(shapes), values)

    def _title(self, path: BlockPath) -> str:
        return visible(self.titles.get(path, path[-1]))

    def _width_with_titles(self, tile: Tile) -> float:
        titles = (text_width(self._title(path), TITLE_SIZE) + INSET for path in _prefixes(tile))
        return max([tile.width, *titles])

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

    def _lines(self, breaks: Sequence[range]) -> list[Line]:
        lines, top = [], float(MARGIN)
        left_margin = MARGIN + self.feedback.room.real
        left_margin += max(self.carries.gutter(indices.start) for indices in breaks)
        for indices in breaks:
            depth = max(len(self.tiles[index].panel.path) for index in indices)
            height = max(self.tiles[index].height for index in indices)
            slots, x = [], left_margin
            for index in indices:
                opened = len(self.tiles[index].panel.path) - self._shared_depth(index, indices)
                closed = len(self.tiles[index].panel.path) - self._shared_depth(index + 1, indices)
                y = top + TITLE_ROOM * depth + (height - self.tiles[index].height) // (2 * GRID) * GRID
                right = x + INSET * (opened + closed) + self.tile_widths[index]
                slots.append(Slot(index, complex(x + INSET * opened, y), x, right))
                x = right + GUTTER + self.carries.gutter(index + 1)
            lines.append(Line(slots, top, top + height + (TITLE_ROOM + INSET) * depth))
            top = lines[-1].bottom + self.carries.room_below(lines[-1]) + LINE_GAP
        return lines

    def _shared_depth(self, index: int, line: range) -> int:
        """How many boxes hold both this tile and the one before it in the line."""
        if index - 1 not in line or index not in line:
            return 0
        return len(set(_prefixes(self.tiles[index - 1])) & set(_prefixes(self.tiles[index])))

    def _size(self, lines: Sequence[Line]) -> tuple[float, float]:
        right = max(line.slots[-1].right + self.carries.gutter(line.slots[-1].tile + 1) for line in lines)
        bottom = lines[-1].bottom + self.carries.room_below(lines[-1])
        return right + self.feedback.room.real + MARGIN, bottom + self.feedback.room.imag + MARGIN

    def _badness(self, lines: Sequence[Line]) -> float:
        """How far the page must shrink to fit a slide. Breaking a line has to be worth it."""
        width, height = self._size(lines)
        every = range(len(self.tiles))
        splits_a_block = any(self._shared_depth(line.slots[0].tile, every) for line in lines)
        shrinking = max(width, height * SLIDE_SHAPE, COMFORTABLE_WIDTH)
        return shrinking * (SPLIT_BLOCK_COST if splits_a_block else 1) * LINE_COST ** min(len(lines), 9)

    def _boxes(self, line: Line) -> Iterator[Shape]:
        paths = {slot.tile: self.tiles[slot.tile].panel.path for slot in line.slots}
        for depth in range(1, 1 + max(map(len, paths.values()))):
            for path, run in groupby(line.slots, key=lambda slot: paths[slot.tile][:depth]):
                if len(path) < depth:
                    continue
                slots = list(run)
                first, last = slots[0], slots[-1]
                before, after = (INSET * (len(paths[slot.tile]) - depth + 1) for slot in (first, last))
                right = last.origin.real + self.tile_widths[last.tile] + after
                corner = complex(first.origin.real - before, line.top + TITLE_ROOM * (depth - 1))
                opposite = complex(right, line.bottom - INSET * (depth - 1))
                yield Outline(rectangle(corner, opposite, 6), Role.BLOCK)
                yield label_from(corner + complex(INSET + 2, 17), self._title(path), TITLE_SIZE, Role.BLOCK)


def _prefixes(tile: Tile) -> list[BlockPath]:
    return [tile.panel.path[: depth + 1] for depth in range(len(tile.panel.path))]
