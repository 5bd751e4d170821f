"""The author's names for inner signals, each in a clear spot beside its gate or neuron."""

from __future__ import annotations

import cmath
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from nandnet.drawing.geometry import Point, Points
from nandnet.drawing.lettering import text_width
from nandnet.drawing.scene import Disc, Label, Outline, Role, Shape
from nandnet.drawing.views.weight_labels import gaps_between

TAG_SIZES = (13, 11)  # the smaller one is for a tight spot
TAG_ROOM = 10  # what a named node adds to its reach
MIN_GAP = 3.0
GOOD_GAP = 4.0
OVERHANG = 8  # how far a name may stand above or below its tile

_OCTAGON = [cmath.rect(1.08, cmath.pi * (corner + 0.5) / 4) for corner in range(9)]


def is_tag(shape: Shape) -> bool:
    return isinstance(shape, Label) and shape.role is Role.MARK and shape.signal is not None


def tags(names: Mapping[int, str], shapes: Sequence[Shape], size: Point) -> Iterator[Label]:
    """A name that has no clear spot in a tile of this size is left out: it must never hide a number."""
    if not names:
        return
    bodies = [each for each in shapes if isinstance(each, Disc | Outline)]
    body_of = {each.signal: each for each in reversed(bodies) if each.role in (Role.GATE, Role.NEURON)}
    lines = [_frame(size / 2, size / 2 + OVERHANG * 1j), *map(_hull, shapes)]
    segments = _segments(lines)
    for signal, name in names.items():
        for lettering in TAG_SIZES:
            half = complex(text_width(name, lettering), lettering) / 2
            spots = _spots(body_of[signal], half, size.imag / 2)
            apart, room = segments.real - spots[0].real, 2 * half.real + GOOD_GAP
            is_near = (apart < room).any(axis=1) & (apart > -room).any(axis=1)
            gaps = gaps_between(spots, half, *segments[is_near].T).min(axis=1, initial=GOOD_GAP)
            if gaps.max() >= MIN_GAP:
                label = Label(complex(spots[gaps.argmax()]), name, lettering, Role.MARK, signal)
                segments = np.vstack([segments, _segments([_hull(label)])])
                yield label
                break


def _spots(body: Disc | Outline, half: Point, middle: float) -> np.ndarray:
    """Above or below the node, and then a little to either side. A neuron prefers the outside."""
    points = np.array(_hull(body))
    x, air = (points.real.min() + points.real.max()) / 2, half.imag + GOOD_GAP + 0.1
    levels = (points.imag.min() - air, points.imag.max() + air)
    if isinstance(body, Disc) and body.centre.imag > middle:
        levels = levels[::-1]
    return np.array([complex(x + side * half.real, y) for side in (0, 0.4, -0.4, 0.8, -0.8) for y in levels])


def _hull(shape: Shape) -> Points:
    """A polyline round or along a shape. A curve stays close to its control points."""
    if isinstance(shape, Label):
        return _frame(shape.centre, complex(shape.width, shape.size) / 2)
    if isinstance(shape, Disc):
        return tuple([shape.centre + shape.radius * corner for corner in _OCTAGON])
    return shape.points


def _frame(centre: Point, half: Point) -> Points:
    return tuple([centre + corner for corner in (half, -half.conjugate(), -half, half.conjugate(), half)])


def _segments(lines: Sequence[Points]) -> np.ndarray:
    starts = np.array([point for line in lines for point in line[:-1]])
    ends = np.array([point for line in lines for point in line[1:]])
    return np.column_stack([starts, ends]).compress(starts != ends, axis=0)
