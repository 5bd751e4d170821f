"""`simplify` beside SymPy's SOPform, on random functions of 8 inputs, in CPU time, our proof included."""

from __future__ import annotations

import random
import time
from statistics import geometric_mean, mean

import sympy

import nandnet
from benchmarks.common import print_header, print_row, print_target

INPUTS = "A,B,C,D,E,F,G,H"
KINDS = [(64, 0), (128, 0), (160, 0), (192, 0), (100, 40), (64, 96)]  # rows that are 1, and don't-cares
FUNCTIONS = 4  # of each kind


def measure(ones: list[int], free: list[int]) -> tuple[float, float, int, int]:
    """SymPy's seconds and ours, then its terms and ours."""
    start = time.process_time()
    theirs = sympy.SOPform(sympy.symbols(INPUTS), ones, free)
    middle = time.process_time()
    dont_cares = f" + d({str(free)[1:-1]})" if free else ""
    ours = nandnet.simplify(f"y({INPUTS}) = Σm({str(ones)[1:-1]}){dont_cares}")
    assert ours.check and ours.covers["y"].is_smallest and str(ours)
    return middle - start, time.process_time() - middle, len(theirs.args), len(ours.covers["y"].terms)


def main() -> None:
    measure([0, 1, 2, 5, 6, 7], [])  # so that no import is timed
    print_header("1s", "don't-cares", "SymPy ms", "simplify ms", "times faster", "SymPy terms", "terms")
    rng, ratios = random.Random(0), []
    for ones, free in KINDS:
        samples = [rng.sample(range(256), ones + free) for _ in range(FUNCTIONS)]
        results = [measure(rows[:ones], rows[ones:]) for rows in samples]
        theirs, ours, *terms = map(mean, zip(*results, strict=True))
        ratios.append(theirs / ours)
        print_row(ones, free, 1000 * theirs, 1000 * ours, ratios[-1], *terms)
    ratio = geometric_mean(ratios)
    print_target("at least 10x SymPy, in geometric mean", ratio, ratio >= 10)


if __name__ == "__main__":
    main()
