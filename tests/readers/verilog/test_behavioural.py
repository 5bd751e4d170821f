"""Verilog that goes to Yosys, judged by Icarus."""

import random

import pytest

import nandnet
from tests.readers.verilog.test_structural import agrees_with_icarus, random_module
from tests.support import naive
from tests.support.netlists import read_text, refusal

pytest.importorskip("pyosys")

DESIGNS = {
    "an ALU with a testbench": """
        module top #(parameter W = 3) (input [W-1:0] a, b, input [1:0] op, output reg [W:0] y, output zero);
          localparam ADD = 2'd0;
          always @(*) case (op)
            ADD: y = a + b;
            1: y = a - b;
            2: y <= a * b;
            3: y = a < b ? a << 1 : $signed(b) >>> 1;
            default: y = 4'bx;
          endcase
          assign zero = y == 0;
        endmodule
        module tb; reg [2:0] a; top t(.a(a)); initial begin $monitor(a); #5 $finish; end endmodule""",
    "generate, functions and casez": """
        module fa(input a, b, c, output s, k); assign {k, s} = a + b + c; endmodule
        module add #(parameter N = 8) (input [N-1:0] a, b, output [N:0] s);
          wire [N:0] c; assign c[0] = 0, s[N] = c[N]; genvar i;
          generate for (i = 0; i < N; i = i + 1) begin : bits
            fa f(a[i], b[i], c[i], s[i], c[i+1]); end endgenerate
        endmodule
        module top(input [0:1] a, input [5:4] b, output [2:0] s, output reg [1:0] first, output pick);
          function [1:0] flip(input [1:0] v); flip = {v[0], v[1]}; endfunction
          add #(.N(2)) u(flip(a), b, s);
          always @(a or b) casez ({a, b}) 4'b1???: first = 3; 4'b01??: first = 2; default: first = 0; endcase
          wire [3:0] both = {a, b}; assign pick = both[a];
        endmodule""",
    "an if that covers every row without an else": """
        module top(input [1:0] s, input a, b, output reg y);
          always @* if (s == 0) y = a; else if (s == 1) y = b; else if (s[1]) y = a ^ b;
        endmodule""",
    "netlists that Yosys cannot read, inside behaviour": """
        primitive inv(y, a); output y; input a; table 0 : 1; 1 : 0; endtable endprimitive
        module mask(input [0:1] a, input e, output [2:1] y); nand g[1:0] (y, a, e); endmodule
        module top(input [1:0] a, input e, output [2:0] y);
          wire [1:0] t; inv i(n, e); mask m(a, n, t); assign y = t + a;
          initial $display("a is %b", a);
        endmodule""",
    "a ROM": """
        module top(input [1:0] at, output [3:0] y);
          reg [3:0] rom [0:3]; integer i;
          function [3:0] square(input [3:0] i); square = i * i; endfunction
          initial for (i = 0; i < 4; i = i + 1) rom[i] = square(i) + 1;
          assign y = rom[at];
        endmodule""",
    "SystemVerilog": """
        typedef logic [1:0] pair;
        module top(input pair a, output logic [2:0] y);
          always_comb begin y = '0; for (int i = 0; i < 2; i++) y += a[i]; end
        endmodule""",
    "unique and priority": """
        module top(input [1:0] a, output logic [1:0] y, z);
          always @* unique casez (a) 2'b1?: y = 1; 2'b?1: y = 2; default: y = 0; endcase
          always @* begin z = 3; priority case (1'b1) a[0]: z = 1; a[1]: z = 2; endcase end
        endmodule""",
    "bare numbers on a wide port": """
        module high(input [39:0] i, output [1:0] o); assign o = i[39:38]; endmodule
        module next(input [39:0] i, output [1:0] o); assign o = i[39:38] + 1; endmodule
        module top(input a, output [1:0] p, q, r, s);
          high h(~0, p), i(a, q); next j(~0, r), k(a, s);
        endmodule""",
    "a register that a parameter switches off": """
        module top #(parameter PIPED = 0) (input clk, a, output y);
          generate if (PIPED) begin reg q; always @(posedge clk) q <= a; assign y = q; end
          else assign y = ~a; endgenerate
        endmodule""",
}


@pytest.mark.parametrize("name", DESIGNS)
def test_agrees_with_icarus(name, tmp_path):
    agrees_with_icarus(tmp_path / "design.v", DESIGNS[name])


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
        ("parameter P = 1; always @(posedge a) y <= b;", "y is a flip-flop"),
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
    monkeypatch.setattr("nandnet.readers.verilog.yosys.MAX_SECONDS", 0.5)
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
