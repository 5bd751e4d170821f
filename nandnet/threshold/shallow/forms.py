"""Bits as linear forms of neurons. A form needs no layer of its own, since its readers absorb it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import gcd
from typing import NamedTuple

from nandnet.threshold.draft import Bounds, Draft, Unit, unit
from nandnet.threshold.finishing import with_plain_ports


class OutOfBounds(Exception):
    """A construction needs more fan-in or weight than is allowed."""


class Form(NamedTuple):
    """A constant plus multiples of signals, which comes to 0 or 1 on every row."""

    edges: tuple[tuple[int, int], ...]
    constant: int = 0

    def negated_if(self, condition: int) -> Form:
        return combined([(-1, self)], 1) if condition else self


ZERO, ONE = Form((), 0), Form((), 1)
Terms = Sequence[tuple[int, Form]]  # weights, and the bits that they count


def combined(terms: Terms, constant: int = 0) -> Form:
    totals: dict[int, int] = {}
    for weight, form in terms:
        constant += weight * form.constant
        for signal, multiple in form.edges:
            totals[signal] = totals.get(signal, 0) + weight * multiple
    return Form(tuple(sorted([edge for edge in totals.items() if edge[1]])), constant)


def flipping(first: int, steps: Sequence[Form]) -> Form:
    """The bit that starts as `first`, and flips at each step. No step is 1 before the one ahead of it."""
    return combined([(-1 if at % 2 else 1, step) for at, step in enumerate(steps)]).negated_if(first)


class FormBuilder:
    """Makes neurons, sharing equal ones. Those that no output needs are left out in the end."""

    def __init__(self, input_count: int, bounds: Bounds) -> None:
        self.bounds = bounds
        self.inputs = [Form(((signal, 1),)) for signal in range(input_count)]
        self._units: dict[int, Unit] = {}
        self._levels = [0] * input_count
        self._signal_of: dict[bytes, int] = {}

    def at_least(self, threshold: int, terms: Terms) -> Form:
        """Where the fan-in is too large, the longest forms get neurons of their own, which costs a layer."""
        threshold -= sum(weight * form.constant for weight, form in terms if not form.edges)
        terms = [(weight, form) for weight, form in terms if weight and form.edges]
        if threshold <= sum(min(weight, 0) for weight, _ in terms):
            return ONE
        if threshold > sum(max(weight, 0) for weight, _ in terms):
            return ZERO
        if len(terms) == 1:
            return terms[0][1].negated_if(terms[0][0] < 0)
        while len((total := combined(terms)).edges) > self.bounds.fanin:
            longest = max(len(form.edges) for _, form in terms)
            if longest == 1 or len(terms) > self.bounds.fanin:
                raise OutOfBounds
            terms = [(w, self.single(form) if len(form.edges) == longest else form) for w, form in terms]
        return self._neuron(total, threshold)

    def single(self, form: Form) -> Form:
        """The same bit as one signal or its negation."""
        return form if len(form.edges) <= 1 else self._neuron(form, 1)

    def staircase(self, terms: Terms, first: int, changes: Sequence[int]) -> Form:
        """The bit that starts as `first`, and flips as the sum reaches each of `changes`."""
        if len(changes) > self.bounds.fanin:
            raise OutOfBounds
        return flipping(first, [self.at_least(value, terms) for value in changes])

    def _neuron(self, total: Form, threshold: int) -> Form:
        if not total.edges:
            return ONE if total.constant >= threshold else ZERO
        divisor = gcd(*[weight for _, weight in total.edges])
        edges = [(signal, weight // divisor) for signal, weight in total.edges]
        if len(edges) > self.bounds.fanin or max(abs(weight) for _, weight in edges) > self.bounds.weight:
            raise OutOfBounds
        new = unit(edges, 1 + (total.constant - threshold) // divisor)
        signal = self._signal_of.setdefault(new.packed, len(self._levels))
        if signal == len(self._levels):
            self._units[signal] = new
            self._levels.append(1 + max(self._levels[source] for source in new.weights))
        return Form(((signal, 1),))

    def cost(self, forms: Iterable[Form], as_outputs: bool = True) -> tuple[int, int]:
        """The depth, and the neurons. An output needs a neuron of its own."""
        forms = [self.single(form) if as_outputs else form for form in forms]
        needed = self._needed(forms)
        return max([self._levels[signal] for signal in needed], default=0), len(needed)

    def _needed(self, forms: Iterable[Form]) -> list[int]:
        found: set[int] = set()
        waiting = {signal for form in forms for signal, _ in form.edges}
        while waiting := (waiting & self._units.keys()) - found:
            found |= waiting
            waiting = {source for signal in waiting for source in self._units[signal].weights}
        return sorted(found)

    def draft(self, outputs: Sequence[Form]) -> Draft:
        outputs = [self.single(form) for form in outputs]
        draft = Draft(len(self.inputs), len(outputs), self.bounds)
        moved = {signal: signal for signal in range(len(self.inputs))}
        for signal in self._needed(outputs):
            weights, bias, _ = self._units[signal]
            moved[signal] = draft.add(unit([(moved[source], w) for source, w in weights.items()], bias))
        for port, (edges, constant) in zip(draft.ports, outputs, strict=True):
            draft.put(port, unit([(moved[source], w) for source, w in edges], constant))
        return with_plain_ports(draft, len(self.inputs))
