"""Up to three inputs: the table, and what is built from it."""

import random
import subprocess
import sys
from collections import Counter
from itertools import combinations_with_replacement

import pytest

import nandnet
from nandnet.ir.objective import Objective
from nandnet.synthesis import best_nands
from nandnet.synthesis.small import INPUTS, tabled_circuit, wiring
from tests.support import naive

TEXTBOOK = {
    "and": (2, 2, lambda a, b: [a & b], ["a & b", "~(~a | ~b)"]),
    "or": (3, 2, lambda a, b: [a | b], ["a | b", "a ^ b ^ (a & b)"]),
    "nor": (4, 2, lambda a, b: [1 - (a | b)], ["~a & ~b"]),
    "xor": (4, 2, lambda a, b: [a ^ b], ["(a & ~b) | (~a & b)", "(a | b) & ~(a & b)"]),
    "xnor": (5, 2, lambda a, b: [1 - (a ^ b)], ["(a & b) | (~a & ~b)"]),
    "mux": (4, 3, lambda s, a, b: [b if s else a], ["(s | a) & (~s | b)", "a ^ (s & (a ^ b))"]),
    "majority": (6, 3, lambda *bits: [sum(bits) // 2], ["(a & b) | (a & c) | (b & c)"]),
    "parity": (8, 3, lambda *bits: [sum(bits) % 2], ["~a ^ b ^ ~c"]),
    "half adder": (5, 2, lambda *bits: divmod(sum(bits), 2), ["s = (a & ~b) | (~a & b); c = a & b"]),
    "half subtractor": (5, 2, lambda a, b: divmod((a - b) % 4, 2), ["d = a ^ b; w = ~a & b"]),
    "full adder": (
        9,
        3,
        lambda *bits: divmod(sum(bits), 2),
        [
            "s = a ^ b ^ c; k = (a & b) | (a & c) | (b & c)",
            "k = (a | b) & (a | c) & (b | c); s = (a&b&c) | (a&~b&~c) | (~a&b&~c) | (~a&~b&c)",
        ],
    ),
    "full subtractor": (
        9,
        3,
        lambda a, b, c: divmod((a - b - c) % 4, 2),
        ["d = a ^ b ^ c; w = (~a & b) | (~a & c) | (b & c)"],
    ),
}


@pytest.mark.parametrize("name", TEXTBOOK)
def test_textbook_counts_from_any_spelling(name, from_table):
    gates, input_count, function, spellings = TEXTBOOK[name]
    for circuit in [from_table(input_count, function), *map(nandnet.load, spellings)]:
        network = nandnet.compile(circuit, optimize=1)
        assert len(network.neurons) == gates
        assert naive.table(network) == naive.table(circuit)


def test_every_function_of_three_inputs_is_at_its_minimum(from_table):
    sizes = Counter()
    for table in range(1, 255):
        circuit = from_table(3, lambda a, b, c, table=table: [table >> 4 * a + 2 * b + c & 1])
        graph = best_nands(circuit, Objective())
        assert naive.table(graph) == naive.table(circuit)
        sizes[graph.gate_count] += 1
    assert [sizes[gates] for gates in range(11)] == [3, 6, 12, 25, 43, 48, 53, 36, 22, 5, 1]


def test_the_table_has_a_working_circuit_for_every_pair():
    for pair in combinations_with_replacement(range(256), 2):
        gates = tabled_circuit(*pair)
        assert set(pair) <= {*INPUTS, *gates}
        assert wiring(gates).keys() == gates


def test_the_table_agrees_with_its_generator():
    from nandnet.synthesis.make_table import exhaustive_circuits

    found = exhaustive_circuits(6)
    for pair in combinations_with_replacement(range(256), 2):
        if not set(pair) <= set(INPUTS):
            size = len(tabled_circuit(*pair))
            assert size == len(found[pair]) if pair in found else size > 6


@pytest.mark.parametrize("seed", range(60))
def test_any_outputs_with_dont_cares(seed, from_table):
    rng = random.Random(seed)
    outputs, values = rng.choice([1, 2, 3, 4, 7, 20]), rng.choice(["01", "01-", "01--"])
    circuit = from_table(rng.randint(1, 3), lambda *_: rng.choices(values, k=outputs))
    graph = best_nands(circuit, Objective())
    assert graph.gate_count <= nandnet.lower(circuit).gate_count
    for wanted, found in zip(naive.columns(circuit).values(), naive.columns(graph).values(), strict=True):
        assert all(want in ("-", have) for want, have in zip(wanted, found, strict=True))


def test_dont_cares_are_used(from_table):
    xor_unless_both = from_table(2, lambda a, b: ["-" if a and b else a ^ b])
    assert best_nands(xor_unless_both, Objective()).gate_count == 3


@pytest.mark.parametrize("name", ["half_adder", "full_adder", "xor", "mux"])
def test_a_circuit_that_cannot_be_bettered_keeps_its_shape_and_names(name):
    circuit = nandnet.example(name)
    assert best_nands(circuit, Objective()) == nandnet.lower(circuit)


def test_three_inputs_never_load_numba():
    script = """if True:
        import sys, nandnet
        source = "inputs a, b, c, unused; s = a ^ b ^ c; k = a&b | a&c | b&c; z = a | c"
        for level in (1, 2):
            nandnet.compile(source, optimize=level)
        sys.exit("numba" in sys.modules)
    """
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
