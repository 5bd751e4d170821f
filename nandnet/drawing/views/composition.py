"""From a circuit or a network to a page that can be painted in each of its views."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from nandnet.drawing.layout.layers import PIN_PITCH, Netlist
from nandnet.drawing.layout.panels import Group, Panel, Wiring, band_groups, block_groups, make_panels
from nandnet.drawing.layout.placement import Placement, Spacing, in_even_columns, place
from nandnet.drawing.scene import SLIDE_SHAPE
from nandnet.drawing.views import symbols
from nandnet.drawing.views.closing import with_closed_blocks
from nandnet.drawing.views.feedback import Feedback
from nandnet.drawing.views.notation import is_plain, notation_for
from nandnet.drawing.views.page import Page
from nandnet.drawing.views.rails import RailedTile, rails_of, tapping
from nandnet.drawing.views.tags import TAG_ROOM
from nandnet.drawing.views.tile import Subject, Tile, View
from nandnet.ir.circuit import Circuit, Gate
from nandnet.ir.function import BlockPath, BooleanFunction, longest_paths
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
RAILED_EFFORT = 0.15  # the taps all but settle the order
MAX_ONE_PICTURE = 28  # gates; a figure this small is not cut into scraps for the sake of its boxes


def circuit_page(circuit: Circuit, titles: Mapping[BlockPath, str], is_closed: bool = False) -> Page:
    """The circuit must have no WIRE gates."""
    inputs = [()] * len(circuit.inputs)
    gates = circuit.gates
    wiring = Wiring(circuit, [*inputs, *(g.operands for g in gates)], [*inputs, *(g.block for g in gates)])
    reaches = [*[0.0] * len(inputs), *map(symbols.reach, gates)]
    subject = Subject(len(inputs), gates, None, 0, _inner_names(circuit))
    if is_closed and any(wiring.blocks):
        subject = subject._replace(
            names={at: name for at, name in subject.names.items() if not wiring.blocks[at]}
        )
        panel, parts = with_closed_blocks(circuit, _whole(wiring, reaches))
        tiles = _tiles_of([panel], subject._replace(gates=parts))
    elif rails := rails_of(circuit):
        tiles = _railed(wiring, reaches, subject, rails)
    else:
        tiles = _tiles(wiring, reaches, subject)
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
    tiles = _tiles(wiring, reaches, Subject(len(inputs), gates, notation, pitch, _inner_names(network)))
    return Page(tiles, titles, captions, Feedback(network))


def _inner_names(function: BooleanFunction) -> dict[int, str]:
    """Without the names n1, n2, ... that the compiler makes up, and none at all in a very large figure."""
    if is_plain(len(function.sources), sum(map(len, function.sources))):
        return {}
    names = enumerate(function.names[len(function.inputs) :], len(function.inputs))
    made_up = r"n\d+(_\d+)?" if isinstance(function, Network) else ""
    outputs = set(function.output_signals)
    return {at: name for at, name in names if name and at not in outputs and not re.fullmatch(made_up, name)}


def _with_room_for_names(panel: Panel, subject: Subject) -> Panel:
    named = panel.inner_signals & subject.names.keys()
    nodes = zip(panel.signals, panel.netlist.reaches, strict=True)
    reaches = tuple(reach + TAG_ROOM * (signal in named) for signal, reach in nodes)
    return replace(panel, netlist=panel.netlist._replace(reaches=reaches))


def _whole(wiring: Wiring, reaches: Sequence[float]) -> Panel:
    return make_panels(wiring, [Group((), list(wiring.gates))], reaches)[0]


def _railed(wiring: Wiring, reaches: Sequence[float], subject: Subject, rails: dict[int, int]) -> list[Tile]:
    whole = _with_room_for_names(_whole(wiring, reaches), subject)
    panel = tapping(whole, rails)
    return [RailedTile(panel, place(panel.netlist, SCHEMATIC, RAILED_EFFORT), subject, rails, whole.entries)]


def _tiles(wiring: Wiring, reaches: Sequence[float], subject: Subject) -> list[Tile]:
    groups = block_groups(wiring)
    is_scattered = sum(not group.path for group in groups) > 1 and len(wiring.gates) <= MAX_ONE_PICTURE
    is_layered = subject.gates is None and _is_layered(wiring.function)
    if is_scattered or wiring.function.initial or (is_layered and len(groups) > 1):
        return _tiles_of([_whole(wiring, reaches)], subject)
    tiles = _tiles_of(make_panels(wiring, groups, reaches), subject)
    depth = max(longest_paths(wiring.input_count, wiring.sources[wiring.input_count :]))
    is_ribbon = tiles[0].width >= RIBBON_SHAPE * tiles[0].height and depth >= MIN_FOLDED_DEPTH
    if any(wiring.blocks) or is_layered or not is_ribbon:
        return tiles
    lines = round(math.sqrt(tiles[0].width / (tiles[0].height + 60) / SLIDE_SHAPE))
    groups = band_groups(wiring, min(depth // 4, max(2, lines)))
    return _tiles_of(make_panels(wiring, groups, reaches), subject)


def _tiles_of(panels: Sequence[Panel], subject: Subject) -> list[Tile]:
    """Instances of one block share one placement."""
    panels = [_with_room_for_names(panel, subject) for panel in panels]
    twins: dict[Netlist, list[Panel]] = {}
    for panel in panels:
        twins.setdefault(panel.netlist, []).append(panel)
    size = sum(len(netlist.sources) for netlist in twins)
    placements = {each: _placed(each, subject, len(each.sources) / size) for each in twins}
    return [Tile(panel, placements[panel.netlist], subject, twins[panel.netlist]) for panel in panels]


def _placed(netlist: Netlist, subject: Subject, share: float) -> Placement:
    if subject.notation is None:
        return place(netlist, SCHEMATIC, share)
    spacing = ROOMY if len(netlist.sources) - netlist.input_count <= MAX_ROOMY else COMPACT
    placement = place(netlist, spacing, share)
    has_even_columns = subject.gates is None and _is_layered(subject.notation.network)
    return in_even_columns(placement, spacing) if has_even_columns else placement


def _is_layered(function: BooleanFunction) -> bool:
    """Whether every edge joins neighbouring layers, and the outputs are the last one."""
    levels, deepest = function.levels, max(function.levels)
    readers = enumerate(function.sources, len(function.inputs))
    are_neighbours = all(levels[at] == levels[reader] - 1 for reader, sources in readers for at in sources)
    return are_neighbours and all(levels[signal] == deepest for signal in function.output_signals)
