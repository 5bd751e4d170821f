"""The standard gate symbols, drawn about the origin."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nandnet.drawing.geometry import Points, closed_curve, curve_through, line_to, rectangle, turn_to
from nandnet.drawing.layout.channels import Segment
from nandnet.drawing.layout.layers import PIN_PITCH
from nandnet.drawing.lettering import text_width, typeset_number
from nandnet.drawing.scene import Disc, Label, Outline, Role, Shape, Stroke, label_from
from nandnet.ir.circuit import Gate, Kind

BUBBLE = 4.5  # radius
FORK = 11  # how far before a gate its tied pins part
HOLLOW = 9  # how deep the back of an OR curves in
XOR_GAP = 6
MARK_SIZE = 11.5
TITLE_SIZE = 14

_BUBBLED = (Kind.NAND, Kind.NOR, Kind.XNOR, Kind.NOT)
_HOLLOWED = (Kind.OR, Kind.NOR, Kind.XOR, Kind.XNOR)
_DOUBLE_BACKED = (Kind.XOR, Kind.XNOR)
_CONSTANTS = (Kind.ZERO, Kind.ONE)


class Box(NamedTuple):
    """A closed block. Each of its outputs is a WIRE gate, which has no symbol."""

    title: str
    operands: tuple[int, ...]
    outputs: tuple[str, ...]
    kind: None = None
    perceptron: None = None


Part = Gate | Box


def reach(gate: Part) -> float:
    """Half the symbol's height."""
    if isinstance(gate, Box):
        return PIN_PITCH * (max(len(gate.operands), len(gate.outputs)) / 2 + 1)
    if gate.kind is Kind.WIRE:
        return 0
    if gate.kind is Kind.NOT or gate.kind in _CONSTANTS:
        return 14
    return max(20, PIN_PITCH * len(gate.operands) / 2) + (8 if gate.kind is Kind.MUX else 0)


def is_tied(gate: Part) -> bool:
    """Whether it is a NAND or NOR with both pins on one signal, or on none, which ties them to 0."""
    pins = gate.operands
    return gate.kind in (Kind.NAND, Kind.NOR) and len(set(pins)) <= 1 and len(pins) in (0, 2)


def left_edge(gate: Part) -> float:
    if is_tied(gate):
        return -_half_width(gate) - FORK - (0 if gate.operands else 20)
    return -_half_width(gate) - (XOR_GAP if gate.kind in _DOUBLE_BACKED else 0)


def right_edge(gate: Part) -> float:
    return _half_width(gate) + (2 * BUBBLE if gate.kind in _BUBBLED else 0)


def pin_x(gate: Part, y: float) -> float:
    """Where a wire at this height meets the symbol."""
    return left_edge(gate) + (0 if is_tied(gate) else _hollow_at(gate, y))


def fork(gate: Part) -> list[Segment]:
    """The wires that join tied pins."""
    back, split = _hollow_at(gate, PIN_PITCH / 2) - _half_width(gate), -_half_width(gate) - FORK
    corners = [complex(split, side * PIN_PITCH / 2) for side in (-1, 1)]
    return [(corner, end) for corner in corners for end in (complex(split), complex(back, corner.imag))]


def symbol(gate: Part, signal: int, pins: Sequence[tuple[int, float]]) -> Iterator[Shape]:
    """`pins` has the position of each operand among the gate's operands, and the height of its pin."""
    w, h = _half_width(gate), reach(gate)
    if isinstance(gate, Box):
        yield Outline(rectangle(complex(-w, -h), complex(w, h), rounding=4), Role.GATE)
        yield Label(complex(0, 11 - h), gate.title, TITLE_SIZE, Role.MARK)
        return
    yield Outline(_body(gate.kind, w, h), Role.GATE, signal)
    if gate.kind in _DOUBLE_BACKED:
        start = complex(-w - XOR_GAP, h)
        yield Stroke((start, *_hollow_back(start)), Role.GATE, signal)
    if gate.kind in _BUBBLED:
        yield Disc(complex(w + BUBBLE), BUBBLE, Role.GATE, signal)
    if gate.kind in _CONSTANTS:
        yield Label(0j, gate.kind.value, 15, Role.MARK)
    if is_tied(gate) and not gate.operands:
        split = -w - FORK
        for segment in [*fork(gate), (complex(split - 8), complex(split))]:
            yield Stroke(curve_through(segment), Role.MARK, signal)
        yield Label(complex(split - 15), "0", 14, Role.MARK)
    if marks := _pin_marks(gate):
        for operand, y in pins:
            yield label_from(complex(5 - w, y), marks[operand], MARK_SIZE, Role.MARK)
    if test := _threshold_mark(gate):
        yield label_from(complex(w - 6 - text_width(test, MARK_SIZE)), test, MARK_SIZE, Role.MARK)


def _hollow_at(gate: Part, y: float) -> float:
    return HOLLOW * (1 - (y / reach(gate)) ** 2) if gate.kind in _HOLLOWED else 0


def _pin_marks(gate: Part) -> Sequence[str]:
    if gate.perceptron is not None:
        return [typeset_number(weight) for weight in gate.perceptron.weights]
    return ("sel", "1", "0") if gate.kind is Kind.MUX else ()


def _threshold_mark(gate: Part) -> str:
    return f"Σ > {typeset_number(-gate.perceptron.bias)}" if gate.perceptron is not None else ""


def _half_width(gate: Part) -> float:
    if isinstance(gate, Box):
        return max(text_width(text, TITLE_SIZE) for text in (gate.title, *gate.outputs)) // 2 + 8
    if gate.kind is Kind.WIRE:
        return 0
    if gate.perceptron is not None:
        widest = max((text_width(mark, MARK_SIZE) for mark in _pin_marks(gate)), default=0)
        return (widest + text_width(_threshold_mark(gate), MARK_SIZE)) // 2 + 13
    if gate.kind is Kind.NOT or gate.kind in _CONSTANTS:
        return 13
    hollow = 3 if gate.kind in _HOLLOWED else 0
    return 16 if gate.kind is Kind.MUX else min(32, 13 + 0.35 * reach(gate)) + hollow


def _body(kind: Kind, w: float, h: float) -> Points:
    top, bottom, nose = complex(-w, -h), complex(-w, h), complex(w)
    if kind in (Kind.AND, Kind.NAND):
        bend = w - min(h, 1.4 * w)
        upper, lower = complex(bend, -h), complex(bend, h)
        front = (*turn_to(upper, complex(w, -h), nose), *turn_to(nose, complex(w, h), lower))
        return (*curve_through([complex(-w), top, upper]), *front, *curve_through([lower, bottom, -nose])[1:])
    if kind in _HOLLOWED:
        shoulder, cheek = complex(0.05 * w, -h), complex(0.62 * w, -0.72 * h)
        way_back = (cheek.conjugate(), shoulder.conjugate(), bottom)
        return top, shoulder, cheek, nose, *way_back, *_hollow_back(bottom), *line_to(top, top + 0.1)
    if kind is Kind.NOT:
        return closed_curve([top, nose, bottom])
    if kind is Kind.MUX:
        return closed_curve([top, complex(w, 14 - h), complex(w, h - 14), bottom])
    return rectangle(top, -top, rounding=6)


def _hollow_back(bottom: complex) -> Points:
    """A parabola up from this corner."""
    x, h = bottom.real + HOLLOW * 4 / 3, bottom.imag
    return complex(x, h / 3), complex(x, -h / 3), bottom.conjugate()
