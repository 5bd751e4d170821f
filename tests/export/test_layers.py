import json
import time
from fractions import Fraction
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nandnet
from nandnet import LimitError, NandnetError, Network, Neuron
from nandnet.export.refitting import whole_numbers
from nandnet.export.scaling import SIGMOID_ERROR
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


def test_huge_layers_are_refused_with_their_size(chain):
    with pytest.raises(LimitError, match=r"would have [\d,]+ units"):
        chain(5000).layers()


def test_layers_too_large_to_be_dense_are_sparse(activation, agrees, tmp_path, monkeypatch):
    sparse = pytest.importorskip("scipy.sparse")
    monkeypatch.setattr("nandnet.export.dense.MAX_DENSE_WEIGHTS", 10)
    network = nandnet.compile("adder:2", optimize=0)
    rows = np.float32(naive.all_rows(len(network.inputs)))
    wanted = np.array(naive.table(network))
    assert agrees(network.layers(activation)(rows), wanted)
    network.save(tmp_path / "net.npz", activation=activation)
    with np.load(tmp_path / "net.npz", allow_pickle=False) as saved:
        parts = ("data", "indices", "indptr", "shape", "bias")
        layers = [[saved[f"{part}_{k}"] for part in parts] for k in range(len(saved["activations"]))]
    pairs = [(sparse.csr_array(tuple(arrays), shape), bias) for *arrays, shape, bias in layers]
    assert agrees(run(pairs, activation, rows), wanted)


def test_a_layered_network_is_its_layers(small_cases):
    for name, network, rows, wanted in small_cases:
        if network.outputs:
            strict = nandnet.compile(network, layered=True)
            assert np.array_equal(naive.table(strict), wanted), name
            assert len(strict.layers()) == strict.depth, name
            assert np.array_equal(strict.layers()(rows), wanted), name
            for output, signal in zip(strict.outputs, strict.output_signals, strict=True):
                assert strict.names[signal] == output or output in strict.inputs, name


def test_the_relu_form_has_one_layer_more_and_a_nand_is_one_relu():
    network = nandnet.compile("adder:3", optimize=0)
    widths = [len(names) for names in network.layers().names]
    assert [len(names) for names in network.layers("relu").names] == [*widths, widths[-1]]


def test_large_weights_on_large_relus_stay_exact():
    network = nandnet.compile(
        "p = step(70001*a + 50021*b - 60013*c - 9001); q = step(70003*c - 50023*a + 60017*b - 65000)\n"
        "y = step(90001*p + 90007*q + a - 180008)"
    )
    rows = np.float32(naive.all_rows(3))
    assert len(network.layers("relu")) == network.depth + 2
    assert np.array_equal(run(network.layers("relu"), "relu", rows), naive.table(network))


def trained(seed, *widths):
    """Fully connected, with float32 weights as exact binary fractions."""
    rng, neurons, before = np.random.default_rng(seed), [], range(widths[0])
    for width in widths[1:]:
        for numbers in rng.normal(size=(width, len(before) + 1)).astype(np.float32):
            bias, *weights = map(Fraction, numbers.tolist())
            neurons.append(Neuron(f"n{len(neurons)}", bias, tuple(zip(before, weights, strict=True))))
        before = range(before.stop, before.stop + width)
    outputs = tuple(f"y{k}" for k in before)
    return Network(tuple(f"x{k}" for k in range(widths[0])), outputs, tuple(before), tuple(neurons))


@pytest.mark.parametrize("activation", ["step", "relu"])
@pytest.mark.parametrize("widths", [(4, 6, 2), (6, 8, 8, 3), (4, 40, 2)])
def test_trained_weights_are_exact_on_every_row(activation, widths):
    network = trained(0, *widths)
    rows = np.float32(naive.all_rows(widths[0]))
    assert np.array_equal(run(network.layers(activation), activation, rows), naive.table(network))


def test_refitting_keeps_the_rows_that_all_but_tie():
    rng = np.random.default_rng(0)
    for _ in range(30):
        weights = [int(each) for each in rng.integers(-(2**40), 2**40, 4)]
        bias = -weights[0] - weights[1] + int(rng.integers(-1, 3))
        network = Network(tuple("abcd"), ("y",), (4,), (Neuron("y", bias, tuple(enumerate(weights))),))
        assert np.array_equal(network.layers()(naive.all_rows(4)), naive.table(network))


def test_npz_is_the_same_bytes_on_another_day(tmp_path, monkeypatch):
    nandnet.compile("xor").save(tmp_path / "first.npz")
    monkeypatch.setattr(time, "time", lambda: 2e9)
    nandnet.compile("xor").save(tmp_path / "second.npz")
    assert (tmp_path / "first.npz").read_bytes() == (tmp_path / "second.npz").read_bytes()


def test_a_circuit_has_no_weights(tmp_path):
    with pytest.raises(NandnetError, match="compile the circuit first"):
        nandnet.example("xor").save(tmp_path / "xor.npz")


def test_the_command_reports_what_it_wrote(cli):
    assert (
        "Exported as 3 dense layers with 29 parameters."
        in cli("compile", "half_adder_nand", "-o", "x.npz").out
    )
    report = json.loads(cli("compile", "xor", "-o", "x.npz", "--activation", "relu", "--json").out)
    with np.load("x.npz") as saved:
        assert report["layers"] == len(saved["activations"])
        assert report["parameters"] == sum(
            saved[key].size for key in saved if key.startswith(("weights", "bias"))
        )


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
