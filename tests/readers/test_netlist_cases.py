"""The netlist rows of reader-cases.tsv: small inputs that other tools got wrong."""

import csv
from pathlib import Path

import pytest

import nandnet
from tests.support import naive
from tests.support.judges import abc_finds_equivalent
from tests.support.netlists import read_text, refusal

with Path(__file__).with_name("reader-cases.tsv").open(encoding="utf-8", newline="") as file:
    _, *ROWS = csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
CASES = {
    fault: (format, text.replace("\\n", "\n"))
    for format, fault, text, _ in ROWS
    if format not in ("table", "expr")
}


def case(start):
    [(format, text)] = [each for fault, each in CASES.items() if fault.startswith(start)]
    return text, format


REFUSED = {
    "undeclared signal": ("w is undriven", 4),
    "hand-written multi-output": (".names has one output", 5),
}
READ = {
    ".type fr": {"z0": "0-1-"},
    "constant literal": {"o0": "11", "o1": "00"},
    "file without a symbol table": {"o0": "1101"},
    "~^a": {"y[1]": "0000", "y[0]": "1001", "z[1]": "1111", "z[0]": "1001"},
    "valid module": {"r": "10"},
    "3-input XOR": {"y": "01101001"},
    "ordinary bracketed": {"y": "10111101"},
}
BY_THEMSELVES = ["signed value", "an output wired"]


def test_every_row_has_a_test():
    assert len({case(start) for start in [*REFUSED, *READ, *BY_THEMSELVES]}) == len(CASES)


@pytest.mark.parametrize("start", REFUSED)
def test_refused(start):
    error, (words, line) = refusal(*case(start)), REFUSED[start]
    assert words in error.message
    assert error.position.line == line


@pytest.mark.parametrize("start", READ)
def test_read(start):
    assert naive.columns(read_text(*case(start))) == READ[start]


def test_a_signed_value_is_extended_with_its_sign():
    pytest.importorskip("pyosys")
    assert naive.outputs(read_text(*case("signed value")), [0, 0]) == [0, 0, 0, 0, 0, 1, 1, 0]


def test_outputs_wired_to_an_input_are_driven_in_written_blif(tmp_path):
    nandnet.compile(read_text(case("an output wired")[0], "verilog")).save(tmp_path / "m.blif")
    (tmp_path / "right.bench").write_text("INPUT(p)\nOUTPUT(u)\nOUTPUT(v)\nu = BUFF(p)\nv = BUFF(p)\n")
    assert abc_finds_equivalent(tmp_path / "m.blif", tmp_path / "right.bench", by_position=False)
