"""Netlists as students write them. Icarus judges every row, and Yosys is never called."""

import random
import string

import pytest

import nandnet
from tests.support import naive
from tests.support.netlists import connections_by_name, icarus_outputs, read_text

DESIGNS = {
    "old ports and a testbench": """
        `timescale 1ns / 1ps
        // module commented_out(a);
        module half(s, c, a, b); input a, b; output s, c; /* two gates */
          xor #2 g1(s, a, b); and #(1,2) (c, a, b);
        endmodule
        module top(cout, sum, a, b, cin);
          input a; input b, cin; output sum, cout; wire s1, c1, c2;
          half h1(s1, c1, a, b), h2(.a(s1), .b(cin), .c(c2), .s(sum));
          or (cout, c1, c2);
        endmodule
        module tb; reg a, b, c; wire s, k; top dut(k, s, a, b, c);
          initial begin $display("endmodule // /* `oops"); #10 a = 1'bz; $finish; end
          always @(posedge a) b = ~b;
        endmodule""",
    "vectors each way": """
        module top(input [0:3] a, input wire [5:4] b, c, output [7:4] y, output [0:1] z, output [0:0] w);
          assign y = a, z = b ^ c; assign w = a[1'b0] & b[3'h4];
        endmodule""",
    "selects and concatenations": """
        module top(input [5:0] a, input [0:2] b, output [3:0] y, output p, q, output [1:0] r, s);
          assign {y[1:0], p, {q, y[3:2]}} = {a[2 +: 2], b[1:2], a[5 -: 2]};
          assign r = b[0 +: 2], s = b[2 -: 2] | a[2*2-1:3-1];
        endmodule""",
    "a carry chain that feeds its own vector": """
        module top(input [2:0] a, b, input cin, output [2:0] s, output cout);
          wire [3:0] c; wire [2:0] p = a ^ b, g = a & b;
          assign c = {g | p & c[2:0], cin};
          assign s = p ^ c[2:0]; assign cout = c[3];
        endmodule""",
    "widths": """
        module top(input p, input [1:0] a, output [1:0] u, v, w, x, output [39:0] big, output e, f);
          assign u = ~p, v = !p, w = ~^a, x = ~(^a), big = ~0 ^ a;
          assign e = ~a == 1, f = ~a == 2'd1;
        endmodule""",
    "instance arrays": """
        module pair(input [1:0] a, input e, output y); assign y = e & a[1] & ~a[0]; endmodule
        module top(input [3:0] a, input e, output [3:0] n, m, output [0:1] y);
          nand g[3:0] (n, a, e); not i[0:3] (m, a);
          pair p[0:1] (.a(a), .e(e), .y(y));
        endmodule""",
    "open ports and constants": """
        module fa(input a, b, c, unused, output s, k); assign s = a ^ b ^ c, k = a&b | c&(a^b); endmodule
        module top(input a, b, output x, y, z);
          supply1 vdd; supply0 gnd;
          fa f0(a, b, 1'b1, , x, ); fa f1(.a(a), .b(~b), .c(0), .s(), .k(y)); fa f2(a, vdd, gnd, b, z, );
        endmodule""",
    "ports of other widths": """
        module inner(input [2:0] a, output [1:0] y); assign y = {a[2] | a[1], ~a[0]}; endmodule
        module top(input [3:0] a, output [2:0] wide, output narrow, output [1:0] z);
          inner i(a, wide), j(a[1:0], narrow), k(~a[0], z);
        endmodule""",
    "bare numbers on a wide port": """
        module high(input [39:0] i, output [1:0] o); assign o = i[39:38]; endmodule
        module top(input a, output [1:0] p, q, r, s);
          high h(~0, p), i(~0 ^ a, q), j(~1 & ~2, r), k(~'b0, s);
        endmodule""",
    "a macro's parameter inside other names": """
        `define F(a) (a & a$1)
        `define F$2 ~
        module top(input b, c, output y);
          wire a$1 = b, c$1 = ~b; assign y = `F$2 `F(c);
        endmodule""",
    "macros": """
        `define AND and #50
        `define W 3 // the width
        `define MAJ(a, b, c) ((a) & (b) | \\
                              (c) & ((a) | (b)))
        `default_nettype none
        module top(input wire [`W-1:0] a, output wire y, z, k);
          `AND g(y, a[0], a[1]);
        `ifdef MISSING
          `ifndef W this is not read `else nor this `endif
        `elsif W
          assign z = `MAJ(a[0], &{a[1], a[2]}, `MAJ(a[1], ~a[2], 1'b1));
        `else
          assign z = 0;
        `endif
          assign k = a == `W'b101;
        endmodule""",
    "attributes, delays and escaped names": """
        (* top = 1, src = "a*)b" *) module top(input \\a , input \\b+c , output y, \\wire , z, t);
          parameter delay = 5; (* keep *) wire \\v[0] ; wire [1:0] v; wire g[0:1];
          assign #delay \\v[0]  = a & \\b+c ;
          assign v = {a, ~a}; assign g[0] = v[0], g[1] = \\v[0] ;
          xnor (strong0, strong1) #delay (y, g[0], g[1], a & ~\\b+c );
          buf (\\wire , z, v[1]); not n(t, for$if);
          nor (for$if, a, \\b+c , 1'b0);
          specify (a => y) = 1; endspecify
        endmodule""",
    "a primitive": """
        primitive choose(y, s, a, b); output y; input s, a, b;
          table 1 1 ? : 1; 1 0 ? : 0;  // comment
                0?1:1; 0 b 0 : 0; x 1 1 : 1;
          endtable
        endprimitive
        module top(input [2:0] a, output y); choose #3 (y, a[0], a[1], a[2]); endmodule""",
    "an x that no row reaches": """
        module top(input [1:0] s, input [3:0] d, output y);
          assign y = s == 0 ? d[0] : s == 2'b01 ? d[1] : (s === 2'h2) ? d[2] : s != 3 ? 1'bx : d[3];
        endmodule""",
    "vectors bit by bit, and statements that only look so": """
        module top(input [2:0] a, input [0:2] b, input s, output [2:0] p, q, r, t, u, w, output [0:5] z);
          wire [5:3] k, m; wire[0:0] one;
          assign k = ~(a & b); assign m = k ^~ a | ~b; assign one = a[1:1] ~^ b[0:0];
          assign z[0:2] = m; assign z[3:4] = k[4:3] ^ b[0:1]; assign z[5] = one;
          assign p = a & &b; assign q = a && b; assign r = ~^a; assign t = a ? b : k;
          assign u = ~a[1:0] ^ b; assign w = a ^ s;
        endmodule""",
    "SystemVerilog's spelling": """
        module top(input logic a, b, output logic [1:0] y);
          logic t; assign t = a && !b || b ^~ a; assign y = {2{t}};
        endmodule : top""",
}


