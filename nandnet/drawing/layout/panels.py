"""Splitting a figure into panels: one for each block instance, and one for the gates between blocks."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from nandnet.drawing.layout.layers import Netlist
from nandnet.drawing.lettering import typeset_names
from nandnet.ir.function import BlockPath, BooleanFunction, longest_paths
from nandnet.passes.perceptrons import signal_names


class Group(NamedTuple):
    path: BlockPath
    gates: list[int]


class Port(NamedTuple):
    signal: int
    name: str
    is_output: bool  # if not, it only hands the signal on to other panels


@dataclass(frozen=True)
class Panel:
    """Node k of the netlist is signal `signals[k]` of the whole figure."""

    path: BlockPath
    netlist: Netlist
    signals: tuple[int, ...]
    entries: tuple[Port, ...]  # here `is_output` is false for every one
    exits: tuple[Port, ...]

    @property
    def inner_signals(self) -> set[int]:
        """Those that no port names."""
        return set(self.signals) - {port.signal for port in (*self.entries, *self.exits)}


@dataclass(frozen=True)
class Wiring:
    """What gates and neurons have in common. Both sequences have an entry for every signal."""

    function: BooleanFunction
    sources: Sequence[tuple[int, ...]]
    blocks: Sequence[BlockPath]

    @property
    def input_count(self) -> int:
        return len(self.function.inputs)

    @property
    def gates(self) -> range:
        return range(self.input_count, len(self.sources))


def block_groups(wiring: Wiring) -> list[Group]:
    """The gates by block, with each block after those that it reads and its inner blocks side by side."""
    groups = []
    pending = [(Group((), list(wiring.gates)), False)]
    while pending:
        group, is_final = pending.pop()
        if is_final:
            groups.append(group)
        else:
            pending += [(part, part.path == group.path) for part in _parts(wiring, group)][::-1]
    return groups


def _parts(wiring: Wiring, group: Group) -> Iterator[Group]:
    """The blocks directly inside a group. Its own gates come just before the first block that needs them."""
    inner: dict[BlockPath, list[int]] = {}
    for gate in group.gates:
        inner.setdefault(wiring.blocks[gate][: len(group.path) + 1], []).append(gate)
    own = set(inner.pop(group.path, []))
    needs = {path: _reached(wiring, gates, own) - set(gates) for path, gates in inner.items()}
    unplaced = {gate for gates in inner.values() for gate in gates}
    while inner:
        path = next((path for path in inner if unplaced.isdisjoint(needs[path])), next(iter(inner)))
        if glue := own & needs[path]:
            own -= glue
            yield Group(group.path, sorted(glue))
        unplaced -= set(inner[path])
        yield Group(path, inner.pop(path))
    if own:
        yield Group(group.path, sorted(own))


def _reached(wiring: Wiring, gates: Sequence[int], through: set[int]) -> set[int]:
    """What these gates read, directly or through the given gates."""
    reached: set[int] = set()
    pending = list(gates)
    while pending:
        fresh = set(wiring.sources[pending.pop()]) - reached
        reached |= fresh
        pending += fresh & through
    return reached


def band_groups(wiring: Wiring, bands: int) -> list[Group]:
    """The gates in bands of equal depth, for a figure that would otherwise be a ribbon."""
    depth = longest_paths(wiring.input_count, wiring.sources[wiring.input_count :])
    deepest = max(depth)
    groups = [Group((), []) for _ in range(bands)]
    for gate in wiring.gates:
        groups[(depth[gate] - 1) * bands // deepest].gates.append(gate)
    return groups


def make_panels(wiring: Wiring, groups: Sequence[Group], reaches: Sequence[float]) -> list[Panel]:
    function = wiring.function
    if len(groups) <= 1:
        shown = typeset_names([*function.inputs, *function.outputs])
        following = zip(function.outputs[len(function.outer_outputs) :], function.state, strict=True)
        shown |= {port: f"next {shown[register]}" for port, register in following}
        entries = [Port(signal, shown[name], False) for signal, name in enumerate(function.inputs)]
        exits = [Port(signal, shown[name], True) for name, signal in _outputs(function)]
        return [_panel(wiring, groups[0] if groups else Group((), []), entries, exits, reaches)]

    reads = [_read_from_outside(wiring, group) for group in groups]
    read_anywhere = {signal for signals in reads for signal in signals}
    names = _port_names(wiring, groups, reads)
    shown = typeset_names([*names.values(), *function.outputs])
    exits_of = {signal: [Port(signal, shown[names[signal]], False)] for signal in read_anywhere}
    exits_of |= {signal: [] for signal in [*range(wiring.input_count), *function.output_signals]}
    for name, signal in _outputs(function):
        exits_of[signal].append(Port(signal, shown[name], True))

    def panel(group: Group, entering: Sequence[int], leaving: Sequence[int]) -> Panel:
        entries = [Port(signal, shown[names[signal]], False) for signal in entering]
        exits = [port for signal in leaving for port in exits_of.get(signal, [])]
        return _panel(wiring, group, entries, exits, reaches)

    panels = [panel(group, signals, group.gates) for group, signals in zip(groups, reads, strict=True)]
    if idle := [at for at in range(wiring.input_count) if at not in read_anywhere or exits_of[at]]:
        panels.append(panel(Group((), []), idle, idle))
    return panels


def _outputs(function: BooleanFunction) -> Iterator[tuple[str, int]]:
    return zip(function.outputs, function.output_signals, strict=True)


def _read_from_outside(wiring: Wiring, group: Group) -> list[int]:
    """In order of first use, which is the same in every instance of a block."""
    inside = set(group.gates)
    read = dict.fromkeys(source for gate in group.gates for source in wiring.sources[gate])
    return [signal for signal in read if signal not in inside]


def _port_names(wiring: Wiring, groups: Sequence[Group], reads: Sequence[list[int]]) -> Mapping[int, str]:
    """A signal that stays inside the box of its block goes by its short name there."""
    function = wiring.function
    every = signal_names(function)
    scopes: dict[int, BlockPath] = {}
    for group, signals in zip(groups, reads, strict=True):
        for signal in signals:
            scope = scopes.get(signal, wiring.blocks[signal])
            while group.path[: len(scope)] != scope:
                scope = scope[:-1]
            scopes[signal] = scope
    taken = {*function.inputs, *function.outputs, *(every[signal] for signal in scopes)}
    names = {}
    for signal, scope in scopes.items():
        short = every[signal].removeprefix(".".join([*scope, ""]))
        names[signal] = every[signal] if short in taken else short
    names |= {signal: name for name, signal in reversed(list(_outputs(function)))}
    return names | dict(enumerate(function.inputs))


def _panel(
    wiring: Wiring, group: Group, entries: Sequence[Port], exits: Sequence[Port], reaches: Sequence[float]
) -> Panel:
    signals = (*(port.signal for port in entries), *group.gates)
    node_of = {signal: node for node, signal in enumerate(signals)}
    sources = [tuple(node_of[source] for source in wiring.sources[gate]) for gate in group.gates]
    netlist = Netlist(
        len(entries),
        (*[()] * len(entries), *sources),
        tuple(reaches[signal] for signal in [*[0] * len(entries), *group.gates]),
        tuple(node_of[port.signal] for port in exits),
        len(wiring.function.initial),
    )
    return Panel(group.path, netlist, signals, tuple(entries), tuple(exits))
