"""Reading and writing netlists, beside ABC and Yosys.

    python -m benchmarks.netlists [LARGEST_GATE_COUNT]

Our times are for `nandnet.load` and `save` in this process. The peers' times are for a whole process,
less the time that it takes to start. All are processor times. The first table has one seeded random graph
of NANDs in each form, and the second has public circuits.
"""

from __future__ import annotations

import random
import resource
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import nandnet
from benchmarks.common import abc, best_seconds, corpus, print_header, print_row, print_target, run_process
from nandnet.ir.circuit import Gate, Kind

PORTS = 64  # inputs, and as many outputs
SMALL = 100_000
GATES_PER_SECOND = 50_000
LINEAR_SLACK = 2  # a million gates no longer fit the processor's caches
YOSYS_READERS = {".v": "read_verilog", ".blif": "read_blif", ".aig": "read_aiger", ".aag": "read_aiger"}
ABC_READS = ("bench", "blif", "aig", "Verilog gates", "Verilog assigns", "pla")
TIMES_ABC = 4
PUBLIC = ("epfl/hyp.aig", "epfl/div.aig", "iscas85/c7552.bench", "epfl/sin.blif", "epfl/sin.v")
WRITTEN_BY_ABC = {  # from EPFL's div, since the corpus has no large netlist in text
    "div.bench": "short_names; write_bench -l",
    "div.blif": "write_blif",
    "div.v": "write_verilog",
    "div-luts.blif": "if -K 6; write_blif",
}


def random_nands(size: int) -> nandnet.Circuit:
    """Each gate is in the chain that leads to one of the outputs, so that no reader can skip any."""
    rng = random.Random(0)
    gates = tuple(
        Gate(Kind.NAND, (signal - PORTS, rng.randrange(max(0, signal - 5000), signal)))
        for signal in range(PORTS, PORTS + size)
    )
    inputs, outputs = (tuple(f"{letter}{k}" for k in range(PORTS)) for letter in "xy")
    return nandnet.Circuit(inputs, outputs, tuple(range(size, size + PORTS)), gates)


def verilog(circuit: nandnet.Circuit, statement: str, cell: str = "") -> str:
    wires = [f"n{k}" for k in range(len(circuit.gates) - PORTS)]
    names = [*circuit.inputs, *wires, *circuit.outputs]
    inputs, outputs = ", ".join(circuit.inputs), ", ".join(circuit.outputs)
    lines = [f"module top({inputs}, {outputs});", f"input {inputs};", f"output {outputs};"]
    lines += [f"wire {name};" for name in wires]
    for name, gate in zip(names[PORTS:], circuit.gates, strict=True):
        lines.append(statement.format(y=name, a=names[gate.operands[0]], b=names[gate.operands[1]]))
    return "\n".join([*lines, "endmodule", cell])


def pla(size: int) -> str:
    """One gate for each cube, of about eight literals."""
    rng = random.Random(0)
    cubes = (f"{''.join(rng.choices('01--', k=16))} 1{rng.getrandbits(3):03b}\n" for _ in range(size))
    return f".i 16\n.o 4\n{''.join(cubes)}.e\n"


CELL = "module cell2(input a, b, output y); nand (y, a, b); endmodule\n"
WRITTEN = {"bench": ".bench", "blif": ".blif", "aig": ".aig", "aag": ".aag", "Verilog gates": ".v"}
TYPED: dict[str, tuple[str, Callable[[nandnet.Circuit], str]]] = {
    "Verilog assigns": (".v", lambda circuit: verilog(circuit, "assign {y} = ~({a} & {b});")),
    "Verilog instances": (
        ".v",
        lambda circuit: verilog(circuit, "cell2 g{y} (.a({a}), .b({b}), .y({y}));", CELL),
    ),
    "pla": (".pla", lambda circuit: pla(len(circuit.gates))),
}


