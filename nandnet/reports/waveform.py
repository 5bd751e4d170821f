"""A run as a value change dump, which waveform viewers open."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from nandnet.ir.ports import whole_buses

CHUNK_CELLS = 1 << 20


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
    changes = np.ones(cells.shape, bool)
    changes[1:] = cells[1:] != cells[:-1]
    size = max(1, CHUNK_CELLS // (len(names) + 1))
    for start in range(0, len(cells), size):
        digits, changed = cells[start : start + size] + ord("0"), changes[start : start + size]
        ticks = np.arange(start, start + len(digits)).astype(bytes)[:, None].view(np.uint8)
        lines = [_lines("#", ticks, "\n", changed)]
        for code, bits in enumerate(signals.values()):
            before, after = ("b", f" s{code}\n") if len(bits) > 1 else ("", f"s{code}\n")
            lines.append(_lines(before, digits[:, bits], after, changed[:, bits]))
        yield np.hstack(lines).tobytes().replace(b"\0", b"").decode()
    yield f"#{len(cells)}\n"


def _lines(before: str, text: NDArray[np.uint8], after: str, changed: NDArray[np.bool_]) -> NDArray[np.uint8]:
    """A line of characters for each tick. Zeros stand for none, as on a tick without a change."""
    first, last = (np.tile(np.array([*part.encode()], np.uint8), (len(text), 1)) for part in (before, after))
    return np.where(changed.any(axis=1, keepdims=True), np.hstack([first, text, last]), 0)
