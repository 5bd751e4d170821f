"""Every command and public function at one size and at ten times that size, with peak memory.

Each time is that of a whole process, so a ratio well above ten means work that grows faster than its job.
"""

from __future__ import annotations

import random
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.common import NANDNET, print_header, print_row, print_target, run_process

Job = tuple[str, list[object]]
WRITTEN = ("json", "logic", "bench", "blif", "v", "aig")
MOST_GROWTH = 15


def tangle(gates: int, inputs: int, outputs: int) -> str:
    """Seeded logic with no regular structure, in which every gate is read by the next."""
    generator = random.Random(gates)
    names = [f"x{k}" for k in range(inputs)]
    lines = [f"inputs {', '.join(names)}"]
    for gate in range(gates):
        a, b = generator.sample(names[:inputs] + names[-30:-1], 2)
        lines.append(f"g{gate} = {names[-1]} ^ ({a} {generator.choice('&|')} ~{b})")
        names.append(f"g{gate}")
    return "\n".join([*lines, f"outputs {', '.join(names[-outputs:])}", ""])


def commands(folder: Path, scale: int) -> Iterator[Job]:
    def source(name: str, text: str) -> Path:
        (folder / name).write_text(text)
        return folder / name

    large, small = (
        source("large.logic", tangle(3000 * scale, 32, 8)),
        source("small.logic", tangle(10 * scale, 8, 4)),
    )
    medium = source("medium.logic", tangle(100 * scale, 16, 8))
    row = [f"x{k}={k % 2}" for k in range(32)]
    rows = source(
        "rows.csv", ",".join(f"x{k}" for k in range(16)) + "\n" + ("0,1," * 7 + "1,0\n") * 100_000 * scale
    )
    for extension in WRITTEN:
        yield f"compile -O0 -o .{extension}", ["compile", "-O0", large, "-o", folder / f"net.{extension}"]
    for extension in WRITTEN:
        yield f"verify against .{extension}", ["verify", large, folder / f"net.{extension}"]
    yield "compile -O0 -o .onnx", ["compile", "-O0", large, "-o", folder / "net.onnx"]
    yield "compile -O1", ["compile", medium]
    yield "compile --basis threshold", ["compile", medium, "--basis", "threshold"]
    yield "table", ["table", source("wide.logic", tangle(50, 18, 18 * scale // 4))]
    yield "eval", ["eval", large, *row]
    yield "eval --trace", ["eval", "-O0", large, *row, "--trace"]
    yield "eval --rows", ["eval", source("fixed.logic", tangle(100, 16, 8)), "--rows", rows]
    yield (
        "grade",
        [
            "grade",
            "full_adder",
            *(source(f"{k}.logic", "sum = a ^ b ^ cin; cout = a & b") for k in range(200 * scale)),
        ],
    )
    yield "draw", ["draw", "-O0", small, "-o", folder / "figure.svg"]
    yield "lesson", ["lesson", "-O0", small, "-o", folder / "page.html"]
    yield "neuron", ["neuron", f"step({' + '.join(f'{k + 1}*x{k}' for k in range(11 + scale // 3))} - 20.5)"]
    yield "learn", ["learn", " | ".join(f"x{k}" for k in range(8 + scale // 3))]
    yield "examples", ["examples", f"adder:{10_000 * scale}"]


def functions(folder: Path, scale: int) -> Iterator[Job]:
    load = f"import nandnet, numpy, pickle; net = nandnet.load({str(folder / 'net.json')!r}); "
    calls = {
        "load": "",
        "compile": "nandnet.compile(net, optimize=0)",
        "net(row), 100 times": "[net(dict.fromkeys(net.inputs, 1)) for _ in range(100)]",
        "evaluate": "net.evaluate(numpy.ones((1_000_000, 32), 'uint8'))",
        "evaluate_packed": "net.evaluate_packed(numpy.ones((32, 100_000), 'uint64'))",
        "to_networkx": "net.to_networkx()",
        "str": "str(net)",
        "pickle": "pickle.loads(pickle.dumps(net))",
        "layers": f"nandnet.compile('adder:{4 * scale}', optimize=0).layers()",
    }
    for name, call in calls.items():
        yield name, ["-c", load + call]


def measure(jobs: Callable[[Path, int], Iterator[Job]], program: list[str], folders: list[Path]) -> float:
    worst = 0.0
    for (name, usual), (_, larger) in zip(jobs(folders[0], 1), jobs(folders[1], 10), strict=True):
        before, after = run_process([*program, *usual]), run_process([*program, *larger])
        print_row(name, *before, *after, after[0] / before[0])
        worst = max(worst, after[0] / before[0])
    return worst


def main() -> None:
    for basis in ("nand", "threshold"):  # so that no job waits for numba's compiler
        run_process([*NANDNET, "compile", "adder:8", "--basis", basis])
    print_header("", "seconds", "MB", "10x: seconds", "10x: MB", "growth")
    with tempfile.TemporaryDirectory() as usual, tempfile.TemporaryDirectory() as larger:
        folders = [Path(usual), Path(larger)]
        worst = max(measure(commands, NANDNET, folders), measure(functions, [sys.executable], folders))
    print_target(f"ten times the size takes at most {MOST_GROWTH} times as long", worst, worst <= MOST_GROWTH)


if __name__ == "__main__":
    main()
