"""The annealer's memory: the whole graph, and the window of it that is being worked on.

Both use the literals of `nandnet.synthesis.graph`. In a window, node 0 is the constant. The leaves (the
cut that feeds it) are next: up to MAX_LEAVES for a narrow window, and after them for a wide one. Gates
have the nodes from `first_local_gate`.

Each node of a window has a truth table over the leaves, cut into blocks of 512 rows. Block 0 is a
sample of the rows in the others. Moves are looked for on one block, and then checked on all.

Each class here lays out one NumPy record, so that a kernel passes a single pointer.
"""

from __future__ import annotations

from typing import Annotated, NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from nandnet.bits.program import is_negated, literal_of, node_of
from nandnet.synthesis.annealer.native import dtype_of, kernel
from nandnet.synthesis.annealer.rows import WORDS, Rows, filled, load, store
from nandnet.synthesis.annealer.solver import Solver
from nandnet.synthesis.graph import Literals

NONE = -1
MAX_LEAVES = 16
MAX_NODES = 14_000
MAX_TABLES = 1 << 19
MAX_FRESH = 4  # the gates that one move may add
SAMPLE = 0
OUTSIDE, LEAF, INSIDE = 0, 1, 2
NEVER = 1 << 30  # as a deadline

Int32 = Annotated[int, np.int32]
# Arrays with a place for each node of a window
Flags = Annotated[list[int], (np.uint8, MAX_NODES)]
Shorts = Annotated[list[int], (np.uint16, MAX_NODES)]
Ints = Annotated[list[int], (np.int32, MAX_NODES)]
SolverLiterals = Annotated[list[int], (np.uint32, MAX_NODES)]
IntPairs = Annotated[list[int], (np.int32, 2 * MAX_NODES)]  # for each literal
Masks = Annotated[list[int], (np.int64, MAX_NODES)]


class Node:
    feeds: int  # the bits of the leaves that it reaches by a path outside the window
    left: Int32
    right: Int32
    level: Int32
    deadline: Int32
    fanouts_start: Int32  # its fanouts are Workspace.fanouts[fanouts_start:fanouts_end]
    fanouts_end: Int32
    role: Int32  # OUTSIDE, LEAF or INSIDE the window
    local: Int32  # its node in the window
    parent: Int32  # the rest serve `tidy`
    moved: Int32
    new_left: Int32
    new_right: Int32
    bucket: Int32
    next_in_bucket: Int32


class Window:
    words: Annotated[NDArray[np.uint64], (np.uint64, MAX_TABLES * WORDS)]  # first, for `load` and `store`
    # What the caller asks for
    random: int
    work_limit: int
    temperature: float
    inverter_cost: int
    inner_cost: int  # of a gate that is only read inverted, and so may become part of a wider one
    max_depth: int  # or 0
    reward: int  # for each level by which a late gate gets earlier
    keeps_depth: bool
    is_cautious: bool
    leaf_limit: int  # of a narrow window
    whole_percent: int  # the share of the work for each kind of window
    wide_percent: int
    # Layout of the tables: in a block, two for each node, then one for each of `care_count` outputs
    first_local_gate: int
    capacity: int
    care_count: int
    block_size: int
    # The graph
    first_gate: int
    graph_size: int
    work: int  # counts steps, weighted so that each takes about as long
    whole_credit: int  # how far each kind of window is behind its share
    wide_credit: int
    # The window
    is_whole: bool
    is_wide: bool
    heat: float  # its temperature now
    growth: int  # in cost, since it was cut
    leaf_count: int
    block_count: int  # not counting the sample
    search_block: int
    size: int
    order: Shorts  # the `size` nodes in use, each after all that it depends on
    origin: Ints  # its node in the graph
    left: Shorts
    right: Shorts
    level: Ints
    feeds: Masks
    leaf_bit: Masks  # 0 for a gate; past 63 leaves, some share one
    leaves: Shorts
    outer_deadline: IntPairs
    uses: IntPairs  # of each literal, inside the window or outside
    output_count: int
    outputs: Shorts  # the literals that the rest of the graph reads
    output_origin: Ints
    free_count: int
    free: Shorts
    # One move
    target: int
    deadline: IntPairs
    latest: int  # the level that a pin of its last gate may have
    is_downstream: Flags
    downstream_count: int
    downstream: Shorts  # the target's transitive fanout
    divisor_count: int
    divisors: Shorts  # the rest, from which its replacement may be built
    fresh_count: int
    fresh: Annotated[list[int], (np.uint16, MAX_FRESH)]
    revival_cost: Ints  # of a gate in the target's MFFC
    candidates: Annotated[list[int], (np.uint16, 2 * MAX_NODES)]
    prices: IntPairs
    queue: Annotated[list[int], (np.uint16, 2 * MAX_NODES)]
    # Its proof
    is_changed: Flags
    before: SolverLiterals  # a node's literal in the solver, or 0
    after: SolverLiterals  # the same once the move is made, where that may differ
    encoded_count: int
    encoded: Shorts  # the nodes that have a `before`
    escapes: SolverLiterals
    guess_row: int
    solver: Solver


class Arrays(NamedTuple):
    nodes: NDArray[np.void]  # of Node
    outputs: Literals
    fanouts: NDArray[np.int32]


_ARRAY_TYPES = [numba.from_dtype(dtype_of(Node))[::1], numba.int32[::1], numba.int32[::1]]
Workspace = Annotated[Arrays, numba.types.NamedTuple(_ARRAY_TYPES, Arrays)]


@kernel
def signed_like(plain: int, literal: int) -> int:
    """`plain`, negated if `literal` is."""
    return plain ^ (literal & 1)


@kernel
def random_below(w: Window, limit: int) -> int:
    """From Marsaglia's xorshift generator, whose state is in the window and so private to a thread."""
    state = w.random
    state ^= state << 13
    state ^= (state >> 7) & ((1 << 57) - 1)  # the mask makes the shift unsigned
    state ^= state << 17
    w.random = state
    return (((state >> 20) & 0x7FFFFFFF) * limit) >> 31  # 31 bits as a fraction of the limit


@kernel
def rows_of(w: Window, block: int, literal: int) -> Rows:
    """The rows on which a literal is 1. A node's table is at its plain literal, within the block."""
    return load(w, block * w.block_size + literal_of(node_of(literal))) ^ filled(literal)


@kernel
def simulate(w: Window, block: int, gate: int) -> None:
    both = rows_of(w, block, w.left[gate]) & rows_of(w, block, w.right[gate])
    store(w, block * w.block_size + literal_of(gate), both ^ filled(1))


@kernel
def simulate_window(w: Window, block: int) -> None:
    for at in range(w.size):
        if w.order[at] >= w.first_local_gate:
            simulate(w, block, w.order[at])
    w.work += 2 * w.size


@kernel
def level_of(w: Window, literal: int) -> int:
    return w.level[node_of(literal)] + int(is_negated(literal))  # an inverter is one more level


@kernel
def update_level(w: Window, gate: int) -> None:
    w.level[gate] = 1 + max(level_of(w, w.left[gate]), level_of(w, w.right[gate]))
