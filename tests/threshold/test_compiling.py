import random

import numpy as np
import pytest

import nandnet
from nandnet import NandnetError
from nandnet.ir.objective import Objective
from nandnet.threshold import threshold_network
from tests.support import naive
from tests.support.generate import random_circuit, random_network
from tests.support.judges import abc_finds_equivalent, as_diagram, blif_from_saved_weights


def threshold(source, **options):
    network = nandnet.compile(source, basis="threshold", **options)
    assert network.check.status == "equivalent"
    return network


def spellings(source, folder):
    """The source, its NANDs, its truth table and its sum of products."""
    circuit = nandnet.load(source)
    yield circuit
    yield nandnet.compile(circuit, optimize=0)
    rows = list(circuit.truth_table())
    path = folder / "table.csv"
    path.write_text("\n".join(",".join(map(str, row)) for row in [circuit.inputs + circuit.outputs, *rows]))
    yield nandnet.load(path, outputs=circuit.outputs)
    products = [
        " & ".join(f"{'~' * (1 - row[at])}x{at}" for at in range(len(circuit.inputs))) for row in rows
    ]
    yield "\n".join(
        f"y{at} = " + " | ".join(term for term, row in zip(products, rows, strict=True) if row[at])
        for at in range(len(circuit.inputs), len(rows[0]))
    )


def assert_sound(network, source, max_fanin=64, max_weight=4096):
    assert naive.table(network) == naive.table(source)
    assert len(set(network.names)) == len(network.names)
    for neuron in network.neurons:
        assert len(neuron.edges) <= max_fanin
        assert all(type(weight) is int and 0 < abs(weight) <= max_weight for _, weight in neuron.edges)
    for row in naive.all_rows(len(network.inputs)):
        values = naive.signal_values(network, row)
        assert all(n.bias + sum(w * values[at] for at, w in n.edges) != 0 for n in network.neurons)


@pytest.mark.parametrize(
    ("source", "most"),
    [("majority", 1), ("xor", 2), ("half_adder", 2), ("full_adder", 2), ("adder:3", 6), ("parity:8", 4)],
)
def test_classroom_counts_from_any_spelling(source, most, tmp_path):
    for spelling in spellings(source, tmp_path):
        assert len(threshold(spelling).neurons) <= most


@pytest.mark.parametrize("seed", range(3))
def test_a_threshold_function_of_eight_inputs_is_one_neuron(seed, tmp_path):
    rng = random.Random(seed)
    weights = [rng.randint(-60, 60) for _ in range(8)]
    terms = " ".join(f"{weight:+}*x{at}" for at, weight in enumerate(weights))
    for spelling in spellings(f"y = step({-sum(weights) // 2} {terms})", tmp_path):
        assert len(threshold(spelling).neurons) == 1


def test_an_eight_bit_comparison_is_one_neuron():
    lines = [f"lt{k + 1} = (~a{k} & b{k}) | (~(a{k} ^ b{k}) & lt{k})" for k in range(8)]
    assert len(threshold("\n".join(["lt0 = 0", *lines])).neurons) == 1
    assert len(threshold("comparator:8").neurons) == 3


@pytest.mark.parametrize("bits", [1, 5, 7, 12])
def test_an_adder_takes_at_most_two_neurons_a_bit(bits):
    assert len(threshold(nandnet.compile(f"adder:{bits}", optimize=0)).neurons) <= 2 * bits


@pytest.mark.parametrize("seed", range(30))
def test_random_sources_are_compiled_within_their_bounds(seed):
    source = random_network(seed) if seed % 3 == 0 else random_circuit(seed, inputs=6, gates=30, outputs=5)
    fanin, weight = random.Random(seed).choice([(2, 2), (2, 99), (3, 2), (3, 5), (4, 4), (6, 9), (64, 4096)])
    quick, searched = (
        threshold_network(source.to_circuit(), Objective("threshold", effort, fanin, weight))
        for effort in (0, 1)
    )
    assert_sound(quick, source, fanin, weight)
    assert_sound(searched, source, fanin, weight)
    assert len(searched.neurons) <= len(quick.neurons)


