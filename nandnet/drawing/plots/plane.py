"""The plane of two inputs with the region where an output fires, and the plane of two hidden neurons."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nandnet.drawing.geometry import Point, closed_curve, rectangle, unit, without_straight_joints
from nandnet.drawing.lettering import text_width, typeset_names, visible
from nandnet.drawing.plots.chart import SIDE, TEXT_SIZE, Axis, Chart
from nandnet.drawing.plots.regions import Unit, Units, frame, region, signals, split
from nandnet.drawing.scene import Disc, Label, Outline, Role, Shape, Stroke, arrow

MAX_LINES = 8
MAX_NAMED_ROWS = 4
MAX_COURSE_POINTS = 50  # more would hide the earlier boundaries
MAX_POINTS = 1000  # beyond this, points that would overlap are drawn once
RADIUS, MIN_RADIUS = 8.0, 2.0
POINTER = 20  # the length of the arrow to a line's firing side
ROOM = 14  # round a label; more than this makes a place no better


class Examples(NamedTuple):
    points: NDArray[Any]  # shape (rows, 2)
    fires: NDArray[np.bool_]
    is_wrong: NDArray[np.bool_]
    classes: tuple[str, str] = ("0", "1")


def planes(
    inputs: Sequence[str], output: str, units: Units, examples: Examples, title: str
) -> list[list[Shape]]:
    """The inputs' plane, and the hidden one if the output reads just two neurons."""
    shown = typeset_names([*inputs, output, *(each.name for each in units)])
    units = [each._replace(name=shown[each.name]) for each in units]
    first = Plane(title, [shown[name] for name in inputs], examples)
    first.add_key(shown[output])
    last, points = units[-1], examples.points
    if len(last.weights) != 2 or min(last.weights) < 2:
        return [first.showing(units)]
    row_names = []
    if len(points) <= MAX_NAMED_ROWS and _is_binary(points):
        row_names = [f"{x:.0f}{y:.0f}" for x, y in points]
        points = np.array([[Fraction(x), Fraction(y)] for x, y in points.tolist()])  # z = 0 must stay 0
    hidden, values = sorted(last.weights), signals(units, *points.T)
    mapped = examples._replace(points=np.column_stack([values[at] for at in hidden]).astype(float))
    second = Plane(f"{shown[output]} from its hidden neurons", [units[at - 2].name for at in hidden], mapped)
    alone = last._replace(weights={at: last.weights[source] for at, source in enumerate(hidden)})
    return [first.showing(units, row_names), second.showing([alone], row_names)]


