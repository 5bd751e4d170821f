from fractions import Fraction

import pytest

import nandnet
from tests.support import naive

HALF = Fraction(1, 2)


@pytest.mark.parametrize(
    ("name", "weights", "bias", "column"),
    [
        ("weekend", [3, 6, 3], -5, "00110111"),
        ("and_neuron", [HALF, HALF], Fraction("-0.7"), "0001"),
        ("nand_neuron", [-HALF, -HALF], Fraction("0.7"), "1110"),
        ("or_neuron", [HALF, HALF], Fraction("-0.2"), "0111"),
    ],
)
def test_a_built_in_neuron_is_kept_as_written(name, weights, bias, column):
    network = nandnet.compile(name)
    (neuron,) = network.neurons
    assert (list(network.weights(neuron).values()), neuron.bias) == (weights, bias)
    assert network.truth_table().column(network.outputs[0]) == column


def test_xor_layers_is_the_and_of_the_nand_and_or_neurons():
    network = nandnet.compile("xor_layers")
    parts = [nandnet.compile(name).neurons[0] for name in ("nand_neuron", "or_neuron", "and_neuron")]
    assert [neuron.bias for neuron in network.neurons] == [part.bias for part in parts]
    assert naive.columns(network) == {"y": "0110"}


@pytest.mark.parametrize("options", [{}, {"basis": "nand"}, {"basis": "threshold"}, {"optimize": 0}])
def test_decimals_are_exact(options):
    network = nandnet.compile("y = step(0.1*a + 0.2*b - 0.3)", **options)
    assert network.truth_table().column("y") == "0000"


def test_a_basis_or_a_level_recompiles():
    assert nandnet.compile("weekend", basis="nand").is_nand_only
    assert nandnet.compile("weekend", optimize=1).is_nand_only
    assert len(nandnet.compile("xor_layers", basis="threshold").neurons) == 2


def test_printing_and_tracing_show_the_bias_or_the_threshold(cli):
    assert "3*lift - 5)" in cli("compile", "weekend").out
    assert "3*lift > 5)" in cli("compile", "weekend", "--thresholds").out
    row = ("eval", "weekend", "sunny=1", "friends=0", "lift=1", "--trace")
    assert "- 5" in cli(*row).out
    assert "> 5" in cli(*row, "--thresholds").out
