"""One neuron for each output, trained by the perceptron rule."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np

from nandnet.base.errors import NandnetError
from nandnet.base.exact import Number, format_number, simplest
from nandnet.base.text import UniqueNames, columns, count, list_names, printable
from nandnet.ir.layers import Layer, Layers
from nandnet.ir.network import Network, Neuron
from nandnet.learning.data import MAX_LEARNED_INPUTS, Dataset
from nandnet.learning.hardening import harden
from nandnet.learning.options import LOW_LABELS, LearnOptions, exact_rate, given_start, starts_at_random
from nandnet.learning.result import Learned, Row, a_few, describe_classes, epoch_table, indented
from nandnet.learning.rule import Rule, Run, Value, run_rule
from nandnet.reports.grid import show_number

if TYPE_CHECKING:
    from nandnet.drawing.plots.regions import Units
    from nandnet.threshold import SingleNeuron

# The default epochs: where the rule must converge in the end, where it cannot, and where nobody knows.
SEPARABLE_EPOCHS, INSEPARABLE_EPOCHS, UNKNOWN_EPOCHS = 10_000, 10, 100
MAX_DEFAULT_ROWS = 1 << 24  # shown in all, so that a large table gets fewer epochs


@dataclass(frozen=True, eq=False, repr=False)
class LearnedByRule(Learned):
    """`runs` has each output's training, and `obstacles` the reason wherever no neuron can compute one."""

    runs: dict[str, Run]
    obstacles: dict[str, SingleNeuron]

    @property
    def rule(self) -> Rule:
        return next(iter(self.runs.values())).rule

    def curves(self) -> dict[str, Sequence[int]]:
        return {output: run.errors for output, run in self.runs.items()}

    def moments(self, output: int) -> tuple[str, dict[int, Units]]:
        from nandnet.drawing.plots.regions import unit_of

        name = self.data.outputs[output]
        history = self.runs[name].history
        moments: dict[int, Units] = {}
        for when in a_few(range(len(history))):
            *weights, bias = history[when].tolist()
            if self.rule.fire_at_zero and not any([*weights, bias]):  # z is 0 everywhere, and so it fires
                bias = 1
            moments[when] = [unit_of(name, "step", bias, enumerate(weights))]
        return "update", moments

    def course(self, trace: bool) -> Iterator[str]:
        rule = self.rule
        arithmetic = "exact arithmetic" if rule.is_exact else "floating point"
        yield f"Perceptron rule at rate {format_number(rule.rate)}, in {arithmetic}."
        yield f"Convention: labels {rule.labels}, firing at {rule.firing}."
        yield from describe_classes(self.data, *rule.labels.split("/"))
        for output, run in self.runs.items():
            start = self._settings(run.values(run.start))
            yield ""
            yield f"Learning {printable(output)} from {count(len(run.fires), 'row')}, with {start}:"
            if trace and any(run.errors):
                yield from [*indented(self._update_lines(run)), ""]
            yield from epoch_table(["errors"], [[str(errors)] for errors in run.errors], trace)
            ending = "Stopped" if run.errors[-1] else "Converged"
            effort = f"{count(len(run.errors), 'epoch')} and {count(sum(run.errors), 'update')}"
            yield f"{ending} after {effort}: {self._settings(run.values(run.end))}"
        is_shown = self and self.network is not None and not self.is_compiled
        if is_shown and not rule.is_exact:
            yield "The network has whole weights that decide every row as these do."
        elif is_shown and rule.fire_at_zero:
            yield "The network's bias is a little higher, so that rows with z = 0 still fire."

    @property
    def _parameter_names(self) -> list[str]:
        return [*(f"w({printable(name)})" for name in self.data.inputs), "bias"]

    def _settings(self, values: Sequence[Value]) -> str:
        return " ".join(map("{}={}".format, self._parameter_names, map(show_number, values)))

    def _update_lines(self, run: Run) -> list[str]:
        inputs = map(printable, self.data.inputs)
        header = ["epoch", *inputs, "z", "prediction", "y", "->", *self._parameter_names]
        rows = [
            [*map(show_number, (epoch, *x, z, prediction, y)), "->", *map(show_number, (*weights, bias))]
            for epoch, x, z, prediction, y, weights, bias in run.updates()
        ]
        return columns([header, *rows])

    def worked_rows(self) -> Iterator[Row]:
        names = self._parameter_names
        step = [*self.data.inputs, "z", "prediction", "y", "error", *(f"Δ{name}" for name in names)]
        has_several = len(self.runs) > 1
        yield [*(["output"] if has_several else []), "epoch", *step, *names]
        for output, run in self.runs.items():
            label = [output] if has_several else []
            yield [*label, "start", *[""] * len(step), *run.values(run.start)]
            for epoch, x, z, prediction, y, weights, bias in run.updates(right_too=True):
                error = y - prediction
                changes = [self.rule.rate * error * each for each in (*x, 1)]
                yield [*label, epoch, *x, z, prediction, y, error, *changes, *weights, bias]

    def advice(self) -> Iterator[str]:
        if self.obstacles:
            first, *others = self.obstacles
            yield f"The rule can never converge. {self.obstacles[first]}"
            if others:
                yield f"Nor can one compute {list_names(others)}; `nandnet neuron` says why."
            yield ""
            hidden = max(4, 2 * len(self.data.inputs) + len(self.data.outputs) - 2)
            yield f"It needs a hidden layer: add --hidden {hidden}."
        elif self.data.circuit is not None:
            yield "One neuron is enough, so the rule converges in the end: raise --epochs."
        else:
            yield "If a line or a plane separates the classes, the rule converges in the end: raise --epochs."
            yield "If none does, it never will. A hidden layer can bend the boundary: add --hidden 4."

    def as_dict(self, trace: bool = False) -> dict[str, Any]:
        neurons = [
            {
                "output": output,
                "converged": not run.errors[-1],
                "start": run.values(run.start),
                "weights": run.weights,
                "bias": run.bias,
                "errors": run.errors,
                "reason": str(self.obstacles[output]) if output in self.obstacles else None,
            }
            | ({"updates": [update._asdict() for update in run.updates()]} if trace else {})
            for output, run in self.runs.items()
        ]
        rule = self.rule
        settings = {"rate": rule.rate, "labels": rule.labels, "firing": rule.firing, "exact": rule.is_exact}
        return {"method": "perceptron rule"} | settings | super().as_dict() | {"neurons": neurons}


