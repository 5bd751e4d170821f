"""A shallow first network: a form for each node that is needed, as cheap as the depth allows."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from math import inf

from nandnet.bits.program import AND, BitBuilder, is_negated, literal_of, node_of
from nandnet.bits.sweep import sweeping_builder
from nandnet.ir.circuit import Circuit
from nandnet.ir.objective import Objective
from nandnet.passes.encoding import to_program
from nandnet.threshold.draft import Bounds
from nandnet.threshold.gates import GateBuilder
from nandnet.threshold.shallow.cuts import Choices, CutForm

MAX_MAPPED = 30_000  # operations
TERMS_TRIED = (8, 2)  # the most neurons in a sum: long sums save levels, and short ones are easier to prove
RELAXED = 1.5  # times the least depth, in case that takes too many neurons or cannot be proved
PASSES = 4


class AndsOnly(BitBuilder):
    """A builder that spells XOR in ANDs, each of which is one neuron under any bounds."""

    def xor(self, a: int, b: int) -> int:
        return self._plain_and(self._plain_and(a, b) ^ 1, self._plain_and(a ^ 1, b ^ 1) ^ 1)

    def _plain_and(self, a: int, b: int) -> int:
        return self._share((AND, min(a, b), max(a, b)))  # `and_` would see the XOR again


def mappings(
    circuit: Circuit, bounds: Bounds, objective: Objective
) -> Iterator[Callable[[GateBuilder], list[int]]]:
    """Ways to build the circuit at the depths that are worth trying. Each returns the outputs' literals."""
    program = to_program(circuit)
    if len(program.operations) > MAX_MAPPED:
        return
    for logic in (sweeping_builder(program.input_count), AndsOnly(program.input_count)):
        program = logic.finish(logic.embed(program, logic.inputs))
    for max_terms in TERMS_TRIED:
        choices = Choices(program, bounds, max_terms)
        least = max([choices.levels[node_of(literal)] for literal in choices.outputs], default=0)
        limit = max(least, objective.max_depth or RELAXED * least)
        depths = {min(limit, round(RELAXED * least)), least}
        if objective.minimize == "neurons" and not objective.layered:
            depths = {limit}
        yield from (partial(_mapped, choices, depth) for depth in sorted(depths))


def _mapped(choices: Choices, depth: float, builder: GateBuilder) -> list[int]:
    """A node's value is a sum of signals and a constant, which each of its readers takes in."""
    sums = {node: ([(node, 1)], 0) for node in range(choices.input_count)}
    for node, form in sorted(_cover(choices, depth).items()):
        edges = []
        for sign, term in form.terms:
            read = [(sums[form.leaves[at]], weight) for at, weight in term.weights.items()]
            sources = [(literal_of(s), w * weight) for (parts, _), weight in read for s, w in parts]
            bias = term.bias + sum(constant * weight for (_, constant), weight in read)
            edges.append((node_of(builder.at_least(1 - bias, sources)), sign))
        sums[node] = edges, form.constant
    return [literal_of(sums[node_of(x)][0][0][0], is_negated(x)) for x in choices.outputs]


def _cover(choices: Choices, depth: float) -> dict[int, CutForm]:
    """Start from the earliest forms. Each pass takes cheaper ones where the last left time to spare."""
    first, count = choices.input_count, len(choices.forms)
    chosen = {node: choices.forms[node][0] for node in range(first, count)}
    fanouts = [float(fanout) for fanout in choices.fanouts]
    for _ in range(PASSES):
        required, readers = _demands(choices, chosen, depth)
        fanouts = [(old + 2 * max(new, 1)) / 3 for old, new in zip(fanouts, readers, strict=True)]
        levels, shares = [0] * count, [0.0] * count
        for node in chosen:
            best = inf
            for form in choices.forms[node]:
                cost = form.cost + sum([shares[leaf] for leaf in form.leaves])
                if cost < best:
                    level = 1 + max([levels[leaf] for leaf in form.leaves], default=0)
                    if level <= required[node]:
                        best, levels[node], chosen[node] = cost, level, form
            shares[node] = best / fanouts[node]
    _, readers = _demands(choices, chosen, depth)
    return {node: form for node, form in chosen.items() if readers[node]}


def _demands(choices: Choices, chosen: dict[int, CutForm], depth: float) -> tuple[list[float], list[int]]:
    """The latest level that each node may have, and how many chosen forms and outputs read it."""
    required, readers = [inf] * len(choices.forms), [0] * len(choices.forms)
    for node in map(node_of, choices.outputs):
        required[node] = depth
        readers[node] += 1
    for node, form in reversed(chosen.items()):
        for leaf in form.leaves if readers[node] else ():
            required[leaf] = min(required[leaf], required[node] - 1)
            readers[leaf] += 1
    return required, readers
