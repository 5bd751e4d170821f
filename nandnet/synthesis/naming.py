"""Giving the author's names and blocks back to the signals that survived the search."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from nandnet.ir.function import BlockPath
from nandnet.ir.nand import LOW, NandGraph
from nandnet.passes.encoding import encode
from nandnet.synthesis.tables import all_rows, input_tables

MAX_TABLE_INPUTS = 12
SAT_STEPS = 200_000


def with_names_of(original: NandGraph, graph: NandGraph) -> NandGraph:
    """A gate that is proved equal to one of the original's takes its name and block.

    Any other gate joins the block of its first reader.
    """
    if not any(original.gate_blocks) and set(original.gate_names) <= {None, *original.outputs}:
        return graph
    first = len(graph.inputs)
    old, new = (keys[first:] for keys in _functions(original, graph))
    known: dict[int, tuple[str | None, BlockPath]] = {}
    for function, name, block in zip(old, original.gate_names, original.gate_blocks, strict=True):
        if function not in known or (name and not known[function][0]):
            known[function] = name, block

    names, blocks = list(graph.gate_names), list(graph.gate_blocks)
    taken = set(graph.outputs)
    for gate in reversed(range(graph.gate_count)):
        name, blocks[gate] = known.get(new[gate], (None, blocks[gate]))
        if names[gate] is None and name not in taken:
            names[gate] = name
            known.pop(new[gate], None)
        for pin in (graph.left[gate], graph.right[gate]):
            if pin >= first:
                blocks[pin - first] = blocks[gate]
    return replace(graph, gate_names=tuple(names), gate_blocks=tuple(blocks))


def _functions(*graphs: NandGraph) -> list[Sequence[int]]:
    """A number for each signal of each graph, such that equal numbers mean equal functions."""
    count = len(graphs[0].inputs)
    if count <= MAX_TABLE_INPUTS:
        return [signal_tables(graph) for graph in graphs]
    from nandnet.bits.sweep import sweeping_builder

    sweeper = sweeping_builder(count, SAT_STEPS)
    return [encode(graph, sweeper, sweeper.inputs) for graph in graphs]


def signal_tables(graph: NandGraph) -> list[int]:
    """The truth table of each signal."""
    tables, ones = list(input_tables(len(graph.inputs))), all_rows(len(graph.inputs))
    for a, b in zip(graph.left, graph.right, strict=True):
        tables.append(ones if a == LOW else tables[a] & tables[b] ^ ones)
    return tables