def cpu_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """Of this process and those that it starts."""

    def clock() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    return best_seconds(work, repeats, clock)


def our_rates(circuit: nandnet.Circuit, form: str, folder: Path) -> tuple[Path, float, float | str]:
    """The file, and the gates a second that we read and write."""
    size = len(circuit.gates)
    repeats = 2 if size <= SMALL else 1
    path = folder / f"net{WRITTEN.get(form) or TYPED[form][0]}"
    writing: float | str = "-"
    if form in WRITTEN:
        writing = size / cpu_seconds(lambda: circuit.save(path), repeats)
    else:
        path.write_text(TYPED[form][1](circuit))
    return path, size / cpu_seconds(lambda: nandnet.load(path), repeats), writing


def peer_rates(path: Path, form: str, size: int) -> list[float | str]:
    def rate(run: Callable[[str], object], script: str) -> float:
        return size / (cpu_seconds(lambda: run(script), 2) - cpu_seconds(lambda: run("echo off")))

    yosys, reader = shutil.which("yosys"), YOSYS_READERS.get(path.suffix)
    return [
        rate(abc, f"read {path}") if form in ABC_READS else "-",
        rate(lambda script: run_process([yosys, "-qp", script]), f"{reader} {path}")
        if yosys and reader
        else "-",
    ]


def times_abc(path: Path) -> float:
    """Print a row of the second table. ABC reads a small file many times, to outweigh its start."""
    reads = 1 + 1_000_000 // path.stat().st_size
    theirs = (cpu_seconds(lambda: abc(f"read {path};" * reads)) - cpu_seconds(lambda: abc("echo"))) / reads
    ours = cpu_seconds(lambda: nandnet.load(path))
    print_row(path.name, f"{len(nandnet.load(path).gates):,}", 1000 * ours, 1000 * theirs, ours / theirs)
    return ours / theirs


def public_circuits(folder: Path) -> None:
    print_header("file", "gates", "our ms", "ABC's ms", "times ABC")
    paths = [Path(shutil.copy(corpus() / name, folder)) for name in PUBLIC]
    for name, script in WRITTEN_BY_ABC.items():
        paths.append(folder / name)
        abc(f"read {folder / 'div.aig'}; {script} {paths[-1]}")
    worst = max(map(times_abc, paths))
    print_target(
        f"each public circuit is read within {TIMES_ABC} times ABC's time", worst, worst <= TIMES_ABC
    )


def main(largest: int) -> None:
    small = min(SMALL, largest // 10)
    circuits = random_nands(small), random_nands(largest)
    print("Gates a second.")
    sizes = f"{small:,}", f"{largest:,}"
    print_header(
        "form",
        *(f"{verb} {size}" for verb in ("read", "write") for size in sizes),
        "ABC reads",
        "Yosys reads",
    )
    slowest, growth, behind = float("inf"), 0.0, 0.0
    with tempfile.TemporaryDirectory() as folder:
        for form in [*WRITTEN, *TYPED]:
            path, read_small, write_small = our_rates(circuits[0], form, Path(folder))
            peers = peer_rates(path, form, small)
            _, read_large, write_large = our_rates(circuits[1], form, Path(folder))
            print_row(form, read_small, read_large, write_small, write_large, *peers)
            slowest, growth = min(slowest, read_small, read_large), max(growth, read_small / read_large)
            if isinstance(peers[0], float):
                behind = max(behind, peers[0] / read_small)
    print()
    print_target(f"each form is read within {TIMES_ABC} times ABC's time", behind, behind <= TIMES_ABC)
    print_target(
        f"the slowest reader does {GATES_PER_SECOND:,} gates a second", slowest, slowest >= GATES_PER_SECOND
    )
    print_target(
        f"a gate costs at most {LINEAR_SLACK}x as much at {largest:,} gates", growth, growth <= LINEAR_SLACK
    )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
    with tempfile.TemporaryDirectory() as folder:
        public_circuits(Path(folder))
