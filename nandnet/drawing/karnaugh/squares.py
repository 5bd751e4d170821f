"""One map's squares, with their Gray-coded headings and the loops round them.

Up to four inputs make one sheet of squares. A fifth and a sixth, which are the first, choose among sheets.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count, pairwise, product
from typing import NamedTuple

import numpy as np

from nandnet.drawing.geometry import Point, closed_curve, curve_through
from nandnet.drawing.karnaugh.loops import Loop, Map
from nandnet.drawing.lettering import text_width
from nandnet.drawing.scene import Disc, Label, Role, Shape, Stroke, moved
from nandnet.jobs.simplification import Term

COLOURS = (Role.LOOP_1, Role.LOOP_2, Role.LOOP_3, Role.LOOP_4, Role.LOOP_5, Role.LOOP_6)
GRAY_CODES = {0: [""], 1: ["0", "1"], 2: ["00", "01", "11", "10"]}

VALUE_SIZE, TEXT_SIZE, TAG_SIZE = 22, 18, 12
MIN_SQUARE = 64
CLEAR_MIDDLE = 44  # of a square, inside its innermost loop
INSET = 6  # from a square's side to a loop, and from one loop to the next
OVERHANG = 12  # of a loop that goes on at the opposite edge
ROUNDING = 14
TAG_RADIUS = 9
SHEET_GAP = 36


class Span(NamedTuple):
    """A loop's reach along one axis. An open end goes on at the opposite edge."""

    start: float
    stop: float
    opens_start: bool = False
    opens_stop: bool = False


def colour_of(loop: Loop, chart: Map) -> Role:
    return COLOURS[chart.loops.index(loop) % len(COLOURS)]


def square_side(charts: Sequence[Map]) -> int:
    """One size for all, with room for the most loops that any square has."""
    deepest = max((inset for chart in charts for inset in _insets(chart.loops)), default=0)
    return max(MIN_SQUARE, CLEAR_MIDDLE + 2 * deepest)


def tag(loop: Loop, colour: Role, centre: Point) -> list[Shape]:
    size = TAG_SIZE * min(1, 1.8 / len(str(loop.number)))
    return [
        Disc(centre, TAG_RADIUS, colour, loop.number),
        Label(centre, str(loop.number), size, colour, loop.number),
    ]


