"""How each role looks. Colour never speaks alone: what is blue or orange is also thicker or filled."""

from __future__ import annotations

from typing import NamedTuple

from nandnet.drawing.scene import Role

PAPER = "#ffffff"
INK = "#1f2937"
BLUE = "#1d4ed8"
ORANGE = "#d9480f"
GREY = "#9ca3af"
DARK_GREY = "#5b6472"
GREEN = "#15803d"
PURPLE = "#7e22ce"
TEAL = "#0e7490"
PINK = "#be185d"
PALE_BLUE = "#c7dcfd"
PALE_GREY = "#f1f4f8"


class Look(NamedTuple):
    line: str
    width: float
    fill: str
    text: str


def _wire(colour: str, width: float, text: str) -> Look:
    return Look(colour, width, colour, text)


def _text(colour: str) -> Look:
    return _wire(colour, 1.4, colour)


_FIRING = Look(BLUE, 2.8, PALE_BLUE, BLUE)
_SILENT = Look(INK, 1.5, PAPER, DARK_GREY)

# With no row shown, where the signal is 0, and where it is 1.
_LOOKS = {
    Role.WIRE: (_wire(INK, 1.5, INK), _wire(GREY, 1.3, DARK_GREY), _wire(BLUE, 2.6, BLUE)),
    Role.PARALLEL: (_wire(ORANGE, 1.7, ORANGE), _wire(GREY, 1.3, ORANGE), _wire(BLUE, 2.6, ORANGE)),
    Role.MERGED: (_wire(ORANGE, 3.4, ORANGE), _wire(GREY, 2.2, ORANGE), _wire(BLUE, 4, ORANGE)),
    Role.CARRIED: (_wire(BLUE, 2, BLUE), _wire(GREY, 1.3, DARK_GREY), _wire(BLUE, 2.6, BLUE)),
    Role.GATE: (Look(INK, 1.9, PALE_GREY, INK), _SILENT, _FIRING),
    Role.NEURON: (Look(INK, 1.5, PAPER, INK), _SILENT, _FIRING),
    Role.INPUT: (Look(INK, 1.5, PALE_GREY, INK), _SILENT, _FIRING),
    Role.BLOCK: (Look(GREY, 1.1, "none", DARK_GREY),) * 3,
    Role.SUSPECT: (_wire(ORANGE, 3.4, ORANGE),) * 3,
    Role.BLANK: (_wire(DARK_GREY, 0.9, INK),) * 3,
    Role.AXIS: (_wire(DARK_GREY, 1, DARK_GREY),) * 3,
    Role.REGION: (_wire(PALE_BLUE, 0.6, INK),) * 3,
    Role.BOUNDARY: (_wire(BLUE, 2.4, BLUE),) * 3,
    Role.LINE: (_wire(ORANGE, 1.4, ORANGE),) * 3,
    Role.FIRING: (Look(PAPER, 0.8, BLUE, BLUE),) * 3,
    Role.SILENT: (Look(INK, 1.2, PAPER, INK),) * 3,
    Role.OUTPUT: (_text(INK), _text(INK), _text(BLUE)),
    Role.VALUE: (_text(INK), _text(DARK_GREY), _text(BLUE)),
    Role.SUM: (_text(INK), _text(DARK_GREY), _text(BLUE)),
    **{role: (_text(INK),) * 3 for role in (Role.NAME, Role.BIAS, Role.MARK, Role.CAPTION)},
    **{role: (_text(INK),) * 3 for role in (Role.CELL, Role.LOOP_TEXT)},
    **{
        Role[f"LOOP_{number}"]: (Look(colour, 2, PAPER, colour),) * 3
        for number, colour in enumerate((BLUE, ORANGE, GREEN, PURPLE, TEAL, PINK), 1)
    },
}


def look(role: Role, value: int | None) -> Look:
    return _LOOKS[role][0 if value is None else 1 + value]
