"""A network as an ONNX graph: dense layers when it is small, and only its edges when it is large."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import onnx
from numpy.typing import ArrayLike
from onnx import TensorProto, helper, numpy_helper

from nandnet.export.dense import Size, dense_layers, weight_count
from nandnet.export.routing import Route, routes
from nandnet.export.scaling import Scaled
from nandnet.passes.layering import layer_widths

MAX_DEFAULT_DENSE_WEIGHTS = 1 << 18  # in the layers of steps

# ONNX Runtime's loading time grows faster than the number of nodes, so a very deep network runs its
# narrow steps in loops. A loop copies its signals at every step, which is why each is kept short.
MAX_STEPS_WITHOUT_LOOPS = 1000
MAX_STEPS_IN_A_LOOP = 16
MAX_EDGES_IN_A_LOOP = 2048  # padding included


class Graph:
    """Nodes and constants, under short names that are unique across a model."""

    def __init__(self, outer: Graph | None = None) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: dict[tuple[object, ...], onnx.TensorProto] = {}
        self._numbers: Iterator[int] = outer._numbers if outer else count()

    def name(self) -> str:
        return f"t{next(self._numbers)}"

    def add(self, operator: str, *inputs: str, **attributes: Any) -> str:
        return self.add_many(operator, inputs, 1, **attributes)[0]

    def add_many(self, operator: str, inputs: Sequence[str], results: int, **attributes: Any) -> list[str]:
        names = [self.name() for _ in range(results)]
        self.nodes.append(helper.make_node(operator, inputs, names, **attributes))
        return names

    def constant(self, values: ArrayLike, dtype: type = np.float32) -> str:
        array: Any = np.asarray(values, dtype)
        key = (dtype, array.shape, array.tobytes())
        if key not in self.constants:
            self.constants[key] = numpy_helper.from_array(array, self.name())
        return self.constants[key].name

    def gather(self, table: str, rows: ArrayLike) -> str:
        return self.add("Gather", table, self.constant(rows, np.int32))

    def join(self, parts: Sequence[str]) -> str:
        return parts[0] if len(parts) == 1 else self.add("Concat", *parts, axis=0)

    def finish(self, name: str, inputs: list[Any], outputs: list[Any]) -> onnx.GraphProto:
        return helper.make_graph(self.nodes, name, inputs, outputs, list(self.constants.values()))


def add_network(graph: Graph, scaled: Scaled, rows: str, dense: bool | None) -> Size:
    """The last node's result is then the outputs for these rows."""
    network = scaled.network
    if dense is None:
        dense = weight_count(layer_widths(network)) <= MAX_DEFAULT_DENSE_WEIGHTS
    # The sparse form learns the number of rows from a signal that it reads, so it needs ports.
    if dense or not (network.inputs and network.outputs):
        return _add_dense(graph, scaled, rows)
    _add_sparse(graph, scaled, rows)
    return Size(network.depth, network.edge_count + len(network.neurons), dense=False)


def floats(name: str, *shape: int | str | None) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)


def _activate(graph: Graph, z: str, activation: str) -> str:
    if activation == "sigmoid":
        return graph.add("Sigmoid", z)
    return graph.add("Relu", graph.add("Sign", z) if activation == "step" else z)


def _add_dense(graph: Graph, scaled: Scaled, values: str) -> Size:
    layers = dense_layers(scaled, may_be_sparse=False)
    for number, layer in enumerate(layers):
        # Viewers show these names, and tools that read weights expect each layer to have its own.
        names = f"weights_{number}", f"bias_{number}"
        graph.constants |= {(name,): numpy_helper.from_array(layer[k], name) for k, name in enumerate(names)}
        values = _activate(graph, graph.add("Gemm", values, *names, transB=1), scaled.activation)
    return Size.of(layers)


class Stage(NamedTuple):
    """Steps that run one after another, each padded to `width` neurons of `fanin` edges."""

    steps: list[list[int]]
    width: int
    fanin: int

    def then(self, other: Stage) -> Stage:
        return Stage(self.steps + other.steps, max(self.width, other.width), max(self.fanin, other.fanin))

    def results(self) -> list[tuple[int, int]]:
        return [pair for k, step in enumerate(self.steps) for pair in enumerate(step, k * self.width)]


