"""A picture as plain shapes at fixed positions. Each shape says what it is; `style` says how that looks."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import NamedTuple

from nandnet.drawing.geometry import Point, Points, arrowhead, closed_curve, curve_through, unit
from nandnet.drawing.lettering import text_width

DOT_RADIUS = 3.0
ARROW_LENGTH = 11.0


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