class Squares:
    def __init__(self, chart: Map, side: int) -> None:
        self.chart, self.shown, inputs = chart, chart.shown, chart.inputs
        self.outer, inner = inputs[:-4], inputs[-4:]
        self.down, self.across = inner[: len(inner) // 2], inner[len(inner) // 2 :]
        self.insets = _insets(chart.loops)
        self.side = side
        self.extent = self.side * complex(1 << len(self.across), 1 << len(self.down))

    def shapes(self) -> Iterator[Shape]:
        """The first sheet's squares start at 0. Sheets that differ in one input are neighbours."""
        left = text_width(self._heading(self.down), TEXT_SIZE) + 4 * TEXT_SIZE
        pitch = self.extent + complex(left, 5 * TEXT_SIZE) + SHEET_GAP * (1 + 1j)
        for number, bits in enumerate(product("01", repeat=len(self.outer))):
            corner = complex(number % 2 * pitch.real, number // 2 * pitch.imag)
            yield from moved([*self._sheet("".join(bits)), *self._loops("".join(bits))], corner)

    def _heading(self, names: Sequence[str]) -> str:
        return " ".join(self.shown[name] for name in names)

    def _sheet(self, outer: str) -> Iterator[Shape]:
        side, width, height = self.side, self.extent.real, self.extent.imag
        rows, columns = GRAY_CODES[len(self.down)], GRAY_CODES[len(self.across)]
        rules = [(at * side + 0j, at * side + height * 1j) for at in range(len(columns) + 1)]
        rules += [(at * side * 1j, at * side * 1j + width) for at in range(len(rows) + 1)]
        yield from (Stroke(curve_through(ends), Role.BLOCK, None) for ends in rules)
        for (y, row), (x, column) in product(enumerate(rows), enumerate(columns)):
            value = self.chart.column[int(outer + row + column, 2)].replace("-", "X")
            yield Label(side * complex(x + 0.5, y + 0.5), value, VALUE_SIZE, Role.CELL)
        near, down = OVERHANG + TEXT_SIZE * 0.8, self._heading(self.down)
        texts = [(complex(side * (x + 0.5), -near), code) for x, code in enumerate(columns)]
        texts += [(complex(-near, side * (y + 0.5)), code) for y, code in enumerate(rows)]
        texts += [(complex(width / 2, -near - 1.3 * TEXT_SIZE), self._heading(self.across))]
        texts += [(complex(-near - 1.2 * TEXT_SIZE - text_width(down, TEXT_SIZE) / 2, height / 2), down)]
        if outer:
            values = (f"{self.shown[name]} = {bit}" for name, bit in zip(self.outer, outer, strict=True))
            texts += [(complex(width / 2, height + near), ", ".join(values))]
        yield from (Label(centre, text, TEXT_SIZE, Role.NAME) for centre, text in texts)

    def _loops(self, outer: str) -> Iterator[Shape]:
        """Each piece of a loop has the loop's tag."""
        pieces = [
            (loop, _corners(across, down))
            for loop, inset in zip(self.chart.loops, self.insets, strict=True)
            if _agrees(loop.term, self.outer, outer)
            for across in self._spans(loop.term, self.across, inset)
            for down in self._spans(loop.term, self.down, inset)
        ]
        lines = [_along(corners) for _, corners in pieces]
        tags: list[Point] = []
        for index, (loop, corners) in enumerate(pieces):
            is_closed = corners[0] == corners[-1]
            curve = closed_curve(corners[1:], ROUNDING) if is_closed else curve_through(corners, ROUNDING)
            colour = colour_of(loop, self.chart)
            yield Stroke(curve, colour, loop.number)
            others = [point for line in lines[:index] + lines[index + 1 :] for point in line]
            ends = [] if is_closed else [corners[0], corners[-1]]
            tags.append(self._clearest(_along(corners, ROUNDING * 0.75), others, tags + ends))
            yield from tag(loop, colour, tags[-1])

    def _spans(self, term: Term, names: Sequence[str], inset: float) -> list[Span]:
        codes = GRAY_CODES[len(names)]
        places = [at for at, code in enumerate(codes) if _agrees(term, names, code)]
        if places == [0, 3]:
            first = Span(-OVERHANG, self.side - inset, opens_start=True)
            return [first, Span(3 * self.side + inset, 4 * self.side + OVERHANG, opens_stop=True)]
        return [Span(places[0] * self.side + inset, (places[-1] + 1) * self.side - inset)]

    def _clearest(self, places: list[Point], lines: list[Point], kept_clear: list[Point]) -> Point:
        """A tag keeps off other tags, its loop's open ends and the values, and then off other loops."""
        spots = np.array(places)

        def room(obstacles: list[Point], enough: float) -> np.ndarray:
            return np.asarray(abs(spots[:, None] - np.array(obstacles, complex)).min(axis=1, initial=enough))

        middles = [self.side * complex(x + 0.5, y + 0.5) for x, y in product(range(4), repeat=2)]
        score = room(kept_clear, OVERHANG + TAG_RADIUS + INSET) + room(middles, TAG_RADIUS + VALUE_SIZE * 0.7)
        return places[int(np.argmax(10 * score + room(lines, 2 * TAG_RADIUS)))]


def _agrees(term: Term, names: Sequence[str], code: str) -> bool:
    return all(term.get(name, int(bit)) == int(bit) for name, bit in zip(names, code, strict=True))


def _insets(loops: Sequence[Loop]) -> list[int]:
    """Loops that share a square run at different distances from its sides. Larger ones are outside."""
    insets: dict[int, int] = {}
    for index, loop in sorted(enumerate(loops), key=lambda each: len(each[1].term)):
        taken = {
            inset
            for other, inset in insets.items()
            if all(loops[other].term.get(name, bit) == bit for name, bit in loop.term.items())
        }
        insets[index] = next(inset for inset in count(INSET, INSET) if inset not in taken)
    return [insets[index] for index in range(len(loops))]


def _corners(across: Span, down: Span) -> list[Point]:
    """A rectangle's polyline, clockwise and without its open sides. A closed one ends where it starts."""
    corners = [complex(x, down.start) for x in across[:2]] + [complex(x, down.stop) for x in across[1::-1]]
    is_open = [down.opens_start, across.opens_stop, down.opens_stop, across.opens_start]
    first = next((side for side in range(4) if is_open[side - 1] and not is_open[side]), 0)
    return [corners[(first + step) % 4] for step in range(is_open.count(False) + 1)]


def _along(corners: Sequence[Point], margin: float = 0) -> list[Point]:
    """Points close together on a polyline, up to this far from its corners."""
    return [
        start + (end - start) * distance / abs(end - start)
        for start, end in pairwise(corners)
        for distance in np.arange(margin, abs(end - start) - margin + 0.01, 3).tolist()
    ]
