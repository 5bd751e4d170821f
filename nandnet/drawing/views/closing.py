"""A circuit with each outermost block closed: one node, whose outputs are *outlets* in the next column."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from nandnet.base.errors import NandnetError
from nandnet.drawing.layout.panels import Panel
from nandnet.drawing.lettering import typeset_names, visible
from nandnet.drawing.views import symbols
from nandnet.ir.circuit import Circuit, Gate, Kind


def with_closed_blocks(circuit: Circuit, whole: Panel) -> tuple[Panel, list[symbols.Part]]:
    """The panel, and a symbol for each signal after the inputs. Boxes are numbered after the gates."""
    first, gates = len(circuit.inputs), list[symbols.Part](circuit.gates)
    instances = dict.fromkeys(gate.block[:1] for gate in circuit.gates if gate.block)
    boxes = {path: box for box, path in enumerate(instances, len(circuit.names))}
    box_of = {signal: boxes[gate.block[:1]] for signal, gate in enumerate(circuit.gates, first) if gate.block}
    panel = _closed(whole, box_of)
    outlets = [panel.signals[node] for node in sorted(panel.netlist.outlets)]
    titles = dict(circuit.instances)
    for path, box in boxes.items():
        own = {at: circuit.names[at] or "" for at in outlets if box_of[at] == box}
        own = {at: name.removeprefix(f"{path[0]}.") for at, name in own.items()}
        shown = typeset_names(own.values())
        for at, name in own.items():
            gates[at - first] = Gate(Kind.WIRE, (box,), shown[name])
        operands = panel.netlist.sources[panel.signals.index(box)]
        gates.append(
            symbols.Box(
                visible(titles.get(path, path[0])), operands, tuple(shown[name] for name in own.values())
            )
        )
    reaches = [0 if at < first else symbols.reach(gates[at - first]) for at in panel.signals]
    return replace(panel, netlist=panel.netlist._replace(reaches=tuple(reaches))), gates


def _closed(whole: Panel, box_of: Mapping[int, int]) -> Panel:
    netlist = whole.netlist
    reads = {gate: netlist.sources[gate] for gate in whole.signals if gate not in box_of}
    for gate, box in box_of.items():
        outer = (source for source in netlist.sources[gate] if box_of.get(source) != box)
        reads[box] = tuple(dict.fromkeys([*reads.get(box, ()), *outer]))
    outlets = sorted(box_of.keys() & set(netlist.outputs).union(*reads.values()))
    reads |= {outlet: (box_of[outlet],) for outlet in outlets}
    try:
        order = TopologicalSorter(reads).static_order()
        signals = (*range(netlist.input_count), *(at for at in order if at >= netlist.input_count))
    except CycleError:
        message = "a block here reads what depends on its own outputs, so it cannot be closed"
        raise NandnetError(message, hint="--view circuit draws it open") from None
    node_of = {signal: node for node, signal in enumerate(signals)}
    netlist = netlist._replace(
        sources=tuple(tuple(node_of[source] for source in reads[signal]) for signal in signals),
        outputs=tuple(node_of[signal] for signal in netlist.outputs),
        outlets=frozenset(node_of[signal] for signal in outlets),
    )
    return replace(whole, netlist=netlist, signals=signals)
