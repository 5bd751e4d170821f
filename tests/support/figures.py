"""Measures a scene with its own arithmetic, and lists what a reader would stumble over."""

from functools import cache
from itertools import pairwise

import numpy as np
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath

from nandnet.drawing.scene import Disc, Label, Outline, Role, Stroke

WIRES = (Role.WIRE, Role.PARALLEL, Role.MERGED, Role.CARRIED)
NODES = (Role.GATE, Role.NEURON, Role.INPUT)
INSIDE_A_NODE = (Role.BIAS, Role.SUM, Role.MARK, Role.NAME)


def flattened(points):
    """A cubic curve as a polyline."""
    line = [points[0]]
    for at in range(0, len(points) - 1, 3):
        a, b, c, d = points[at : at + 4]
        is_straight = abs(b - a) + abs(c - b) + abs(d - c) - abs(d - a) < 1e-6
        for t in (1,) if is_straight else (0.2, 0.4, 0.6, 0.8, 1):
            line.append((1 - t) ** 3 * a + 3 * t * (1 - t) ** 2 * b + 3 * t**2 * (1 - t) * c + t**3 * d)
    return line


@cache
def _ink(text):
    """The box of the text at size 1, about the point on which Graphviz centres it."""
    path = TextPath((0, 0), text.replace("$", r"\$"), 100, FontProperties(family="DejaVu Sans"))
    (left, low), (right, high) = path.vertices.min(axis=0) / 100, path.vertices.max(axis=0) / 100
    return complex(-(right - left) / 2, 0.36 - high), complex((right - left) / 2, 0.36 - low)


def box(label):
    a, b = (label.centre + label.size * corner for corner in _ink(label.text))
    return [a, complex(b.real, a.imag), b, complex(a.real, b.imag), a]


def border(shape):
    if isinstance(shape, Disc):
        return list(shape.centre + shape.radius * np.exp(2j * np.pi * np.arange(25) / 24))
    return box(shape) if isinstance(shape, Label) else flattened(shape.points)


class Drawn:
    def __init__(self, shape, line=None):
        self.shape, self.line = shape, np.array(border(shape) if line is None else line)
        points = np.column_stack([self.line.real, self.line.imag])
        self.path, self.bounds = Path(points), (*points.min(axis=0), *points.max(axis=0))
        self.is_filled = not isinstance(shape, Stroke) and shape.role is not Role.BLOCK
        self.is_filled |= isinstance(shape, Label)

    def holds(self, other):
        return self.is_filled and self.path.contains_points(other.path.vertices).all()

    def touches(self, other):
        return self.path.intersects_path(other.path, filled=False) or self.holds(other) or other.holds(self)


def _near_pairs(first, second):
    if not first or not second:
        return []
    a, b = np.array([each.bounds for each in first])[:, None], np.array([each.bounds for each in second])
    near = np.all((a[..., :2] <= b[:, 2:]) & (b[:, :2] <= a[..., 2:]), axis=-1)
    return [(first[i], second[j]) for i, j in np.argwhere(near) if first[i] is not second[j]]


def _trimmed(line):
    """Without the very ends, which touch the nodes that the wire joins."""
    line = list(line)
    for end, inner in ((0, 1), (-1, -2)):
        step = line[inner] - line[end]
        line[end] += step / abs(step) * min(1.5, abs(step) / 2.1)
    return line


def _shared_segments(wires):
    """The short facets of a rounded bend are no segments: one may lie along a wire that merely crosses."""
    pieces = [(a, b, wire.shape.signal) for wire in wires for a, b in pairwise(wire.line) if abs(b - a) > 6]
    if not pieces:
        return
    starts, ends, signals = map(np.array, zip(*pieces, strict=True))
    for start, end, signal in pieces:
        length = abs(end - start)
        a, b = ((points - start) * length / (end - start) for points in (starts, ends))
        overlap = np.minimum(np.maximum(a.real, b.real), length) - np.maximum(np.minimum(a.real, b.real), 0)
        if np.any((abs(a.imag) < 1) & (abs(b.imag) < 1) & (overlap > -1e-6) & (signals != signal)):
            yield f"signal {signal} shares the segment from {start:.0f} to {end:.0f}"


