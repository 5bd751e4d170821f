"""The annealer as ordinary Python sees it: a graph goes in, and a graph comes out."""

from __future__ import annotations

import mmap
import random
from collections.abc import Callable, Sequence
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from nandnet.bits.program import literal_of
from nandnet.bits.tables import full_table, input_tables
from nandnet.synthesis.annealer.costs import GATE_COST
from nandnet.synthesis.annealer.native import dtype_of, entry_point
from nandnet.synthesis.annealer.rows import ROW_BITS, ROW_COUNT, WORDS
from nandnet.synthesis.annealer.state import MAX_LEAVES, MAX_NODES, MAX_TABLES, SAMPLE, Arrays, Node, Window
from nandnet.synthesis.annealer.walk import walk
from nandnet.synthesis.annealer.window import WIDE_BLOCKS, WIDE_LEAVES, WIDE_NODES
from nandnet.synthesis.graph import Graph

MAX_GATES = 4000  # so that a graph, with two inputs for each gate, fits in a window
NARROW_LEAVES = 12
MIN_INNER_COST = 3

_WINDOW, _NODE = np.dtype((np.record, dtype_of(Window))), dtype_of(Node)
_walk = entry_point(walk)


class Phase(NamedTuple):
    work: int  # in steps of about a nanosecond
    temperature: float  # a move that adds one gate is allowed with probability exp(-1 / temperature)
    inverter_cost: float = 1.0  # in gates
    keeps_depth: bool = False  # whether a move must save something if it makes its gate deeper
    is_cautious: bool = False  # whether a window that has grown is thrown away
    max_depth: int = 0  # or no bound
    reward: float = 0  # in gates, for each level by which a gate that is too late for it gets earlier
    fanin: int = 2  # of the NANDs that the result will be widened to


def anneal(
    graph: Graph,
    phases: Sequence[Phase],
    seed: int,
    cares: Sequence[int] = (),
    after_phase: Callable[[Phase], None] = lambda phase: None,
) -> Graph:
    """Where a walk from a graph of up to MAX_GATES gates ends. It may be larger than the start.

    `cares` is empty, or has for each output the truth table of the rows that matter.
    """
    w = _new_window()
    _prepare(w, graph, cares, random.Random(seed))
    arrays = _arrays(w, graph, room=graph.size // 2 + 2 * int(w.capacity))
    for phase in phases:
        w.work, w.work_limit, w.temperature = 0, phase.work, phase.temperature
        w.inverter_cost, w.keeps_depth = round(GATE_COST * phase.inverter_cost), phase.keeps_depth
        w.is_cautious, w.max_depth = phase.is_cautious, phase.max_depth
        w.reward = round(GATE_COST * phase.reward)
        w.inner_cost = max(MIN_INNER_COST, GATE_COST // (phase.fanin - 1))
        _walk(arrays, w)
        after_phase(phase)
    return _graph(w, arrays)


def reordered(graph: Graph, seed: int) -> Graph:
    """The graph in a depth-first order from shuffled outputs, so that neighbouring gates are related."""
    order = np.array(random.Random(seed).sample(range(len(graph.outputs)), len(graph.outputs)), int)
    w = _new_window()
    arrays = _arrays(w, Graph(graph.first_gate, graph.fanins, graph.outputs[order]), room=0)
    _walk(arrays, w)
    return _graph(w, arrays._replace(outputs=arrays.outputs[np.argsort(order)]))


def _new_window() -> Window:
    """Mapped memory is zero and aligned, and only the pages that are touched cost anything."""
    return cast(Window, np.frombuffer(mmap.mmap(-1, _WINDOW.itemsize), _WINDOW)[0])


def _arrays(w: Window, graph: Graph, room: int) -> Arrays:
    w.first_gate, w.graph_size = graph.first_gate, graph.size
    nodes = np.zeros(graph.size + room, _NODE)
    gates = nodes[graph.first_gate : graph.size]
    gates["left"], gates["right"] = graph.fanins.T
    return Arrays(nodes, graph.outputs.copy(), np.zeros(2 * len(nodes), np.int32))


def _graph(w: Window, arrays: Arrays) -> Graph:
    gates = arrays.nodes[w.first_gate : w.graph_size]
    return Graph(int(w.first_gate), np.stack([gates["left"], gates["right"]], axis=1), arrays.outputs)


def _prepare(w: Window, graph: Graph, cares: Sequence[int], generator: random.Random) -> None:
    """Lay out the tables, and share the work among the kinds of window."""
    inputs = graph.first_gate - 1
    first = MAX_LEAVES + graph.first_gate + WIDE_LEAVES
    capacity = min(first + max(len(graph.fanins), WIDE_NODES) * 5 // 4, MAX_NODES)
    tables_with_cares = (2 * capacity + len(cares) + 1) * (1 + (1 << max(0, inputs - ROW_BITS)))
    if inputs > MAX_LEAVES or len(cares) > MAX_NODES or tables_with_cares > MAX_TABLES:
        cares = ()
    leaves = max(ROW_BITS, inputs if cares else min(inputs, NARROW_LEAVES))
    w.random = generator.getrandbits(63) | 1
    w.leaf_limit, w.first_local_gate, w.capacity = leaves, first, capacity
    w.care_count, w.block_size = len(cares), 2 * capacity + len(cares) | 1
    if inputs > leaves:  # a move costs more in a larger window, so a large graph is seldom taken whole
        w.whole_percent, w.wide_percent = max(0, 35 - len(graph.fanins) // 70), 45
    else:
        w.whole_percent = 100 if cares else 90

    blocks = 1 << leaves - ROW_BITS
    tables = w.words[: (blocks + 1) * w.block_size * WORDS].reshape(blocks + 1, -1, WORDS)
    sample = np.frombuffer(generator.randbytes(2 * ROW_COUNT), "<u2") & (1 << leaves) - 1
    for leaf, table in enumerate(reversed(input_tables(leaves)), 1):
        _fill(tables[:, literal_of(leaf)], table, sample)
    for output, care in enumerate(cares):  # the product repeats the table for the unused leaves
        _fill(tables[:, 2 * capacity + output], care * (full_table(leaves) // full_table(inputs)), sample)
    if inputs > leaves:
        wide = tables[: WIDE_BLOCKS + 1, 2 * MAX_LEAVES + 2 : 2 * first : 2]
        wide[:] = np.frombuffer(generator.randbytes(wide.nbytes), "<u8").reshape(wide.shape)


def _fill(blocks: NDArray[np.uint64], table: int, sample: NDArray[np.integer]) -> None:
    data = np.frombuffer(table.to_bytes(blocks[1:].nbytes, "little"), np.uint8)
    blocks[1:] = data.view("<u8").reshape(-1, WORDS)
    bits = np.unpackbits(data, bitorder="little")
    blocks[SAMPLE] = np.packbits(bits[sample], bitorder="little").view("<u8")
