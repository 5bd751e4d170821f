import json

import numpy as np
import pytest

import nandnet
from nandnet import NandnetError
from nandnet.activations import ACTIVATIONS, sigmoid
from nandnet.ir.layers import Layer, Layers
from nandnet.learning import harden, learn, soften
from nandnet.learning.descent import Parameters, backpropagate
from tests.support import naive


@pytest.mark.parametrize("name", ["sigmoid", "tanh", "relu", "leaky_relu"])
def test_gradients_match_finite_differences(name):
    generator = np.random.default_rng(0)
    parameters, gradient = Parameters(3, 5, 2), Parameters(3, 5, 2)
    parameters.flat[:] = generator.normal(size=len(parameters.flat))
    x, signs = generator.normal(size=(9, 4)), generator.integers(-1, 2, (9, 2)).astype(float)

    def cross_entropy():
        h = ACTIVATIONS[name](1.7 * x @ parameters.hidden.T)
        p = sigmoid(h @ parameters.output.T + parameters.output_bias)
        return -np.log(p[signs > 0]).sum() - np.log(1 - p[signs < 0]).sum()

    loss, _ = backpropagate(parameters, gradient, ACTIVATIONS[name], 1.7, x, signs)
    assert loss == pytest.approx(cross_entropy())
    for index, slope in enumerate(gradient.flat):
        parameters.flat[index] += 1e-5
        above = cross_entropy()
        parameters.flat[index] -= 2e-5
        assert slope == pytest.approx((above - cross_entropy()) / 2e-5, abs=1e-4)
        parameters.flat[index] += 1e-5


@pytest.mark.parametrize("activation", [None, "sigmoid"])
def test_xor_is_learned_hardened_and_proved_from_every_seed(activation):
    for seed in range(20):
        learned = learn("a ^ b", hidden=4, seed=seed, activation=activation)
        assert learned.verdict.status == "equivalent"
        assert naive.table(learned.network) == [[0], [1], [1], [0]]


def test_a_local_minimum_is_left_by_starting_afresh():
    runs = [learn("xor", hidden=2, seed=seed) for seed in range(6)]
    assert all(runs)
    assert any("started afresh" in str(run) for run in runs)


def test_several_outputs_and_dont_cares_with_a_rising_gain():
    runs = [learn("seven_segment", hidden=6, seed=seed) for seed in range(6)]
    assert any(run.descent.epochs[-1].gain > 1 for run in runs)
    for run in runs:
        got = naive.columns(run.network)
        for output, wanted in naive.columns(nandnet.example("seven_segment")).items():
            assert all(cell in ("-", value) for cell, value in zip(wanted, got[output], strict=True))


def test_the_command_saves_the_proved_network_and_always_the_same(cli, tmp_path):
    status, out, _ = cli("learn", "a ^ b", "--hidden", 4, "-o", "xor.json")
    assert status == 0
    assert "proved" in out
    assert naive.table(nandnet.load("xor.json")) == [[0], [1], [1], [0]]
    learn("a ^ b", hidden=4).save("again.json")
    assert (tmp_path / "xor.json").read_bytes() == (tmp_path / "again.json").read_bytes()


def test_a_network_that_is_too_small_reports_the_rows_that_are_wrong(cli):
    status, out, _ = cli("learn", "xor", "--hidden", 1, "--epochs", 300, "--json")
    network = learn("xor", hidden=1, epochs=300).network
    wrong = [row for row in naive.all_rows(2) if naive.outputs(network, row) != [row[0] ^ row[1]]]
    assert (status, json.loads(out)["wrong_rows"], json.loads(out)["proved"]) == (1, wrong, False)
    assert wrong


def test_a_diverging_run_gets_a_message(cli):
    status, _, err = cli("learn", "xor", "--hidden", 4, "--rate", 1000)
    assert status == 2
    assert "diverged" in err
    assert "--rate 0.1" in err


@pytest.mark.parametrize("activation", ["tanh", "relu", "leaky_relu"])
def test_points_in_any_units_save_as_arrays(activation, tmp_path):
    plain = np.random.default_rng(0).normal(size=(500, 2))
    x, y = plain * [1000, 0.001] + [5000, 3], np.hypot(*plain.T) > 1.2
    learned = learn((x, y), hidden=8, activation=activation, epochs=100)
    learned.save(tmp_path / "model.npz")
    with np.load(tmp_path / "model.npz") as saved:
        hidden = ACTIVATIONS[saved["activations"][0]](x @ saved["weights_0"].T + saved["bias_0"])
        right = (hidden @ saved["weights_1"].T + saved["bias_1"] > 0)[:, 0] == y
    assert right.mean() > 0.95
    assert np.array_equal(np.flatnonzero(~right), learned.wrong_rows)
    with pytest.raises(NandnetError, match=r"\.npz"):
        learned.save(tmp_path / "model.json")


def test_softening_and_hardening_again_keeps_the_function():
    network = nandnet.compile("full_adder")
    assert naive.table(harden(soften(network))) == naive.table(network)
    assert soften(network, 20)([[1, 1, 0]]) == pytest.approx(np.array([[0, 1]]), abs=1e-6)


def test_a_hardened_tanh_is_minus_one_or_one():
    pairs = Layer(np.eye(2) * 9, np.full(2, -4.0)), Layer(np.ones((1, 2)), np.array([-1.0]))
    layers = Layers(pairs, ("tanh", "sigmoid"), ("a", "b"), (("p", "q"), ("y",)))
    assert naive.columns(harden(layers)) == {"y": "0001"}


def test_relu_cannot_be_hardened():
    with pytest.raises(NandnetError, match="relu does not level off"):
        harden(learn("xor", hidden=8, activation="relu").layers)


@pytest.mark.parametrize(("activation", "file"), [("tanh", "learned.json"), ("relu", "learned.npz")])
def test_a_learned_machine_keeps_its_registers(activation, file, tmp_path):
    learned = learn("counter:2", hidden=8, activation=activation)
    assert learned
    learned.save(tmp_path / file)
    assert "for all time" in nandnet.verify("counter:2", tmp_path / file).explanation
