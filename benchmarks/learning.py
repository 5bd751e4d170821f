"""Classroom runs as whole commands, and both methods beside scikit-learn's on the same work."""

from __future__ import annotations

import subprocess
import tempfile
import warnings
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Perceptron
from sklearn.neural_network import MLPClassifier

from benchmarks.common import NANDNET, best_seconds, print_header, print_row, print_target
from nandnet.learning import learn
from nandnet.learning.descent import BATCH_ROWS

POINTS = 100_000
RULE_EPOCHS = 10
CLASSROOM = [
    ("learn and --trace", 0),
    ("learn or --labels -1/+1 --fire-at-zero --plot or.png", 0),
    ("learn xor", 1),
    ("learn a^b --hidden 4 -o xor.json", 0),
    ("learn a^b --hidden 4 -o xor.json --plot xor.png", 0),
    ("learn seven_segment --hidden 10", 0),
    ("learn ring.csv --plot line.png", 1),
    ("learn ring.csv --hidden 8 --plot ring.png", 0),
    ("activations --plot activations.png", 0),
]
RANDOM = np.random.default_rng(0)


def ring(count: int) -> tuple[np.ndarray, np.ndarray]:
    x = RANDOM.normal(size=(count, 2))
    return x, (np.hypot(*x.T) > 1.2).astype(int)


def classroom(folder: Path) -> None:
    np.savetxt(folder / "ring.csv", np.column_stack(ring(200)), "%g", ",", header="x,y,class", comments="")

    def run(command: str, status: int) -> None:
        done = subprocess.run([*NANDNET, *command.split()], cwd=folder, capture_output=True, text=True)
        assert done.returncode == status, done.stderr

    print_header("command", "seconds")
    times = []
    for command, status in CLASSROOM:
        times.append(best_seconds(partial(run, command, status)))
        print_row(f"`{command}`", times[-1])
    print_target("every classroom run under 2 s", max(times), max(times) < 2)


def rule() -> None:
    """With labels 0/1 at rate 1 and no shuffling, both make the same updates, ties apart."""
    print_header(
        "100,000 points", "epochs", "updates", "scikit-learn s", "nandnet s", "scikit-learn / nandnet"
    )
    for features, noise in ((2, 0), (20, 0), (100, 0), (2, 0.05), (20, 0.05)):
        x = RANDOM.normal(size=(POINTS, features))
        y = ((x @ RANDOM.normal(size=features) > 0.3) ^ (RANDOM.random(POINTS) < noise)).astype(int)
        y[0] = 1  # scikit-learn counts the first tie, at zero weights, as a mistake in either class
        ours = partial(learn, (x, y), rate=1, epochs=RULE_EPOCHS)
        run = ours().runs["y"]
        peer = Perceptron(max_iter=len(run.errors), tol=None, shuffle=False)
        seconds = best_seconds(partial(peer.fit, x, y), 5), best_seconds(ours, 5)
        assert np.allclose(peer.coef_[0], run.weights)
        name = f"{features} features, {noise:.0%} of labels flipped"
        print_row(name, len(run.errors), sum(run.errors), *seconds, seconds[0] / seconds[1])


def network() -> None:
    """The same size, activation, optimiser, rate, batches and number of epochs."""
    print_header(
        *("network", "epochs", "scikit-learn s", "nandnet s", "scikit-learn / nandnet"),
        *("scikit-learn right", "nandnet right"),
    )
    xor = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])
    cases = [
        ("XOR", xor, 4, 200),
        ("1,000 points", ring(1000), 8, 200),
        ("100,000 points", ring(POINTS), 16, 5),
    ]
    for name, (x, y), hidden, epochs in cases:
        ours = partial(learn, (x, y), hidden=hidden, epochs=epochs, smooth=True)
        learned = ours()
        epochs = len(learned.descent.epochs)
        peer = MLPClassifier(
            *((hidden,), "tanh"),
            alpha=0,
            batch_size=min(BATCH_ROWS, len(x)),
            learning_rate_init=0.1,
            max_iter=epochs,
            n_iter_no_change=epochs,
            random_state=0,
        )
        seconds = best_seconds(partial(peer.fit, x, y), 5), best_seconds(ours, 5)
        right = peer.score(x, y), 1 - len(learned.wrong_rows) / len(x)
        print_row(f"{name}, {hidden} hidden", epochs, *seconds, seconds[0] / seconds[1], *right)


def seeds() -> None:
    proved = sum(bool(learn("xor", hidden=4, seed=seed).verdict) for seed in range(1000))
    print()
    print_target("XOR proved from at least 950 of 1,000 seeds", proved, proved >= 950)


def main() -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    rule()
    network()
    seeds()
    with tempfile.TemporaryDirectory() as folder:
        classroom(Path(folder))


if __name__ == "__main__":
    main()
