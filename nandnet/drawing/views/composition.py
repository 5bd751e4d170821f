"""From a circuit or a network to a page that can be painted in each of its views."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

from nandnet.drawing.layout.layers import PIN_PITCH, Netlist
from nandnet.drawing.layout.panels import Group, Panel, Wiring, band_groups, block_groups, make_panels
from nandnet.drawing.layout.placement import Spacing, place
from nandnet.drawing.views import symbols
from nandnet.drawing.views.feedback import Feedback
from nandnet.drawing.views.notation import notation_for
from nandnet.drawing.views.page import SLIDE_SHAPE, Page
from nandnet.drawing.views.tile import Subject, Tile, View
from nandnet.ir.circuit import Circuit, Gate
from nandnet.ir.function import BlockPath, longest_paths
from nandnet.ir.network import Network

ROOMY = Spacing(nodes=18, node_and_wire=24, wires=30)
COMPACT = Spacing(nodes=8, node_and_wire=14, wires=20)
MAX_ROOMY = 32  # neurons in one panel
SCHEMATIC = Spacing(nodes=20, node_and_wire=16, wires=20, aims_at_pins=True)

# The clear distance between neighbouring columns of circles: with no weights, with −2, and with any.
BARE_SPAN = 40
NAND_SPAN = 72
WEIGHTED_SPAN = 100

RIBBON_SHAPE = 5  # a figure this many times wider than it is high is folded into lines
MIN_FOLDED_DEPTH = 12


def circuit_page(circuit: Circuit, titles: Mapping[BlockPath, str]) -> Page:
    """The circuit must have no WIRE gates."""
    inputs = [()] * len(circuit.inputs)
    gates = circuit.gates
    wiring = Wiring(circuit, [*inputs, *(g.operands for g in gates)], [*inputs, *(g.block for g in gates)])
    reaches = [*[0.0] * len(inputs), *map(symbols.reach, gates)]
    tiles = _tiles(wiring, reaches, Subject(len(inputs), gates, None, 0))
    return Page(tiles, titles, {View.CIRCUIT: ""}, Feedback(circuit))


def network_page(network: Network, titles: Mapping[BlockPath, str], every_weight: bool = False) -> Page:
    """The network's parallel edges must still be apart."""
    notation = notation_for(network, every_weight)
    inputs = [()] * len(network.inputs)
    sources = [tuple(source for source, _ in neuron.edges) for neuron in network.neurons]
    wiring = Wiring(network, [*inputs, *sources], [*inputs, *(each.block for each in network.neurons)])
    pin_pitch = 0 if notation.is_plain else PIN_PITCH
    reaches = [max(notation.open_radius, pin_pitch * len(each) / 2) for each in wiring.sources]
    kind = network.gate_kind
    gates = [Gate(kind, pins) for pins in sources] if kind else None
    is_bare = notation.is_plain or notation.usual_weight is not None
    span = BARE_SPAN if is_bare else NAND_SPAN if network.is_nand_only else WEIGHTED_SPAN
    pitch = 2 * notation.open_radius + span
    captions = {view: notation.caption(view is not View.PERCEPTRONS) for view in View} | {View.GATES: ""}
    tiles = _tiles(wiring, reaches, Subject(len(inputs), gates, notation, pitch))
    return Page(tiles, titles, captions, Feedback(network))


def _tiles(wiring: Wiring, reaches: Sequence[float], subject: Subject) -> list[Tile]:
    if wiring.function.initial:
        return _tiles_of(make_panels(wiring, [Group((), list(wiring.gates))], reaches), subject)
    tiles = _tiles_of(make_panels(wiring, block_groups(wiring), reaches), subject)
    depth = max(longest_paths(wiring.input_count, wiring.sources[wiring.input_count :]))
    if any(wiring.blocks) or tiles[0].width < RIBBON_SHAPE * tiles[0].height or depth < MIN_FOLDED_DEPTH:
        return tiles
    lines = round(math.sqrt(tiles[0].width / (tiles[0].height + 60) / SLIDE_SHAPE))
    groups = band_groups(wiring, min(depth // 4, max(2, lines)))
    return _tiles_of(make_panels(wiring, groups, reaches), subject)


def _tiles_of(panels: Sequence[Panel], subject: Subject) -> list[Tile]:
    """Instances of one block share one placement."""
    twins: dict[Netlist, list[Panel]] = {}
    for panel in panels:
        twins.setdefault(panel.netlist, []).append(panel)
    size = sum(len(netlist.sources) for netlist in twins)
    placements = {each: place(each, _spacing(each, subject), len(each.sources) / size) for each in twins}
    return [Tile(panel, placements[panel.netlist], subject, twins[panel.netlist]) for panel in panels]


def _spacing(netlist: Netlist, subject: Subject) -> Spacing:
    if subject.notation is None:
        return SCHEMATIC
    return ROOMY if len(netlist.sources) - netlist.input_count <= MAX_ROOMY else COMPACT
