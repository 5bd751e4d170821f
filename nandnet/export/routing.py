"""Getting each signal from the stage that makes it to the stages that read it, in linear time.

Tensors cannot be changed in place, so one growing table of all signals would be copied at every level.
Instead, a stage that has finished cuts its results into one parcel for each later stage that reads any,
and a stage begins by joining the parcels that it was sent. A signal is copied once for each reader.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby


@dataclass
class Route:
    """What one stage receives and sends."""

    arrivals: dict[int, int] = field(default_factory=dict)  # each signal's row in the joined parcels
    sent_rows: list[int] = field(default_factory=list)  # rows of its results, parcel after parcel
    parcel_sizes: list[int] = field(default_factory=list)
    readers: list[int] = field(default_factory=list)  # the stage that each parcel goes to


def routes(made: Sequence[Iterable[tuple[int, int]]], read: Sequence[Iterable[int]]) -> list[Route]:
    """`made[k]` has (row, signal) for each result of stage k, and `read[k]` the signals that it reads."""
    homes = {signal: (stage, row, signal) for stage, results in enumerate(made) for row, signal in results}
    every = [Route() for _ in read]
    for reader, signals in enumerate(read):
        wanted = sorted(homes[signal] for signal in set(signals) if homes[signal][0] < reader)
        every[reader].arrivals = {signal: row for row, (_, _, signal) in enumerate(wanted)}
        for sender, parcel in groupby(wanted, key=lambda home: home[0]):
            rows = [row for _, row, _ in parcel]
            every[sender].sent_rows += rows
            every[sender].parcel_sizes.append(len(rows))
            every[sender].readers.append(reader)
    return every
