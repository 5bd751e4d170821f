"""Choosing between the search's network and the shallow constructions, where depth matters."""

from __future__ import annotations

from collections.abc import Sequence

from nandnet.base.errors import NandnetError
from nandnet.ir.circuit import Circuit
from nandnet.ir.network import Network
from nandnet.ir.objective import Objective
from nandnet.passes.layering import layered
from nandnet.proof.decision import check_compiled
from nandnet.threshold import compiling
from nandnet.threshold.draft import Bounds

RAISED_FANIN = 256  # the default rises to this where one weighted sum then gives two layers
ANY_FANIN = 1 << 12  # enough for a hidden neuron on every row of a table
HOPELESS = 4  # a network this many times shallower than the gate-by-gate one is taken without a search


def threshold_network(circuit: Circuit, objective: Objective) -> Network:
    """The best network found, with even weights and odd biases, so that no sum is ever 0."""
    if not objective.minds_depth or (objective.effort == 0 and objective.max_depth is None):
        return compiling.threshold_network(circuit, objective)
    from nandnet.threshold.shallow import shallow_networks, wider_two_layers

    weight = min(int(objective.max_weight or compiling.DEFAULT_WEIGHT), compiling.MAX_WEIGHT) // 2
    bounds = Bounds(int(objective.max_fanin or compiling.DEFAULT_FANIN), weight)
    built = shallow_networks(circuit, bounds)
    wants_two = objective.minimize == "depth" or objective.max_depth == 2
    if wants_two and objective.max_fanin is None and all(network.depth > 2 for network in built):
        built += wider_two_layers(circuit, Bounds(RAISED_FANIN, weight), may_cover=False)
    plain = compiling.threshold_network(
        circuit, Objective("threshold", 0, objective.max_fanin, objective.max_weight)
    )
    best = _best(circuit, objective, built, [plain])
    if best is plain or _search_may_win(objective, best, plain):
        searched = compiling.threshold_network(circuit, objective)
        best = _best(circuit, objective, [], [searched, best])
    if objective.max_depth == 2 and best.depth > 2:
        wider = wider_two_layers(circuit, Bounds(ANY_FANIN, weight), may_cover=True)
        _ask_for_fanin(circuit, wider, bounds.fanin, best.depth)
    return best


def _best(circuit: Circuit, objective: Objective, guessed: list[Network], sure: Sequence[Network]) -> Network:
    """A guess counts only once it is proved."""
    networks = [*sure, *guessed]
    sizes = [len((layered(network) if objective.layered else network).neurons) for network in networks]
    ranks = [objective.rank(size, each.depth, min(sizes)) for size, each in zip(sizes, networks, strict=True)]
    order = sorted(range(len(networks)), key=ranks.__getitem__)
    return next(networks[at] for at in order if at < len(sure) or _is_proved(circuit, networks[at]))


def _is_proved(circuit: Circuit, network: Network) -> bool:
    return check_compiled(circuit, network).status == "equivalent"


def _search_may_win(objective: Objective, best: Network, plain: Network) -> bool:
    """Not against a construction that is far shallower than the gates, or far smaller in two layers."""
    limit = objective.max_depth or best.depth
    depth = best.depth if objective.minimize == "depth" else limit
    if best.depth > limit or (objective.minimize == "neurons" and limit > 2):
        return True
    is_far_smaller = depth <= 2 and HOPELESS * len(best.neurons) < len(plain.neurons)
    return HOPELESS * depth > plain.depth and not is_far_smaller


def _ask_for_fanin(circuit: Circuit, wider: list[Network], fanin: int, depth: int) -> None:
    for network in sorted(wider, key=_fanin):
        if _fanin(network) > fanin and _is_proved(circuit, network):
            raise NandnetError(
                f"no network of depth 2 was found at fan-in {fanin}: the least depth reached is {depth}",
                hint=f"two layers need wider neurons: --max-fanin {_fanin(network)}",
            )


def _fanin(network: Network) -> int:
    return max([len(neuron.edges) for neuron in network.neurons], default=0)
