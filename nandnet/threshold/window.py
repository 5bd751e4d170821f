"""The piece of a network around one neuron that is small enough to try on every row."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from math import inf
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nandnet.bits.tables import numbered_rows
from nandnet.threshold.draft import Draft

Bits = NDArray[np.int8]

CHUNK = 512  # rows that are simulated at a time
MAX_KEPT_BACK = 3  # leaves that the target's readers may not use up, so that its sources can be opened
HOPELESS_GROWTH = 3  # a full window stops looking once every neuron would add this many leaves
MAX_INNER = 120
MAX_DOWNSTREAM = 100
MAX_FANOUT_SCANNED = 40


class Window(NamedTuple):
    """`affected` is the target, then readers that may hide a change to it. The `roots` must not change.

    The `leaves` are a cut, and `inner` holds the neurons that they determine without the target. The
    `divisors` are those of both that the target could read without a loop. Neurons are in rank order.
    """

    leaves: list[int]
    inner: list[int]
    affected: list[int]
    roots: list[int]
    divisors: list[int]
    patterns: Bits

    @property
    def target(self) -> int:
        return self.affected[0]


def shuffled_rows(input_count: int, extra_columns: Iterable[Bits] = ()) -> Bits:
    """A truth table's columns as [chunk, column, row], shuffled so that each chunk is a fair sample."""
    order = np.random.RandomState(0).permutation(1 << input_count)
    columns = np.vstack([numbered_rows(order, input_count).T, *(extra[order] for extra in extra_columns)])
    return np.array(np.hsplit(columns, max(1, len(order) // CHUNK)), np.int8, order="C")


_leaf_patterns = cache(shuffled_rows)


def local_window(
    draft: Draft,
    target: int,
    opened: Sequence[int],
    beside: Sequence[int],
    max_leaves: int,
    max_affected: int,
    rng: Random,
) -> Window | None:
    """A window that holds the `opened` neurons and, where it can, those `beside` the target.

    It then grows wherever that adds the fewest leaves. None if even the opened neurons need too many.
    """
    units = draft.units
    inner = set(opened)
    leaves = set(units[target].weights).union(*[units[signal].weights for signal in opened]) - inner
    if len(leaves) > max_leaves:
        return None
    if beside:
        downstream = _downstream(draft, target, max([draft.ranks[signal] for signal in beside]))
        for signal in beside if len(downstream) <= MAX_DOWNSTREAM else ():
            wider = leaves.union(units[signal].weights) - inner - {signal}
            if signal not in downstream and len(wider) <= max_leaves:
                leaves = wider
                inner.add(signal)
    kept_back = rng.randint(0, MAX_KEPT_BACK)
    affected = _take_readers(draft, target, inner, leaves, max_leaves - kept_back, max_affected)
    downstream = _downstream(draft, target, max([draft.ranks[signal] for signal in affected]))
    if len(downstream) > MAX_DOWNSTREAM:
        return local_window(draft, target, opened, beside, max_leaves, 1, rng)
    inside = inner | leaves | affected
    closed = [leaf for leaf in leaves if leaf in units and leaf not in downstream]
    while closed and len(inner) < MAX_INNER:
        growth = [len(units[leaf].weights.keys() - inside) + 1.5 * rng.random() for leaf in closed]
        leaf = closed.pop(growth.index(min(growth)))
        new = units[leaf].weights.keys() - inside
        if len(leaves) + len(new) - 1 > max_leaves:
            if min(growth) > HOPELESS_GROWTH:
                break
            continue
        leaves.remove(leaf)
        inner.add(leaf)
        leaves |= new
        inside |= new
        closed += [signal for signal in new if signal in units]
    usable = (leaves - downstream) | inner
    return _finish(draft, list(leaves), inner, affected, usable, _leaf_patterns(len(leaves)))


def whole_window(draft: Draft, target: int, rows: Bits) -> Window:
    """The whole network, ports included. `rows` has a column for each of its inputs."""
    affected = _downstream(draft, target, inf, len(draft.units))
    inner = {signal for signal in draft.units.keys() - affected if signal not in draft.ports}
    usable = {*range(draft.real_inputs), *inner}
    return _finish(draft, list(range(draft.input_count)), inner, affected, usable, rows)


def _take_readers(
    draft: Draft, target: int, inner: set[int], leaves: set[int], max_leaves: int, max_affected: int
) -> set[int]:
    """The target and some generations of its readers, whose other sources join the leaves."""
    affected, queue = {target}, [target]
    for signal in queue:
        new = draft.readers[signal] - affected
        if new and len(affected) + len(new) <= max_affected and min(new) >= draft.ports.stop:
            wider = leaves.union(*[draft.units[reader].weights for reader in new]) - inner - affected - new
            if len(wider) <= max_leaves:
                leaves -= new
                leaves |= wider
                affected |= new
                queue += new
    return affected


def _downstream(draft: Draft, target: int, top_rank: float, limit: int = MAX_DOWNSTREAM) -> set[int]:
    """What depends on the target, up to a rank. It stops early once there are too many."""
    found, queue = {target}, [target]
    for signal in queue:
        new = [reader for reader in draft.readers[signal] - found if draft.ranks[reader] <= top_rank]
        found.update(new)
        queue += new
        if len(found) > limit:
            break
    return found


def _finish(
    draft: Draft, leaves: list[int], inner: set[int], affected: set[int], usable: set[int], patterns: Bits
) -> Window:
    """Add the neurons beside the target that read only usable signals, and put everything in order."""
    units, readers, first_neuron = draft.units, draft.readers, draft.ports.stop
    queue = list(usable)
    for signal in queue:
        if len(inner) >= MAX_INNER:
            break
        if len(readers[signal]) <= MAX_FANOUT_SCANNED:
            for reader in readers[signal] - usable:
                is_beside = reader >= first_neuron and reader not in affected
                if is_beside and usable.issuperset(units[reader].weights):
                    usable.add(reader)
                    inner.add(reader)
                    queue.append(reader)
    rank = draft.ranks.__getitem__
    in_order = sorted(affected, key=rank)
    roots = [signal for signal in in_order if signal < first_neuron or not readers[signal] <= affected]
    return Window(leaves, sorted(inner, key=rank), in_order, roots, sorted(usable, key=rank), patterns)
