"""A circuit or a network as a Graphviz graph, whose nodes are its inputs and its gates or neurons.

`dot` lays the graph out afresh, and `neato -n2` keeps the figure's arrangement.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

import graphviz

from nandnet.base.exact import format_number
from nandnet.base.text import UniqueNames
from nandnet.drawing.geometry import Point
from nandnet.drawing.lettering import FONT_FAMILIES, visible
from nandnet.drawing.painters.canvas import literal
from nandnet.drawing.painters.style import look
from nandnet.drawing.scene import Disc, Label, Outline, Role, Scene
from nandnet.drawing.views.notation import bundles_of
from nandnet.drawing.views.tile import View
from nandnet.ir.circuit import Circuit, Gate, Kind
from nandnet.ir.function import BlockPath
from nandnet.ir.network import Network, Neuron

Attributes = dict[str, str]

SPREAD = 1.6  # Graphviz's nodes are larger than the figure's, since they hold the outputs' names
MUX_PINS = ("select", "if 1", "if 0")


def to_dot(function: Circuit | Network, view: View, scene: Scene) -> str:
    """`scene` is the figure of this function in this view. A network's parallel edges must still be apart."""
    graph = graphviz.Digraph(
        "nandnet",
        graph_attr={"rankdir": "LR", "splines": "true", "fontname": FONT_FAMILIES, "pad": "0.2"},
        node_attr={"shape": "circle", "style": "filled", "margin": "0.02", "fontname": FONT_FAMILIES},
        edge_attr={"fontname": FONT_FAMILIES, "arrowsize": "0.8"},
    )
    units: Sequence[Gate | Neuron] = function.gates if isinstance(function, Circuit) else function.neurons
    first, ids = len(function.inputs), _node_ids(function.names)
    boxes: dict[BlockPath, graphviz.Digraph] = {(): graph}
    for signal, node in enumerate(_nodes(function, units, view, scene)):
        path = units[signal - first].block if signal >= first else ()
        for depth, name in enumerate(path, 1):
            box = {"label": literal(visible(name)), "style": "dashed", "color": look(Role.BLOCK, None).line}
            boxes.setdefault(path[:depth], graphviz.Digraph(f"cluster_{len(boxes)}", graph_attr=box))
        boxes[path].node(ids[signal], **node)
    for path in sorted(boxes, key=len, reverse=True)[:-1]:
        boxes[path[:-1]].subgraph(boxes[path])
    with graph.subgraph(graph_attr={"rank": "source"}) as input_layer:
        for node_id in ids[:first]:
            input_layer.node(node_id)

    for signal, unit in enumerate(units, first):
        for source, label, role in _edges(unit, view):
            pen = look(role, scene.value_of(source))
            style = {"color": pen.line, "fontcolor": pen.text, "penwidth": f"{pen.width:g}"}
            graph.edge(ids[source], ids[signal], label, **style)
    for state, following in enumerate(function.next_signals, len(function.outer_inputs)):
        pen = look(Role.CARRIED, scene.value_of(following))
        style = {"color": pen.line, "fontcolor": pen.text, "style": "dashed", "constraint": "false"}
        graph.edge(ids[following], ids[state], "delay", kind="feedback", **style)
    return str(graph.source)


def _nodes(
    function: Circuit | Network, units: Sequence[Gate | Neuron], view: View, scene: Scene
) -> list[Attributes]:
    body = {} if view is View.NETWORK else {"shape": "plain", "style": "solid"}
    nodes = [{"kind": "input", "label": literal(visible(name))} | body for name in function.inputs]
    for state, initial in enumerate(function.initial, len(function.outer_inputs)):
        nodes[state] |= {"kind": "register", "initial": str(initial), "shape": "box", "style": "filled"}
    kind = function.gate_kind if isinstance(function, Network) and view is View.GATES else None
    nodes += [_unit_node(Gate(kind, ()) if kind else unit) for unit in units]
    for signal, centre in _centres(scene).items():
        pen = look(Role.INPUT if signal < len(function.inputs) else Role.NEURON, scene.value_of(signal))
        position = f"{SPREAD * centre.real:.0f},{SPREAD * (scene.height - centre.imag):.0f}"
        nodes[signal] |= {"pos": position, "color": pen.line, "fillcolor": pen.fill}
    for signal, names in _output_names(function).items():
        text = literal(", ".join(map(visible, names)))
        label = graphviz.nohtml(rf"{nodes[signal]['label']}\n{text}")
        nodes[signal] |= {"outputs": text, "label": label, "peripheries": "2"}
    return nodes


def _node_ids(names: Sequence[str | None]) -> list[str]:
    """The names, without the characters that DOT would read as a port, markup or an escape."""
    unique = UniqueNames()
    named = [name and unique.claim(re.sub(r"[^\w.\[\]]", "_", name)) for name in names]
    return [name or unique.numbered("g") for name in named]


def _output_names(function: Circuit | Network) -> dict[int, list[str]]:
    names = defaultdict(list)
    for name, signal in zip(function.outer_outputs, function.output_signals, strict=False):
        names[signal].append(name)
    return names


def _centres(scene: Scene) -> dict[int, Point]:
    """Where each signal is drawn. An input that several blocks read is drawn in each: the first counts."""
    centres: dict[int, Point] = {}
    for shape in scene.shapes:
        if shape.signal is None or shape.role not in (Role.NAME, Role.GATE, Role.NEURON):
            continue
        if isinstance(shape, Outline):
            centres.setdefault(shape.signal, sum(shape.points) / len(shape.points))
        elif isinstance(shape, Disc | Label):
            centres.setdefault(shape.signal, shape.centre)
    return centres


def _unit_node(unit: Gate | Neuron) -> Attributes:
    if isinstance(unit, Neuron):
        bias = unit.bias
    elif unit.perceptron is not None:
        bias = unit.perceptron.bias
    else:
        return {"kind": "gate", "label": unit.kind.value.upper(), "shape": "box", "width": "0.5"}
    return {"kind": "neuron", "label": format_number(bias), "bias": format_number(bias)}


def _edges(unit: Gate | Neuron, view: View) -> Iterator[tuple[int, str | None, Role]]:
    """Each edge's source, label and role. A weight is a label: Graphviz's own `weight` steers its layout."""
    if isinstance(unit, Gate):
        pins = MUX_PINS if unit.kind is Kind.MUX else [None] * len(unit.operands)
        labels = map(format_number, unit.perceptron.weights) if unit.perceptron else pins
        yield from ((source, label, Role.WIRE) for source, label in zip(unit.operands, labels, strict=True))
        return
    for source, weights in bundles_of(unit).items():
        if view is View.GATES:
            yield from [(source, None, Role.WIRE)] * len(weights)
        elif len(weights) > 1 and view is View.PERCEPTRONS:
            yield from ((source, format_number(weight), Role.PARALLEL) for weight in weights)
        else:
            yield source, format_number(sum(weights)), Role.MERGED if len(weights) > 1 else Role.WIRE
