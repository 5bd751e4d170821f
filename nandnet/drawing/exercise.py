"""A picture as an exercise: its weights or its values left blank, with nothing that gives them away."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from nandnet.base.errors import NandnetError
from nandnet.drawing.geometry import rectangle
from nandnet.drawing.scene import Label, Role, Scene, Shape, Stroke

Blank = Literal["weights", "values"]

HINTS = {
    "weights": "a figure of at most 150 neurons has them, in the views perceptrons, merged and network",
    "values": "--at gives a row, whose sums and outputs are then left blank",
}


def blanked(scene: Scene, what: str) -> Scene:
    if any(shape.role is Role.CELL for shape in scene.shapes):
        # A Karnaugh map loses its loops and their neurons, which would give away the values too.
        given = {Role.BLOCK, Role.NAME, Role.OUTPUT, *([Role.CELL] if what == "weights" else [])}
        return replace(scene, shapes=tuple(shape for shape in scene.shapes if shape.role in given))
    is_asked = _is_weight if what == "weights" else _is_value
    if not any(isinstance(shape, Label) and is_asked(shape) for shape in scene.shapes):
        raise NandnetError(f"this figure has no {what} to leave blank", hint=HINTS[what])
    shapes: list[Shape] = []
    for shape in scene.shapes:
        shapes += _gap(shape) if isinstance(shape, Label) and is_asked(shape) else [shape]
    return replace(scene, shapes=tuple(shapes), values=scene.values if what == "weights" else None)


def _is_weight(label: Label) -> bool:
    return label.role is Role.BIAS or label.reader is not None


def _is_value(label: Label) -> bool:
    return (
        label.role in (Role.SUM, Role.OUTPUT, Role.CARRIED) and label.signal is not None and "=" in label.text
    )


def _gap(label: Label) -> Iterator[Shape]:
    """A line after an equals sign, an empty circle for a bias, and otherwise a box to write in."""
    if "=" in label.text:
        name, _, value = label.text.rpartition("=")
        yield label._replace(text=f"{name}={' ' * value.startswith(' ')}__")
    elif label.role is not Role.BIAS:
        half = (0.75 + 0.55j) * label.size  # the same for every number, so that it tells nothing
        yield Stroke(rectangle(label.centre - half, label.centre + half, 2), Role.BLANK, None)
