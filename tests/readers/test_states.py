import random

import numpy as np
import pytest

import nandnet
from nandnet import NandnetError

DETECTOR = "inputs x; outputs z; z = x & b; next a = x; next b = a & ~x"
LONG = "state,x,next,z\nS0,0,S0,0\nS0,1,S1,0\nS1,0,S2,0\nS1,1,S1,0\nS2,0,S0,0\nS2,1,S1,1\n"


@pytest.mark.parametrize(
    "text",
    [
        LONG,
        "A detector\n\n" + LONG.replace(",", ";").replace("\nS1;1", "\n;1"),
        LONG.replace(",", "  "),
        "".join(f",{line[:-2]},{line[-2:]},\n" for line in LONG.splitlines()),
        LONG.replace("S0,0,S0", "**S0**,0,S0"),
        LONG.replace("z\n", "z,Remarks\n").replace("S1,1\n", "S1,1,found it\n"),
        "x,Present state,Next state,z\n0,10,00,0\n1,10,01,1\n0,->00,00,0\n1,00,01,0\n0,01,10,0\n1,01,01,0",
        "| PS | x=0 | x=1 |\n|---|---|---|\n| A | A/0 | B/0 |\n| B | C/0 | B/0 |\n| **C** | A/0 | B/1 |",
        "state,next (x=0),next (x=1),z (x=0),z (x=1)\nA,A,B,0,0\nB,C,B,0,0\nC,A,B,0,1",
        "Present state,Next state,,z,\n,x=0,x=1,x=0,x=1\nA,A,B,0,0\nB,C,B,0,0\nC,A,B,0,1",
    ],
)
def test_a_state_table_as_people_write_it(text):
    machine = nandnet.load(text, format="table")
    assert (machine.inputs, machine.outputs) == (("x",), ("z",))
    assert nandnet.verify(DETECTOR, machine)


def test_an_output_of_the_state_alone():
    moore = nandnet.load("state,ab=00,ab=01,ab=10,ab=11,q\nlo,lo,lo,hi,-,0\nhi,hi,lo,hi,-,1", format="csv")
    assert nandnet.verify(moore, "inputs a, b; outputs q; next q = a | q & ~b")


def test_a_misspelt_state_is_doubted():
    [note] = nandnet.load(LONG.replace("S2,1,S1", "s2,1,S1"), format="csv").looped.notes
    assert note.is_doubt and "7:1: s2 may be misspelt" in str(note)
    assert not nandnet.load(LONG.replace("z\n", "z\nReset,-,S0,0\n"), format="csv").looped.notes


def test_a_line_of_totals_is_doubted():
    [note] = nandnet.load("state,x=0,x=1,z\nA,A,B,0\nB,A,B,1\nTotal,,,1", format="csv").looped.notes
    assert note.is_doubt and "4:1: Total may be no state" in str(note)


def test_a_table_of_bits_is_still_a_truth_table():
    assert nandnet.load("state,x,next\n0,0,0\n0,1,1\n1,0,1\n1,1,0", format="csv").outputs == ("next",)


@pytest.mark.parametrize(
    ("format", "text", "message"),
    [
        ("csv", LONG + "S0,-,S0,0", "8:1: this row contradicts line 3"),
        ("csv", LONG.replace("S1,0,S2", "S1,0,S3"), "4:1: the state S3 has no row"),
        ("csv", LONG.replace("S1,0,S2", "S1,2,S2"), "4:1: x cannot be '2'"),
        ("csv", "z,next,x,state\n0,A,0,A\n1,B,1,A\n0,A,-,B", "the next state stands before the state"),
        ("csv", LONG.replace("state,x,", "state,,"), "has no name"),
        ("csv", LONG + "S0,1", "8:1: this row has 2 cells"),
        ("csv", "state,z,x,next\nA,0,0,A\nA,0,1,B\nB,1,-,A", "--outputs"),
        ("kiss2", ".i 1\n.o 1\n0 a b 1\n00 b a 0", "4:1: this row does not have 1 input"),
        ("kiss2", ".i 1\n.o 1\n.p 3\n0 a b 1", "only 1 row"),
        ("kiss2", ".i 1\n.o 1\n.r c\n0 a b 1", "no row has the state c"),
    ],
)
def test_mistakes_are_placed(format, text, message):
    with pytest.raises(NandnetError, match=message):
        nandnet.load(text, format=format)


def specified_walk(file, ticks):
    """Inputs that stay on the transitions that a KISS2 file has, and the outputs that it gives them."""
    lines = [line.split() for line in file.read_text().splitlines() if line.strip()]
    rows, rng = [line for line in lines if line[0][0] != "."], random.Random(0)
    named = [name for row in rows for name in row[1:3] if name != "*"]
    state = next((line[1] for line in lines if line[0] == ".r"), named[0])
    for _ in range(ticks):
        if not (choices := [row for row in rows if row[1] in (state, "*") and row[2] != "*"]):
            return
        cube, _, state, outputs = rng.choice(choices)
        yield [rng.randrange(2) if symbol == "-" else int(symbol) for symbol in cube], outputs


def test_public_tables_run_as_they_say(corpus):
    files = sorted((corpus / "kiss2").glob("*.kiss2"))
    assert files
    for file in files:
        inputs, expected = zip(*specified_walk(file, 300), strict=True)
        machine = nandnet.compile(file, optimize=0)
        wanted = np.array([[*row] for row in expected])
        assert ((wanted == machine.run(inputs).astype(str)) | (wanted == "-")).all(), file
        assert nandnet.verify(file, machine), file
    assert nandnet.verify(corpus / "kiss2/s27.kiss2", corpus / "kiss2/s27.bench", by_position=True)


def test_a_table_whose_rows_may_all_overlap_is_refused():
    with pytest.raises(nandnet.LimitError, match="pairs of rows"):
        nandnet.load(".i 1\n.o 1\n" + "- a a 1\n" * 3200, format="kiss2")
