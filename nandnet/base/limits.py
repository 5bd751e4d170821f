"""The stated limits. Input past one is refused before memory is spent on it. See docs/limits.md."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction

MAX_GATES = 2_000_000  # after expanding blocks; the max_gates option raises it
MAX_BLOCK_DEPTH = 100
MAX_TABLE_INPUTS = 24
MAX_DRAWN_NEURONS = 1_000
MAX_NEURON_DIGITS = 1_000  # once its weights and bias are scaled to whole numbers
# As written. Any number in a neuron fits, though 1/2^n takes 3.3 decimal places for each digit of 2^n.
MAX_NUMBER_DIGITS = 4 * MAX_NEURON_DIGITS

TOO_MANY_DIGITS = (
    f"this neuron's weights and bias need more than {MAX_NEURON_DIGITS:,} digits as whole numbers"
)
_TOO_LARGE: int = 10**MAX_NEURON_DIGITS


def fits_one_neuron(numbers: Sequence[int | Fraction]) -> bool:
    """Merging edges and saving keep this true, so whatever is read can be saved and read again."""
    unit = 1
    for denominator in {number.denominator for number in numbers}:
        if (unit := math.lcm(unit, denominator)) >= _TOO_LARGE:
            return False
    total: int = sum([abs(number.numerator) * (unit // number.denominator) for number in numbers])
    return total < _TOO_LARGE
