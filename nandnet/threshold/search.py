"""The search for fewer neurons, by three moves that each refit one neuron's weights in a window.

- Rewire: fit a neuron again at random costs, which are highest for sources that little else reads.
- Remove: fit each reader of a neuron without it. One of them may get a new helper in its place.
- Split: give a neuron a new helper. This makes the network larger, so it is done less and less often.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from random import Random
from typing import Any

import numpy as np

from nandnet.threshold.draft import Bounds, Draft, Unit, unit
from nandnet.threshold.window import AllRows, Window, local_window, whole_window

# Narrow neurons leave more moves open, so the bound on fan-in is lifted as the work goes on.
FANIN_SCHEDULE = ((0.05, 4), (0.11, 6), (0.2, 9))
MOST_WEIGHT = 64
USUAL_LEAVES = (10, 14)
MOST_LEAVES = 16
MOST_AFFECTED = (1, 4, 4, 8, 8, 16, 16)
MOST_DIVISORS = 40
MOST_READERS = 6
MOST_WHOLE = 300  # neurons in a network that may be taken as one window
WHOLE_CHANCE = 0.3
SIBLING_CHANCE = 0.6
REWIRE_CHANCE = 0.6
SPLIT_CHANCE = 0.0
HELPER_TRIES = 2
SOLE_READER_COST = 2.0
HELPER_COST = 0.1
BIAS_COST = 1e-3
CHUNKS_PER_STEP = 16
SIGNALS_PER_STEP = 100
NEURONS_PER_STEP = 10
MOST_LIGHTENED = 20_000

Fit = Callable[..., tuple[Any, int]]


class Search:
    """A random walk from one draft, whose `steps` are planned at the start. A step is about one small fit.

    `rows` is None where the draft has too many inputs to try every row.
    """

    def __init__(self, draft: Draft, rows: AllRows | None, fit: Fit, steps: float, seed: int) -> None:
        self.draft, self._rows, self._fit, self._steps = draft.copy(), rows, fit, steps
        self._widest = self._bounds = Bounds(draft.bounds.fanin, min(draft.bounds.weight, MOST_WEIGHT))
        self._rng = Random(seed)
        self._spent = 0.0

    def run(self, until: float, report: Callable[[float], None]) -> None:
        """Go on until this share of the steps is spent. `report` hears the share as it grows."""
        draft, rng, stop = self.draft, self._rng, until * self._steps
        while self._spent < stop and not draft.is_minimal:
            done = (self._spent + 3 * draft.size) / self._steps  # by the end of this sweep
            fanin = next((fanin for share, fanin in FANIN_SCHEDULE if done < share), MOST_LEAVES)
            self._bounds = self._widest._replace(fanin=min(fanin, self._widest.fanin))
            self._spent += draft.size / NEURONS_PER_STEP
            for signal in draft.in_order():
                if draft.is_neuron(signal) and rng.random() < SPLIT_CHANCE * (0.9 - done):
                    self._split(signal)
                    draft.keep()
                elif draft.is_neuron(signal) and rng.random() < REWIRE_CHANCE:
                    self._rewire(signal)
                if draft.is_neuron(signal):
                    self._remove(signal)
                report(self._spent / self._steps)
                if self._spent >= stop:
                    break

    def lighten(self) -> None:
        """Give each neuron the smallest weights that the fit finds among the sources that it could read."""
        self._bounds = self._widest
        for signal in self.draft.in_order()[:MOST_LIGHTENED]:
            if self.draft.is_neuron(signal) and (window := self._window(signal, [])):
                new = self._refit(window, dict.fromkeys(self._divisors(window, ()), 1.0))
                if new and new.total_weight < self.draft.units[signal].total_weight:
                    self.draft.replace(signal, new)

    def _rewire(self, target: int) -> None:
        if (window := self._window(target, [])) and (new := self._refit(window, self._costs(window, ()))):
            self.draft.replace(target, new)

    def _split(self, target: int) -> None:
        if window := self._window(target, []):
            self._refit_with_helper(window, ())

    def _remove(self, victim: int) -> None:
        """Readers that are mended stay so even if the victim must stay, unless that took a helper."""
        draft, readers, size = self.draft, self.draft.readers[victim], self.draft.size
        draft.keep()
        tries = HELPER_TRIES
        mended: list[int] = []
        while 0 < len(readers) <= MOST_READERS and min(readers) not in draft.ports:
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
        draft, rng, target = self.draft, self._rng, window.affected[0]
        sides = [s for each in (target, *banned) for s in draft.units[each].weights if s not in banned]
        waiver = (rng.choice(sides), rng.randrange(2), rng.choice((-1, 1)))
        costs = self._costs(window, banned)
        helper = self._refit(window, costs, waiver)
        if helper is None or len(helper.weights) < 2:
            return False
        signal = draft.add(helper, draft.blocks[target])
        new = self._refit(window._replace(inner=[*window.inner, signal]), costs | {signal: HELPER_COST})
        if new is None or signal not in new.weights:
            draft.put(signal, None)
        if new is not None:
            draft.replace(target, new)
        return new is not None

    def _window(self, target: int, opened: list[int], beside: Sequence[int] = ()) -> Window | None:
        """A window of random shape, which takes in some neurons that share a source with the target."""
        draft, rng = self.draft, self._rng
        if self._rows is not None and draft.size <= MOST_WHOLE and rng.random() < WHOLE_CHANCE:
            return whole_window(draft, target, self._rows)
        beside = [signal for signal in beside if signal in draft.units]
        last = rng.choice([target, *opened])
        while rng.random() < SIBLING_CHANCE:
            shared = rng.choice(list(draft.units[last].weights))
            sibling = rng.choice(list(draft.readers[shared]))
            if sibling != target and sibling not in draft.ports:
                beside.append(last := sibling)
        needed = len({s for each in (target, *opened) for s in draft.units[each].weights}) - len(opened)
        leaves = min(MOST_LEAVES, max(needed + rng.randrange(3), rng.randint(*USUAL_LEAVES)))
        return local_window(draft, target, opened, beside, leaves, rng.choice(MOST_AFFECTED), rng)

    def _divisors(self, window: Window, banned: Collection[int]) -> list[int]:
        """The sources in use, and as many others as one fit can weigh."""
        divisors = window.divisors
        if len(divisors) > MOST_DIVISORS:
            used = [s for each in (window.affected[0], *banned) for s in self.draft.units[each].weights]
            divisors = list({*used, *self._rng.sample(divisors, max(MOST_DIVISORS - len(used), 16))})
        return [signal for signal in divisors if signal not in banned]

    def _costs(self, window: Window, banned: Collection[int]) -> dict[int, float]:
        readers, first, random = self.draft.readers, self.draft.input_count, self._rng.random
        used = self.draft.units[window.affected[0]].weights
        return {
            s: 1 + random() + (s >= first) * SOLE_READER_COST / (len(readers[s]) + (s not in used)) ** 2
            for s in self._divisors(window, banned)
        }

    def _refit(self, window: Window, costs: dict[int, float], waiver: tuple[int, ...] = ()) -> Unit | None:
        """The cheapest neuron, reading only signals that have a cost, that can stand for the target."""
        units, neurons = self.draft.units, window.inner + window.affected
        signals = window.leaves + neurons
        slot = dict(zip(signals, range(len(signals)), strict=True))
        numbers, chunks = self._fit(
            np.array(signals),
            np.frombuffer(b"".join([units[signal].packed for signal in neurons]), np.int64),
            window.patterns,
            slot[window.affected[0]],
            np.array([slot[signal] for signal in window.roots]),
            np.array([slot[signal] for signal in costs], np.int64),
            np.array([*costs.values(), BIAS_COST]),
            np.array((slot[waiver[0]], *waiver[1:]) if waiver else (), np.int64),
            *self._bounds,
        )
        self._spent += (1 + chunks / CHUNKS_PER_STEP) * (0.5 + len(signals) / SIGNALS_PER_STEP)
        if not len(numbers):
            return None
        *weights, bias = numbers.tolist()
        return unit([edge for edge in zip(costs, weights, strict=True) if edge[1]], bias)
