import csv
import os
import random
import re
from pathlib import Path

import pytest

import nandnet
from nandnet import LimitError, NandnetError
from nandnet.readers.hdl.library import BUILT_INS
from tests.readers.test_damaged_netlists import damaged
from tests.support.netlists import read_text, refusal

XOR = """/** Four gates. */ CHIP Xor { IN a, b; OUT out; // as in the book
    PARTS:
    Nand(a=left, b=right-half, out=out);
    Nand(a=a, b=b, out=n);
    Nand(a=a, b=n, out=left);
    Nand(a=n, b=b, out=right-half);
}"""
BIT = """CHIP Bit { IN in, load; OUT out;
    PARTS: Mux(a=old, b=in, sel=load, out=new); DFF(in=new, out=old, out=out); }"""
BUSES = """CHIP Buses { IN a[4], b; OUT low[2], high[3], none; PARTS:
    Not16(in[1..4]=a, in[0]=b, in[5..6]=true, out[0..1]=low, out[3..4]=pair, out[7]=high[2]);
    Or8Way(in[6..7]=pair, out=high[1]);
    And(a=a[3], b=true, out=high[0]); }"""
XOR_ROWS = "| a | b |out|\n| 0 | 0 | 0 |\n| 0 | 1 | 1 |\n| 1 | 0 | 1 |\n| 1 | 1 | 0 |\n"
BIT_ROWS = """|time| in|loa|out|DRegiste|
| 0+ | 1 | 1 | 0 | 7 |
| 1  | 0 | 1 | 1 | 7 |
| 1+ | 0 | 0 | * | 7 |
| 1+ | 0 | 1 | 1 | 7 |
| 2  | 0 | 1 | 1 | 7 |
"""


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def written(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(text.encode())
    return name


def chip(parts, pins="IN a, b[4]; OUT out;", name="T"):
    return f"CHIP {name} {{ {pins} PARTS: {parts} }}"


def built_in(name):
    sides = [", ".join(f"{pin}[{width}]" for pin, width in side.items()) for side in BUILT_INS[name][:2]]
    return read_text(f"CHIP {name} {{ IN {sides[0]}; OUT {sides[1]}; BUILTIN {name}; }}", "hdl")


def test_nands_become_neurons_gate_for_gate_through_siblings():
    written("Xor.hdl", "\ufeff" + XOR.replace("\n", "\r\n"))
    written("Not.hdl", chip("Nand(a=in, b=true, out=out);", "IN in; OUT out;", "Not"))
    parts = "Xor(a=a, b=b, out=x); Not(in=x, out=y); Not(in=y, out=out);"
    net = nandnet.compile(written("T.hdl", chip(parts, "IN a, b; OUT out;")))
    assert len(net.neurons) == 6 and nandnet.verify("a ^ b", net)


def test_a_nand_that_constants_decide_leaves_the_rest_as_written():
    parts = """Nand(a=a, b=false, out=one, out=copy); Nand(a=one, b=copy, out=zero);
        Nand(a=zero, b=a, out=high); Nand(a=a, b=high, out=x); Nand(a=x, b=x, out=out);"""
    net = nandnet.compile(read_text(chip(parts, "IN a; OUT out;"), "hdl"))
    assert len(net.neurons) == 2 and net.truth_table().column("out") == "01"


def test_slices_constants_and_open_pins():
    def expected(a, b):
        return {"low": ~(a << 1 | b) & 3, "high": 4 | (a < 12) << 1 | a >> 3, "none": 0}

    circuit = read_text(BUSES, "hdl")
    assert nandnet.verify(expected, circuit)
    assert circuit.outputs[:2] == ("low[1]", "low[0]") and "they are 0: none" in circuit.notes[0].message


def test_an_unfinished_sibling_wins_unless_siblings_are_not_read():
    written("Not.hdl", chip("", "IN in; OUT out;", "Not"))
    written("T.hdl", chip("Not(in=a, out=out);", "IN a; OUT out;"))
    assert nandnet.load("T.hdl").truth_table().column("out") == "00"
    assert nandnet.load("T.hdl", siblings=False).truth_table().column("out") == "10"


def alu(x, y, zx, nx, zy, ny, f, no):
    x, y = (0 if zx else x) ^ -nx, (0 if zy else y) ^ -ny
    out = ((x + y if f else x & y) ^ -no) & 0xFFFF
    return [out, out == 0, out >> 15]


def chosen(*values):
    return [values[values[-1]]]


def routed(ways):
    return lambda value, select: [value * (select == way) for way in range(ways)]


BEHAVIOURS = {
    **dict.fromkeys(["And", "And16"], lambda a, b: [a & b]),
    **dict.fromkeys(["Or", "Or16"], lambda a, b: [a | b]),
    **dict.fromkeys(["Mux", "Mux16", "Mux4Way16", "Mux8Way16"], chosen),
    **dict.fromkeys(["HalfAdder", "FullAdder"], lambda *bits: [sum(bits) % 2, sum(bits) // 2]),
    "DMux": routed(2),
    "DMux4Way": routed(4),
    "DMux8Way": routed(8),
    "ALU": alu,
    "Nand": lambda a, b: [1 - a * b],
    "Xor": lambda a, b: [a ^ b],
    "Not": lambda a: [1 - a],
    "Not16": lambda a: [0xFFFF - a],
    "Or8Way": lambda a: [a > 0],
    "Add16": lambda a, b: [(a + b) & 0xFFFF],
    "Inc16": lambda a: [(a + 1) & 0xFFFF],
}


@pytest.mark.parametrize("name", BEHAVIOURS)
def test_built_in_chips(name):
    rng, circuit = random.Random(0), built_in(name)
    for _ in range(100):
        row = {pin: rng.getrandbits(width) for pin, width in BUILT_INS[name].inputs.items()}
        assert list(circuit(row).values()) == BEHAVIOURS[name](*row.values())


@pytest.mark.parametrize("name", ["DFF", "Bit", "Register", "PC", "RAM8"])
def test_built_in_chips_with_state(name):
    rng, step, memory = random.Random(0), built_in(name), {}
    rows, expected = [], []
    for _ in range(100):
        row = {pin: rng.getrandbits(width) for pin, width in BUILT_INS[name].inputs.items()}
        rows.append(step.row_bits(row, step.state)[: len(step.outer_inputs)])
        expected.append(held := memory.get(row.get("address"), 0))
        held = row["in"] if row.get("load", 1) else (held + row.get("inc", 0)) & 0xFFFF
        memory[row.get("address")] = 0 if row.get("reset") else held
    assert [int("".join(map(str, bits)), 2) for bits in step.run(rows)] == expected


@pytest.mark.parametrize(
    ("text", "message", "at"),
    [
        (chip("Not(in=a, out=x) Not(in=x, out=out);"), "each part ends with ;", "Not(in=x"),
        (chip("/* Not(in=a, out=out);"), "never closed", "/*"),
        (chip("not(in=a, out=out);"), "did you mean Not", "not"),
        (chip("Not(a=a, out=out);"), "Not has no pin a", "a=a"),
        (chip("Not(in=b, out=out);"), "widths differ", "b, out"),
        (chip("Not(in=b[4], out=out);"), "no bit 4", "b[4], out"),
        (chip("Or8Way(in[3..0]=b, out=out);"), r"write in\[0..3\]", "in[3"),
        (chip("Not(in=1, out=out);"), "true and false", "1,"),
        (chip("Not(in=a, in=a, out=out);"), "connected twice", "in=a, out"),
        (chip("Not(in=b[0], out=a);"), "cannot drive a", "a);"),
        (chip("Not(in=a, out=out); Not(in=out, out=x);"), "cannot feed", "out, out=x"),
        (chip("Not16(out=x); Not(in=x[0], out=out);"), "cannot be sliced", "x[0]"),
        (chip("Not(in=a, out=out); Or(a=a, out=out);"), "out is driven twice", "Or"),
        (chip("Not(in=x, out=x, out=out);"), "loop through x", "Not"),
        (chip("Not(in=a, out=out);", "IN a, in; OUT out;", "Not"), "uses itself", "Not(in"),
        (chip("", "IN a; OUT a;"), "a is taken", "a; PARTS"),
        (chip("", "IN a[999999999]; OUT out;"), "1 to 64 bits", "999"),
        ("CHIP And { IN a; OUT out; BUILTIN And; }", "with these pins", "And {"),
    ],
)
def test_errors_point_at_their_cause(text, message, at):
    error = refusal(text, "hdl")
    assert re.search(message, str(error)) and text[error.position.offset :].startswith(at)


def test_memories_and_doubling_chips_stop_at_the_gate_limit():
    assert isinstance(refusal(chip("RAM16K(out[0]=out);"), "hdl", max_gates=100_000), LimitError)
    for level in range(40):
        part = f"C{level - 1}" if level else "Not"
        parts = f"{part}(in=in, out=x); {part}(in=x, out=out);"
        written(f"C{level}.hdl", chip(parts, "IN in; OUT out;", f"C{level}"))
    with pytest.raises(LimitError):
        nandnet.load("C39.hdl")


def test_what_comes_from_outside_is_a_doubt():
    assert read_text(chip("Keyboard(out[0]=out);"), "hdl").notes[0].is_doubt


def test_a_compare_file_says_what_it_covers():
    assert "they are all 4 rows" in nandnet.verify(written("Xor.cmp", XOR_ROWS), "out = a ^ b").explanation
    written("Part.cmp", XOR_ROWS.replace("1 | 1 | 0", "1 | 1 | *"))
    verdict = nandnet.verify("Part.cmp", "out = a | b")
    assert verdict and "only those rows" in verdict.explanation
    verdict = nandnet.verify("Xor.cmp", "out = a | b")
    assert (verdict.explanation, verdict.counterexample) == ("line 5 of Xor.cmp fails", {"a": 1, "b": 1})


@pytest.mark.parametrize(
    "cells", ["-2 | -1", "FFFE | FFFF", f"{0xFFFE:b} | {'1*' * 8}", "0009 | 000A", "10 | 11"]
)
def test_numbers_in_each_base(cells):
    written("t.cmp", f"| in | out |\r\n| {cells} |\r\n\r\n")
    assert nandnet.verify("t.cmp", built_in("Inc16")) and not nandnet.verify("t.cmp", built_in("Not16"))


def test_a_clocked_compare_file_is_a_sequence():
    verdict = nandnet.verify(written("Bit.cmp", BIT_ROWS), written("Bit.hdl", BIT))
    assert verdict and "DRegiste" in verdict.notes[0]
    verdict = nandnet.verify("Bit.cmp", written("Bit.hdl", BIT.replace("a=old", "a=false")))
    assert "at time 2" in verdict.explanation
    assert [(row["in"], row["load"]) for row in verdict.sequence] == [(1, 1), (0, 0), (0, 1)]


@pytest.mark.parametrize(
    ("rows", "candidate", "message"),
    [
        (XOR_ROWS, "out = a ^ c", "no pin for the column b"),
        (XOR_ROWS, "out = a ^ b ^ c", "no column for the candidate's input c"),
        (XOR_ROWS, "b = a ^ out", "out must be an output"),
        ("|a|b|sum|carry|\n|1|1|0|1|", "inputs a, b, sum; carry = a & b", "sum must be an output"),
        ("|a|out|\n|2|0|", "out = a", "does not fit"),
        ("|a|out|\n|*|0|", "out = a", "needs a value"),
        ("|a|out|\n|0|*|", "out = a", "no value for any output"),
        ("|a|out|\n|0|", "out = a", "has 1 cell"),
        ("|a|out|\n|0|0|", "outputs out; next out = a", "no time column"),
        ("|time|a|out|\n|1|0|0|", "out = a", "every tick and tock"),
    ],
)
def test_a_compare_file_that_does_not_suit_gives_no_verdict(rows, candidate, message):
    with pytest.raises(NandnetError, match=message):
        nandnet.verify(written("t.cmp", rows), candidate)


def test_marking_against_a_compare_file():
    written("class/a.hdl", XOR)
    written("class/b.hdl", XOR.replace("a=n, b=b", "a=a, b=b"))
    written("class/c.hdl", chip("Xor(a=a, b=b, out=out);", "IN a, b; OUT out;", "Xor"))
    marks = nandnet.grade(written("Xor.cmp", XOR_ROWS), ["class"])
    assert [mark.status for mark in marks] == ["right", "wrong", "unreadable"]


def test_damaged_chips():
    results = set()
    for seed in range(600):
        rng = random.Random(seed)
        data = damaged(rng.choice([XOR, BIT, BUSES]).encode(), rng)
        try:
            results.add(bool(read_text(data, "hdl").outputs))
        except NandnetError as error:
            assert error.position is not None, data
            results.add(False)
    assert results == {True, False}


def test_damaged_compare_files():
    results = set()
    for seed in range(300):
        rng = random.Random(seed)
        rows, text = rng.choice([(XOR_ROWS, XOR), (BIT_ROWS, BIT)])
        Path("t.cmp").write_bytes(damaged(rows.encode(), rng))
        try:
            results.add(nandnet.verify("t.cmp", read_text(text, "hdl")).status)
        except NandnetError as error:
            assert "t.cmp" in str(error)
            results.add("refused")
    assert results == {"equivalent", "different", "refused"}


CORPUS = Path(os.environ.get("NANDNET_CORPUS", "no corpus")).resolve() / "hdl"


@pytest.mark.skipif(not CORPUS.is_dir(), reason="NANDNET_CORPUS has no hdl folder")
@pytest.mark.parametrize(
    "path", sorted(CORPUS.glob("*/*.hdl")), ids=lambda path: f"{path.parent.name}/{path.stem}"
)
def test_students_chips_give_the_simulators_tables_and_pass_the_course_tests(path):
    circuit = nandnet.load(path)
    table, course = path.with_suffix(".expected.csv"), CORPUS / "tests" / f"{path.stem}.cmp"
    if table.exists():
        for row in csv.DictReader(table.read_text().splitlines()):
            numbers = {name: int(bits, 2) for name, bits in row.items()}
            results = circuit({name: numbers.pop(name) for name in [*row] if name not in circuit.outputs})
            assert results == numbers
    if course.exists():
        assert nandnet.verify(course, circuit)
    if path.stem in BUILT_INS and not isinstance(circuit, nandnet.Machine):
        assert nandnet.verify(built_in(path.stem), circuit)
