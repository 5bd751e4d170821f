"""A picture as plain shapes at fixed positions. Each shape says what it is; `style` says how that looks."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from itertools import chain
from typing import NamedTuple

from nandnet.drawing.geometry import Point, Points, arrowhead, closed_curve, curve_through, unit
from nandnet.drawing.lettering import text_width

DOT_RADIUS = 3.0
ARROW_LENGTH = 11.0
SLIDE_SHAPE = 16 / 9
PANEL_MARGIN, PANEL_GAP = 16, 44


class Role(StrEnum):
    WIRE = auto()
    PARALLEL = auto()  # one of the edges that merging will add up
    MERGED = auto()
    CARRIED = auto()  # a signal on its way from one panel to another
    GATE = auto()
    NEURON = auto()
    INPUT = auto()
    BLOCK = auto()
    NAME = auto()
    VALUE = auto()  # an input's value
    OUTPUT = auto()
    BIAS = auto()
    SUM = auto()
    MARK = auto()  # small print in a gate symbol
    CAPTION = auto()
    SUSPECT = auto()  # the ring round a gate that may be at fault
    BLANK = auto()  # a box to write an answer in
    CELL = auto()  # a value in a Karnaugh map
    LOOP_TEXT = auto()  # the terms and neurons that its loops become
    LOOP_1 = auto()  # a loop and its tags, in each of six colours
    LOOP_2 = auto()
    LOOP_3 = auto()
    LOOP_4 = auto()
    LOOP_5 = auto()
    LOOP_6 = auto()
    AXIS = auto()
    REGION = auto()  # of the plane, where an output fires
    BOUNDARY = auto()
    LINE = auto()  # where one neuron's sum is 0
    FIRING = auto()  # a point of the plane
    SILENT = auto()


class Stroke(NamedTuple):
    """An open cubic curve that carries a signal."""

    points: Points
    role: Role
    signal: int | None
    is_dashed: bool = False


class Outline(NamedTuple):
    """A closed cubic curve. With the role of a wire, it is an arrowhead."""

    points: Points
    role: Role
    signal: int | None = None


class Disc(NamedTuple):
    """With the role of a wire, it is a junction."""

    centre: Point
    radius: float
    role: Role
    signal: int


class Label(NamedTuple):
    """With the role of a wire, it is the weight with which `reader` reads `signal`."""

    centre: Point
    text: str
    size: float
    role: Role
    signal: int | None = None
    reader: int | None = None
    strand: int = 0  # which of several parallel edges
    is_flush_left: bool = False  # in a narrower font, it keeps its start rather than its centre

    @property
    def width(self) -> float:
        return text_width(self.text, self.size)


Shape = Stroke | Outline | Disc | Label


@dataclass(frozen=True)
class Scene:
    """`values` has a bit for each signal where the picture shows one row, and is None otherwise."""

    width: float
    height: float
    shapes: tuple[Shape, ...]
    values: Sequence[int] | None = None
    theme: str = "light"

    def value_of(self, signal: int | None) -> int | None:
        return None if self.values is None or signal is None else self.values[signal]


def moved(shapes: Iterable[Shape], by: Point) -> Iterator[Shape]:
    for shape in shapes:
        if isinstance(shape, Stroke | Outline):
            yield shape._replace(points=tuple([point + by for point in shape.points]))
        else:
            yield shape._replace(centre=shape.centre + by)


def bounds(shapes: Iterable[Shape]) -> tuple[Point, Point]:
    """The top left and bottom right corners of a box round the shapes."""
    points: list[Point] = []
    for shape in shapes:
        if isinstance(shape, Stroke | Outline):
            points += shape.points
        else:
            half = (
                shape.radius * (1 + 1j) if isinstance(shape, Disc) else complex(shape.width, shape.size) / 2
            )
            points += [shape.centre - half, shape.centre + half]
    xs, ys = [point.real for point in points], [point.imag for point in points]
    return complex(min(xs), min(ys)), complex(max(xs), max(ys))


def side_by_side(panels: Sequence[Sequence[Shape]]) -> Scene:
    """Panels with their origins in line, in as many columns as make them largest on a slide."""
    boxes = [*map(bounds, panels)]

    def offsets(groups: Iterable[Sequence[tuple[Point, Point]]], axis: Point) -> tuple[list[float], int]:
        """Where the origin of each row or column goes, and the length of them all."""
        places, reached = [], PANEL_MARGIN
        for group in groups:
            ends = [(corner / axis).real for box in group for corner in box]
            places.append(reached - min(ends))
            reached += math.ceil(max(ends) - min(ends)) + PANEL_GAP
        return places, reached - PANEL_GAP + PANEL_MARGIN

    def scene(across: int) -> Scene:
        xs, width = offsets((boxes[at::across] for at in range(across)), 1)
        ys, height = offsets((boxes[at : at + across] for at in range(0, len(boxes), across)), 1j)
        placed = (moved(each, complex(xs[at % across], ys[at // across])) for at, each in enumerate(panels))
        return Scene(width, height, tuple(chain.from_iterable(placed)))

    scenes = map(scene, range(1, len(panels) + 1))
    return min(scenes, key=lambda each: max(each.width, each.height * SLIDE_SHAPE))


def label_from(left: Point, text: str, size: float, role: Role, signal: int | None = None) -> Label:
    """A label that starts at this point."""
    return Label(left + text_width(text, size) / 2, text, size, role, signal, is_flush_left=True)


def arrow(
    points: Sequence[Point], role: Role, signal: int, head: float = ARROW_LENGTH, rounding: float = 0
) -> tuple[Stroke, Outline]:
    """A polyline with an arrowhead. The line stops inside the head, which keeps the tip sharp."""
    *rest, before, tip = points
    direction, overlap = unit(tip - before), min(0.8 * head, 0.9 * abs(tip - before))
    line = curve_through([*rest, before, tip - direction * overlap], rounding)
    return Stroke(line, role, signal), Outline(closed_curve(arrowhead(tip, direction, head)), role, signal)
