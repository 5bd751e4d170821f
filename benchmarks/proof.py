"""`verify` beside ABC's `cec` and `&cec`, and marking a class. Arguments name other circuits to time.

Every time is that of a whole process, on both sides.
"""

from __future__ import annotations

import itertools
import math
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.common import NANDNET, abc, circuit_file, print_header, print_row, print_target, run_process

ISCAS_85 = ["c432", "c499", "c880", "c1355", "c1908", "c2670", "c3540", "c5315", "c6288", "c7552"]
CIRCUITS = [*ISCAS_85, "sin", "voter", "square", "sqrt", "multiplier", "log2", "div", "mem_ctrl"]
RECIPES = ["dc2; dc2", "dch; if -K 6; strash"]
ABC_IS_SLOW = 0.5  # seconds; below it, Python's start-up decides
ABC_PATIENCE = 60


def abc_seconds(first: Path, second: Path) -> float:
    """The faster of ABC's two checkers, or infinity if neither proves it in a minute."""
    best = math.inf
    for script in (f"read {first}; strash; &get; &cec {second}", f"cec -n {first} {second}"):
        start = time.perf_counter()
        try:
            if "Networks are equivalent" in abc(script, min(best, ABC_PATIENCE)):
                best = min(best, time.perf_counter() - start)
        except subprocess.TimeoutExpired:
            continue
    return best


def our_seconds(*arguments: object) -> float:
    return min(run_process([*NANDNET, *arguments])[0] for _ in range(2))


def rewritten(names: list[str], folder: Path) -> None:
    print_header("circuit", "against its", "ABC, s", "nandnet, s")
    ratios = [0.0]
    for name, recipe in itertools.product(names, RECIPES):
        original, other = circuit_file(name), folder / f"{name}.aig"
        abc(f"read {original}; strash; {recipe}; write_aiger {other}")
        peer, ours = abc_seconds(original, other), our_seconds("verify", original, other, "--by-position")
        print_row(name, recipe, peer, ours)
        if peer > ABC_IS_SLOW:
            ratios.append(ours / peer)
    print_target(f"level with ABC wherever it takes over {ABC_IS_SLOW} s", max(ratios), max(ratios) <= 1)


def tree_multiplier(bits: int) -> str:
    """A tree of adders as `.bench`, with ports in the order of c6288, whose top two bits are swapped."""
    lines = [f"INPUT({side}{bit})" for side in "ab" for bit in range(bits)]

    def gate(kind: str, *pins: str) -> str:
        lines.append(f"g{len(lines)} = {kind}({', '.join(pins)})")
        return f"g{len(lines) - 1}"

    columns: list[list[str]] = [[] for _ in range(2 * bits + 1)]
    for i in range(bits):
        for j in range(bits):
            columns[i + j].append(gate("AND", f"a{i}", f"b{j}"))
    for column, carries in itertools.pairwise(columns):
        while len(column) > 1:
            x, y, *third = (column.pop(0) for _ in range(min(3, len(column))))
            total, carry = gate("XOR", x, y), gate("AND", x, y)
            if third:
                total, carry = gate("XOR", total, *third), gate("OR", carry, gate("AND", total, *third))
            column.append(total)
            carries.append(carry)
    *low, second, top = (column[0] for column in columns[:-1])
    return "\n".join([*lines, *(f"OUTPUT({name})" for name in (*low, top, second)), ""])


def unlike_multipliers(folder: Path) -> None:
    tree = folder / "tree.bench"
    tree.write_text(tree_multiplier(16))
    abc(f"read {tree}; strash; write_aiger {folder}/tree.aig")
    peer = abc_seconds(circuit_file("c6288"), folder / "tree.aig")
    ours = our_seconds("verify", circuit_file("c6288"), tree, "--by-position")
    answer = f"no answer in {ABC_PATIENCE} s" if peer == math.inf else f"{peer:.1f} s"
    print(f"\nc6288 against a tree multiplier: {ours:.1f} s; ABC: {answer}")
    print_target(
        "2x ABC, or 20 s where it has no answer", ours, ours <= (20 if peer == math.inf else peer / 2)
    )


def hard_cases(folder: Path) -> None:
    by_position = ("verify", circuit_file("c499"), circuit_file("c1355"), "--by-position")
    seconds = our_seconds(*by_position)
    print_target("c499 equals c1355 in a few seconds", seconds, seconds < 3)
    source = subprocess.run(
        [*NANDNET, "examples", "adder:32"], capture_output=True, text=True, check=True
    ).stdout
    generator = random.Random(0)
    row = " & ".join(f"{generator.choice(['', '~'])}{side}[{bit}]" for side in "ab" for bit in range(32))
    (folder / "faulty.logic").write_text(
        source.replace("sum[9], c", "good, c") + f"sum[9] = good ^ ({row})\n"
    )
    start = time.perf_counter()
    status = subprocess.run(
        [*NANDNET, "verify", "adder:32", folder / "faulty.logic"], capture_output=True
    ).returncode
    seconds = time.perf_counter() - start
    print_target("a fault on one row of 2^64 is found in a few seconds", seconds, status == 1 and seconds < 3)


def a_class(folder: Path) -> None:
    generator = random.Random(0)
    files = []
    for student in range(200):
        carry = generator.choice(["(a & b) | (t & cin)", "(a & b) | (a & cin) | (b & cin)", "a & b", "a &"])
        files.append(folder / f"student{student}.logic")
        files[-1].write_text(f"inputs a, b, cin\nt = a ^ b\nsum = t ^ cin\ncout = {carry}\n")
    extra = our_seconds("grade", "full_adder", *files) - our_seconds("grade", "full_adder", files[0])
    print_target("200 submissions add at most a second to one", extra, extra <= 1)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        rewritten(sys.argv[1:] or CIRCUITS, folder)
        if not sys.argv[1:]:
            hard_cases(folder)
            a_class(folder)
            unlike_multipliers(folder)


if __name__ == "__main__":
    main()