def learn_by_rule(data: Dataset, options: LearnOptions) -> LearnedByRule:
    labels = options["labels"] or ("-1/+1" if data.classes == ("-1", "1") else "0/1")
    is_exact = data.is_binary and not options["floats"]
    rule = Rule(exact_rate(options), LOW_LABELS[labels], options["fire_at_zero"], is_exact)
    generator = np.random.default_rng(options["seed"] or 0) if starts_at_random(options) else None
    runs, obstacles = {}, {}
    for index, output in enumerate(data.outputs):
        start = (
            given_start(options, len(data.inputs)) if generator is None else _random_start(generator, data)
        )
        features, fires = data.rows_for(index)
        # Most runs converge within a few epochs, and so need no answer to whether they can.
        first_try = options["epochs"] or (UNKNOWN_EPOCHS if data.circuit is None else INSEPARABLE_EPOCHS)
        run = run_rule(features, fires, start, rule, first_try)
        if run.errors[-1] and data.circuit is not None:
            from nandnet.threshold import single_neuron

            if not (answer := single_neuron(data.circuit, output)):
                obstacles[output] = answer
            elif options["epochs"] is None:
                epochs = min(SEPARABLE_EPOCHS, MAX_DEFAULT_ROWS // len(fires))
                run = run_rule(features, fires, start, rule, epochs)
        runs[output] = run
    layers = _as_layers(data, list(runs.values()))
    network = None
    if rule.is_exact:
        network = _as_network(data, list(runs.values()))
    elif data.is_binary:
        network = harden(layers, None if len(data.inputs) <= MAX_LEARNED_INPUTS else data.features)
    return LearnedByRule(data, layers, data.checked(network), runs, obstacles)


def _random_start(generator: np.random.Generator, data: Dataset) -> list[Number]:
    """Hundredths from -0.5 to 0.5, which can still be followed by hand."""
    return [Fraction(each, 100) for each in generator.integers(-50, 51, len(data.inputs) + 1).tolist()]


def _as_network(data: Dataset, runs: list[Run]) -> Network:
    """A network fires at z > 0. Every z is a whole number of units, so z >= 0 is z + half a unit > 0."""
    names, neurons = UniqueNames(data.inputs), []
    for output, run in zip(data.outputs, runs, strict=True):
        *weights, bias = (simplest(Fraction(value)) for value in run.values(run.end))
        if run.rule.fire_at_zero:
            bias = simplest(bias + Fraction(1, 2 * run.units))
        neurons.append(Neuron(names.claim(output), bias, tuple(enumerate(weights))))
    signals = range(len(data.inputs), len(data.inputs) + len(neurons))
    return Network(data.inputs, data.outputs, tuple(signals), tuple(neurons))


def _as_layers(data: Dataset, runs: list[Run]) -> Layers:
    """Layers fire at z > 0 too, so z >= 0 needs the next bias up. Exact weights are given in their units."""
    try:
        parameters = np.array([run.end for run in runs], float)
    except OverflowError:
        raise NandnetError("learning diverged: the weights are too large", hint="lower --rate") from None
    weights, bias = parameters[:, :-1], parameters[:, -1]
    if runs[0].rule.fire_at_zero:
        bias = bias + 0.5 if runs[0].rule.is_exact else np.nextafter(bias, np.inf)
    return Layers((Layer(weights, bias),), ("step",), data.inputs, (data.outputs,), initial=data.initial)
