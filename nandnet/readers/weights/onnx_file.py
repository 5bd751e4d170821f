"""ONNX files: their ports and constants. No other file is ever opened."""

from __future__ import annotations

import json
import math
from typing import Any

import numpy as np

from nandnet.base.errors import LimitError, NandnetError, import_extra
from nandnet.base.source import Source
from nandnet.base.text import UniqueNames
from nandnet.ir.model import Model
from nandnet.ir.model_builder import ModelBuilder, Weights
from nandnet.ir.sums import Sum
from nandnet.readers.options import ReadOptions
from nandnet.readers.weights.layers import MAX_BYTES_PER_GATE, model_of

MIN_OPSET = 7  # before it, broadcasting had other rules
LABELS = ("label", "output_label")  # what scikit-learn's converter calls the predictions
OUR_NOTES = ("inputs", "outputs", "state")
OUR_MACHINE = ["Shape", "Gather", "Concat", "Expand", "Transpose", "Scan", "Transpose"]


def read(source: Source, options: ReadOptions) -> Model:
    onnx = import_extra("onnx", "onnx", "reading .onnx")
    if len(source.data) > (limit := MAX_BYTES_PER_GATE * options["max_gates"]):
        raise LimitError(f"{source.name} has more than {limit:,} bytes", hint="--max-gates raises the limit")
    try:
        file = onnx.ModelProto.FromString(source.data)
        notes = {each.key: each.value for each in file.metadata_props if file.producer_name == "nandnet"}
        inputs, outputs, state = (json.loads(notes.get(key, "null")) for key in OUR_NOTES)
        graph, initial = file.graph, list[float]()
        if state and [node.op_type for node in graph.node] == OUR_MACHINE:
            graph, initial = _one_tick(graph)
            fresh = UniqueNames(outputs)
            inputs, outputs = [*inputs, *state], [*outputs, *(fresh.claim(f"next_{name}") for name in state)]
    except Exception:  # protobuf and JSON each have errors of their own
        raise NandnetError(f"{source.name} is not an ONNX model, or is damaged") from None
    if not any(each.version >= MIN_OPSET for each in file.opset_import if each.domain in ("", "ai.onnx")):
        raise NandnetError(f"{source.name} is not an ONNX model of opset {MIN_OPSET} or later")
    return model_of(_weights(graph)._replace(inputs=inputs, outputs=outputs, initial=initial), options)


def _one_tick(graph: Any) -> tuple[Any, list[float]]:
    """The body of our own Scan, with the state as its last ports, and the initial state."""
    from nandnet.readers.weights.onnx_operators import constant_of

    nodes = {node.op_type: node for node in graph.node}
    [body] = [each.g for each in nodes["Scan"].attribute if each.name == "body"]
    [start] = [each for each in graph.initializer if each.name == nodes["Expand"].input[0]]
    body.input.reverse()
    body.output.reverse()
    return body, constant_of(start).ravel().tolist()


def _weights(graph: Any) -> Weights:
    from nandnet.readers.weights.onnx_operators import Interpreter

    constants = {each.name for each in graph.initializer}
    shapes = {each.name: _row_shape(each) for each in graph.input if each.name not in constants}
    wanted = [each.name for each in graph.output]
    wanted = [name for name in wanted if name in LABELS] or wanted

    def run(builder: ModelBuilder, inputs: list[Sum]) -> list[Sum]:
        sums, given = iter(inputs), {}
        for name, shape in shapes.items():
            given[name] = np.fromiter(sums, object, math.prod(shape)).reshape(shape)
        interpreter = Interpreter(builder)
        return [z for result in interpreter.run(graph, given, wanted) for z in interpreter.sums(result).flat]

    return Weights(sum(map(math.prod, shapes.values())), run)


def _row_shape(port: Any) -> tuple[int, ...]:
    """The shape for a batch of one row."""
    sizes = [each.dim_value for each in port.type.tensor_type.shape.dim]
    shape = (1, *sizes[1:]) if len(sizes) > 1 else tuple(sizes)
    if not 0 < len(shape) <= 8 or min(shape) < 0 or (0 in shape and len(shape) != 2):
        raise NandnetError(f"the input {port.name} needs a fixed shape, such as (rows, 2)")
    return shape
