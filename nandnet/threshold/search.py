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
from numpy.typing import NDArray

from nandnet.threshold.draft import Bounds, Draft, Unit, unit
from nandnet.threshold.window import Window, local_window, whole_window

# Narrow neurons leave more moves open, so the bound on fan-in is lifted as the work goes on.
FANIN_SCHEDULE = ((0.07, 4), (0.15, 6), (0.3, 9))
MOST_WEIGHT = 64
USUAL_LEAVES = (8, 12)
MOST_LEAVES = 16
MOST_DIVISORS = 40
MOST_READERS = 6
MOST_WHOLE = 300  # neurons in a network that may be taken as one window
WHOLE_CHANCE = 0.3
HELPER_CHANCE = 0.8
SPLIT_CHANCE = 0.0
RETRIES = 0
MENDED = 0.8
SIBLING_CHANCE = 0.6
NB = 0
SOLE_READER_COST = 2.0
HELPER_COST = 0.1
BIAS_COST = 1e-3
CHUNKS_PER_STEP = 16
SIGNALS_PER_STEP = 100

Fit = Callable[..., tuple[Any, int]]


class Search:
    """Works on a draft in place. A step is about one small fit.

    `patterns` holds every row of the draft's inputs, or is None where they are too many.
    """

    def __init__(
        self,
        draft: Draft,
        bounds: Bounds,
        fit: Fit,
        real_inputs: int,
        patterns: NDArray[np.int8] | None,
        seed: int,
    ) -> None:
        self.draft, self._fit, self._real_inputs, self._patterns = draft, fit, real_inputs, patterns
        self._widest = self._bounds = Bounds(bounds.fanin, min(bounds.weight, MOST_WEIGHT))
        self._rng = Random(seed)
        self._steps = 0.0

    def run(self, steps: float, report: Callable[[float], None]) -> Draft:
        """The smallest draft seen in about so many steps."""
        draft, rng, best = self.draft, self._rng, self.draft.copy()
        while self._steps < steps and not draft.is_minimal:
            done = (self._steps + 3 * draft.size) / steps  # by the end of this sweep
            fanin = next((fanin for until, fanin in FANIN_SCHEDULE if done < until), MOST_LEAVES)
            self._bounds = self._widest._replace(fanin=min(fanin, self._widest.fanin))
            self._steps += 1
            for is_removing in (False, True):
                for signal in draft.in_order():
                    if draft.is_neuron(signal) and self._steps < steps:
                        if is_removing:
                            self._remove(signal)
                        elif rng.random() < SPLIT_CHANCE * (0.9 - done):
                            self._split(signal)
                        else:
                            self._rewire(signal)
                        draft.keep()
                        report(self._steps)
            if draft.size <= best.size:
                best = draft.copy()
        return best

    def lighten(self) -> None:
        """Give each neuron the smallest weights that the fit finds among the sources that it could read."""
        for signal in self.draft.in_order():
            if self.draft.is_neuron(signal) and (window := self._window(signal, [])):
                new = self._refit(window, dict.fromkeys(self._divisors(window, ()), 1.0))
                if new and new.total_weight < self.draft.units[signal].total_weight:
                    self.draft.replace(signal, new)
                    self.draft.keep()

    def _rewire(self, target: int) -> None:
        if (window := self._window(target, [])) and (new := self._refit(window, self._costs(window, ()))):
            self.draft.replace(target, new)

    def _split(self, target: int) -> None:
        if window := self._window(target, []):
            self._refit_with_helper(window, ())

    def _remove(self, victim: int) -> None:
        draft, rng = self.draft, self._rng
        readers, size = draft.readers[victim], draft.size
        if len(readers) > MOST_READERS or min(readers) in draft.ports:
            return
        may_help = rng.random() < HELPER_CHANCE
        mended: list[int] = []
        failed: set[int] = set()
        while readers - failed and min(readers) not in draft.ports:
            target = rng.choice(sorted(readers - failed))
            if not (window := self._window(target, [victim], mended)):
                break
            if new := self._refit(window, self._costs(window, [victim])):
                draft.replace(target, new)
            elif may_help and self._refit_with_helper(window, [victim]):
                may_help = False
            elif len(failed) < RETRIES:
                failed.add(target)
                continue
            else:
                break
            failed.clear()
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
        draft, rng = self.draft, self._rng
        if self._patterns is not None and draft.size <= MOST_WHOLE and rng.random() < WHOLE_CHANCE:
            return whole_window(draft, target, self._real_inputs, self._patterns)
        beside = [s for s in beside if s in draft.units] if rng.random() < MENDED else []
        last = rng.choice([target, *opened])
        while rng.random() < SIBLING_CHANCE:
            shared = rng.choice(list(draft.units[last].weights))
            sibling = rng.choice(list(draft.readers[shared]))
            if sibling != target and sibling not in draft.ports:
                beside.append(last := sibling)
        needed = len(
            {s for each in (target, *opened, *beside[:NB]) for s in draft.units[each].weights}
        ) - len(opened)
        leaves = min(MOST_LEAVES, max(needed + rng.randrange(3), rng.randint(*USUAL_LEAVES)))
        return local_window(draft, target, opened, beside, leaves, rng.choice((1, 4, 4, 8, 8, 16, 16)), rng)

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
        self._steps += (1 + chunks / CHUNKS_PER_STEP) * (0.5 + len(signals) / SIGNALS_PER_STEP)
        if not len(numbers):
            return None
        *weights, bias = numbers.tolist()
        return unit([edge for edge in zip(costs, weights, strict=True) if edge[1]], bias)
