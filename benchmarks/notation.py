"""How quickly .logic source, truth tables and files of rows are read.

Run: python -m benchmarks.notation
"""

from __future__ import annotations

import csv
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

import nandnet
from benchmarks.common import NANDNET, best_seconds, print_header, print_row, print_target, run_process
from nandnet.base.files import read_file
from nandnet.readers.examples import example_source
from nandnet.readers.rows import read_rows
from nandnet.reports.sheet import ChosenRows

SHAPES: dict[str, Callable[[int], str]] = {
    "nested brackets": lambda n: "(" * n + "a" + ")" * n,
    "nested gates": lambda n: "a & (b | (" * (n // 2) + "c" + "))" * (n // 2),
    "operands of one gate": lambda n: " ^ ".join(f"x{k}" for k in range(n)),
    "products": lambda n: " + ".join(["AB'"] * (n // 2)),
    "chained lines": lambda n: "".join(f"n{k + 1} = n{k} nand a\n" for k in range(n)),
}


def netlists(folder: Path) -> None:
    multiplier = nandnet.example("multiplier:64")
    network = nandnet.compile(multiplier, optimize=0)
    (folder / "multiplier128.logic").write_text(example_source("multiplier:128").text)
    multiplier.save(folder / "written_circuit.logic")
    network.to_circuit().save(folder / "written_nands.logic")
    network.save(folder / "written_network.logic")
    print_header("file", "gates", "seconds", "gates a second")
    rates = []
    for path in sorted(folder.glob("*.logic")):
        gates = len(nandnet.load(path).to_circuit().gates)
        seconds = best_seconds(lambda path=path: nandnet.load(path))
        rates.append(gates / seconds)
        print_row(path.name, gates, seconds, rates[-1])
    print_target("every netlist at 50,000 gates a second or more", min(rates), min(rates) >= 50_000)


def growth() -> None:
    print_header("shape", "seconds for 25,000", "seconds for 100,000", "ratio")
    ratios = []
    for name, shape in SHAPES.items():
        small, large = (best_seconds(lambda t=shape(n): nandnet.load(t), 2) for n in (25_000, 100_000))  # noqa: B008
        ratios.append(large / small)
        print_row(name, small, large, ratios[-1])
    print_target("4 times the size in at most 6 times the time", max(ratios), max(ratios) <= 6)


def tables(folder: Path) -> None:
    adder = nandnet.example("adder:8").truth_table()
    noise = np.asarray(adder)[:, :17].copy()
    noise[:, 16] = np.random.default_rng(0).integers(0, 2, len(noise))
    sheets = {
        "random, 1 output": ChosenRows(adder.inputs, ("y",), noise),
        "8-bit adder": adder,
        "8-bit multiplier": nandnet.example("multiplier:8").truth_table(),
    }
    print_header("table of 16 inputs", "gates", "seconds to load", "seconds for compile -O0")
    times = []
    for name, sheet in sheets.items():
        (path := folder / "table.csv").write_text("".join(sheet.as_csv()))
        times.append(run_process([*NANDNET, "compile", "-O0", path])[0])
        gates = nandnet.load(path).to_circuit().gate_count
        print_row(name, gates, best_seconds(lambda path=path: nandnet.load(path)), times[-1])
    print_target("a 16-input table compiles in 5 seconds", max(times), max(times) <= 5)


def rows(folder: Path) -> None:
    names = tuple(f"x{k}" for k in range(32))
    cells = np.random.default_rng(0).integers(0, 2, (1_000_000, len(names)), np.uint8)
    (path := folder / "rows.csv").write_text("".join(ChosenRows(names, (), cells).as_csv()))

    def with_csv_module() -> int:
        with path.open(newline="") as file:
            return sum(map(len, csv.reader(file)))

    print_header("a million rows of 32 columns", "seconds")
    print_row("nandnet", best_seconds(lambda: read_rows(read_file(path), names)))
    print_row("numpy.loadtxt", best_seconds(lambda: np.loadtxt(path, np.uint8, delimiter=",", skiprows=1)))
    print_row("csv.reader, splitting only", best_seconds(with_csv_module))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        netlists(Path(folder))
        growth()
        tables(Path(folder))
        rows(Path(folder))


if __name__ == "__main__":
    main()
