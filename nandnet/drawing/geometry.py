"""Points, polylines and cubic curves. Lengths are in points, and y grows downwards."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise

# A point is x + yj, so that adding, scaling and turning are plain arithmetic.
Point = complex
Points = tuple[Point, ...]

ARC_PULL = 0.5523  # how far towards the corner the control points of a quarter circle lie


def unit(vector: Point) -> Point:
    return vector / abs(vector)


def line_to(start: Point, end: Point) -> Points:
    """The three points that continue a cubic curve in a straight line."""
    return start + (end - start) / 3, end + (start - end) / 3, end


def turn_to(start: Point, corner: Point, end: Point) -> Points:
    """The three points that continue a cubic curve round the inside of a corner."""
    return start + (corner - start) * ARC_PULL, end + (corner - end) * ARC_PULL, end


def curve_through(points: Sequence[Point], rounding: float = 0) -> Points:
    """A polyline as a cubic curve, with up to `rounding` cut from both sides of each corner."""
    points = without_straight_joints(points)
    curve = [points[0]]
    for before, corner, after in zip(points, points[1:], points[2:], strict=False):
        curve += _round_corner(curve[-1], before, corner, after, rounding)
    return (*curve, *line_to(curve[-1], points[-1]))


def closed_curve(corners: Sequence[Point], rounding: float = 0) -> Points:
    """A polygon as a cubic curve. It starts halfway along a side, where the seam does not show."""
    curve = [(corners[-1] + corners[0]) / 2]
    for before, corner, after in zip(
        [corners[-1], *corners], corners, [*corners[1:], corners[0]], strict=False
    ):
        curve += _round_corner(curve[-1], before, corner, after, rounding)
    return (*curve, *line_to(curve[-1], curve[0]))


def _round_corner(reached: Point, before: Point, corner: Point, after: Point, rounding: float) -> Points:
    cut = min(rounding, abs(corner - before) / 2, abs(after - corner) / 2)
    start, end = corner + cut * unit(before - corner), corner + cut * unit(after - corner)
    return line_to(reached, start) + (turn_to(start, corner, end) if cut else ())


def rectangle(top_left: Point, bottom_right: Point, rounding: float = 0) -> Points:
    left, top, right, bottom = top_left.real, top_left.imag, bottom_right.real, bottom_right.imag
    return closed_curve([top_left, complex(right, top), bottom_right, complex(left, bottom)], rounding)


def without_straight_joints(points: Sequence[Point]) -> list[Point]:
    kept = [points[0]]
    for point in points[1:]:
        if abs(point - kept[-1]) < 1e-6:
            continue
        if len(kept) > 1 and abs(unit(point - kept[-1]) - unit(kept[-1] - kept[-2])) < 1e-6:
            kept.pop()
        kept.append(point)
    return kept


def broken_at(points: Sequence[Point], centre: Point, half: Point) -> list[list[Point]]:
    """The two parts of a polyline on either side of a box whose centre lies on it, or else all of it."""
    for index, (start, end) in enumerate(pairwise(points), 1):
        direction = unit(end - start)
        seen = (centre - start) / direction
        if abs(seen.imag) < 0.5 and 0 < seen.real < abs(end - start):
            reach = direction / max(abs(direction.real) / half.real, abs(direction.imag) / half.imag)
            return [[*points[:index], centre - reach], [centre + reach, *points[index:]]]
    return [list(points)]


def parallel(points: Sequence[Point], distance: float) -> Points:
    """The polyline that runs beside this one: below it where it runs rightwards, for a positive distance."""
    points = without_straight_joints(points)
    normals = [unit(end - start) * 1j for start, end in pairwise(points)]
    mitres = [(a + b) / (1 + (a / b).real) for a, b in pairwise(normals)]
    shifts = [normals[0], *mitres, normals[-1]]
    return tuple(point + distance * shift for point, shift in zip(points, shifts, strict=True))


def circle_exit(inside: Point, outside: Point, centre: Point, radius: float) -> Point:
    """Where the line from a point inside a circle to a point outside it leaves the circle."""
    direction = unit(outside - inside)
    seen = (centre - inside) / direction
    return inside + direction * (seen.real + math.sqrt(max(0, radius**2 - seen.imag**2)))


def arrowhead(tip: Point, direction: Point, length: float) -> Points:
    return tip, tip - direction * length * (1 + 0.36j), tip - direction * length * (1 - 0.36j)
