"""Starts made of adders, for tables whose inputs and outputs are shuffled and negated."""

import random

import pytest

import nandnet
from nandnet.synthesis.specification import Specification
from nandnet.synthesis.starts import adder_starts


def neuron(x):
    """A heavy input and several light ones, on eight levels."""
    weights = (1.7, -0.9, 0.45, 0.4, -0.3, 0.75, 0.2, -0.55, 0.65, 0.35)
    return min(max(int(sum(weight for at, weight in enumerate(weights) if x >> at & 1) * 2 + 1.03), 0), 7)


# Inputs, outputs, the function, and a bound on the start's gates.
FUNCTIONS = {
    "majority": (9, 1, lambda x: x.bit_count() > 4, 70),
    "sorter": (9, 9, lambda x: (1 << x.bit_count()) - 1, 100),
    "count and a wire": (9, 5, lambda x: 2 * (x >> 1).bit_count() + (x >> 4 & 1), 65),
    "product": (8, 8, lambda x: (x & 15) * (x >> 4), 145),
    "product and a flag": (8, 9, lambda x: 2 * (x & 15) * (x >> 4) + ((x & 15) * (x >> 4) > 99), 175),
    "product less a number": (9, 6, lambda x: (x & 7) * (x >> 3 & 7) - (x >> 6), 130),
    "product of three": (9, 9, lambda x: (x & 7) * (x >> 3 & 7) * (x >> 6), 330),
    "neuron": (10, 3, neuron, 270),
}


def starts_of(circuit):
    starts = list(adder_starts(Specification.of(circuit), nandnet.lower(circuit), 100_000))
    assert all(nandnet.verify(circuit, start).status == "equivalent" for start in starts)
    return starts


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_hidden_sum_is_found(from_table, name):
    inputs, outputs, function, bound = FUNCTIONS[name]
    rng = random.Random(name)
    input_places, output_places = rng.sample(range(inputs), inputs), rng.sample(range(outputs), outputs)
    input_signs, output_signs = rng.getrandbits(inputs), rng.getrandbits(outputs)

    def disguised(*row):
        value = function(
            sum(bit << place for bit, place in zip(row, input_places, strict=True)) ^ input_signs
        )
        return [(value ^ output_signs) >> place & 1 for place in output_places]

    assert min(start.gate_count for start in starts_of(from_table(inputs, disguised))) <= bound


def test_outputs_that_differ_only_in_their_dont_cares_stay_apart(from_table):
    rng = random.Random(0)

    def row_values(*row):
        noise = rng.choice("01")
        return [*format(sum(row), "03b"), noise, "-" if noise == "0" and row[0] else noise]

    assert starts_of(from_table(7, row_values))


def test_a_random_table_has_no_sum(from_table):
    rng = random.Random(0)
    assert not starts_of(from_table(7, lambda *_: rng.choices("01", k=3)))
