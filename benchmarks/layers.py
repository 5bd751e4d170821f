"""Layers and dense parameters under `--basis threshold --layered --minimize depth`.

    python -m benchmarks.layers [NAME ...]

Each circuit is compiled as written, and as a flat NAND netlist with meaningless names and shuffled ports.
ABC judges logic that this file derives from the saved weights. It cannot match sums that add many
operands in another order, and is then listed as undecided.
"""

from __future__ import annotations

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import nandnet
from benchmarks.common import abc, print_header, print_row, print_target
from tests.support.arithmetic import disguised, sha256_round
from tests.support.judges import as_diagram, blif_from_saved_weights

ABC_SECONDS = 30


class Case(NamedTuple):
    source: Callable[[], nandnet.Circuit]
    layers: int | None = None  # the targets
    parameters: int | None = None


def words(function: Callable[..., Any], **widths: int) -> Callable[[], nandnet.Circuit]:
    return lambda: nandnet.from_function(function, **widths)


def built_in(name: str, *targets: int) -> dict[str, Case]:
    return {name: Case(partial(nandnet.load, name), *targets)}


CASES = {
    **built_in("parity:64", 2),
    "count:32": Case(words(lambda x: x.bit_count(), x=32), 2),
    **built_in("adder:8", 2),
    **built_in("comparator:8", 2),
    "(a+b)%113": Case(words(lambda a, b: (a + b) % 113, a=7, b=7), 2),
    **built_in("adder:32", 3, 22_134),
    **built_in("multiplier:8", 6),
    "sha256-round": Case(words(sha256_round, **dict.fromkeys("abcdefghkw", 32)), 7, 3_600_000),
    **built_in("adder:64"),
    **built_in("comparator:32"),
    **built_in("multiplier:12"),
    **built_in("multiplier:16", 6),
    "subtractor:32": Case(words(lambda a, b: (a - b) % 2**32, a=32, b=32)),
    "majority:51": Case(words(lambda x: x.bit_count() > 25, x=51)),
    "sum:4x8": Case(words(lambda a, b, c, d: a + b + c + d, **dict.fromkeys("abcd", 8))),
    "sum:4x32": Case(words(lambda a, b, c, d: a + b + c + d, **dict.fromkeys("abcd", 32))),
}


def abc_verdict(circuit: nandnet.Circuit, network: nandnet.Network, folder: Path) -> str:
    nandnet.compile(circuit, optimize=0).save(folder / "source.bench")
    network.save(folder / "saved.json")
    blif = blif_from_saved_weights(folder / "saved.json", folder / "saved.blif", as_diagram)
    files = f"{folder / 'source.bench'} {blif}"
    # Decision diagrams settle functions of one sum, on which SAT is slow.
    for script in (f"miter -n {files}; collapse -B 300000; strash; iprove", f"cec -n -C 1000000 {files}"):
        with suppress(subprocess.TimeoutExpired):
            report = abc(script, timeout=ABC_SECONDS)
            if "UNSATISFIABLE" in report or "Networks are equivalent" in report:
                return "confirmed"
            if "SATISFIABLE" in report or "NOT EQUIVALENT" in report:
                sys.exit(f"ABC found a difference:\n{report}")
    return "undecided"


def measured(name: str, circuit: nandnet.Circuit, folder: Path) -> tuple[int, int, bool]:
    start = time.process_time()
    network = nandnet.compile(circuit, basis="threshold", layered=True, minimize="depth")
    seconds = time.process_time() - start
    widths = [len(network.inputs), *(len(layer.bias) for layer in network.layers())]
    parameters = sum((before + 1) * after for before, after in pairwise(widths))
    fanin = max(len(neuron.edges) for neuron in network.neurons)
    verdicts = network.check.status, abc_verdict(circuit, network, folder)
    print_row(name, network.depth, len(network.neurons), f"{parameters:,}", fanin, *verdicts, seconds)
    return network.depth, parameters, network.check.status == "equivalent"


def main() -> None:
    if not set(sys.argv[1:]) <= set(CASES):
        sys.exit(f"{__doc__}\nThe names are {', '.join(CASES)}.")
    print_header("circuit", "layers", "neurons", "parameters", "fan-in", "check", "ABC", "CPU seconds")
    worst = {}
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or CASES:
            circuit = CASES[name].source()
            spellings = {name: circuit, f"{name}, flat": disguised(circuit)}
            results = [measured(*each, Path(folder)) for each in spellings.items()]
            layers, parameters, proved = zip(*results, strict=True)
            worst[name] = max(layers), max(parameters), all(proved)
    print()
    for name, (layers, parameters, is_proved) in worst.items():
        if most := CASES[name].layers:
            print_target(f"{name} proved in at most {most} layers", layers, is_proved and layers <= most)
        if most := CASES[name].parameters:
            print_target(f"{name} in at most {most:,} parameters", parameters, parameters <= most)


if __name__ == "__main__":
    main()