@pytest.fixture(autouse=True)
def without_yosys(monkeypatch):
    monkeypatch.setattr("nandnet.readers.verilog.yosys.is_installed", lambda: False)


def agrees_with_icarus(path, text):
    path.write_text(text)
    circuit = nandnet.load(path)
    rows = naive.all_rows(len(circuit.inputs))
    judged = icarus_outputs(path, "top", connections_by_name(circuit), rows, len(circuit.outputs))
    for row, expected, actual in zip(rows, judged, circuit.evaluate(rows).tolist(), strict=True):
        wrong = [name for name, a, b in zip(circuit.outputs, expected, actual, strict=True) if a != b]
        assert not wrong, (row, wrong, text)


@pytest.mark.parametrize("name", DESIGNS)
def test_agrees_with_icarus(name, tmp_path):
    agrees_with_icarus(tmp_path / "design.v", DESIGNS[name])


def random_expression(rng, depth, sized=False):
    """Mostly without brackets, so that precedence is tested too."""

    def inner(sized=sized):
        return random_expression(rng, depth - 1, sized)

    if depth == 0:
        width = rng.randint(1, 5)
        signals = ["a", "b", "c", "p", "a[2]", "a[1:0]", "b[1]", "b[0:1]", "c[4]"] * 2
        numbers = [
            f"{width}'{base}{rng.getrandbits(width):{form}}" for base, form in ("bb", "dd", "hx", "oo")
        ]
        return rng.choice(signals + numbers + ([] if sized else ["0", "1", "5", "'b10"]))
    match rng.randrange(9):
        case 0 | 1:
            return f"{rng.choice(['~'] * 5 + ['!', '&', '|', '^', '~&', '~|', '~^', '^~'])}({inner()})"
        case 2:
            return f"({inner(False)} ? {inner()} : {inner()})"
        case 3:
            parts = f"{{{inner(True)}, {inner(True)}}}"
            return rng.choice([parts, f"{{{rng.randint(1, 3)}{parts}}}"])
        case 4:
            return f"({inner()})"
    return f"{inner()} {rng.choice(['&', '|', '^'] * 3 + ['~^', '^~', '&&', '||', '==', '!='])} {inner()}"


def random_module(rng):
    ports = "".join(f", output [{rng.choice([0, 0, 1, 2, 4, 7, 34])}:0] y{k}" for k in range(60))
    body = "".join(f"assign y{k} = {random_expression(rng, rng.randint(1, 4))};\n" for k in range(60))
    header = f"module top(input [2:0] a, input [0:1] b, input [4:3] c, input p{ports});\n"
    return f"{header}{body}endmodule\n"


