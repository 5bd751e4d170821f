from fractions import Fraction

import numpy as np
import pytest

import nandnet
from nandnet import Network, Neuron
from nandnet.readers.examples import example_names
from tests.support import naive
from tests.support.generate import random_network

TENTH = Fraction(1, 10)
AWKWARD = {
    "no neurons": Network(("a", "b"), ("y", "z", "again"), (1, 0, 1), ()),
    "no inputs": Network((), ("one", "zero"), (0, 1), (Neuron("p", 3, ()), Neuron("q", 3, ((0, -4),)))),
    "no outputs": Network(("a",), (), (), ()),
    "constants": Network(("a",), ("one", "zero"), (1, 2), (Neuron("p", 3, ()), Neuron("q", 0, ()))),
    "decimal tie": Network(
        ("a", "b"), ("y",), (2,), (Neuron("y", -3 * TENTH, ((0, TENTH), (1, 2 * TENTH))),)
    ),
    "cancelling edges": Network(("a", "b"), ("y",), (2,), (Neuron("y", 0, ((0, 5), (1, 1), (0, -5))),)),
    "common factor": Network(("a", "b"), ("y",), (2,), (Neuron("y", -1, ((0, 10**20), (1, -(10**20)))),)),
    "dead neuron": Network(("a",), ("a",), (0,), (Neuron("n", 1, ((0, 10**9), (0, 1))),)),
}


@pytest.fixture(scope="session")
def small_cases():
    """(name, network, every row, the right outputs), by the naive evaluator on the source."""
    sources = {name: nandnet.example(name) for name in example_names() if ":" not in name}
    sources = {name: getattr(source, "step", source) for name, source in sources.items()}
    networks = {name: nandnet.compile(source, optimize=0) for name, source in sources.items()}
    networks |= {name: nandnet.compile(source) for name, source in sources.items() if source.is_step_only}
    randoms = {f"random {seed}": random_network(seed, neurons=8) for seed in range(60)}
    networks |= AWKWARD | {name: net for name, net in randoms.items() if largest_number(net) < 10**6}
    cases = []
    for name, network in networks.items():
        rows = np.array(naive.all_rows(len(network.inputs)), np.float32)
        cases.append((name, network, rows, np.array(naive.table(sources.get(name, network)))))
    return cases


def largest_number(network):
    return max(abs(w) for neuron in network.neurons for w in [neuron.bias, *(w for _, w in neuron.edges)])


@pytest.fixture(scope="session", params=["c432", "c6288", "c880 threshold", "multiplier:6 threshold"])
def large_case(request):
    """(network, random rows, the right outputs), by the naive evaluator on the source."""
    name, *basis = request.param.split()
    source = name if ":" in name else request.getfixturevalue("corpus") / "iscas85" / f"{name}.bench"
    circuit = nandnet.load(source)
    network = nandnet.compile(circuit, optimize=0, basis=basis[0] if basis else None)
    rows = np.random.default_rng(0).integers(0, 2, (64, len(circuit.inputs)))
    return network, rows.astype(np.float32), np.array([naive.outputs(circuit, row) for row in rows])


@pytest.fixture(scope="session")
def chain():
    """Makes a network as deep as asked, in which each neuron reads the last one and an input of its own."""

    def make(depth):
        neurons = [Neuron(f"n{k}", 3, ((depth + k, -2), (k, -2))) for k in range(depth)]
        inputs = tuple(f"x{k}" for k in range(depth + 1))
        return Network(inputs, ("y", "half"), (2 * depth, depth + depth // 2), tuple(neurons))

    return make


@pytest.fixture(params=["step", "relu", "sigmoid"])
def activation(request):
    return request.param


@pytest.fixture
def agrees(activation):
    """Step and ReLU must be exact. The sigmoid must be within the proof's widest drift."""
    tolerance = 1 / 8 if activation == "sigmoid" else 0
    return lambda got, wanted: got.shape == wanted.shape and np.abs(got - wanted).max(initial=0) <= tolerance
