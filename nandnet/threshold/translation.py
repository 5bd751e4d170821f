"""A first network for a circuit: a neuron for each wide AND, and a counter for each tree of XORs."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from math import gcd
from typing import NamedTuple

from nandnet.base.exact import scale_to_integers
from nandnet.bits.program import AND, LEAF, XOR, BitBuilder
from nandnet.ir.circuit import Circuit, Gate
from nandnet.ir.function import BlockPath
from nandnet.passes.encoding import encode_gate
from nandnet.threshold.gates import GateBuilder
from nandnet.threshold.parities import hidden_parities

MOST_COMPARISON_USES = 2  # of an XOR; the search seldom frees one with more readers

Step = tuple[list[int], int]  # integer weights and a bias


class Wide(NamedTuple):
    """An AND or XOR of any number of literals, or a hand-written neuron, which has a `step`."""

    kind: int
    operands: list[int]
    differing: list[int]  # an AND also needs the first two of these to differ, and the next two, ...
    step: Step | None = None


def translate(circuit: Circuit, builder: GateBuilder, new_logic: Callable[[int], BitBuilder]) -> list[int]:
    """Add the circuit's neurons, and return each output's literal. Hand-written ones stay if they fit."""
    first = len(circuit.inputs)
    steps = {s: step for s, gate in enumerate(circuit.gates, first) if (step := _whole_step(gate, builder))}
    logic = new_logic(first + len(steps))
    literals, stand_ins = (
        logic.inputs[:first],
        iter(logic.inputs[first:]),
    )  # a neuron that stays is an input here
    for signal, gate in enumerate(circuit.gates, first):
        operands = [literals[operand] for operand in gate.operands]
        literals.append(next(stand_ins) if signal in steps else encode_gate(logic, gate, operands))
    gates = {node: Wide(kind, [a, b], []) for node, (kind, a, b) in enumerate(logic.nodes) if kind != LEAF}
    for node, (signal, step) in enumerate(steps.items(), first + 1):
        gates[node] = Wide(LEAF, [literals[s] for s in circuit.gates[signal - first].operands], [], step)
    outputs = [literals[signal] for signal in circuit.output_signals]
    operations = ((node, logic.nodes[node]) for node in _in_order(gates, outputs) if gates[node].step is None)
    gates |= {node: Wide(XOR, operands, []) for node, operands in hidden_parities(operations)}
    gates = _in_order(_widened(_in_order(gates, outputs), outputs), outputs)
    _spread_shared_xors(gates, outputs, builder)

    blocks = _blocks(circuit, literals)
    made = {0: builder.at_least(1, [])} | {node: 2 * node - 2 for node in range(1, first + 1)}

    def moved(group: list[int]) -> list[int]:
        return [made[literal >> 1] ^ literal & 1 for literal in group]

    for node, (kind, operands, differing, step) in gates.items():
        builder.block = blocks.get(node, builder.block)
        if step is not None:
            made[node] = builder.at_least(1 - step[1], list(zip(moved(operands), step[0], strict=True)))
        elif kind == AND:
            made[node] = builder.and_(moved(operands) + builder.pairs_differ(moved(differing)))
        else:
            made[node] = builder.xor(moved(operands))
    return moved(outputs)


def _in_order(gates: dict[int, Wide], outputs: list[int]) -> dict[int, Wide]:
    """The gates that the outputs need, each after its operands."""
    ordered: dict[int, Wide] = {}
    stack = [literal >> 1 for literal in reversed(outputs) if literal >> 1 in gates]
    while stack:
        gate = gates[stack[-1]]
        nodes = [literal >> 1 for literal in reversed(gate.operands + gate.differing)]
        waiting = [node for node in nodes if node in gates and node not in ordered]
        if waiting:
            stack += waiting
        else:
            ordered[stack.pop()] = gate
    return ordered


def _widened(gates: dict[int, Wide], outputs: list[int]) -> dict[int, Wide]:
    """Each AND and XOR takes over the gates of its kind that it alone reads."""
    uses = Counter(x >> 1 for group in [outputs, *(gate.operands for gate in gates.values())] for x in group)
    taken: set[int] = set()
    wide = {}
    for node, gate in reversed(gates.items()):
        if node in taken:
            continue
        operands, stack = [], gate.operands[::-1]
        while stack:
            literal = stack.pop()
            inner = gates.get(literal >> 1) if gate.kind != LEAF and uses[literal >> 1] == 1 else None
            if inner and inner.kind == gate.kind and (gate.kind == XOR or not literal & 1):
                taken.add(literal >> 1)
                stack += reversed(list(_spliced([literal], literal >> 1, inner.operands)))
            else:
                operands.append(literal)
        wide[node] = gate._replace(operands=operands)
    return {node: _with_comparisons(gate, wide, uses) for node, gate in wide.items()}


def _with_comparisons(gate: Wide, gates: dict[int, Wide], uses: Counter[int]) -> Wide:
    """An AND of several two-input XORs compares two numbers, which takes two neurons and no XOR."""
    xors = {
        literal: inner.operands
        for literal in gate.operands
        if (inner := gates.get(literal >> 1)) and inner.kind == XOR and len(inner.operands) == 2
        if gate.kind == AND and uses[literal >> 1] <= MOST_COMPARISON_USES
    }
    if len(xors) < 3 and sum(uses[literal >> 1] == 1 for literal in xors) < 2:
        return gate
    differing = [operand for literal, (a, b) in xors.items() for operand in (a ^ literal & 1, b)]
    return Wide(AND, [literal for literal in gate.operands if literal not in xors], differing)


def _spread_shared_xors(gates: dict[int, Wide], outputs: list[int], builder: GateBuilder) -> None:
    """Copy an XOR into the XORs that share it, where their wider counters cost less than it does."""
    readers: defaultdict[int, set[int]] = defaultdict(set)
    for node, gate in gates.items():
        for literal in gate.operands + gate.differing:
            readers[literal >> 1].add(node)
    kept = {literal >> 1 for literal in outputs}
    for node in list(gates):
        if node in kept or any(gates[each].kind != XOR for each in (node, *readers[node])):
            continue
        own = gates[node].operands
        wider = {reader: list(_spliced(gates[reader].operands, node, own)) for reader in readers[node]}
        before = sum(builder.xor_cost(len(gates[each].operands)) for each in (node, *wider))
        widths = [len(operands) for operands in wider.values()]
        if max(widths) <= builder.most_counted and sum(map(builder.xor_cost, widths)) <= before:
            del gates[node]
            gates.update({reader: Wide(XOR, operands, []) for reader, operands in wider.items()})
            for literal in own:
                readers[literal >> 1].discard(node)
                readers[literal >> 1].update(wider)


def _spliced(literals: list[int], node: int, operands: list[int]) -> Iterable[int]:
    for literal in literals:
        yield from [operands[0] ^ literal & 1, *operands[1:]] if literal >> 1 == node else [literal]


def _whole_step(gate: Gate, builder: GateBuilder) -> Step | None:
    """A hand-written neuron in the smallest whole numbers of the same proportions, if the bounds allow."""
    if gate.perceptron is None or len(gate.operands) > builder.bounds.fanin:
        return None
    *weights, bias = scale_to_integers([*gate.perceptron.weights, gate.perceptron.bias])
    divisor = gcd(*weights) or 1
    weights, bias = [weight // divisor for weight in weights], -(-bias // divisor)
    if max(map(abs, weights), default=0) > builder.bounds.weight:
        return None
    reach = sum(map(abs, weights)) + 1
    return weights, max(-reach, min(bias, reach))


def _blocks(circuit: Circuit, literals: list[int]) -> dict[int, BlockPath]:
    """For each node, the block of the first gate that computes it."""
    return {x >> 1: gate.block for gate, x in zip(reversed(circuit.gates), reversed(literals), strict=False)}
