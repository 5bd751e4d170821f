"""Cutting a large graph into parts that can be searched apart, and joining them again."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from nandnet.bits.program import FALSE, TRUE, literal_of
from nandnet.synthesis.graph import Graph, Literals


class Part(NamedTuple):
    """A run of consecutive gates as a graph of its own. No change inside one can make a loop."""

    graph: Graph
    reads: Literals  # for each literal of its constant and its inputs, the literal in the whole graph
    provides: Literals  # for each of its outputs, the literal in the whole graph


def split(graph: Graph, cuts: Sequence[int]) -> list[Part]:
    """The parts between these gate numbers, which run from 0 to the number of gates."""
    uses = np.bincount(np.concatenate([graph.fanins.ravel(), graph.outputs]), minlength=2 * graph.size)
    parts = []
    for start, end in pairwise(cuts):
        fanins, first = graph.fanins[start:end], literal_of(graph.first_gate + start)
        outside = fanins[fanins < first]
        reads = np.union1d([FALSE, TRUE], [outside, outside ^ 1])
        literals = np.concatenate([reads, first + np.arange(2 * len(fanins))])
        local = np.searchsorted(literals, fanins)
        # An input's inverter counts as an output if others use it, since it is then there in any case.
        outputs = np.flatnonzero(uses[literals] > np.bincount(local.ravel(), minlength=len(literals)))
        part = Graph(len(reads) // 2, local.astype(np.int32), outputs.astype(np.int32))
        parts.append(Part(part, reads, literals[outputs]))
    return parts


def joined(graph: Graph, parts: Sequence[Part]) -> Graph:
    """The graph with the gates of these parts in place of its own."""
    moved = np.arange(2 * graph.size, dtype=np.int32)
    size, fanins = graph.first_gate, []
    for part, reads, provides in parts:
        own = np.arange(literal_of(size), literal_of(size + len(part.fanins)), dtype=np.int32)
        literals = np.concatenate([moved[reads], own])
        fanins.append(literals[part.fanins])
        moved[provides], moved[provides ^ 1] = literals[part.outputs], literals[part.outputs ^ 1]
        size += len(part.fanins)
    return Graph(graph.first_gate, np.concatenate(fanins), moved[graph.outputs])
