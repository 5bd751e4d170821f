"""A state diagram: a circle for each state, and arrows that say "inputs / outputs", with outputs in blue."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import graphviz

from nandnet.base.text import count, list_names
from nandnet.drawing.figure import Picture
from nandnet.drawing.geometry import Point, arrowhead, closed_curve, line_to, unit
from nandnet.drawing.lettering import FONT_FAMILIES, text_width, typeset_names, visible
from nandnet.drawing.machines.state_graph import Condition, StateGraph, Values, state_graph
from nandnet.drawing.machines.state_layout import (
    Route,
    by_graphviz,
    is_ring,
    on_a_ring,
    with_clear_loops,
)
from nandnet.drawing.painters.canvas import POINTS_PER_INCH, literal
from nandnet.drawing.scene import (
    ARROW_LENGTH,
    Disc,
    Label,
    Outline,
    Role,
    Scene,
    Shape,
    Stroke,
    bounds,
    label_from,
    moved,
)
from nandnet.ir.circuit import Circuit
from nandnet.ir.ports import Bus, whole_buses
from nandnet.readers.logic.products import natural_order

TEXT_SIZE = 17
LINE_HEIGHT = 21
CAPTION_SIZE = 15
MIN_RADIUS = 28
MARGIN = 16
MAX_NAMED_REGISTERS = 8
MAX_NAMED = 3  # inputs, or outputs, on an arrow; more are written as a row of bits


class Line(NamedTuple):
    """A line of text that ends with outputs."""

    text: str
    outputs: str = ""


START = [Line("start")]


def state_diagram(step: Circuit, state_names: Mapping[str, str]) -> Picture:
    graph = state_graph(step)
    wording = _Wording(step, graph)
    registers = [*step.state] if step.ascending else _high_bit_first([*step.state])
    places = [[*step.state].index(name) for name in registers]
    digits = {code: "".join(code[at] for at in places) for code in graph.states}
    names = {code: visible(state_names.get(code, digits[code])) for code in graph.states}
    states = {code: wording.state(names[code], outputs) for code, outputs in graph.states.items()}
    edges = {edge: wording.edge(conditions) for edge, conditions in graph.edges.items()}
    radius = max(MIN_RADIUS, *(abs(_size(lines)) / 2 + 4 for lines in states.values()))
    dot, codes = _dot(states, radius), [*states]
    labels = {edge: _dot_label(lines) for edge, lines in edges.items()}
    sizes = {edge: _size(lines) for edge, lines in edges.items()}
    if is_ring(codes, edges):
        layout = on_a_ring(codes, radius, sizes, _size(START))
    else:
        layout = with_clear_loops(by_graphviz(dot, codes, labels), radius, sizes)
    for edge, label in labels.items():
        dot.edge(*edge, label)

    shapes = [*_arrow(layout.start, START)]
    for code, centre in layout.centres.items():
        shapes += [Disc(centre, radius, Role.INPUT, 0), *_labels(centre, states[code])]
    for edge, route in layout.routes.items():
        shapes += _arrow(route, edges[edge])
    captions = []
    if not all(code in state_names for code in codes):
        shown = list_names([wording.names[name] for name in registers], MAX_NAMED_REGISTERS)
        captions.append(f"States are values of {shown}.")
    rows = [step.outer_inputs] * wording.has_input_rows + [graph.mealy] * wording.has_output_rows
    if rows:
        ports = " / ".join(", ".join(wording.names[name] for name in row) for row in rows)
        captions.append(f"The bits on arrows are {ports}.")
    if not graph.is_complete:
        captions.append("Unspecified transitions are left out.")
    title = f"{list_names(step.outer_outputs, most=8)}: a state diagram"
    moves = (
        f"{names[a]} to {names[b]} {'; '.join(_texts(lines))}".strip() for (a, b), lines in edges.items()
    )
    description = f"{count(len(codes), 'state')}, starting in {names[codes[0]]}. {'. '.join(moves)}."
    scene = _framed(shapes, " ".join(captions))
    return Picture(scene, visible(title, 200), visible(description, 2000), dot=dot.source)


def _high_bit_first(registers: list[str]) -> list[str]:
    """Q0, Q1, Q2 are the digits of a number, whichever the author wrote first. Others keep their order."""
    stems = {re.sub(r"[0-9]+(?=\]?$)", "#", name) for name in registers}
    is_number = len(stems) == 1 and re.search(r"(?<![0-9])0\]?$", registers[0])
    return sorted(registers, key=natural_order, reverse=True) if is_number else registers


class _Wording:
    def __init__(self, step: Circuit, graph: StateGraph) -> None:
        self.inputs = step.outer_inputs
        self.input_buses, self.output_buses = (
            whole_buses(ports, step.ascending) for ports in (step.outer_inputs, step.outer_outputs)
        )
        self.names = typeset_names({*step.inputs, *step.outputs, *self.input_buses, *self.output_buses})
        asked = [condition.inputs for conditions in graph.edges.values() for condition in conditions]
        self.has_input_rows = any(len(self._settings(each, self.input_buses)) > MAX_NAMED for each in asked)
        outputs = len(self._settings(dict.fromkeys(graph.mealy, 0), self.output_buses))
        self.has_output_rows = outputs > (0 if self.has_input_rows else MAX_NAMED)

    def state(self, name: str, outputs: Values) -> list[Line]:
        """Many outputs share lines, so as to fill a circle."""
        settings = self._settings(outputs, self.output_buses)
        across = math.ceil(math.sqrt(len(settings) / 3)) or 1
        starts = range(0, len(settings), across)
        return [Line(name), *(Line("", ", ".join(settings[at : at + across])) for at in starts)]

    def edge(self, conditions: Sequence[Condition]) -> list[Line]:
        first, *others = map(self._condition, conditions)
        return [first, *(line if line.outputs else Line(f"or {line.text}") for line in others)]

    def _condition(self, condition: Condition) -> Line:
        inputs = ", ".join(self._settings(condition.inputs, self.input_buses))
        outputs = ", ".join(self._settings(condition.outputs, self.output_buses))
        if self.has_input_rows and inputs:
            inputs = _bit_row(map(condition.inputs.get, self.inputs))
        if self.has_output_rows:
            outputs = _bit_row(condition.outputs.values())
        text = inputs or ("always" if self.inputs else "")
        return Line(f"{text} / " if outputs else text, outputs)

    def _settings(self, values: Values, buses: Mapping[str, Bus]) -> list[str]:
        """A bus is one number where all its bits are known."""
        known = {name: value for name, value in values.items() if value is not None}
        whole = {
            port: bus for bus in buses.values() if bus.places.keys() <= known.keys() for port in bus.places
        }
        shown = dict(
            (whole[port].name, whole[port].number(known)) if port in whole else (port, known.get(port, "–"))
            for port in values
        )
        return [f"{self.names[name]}={value}" for name, value in shown.items()]


def _bit_row(bits: Iterable[int | None]) -> str:
    """As in a KISS2 file. Longer dashes would run together."""
    return "".join("-" if bit is None else str(bit) for bit in bits)


def _texts(lines: Sequence[Line]) -> list[str]:
    return ["".join(line) for line in lines]


def _size(lines: Sequence[Line]) -> Point:
    return complex(max(text_width(text, TEXT_SIZE) for text in _texts(lines)), LINE_HEIGHT * len(lines))


def _dot_label(lines: Sequence[Line]) -> str:
    return r"\n".join(literal(f" {text} ") for text in _texts(lines))


def _dot(states: Mapping[str, list[Line]], radius: float) -> graphviz.Digraph:
    """The states and the start, without the edges between states."""
    font = {"fontname": FONT_FAMILIES, "fontsize": str(TEXT_SIZE)}
    graph = graphviz.Digraph(
        "nandnet",
        graph_attr={"layout": "dot", "rankdir": "LR", "nodesep": "0.45", "ranksep": "0.45"},
        node_attr=font,
        edge_attr=font,
    )
    width = f"{2 * radius / POINTS_PER_INCH:.3f}"
    for code, lines in states.items():
        graph.node(code, _dot_label(lines), shape="circle", fixedsize="shape", width=width)
    graph.node("start", _dot_label(START), shape="plain")
    graph.edge("start", next(iter(states)), weight="10")
    return graph


def _labels(centre: Point, lines: Sequence[Line]) -> Iterator[Label]:
    for number, line in enumerate(lines):
        down = LINE_HEIGHT * (number - (len(lines) - 1) / 2)
        left = centre + complex(-_size([line]).real / 2, down)
        if line.text:
            yield label_from(left, line.text.rstrip(), TEXT_SIZE, Role.NAME)
        if line.outputs:
            yield label_from(left + text_width(line.text, TEXT_SIZE), line.outputs, TEXT_SIZE, Role.CARRIED)


def _arrow(route: Route, lines: Sequence[Line]) -> Iterator[Shape]:
    end, head = route.curve[-1], route.tip - route.curve[-1]
    yield Stroke((*route.curve, *line_to(end, end + head / 4)), Role.WIRE, 0)
    yield Outline(closed_curve(arrowhead(route.tip, unit(head), ARROW_LENGTH)), Role.WIRE)
    yield from _labels(route.label, lines)


def _framed(shapes: Sequence[Shape], caption: str) -> Scene:
    """The shapes within a margin, centred over the caption."""
    low, high = bounds(shapes)
    width = math.ceil(max((high - low).real, text_width(caption, CAPTION_SIZE)) + 2 * MARGIN)
    height = math.ceil((high - low).imag + 2 * MARGIN)
    placed = [*moved(shapes, complex((width - low.real - high.real) / 2, MARGIN - low.imag))]
    if caption:
        placed.append(
            Label(complex(width / 2, height + CAPTION_SIZE / 2), caption, CAPTION_SIZE, Role.CAPTION)
        )
        height += CAPTION_SIZE + MARGIN
    return Scene(width, height, tuple(placed))
