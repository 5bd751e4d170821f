"""The threshold basis: start from the gates and from the truth table, search, and keep the smallest."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from numbers import Integral

import numpy as np
from numpy.typing import NDArray

from nandnet.bitprogram import BitBuilder
from nandnet.circuit import Circuit
from nandnet.errors import NandnetError
from nandnet.network import Network
from nandnet.progress import progress_bar
from nandnet.threshold import fitting
from nandnet.threshold.decomposition import FREE, Decomposer, TooLarge
from nandnet.threshold.draft import Bounds, Draft, at_least
from nandnet.threshold.finishing import sweeping_builder, to_network, with_plain_ports
from nandnet.threshold.gates import GateBuilder
from nandnet.threshold.merging import merge_neurons
from nandnet.threshold.search import Fit, Search
from nandnet.threshold.translation import translate
from nandnet.threshold.window import input_columns, shuffled_chunks

# With these, no partial sum passes 2^20, and float32 holds every integer up to 2^24.
DEFAULT_FANIN = 64
DEFAULT_WEIGHT = 4096
LARGEST_WEIGHT = 1 << 24  # no bound above this is ever reached, so sums fit the search's int32

MAX_TABLE_INPUTS = 16
MAX_TABLE_CELLS = 1 << 21
MAX_WHOLE_INPUTS = 12  # without don't-cares, which only a whole window can use
MOST_DECOMPOSED = 2000
MOST_SWEPT = 20_000  # gates

MOST_INTERPRETED = 24  # neurons; larger drafts are worth loading numba for
INTERPRETED_STEPS_PER_NEURON = 20
STEPS_PER_NEURON, MOST_STEPS = 250, 70_000
STEPS_PER_EXTRA_NEURON, MOST_EXTRA_STEPS = 6, 400_000
HARD_FACTOR = 8


def threshold_network(
    circuit: Circuit, effort: int, max_fanin: int | None = None, max_weight: int | None = None
) -> Network:
    """Few neurons for a circuit, with even weights and odd biases, so that no sum is ever 0.

    `max_weight` bounds the size of each weight on an edge, and not the bias, which is at most one more than
    the total size of its neuron's weights. Each effort goes on from the result of the one below it.
    """
    fanin, weight = _bound(max_fanin, DEFAULT_FANIN, "fan-in"), _bound(max_weight, DEFAULT_WEIGHT, "weight")
    job = _Job(circuit, Bounds(fanin, min(weight, LARGEST_WEIGHT) // 2), effort > 0)
    plain = job.draft(lambda builder: translate(circuit, builder, BitBuilder))
    results = [job.finished(plain)]
    if effort > 0 and not plain.is_minimal:
        drafts = job.starts(plain)
        for level in range(1, effort + 1):
            drafts = [job.searched(drafts, level)]
            results.append(job.finished(drafts[0]))
    return to_network(min(reversed(results), key=lambda draft: draft.size), circuit)


def _bound(value: int | None, default: int, what: str) -> int:
    if value is None:
        return default
    if not isinstance(value, Integral) or value < 2:
        raise NandnetError(
            f"the bound on {what} must be a whole number of 2 or more, not {value!r}",
            hint="even AND needs two inputs, and weights of 2 if its sum is never to be 0",
        )
    return int(value)


class _Job:
    """One circuit and its bounds, which are those before the weights are doubled."""

    def __init__(self, circuit: Circuit, bounds: Bounds, may_tabulate: bool) -> None:
        self.circuit, self.bounds, self.inputs = circuit, bounds, len(circuit.inputs)
        is_small = self.inputs <= MAX_TABLE_INPUTS and len(circuit.outputs) << self.inputs <= MAX_TABLE_CELLS
        self.columns = circuit.truth_table().values.T if may_tabulate and is_small else None
        # An output's don't-cares are one more input of the draft, which its port ORs in.
        self.free = (
            [] if self.columns is None else np.flatnonzero((self.columns == FREE).any(axis=1)).tolist()
        )
        self.patterns: NDArray[np.int8] | None = None
        if self.columns is not None and (self.free or self.inputs <= MAX_WHOLE_INPUTS):
            self.patterns = shuffled_chunks(
                np.vstack([input_columns(self.inputs), self.columns[self.free] == FREE])
            )

    def draft(self, build: Callable[[GateBuilder], list[int]]) -> Draft:
        draft = Draft(self.inputs + len(self.free), len(self.circuit.outputs))
        free = {output: [(2 * signal, 1)] for signal, output in enumerate(self.free, self.inputs)}
        for output, literal in enumerate(build(GateBuilder(draft, self.bounds))):
            draft.put(draft.ports[output], at_least(1, [(literal, 1), *free.get(output, [])]))
        draft.tidy(draft.in_order(), draft.in_order())
        draft.keep()
        return draft

    def starts(self, plain: Draft) -> list[Draft]:
        """The drafts that are worth searching from."""
        starts = [plain]
        if self.columns is not None:
            with suppress(TooLarge):
                starts.append(self.draft(lambda builder: self._decompose(builder, 3 * plain.size + 20)))
        if min(draft.size for draft in starts) > MOST_INTERPRETED and len(self.circuit.gates) <= MOST_SWEPT:
            starts[0] = self.draft(lambda builder: translate(self.circuit, builder, sweeping_builder))
        smallest = min(draft.size for draft in starts)
        return [draft for draft in starts if draft.size <= 3 * smallest]

    def _decompose(self, builder: GateBuilder, most_neurons: int) -> list[int]:
        assert self.columns is not None
        decomposer = Decomposer(builder, min(most_neurons, MOST_DECOMPOSED))
        variables = list(range(0, 2 * self.inputs, 2))
        return [decomposer.literal(column.reshape((2,) * self.inputs), variables) for column in self.columns]

    def searched(self, drafts: list[Draft], effort: int) -> Draft:
        """The best that a search finds from any of the drafts."""
        size = min(draft.size for draft in drafts)
        fit, steps = _engine(size, effort)
        share = steps / len(drafts)
        found: list[Draft] = []
        with progress_bar(f"Searching for fewer neurons (-O{effort})", steps) as report:
            for draft in drafts:
                search = Search(draft.copy(), self.bounds, fit, self.inputs, self.patterns, effort)
                found.append(search.run(share, lambda done: report(len(found) * share + done)))
        best = min(found, key=lambda draft: self.finished(draft).size) if len(found) > 1 else found[0]
        Search(best, self.bounds, fit, self.inputs, self.patterns, effort).lighten()
        return best

    def finished(self, draft: Draft) -> Draft:
        draft = draft.copy()
        merge_neurons(draft, self.bounds)
        return with_plain_ports(draft, self.inputs)


def _engine(size: int, effort: int) -> tuple[Fit, int]:
    """The fit to use on a draft of this size, and the steps to spend."""
    if size <= MOST_INTERPRETED and effort == 1:
        return fitting.fit, INTERPRETED_STEPS_PER_NEURON * size
    from nandnet.threshold import native

    steps = min(STEPS_PER_NEURON * size, MOST_STEPS) * (1 if effort == 1 else HARD_FACTOR)
    return native.fit, steps + min(STEPS_PER_EXTRA_NEURON * size, MOST_EXTRA_STEPS)
