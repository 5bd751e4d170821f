import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from nandnet.cli.main import COMMANDS

NANDNET = [sys.executable, "-m", "nandnet"]
BENCH = "INPUT(a)\nINPUT(b)\nOUTPUT(y)\ny = AND(a, b)\n"


def test_compile_shows_the_reading_the_neurons_and_the_check(cli):
    status, out, err = cli("compile", "sum = a ^ b; carry = a & b", "-o", "net.json")
    assert (status, err) == (0, "wrote net.json\n")
    for part in (
        "inputs a, b",
        "sum = a ^ b",
        "5 neurons",
        "carry = step(-4*n1 + 3)",
        "proved for all 4 rows",
    ):
        assert part in out


def test_table(cli):
    assert cli("table", "y = a & ~b", "--csv").out == "a,b,y\n0,0,0\n0,1,0\n1,0,1\n1,1,0\n"
    assert json.loads(cli("table", "y = ~a", "--json").out)["rows"] == [[0, 1], [1, 0]]
    assert cli("table", "y = 1", "--csv").out == "y\n1\n"


def test_eval(cli):
    assert cli("eval", "half_adder", "a=1", "b=1").out == "sum=0 carry=1\n"
    assert cli("eval", "adder:1", "a[0]=1,b[0]=0").out == "sum[1]=0 sum[0]=1\n"
    assert "-2*1 - 2*1 + 3" in cli("eval", "half_adder", "a=1", "b=1", "--trace").out
    assert cli("eval", "a & ~b", "--rows", "-", stdin="b,a\n0,1\n1,1\n").out == "a,b,y\n1,0,1\n1,1,0\n"


def test_a_json_trace_survives_weights_past_the_range_of_floats(cli):
    out = cli("eval", "step(1e990*a + 0.5*b)", "a=1", "b=1", "--trace", "--json").out
    assert json.loads(out)["trace"][0]["total"] == 10**990


def test_verify_exit_statuses(cli):
    assert cli("verify", "half_adder", "half_adder_nand").status == 0
    status, out, _ = cli("verify", "a ^ b", "a | b")
    assert status == 1
    assert "row       a=1 b=1\n  expected  y=0\n  actual    y=1" in out
    names = [f"x{k}" for k in range(60)]
    assert (
        cli("verify", " ^ ".join(names), " ^ ".join(names[::2] + names[1::2]), "--timeout", "0").status == 3
    )


def test_format_overrides_the_extension_of_the_side_that_needs_it(cli):
    Path("gate.txt").write_text(BENCH)
    Path("gate.logic").write_text("y = a & b")
    assert cli("verify", "gate.logic", "gate.txt", "--format", "bench").status == 0
    assert cli("verify", "a & b", "-", "--format", "bench", stdin=BENCH).status == 0
    assert cli("table", "-", "--format", "bench", "--csv", stdin=BENCH).out.endswith("1,1,1\n")


def test_examples(cli):
    assert "half_adder_nand" in cli("examples").out
    Path("mine.logic").write_text(cli("examples", "adder:3").out)
    assert cli("verify", "adder:3", "mine.logic").status == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["compile", "half_addr"], "did you mean half_adder?"),
        (["compile", "addr.bench"], "there is no file addr.bench"),
        (["compile", "adder"], "adder needs a size"),
        (["compile", "decoder:999999999999"], "more than 2,000,000 gates"),
        (["compile", "adder:8", "--max-gates", "10"], "more than 10 gates"),
        (["compile", "mux", "-O", "7"], "0, 1 or 2"),
        (["compile", "mux", "-o", "mux.xyz"], "the extension picks the format"),
        (["compile", "mux", "-o", "nowhere/mux.json"], "cannot write nowhere/mux.json"),
        (["table", "half_adder", "--outputs", "sum"], "output columns of a truth table"),
        (["table", "parity:64"], "the limit is 2^24"),
        (["eval", "mux", "a=1"], "no value was given for s, b"),
        (["eval", "mux", "a=1", "b=yes", "s=0"], "b must be 0 or 1"),
        (["eval", "mux", "a=1", "a=0"], "a is given twice"),
        (["verify", "mux", "mux", "--timeout", "nan"], "time limit"),
        (["compile", "--no-such-option"], "no such option"),
    ],
)
def test_bad_input_exits_with_2_and_a_message(cli, arguments, message):
    status, out, err = cli(*arguments)
    assert (status, out) == (2, "")
    assert message in err


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("syntax.logic", "x = a & b\ny = a & & b\n", "syntax.logic:2:"),
        ("loop.logic", "outputs y\ny = a & z\nz = ~y\n", "loop through y, z"),
        ("twice.logic", "y = a\ny = b\n", "twice.logic:2:"),
        ("undefined.bench", BENCH.replace("a, b", "a, c"), "undefined.bench:4:12"),
        ("twice.bench", BENCH + "y = OR(a, b)\n", "twice.bench:5:1"),
        ("cut.bench", BENCH[:-4], "cut.bench:4:"),
        ("cut.aag", "aag 3 2 0 1 1\n2\n4\n6\n6 2", "cut.aag:5:1"),
    ],
)
def test_a_bad_file_gets_a_located_message(cli, name, text, message):
    Path(name).write_text(text)
    status, out, err = cli("compile", name)
    assert (status, out) == (2, "")
    assert message in err
    assert "^\n" in err


def test_a_command_never_overwrites_its_own_input(cli):
    cli("compile", "half_adder", "-o", "net.json")
    before = Path("net.json").read_bytes()
    status, _, err = cli("compile", "net.json", "--basis", "threshold", "-o", "./net.json")
    assert (status, Path("net.json").read_bytes()) == (2, before)
    assert "own input" in err


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(cli, command):
    assert command in cli("--help").out
    assert cli(command, "--help").out.startswith(f"Usage: nandnet {command}")


def test_a_closed_pipe_is_quiet(tmp_path):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*NANDNET, "table", "parity:22"], cwd=tmp_path, **pipes) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
        assert process.wait() not in (0, 1)  # 1 would mean "different"


def test_the_half_adder_loads_no_heavy_library(tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "nandnet", "compile", "half_adder"]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "numpy" in loaded
    assert not loaded & {"numba", "llvmlite", "networkx", "matplotlib", "pygraphviz", "pysat", "rich"}


def test_the_same_input_gives_the_same_bytes_in_every_process(tmp_path):
    for seed in "12":
        command = [*NANDNET, "compile", "seven_segment", "-o", f"{seed}.json"]
        subprocess.run(
            command, cwd=tmp_path, env=os.environ | {"PYTHONHASHSEED": seed}, capture_output=True, check=True
        )
    assert (tmp_path / "1.json").read_bytes() == (tmp_path / "2.json").read_bytes()
