import pytest

import nandnet
from nandnet import NandnetError, verify


@pytest.mark.parametrize(
    ("function", "source"),
    [
        (lambda a, b: a + b, "adder:5"),
        (lambda a, b: a + b, "half_adder"),
        (lambda a, b: {"sum": a ^ b, "carry": a & b}, "half_adder"),
        (lambda a, b, cin: a + b + cin, "adder4"),
        (lambda cin, b, a: divmod(a + b + cin, 16), "adder4"),
        (lambda a, b: a * b, "multiplier:1"),
        (lambda a, b: a * b, "multiplier:2"),
        (lambda a, b: a * b, "multiplier:5"),
        (lambda a, b: (a < b, a == b, a > b), "comparator:1"),
        (lambda a, b: (a < b, a == b, a > b), "comparator:4"),
        (lambda x: x.bit_count() % 2, "parity:7"),
        (lambda x: 1 << x, "decoder:7"),
        (lambda s, d: d >> s & 1, "mux:2"),
        (lambda s, d: d >> s & 1, "mux:5"),
        (lambda a, b, c: a + b + c >= 2, "majority"),
        (lambda x1, x2: x1 and not x2, "x1 & ~x2"),
        (lambda x: x == 1, "x1 & ~x2"),
        (lambda a, b: None if b else a, "a & ~b"),
    ],
)
def test_a_function_of_integers_is_proved_on_every_row(function, source):
    verdict = verify(function, nandnet.compile(source, optimize=0))
    assert (verdict.status, verdict.method) == ("equivalent", "exhaustive")


def test_the_seven_segment_decoder_shows_the_digits():
    lit = ["abcdef", "bc", "abdeg", "abcdg", "bcfg", "acdfg", "acdefg", "abc", "abcdefg", "abcdfg"]
    assert verify(lambda x: {s: s in lit[x] for s in "abcdefg"} if x < 10 else None, "seven_segment")


def test_a_sample_is_never_called_a_proof():
    verdict = verify(lambda a, b: a + b, "adder:70")
    assert (verdict.status, verdict.method, bool(verdict)) == ("undecided", "sampling", False)
    assert "only sampled" in verdict.explanation


def test_a_difference_is_told_in_numbers():
    verdict = verify(lambda a, b: a + b + (a == 5 and b == 2), "adder:3")
    assert "a=5 b=2" in verdict.explanation
    assert (verdict.expected, verdict.actual) == ({"sum": 8}, {"sum": 7})
    assert list(verdict.counterexample.values()) == [1, 0, 1, 0, 1, 0]


def test_a_result_that_does_not_fit_is_a_difference():
    assert verify(lambda a, b: a + b + 16, "adder:3").status == "different"
    assert verify(lambda a, b: (a + b) % 2**40, "adder:40").status == "different"


def test_parameters_pair_by_position_on_request():
    assert verify(lambda p, q: (p < q, p == q, p > q), "comparator:3", by_position=True)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda p, q: 0, "takes p, q, but the circuit's inputs are a, b"),
        (lambda a, b: 1, "outputs are less, equal, greater"),
        (lambda a, b: {"less": a < b}, "outputs are less, equal, greater"),
        (lambda a, b: (0.5, 0, 0), "must return integers"),
    ],
)
def test_a_function_that_does_not_fit_the_ports_is_an_error(function, message):
    with pytest.raises(NandnetError, match=message):
        verify(function, "comparator:2")
