"""Rules for Yosys's `techmap`, for the cells on words that its own rules lack or get wrong."""

_HEAD = r"""
module \$OP #(parameter A_SIGNED = 0, B_SIGNED = 0, A_WIDTH = 1, B_WIDTH = 1, Y_WIDTH = 1)
    (input [A_WIDTH-1:0] A, input [B_WIDTH-1:0] B, output [Y_WIDTH-1:0] Y);
"""
# Yosys's own gates give some value for `a[i]` where i is out of range, and for `a / 0`. These give an x.
_SELECT = r"""
  wire [Y_WIDTH-1:0] value, is_inside;
  \$shift #(.A_SIGNED(0), .B_SIGNED(B_SIGNED), .A_WIDTH(A_WIDTH), .B_WIDTH(B_WIDTH), .Y_WIDTH(Y_WIDTH))
    select (.A(A), .B(B), .Y(value)), check (.A({A_WIDTH{1'b1}}), .B(B), .Y(is_inside));
  genvar i;
  for (i = 0; i < Y_WIDTH; i = i + 1) assign Y[i] = is_inside[i] ? value[i] : 1'bx;
endmodule
"""
_DIVISION = r"""
  wire [Y_WIDTH-1:0] value;
  \$OP #(.A_SIGNED(A_SIGNED), .B_SIGNED(B_SIGNED), .A_WIDTH(A_WIDTH), .B_WIDTH(B_WIDTH), .Y_WIDTH(Y_WIDTH))
    divide (.A(A), .B(B), .Y(value));
  assign Y = |B ? value : {Y_WIDTH{1'bx}};
endmodule
"""
_ELEMENT = r"""
module \$__inside #(parameter FIRST = 0, SIZE = 1, A_WIDTH = 1, Y_WIDTH = 1)
    (input [A_WIDTH-1:0] A, input [Y_WIDTH-1:0] D, output [Y_WIDTH-1:0] Y);
  assign Y = A - FIRST < SIZE ? D : {Y_WIDTH{1'bx}};
endmodule
"""
# Square and multiply, for as many bits of B as can be 1. A negative power is 0, but for a base of 1, -1 or 0.
_POWER = r"""
  localparam [B_WIDTH-1:0] CAN_BE_ONE = ~_TECHMAP_CONSTMSK_B_ | _TECHMAP_CONSTMSK_B_ & _TECHMAP_CONSTVAL_B_;
  localparam STEPS = $clog2({1'b0, CAN_BE_ONE} + 1'b1);
  genvar i;
  for (i = 0; i <= STEPS; i = i + 1) begin : step
    wire [Y_WIDTH-1:0] square, product;
    if (i == 0) assign square = {{Y_WIDTH{A_SIGNED && A[A_WIDTH-1]}}, A}, product = 1;
    else begin
      assign square = step[i-1].square * step[i-1].square;
      assign product = B[i-1] ? step[i-1].product * step[i-1].square : step[i-1].product;
    end
  end
  wire is_whole = !(B_SIGNED && B[B_WIDTH-1]) || A == 1'b1 || A_SIGNED && &A;
  assign Y = is_whole ? step[STEPS].product : |A ? {Y_WIDTH{1'b0}} : {Y_WIDTH{1'bx}};
endmodule
"""
_WITH_CONSTANTS = _HEAD.replace("= 1)", "= 1, _TECHMAP_CONSTMSK_B_ = 0, _TECHMAP_CONSTVAL_B_ = 0)")
_RULES = {
    "shiftx": _HEAD + _SELECT,
    "div": _HEAD + _DIVISION,
    "mod": _HEAD + _DIVISION,
    "pow": _WITH_CONSTANTS + _POWER,
}
RULES = _ELEMENT + "".join(rule.replace("$OP", f"${name}") for name, rule in _RULES.items())