@pytest.mark.parametrize("seed", range(6))
def test_random_expressions_agree_with_icarus(seed, tmp_path):
    agrees_with_icarus(tmp_path / "design.v", random_module(random.Random(seed)))


@pytest.mark.parametrize("seed", range(2))
def test_random_single_bit_assigns_agree_with_icarus(seed, tmp_path):
    rng = random.Random(seed)

    def expression(depth):
        if depth == 0:
            return rng.choice(["", "~", "!"]) + rng.choice(["a", "\\b ", "v[0]", "v[01]"])
        form = rng.choice(["{} & {}", "{}|{}", "{} ^ {}", "~({} & {})", "({}) || {}", "({} ? {} : {})"])
        return form.format(*(expression(rng.randrange(depth)) for _ in range(3)))

    ports = "".join(f", output y{k}" for k in range(80))
    body = "".join(f"assign y{k} = {expression(rng.randrange(4))};\n" for k in range(80))
    agrees_with_icarus(tmp_path / "d.v", f"module top(input a, b, input [1:0] v{ports});\n{body}endmodule\n")


def test_ports_are_in_the_header_s_order_with_the_left_index_first():
    text = "module m(y, b, a); input [0:1] a; input [3:2] b; output [1:0] y; assign y = a & b; endmodule"
    circuit = read_text(text, "verilog")
    assert (circuit.inputs, circuit.outputs) == (("b[3]", "b[2]", "a[0]", "a[1]"), ("y[1]", "y[0]"))


@pytest.mark.parametrize(
    ("body", "gates"),
    [
        ("nand (t, a, b); nand g(u, t, t), h(y, u, 1'b1);", 3),
        ("assign t = ~(a & b); assign y = !(t && ~(a & t));", 3),
        ("wire t = ~&{a, b}; assign y = ~t;", 2),
        ("assign y = ~(~(a & b));", 2),
        ("supply1 vdd; supply0 gnd; wire high = vdd; nand (t, a, high); nand2 g(t, 1'b1, y);", 2),
        ("nand2 g(.a(a), .b(b), .y(t)); nand2 h(t, t, y); nand (unused, a, a);", 3),
    ],
)
def test_nands_are_kept_gate_for_gate(body, gates):
    cell = "module nand2(input a, b, output y); assign y = ~(a & b); endmodule\n"
    circuit = read_text(f"{cell}module m(input a, b, output y); {body} endmodule", "verilog", top="m")
    assert circuit.is_nand_only
    assert circuit.gate_count == len(nandnet.compile(circuit).neurons) == gates


def test_a_port_of_another_width_is_reported_once():
    inner = "module all(input [1:0] a, output y); assign y = &a; endmodule\n"
    text = inner + "module m(input a, output y, z); all i(a, y), j(a, z); endmodule"
    [note] = read_text(text, "verilog").notes
    assert (note.message, note.is_doubt) == ("the port a of all has 2 bits, but is joined to 1", False)


@pytest.mark.parametrize("mark", [*string.punctuation, "//", "/*", "(*", "specify", "endspecify"])
def test_escaped_names_may_hold_anything(mark):
    a, b, t = f"\\{mark} ", f"\\a{mark}b ", f"\\t{mark} "
    text = f"""`define NOT(x) ~x
        module \\inv{mark} (input {a}, output y); assign y = `NOT({a}); endmodule // endspecify
        module m(input {a}, {b}, output y, z); parameter \\p{mark} = 1; wire {t}; wire \\u{mark} = {b};
        and ({t}, {a}, \\u{mark} ); \\inv{mark} \\i{mark} ({t}, y); assign z = {a} ^ {b}; endmodule"""
    circuit = read_text(text, "verilog")
    assert circuit.inputs == (mark, f"a{mark}b")
    assert naive.columns(circuit) == {"y": "1110", "z": "0110"}


def test_names_and_block_paths_are_kept():
    circuit = read_text(DESIGNS["old ports and a testbench"], "verilog")
    assert {(gate.name, gate.block) for gate in circuit.gates} == {
        *(("s1", ("h1",)), ("c1", ("h1",)), ("sum", ("h2",)), ("c2", ("h2",)), ("cout", ()))
    }


def test_deep_brackets_and_wide_gates():
    size = 100_000
    deep = f"module m(input a, output y); assign y = {'(' * size}a & 1'b1{')' * size}; endmodule"
    assert naive.columns(read_text(deep, "verilog")) == {"y": "01"}
    wide = read_text(f"module m(input a, output y); nand (y{', a' * size}); endmodule", "verilog")
    assert len(wide.gates[0].operands) == size
