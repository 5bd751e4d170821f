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


def _spoiled(text: str) -> str:
    before, _, after = text.rpartition("&")
    return f"{before}|{after}"


def _ring(count: int) -> str:
    generator = random.Random(count)
    points = ((generator.gauss(0, 1), generator.gauss(0, 1)) for _ in range(count))
    return "x,y,label\n" + "".join(f"{x:.3f},{y:.3f},{int(x * x + y * y > 1)}\n" for x, y in points)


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
    for options in ("--minimize depth", "--basis nor", "--max-fanin 4", "-O0 --layered"):
        yield f"compile {options}", ["compile", medium, *options.split()]
    yield "compile --unroll", ["compile", "-O0", "counter:16", "--unroll", 100 * scale]
    yield "simplify", ["simplify", source("dense.logic", tangle(30 * scale, 10, 2 * scale))]
    yield "verify, with a diagnosis", ["verify", medium, source("wrong.logic", _spoiled(medium.read_text()))]
    yield "verify machines", ["verify", f"counter:{8 * scale}", f"counter:{8 * scale}"]
    for extension in ("csv", "vcd"):
        yield (
            f"run -o .{extension}",
            ["run", "lfsr:16", "--ticks", 100_000 * scale, "-o", folder / f"r.{extension}"],
        )
    yield "table --weights", ["table", "--weights", "-O0", f"adder:{8 * scale}"]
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
    yield "draw -o .tex", ["draw", "-O0", small, "-o", folder / "figure.tex"]
    maps = source("maps.logic", tangle(40, 6, scale))
    yield "draw --view karnaugh", ["draw", maps, "--view", "karnaugh", "-o", folder / "figure.png"]
    yield (
        "draw --view states",
        ["draw", f"counter:{2 + scale // 3}", "--view", "states", "-o", folder / "s.svg"],
    )
    yield "lesson", ["lesson", "-O0", small, "-o", folder / "page.html"]
    yield "neuron", ["neuron", f"step({' + '.join(f'{k + 1}*x{k}' for k in range(11 + scale // 3))} - 20.5)"]
    yield "learn", ["learn", " | ".join(f"x{k}" for k in range(8 + scale // 3))]
    points = source("points.csv", _ring(2000 * scale))
    yield "learn points --plot", ["learn", points, "--hidden", 8, "--epochs", 50, "--plot", folder / "p.png"]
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
    weights = f"numpy.random.default_rng(0).normal(size=(17, {16 * scale}))"
    setup = f"import nandnet, numpy; w = {weights}; adder = nandnet.compile('adder:16', optimize=0); "
    model = "nandnet.from_layers([(w[:16].T, w[0]), (w[16:], [0.1])], 'relu')"
    alone = {
        "from_function": f"nandnet.from_function(lambda a, b: a * b % 1009, a={16 * scale}, b=32)",
        "verify a function": f"nandnet.verify(lambda a, b: a + b, 'adder:{8 + scale // 5}')",
        "from_layers, table": f"{model}.truth_table().values",
        "from_layers, verify": f"nandnet.verify({model}, {model})",
        "Machine.run": f"nandnet.load('counter:16').run(numpy.ones((1000, {1000 * scale}, 1), 'uint8'))",
        "activations": f"adder.activations(numpy.ones(({10_000 * scale}, 32)))",
    }
    for name, call in alone.items():
        yield name, ["-c", setup + call]


def measure(jobs: Callable[[Path, int], Iterator[Job]], program: list[str], folders: list[Path]) -> float:
    worst = 0.0
    for (name, usual), (_, larger) in zip(jobs(folders[0], 1), jobs(folders[1], 10), strict=True):
        statuses = (0, 1) if name.endswith(("diagnosis", "--plot")) else (0,)  # these find wrong rows
        before, after = (run_process([*program, *job], statuses) for job in (usual, larger))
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
