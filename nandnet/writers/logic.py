"""`.logic` source: a circuit gate by gate, or a network with one `step` for each neuron."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from nandnet.base.errors import NandnetError
from nandnet.base.files import write_file
from nandnet.base.text import quote_name
from nandnet.ir.circuit import Circuit
from nandnet.ir.function import BooleanFunction
from nandnet.ir.network import Network
from nandnet.readers.port_notes import bus_notes
from nandnet.reports.listing import circuit_lines, network_lines


def write(function: BooleanFunction, path: Path) -> None:
    _refuse_unwritable(function)
    if isinstance(function, Network):
        lines: Iterable[str] = chain(network_lines(function), _block_lines(function))
    else:
        lines = circuit_lines(function.to_circuit())
    notes = [f"#{note}" for note in bus_notes(function)]
    write_file(path, chain(notes, (line + "\n" for line in lines)))


def _block_lines(network: Network) -> Iterator[str]:
    """Which block instance each neuron came from, so that figures can still group them."""
    members = defaultdict(list)
    for neuron in network.neurons:
        if neuron.block:
            members[neuron.block].append(quote_name(neuron.name))
    for path, names in members.items():
        yield f"within {', '.join(map(quote_name, path))}: {', '.join(names)}"


def _refuse_unwritable(function: BooleanFunction) -> None:
    if not function.outputs:
        raise NandnetError("a .logic file needs an output, and this circuit has none")
    if isinstance(function, Circuit):
        dont_care_of: dict[str, int | None] = {}
        for name, signal in zip(function.outputs, function.dont_cares, strict=False):
            if dont_care_of.setdefault(name, signal) != signal:
                message = f"two outputs called {name} have different don't-cares"
                raise NandnetError(message, hint="give them different names")
