"""A pair of axes and what is plotted on them, as shapes. Several such panels make a scene."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from nandnet.drawing.geometry import Point, curve_through, rectangle
from nandnet.drawing.lettering import text_width
from nandnet.drawing.scene import Label, Role, Shape, Stroke, label_from, moved

SIDE = 280
TITLE_SIZE, NAME_SIZE, TEXT_SIZE = 18, 17, 14
TICK, MARGIN = 5, 16


class Axis(NamedTuple):
    name: str
    low: float
    high: float
    is_whole: bool = False  # whether only whole numbers get a tick

    @property
    def ticks(self) -> list[float]:
        """Up to six round numbers."""
        least = max((self.high - self.low) / 5.5, 1 if self.is_whole else 0)
        step = next(s for each in (1, 2, 5, 10) if (s := each * 10 ** math.floor(math.log10(least))) >= least)
        return [n * step for n in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)]


class Chart:
    """The top left corner of the frame is at 0."""

    def __init__(self, title: str, x: Axis, y: Axis, height: float = SIDE) -> None:
        self.x, self.y, self.height = x, y, height
        self._key_at = complex(0, height + 66)
        self.shapes: list[Shape] = [
            Label(SIDE / 2 - 44j, title, TITLE_SIZE, Role.CAPTION),
            label_from(-TICK - 15j, y.name, NAME_SIZE, Role.NAME),
            Label(complex(SIDE / 2, height + 38), x.name, NAME_SIZE, Role.NAME),
            Stroke(rectangle(0j, complex(SIDE, height)), Role.AXIS, None),
        ]
        widest = max(text_width(_numeral(tick), TEXT_SIZE) for tick in x.ticks)
        for tick in x.ticks[:: math.ceil(len(x.ticks) * (widest + MARGIN) / SIDE)]:
            self._tick(self.at(tick, y.low), 1j, tick)
        for tick in y.ticks:
            self._tick(self.at(x.low, tick), -1, tick)

    def _tick(self, foot: Point, outwards: Point, value: float) -> None:
        text = _numeral(value)
        half = (TEXT_SIZE if outwards.imag else text_width(text, TEXT_SIZE)) / 2
        self.line([foot, foot + TICK * outwards], Role.AXIS)
        self.shapes.append(Label(foot + (2 * TICK + half) * outwards, text, TEXT_SIZE, Role.AXIS))

    def at(self, x: Any, y: Any) -> Any:
        """The place of a pair of values, or the places of a pair of arrays."""
        across = (np.asarray(x, float) - self.x.low) / (self.x.high - self.x.low)
        down = (self.y.high - np.asarray(y, float)) / (self.y.high - self.y.low)
        return (SIDE * across + 1j * self.height * down).tolist()

    def line(self, points: Sequence[Point], role: Role, is_dashed: bool = False) -> None:
        self.shapes.append(Stroke(curve_through(points), role, None, is_dashed))

    def key(self, text: str, *sample: Shape) -> None:
        """An entry under the chart. The sample is drawn round 0."""
        width = 26 * bool(sample) + text_width(text, TEXT_SIZE)
        if self._key_at.real and self._key_at.real + width > SIDE + MARGIN:
            self._key_at = (self._key_at.imag + 24) * 1j
        words = label_from(26 * bool(sample), text, TEXT_SIZE, Role.CAPTION)
        self.shapes += moved([*moved(sample, 10), words], self._key_at)
        self._key_at += width + MARGIN

    def key_of_line(self, text: str, role: Role, is_dashed: bool = False) -> None:
        self.key(text, Stroke(curve_through([-10, 10]), role, None, is_dashed))


def _numeral(value: float) -> str:
    return f"{value:,.12g}".replace("-", "−")
