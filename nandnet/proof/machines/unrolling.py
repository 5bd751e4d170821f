"""Asking the solver whether the machines can differ on the first tick, then on the second, and so on."""

from __future__ import annotations

from nandnet.bits.effort import Effort
from nandnet.bits.program import FALSE, LEAF, BitBuilder, literal_of, node_of
from nandnet.bits.sat import Solver
from nandnet.proof.machines.product import Product, Ticks

CONFLICTS = 2_000  # between looks at the steps
MAX_NODES = 3_000_000
STEPS_PER_OPERATION = 2


class Unrolling:
    """One copy of the product for each tick, each reading the state that the last one left."""

    def __init__(self, product: Product, effort: Effort) -> None:
        self._product, self._effort, self._builder = product, effort, BitBuilder(0)
        self._solver = Solver(self._builder.nodes, effort)
        self._inputs: list[list[int]] = []  # the literals of each tick
        self._state, self._differ = list(product.initial), FALSE  # the bits are the literals FALSE and TRUE
        self.safe_ticks = 0

    def run(self, until: float, known_safe: int) -> Ticks | None:
        """A shortest failing sequence, if one is met before the steps reach `until`."""
        while self._effort.steps < until and len(self._builder.nodes) < MAX_NODES:
            if len(self._inputs) == self.safe_ticks:
                self._add_tick()
            can_differ = self.safe_ticks >= known_safe and self._solver.can_all_hold(
                [self._differ], CONFLICTS
            )
            if can_differ:
                row = self._solver.row()
                return [[row.get(node_of(literal) - 1, 0) for literal in tick] for tick in self._inputs]
            if can_differ is not None:
                self.safe_ticks += 1
        return None

    def _add_tick(self) -> None:
        nodes, program, width = self._builder.nodes, self._product.program, self._product.input_count
        self._inputs.append([literal_of(len(nodes) + at) for at in range(width)])
        nodes += [(LEAF, FALSE, FALSE)] * width
        self._differ, *self._state = self._builder.embed(program, [*self._inputs[-1], *self._state])
        self._effort.spend(STEPS_PER_OPERATION * len(program.nodes))
