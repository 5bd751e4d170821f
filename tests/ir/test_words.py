import itertools
import random

import pytest

from nandnet import LimitError
from nandnet.ir.circuit import Kind
from nandnet.ir.elaborate import elaborate
from nandnet.ir.module import Module
from nandnet.ir.words import WordBuilder


def signed(number):
    return number - 8 * (number > 3)


# On words of three bits: what is built, and what it must equal.
OPERATIONS = {
    "nand": (lambda w, a, b, c: w.bitwise(Kind.NAND, a, b, c), lambda a, b, c: ~(a & b & c) & 7),
    "nor": (lambda w, a, b, c: w.bitwise(Kind.NOR, a, b, c), lambda a, b, c: ~(a | b | c) & 7),
    "xnor": (lambda w, a, b, c: w.bitwise(Kind.XNOR, a, b, c), lambda a, b, c: ~(a ^ b ^ c) & 7),
    "where": (lambda w, a, b, c: w.where(c[0], a, b), lambda a, b, c: a if c & 1 else b),
    "pick": (lambda w, a, b, c: w.pick(c[:2], [a, b, c, a]), lambda a, b, c: [a, b, c, a][c & 3]),
    "decode": (lambda w, a, b, c: w.decode(a, b[0]), lambda a, b, c: (b & 1) << a),
    "sum": (lambda w, a, b, c: w.sum([a, b, c, a], 5, -3), lambda a, b, c: (2 * a + b + c - 3) % 32),
    "difference": (lambda w, a, b, c: w.subtract(a, b, c[0])[0], lambda a, b, c: (a - b - c % 2) % 8),
    "borrow": (lambda w, a, b, c: [w.subtract(a, b, c[0])[1]], lambda a, b, c: a < b + c % 2),
    "product": (lambda w, a, b, c: w.multiply(a, b, 5, [c]), lambda a, b, c: (a * b + c) % 32),
    "quotient": (lambda w, a, b, c: w.divide(a + c, b)[0], lambda a, b, c: (a + 8 * c) // b if b else 63),
    "remainder": (lambda w, a, b, c: w.divide(a + c, b)[1], lambda a, b, c: (a + 8 * c) % b if b else a),
    "equal": (lambda w, a, b, c: [w.equal(a, b)], lambda a, b, c: a == b),
    "less": (lambda w, a, b, c: [w.less(a, b)], lambda a, b, c: a < b),
    "signed less": (lambda w, a, b, c: [w.less(a, b, True)], lambda a, b, c: signed(a) < signed(b)),
    "left": (lambda w, a, b, c: w.shift_left(a, b), lambda a, b, c: (a << b) & 7),
    "right": (lambda w, a, b, c: w.shift_right(a, b, a[-1]), lambda a, b, c: (signed(a) >> b) & 7),
    "rotate": (lambda w, a, b, c: w.rotate_right(a, b), lambda a, b, c: (a * 9 >> b % 3) & 7),
    "resize": (lambda w, a, b, c: w.resize(a, 5, True), lambda a, b, c: signed(a) % 32),
}


@pytest.mark.parametrize("name", OPERATIONS)
def test_words_of_inputs_inverses_and_constants_compute_as_integers_do(name):
    build, expected = OPERATIONS[name]
    rows = list(itertools.product((0, 1), repeat=6))
    for seed in range(30):
        module = Module()
        for port in "uvwxyz":
            module.add_input(port)
        words = WordBuilder(module)
        nets = [*"uvwxyz", *words.invert("uvw"), *[words.zero, words.one] * (seed % 5)]
        a, b, c = (random.Random(3 * seed + k).choices(nets, k=3) for k in range(3))
        for place, net in enumerate([*a, *b, *c, *build(words, a, b, c)]):
            module.add_output(f"o{place}", net=net)
        for bits in elaborate(module, {}, 10_000).evaluate(rows).tolist():
            number = sum(bit << place for place, bit in enumerate(bits))
            assert number >> 9 == expected(number & 7, number >> 3 & 7, number >> 6 & 7)


def test_building_stops_at_the_gate_limit():
    with pytest.raises(LimitError, match="more than 50 gates"):
        WordBuilder(Module(), 50).multiply("abcdefgh", "ijklmnop", 16)
