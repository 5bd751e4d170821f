"""The annealer's memory: the whole graph, and the window of it that is being worked on.

Both use the literals of `nandnet.synthesis.graph`. In a window, node 0 is the constant. The leaves (the
signals that come in) are next: up to MAX_LEAVES for a narrow window, and after them for a wide one. Gates
have the nodes from `first_local_gate`.

Each node of a window has a truth table over the leaves, cut into blocks of 512 rows. Block 0 is a
sample of the rows in the others. Moves are looked for on one block, and then checked on all.

Each memory is one NumPy record, so that a kernel passes a single pointer.
"""

from __future__ import annotations

from typing import Annotated, Any, NamedTuple

import numba
import numpy as np

from nandnet.synthesis.annealer.native import kernel
from nandnet.synthesis.annealer.rows import WORDS, Rows, filled, load, store
from nandnet.synthesis.annealer.solver import SOLVER

NONE = -1
MAX_LEAVES = 16
MAX_NODES = 14_000
MAX_TABLES = 1 << 19
MAX_FRESH = 4  # the gates that one move may add
GATE_COST = 16  # costs are whole numbers, and an inverter may be given a fraction of this
SAMPLE = 0

NODE = np.dtype(
    [
        (name, np.int32)
        for name in (
            "left",
            "right",
            "level",
            "readers_start",  # its readers are Workspace.readers[readers_start:readers_end]
            "readers_end",
            "role",  # OUTSIDE, LEAF or INSIDE the window
            "local",  # its node in the window
            "parent",  # the rest serve `tidy`
            "moved",
            "new_left",
            "new_right",
            "bucket",
            "next_in_bucket",
        )
    ]
    + [("feeds", np.int64)]  # the bits of the leaves that it reaches by a path outside the window
)


def _each_node(kind: type, copies: int = 1) -> tuple[type, int]:
    return kind, copies * MAX_NODES


WINDOW = np.dtype(
    [
        ("words", np.uint64, MAX_TABLES * WORDS),  # first, for `load` and `store`
        # What the caller asks for
        ("random", np.int64),
        ("work_limit", np.int64),
        ("temperature", np.float64),
        ("inverter_cost", np.int64),
        ("level_cost", np.int64),
        ("is_cautious", np.int64),
        ("leaf_limit", np.int64),  # of a narrow window
        ("whole_percent", np.int64),  # the share of the work for each kind of window
        ("wide_percent", np.int64),
        # Layout of the tables: in a block, two for each node, then one for each of `care_count` outputs
        ("first_local_gate", np.int64),
        ("capacity", np.int64),
        ("care_count", np.int64),
        ("block_size", np.int64),
        # The graph
        ("first_gate", np.int64),
        ("graph_size", np.int64),
        ("work", np.int64),  # counts steps, weighted so that each takes about as long
        ("whole_credit", np.int64),  # how far each kind of window is behind its share
        ("wide_credit", np.int64),
        # The window
        ("is_whole", np.int64),
        ("is_wide", np.int64),
        ("heat", np.float64),  # its temperature now
        ("growth", np.int64),  # in cost, since it was cut
        ("leaf_count", np.int64),
        ("block_count", np.int64),  # not counting the sample
        ("search_block", np.int64),
        ("size", np.int64),
        ("order", *_each_node(np.uint16)),  # the `size` nodes in use, each after all that it depends on
        ("origin", *_each_node(np.int32)),  # its node in the graph
        ("left", *_each_node(np.uint16)),
        ("right", *_each_node(np.uint16)),
        ("level", *_each_node(np.int32)),
        ("feeds", *_each_node(np.int64)),
        ("leaf_bit", *_each_node(np.int64)),  # 0 for a gate; past 63 leaves, some share one
        ("leaves", *_each_node(np.uint16)),
        ("uses", *_each_node(np.int32, 2)),  # of each literal, inside the window or outside
        ("output_count", np.int64),
        ("outputs", *_each_node(np.uint16)),  # the literals that the rest of the graph reads
        ("output_origin", *_each_node(np.int32)),
        ("free_count", np.int64),
        ("free", *_each_node(np.uint16)),
        # One move
        ("target", np.int64),
        ("is_downstream", *_each_node(np.uint8)),
        ("downstream_count", np.int64),
        ("downstream", *_each_node(np.uint16)),  # what depends on the target
        ("divisor_count", np.int64),
        ("divisors", *_each_node(np.uint16)),  # the rest, from which its replacement may be built
        ("fresh_count", np.int64),
        ("fresh", np.uint16, MAX_FRESH),
        ("revival_cost", *_each_node(np.int32)),  # of a gate that only the target needed
        ("candidates", *_each_node(np.uint16, 2)),
        ("prices", *_each_node(np.int32, 2)),
        ("queue", *_each_node(np.uint16, 2)),
        # Its proof
        ("is_changed", *_each_node(np.uint8)),
        ("before", *_each_node(np.uint32)),  # a node's literal in the solver, or 0
        ("after", *_each_node(np.uint32)),  # the same once the move is made, where that may differ
        ("encoded_count", np.int64),
        ("encoded", *_each_node(np.uint16)),  # the nodes that have a `before`
        ("escapes", *_each_node(np.uint32)),
        ("guess_row", np.int64),
        ("solver", SOLVER),
    ],
    align=True,
)


class Arrays(NamedTuple):
    nodes: Any  # of NODE
    outputs: Any  # literals
    readers: Any


Window = Annotated[Any, numba.from_dtype(WINDOW)]
Workspace = Annotated[
    Arrays, numba.types.NamedTuple([numba.from_dtype(NODE)[::1], numba.int32[::1], numba.int32[::1]], Arrays)
]


@kernel
def random_below(w: Window, limit: int) -> int:
    """From Marsaglia's xorshift generator, whose state is in the window and so private to a thread."""
    state: int = w.random
    state ^= state << 13
    state ^= (state >> 7) & ((1 << 57) - 1)
    state ^= state << 17
    w.random = state
    return (((state >> 20) & 0x7FFFFFFF) * limit) >> 31


@kernel
def rows_of(w: Window, block: int, literal: int) -> Rows:
    """The rows on which a literal is 1."""
    return load(w, block * w.block_size + (literal & -2)) ^ filled(literal)


@kernel
def simulate(w: Window, block: int, gate: int) -> None:
    both = rows_of(w, block, w.left[gate]) & rows_of(w, block, w.right[gate])
    store(w, block * w.block_size + 2 * gate, both ^ filled(1))


@kernel
def simulate_window(w: Window, block: int) -> None:
    for at in range(w.size):
        if w.order[at] >= w.first_local_gate:
            simulate(w, block, w.order[at])
    w.work += 2 * w.size


@kernel
def level_of(w: Window, literal: int) -> int:
    level: int = w.level[literal >> 1]
    return level + (literal & 1)


@kernel
def update_level(w: Window, gate: int) -> None:
    w.level[gate] = 1 + max(level_of(w, w.left[gate]), level_of(w, w.right[gate]))
