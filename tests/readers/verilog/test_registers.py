"""Clocked Verilog, judged by Icarus tick for tick."""

import random
import subprocess

import pytest

import nandnet
from nandnet.ir.machine import Machine
from tests.support.judges import program
from tests.support.netlists import connections_by_name, read_text, refusal

PLAIN = """module dff(c, q, d); input c, d; output q; reg q = 0; always @ (posedge c) q <= #1 d; endmodule
    module top(input clk, a, output y, output [1:0] z);
      reg p = 1'b1; reg [2:0] v = 3'b110; assign z = v[2:1];
      nand (n5, a, p); always @(posedge clk) p <= n5;
      always @(posedge clk) v[1:0] <= {v[0], p} ^ v[2];
      dff d(clk, y, n5);
    endmodule"""
DESIGNS = {
    "a memory that the address may miss": """module top(input clk, we, input [2:0] at,
        input [1:0] d, output [1:0] q);
        reg [1:0] m [1:4]; integer i; initial for (i = 1; i < 5; i = i + 1) m[i] = i;
        always @(posedge clk) if (we) m[at + 1] <= d;
        assign q = m[at[1:0] + 1]; endmodule""",
    "a reset that leaves one register alone": """module top(input clk, rst, d,
        output reg p = 1, output reg q = 0);
        always @(posedge clk or posedge rst) if (rst) p <= 0; else begin p <= d; q <= p; end endmodule""",
    "a state machine from a package": """package p; typedef enum logic [1:0] {A, B, C} state; endpackage
        module top import p::*; (input logic clk, rst_n, x, output logic z); state s = B, n;
        function automatic logic last(state t); return t == C; endfunction
        always_ff @(posedge clk, negedge rst_n) if (!rst_n) s <= A; else s <= n;
        always_comb case (s) A: if (x) n = B; else n = A; B: n = C; default: n = A; endcase
        assign z = last(s); endmodule""",
}


def agrees_with_icarus(folder, text, first_level=0):
    """A tick sets the inputs, shows the outputs, and then gives the clock its edge."""
    (folder / "top.v").write_text(text)
    machine = nandnet.load(folder / "top.v")
    rng = random.Random(text)
    rows = [[rng.getrandbits(1) for _ in machine.inputs] for _ in range(200)]
    ticks = [
        f'i = \'b{"".join(map(str, row))}; #5 $display("%b", o); clk = ~clk; #5 clk = ~clk; #5;'
        for row in rows
    ]
    (folder / "bench").write_text(
        f"module judge; reg clk = {first_level};"
        f"reg [0:{len(rows[0]) - 1}] i; wire [0:{len(machine.outputs) - 1}] o;"
        f"top t(.clk(clk), {', '.join(connections_by_name(machine))});"
        f"initial begin #1 {' '.join(ticks)} end endmodule"
    )
    subprocess.run([program("iverilog"), "-g2012", "top.v", "bench"], cwd=folder, check=True)
    shown = subprocess.run([program("vvp"), "-n", "a.out"], cwd=folder, capture_output=True, text=True).stdout
    assert ["".join(map(str, row)) for row in machine.run(rows)] == shown.split()
    assert not machine.notes
    return machine


def random_machine(rng, edge):
    def value(depth=2):
        if not depth:
            return rng.choice(["a", "b", "r0", "r1", "r2", "r3", "m[a]", f"3'd{rng.randrange(8)}"])
        left, right = value(depth - 1), value(rng.randrange(depth))
        return f"({left} {rng.choice(['+', '-', '^', '&', '|', '<', '>>', '=='])} {right})"

    lines = [
        f"reg [2:0] m [0:3]; initial begin {' '.join(f'm[{k}] = {rng.randrange(8)};' for k in range(4))} end"
    ]
    lines += [f"reg [2:0] r{k} = {rng.randrange(8)};" for k in range(4)]
    lines.append(f"always @({edge} clk) if (b[0]) m[r0[1:0]] <= {value()};")
    resets = [("", "0"), ("", "clear"), (" or posedge clear", "clear"), (", negedge keep", "!keep")]
    for k, (listed, reset) in enumerate(rng.sample(resets, 4)):
        step = rng.choice(["r# <= @;", "if (@) r# <= @;", "case (a) 0: r# <= @; 2: r#[1] <= @; endcase"])
        step = "".join(value() if mark == "@" else mark for mark in step.replace("#", str(k)))
        lines.append(f"always @({edge} clk{listed}) if ({reset}) r{k} <= {rng.randrange(8)}; else {step}")
    return f"""module top(input [1:0] a, input clk, input [2:0] b, output [14:0] y);
        wire clear = &b, keep = |b; {" ".join(lines)} assign y = {{r0, r1, r2, r3, m[a]}}; endmodule"""


