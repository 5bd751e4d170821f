import csv
import json
from fractions import Fraction

import numpy as np
import pytest

import nandnet
from nandnet import Network, Neuron
from tests.support import naive
from tests.support.generate import random_network


def matrices(text):
    """Each CSV block as its header and its rows."""
    return [list(csv.reader(block.splitlines())) for block in text.split("\n\n")]


@pytest.mark.parametrize("seed", range(10))
def test_the_printed_matrices_compute_every_neuron(seed):
    network = random_network(seed, inputs=3)
    printed = matrices("".join(network.weight_table().as_csv()))
    for row in naive.all_rows(3):
        values = dict(zip(network.inputs, row, strict=True))
        for (_, *sources, _), *neurons in printed:
            x = [*(values[name] for name in sources), 1]
            values |= {name: int(np.dot([*map(Fraction, weights)], x) > 0) for name, *weights in neurons}
        assert [values[name] for name in network.names] == naive.signal_values(network, row)


@pytest.mark.parametrize("source", ["full_adder", "inputs a, idle, b; y = a ^ b; z = a"])
def test_layered_matrices_multiply_as_they_stand(cli, source):
    layers = json.loads(cli("table", source, "--weights", "--layered", "-O0", "--json").out)["layers"]
    circuit = nandnet.load(source)
    x = np.array(list(naive.all_rows(3)))
    for layer in layers:
        x = (x @ np.array(layer["weights"]).T + layer["bias"] > 0).astype(int)
    assert x.tolist() == [list(naive.outputs(circuit, row)) for row in naive.all_rows(3)]


def test_numbers_are_exact_and_parallel_edges_add_up():
    network = Network(("a",), ("y",), (1,), (Neuron("n", Fraction(-1, 3), ((0, 0.1), (0, 0.2))),))
    assert "".join(network.weight_table().as_csv()) == "W1,a,b1\nn,0.3,-1/3\n"
    assert "Outputs: y = n." in str(network.weight_table())


def test_a_model_of_steps_keeps_its_weights():
    model = nandnet.from_layers([([[1, 1], [2, 2]], [-0.5, -3]), ([[1, -4]], [-0.5])], activation="step")
    first, second = nandnet.compile(model).weight_table().layers
    assert (first.weights, first.bias, second.weights) == ([[1, 1], [2, 2]], [-0.5, -3], [[1, -4]])


def test_the_limit_counts_the_zeros():
    inputs = tuple(f"x{at}" for at in range(400))
    neurons = tuple(Neuron(f"n{at}", 0, ((at, 1),)) for at in range(400))
    with pytest.raises(nandnet.LimitError, match="160,400 numbers; the limit is 100,000"):
        Network(inputs, ("n0",), (400,), neurons).weight_table()
