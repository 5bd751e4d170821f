"""SystemVerilog that only `read_slang` reads, powers, and the cells of other tools."""

import subprocess
from pathlib import Path

import pytest

import nandnet
from nandnet.readers.folders import top_file
from tests.support import naive
from tests.support.judges import program
from tests.support.netlists import read_text, refusal
from tests.support.verilog import agrees_with_icarus

pytest.importorskip("pyosys")

CASES = Path(__file__).parents[2] / "cases" / "refused"
ONLY_SLANG = "function automatic logic same(logic p); return p; endfunction"


@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("package-enum.sv", "00010111"),
        ("package-header.sv", "00010111"),
        ("unused-carry.sv", "00010110"),
        ("func-return.sv", "0110"),
        ("local-init.sv", "0001"),
        ("dead-z.v", "10"),
        ("pow2.v", "0000 0001 0010 0000 0101"),
        ("logisim-export/verilog/circuit/main.v", "0001"),
        ("logisim-export", "0001"),
        ("vivado.v", "0110"),
        ("yosys-cells.v", "0001"),
    ],
)
def test_files_as_students_have_them(name, columns):
    circuit = nandnet.load(CASES / name if "." in name else top_file(CASES / name))
    assert (list(naive.columns(circuit).values()), circuit.notes) == (columns.split(), ())


def test_powers_agree_with_icarus(tmp_path):
    text = """module top(input [2:0] a, b, output [5:0] p, q, r, s, t, output [1:0] u);
        wire signed [2:0] c = a | 1, d = b;
        assign p = a ** b, q = c ** d, r = c ** 3, s = 3 ** a, t = 2 ** b, u = a ** 0; endmodule"""
    agrees_with_icarus(tmp_path / "top.v", text)


def test_the_cells_that_yosys_writes(tmp_path):
    (tmp_path / "a.v").write_text("""module top(input clk, r, e, input [2:0] a, output reg [2:0] p, q, s);
        always @(posedge clk, negedge r) if (!r) p <= 5; else if (e) p <= p + a;
        always @(posedge clk) if (r) q <= 2; else if (!e) q <= q * a - p;
        always @(posedge clk) s <= a < q ? p : s ^ a; endmodule""")
    script = "read_verilog a.v; synth; abc -g all; write_verilog -noexpr -noattr b.v"
    subprocess.run([program("yosys"), "-q", "-p", script], cwd=tmp_path, check=True)
    assert nandnet.verify(tmp_path / "a.v", tmp_path / "b.v")


def test_the_cells_that_vivado_writes(tmp_path):
    text = """module top(input clk, r, input [3:0] a, b, output [3:0] s, output c, q, y);
        wire [3:0] k; GND g(.G(low)); VCC v(.P(high)); BUFG buffer(.I(clk), .O(tick)); assign c = k[3];
        CARRY4 adder(.CO(k), .O(s), .CI(low), .CYINIT(low), .DI(a), .S(a ^ b));
        LUT3 #(.INIT(8'hCA)) pick(.O(y), .I0(a[0]), .I1(a[1]), .I2(r));
        FDPE #(.INIT(1'b0)) f(.Q(q), .C(tick), .CE(high), .D(y), .PRE(r)); endmodule"""
    meant = """module top(input clk, r, input [3:0] a, b, output [3:0] s, output c, output reg q, output y);
        assign {c, s} = a + b, y = a[r];
        always @(posedge clk, posedge r) if (r) q <= 1; else q <= y; endmodule"""
    assert nandnet.verify(read_text(text, "verilog"), read_text(meant, "verilog"))


def by_slang(body):
    return f"module m(input logic [1:0] sel, a, output logic [0:1] y);\n{ONLY_SLANG}\n{body}\nendmodule"


def test_slang_keeps_ports_and_dont_cares():
    circuit = read_text(by_slang("assign y = {sel[1] ? a[0] : 1'bx, same(a[1])};"), "verilog")
    assert (circuit.inputs, circuit.outputs) == (("sel[1]", "sel[0]", "a[1]", "a[0]"), ("y[0]", "y[1]"))
    assert (circuit.ascending, [at is not None for at in circuit.dont_cares]) == ({"y"}, [True, False])


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("always_comb if (sel) y = a;", "is a latch"),
        ("assign y = sel ? a : 'z;", "tri-state"),
        ("always_comb if (sel) y = a; else y = 'z;", "tri-state"),
        ("assign y = a; assign y = sel;", "driven twice"),
        ("assign y = a & typo;", "typo"),
        ("missing u(a, y);", "missing is not defined"),
    ],
)
def test_slang_s_refusals(body, words):
    error = refusal(by_slang(body), "verilog")
    assert words in error.message


@pytest.mark.parametrize(
    ("body", "doubt"),
    [
        ("always @(a) y = a ^ sel;", "sel is missing"),
        ("logic t; always_comb begin y = t; t = a[0]; end", "t is read before"),
        ("function logic f(logic p); return p & a[0]; endfunction assign y = f(sel[0]);", "a is read in a"),
        ("function logic f(logic p); return p & a[0]; endfunction always_comb y = f(sel[0]);", None),
        ("always_comb begin y[0] = a[0]; for (int i = 1; i < 2; i++) y[i] = y[i-1] ^ a[i]; end", None),
        ("logic t; always @(posedge a[0]) t = sel[0]; always @(posedge a[0]) y <= t;", "t is set by = at"),
    ],
)
def test_slang_s_doubts(body, doubt):
    notes = read_text(by_slang(body), "verilog").notes
    assert [note.message.startswith(doubt) for note in notes] == ([True] if doubt else [])


def test_slang_could_open_no_file_if_a_call_got_through(tmp_path, monkeypatch):
    monkeypatch.setattr("nandnet.readers.verilog.yosys.refuse_system_calls", lambda definition: None)
    (tmp_path / "bits").write_text("1\n0\n")
    body = f'logic r [0:1]; initial $readmemb("{tmp_path / "bits"}", r); assign y = r[a[0]];'
    assert "open" in refusal(by_slang(body), "verilog").message


def test_a_package_comes_from_a_file_beside(tmp_path):
    (tmp_path / "base.sv").write_text("package base; localparam ONE = 1; endpackage")
    (tmp_path / "kinds.sv").write_text("package p; typedef enum logic {NO, YES = base::ONE} t; endpackage")
    (tmp_path / "m.sv").write_text(
        "module m import p::*; (input t a, output y); assign y = a == NO; endmodule"
    )
    assert naive.columns(nandnet.load(tmp_path / "m.sv")) == {"y": "10"}
    with pytest.raises(nandnet.NandnetError, match="package"):
        nandnet.load(tmp_path / "m.sv", siblings=False)