def _add_sparse(graph: Graph, scaled: Scaled, rows: str) -> None:
    """Inside, a signal is a row and an example is a column, so that gathering copies whole runs."""
    stages, outputs = _stages(scaled), scaled.network.output_signals
    made = [stage.results() for stage in stages]
    read = [[at for _, signal in results for at, _ in _edges(scaled, signal)] for results in made]
    first, *middle, last = routes([enumerate(scaled.levels[0]), *made], [[], *read, outputs])
    inboxes: dict[int, list[str]] = defaultdict(list)

    def send(results: str, route: Route, first_row: int = 0) -> None:
        parcels = [graph.gather(results, np.add(route.sent_rows, first_row))]
        if len(route.readers) > 1:
            sizes = graph.constant(route.parcel_sizes, np.int64)
            parcels = graph.add_many("Split", [*parcels, sizes], len(route.readers))
        for reader, parcel in zip(route.readers, parcels, strict=True):
            inboxes[reader].append(parcel)

    send(graph.add("Transpose", rows, perm=[1, 0]), first)
    for number, (stage, route) in enumerate(zip(stages, middle, strict=True), 1):
        known, tables = graph.join(inboxes[number]), _tables(graph, scaled, stage, route)
        if len(stage.steps) == 1:
            send(_add_step(graph, known, tables, scaled.activation), route)
        else:
            send(_add_loop(graph, known, tables, scaled.activation, stage), route, len(route.arrivals))
    results = graph.gather(graph.join(inboxes[len(stages) + 1]), [last.arrivals[at] for at in outputs])
    graph.add("Transpose", results, perm=[1, 0])


def _edges(scaled: Scaled, signal: int) -> Sequence[tuple[int, Any]]:
    """A constant reads the first input with weight 0, which gives it a value for every row."""
    return scaled.neuron(signal).edges or [(0, 0)]


def _stages(scaled: Scaled) -> list[Stage]:
    """A step holds the neurons of one level whose fan-ins are within a factor of two."""
    singles = []
    for level in scaled.levels[1:]:
        steps = defaultdict(list)
        for signal in level:
            steps[(max(len(_edges(scaled, signal)), 2) - 1).bit_length()].append(signal)
        singles += [Stage([s], len(s), max(len(_edges(scaled, at)) for at in s)) for s in steps.values()]
    if len(singles) <= MAX_STEPS_WITHOUT_LOOPS:
        return singles
    stages = singles[:1]
    for single in singles[1:]:
        steps_in_all, width, fanin = longer = stages[-1].then(single)
        length = len(steps_in_all)
        if length <= MAX_STEPS_IN_A_LOOP and length * width * fanin <= MAX_EDGES_IN_A_LOOP:
            stages[-1] = longer
        else:
            stages.append(single)
    return stages


def _tables(graph: Graph, scaled: Scaled, stage: Stage, route: Route) -> list[str]:
    """The sources, weights and biases of a stage. In a loop, each has a first axis for the step."""
    made = stage.results()
    rows = route.arrivals | {signal: len(route.arrivals) + row for row, signal in made}
    size = len(stage.steps) * stage.width
    sources, weights, biases = np.zeros((size, stage.fanin)), np.zeros((size, stage.fanin)), np.zeros(size)
    for row, signal in made:
        biases[row] = scaled.neuron(signal).bias
        for pin, (source, weight) in enumerate(_edges(scaled, signal)):
            sources[row, pin], weights[row, pin] = rows[source], weight
    shape = [stage.width] if len(stage.steps) == 1 else [len(stage.steps), stage.width]
    return [
        graph.constant(sources.reshape(*shape, stage.fanin), np.int32),
        graph.constant(scaled.gain * weights.reshape(*shape, stage.fanin, 1)),
        graph.constant(scaled.gain * biases.reshape(*shape, 1)),
    ]


def _add_step(graph: Graph, known: str, tables: Sequence[str], activation: str) -> str:
    sources, weights, biases = tables
    terms = graph.add("Mul", graph.add("Gather", known, sources), weights)
    z = graph.add("Add", graph.add("ReduceSum", terms, graph.constant([1], np.int64), keepdims=0), biases)
    if activation == "relu":  # relu(z) - relu(z - 1) in one operator
        return graph.add("Clip", z, graph.constant(0), graph.constant(1))
    return _activate(graph, z, activation)


def _add_loop(graph: Graph, known: str, tables: Sequence[str], activation: str, stage: Stage) -> str:
    """The known signals, followed by the results of every step."""
    body = Graph(graph)
    step, go_on, before = body.name(), body.name(), body.name()
    results = _add_step(body, before, [body.add("Gather", table, step) for table in tables], activation)
    after, still_go_on = body.join([before, results]), body.add("Identity", go_on)
    scalar = helper.make_tensor_value_info
    inputs = [scalar(step, TensorProto.INT64, []), scalar(go_on, TensorProto.BOOL, [])]
    subgraph = body.finish(
        "step",
        [*inputs, floats(before, None, None)],
        [scalar(still_go_on, TensorProto.BOOL, []), floats(after, None, None)],
    )
    trips = graph.constant(len(stage.steps), np.int64)
    return graph.add("Loop", trips, graph.constant(True, np.bool_), known, body=subgraph)
