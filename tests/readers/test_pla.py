import random

import pytest

from nandnet.base.errors import NandnetError
from tests.support import naive
from tests.support.netlists import read_text, refusal


def column(kind, said):
    """One row's value, straight from espresso's manual. `said` is what the cubes that cover it say."""
    on, off, free = (
        ("f" in kind and "1" in said),
        ("r" in kind and "0" in said),
        ("d" in kind and "-" in said),
    )
    if on and off:
        return "!"
    return (
        "-"
        if free
        else "1"
        if on
        else "0"
        if off
        else "1"
        if "f" not in kind
        else "-"
        if "r" in kind
        else "0"
    )


@pytest.mark.parametrize("kind", ["f", "fd", "fr", "fdr", "r", "dr"])
def test_random_tables_of_every_type(kind):
    rng = random.Random(kind)
    for _ in range(150):
        cubes = [
            ("".join(rng.choices("0101-", k=3)), rng.choices("01-~~", k=2)) for _ in range(rng.randint(0, 6))
        ]
        text = f".i 3\n.o 2\n.type {kind}\n" + "".join(f"{a} {''.join(b)}\n" for a, b in cubes) + ".e\n"
        covering = [
            [
                said
                for cube, said in cubes
                if all(symbol in f"-{bit}" for symbol, bit in zip(cube, row, strict=True))
            ]
            for row in naive.all_rows(3)
        ]
        expected = {
            f"z{k}": "".join(column(kind, [said[k] for said in row]) for row in covering) for k in (0, 1)
        }
        if "!" in "".join(expected.values()):
            with pytest.raises(NandnetError, match=r"is [01] here, but [01] on line"):
                read_text(text, "pla")
        else:
            assert naive.columns(read_text(text, "pla")) == expected, text


def test_layouts_and_other_symbols():
    text = "a title\n.i 3\n.o 2\n.ilb a b\n c\n.ob y z\n.phase 01\n1 2\t1|4 3# why\n00\n0\n21\n.end\n"
    circuit = read_text(text, "pla")
    assert circuit.inputs == ("a", "b", "c")
    assert naive.columns(circuit) == {"y": "-0000101", "z": "10000000"}
    assert naive.columns(read_text(".mv 3 2 1\n11 1\n", "pla")) == {"z0": "0001"}


def test_doubtful_lines_are_read_with_a_doubt():
    circuit = read_text(".i 1\n.o 2\n.ob z1\n#.phase 01\n1 11\n", "pla")
    assert circuit.outputs == ("z1", "z1_2")
    assert [(note.position.line, note.is_doubt) for note in circuit.notes] == [(3, True), (4, True)]
    assert "1 of 2 names" in circuit.notes[0].message
    assert "complemented" in circuit.notes[1].message


@pytest.mark.parametrize(
    ("rest", "words", "line"),
    [
        ("1 1\n01 1\n", "has 2 symbols", 3),
        ("11 1\n111 1\n", "has 4 symbols", 4),
        ("1x 1\n", "unexpected 'x'", 3),
        ("~1 1\n", "inputs of a cube", 3),
        (".p 3\n11 1\n", "ends after 1 of 3 cubes", 4),
        (".ilb a b c\n11 1\n", "gives 3 names", 3),
        (".ilb a a\n11 1\n", "a is driven twice", 3),
        (".type fx\n", "unknown .type", 3),
        (".i 3\n", "given twice", 3),
        (".mv 4 2 3 1\n", "multi-valued", 3),
        (".kiss\n", "multi-valued", 3),
        (".e\n11 1\n", "goes on after .e", 4),
    ],
)
def test_refusals(rest, words, line):
    error = refusal(".i 2\n.o 1\n" + rest, "pla")
    assert words in error.message
    assert error.position.line == line


def test_a_header_that_lies():
    assert "more than 2,000,000" in refusal(".i 99999999999\n.o 1\n", "pla").message
