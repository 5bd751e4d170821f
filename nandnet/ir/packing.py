"""Neurons in a few bytes each, so that a pickled network is cheap to send to other machines."""

from __future__ import annotations

import json
import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nandnet.base.exact import Number
from nandnet.ir.function import BlockPath

Shape = tuple[Number, tuple[Number, ...]]  # a bias and its weights: a network has few different ones
Fields = tuple[str, Number, tuple[tuple[int, Number], ...], BlockPath]  # of a Neuron


class Packed(NamedTuple):
    shapes: tuple[Shape, ...]
    columns: bytes  # compressed JSON: each neuron's name, block and shape, and how far back each edge goes


def pack(neurons: Sequence[Fields], first_signal: int) -> Packed:
    shapes: dict[Shape, int] = {}
    rows = []
    for signal, (name, bias, edges, block) in enumerate(neurons, first_signal):
        shape = shapes.setdefault((bias, tuple([weight for _, weight in edges])), len(shapes))
        rows.append((name, block, shape, [signal - source for source, _ in edges]))
    columns = json.dumps([*zip(*rows, strict=True)], separators=(",", ":"))
    return Packed(tuple(shapes), zlib.compress(columns.encode()))


def unpack(packed: Packed, first_signal: int) -> Iterator[Fields]:
    rows = zip(*json.loads(zlib.decompress(packed.columns)), strict=True)
    for signal, (name, block, shape, distances) in enumerate(rows, first_signal):
        bias, weights = packed.shapes[shape]
        sources = [signal - back for back in distances]
        yield name, bias, tuple(zip(sources, weights, strict=True)), tuple(block)
