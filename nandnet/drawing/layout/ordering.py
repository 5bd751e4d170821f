"""One top-to-bottom order of all the items, with few crossings.

Every column follows the same order, so no two trunks cross and each can be drawn dead straight. The method
is global sifting: each item in turn moves to its best place. When no item can do better, one signal is
thrown to a random place, and the items around it are sifted again.
"""

from __future__ import annotations

import random
from collections import deque
from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from nandnet.drawing.layout.layers import Layers, Link

Ranks = NDArray[np.intp]

STEPS_PER_SIFT = 3_000  # a step compares two links, and a sift has this fixed cost besides
MAX_CACHED_STEPS = 3_000_000

# A crossing costs the product of its links' weights. Links that look best level weigh more.
PLAIN, FROM_INPUT, ONTO_TRUNK, TO_PORT = 2, 3, 3, 6


def orders(layers: Layers, steps: int, has_arrows: bool) -> Iterator[tuple[float, list[int]]]:
    """As many good orders as the steps allow, each as its crossings and every item's rank."""
    sifter = _Sifter(layers, steps, has_arrows)
    noise = 0.0
    while True:
        ranks = sifter.start(noise)
        crossings = sifter.crossings(ranks) + sifter.settle(ranks, range(len(ranks)))
        yield crossings / PLAIN**2, ranks.tolist()
        failures = 0
        while sifter.inner and sifter.steps > 0 and failures < len(sifter.inner):
            trial = ranks.copy()
            change = sifter.throw(trial)
            failures = 0 if change < 0 else failures + 1
            if change <= 0:
                ranks, crossings = trial, crossings + change
                yield crossings / PLAIN**2, ranks.tolist()
        if sifter.steps <= 0 or not sifter.inner:
            return
        noise = 0.3


def _weight(layers: Layers, link: Link, has_arrows: bool) -> int:
    if link.head in layers.ports:
        return TO_PORT
    if not has_arrows:
        return PLAIN  # right-angled wires cross cleanly anywhere
    if layers.is_trunk(link.head):
        return ONTO_TRUNK
    return FROM_INPUT if link.tail < layers.netlist.input_count else PLAIN


