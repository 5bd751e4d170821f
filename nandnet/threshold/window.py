"""The piece of a network around one neuron that is small enough to try on every row."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from math import inf
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nandnet.threshold.draft import Draft
from nandnet.threshold.fitting import CHUNK

MOST_KEPT_BACK = 3  # leaves that the target's readers may not use up, so that its sources can be opened
HOPELESS_GROWTH = 3  # a full window stops looking once every neuron would add this many leaves
MOST_INNER = 120
MOST_DOWNSTREAM = 100
MOST_READERS_SCANNED = 40


class Window(NamedTuple):
    """`affected` is the target, then readers that may hide a change to it. The `roots` must not change.

    `inner` holds the neurons that the leaves determine without the target. The `divisors` are the leaves
    and inner neurons that the target could read without making a loop. All lists are in rank order.
    """

    leaves: list[int]
    inner: list[int]
    affected: list[int]
    roots: list[int]
    divisors: list[int]
    patterns: NDArray[np.int8]


class AllRows(NamedTuple):
    """The value of each of a draft's inputs on every row. Those past the real ones mark don't-cares."""

    real_inputs: int
    patterns: NDArray[np.int8]


def shuffled_chunks(columns: NDArray[np.uint8]) -> NDArray[np.int8]:
    """Columns of a truth table as [chunk, column, row], shuffled so that each chunk is a fair sample."""
    count, rows = columns.shape
    shuffled = columns[:, np.random.RandomState(0).permutation(rows)]
    return (
        shuffled.reshape(count, max(1, rows // CHUNK), min(rows, CHUNK)).swapaxes(0, 1).astype(np.int8, "C")
    )


def input_columns(count: int) -> NDArray[np.uint8]:
    return np.indices((2,) * count, np.uint8).reshape(count, 1 << count)


@cache
def every_row(leaf_count: int) -> NDArray[np.int8]:
    return shuffled_chunks(input_columns(leaf_count))


def local_window(
    draft: Draft,
    target: int,
    opened: Sequence[int],
    beside: Sequence[int],
    most_leaves: int,
    most_affected: int,
    rng: Random,
) -> Window | None:
    """A window that holds the `opened` neurons and, where it can, those `beside` the target.

    It then grows wherever that adds the fewest leaves. None if even the opened neurons need too many.
    """
    units = draft.units
    inner = set(opened)
    leaves = set(units[target].weights).union(*[units[signal].weights for signal in opened]) - inner
    if len(leaves) > most_leaves:
        return None
    if beside:
        downstream = _downstream(draft, target, max([draft.ranks[signal] for signal in beside]))
        for signal in beside if len(downstream) <= MOST_DOWNSTREAM else ():
            wider = leaves.union(units[signal].weights) - inner - {signal}
            if signal not in downstream and len(wider) <= most_leaves:
                leaves = wider
                inner.add(signal)
    kept_back = rng.randint(0, MOST_KEPT_BACK)
    affected = _take_readers(draft, target, inner, leaves, most_leaves - kept_back, most_affected)
    downstream = _downstream(draft, target, max([draft.ranks[signal] for signal in affected]))
    if len(downstream) > MOST_DOWNSTREAM:
        return local_window(draft, target, opened, beside, most_leaves, 1, rng)
    inside = inner | leaves | affected
    closed = [leaf for leaf in leaves if leaf in units and leaf not in downstream]
    while closed and len(inner) < MOST_INNER:
        growth = [len(units[leaf].weights.keys() - inside) + 1.5 * rng.random() for leaf in closed]
        leaf = closed.pop(growth.index(min(growth)))
        new = units[leaf].weights.keys() - inside
        if len(leaves) + len(new) - 1 > most_leaves:
            if min(growth) > HOPELESS_GROWTH:
                break
            continue
        leaves.remove(leaf)
        inner.add(leaf)
        leaves |= new
        inside |= new
        closed += [signal for signal in new if signal in units]
    return _finish(
        draft, list(leaves), inner, affected, (leaves - downstream) | inner, every_row(len(leaves))
    )


def whole_window(draft: Draft, target: int, rows: AllRows) -> Window:
    """The whole network, ports included."""
    affected = _downstream(draft, target, inf, len(draft.units))
    inner = {signal for signal in draft.units.keys() - affected if signal not in draft.ports}
    usable = {*range(rows.real_inputs), *inner}
    return _finish(draft, list(range(draft.input_count)), inner, affected, usable, rows.patterns)


def _take_readers(
    draft: Draft, target: int, inner: set[int], leaves: set[int], most_leaves: int, most_affected: int
) -> set[int]:
    """The target and some generations of its readers, whose other sources join the leaves."""
    affected, queue = {target}, [target]
    for signal in queue:
        new = draft.readers[signal] - affected
        if new and len(affected) + len(new) <= most_affected and min(new) >= draft.ports.stop:
            wider = leaves.union(*[draft.units[reader].weights for reader in new]) - inner - affected - new
            if len(wider) <= most_leaves:
                leaves -= new
                leaves |= wider
                affected |= new
                queue += new
    return affected


def _downstream(draft: Draft, target: int, top_rank: float, most: int = MOST_DOWNSTREAM) -> set[int]:
    """What depends on the target, up to a rank. It stops early once there are too many."""
    found, queue = {target}, [target]
    for signal in queue:
        new = [reader for reader in draft.readers[signal] - found if draft.ranks[reader] <= top_rank]
        found.update(new)
        queue += new
        if len(found) > most:
            break
    return found


def _finish(
    draft: Draft,
    leaves: list[int],
    inner: set[int],
    affected: set[int],
    usable: set[int],
    patterns: NDArray[np.int8],
) -> Window:
    """Add the neurons beside the target that read only usable signals, and put everything in order."""
    units, readers, first_neuron = draft.units, draft.readers, draft.ports.stop
    queue = list(usable)
    for signal in queue:
        if len(inner) >= MOST_INNER:
            break
        if len(readers[signal]) <= MOST_READERS_SCANNED:
            for reader in readers[signal] - usable:
                if (
                    usable.issuperset(units[reader].weights)
                    and reader >= first_neuron
                    and reader not in affected
                ):
                    usable.add(reader)
                    inner.add(reader)
                    queue.append(reader)
    rank = draft.ranks.__getitem__
    in_order = sorted(affected, key=rank)
    roots = [signal for signal in in_order if signal < first_neuron or not readers[signal] <= affected]
    return Window(leaves, sorted(inner, key=rank), in_order, roots, sorted(usable, key=rank), patterns)
