"""Making a network safe for float32: whole weights, no ties, and a sigmoid gain that is proved.

Every neuron is scaled so that its sum z is a whole number other than 0. Then z >= 1 where it fires and
z <= -1 where it does not, and float32 adds such numbers exactly, in any order, up to 2^24.
"""

from __future__ import annotations

import logging
import math
from dataclasses import replace
from numbers import Real
from typing import NamedTuple

from nandnet.activations import activation_named
from nandnet.base.errors import LimitError, NandnetError
from nandnet.export.refitting import SMALLER_WEIGHTS, in_whole_numbers, reach
from nandnet.ir.function import BooleanFunction
from nandnet.ir.network import Network, Neuron
from nandnet.passes.layering import PASS_BIAS, PASS_WEIGHT
from nandnet.passes.perceptrons import merge_parallel_edges
from nandnet.passes.rewrite import rewrite

EXPORT_ACTIVATIONS = ("step", "relu", "sigmoid")
SIGMOID_ERROR = 2**-21  # allowed to the consumer's own sigmoid; the tests hold three libraries to it
LARGEST_GAIN = 1e30  # times the largest sum, still a float32


class Scaled(NamedTuple):
    """A network of whole numbers in which every neuron reaches an output, and how to activate it."""

    network: Network
    activation: str
    gain: float  # multiplies every weight and bias; 1 except for the sigmoid

    @property
    def levels(self) -> list[list[int]]:
        """The signals of each level. Level 0 holds the inputs."""
        levels: list[list[int]] = [[] for _ in range(self.network.depth + 1)]
        for signal, level in enumerate(self.network.levels):
            levels[level].append(signal)
        return levels

    def neuron(self, signal: int) -> Neuron:
        return self.network.neurons[signal - len(self.network.inputs)]


def scale(function: BooleanFunction, activation: str, gain: float | None = None) -> Scaled:
    if not isinstance(function, Network):
        raise NandnetError("only a network has weights to export", hint="compile the circuit first")
    activation = checked_activation(activation, gain)
    network = in_whole_numbers(_without_idle_parts(merge_parallel_edges(function)))
    if activation != "sigmoid":
        return Scaled(network, activation, 1.0)
    if gain is None:
        return Scaled(network, activation, proved_gain(network))
    if not _is_proved(network, gain):
        logging.getLogger("nandnet").warning(f"warning: at gain {gain:g}, rounding is not proved to be right")
    return Scaled(network, activation, float(gain))


def checked_activation(activation: str, gain: float | None) -> str:
    name = activation_named(activation, EXPORT_ACTIVATIONS).name
    if gain is not None and name != "sigmoid":
        raise NandnetError("only the sigmoid has a gain", hint="add --activation sigmoid")
    if gain is not None and not (isinstance(gain, Real) and 0 < gain <= LARGEST_GAIN):
        raise NandnetError(f"the gain is a number above 0 and at most {LARGEST_GAIN:g}, not {gain!r}")
    return name


def _without_idle_parts(network: Network) -> Network:
    """Edges of weight 0 go too, unless the depth, which is the number of layers, rests on them."""
    live = [each._replace(edges=tuple([edge for edge in each.edges if edge[1]])) for each in network.neurons]
    pruned = replace(network, neurons=tuple(live))
    return rewrite(pruned if pruned.depth == network.depth else network, keep=range(len(network.inputs)))


def proved_gain(network: Network) -> float:
    """The least power of two that is proved right. Multiplying by a power of two is exact."""
    for power in range(8):
        if _is_proved(network, 2.0**power):
            return 2.0**power
    heaviest = max(network.neurons, key=lambda neuron: reach(dict(neuron.edges).values(), neuron.bias))
    raise LimitError(
        f"weights as large as those of neuron {heaviest.name} magnify the sigmoid's rounding errors "
        "in float32, so no gain can be proved right",
        hint=f"the step and relu activations are exact; or {SMALLER_WEIGHTS}",
    )


def _is_proved(network: Network, gain: float) -> bool:
    """Whether every signal stays within `drift` of its 0 or 1, by induction over the neurons.

    If a neuron's sources do, its sum is off by at most `drift` times its total weight, which is 1/4,
    plus float32's rounding. The true sum is at least 1 from zero, so `margin` is left. It remains to
    see that the sigmoid of `gain * margin` is within `drift` again. Depth plays no part.
    """
    neurons = {(tuple(dict(neuron.edges).values()), neuron.bias) for neuron in network.neurons}
    neurons.add(((PASS_WEIGHT,), PASS_BIAS))
    drift = 1 / (4 * max(sum(abs(int(weight)) for weight in weights) for weights, _ in neurons))
    # One rounding for each addition, two for all the products, and two for multiplying by the gain.
    rounding = max((len(weights) + 4) * (reach(weights, bias) + 1) for weights, bias in neurons) * 2**-24
    margin = 1 - 1 / 4 - rounding
    return margin > 0 and math.exp(-gain * margin) + SIGMOID_ERROR <= drift
