"""Rows to simulate, as one Python int for each input with a bit for each row."""

from __future__ import annotations

import random
from collections.abc import Mapping

# A share of the rows has each chance of a 1, since control logic wakes only when many inputs agree:
# one in two, then one in 4, 8, ... and, where the number is negative, the same chances of a 0.
BIASES = (0, 0, 0, 0, 1, -1, 1, -1, 2, -2, 3, -3, 4, -4, 6, -6)
# In these shares, neighbouring inputs are held at one value in runs, so that buses carry small numbers.
SHARES_WITH_RUNS = range(2, 6)
COPIES = 8  # of each added row, with its free inputs drawn anew
MAX_ADDED_ROWS = 4096


class Patterns:
    """Seeded random rows, of which the first is all 0 and the second all 1, and the latest rows added."""

    def __init__(self, input_count: int, rows: int, seed: int = 0) -> None:
        self._generator = random.Random(seed)
        share = rows // len(BIASES)
        self._random_rows = self.rows = share * len(BIASES)

        def rows_where(wanted: list[bool]) -> int:
            return sum((1 << share) - 1 << share * at for at, is_wanted in enumerate(wanted) if is_wanted)

        # Each further draw halves the chance of a 1, except in the rows that it spares.
        spared = [rows_where([abs(bias) <= draw for bias in BIASES]) for draw in range(max(BIASES))]
        inverted = rows_where([bias < 0 for bias in BIASES])
        with_runs = rows_where([at in SHARES_WITH_RUNS for at in range(len(BIASES))])
        draw = self._generator.getrandbits
        self.words: list[int] = []
        in_run = draw(self.rows)
        for _ in range(input_count):
            word = draw(self.rows)
            for mask in spared:
                word &= draw(self.rows) | mask
            in_run ^= self._one_in_32(self.rows)
            word &= ~(in_run & with_runs)
            self.words.append((word ^ inverted) & ~1 | 2)  # 0 on the first row, and 1 on the second
        self._waiting: list[Mapping[int, int]] = []

    @property
    def ones(self) -> int:
        return (1 << self.rows) - 1

    def add_row(self, fixed: Mapping[int, int]) -> None:
        """Keep a row, given as values for some of the inputs, for the next `absorb_rows`."""
        self._waiting.append(fixed)

    def absorb_rows(self) -> None:
        """Put the waiting rows among the words. All copies but one have a few bits flipped, for variety."""
        count, draw = COPIES * len(self._waiting), self._generator.getrandbits
        added = [draw(count) for _ in self.words]
        exact = 0
        for index, fixed in enumerate(self._waiting):
            copies = (1 << COPIES) - 1 << COPIES * index
            exact |= 1 << COPIES * index
            for at, value in fixed.items():
                added[at] = added[at] | copies if value else added[at] & ~copies
        self._waiting.clear()
        start = self._random_rows
        self.rows = min(self.rows + count, start + max(count, MAX_ADDED_ROWS))
        for at, word in enumerate(self.words):
            slips = self._one_in_32(count) & ~exact
            # The new rows go straight after the random ones, and push the oldest added rows off the end.
            latest = word >> start << count | added[at] ^ slips
            self.words[at] = (latest << start | word & (1 << start) - 1) & self.ones

    def _one_in_32(self, rows: int) -> int:
        draw = self._generator.getrandbits
        return draw(rows) & draw(rows) & draw(rows) & draw(rows) & draw(rows)
