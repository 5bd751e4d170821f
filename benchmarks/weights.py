"""Dense networks against NumPy, and the proof of a ReLU network. Times are CPU seconds on one thread."""

from __future__ import annotations

import time
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np
from threadpoolctl import threadpool_limits

import nandnet
from benchmarks.common import best_seconds, print_header, print_row, print_target

ROWS = 1 << 18

cpu_seconds = partial(best_seconds, repeats=5, clock=time.process_time)


def evaluation(widths: list[int]) -> float:
    """How many times NumPy's rate a network reaches on its first use. Weights have four digits."""
    random = np.random.default_rng(0)
    layers = [random.integers(-9999, 10000, (after, before + 1)) for before, after in pairwise(widths)]
    text = "".join(
        f"W{k} = {(each[:, 1:] / 1e4).tolist()}\nb{k} = {(each[:, 0] / 1e4).tolist()}\n"
        for k, each in enumerate(layers)
    )
    net = nandnet.load(text, hidden_activation="step").logic
    rows = random.integers(0, 2, (ROWS, widths[0]), np.uint8)
    (w1, b1), (w2, b2) = [
        (each[:, 1:].T.astype(np.float32), each[:, 0].astype(np.float32)) for each in layers
    ]

    def with_numpy() -> np.ndarray:
        return (rows.astype(np.float32) @ w1 > -b1).astype(np.float32) @ w2 > -b2

    assert (net.evaluate(rows) == with_numpy()).all()
    unused = [replace(net) for _ in range(5)]
    first, later = cpu_seconds(lambda: unused.pop().evaluate(rows)), cpu_seconds(lambda: net.evaluate(rows))
    peer = cpu_seconds(with_numpy)
    print_row("-".join(map(str, widths)), first, later, peer)
    return peer / first


def proof() -> float:
    """The parity of 20 inputs, as a zigzag of their sum, with noise on every float32 weight."""
    random = np.random.default_rng(0)
    slopes = np.zeros(64)
    slopes[:20] = [1, *(2 * (-1) ** k for k in range(1, 20))]
    exact = [(np.ones((64, 20)), -(np.arange(64) % 20)), (np.eye(64), np.zeros(64)), (slopes[None], [-0.5])]
    layers = [[np.float32(each + random.normal(0, 1e-4, np.shape(each))) for each in pair] for pair in exact]

    def prove() -> None:
        assert nandnet.verify("parity:20", nandnet.from_layers(layers, "relu"))

    return cpu_seconds(prove, repeats=2)


if __name__ == "__main__":
    with threadpool_limits(1):
        print_header(f"Steps, on {ROWS:,} rows", "first use", "later", "NumPy")
        evaluation([16, 32, 4])
        ratio, seconds = evaluation([64, 128, 4]), proof()
    print()
    print_target("64-128-4 on first use is at least level with NumPy", ratio, ratio >= 1)
    print_target("a 20-64-64-1 ReLU network is proved on 2^20 rows in about 2 s", seconds, seconds <= 2.5)
