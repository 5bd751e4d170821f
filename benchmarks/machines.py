"""Running and proving circuits with state, beside ABC and Icarus: python -m benchmarks.machines"""

from __future__ import annotations

import re
import subprocess
import tempfile
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import numpy as np

import nandnet
from benchmarks.common import (
    NANDNET,
    abc,
    best_seconds,
    corpus,
    print_header,
    print_row,
    print_target,
    run_process,
)

BATCH_TICKS, BATCH_WORDS = 256, 1 << 13
ABC_FRAMES, ABC_WORDS = 4000, 512  # of 32 rows
LONG_TICKS, ICARUS_TICKS = 5_000_000, 50_000


def batches(file: Path, folder: Path) -> tuple[float, float]:
    """Million ticks a second, over all the sequences."""
    machine = nandnet.compile(file, optimize=0)
    abc(f"read {file}; strash; zero; write_aiger {folder}/m.aig")
    report = abc(f"&r {folder}/m.aig; &sim -F {ABC_FRAMES} -W {ABC_WORDS}")
    theirs = ABC_FRAMES * ABC_WORDS * 32 / float(re.findall(r"Time = +([\d.]+) sec", report)[-1])
    shape = BATCH_TICKS, len(machine.inputs), BATCH_WORDS
    words = np.random.default_rng(0).integers(0, 2**64, shape, dtype=np.uint64)
    ours = (
        64
        * BATCH_TICKS
        * BATCH_WORDS
        / best_seconds(partial(machine.run_packed, words, machine.run_packed(words)), repeats=8)
    )
    return theirs / 1e6, ours / 1e6


def one_sequence(file: Path, folder: Path) -> tuple[float, float]:
    """Thousand ticks a second. Ours includes compiling the loop; Icarus's leaves its compiler out."""
    nandnet.load(file).save(folder / "m.v")
    machine = nandnet.compile(file, optimize=0)
    pins = ", ".join(f"x[{at}]" for at in range(len(machine.inputs))) + "," * len(machine.outputs)
    (folder / "bench.v").write_text(
        f"module bench; reg clk = 0; reg [63:0] x; m m(clk, {pins});\n"
        f"initial repeat ({ICARUS_TICKS}) begin\n"
        "x = {$random, $random}; #1 clk = 1; #1 clk = 0; end endmodule\n"
    )
    subprocess.run(["iverilog", "-o", "image", "bench.v", "m.v"], cwd=folder, check=True)
    theirs = ICARUS_TICKS / run_process(["vvp", folder / "image"])[0]
    rows = np.random.default_rng(0).integers(0, 2, (LONG_TICKS, len(machine.inputs)), dtype=np.uint8)
    return theirs / 1e3, LONG_TICKS / best_seconds(partial(machine.run, rows), repeats=1) / 1e3


def proof(file: Path, folder: Path, recipe: str) -> tuple[float, float]:
    """Seconds for a whole process, which must find the two equivalent."""
    abc(f"read {file}; strash; zero; {recipe}; write_blif {folder}/other.blif")
    theirs = best_seconds(partial(abc, f"dsec {file} {folder}/other.blif"), repeats=1)
    return theirs, run_process([*NANDNET, "verify", file, folder / "other.blif"])[0]


def main() -> None:
    files = sorted((corpus() / "iscas89").glob("*.bench"), key=lambda file: file.stat().st_size)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for measure, peer, target in ((batches, "ABC's &sim", 8), (one_sequence, "Icarus", 20)):
            print_header(measure.__name__, peer, "nandnet", "ratio")
            ratios = []
            for file in files:
                theirs, ours = measure(file, folder)
                ratios.append(ours / theirs)
                print_row(file.stem, theirs, ours, ratios[-1])
            print_target(f"{target} times {peer}", mean := geometric_mean(ratios), mean >= target)
        print_header("proof", "against", "dsec", "nandnet")
        excess = []
        for file in files:
            for recipe in ("scorr; dc2", "dretime"):
                theirs, ours = proof(file, folder, recipe)
                excess.append(ours - 3 * theirs)
                print_row(file.stem, recipe, theirs, ours)
        print_target("at most 1 s over 3 times dsec", max(excess), max(excess) <= 1)


if __name__ == "__main__":
    main()
