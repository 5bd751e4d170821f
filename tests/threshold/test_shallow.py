"""Shallow networks follow from the function, keep to their bounds, and are proved."""

import random
import re
from collections import Counter
from functools import partial

import pytest

import nandnet
from nandnet import from_function
from nandnet.passes.layering import layered
from nandnet.threshold.draft import Bounds
from nandnet.threshold.finishing import to_network
from nandnet.threshold.shallow.constructions import constructions
from tests.support.arithmetic import disguised, sha256_round

shallowest = partial(nandnet.compile, basis="threshold", layered=True, minimize="depth")
two_layers = partial(nandnet.compile, basis="threshold", layered=True, max_depth=2)


def table(values):
    width = len(values).bit_length() - 1
    rows = "".join(f"{row:0{width}b} {value}\n" for row, value in enumerate(values))
    return nandnet.load(f".i {width}\n.o 1\n.type fd\n{rows}.e\n", format="pla")


def shallow_networks(source, bounds):
    return [to_network(draft, source) for draft in constructions(source, bounds)]


def fanin(network):
    return max(len(neuron.edges) for neuron in network.neurons)


CIRCUITS = {
    "parity": (lambda: nandnet.load("parity:64"), 2),
    "adder": (lambda: nandnet.load("adder:8"), 2),
    "wide adder": (lambda: nandnet.load("adder:32"), 3),
    "comparator": (lambda: nandnet.load("comparator:8"), 2),
    "wide comparator": (lambda: nandnet.load("comparator:24"), 2),
    "multiplier": (lambda: nandnet.load("multiplier:7"), 5),
    "count": (lambda: from_function(lambda x: x.bit_count(), x=20), 2),
    "remainder": (lambda: from_function(lambda a, b: (a + b) % 113, a=7, b=7), 2),
    "subtractor": (lambda: from_function(lambda a, b: (a - b) % 2**20, a=20, b=20), 3),
    "hash": (lambda: from_function(partial(sha256_round, bits=7), **dict.fromkeys("abcdefghkw", 7)), 5),
}


@pytest.mark.parametrize("name", CIRCUITS)
def test_arithmetic_is_shallow_whatever_its_spelling(name):
    source, layers = CIRCUITS[name]
    network = shallowest(disguised(source()))
    assert network.check.status == "equivalent"
    assert len(network.layers()) == network.depth <= layers
    assert fanin(network) <= (256 if name == "remainder" else 64)


def test_an_adder_as_a_truth_table():
    rows = "".join(f"{row:08b} {(row >> 4) + (row & 15):05b}\n" for row in range(256))
    network = shallowest(nandnet.load(f".i 8\n.o 5\n{rows}.e\n", format="pla"))
    assert (network.depth, len(network.neurons)) == (2, len(shallowest("adder:4").neurons))


def test_three_inputs_get_the_fewest_hidden_neurons():
    hidden = Counter()
    for number in range(256):
        networks = shallow_networks(table([number >> row & 1 for row in range(8)]), Bounds(64, 2048))
        hidden[min(len(layered(network).neurons) - 1 for network in networks if network.depth <= 2)] += 1
    assert hidden == {0: 104, 2: 150, 3: 2}


def test_dont_cares_are_used():
    assert two_layers(table("0110")).depth == 2
    assert two_layers(table("011-")).depth == 1


def test_the_refusal_says_what_fan_in_will_do():
    generator = random.Random(0)
    source = table([generator.randrange(2) for _ in range(128)])
    with pytest.raises(nandnet.NandnetError, match="least depth reached") as refusal:
        two_layers(source, max_fanin=7, optimize=0)
    needed = int(re.search(r"--max-fanin (\d+)", str(refusal.value))[1])
    network = two_layers(source, max_fanin=needed, optimize=0)
    assert network.depth == 2
    assert fanin(network) <= needed < 20


@pytest.mark.parametrize("seed", range(12))
def test_random_sums_keep_to_their_bounds(seed):
    generator = random.Random(seed)
    p, q, r = (generator.choice([-3, -1, 1, 1, 2, 5]) for _ in range(3))
    constant, widths = generator.randrange(64), {name: generator.randint(4, 5) for name in "abc"}
    source = from_function(lambda a, b, c: (p * a + q * (b ^ c >> 1) + r * c + constant) % 128, **widths)
    bounds = Bounds(generator.choice([3, 6, 12, 64]), generator.choice([1, 2, 16, 2048]))
    networks = shallow_networks(source, bounds)
    assert networks or min(bounds) < 16
    for network in networks:
        assert (network.truth_table().values == source.truth_table().values).all()
        assert fanin(network) <= bounds.fanin
        for _, bias, edges, _ in network.neurons:
            assert bias % 2 == 1
            assert all(weight % 2 == 0 and abs(weight) <= 2 * bounds.weight for _, weight in edges)


def test_a_wrong_guess_is_not_taken():
    """This is an adder on all but one row, which simulation does not meet."""
    source = from_function(lambda a, b: (a + b) ^ ((a == 0x5A3C9) & (b == 0x96E17)), a=20, b=20)
    assert "different" in [
        nandnet.verify(source, each).status for each in shallow_networks(source, Bounds(64, 2048))
    ]
    assert nandnet.compile(source, basis="threshold", max_depth=99, optimize=0).check.status == "equivalent"
