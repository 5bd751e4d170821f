"""Every basis, with every option for shape, on circuits, networks and machines."""

import random

import pytest

import nandnet
from tests.support import generate, naive


def random_options(rng):
    options = {
        "basis": rng.choice(["nand", "nor", "threshold", "threshold"]),
        "optimize": rng.choice([0, 1]),
        "layered": rng.random() < 0.5,
        "minimize": rng.choice(["neurons", "depth"]),
        "max_depth": rng.choice([None, 16]),
        "max_fanin": rng.choice([None, 2, 3, 5]),
    }
    return options | ({"max_weight": rng.choice([None, 2, 8])} if options["basis"] == "threshold" else {})


@pytest.mark.parametrize("seed", range(45))
def test_a_result_is_right_and_within_its_bounds(seed):
    source = [
        generate.random_circuit(seed, inputs=4, gates=6, outputs=2),
        generate.random_network(seed, inputs=4, neurons=3, outputs=2),
        generate.random_machine(seed, inputs=2, registers=1, gates=5, outputs=1),
    ][seed % 3]
    options = random_options(random.Random(seed))
    result = nandnet.compile(source, **options)
    source, network = (getattr(each, "looped", each) for each in (source, result))
    assert naive.table(network) == naive.table(source)
    assert network.depth <= (options["max_depth"] or network.depth)
    for signal, neuron in enumerate(network.neurons, len(network.inputs)):
        assert len(neuron.edges) <= (options["max_fanin"] or 256)
        for operand, weight in neuron.edges:
            assert abs(weight) <= (options.get("max_weight") or 4096)
            assert not options["layered"] or network.levels[operand] == network.levels[signal] - 1


def test_a_neuron_may_read_nothing():
    assert nandnet.compile("inputs a; y = step(1)", basis="threshold").truth_table().column("y") == "11"
