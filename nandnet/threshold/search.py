"""The search for fewer neurons, by two moves that each refit one neuron's weights in a window.

- Rewire: fit a neuron again at random costs, which are highest for sources that little else reads.
- Remove: fit each reader of a neuron without it. One of them may get a new helper in its place.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from math import inf
from random import Random
from typing import NamedTuple

import numpy as np

from nandnet.threshold.draft import Bounds, Draft, Unit, unit
from nandnet.threshold.fitting import Problem, Waiver
from nandnet.threshold.simplex import Integers
from nandnet.threshold.window import Bits, Window, local_window, whole_window


class Stage(NamedTuple):
    """It lasts for at least so many sweeps, and until this share of the steps is spent."""

    sweeps: int
    share: float
    fanin: int
    usual_leaves: tuple[int, int]
    helper_tries: int


# Narrow neurons leave more moves open and are cheaper to fit, so the search starts with them.
STAGES = (
    Stage(1, 0.01, 3, (8, 11), 0),
    Stage(1, 0.03, 4, (8, 11), 0),
    Stage(4, 0.15, 6, (8, 12), 1),
    Stage(3, 0.3, 9, (8, 12), 1),
    Stage(0, inf, 16, (10, 14), 2),
)
FEW_STEPS_PER_NEURON, STAGE_IN_HASTE = 6, 2  # a network too large for several sweeps skips the first stages
MAX_WEIGHT = 64
MAX_LEAVES = 16
MAX_AFFECTED = (1, 1, 4, 4, 8, 16)
MAX_DIVISORS, MIN_SAMPLED = 40, 16
MAX_FANOUT = 6
MAX_WHOLE = 300  # neurons in a network that may be taken as one window
WHOLE_CHANCE = 0.3
SIBLING_CHANCE = 0.6
LOW_FANOUT_COST = 2.0
HELPER_COST = 0.1
BIAS_COST = 1e-3
CHUNKS_PER_STEP = 16
SIGNALS_PER_STEP = 100
NEURONS_PER_STEP = 10
MAX_LIGHTENED = 20_000

Fit = Callable[[Problem], tuple[Integers, int]]


class Search:
    """A random walk from one draft, whose `steps` are planned at the start. A step is about one small fit.

    `rows` is None where the draft has too many inputs to try every row.
    """

    def __init__(self, draft: Draft, rows: Bits | None, fit: Fit, steps: float, seed: int) -> None:
        self.draft, self._rows, self._fit, self._steps = draft.copy(), rows, fit, steps
        self._widest = self._bounds = Bounds(draft.bounds.fanin, min(draft.bounds.weight, MAX_WEIGHT))
        self._rng = Random(seed)
        self._spent = 0.0
        self._stage = 0 if steps >= FEW_STEPS_PER_NEURON * draft.size else STAGE_IN_HASTE
        self._sweeps = 0

    def run(self, until: float) -> Iterator[float]:
        """Go on until this share of the steps is spent, and yield the share after each move."""
        draft, stop = self.draft, until * self._steps
        while self._spent < stop and not draft.is_minimal:
            self._begin_sweep()
            for move in (self._rewire, self._remove):
                for signal in draft.in_order():
                    if draft.is_neuron(signal) and self._spent < stop:
                        move(signal)
                        yield self._spent / self._steps

    def _begin_sweep(self) -> None:
        stage = STAGES[self._stage]
        if self._sweeps >= stage.sweeps and self._spent >= stage.share * self._steps:
            self._stage, self._sweeps = self._stage + 1, 0
        self._sweeps += 1
        self._spent += self.draft.size / NEURONS_PER_STEP
        self._bounds = self._widest._replace(fanin=min(STAGES[self._stage].fanin, self._widest.fanin))

    def lighten(self) -> None:
        """Give each neuron the smallest weights that the fit finds among the sources that it could read."""
        self._bounds = self._widest
        for signal in self.draft.in_order()[:MAX_LIGHTENED]:
            if self.draft.is_neuron(signal) and (window := self._window(signal, [])):
                new = self._refit(window, dict.fromkeys(self._divisors(window, ()), 1.0))
                if new and new.total_weight < self.draft.units[signal].total_weight:
                    self.draft.replace(signal, new)

    def _rewire(self, target: int) -> None:
        if (window := self._window(target, [])) and (new := self._refit(window, self._costs(window, ()))):
            self.draft.replace(target, new)

    def _remove(self, victim: int) -> None:
        """Readers that are mended stay so even if the victim must stay, unless that took a helper."""
        draft, readers, size = self.draft, self.draft.readers[victim], self.draft.size
        draft.keep()
        tries = STAGES[self._stage].helper_tries
        mended: list[int] = []
        while 0 < len(readers) <= MAX_FANOUT and min(readers) not in draft.ports:
            target = self._rng.choice(sorted(readers))
            if not (window := self._window(target, [victim], mended)):
                break
            if new := self._refit(window, self._costs(window, [victim])):
                draft.replace(target, new)
            elif any(self._refit_with_helper(window, [victim]) for _ in range(tries)):
                tries = 0
            else:
                break
            mended.append(target)
        if draft.size > size:
            draft.undo()

    def _refit_with_helper(self, window: Window, banned: Collection[int]) -> bool:
        """The helper need only be right on one side of a chosen signal; the target mends the other side."""
        draft, rng, target = self.draft, self._rng, window.target
        sides = [signal for signal in draft.fanins(target, *banned) if signal not in banned]
        waiver = Waiver(rng.choice(sides), rng.randrange(2), rng.choice((0, 1)))
        costs = self._costs(window, banned)
        helper = self._refit(window, self._for_helper(target, costs), waiver)
        if helper is None or len(helper.weights) < 2:
            return False
        signal = draft.add(helper, draft.blocks[target])
        new = self._refit(window._replace(inner=[*window.inner, signal]), costs | {signal: HELPER_COST})
        if new is None or signal not in new.weights:
            draft.put(signal, None)
        if new is not None:
            draft.replace(target, new)
        return new is not None

    def _for_helper(self, target: int, costs: dict[int, float]) -> dict[int, float]:
        """Those of the target's possible sources that its helper may read."""
        return costs

    def _window(self, target: int, opened: list[int], beside: Sequence[int] = ()) -> Window | None:
        """A window of random shape, which takes in some neurons that share a source with the target."""
        draft, rng = self.draft, self._rng
        if self._rows is not None and draft.size <= MAX_WHOLE and rng.random() < WHOLE_CHANCE:
            return whole_window(draft, target, self._rows)
        beside = [signal for signal in beside if signal in draft.units]
        last = rng.choice([target, *opened])
        while rng.random() < SIBLING_CHANCE:
            shared = rng.choice(list(draft.units[last].weights))
            sibling = rng.choice(list(draft.readers[shared]))
            if sibling != target and sibling not in draft.ports:
                beside.append(last := sibling)
        needed = len(set(draft.fanins(target, *opened))) - len(opened) + rng.randrange(3)
        leaves = min(MAX_LEAVES, max(needed, rng.randint(*STAGES[self._stage].usual_leaves)))
        return local_window(draft, target, opened, beside, leaves, rng.choice(MAX_AFFECTED), rng)

    def _divisors(self, window: Window, banned: Collection[int]) -> list[int]:
        """The sources in use, and as many others as one fit can weigh."""
        divisors = window.divisors
        if len(divisors) > MAX_DIVISORS:
            used = self.draft.fanins(window.target, *banned)
            divisors = list({*used, *self._rng.sample(divisors, max(MAX_DIVISORS - len(used), MIN_SAMPLED))})
        return [signal for signal in divisors if signal not in banned]

    def _costs(self, window: Window, banned: Collection[int]) -> dict[int, float]:
        used, costs = self.draft.units[window.target].weights, {}
        for signal in self._divisors(window, banned):
            costs[signal] = 1 + self._rng.random()
            if signal >= self.draft.input_count:
                fanout = len(self.draft.readers[signal]) + (0 if signal in used else 1)  # with the target
                costs[signal] += LOW_FANOUT_COST / fanout**2
        return costs

    def _refit(self, window: Window, costs: dict[int, float], waiver: Waiver | None = None) -> Unit | None:
        """The cheapest neuron, reading only signals that have a cost, that can stand for the target."""
        units, neurons = self.draft.units, window.inner + window.affected
        signals = window.leaves + neurons
        slot = dict(zip(signals, range(len(signals)), strict=True))
        problem = Problem(
            signals=np.array(signals),
            signal_count=len(self.draft.ranks),
            packed=np.frombuffer(b"".join([units[signal].packed for signal in neurons]), np.int64),
            patterns=window.patterns,
            target=slot[window.target],
            roots=np.array([slot[signal] for signal in window.roots]),
            divisors=np.array([slot[signal] for signal in costs], np.int64),
            costs=np.array([*costs.values(), BIAS_COST]),
            bounds=self._bounds,
            waiver=waiver._replace(signal=slot[waiver.signal]) if waiver else Waiver(),
        )
        numbers, chunks = self._fit(problem)
        self._spent += (1 + chunks / CHUNKS_PER_STEP) * (0.5 + len(signals) / SIGNALS_PER_STEP)
        if not len(numbers):
            return None
        *weights, bias = numbers.tolist()
        return unit([edge for edge in zip(costs, weights, strict=True) if edge[1]], bias)
