"""How much work a proof may do."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

MAX_STEPS_PER_SECOND = 4e6  # generous, since a fast machine may finish and the clock stops a slow one


class OutOfEffort(Exception):
    """The time limit has passed, or the steps are used up."""


@dataclass
class Effort:
    """Work is counted in steps of roughly a microsecond, so that every choice is the same on every run.

    Only the user's time limit looks at the clock.
    """

    max_steps: float = math.inf
    deadline: float = math.inf
    report: Callable[[float], None] = lambda steps: None
    steps: float = 0

    def spend(self, steps: float) -> None:
        self.steps += steps
        self.report(self.steps)
        if self.steps > self.max_steps:
            raise OutOfEffort
        self.check_clock()

    def check_clock(self) -> None:
        if time.monotonic() > self.deadline:
            raise OutOfEffort

    def can_afford(self, steps: float) -> bool:
        seconds_left = self.deadline - time.monotonic()
        return self.steps + steps <= self.max_steps and steps < MAX_STEPS_PER_SECOND * seconds_left
