"""A damaged file ends in a circuit or in a located error of ours, and never in anything else."""

import random
import re

import pytest

from nandnet.base.errors import NandnetError
from tests.support import naive
from tests.support.netlists import read_text, refusal
from tests.support.verilog import STRUCTURAL

SAMPLES = {
    "bench": [
        b"# c\nINPUT(a)\nINPUT(b)\nOUTPUT(y)\nt = NAND(a, b)\nk = vdd\nu = LUT 0x2 (t, k)\ny = MUX(a, t, u)\n"
    ],
    "aiger": [
        b"aag 7 2 0 2 3\n2\n4\n6\n12\n6 13 15\n12 2 4\n14 3 5\ni0 x\ni1 y\no0 s\no1 c\nc\nhalf adder\n",
        b"aig 5 2 0 2 3\n10\n6\n\x02\x02\x03\x02\x01\x02i0 x\ni1 y\no0 s\no1 c\nc\nhalf adder\n",
    ],
    "pla": [
        b"title\n.i 3\n.o 2\n.ilb a b c\n.ob y z\n.type fdr\n.p 3\n1-0 1~ # c\n00\n1|0-\n011 01\n.e\n",
        b".mv 3 2 2\n.phase 01\n12 41\n00 -1\n",
    ],
    "blif": [
        b".model m\n.inputs a \\\n b\n.outputs y k\n.subckt n p=a q=b r=t\n"
        b".names t a y # c\n1- 1\n01 1\n.names k\n1\n"
        b".exdc\n.names a b y\n11 1\n.end\n"
        b".model n\n.inputs p q\n.outputs r\n.names p q s\n11 0\n.conn s r\n.end\n"
    ],
    "verilog": [text.replace("  ", "").encode() for text in STRUCTURAL.values()],
}
NOISE = [bytes([byte]) for byte in b"\0\xff\x80\n\r\t #\\`\"'.,;:()[]{}=-~019xz"] + [
    b"9" * 30,
    "²\u2028é\x1c".encode(),
]


def damaged(data, rng):
    for _ in range(rng.randint(1, 3)):
        pieces = re.findall(rng.choice([rb"(?s).", rb"\w+|\W", rb".*\n?"]), data) or [b""]
        at = rng.randrange(len(pieces))
        other, noise = rng.choice(pieces), rng.choice(NOISE)
        replacement = rng.choice([[], [other], [other], [noise], [pieces[at], noise], [pieces[at], other]])
        data = b"".join(pieces[:at] if rng.random() < 0.05 else pieces[:at] + replacement + pieces[at + 1 :])
    return data


def check_damaged(format, seed):
    rng = random.Random(seed)
    data = damaged(rng.choice(SAMPLES[format]), rng)
    try:
        circuit = read_text(data, format)
    except NandnetError as error:
        assert re.match(r"t:(\d+:\d+| byte [\d,]+): ", str(error)), data
        return False
    assert len(set(circuit.inputs)) == len(circuit.inputs), data
    assert len(naive.outputs(circuit, [0] * len(circuit.inputs))) == len(circuit.outputs), data
    return True


@pytest.mark.parametrize("format", SAMPLES)
def test_damaged_files(format, monkeypatch):
    monkeypatch.setattr("nandnet.readers.verilog.yosys.is_installed", lambda: False)
    assert {check_damaged(format, seed) for seed in range(600)} == {True, False}


def test_damaged_verilog_with_yosys():
    pytest.importorskip("pyosys")
    assert {check_damaged("verilog", seed) for seed in range(1000, 1025)} == {True, False}


@pytest.mark.parametrize("word", ["initial ", "reg ", '\\"'])
def test_a_long_run_of_one_word_is_not_scanned_again_from_each(word, monkeypatch):
    """Each of these would take hours if it were."""
    monkeypatch.setattr("nandnet.readers.verilog.yosys.is_installed", lambda: False)
    text = f"module m(input a, output y); assign y = a {word * 100_000} b; endmodule"
    assert refusal(text, "verilog").position is not None
