"""The options for learning. The command line and Python both use this class."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from numbers import Integral

from nandnet.activations import Activation, activation_named
from nandnet.errors import NandnetError
from nandnet.exact import Number, parse_number, simplest

MAX_HIDDEN = 4096
HIDDEN_ACTIVATIONS = ("sigmoid", "tanh", "relu", "leaky_relu")
HARDENABLE = ("sigmoid", "tanh")
LOW_LABELS = {"0/1": 0, "-1/+1": -1, "-1/1": -1}

Numeral = str | float | Fraction


@dataclass(frozen=True)
class LearnOptions:
    """None leaves a choice to the method. A number may be text, and 0.1 always means one tenth."""

    rate: Numeral | None = None
    epochs: int | None = None
    start: str | Sequence[Numeral] | None = None  # "zero", "random", or the weights and then the bias
    seed: int | None = None
    labels: str | None = None  # "0/1" or "-1/+1"
    fire_at_zero: bool = False  # fire at z >= 0, not only at z > 0
    floats: bool = False  # use floating point even where exact arithmetic is possible
    hidden: int | None = None
    activation: str | None = None
    smooth: bool = False  # do not harden

    def __post_init__(self) -> None:
        for name, least in (("epochs", 1), ("hidden", 1), ("seed", 0)):
            value = getattr(self, name)
            if value is not None and not (isinstance(value, Integral) and int(value) >= least):
                raise NandnetError(f"--{name} is a whole number from {least} up, not {value!r}")
        if self.exact_rate < sys.float_info.min:
            raise NandnetError(f"--rate must be more than 0, not {self.rate}")
        if self.labels not in (None, *LOW_LABELS):
            raise NandnetError(f"--labels is 0/1 or -1/+1, not {self.labels!r}")
        if self.hidden is None:
            self._check_for_the_rule()
        else:
            self._check_for_a_hidden_layer(self.hidden)

    def _check_for_the_rule(self) -> None:
        if self.activation not in (None, "step") or self.smooth:
            raise NandnetError("the perceptron rule trains one step neuron", hint="add --hidden 4")
        if self.seed is not None and not self.starts_at_random:
            raise NandnetError("--seed applies only to --start random")

    def _check_for_a_hidden_layer(self, hidden: int) -> None:
        if hidden > MAX_HIDDEN:
            raise NandnetError(f"--hidden is at most {MAX_HIDDEN:,}, not {hidden:,}")
        if self.labels is not None or self.fire_at_zero:
            raise NandnetError("--labels and --fire-at-zero belong to the perceptron rule, not to --hidden")
        if self.start is not None and not self.starts_at_random:
            reason = "neurons that start alike get the same gradients, and stay alike"
            raise NandnetError("a hidden layer always starts at random", hint=reason)
        if self.activation == "step":
            hint = "train with sigmoid or tanh, which are then hardened to steps"
            raise NandnetError("a step has slope 0, so gradient descent cannot train it", hint=hint)
        activation_named(self.activation or "tanh", HIDDEN_ACTIVATIONS)

    @property
    def exact_rate(self) -> Number:
        return Fraction(1, 10) if self.rate is None else _exact(self.rate, "--rate")

    @property
    def hidden_activation(self) -> Activation:
        return activation_named(self.activation or "tanh")

    @property
    def ends_in_steps(self) -> bool:
        return self.hidden is None or (self.hidden_activation.name in HARDENABLE and not self.smooth)

    @property
    def starts_at_random(self) -> bool:
        return (
            self.start == "random"
            if isinstance(self.start, str)
            else self.start is None and self.seed is not None
        )

    def given_start(self, input_count: int) -> list[Number]:
        """The weights and then the bias, where the start is not random."""
        if self.start is None or (isinstance(self.start, str) and self.start == "zero"):
            return [0] * (input_count + 1)
        numerals = self.start.split(",") if isinstance(self.start, str) else self.start
        if len(numerals) != input_count + 1:
            wanted = f"zero, random, or {input_count + 1} numbers with commas: the weights and then the bias"
            raise NandnetError(f"--start is {wanted}; not {self.start}")
        return [_exact(numeral, "--start") for numeral in numerals]


def _exact(numeral: Numeral, option: str) -> Number:
    above, _, below = str(numeral).partition("/")
    try:
        value = Fraction(parse_number(above), parse_number(below or "1"))
        float(value)
    except (NandnetError, ArithmeticError):
        raise NandnetError(f"{option} takes a number such as 0.1 or 1/3, not {str(numeral)[:40]}") from None
    return simplest(value)
