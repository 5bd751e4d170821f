import json
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

import nandnet
from nandnet import NandnetError
from nandnet.learning import learn
from tests.support import naive

conventions = pytest.mark.parametrize(("labels", "fire_at_zero"), [*product(["0/1", "-1/+1"], [False, True])])


def by_hand(examples, start, rate, labels, fire_at_zero, epochs):
    """The rule as a textbook has it, in whatever arithmetic the numbers bring."""
    low = 0 if labels == "0/1" else -1
    *weights, bias = start
    updates = []
    for epoch in range(1, epochs + 1):
        for x, fires in examples:
            z = sum(w * value for w, value in zip(weights, x, strict=True)) + bias
            prediction, y = 1 if (z >= 0 if fire_at_zero else z > 0) else low, 1 if fires else low
            weights = [w + rate * (y - prediction) * value for w, value in zip(weights, x, strict=True)]
            bias += rate * (y - prediction)
            if y != prediction:
                updates.append((epoch, tuple(x), prediction, y, tuple(weights), bias))
    return updates


def steps(run):
    return [(u.epoch, u.x, u.prediction, u.y, u.weights, u.bias) for u in run.updates()]


def examples_of(source, output):
    circuit = nandnet.load(source)
    cells = zip(naive.all_rows(len(circuit.inputs)), naive.columns(circuit)[output], strict=True)
    return [(row, cell == "1") for row, cell in cells if cell != "-"]


@conventions
@pytest.mark.parametrize(
    "source", ["and", "or", "nand", "xor", "full_adder", "seven_segment", "a&(b|c&(d|e&f))"]
)
@pytest.mark.parametrize(("rate", "seed"), [("0.1", None), ("1/3", 5), ("0.1000000000000000000001", 1)])
def test_exact_updates_match_a_hand_calculation(source, rate, seed, labels, fire_at_zero):
    learned = learn(source, rate=rate, seed=seed, labels=labels, fire_at_zero=fire_at_zero, epochs=6)
    for index, (output, run) in enumerate(learned.runs.items()):
        start = run.values(run.start)
        assert any(start) == (seed is not None)
        assert steps(run) == by_hand(
            examples_of(source, output), start, Fraction(rate), labels, fire_at_zero, 6
        )
        for row in naive.all_rows(len(learned.data.inputs)):
            z = sum(w * x for w, x in zip(run.weights, row, strict=True)) + run.bias
            assert naive.outputs(learned.network, row)[index] == (z >= 0 if fire_at_zero else z > 0)


@conventions
@pytest.mark.parametrize("noise", [0, 0.1])
def test_floating_point_updates_match_on_points(noise, labels, fire_at_zero):
    generator = np.random.default_rng(0)
    x = generator.normal(size=(3000, 3))
    y = (x @ [1, -2, 0.5] > 0.4) ^ (generator.random(3000) < noise)
    run = learn((x, y), rate=0.3, labels=labels, fire_at_zero=fire_at_zero, epochs=3).runs["y"]
    assert steps(run) == by_hand([*zip(x.tolist(), y, strict=True)], [0.0] * 4, 0.3, labels, fire_at_zero, 3)


@conventions
def test_rounded_ties_match_where_mistakes_crowd(labels, fire_at_zero):
    generator = np.random.default_rng(1)
    x, y = generator.integers(0, 2, (500, 2)), generator.random(500) < 0.5
    run = learn((x, y), floats=True, labels=labels, fire_at_zero=fire_at_zero, epochs=2).runs["y"]
    assert steps(run) == by_hand([*zip(x.tolist(), y, strict=True)], [0.0] * 3, 0.1, labels, fire_at_zero, 2)


@conventions
@pytest.mark.parametrize("floats", [False, True])
@pytest.mark.parametrize("source", ["and", "or", "nand", "majority"])
def test_separable_tables_converge_and_are_proved(source, floats, labels, fire_at_zero):
    learned = learn(source, labels=labels, fire_at_zero=fire_at_zero, floats=floats)
    assert learned.verdict.status == "equivalent"
    assert naive.table(learned.network) == naive.table(nandnet.example(source))


def test_floating_point_ends_at_other_weights_than_exact_arithmetic():
    exact, rounded = (learn("and", fire_at_zero=True, floats=floats).runs["y"] for floats in (False, True))
    assert exact.bias == Fraction(-3, 10)
    assert rounded.bias == -0.20000000000000004
    assert steps(rounded) == by_hand(examples_of("and", "y"), [0.0] * 3, 0.1, "0/1", True, 9)