def test_a_wide_random_circuit_is_searched_in_windows():
    source = random_circuit(1, inputs=24, gates=120, outputs=12)
    assert len(threshold(source).neurons) < len(threshold(source, optimize=0).neurons)


def test_more_effort_is_never_worse_and_always_gives_the_same():
    sizes = [len(threshold("multiplier:2", optimize=effort).neurons) for effort in (0, 1, 2)]
    assert sizes == sorted(sizes, reverse=True)
    assert threshold("adder:6") == threshold("adder:6")


def test_constants_wires_and_both_signs_of_an_output():
    source = nandnet.load("inputs a, b\noutputs p, q, r, s, t, u, v\np=0; q=1; r=a; s=~a; t=a&b; u=~t; v=t")
    for effort in (0, 1):
        network = threshold(source, optimize=effort)
        assert_sound(network, source)
        assert len(network.neurons) == 5


def test_large_hand_written_weights_become_small():
    (neuron,) = threshold("y = step(100*a + 99*b - 150)").neurons
    assert (neuron.edges, neuron.bias) == (((0, 2), (1, 2)), -3)


def test_an_xor_that_two_comparisons_share():
    source = nandnet.load("p = (a^b) & (c^d) & (e^f); q = (a^b) & (c^e) & (d^f)")
    assert_sound(threshold(source, optimize=0), source)


def test_parities_are_found_in_sums_of_products():
    odd = "def odd(a, b, c) -> (y) {\n y = a&b&c | a&~b&~c | ~a&b&~c | ~a&~b&c\n}\n"
    assert len(threshold(odd + "z = odd(odd(p, q, r), odd(s, t, u), v)", optimize=0).neurons) == 3


def test_dont_cares_save_neurons(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,-\n")
    assert len(threshold(path).neurons) == 1


def test_surviving_signals_keep_their_names_and_blocks():
    source = nandnet.load("adder4")
    network = threshold(source, max_fanin=4)
    assert {"c1", "c2", "c3"} & set(network.names)
    assert all(neuron.block for neuron in network.neurons)
    shared = [name for name in network.names if name in source.names]
    for row in naive.all_rows(9):
        ours, theirs = naive.signal_values(network, row), naive.signal_values(source, row)
        assert all(ours[network.names.index(name)] == theirs[source.names.index(name)] for name in shared)


@pytest.mark.parametrize(
    "bound", [{"max_fanin": 1}, {"max_weight": 1}, {"max_fanin": -3}, {"max_weight": 2.5}]
)
def test_an_impossible_bound_is_refused(bound):
    with pytest.raises(NandnetError, match="a whole number of 2 or more"):
        threshold("xor", **bound)


def test_the_result_saves_loads_evaluates_and_draws(tmp_path):
    network = threshold("full_adder")
    network.save(tmp_path / "net.json")
    loaded = nandnet.load(tmp_path / "net.json")
    assert np.array_equal(loaded.evaluate(naive.all_rows(3)), naive.table(nandnet.load("full_adder")))
    nandnet.draw(loaded).save(tmp_path / "net.svg")
    assert "<svg" in (tmp_path / "net.svg").read_text(encoding="utf-8")


def test_abc_confirms_a_benchmark_and_notices_a_spoiled_weight(corpus, tmp_path):
    source, saved, blif = corpus / "iscas85" / "c432.bench", tmp_path / "net.json", tmp_path / "net.blif"
    network = threshold(source)
    assert len(network.neurons) <= 45
    network.save(saved)
    blif_from_saved_weights(saved, blif, as_diagram)
    assert abc_finds_equivalent(source, blif)
    saved.write_text(saved.read_text().replace('"bias": -', '"bias": ', 5))
    blif_from_saved_weights(saved, blif, as_diagram)
    assert not abc_finds_equivalent(source, blif)
