import time
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nandnet
from nandnet import LimitError, NandnetError, Network, Neuron
from nandnet.export.dense import dense_weight_count
from nandnet.export.scaling import SIGMOID_ERROR, scale, whole_numbers
from tests.support import naive


def run(pairs, activation, x):
    """As an outside program would, in float32."""
    for weights, bias in pairs:
        z = x @ weights.T + bias
        assert z.dtype == np.float32
        with np.errstate(over="ignore"):
            x = {"step": z > 0, "relu": np.maximum(z, 0), "sigmoid": 1 / (1 + np.exp(-z))}[activation]
        x = x.astype(np.float32)
    return x


def test_every_row_of_small_networks(small_cases, activation, agrees):
    for name, network, rows, wanted in small_cases:
        layers = network.layers(activation)
        assert agrees(run(layers, activation, rows), wanted), name
        assert agrees(layers(rows), wanted), name
        assert sum(weights.size for weights, _ in layers) == dense_weight_count(scale(network, activation))
        assert layers.outputs == network.outputs
        for (weights, bias), (before, after) in zip(
            layers, pairwise([layers.inputs, *layers.names]), strict=True
        ):
            assert (weights.shape, bias.shape) == ((len(after), len(before)), (len(after),))


def test_large_networks_through_npz(large_case, activation, agrees, tmp_path):
    network, rows, wanted = large_case
    network.save(tmp_path / "net.npz", activation=activation)
    with np.load(tmp_path / "net.npz", allow_pickle=False) as saved:
        assert set(saved["activations"]) == {activation}
        assert (tuple(saved["inputs"]), tuple(saved["outputs"])) == (network.inputs, network.outputs)
        pairs = [(saved[f"weights_{k}"], saved[f"bias_{k}"]) for k in range(len(saved["activations"]))]
    assert agrees(run(pairs, activation, rows), wanted)


def test_a_unit_holds_the_signal_that_it_is_named_after():
    network = nandnet.compile("full_adder", optimize=0)
    layers = network.layers()
    rows = naive.all_rows(3)
    signals = np.array([naive.signal_values(network, row) for row in rows])
    assert len(layers) == network.depth
    for depth, names in enumerate(layers.names[:-1], 1):
        wanted = signals[:, [network.names.index(name) for name in names]]
        assert np.array_equal(run(layers[:depth], "step", np.float32(rows)), wanted)


def test_nands_keep_their_weights():
    (first, first_bias), (second, second_bias) = nandnet.compile("a & b", optimize=0).layers()
    assert [each.tolist() for each in (first, first_bias, second, second_bias)] == [
        [[-2, -2]],
        [3],
        [[-4]],
        [3],
    ]


numbers = st.fractions(-9, 9, max_denominator=6)


@given(st.lists(numbers.filter(bool), max_size=4), numbers)
def test_whole_numbers_fire_alike_and_never_tie(weights, bias):
    whole, whole_bias = whole_numbers(tuple(weights), bias)
    for row in product((0, 1), repeat=len(weights)):
        z = np.dot(whole, row) + whole_bias
        assert abs(z) >= 1
        assert (z > 0) == (sum(w * x for w, x in zip(weights, row, strict=True)) + bias > 0)


def comparison(bits):
    edges = tuple((k, 2**k) for k in range(bits)) + tuple((bits + k, -(2**k)) for k in range(bits))
    return Network(tuple(f"x{k}" for k in range(2 * bits)), ("y",), (2 * bits,), (Neuron("y", 0, edges),))


@pytest.mark.parametrize(("activation", "bits"), [("step", 23), ("relu", 23), ("sigmoid", 16)])
def test_the_largest_sums_are_right_and_larger_ones_are_refused(activation, agrees, bits):
    a = np.random.default_rng(0).integers(1, 2**bits - 1, 3000)
    b = a + np.arange(3000) % 3 - 1
    rows = np.float32(np.hstack([number[:, None] >> np.arange(bits) & 1 for number in (a, b)]))
    assert agrees(run(comparison(bits).layers(activation), activation, rows), (a > b)[:, None])
    with pytest.raises(LimitError, match=r"neuron y .* float32"):
        comparison(bits + 1).layers(activation)


def test_the_gain_holds_at_depth_against_the_worst_sigmoid_allowed():
    """Bounds on each signal of a long chain of NANDs with tied pins, which magnify errors the most."""
    gain = nandnet.compile("~a", optimize=0).layers("sigmoid").gain

    def worst_drift(gain):
        drift = 0
        for _ in range(10_000):
            drift = 1 / (1 + np.exp(gain * (1 - 4 * drift))) + SIGMOID_ERROR
        return drift

    assert worst_drift(gain) < 1 / 16
    assert worst_drift(gain / 2) > 1 / 2


def test_a_gain_that_is_not_proved_is_reported(caplog):
    network = nandnet.compile("xor")
    assert network.layers("sigmoid", gain=10).gain == 10
    assert not caplog.text
    network.layers("sigmoid", gain=1)
    assert "not proved" in caplog.text


def test_huge_dense_layers_are_refused_with_their_size(chain):
    with pytest.raises(LimitError, match=r"would hold [\d,]+ weights \([\d.,]+ GB\)"):
        chain(3000).layers()


def test_npz_is_the_same_bytes_on_another_day(tmp_path, monkeypatch):
    nandnet.compile("xor").save(tmp_path / "first.npz")
    monkeypatch.setattr(time, "time", lambda: 2e9)
    nandnet.compile("xor").save(tmp_path / "second.npz")
    assert (tmp_path / "first.npz").read_bytes() == (tmp_path / "second.npz").read_bytes()


def test_a_circuit_has_no_weights(tmp_path):
    with pytest.raises(NandnetError, match="compile the circuit first"):
        nandnet.example("xor").save(tmp_path / "xor.npz")


def test_the_command_passes_its_options_on(cli):
    assert cli("compile", "xor", "-o", "x.npz", "--activation", "sigmoid", "--gain", 9).status == 0
    with np.load("x.npz") as saved:
        assert (saved["activations"][0], saved["gain"], saved["weights_0"].min()) == ("sigmoid", 9, -18)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--activation relu", "--activation applies only with -o FILE.npz or -o FILE.onnx"),
        ("--activation relu -o x.json", "--activation applies only"),
        ("--sparse -o x.npz", "--sparse applies only with -o FILE.onnx"),
        ("--activation tanh -o x.npz", "step, relu or sigmoid, not 'tanh'"),
        ("--gain 3 -o x.npz", "only the sigmoid has a gain"),
        ("--activation sigmoid --gain nan -o x.npz", "the gain is a number above 0"),
    ],
)
def test_options_that_cannot_apply_are_refused(cli, tmp_path, options, message):
    status, _, err = cli("compile", "xor", *options.split())
    assert (status, list(tmp_path.iterdir())) == (2, [])
    assert message in err
