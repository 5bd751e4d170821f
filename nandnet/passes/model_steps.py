"""A model's ReLUs and sigmoids as step neurons, with exactly the same outputs.

A ReLU of a whole number is a few steps where it is small or its readers need little of it, and otherwise
its binary digits, from adders. A sigmoid is a step where its sum provably keeps far enough from 0.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Hashable
from fractions import Fraction

from nandnet.base.exact import Number
from nandnet.base.text import UniqueNames
from nandnet.ir.model import Model, Undecidable
from nandnet.ir.network import Network, Neuron
from nandnet.ir.sums import Sum, weighted

MAX_MARGIN = 600  # e to its negative is still a float


def as_steps(model: Model, max_adders: int, check_clock: Callable[[], None]) -> Network:
    """Raises Undecidable where that takes more full adders, or where a sigmoid is not steep enough."""
    steps = _Steps(model, max_adders)
    values = [Sum({signal: 1}) for signal in range(len(model.inputs))]
    drifts: list[Number] = [0] * len(values)  # how far each signal can be from its sum in `values`
    for curve, (_, bias, edges, _) in zip(model.curves, model.neurons, strict=True):
        check_clock()
        drift: Number = sum([max(w, -w) * drifts[source] for source, w in edges if drifts[source]])
        z = weighted([(weight, values[source]) for source, weight in edges], bias)
        z = steps.in_bits(z, only_above_zero=curve != "sigmoid" and not drift)
        if curve != "relu" and (drift or curve == "sigmoid"):
            if (margin := z.gap - drift) <= 0:
                raise Undecidable("its sigmoids are not steep enough to count as steps")
            # A sigmoid is within exp(-|z|) of its step. The factor covers the rounding of exp.
            drift = Fraction(1.001 * math.exp(-min(margin, MAX_MARGIN))) if curve == "sigmoid" else 0
        values.append(steps.relu(z) if curve == "relu" else steps.fires(z))
        drifts.append(drift)
    signals = tuple([steps.signal_of(values[signal]) for signal in model.output_signals])
    return Network(model.inputs, model.outputs, signals, tuple(steps.neurons))


class _Steps:
    """A ReLU waits until it is read, as a signal with a negative number. Its argument is a whole number."""

    def __init__(self, model: Model, max_adders: int) -> None:
        self.neurons: list[Neuron] = []
        self._first, self._names = len(model.inputs), UniqueNames(model.inputs + model.outputs)
        self._adders_left = max_adders
        self._signals: dict[Hashable, int] = {}
        self._relus: dict[Hashable, int] = {}
        self._arguments: dict[int, Sum] = {}
        self._resolved: dict[int, Sum] = {}

    def fires(self, z: Sum) -> Sum:
        if z.lowest > 0 or z.highest <= 0:
            return Sum({}, int(z.lowest > 0))
        if len(z.terms) == 1:
            return Sum({min(z.terms): -1}, 1) if z.constant > 0 else Sum({min(z.terms): 1})
        return Sum({self._neuron(z): 1})

    def signal_of(self, bit: Sum) -> int:
        return self._neuron(bit) if bit.signal is None else bit.signal

    def _neuron(self, z: Sum) -> int:
        if (key := z.key) not in self._signals:
            self._signals[key] = self._first + len(self.neurons)
            self.neurons.append(Neuron(self._names.numbered("n"), z.constant, tuple(z.terms.items())))
        return self._signals[key]

    def relu(self, z: Sum) -> Sum:
        """For a whole n and 0 <= r < s: relu(s * n + r) = s * relu(n) + r * [n >= 0]."""
        spacing = z.spacing or 1
        constant, rest = divmod(z.constant, spacing)
        whole = Sum({signal: weight // spacing for signal, weight in z.terms.items()}, constant)
        signal = self._relus.setdefault(whole.key, ~len(self._relus))
        self._arguments[signal] = whole
        return weighted([(spacing, Sum({signal: 1})), *([(rest, self.fires(whole + 1))] if rest else [])])

    def in_bits(self, z: Sum, only_above_zero: bool) -> Sum:
        """The sum without waiting ReLUs. With `only_above_zero`, a value of 0 or less may become another."""
        waiting = {signal: weight for signal, weight in z.terms.items() if signal < 0}
        parts: list[tuple[Number, Sum]] = [(1, Sum({s: w for s, w in z.terms.items() if s >= 0}, z.constant))]
        # relu(n) = relu(n - 1) + [n > 0], so nothing but a step is left of a difference between the two.
        for signal in sorted(waiting, key=lambda each: -self._arguments[each].constant):
            if (lower := self._relus.get((self._arguments[signal] + -1).key, 0)) in waiting:
                parts.append((waiting[signal], self.fires(self._arguments[signal])))
                waiting[lower] += waiting.pop(signal)
        can_silence = only_above_zero and all(weight <= 0 for weight in waiting.values())
        highest = weighted(parts).highest if can_silence else 0
        for signal, weight in waiting.items():
            if weight and can_silence and highest + weight <= 0:  # a 1 does all that any larger value does
                parts.append((weight, self.fires(self._arguments[signal])))
            elif weight:
                parts.append((weight, self._resolve(signal)))
        return weighted(parts)

    def _resolve(self, signal: int) -> Sum:
        if signal not in self._resolved:
            n = self._arguments[signal]
            self._resolved[signal] = (
                self.fires(n) if n.highest <= 1 else n if n.lowest >= 0 else self._digits(n)
            )
        return self._resolved[signal]

    def _digits(self, n: Sum) -> Sum:
        """Add up n + 2^width, column by column. Its top digit says that n >= 0, and lets the others pass."""
        width = int(max(n.highest, -n.lowest)).bit_length()
        addends = [(abs(int(w)), Sum({s: 1}) if w > 0 else Sum({s: -1}, 1)) for s, w in n.terms.items()]
        addends.append((int(n.lowest) + 2**width, Sum({}, 1)))
        self._adders_left -= sum(weight.bit_count() for weight, _ in addends)
        if self._adders_left < 0:
            raise Undecidable("its weights have too many digits for the SAT solver")
        digits, column = [], deque[Sum]()
        for place in range(width + 1):
            column += [bit for weight, bit in addends if weight >> place & 1]
            carries = deque[Sum]()
            while len(column) > 1:
                total = weighted([(1, column.popleft()) for _ in range(min(3, len(column)))])
                carries.append(self.fires(total + -1))
                column.append(self.fires(weighted([(1, total), (-2, carries[-1])])))
            digits.append(column[0] if column else Sum({}))
            column = carries
        *low, top = digits[: int(n.highest).bit_length()] + digits[-1:]
        passed = (self.fires(weighted([(1, digit), (1, top)], -1)) for digit in low)
        return weighted((2**place, digit) for place, digit in enumerate(passed))
