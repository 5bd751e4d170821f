"""Neurons in the threshold basis, against ABC's threshold mapping.

    python -m benchmarks.threshold [classroom] [iscas] [control] [epfl] [within] [shallowest]

The first three run by default. ABC judges every result, on logic that this file derives from the saved
weights. The baseline is Debian's berkeley-abc, the build for which the mapping recipe was worked out.
"""

from __future__ import annotations

import random
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

import nandnet
from benchmarks.common import (
    NANDNET,
    abc,
    circuit_file,
    corpus,
    print_header,
    print_row,
    print_target,
    run_process,
)
from tests.support.judges import as_diagram, blif_from_saved_weights

ABC_SECONDS = 90
RECIPE = "fraig; &get; &synch2; &if -n -K 6; dsd_filter -t; dsd_filter -i; &get; &synch2; &if -k -K 6; &put"
# The recipe's counts that the targets were set against. A rerun differs from them by up to a tenth.
ISCAS = {
    "c432": 65,
    "c499": 291,
    "c880": 170,
    "c1355": 288,
    "c1908": 207,
    "c2670": 347,
    "c3540": 464,
    "c5315": 739,
    "c6288": 1430,
    "c7552": 897,
}
EPFL = ("adder", "bar", "cavlc", "ctrl", "dec", "i2c", "int2float", "max", "priority", "router")
# The recipe's neurons and depth on the corpus's own files.
DEPTHS = {
    "c432": (72, 9),
    "c499": (284, 8),
    "c880": (177, 6),
    "c1355": (274, 8),
    "c1908": (247, 11),
    "c2670": (344, 8),
    "c3540": (511, 13),
    "c5315": (752, 10),
    "c6288": (1454, 29),
    "c7552": (970, 10),
    "adder": (779, 52),
    "bar": (1804, 5),
    "cavlc": (253, 5),
    "ctrl": (50, 2),
    "dec": (287, 2),
    "i2c": (471, 4),
    "int2float": (89, 4),
    "max": (1309, 47),
    "priority": (283, 18),
    "router": (78, 6),
}
PUBLISHED = {"c6288": 1102, "c7552": 713}  # Lee et al., TLCollapseVerify, with fan-in up to 14
CLASSROOM = {"xor": 2, "half_adder": 2, "full_adder": 2, "adder:4": 8, "adder:16": 32, "parity:8": 4}


class Result(NamedTuple):
    neurons: int
    depth: int
    fanin: int
    weight: int
    seconds: float


def compiled(source: Path, saved: Path, *options: object) -> Result:
    """Compile in a process of its own, and have ABC confirm the saved weights."""
    seconds, _ = run_process([*NANDNET, "compile", source, "--basis", "threshold", *options, "-o", saved])
    blif = saved.with_suffix(".blif")
    blif_from_saved_weights(saved, blif, as_diagram)
    try:
        report = abc(f"cec -n -C 1000000 -T 600 {source} {blif}", timeout=ABC_SECONDS)
    except subprocess.TimeoutExpired:
        print(f"ABC gave no answer on {source.name} in {ABC_SECONDS} seconds")
    else:
        if "Networks are equivalent" not in report:
            sys.exit(f"ABC did not confirm {source}:\n{report}")
    network = nandnet.load(saved)
    fanin = max(len(neuron.edges) for neuron in network.neurons)
    weight = max(abs(weight) for neuron in network.neurons for _, weight in neuron.edges)
    return Result(len(network.neurons), network.depth, fanin, weight, seconds)


def abc_threshold(source: Path, folder: Path) -> int:
    """The nodes with two or more inputs in ABC's mapping. Its inverters and constants are not counted."""
    program = shutil.which("berkeley-abc") or sys.exit("the baseline needs Debian's berkeley-abc")
    mapped = folder / "mapped.blif"
    mapped.unlink(missing_ok=True)
    copy = shutil.copy(source, folder / f"copy{source.suffix}")  # ABC may write beside its input
    script = f"read {copy}; {RECIPE}; write_blif {mapped}"
    subprocess.run([program, "-q", script], capture_output=True, check=True, cwd=folder)
    lines = mapped.read_text().replace("\\\n", " ").partition(".exdc")[0].splitlines()
    return sum(line.startswith(".names") and len(line.split()) > 3 for line in lines)


def compare(title: str, sources: list[Path], folder: Path) -> tuple[float, dict[str, Result]]:
    """Print a table, and return the geometric mean of the ratios to ABC with each circuit's result."""
    print_header(
        title, "ABC", "neurons", "ratio", "depth", "fan-in", "weight", "at fan-in 6", "ratio", "seconds"
    )
    results, ratios, narrow_ratios = {}, [], []
    for source in sources:
        baseline = ISCAS.get(source.stem) or abc_threshold(source, folder)
        with ThreadPoolExecutor() as pool:
            other = pool.submit(compiled, source, folder / "narrow.json", "--max-fanin", 6)
            wide = results[source.stem] = compiled(source, folder / "wide.json")
        narrow = other.result().neurons
        ratios.append(wide.neurons / baseline)
        narrow_ratios.append(narrow / baseline)
        print_row(
            source.stem,
            baseline,
            wide.neurons,
            ratios[-1],
            *wide[1:4],
            narrow,
            narrow_ratios[-1],
            wide.seconds,
        )
    mean = geometric_mean(ratios)
    print_row("geometric mean", "", "", mean, "", "", "", "", geometric_mean(narrow_ratios), "")
    print()
    return mean, results


