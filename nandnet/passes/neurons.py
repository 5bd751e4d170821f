"""Looking into a network and changing it: every neuron's sum on a batch, another weight, a neuron less."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nandnet.base.errors import NandnetError, did_you_mean
from nandnet.base.exact import Number
from nandnet.bits.evaluation.matrices import Matrices, Unit
from nandnet.bits.evaluation.rows import checked_rows
from nandnet.ir.network import Network, Neuron
from nandnet.passes.rewrite import rewrite

MIN_DENSE_FANIN = 8  # on average
MIN_EDGES_PER_INPUT = 4
MAX_CELLS_PER_EDGE = 2
EDGES_COMPARED = 12  # to tell sums apart; hashing every fraction would slow the first use


class Activations(NamedTuple):
    """Both arrays have shape (rows, neurons). The sums are rounded to floats, and the values are exact."""

    names: tuple[str, ...]
    sums: NDArray[np.float64]
    values: NDArray[np.uint8]


def as_matrices(network: Network) -> Matrices:
    units: list[Unit] = [("step", each.bias, each.merged().edges) for each in network.neurons]
    return Matrices(len(network.inputs), units, network.levels)


def matrices_if_dense(network: Network) -> Matrices | None:
    """None where adders on 64 rows at once are faster: with few edges, or with neurons that share a sum."""
    least = max(MIN_DENSE_FANIN * len(network.neurons), MIN_EDGES_PER_INPUT * len(network.inputs))
    if (edge_count := network.edge_count) <= least:
        return None
    if sum({each.edges[:EDGES_COMPARED]: len(each.edges) for each in network.neurons}.values()) <= least:
        return None
    levels, read = network.levels[len(network.inputs) :], defaultdict[int, set[int]](set)
    for level, sources in zip(levels, network.sources, strict=True):
        read[level].update(sources)
    cells = sum(len(read[level]) for level in levels)
    return as_matrices(network) if cells <= MAX_CELLS_PER_EDGE * edge_count else None


def activations(network: Network, rows: ArrayLike) -> Activations:
    sums = as_matrices(network).sums(checked_rows(rows, len(network.inputs)))
    return Activations(network.names[len(network.inputs) :], sums, (sums > 0).astype(np.uint8))


def with_weight(network: Network, source: str, neuron: str, weight: Number | float) -> Network:
    signal, old = _signal(network, source), _neuron(network, neuron)
    if signal >= _signal(network, neuron):
        raise NandnetError(f"{neuron} cannot read {source}", hint="a neuron reads only what comes before it")
    edges = [edge for edge in old.edges if edge[0] != signal]
    place = next((at for at, edge in enumerate(old.edges) if edge[0] == signal), len(edges))
    edges.insert(place, (signal, weight))  # type: ignore[arg-type]  # the network makes it exact
    return _with(network, old._replace(edges=tuple(edges)))


def with_bias(network: Network, neuron: str, bias: Number | float) -> Network:
    return _with(network, _neuron(network, neuron)._replace(bias=bias))  # type: ignore[arg-type]


def without_neuron(network: Network, neuron: str) -> Network:
    """Its readers lose their edges from it. An output keeps it, as a neuron that never fires."""
    network = _with(network, _neuron(network, neuron)._replace(bias=0, edges=()))
    signal = _signal(network, neuron)
    cut = [each._replace(edges=tuple(e for e in each.edges if e[0] != signal)) for each in network.neurons]
    others = [at for at in range(len(network.names)) if at != signal]
    return rewrite(replace(network, neurons=tuple(cut)), keep=others)


def _with(network: Network, new: Neuron) -> Network:
    return replace(network, neurons=tuple(new if each.name == new.name else each for each in network.neurons))


def _signal(network: Network, name: str) -> int:
    if name not in network.names:
        raise NandnetError(f"there is no input or neuron {name}", hint=did_you_mean(str(name), network.names))
    return network.names.index(name)


def _neuron(network: Network, name: str) -> Neuron:
    if name in network.inputs:
        raise NandnetError(f"{name} is an input, not a neuron")
    return network.neurons[_signal(network, name) - len(network.inputs)]
