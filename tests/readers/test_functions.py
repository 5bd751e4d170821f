"""The same function on plain integers is the judge of its circuit."""

import hashlib
import itertools
import random
import subprocess
import sys

import numpy as np
import pytest

import nandnet
from benchmarks.functions import padded, sha256
from nandnet import LimitError, NandnetError, from_function, lookup, where

FORMS = [
    *(f"({{}} {sign} {{}})" for sign in "+ + - - * & | ^ < <= > >= == !=".split()),  # noqa: SIM905
    *(f"({{}} {sign} {divisor})" for sign in ("%", "//") for divisor in (1, 3, 4, 11, -2, -5, "(b + 1)")),
    *(f"({{}} {sign} {count})" for sign in ("<<", ">>") for count in (0, 2, 9, "b", "({} % 3)")),
    *("(-{})", "(~(0 + {}))", "abs({})", "({}).bit_count()"),
    *("({}) ** 2", "pow({}, 5, 7)", "sum([{}, {}, {}])"),
    *("where({}, {}, {})", "where({} < {}, {}, {})", "lookup([{}, 7, {}], {} % 3)"),
]


def random_expression(rng, depth):
    if not depth or rng.random() < 0.1:
        return rng.choice([*"aaabbbcc", f"({rng.randint(-9, 9)})"])
    form = rng.choice(FORMS)
    return form.format(*[random_expression(rng, depth - 1) for _ in range(form.count("{}"))])


@pytest.mark.parametrize("seed", range(4))
def test_random_functions_give_on_words_what_they_give_on_integers(seed):
    rng = random.Random(seed)
    for _ in range(100):
        text = random_expression(rng, rng.randint(1, 4))
        function = eval(f"lambda a, b, c: {text}", {"where": where, "lookup": lookup})
        expected = {row: function(*row) for row in itertools.product(range(8), range(4), range(2))}
        least = min(expected.values())
        circuit = from_function(lambda a, b, c: function(a, b, c) - least, a=3, b=2, c=1)  # noqa: B023
        for (a, b, c), value in expected.items():
            assert circuit(a=a, b=b, c=c) == {"y": value - least}, text


def test_ports_are_as_wide_as_their_ranges_and_list_the_high_bit_first():
    circuit = from_function(lambda a, c: {"s": a + a + c, "big": a > 2, "none": 0, "r": a % 3}, a=2, c=1)
    assert circuit.inputs == ("a[1]", "a[0]", "c")
    assert circuit.outputs == ("s[2]", "s[1]", "s[0]", "big", "none", "r[1]", "r[0]")


def test_bits_and_slices():
    circuit = from_function(lambda a, k: {"p": a[1], "q": a[1:3], "r": a[2:], "s": (~a)[k]}, a=4, k=3)
    for a, k in itertools.product(range(16), range(8)):
        assert circuit(a=a, k=k) == {"p": a >> 1 & 1, "q": a >> 1 & 3, "r": a >> 2, "s": ~a >> k & 1}


def test_numpy_integers_are_constants():
    circuit = from_function(lambda a, b: np.int64(2) * (np.array([3, 1]) @ np.array([a, b])), a=2, b=2)
    assert circuit(a=np.uint8(3), b=2) == {"y": 22}


def test_a_chain_of_sums_is_one_tree():
    chain = from_function(lambda a: sum(a >> k & 1 for k in range(255)), a=255)
    assert chain.gate_count <= 5 * 247  # the fewest full adders that count 255 bits
    assert chain.depth < 45


def test_a_long_running_sum_is_linear():
    def totals(a):
        return dict(
            zip(map("t{}".format, range(300)), itertools.accumulate(a[k] for k in range(300)), strict=True)
        )

    assert from_function(totals, a=300).gate_count < 300 * 2 * 9
    assert from_function(lambda a: sum([a] * 5000), a=2)(a=3) == {"y": 15000}


