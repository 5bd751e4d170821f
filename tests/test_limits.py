"""Input past a limit is refused before it is built, and input inside one just works. Nothing here is timed:
a refusal that came too late would run out of memory."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest

import nandnet
from nandnet import LimitError, NandnetError
from nandnet.ir.network import Network, Neuron
from tests.support import naive
from tests.support.netlists import read_text, refusal

TRILLION = 10**12
LONG = 5_000  # far past Python's limit on recursion
COMMAND = [sys.executable, "-m", "nandnet"]


def names(count):
    return ", ".join(f"x{k}" for k in range(count))


def doubling(first, pattern):
    return "".join(pattern.format(outer=k, inner=k - 1) for k in range(60, 0, -1)) + first


TOO_LARGE = {
    "aag header": ("aiger", f"aag {TRILLION} 1 0 1 {TRILLION - 1}\n2\n2\n"),
    "aig header": ("aiger", f"aig {TRILLION} {TRILLION} 0 1 0\n2\n"),
    "pla header": ("pla", f".i {TRILLION}\n.o 1\n.e\n"),
    "vector": ("verilog", "module m(input [2000000000:0] a, output y); assign y = &a; endmodule"),
    "vector bound": ("verilog", f"module m(input [{TRILLION}:0] a, output y); assign y = &a; endmodule"),
    "logic blocks": (
        "logic",
        doubling(
            "def b0(x) -> (y) { y = ~x }\ny = b60(a)",
            "def b{outer}(x) -> (y) {{ y = b{inner}(b{inner}(x)) }}\n",
        ),
    ),
    "blif models": (
        "blif",
        doubling(
            ".model b0\n.inputs x\n.outputs y\n.names x y\n0 1\n",
            ".model b{outer}\n.inputs x\n.outputs y\n.subckt b{inner} x=x y=t\n.subckt b{inner} x=t y=y\n",
        ),
    ),
    "verilog modules": (
        "verilog",
        doubling(
            "module b0(input x, output y); not (y, x); endmodule",
            "module b{outer}(input x, output y); b{inner} p(x, t), q(t, y); endmodule\n",
        ),
    ),
    "verilog macros": (
        "verilog",
        doubling(
            "`define M0 a\nmodule m(input a, output y); assign y = `M60; endmodule",
            "`define M{outer} (`M{inner} ^ `M{inner})\n",
        ),
    ),
    "table": ("table", f"{names(64)} | y\n{'-, ' * 63}- | 1\n"),
    "range of minterms": ("logic", f"F({names(64)}) = Σm(0-{2**64 - 1})"),
    "wide minterms": ("logic", f"F({names(2000)}) = Σm(0-1000000)"),
    "lut": ("bench", f"OUTPUT(y)\ny = LUT 0x1 ({names(40)})"),
    "exponent": ("logic", "step(1e1000000000*a)"),
    "product of weights": ("logic", "step(1e999*1e999*a)"),
    "far apart weights": ("logic", "step(1e999*a + 1e-999*b)"),
    "denominators": ("logic", f"step({' + '.join(f'x{k}/{10**500 + k}' for k in range(12))})"),
    "saved weights": (
        "json",
        '{"format": "nandnet", "version": 1, "inputs": ["a"], "outputs": [],'
        '"neurons": [{"name": "y", "bias": 1e-999, "weights": {"a": 1e999}}]}',
    ),
}


@pytest.mark.parametrize("case", TOO_LARGE)
def test_too_large_is_refused_at_its_place(case):
    format, text = TOO_LARGE[case]
    error = refusal(text, format)
    assert isinstance(error, LimitError)
    assert error.position is not None


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("logic", f"F({names(4)}) = Σm(0-15)"),
        ("verilog", "module m(input [3:0] a, b, output [3:0] y); assign y = a & b ^ a | b ^ a; endmodule"),
    ],
)
def test_max_gates_moves_the_limit(format, text):
    assert isinstance(refusal(text, format, max_gates=12), LimitError)
    assert read_text(text, format, max_gates=100).gate_count > 12


def test_a_file_that_includes_itself_is_refused(tmp_path):
    (tmp_path / "self.v").write_text('`include "self.v"\n')
    with pytest.raises(NandnetError, match="includes itself"):
        nandnet.load(tmp_path / "self.v")


DEEP = "a ^ (" * 2 * LONG + "a & b" + ")" * 2 * LONG
ONE_ROW = "".join(f"1 {k:016b}\n" for k in range(30_000)).replace("0", "~")
CHAIN = "".join(f"n{k} = NOT(n{k + 1})\n" for k in range(2 * LONG))


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("logic", DEEP),
        ("verilog", f"module m(input a, b, output y); assign y = {DEEP}; endmodule"),
        ("bench", f"INPUT(a)\nINPUT(b)\nOUTPUT(n0)\n{CHAIN}n{2 * LONG} = AND(a, b)"),
    ],
    ids=["logic", "verilog", "bench"],
)
def test_depth_has_no_limit(format, text):
    assert naive.table(nandnet.compile(read_text(text, format), optimize=0)) == [[0], [0], [0], [1]]


def test_fan_in_has_no_limit():
    gate = nandnet.compile(f"and({names(LONG)})", optimize=0)
    neuron = nandnet.compile(f"step({names(LONG).replace(',', ' +')} >= {LONG})")
    rows = np.ones((2, LONG), np.uint8)
    rows[1, LONG // 3] = 0
    assert gate.evaluate(rows).tolist() == neuron.evaluate(rows).tolist() == [[1], [0]]


@pytest.mark.parametrize("extension", [".json", ".logic"])
@pytest.mark.parametrize(
    "text",
    [
        "step(1e999*a - 1e999*b - 1)",
        f"step({'9' * 999}*a + {'9' * 999}*a - {'9' * 999}*b)",
        f"step(a/{2**3300} - 2b/{2**3300})",
        f"step(a/{10**490 + 1} - b/{10**490 + 3})",
        r"step(`\u{fffd}` - `\u{d800}` - ``)",
    ],
    ids=["large", "merged", "long decimal", "no decimal", "names"],
)
def test_whatever_is_read_can_be_saved_and_read_again(tmp_path, text, extension):
    network = nandnet.compile(text)
    network.save(tmp_path / f"net{extension}")
    again = nandnet.load(tmp_path / f"net{extension}")
    assert (again.inputs, naive.columns(again)) == (network.inputs, naive.columns(network))


def test_a_network_that_could_not_be_read_again_is_not_saved(tmp_path):
    network = Network(("a",), ("y",), (1,), (Neuron("y", Fraction(1, 10**5000), ((0, 1),)),))
    with pytest.raises(LimitError, match="y cannot be saved"):
        network.save(tmp_path / "net.json")
    assert not list(tmp_path.iterdir())


def test_threads_may_share_a_network():
    network = nandnet.compile("adder:8", optimize=0)
    batches = np.random.default_rng(0).integers(0, 2, (16, 4000, len(network.inputs)), np.uint8)
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(network.evaluate, batches))
    source = nandnet.example("adder:8")
    assert all(map(np.array_equal, results, map(source.evaluate, batches)))


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_standard_output_is_an_error():
    with open("/dev/full", "w") as full:
        done = subprocess.run([*COMMAND, "table", "xor"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "No space left" in done.stderr


@pytest.mark.skipif(not hasattr(signal, "SIGPIPE"), reason="needs SIGPIPE")
def test_a_closed_pipe_ends_a_command_quietly():
    with subprocess.Popen(
        [*COMMAND, "table", "adder:8"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", -signal.SIGPIPE)


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("logic", "$a$" + "/* " * 200_000),
        ("verilog", f"module m(input a, output y); parameter {'p' * 2_000_000}; endmodule"),
        ("pla", ".i 1\n.o 16\n.type fr\n" + ONE_ROW + "1 " + "0" * 16),
    ],
    ids=["comments", "name", "one row"],
)
def test_repetition_is_not_scanned_again_from_each_place(format, text):
    """Each of these would take many minutes if it were."""
    assert refusal(text, format).position is not None


@pytest.mark.parametrize("basis", ["nand", "threshold"])
def test_pass_through_neurons_count_against_the_limit(basis):
    options = {"optimize": 0, "layered": True, "basis": basis}
    source = nandnet.load("adder:8")
    size = len(nandnet.compile(source, **options).neurons)
    nandnet.compile(source, **options, max_gates=size)
    with pytest.raises(LimitError, match=f"this has {size} neurons"):
        nandnet.compile(source, **options, max_gates=size - 1)
