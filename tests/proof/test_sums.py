"""Recognising staircases and merging sums never changes a function."""

import random
from dataclasses import replace

import pytest

import nandnet
from nandnet.bits.effort import Effort
from nandnet.bits.program import FALSE, BitBuilder
from nandnet.bits.tables import full_table, input_tables
from nandnet.bits.weighted_sum import binary_digits
from nandnet.ir.network import Network, Neuron
from nandnet.passes.encoding import to_program
from nandnet.proof.replay import signal_values
from nandnet.proof.sums import merge_sums
from nandnet.threshold.draft import Bounds
from nandnet.threshold.finishing import to_network
from nandnet.threshold.shallow.constructions import constructions


def test_orders_of_adding_are_merged():
    builder = BitBuilder(60)
    terms = [(1 << at % 12, literal) for at, literal in enumerate(builder.inputs)]
    orders = [binary_digits(builder, random.Random(seed).sample(terms, len(terms))) for seed in (0, 1)]
    miter = builder.finish(map(builder.xor, *orders))
    assert miter.outputs.count(FALSE) < 3
    assert set(merge_sums(miter, Effort()).outputs) == {FALSE}


@pytest.mark.parametrize("seed", range(12))
def test_merging_keeps_every_node(seed):
    generator, builder = random.Random(seed), BitBuilder(12)
    literals = list(builder.inputs)
    for _ in range(3):
        terms = [
            (generator.randint(1, 4), generator.choice(literals) ^ generator.randrange(2)) for _ in range(6)
        ]
        for _ in range(2):
            literals += binary_digits(builder, generator.sample(terms, len(terms)))
            terms[0] = terms[0][0], terms[0][1] ^ generator.randrange(2)
        literals.append(builder.and_(*generator.sample(literals, 2)))
    program = builder.program(range(0, 2 * len(builder.nodes), 2))
    rows = input_tables(12), full_table(12)
    assert merge_sums(program, Effort()).run(*rows) == program.run(*rows)


@pytest.mark.parametrize("seed", range(40))
def test_staircases_are_encoded_exactly(seed):
    generator = random.Random(seed)
    weights = [generator.choice([-2, -1, 1, 1, 2]) for _ in range(6)]
    offset, places = generator.randrange(8), [generator.randint(-2, 2) for _ in range(3)]

    def stair(value):
        return sum(weight for place, weight in enumerate(places) if value + offset >> place & 1)

    neurons, edges = [], [(generator.randrange(6), generator.randint(-1, 1))]
    for value in range(-12, 13):
        sign = generator.choice([-1, 1])
        neurons.append(
            Neuron(f"t{value}", sign * (1 - 2 * value), tuple(enumerate(2 * sign * w for w in weights)))
        )
        edges.append(
            (5 + len(neurons), sign * (stair(value) - stair(value - 1)) + (generator.random() < 0.01))
        )
    neurons += [Neuron(f"y{bias}", bias, tuple(edges)) for bias in range(-12, 12)]
    names = tuple(neuron.name for neuron in neurons)
    network = Network(tuple("abcdef"), names, tuple(range(6, 6 + len(names))), tuple(neurons))
    rows = input_tables(6), full_table(6)
    assert to_program(network).run(*rows) == signal_values(network, *rows)[6:]


def test_a_spoiled_weight_in_a_wide_sum_is_found():
    source = nandnet.from_function(lambda a, b, c, d: a + b + c + d, **dict.fromkeys("abcd", 10))
    network = to_network(constructions(source, Bounds(64, 2048))[0], source)
    assert nandnet.verify(source, network).status == "equivalent"
    for at in random.Random(0).sample(range(len(network.neurons)), 3):
        neurons = list(network.neurons)
        neurons[at] = neurons[at]._replace(bias=neurons[at].bias + 2)
        assert nandnet.verify(source, replace(network, neurons=tuple(neurons))).status == "different"
