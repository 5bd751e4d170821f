import pytest

from tests.support import naive
from tests.support.netlists import read_text, refusal

HEAD = "INPUT(a)\ninput ( b )\nOUTPUT(y)\n"


@pytest.mark.parametrize(
    ("gates", "column"),
    [
        ("y=nand(a,b,a) # wide", "1110"),
        ("y = XOR(a, a, b)", "0101"),
        ("y = NXOR(a, b)", "1001"),
        ("y = BUFF(INPUT_1)\nINPUT_1 = NOT(a)", "1100"),
        ("y = MUX(a, b, one)\none = vdd", "1101"),
        ("y = gnd", "0000"),
        ("y = LUT 0x2 (a,b)", "0010"),
        ("y = OR(a,\n  b)\nunused = NOT(floating)", "0111"),
    ],
)
def test_gates(gates, column):
    assert naive.columns(read_text(HEAD + gates, "bench")) == {"y": column}


def test_every_lut_of_three_inputs():
    for table in range(256):
        circuit = read_text(f"{HEAD}INPUT(c)\ny = LUT {table:#x} (c, b, a)", "bench")
        assert naive.columns(circuit) == {"y": f"{table:08b}"[::-1]}


def test_nands_are_kept_however_they_are_spelled():
    circuit = read_text(HEAD + "t = LUT 0x7 (a, b)\nu = NAND(t, t)\nv = NOT(u)\ny = BUFF(v)", "bench")
    assert (circuit.is_nand_only, circuit.gate_count) == (True, 3)


def test_long_chains_and_wide_gates():
    size = 10_000  # far past Python's limit on recursion
    backwards = "".join(f"n{k} = NOT(n{k + 1})\n" for k in range(size))
    circuit = read_text(f"{HEAD}y = AND(n0{', b' * size})\n{backwards}n{size} = BUFF(a)", "bench")
    assert naive.columns(circuit) == {"y": "0001"}


@pytest.mark.parametrize(
    ("gates", "words", "place"),
    [
        ("y = AND(a, c)", "c is undriven", "4:12"),
        ("y = NOT(a)\ny = NOT(b)", "y is driven twice", "5:1"),
        ("y = AND(a, t)\nt = NOT(y)", "loop through y, t", "4:1"),
        ("y = DLATCH(a)", "y is not a plain flip-flop", "4:5"),
        ("y = NADN(a, b)", "unknown gate NADN", "4:5"),
        ("y = NOT(a, b)", "NOT takes 1 input", "4:5"),
        ("y = AND(a b)", "missing ','", "4:11"),
        ("y = AND(a, b\nt = NOT(a)", "missing ')'", "4:13"),
        ("y = AND(a, ", "ends in the middle", "4:11"),
    ],
)
def test_refusals(gates, words, place, cli, tmp_path):
    (tmp_path / "t.bench").write_text(HEAD + gates)
    result = cli("table", "t.bench")
    assert result.status == 2
    assert result.err.startswith(f"error: t.bench:{place}: ")
    assert words in result.err


def test_the_gate_limit():
    assert "more than 1 gates" in refusal(HEAD + "t = NOT(a)\ny = NOT(t)", "bench", max_gates=1).message
