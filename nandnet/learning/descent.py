"""Gradient descent on one hidden layer and sigmoid outputs: cross-entropy, backpropagation and Adam."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nandnet.activations import Activation, Floats
from nandnet.base.errors import NandnetError
from nandnet.base.progress import progress_bar
from nandnet.base.text import UniqueNames
from nandnet.ir.layers import Layer, Layers
from nandnet.learning.data import Dataset
from nandnet.reports.sheet import DONT_CARE

BATCH_ROWS = 200
LOW_LOSS = 0.02
GAIN_GROWTH, LARGEST_GAIN = 1.03, 1000.0
MOMENTUM_DECAY, SQUARE_DECAY = 0.9, 0.99  # Adam's two running averages
PATIENCE, PROGRESS = 150, 0.98  # stuck: so many epochs without the loss falling to this share
DIVERGED_LOSS = 10 * np.log(2)  # ten times that of tossing a coin
DIVERGED_WEIGHT = 1e9


class Epoch(NamedTuple):
    """The mean loss and the wrong outputs, as they were met during the epoch."""

    loss: float
    errors: int
    gain: float


@dataclass(frozen=True, eq=False)
class Descent:
    epochs: tuple[Epoch, ...]
    snapshots: dict[int, Layers]  # of the attempt that was kept, by epoch, further and further apart
    restarts: tuple[int, ...]  # the epochs after which it was stuck, and started afresh

    @property
    def layers(self) -> Layers:
        return self.snapshots[max(self.snapshots)]


class Parameters:
    """Both layers as views of one flat array, so that an update is a few operations in all.

    The last column of `hidden` holds its biases, and meets a feature that is always 1.
    """

    def __init__(self, inputs: int, hidden: int, outputs: int) -> None:
        self.flat = np.zeros(hidden * (inputs + 1) + outputs * (hidden + 1))
        first, second, self.output_bias = np.split(self.flat, np.cumsum([inputs + 1, outputs]) * hidden)
        self.hidden, self.output = first.reshape(hidden, inputs + 1), second.reshape(outputs, hidden)


def backpropagate(
    parameters: Parameters,
    gradient: Parameters,
    activation: Activation,
    gain: float,
    x: Floats,
    signs: Floats,
) -> tuple[float, int]:
    """Fill `gradient` with that of the batch's total loss, and return that loss and the wrong outputs.

    `signs` is +1 where an output should be 1, -1 where it should be 0, and 0 for a don't-care.
    """
    h = activation.function(x.dot(gain * parameters.hidden.T))
    margins = (h.dot(parameters.output.T) + parameters.output_bias) * signs
    losses = np.logaddexp(0, -margins)  # -log(sigmoid(margin)), the cross-entropy
    by_output = np.expm1(-losses) * signs  # sigmoid(z) - y
    by_hidden = by_output.dot(gain * parameters.output) * activation.slope(h)
    by_output.sum(axis=0, out=gradient.output_bias)
    by_output.T.dot(h, out=gradient.output)
    by_hidden.T.dot(x, out=gradient.hidden)
    return float(np.vdot(losses, np.abs(signs))), int(np.count_nonzero(margins < 0))


class Adam:
    """Steps along a running average of the gradient, with each parameter's size of step evened out."""

    def __init__(self, size: int, rate: float) -> None:
        self.rate, self.count = rate, 0
        self.mean, self.square = np.zeros(size), np.zeros(size)

    def step(self, gradient: Floats) -> Floats:
        self.count += 1
        self.mean += (1 - MOMENTUM_DECAY) * (gradient - self.mean)
        self.square += (1 - SQUARE_DECAY) * (gradient * gradient - self.square)
        unbiased = (1 - SQUARE_DECAY**self.count) ** 0.5 / (1 - MOMENTUM_DECAY**self.count)
        change: Floats = self.rate * unbiased * self.mean / (np.sqrt(self.square) + 1e-8)
        return change


def descend(
    data: Dataset,
    hidden: int,
    activation: Activation,
    rate: float,
    epochs: int,
    seed: int,
    survives_hardening: Callable[[Layers], bool] | None,
) -> Descent:
    """Train until every row is right with a low loss, and until the network survives hardening if it must.

    While it does not, the hidden layer's gain rises. That steepens the neurons towards steps slowly
    enough for the weights to adapt. A circuit has no noise, so a loss that stops falling means a local
    minimum: training then starts afresh, and if no attempt succeeds, the one with fewest errors is kept.
    """
    generator = np.random.default_rng(seed)
    history: list[Epoch] = []
    attempts: list[_Attempt] = []
    # Overflow shows as a loss that is not finite, and is reported then.
    with np.errstate(all="ignore"), progress_bar("Learning", epochs) as report:
        problem = _Standardized(data, activation)
        for number in range(1, epochs + 1):
            if not attempts or (attempts[-1].is_stuck and data.circuit is not None):
                attempts.append(_Attempt(problem, hidden, rate, generator, number))
            attempt = attempts[-1]
            history.append(attempt.run_epoch())
            _refuse_divergence(history, attempt.parameters, rate)
            if history[-1].errors == 0 and history[-1].loss < LOW_LOSS and attempt.is_right():
                if survives_hardening is None or survives_hardening(attempt.layers()):
                    break
                attempt.steepen()
            report(number)
        else:
            attempt = min(attempts, key=lambda each: history[each.epoch - 1].errors)
        snapshots = attempt.snapshots | {attempt.epoch: attempt.layers()}
    return Descent(tuple(history), snapshots, tuple(each.epoch for each in attempts[:-1]))


