"""Dropping, merging and renumbering signals. `rewrite` does it, and the rest say which."""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, chain, compress, filterfalse
from typing import Any, TypeVar

from nandnet.base.source import new_tuple
from nandnet.ir.circuit import CheckedGates, Circuit, Gate, Kind
from nandnet.ir.nand import LOW, NandGraph
from nandnet.ir.network import Network, Neuron
from nandnet.ir.ports import output_places

Graph = TypeVar("Graph", bound=Circuit | NandGraph | Network)


def rewrite(graph: Graph, keep: Iterable[int] = (), same_as: Mapping[int, int] | None = None) -> Graph:
    """The graph of the outputs, the signals in `keep`, and all that they read, numbered afresh in order.

    A signal in `same_as` goes, and its readers read the earlier signal that it maps to.
    """
    same_as, first, sources = same_as or {}, len(graph.inputs), graph.sources
    dont_cares = graph.dont_cares if isinstance(graph, Circuit) else ()
    is_kept = bytearray(first + len(sources))
    for signal in chain(keep, graph.output_signals, (at for at in dont_cares if at is not None)):
        is_kept[signal] = True
    for signal in reversed(range(first, len(is_kept))):
        if is_kept[signal] and signal in same_as:
            is_kept[signal], is_kept[same_as[signal]] = False, True
        elif is_kept[signal]:
            for source in sources[signal - first]:
                is_kept[source] = True
    if all(is_kept):
        return graph

    new = [*accumulate(is_kept[:-1], initial=0), LOW]  # each signal's new number; LOW indexes the last
    for signal in sorted(same_as):
        new[signal] = new[same_as[signal]]
    return replace(
        graph,
        inputs=tuple(compress(graph.inputs, is_kept)),
        output_signals=tuple([new[signal] for signal in graph.output_signals]),
        **_renumbered_nodes(graph, is_kept[first:], new),
    )


def _renumbered_nodes(graph: Graph, is_kept: bytearray, new: list[int]) -> dict[str, Any]:
    def moved(signals: Iterable[int]) -> tuple[int, ...]:
        return tuple(map(new.__getitem__, signals))

    if isinstance(graph, Circuit):
        gates = CheckedGates(
            new_tuple(Gate, (kind, moved(operands), name, block, position, perceptron))
            for kind, operands, name, block, position, perceptron in compress(graph.gates, is_kept)
        )
        return {"gates": gates, "dont_cares": [None if at is None else new[at] for at in graph.dont_cares]}
    if isinstance(graph, NandGraph):
        pins = {side: moved(compress(getattr(graph, side), is_kept)) for side in ("left", "right")}
        return pins | {
            each: compress(getattr(graph, each), is_kept) for each in ("gate_names", "gate_blocks")
        }
    neurons = [
        Neuron(name, bias, tuple([(new[source], weight) for source, weight in edges]), block)
        for name, bias, edges, block in compress(graph.neurons, is_kept)
    ]
    return {"neurons": neurons}


def cone(graph: Graph, outputs: str | Sequence[str], keep_inputs: bool = False) -> Graph:
    """These outputs alone, with only the gates and inputs that they read."""
    chosen = output_places(graph.outputs, outputs)
    ports = {name: getattr(graph, name, ()) for name in ("outputs", "output_signals", "dont_cares")}
    fewer: dict[str, Any] = {name: [values[at] for at in chosen] for name, values in ports.items() if values}
    return rewrite(replace(graph, initial=(), **fewer), range(len(graph.inputs)) if keep_inputs else ())


def without_wires(circuit: Circuit) -> Circuit:
    """The circuit with each wire's readers joined to its source, which takes its name if it has none."""
    first, gates = len(circuit.inputs), list(circuit.gates)
    source_of: dict[int, int] = {}
    for signal, gate in enumerate(circuit.gates, first):
        if gate.kind is Kind.WIRE:
            source = source_of[signal] = source_of.get(gate.operands[0], gate.operands[0])
            if source >= first and gates[source - first].name is None:
                gates[source - first] = gates[source - first]._replace(name=gate.name)
    if not source_of:
        return circuit
    return rewrite(circuit.annotated(gates=tuple(gates)), range(first + len(gates)), source_of)


def without_repeats(circuit: Circuit, kinds: Container[Kind]) -> Circuit:
    """The circuit with each unnamed gate of these kinds only once in a block, however often it is written."""
    first_of: dict[Gate, int] = {}
    same_as: dict[int, int] = {}
    for signal, gate in enumerate(circuit.gates, len(circuit.inputs)):
        gate = gate._replace(operands=tuple(same_as.get(at, at) for at in gate.operands), position=None)
        if gate.kind in kinds and first_of.setdefault(gate, signal) != signal:
            same_as[signal] = first_of[gate]
    return rewrite(circuit, range(len(circuit.names)), same_as)


def without_idle_constants(circuit: Circuit) -> Circuit:
    """Drop the NAND pins that are tied high, and unread constants, so that NANDs may be all that is left."""
    if all(circuit.sources):
        return circuit
    first, gates = len(circuit.inputs), list(circuit.gates)
    constants: dict[int, Kind] = {}  # and the wires that carry them
    for signal, gate in enumerate(circuit.gates, first):
        if not gate.operands and gate.perceptron is None:
            constants[signal] = gate.kind
        elif constants.keys().isdisjoint(gate.operands):
            continue
        elif gate.kind is Kind.WIRE:
            constants[signal] = constants[gate.operands[0]]
        elif gate.kind is Kind.NAND:
            pins = tuple([pin for pin in gate.operands if constants.get(pin) is not Kind.ONE])
            gates[signal - first] = gate._replace(operands=pins or gate.operands)
    others = filterfalse(constants.__contains__, range(first + len(gates)))
    return rewrite(circuit.annotated(gates=tuple(gates)), others)
