"""Reading Logisim drawings: what the reader adds to start-up, and whether time is linear in the wires."""

from __future__ import annotations

import tempfile
from functools import partial
from pathlib import Path

import nandnet
from benchmarks.common import (
    NANDNET,
    best_seconds,
    corpus,
    print_header,
    print_row,
    print_target,
    run_process,
)
from tests.support.logisim import drawing, output, part, wire


def start_up() -> None:
    sources = ("full_adder", corpus() / "logisim/a/full_adder.circ")
    runs = [[run_process([*NANDNET, "table", source])[0] for source in sources] for _ in range(7)]
    built_in, drawn = map(min, zip(*runs, strict=True))
    print_target("a drawn full adder adds under 0.4 s", drawn - built_in, drawn - built_in < 0.4)


def chain_of_nands(wires: int) -> str:
    """Each gate reads the one before it, and a rail that runs the whole length."""
    contents = [part("Pin", 0, 100, label="a"), part("Pin", 0, 200, label="b"), output(20 * wires, 100)]
    for x in range(0, 20 * wires, 100):
        contents += [part("NAND Gate", x + 100, 100), wire(x, 100, x, 80), wire(x, 80, x + 40, 80)]
        contents += [
            wire(x, 200, x + 40, 200),
            wire(x + 40, 200, x + 100, 200),
            wire(x + 40, 200, x + 40, 120),
        ]
    return drawing(*contents)


def scaling(path: Path) -> None:
    print_header("wires", "seconds", "microseconds a wire")
    each = []
    for wires in (1_000, 10_000):
        path.write_text(chain_of_nands(wires))
        seconds = best_seconds(partial(nandnet.load, path))
        each.append(1e6 * seconds / wires)
        print_row(f"{wires:,}", seconds, each[-1])
    print_target(
        "a wire costs at most 1.5x as much among 10,000", each[1] / each[0], each[1] <= 1.5 * each[0]
    )


if __name__ == "__main__":
    start_up()
    with tempfile.TemporaryDirectory() as folder:
        scaling(Path(folder) / "chain.circ")
