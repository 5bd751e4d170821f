"""Saved networks: JSON with exact numbers, one neuron to a line."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from nandnet.base.errors import LimitError, NandnetError
from nandnet.base.exact import Number, decimal_places, format_number, scale_to_integers
from nandnet.base.files import write_file
from nandnet.base.limits import TOO_MANY_DIGITS, fits_one_neuron
from nandnet.ir.function import BooleanFunction
from nandnet.ir.network import Network, Neuron
from nandnet.readers.saved import FORMAT

_ENCODER = json.JSONEncoder(ensure_ascii=False)


def write(function: BooleanFunction, path: Path) -> None:
    if not isinstance(function, Network):
        raise NandnetError("only a network can be saved as .json", hint="compile the circuit first")
    write_file(path, network_json(function))


def network_json(network: Network) -> Iterator[str]:
    """The saved form, in pieces."""
    names = list(map(_to_json, network.names))
    neurons = zip(names[len(network.inputs) :], network.neurons, strict=True)
    outputs = zip(network.outer_outputs, network.output_signals, strict=False)
    yield f'{{"format": "{FORMAT}", "version": {2 if network.initial else 1},\n'
    yield f' "inputs": {_to_json(network.outer_inputs)},\n'
    if network.ascending:
        yield f' "ascending": {_to_json(tuple(sorted(network.ascending)))},\n'
    if network.initial:
        state = zip(names[len(network.outer_inputs) :], network.initial, network.next_signals, strict=False)
        yield ' "state": '
        yield from _one_to_a_line(
            f'{{"name": {name}, "initial": {bit}, "next": {names[at]}}}' for name, bit, at in state
        )
        yield ",\n"
    yield ' "neurons": '
    yield from _one_to_a_line(_neuron_json(name, neuron, names) for name, neuron in neurons)
    yield ',\n "outputs": '
    yield from _one_to_a_line(f'{{"name": {_to_json(name)}, "source": {names[at]}}}' for name, at in outputs)
    yield "}\n"


def _one_to_a_line(items: Iterable[str]) -> Iterator[str]:
    yield "["
    separator = "\n  "
    for item in items:
        yield separator + item
        separator = ",\n  "
    yield "]"


def _neuron_json(name: str, neuron: Neuron, names: list[str]) -> str:
    weight_of = dict(neuron.merged().edges)
    template = _template(neuron.bias, *weight_of.values())
    if template is None:
        raise LimitError(f"{neuron.name} cannot be saved: {TOO_MANY_DIGITS}")
    block = f', "block": {_to_json(neuron.block)}' if neuron.block else ""
    return template % (name, *map(names.__getitem__, weight_of), block)


@lru_cache(maxsize=256)
def _template(*numbers: Number) -> str | None:
    """A neuron with this bias and these weights, with gaps for its name, its sources and its block."""
    if not fits_one_neuron(numbers):
        return None
    if None in map(decimal_places, numbers):  # JSON cannot say 1/3, but a multiple fires on the same rows
        numbers = tuple(scale_to_integers(numbers))
    bias, *weights = map(format_number, numbers)
    edges = ", ".join([f"%s: {weight}" for weight in weights])
    return f'{{"name": %s, "bias": {bias}, "weights": {{{edges}}}%s}}'


def _to_json(names: str | tuple[str, ...]) -> str:
    """Unescaped, U+FFFD would be read as the trace of a byte that is not UTF-8."""
    return _ENCODER.encode(names).replace("\ufffd", "\\ufffd")