def flaws(scene):
    labels = [Drawn(shape) for shape in scene.shapes if isinstance(shape, Label)]
    others = [shape for shape in scene.shapes if not isinstance(shape, Label)]
    nodes = [Drawn(shape) for shape in others if shape.role in NODES and not isinstance(shape, Stroke)]
    strokes = [shape for shape in others if isinstance(shape, Stroke) and shape.role in WIRES]
    wires = [Drawn(shape, _trimmed(flattened(shape.points))) for shape in strokes]
    heads = [Drawn(each) for each in others if isinstance(each, Outline | Disc) and each.role in WIRES]
    boxes = [Drawn(shape) for shape in others if shape.role is Role.BLOCK]
    found = list(_shared_segments(wires))
    for label, other in _near_pairs(labels, labels + wires + heads + nodes + boxes):
        is_at_home = label.shape.role in INSIDE_A_NODE and other.shape.role in NODES and other.holds(label)
        if label.touches(other) and not is_at_home:
            found.append(f"{label.shape} touches a {other.shape.role} {type(other.shape).__name__}")
    for wire, node in _near_pairs(wires + nodes + boxes, nodes):
        is_one_symbol = wire.shape.role is Role.GATE and wire.shape.signal == node.shape.signal
        if wire.touches(node) and not is_one_symbol:
            found.append(f"a {wire.shape.role} of {wire.shape.signal} crosses node {node.shape.signal}")
    for each in labels + nodes + wires + boxes:
        left, top, right, bottom = each.bounds
        if min(left, top) < 1 or right > scene.width - 1 or bottom > scene.height - 1:
            found.append(f"a {each.shape.role} leaves the page")
    return found


def _distance(point, line):
    starts, steps = line[:-1], np.diff(line)
    along = np.clip(((point - starts) * steps.conj()).real / np.maximum(abs(steps) ** 2, 1e-9), 0, 1)
    return abs(starts + along * steps - point).min()


def wires_by_contact(scene):
    """For each signal, the nodes that its ink reaches: lines count only where they join up from its start."""
    nodes = [Drawn(each) for each in scene.shapes if each.role in NODES and not isinstance(each, Label)]
    pieces = {}
    for shape in scene.shapes:
        if shape.role in WIRES and isinstance(shape, Stroke | Outline):
            pieces.setdefault(shape.signal, []).append(Drawn(shape).line)
    readers = {}
    for signal, lines in pieces.items():
        homes = [node.line for node in nodes if node.shape.signal == signal]
        homes += [
            np.array(box(each)) for each in scene.shapes if each.role is Role.NAME and each.signal == signal
        ]
        reached = [line for line in lines if any(_meets(line, home, 22) for home in homes)]
        for line in reached:
            reached += [
                other for other in lines if not any(other is each for each in reached) and _joins(line, other)
            ]
        for node in nodes:
            if node.shape.signal != signal and any(_touches(line, node.line) for line in reached):
                readers.setdefault(signal, set()).add(node.shape.signal)
    return readers


def _meets(line, other, within):
    return min(_distance(line[0], other), _distance(line[-1], other)) < within


def _joins(line, other):
    return _meets(line, other, 3.2) or _meets(other, line, 3.2)


def _touches(line, outline):
    return any(_distance(point, outline) < 1.6 for point in line)


def node_nearest_to(label, scene):
    nodes = [each for each in scene.shapes if each.role in NODES and isinstance(each, Outline | Disc)]
    return min(nodes, key=lambda node: _distance(label.centre, np.array(border(node)))).signal


def doubtful_weights(scene):
    """Those that neither fill a break in their own edge, nor are half as far again from any other."""
    wires = [Drawn(each) for each in scene.shapes if isinstance(each, Stroke) and each.role in WIRES]

    def is_clear(label):
        own, others = (
            [each.line for each in wires if (each.shape.signal == label.signal) == is_own]
            for is_own in (True, False)
        )
        ends, starts = (
            [line[at] for line in own if abs(line[at] - label.centre) < label.width + 12] for at in (-1, 0)
        )
        if any(_distance(label.centre, np.array([end, start])) < 0.6 for end in ends for start in starts):
            return True
        near, far = (
            min(_distance(corner, line) for corner in box(label) for line in lines) for lines in (own, others)
        )
        return far >= 1.5 * near

    return [each for each in scene.shapes if isinstance(each, Label) and each.reader and not is_clear(each)]


def signals_touching(node, scene):
    wires = [Drawn(each) for each in scene.shapes if isinstance(each, Stroke) and each.role in WIRES]
    return {wire.shape.signal for wire in wires if _touches(wire.line, Drawn(node).line)}