class Plane:
    """A chart that remembers what is on it, so that labels find free places."""

    def __init__(self, title: str, names: Sequence[str], examples: Examples) -> None:
        xs, ys = examples.points.T
        self.chart = Chart(title, _axis(names[0], xs), _axis(names[1], ys))
        self.examples, self.places = examples, np.array(self.chart.at(xs, ys))
        self.radius = float(np.clip(45 / max(1, len(xs)) ** 0.5, MIN_RADIUS, RADIUS))
        self._taken: list[Point] = []

    def showing(self, units: Units, row_names: Sequence[str] = ()) -> list[Shape]:
        """The region, the points, and the line of each neuron that reads only the two axes."""
        first_layer = [each for each in units if max(each.weights, default=2) < 2]
        lines = {each.name: self._line_of(each) for each in first_layer if len(first_layer) <= MAX_LINES}
        for line in filter(None, lines.values()):
            self._draw(line, Role.LINE, is_dashed=True)
        polygons, borders = region(units, self.chart.x, self.chart.y)
        for corners in map(self._places, polygons):
            if len(corners) > 2 and corners[0] != corners[-1]:
                self.chart.shapes.append(Outline(closed_curve(corners), Role.REGION))
        for border in borders:
            self._draw(self._places(border), Role.BOUNDARY)
        self._mark_points()
        self._name_rows(row_names)
        for name, line in lines.items():
            if len(line) == 2:
                others = [_along(each) for each in lines.values() if each and each is not line]
                self._name_line(name, line, np.concatenate([self.places[:MAX_POINTS], *others]))
        return self.chart.shapes

    def showing_course(self, moments: Mapping[int, Units]) -> list[Shape]:
        """The boundary at each of these moments, with its number. The last stands out."""
        roles = dict.fromkeys(moments, Role.AXIS) | {max(moments): Role.BOUNDARY}
        drawn = {
            when: [
                self._draw(self._places(border), roles[when])
                for border in region(units, self.chart.x, self.chart.y).borders
            ]
            for when, units in moments.items()
        }
        if len(self.places) <= MAX_COURSE_POINTS:
            self._mark_points()
        for when, lines in drawn.items():
            steps = [(a, b) for line in lines for a, b in pairwise(line) if a != b]
            if spots := [(a, unit(b - a) * side) for a, b in steps for side in (1j, -1j)]:
                self._label(f"{when:,}", roles[when], spots, 4, ignored=[*chain(*lines)])
        return self.chart.shapes

    def _places(self, corners: Any) -> list[Point]:
        return without_straight_joints(self.chart.at(*np.transpose(corners)))

    def _draw(self, line: list[Point], role: Role, is_dashed: bool = False) -> list[Point]:
        """Returns the points along it that are now taken."""
        self.chart.line(line, role, is_dashed)
        self._taken += (along := _along(line))
        return along

    def _line_of(self, neuron: Unit) -> list[Point]:
        """Its ends, such that the neuron fires on its left, if it is in the frame."""
        p, q, r = neuron.plane
        above, _ = split(frame(self.chart.x, self.chart.y), neuron.plane)
        sides = pairwise(above + above[:1])
        return next(
            (self._places(ends) for ends in sides if all(p * x + q * y + r == 0 for x, y in ends)), []
        )

    def _mark_points(self) -> None:
        _, fires, is_wrong, _ = self.examples
        cells = np.round(self.places / (3 * self.radius if len(self.places) > MAX_POINTS else 0.01))
        kinds = np.column_stack([cells.real, cells.imag, fires, is_wrong])
        for at in np.unique(kinds, axis=0, return_index=True)[1]:
            place = complex(self.places[at])
            self.chart.shapes.append(_marker(place, self.radius, fires[at]))
            self.chart.shapes += [_ring(place, 1.7 * self.radius)] if is_wrong[at] else []
            self._taken += [place + self.radius * side for side in (1, 1j, -1, -1j)]

    def add_key(self, output: str) -> None:
        key, classes = self.chart.key, [*map(visible, self.examples.classes)]
        is_plain = classes == ["0", "1"]
        for value, name in enumerate(classes):
            key(f"{output} = {name}" if is_plain else name, _marker(0j, 6, value))
        key("fires" if is_plain else f"predicts {classes[1]}", Outline(_square(0j, RADIUS), Role.REGION))
        if self.examples.is_wrong.any():
            key("wrong", _ring(0j, RADIUS))
        if len(self.places) > MAX_POINTS:
            key(f"{len(self.places):,} points, thinned where they overlap")

    def _name_rows(self, names: Sequence[str]) -> None:
        """Rows that fall together are named together."""
        groups: dict[Point, list[str]] = {}
        for name, place in zip(names, self.places.tolist(), strict=False):
            groups.setdefault(next((at for at in groups if abs(at - place) < RADIUS), place), []).append(name)
        sides = [unit(side) for side in (-1j, 1j, 1, -1, 1 - 1j, -1 - 1j, 1 + 1j, -1 + 1j)]
        for place, together in groups.items():
            spots = [(place, side) for side in sides]
            self._label(", ".join(together), Role.NAME, spots, RADIUS + 6, enough=5)

    def _name_line(self, name: str, line: list[Point], others: NDArray[Any]) -> None:
        """The arrow starts clear of the other lines and points, so that it is plain whose it is."""
        start, end = line
        side = unit(end - start) * -1j
        feet = sorted(_along(line), key=lambda at: abs(at - (0.8 * start + 0.2 * end)))
        feet = [at for at in feet if abs(others - at).min() > POINTER] or feet
        foot = self._label(name, Role.LINE, [(at, side) for at in feet], POINTER + 3)
        self.chart.shapes += arrow([foot, foot + POINTER * side], Role.LINE, 0, head=8)
        self._taken += _along([foot, foot + POINTER * side])

    def _label(
        self,
        text: str,
        role: Role,
        spots: Iterable[tuple[Point, Point]],
        distance: float,
        enough: float = ROOM,
        ignored: Sequence[Point] = (),
    ) -> Point:
        """Write beside the first of the roomiest spots, each a point and a direction. Returns that point."""
        half, taken = complex(text_width(text, TEXT_SIZE), TEXT_SIZE) / 2, np.setdiff1d(self._taken, ignored)

        def centre(foot: Point, side: Point) -> Point:
            return foot + side * (distance + abs(side.real) * half.real + abs(side.imag) * half.imag)

        def room(spot: tuple[Point, Point]) -> float:
            at = centre(*spot)
            gaps = np.maximum(abs(taken.real - at.real) - half.real, abs(taken.imag - at.imag) - half.imag)
            to_frame = min(min(at.real, SIDE - at.real) - half.real, min(at.imag, SIDE - at.imag) - half.imag)
            return float(min(gaps.min(initial=enough), 2 * to_frame))

        foot, side = max(spots, key=room)
        at = centre(foot, side)
        self.chart.shapes.append(Label(at, text, TEXT_SIZE, role))
        self._taken += _along([at - half, at - half.conjugate(), at + half, at + half.conjugate(), at - half])
        return foot


def _is_binary(values: NDArray[Any]) -> bool:
    return bool(((values == 0) | (values == 1)).all())


def _axis(name: str, values: NDArray[Any]) -> Axis:
    if _is_binary(values):
        return Axis(name, -0.5, 1.5, is_whole=True)
    low, high = float(values.min()), float(values.max())
    margin = max((high - low) * (0.3 if len(values) <= MAX_NAMED_ROWS else 0.1), abs(high) * 1e-9)
    margin = margin if high > low else max(1, abs(high) / 10)
    return Axis(name, low - margin, high + margin)


def _along(line: Sequence[Point]) -> list[Point]:
    """Evenly spaced points of a polyline."""
    lengths = np.cumsum(np.abs(np.diff(line, prepend=line[0])))
    steps = np.linspace(0, lengths[-1], 2 + int(lengths[-1] / 4))
    return [*map(complex, np.interp(steps, lengths, np.array(line)))]


def _square(centre: Point, half: float, rounding: float = 0) -> tuple[Point, ...]:
    return rectangle(centre - half * (1 + 1j), centre + half * (1 + 1j), rounding)


def _marker(centre: Point, radius: float, fires: int) -> Shape:
    return (
        Disc(centre, radius, Role.FIRING, 0)
        if fires
        else Outline(_square(centre, 0.85 * radius), Role.SILENT)
    )


def _ring(centre: Point, radius: float) -> Stroke:
    return Stroke(_square(centre, radius, radius), Role.LINE, 0)
