"""Where in the plane of its two inputs a network fires."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nandnet.activations import ACTIVATIONS
from nandnet.drawing.plots.chart import Axis
from nandnet.ir.layers import Layers
from nandnet.ir.model import Model
from nandnet.ir.network import Network

MAX_EXACT_NEURONS = 32  # the polygons grow as the square of this
GRID = 161
STRAIGHT = ("step", "relu")  # activations that are made of straight pieces

Corner = tuple[Fraction, Fraction]
Plane = tuple[Fraction, Fraction, Fraction]  # p, q and r stand for the height px + qy + r


class Unit(NamedTuple):
    name: str
    activation: str
    bias: Fraction
    weights: dict[int, Fraction]  # by signal, and none is 0

    @property
    def plane(self) -> Plane:
        """Its sum, if it reads only the inputs."""
        return self.weights.get(0, Fraction()), self.weights.get(1, Fraction()), self.bias


# Signals 0 and 1 are the inputs, and unit k is signal k + 2. The last unit fires where its sum is above 0.
Units = Sequence[Unit]


class Region(NamedTuple):
    """Lists of (x, y): polygons without holes that make it up, and the lines that bound it in the frame."""

    polygons: list[Any]
    borders: list[Any]


def unit_of(name: str, activation: str, bias: Any, edges: Iterable[tuple[int, Any]]) -> Unit:
    weights: dict[int, Fraction] = defaultdict(Fraction)
    for source, weight in edges:
        weights[source] += Fraction(weight)
    return Unit(name, activation, Fraction(bias), {at: weight for at, weight in weights.items() if weight})


def units_of_network(network: Network | Model, output: int) -> Units:
    """The neurons that one output depends on."""
    last = network.output_signals[output]
    if last < 2:  # a wire, which is drawn as a neuron that cuts halfway
        return [unit_of(network.outputs[output], "step", -0.5, [(last, 1)])]
    sources, kept = network.sources, {0, 1, last}
    for signal in range(last, 1, -1):
        kept.update(sources[signal - 2] if signal in kept else ())
    new = {old: number for number, old in enumerate(sorted(kept))}
    curves = network.curves if isinstance(network, Model) else ["step"] * len(sources)
    return [
        unit_of(name, curve, bias, [(new[source], weight) for source, weight in edges])
        for signal, ((name, bias, edges, _), curve) in enumerate(zip(network.neurons, curves, strict=True), 2)
        if signal in kept
    ]


def units_of_layers(layers: Layers, output: int) -> Units:
    """For one hidden layer."""
    (weights, biases), (last_weights, last_biases) = ([each.tolist() for each in pair] for pair in layers)
    hidden = [
        unit_of(name, layers.activations[0], bias, enumerate(row))
        for name, row, bias in zip(layers.names[0], weights, biases, strict=True)
    ]
    edges = enumerate(last_weights[output], 2)
    return [*hidden, unit_of(layers.outputs[output], "step", last_biases[output], edges)]


def signals(units: Units, x: NDArray[Any], y: NDArray[Any]) -> list[NDArray[Any]]:
    """Each signal's values at these points, and the last one's sum. Fractions give exact results."""
    values, number = [x, y], Fraction if x.dtype == object else float
    for unit in units:
        terms = (number(weight) * values[source] for source, weight in unit.weights.items())
        z, activation = sum(terms, 0 * x + number(unit.bias)), ACTIVATIONS[unit.activation]
        values.append(activation.function(z) if unit.activation in STRAIGHT else activation(z))
    return [*values[:-1], z]


def frame(x: Axis, y: Axis) -> list[Corner]:
    left, right, bottom, top = map(Fraction, (x.low, x.high, y.low, y.high))
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


def split(polygon: list[Corner], plane: Plane) -> tuple[list[Corner], list[Corner]]:
    """The parts of a convex polygon where the height is above 0, and where it is not. Either may be empty."""
    heights = [plane[0] * x + plane[1] * y + plane[2] for x, y in polygon]
    if max(heights) <= 0 or min(heights) >= 0:
        return (polygon, []) if max(heights) > 0 else ([], polygon)
    corners = []
    for ((x, y), z), ((x2, y2), z2) in pairwise(
        zip(polygon + polygon[:1], heights + heights[:1], strict=True)
    ):
        corners.append(((x, y), z))
        if z * z2 < 0:
            share = z / (z - z2)
            corners.append(((x + share * (x2 - x), y + share * (y2 - y)), Fraction()))
    return [corner for corner, z in corners if z >= 0], [corner for corner, z in corners if z <= 0]


def region(units: Units, x: Axis, y: Axis) -> Region:
    if len(units) > MAX_EXACT_NEURONS or any(unit.activation not in STRAIGHT for unit in units[:-1]):
        return _traced(units, x, y)
    # In each cell, every signal so far is a plane. A neuron cuts in two the cells that its line crosses.
    cells: list[tuple[list[Corner], list[Any]]] = [(frame(x, y), [np.array([1, 0, 0]), np.array([0, 1, 0])])]
    one = np.array([0, 0, 1])
    for unit in units:
        firing, silent = [], []
        for polygon, planes in cells:
            z = sum((weight * planes[source] for source, weight in unit.weights.items()), unit.bias * one)
            above, below = split(polygon, z)
            firing += [(above, [*planes, z if unit.activation == "relu" else one])] if above else []
            silent += [(below, [*planes, 0 * one])] if below else []
        cells = firing + silent
    polygons = [polygon for polygon, _ in firing]
    return Region(polygons, _borders(polygons, x, y))


def _borders(polygons: list[list[Corner]], x: Axis, y: Axis) -> list[list[Corner]]:
    """Along each line, the stretches that are a side of just one polygon: the ends of shared ones cancel."""
    ends: dict[tuple[Fraction | None, Fraction], set[Corner]] = defaultdict(set)
    for polygon in polygons:
        for (x1, y1), (x2, y2) in pairwise(polygon + polygon[:1]):
            slope = None if x1 == x2 else (y2 - y1) / (x2 - x1)
            ends[slope, x1 if slope is None else y1 - slope * x1] ^= {(x1, y1), (x2, y2)}
    of_frame: list[Any] = [(None, x.low), (None, x.high), (0, y.low), (0, y.high)]
    lines = [sorted(points) for line, points in ends.items() if line not in of_frame]
    return [points[at : at + 2] for points in lines for at in range(0, len(points), 2)]


def _traced(units: Units, x: Axis, y: Axis) -> Region:
    """From the last sum on a fine grid."""
    from contourpy import contour_generator

    xs, ys = np.meshgrid(np.linspace(x.low, x.high, GRID), np.linspace(y.low, y.high, GRID))
    z = signals(units, xs, ys)[-1]

    def rings(rows: slice) -> list[list[Any]]:
        """For each polygon, its outline and then its holes."""
        found: Any = contour_generator(xs[rows], ys[rows], z[rows]).filled(0, math.inf)
        return [np.split(points, starts[1:-1]) for points, starts in zip(*found, strict=True)]

    # Cutting the grid along a row that runs through a hole leaves two parts that have none.
    tops = [hole[:, 1].min() for _, *holes in rings(slice(None)) for hole in holes]
    cuts = sorted({0, GRID - 1, *np.searchsorted(ys[:, 0], tops).tolist()})
    polygons = [each[0][:-1] for first, last in pairwise(cuts) for each in rings(slice(first, last + 1))]
    return Region(polygons, [*contour_generator(xs, ys, z).lines(0)])
