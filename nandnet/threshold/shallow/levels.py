"""The search within a depth, on a draft that knows how deep each neuron lies."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable

from nandnet.threshold.draft import Draft, Unit
from nandnet.threshold.search import Fit, Search
from nandnet.threshold.window import Bits, Window

LOWERING_SWEEPS = 3


class LevelledDraft(Draft):
    """A copy of a draft, whose `levels` and `heights` follow every change.

    A neuron's level counts the neurons on the longest path up to it, and its height those from it on.
    """

    def __init__(self, draft: Draft) -> None:
        vars(self).update(vars(draft.copy()))
        self.levels: defaultdict[int, int] = defaultdict(int)
        self.heights: defaultdict[int, int] = defaultdict(int)
        order = self.in_order()
        for signal in order:
            self.levels[signal] = 1 + max([self.levels[s] for s in self._sources(signal)], default=0)
        for signal in reversed(order):
            self.heights[signal] = 1 + max([self.heights[s] for s in self.readers[signal]], default=0)

    def _sources(self, signal: int) -> Iterable[int]:
        return self.units[signal].weights

    def _connect(self, signal: int, new: Unit | None) -> None:
        old = self.units.get(signal)
        super()._connect(signal, new)
        readers, sources = self.readers.__getitem__, self._sources
        self._spread(self.levels, [signal], sources, readers)
        touched = [source for each in (old, new) if each for source in each.weights]
        self._spread(self.heights, [*touched, signal], readers, sources)

    def _spread(
        self,
        lengths: defaultdict[int, int],
        queue: list[int],
        behind: Callable[[int], Iterable[int]],
        ahead: Callable[[int], Iterable[int]],
    ) -> None:
        for signal in queue:
            if self.is_neuron(signal):
                length = 1 + max(map(lengths.__getitem__, behind(signal)), default=0)
                if length != lengths[signal]:
                    lengths[signal] = length
                    queue += ahead(signal)


class ShallowSearch(Search):
    """The same search, in which a neuron reads only sources that are early enough for `max_depth`.

    A neuron on a path that is too long may not get later.
    """

    draft: LevelledDraft

    def __init__(
        self, draft: Draft, rows: Bits | None, fit: Fit, steps: float, seed: int, max_depth: int
    ) -> None:
        super().__init__(draft, rows, fit, steps, seed)
        self.draft, self._max_depth = LevelledDraft(draft), max_depth
        self.draft.tidy(self.draft.in_order(), [])  # a finished draft has neurons for constants and NOTs

    def lower(self) -> None:
        """Refit each neuron on a path that is too long without its latest sources."""
        draft, levels = self.draft, self.draft.levels
        for signal in draft.in_order() * LOWERING_SWEEPS:
            if draft.is_neuron(signal) and levels[signal] + draft.heights[signal] - 1 > self._max_depth:
                latest = [s for s in draft.fanins(signal) if levels[s] == levels[signal] - 1 > 0]
                if latest and (window := self._window(signal, latest)):
                    early = [each for each in window.divisors if levels[each] < levels[signal] - 1]
                    if new := self._refit(window, self._costs(window._replace(divisors=early), latest)):
                        draft.replace(signal, new)

    def _latest_source(self, target: int) -> int:
        return max(self._max_depth - self.draft.heights[target], self.draft.levels[target] - 1)

    def _divisors(self, window: Window, banned: Collection[int]) -> list[int]:
        levels, latest = self.draft.levels, self._latest_source(window.target)
        early = [signal for signal in window.divisors if levels[signal] <= latest]
        return super()._divisors(window._replace(divisors=early), banned)

    def _for_helper(self, target: int, costs: dict[int, float]) -> dict[int, float]:
        latest = self._latest_source(target)
        return {signal: cost for signal, cost in costs.items() if self.draft.levels[signal] < latest}
