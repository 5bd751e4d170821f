"""Cutting a large graph into parts that can be searched apart, and joining them again."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from nandnet.synthesis.graph import Graph, Literals


class Part(NamedTuple):
    """A run of consecutive gates as a graph of its own. No change inside one can make a loop."""

    graph: Graph
    reads: Literals  # for its constant and each of its inputs, the node in the whole graph
    provides: Literals  # for each of its outputs, the literal in the whole graph


def split(graph: Graph, cuts: Sequence[int]) -> list[Part]:
    """The parts between these gate numbers, which run from 0 to the number of gates."""
    uses = np.bincount(np.concatenate([graph.pins.ravel(), graph.outputs]), minlength=2 * graph.size)
    parts = []
    for start, end in pairwise(cuts):
        pins, first = graph.pins[start:end], graph.first_gate + start
        reads = np.union1d(pins[pins < 2 * first] >> 1, 0)
        nodes = np.concatenate([reads, np.arange(first, first + len(pins))])
        local_pins = 2 * np.searchsorted(nodes, pins >> 1) + (pins & 1)
        literals = np.stack([2 * nodes, 2 * nodes + 1], axis=1).ravel()
        # An input's inverter counts as an output if others use it, since it is then there in any case.
        outputs = np.flatnonzero(uses[literals] > np.bincount(local_pins.ravel(), minlength=len(literals)))
        part = Graph(len(reads), local_pins.astype(np.int32), outputs.astype(np.int32))
        parts.append(Part(part, reads, literals[outputs]))
    return parts


def joined(graph: Graph, parts: Sequence[Part]) -> Graph:
    """The graph with the gates of these parts in place of its own."""
    moved = np.arange(2 * graph.size, dtype=np.int32)
    size, pins = graph.first_gate, []
    for part, reads, provides in parts:
        plain = np.concatenate([moved[2 * reads], 2 * np.arange(size, size + len(part.pins), dtype=np.int32)])
        pins.append(plain[part.pins >> 1] ^ part.pins & 1)
        outputs = plain[part.outputs >> 1] ^ part.outputs & 1
        moved[provides], moved[provides ^ 1] = outputs, outputs ^ 1
        size += len(part.pins)
    return Graph(graph.first_gate, np.concatenate(pins), moved[graph.outputs])
