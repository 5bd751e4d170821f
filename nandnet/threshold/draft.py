"""A network that is still being worked on: neurons can be replaced, and replacements undone."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from nandnet.bits.program import is_negated, node_of
from nandnet.ir.function import BlockPath

END = -1  # in `Unit.packed`, the source that marks the bias
RANK_GAP = 1024  # room between levels, so that a new edge seldom moves many ranks


class Bounds(NamedTuple):
    fanin: int
    weight: int

    def allow(self, unit: Unit) -> bool:
        return len(unit.weights) <= self.fanin and all(abs(w) <= self.weight for w in unit.weights.values())


class Unit(NamedTuple):
    """A neuron with integer weights, which fires when its sum is more than 0. Made by `unit`."""

    weights: Mapping[int, int]  # by source
    bias: int
    packed: bytes  # (source, weight) pairs and then (END, bias), as int64

    @property
    def total_weight(self) -> int:
        return sum(map(abs, self.weights.values()))

    @property
    def reach(self) -> tuple[int, int]:
        """The lowest sum and the highest."""
        lowest = self.bias + sum(weight for weight in self.weights.values() if weight < 0)
        return lowest, lowest + self.total_weight

    def negated(self) -> Unit:
        return unit(((source, -weight) for source, weight in self.weights.items()), 1 - self.bias)

    def as_linear(self) -> tuple[list[tuple[int, int]], int]:
        """For a neuron with one source or none: the edges and the constant whose sum is its value."""
        at_rest = int(self.bias > 0)
        return [(s, int(self.bias + weight > 0) - at_rest) for s, weight in self.weights.items()], at_rest

    def substituted(self, source: int, edges: Iterable[tuple[int, int]], constant: int) -> Unit:
        """The same neuron, with a weighted sum in place of one source."""
        weight = self.weights[source]
        others = [edge for edge in self.weights.items() if edge[0] != source]
        return unit(others + [(s, w * weight) for s, w in edges], self.bias + constant * weight)


def unit(edges: Iterable[tuple[int, int]], bias: int) -> Unit:
    """A neuron with parallel edges merged, and those of weight 0 dropped."""
    totals: dict[int, int] = {}
    for source, weight in edges:
        totals[source] = totals.get(source, 0) + weight
    weights = {source: weight for source, weight in totals.items() if weight}
    numbers = [number for edge in weights.items() for number in edge]
    return Unit(weights, bias, array("q", [*numbers, END, bias]).tobytes())


def at_least(threshold: int, terms: Sequence[tuple[int, int]]) -> Unit:
    """Fires when the weights of the true literals reach the threshold. A negated signal is 1 - signal."""
    edges = [(node_of(literal), -weight if is_negated(literal) else weight) for literal, weight in terms]
    return unit(edges, 1 - threshold + sum(weight for literal, weight in terms if is_negated(literal)))


class Draft:
    """Signals are numbered inputs first, then one port for each output, then the neurons.

    A port is a unit that reads its output's neuron, or its negation. It is never removed or counted.
    A signal's rank is above those of its sources, and its `readers` are its fanout.
    """

    def __init__(self, real_inputs: int, output_count: int, bounds: Bounds, free_inputs: int = 0) -> None:
        self.real_inputs, self.bounds = real_inputs, bounds
        self.input_count = real_inputs + free_inputs  # each of the latter marks an output's don't-cares
        self.ports = range(self.input_count, self.input_count + output_count)
        self.units: dict[int, Unit] = {}
        self.readers: list[set[int]] = [set() for _ in range(self.ports.stop)]
        self.ranks = [0] * self.ports.stop
        self.blocks: list[BlockPath] = [()] * self.ports.stop
        self._journal: list[tuple[int, Unit | None]] = []

    @property
    def size(self) -> int:
        return len(self.units) - len(self.ports)

    @property
    def total_weight(self) -> int:
        return sum(each.total_weight for each in self.units.values())

    @property
    def is_minimal(self) -> bool:
        """Whether every neuron is an output."""
        outputs = set(self.fanins(*self.ports))
        return self.size == len([signal for signal in outputs if self.is_neuron(signal)])

    def is_neuron(self, signal: int) -> bool:
        return signal >= self.ports.stop and signal in self.units

    def fanins(self, *signals: int) -> list[int]:
        return [source for signal in signals for source in self.units[signal].weights]

    def add(self, new: Unit, block: BlockPath = ()) -> int:
        signal = len(self.ranks)
        self.readers.append(set())
        self.ranks.append(0)
        self.blocks.append(block)
        self.put(signal, new)
        return signal

    def put(self, signal: int, new: Unit | None) -> None:
        """Set or remove one unit, and nothing else."""
        self._journal.append((signal, self.units.get(signal)))
        self._connect(signal, new)

    def replace(self, signal: int, new: Unit) -> None:
        """Set a unit, then dissolve neurons that are left with under two sources, and drop unread ones."""
        unread = list(self.units[signal].weights)
        self.put(signal, new)
        self.tidy([signal], unread)

    def tidy(self, changed: list[int], unread: list[int]) -> None:
        while changed:
            signal = changed.pop()
            if self.is_neuron(signal) and len(self.units[signal].weights) < 2:
                form = self.units[signal].as_linear()
                new = {each: self.units[each].substituted(signal, *form) for each in self.readers[signal]}
                # Edges that become parallel add up, and may pass the bound on weights.
                if all(map(self.bounds.allow, new.values())):
                    for reader, replacement in new.items():
                        self.put(reader, replacement)
                    changed += new
                    unread.append(signal)
        while unread:
            signal = unread.pop()
            if not self.readers[signal] and self.is_neuron(signal):
                unread += self.units[signal].weights
                self.put(signal, None)

    def keep(self) -> None:
        """Make the changes so far final."""
        self._journal.clear()

    def undo(self) -> None:
        """Take back every change since `keep`."""
        while self._journal:
            self._connect(*self._journal.pop())

    def in_order(self) -> list[int]:
        """The neurons, each after its sources. This also spaces the ranks out again."""
        order = sorted(self.units, key=lambda signal: (self.ranks[signal], signal))
        for signal in order:
            floor = max([self.ranks[source] for source in self.units[signal].weights], default=0)
            self.ranks[signal] = floor + RANK_GAP
        return [signal for signal in order if signal >= self.ports.stop]

    def depth(self) -> int:
        levels = [0] * len(self.ranks)
        for signal in sorted(self.units, key=self.ranks.__getitem__):
            levels[signal] = 1 + max([levels[source] for source in self.units[signal].weights], default=0)
        return max([levels[port] - 1 for port in self.ports], default=0)

    def copy(self) -> Draft:
        twin = Draft(self.real_inputs, len(self.ports), self.bounds, self.input_count - self.real_inputs)
        twin.units, twin.ranks, twin.blocks = self.units.copy(), self.ranks.copy(), self.blocks.copy()
        twin.readers = [readers.copy() for readers in self.readers]
        return twin

    def _connect(self, signal: int, new: Unit | None) -> None:
        if old := self.units.pop(signal, None):
            for source in old.weights:
                self.readers[source].remove(signal)
        if new is None:
            return
        self.units[signal] = new
        for source in new.weights:
            self.readers[source].add(signal)
        rising = [(signal, max([self.ranks[source] for source in new.weights], default=0))]
        while rising:
            signal, floor = rising.pop()
            if self.ranks[signal] <= floor:
                self.ranks[signal] = floor + 1
                rising += [(reader, floor + 1) for reader in self.readers[signal]]
