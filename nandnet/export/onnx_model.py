"""A whole ONNX model: a network's graph, or for a machine a Scan that runs that graph at each tick."""

from __future__ import annotations

import json

import numpy as np
import onnx
from onnx import helper

from nandnet.export.dense import Size
from nandnet.export.onnx_graph import Graph, add_network, floats
from nandnet.export.scaling import Scaled

OPSET, IR_VERSION = 13, 7  # old enough for network verifiers


def onnx_model(scaled: Scaled, dense: bool | None = None) -> tuple[onnx.ModelProto, Size]:
    network, graph = scaled.network, Graph()
    size = (_add_machine if network.initial else add_network)(graph, scaled, "input", dense)
    graph.nodes[-1].output[0] = "output"
    axes = ("batch", "ticks") if network.initial else ("rows",)
    inputs = [floats("input", *axes, len(network.outer_inputs))]
    outputs = [floats("output", *axes, len(network.outer_outputs))]
    model = helper.make_model(
        graph.finish("network", inputs, outputs),
        producer_name="nandnet",
        ir_version=IR_VERSION,
        opset_imports=[helper.make_opsetid("", OPSET)],
    )
    ports = {"inputs": json.dumps(network.outer_inputs), "outputs": json.dumps(network.outer_outputs)}
    if network.initial:
        ports["state"] = json.dumps(network.state)
    helper.set_model_props(model, ports | {"activation": scaled.activation, "gain": f"{scaled.gain:g}"})
    return model, size


def _add_machine(graph: Graph, scaled: Scaled, sequences: str, dense: bool | None) -> Size:
    network, cell = scaled.network, Graph(graph)
    inputs, outputs, registers = map(len, (network.outer_inputs, network.outer_outputs, network.initial))
    state, row = cell.name(), cell.name()
    size = add_network(cell, scaled, cell.add("Concat", row, state, axis=1), dense)
    results = cell.nodes[-1].output[0]
    parts = cell.constant([outputs, registers], np.int64)
    shown, following = cell.add_many("Split", [results, parts], 2, axis=1)
    body = cell.finish(
        "tick",
        [floats(state, "batch", registers), floats(row, "batch", inputs)],
        [floats(following, "batch", registers), floats(shown, "batch", outputs)],
    )
    batch = graph.gather(graph.add("Shape", sequences), [0])
    shape = graph.join([batch, graph.constant([registers], np.int64)])
    start = graph.add("Expand", graph.constant([network.initial]), shape)
    # Scan could swap the axes itself, but ONNX Runtime then divides by zero on a machine without inputs.
    by_tick = graph.add("Transpose", sequences, perm=[1, 0, 2])
    _, results = graph.add_many("Scan", [start, by_tick], 2, body=body, num_scan_inputs=1)
    graph.add("Transpose", results, perm=[1, 0, 2])
    return size
