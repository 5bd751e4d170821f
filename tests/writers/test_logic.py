from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st

import nandnet
from nandnet import Circuit, NandnetError, Network, Neuron
from nandnet.base.text import RESERVED_WORDS, quote_name
from nandnet.ir.circuit import Gate, Kind
from nandnet.readers.logic.symbols import STATEMENT_WORDS, SYMBOLS
from tests.support import naive
from tests.support.generate import random_circuit, random_network


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("written") / "out.logic"


def assert_reads_back(function, path):
    function.save(path)
    again = nandnet.load(path)
    assert (again.inputs, again.outputs) == (function.inputs, function.outputs)
    assert naive.table(again) == naive.table(function)
    assert naive.columns(again) == naive.columns(function)


@pytest.mark.parametrize("seed", range(25))
def test_circuits_and_nand_graphs_read_back(seed, path):
    circuit = random_circuit(seed)
    assert_reads_back(circuit, path)
    assert_reads_back(nandnet.lower(circuit), path)
    assert_reads_back(replace(circuit, dont_cares=(seed, None, 0)), path)


@pytest.mark.parametrize("seed", range(25))
def test_a_network_reads_back_as_itself(seed, path):
    network = random_network(seed)
    network.save(path)
    assert nandnet.stages(path).perceptrons == network


def test_a_network_keeps_its_blocks(path):
    inner = "def and2(x, y) -> (z) { z = x & y }; def and3(x, y, z) -> (w) { w = and2(x, y) & z }"
    network = nandnet.compile(f"{inner}; and3(a, b, c)", optimize=0)
    assert {len(neuron.block) for neuron in network.neurons} == {1, 2}
    network.save(path)
    assert nandnet.compile(path) == network


def test_thirds_stay_exact(path):
    network = Network(("a",), ("y",), (1,), (Neuron("y", Fraction(-1, 7), ((0, Fraction(-1, 3)),)),))
    network.save(path)
    assert nandnet.compile(path) == network


AWKWARD = [
    *sorted(RESERVED_WORDS),
    "V",
    "AND",
    "",
    "`",
    "``a",
    "a b",
    "1",
    "_",
    "_1",
    "a_",
    "x₁",
    "Ā",
    "AB",
    "A",
    "B",
]
AWKWARD += [
    "a\nb",
    "\\u{41}",
    "a\\",
    "$x",
    "#",
    "Σ",
    "m",
    "d",
    "Λ",
    "𝐴",
    "a[01]",
    "n1",
    "\ufffd",
    "sum",
    "\ud800",
]
NAMES = st.sampled_from(AWKWARD) | st.text(max_size=3)


@given(st.lists(NAMES, min_size=2, max_size=2, unique=True), st.lists(NAMES, min_size=6, max_size=6))
@example(["a", "b"], ["b", "a", "a", "y", "y", "b"])
def test_any_names_read_back(path, inputs, names):
    assume(len({names[2], names[3], names[5]}) == len({names[2], names[4], names[5]}) == 3)
    gates = (Gate(Kind.XOR, (0, 1), names[0]), Gate(Kind.NOT, (2,), names[1]), Gate(Kind.ONE, ()))
    assert_reads_back(Circuit(tuple(inputs), tuple(names[2:]), (0, 3, 3, 4), gates), path)


@pytest.mark.parametrize("name", AWKWARD)
def test_a_quoted_name_is_that_name(name):
    text = f"inputs {quote_name(name)}, other\nresult = step(2*{quote_name(name)} - 1) & ~{quote_name(name)}"
    assert nandnet.load(text).inputs == (name, "other")


def test_every_word_of_the_language_is_quoted():
    assert {
        word for word in (*SYMBOLS, *STATEMENT_WORDS) if word.isalpha() and quote_name(word) == word
    } == set()


@pytest.mark.parametrize(
    ("circuit", "cause"),
    [
        (Circuit(("a",), (), (), ()), "needs an output"),
        (Circuit(("a", "b"), ("y", "y"), (0, 0), (), (1, None)), "different don't-cares"),
    ],
)
def test_what_cannot_be_written_is_refused(circuit, cause, path):
    with pytest.raises(NandnetError, match=cause):
        circuit.save(path)
