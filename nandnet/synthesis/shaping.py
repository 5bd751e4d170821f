"""Fitting graphs to an objective's fan-in and depth, and keeping the best."""

from __future__ import annotations

from nandnet.ir.nand import NandGraph
from nandnet.ir.objective import Objective
from nandnet.passes.layering import layer_widths
from nandnet.passes.perceptrons import nands_to_perceptrons
from nandnet.synthesis.balancing import Nands, balanced_once, widened
from nandnet.synthesis.graph import Graph
from nandnet.synthesis.plans import Planner

MAX_BALANCED_GATES = 150_000  # in all passes together


class Shaper:
    """Graphs are offered to it. Of those that rank alike, `best` is the first."""

    def __init__(self, objective: Objective, lowered: NandGraph) -> None:
        self.objective, self.fanin = objective, objective.max_fanin or 2
        self.minds_depth = objective.minds_depth or objective.layered  # fewer layers pass fewer values on
        self._planner, self._gates_left = Planner(self.fanin), MAX_BALANCED_GATES
        self._offers: list[tuple[int, Nands]] = []
        self.offer(lowered)

    @property
    def best(self) -> Nands:
        return min(self._offers, key=lambda offer: self._rank(*offer))[1]

    def offer(self, graph: Nands) -> Nands:
        """Returns it with the fan-in that is asked for."""
        if self.fanin > 2 or not isinstance(graph, NandGraph):
            graph = widened(graph, self.fanin)
        self._offers.append((self._neurons(graph), graph))
        return graph

    def balanced(self, graph: Nands) -> Nands:
        """Offer it after each pass of balancing, until it is shallow enough or a pass does not pay."""
        while self.wants_shallower_than(graph) and self._gates_left > 0:
            self._gates_left -= len(graph.sources)
            depth = max(self.aim(graph.depth, 1 + graph.depth // 3), graph.depth // 2)
            after = self.offer(balanced_once(graph, depth, self._planner))
            if after.depth >= graph.depth or self.rank(after) >= self.rank(graph):
                break
            graph = after
        return graph

    def rank(self, graph: Nands) -> tuple[int, ...]:
        return self._rank(self._neurons(graph), graph)

    def size(self, graph: Graph) -> int:
        """Its gates, once they are widened."""
        if self.fanin == 2:
            return graph.cost
        inputs, outputs = ([*map(str, range(count))] for count in (graph.first_gate - 1, len(graph.outputs)))
        return len(widened(graph.to_nands(inputs, outputs), self.fanin).gates)

    def wants_shallower_than(self, graph: Nands) -> bool:
        return graph.depth > max(1, self.aim(graph.depth, 1))

    def aim(self, depth: int, step: int) -> int:
        """The depth to try for from this one: the bound, or a step less where less is always better."""
        bound = self.objective.max_depth or depth
        return (
            min(bound, depth - step)
            if self.objective.minimize == "depth" or self.objective.layered
            else bound
        )

    def _neurons(self, graph: Nands) -> int:
        if self.objective.layered:
            return sum(layer_widths(nands_to_perceptrons(graph))[1:])
        return len(graph.sources)

    def _rank(self, neurons: int, graph: Nands) -> tuple[int, ...]:
        return self.objective.rank(neurons, graph.depth, smallest=min(size for size, _ in self._offers))
