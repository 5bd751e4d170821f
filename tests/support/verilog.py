"""Verilog designs, written and random, and their comparison with Icarus."""

import nandnet
from tests.support import naive
from tests.support.netlists import connections_by_name, icarus_outputs

STRUCTURAL = {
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


def agrees_with_icarus(path, text):
    path.write_text(text)
    circuit = nandnet.load(path)
    rows = naive.all_rows(len(circuit.inputs))
    judged = icarus_outputs(path, "top", connections_by_name(circuit), rows, len(circuit.outputs))
    for row, expected, actual in zip(rows, judged, circuit.evaluate(rows).tolist(), strict=True):
        wrong = [name for name, a, b in zip(circuit.outputs, expected, actual, strict=True) if a != b]
        assert not wrong, (row, wrong, text)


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


BEHAVIOURAL = {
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
