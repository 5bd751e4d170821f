"""Writes small_circuits.txt: `python -m nandnet.synthesis.make_table`.

Every circuit of up to EXHAUSTIVE_GATES gates is tried. A pair of functions that none of them computes
gets the best circuit that the annealer finds.
"""

from __future__ import annotations

from itertools import combinations_with_replacement

import numba
import numpy as np
from numpy.typing import NDArray

from nandnet.base.files import write_file
from nandnet.passes.nand_builder import NandBuilder
from nandnet.synthesis.annealer.run import Phase, anneal
from nandnet.synthesis.graph import Graph
from nandnet.synthesis.naming import signal_tables
from nandnet.synthesis.small import INPUTS, ONE, TABLE_FILE, Gates, add_gates, table_key, wiring

EXHAUSTIVE_GATES = 10
ANNEALING_CYCLES = 3
CYCLE = (
    Phase(2_000_000, 0.7),
    Phase(1_500_000, 0.4),
    Phase(500_000, 0.2),
    Phase(500_000, 0, keeps_depth=True),
)
HEADER = f"""\
The smallest known NAND circuit for each pair of functions of three inputs, up to the order of the inputs.
A line has the pair, and then the function of each gate. Each is a truth table in two hexadecimal digits;
the inputs are aa, cc and f0. Every circuit of up to {EXHAUSTIVE_GATES} gates was tried, so those of up to \
{EXHAUSTIVE_GATES + 1} are minimal.
Written by `python -m nandnet.synthesis.make_table`.

"""
_FIRST = len(INPUTS)
_NO_CIRCUIT = 1 << 20  # a rank is 100 * size + depth


@numba.njit  # type: ignore[untyped-decorator]
def _depth(signals: NDArray[np.int64], count: int, levels: NDArray[np.int64]) -> int:
    """The least depth with which the first `count` signals can be wired."""
    levels[:count] = count
    levels[:_FIRST] = 0
    for level in range(1, count):
        for gate in range(_FIRST, count):
            for a in range(count):
                for b in range(a + 1):
                    fits = signals[gate] in (ONE, signals[a] & signals[b] ^ ONE)
                    if fits and max(levels[a], levels[b]) < level < levels[gate]:
                        levels[gate] = level
        if levels[:count].max() == level:
            return level
    return count


@numba.njit  # type: ignore[untyped-decorator]
def _try_every_circuit(max_gates: int, ranks: NDArray[np.int64], circuits: NDArray[np.int64]) -> None:
    """Visit each set of functions once: a gate is chosen from those on offer after the previous one."""
    signals, levels = np.zeros(_FIRST + max_gates, np.int64), np.zeros(_FIRST + max_gates, np.int64)
    offers, is_offered = np.zeros(ONE + 2, np.int64), np.zeros(ONE + 1, np.bool_)
    chosen, offered = np.zeros(len(signals) + 1, np.int64), np.zeros(len(signals) + 1, np.int64)
    for at, function in enumerate((*INPUTS, ONE)):
        offers[at], is_offered[function] = function, True
    at, offered[0] = 0, _FIRST + 1
    while at >= _FIRST or chosen[at] == at:
        if chosen[at] == offered[at]:
            for withdrawn in range(offered[at - 1], offered[at]):
                is_offered[offers[withdrawn]] = False
            at -= 1
            continue
        new = signals[at] = offers[chosen[at]]
        chosen[at] += 1
        size = at + 1 - _FIRST
        for other in range(at + 1 if size > 0 else 0):
            f, g = min(new, signals[other]), max(new, signals[other])
            if ranks[f, g] > 100 * size:
                rank = 100 * size + _depth(signals, at + 1, levels)
                if rank < ranks[f, g]:
                    ranks[f, g] = rank
                    for gate in range(size):
                        circuits[f, g, gate] = signals[_FIRST + gate]
        if size < max_gates:
            count = offered[at]
            for other in range(at + 1):
                offers[count] = function = new & signals[other] ^ ONE
                count += 0 if is_offered[function] else 1
                is_offered[function] = True
            at += 1
            chosen[at], offered[at] = chosen[at - 1], count


def exhaustive_circuits(max_gates: int) -> dict[tuple[int, int], Gates]:
    """The smallest, and then shallowest, circuit for each pair f <= g that has one of so few gates."""
    ranks = np.full((ONE + 1, ONE + 1), _NO_CIRCUIT)
    circuits = np.zeros((ONE + 1, ONE + 1, max_gates), np.int64)
    _try_every_circuit(max_gates, ranks, circuits)
    return {
        (f, g): Gates(circuits[f, g, : ranks[f, g] // 100].tolist())
        for f, g in np.argwhere(ranks < _NO_CIRCUIT).tolist()
    }


def _annealed(start: Gates, pair: tuple[int, int]) -> Gates:
    builder = NandBuilder("abc")
    signals = add_gates(builder, start, range(len(INPUTS)))
    graphs = [Graph.from_nands(builder.finish("fg", [signals[function] for function in pair]))]
    for seed in range(ANNEALING_CYCLES):
        graphs.append(anneal(graphs[-1], CYCLE, seed))
    best = min(graphs, key=lambda graph: (graph.cost, graph.depth))
    return Gates(signal_tables(best.to_nands("abc", "fg"))).difference(INPUTS)


def main() -> None:
    circuits = exhaustive_circuits(EXHAUSTIVE_GATES)
    lines = [HEADER]
    for f, g in combinations_with_replacement(range(ONE + 1), 2):
        if table_key(f, g)[0] == bytes((f, g)) and not {f, g} <= set(INPUTS):
            gates = circuits.get((f, g)) or _annealed(circuits[f, f] | circuits[g, g], (f, g))
            lines.append(f"{f:02x}{g:02x} {bytes(wiring(gates)).hex()}\n")
    write_file(TABLE_FILE, lines)


if __name__ == "__main__":
    main()
