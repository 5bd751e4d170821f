"""Where every reader of weights builds its model, by running the network once on sums of signals."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nandnet.base.errors import LimitError, NandnetError
from nandnet.base.exact import Number, format_number, simplest
from nandnet.base.limits import TOO_MANY_DIGITS, fits_one_neuron
from nandnet.base.text import UniqueNames
from nandnet.bits.evaluation.matrices import Curve
from nandnet.ir.function import refuse_bad_registers, refuse_repeats
from nandnet.ir.model import Conventions, Model
from nandnet.ir.network import Neuron
from nandnet.ir.sums import Sum, weighted

HIDDEN_ACTIVATIONS = ("step", "sign", "relu", "leaky_relu", "sigmoid", "tanh", "identity")
LEAK = Fraction(1, 100)
HALF = Fraction(1, 2)
MAX_INPUTS = 1 << 16


class Weights(NamedTuple):
    """What a reader finds. `run` takes a sum for each input, and gives one for each output."""

    input_count: int
    run: Callable[[ModelBuilder, list[Sum]], Sequence[Sum]]
    inputs: Sequence[str] | None = None
    outputs: Sequence[str] | None = None
    initial: Sequence[float] = ()  # of a machine's registers, which are then the last ports


def build_model(weights: Weights, max_terms: int, conventions: Conventions) -> Model:
    if weights.input_count > MAX_INPUTS:
        raise LimitError(f"the model has more than {MAX_INPUTS:,} inputs")
    builder = ModelBuilder(weights.input_count, max_terms, conventions)
    if isinstance(weights.outputs, list | tuple) and len({*map(str, weights.outputs)}) < len(weights.outputs):
        builder.shared = {}  # an output that is listed twice must come out as one signal
    inputs = [Sum({at: 2}, -1) if conventions.signed_inputs else Sum({at: 1}) for at in range(builder.first)]
    model = builder.finish(weights.run(builder, inputs), weights.inputs, weights.outputs)
    if initial := tuple(weights.initial):
        refuse_bad_registers(initial, min(builder.first, len(model.outputs)))
        reading = f"{model.reading}, and the state is rounded in that way at every tick"
        model = replace(model, initial=tuple(map(int, initial)), reading=reading)
    return replace(model, reread=partial(build_model, weights, max_terms))


def binary_value(value: Any) -> Number:
    """A float stands for exactly the number that its bits say, since that is what its framework uses."""
    try:
        return simplest(Fraction(value.item() if isinstance(value, np.generic) else value))
    except (TypeError, ValueError, OverflowError):
        raise NandnetError(f"a weight or bias must be a finite number, not {str(value)[:40]}") from None


class ModelBuilder:
    """Signals are numbered as in the model, with the neurons from `first` on."""

    def __init__(self, input_count: int, max_terms: int, conventions: Conventions) -> None:
        self.first, self.conventions = input_count, conventions
        self._max_terms, self._terms = max_terms, 0
        self._neurons: list[tuple[Curve, Sum]] = []
        self.shared: dict[object, int] | None = None  # otherwise equal neurons stay apart, as they were given

    def spend(self, terms: int) -> None:
        self.foresee(terms)
        self._terms += terms

    def foresee(self, terms: int) -> None:
        """Refuse at once what would pass the limit."""
        if self._terms + terms > self._max_terms:
            message = f"the model's sums have more than {self._max_terms:,} terms"
            raise LimitError(message, hint="--max-gates raises the limit")

    def add(self, parts: Iterable[tuple[Number, Sum]], constant: Number = 0) -> Sum:
        """`weighted`, within the limits."""
        parts = list(parts)
        self.spend(sum([len(part.terms) for _, part in parts]) or 1)
        total = weighted(parts, constant)
        if not fits_one_neuron([total.constant, *total.terms.values()]):
            raise LimitError(TOO_MANY_DIGITS, hint="round them")
        return total

    def dense(self, values: Sequence[Sum], weights: NDArray[Any], bias: Iterable[Any]) -> list[Sum]:
        """One layer's sums, for weights of shape (out, in)."""
        if self.conventions.transposed and len(weights) == weights.shape[1]:
            weights = weights.T
        if weights.shape[1] != len(values):
            raise NandnetError(f"a layer reads {weights.shape[1]:,} values, but is given {len(values):,}")
        self.foresee(max(len(weights), int(np.count_nonzero(weights))))
        sums = []
        for row, constant in zip(weights, bias, strict=True):
            parts = [(binary_value(row[at]), values[at]) for at in np.flatnonzero(row).tolist()]
            sums.append(self.add(parts, binary_value(constant)))
        return sums

    def activate(self, name: str, z: Sum, leak: Number = LEAK) -> Sum:
        match name:
            case "step":
                value = self.step(z)
            case "sign" if self.conventions.fire_at_zero or (self._reads_bits(z) and z.gap):
                value = weighted([(2, self.step(z))], -1)
            case "sign":  # which is 0 at 0
                value = weighted([(1, self.step(z)), (-1, self.step(-z))])
            case "relu":
                value = self._relu(z)
            case "leaky_relu":
                value = weighted([(1, self._relu(z)), (-leak, self._relu(-z))])
            case "sigmoid":
                value = self._neuron("sigmoid", z)
            case "tanh":
                value = weighted([(2, self._neuron("sigmoid", weighted([(2, z)])))], -1)
            case _:
                value = z
        return Sum(value.terms, value.constant, before=z)

    def clip(self, z: Sum, low: Number, high: Number) -> Sum:
        value = weighted([(1, self._relu(z + -low)), (-1, self._relu(z + -high))], low)
        return Sum(value.terms, value.constant, before=z if low <= 0 < high else None)

    def step(self, z: Sum) -> Sum:
        if self.conventions.fire_at_zero:
            return weighted([(-1, self.above_zero(-z))], 1)
        return self.above_zero(z)

    def above_zero(self, z: Sum) -> Sum:
        if len(z.terms) == 1:
            [(signal, weight)] = z.terms.items()
            if self._curve(signal) == "sigmoid" and z.constant == -weight * HALF:
                inner = self._neurons[signal - self.first][1]  # a sigmoid passes 1/2 where this passes 0
                z = inner if weight > 0 else -inner
        return self._neuron("step", z)

    def is_bit(self, z: Sum) -> bool:
        return len(z.terms) < 2 and self._reads_bits(z) and {z.lowest, z.highest} <= {0, 1}

    def _relu(self, z: Sum) -> Sum:
        if len(z.terms) == 1 and self._reads_bits(z):  # any function of one bit is a straight line
            [(signal, weight)] = z.terms.items()
            off, on = max(z.constant, 0), max(z.constant + weight, 0)
            return weighted([(on - off, Sum({signal: 1}))], off)
        return self._neuron("relu", z)

    def _neuron(self, curve: Curve, z: Sum) -> Sum:
        self.spend(1 + len(z.terms))
        signal = new = self.first + len(self._neurons)
        if self.shared is not None:
            signal = self.shared.setdefault((curve, z.key), new)
        if signal == new:
            self._neurons.append((curve, z))
        return Sum({signal: 1})

    def _curve(self, signal: int) -> Curve:
        return "step" if signal < self.first else self._neurons[signal - self.first][0]

    def _reads_bits(self, z: Sum) -> bool:
        first_bit = self.first if self.conventions.real_inputs else 0
        return all(signal >= first_bit and self._curve(signal) == "step" for signal in z.terms)

    def _output(self, value: Sum) -> int:
        cutoff = self.conventions.cutoff
        is_cut_already = (value.before != value and not cutoff) if value.before else 0 <= cutoff < 1
        if not (is_cut_already and self.is_bit(value)):
            value = self.step((value.before or value) + -cutoff)
        return value.signal if value.signal is not None else min(self.above_zero(value).terms)

    def finish(
        self, values: Sequence[Sum], inputs: Sequence[str] | None, outputs: Sequence[str] | None
    ) -> Model:
        if not values:
            raise NandnetError("the model has no outputs")
        has_port_names = inputs is not None or outputs is not None
        inputs = _ports(inputs, self.first, "input", "x")
        outputs = _ports(outputs, len(values), "output", "y")
        refuse_repeats(inputs, "inputs")
        signals = [self._output(value) for value in values]
        refuse_repeats([name for name, _ in {*zip(outputs, signals, strict=True)}], "different outputs")
        kept = {*signals}
        for signal, (curve, z) in reversed([*enumerate(self._neurons, self.first)]):
            if curve == "step" or signal in kept:  # a student's idle neuron is still drawn
                kept.update([signal], z.terms)
        new = {signal: place for place, signal in enumerate(sorted(kept.union(range(self.first))))}
        output_of = {
            signal: name for signal, name in zip(signals, outputs, strict=True) if name not in inputs
        }
        fresh, neurons, curves = UniqueNames(inputs + outputs), [], []
        for signal, (curve, z) in enumerate(self._neurons, self.first):
            if signal in kept:
                edges = tuple([(new[source], weight) for source, weight in z.terms.items()])
                neurons.append(Neuron(output_of.get(signal) or fresh.numbered("h"), z.constant, edges))
                curves.append(curve)
        ports = inputs, outputs, tuple([new[signal] for signal in signals])
        return Model(
            *ports, tuple(neurons), tuple(curves), has_port_names, self._reading(values), self.conventions
        )

    def _reading(self, values: Sequence[Sum]) -> str:
        cutoff = self.conventions.cutoff
        if all(self.is_bit(value) and not value.before for value in values):
            return "the outputs are the model's own 0 and 1"
        reading = f"an output is 1 where its last sum is above {format_number(cutoff)}"
        ends_in_sigmoids = all(each.signal and self._curve(each.signal) == "sigmoid" for each in values)
        return f"{reading}, so that its sigmoid is above 0.5" if ends_in_sigmoids and not cutoff else reading


def _ports(names: Sequence[str] | None, size: int, role: str, letter: str) -> tuple[str, ...]:
    if names is None:
        return ("y",) if (letter, size) == ("y", 1) else tuple(f"{letter}{at + 1}" for at in range(size))
    if not isinstance(names, list | tuple) or [type(name) for name in names] != [str] * size:
        message = f"the {role}s must be a list of {size:,} names, one for each {role} of the weights"
        raise NandnetError(message)
    return tuple(names)
