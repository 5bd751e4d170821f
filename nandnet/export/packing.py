"""Neurons in a few bytes each, so that a pickled network is cheap to send to other machines."""

from __future__ import annotations

import json
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from nandnet.exact import Number
from nandnet.function import BlockPath
from nandnet.network import Neuron

Shape = tuple[Number, tuple[Number, ...]]  # a bias and its weights: a network has few different ones


class Packed(NamedTuple):
    shapes: tuple[Shape, ...]
    columns: bytes  # compressed JSON: each neuron's name, block and shape, and how far back each edge goes


def pack(neurons: Sequence[Neuron], first_signal: int) -> Packed:
    shapes: dict[Shape, int] = {}
    numbers, distances = [], []
    for signal, neuron in enumerate(neurons, first_signal):
        numbers.append(shapes.setdefault((neuron.bias, tuple([w for _, w in neuron.edges])), len(shapes)))
        distances += [signal - source for source, _ in neuron.edges]
    columns = [[neuron.name for neuron in neurons], [neuron.block for neuron in neurons], numbers, distances]
    return Packed(tuple(shapes), zlib.compress(json.dumps(columns, separators=(",", ":")).encode()))


def unpack(packed: Packed, first_signal: int) -> tuple[Neuron, ...]:
    names, blocks, numbers, distances = json.loads(zlib.decompress(packed.columns))
    remaining = iter(distances)
    neurons = []
    for signal, (name, block, number) in enumerate(zip(names, blocks, numbers, strict=True), first_signal):
        bias, weights = packed.shapes[number]
        edges = tuple([(signal - next(remaining), weight) for weight in weights])
        neurons.append(Neuron(name, bias, edges, BlockPath(block)))
    return tuple(neurons)
