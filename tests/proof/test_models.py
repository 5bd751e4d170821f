import math
import pickle
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest

import nandnet
from nandnet import CheckError, NandnetError, from_layers, verify
from nandnet.bits.evaluation.matrices import Matrices
from nandnet.bits.tables import row_range
from nandnet.passes.model_bounds import bounds
from nandnet.passes.model_steps import as_steps

CURVES = {
    "step": lambda z: int(z > 0),
    "sign": lambda z: (z > 0) - (z < 0),
    "relu": lambda z: max(z, 0),
    "leaky_relu": lambda z: max(z, z / 100),
    "tanh": lambda z: Fraction(math.tanh(z)),
    "sigmoid": lambda z: Fraction(1 / (1 + math.exp(-z))),
}
# Few values, so that sums tie; tenths, whose ties in floats are rounded away; and sizes far apart.
NUMBERS = [[-2, -1, 0, 1, 2], [-0.3, -0.1, 0.1, 0.2, 0.3], [-1e30, -1, 1e-30, 1, 1e30], [-37, -5, 0.25, 11]]


def naive(layers, activation, row):
    for weights, bias in layers:
        pairs = zip(weights.tolist(), bias.tolist(), strict=True)
        sums = [sum(Fraction(w) * x for w, x in zip(ws, row, strict=True)) + Fraction(b) for ws, b in pairs]
        row = [CURVES[activation](z) for z in sums]
    return [int(z > 0) for z in sums]


def random_layers(draw, widths):
    return [(draw((after, before)), draw(after)) for before, after in pairwise(widths)]


@pytest.mark.parametrize("activation", CURVES)
def test_every_route_gives_the_exact_function(activation):
    rows, is_smooth = row_range(0, 16, 4), activation in ("tanh", "sigmoid")
    for seed in range(24):
        random = np.random.default_rng(seed)

        def draw(size, random=random, seed=seed):
            return random.normal(0, 1 + seed, size) if is_smooth else random.choice(NUMBERS[seed % 4], size)

        layers = random_layers(draw, [4, 3, 3, 2])
        model, expected = (
            from_layers(layers, activation),
            [naive(layers, activation, r) for r in rows.tolist()],
        )
        assert model.evaluate(rows).tolist() == model.truth_table().values.tolist() == expected
        if not is_smooth and seed % 4 in (0, 3) and seed < 12:
            assert as_steps(model, 10**6, lambda: None).evaluate(rows).tolist() == expected


def test_relus_beyond_a_table_are_decided_by_sat():
    ones = np.ones(40)
    # |a - b| > 0 for the counts of two halves, which is rarely false where they lean.
    halves = np.repeat([1.0, -1.0], 20)
    model = from_layers([([halves, -halves], [0, 0]), ([1, 1], 0)], "relu")
    difference = " ".join(f"{'+-'[k >= 20]} x{k}" for k in range(40))[2:]
    assert verify(f"p = step({difference}); q = step({difference} + 1); y = p | ~q", model)
    rare = from_layers([([ones, halves], [-38, 0]), ([0.7, 0], -0.75)], "relu")
    verdict = verify(f"inputs {', '.join(f'x{k}' for k in range(40))}; y = 0", rare)
    assert (verdict.status, {*verdict.counterexample.values()}) == ("different", {1})


def test_a_model_lies_between_its_bounds():
    rows = row_range(0, 64, 6)
    for seed in range(40):
        model = from_layers(random_layers(np.random.default_rng(seed).standard_normal, [6, 3, 2, 2]), "relu")
        low, high = (each.evaluate(rows) for each in bounds(model, 2 + seed % 5))
        assert (low <= model.evaluate(rows)).all()
        assert (model.evaluate(rows) <= high).all()


def test_float_weights_beyond_a_table():
    noise = np.random.default_rng(0).normal(0, 1e-3, (4, 32))
    model = from_layers([(np.kron(np.eye(4), np.ones(8)) + noise, [-7.01] * 4), ([0.9] * 4, -0.5)], "relu")
    terms = [" & ".join(f"x{k}" for k in range(at, at + 8)) for at in range(0, 32, 8)]
    assert verify(f"y = {' | '.join(terms)}", model)
    rare = " & ".join(f"~x{k}" if k % 8 == 3 else f"x{k}" for k in range(32))
    assert verify(f"y = {' | '.join(terms)} | {rare}", model).status == "different"


