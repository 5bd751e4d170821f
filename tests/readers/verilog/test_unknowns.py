"""An x is a don't-care, on the rows where Icarus prints one. Latches and z stay refused."""

import random
import subprocess
from importlib.util import find_spec

import pytest

from tests.support import naive
from tests.support.judges import program
from tests.support.netlists import read_text, refusal

needs_yosys = pytest.mark.skipif(not find_spec("pyosys"), reason="needs pyosys")


def module(body, width=2):
    return f"module top(input [1:0] a, b, output [{width - 1}:0] y);\n{body}\nendmodule\n"


def agrees_with_icarus(text, folder):
    columns = list(naive.columns(read_text(text, "verilog")).values())
    bench = f"""module judge; integer i; wire [{len(columns) - 1}:0] y; top t(i[3:2], i[1:0], y);
        initial for (i = 0; i < 16; i = i + 1) #1 $display("%b", y); endmodule"""
    (folder / "d.v").write_text(text + bench)
    subprocess.run([program("iverilog"), "-g2012", "d.v"], cwd=folder, check=True)
    rows = subprocess.check_output([program("vvp"), "a.out"], cwd=folder, text=True).replace("x", "-").split()
    assert columns == ["".join(column) for column in zip(*rows, strict=True)]


@pytest.mark.parametrize("extra", ["", pytest.param("genvar unused;", marks=needs_yosys)])
@pytest.mark.parametrize("seed", range(3))
def test_random_expressions_with_x(seed, extra, tmp_path):
    rng = random.Random(seed)

    def expression(depth):
        if depth == 0:
            return rng.choice(["a[0]", "a[1]", "b[0]", "b[1]", "1'bx"])
        form = rng.choice(
            ["({} & {})", "({} | {})", "~({} & {})", "~({} | {})", "({} ^ {})", "({} ? {} : {})"]
        )
        return form.format(*(expression(rng.randrange(depth)) for _ in range(3)))

    body = "".join(f"assign y[{k}] = {expression(3)};\n" for k in range(60))
    agrees_with_icarus(module(body + extra, 60), tmp_path)


def test_the_rows_that_a_primitive_leaves_out(tmp_path):
    primitive = "primitive p(y, a, b); output y; input a, b; table 1 1 : 1; 0 ? : 0; endtable endprimitive\n"
    agrees_with_icarus(primitive + module("p (y[0], a[0], b[0]); p (y[1], a[1], b[1]);"), tmp_path)


@needs_yosys
@pytest.mark.parametrize(
    "body",
    [
        "assign y = a / b;",
        "assign y = a % b;",
        "assign y = {a[0], 1'bx, b} >> a;",
        "assign y = 2'b11 << {1'b0, a[0] & 1'bx} & 2'b01;",
        "wire [3:0] t = 4'b1x0x; assign y = {t[a], t[b]};",
        "assign y = $signed(a) / $signed(b);",
        "assign y = b == 0 ? 3 : a / b;",
        "assign y = a / 2'd0 & b;",
        "assign y = {a[b], b[a]};",
        "reg [1:0] r; assign y = r; always @* case (a) 0: r = b; 1: r = 2'b1x; default: r = 'bx; endcase",
        "reg [1:0] r; assign y = r; always @* begin r = 'bx; if (a > b) r = a; end",
        "reg [1:0] m [0:1]; initial begin m[0] = 1; m[1] = 2; end assign y = m[a];",
        "reg [1:0] m [1:2]; initial begin m[1] = 1; m[2] = 2; end assign y = m[a + b + 0];",
        "reg [1:0] m [0:3]; initial begin m[0] = 1; m[2] = 2; end assign y = m[a];",
        "wire [1:0] m [0:2]; assign m[0] = b, m[1] = ~b, m[2] = 1; assign y = m[a];",
    ],
)
def test_behaviour_with_x(body, tmp_path):
    agrees_with_icarus(module(body), tmp_path)


def test_an_x_that_no_row_reaches_leaves_no_dont_cares():
    assert not read_text(module("assign y = a == a ? b : 2'bx;"), "verilog").dont_cares


@needs_yosys
@pytest.mark.parametrize(
    ("body", "words", "line"),
    [
        (
            "reg r, s; assign y = {r, 1'bx};\nalways @* if (b) s = a;\nalways @* if (a) r = b;",
            "y[1] is a latch",
            4,
        ),
        ("reg r; assign y = r;\nalways @* case (a)\n0: r = b;\ndefault: r = 1'bz;\nendcase", "tri-state", 5),
        ("assign y[0] = a + b;\nassign y[1] = 1'bz;", "tri-state", 3),
        ("assign y[0] = a + b;", "undriven", 1),
    ],
)
def test_what_is_not_an_x_is_refused(body, words, line):
    error = refusal(module(body), "verilog")
    assert words in error.message
    assert error.position.line == line
