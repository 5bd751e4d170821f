"""Start-up, and `compile -O0` of large circuits with the check and saving. Each time is a whole process."""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path

from benchmarks.common import NANDNET, circuit_file, print_header, print_row, print_target, run_process

AND_COUNTS = {"sin": 5_416, "multiplier": 27_062, "div": 57_247, "hyp": 214_335}


def start_up() -> None:
    commands = ([sys.executable, "-c", "import numpy, lark"], [*NANDNET, "compile", "half_adder"])
    runs = [[run_process(command)[0] for command in commands] for _ in range(15)]
    libraries, ours = map(min, zip(*runs, strict=True))
    print(f"compile half_adder: {ours:.3f} s; importing NumPy and Lark: {libraries:.3f} s")
    print_target("at most 3x the imports", ours / libraries, ours <= 3 * libraries)


def large_circuits(saved: Path) -> None:
    print_header("compile -O0", "ANDs", "seconds", "MB", "microseconds an AND")
    for name, ands in AND_COUNTS.items():
        seconds, megabytes = run_process([*NANDNET, "compile", "-O0", circuit_file(name), "-o", saved])
        print_row(name, f"{ands:,}", seconds, megabytes, 1e6 * seconds / ands)
    print_target("hyp in about 5 s", seconds, seconds <= 5.5)
    print_target("hyp under 1,000 MB", megabytes, megabytes < 1000)


if __name__ == "__main__":
    start_up()
    with tempfile.TemporaryDirectory() as folder:
        large_circuits(Path(folder) / "net.json")
