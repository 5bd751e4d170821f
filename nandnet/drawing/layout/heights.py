"""Whole-number heights for items that keep their distances and want their links level.

A linear program finds the best heights for a convex cost. The eye's cost is not convex: a slight bend looks
worse than a bold one. So the answer is then polished by moving an item, or a level run of items, at a time.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nandnet.base.linear_program import Constraints, minimise

Heights = NDArray[np.int32]
Gaps = Mapping[tuple[int, int], int]  # the least distance from an item to the one below, from the top down

COMPACTION = 0.15  # the cost of each step between neighbours
EXTENT = 2.5  # the cost of each step from the highest item to the lowest
DOWNHILL = 0.01  # breaks ties: signals run down the page rather than up
SYMMETRY = 5.0  # the reward for two links of one item that mirror each other
SLOPE_LIMIT = 12  # the square law turns linear here, so that one long drop does not rule the figure
NEAR = 3  # a miss of this many steps looks meant
MOVES = (1, 2, 3, 4, 6)
MAX_FINE_ITEMS = 300


class Pull(NamedTuple):
    """Wants `head` to lie `drop` steps below `tail`. A miss costs its square times `spring`, plus a flaw."""

    tail: int
    head: int
    drop: int
    spring: float
    flaws: tuple[float, float, float, float]  # for a miss of 0, 1, 2, and NEAR or more
    is_arrow: bool  # whether it ends in a circle

    @property
    def stiffness(self) -> float:
        """The convex stand-in for the flaws: what each step of a miss costs."""
        return max(0, self.flaws[NEAR] - self.flaws[0]) / NEAR


def relax(count: int, gaps: Gaps, pulls: Sequence[Pull]) -> Heights:
    """Each miss is made up of pieces, up and down, that cost more the further out they lie.

    Every constraint is on a difference of two heights, so the optimum is in whole numbers.
    """
    starts = np.array([0, 1, 2, 3, 4, 5, 6, 8, 10, SLOPE_LIMIT] if count <= MAX_FINE_ITEMS else [0, 6], float)
    lengths = np.append(np.diff(starts), np.inf)
    stiffnesses, springs = np.array([(pull.stiffness, pull.spring) for pull in pulls]).reshape(-1, 2).T
    piece_costs = stiffnesses[:, None] + springs[:, None] * np.tile(2 * starts + 1, 2)
    costs = np.concatenate([_height_costs(count, gaps, pulls), piece_costs.ravel()])
    upper_bounds = np.concatenate([np.full(count, np.inf), np.tile(lengths, 2 * len(pulls))])
    apart = Constraints(np.array(list(gaps), int).reshape(-1, 2), [-1, 1], low=list(gaps.values()))
    tails, heads, drops = np.array([pull[:3] for pull in pulls], int).reshape(-1, 3).T
    pieces = np.arange(count, len(costs)).reshape(len(pulls), 2 * len(starts))
    signs = np.repeat([-1, 1, -1, 1], [1, 1, len(starts), len(starts)])
    level = Constraints(np.column_stack([tails, heads, pieces]), signs, low=drops, high=drops)
    values = minimise(costs, apart, level, upper=upper_bounds, presolve=False)
    assert values is not None  # the gaps all point down the page, and a pull can miss by any amount
    return values[:count].round().astype(np.int32)


def _height_costs(count: int, gaps: Gaps, pulls: Sequence[Pull]) -> NDArray[np.float64]:
    costs = np.zeros(count)
    for upper, lower in gaps:
        costs[upper] -= COMPACTION
        costs[lower] += COMPACTION
    for pull in pulls:
        costs[pull.tail] += DOWNHILL
        costs[pull.head] -= DOWNHILL
    return costs


def _twins(pulls: Sequence[Pull]) -> Iterator[tuple[int, int]]:
    """Pairs of arrows that leave the same item, or reach the same item, where it has only a few."""
    fans: dict[tuple[str, int], list[int]] = defaultdict(list)
    for index, pull in enumerate(pulls):
        if pull.is_arrow:
            fans["from", pull.tail].append(index)
            fans["to", pull.head].append(index)
    for fan in fans.values():
        if len(fan) <= 3:
            yield from combinations(fan, 2)


class Polisher:
    """Works on many trial layouts at once: an array has a row for each item and a column for each trial."""

    def __init__(self, count: int, gaps: Gaps, pulls: Sequence[Pull]) -> None:
        self.count, self.gaps, self.pulls = count, gaps, pulls
        self.tails, self.heads, self.drops = np.array([pull[:3] for pull in pulls], int).reshape(-1, 3).T
        self.springs = np.array([pull.spring for pull in pulls])
        misses = np.arange(SLOPE_LIMIT + 1)
        flaws = np.array([pull.flaws for pull in pulls]).reshape(-1, NEAR + 1)[:, np.minimum(misses, NEAR)]
        self.table = flaws + self.springs[:, None] * misses * (misses - 2 * SLOPE_LIMIT)
        self.height_costs = _height_costs(count, gaps, pulls)
        self.twins = np.array(list(_twins(pulls)), int).reshape(-1, 2).T

    def costs(self, trials: Heights) -> NDArray[np.float64]:
        drops = trials[self.heads] - trials[self.tails] - self.drops[:, None].astype(np.int32)
        misses = np.abs(drops)
        mirrored = (drops[self.twins[0]] == -drops[self.twins[1]]).sum(axis=0, dtype=np.int32)
        row_starts = np.arange(0, self.table.size, SLOPE_LIMIT + 1, dtype=np.int32)[:, None]
        near = self.table.take(np.minimum(misses, SLOPE_LIMIT) + row_starts).sum(axis=0)
        far = 2 * SLOPE_LIMIT * np.einsum("p,pt->t", self.springs, misses)
        spread = np.einsum("i,it->t", self.height_costs, trials) + EXTENT * np.ptp(trials, axis=0)
        return np.asarray(near + far + spread - SYMMETRY * mirrored).round(6)

    def polish(self, heights: Heights, max_moves: int) -> tuple[Heights, float]:
        """Make the best move until none helps."""
        cost = self.costs(heights[:, None])[0]
        for _ in range(max_moves):
            trials = self._trials(heights)
            costs = self.costs(trials)
            best = costs.argmin()
            if costs[best] >= cost:
                break
            heights, cost = trials[:, best], costs[best]
        return heights, float(cost)

    def _trials(self, heights: Heights) -> Heights:
        """Each group moves up and down by each distance, pushing ahead of it whatever is in its way."""
        level = [pull for pull in self.pulls if heights[pull.head] - heights[pull.tail] == pull.drop]
        rigid = [pull for pull in level if pull.stiffness]
        lines = sorted(set(heights.tolist()))
        halves = (heights[:, None] > lines).astype(np.int32)  # all that lies below some line
        groups = [np.eye(self.count, dtype=np.int32), self._runs(rigid), self._runs(level), halves]
        shifts = np.hstack([distance * group for distance in MOVES for group in groups])
        down, up = heights[:, None] + shifts, heights[:, None] - shifts
        self._push(down, up)
        # A second set of trials lets whatever was pushed take its level run along.
        down_too, up_too = down.copy(), up.copy()
        for pull in rigid + rigid[::-1]:
            for trials, furthest in ((down_too, np.maximum), (up_too, np.minimum)):
                trials[pull.tail] = furthest(trials[pull.tail], trials[pull.head] - pull.drop)
                trials[pull.head] = trials[pull.tail] + pull.drop
        self._push(down_too, up_too)
        news = [
            more.compress((more != less).any(axis=0), 1) for more, less in ((down_too, down), (up_too, up))
        ]
        return np.hstack([down, up, *news])

    def _push(self, down: Heights, up: Heights) -> None:
        for (upper, lower), gap in self.gaps.items():
            np.maximum(down[lower], down[upper] + gap, out=down[lower])
        for (upper, lower), gap in reversed(list(self.gaps.items())):
            np.minimum(up[upper], up[lower] - gap, out=up[upper])

    def _runs(self, level: Sequence[Pull]) -> Heights:
        """A column of ones and zeros for each set of several items that level links join."""
        labels = np.arange(self.count)
        for pull in level:
            labels[labels == labels[pull.head]] = labels[pull.tail]
        return np.asarray(labels[:, None] == np.flatnonzero(np.bincount(labels) > 1), np.int32)
