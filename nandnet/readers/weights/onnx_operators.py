"""Running an ONNX graph once, on one row. A tensor is an array of constants, or an array of sums."""

from __future__ import annotations

import math
from collections import ChainMap
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from nandnet.base.errors import LimitError, NandnetError
from nandnet.ir.model_builder import ModelBuilder, binary_value
from nandnet.ir.sums import Sum

Tensor = NDArray[Any]

MAX_TRIPS = 1000
CELLS_PER_TERM = 64  # copying a cell is so much cheaper than adding a term
ACTIVATIONS = {name: name.lower() for name in ("Relu", "Sigmoid", "Tanh", "Sign")}
ACTIVATIONS["LeakyRelu"] = "leaky_relu"
FLOATS = (TensorProto.FLOAT, TensorProto.DOUBLE)
# For each comparison of a with b: the sign that a has in the difference.
COMPARISONS = {"Greater": 1, "Less": -1, "GreaterOrEqual": 1, "LessOrEqual": -1}


def constant_of(tensor: TensorProto) -> Tensor:
    if tensor.data_location == TensorProto.EXTERNAL or tensor.external_data:
        hint = "save the model as one file, as with torch.onnx.export(..., external_data=False)"
        raise NandnetError(f"{tensor.name} is kept in another file, which is never opened", hint=hint)
    array: Tensor = numpy_helper.to_array(tensor)
    if array.dtype.kind not in "biuf":
        raise NandnetError(f"{tensor.name} holds values of type {array.dtype}, and not plain numbers")
    return array