def test_the_same_weights_mean_and_or_or_by_convention():
    assert learn("and", start="1,1,-1").runs["y"].errors == [0]
    assert learn("or", start=[1, 1, -1], fire_at_zero=True).runs["y"].errors == [0]


def test_saved_layers_fire_on_a_tie_where_the_convention_did(tmp_path):
    x = np.array([[0.5, 0.5], [0.25, 0.5]])
    learn((x, [1, 0]), start="2,2,-2", fire_at_zero=True).save(tmp_path / "model.npz")
    with np.load(tmp_path / "model.npz") as saved:
        assert saved["weights_0"].tolist() == [[2, 2]]
        assert (x @ saved["weights_0"].T + saved["bias_0"] > 0).tolist() == [[True], [False]]


def test_a_slow_but_separable_table_gets_the_epochs_that_it_needs():
    learned = learn("a & (b | c & (d | e & (f | g & h)))")
    assert learned.verdict
    assert len(learned.runs["y"].errors) > 10


def test_xor_stops_and_says_why(cli, tmp_path):
    status, out, err = cli("learn", "a ^ b", "-o", "xor.json")
    assert (status, list(tmp_path.iterdir())) == (1, [])
    assert str(nandnet.threshold.single_neuron("a ^ b")) in out
    assert "--hidden 4" in out
    assert "wrote" not in err


def test_too_few_epochs_are_not_blamed_on_the_function(cli):
    status, out, _ = cli("learn", "and", "--epochs", 1)
    assert status == 1
    assert "raise --epochs" in out
    assert "never" not in out


def test_each_output_gets_its_own_neuron(cli):
    report = json.loads(cli("learn", "half_adder", "--json", "--trace").out)
    total, carry = report["neurons"]
    assert (total["converged"], carry["converged"], report["proved"]) == (False, True, False)
    assert len(carry["updates"]) == sum(carry["errors"])
    assert (carry["weights"], carry["bias"], carry["reason"]) == ([0.2, 0.1], -0.2, None)


def test_the_convention_is_printed_and_the_saved_network_is_right(cli):
    status, out, _ = cli("learn", "or", "--labels", "-1/+1", "--fire-at-zero", "-o", "or.json")
    assert status == 0
    assert "labels -1/+1, firing at z >= 0" in out
    assert naive.columns(nandnet.load("or.json")) == {"y": "0111"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--rate 0", "--rate must be more than 0"),
        ("--rate fast", "--rate takes a number"),
        ("--rate 1/0", "--rate takes a number"),
        ("--rate 1e999", "--rate takes a number"),
        ("--rate 1e308 --floats", "diverged"),
        ("--epochs 0", "--epochs is a whole number from 1 up"),
        ("--start 1,2", "3 numbers"),
        ("--start zero --seed 1", "--seed applies only"),
        ("--labels 1/2", "--labels is 0/1 or -1/+1"),
        ("--activation tanh", "add --hidden 4"),
        ("--hidden 4 --fire-at-zero", "belong to the perceptron rule"),
        ("--hidden 4 --start zero", "stay alike"),
        ("--hidden 4 --activation step", "slope 0"),
        ("--hidden 4 --activation softmax", "sigmoid, tanh, relu or leaky_relu"),
        ("--hidden 4 --activation relu -o net.json", "save it as .npz"),
        ("--hidden 4 --rate 1e308 --epochs 1", "diverged"),
        ("--hidden 4 --rate 1e300 --activation relu", "diverged"),
        ("--plot plot.gif", ".svg, .png, .pdf, .tex"),
        ("--plot same.svg -o same.svg", "both name"),
    ],
)
def test_mistakes_get_a_message(cli, options, message):
    status, out, err = cli("learn", "and", *options.split())
    assert (status, out) == (2, "")
    assert message in err


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("adder:11", r"limit for learning is 2\^20"),
        ("y = 1", "nothing to learn"),
        (([[1], [2], [3]], [0, 1, 2]), "2 is a class besides those"),
        (([[1], [np.nan]], [0, 1]), r"features\[1, 0\]"),
        (([1, 2], [0, 1]), "shape"),
        (([[1e308, 1e308], [1e308, -1e308]], [1, 0]), "diverged"),
    ],
)
def test_unusable_examples_are_refused(source, message):
    with pytest.raises(NandnetError, match=message):
        learn(source)