def test_plain_registers_need_no_yosys(tmp_path, monkeypatch):
    monkeypatch.setattr("nandnet.readers.verilog.yosys.is_installed", lambda: False)
    machine = agrees_with_icarus(tmp_path, PLAIN)
    assert (machine.inputs, machine.state) == (("a",), {"p": 1, "v[1]": 1, "v[0]": 0, "y": 0})


def test_s27_is_its_bench_file(corpus):
    assert nandnet.verify(corpus / "iscas89/s27.v", corpus / "iscas89/s27.bench")


@pytest.mark.parametrize("seed", range(4))
def test_random_machines(seed, tmp_path):
    pytest.importorskip("pyosys")
    text = random_machine(random.Random(seed), ("posedge", "negedge")[seed % 2])
    agrees_with_icarus(tmp_path, text, first_level=seed % 2)


@pytest.mark.parametrize("name", DESIGNS)
def test_designs(name, tmp_path):
    pytest.importorskip("pyosys")
    agrees_with_icarus(tmp_path, DESIGNS[name])


def clocked(body, after=""):
    pytest.importorskip("pyosys")
    return f"module m(input clk, a, b, output reg y); reg t;\n{body}\nendmodule {after}"


def test_the_first_of_two_resets_wins_and_an_unset_start_is_0():
    text = clocked("always @(posedge clk, posedge a, posedge b) if (a) y <= 1; else if (b) y <= 0;")
    rows = [[0, 0], [1, 1], [0, 0], [0, 1], [0, 0]]
    assert Machine(read_text(text, "verilog")).run(rows)[:, 0].tolist() == [0, 1, 1, 0, 0]


def test_an_x_is_the_register_s_dont_care():
    step = read_text(clocked("always @(posedge clk) y <= a ? b : 1'bx;"), "verilog")
    assert [signal is not None for signal in step.dont_cares] == [False, True]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("always @(posedge clk) t <= a; always @(posedge b) y <= t;", "several clocks"),
        ("always @(posedge clk) if (b) t <= a; always @(negedge clk) y <= t;", "the other edge"),
        ("always @(posedge clk) if (a) t <= ~t; always @(posedge t) y <= ~y;", "y has a derived clock"),
        ("always @* if (a) t = b; always @(posedge clk) y <= t;", "t is a latch"),
        ("always @(posedge clk) y <= a ? b : 1'bz;", "reaches the register y"),
        ("always @(posedge clk) t <= a; always @* y = t & clk;", "also read as a value"),
        (
            "reg r [0:1]; always @(posedge clk) r[a] <= b; always @(posedge a) r[b] <= 0; assign y = r[a];",
            "clocks",
        ),
    ],
)
def test_refusals(body, words):
    assert words in refusal(clocked(body), "verilog").message


STAGE = "module stage(input clk, d, output reg q); always @(posedge clk) q = d; endmodule"


@pytest.mark.parametrize(
    ("body", "racing"),
    [
        ("always @(posedge clk) t = a; always @(posedge clk) y <= t;", "t"),
        ("wire w = ~t; always @(posedge clk) t = a; always @(posedge clk) if (w) y <= b;", "t"),
        ("wire v, w; stage s(clk, a, v), u(clk, v, w); always @* y = w;", "q"),
        ("wire w; stage s(clk, a, w); always @* y = w;", ""),
        ("always @(posedge clk) begin y = t; t = a; end", ""),
        ("always @(posedge clk) t <= a; always @(posedge clk) y = t;", ""),
    ],
)
def test_blocking_assignments_that_race_are_a_doubt(body, racing):
    notes = read_text(clocked(body, STAGE), "verilog", top="m").notes
    assert [note.message.partition(" is set by = at")[0] for note in notes if note.is_doubt] == list(racing)