def classroom(folder: Path) -> None:
    generator = random.Random(0)
    cases = {name: (nandnet.load(name), most) for name, most in CLASSROOM.items()}
    cases["8-bit comparison"] = (
        nandnet.load(_step([sign << bit for bit in range(8) for sign in (1, -1)], 0)),
        1,
    )
    for number in range(3):
        weights = [generator.randint(-99, 99) for _ in range(8)]
        cases[f"random threshold function {number + 1}"] = nandnet.load(_step(weights, -sum(weights) // 2)), 1
    print_header("from NANDs", "neurons", "depth", "fan-in", "weight")
    excess = []
    for name, (circuit, most) in cases.items():
        nandnet.compile(circuit, optimize=0).save(folder / "source.bench")
        result = compiled(folder / "source.bench", folder / "wide.json")
        print_row(name, *result[:4])
        excess.append(result.neurons > most)
    print()
    print_target("classroom circuits above their counts, none", sum(excess), not any(excess))


def _step(weights: list[int], bias: int) -> str:
    return f"y = step({bias} {' '.join(f'{weight:+}*x{at}' for at, weight in enumerate(weights))})"


def iscas(folder: Path) -> None:
    mean, results = compare("ISCAS-85", list(map(circuit_file, ISCAS)), folder)
    print_target("ISCAS-85 at most 0.65 of ABC", mean, mean <= 0.65)
    print_target("ISCAS-85 at most 0.50 of ABC", mean, mean <= 0.5)
    for name, published in PUBLISHED.items():
        print_target(f"{name} below {published:,}", results[name].neurons, results[name].neurons < published)
    slowest = max(result.seconds for result in results.values())
    print_target("about 10 seconds each at -O1, taken as at most 12", slowest, slowest <= 12)


def control(folder: Path) -> None:
    """The combinational BLIF files. ABC's recipe ignores don't-cares, so both sides go without them."""
    sources = []
    for path in sorted((corpus() / "blif").glob("*.blif")):
        text = path.read_text()
        if not any(word in text for word in (".latch", ".gate", ".subckt")):
            sources.append(folder / path.name)
            sources[-1].write_text(text.partition(".exdc")[0])
    mean, _ = compare("BLIF", sources, folder)
    print_target("control logic at most 0.75 of ABC", mean, mean <= 0.75)


def epfl(folder: Path) -> None:
    compare("EPFL", list(map(circuit_file, EPFL)), folder)


@cache
def default_seconds(name: str, folder: Path) -> float:
    command = [*NANDNET, "compile", circuit_file(name), "--basis", "threshold", "-o", folder / "wide.json"]
    return run_process(command)[0]


def against_depths(title: str, options: Callable[[int], tuple[object, ...]], folder: Path) -> list[float]:
    """Print a table, and return the geometric means of the ratios to ABC in neurons and in depth."""
    print_header(title, "ABC", "neurons", "ratio", "ABC's depth", "depth", "ratio", "seconds", "default's")
    ratios, slowest = [], 0.0
    for name, (neurons, depth) in DEPTHS.items():
        result = compiled(circuit_file(name), folder / "shallow.json", *options(depth))
        larger, deeper = result.neurons / neurons, result.depth / depth
        ratios.append((larger, deeper))
        times = result.seconds, default_seconds(name, folder)
        slowest = max(slowest, times[0] / times[1])
        print_row(name, neurons, result.neurons, larger, depth, result.depth, deeper, *times)
    means = [geometric_mean(column) for column in zip(*ratios, strict=True)]
    print_row("geometric mean", "", "", means[0], "", "", means[1], "", "")
    print()
    print_target("each at most twice the default search's time", slowest, slowest <= 2)
    return means


def within(folder: Path) -> None:
    """A depth that is not found ends the run, with the compile's refusal."""
    neurons, _ = against_depths("at ABC's depth", lambda depth: ("--max-depth", depth), folder)
    print_target("at ABC's depth, at most 0.75 of its neurons", neurons, neurons <= 0.75)


def shallowest(folder: Path) -> None:
    neurons, depth = against_depths("least depth", lambda _: ("--minimize", "depth"), folder)
    print_target("at most 0.6 of ABC's depth", depth, depth <= 0.6)
    print_target("with at most twice its neurons", neurons, neurons <= 2)


def main() -> None:
    parts = {part.__name__: part for part in (classroom, iscas, control, epfl, within, shallowest)}
    if not set(sys.argv[1:]) <= set(parts):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        # The first search compiles numba's code, which is no part of any circuit's time.
        nandnet.compile("adder:8", basis="threshold")
        for name in sys.argv[1:] or list(parts)[:3]:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
