"""Wide XORs, which no SAT solver can compare once they are grouped differently."""

import random
from dataclasses import replace
from functools import reduce

import pytest

import nandnet
from nandnet.bits.effort import Effort
from nandnet.bits.patterns import Patterns
from nandnet.bits.program import FALSE, BitBuilder, balanced
from nandnet.bits.weighted_sum import perceptron_program
from nandnet.proof.parity import merge_parities


def chain(width, term="x{0}"):
    return " ^ ".join(map(term.format, range(width)))


@pytest.mark.parametrize(
    "source", [f"y = {chain(3000)}", f"y = {chain(500, '(a{0} & b{0})')}"], ids=["inputs", "products"]
)
def test_a_wide_xor_is_proved_from_its_weights(source):
    assert nandnet.compile(source, basis="threshold", optimize=0).check


def test_a_spoiled_counter_is_found():
    source = f"y = {chain(300)}"
    network = nandnet.compile(source, basis="threshold", optimize=0)
    first, *others = network.neurons
    spoiled = replace(network, neurons=(first._replace(bias=first.bias - 4), *others))
    assert nandnet.verify(source, spoiled).status == "different"


@pytest.mark.parametrize("negated", [0, 1])
@pytest.mark.parametrize("rare_inputs", [0, 18, 60])
def test_xors_merge_only_where_they_agree_on_every_row(rare_inputs, negated):
    logic = BitBuilder(60)
    rare = [literal ^ at % 2 for at, literal in enumerate(logic.inputs[:rare_inputs])]
    fault = balanced(logic.and_, rare or [FALSE])  # on rows that simulation misses
    terms = [*logic.inputs[1:], logic.mux(fault, logic.inputs[0] ^ 1, logic.inputs[0]) ^ negated]
    random.Random(0).shuffle(terms)
    program = logic.finish([logic.xor(reduce(logic.xor, logic.inputs), balanced(logic.xor, terms))])
    merged = merge_parities(program, Patterns(60, 256), Effort())
    assert (merged.outputs == (negated,)) == (not rare)
    row = [1 - at % 2 for at in range(60)]
    assert merged.run(row) == program.run(row) == [bool(rare) ^ negated]


@pytest.mark.parametrize("seed", range(60))
def test_folding_light_terms_keeps_a_neurons_function(seed):
    generator = random.Random(seed)
    weights = [generator.choice([-1, 1, 1, 2]) * scale for scale in (1, 7, 49) for _ in range(7)]
    generator.shuffle(weights)
    rows = [[generator.getrandbits(1) for _ in weights] for _ in range(1000)]
    sums = [sum(weight * bit for weight, bit in zip(weights, row, strict=True)) for row in rows]
    words = [sum(bit << at for at, bit in enumerate(column)) for column in zip(*rows, strict=True)]
    for cut in sums[:5]:
        [word] = perceptron_program(tuple(weights), -cut).run(words, (1 << len(rows)) - 1)
        assert word == sum((total > cut) << at for at, total in enumerate(sums))
