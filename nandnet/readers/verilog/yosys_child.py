"""Runs Yosys on `design.v` in the current folder, and writes `gates.json`.

This is a script for a process of its own, because Yosys ends the process when it meets an error.
Its commands are fixed: the user's text reaches Yosys only as the contents of that file.
"""

import json
import sys
from pathlib import Path
from typing import Any

TOP = "nandnet_top"
TOO_LARGE = 90  # an exit status
MAX_BYTES = 4 * 2**30

READ = "read_verilog -nopp -nodpi -nodisplay -noblackbox -defer"
ELABORATE = f"hierarchy -check -top {TOP}; proc -noopt; write_json words.json"
# The buffers make each `assign` a driver, so that `check` reports a net that has two.
CHECK = "chformal -remove; delete t:$print; insbuf; check; opt_clean"
# `-keepdc` leaves each x alone, for us to judge. ANDs and NOTs are mapped last, and never
# optimised, so that a NAND that the author wrote is still one.
TO_GATES = (
    "memory_collect; memory_map; wreduce -keepdc t:$add t:$sub t:$mul t:$shiftx; techmap -map selects.v;"
    "techmap t:* t:$and t:$not %u %d;"
    "opt_expr -keepdc -mux_bool t:$_*; opt_merge -keepdc t:$_*; opt_expr -keepdc t:$_*;"
    "techmap; opt_clean; write_json gates.json"
)
# Yosys's own gates for `a[i]` repeat some bit of a where i is out of range. These give an x there.
SELECTS = r"""
module \$shiftx #(parameter A_SIGNED = 0, B_SIGNED = 0, A_WIDTH = 1, B_WIDTH = 1, Y_WIDTH = 1)
    (input [A_WIDTH-1:0] A, input [B_WIDTH-1:0] B, output [Y_WIDTH-1:0] Y);
  wire [Y_WIDTH-1:0] value, is_inside;
  \$shift #(.A_SIGNED(0), .B_SIGNED(B_SIGNED), .A_WIDTH(A_WIDTH), .B_WIDTH(B_WIDTH), .Y_WIDTH(Y_WIDTH))
    select (.A(A), .B(B), .Y(value)), check (.A({A_WIDTH{1'b1}}), .B(B), .Y(is_inside));
  genvar i;
  for (i = 0; i < Y_WIDTH; i = i + 1) assign Y[i] = is_inside[i] ? value[i] : 1'bx;
endmodule
"""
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

    run(f"{READ} {'-sv' if language == 'sv' else ''} design.v; {ELABORATE}")
    if least_gates(json.loads(Path("words.json").read_bytes())["modules"]) > int(max_gates):
        sys.exit(TOO_LARGE)
    Path("selects.v").write_text(SELECTS, encoding="utf-8")
    run(f"{CHECK}; {TO_GATES}")


if __name__ == "__main__":
    main(*sys.argv[1:])
