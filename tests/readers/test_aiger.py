import pytest

from tests.support import naive
from tests.support.netlists import read_text, refusal


def test_ascii_with_gaps_any_order_and_some_names():
    text = "aag 9 2 0 3 2\n4\n2\n19\n2\n1\n18 13 4\n12 2 4\ni1 the b\no1 c\nc\no0 not a symbol\n"
    circuit = read_text(text, "aiger")
    assert circuit.inputs == ("i0", "the b")
    assert naive.columns(circuit) == {"o0": "1101", "c": "0101", "o2": "1111"}


def test_binary_deltas_may_be_long_or_look_like_line_ends():
    circuit = read_text(b"aig 102 100 0 2 2\n202\n204\n\x0a\x0d\xc8\x01\x02o1 y\n", "aiger")
    assert circuit.outputs == ("o0", "y")
    for ones, expected in (({95}, [1, 0]), ({95, 88}, [0, 0]), ({0, 1}, [0, 1])):
        assert naive.outputs(circuit, [k in ones for k in range(100)]) == expected


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (b"aig 2 1 0 1 1\n4\n" + b"\x80" * 9 + b"\x02\x00", "AND gate 1 reads a literal that does not come"),
        (b"aig 2 1 0 1 1\n4\n" + b"\x80" * 10 + b"\x02\x00", "byte 26: a number in an AND gate is too long"),
        (b"aag 4 1 0 1 2\n2\n4\n4 2 2\n4 2 2\n6 2 2\n", "expected a port's name"),
        (b"aag 1 0 1 1 0\n2 3 3\n2\n", "a latch starts as 0"),
        (b"aag 1 1 0 0 0 1\n2\n2\n", "bad-state"),
        (b"aag 1 1 0 1 0 0 1\n2\n2\n2\n", "constraint"),
        (b"aag 3 1 0 1 1\n2\n4\n4 2 6\n", "literal 6 is undriven"),
        (b"aag 3 1 0 1 2\n2\n4\n4 2 6\n6 4 2\n", "loop"),
        (b"aag 3 1 0 1 2\n2\n4\n4 2 2\n4 3 3\n", "driven twice"),
        (b"aag 3 2 0 1 1\n2\n4\n6\n", "the file ends"),
        (b"aig 3 2 0 1 1\n6\n\x82", "ends after 0 of 1"),
        (b"aig 3 2 0 1 1\n6\n\x07\x01", "does not come before it"),
        (b"aig 1 1 0 1 0\n2\no0 su", "in the middle of a name"),
        (b"aig 4000000000 4000000000 0 0 0\n", "more than 2,000,000"),
        (b"aag 1000000 0 0 0 1000000\n", "the file ends"),
        (b"aag 1 1 0 1 0\n2\n2\ni1 b\n", "there is no port i1"),
    ],
)
def test_refusals(text, words):
    assert words in refusal(text, "aiger").message
