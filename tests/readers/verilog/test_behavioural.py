"""Verilog that goes to Yosys, judged by Icarus."""

import random

import pytest

import nandnet
from tests.support import naive
from tests.support.netlists import read_text, refusal
from tests.support.verilog import BEHAVIOURAL, agrees_with_icarus, random_module

pytest.importorskip("pyosys")


@pytest.mark.parametrize("name", BEHAVIOURAL)
def test_agrees_with_icarus(name, tmp_path):
    agrees_with_icarus(tmp_path / "design.v", BEHAVIOURAL[name])


def test_verilog_may_use_system_verilog_s_words_as_names():
    circuit = read_text(
        "module m(input bit, int, output [1:0] do); assign do = bit + int; endmodule", "verilog"
    )
    assert naive.columns(circuit) == {"do[1]": "0001", "do[0]": "0110"}


def test_valid_verilog_that_our_grammar_lacks_is_read():
    text = "module m(input [1:0] a, output y); wire [1:0] w [0:0]; assign w[0] = a, y = w[0][1]; endmodule"
    assert naive.columns(read_text(text, "verilog")) == {"y": "0011"}


@pytest.mark.parametrize("seed", range(3))
def test_yosys_reads_random_expressions_as_we_do(seed):
    text = random_module(random.Random(f"yosys {seed}"))
    by_yosys = read_text(text.replace("endmodule", "genvar unused; endmodule"), "verilog")
    assert nandnet.verify(by_yosys, read_text(text, "verilog"))


def test_generated_nands_stay_nands():
    text = """module m #(parameter N = 3) (input [N-1:0] a, b, output [N-1:0] y); wire [N-1:0] t; genvar i;
        for (i = 0; i < N; i = i + 1) begin : g nand (t[i], a[i], b[i]); not (y[i], t[i]); end endmodule"""
    circuit = read_text(text, "verilog")
    assert (circuit.is_nand_only, circuit.gate_count) == (True, 6)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("always @* if (a) y = b;", "y is a latch"),
        ("always @* y = a ? b : 1'bz;", "tri-state"),
        ("always @(posedge a) y <= b; always @(posedge b) y <= a;", "driven twice"),
        ("always @* y = a; always @* y = b;", "driven twice"),
        ("wire t; assign t = a + b; assign t = 0; always @* y = t;", "driven twice"),
        ("wire t; assign t = 1; assign t = 0; always @* y = t;", "driven twice"),
        ("always @* y = a & typo;", "typo is undriven"),
        ("wire t = a + y; always @* y = t;", "loop through"),
        ("initial begin y = 0; if (1) y = a & b; end", "a is read here only once"),
        ("reg t = b; always @* y = t;", "b is read here only once"),
        ("always @* y = a +;", "syntax error"),
        ("missing u(a, t); always @* y = t;", "missing is not defined"),
        ('reg m [0:1]; initial $readmemb("data", m); always @* y = m[a];', "opens no other file"),
        ("wire [9999:0] w = {10000{a}} * {10000{b}}; always @* y = ^w;", "more than 2,000,000 gates"),
    ],
)
def test_refusals(body, words):
    error = refusal(f"// line 1\nmodule m(input a, b, output reg y);\n{body}\nendmodule\n", "verilog")
    assert words in error.message
    assert error.position.line in (2, 3)


def test_yosys_s_errors_point_into_the_file_that_has_them(tmp_path):
    (tmp_path / "part.vh").write_text("\n\n  always @* y = = a;\n")
    (tmp_path / "m.v").write_text('module m(input a, output reg y);\n`include "part.vh"\nendmodule\n')
    with pytest.raises(nandnet.NandnetError, match=r"part\.vh:3:"):
        nandnet.load(tmp_path / "m.v")


def test_a_loop_that_never_ends_is_stopped(monkeypatch):
    monkeypatch.setattr("nandnet.readers.programs.MAX_SECONDS", 0.5)
    text = "module m(input a, output reg y); integer i; always @* for (i = 0; i < 1; i = i) y = a; endmodule"
    assert "did not finish" in refusal(text, "verilog").message


def test_a_child_that_is_killed_gives_a_message(monkeypatch, tmp_path):
    (tmp_path / "dies.py").write_text("import os; os.kill(os.getpid(), 9)")
    monkeypatch.setattr("nandnet.readers.verilog.yosys_child.__file__", str(tmp_path / "dies.py"))
    error = refusal("module m(input a, output y); assign y = a + a; endmodule", "verilog")
    assert "stopped without a result" in error.message


def test_selects_by_a_signal_agree_with_icarus(tmp_path):
    text = """module top(input [3:0] v, input [1:0] s, output a, b, c, d, output [1:0] e);
        wire [0:3] up = v; wire [4:1] shifted = v;
        assign a = v[s], b = up[s], c = shifted[s + 1], d = v[3 - s], e = v[2 * s[0] +: 2];
    endmodule"""
    agrees_with_icarus(tmp_path / "top.v", text)


def test_names_are_never_commands(tmp_path):
    path = tmp_path / "a; write_json made.json; b.v"
    path.write_text("module \\m;write_json;-x (input a, b, output [1:0] y); assign y = a + b; endmodule")
    assert nandnet.load(path, top="m;write_json;-x").outputs == ("y[1]", "y[0]")
    assert list(tmp_path.iterdir()) == [path]


def test_blocks_that_double_are_refused():
    levels = "".join(
        f"module m{k + 1}(input a, output y); m{k} p(a, t), q(t, y); endmodule\n" for k in range(40)
    )
    error = refusal("module m0(input a, output y); assign y = a + 1; endmodule\n" + levels, "verilog")
    assert "more than 2,000,000 gates" in error.message
