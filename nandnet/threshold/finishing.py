"""From a draft to a Network: signs for the outputs, the author's names, and no sum of exactly 0."""

from __future__ import annotations

from collections.abc import Sequence

from nandnet.base.text import UniqueNames
from nandnet.bits.sweep import sweeping_builder
from nandnet.ir.circuit import Circuit, Gate
from nandnet.ir.network import Network, Neuron
from nandnet.passes.encoding import encode
from nandnet.synthesis.naming import gate_of_each_function
from nandnet.threshold.draft import Draft, Unit, unit


def with_plain_ports(draft: Draft, real_inputs: int, shallow: bool = False) -> Draft:
    """A copy in which each port reads one signal as it is. A constant or a negation may cost a neuron.

    If `shallow`, that neuron is a negated twin of the one that it would read.
    """
    draft = draft.copy()
    made: dict[bytes, int] = {}
    settled = set(range(real_inputs))
    for port in draft.ports:
        weights, bias, _ = draft.units[port]
        real = unit([(s, weight) for s, weight in weights.items() if s < real_inputs or s > port], bias)
        wanted = unit(*real.as_linear())
        source, sign = next(iter(wanted.weights.items()), (None, 0))
        if source is None or (sign < 0 and source in settled):
            is_twin = shallow and source is not None and draft.is_neuron(source)
            new = draft.units[source].negated() if source and is_twin else wanted
            source = made[wanted.packed] = made.get(wanted.packed) or draft.add(new)
        elif sign < 0:
            _negate(draft, source)
        settled.add(source)
        draft.put(port, unit([(source, 1)], 0))
    return draft


def to_network(draft: Draft, circuit: Circuit) -> Network:
    """The network of a draft with plain ports. A neuron that is proved equal to a gate takes its name."""
    order = draft.in_order()
    gates = _equal_gates(draft, order, circuit)
    names = {signal: gate.name for signal, gate in gates.items() if gate.name not in circuit.outputs}
    for port, output in reversed(list(zip(draft.ports, circuit.outputs, strict=True))):
        (source,) = draft.units[port].weights
        names[source] = output
    for signal in reversed(order):
        inherited = draft.blocks[signal] or draft.blocks[min(draft.readers[signal])]
        draft.blocks[signal] = gates[signal].block if signal in gates else inherited
    authors = UniqueNames(circuit.inputs)
    claimed = [name and authors.claim(name) for name in map(names.get, order)]
    fresh = UniqueNames([*filter(None, [*circuit.names, *claimed]), *circuit.outputs])
    return _network(draft, order, circuit, [name or fresh.numbered("n") for name in claimed])


def unnamed_network(draft: Draft, order: list[int], circuit: Circuit) -> Network:
    """The network of a draft with plain ports, without the work of finding names."""
    fresh = UniqueNames([*circuit.inputs, *circuit.outputs])
    return _network(draft, order, circuit, [fresh.numbered("n") for _ in order])


def _equal_gates(draft: Draft, order: list[int], circuit: Circuit) -> dict[int, Gate]:
    """The gate that each neuron computes, if any. A neuron that computes a gate's negation is negated."""
    if all(not gate.block and gate.name is None for gate in circuit.gates):
        return {}
    first = len(circuit.inputs)
    logic = sweeping_builder(first)
    functions = encode(circuit, logic, logic.inputs)[first:]
    gate_of = gate_of_each_function(zip(functions, circuit.gates, strict=True))
    unnamed = unnamed_network(draft, order, circuit)
    found = {}
    for signal, literal in zip(order, encode(unnamed, logic, logic.inputs)[first:], strict=True):
        same, opposite = gate_of.get(literal), gate_of.get(literal ^ 1)
        is_output = min(draft.readers[signal]) in draft.ports
        if opposite and not is_output and (not same or (opposite.name and not same.name)):
            _negate(draft, signal)
            same = opposite
        if same:
            found[signal] = same
    return found


def _negate(draft: Draft, signal: int) -> None:
    draft.put(signal, draft.units[signal].negated())
    for reader in sorted(draft.readers[signal]):
        draft.put(reader, draft.units[reader].substituted(signal, [(signal, -1)], 1))


def _network(draft: Draft, order: list[int], circuit: Circuit, names: Sequence[str]) -> Network:
    moved = {signal: new for new, signal in enumerate([*range(len(circuit.inputs)), *order])}

    def neuron(name: str, signal: int, old: Unit) -> Neuron:
        # Even weights and an odd bias: the sum is never 0, so `> 0` and `>= 0` agree.
        edges = sorted((moved[source], 2 * weight) for source, weight in old.weights.items())
        return Neuron(name, 2 * old.bias - 1, tuple(edges), draft.blocks[signal])

    neurons = [neuron(name, signal, draft.units[signal]) for name, signal in zip(names, order, strict=True)]
    outputs = [moved[source] for port in draft.ports for source in draft.units[port].weights]
    return Network(circuit.inputs, circuit.outputs, tuple(outputs), tuple(neurons))
