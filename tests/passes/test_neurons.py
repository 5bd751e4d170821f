from fractions import Fraction

import numpy as np
import pytest

import nandnet
from nandnet import NandnetError, Network, Neuron
from nandnet.passes.neurons import matrices_if_dense


def dense_network(random, numbers):
    neurons, first = [], 0
    for before, after in [(12, 14), (14, 10), (24, 3)]:
        for _ in range(after):
            bias, *weights = (numbers[at] for at in random.integers(len(numbers), size=before + 1))
            sources = (
                first + random.integers(before, size=before) if after == 3 else range(first, first + before)
            )
            neurons.append(Neuron(f"n{len(neurons)}", bias, tuple(zip(sources, weights, strict=True))))
        first = 12
    return Network(tuple(f"x{k}" for k in range(12)), ("p", "q", "x0"), (38, 37, 0), tuple(neurons))


@pytest.mark.parametrize(
    "numbers",
    [
        [-0.3, -0.1, 0.1, 0.2, 0],
        [2**24 + 1, -(2**24), -1, 1],
        [2**53 + 1, -(2**53), -1, Fraction(1, 3)],
        [10**400, -(10**400), Fraction(1, 10**400), -1, 1],
    ],
    ids=["tenths", "past float32", "past float64", "past any float"],
)
def test_dense_networks_are_evaluated_exactly(numbers):
    random = np.random.default_rng(0)
    net, rows = dense_network(random, numbers), random.integers(2, size=(2500, 12))
    assert matrices_if_dense(net) is not None
    names, sums, values = net.activations(rows)
    outputs = net.evaluate(rows)
    assert names == net.names[12:]
    for at in [*range(40), 2499]:
        signals, exact = rows[at].tolist(), []
        for neuron in net.neurons:
            exact.append(neuron.bias + sum(weight * signals[source] for source, weight in neuron.edges))
            signals.append(int(exact[-1] > 0))
        assert values[at].tolist() == signals[12:]
        assert outputs[at].tolist() == [signals[38], signals[37], signals[0]]
        if max(numbers) < 2**30:
            assert sums[at].tolist() == [float(z) for z in exact]
    assert net.evaluate(rows[:0]).shape == (0, 3)
    with pytest.raises(NandnetError, match="must be 0 or 1"):
        net.evaluate(2 * rows)


def test_changed_copies():
    net = nandnet.compile("p = step(a + b - 0.5); q = step(a + b - 1.5); y = step(p - 2*q - 0.5)")
    changed = [net.with_weight("q", "y", 0.25), net.with_bias("q", -3), net.without_neuron("q")]
    assert all(nandnet.verify("or", each) and each.check is None for each in changed)
    assert changed[2].names == ("a", "b", "p", "y")
    assert nandnet.verify("y = a | b & ~a", net.with_weight("a", "y", 5))
    assert net.without_neuron("y").truth_table().column("y") == "0000"
    assert nandnet.verify("xor", net)
    for source, neuron, message in [
        ("y", "p", "cannot read"),
        ("a", "b", "is an input"),
        ("c", "y", "no input"),
    ]:
        with pytest.raises(NandnetError, match=message):
            net.with_weight(source, neuron, 1)
