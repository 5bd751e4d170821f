"""Giving the author's names and blocks back to the signals that survived the search."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce
from operator import and_

from nandnet.bits.tables import full_table, input_tables
from nandnet.ir.circuit import Circuit, Gate
from nandnet.ir.nand import NandGraph
from nandnet.passes.encoding import encode

MAX_TABLE_INPUTS = 12
SAT_STEPS = 200_000


def with_names_of(original: NandGraph, graph: Circuit) -> Circuit:
    """Of a circuit of NANDs, a gate that is proved equal to one of the original's takes its name and block.

    Any other gate joins the block of its first reader.
    """
    if not any(original.gate_blocks) and set(original.gate_names) <= {None, *original.outputs}:
        return graph
    first = len(graph.inputs)
    old, new = (keys[first:] for keys in _functions(original, graph))
    authors = zip(old, original.to_circuit().gates, strict=True)
    known = gate_of_each_function(sorted(authors, key=lambda pair: not pair[1].name))  # named gates first

    names, blocks = [gate.name for gate in graph.gates], [gate.block for gate in graph.gates]
    taken = set(graph.outputs)
    for gate in reversed(range(len(names))):
        if same := known.get(new[gate]):
            blocks[gate] = same.block
            if names[gate] is None and same.name not in taken:
                names[gate] = known.pop(new[gate]).name
        for fanin in graph.gates[gate].operands:
            if fanin >= first:
                blocks[fanin - first] = blocks[gate]
    labelled = zip(graph.gates, names, blocks, strict=True)
    return replace(
        graph, gates=tuple(gate._replace(name=name, block=block) for gate, name, block in labelled)
    )


def gate_of_each_function(gates: Iterable[tuple[int, Gate]]) -> dict[int, Gate]:
    """Of the author's gates that are proved to compute one function: the first, under the first name."""
    found: dict[int, Gate] = {}
    for function, gate in gates:
        first = found.setdefault(function, gate)
        if gate.name and not first.name:
            found[function] = first._replace(name=gate.name)
    return found


def _functions(*graphs: NandGraph | Circuit) -> list[Sequence[int]]:
    """A number for each signal of each graph, such that equal numbers mean equal functions."""
    count = len(graphs[0].inputs)
    if count <= MAX_TABLE_INPUTS:
        return [signal_tables(graph) for graph in graphs]
    from nandnet.bits.sweep import sweeping_builder

    sweeper = sweeping_builder(count, SAT_STEPS)
    return [encode(graph, sweeper, sweeper.inputs) for graph in graphs]


def signal_tables(graph: NandGraph | Circuit) -> list[int]:
    """The truth table of each signal of a graph of NANDs, with input 0 as a row's low bit."""
    tables, ones = list(reversed(input_tables(len(graph.inputs)))), full_table(len(graph.inputs))
    for pins in graph.sources:
        tables.append(reduce(and_, [tables[pin] for pin in pins]) ^ ones if pins else ones)
    return tables
