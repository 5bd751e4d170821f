"""The basic cells that Yosys's and Vivado's netlists use and do not define."""

from __future__ import annotations

# For each cell: its inputs, its output, and the output's value.
_GATES = {
    r"\$_BUF_": ("A", "Y", "A"),
    r"\$_NOT_": ("A", "Y", "~A"),
    r"\$_AND_": ("A, B", "Y", "A & B"),
    r"\$_NAND_": ("A, B", "Y", "~(A & B)"),
    r"\$_OR_": ("A, B", "Y", "A | B"),
    r"\$_NOR_": ("A, B", "Y", "~(A | B)"),
    r"\$_XOR_": ("A, B", "Y", "A ^ B"),
    r"\$_XNOR_": ("A, B", "Y", "~(A ^ B)"),
    r"\$_ANDNOT_": ("A, B", "Y", "A & ~B"),
    r"\$_ORNOT_": ("A, B", "Y", "A | ~B"),
    r"\$_MUX_": ("A, B, S", "Y", "S ? B : A"),
    r"\$_NMUX_": ("A, B, S", "Y", "~(S ? B : A)"),
    r"\$_AOI3_": ("A, B, C", "Y", "~(A & B | C)"),
    r"\$_OAI3_": ("A, B, C", "Y", "~((A | B) & C)"),
    r"\$_AOI4_": ("A, B, C, D", "Y", "~(A & B | C & D)"),
    r"\$_OAI4_": ("A, B, C, D", "Y", "~((A | B) & (C | D))"),
    **dict.fromkeys(("BUF", "BUFG", "IBUF", "OBUF"), ("I", "O", "I")),
    "INV": ("I", "O", "~I"),
    **dict.fromkeys(("MUXF7", "MUXF8"), ("I0, I1, S", "O", "S ? I1 : I0")),
}
_EDGES = {"P": "posedge", "N": "negedge"}
_LEVELS = {"P": "", "N": "!"}


def _flip_flop(pins: str, edges: str, body: str, parameters: str = "", start: str = "0") -> str:
    return f"{parameters}(Q, {pins}); input {pins}; output Q; reg Q = {start}; always @({edges}) {body};"


def _yosys_flip_flops() -> dict[str, str]:
    """A name spells the levels of the clock and the reset, the reset's value, and the enable's level."""
    cells = {}
    for clock, edge in _EDGES.items():
        enables = {"": ("", "", "Q <= D")} | {e: ("E", ", E", f"if ({_LEVELS[e]}E) Q <= D") for e in "PN"}
        for enable, (suffix, pin, load) in enables.items():
            cells[rf"\$_DFF{suffix}_{clock}{enable}_"] = _flip_flop(f"C, D{pin}", f"{edge} C", load)
            for reset, value in ("P0", "P1", "N0", "N1"):
                name, pins = f"DFF{suffix}_{clock}{reset}{value}{enable}_", f"C, D, R{pin}"
                body = f"if ({_LEVELS[reset]}R) Q <= {value}; else {load}"
                cells[rf"\$_{name}"] = _flip_flop(pins, f"{edge} C, {_EDGES[reset]} R", body)
                cells[rf"\$_S{name}"] = _flip_flop(pins, f"{edge} C", body)
    return cells


def _vivado_cells() -> dict[str, str]:
    cells = {
        "GND": "(output G); assign G = 1'b0;",
        "VCC": "(output P); assign P = 1'b1;",
        "CARRY4": "(output [3:0] CO, O, input CI, CYINIT, input [3:0] DI, S);"
        " wire [3:0] carry = {CO[2:0], CI | CYINIT}; assign O = S ^ carry, CO = S & carry | ~S & DI;",
    }
    for size in range(1, 7):
        pins = [f"I{pin}" for pin in range(size)]
        head = f"#(parameter [{2**size - 1}:0] INIT = 0) (output O, input {', '.join(pins)});"
        cells[f"LUT{size}"] = f"{head} assign O = INIT[{{{', '.join(reversed(pins))}}}];"
    for name, pin, value in (("FDRE", "R", 0), ("FDSE", "S", 1), ("FDCE", "CLR", 0), ("FDPE", "PRE", 1)):
        edges = f"posedge C, posedge {pin}" if name in ("FDCE", "FDPE") else "posedge C"
        body = f"if ({pin}) Q <= {value}; else if (CE) Q <= D"
        cells[name] = _flip_flop(f"C, CE, D, {pin}", edges, body, f"#(parameter INIT = {value}) ", "INIT")
    return cells


_CELLS = {
    name: f"(output {y}, input {pins}); assign {y} = {value};" for name, (pins, y, value) in _GATES.items()
}
_CELLS |= _yosys_flip_flops() | _vivado_cells()


def vendor_cell(name: str) -> str | None:
    """The Verilog of the cell with this name, if there is one."""
    spelled = f"\\{name}" if name.startswith("$") else name
    return f"module {spelled} {_CELLS[spelled]} endmodule" if spelled in _CELLS else None
