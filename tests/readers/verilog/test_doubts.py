"""Code that simulates otherwise than it synthesises gets a doubt, and ordinary code gets none."""

import pytest

from tests.support.netlists import read_text
from tests.support.verilog import BEHAVIOURAL

pytest.importorskip("pyosys")

GLOBAL = "function [3:0] f(input [3:0] x); f = x & b; endfunction"


def doubts(text):
    return [note for note in read_text(text, "verilog").notes if note.is_doubt]


def module(body):
    return f"module m(input [3:0] a, b, output reg [3:0] y); reg [3:0] t; integer i;\n{body}\nendmodule"


@pytest.mark.parametrize(
    ("body", "start"),
    [
        ("always @(a) y = a ^ b;", "b is missing"),
        ("always @(a | b) y = a;", "a is missing"),
        ("always @(a, b[0]) y = a ^ b[1];", "b is missing"),
        ("always @(a) if (b) y = a; else y = 0;", "b is missing"),
        ("wire [3:0] w = a & b; always @(a or b) y = w;", "w is missing"),
        ("always @(a or b) begin t <= a ^ b; y <= t; end", "t is missing"),
        ("task copy(output [3:0] o); o = b; endtask always @(a) copy(y);", "b is missing"),
        ("always_comb begin t <= a ^ b; y <= t; end", "t is read in the always_comb"),
        ("always @* begin y = t; t = a ^ b; end", "t is read before"),
        ("always @* begin if (a) t = b; y = t; t = a; end", "t is read before"),
        (
            "always @* begin y[3] = a[3]; for (i = 0; i < 3; i = i + 1) y[i] = y[i+1] ^ a[i]; end",
            "y is read before",
        ),
        ("always @* begin y <= a; y = b; end", "y is set by = after <="),
        (
            "wire [3:0] w [0:1]; assign w[0] = b, w[1] = ~b; always @* y = w[a];",
            "a can point past the end of w",
        ),
        ("always @* y = 1;", "y is never set"),
        ("always y = a;", "this always has no @"),
        (f"{GLOBAL} always @* y = f(a);", "b is read in a function"),
        (f"{GLOBAL} wire [3:0] w = f(a); always @* y = w;", "b is read in a function"),
        (
            "function f(input x); reg k; begin f = k; k = x; end endfunction always @* y = f(a);",
            "k is read before",
        ),
        ("always @* case (a) 4'b1xxx: y = 1; default: y = 0; endcase", "only a simulator"),
        ("always @* y = a === 4'bx;", "only a simulator"),
        ("always @* begin t = a ? b : 'bx; if (t) y = 1; else y = 0; end", "t may be x"),
        ("always @* case (a) // synopsys full_case\n0: y = 1; default: y = 0; endcase", "full_case"),
        ("always @* (* parallel_case *) case (a) 0: y = 1; default: y = 0; endcase", "parallel_case"),
        (
            "always @* begin y = a; /* synthesis translate_off */ y = b; /* synthesis translate_on */ end",
            "translate_off",
        ),
        ("`ifdef SYNTHESIS always @* y = a; `else always @* y = b; `endif", "SYNTHESIS"),
    ],
)
def test_doubted(body, start):
    [doubt] = doubts(module(body))
    assert doubt.message.startswith(start)
    assert doubt.position.line == 2


@pytest.mark.parametrize(
    "body",
    [
        "always @(a or b) begin t = a ^ b; y = t; y = ~y; end",
        "always @(a[0], a[1], a[2], a[3], b[0]) y = a + b[0];",
        "always @* begin t <= a ^ b; y <= t; end",
        "always @(a, b, t) begin t <= a ^ b; y <= t; end",
        "always @* if (a) y <= b; else y = 0;",
        "localparam K = 2; wire [3:0] k = 5; always @(a) y = a + K + k;",
        "reg [3:0] rom [0:1]; initial begin rom[0] = 1; rom[1] = 2; end always @(a) y = rom[a[0]];",
        "always @(a) begin y[3] = a[3]; for (i = 2; i >= 0; i = i - 1) y[i] = y[i+1] ^ a[i]; end",
        "always @(a) begin for (i = 0; i < 4; i = i + 1) if (i == 0) t = a[0]; else t = t + a[i]; y = t; end",
        "always @(a) begin y[0] = a[0]; for (i = 1; i < $clog2(16); i = i + 1) y[i] = y[i-1] ^ a[i]; end",
        "always @(a) for (i = 0; i < 4; i = i + 1) y[i] = i == 0 ? a[0] : y[i-1] ^ a[i];",
        "always @(a) begin y = 0; for (int j = 0; j < 4; j++) y += a[j]; for (int j=0; j < 2; j++) y++; end",
        "wire [3:0] w [0:1]; assign w[0] = b, w[1] = ~b; always @* y = w[a[0]];",
        "always @(a, b) begin y = 0; y[a[1:0]] = b[0]; end",
        "always @(a, b) begin case (a[0]) 0: t = b; 1: t = ~b; endcase t = t + 1; y = t; end",
        "genvar g; always @* y[0] = a[0]; for (g = 1; g < 4; g = g + 1) always @* y[g] = y[g-1] ^ a[g];",
        "function [3:0] f(input [3:0] b); reg [3:0] t; begin t = b; f = t; end endfunction\n"
        "always @(a) begin t = f(a); y = f(t); end",
        "function automatic [3:0] f(input [3:0] n); f = n < 2 ? 1 : n * f(n - 1); endfunction\n"
        "always @(a) y = a + f(3);",
        "task flip(input [3:0] x, output [3:0] o); o = ~x; endtask always @(a) begin flip(a, t); y = t; end",
        f"{GLOBAL} always_comb y = f(a);",
        f"{GLOBAL} always @(a, b) y = f(a);",
        "typedef enum logic [3:0] {P, Q} kind; always @(a) y = a == Q;",
        "always @* casex (a) 4'b1xxx: y = 1; 4'b01??: y = 2; default: y = 4'bx; endcase",
        'always @* y = a; `ifndef SYNTHESIS initial $display("y = %d;", 1); `endif // `ifdef SYNTHESIS',
        "always @* y = a; // no full_case here",
    ],
)
def test_not_doubted(body):
    assert not doubts(module(body))


@pytest.mark.parametrize("name", BEHAVIOURAL)
def test_designs_that_icarus_agrees_with_are_not_doubted(name):
    assert not doubts(BEHAVIOURAL[name])


def test_a_testbench_may_hide_from_synthesis():
    bench = "module tb; reg a;\n`ifdef SYNTHESIS initial a = 0; `endif endmodule"
    assert not doubts(f"{module('always @* y = a;')}\n// synthesis translate_off\n{bench}")
