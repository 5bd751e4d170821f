"""A first network for a circuit: a neuron for each wide AND, and a counter for each tree of XORs."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import chain
from math import gcd
from typing import NamedTuple

from nandnet.base.exact import scale_to_integers
from nandnet.base.topological import topological_order
from nandnet.bits.program import AND, LEAF, XOR, BitBuilder, is_negated, literal_of, moved, node_of
from nandnet.ir.circuit import Circuit, Gate
from nandnet.passes.encoding import encode_gate
from nandnet.threshold.gates import GateBuilder
from nandnet.threshold.parities import hidden_parities
from nandnet.threshold.separation import Plane

MAX_COMPARISON_FANOUT = 2  # of an XOR; the search seldom frees one with more readers
MAX_INPUTS_FOR_DIGITS = 20  # a sum that is added up in another way is proved only by trying every row


class Wide(NamedTuple):
    """An AND or XOR of any number of literals, or a hand-written neuron, which has a `step`."""

    kind: int
    operands: list[int]
    differing: list[int]  # an AND also needs the first two of these to differ, and the next two, ...
    step: Plane | None = None


def translate(circuit: Circuit, builder: GateBuilder, new_logic: Callable[[int], BitBuilder]) -> list[int]:
    """Add the circuit's neurons, and return each output's literal. Hand-written ones stay if they fit."""
    first = len(circuit.inputs)
    planes = (_whole_step(gate, builder, first <= MAX_INPUTS_FOR_DIGITS) for gate in circuit.gates)
    steps = {signal: plane for signal, plane in enumerate(planes, first) if plane}
    logic = new_logic(first + len(steps))
    literals = logic.inputs[:first]
    stand_ins = iter(logic.inputs[first:])  # a neuron that stays is an input here
    for signal, gate in enumerate(circuit.gates, first):
        operands = [literals[operand] for operand in gate.operands]
        literals.append(next(stand_ins) if signal in steps else encode_gate(logic, gate, operands))
    gates = {node: Wide(kind, [a, b], []) for node, (kind, a, b) in enumerate(logic.nodes) if kind != LEAF}
    for node, (signal, plane) in enumerate(steps.items(), first + 1):
        gates[node] = Wide(LEAF, [literals[s] for s in circuit.gates[signal - first].operands], [], plane)
    outputs = [literals[signal] for signal in circuit.output_signals]
    operations = ((node, logic.nodes[node]) for node in _in_order(gates, outputs) if not gates[node].step)
    gates |= {node: Wide(XOR, operands, []) for node, operands in hidden_parities(operations)}
    gates = _in_order(_widened(_in_order(gates, outputs), outputs), outputs)
    _spread_shared_xors(gates, outputs, builder)

    # Backwards, so that a node gets the block of the first gate that computes it.
    blocks = {node_of(x): gate.block for gate, x in zip(circuit.gates[::-1], literals[::-1], strict=False)}
    made = {0: builder.at_least(1, [])} | {node: literal_of(node - 1) for node in range(1, first + 1)}
    for node, wide in gates.items():
        builder.block = blocks.get(node, builder.block)
        operands = [moved(literal, made) for literal in wide.operands]
        if step := wide.step:
            made[node] = builder.by_digits(1 - step.bias, list(zip(operands, step.weights, strict=True)))
        elif wide.kind == AND:
            differing = [moved(literal, made) for literal in wide.differing]
            made[node] = builder.and_(operands + builder.pairs_differ(differing))
        else:
            made[node] = builder.xor(operands)
    return [moved(literal, made) for literal in outputs]


def _in_order(gates: dict[int, Wide], outputs: list[int]) -> dict[int, Wide]:
    """The gates that the outputs need, each after its operands."""
    fanins = {node: list(map(node_of, gate.operands + gate.differing)) for node, gate in gates.items()}
    return {node: gates[node] for node in topological_order(list(map(node_of, outputs)), fanins)}


def _widened(gates: dict[int, Wide], outputs: list[int]) -> dict[int, Wide]:
    """Each AND and XOR takes over the gates of its kind that it alone reads."""
    fanout = Counter(map(node_of, chain(outputs, *(gate.operands for gate in gates.values()))))
    taken: set[int] = set()
    wide = {}
    for node, gate in reversed(gates.items()):
        if node in taken:
            continue
        operands, stack = [], gate.operands[::-1]
        while stack:
            literal = stack.pop()
            fanin = node_of(literal)
            inner = gates.get(fanin) if gate.kind != LEAF and fanout[fanin] == 1 else None
            if inner and inner.kind == gate.kind and (gate.kind == XOR or not is_negated(literal)):
                taken.add(fanin)
                stack += reversed(_signed(inner.operands, literal))
            else:
                operands.append(literal)
        wide[node] = gate._replace(operands=operands)
    return {node: _with_comparisons(gate, wide, fanout) for node, gate in wide.items()}


def _with_comparisons(gate: Wide, gates: dict[int, Wide], fanout: Counter[int]) -> Wide:
    """An AND of several two-input XORs compares two numbers, which takes two neurons and no XOR."""
    xors = {
        literal: inner.operands
        for literal in gate.operands
        if (inner := gates.get(node_of(literal))) and inner.kind == XOR and len(inner.operands) == 2
        if gate.kind == AND and fanout[node_of(literal)] <= MAX_COMPARISON_FANOUT
    }
    if len(xors) < 3 and [fanout[node_of(literal)] for literal in xors].count(1) < 2:
        return gate
    differing = [operand for literal, pair in xors.items() for operand in _signed(pair, literal)]
    return Wide(AND, [literal for literal in gate.operands if literal not in xors], differing)


def _spread_shared_xors(gates: dict[int, Wide], outputs: list[int], builder: GateBuilder) -> None:
    """Copy an XOR into the XORs that share it, where their wider counters cost less than it does."""
    fanouts: defaultdict[int, set[int]] = defaultdict(set)
    for node, gate in gates.items():
        for literal in gate.operands + gate.differing:
            fanouts[node_of(literal)].add(node)
    kept = {node_of(literal) for literal in outputs}
    for node in list(gates):
        if node in kept or any(gates[each].kind != XOR for each in (node, *fanouts[node])):
            continue
        own = gates[node].operands
        wider = {reader: _spliced(gates[reader].operands, node, own) for reader in fanouts[node]}
        before = sum(builder.xor_cost(len(gates[each].operands)) for each in (node, *wider))
        widths = [len(operands) for operands in wider.values()]
        if max(widths) <= builder.max_counted and sum(map(builder.xor_cost, widths)) <= before:
            del gates[node]
            gates.update({reader: Wide(XOR, operands, []) for reader, operands in wider.items()})
            for literal in own:
                fanouts[node_of(literal)].discard(node)
                fanouts[node_of(literal)].update(wider)


def _signed(operands: list[int], literal: int) -> list[int]:
    """The operands of a literal, from those of its node: negating one operand negates an XOR."""
    return [operands[0] ^ 1, *operands[1:]] if is_negated(literal) else operands


def _spliced(literals: list[int], node: int, operands: list[int]) -> list[int]:
    return [new for old in literals for new in (_signed(operands, old) if node_of(old) == node else [old])]


def _whole_step(gate: Gate, builder: GateBuilder, may_split: bool) -> Plane | None:
    """A hand-written neuron in the smallest whole numbers of the same proportions, if the bounds allow."""
    if gate.perceptron is None or len(gate.operands) > builder.bounds.fanin:
        return None
    *weights, bias = scale_to_integers([*gate.perceptron.weights, gate.perceptron.bias])
    divisor = gcd(*weights) or 1
    weights, bias = [weight // divisor for weight in weights], -(-bias // divisor)  # rounded up
    is_heavy = max(map(abs, weights), default=0) > builder.bounds.weight
    if is_heavy and not (may_split and builder.digit_base(len(weights)) > 1):
        return None
    reach = sum(map(abs, weights)) + 1
    return Plane(tuple(weights), max(-reach, min(bias, reach)))
