import random
from itertools import product

import pytest

import nandnet
from nandnet.ir.objective import Objective
from nandnet.passes.layering import layered
from nandnet.threshold import tables, threshold_network
from nandnet.threshold.draft import Bounds, Draft, unit
from nandnet.threshold.merging import split
from nandnet.threshold.shallow.levels import LevelledDraft
from tests.support import naive
from tests.support.generate import random_circuit
from tests.threshold.test_compiling import assert_sound, threshold
from tests.threshold.test_moves import fires, random_unit

BOUNDS = [(2, 2), (2, 99), (3, 2), (4, 4), (6, 9), (16, 6), (64, 4096)]


def searched(source, effort=1, *bounds, **options):
    return threshold_network(nandnet.load(source), Objective("threshold", effort, *bounds, **options))


@pytest.mark.parametrize("seed", range(14))
def test_random_circuits_keep_within_every_bound(seed):
    source, bounds = random_circuit(seed, inputs=6, gates=25, outputs=4), BOUNDS[seed % len(BOUNDS)]
    start = searched(source, 0, *bounds, minimize="depth")
    assert_sound(start, source, *bounds)
    assert start.depth <= searched(source, 0, *bounds).depth
    limit = max(1, start.depth + seed % 2)
    network = threshold(source, max_fanin=bounds[0], max_weight=bounds[1], max_depth=limit)
    assert_sound(network, source, *bounds)
    assert network.depth <= limit


def test_the_search_saves_neurons_within_the_depth():
    source = "adder:3"
    start, result = (searched(source, effort, minimize="depth") for effort in (0, 1))
    assert (result.depth, len(result.neurons)) < (start.depth, len(start.neurons))
    assert nandnet.verify(source, result)


def test_a_long_carry_chain_is_cut_into_blocks():
    network = searched("adder:48", 0, minimize="depth")
    assert network.depth <= 4
    assert nandnet.verify("adder:48", network)


@pytest.mark.parametrize("source", ["adder:3", "mux:4", "parity:7", "comparator:3"])
def test_a_depth_that_the_default_meets_costs_no_neurons(source, monkeypatch):
    monkeypatch.setattr("nandnet.threshold.shallow.choosing.MIN_RESTRUCTURED", 0)  # as for a large circuit
    monkeypatch.setattr("nandnet.threshold.job.MAX_RESTRUCTURED", 0)
    default = searched(source)
    assert len(searched(source, max_depth=default.depth).neurons) <= len(default.neurons)


@pytest.mark.parametrize("is_layered", [False, True])
def test_a_shallow_network_is_not_proved_again(is_layered, monkeypatch):
    monkeypatch.delattr("nandnet.jobs.compiler.check_compiled")
    network = threshold("adder:6", optimize=0, minimize="depth", layered=is_layered)
    assert network.check.status == "equivalent"
    assert naive.columns(network) == naive.columns(nandnet.load("adder:6"))


def test_a_depth_out_of_reach_gives_the_shallowest_found():
    assert searched("parity:6", max_depth=1).depth == 2


def test_both_signs_of_an_output_share_a_level():
    assert searched("outputs t, u\nt = a & b; u = ~t", max_depth=1).depth == 1


def test_layering_counts_the_neurons_that_pass_values_on():
    plain, aware = (layered(searched("adder:6", 0, layered=flag)) for flag in (False, True))
    assert len(aware.neurons) < len(plain.neurons)


def test_a_table_is_the_sum_of_its_terms():
    rng = random.Random(0)
    for _ in range(40):
        cells = [rng.randrange(2) for _ in range(16)]
        terms = tables.terms_of(sum(cells[row % 16] << row for row in tables.ROWS))
        for row, cell in enumerate(cells):
            values = [row >> place & 1 for place in range(4)]
            assert sum(sign * fires(tables.one_neuron(term), values) for sign, term in terms) == cell


def test_a_split_neuron_computes_what_the_whole_did():
    rng, splits = random.Random(0), 0
    for _ in range(300):
        whole, added = random_unit(rng, range(5)), []
        if result := split(whole, {0, 1, 2}, lambda new, added=added: added.append(new) or 4 + len(added)):
            splits += 1
            for row in product((0, 1), repeat=5):
                assert fires(result, [*row, *(fires(new, row) for new in added)]) == fires(whole, row)
    assert splits > 20


def test_levels_and_heights_follow_changes_and_their_undoing():
    plain = Draft(3, 1, Bounds(64, 2048))
    low = plain.add(unit([(0, 1), (1, 1)], -1))
    middle = plain.add(unit([(low, 1), (2, 1)], 0))
    top = plain.add(unit([(low, 1), (middle, 1)], 0))
    plain.put(3, unit([(top, 1)], 0))
    draft = LevelledDraft(plain)
    draft.replace(middle, unit([(0, 1), (2, 1)], 0))
    assert (draft.levels[top], draft.heights[low]) == (2, 2)
    draft.undo()
    assert (draft.levels[top], draft.heights[low]) == (3, 3)


@pytest.mark.parametrize("max_weight", [64, 4096])
def test_a_neuron_with_heavy_weights_is_added_up_by_digits(max_weight):
    rng = random.Random(max_weight)
    terms = " ".join(f"{rng.randint(-30000, 30000):+}*x{at}" for at in range(9))
    source = nandnet.load(f"y = step(77 {terms})")
    network = searched(source, 0, None, max_weight)
    assert_sound(network, source, max_weight=max_weight)
    assert len(network.neurons) <= 40
    assert len(set(naive.columns(network)["y"])) == 2


def test_strict_layers_alone_give_xor_its_textbook_shape():
    network = nandnet.compile("a ^ b", basis="threshold", layered=True)
    assert (len(network.neurons), network.depth) == (3, 2)
