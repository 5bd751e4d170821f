"""Pictures of networks."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nandnet.compiler import compile
from nandnet.errors import LimitError
from nandnet.exact import format_number
from nandnet.files import StrPath, write_file
from nandnet.function import BooleanFunction
from nandnet.limits import MAX_DRAWN_NEURONS
from nandnet.loading import Loadable


@dataclass(frozen=True)
class Figure:
    dot: str

    def render(self, format: str) -> bytes:
        import pygraphviz

        return self.dot.encode() if format == "dot" else pygraphviz.AGraph(self.dot).draw(None, format, "dot")

    def save(self, path: StrPath) -> None:
        write_file(path, self.render(Path(path).suffix[1:].lower()))


def draw(source: Loadable, **options: Any) -> Figure:
    import graphviz

    network = compile(source, **options)
    if len(network.neurons) > MAX_DRAWN_NEURONS:
        raise LimitError(f"a figure has at most {MAX_DRAWN_NEURONS:,} neurons")
    graph = graphviz.Digraph(graph_attr={"rankdir": "LR"}, node_attr={"shape": "circle"})
    for signal, name in enumerate(network.inputs):
        graph.node(str(signal), graphviz.escape(name))
    for signal, neuron in enumerate(network.neurons, len(network.inputs)):
        graph.node(str(signal), format_number(neuron.bias))
        for origin, weight in neuron.edges:
            graph.edge(str(origin), str(signal), format_number(weight))
    for index, (name, signal) in enumerate(zip(network.outputs, network.output_signals, strict=True)):
        graph.node(f"output{index}", graphviz.escape(name), shape="plain")
        graph.edge(str(signal), f"output{index}")
    return Figure(graph.source)


def notebook_svg(function: BooleanFunction) -> str | None:
    try:
        return draw(function).render("svg").decode()
    except LimitError:
        return None
