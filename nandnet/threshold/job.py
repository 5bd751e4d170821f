"""One circuit on its way to neurons: its starts, the search for fewer, and which result is best."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from nandnet.base.progress import progress_bar
from nandnet.bits.program import BitBuilder, literal_of
from nandnet.bits.sweep import sweeping_builder
from nandnet.bits.weighted_sum import perceptron_program
from nandnet.ir.circuit import Circuit
from nandnet.ir.network import Network
from nandnet.ir.objective import Objective
from nandnet.passes.layering import layer_widths, layered
from nandnet.threshold import fitting
from nandnet.threshold.decomposition import Decomposer, TooLarge
from nandnet.threshold.draft import Bounds, Draft, at_least
from nandnet.threshold.finishing import to_network, unnamed_network, with_plain_ports
from nandnet.threshold.gates import GateBuilder
from nandnet.threshold.merging import merge_neurons
from nandnet.threshold.search import Fit, Search
from nandnet.threshold.separation import FREE
from nandnet.threshold.translation import translate
from nandnet.threshold.window import Bits, shuffled_rows

# With these, no partial sum passes 2^20, and float32 holds every integer up to 2^24.
DEFAULT_FANIN, DEFAULT_WEIGHT = 64, 4096
MAX_WEIGHT = 1 << 24  # no bound above this is ever reached, so sums fit the search's int32

MAX_TABLE_INPUTS = 16
MAX_TABLE_CELLS = 1 << 21
MAX_WHOLE_INPUTS = 12  # without don't-cares, which only a whole window can use
MAX_DECOMPOSED = 2000
MAX_RESTRUCTURED = 20_000  # gates
MIN_RESTRUCTURED = 120  # neurons; the search restructures fewer well enough alone
HOPELESS = 3  # a start this many times larger than the smallest is not tried
RACE_SHARE = 0.3  # of the steps, for choosing among several starts

MAX_INTERPRETED = 24  # neurons; larger drafts are worth loading numba for
MAX_INTERPRETED_INPUTS = 10
INTERPRETED_STEPS_PER_NEURON = 20
STEPS_PER_PAIR, MAX_STEPS = 4, 20_000  # for each pair of neurons, since any might help any other
MIN_PARTNERS = 50
HARD_FACTOR = 15
# On top of those, enough for a few sweeps over a large network.
SWEEP_STEPS_PER_NEURON, MAX_SWEEP_STEPS = 8, 300_000


class Job:
    """One circuit and its bounds, which are those before the weights are doubled."""

    def __init__(self, circuit: Circuit, objective: Objective) -> None:
        self.objective, self.minds_depth = objective, objective.minds_depth or objective.layered
        self.circuit, self.inputs = circuit, len(circuit.inputs)
        weight = min(int(objective.max_weight or DEFAULT_WEIGHT), MAX_WEIGHT)
        self.bounds = Bounds(int(objective.max_fanin or DEFAULT_FANIN), weight // 2)
        self.may_restructure = _gate_count(circuit) <= MAX_RESTRUCTURED
        self.columns: NDArray[np.uint8] | None = None
        self.free: list[int] = []  # the outputs with don't-cares, which their ports OR in as one more input
        self.rows: Bits | None = None
        is_small = self.inputs <= MAX_TABLE_INPUTS and len(circuit.outputs) << self.inputs <= MAX_TABLE_CELLS
        if objective.effort > 0 and is_small:
            self.columns = circuit.truth_table().values.T
            self.free = np.flatnonzero((self.columns == FREE).any(axis=1)).tolist()
            if self.free or self.inputs <= MAX_WHOLE_INPUTS:
                self.rows = shuffled_rows(self.inputs, self.columns[self.free] == FREE)
        self.plain = self.translated(circuit, BitBuilder)

    def translated(self, circuit: Circuit, new_logic: Callable[[int], BitBuilder]) -> Draft:
        return self.drafted(lambda builder: translate(circuit, builder, new_logic))

    def best(self, results: list[Draft]) -> Draft:
        """Of finished drafts, the one that ranks best, and the latest of equals."""
        measures = {draft: (self._size(draft), draft.depth()) for draft in reversed(results)}
        smallest = min(size for size, _ in measures.values())
        return min(measures, key=lambda draft: self.objective.rank(*measures[draft], smallest))

    def _size(self, draft: Draft) -> int:
        if self.objective.layered:
            return sum(layer_widths(unnamed_network(draft, draft.in_order(), self.circuit))[1:])
        return draft.size

    def network(self, draft: Draft) -> Network:
        network = to_network(draft.copy(), self.circuit)  # naming negates neurons
        return layered(network, self.objective.max_layered) if self.objective.layered else network

    def fewest(self) -> list[Draft]:
        """The finished result of each effort, whatever its depth."""
        results, starts = [], self.starts() if self.objective.effort > 0 else []
        for effort in range(1, self.objective.effort + 1):
            best = self.searched(starts, effort)
            results.append(self.finished(best))
            starts = [best, *starts]
        return results

    @cached_property
    def restructured(self) -> Circuit:
        from nandnet.synthesis import best_nands

        return best_nands(self.circuit, Objective()).to_circuit()

    def starts(self) -> list[Draft]:
        """The drafts that are worth searching from."""
        plain, starts = self.plain, [self.plain]
        if self.columns is not None:
            with suppress(TooLarge):
                starts.append(self._decomposed(self.columns, min(HOPELESS * plain.size, MAX_DECOMPOSED)))
        if self.may_restructure and not plain.is_minimal and _smallest(starts) > MAX_INTERPRETED:
            starts[0] = self.translated(self.circuit, sweeping_builder)
            if _smallest(starts) >= MIN_RESTRUCTURED:
                starts.append(self.translated(self.restructured, BitBuilder))
        return [draft for draft in starts if draft.size <= HOPELESS * _smallest(starts)]

    def searched(self, starts: list[Draft], effort: int) -> Draft:
        """Search a little from each start, and go on with the one that is then smallest."""
        smallest = min(starts, key=lambda draft: (draft.size, draft.total_weight))
        if smallest.is_minimal:
            return smallest
        fit, steps = engine(smallest.size, self.inputs, effort)
        searches = [Search(draft, self.rows, fit, steps, seed=effort) for draft in starts]
        race = RACE_SHARE * (len(searches) - 1)  # the steps spent on the losers, as a share
        with progress_bar(f"Searching for fewer neurons (-O{effort})", race + 1) as report:
            best = searches[0]
            if len(searches) > 1:
                for index, search in enumerate(searches):
                    for done in search.run(until=RACE_SHARE):
                        report(index * RACE_SHARE + done)
                best = min(searches, key=lambda search: self.finished(search.draft).size)
            for done in best.run(until=1):
                report(race + done)
            best.lighten()
        return best.draft

    def finished(self, draft: Draft) -> Draft:
        draft = draft.copy()
        merge_neurons(draft)
        return with_plain_ports(draft, self.inputs, self.minds_depth)

    def _decomposed(self, columns: NDArray[np.uint8], max_neurons: int) -> Draft:
        def build(builder: GateBuilder) -> list[int]:
            decomposer = Decomposer(builder, max_neurons)
            variables = [literal_of(signal) for signal in range(self.inputs)]
            return [decomposer.literal(column.reshape((2,) * self.inputs), variables) for column in columns]

        return self.drafted(build)

    def drafted(self, build: Callable[[GateBuilder], list[int]]) -> Draft:
        draft = Draft(self.inputs, len(self.circuit.outputs), self.bounds, len(self.free))
        free = {output: [(literal_of(signal), 1)] for signal, output in enumerate(self.free, self.inputs)}
        for output, literal in enumerate(build(GateBuilder(draft))):
            draft.put(draft.ports[output], at_least(1, [(literal, 1), *free.get(output, [])]))
        draft.tidy(draft.in_order(), draft.in_order())
        return draft


def _gate_count(circuit: Circuit) -> int:
    """A hand-written neuron counts as the gates that spell it."""
    steps = [gate.perceptron for gate in circuit.gates if gate.perceptron]
    return len(circuit.gates) + sum(len(perceptron_program(*step).operations) for step in steps)


def _smallest(drafts: list[Draft]) -> int:
    return min(draft.size for draft in drafts)


def engine(size: int, inputs: int, effort: int) -> tuple[Fit, int]:
    """The fit to use on a draft of this size, and the steps to spend."""
    if size <= MAX_INTERPRETED and inputs <= MAX_INTERPRETED_INPUTS and effort == 1:
        return fitting.fit, INTERPRETED_STEPS_PER_NEURON * size
    from nandnet.threshold import native

    pair_steps = min(STEPS_PER_PAIR * size * max(size, MIN_PARTNERS), MAX_STEPS)
    sweep_steps = min(SWEEP_STEPS_PER_NEURON * size, MAX_SWEEP_STEPS)
    return native.fit, pair_steps * (1 if effort == 1 else HARD_FACTOR) + sweep_steps