class Interpreter:
    def __init__(self, builder: ModelBuilder) -> None:
        self._builder, self._is_looping = builder, False

    def run(self, graph: Any, given: Mapping[str, Any], wanted: Sequence[str]) -> list[Tensor]:
        values, doing = ChainMap[str, Any]({}, given), "a constant"  # type: ignore[arg-type]
        try:
            self._builder.spend(1 + len(graph.initializer) + len(graph.node))
            self._copying(graph.ByteSize() if self._is_looping else 0)
            values.update({each.name: constant_of(each) for each in graph.initializer})
            for node in graph.node:
                doing = f"the {node.op_type} node {node.name}".strip()
                tensors = [values[name] if name else None for name in node.input]
                results = self._apply(node, tensors, values)
                listed = results if isinstance(results, list) else [results]
                values.update(zip(node.output, map(np.asarray, listed), strict=False))
            doing = "an output"
            return [values[name] for name in wanted]
        except NandnetError:
            raise
        except (ArithmeticError, AttributeError, LookupError, MemoryError, TypeError, ValueError) as error:
            raise NandnetError(f"cannot read {doing}: {type(error).__name__}: {str(error)[:100]}") from None

    def _apply(self, node: Any, tensors: list[Any], values: Mapping[str, Any]) -> Any:
        name, builder = node.op_type, self._builder
        if node.domain not in ("", "ai.onnx", "ai.onnx.ml"):
            name = f"{node.domain}.{name}"
        given = {each.name: helper.get_attribute_value(each) for each in node.attribute}
        x, y, z, *_ = list[Any]([*tensors, None, None, None])
        self._copying(sum(each.size for each in tensors if each is not None))

        def whole_numbers(attribute: str) -> Any:
            """Later opsets moved these attributes to the second input."""
            numbers = given.get(attribute) if y is None else y.tolist()
            return None if numbers is None else tuple(numbers)

        match name:
            case "Constant":
                [value] = given.values()
                return constant_of(value) if "value" in given else np.array(value) + 0
            case "Identity" | "ZipMap":
                return x
            case "Dropout" if z is None or not z:
                return x
            case "Cast" if given["to"] in (*FLOATS, TensorProto.INT32, TensorProto.INT64, TensorProto.BOOL):
                if x.dtype != object:
                    return x.astype(helper.tensor_dtype_to_np_dtype(given["to"]))
                if given["to"] in FLOATS or self._each(builder.is_bit, x).all():
                    return x

            case "Gemm":
                a, b = x.T if given.get("transA") else x, y.T if given.get("transB") else y
                alpha, beta = (binary_value(given.get(each, 1)) for each in ("alpha", "beta"))
                product, bias = self._product(a, b), np.array(0) if z is None else z
                return self._each(lambda p, c: builder.add([(alpha, p), (beta, c)]), product, bias)
            case "MatMul":
                return self._product(x, y)
            case "Add" | "Sub":
                return self._each(lambda a, b: builder.add([(1, a), (1 if name == "Add" else -1, b)]), x, y)
            case "Neg":
                return self._each(lambda a: builder.add([(-1, a)]), x)
            case "Mul" if object != x.dtype or object != y.dtype:
                factor, other = (y, x) if x.dtype == object else (x, y)
                return self._each(lambda a, b: builder.add([(a.constant, b)]), factor, other)
            case "Div" if y.dtype.kind == "f":
                return self._each(lambda a, b: builder.add([(1 / Fraction(b.constant), a)]), x, y)
            case "Scaler":
                numbers = np.array(given.get("offset", 0)), np.array(given.get("scale", 1))
                return self._each(lambda a, o, s: builder.add([(s.constant, a + -o.constant)]), x, *numbers)
            case "ReduceSum" if axes := whole_numbers("axes"):
                lines = np.moveaxis(self.sums(x), axes, [-1])
                builder.foresee(math.prod(lines.shape[:-1]))
                totals = np.empty(lines.shape[:-1], object)
                for at in np.ndindex(totals.shape):
                    totals[at] = builder.add([(1, each) for each in lines[at]])
                return np.expand_dims(totals, axes) if given.get("keepdims", 1) else totals

            case _ if name in ACTIVATIONS:
                leak = binary_value(given.get("alpha", np.float32(0.01)))
                return self._each(lambda a: builder.activate(ACTIVATIONS[name], a, leak), x)
            case "Clip":
                low, high = given.get("min", y), given.get("max", z)
                if low is not None and high is None:
                    floor = binary_value(low.item() if y is not None else low)
                    return self._each(lambda a: builder.activate("relu", a + -floor) + floor, x)
                low, high = (binary_value(np.asarray(each).item()) for each in (low, high))
                return self._each(lambda a: builder.clip(a, min(low, high), high), x)
            case _ if name in COMPARISONS:
                return self._each(lambda a, b: self._compare(a, b, COMPARISONS[name], "Equal" in name), x, y)
            case "Binarizer":
                return self._each(self._compare, x, np.array(given.get("threshold", 0)))
            case "ArgMax" if x.shape[axis := given.get("axis", 0)] == 2:
                first, second = np.split(x, 2, axis)
                tie = bool(given.get("select_last_index"))
                chosen = self._each(lambda a, b: self._compare(b, a, 1, tie), first, second)
                return chosen if given.get("keepdims", 1) else chosen.squeeze(axis)
            case "ArrayFeatureExtractor" if (
                x.tolist() in ([0, 1], [-1, 1]) and self._each(builder.is_bit, y).all()
            ):
                return y  # the two classes, of which the second counts as 1

            case "Shape" if not given:
                return np.array(x.shape)
            case "Transpose":
                return x.transpose(given.get("perm"))
            case "Reshape":
                return x.reshape([size or x.shape[at] for at, size in enumerate(y.tolist())])
            case "Flatten":
                return x.reshape(math.prod(x.shape[: given.get("axis", 1)]), -1)
            case "Squeeze":
                return x.squeeze(whole_numbers("axes"))
            case "Unsqueeze":
                return np.expand_dims(x, whole_numbers("axes"))
            case "Gather":
                axis = given.get("axis", 0)
                self._copying(y.size * x.size // x.shape[axis])
                return x.take(y, axis)
            case "Concat":
                has_sums = any(each.dtype == object for each in tensors)
                return np.concatenate([*map(self.sums, tensors)] if has_sums else tensors, given["axis"])
            case "Split":
                sizes = whole_numbers("split")
                cuts = np.cumsum(sizes[:-1], dtype=int) if sizes else len(node.output)
                return np.split(x, cuts, given.get("axis", 0))
            case "Loop" if not self._is_looping:
                return self._loop(given["body"], x, y, tensors[2:], values)
        hint = "a model may have linear layers, ReLU, sigmoid, tanh, sign and comparisons"
        raise NandnetError(f"cannot read the operator {name}, as this model uses it", hint=hint)

    def _loop(self, body: Any, trips: Any, go_on: Any, carried: list[Any], outer: Mapping[str, Any]) -> Any:
        if trips.item() > MAX_TRIPS:
            raise LimitError(f"a Loop has more than {MAX_TRIPS:,} trips")
        self._is_looping, go_on = True, np.array(True) if go_on is None else go_on
        inputs, outputs = ([each.name for each in ports] for ports in (body.input, body.output))
        for trip in range(trips.item()):
            if go_on.dtype != np.bool_ or not go_on:
                raise NandnetError("cannot read the operator Loop where it may stop early")
            given = dict(zip(inputs, [np.array(trip), go_on, *carried], strict=True))
            go_on, *carried = self.run(body, ChainMap(given, outer), outputs)  # type: ignore[arg-type]
        self._is_looping = False
        return carried[: len(body.input) - 2]

    def _product(self, a: Tensor, b: Tensor) -> Tensor:
        if a.dtype != object and b.dtype == object and b.ndim <= 2:
            return self._product(b.T, a.T).T
        if b.dtype == object or b.ndim > 2:
            raise NandnetError("cannot read the operator MatMul or Gemm without a constant matrix")
        weights, lines = b.T.reshape(-1, len(b)), self.sums(a).reshape(-1, a.shape[-1])
        self._copying(len(lines) * b.size // CELLS_PER_TERM)
        sums = [self._builder.dense(line.tolist(), weights, np.zeros(len(weights), int)) for line in lines]
        return np.array(sums, object).reshape(a.shape[:-1] + b.shape[1:])

    def _compare(self, a: Sum, b: Sum, sign: int = 1, counts_tie: bool = False) -> Sum:
        builder = self._builder
        difference = builder.add([(sign, a), (-sign, b)])
        if counts_tie:
            return builder.add([(-1, builder.above_zero(-difference))], 1)
        return builder.step(difference)

    def sums(self, tensor: Tensor) -> Tensor:
        if tensor.dtype == object:
            return tensor
        self._builder.spend(tensor.size // 4)
        return np.asarray(np.frompyfunc(lambda value: Sum({}, binary_value(value)), 1, 1)(tensor), object)

    def _each(self, function: Callable[..., Any], *tensors: Tensor) -> Tensor:
        self._builder.spend(math.prod(np.broadcast_shapes(*(each.shape for each in tensors))) // 4)
        return np.asarray(np.frompyfunc(function, len(tensors), 1)(*map(self.sums, tensors)), object)

    def _copying(self, cells: int) -> None:
        self._builder.spend(cells // CELLS_PER_TERM)