def test_sha256():
    assert sha256(padded(b"abc")).to_bytes(32) == hashlib.sha256(b"abc").digest()
    net = nandnet.compile(from_function(lambda block: sha256(block, rounds=3), block=512), optimize=0)
    assert net.check and net(block=padded(b"hello, world")) == {
        "y": sha256(padded(b"hello, world"), rounds=3)
    }


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda a, b: a if a > b else b, "nandnet.where"),
        (lambda a, b: max(a, b), "nandnet.where"),
        (lambda a, b: [1, 2, 3, 4][a], "nandnet.lookup"),
        (lambda a, b: {0: 1}.get(a, 0), "nandnet.lookup"),
        (lambda a, b: lookup([1, 2, 3], a), "outside the table"),
        (lambda a, b: {"d": a - b + 2}, "d may be negative, as it is at a=0 b=3"),
        (lambda a, b: ~a, "& 0xFF"),
        (lambda a, b: -1, "y may be negative"),
        (lambda a, b: a / 2, "use //"),
        (lambda a, b: a % b, "divisor may be 0"),
        (lambda a, b: a << a - b, "shift count may be negative"),
        (lambda a, b: a == 2.0, "whole numbers"),
        (lambda a, b: sum(a), "no fixed length"),
        (lambda a, b: a[-1], "low bit"),
        (lambda a, b: (a, b), "name several"),
        (lambda a, b: None, "returned None"),
        (lambda a, c: a, r"takes \(a, c\), but the widths given are for a, b"),
    ],
)
def test_messages_show_the_way(function, message):
    with pytest.raises(NandnetError, match=message):
        from_function(function, a=2, b=2)


@pytest.mark.parametrize(
    ("function", "width"),
    [(lambda a: 1 << a, 64), (lambda a: a * a, 1000), (lambda a: a, 10**12), (lambda a: a << 10**12, 1)],
)
def test_sizes_past_the_gate_limit_are_refused_before_they_are_built(function, width):
    with pytest.raises(LimitError, match="max_gates="):
        from_function(function, a=width)


def test_a_call_takes_and_gives_buses_as_numbers():
    net = nandnet.compile(from_function(lambda a, b: a + b, a=2, b=1), optimize=0)
    assert net(a=3, b=1) == net({"a": 3}, b=True) == {"y": 4}
    assert net({"a[1]": 1, "a[0]": 1, "b": 1}) == {"y[2]": 1, "y[1]": 0, "y[0]": 0}
    for row, message in [({"a": 4}, "2 bits"), ({"a": -1}, "2 bits"), ({"a": 1, "a[0]": 1}, "given twice")]:
        with pytest.raises(NandnetError, match=message):
            net(row, b=0)


def test_sympy_expressions_agree_with_sympy():
    sympy = pytest.importorskip("sympy")
    from sympy.logic.boolalg import Xnor

    a, b, c = symbols = sympy.symbols("x2 x10 y")
    wide = (sympy.And, sympy.Or, sympy.Xor, sympy.Nand, sympy.Nor, Xnor, sympy.Equivalent, sympy.ITE)
    results = {each.__name__: each(a, ~b, c) for each in wide} | {"i": a >> b, "t": sympy.true, "s": c}
    circuit = nandnet.load(results)
    assert circuit.inputs == ("x2", "x10", "y")
    for row in itertools.product((False, True), repeat=3):
        values = dict(zip(symbols, row, strict=True))
        assert circuit.evaluate([row]).tolist() == [[bool(each.subs(values)) for each in results.values()]]
    assert (
        nandnet.verify(a ^ c, "x2 ^ y") and nandnet.compile(a ^ c).outputs == nandnet.load("x2 ^ y").outputs
    )
    with pytest.raises(NandnetError, match="Add is not a logical operation"):
        nandnet.load(a + b)
    with pytest.raises(NandnetError, match="two different symbols"):
        nandnet.load(a & sympy.Symbol("x2", real=True))


def test_arrays_of_truth_values():
    assert nandnet.verify([0, 0, 1, 0], "a & ~b")
    for shape in [(1, 1), (8, 2), (128, 3)]:
        values = np.random.default_rng(0).random(shape) < 0.5
        assert (nandnet.load(values).truth_table().values == values).all()
    for values in ([], [0, 1, 1], [0, 2], ["0", "1"], [[0], [0, 1]], [0, None], np.zeros((2, 2, 2))):
        with pytest.raises(NandnetError, match="truth value"):
            nandnet.load(values)


def test_sympy_is_never_imported():
    code = "import nandnet, sys; nandnet.load([0, 1]); sys.exit('sympy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
