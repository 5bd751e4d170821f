"""How long figures take, beside plain `dot` on the same networks: python -m benchmarks.drawing"""

from __future__ import annotations

import math
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import graphviz

import nandnet
from benchmarks.common import (
    NANDNET,
    best_seconds,
    circuit_file,
    print_header,
    print_row,
    print_target,
    run_process,
)
from nandnet.ir.objective import Basis


def plain_dot(network: nandnet.Network) -> str:
    """What one would write without nandnet: circles, labelled edges, and `dot` to place them."""
    graph = graphviz.Digraph(graph_attr={"rankdir": "LR"}, node_attr={"shape": "circle"})
    for signal, neuron in enumerate(network.neurons, len(network.inputs)):
        graph.node(str(signal), str(neuron.bias))
        for source, weight in neuron.edges:
            graph.edge(str(source), str(signal), str(weight))
    return str(graph.source)


def dot_seconds(network: nandnet.Network, folder: Path, most: int = 20) -> float | str:
    source = folder / "plain.dot"
    source.write_text(plain_dot(network), encoding="utf-8")
    script = "import sys, pygraphviz; pygraphviz.AGraph(sys.argv[1]).draw(format='svg', prog='dot')"
    try:
        work = partial(
            subprocess.run, [sys.executable, "-c", script, source], capture_output=True, timeout=most
        )
        return best_seconds(work, repeats=1)
    except subprocess.TimeoutExpired:
        return f"over {most}"


def command_seconds(*arguments: object, repeats: int = 1) -> float:
    return min(run_process([*NANDNET, *arguments])[0] for _ in range(repeats))


def start_up(folder: Path) -> None:
    print_header("Command", "Seconds")
    compiling = command_seconds("compile", "full_adder", repeats=7)
    print_row("compile full_adder", compiling)
    seconds = {}
    for command, name in ("draw", "f.svg"), ("draw", "f.png"), ("lesson", "f.html"):
        seconds[name] = command_seconds(command, "full_adder", "-o", folder / name, repeats=7)
        print_row(f"{command} full_adder -o {name}", seconds[name])
    # The best of two runs leaves out the one time that the optimiser compiles itself.
    searched, as_written = (
        command_seconds("draw", circuit_file("c432"), *options, "-o", folder / "c432.svg", repeats=2)
        for options in ([], ["-O0"])
    )
    print_row("draw c432.bench -o c432.svg", searched)
    print_row("draw c432.bench -O0 -o c432.svg", as_written)
    print()
    added = seconds["f.svg"] - compiling
    print_target("a full adder's SVG adds at most 0.3 s to compiling it", added, added <= 0.3)
    print_target("c432 draws in at most 5 s, with the search for fewer neurons", searched, searched <= 5)
    print_target("c432 draws in at most 5 s at -O0", as_written, as_written <= 5)


def classroom() -> None:
    print_header("In one process", "Seconds")
    for source in ("full_adder", "decoder:2", "multiplier:2", "adder:4", "comparator:8"):
        for basis in ("nand", "threshold"):
            print_row(
                f"draw {source} --basis {basis}", best_seconds(partial(drawn, source, basis), repeats=2)
            )
    print()


def drawn(source: str, basis: Basis) -> bytes:
    return nandnet.draw(source, basis=basis).render("svg")


def growth(folder: Path) -> None:
    print_header("Circuit at -O0", "Neurons", "draw (s)", "Peak MB", "Plain dot (s)")
    names = ["adder4", "seven_segment", "comparator:16", "c432", "c880", "c1355", "c1908", "multiplier:9"]
    points = []
    for name in names:
        network = nandnet.compile(circuit_file(name) if name[1].isdigit() else name, optimize=0)
        network.save(folder / "network.json")
        seconds, megabytes = run_process([*NANDNET, "draw", folder / "network.json", "-o", folder / "n.svg"])
        print_row(name, len(network.neurons), seconds, megabytes, dot_seconds(network, folder))
        if name[1].isdigit():
            points.append((len(network.neurons), seconds))
    print()
    (few, quick), (many, slow) = min(points), max(points)
    exponent = math.log(slow / quick) / math.log(many / few)
    print_target(f"time grows at most as size^1.5 from {few} to {many} neurons", exponent, exponent <= 1.5)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        start_up(Path(folder))
        classroom()
        growth(Path(folder))


if __name__ == "__main__":
    main()
