"""The evaluator beside ABC's `&sim` and SciPy's sparse layers. Arguments name other circuits to time."""

from __future__ import annotations

import re
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import numpy as np
import scipy.sparse

import nandnet
from benchmarks.common import abc, best_seconds, circuit_file, print_header, print_row, print_target
from nandnet.bits.evaluation.evaluator import COSTS, Evaluator
from nandnet.bits.evaluation.exhaustive import for_every_row
from nandnet.bits.program import BitProgram
from nandnet.passes.encoding import to_program

CIRCUITS = ["c880", "c6288", "c7552", "sin", "multiplier", "mem_ctrl"]
PACKED_BYTES = 256 << 20  # of inputs and outputs: many times the cache
WARM_UP_SECONDS = 10  # by then, the largest circuit has repaid fusing
RANDOM = np.random.default_rng(0)


def abc_rows_per_second(path: Path) -> float:
    """By ABC's own clock, over about a second, so reading the file is left out."""
    frames, seconds = 50, 0.0
    while seconds < 0.7:
        frames = int(frames / seconds) if seconds > 0.05 else frames * 4
        report = abc(f"read {path}; strash; &get; &addflop; &sim -F {frames} -W 512")
        seconds = float(re.findall(rf"simulating {frames} frames.*Time = *([\d.]+)", report)[0])
    return frames * 512 * 32 / seconds


def warm_seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    while time.perf_counter() - start < WARM_UP_SECONDS:
        work()
    return best_seconds(work, 7)


def packed(networks: dict[str, nandnet.Network], abc_rates: dict[str, float]) -> None:
    print_header("million rows/s", "ABC", "one thread", "all threads", "one / ABC", "all / ABC")
    ratios = []
    for name, network in networks.items():
        count = PACKED_BYTES // 8 // (len(network.inputs) + len(network.outputs))
        words = RANDOM.integers(0, 2**64, (len(network.inputs), count), dtype=np.uint64)
        out = np.empty((len(network.outputs), count), np.uint64)
        every = 64 * count / warm_seconds(partial(network.evaluate_packed, words, out))
        threads, network.evaluator.threads = network.evaluator.threads, 1
        one = 64 * count / best_seconds(partial(network.evaluate_packed, words, out), 5)
        network.evaluator.threads = threads
        peer = abc_rates[name]
        ratios.append((one / peer, every / peer))
        print_row(name, peer / 1e6, one / 1e6, every / 1e6, *ratios[-1])
    means = [geometric_mean(column) for column in zip(*ratios, strict=True)]
    print_row("geometric mean", "", "", "", *means)
    least = min(ratio for _, ratio in ratios)
    print_target("at least 2x ABC on each", least, least >= 2)
    print_target("15x ABC in geometric mean", means[1], means[1] >= 15)


def sparse_layers(network: nandnet.Network) -> Callable[[np.ndarray], np.ndarray]:
    """The usual way to run such a network: a sparse matrix product for each layer."""
    first, size = len(network.inputs), len(network.names)
    edges = [(w, k, at) for k, neuron in enumerate(network.neurons) for at, w in neuron.edges]
    weights, targets, sources = zip(*edges, strict=True)
    matrix = scipy.sparse.csr_array((weights, (targets, sources)), (size - first, size), np.float32)
    biases = np.array([[neuron.bias] for neuron in network.neurons], np.float32)
    levels = np.array(network.levels[first:])
    layers = [np.flatnonzero(levels == level) for level in range(1, levels.max() + 1)]
    parts = [(layer + first, matrix[layer], biases[layer]) for layer in layers]

    def run(rows: np.ndarray) -> np.ndarray:
        values = np.empty((size, len(rows)), np.float32)
        values[:first] = rows.T
        for signals, layer_weights, layer_biases in parts:
            values[signals] = layer_weights @ values + layer_biases > 0
        return values[list(network.output_signals)].T.astype(np.uint8)

    return run


def ordinary_rows(networks: dict[str, nandnet.Network]) -> None:
    print_header("million rows/s", "SciPy", "evaluate", "ratio")
    ratios = []
    for name, network in networks.items():
        count = PACKED_BYTES // (len(network.inputs) + len(network.outputs))
        rows = RANDOM.integers(0, 2, (count, len(network.inputs)), dtype=np.uint8)
        scipy_run = sparse_layers(network)
        assert np.array_equal(scipy_run(rows[:1024]), network.evaluate(rows[:1024]))
        peer = max(size / best_seconds(partial(scipy_run, rows[:size])) for size in (256, 1024, 4096))
        ours = count / best_seconds(partial(network.evaluate, rows))
        ratios.append(ours / peer)
        print_row(name, peer / 1e6, ours / 1e6, ratios[-1])
    print_target("20x SciPy in geometric mean", geometric_mean(ratios), geometric_mean(ratios) >= 20)


def side_by_side(first: BitProgram, second: BitProgram) -> BitProgram:
    """Both programs with nothing shared: `verify` would see that they are alike, and evaluate neither."""
    start, shift = 2 * (first.input_count + 1), 2 * len(first.operations)

    def moved(literal: int) -> int:
        return literal + shift * (literal >= start)

    operations = first.operations + tuple((kind, moved(a), moved(b)) for kind, a, b in second.operations)
    return BitProgram(first.input_count, operations, first.outputs + tuple(map(moved, second.outputs)))


def every_row(abc_rate: float) -> None:
    circuit = nandnet.load(circuit_file("c6288"))
    network = nandnet.compile(circuit, optimize=0)
    agreeing = []

    def compare(_: int, words: np.ndarray) -> None:
        agreeing.append(64 * words.shape[1] * np.array_equal(words[:32], words[32:]))

    start = time.perf_counter()
    for_every_row(Evaluator(side_by_side(to_program(circuit), to_program(network))), compare)
    seconds, peer = time.perf_counter() - start, 2**32 / abc_rate
    assert sum(agreeing) == 2**32
    print(f"\nAll 2^32 rows of c6288 and its network: {seconds:.2f} s; &sim would need {peer:.1f} s")
    print_target("under a quarter of &sim's time", seconds / peer, seconds / peer < 0.25)


def choice(network: nandnet.Network) -> None:
    """One job on a fresh evaluator, preparation included."""
    program = to_program(network)
    print_header("words", *COSTS, "chosen", "chosen / best")
    for count in (1, 1 << 10, 1 << 14, 1 << 17, 1 << 20):
        words = RANDOM.integers(0, 2**64, (program.input_count, count), dtype=np.uint64)
        times = [
            best_seconds(lambda name=name, words=words: Evaluator(program, name).run(words))
            for name in (*COSTS, None)
        ]
        print_row(count, *times, times[-1] / min(times[:-1]))


def main() -> None:
    names = sys.argv[1:] or CIRCUITS
    networks = {name: nandnet.compile(circuit_file(name), optimize=0) for name in names}
    abc_rates = {name: abc_rows_per_second(circuit_file(name)) for name in {*names, "c6288"}}
    packed(networks, abc_rates)
    ordinary_rows(networks)
    every_row(abc_rates["c6288"])
    choice(nandnet.compile(circuit_file("sin"), optimize=0))


if __name__ == "__main__":
    main()
