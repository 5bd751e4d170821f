"""Comparing with a model on some rows, straight from its weights: many by matrices, or a few by replay."""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator, Sequence
from typing import Any

from nandnet.bits.effort import Effort
from nandnet.bits.tables import as_columns, as_words, first_row, full_table, input_tables, row_bits
from nandnet.ir.circuit import Circuit
from nandnet.ir.model import Model, too_close
from nandnet.ir.network import Network
from nandnet.ir.verdict import Method, Verdict
from nandnet.proof.decision import missed_difference, proved_on_every_row, replayed
from nandnet.proof.miter import Miter, failing_rows
from nandnet.proof.replay import Rows, chosen_rows, signal_values

Batch = tuple[list[Rows], Rows]  # each input's value, and the set of all the rows

MAX_BATCH_INPUTS = 12
MAX_REPLAYED_EDGES = 30_000  # over all the rows that are replayed after a proof
MAX_REPLAYED_ROWS = 256


def try_rows(miter: Miter, effort: Effort, method: Method) -> Verdict:
    """Straight from the weights, on every row or on a sample, and passing over rows too close to call."""
    names, close, tried = miter.pairing.inputs, None, 0
    for inputs, every in _every_row(len(names)) if method == "exhaustive" else [_sample(len(names))]:
        effort.check_clock()
        failing, unsure = _judge(miter, inputs, every)
        if failing:
            return replayed(miter, first_row(inputs, failing), method)
        if unsure and close is None:
            close = too_close(dict(zip(names, first_row(inputs, unsure), strict=True)))
        tried += (every & ~unsure).bit_count()
    if method == "sampling":
        return Verdict("undecided", method, f"it was only sampled: {tried:,} random rows agree")
    if close:
        return Verdict(
            "undecided", method, f"{close}; {tried:,} of {1 << len(names):,} rows are surely right"
        )
    return proved_on_every_row(len(names))


def differs_on_sample(miter: Miter) -> bool:
    return bool(_judge(miter, *_sample(len(miter.pairing.inputs)))[0])


def differs_at(miter: Miter, row: Sequence[int]) -> bool:
    return bool(failing_rows(miter.replay(row)))


def spot_check(miter: Miter) -> None:
    size = sum(len(sources) + 1 for side in (miter.reference, miter.candidate) for sources in side.sources)
    rows = max(2, min(MAX_REPLAYED_ROWS, MAX_REPLAYED_EDGES // (size + 1)))
    width, draw = len(miter.pairing.inputs), random.Random(0).getrandbits
    for number in range(1 << width) if 1 << width <= rows else [draw(width) for _ in range(rows)]:
        if differs_at(miter, row := row_bits(number, width)):
            raise missed_difference(miter, row)


def _sample(input_count: int) -> Batch:
    return chosen_rows(input_count, signal_count=1 << 16)  # a few thousand rows


def _every_row(input_count: int) -> Iterator[Batch]:
    low = min(input_count, MAX_BATCH_INPUTS)
    for high in itertools.product((0, full_table(low)), repeat=input_count - low):
        yield [*high, *input_tables(low)], full_table(low)


def _judge(miter: Miter, inputs: list[Rows], every: Rows) -> tuple[Rows, Rows]:
    """The rows on which the sides surely differ, and those that matter and are too close to call."""
    size, unsure = every.bit_length(), 0

    def signals_of(side: Circuit | Network | Model, given: Sequence[Rows]) -> Any:
        nonlocal unsure
        if not isinstance(side, Model):
            return signal_values(side, given, every)
        outputs, close = side.matrices.fired(as_columns(given, size), side.output_signals)
        unsure |= as_words(close[:, None])[0]
        return dict(zip(side.output_signals, as_words(outputs), strict=True))

    failing = matter = 0
    for wanted, found in miter.tick(signals_of, inputs)[0]:
        failing |= failing_rows([(wanted, found)])
        matter |= every & ~wanted.dont_care
    return failing & ~unsure, unsure & matter
