"""Timing, peers and tables for every benchmark."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

NANDNET = [sys.executable, "-m", "nandnet"]


def corpus() -> Path:
    if "NANDNET_CORPUS" not in os.environ:
        sys.exit("set NANDNET_CORPUS to the folder of public benchmark circuits")
    return Path(os.environ["NANDNET_CORPUS"]).resolve()


def circuit_file(name: str) -> Path:
    """The ISCAS-85 or EPFL circuit of this name."""
    iscas = corpus() / "iscas85" / f"{name}.bench"
    return iscas if iscas.exists() else corpus() / "epfl" / f"{name}.aig"


def abc(script: str, timeout: float | None = None) -> str:
    """Run the ABC that NANDNET_ABC names, or else Yosys's build of it."""
    program = os.environ.get("NANDNET_ABC") or shutil.which("yosys-abc")
    if program is None:
        sys.exit("set NANDNET_ABC to a recent build of ABC, such as yosys-abc from conda-forge's yosys")
    done = subprocess.run(
        [program, "-q", script], capture_output=True, text=True, check=True, timeout=timeout
    )
    return done.stdout


def best_seconds(
    work: Callable[[], object], repeats: int = 3, clock: Callable[[], float] = time.perf_counter
) -> float:
    times = []
    for _ in range(repeats):
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def run_process(command: Sequence[object], statuses: Sequence[int] = (0,)) -> tuple[float, float]:
    """The seconds and the peak megabytes of a whole process, which must end with one of these statuses."""
    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in statuses:
        sys.exit(f"this failed: {command}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def print_header(*cells: str) -> None:
    """Start a Markdown table."""
    print()
    print_row(*cells)
    print("|---" * len(cells) + "|")


def print_row(*cells: object) -> None:
    texts = (
        (f"{cell:,.0f}" if cell >= 100 else f"{cell:.3g}") if isinstance(cell, float) else str(cell)
        for cell in cells
    )
    print(f"| {' | '.join(texts)} |", flush=True)


def print_target(target: str, measured: float, is_met: bool) -> None:
    print(f"{'met' if is_met else 'MISSED'}: {target}: {measured:.3g}", flush=True)
