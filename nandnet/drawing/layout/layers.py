"""Columns: each gate stands right of what it reads, and a signal that skips columns gets one trunk."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from nandnet.ir.function import longest_paths

PIN_PITCH = 20


class Netlist(NamedTuple):
    """All that a layout depends on. Nodes are numbered from 0, inputs first, and read earlier nodes only."""

    input_count: int
    sources: tuple[tuple[int, ...], ...]  # for each node
    reaches: tuple[float, ...]  # how far each node extends above and below its centre
    outputs: tuple[int, ...]  # the node that each port reads
    registers: int = 0  # how many of the last inputs, and of the last ports, are theirs
    outlets: frozenset[int] = (
        frozenset()
    )  # nodes that stand for the several outputs of the one that they read


class Link(NamedTuple):
    """A step from one column to the next. `tail` is the node `source` itself, or else its trunk."""

    tail: int
    head: int
    source: int
    strands: int = 1  # how many times the head reads the source


@dataclass(frozen=True)
class Layers:
    """Items are the nodes, then the ports, then the trunks. A trunk is one level line through its columns."""

    netlist: Netlist
    spans: tuple[range, ...]  # the columns of each item
    links: tuple[tuple[Link, ...], ...]  # by the column of their head
    trunks: dict[int, int]  # by node

    @cached_property
    def nodes(self) -> range:
        return range(len(self.netlist.sources))

    @cached_property
    def ports(self) -> range:
        return range(len(self.nodes), len(self.nodes) + len(self.netlist.outputs))

    @cached_property
    def columns(self) -> list[list[int]]:
        """The items in each column."""
        columns: list[list[int]] = [[] for _ in self.links]
        for item, span in enumerate(self.spans):
            for column in span:
                columns[column].append(item)
        return columns

    def is_trunk(self, item: int) -> bool:
        return item >= self.ports.stop

    def passing(self, column: int) -> list[int]:
        """The trunks that run on into this column from the one before."""
        return [item for item in self.columns[column] if self.spans[item].start < column]

    def links_by_head(self, column: int, heights: Sequence[float]) -> dict[int, list[Link]]:
        """The links into each item of a column, from the top down."""
        arriving: dict[int, list[Link]] = {}
        for link in sorted(self.links[column], key=lambda link: heights[link.tail]):
            arriving.setdefault(link.head, []).append(link)
        return arriving

    def outlet_offsets(self, heights: Sequence[float]) -> dict[int, float]:
        """For each outlet, the height at which its wire leaves its box, from the box's centre."""
        boxes: dict[int, list[int]] = {}
        for outlet in sorted(self.netlist.outlets, key=heights.__getitem__):
            boxes.setdefault(self.netlist.sources[outlet][0], []).append(outlet)
        return {
            at: PIN_PITCH * (pin - (len(own) - 1) / 2) for own in boxes.values() for pin, at in enumerate(own)
        }


def pin_offsets(links: Sequence[Link]) -> list[list[float]]:
    """For the links into one node, from the top down, the heights of their pins from the node's centre."""
    total = sum(link.strands for link in links)
    offsets = (PIN_PITCH * (pin - (total - 1) / 2) for pin in range(total))
    return [[next(offsets) for _ in range(link.strands)] for link in links]


def layerings(netlist: Netlist) -> list[Layers]:
    """The ways to choose columns that are worth a try, the one with the shortest wires first."""
    choices = dict.fromkeys(_columns(netlist, slack) for slack in (-1, 0, 1, len(netlist.sources)))
    return [_layers(netlist, columns) for columns in choices]


def _columns(netlist: Netlist, slack: int) -> tuple[int, ...]:
    """Nodes start at their depth. Each moves up to its first reader if that adds at most `slack` wire."""
    column = longest_paths(netlist.input_count, netlist.sources[netlist.input_count :])
    port_column = max(column, default=0) + 1
    readers: list[list[int]] = [[] for _ in column]
    for node, sources in enumerate([*netlist.sources, *([output] for output in netlist.outputs)]):
        for source in sources:
            readers[source].append(node)
    column += [port_column] * len(netlist.outputs)
    for node in reversed(range(netlist.input_count, len(netlist.sources))):
        if node in netlist.outlets:
            continue
        latest = min((column[reader] for reader in readers[node]), default=column[node] + 1) - 1
        ends = [max(column[reader] for reader in readers[source]) for source in set(netlist.sources[node])]
        added = sum(max(0, latest - end) for end in ends) - (latest - column[node])
        is_last = latest == port_column - 1  # outputs look best side by side
        if added <= (max(slack, 1) if is_last else slack):
            column[node] = latest
    return tuple(column)


def _layers(netlist: Netlist, column: Sequence[int]) -> Layers:
    spans = [range(at, at + 1) for at in column]
    reads = [*netlist.sources, *((output,) for output in netlist.outputs)]
    last_read: dict[int, int] = {}
    for head, sources in enumerate(reads):
        for source in sources:
            last_read[source] = max(last_read.get(source, 0), column[head])
    links: list[list[Link]] = [[] for _ in range(max(column, default=0) + 1)]
    trunks = {}
    for source, last in sorted(last_read.items()):
        if last > column[source] + 1:
            trunks[source] = len(spans)
            spans.append(range(column[source] + 1, last))
            links[column[source] + 1].append(Link(source, trunks[source], source))
    for head, sources in enumerate(reads):
        for source, strands in Counter(sources).items():
            tail = source if column[head] == column[source] + 1 else trunks[source]
            links[column[head]].append(Link(tail, head, source, strands))
    return Layers(netlist, tuple(spans), tuple(map(tuple, links)), trunks)
