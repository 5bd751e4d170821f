"""Everything that the page's script needs to know, as plain data. Numbers travel as exact text."""

from __future__ import annotations

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from nandnet.base.exact import format_number
from nandnet.drawing.geometry import Points
from nandnet.drawing.lettering import FONT_FAMILIES, typeset_names, visible
from nandnet.drawing.painters.style import look
from nandnet.drawing.scene import Disc, Label, Outline, Role, Scene, Shape, Stroke
from nandnet.drawing.story import Story
from nandnet.drawing.views.tags import is_tag, tags
from nandnet.drawing.views.tile import View
from nandnet.ir.circuit import Gate
from nandnet.ir.network import Neuron
from nandnet.ir.ports import Bus
from nandnet.lessons.narration import explanation

MAX_TABULATED_INPUTS = 10
SAMPLED_ROWS = 256
MAX_TAG = 12  # characters of a neuron's name in the figure
MAX_TAGGED = 100  # neurons; the time to place their names grows with the square

Data = dict[str, Any]


def content_of(story: Story) -> Data:
    network, views = story.perceptrons, story.views
    return {
        "inputs": [visible(name) for name in network.inputs],
        "outputs": [visible(name) for name in network.outputs],
        "headings": [
            list(map(typeset_names(ports).get, ports)) for ports in (network.inputs, network.outputs)
        ],
        "inputBuses": _buses(story.whole.input_buses, network.inputs),
        "outputBuses": _buses(story.whole.output_buses, network.outputs),
        "outputSignals": network.output_signals,
        "initial": story.source.initial,
        "neurons": [_neuron(neuron) for neuron in network.neurons],
        "gates": [_gate(gate) for gate in story.circuit.gates] if View.CIRCUIT in views else [],
        "gateOutputSignals": story.circuit.output_signals if View.CIRCUIT in views else [],
        "table": _table(story),
        "steps": [_step(story, view) for view in views],
        "looks": {role: [look(role, value)._asdict() for value in (0, 1)] for role in Role},
        "font": FONT_FAMILIES,
    }


def _buses(buses: Mapping[str, Bus], ports: Sequence[str]) -> list[Data]:
    """A bus of which only some bits are drawn would spell the wrong number."""
    return [
        {"name": visible(name), "bits": [ports.index(port) for port in bus.high_bit_first]}
        for name, bus in buses.items()
        if bus.places.keys() <= set(ports)
    ]


def _neuron(neuron: Neuron) -> Data:
    edges = [(source, format_number(weight)) for source, weight in neuron.edges]
    return {"name": visible(neuron.name), "bias": format_number(neuron.bias), "edges": edges}


def _gate(gate: Gate) -> Data:
    data: Data = {"kind": gate.kind.value, "operands": gate.operands}
    if gate.perceptron is not None:
        data["weights"] = [format_number(weight) for weight in gate.perceptron.weights]
        data["bias"] = format_number(gate.perceptron.bias)
    return data


def _table(story: Story) -> Data:
    """Every row with the source's outputs, or else a sample of rows alone."""
    width = len(story.source.inputs)
    if width > MAX_TABULATED_INPUTS:
        rng = random.Random(0)
        sample: set[int] = set()
        while len(sample) < SAMPLED_ROWS:
            sample.add(rng.getrandbits(width))
        return {"rows": [f"{row:0{width}b}" for row in sorted(sample)], "wanted": None}
    rows = ["".join("-" if cell is None else str(cell) for cell in row) for row in story.source.truth_table()]
    return {"rows": [row[:width] for row in rows], "wanted": [row[width:] for row in rows]}


def scene_of(story: Story, view: View) -> Scene:
    """A step's figure. It also names the neurons that the author did not, since the arithmetic cites them."""
    scene, network = story.scene(view, dict.fromkeys(story.source.inputs, 0)), story.perceptrons
    if view in (View.CIRCUIT, View.GATES) or len(network.neurons) > MAX_TAGGED:
        return scene
    named = {shape.signal for shape in scene.shapes if is_tag(shape)}
    names = {
        signal: visible(neuron.name.rpartition(".")[2], MAX_TAG)
        for signal, neuron in enumerate(network.neurons, len(network.inputs))
        if signal not in named and neuron.name not in network.outputs
    }
    added = tags(names, scene.shapes, complex(scene.width, scene.height))
    circles = [shape for shape in scene.shapes if isinstance(shape, Disc) and shape.role is Role.NEURON]
    return replace(scene, shapes=(*scene.shapes, *(tag for tag in added if _has_one_owner(tag, circles))))


def _has_one_owner(tag: Label, circles: Sequence[Disc]) -> bool:
    """The layout left no room for these names, so one may fall midway between two neurons."""
    distances = {circle.signal: abs(circle.centre - tag.centre) for circle in circles}
    doubtful = min(distances.values()) + tag.size / 3
    return [signal for signal, distance in distances.items() if distance < doubtful] == [tag.signal]


def _step(story: Story, view: View) -> Data:
    scene = scene_of(story, view)
    shapes = [{"role": shape.role, "signal": shape.signal, **_shape(shape)} for shape in scene.shapes]
    size = {"width": round(scene.width), "height": round(scene.height)}
    return {"view": view, "explanation": explanation(story, view), **size, "shapes": shapes}


def _shape(shape: Shape) -> Data:
    match shape:
        case Stroke():
            return {"kind": "stroke", "path": _path(shape.points), "dashed": shape.is_dashed}
        case Outline():
            return {"kind": "outline", "path": _path(shape.points) + "Z"}
        case Disc():
            return {"kind": "disc", **_centre(shape), "radius": round(shape.radius, 1)}
        case Label():
            edge = {"reader": shape.reader, "strand": shape.strand}
            lettering = {"text": shape.text, "size": round(shape.size, 1)}
            return {"kind": "label", **_centre(shape), **lettering, **edge}


def _centre(shape: Disc | Label) -> Data:
    return {"x": round(shape.centre.real, 1), "y": round(shape.centre.imag, 1)}


def _path(points: Points) -> str:
    first, *rest = (f"{round(point.real, 1):g},{round(point.imag, 1):g}" for point in points)
    return f"M{first}C{' '.join(rest)}"