class _Attempt:
    """Training from one random start."""

    def __init__(
        self, problem: _Standardized, hidden: int, rate: float, generator: np.random.Generator, first: int
    ) -> None:
        self.problem, self.generator = problem, generator
        self.first_epoch, self.epoch = first, first - 1
        self.snapshots: dict[int, Layers] = {}
        inputs, outputs = len(problem.data.inputs), len(problem.data.outputs)
        self.parameters, self.gradient = (
            Parameters(inputs, hidden, outputs),
            Parameters(inputs, hidden, outputs),
        )
        for weights in (self.parameters.hidden, self.parameters.output):
            weights[:] = generator.normal(0, weights.shape[1] ** -0.5, weights.shape)
        self.adam, self.gain = Adam(len(self.parameters.flat), rate), 1.0
        self._loss_to_beat, self._idle_epochs = np.inf, 0

    def run_epoch(self) -> Epoch:
        loss, errors = 0.0, 0
        for x, signs in self.problem.batches(self.generator):
            batch = backpropagate(
                self.parameters, self.gradient, self.problem.activation, self.gain, x, signs
            )
            self.parameters.flat -= self.adam.step(self.gradient.flat)
            loss, errors = loss + batch[0], errors + batch[1]
        self.epoch += 1
        if (self.epoch - self.first_epoch + 1).bit_count() == 1:
            self.snapshots[self.epoch] = self.layers()
        self._idle_epochs += 1
        if loss < self._loss_to_beat:
            self._loss_to_beat, self._idle_epochs = PROGRESS * loss, 0
        return Epoch(loss / self.problem.cell_count, errors, self.gain)

    @property
    def is_stuck(self) -> bool:
        return self._idle_epochs >= PATIENCE

    def is_right(self) -> bool:
        data = self.problem.data
        return not len(data.wrong_rows(self.layers()(data.features) > 0.5))

    def steepen(self) -> None:
        if self.gain < LARGEST_GAIN:
            self.gain, self._loss_to_beat = self.gain * GAIN_GROWTH, np.inf

    def layers(self) -> Layers:
        return self.problem.layers(self.parameters, self.gain)


def _refuse_divergence(history: list[Epoch], parameters: Parameters, rate: float) -> None:
    loss, weight = history[-1].loss, np.abs(parameters.flat).max()
    if not (loss < DIVERGED_LOSS and weight < DIVERGED_WEIGHT):
        raise NandnetError(
            f"learning diverged in epoch {len(history):,}: the loss is {loss:.3g} and a weight {weight:.3g}",
            hint=f"steps at rate {rate:g} overshoot; try --rate {min(rate / 10, 0.1):g}",
        )


class _Standardized:
    """The rows that matter, with each feature moved to mean 0 and spread 1, so that one rate suits any."""

    def __init__(self, data: Dataset, activation: Activation) -> None:
        self.data, self.activation = data, activation
        signs = np.where(data.targets == DONT_CARE, 0, 2.0 * data.targets - 1)
        features, self.signs = data.features[signs.any(axis=1)], signs[signs.any(axis=1)]
        self.cell_count = int(np.count_nonzero(signs))
        self.mean, spread = features.mean(axis=0), features.std(axis=0)
        if not np.isfinite(spread).all():
            raise NandnetError("the features are too large to square", hint="scale them down")
        self.spread = np.where(np.ptp(features, axis=0) * spread > 0, spread, 1)
        self.x = np.hstack([(features - self.mean) / self.spread, np.ones((len(features), 1))])

    def batches(self, generator: np.random.Generator) -> list[tuple[Floats, Floats]]:
        if len(self.x) <= BATCH_ROWS:
            return [(self.x, self.signs)]
        order = generator.permutation(len(self.x))
        x, signs = self.x.take(order, axis=0), self.signs.take(order, axis=0)
        size = -(-len(x) // -(-len(x) // BATCH_ROWS))  # even shares, so that no batch is a small remainder
        return [(x[at : at + size], signs[at : at + size]) for at in range(0, len(x), size)]

    def layers(self, parameters: Parameters, gain: float) -> Layers:
        """The network on the original features."""
        weights = gain * parameters.hidden[:, :-1] / self.spread
        first = Layer(weights, gain * parameters.hidden[:, -1] - weights @ self.mean)
        second = Layer(parameters.output.copy(), parameters.output_bias.copy())
        inputs, outputs = self.data.inputs, self.data.outputs
        fresh = UniqueNames(inputs + outputs)
        names = tuple(fresh.numbered("h") for _ in weights)
        activations = (self.activation.name, "sigmoid")
        return Layers((first, second), activations, inputs, (names, outputs), initial=self.data.initial)