def test_sampling_is_never_proof():
    inputs = f"inputs {', '.join(f'x{k}' for k in range(30))}; "
    weights = np.random.default_rng(0).normal(size=(3, 30))
    model = from_layers([(weights, np.zeros(3)), ([1, 1, 1], 0.1)], "sigmoid")
    assert verify(inputs + "y = 1", model).status == "undecided"
    assert verify(inputs + "y = x0", model).status == "different"
    with pytest.raises(NandnetError, match="too many rows"):
        nandnet.compile(model)


def test_a_row_too_close_to_call():
    model = from_layers([([[1, 1], [2, 2]], [0, 0]), ([1, 1], 0)], "tanh")  # exactly 0 on the first row
    verdict = verify("or", model)
    assert verdict.status == "undecided"
    assert "a=0 b=0 is too close to call" in verdict.explanation
    assert verify("xor", model).counterexample == {"a": 1, "b": 1}
    assert verify("y(a, b) = m(1, 2, 3) + d(0)", model)
    assert verify(model, "or").status == "undecided"
    with pytest.raises(NandnetError, match="too close"):
        model.truth_table()


@pytest.mark.parametrize(
    ("layers", "activation", "words"),
    [
        ([([[1, 1], [1, 1]], [-1, -2]), ([1, -1], -1)], "step", "z >= 0"),
        ([([[1, 1], [1, 1]], [0, -1]), ([0.8, -1.6], 0.1)], "relu", "cutoff of 0.5"),
        ([([[1, 1], [1, 1]], [1, -1]), ([1, -1], -1)], "sign", "±1"),
        ([([[1, -1], [1, -1]], [-0.5, 1.5]), ([1, 1], -1.5)], "step", "transposed"),
    ],
)
def test_near_misses_are_explained(layers, activation, words):
    verdict = verify("xor", from_layers(layers, activation))
    [note] = [note for note in verdict.notes if "would be right" in note]
    assert (verdict.status, words in note) == ("different", True)
    assert not [note for note in verify("xnor", from_layers(layers, activation)).notes if "would" in note]


def test_a_last_sum_that_is_only_0_or_1_is_still_cut():
    columns = [from_layers([([[1]], [0])], cutoff=at).truth_table().column("y") for at in (-0.5, 0, 0.5, 1)]
    assert columns == ["11", "01", "01", "00"]


def test_ports():
    layers = [([[1, -1]], [0])]
    assert verify("inputs x2, x1; y = x2 & ~x1", from_layers(layers))
    assert verify("inputs b, a; y = a & ~b", from_layers(layers, inputs=["a", "b"]))
    assert verify(lambda p, q: p > q, pickle.loads(pickle.dumps(from_layers(layers))))
    assert verify(lambda n: n == 2, from_layers(layers))
    assert verify(lambda p, q: p < q, from_layers(layers)).status == "different"
    with pytest.raises(NandnetError, match="3 inputs"):
        verify("majority", from_layers(layers))


def test_the_time_limit_holds():
    model = from_layers(random_layers(np.random.default_rng(0).random, [24, 8, 1]), "tanh")
    assert verify("parity:24", model, timeout=0).status == "undecided"


@pytest.mark.parametrize("reference", ["xor", "xnor"])
def test_a_fault_in_the_matrices_cannot_give_a_verdict(reference, monkeypatch):
    layers, fired = nandnet.learn("xor", hidden=4, smooth=True).layers, Matrices.fired
    monkeypatch.setattr(Matrices, "fired", lambda *given: (1 - fired(*given)[0], fired(*given)[1]))
    with pytest.raises(CheckError):
        verify(reference, layers)


def test_learning_with_relus_ends_in_a_verdict():
    assert nandnet.learn("full_adder", hidden=8, activation="relu").verdict.status == "equivalent"
    assert nandnet.learn("parity:4", hidden=2, activation="relu", epochs=1).verdict.status == "different"
