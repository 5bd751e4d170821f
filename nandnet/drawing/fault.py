"""A wrong circuit on a row that it fails, with its own names, and a ring round each suspect."""

from __future__ import annotations

import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from nandnet.base.errors import LimitError
from nandnet.drawing.figure import Figure, figure_of
from nandnet.drawing.geometry import Point, rectangle
from nandnet.drawing.lettering import text_width, visible
from nandnet.drawing.scene import Label, Role, Scene, Shape, Stroke, bounds, label_from, moved
from nandnet.drawing.story import story_of
from nandnet.drawing.views.page import MARGIN
from nandnet.drawing.views.tags import is_tag
from nandnet.drawing.views.tile import View
from nandnet.ir.circuit import Circuit
from nandnet.ir.model import Model
from nandnet.ir.network import Network
from nandnet.ir.verdict import Verdict

NAME_SIZE = 13
RING_GAP = 6 + 6j
CAPTION_SIZE = 16
LINE_HEIGHT = 24
MAX_CAPTION = 100  # characters in a line

Box = tuple[Point, Point]


def fault_figure(candidate: Circuit | Network | Model, verdict: Verdict) -> Figure | None:
    """None where the verdict has no diagnosis, or the candidate is too large to draw.

    The suspects with a repair are ringed, or failing those the others.
    """
    if (diagnosis := verdict.diagnosis) is None:
        return None
    if isinstance(candidate, Model):
        candidate = candidate.logic
    view = View.NETWORK if isinstance(candidate, Network) else View.CIRCUIT
    try:
        figure = figure_of(story_of(candidate, None, {}), view, diagnosis.row)
    except LimitError:
        return None
    suspects = [suspect for suspect in diagnosis.suspects if suspect.repair] or diagnosis.suspects
    ringed = _as_drawn(candidate, [signal for suspect in suspects for signal in suspect.signals])
    marks = [*_names_and_rings(figure, ringed)]
    lines = [f"Wrong {verdict.failure}", *(line.strip() for line in str(diagnosis).splitlines())]
    lines[1] = lines[1][0].upper() + lines[1][1:]
    untagged = (each for each in figure.scene.shapes if not is_tag(each))  # the marks name every gate
    scene = replace(figure.scene, shapes=tuple(untagged))
    scene = _captioned(scene, marks, [part for line in lines for part in _wrapped(line)])
    return replace(figure, scene=scene, description=f"{figure.description} {visible(' '.join(lines), 2000)}")


def _wrapped(line: str) -> list[str]:
    return textwrap.wrap(visible(line, 4 * MAX_CAPTION), MAX_CAPTION)


def _as_drawn(candidate: Circuit | Network, signals: Sequence[int]) -> set[int]:
    """A figure leaves out wires and repeats. As outputs, the signals follow that renumbering."""
    if isinstance(candidate, Network):
        return set(signals)
    kept = [*signals, *candidate.output_signals]
    probed = replace(
        candidate,
        outputs=tuple(map(str, range(len(kept)))),
        output_signals=tuple(kept),
        dont_cares=candidate.dont_cares and (*[None] * len(signals), *candidate.dont_cares),
    )
    return set(story_of(probed, None, {}).circuit.output_signals[: len(signals)])


def _names_and_rings(figure: Figure, ringed: set[int]) -> Iterator[Shape]:
    labels = (shape for shape in figure.scene.shapes if isinstance(shape, Label))
    named = {label.signal for label in labels if label.role is Role.CARRIED}
    function = figure.function
    for signal, (top_left, bottom_right) in _boxes(figure.scene).items():
        top_left, bottom_right = top_left - RING_GAP, bottom_right + RING_GAP
        if signal in ringed:
            rounding = (bottom_right - top_left).real / 2 if figure.view is View.NETWORK else 10
            yield Stroke(rectangle(top_left, bottom_right, rounding), Role.SUSPECT, None)
        if (name := function.names[signal]) and name not in function.outputs and signal not in named:
            above = complex(
                (top_left + bottom_right).real / 2, top_left.imag - (9 if signal in ringed else 2)
            )
            role = Role.SUSPECT if signal in ringed else Role.NAME
            yield Label(above, visible(name.rpartition(".")[2] or name, 12), NAME_SIZE, role)


def _boxes(scene: Scene) -> dict[int, Box]:
    """Round each gate or neuron."""
    bodies: dict[int, list[Shape]] = defaultdict(list)
    for shape in scene.shapes:
        if shape.role in (Role.GATE, Role.NEURON) and shape.signal is not None:
            bodies[shape.signal].append(shape)
    return {signal: bounds(shapes) for signal, shapes in bodies.items()}


def _captioned(scene: Scene, marks: Sequence[Shape], lines: Sequence[str]) -> Scene:
    """The picture moves down, to make room for the names of its highest gates."""
    top = scene.height + MARGIN + LINE_HEIGHT / 2
    caption = [
        label_from(complex(MARGIN, top + LINE_HEIGHT * at), line, CAPTION_SIZE, Role.CAPTION)
        for at, line in enumerate(lines)
    ]
    width = max(scene.width, *(text_width(line, CAPTION_SIZE) + 2 * MARGIN for line in lines))
    shapes = (*moved([*scene.shapes, *marks], MARGIN * 1j), *caption)
    return Scene(round(width), round(top + LINE_HEIGHT * len(lines)), shapes, scene.values)
