"""Runs Yosys on `design.v` in the current folder, and writes `gates.json`.

This is a script for a process of its own, because Yosys ends the process when it meets an error.
Its commands are fixed: the user's text reaches Yosys only as the contents of that file. While it works
on that text, the system lets it open no other.
"""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

TOP = "nandnet_top"
TOO_LARGE = 90  # an exit status
MAX_BYTES = 4 * 2**30

READ = "read_verilog -nopp -nodpi -nodisplay -noblackbox -defer -dump_ast1 -no_dump_ptr"
ELABORATE = f"hierarchy -check -top {TOP}; proc -noopt"
# The buffers make each `assign` a driver, so that `check` reports a net that has two.
CHECK = "chformal -remove; delete t:$print; insbuf; check; opt_clean"
# `-keepdc` leaves each x alone, for us to judge. ANDs and NOTs are mapped last, and never
# optimised, so that a NAND that the author wrote is still one.
TO_WORDS = (
    "memory_collect; memory_map; wreduce -keepdc t:$add t:$sub t:$mul t:$shiftx;"
    "techmap -max_iter 1 -map unknowns.v; opt_clean"
)
TO_GATES = (
    "techmap t:* t:$and t:$not %u %d;"
    "opt_expr -keepdc -mux_bool t:$_*; opt_merge -keepdc t:$_*; opt_expr -keepdc t:$_*;"
    "techmap; opt_clean; write_json gates.json"
)
# Yosys's own gates give some value for `a[i]` where i is out of range, and for `a / 0`. These give an x.
SELECT = r"""
module \$shiftx #(parameter A_SIGNED = 0, B_SIGNED = 0, A_WIDTH = 1, B_WIDTH = 1, Y_WIDTH = 1)
    (input [A_WIDTH-1:0] A, input [B_WIDTH-1:0] B, output [Y_WIDTH-1:0] Y);
  wire [Y_WIDTH-1:0] value, is_inside;
  \$shift #(.A_SIGNED(0), .B_SIGNED(B_SIGNED), .A_WIDTH(A_WIDTH), .B_WIDTH(B_WIDTH), .Y_WIDTH(Y_WIDTH))
    select (.A(A), .B(B), .Y(value)), check (.A({A_WIDTH{1'b1}}), .B(B), .Y(is_inside));
  genvar i;
  for (i = 0; i < Y_WIDTH; i = i + 1) assign Y[i] = is_inside[i] ? value[i] : 1'bx;
endmodule
"""
DIVISION = r"""
module \$OP #(parameter A_SIGNED = 0, B_SIGNED = 0, A_WIDTH = 1, B_WIDTH = 1, Y_WIDTH = 1)
    (input [A_WIDTH-1:0] A, input [B_WIDTH-1:0] B, output [Y_WIDTH-1:0] Y);
  wire [Y_WIDTH-1:0] value;
  \$OP #(.A_SIGNED(A_SIGNED), .B_SIGNED(B_SIGNED), .A_WIDTH(A_WIDTH), .B_WIDTH(B_WIDTH), .Y_WIDTH(Y_WIDTH))
    divide (.A(A), .B(B), .Y(value));
  assign Y = |B ? value : {Y_WIDTH{1'bx}};
endmodule
"""
UNKNOWNS = SELECT + DIVISION.replace("OP", "div") + DIVISION.replace("OP", "mod")
SHIFTS = ("$shl", "$shr", "$sshl", "$sshr", "$shift")
QUADRATIC = ("$mul", "$div", "$mod", "$pow", "$divfloor", "$modfloor")


def least_gates(modules: dict[str, Any]) -> int:
    """About how many gates the word-wide cells and memories will become."""
    total = 0
    for module in modules.values():
        total += sum(memory["width"] * memory["size"] for memory in module.get("memories", {}).values())
        for cell in module["cells"].values():
            widths = [len(bits) for bits in cell["connections"].values()] or [0]
            total += widths[0] * widths[1] if cell["type"] in QUADRATIC else max(widths)
    return total


def guard_shifts(design: Any, yosys: Any) -> None:
    """Yosys's shifters drop an x that they can see, so hide it behind two NOTs."""
    for module in design.selected_modules():
        for cell in module.selected_cells():
            for pin in ("\\A", "\\B") if cell.type.str() in SHIFTS else ():
                bits, name = cell.getPort(pin), f"${cell.name.str()}{pin}"
                if any(not bit.is_wire() and bit.data == yosys.State.Sx for bit in bits.to_sigbit_vector()):
                    cell.setPort(pin, module.Not(f"{name}$2", module.Not(f"{name}$1", bits)))


@contextmanager
def open_files_at_most(more: int) -> Iterator[None]:
    import resource  # Windows has neither this nor pyosys, but imports this file

    first_free = os.dup(0)
    os.close(first_free)
    usual = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (first_free + more, usual[1]))
    yield
    resource.setrlimit(resource.RLIMIT_NOFILE, usual)


def guard_arrays(design: Any, yosys: Any) -> None:
    """Yosys cuts an array's index to the bits that it needs. Give an x outside the array instead."""
    for module in design.selected_modules():
        arrays = {array.name.str(): array for array in module.selected_memories()}
        for cell in module.selected_cells():
            if cell.type.str() == "$memrd":
                array = arrays[cell.getParam("\\MEMID").decode_string()]
                index, result = cell.getPort("\\ADDR"), cell.getPort("\\DATA")
                first, size = (yosys.SigSpec(yosys.Const(n, 32)) for n in (array.start_offset, array.size))
                new = (f"${cell.name.str()}${part}" for part in range(4))
                is_inside = module.Lt(next(new), module.Sub(next(new), index, first), size)
                value = yosys.SigSpec(module.addWire(next(new), array.width))
                cell.setPort("\\DATA", value)
                module.addMux(next(new), yosys.SigSpec(yosys.State.Sx, array.width), value, is_inside, result)


def main(language: str, max_gates: str) -> None:
    from pyosys import libyosys

    if sys.platform == "linux":
        import resource

        _, hard = resource.getrlimit(resource.RLIMIT_AS)
        resource.setrlimit(resource.RLIMIT_AS, (MAX_BYTES if hard < 0 else min(MAX_BYTES, hard), hard))
    design = libyosys.Design()

    def run(script: str) -> None:
        for command in script.split(";"):
            libyosys.run_pass(command, design)

    with open_files_at_most(1):
        run(f"{READ} {'-sv' if language == 'sv' else ''} design.v")
    with open_files_at_most(0):
        run(ELABORATE)
    run("write_json words.json")
    if least_gates(json.loads(Path("words.json").read_bytes())["modules"]) > int(max_gates):
        sys.exit(TOO_LARGE)
    guard_arrays(design, libyosys)
    Path("unknowns.v").write_text(UNKNOWNS, encoding="utf-8")
    run(f"{CHECK}; {TO_WORDS}")
    guard_shifts(design, libyosys)
    run(TO_GATES)


if __name__ == "__main__":
    main(*sys.argv[1:])
