"""Models from live objects: a `torch.nn.Sequential`, our own torch module, and our own `Layers`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np

from nandnet.base.errors import NandnetError
from nandnet.ir.layers import Layers
from nandnet.ir.model import Model
from nandnet.ir.model_builder import HALF, ModelBuilder, Weights, binary_value
from nandnet.ir.sums import Sum
from nandnet.readers.options import ReadOptions
from nandnet.readers.weights.layers import as_array, model_of, stacked

Stage = Callable[[ModelBuilder, list[Sum]], list[Sum]]

PLAIN = {"ReLU": "relu", "Sigmoid": "sigmoid", "Tanh": "tanh"}
IDLE = ("Identity", "Flatten", "Dropout")  # when predicting


def read_object(source: Any, options: ReadOptions) -> Model:
    if isinstance(source, Layers):
        pairs = [(as_array(weights), as_array(bias)) for weights, bias in source]
        ports = source.inputs, source.outputs, source.initial
        return model_of(stacked(pairs, source.activations, *ports), options)
    if _kind(source) in ("NetworkModule", "MachineModule"):
        step, initial = (source.step, source.initial.tolist()) if hasattr(source, "step") else (source, ())
        cutoff = HALF if step.activation == "relu" else 0  # its ReLUs climb from 0 to 1 as the sum does
        return model_of(_our_module(step)._replace(initial=initial), options, cutoff)
    layers = _layers(source)
    stages = [_stage(layer) for layer in layers if _kind(layer) not in IDLE]
    widths = [layer.weight.shape[1] for layer in layers if _kind(layer) == "Linear"]
    if not widths:
        raise NandnetError("the module has no Linear layer")

    def run(builder: ModelBuilder, values: list[Sum]) -> list[Sum]:
        for stage in stages:
            values = stage(builder, values)
        return values

    inputs, outputs = getattr(source, "nandnet_ports", (None, None))  # which `Layers.to_torch` leaves on it
    cutoff = HALF if inputs and _kind(layers[-1]) == "ReLU" else 0
    return model_of(Weights(widths[0], run, inputs, outputs), options, cutoff)


def _kind(module: Any) -> str:
    """A class from elsewhere, or a hook, may compute anything, whatever its name and its parents."""
    kind = type(module)
    if module._forward_hooks or module._forward_pre_hooks or "forward" in vars(module):
        return f"{kind.__name__} with a hook"
    is_known = kind.__module__.startswith(("torch.nn.modules.", "nandnet."))
    return kind.__name__ if is_known else f"{kind.__module__}.{kind.__name__}"


def _layers(module: Any) -> list[Any]:
    return [each for part in module for each in _layers(part)] if _kind(module) == "Sequential" else [module]


def _stage(layer: Any) -> Stage:
    kind = _kind(layer)
    if kind in PLAIN:
        return lambda builder, values: [builder.activate(PLAIN[kind], z) for z in values]
    if kind == "LeakyReLU":
        leak = binary_value(layer.negative_slope)
        return lambda builder, values: [builder.activate("leaky_relu", z, leak) for z in values]
    if kind in ("Hardtanh", "ReLU6"):
        low, high = binary_value(layer.min_val), binary_value(layer.max_val)
        return lambda builder, values: [builder.clip(z, low, high) for z in values]
    if kind != "Linear":
        known = ", ".join(["Linear", *PLAIN, "LeakyReLU", "Hardtanh", "ReLU6", *IDLE])
        hint = f"a Sequential may hold {known}; for a class of your own, try torch.onnx.export"
        raise NandnetError(f"cannot read the module {kind}", hint=hint)
    weights = as_array(layer.weight)
    bias = np.zeros(len(weights)) if layer.bias is None else as_array(layer.bias)
    return lambda builder, values: builder.dense(values, weights, bias)


def _our_module(module: Any) -> Weights:
    gain, activation = binary_value(module.gain), module.activation
    edges = defaultdict(list)
    for (source, target), weight in zip(module.edges, module.weight.tolist(), strict=True):
        edges[target].append((gain * binary_value(weight), source))
    biases = [gain * binary_value(bias) for bias in module.bias.tolist()]

    def run(builder: ModelBuilder, inputs: list[Sum]) -> list[Sum]:
        values = dict(zip(module.inputs, inputs, strict=True))
        for name, bias in zip(module.neurons, biases, strict=True):
            z = builder.add([(weight, values[source]) for weight, source in edges[name]], bias)
            values[name] = builder.clip(z, 0, 1) if activation == "relu" else builder.activate(activation, z)
        return [values[name] for name in module.output_sources]

    return Weights(len(module.inputs), run, module.inputs, module.outputs)
