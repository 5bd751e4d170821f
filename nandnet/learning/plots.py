"""Plots of learning and of the activation functions. Matplotlib is slow to load, so import this late."""

from __future__ import annotations

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib import colormaps, rc_context
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from nandnet.activations import Activation, Floats, softmax, step
from nandnet.base.files import StrPath, extension_of, write_file
from nandnet.base.text import count, printable

if TYPE_CHECKING:
    from nandnet.learning.result import Learned

# Without these entries, a file would hold the time at which it was made.
UNDATED: dict[str, dict[str, None]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
STYLE = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 11,
    "figure.constrained_layout.w_pad": 0.12,
    "legend.frameon": False,
    "svg.hashsalt": "nandnet",
    "text.parse_math": False,  # names stay text
    "text.usetex": False,
}
BLUE, ORANGE, PALE_ORANGE, INK = "#0072b2", "#d55e00", "#fbe9dc", "#1a1a1a"
PANEL_INCHES = 4.5
MAX_PANELS = 8
MAX_VECTOR_POINTS = 2000
GRID = 200


def plot_format(path: StrPath) -> str:
    return extension_of(path, [f".{format}" for format in UNDATED], "a plot")[1:]


@contextmanager
def _panels(
    file: io.BytesIO, format: str, number: int, across: int, width: float, height: float
) -> Iterator[list[Axes]]:
    """Yields panels of the given inches to draw in, and then fills the file."""
    down = -(-number // across)
    with rc_context(STYLE):  # type: ignore[arg-type]
        figure = Figure((across * width, down * height), dpi=150, layout="constrained")
        yield [figure.add_subplot(down, across, place + 1) for place in range(number)]
        figure.savefig(file, format=format, metadata=UNDATED[format])


def learning_plot(learned: Learned, format: str) -> bytes:
    planes = min(len(learned.data.outputs), MAX_PANELS) if len(learned.data.inputs) == 2 else 0
    file, width = io.BytesIO(), PANEL_INCHES * (1.1 if planes else 1.5)
    with _panels(file, format, planes + 1, min(planes + 1, 3), width, PANEL_INCHES) as (*panels, last):
        for output, axes in enumerate(panels):
            _draw_plane(axes, learned, output)
        _draw_errors(last, learned)
    return file.getvalue()


def _draw_plane(axes: Axes, learned: Learned, output: int) -> None:
    data = learned.data
    low, high = data.features.min(axis=0), data.features.max(axis=0)
    margin = np.where(high > low, (high - low) * (0.5 if data.is_binary else 0.1), 1)
    xs, ys = np.meshgrid(*np.linspace(low - margin, high + margin, GRID).T)
    unit, surfaces = learned.surfaces(output, np.column_stack([xs.ravel(), ys.ravel()]))
    total = max(surfaces)
    surfaces = {when: z.reshape(xs.shape) for when, z in surfaces.items()}

    shades = ScalarMappable(
        Normalize(0, max(total, 1)), ListedColormap(colormaps["Purples"](np.linspace(0.3, 0.9)))
    )
    if surfaces[total].max() > 0:
        axes.contourf(xs, ys, surfaces[total], [0, np.inf], colors=[PALE_ORANGE])
    for when, z in surfaces.items():
        if z.min() < 0 < z.max():
            color, width = (INK, 2.2) if when == total else (shades.to_rgba(np.array(when)), 1)
            axes.contour(xs, ys, z, [0], colors=[color], linewidths=width)
    if len(surfaces) > 1:
        bar = axes.figure.colorbar(shades, ax=axes, label=f"boundary after {unit}", shrink=0.75, aspect=25)
        bar.ax.yaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    _draw_points(axes, learned, output)
    name = printable(data.outputs[output])
    axes.set_title(f"{name} after {count(total, unit)}")
    axes.set(xlabel=printable(data.inputs[0]), ylabel=printable(data.inputs[1]))
    if data.is_binary:
        axes.set(xticks=[0, 1], yticks=[0, 1])


def _legend_below(axes: Axes, handles: Sequence[Any], labels: Sequence[str]) -> Legend:
    across = 4 if sum(map(len, labels[:4])) < 24 else 2
    spacing: dict[str, Any] = {"columnspacing": 1, "handletextpad": 0.4}
    return axes.legend(
        handles, labels, loc="upper center", bbox_to_anchor=(0.5, -0.14), ncols=across, **spacing
    )


def _draw_points(axes: Axes, learned: Learned, output: int) -> None:
    data = learned.data
    size = float(np.clip(6000 / len(data.features), 3, 110 if data.is_binary else 40))
    common: dict[str, Any] = {"zorder": 3, "rasterized": len(data.features) > MAX_VECTOR_POINTS}
    targets = data.targets[:, output]
    for value, (marker, color) in enumerate([("s", BLUE), ("o", ORANGE)]):
        xs, ys = data.features[targets == value].T
        edge = min(size / 50, 1)
        axes.scatter(xs, ys, size, color, marker=marker, edgecolors="white", linewidths=edge, **common)
    labels = [*map(printable, data.classes)]
    if (wrong := targets == 1 - learned.predictions[:, output]).any():
        xs, ys = data.features[wrong].T
        axes.scatter(xs, ys, 3 * size, "none", edgecolors=INK, linewidths=min(size / 40, 1), **common)
        labels.append("wrong")
    handles = [*axes.collections[-len(labels) :], Patch(color=PALE_ORANGE)]
    for handle in _legend_below(axes, handles, [*labels, f"predicts {labels[1]}"]).legend_handles[:-1]:
        handle.set(sizes=[50], linewidth=1)  # type: ignore[union-attr]


def _draw_errors(axes: Axes, learned: Learned) -> None:
    curves = learned.curves()
    lines = []
    for errors in curves.values():
        marker = "o" if len(errors) <= 30 else ""
        lines += axes.plot(range(1, len(errors) + 1), errors, marker=marker, clip_on=False)
    axes.set(title="Errors in each epoch", xlabel="epoch", ylabel="errors")
    axes.set_ylim(0, 1.05 * max(1, *map(max, curves.values())))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    labels = [*map(printable, curves)]
    if losses := learned.losses():
        twin = axes.twinx()
        lines += twin.plot(range(1, len(losses) + 1), losses, "--", color=ORANGE)
        twin.set(ylabel="loss", ylim=(0, None))
        twin.spines["right"].set_visible(True)
        labels.append("loss")
    if 1 < len(lines) <= 10:  # past that, the colours repeat
        _legend_below(axes, lines, labels)


def plot_activations(activations: Sequence[Activation], path: StrPath) -> None:
    file, z = io.BytesIO(), np.linspace(-4, 4, 801)
    with _panels(file, plot_format(path), len(activations), min(len(activations), 3), 3.6, 3.1) as panels:
        for axes, activation in zip(panels, activations, strict=True):
            title = f"{activation.name}: {activation.formula}"
            if activation is softmax:
                title = "softmax: the share of z in (z, 0, 1)"
                scores = np.column_stack([z, np.zeros_like(z), np.ones_like(z)])
                values, slopes = softmax(scores)[:, 0], softmax.derivative(scores)[:, 0, 0]
            else:
                values, slopes = activation(z), activation.derivative(z)
            for draw_axis in (axes.axhline, axes.axvline):
                draw_axis(0, color="#d0d0d0", linewidth=0.8)
            axes.plot(z, _with_gaps(values), color=BLUE, linewidth=2, label="value")
            axes.plot(z, _with_gaps(slopes), "--", color=ORANGE, linewidth=1.5, label="derivative")
            if activation is step:
                axes.scatter([0, 0], [0, 1], 30, [BLUE, "white"], edgecolors=BLUE, zorder=3)
            axes.set(title=title, xlabel="z")
        panels[0].legend(loc="upper left")
    write_file(path, file.getvalue())


def _with_gaps(curve: Floats) -> Floats:
    """A line must not join the two sides of a jump."""
    return np.where(np.abs(np.diff(curve, prepend=curve[0])) > 0.5, np.nan, curve)
