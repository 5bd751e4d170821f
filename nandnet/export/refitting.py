"""Whole weights that float32 adds exactly, and that are proved to give the same function.

Trained weights have far more digits than they need. Rounding them is safe unless it carries a sum across 0.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from nandnet.base.errors import LimitError
from nandnet.base.exact import Number, scale_to_integers
from nandnet.base.limits import MAX_TABLE_INPUTS
from nandnet.ir.network import Network, Neuron
from nandnet.proof.decision import check_compiled

LARGEST_EXACT_SUM = 2**24 - 1  # the ReLU form adds 1
FINEST_SCALES = [2**23 * share // 32 for share in range(31, 25, -1)]  # `whole_numbers` may yet double them
SCALES = [2**bits for bits in range(4, 23, 2)] + FINEST_SCALES

SMALLER_WEIGHTS = "use weights with fewer digits, or compile it again with --basis nand or a low --max-weight"


def in_whole_numbers(network: Network) -> Network:
    """Every sum is then a whole number other than 0, and no partial sum is past LARGEST_EXACT_SUM."""
    neurons, doubtful = [], []
    for neuron in map(_whole, network.neurons):
        if _reach_of(neuron) > LARGEST_EXACT_SUM:
            refitted = next(_safe_roundings(neuron), None)
            if refitted is None and len(network.inputs) > MAX_TABLE_INPUTS:
                raise _refusal(neuron)
            if refitted is None:
                doubtful.append(neuron)
            neuron = refitted or neuron
        neurons.append(neuron)
    if not doubtful:
        return replace(network, neurons=tuple(neurons))
    # A sum that rounding spoils may never arise in this network, or may change no output.
    for scale in FINEST_SCALES:
        rounded = [_whole(_rounded(each, scale)) if each in doubtful else each for each in neurons]
        candidate = replace(network, neurons=tuple(rounded))
        verdict = check_compiled(network, candidate)
        if verdict:
            return candidate
        if verdict.status == "undecided":
            break
    raise _refusal(doubtful[0])


def _whole(neuron: Neuron) -> Neuron:
    weights, bias = whole_numbers(tuple([weight for _, weight in neuron.edges]), neuron.bias)
    return Neuron(neuron.name, bias, tuple(zip(dict(neuron.edges), weights, strict=True)), neuron.block)


@lru_cache(maxsize=4096)
def whole_numbers(weights: tuple[Number, ...], bias: Number) -> tuple[tuple[int, ...], int]:
    """A neuron that fires on the same rows, and whose sum is never 0. A NAND stays (-2, -2), 3."""
    *whole, whole_bias = scale_to_integers([*weights, bias])
    spacing = math.gcd(*whole)  # the weighted sum is always a multiple of this
    if not spacing:
        return tuple(whole), 1 if whole_bias > 0 else -1
    if whole_bias % spacing and spacing <= 4:
        return tuple(whole), whole_bias
    # Set the possible sums 2 apart, with 0 halfway between the last that fails and the first that fires.
    first_firing = -whole_bias // spacing + 1
    return tuple([2 * weight // spacing for weight in whole]), 1 - 2 * first_firing


def reach(weights: Iterable[Number], bias: Number) -> int:
    """The largest size of any partial sum, in any order."""
    terms = [*weights, bias]
    return int(max(sum(term for term in terms if term > 0), -sum(term for term in terms if term < 0)))


def _reach_of(neuron: Neuron) -> int:
    return reach(dict(neuron.edges).values(), neuron.bias)


def _rounded(neuron: Neuron, scale: int) -> Neuron:
    """The neuron with a reach of about `scale`."""
    factor = Fraction(scale, _reach_of(neuron))
    edges = tuple([(source, round(weight * factor)) for source, weight in neuron.edges])
    return neuron._replace(edges=edges, bias=math.ceil(neuron.bias * factor))


def _safe_roundings(neuron: Neuron) -> Iterator[Neuron]:
    """Coarsest first, those where no choice of sources has a sum so near 0 that the errors could matter."""
    for scale in SCALES:
        factor, rounded = Fraction(scale, _reach_of(neuron)), _rounded(neuron, scale)
        weights = [int(weight) for _, weight in rounded.edges]
        errors = [weight * factor - near for (_, weight), near in zip(neuron.edges, weights, strict=True)]
        threshold = -neuron.bias * factor
        surely_off = math.floor(threshold - sum(error for error in errors if error > 0))
        surely_on = math.floor(threshold - sum(error for error in errors if error < 0)) + 1
        if not _has_sum_between(weights, surely_off, surely_on):
            yield _whole(rounded)


def _has_sum_between(weights: Sequence[int], low: int, high: int) -> bool:
    """Whether some of the weights add up to more than `low` and less than `high`."""
    least = sum(weight for weight in weights if weight < 0)
    sums = 1  # bit k says whether they can add up to least + k
    for size in sorted(map(abs, weights)):
        sums |= sums << size
    below_high = sums & (1 << max(high - least, 0)) - 1
    return bool(below_high >> max(low + 1 - least, 0))


def _refusal(neuron: Neuron) -> LimitError:
    return LimitError(
        f"in whole numbers, the sums of neuron {neuron.name} need {_reach_of(neuron).bit_length():,} bits; "
        "float32 holds only 24 exactly, and no rounding to fit was proved to keep the function",
        hint=SMALLER_WEIGHTS,
    )
