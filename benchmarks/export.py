"""Sparse exports as networks grow, and the evaluator beside ONNX Runtime and PyTorch running them."""

from __future__ import annotations

import pickle
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import numpy as np
import onnxruntime
import torch

import nandnet
from benchmarks.common import best_seconds, circuit_file, print_header, print_row, print_target

CIRCUITS = ["c432", "c6288", "sin", "sqrt", "mem_ctrl"]
BATCHES = (256, 2048)  # each peer is given the better of these
ROW_BYTES = 64 << 20
RANDOM = np.random.default_rng(0)


def exports(networks: dict[str, nandnet.Network], folder: Path) -> dict[str, onnxruntime.InferenceSession]:
    print_header(
        *("network", "edges", "depth", "ONNX s", "ONNX bytes/edge", "ONNX Runtime load s"),
        *("to_torch s", "pickle bytes/edge"),
    )
    sessions, writing = {}, {}
    for name, network in networks.items():
        path, edges = folder / f"{name}.onnx", network.edge_count
        writing[name] = best_seconds(partial(network.save, path, dense=False), 2)
        start = time.perf_counter()
        sessions[name] = onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])
        loading = time.perf_counter() - start
        print_row(
            *(name, edges, network.depth, writing[name], path.stat().st_size / edges, loading),
            *(best_seconds(network.to_torch, 2), len(pickle.dumps(network)) / edges),
        )
    if "mem_ctrl" in writing:
        print_target("mem_ctrl to ONNX in a few seconds", writing["mem_ctrl"], writing["mem_ctrl"] < 5)
    return sessions


def growth(folder: Path) -> None:
    """A ripple adder gets deeper and keeps more signals waiting as it grows: the hard case for layers."""
    print_header("microseconds/edge", "edges", "depth", "ONNX", "ONNX run", "to_torch", "PyTorch run")
    costs = []
    for bits in (500, 2000):
        network = nandnet.compile(f"adder:{bits}", optimize=0)
        path, rows = folder / "adder.onnx", np.ones((64, len(network.inputs)), np.float32)
        seconds = [best_seconds(partial(network.save, path))]
        session = onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])
        seconds += [best_seconds(partial(session.run, None, {"input": rows})), best_seconds(network.to_torch)]
        seconds.append(best_seconds(partial(run_torch, network.to_torch(), rows)))
        costs.append([1e6 * each / network.edge_count for each in seconds])
        print_row(f"adder:{bits}", network.edge_count, network.depth, *costs[-1])
    worst = max(large / small for small, large in zip(*costs, strict=True))
    print_target("at 4x the size, under 2x the cost for each edge", worst, worst < 2)


def run_onnx(session: onnxruntime.InferenceSession, rows: np.ndarray) -> np.ndarray:
    return session.run(None, {"input": rows})[0]


def run_torch(module: torch.nn.Module, rows: np.ndarray) -> np.ndarray:
    with torch.inference_mode():
        return module(torch.from_numpy(rows)).numpy()


def peer_rate(run: Callable[[np.ndarray], np.ndarray], network: nandnet.Network, rows: np.ndarray) -> float:
    floats = rows[: max(BATCHES)].astype(np.float32)
    assert np.array_equal(run(floats), network.evaluate(floats))
    return max(size / best_seconds(partial(run, floats[:size])) for size in BATCHES)


def evaluation(
    networks: dict[str, nandnet.Network], sessions: dict[str, onnxruntime.InferenceSession]
) -> None:
    print_header("million rows/s", "ONNX Runtime", "PyTorch", "evaluate", "evaluate / the faster")
    ratios = []
    for name, network in networks.items():
        count = ROW_BYTES // (len(network.inputs) + len(network.outputs))
        rows = RANDOM.integers(0, 2, (count, len(network.inputs)), dtype=np.uint8)
        runs = partial(run_onnx, sessions[name]), partial(run_torch, network.to_torch())
        peers = [peer_rate(run, network, rows) for run in runs]
        ours = count / best_seconds(partial(network.evaluate, rows), 5)
        ratios.append(ours / max(peers))
        print_row(name, *(rate / 1e6 for rate in (*peers, ours)), ratios[-1])
    print_row("geometric mean", "", "", "", geometric_mean(ratios))
    print_target("at least 2x the faster peer on each", min(ratios), min(ratios) >= 2)


def main() -> None:
    networks = {name: nandnet.compile(circuit_file(name), optimize=0) for name in sys.argv[1:] or CIRCUITS}
    with tempfile.TemporaryDirectory() as folder:
        evaluation(networks, exports(networks, Path(folder)))
        growth(Path(folder))


if __name__ == "__main__":
    main()
