import json
import random
from itertools import combinations, product

import pytest

import nandnet
from nandnet import CheckError, LimitError
from tests.support import naive
from tests.support.generate import random_circuit, random_network


def listed(inputs, ones, free=()):
    return f"y({', '.join(inputs)}) = Σm({str(ones)[1:-1]})" + (f" + d({str(free)[1:-1]})" if free else "")


def least_size(count, on, off):
    """(terms, literals), by trying every set of primes."""
    cubes = {}
    for cube in product(("0", "1", "01"), repeat=count):
        rows = {int("".join(row), 2) for row in product(*cube)}
        if not rows & off:
            cubes[frozenset(rows)] = count - cube.count("01")
    primes = [rows for rows in cubes if rows & on and not any(rows < other for other in cubes)]
    for terms in range(len(primes) + 1):
        covers = [each for each in combinations(primes, terms) if on <= set().union(*each)]
        if covers:
            return terms, min(sum(map(cubes.get, each)) for each in covers)


@pytest.mark.parametrize("pos", [False, True])
def test_nothing_smaller_exists(pos):
    rng = random.Random(0)
    for count in [3] * 20 + [4] * 100 + [5] * 10:
        rows = rng.sample(range(2**count), 2**count)
        a, b = sorted(rng.choices(range(1, 2**count), k=2))
        ones, free, zeros = rows[:a], rows[a : min(b, a + 4)], rows[min(b, a + 4) :]
        cover = nandnet.simplify(listed("ABCDE"[:count], ones, free), pos=pos).covers["y"]
        on, off = (zeros, ones) if pos else (ones, zeros)
        assert (len(cover.terms), cover.literal_count) == least_size(count, set(on), set(off))
        assert cover.is_smallest


def test_a_chart_with_no_essential_prime():
    """No term holds two rows with three 1s, and there are 56 such rows."""
    cover = nandnet.simplify(listed("ABCDEFGH", [r for r in range(256) if 3 <= r.bit_count() <= 5])).covers[
        "y"
    ]
    assert (len(cover.terms), cover.literal_count, cover.is_smallest) == (56, 56 * 6, True)


def assert_reads_back(source, pos):
    original = nandnet.load(source)
    text = str(nandnet.simplify(source, pos=pos))
    again = nandnet.load(text)
    assert (again.inputs, again.outputs) == (original.inputs, original.outputs), text
    assert naive.table(again) == naive.table(original), text


AWKWARD = ["o r x", "i n f", "A B Cin", "x1 x12 x", "`v` T F", "`a_1` `a1` `b c`", "a[1] a[0] m", "α β d"]
NOTATIONS = [
    ("A'B + A'BC + AC", "A'B + AC", "(A + B)(A' + C)"),
    ("A'·B + A·C", "A'·B + A·C", "(A + B)·(A' + C)"),
    ("~a & b | a & c", "~a & b | a & c", "(a | b) & (~a | c)"),
    ("!(a || b)", "!a && !b", "!a && !b"),
    ("a ^ b", "~a & b | a & ~b", "(a | b) & (~a | ~b)"),
    ("p ∧ q → r", "¬p ∨ ¬q ∨ r", "¬p ∨ ¬q ∨ r"),
    ("a XOR b", "NOT a AND b OR a AND NOT b", "(a OR b) AND (NOT a OR NOT b)"),
    (r"\overline{x_1 + x_2}", *[r"\overline{x_{1}}\,\overline{x_{2}}"] * 2),
    (r"p \to q", *[r"\neg p \lor q"] * 2),
    ("y(A,B,C) = Σm(1,3,4) + d(6)", "A'C + AC'", "(A + C)(A' + C')"),
    ("A + A'", "1", "1"),
    ("AA'", "0", "0"),
]


@pytest.mark.parametrize(("source", "products", "sums"), NOTATIONS)
def test_the_answer_is_in_the_notation_of_the_question(source, products, sums):
    assert nandnet.simplify(source).formula("y") == products
    assert nandnet.simplify(source, pos=True).formula("y") == sums


@pytest.mark.parametrize("pos", [False, True])
@pytest.mark.parametrize(
    "spelling",
    [
        "{}' {} + {}",
        "~{} {} + {}",
        "¬{} ∧ {} ∨ {}",
        "not {} and {} or {}",
        r"\bar{{{}}} {} + {}",
        "{}'.{} + {}",
    ],
)
def test_awkward_names_read_back(spelling, pos):
    for names in AWKWARD:
        a, b, c = names.split(" ", 2)
        lines = [spelling.format(a, b, c), spelling.format(c, a, b), f"({a}) ({b})" if "+" in spelling else a]
        assert_reads_back(f"inputs {a}, {b}, {c}; y = {lines[0]}; AB = {lines[1]}; z = {lines[2]}", pos)


@pytest.mark.parametrize("pos", [False, True])
def test_circuits_and_networks_read_back(pos):
    for seed in range(25):
        assert_reads_back(random_circuit(seed), pos)
        assert_reads_back(random_network(seed), pos)
    assert_reads_back("inputs a, b; outputs a = n, b, n, n; n = a & b", pos)


def test_past_eight_inputs_it_is_irredundant_and_says_so():
    result = nandnet.simplify("adder:5")
    assert {cover.is_smallest for cover in result.covers.values()} == {True, False}
    assert "perhaps not smallest" in str(result)
    rows = [
        dict(zip(result.circuit.inputs, row, strict=True))
        for row in naive.all_rows(len(result.circuit.inputs))
    ]
    terms = next(cover.terms for cover in result.covers.values() if not cover.is_smallest)
    covering = [[k for k, term in enumerate(terms) if term.items() <= row.items()] for row in rows]
    assert all([k] in covering for k in range(len(terms)))


def test_what_is_too_large_is_refused():
    with pytest.raises(LimitError, match="too large for two levels"):
        nandnet.simplify("parity:64")


def test_a_wrong_cover_is_caught(monkeypatch):
    monkeypatch.setattr("nandnet.synthesis.two_level._cheapest", lambda chart: [0])
    with pytest.raises(CheckError, match="differs from its source"):
        nandnet.simplify("a & b")


@pytest.mark.parametrize("pos", [False, True])
@pytest.mark.parametrize("source", ["outputs q; initial q = 1; next q = t ^ q", "serial_adder", "counter:4"])
def test_a_machine_reads_back(source, pos):
    original, again = nandnet.load(source), nandnet.load(str(nandnet.simplify(source, pos=pos)))
    assert (again.inputs, again.outputs, again.state) == (original.inputs, original.outputs, original.state)
    assert naive.table(again.step) == naive.table(original.step)


def test_the_command(cli):
    status, out, _ = cli("simplify", "half_adder", "--output", "carry", "--pos", "--json")
    assert status == 0
    assert json.loads(out)["outputs"] == {
        "carry": {"formula": "a & b", "terms": [{"a": 0}, {"b": 0}], "smallest": True}
    }
