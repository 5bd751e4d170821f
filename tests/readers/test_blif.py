import random

import pytest

import nandnet
from nandnet.base.errors import LimitError, NandnetError
from tests.support import naive
from tests.support.netlists import read_text, refusal

HEAD = ".model m\n.inputs a b\n.outputs y\n"
NAND = ".model nand2\n.inputs p q\n.outputs r\n.names p q t\n11 0\n.names t r\n1 1\n.end\n"


def test_random_covers():
    rng = random.Random(0)
    for _ in range(400):
        pins, value = rng.choices("abc", k=rng.choice([0, 1, 2, 2, 2, 3, 3, 9])), rng.choice("01")
        cubes = [
            "".join(rng.choices(rng.choice(["01-", "01", "0---"]), k=len(pins)))
            for _ in range(rng.randint(1, 4))
        ]
        rows = "".join(f"{cube} {value}\n" for cube in cubes)
        circuit = read_text(f".inputs a b c\n.outputs y\n.names {' '.join(pins)} y\n{rows}", "blif")
        for row in naive.all_rows(3):
            bits = [row["abc".index(pin)] for pin in pins]
            is_covered = any(all(x in f"-{bit}" for x, bit in zip(cube, bits, strict=True)) for cube in cubes)
            assert naive.outputs(circuit, row) == [is_covered == (value == "1")], (pins, rows)


@pytest.mark.parametrize("rows", ["11 0", "0- 1\n-0 1", "00 1\n01 1\n10 1", "0- 1\n10 1"])
def test_every_spelling_of_nand_is_one_nand(rows):
    constants = ".names $false\n.names $true\n1\n.names $undef\n"
    circuit = read_text(f"{HEAD}{constants}.names t y\n1 0\n.names a b t\n{rows}\n", "blif")
    assert (circuit.is_nand_only, circuit.gate_count) == (True, 2)


def test_a_wide_gate_is_one_gate():
    rows = "".join("-" * k + "0" + "-" * (11 - k) + " 1\n" for k in range(12))
    [gate] = read_text(f".names {' '.join('abcdefghijkl')} y\n{rows}", "blif").gates
    assert gate.kind.name == "NAND"
    [gate] = read_text(f"{HEAD}.names{' a' * 100_000} y\n{'1' * 100_000} 1\n", "blif").gates
    assert len(gate.operands) == 100_000


def test_layout():
    text = (
        "# title \\\n.inputs a \\\n b # two\n.inputs c\n.outputs y a\n.outputs zero one y\n"
        ".wire_load_slope 0.00\n"
        ".names a b c y # rows\n1\\\n1- 1 # joined\n\n# between\n--1 1\n"
        ".attr src x\n.names a zero\n.names one\n 1"
    )
    circuit = read_text(text, "blif")
    assert circuit.outputs == ("y", "a", "zero", "one", "y")
    assert naive.columns(circuit) == {"y": "01010111", "a": "00001111", "zero": "0" * 8, "one": "1" * 8}


def test_dont_cares_have_their_own_nets():
    exdc = ".exdc\n.inputs a b\n.outputs y\n.names a b t\n00 1\n.conn t y\n.end\n"
    assert naive.columns(read_text(f"{HEAD}.names a b t\n11 1\n.conn t y\n{exdc}", "blif")) == {"y": "-001"}


def test_subcircuits(tmp_path):
    top = f"{HEAD}.subckt nand2 r=y q=t p=b\n.subckt nand2 p=a q=a r=t\n.end\n"
    assert naive.columns(read_text(top + NAND, "blif")) == {"y": "1011"}
    assert read_text(top + NAND, "blif", top="nand2").inputs == ("p", "q")
    (tmp_path / "gates.blif").write_text(".search top.blif\n" + NAND)
    (tmp_path / "top.blif").write_text(top.replace(".end", ".search gates.blif\n.end"))
    assert naive.columns(nandnet.load(tmp_path / "top.blif")) == {"y": "1011"}
    with pytest.raises(NandnetError, match="other files are not read here"):
        nandnet.load(tmp_path / "top.blif", siblings=False)


@pytest.mark.parametrize(
    ("rest", "words", "line"),
    [
        (".names a b y\n11 1\n# why\n00 0\n", "rows that give 1 and rows that give 0", 7),
        (".names a b y\n11 1\n1 1\n", "does not have 2 inputs", 6),
        (".names a b y\n11", "does not have 2 inputs", 5),
        (".names a b y\n1x 1\n", "unexpected 'x'", 5),
        (".names a b y\n11 -\n", "0 or 1", 5),
        (".names y a y\n11 1\n", "loop through y", 4),
        (".names a y\n1 1\n.names b y\n1 1\n", "y is driven twice", 6),
        (".names $undef\n.names $undef y\n1 1\n", "$undef is undriven", 5),
        (".latch a y ah clk 0\n", "y is a latch", 4),
        (".gate nand2 A=a B=b O=y\n", ".gate nand2", 4),
        (".blackbox\n", "leaves this model's logic out", 4),
        (".start_kiss\n0 s0 s1 1\n", "state machine", 4),
        (".subckt m a=a b=b y=y\n", "m uses itself", 4),
        (".subckt nand2 p=a z=y\n", "has no port z", 4),
        (".subckt nand2 p=a p=b r=y\n", "joined twice", 4),
        (".subckt nand3 p=a\n", "nand3 is not defined", 4),
        (".search nowhere.blif\n", "cannot be found", 4),
        (".name a y\n", "unknown command", 4),
        ("11 1\n", "neither a command nor a row", 4),
        (".end\n.names a y\n1 1\n", "after .end", 5),
    ],
)
def test_refusals(rest, words, line):
    error = refusal(f"{HEAD}{rest}\n{NAND}", "blif")
    assert words in error.message
    assert error.position.line == line


@pytest.mark.parametrize(("levels", "pins"), [(60, 1), (18, 50_000)])
def test_blocks_that_double_are_refused(levels, pins):
    ports = ".inputs a\n.outputs y\n"
    models = [
        f".model m{k}\n{ports}.subckt m{k + 1} a=a y=t\n.subckt m{k + 1} a=t y=y\n" for k in range(levels)
    ]
    last = f".model m{levels}\n{ports}.names{' a' * pins} y\n{'1' * pins} 1\n"
    assert isinstance(refusal("".join(models) + last, "blif"), LimitError)


def test_a_model_that_the_first_does_not_use_is_a_doubt():
    top = f"{HEAD}.subckt nand2 p=a q=b r=y\n.end\n"
    (note,) = read_text(NAND + top, "blif").notes
    assert note.is_doubt
    assert "does not use m" in note.message
    assert read_text(top + NAND, "blif").notes == read_text(NAND + top, "blif", top="nand2").notes == ()


@pytest.mark.parametrize(("ports", "declares"), [(HEAD, True), (".inputs a b\n", False)])
def test_whether_the_outputs_were_declared(ports, declares):
    assert read_text(f"{ports}.names a b y\n11 1\n", "blif").declares_outputs == declares
