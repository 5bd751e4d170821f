"""A machine's registers, under its logic. A loop runs from each next value through its register and back."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from nandnet.drawing.geometry import Point, curve_through, rectangle
from nandnet.drawing.scene import Label, Outline, Role, Shape, Stroke, arrow
from nandnet.drawing.views.symbols import MARK_SIZE
from nandnet.drawing.views.tile import Painted, View
from nandnet.ir.function import BooleanFunction

CORNER = 32 + 16j  # of a register, from its centre
LANE_PITCH = 44
TRACK_PITCH = 16
LEAD_IN = 14  # from the innermost track to the logic
ROUNDING = 10


class Feedback(NamedTuple):
    function: BooleanFunction

    @property
    def room(self) -> Point:
        """What the loops need on each side of the logic, and below it."""
        loops = len(self.function.initial)
        return complex(LEAD_IN + TRACK_PITCH * loops, LANE_PITCH * loops) if loops else 0j

    def shapes(self, logic: Painted, size: Point, view: View) -> Iterator[Shape]:
        """The lowest register takes the innermost loop, so that no two loops cross."""
        function, rounding = self.function, 0 if view.has_gates else ROUNDING
        states = range(len(function.outer_inputs), len(function.inputs))
        ends = logic.ends[len(function.outer_outputs) :]
        registers = [*zip(states, function.next_signals, function.initial, ends, strict=True)]
        for loop, (state, following, initial, end) in enumerate(reversed(registers), 1):
            margin, tip = LEAD_IN + TRACK_PITCH * (loop - 0.5), logic.entries[state]
            centre = complex(size.real / 2, size.imag + LANE_PITCH * loop - CORNER.imag)
            down = [complex(size.real + margin, point.imag) for point in (end, centre)]
            up = [complex(-margin, point.imag) for point in (centre, tip)]
            yield from arrow(
                [end, *down, centre + CORNER.real + 1], Role.CARRIED, following, rounding=rounding
            )
            yield from arrow([centre - CORNER.real, *up, tip], Role.CARRIED, state, rounding=rounding)
            yield from _register(centre, state, view)
            yield Label(centre - CORNER.real - 42 - 11j, f"starts at {initial}", MARK_SIZE, Role.MARK)


def _register(centre: Point, state: int, view: View) -> Iterator[Shape]:
    """Among gates it is a D flip-flop, and among neurons a delay of one tick."""
    yield Outline(rectangle(centre - CORNER, centre + CORNER, 0 if view.has_gates else 6), Role.GATE, state)
    if not view.has_gates:
        yield Label(centre, "delay", 14, Role.MARK)
        return
    yield Label(centre + 20, "D", 14, Role.MARK)
    yield Label(centre - 20, "Q", 14, Role.MARK)
    clock = centre + CORNER.imag * 1j
    yield Stroke(curve_through([clock - 7, clock - 10j, clock + 7]), Role.MARK, state)
