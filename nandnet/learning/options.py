"""The options for learning. None leaves a choice to the method, and 0.1 always means one tenth."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from numbers import Integral
from typing import Annotated

from nandnet.activations import Activation, activation_named
from nandnet.base.errors import NandnetError
from nandnet.base.exact import Number, parse_number, simplest
from nandnet.base.options import Option
from nandnet.jobs.compiler import CompileOptions

MAX_HIDDEN = 4096
HIDDEN_ACTIVATIONS = ("sigmoid", "tanh", "relu", "leaky_relu")
HARDENABLE = ("sigmoid", "tanh")
LOW_LABELS = {"0/1": 0, "-1/+1": -1, "-1/1": -1}

Numeral = str | float | Fraction


_learning = partial(Option, heading="Learning")
_by_rule = partial(Option, heading="The perceptron rule")
_by_descent = partial(Option, heading="Gradient descent")


class LearnOptions(CompileOptions, total=False):
    rate: Annotated[Numeral | None, _learning("The learning rate.", "R", "0.1")]
    epochs: Annotated[int | None, _learning("The most passes over the rows.", "N")]
    start: Annotated[
        str | Sequence[Numeral] | None,
        _learning(
            "The first weights and bias. The default is zero, or random with --seed or --hidden.",
            "zero|random|W,...,B",
        ),
    ]
    seed: Annotated[int | None, _learning("For a random start.", "N")]
    labels: Annotated[str | None, _by_rule("The values of y and of the prediction.", "0/1|-1/+1")]
    fire_at_zero: Annotated[bool, _by_rule("Fire at z >= 0. The default is z > 0.", default=False)]
    floats: Annotated[bool, _by_rule("Use floating point, even on a truth table.", default=False)]
    hidden: Annotated[int | None, _by_descent("Train a hidden layer of N neurons.", "N")]
    activation: Annotated[
        str | None, _by_descent("For the hidden layer: tanh (default), sigmoid, relu or leaky_relu.", "NAME")
    ]
    smooth: Annotated[bool, _by_descent("Do not harden the trained network to steps.", default=False)]


def check_options(options: LearnOptions) -> None:
    for name, least in (("epochs", 1), ("hidden", 1), ("seed", 0)):
        value = options.get(name)
        if value is not None and not (isinstance(value, Integral) and int(value) >= least):
            raise NandnetError(f"--{name} is a whole number from {least} up, not {value!r}")
    if exact_rate(options) < sys.float_info.min:
        raise NandnetError(f"--rate must be more than 0, not {options['rate']}")
    if options["labels"] not in (None, *LOW_LABELS):
        raise NandnetError(f"--labels is 0/1 or -1/+1, not {options['labels']!r}")
    if options["hidden"] is None:
        _check_for_the_rule(options)
    else:
        _check_for_a_hidden_layer(options, options["hidden"])


def _check_for_the_rule(options: LearnOptions) -> None:
    if options["activation"] not in (None, "step") or options["smooth"]:
        raise NandnetError("the perceptron rule trains one step neuron", hint="add --hidden 4")
    if options["seed"] is not None and not starts_at_random(options):
        raise NandnetError("--seed applies only to --start random")


def _check_for_a_hidden_layer(options: LearnOptions, hidden: int) -> None:
    if hidden > MAX_HIDDEN:
        raise NandnetError(f"--hidden is at most {MAX_HIDDEN:,}, not {hidden:,}")
    if options["labels"] is not None or options["fire_at_zero"]:
        raise NandnetError("--labels and --fire-at-zero belong to the perceptron rule, not to --hidden")
    if options["start"] is not None and not starts_at_random(options):
        reason = "neurons that start alike get the same gradients, and stay alike"
        raise NandnetError("a hidden layer always starts at random", hint=reason)
    if options["activation"] == "step":
        hint = "train with sigmoid or tanh, which are then hardened to steps"
        raise NandnetError("a step has slope 0, so gradient descent cannot train it", hint=hint)
    activation_named(options["activation"] or "tanh", HIDDEN_ACTIVATIONS)


def exact_rate(options: LearnOptions) -> Number:
    return _exact("0.1" if options["rate"] is None else options["rate"], "--rate")


def hidden_activation(options: LearnOptions) -> Activation:
    return activation_named(options["activation"] or "tanh")


def ends_in_steps(options: LearnOptions) -> bool:
    return options["hidden"] is None or (
        hidden_activation(options).name in HARDENABLE and not options["smooth"]
    )


def starts_at_random(options: LearnOptions) -> bool:
    start = options["start"]
    return start == "random" if isinstance(start, str) else start is None and options["seed"] is not None


def given_start(options: LearnOptions, input_count: int) -> list[Number]:
    """The weights and then the bias, where the start is not random."""
    start = options["start"]
    if start is None or (isinstance(start, str) and start == "zero"):
        return [0] * (input_count + 1)
    numerals = start.split(",") if isinstance(start, str) else start
    if len(numerals) != input_count + 1:
        wanted = f"zero, random, or {input_count + 1} numbers with commas: the weights and then the bias"
        raise NandnetError(f"--start is {wanted}; not {options['start']}")
    return [_exact(numeral, "--start") for numeral in numerals]


def _exact(numeral: Numeral, option: str) -> Number:
    above, _, below = str(numeral).partition("/")
    try:
        value = Fraction(parse_number(above), parse_number(below or "1"))
        float(value)
    except (NandnetError, ArithmeticError):
        raise NandnetError(f"{option} takes a number such as 0.1 or 1/3, not {str(numeral)[:40]}") from None
    return simplest(value)
