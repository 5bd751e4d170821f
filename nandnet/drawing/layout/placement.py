"""The layout of one netlist: several choices of columns and order compete, and the best-looking one wins."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from nandnet.drawing.layout.heights import Polisher, Pull, relax
from nandnet.drawing.layout.layers import Layers, Link, Netlist, layerings, pin_offsets
from nandnet.drawing.layout.ordering import orders

GRID = 10
PORT_PITCH = 30

# What it costs for a link to miss being level by 0, 1, 2 and more grid steps. A gate's pins are one step
# from its centre, so a level link between gates has a kink, which an input can move to avoid.
TO_PORT = (0, 70, 70, 60)
ONTO_TRUNK = (0, 22, 18, 9)
INPUT_ONTO_TRUNK = (0, 40, 36, 32)
OFF_INPUT_TRUNK = (0, 16, 13, 10)
OFF_TRUNK = (4, 14, 10, 5)
TO_ONLY_PIN = (0, 12, 10, 5)
BETWEEN_GATES = (4, 4, 3, 0)
FROM_INPUT = (0, 9, 8, 1)
TO_PIN = (0, 14, 10, 8)

ARROW_SPRING = 0.12
WIRE_SPRING = 0.05
CROSSING_COST = 16.0
COLUMN_COST = 2.0  # for each column that a trunk passes

# Effort is counted in steps, so that a figure never depends on the machine.
SORTING_STEPS = 9_000  # for each pair of a node and an edge
MIN_SORTED_NODES = 20  # fewer get as many steps for each edge as these would
MAX_SORTING_STEPS = 120_000_000
POLISHING_STEPS = 3_000_000
MAX_MOVE_STEPS = 100_000  # a move tries everything at once, so this bounds its memory
MAX_RIVALS = 16
MIN_FINALISTS = 2  # the rivals that are polished
FINALIST_NODES = 48  # a small netlist gets more finalists, with this many nodes in all
MAX_RIVAL_NODES = 150


class Spacing(NamedTuple):
    """The clear space between neighbours in a column."""

    nodes: float
    node_and_wire: float
    wires: float
    aims_at_pins: bool = False  # whether a level link meets a pin, and not the centre of its node


class Placement(NamedTuple):
    layers: Layers
    heights: tuple[float, ...]  # for each item, from the top of the highest
    height: float
    cost: float


class _Rival(NamedTuple):
    cost: float
    layers: Layers
    ranks: list[int]


def place(netlist: Netlist, spacing: Spacing, share: float) -> Placement:
    """`share` is this netlist's part of the effort for a whole figure."""
    size = len(netlist.sources)
    edge_count = sum(len(set(each)) for each in netlist.sources)
    steps = int(min(SORTING_STEPS * edge_count * max(size, MIN_SORTED_NODES), MAX_SORTING_STEPS * share))
    has_rivals = size <= MAX_RIVAL_NODES * share
    choices = layerings(netlist)[: None if has_rivals else 1]
    found: dict[object, _Rival] = {}
    for layers in choices:
        length = COLUMN_COST * sum(map(len, layers.spans))
        for crossings, ranks in orders(layers, steps // len(choices), has_arrows=not spacing.aims_at_pins):
            columns = tuple(tuple(sorted(column, key=ranks.__getitem__)) for column in layers.columns)
            found.setdefault(columns, _Rival(CROSSING_COST * crossings + length, layers, ranks))
    rivals = sorted(found.values(), key=lambda rival: rival.cost)[: MAX_RIVALS if has_rivals else 1]
    drafts = sorted((_Draft(rival, spacing) for rival in rivals), key=lambda draft: draft.cost)
    finalists = drafts[: max(MIN_FINALISTS, FINALIST_NODES // size)]
    placements = (draft.polished(POLISHING_STEPS * share / len(finalists)) for draft in finalists)
    return min(placements, key=lambda placement: placement.cost)


def in_even_columns(placement: Placement, spacing: Spacing) -> Placement:
    """The familiar picture of strict layers: the same order, but each column evenly spaced about one axis."""
    layers, netlist = placement.layers, placement.layers.netlist
    reach = GRID * math.ceil(max(netlist.reaches) / GRID)
    pitch = 2 * GRID * math.ceil((2 * reach + spacing.nodes) / (2 * GRID))
    height = pitch * (max(map(len, layers.columns)) - 1) + 2 * reach
    heights = list(placement.heights)
    for column in layers.columns:
        for row, item in enumerate(sorted(column, key=heights.__getitem__)):
            heights[item] = height / 2 + pitch * (row - (len(column) - 1) / 2)
    return placement._replace(heights=tuple(heights), height=height)


class _Draft:
    """A rival with rough heights, whose cost foretells well which rivals are worth polishing."""

    def __init__(self, rival: _Rival, spacing: Spacing) -> None:
        self.rival, layers, ranks = rival, rival.layers, rival.ranks
        stacked = {pair for each in layers.columns for pair in pairwise(sorted(each, key=ranks.__getitem__))}
        gaps = {
            pair: math.ceil(_least_distance(layers, *pair, spacing) / GRID)
            for pair in sorted(stacked, key=lambda pair: (ranks[pair[0]], ranks[pair[1]]))
        }
        pulls = list(_pulls(layers, ranks, spacing))
        self.polisher, self.rows = Polisher(len(ranks), gaps, pulls), relax(len(ranks), gaps, pulls)
        self.cost = rival.cost + self.polisher.costs(self.rows[:, None])[0]

    def polished(self, steps: float) -> Placement:
        layers, count = self.rival.layers, len(self.rows)
        move_steps = count * (count + len(self.polisher.pulls))
        moves = int(steps / move_steps) if move_steps <= MAX_MOVE_STEPS else 0
        rows, cost = self.polisher.polish(self.rows, moves)
        reaches = [max(1, math.ceil(reach / GRID)) for reach in layers.netlist.reaches]
        reaches += [1] * (count - len(reaches))
        top, bottom = (rows - reaches).min(), (rows + reaches).max()
        heights = tuple(float(GRID * (row - top)) for row in rows)
        return Placement(layers, heights, float(GRID * (bottom - top)), self.rival.cost + cost)


def _least_distance(layers: Layers, upper: int, lower: int, spacing: Spacing) -> float:
    if upper in layers.ports:
        return PORT_PITCH
    reaches = [layers.netlist.reaches[item] for item in (upper, lower) if item in layers.nodes]
    return sum(reaches) + (spacing.wires, spacing.node_and_wire, spacing.nodes)[len(reaches)]


def _pulls(layers: Layers, ranks: Sequence[int], spacing: Spacing) -> Iterator[Pull]:
    outlets = layers.outlet_offsets(ranks)
    for column in range(len(layers.links)):
        for links in layers.links_by_head(column, ranks).values():
            for link, pins in zip(links, pin_offsets(links), strict=True):
                drop = (
                    round((outlets.get(link.head, 0) - sum(pins) / len(pins)) / GRID)
                    if spacing.aims_at_pins
                    else 0
                )
                is_arrow = link.head in layers.nodes and not spacing.aims_at_pins
                flaws = _flaws(layers, link, len(links), spacing)
                yield Pull(
                    link.tail, link.head, drop, ARROW_SPRING if is_arrow else WIRE_SPRING, flaws, is_arrow
                )


def _flaws(layers: Layers, link: Link, fanin: int, spacing: Spacing) -> tuple[float, float, float, float]:
    is_input = link.source < layers.netlist.input_count
    if link.head in layers.ports or link.head in layers.netlist.outlets:
        return TO_PORT
    if layers.is_trunk(link.head):
        return INPUT_ONTO_TRUNK if is_input else ONTO_TRUNK
    if layers.spans[link.head].start in layers.spans[link.tail]:
        return 0, 0, 0, 0  # the trunk runs on, so this branch has to turn
    if spacing.aims_at_pins:
        return TO_PIN
    if fanin == 1:
        return TO_ONLY_PIN
    if layers.is_trunk(link.tail):
        return OFF_INPUT_TRUNK if is_input else OFF_TRUNK
    return FROM_INPUT if is_input else BETWEEN_GATES
