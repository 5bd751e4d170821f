"""Plots of learning and of the activation functions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np

from nandnet.activations import Activation, softmax, step
from nandnet.base.files import StrPath, extension_of
from nandnet.base.text import count, list_names
from nandnet.drawing.figure import EXTENSIONS, Picture
from nandnet.drawing.lettering import typeset_names, visible
from nandnet.drawing.plots.boundary import MAX_OUTPUTS
from nandnet.drawing.plots.chart import SIDE, Axis, Chart
from nandnet.drawing.plots.plane import Examples, Plane, planes
from nandnet.drawing.scene import Disc, Role, Shape, moved, side_by_side
from nandnet.reports.sheet import DONT_CARE

if TYPE_CHECKING:
    from nandnet.learning.result import Learned

MAX_DOTTED_EPOCHS = 30
MAX_STRETCHES = 140  # of a long curve, of which each keeps its lowest and its highest point
PENS = [(role, is_dashed) for is_dashed in (False, True) for role in (Role.BOUNDARY, Role.LINE, Role.WIRE)]


def plot_format(path: StrPath) -> str:
    return extension_of(path, [each for each in EXTENSIONS if each != ".dot"], "a plot")[1:]


def save_plot(picture: Picture, path: StrPath, theme: str) -> None:
    plot_format(path)
    picture.themed(theme).save(path)


def learning_plot(learned: Learned) -> Picture:
    data, panels = learned.data, []
    for place, output in enumerate(data.outputs[:MAX_OUTPUTS] if len(data.inputs) == 2 else ()):
        matters = data.targets[:, place] != DONT_CARE
        fires = data.targets[matters, place] == 1
        is_wrong = learned.predictions[matters, place] != fires
        examples = Examples(data.features[matters], fires, is_wrong, data.classes)
        unit, moments = learned.moments(place)
        title = f"{typeset_names([output])[output]} after {count(max(moments), unit)}"
        panels += planes(data.inputs, output, moments[max(moments)], examples, title)
        if len(data.outputs) == 1 and len(moments) > 1:
            unmarked = examples._replace(is_wrong=np.zeros_like(is_wrong))
            course = Plane("How the boundary moved", [*typeset_names(data.inputs).values()], unmarked)
            course.chart.key(f"Each line's number counts the {unit}s.")
            panels.append(course.showing_course(moments))
    if losses := learned.losses():
        height = (SIDE - 90) / 2
        below = _by_epoch("", "loss", {"loss": losses}, height)
        panels.append([*_errors(learned, height), *moved(below, (SIDE - height) * 1j)])
    else:
        panels.append(_errors(learned, SIDE))
    title = visible(f"{list_names(data.outputs, most=8)}: a plot of the training", 200)
    return Picture(
        side_by_side(panels), title, f"It ends with {count(len(learned.wrong_rows), 'row')} wrong."
    )


def _errors(learned: Learned, height: float) -> list[Shape]:
    return _by_epoch("Errors in each epoch", "errors", learned.curves(), height)


def _by_epoch(title: str, name: str, curves: Mapping[str, Sequence[float]], height: float) -> list[Shape]:
    epochs, highest = max(map(len, curves.values())), max(map(max, curves.values())) or 1
    x = Axis("epoch", 0, 1.04 * epochs, is_whole=True)
    chart = Chart(title, x, Axis(name, -0.06 * highest, 1.08 * highest, name == "errors"), height)
    for (output, values), pen in zip(curves.items(), cycle(PENS)):
        heights = np.array(values)
        stretches = np.array_split(np.arange(len(heights)), min(len(heights), MAX_STRETCHES))
        extremes = [each[pick(heights[each])] for each in stretches for pick in (np.argmin, np.argmax)]
        kept = np.unique([0, *extremes, len(heights) - 1])
        chart.line(points := chart.at(kept + 1, heights[kept]), *pen)
        if epochs <= MAX_DOTTED_EPOCHS or len(points) == 1:
            chart.shapes += [Disc(point, 2.5, pen[0], 0) for point in points]
        if 1 < len(curves) <= len(PENS):
            chart.key_of_line(visible(output), *pen)
    return chart.shapes


def plot_activations(activations: Sequence[Activation], path: StrPath, theme: str = "light") -> None:
    names = list_names([each.name for each in activations])
    scene = side_by_side([*map(_activation_panel, activations)])
    save_plot(Picture(scene, f"Activation functions: {names}", "Derivatives are dashed."), path, theme)


def _activation_panel(activation: Activation) -> list[Shape]:
    z = np.insert(np.linspace(-4, 4, 161), 81, 1e-9)  # so that a jump at 0 has both its ends
    if activation is softmax:
        title = "softmax: z's share in (z, 0, 1)"
        scores = np.column_stack([z, np.zeros_like(z), np.ones_like(z)])
        values, slopes = softmax(scores)[:, 0], softmax.derivative(scores)[:, 0, 0]
    else:
        title = f"{activation.name}: {activation.formula}"
        values, slopes = activation(z), activation.derivative(z)
    low, high = min(0, values.min()), max(1, values.max())
    y = Axis("y", low - 0.1 * (high - low), high + 0.1 * (high - low))
    chart = Chart(title, Axis("z", -4, 4), y, 0.6 * SIDE)
    chart.line(chart.at([-4, 4], [0, 0]), Role.BLOCK)
    chart.line(chart.at([0, 0], [y.low, y.high]), Role.BLOCK)
    for name, curve, pen in (
        ("value", values, (Role.BOUNDARY, False)),
        ("derivative", slopes, (Role.LINE, True)),
    ):
        jumps = np.flatnonzero(np.abs(np.diff(curve)) > 0.5) + 1  # a line must not join their two sides
        for piece in np.split(np.array(chart.at(z, curve)), jumps):
            chart.line(piece.tolist(), *pen)
        chart.key_of_line(name, *pen)
    if activation is step:
        chart.shapes += [Disc(chart.at(0, 0), 4.5, Role.FIRING, 0), Disc(chart.at(0, 1), 4, Role.SILENT, 0)]
    return chart.shapes
