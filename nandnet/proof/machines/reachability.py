"""Visiting every state that the product can reach, nearest first, and trying every row of inputs in each."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from nandnet.bits.effort import Effort
from nandnet.bits.evaluation.evaluator import Evaluator
from nandnet.bits.evaluation.rows import evaluate_rows
from nandnet.bits.tables import row_bits, row_range
from nandnet.proof.machines.product import Product, Ticks

MAX_INPUTS = 16
MAX_STATES = 5_000_000
BATCH_ROWS = 1 << MAX_INPUTS
STEPS_PER_ROW, STEPS_PER_BATCH = 0.5, 100


class Reachability:
    """A state is its registers packed into bytes. The search can be stopped, and taken up again."""

    def __init__(self, product: Product, effort: Effort) -> None:
        self._product, self._effort, self._evaluator = product, effort, Evaluator(product.program)
        start = np.packbits(product.initial).tobytes()
        self._came_from: dict[bytes, tuple[bytes, int] | None] = {start: None}  # a state and a row's number
        self._frontier, self._following = [start], list[bytes]()
        self.safe_ticks = 0

    @property
    def count(self) -> int:
        return len(self._came_from)

    @property
    def is_complete(self) -> bool:
        return not self._frontier

    def run(self, until: float, known_safe: int) -> Ticks | None:
        """A shortest failing sequence, if one is met before the steps reach `until`."""
        width = self._product.input_count
        if width > MAX_INPUTS:
            return None
        inputs = row_range(0, 1 << width, width)
        while self._frontier and self._effort.steps < until and self.count < MAX_STATES:
            states = [self._frontier.pop() for _ in range(min(BATCH_ROWS >> width, len(self._frontier)))]
            if (found := self._visit(states, inputs)) is not None:
                return found
            if not self._frontier:
                self._frontier, self._following = self._following, []
                self.safe_ticks += 1
        return None

    def _visit(self, states: list[bytes], inputs: NDArray[np.uint8]) -> Ticks | None:
        packed = np.frombuffer(b"".join(states), np.uint8).reshape(len(states), -1)
        bits = np.unpackbits(packed, axis=1, count=len(self._product.initial))
        rows = np.hstack([np.tile(inputs, (len(states), 1)), np.repeat(bits, len(inputs), axis=0)])
        self._effort.spend(
            STEPS_PER_BATCH + len(self._product.program.operations) + STEPS_PER_ROW * len(rows)
        )
        results = evaluate_rows(self._evaluator, rows)
        if results[:, 0].any():
            state, row = divmod(int(results[:, 0].argmax()), len(inputs))
            return self._path_to(states[state], row)
        keys = np.packbits(results[:, 1:], axis=1).view(f"V{packed.shape[1]}").ravel().tolist()
        for reached, place in dict(zip(reversed(keys), reversed(range(len(keys))), strict=True)).items():
            if reached not in self._came_from:
                state, row = divmod(place, len(inputs))
                self._came_from[reached] = states[state], row
                self._following.append(reached)
        return None

    def _path_to(self, state: bytes, row: int) -> Ticks:
        numbers = [row]
        while step := self._came_from[state]:
            state, row = step
            numbers.append(row)
        return [row_bits(number, self._product.input_count) for number in reversed(numbers)]
