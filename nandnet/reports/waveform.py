"""A run as a value change dump, which waveform viewers open."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from nandnet.ir.ports import whole_buses


def vcd_lines(names: Sequence[str], ascending: frozenset[str], cells: NDArray[np.uint8]) -> Iterator[str]:
    """`cells` has a row for each tick, which lasts one unit of time. A bus is one vector."""
    column = {name: at for at, name in enumerate(names)}
    buses = whole_buses(list(column), ascending)
    bus_of = {port: name for name, bus in buses.items() for port in bus.places}
    signals = {
        name: [column[port] for port in buses[name].high_bit_first] if name in buses else [column[name]]
        for name in (bus_of.get(port, port) for port in column)
    }
    yield "$timescale 1 ns $end\n$scope module machine $end\n"
    for code, (name, bits) in enumerate(signals.items()):
        yield f"$var wire {len(bits)} s{code} {re.sub(r'[^!-#%-~]', '_', name) or '_'} $end\n"
    yield "$upscope $end\n$enddefinitions $end\n"
    changes = np.diff(cells, axis=0, prepend=2) != 0  # the first row differs from 2 everywhere
    for tick in np.flatnonzero(changes.any(axis=1)):
        yield f"#{tick}\n"
        row, changed = cells[tick].tolist(), changes[tick].tolist()
        for code, bits in enumerate(signals.values()):
            if any(changed[at] for at in bits):
                value = "".join(str(row[at]) for at in bits)
                yield f"b{value} s{code}\n" if len(bits) > 1 else f"{value}s{code}\n"
    yield f"#{len(cells)}\n"
