import random
import subprocess
import sys
from itertools import product

import numpy as np
import pytest

from nandnet.threshold import fitting, native
from nandnet.threshold.draft import Bounds, Draft, unit
from nandnet.threshold.merging import merged
from nandnet.threshold.separation import Plane, separate
from nandnet.threshold.window import shuffled_rows

WIDE = Bounds(64, 2048)


def fires(neuron, values):
    return int(neuron.bias + sum(weight * values[source] for source, weight in neuron.weights.items()) > 0)


def random_unit(rng, sources):
    weights = [rng.choice([-5, -3, -2, -1, -1, 1, 1, 2, 3, 5]) for _ in sources]
    return unit(zip(sources, weights, strict=True), rng.randint(-3, 3) - sum(weights) // 2)


def test_a_merged_neuron_computes_what_the_two_did():
    rng, merges = random.Random(0), 0
    for _ in range(600):
        inner = random_unit(rng, rng.sample(range(5), rng.randint(1, 3)))
        outer = random_unit(rng, [5, *rng.sample(range(5), rng.randint(0, 3))])
        if result := merged(outer, 5, inner, WIDE):
            merges += 1
            for row in product((0, 1), repeat=5):
                assert fires(result, row) == fires(outer, [*row, fires(inner, row)])
    assert merges > 200


@pytest.mark.parametrize("fit", [fitting.fit, native.fit], ids=["numpy", "native"])
def test_the_fit_finds_weights_exactly_when_highs_does(fit):
    rng, rows, answers = random.Random(1), list(product((0, 1), repeat=5)), []
    for _ in range(80):
        inner, outer = random_unit(rng, range(5)), random_unit(rng, range(6))
        column = [fires(outer, [*row, fires(inner, row)]) for row in rows]
        problem = fitting.Problem(
            signals=np.arange(7),
            signal_count=7,
            packed=np.frombuffer(inner.packed + outer.packed, np.int64),
            patterns=shuffled_rows(5),
            target=6,
            roots=np.array([6]),
            divisors=np.arange(5),
            costs=np.array([1 + rng.random() for _ in range(6)]),
            bounds=WIDE,
            waiver=fitting.Waiver(),
        )
        numbers, _ = fit(problem)
        answers.append(len(numbers) > 0)
        assert answers[-1] == isinstance(separate(np.array(column, np.uint8)), Plane)
        if answers[-1]:
            assert [int(np.dot(numbers, [*row, 1]) > 0) for row in rows] == column
    assert 10 < sum(answers) < 70


def test_replacing_a_neuron_tidies_up_and_can_be_undone():
    draft = Draft(2, 1, WIDE)
    both = draft.add(unit([(0, 1), (1, 1)], -1))
    differ = draft.add(unit([(0, 1), (1, 1), (both, -2)], 0))
    draft.put(2, unit([(differ, 1)], 0))
    draft.keep()
    before = draft.copy()
    draft.replace(differ, unit([(0, -3)], 2))
    assert (draft.size, draft.units[2].weights) == (0, {0: -1})
    draft.undo()
    assert (draft.units, draft.readers) == (before.units, before.readers)


def test_small_circuits_do_not_load_numba():
    names = ("full_adder", "adder4", "seven_segment", "parity:8")
    script = f"import sys, nandnet\nfor n in {names}: nandnet.compile(n, basis='threshold')\n"
    subprocess.run([sys.executable, "-c", script + "assert 'numba' not in sys.modules"], check=True)