class _Sifter:
    def __init__(self, layers: Layers, steps: int, has_arrows: bool) -> None:
        self.layers, self.steps, self.count = layers, steps, len(layers.spans)
        self.rng = random.Random(0)
        self.fixed: list[range] = []  # each keeps its declared order, but registers may stand among the ports
        for ends in (range(layers.netlist.input_count), layers.ports):
            outer = len(ends) - layers.netlist.registers
            self.fixed += [ends[:outer], ends[outer:]]
        self.bounds = {  # the items that each of these must stay between
            item: (item - 1 if item - 1 in group else None, item + 1 if item + 1 in group else None)
            for group in self.fixed
            for item in group
        }
        self.inner = [item for item in range(self.count) if item not in self.bounds]
        self.inner.sort(key=lambda item: layers.spans[item].start)
        self.gaps = []  # the tails, heads and weights of everything that runs between two columns
        self.neighbours: list[list[int]] = [[] for _ in layers.spans]
        for column, links in enumerate(layers.links):
            runs = [(link.tail, link.head, _weight(layers, link, has_arrows)) for link in links]
            runs += [(trunk, trunk, PLAIN) for trunk in layers.passing(column)]
            self.gaps.append(np.array(runs, np.intp).reshape(-1, 3).T)
            for link in links:
                self.neighbours[link.tail].append(link.head)
                self.neighbours[link.head].append(link.tail)
        self.slot_below = np.arange(1, self.count + 1)
        # From each slot to each other, scaled so as only to break ties.
        ramp = np.abs(np.arange(-self.count, self.count + 1)) / (2 * self.count + 2)
        self.distances = list(sliding_window_view(ramp, self.count + 1)[::-1])
        is_small = sum(2 * gap.shape[1] ** 2 for gap in self.gaps) < MAX_CACHED_STEPS
        self.rivals = cache(self._rivals) if is_small else self._rivals

    def start(self, noise: float) -> Ranks:
        """Ports are spread evenly, and every other item settles at the mean height of its neighbours."""
        heights = [0.5] * self.count
        for group in self.fixed:
            heights[group.start : group.stop] = [(k + 0.5) / len(group) for k in range(len(group))]
        for item in (self.inner + self.inner[::-1]) * 3:
            if others := self.neighbours[item]:
                heights[item] = sum(heights[other] for other in others) / len(others)
        for item in self.inner:
            heights[item] += self.rng.uniform(-noise, noise)
        return np.argsort(np.argsort(heights, kind="stable"))

    def crossings(self, ranks: Ranks) -> int:
        total = 0
        for gap, links in zip(self.gaps, self.layers.links, strict=True):
            (tails, heads), weights = ranks[gap[:2]], gap[2]
            own = len(links)  # the rest are trunks, which do not cross each other
            crosses = (tails[:own, None] - tails) * (heads[:own, None] - heads) < 0
            costs = crosses * weights[:own, None] * weights
            total += int(costs[:, :own].sum() // 2 + costs[:, own:].sum())
        return total

    def settle(self, ranks: Ranks, items: Iterable[int]) -> int:
        """Sift these items, and the neighbours of any that gains. Returns the change in crossings."""
        queue, total = deque(dict.fromkeys(items)), 0
        queued = set(queue)
        while queue and self.steps > 0:
            item = queue.popleft()
            queued.remove(item)
            if change := self._move(ranks, item):
                total += change
                queue += (other for other in self.neighbours[item] if other not in queued)
                queued.update(self.neighbours[item])
        return total

    def throw(self, ranks: Ranks) -> int:
        """Move an item and some of its neighbours to one random place, and let the rest adjust."""
        first, slot = self.rng.choice(self.inner), self.rng.randrange(self.count + 1)
        free = [item for item in self.neighbours[first] if item not in self.bounds]
        thrown = [first, *(item for item in free if self.rng.random() < 2 / len(self.neighbours[item]))]
        change = sum(self._move(ranks, item, slot) for item in thrown)
        around = [other for item in thrown for other in self.neighbours[item] if other not in thrown]
        return change + self.settle(ranks, around + thrown)

    def _move(self, ranks: Ranks, item: int, slot: int | None = None) -> int:
        """Move an item to a slot, or else to the best one. Returns the change in crossings.

        Slot k is just above the item of rank k.
        """
        rank_of, others = ranks.item, self.neighbours[item]
        old = rank_of(item)
        rival, own_end, rival_end, weight = self.rivals(item)
        self.steps -= STEPS_PER_SIFT + len(rival) + self.count
        # Passing a rival swaps the near ends of two links, which makes or removes one crossing.
        changes = weight * np.sign(ranks[rival_end] - ranks[own_end])
        cost = np.add.accumulate(np.bincount(self.slot_below[ranks[rival]], changes, self.count + 1))
        if slot is None:
            home = (sum(map(rank_of, others)) + len(others) - 1) // len(others) if others else old
            above, below = self.bounds.get(item, (None, None))
            first = 0 if above is None else rank_of(above) + 1
            last = self.count if below is None else rank_of(below)
            slot = first + int((cost + self.distances[home])[first : last + 1].argmin())
        if (place := slot - (slot > old)) != old:
            ranks -= ranks > old
            ranks += ranks >= place
            ranks[item] = place
        return int(cost.item(slot) - cost.item(old))

    def _rivals(self, item: int) -> tuple[Ranks, ...]:
        """For each link of this item beside a link of another: the other, both far ends, and a weight."""
        span = self.layers.spans[item]
        sides = [self.gaps[column][[1, 0, 2]] for column in span] + self.gaps[span.start + 1 : span.stop + 1]
        parts = [np.empty((4, 0), np.intp)]
        for gap in sides:
            is_own = gap[0] == item
            others = gap[:, ~is_own]
            for own_end, weight in gap[1:, is_own].T:
                part = np.empty((4, others.shape[1]), np.intp)
                part[::2], part[1], part[3] = others[:2], own_end, weight * others[2]
                parts.append(part)
        pairs = np.hstack(parts)
        # A trunk is its own far end, and is level with each rival at the moment when it passes it.
        pairs[1:3] = np.where(pairs[1:3] == item, pairs[0], pairs[1:3])
        return tuple(pairs)
