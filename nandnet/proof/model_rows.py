"""Comparing with a model on some rows, straight from its weights: many by matrices, or a few by replay."""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from nandnet.base.errors import CheckError
from nandnet.base.text import assignments
from nandnet.bits.effort import Effort
from nandnet.bits.tables import first_row, full_table, input_tables
from nandnet.ir.circuit import Circuit
from nandnet.ir.model import Model, too_close
from nandnet.ir.network import Network
from nandnet.ir.verdict import Method, Verdict, all_rows
from nandnet.proof.decision import HOW_FOUND, OUR_FAULT
from nandnet.proof.miter import Miter, failing_rows
from nandnet.proof.model_replay import model_values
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


def proved_on_every_row(input_count: int) -> Verdict:
    return Verdict("equivalent", "exhaustive", f"proved for {all_rows(input_count)} by trying every row")


def differs_on_sample(miter: Miter) -> bool:
    return bool(_judge(miter, *_sample(len(miter.pairing.inputs)))[0])


def differs_at(miter: Miter, row: Sequence[int]) -> bool:
    return bool(failing_rows(_replay(miter, row)))


def replayed(miter: Miter, row: list[int], method: Method) -> Verdict:
    if not failing_rows(pairs := _replay(miter, row)):
        raise CheckError("the prover's counterexample is not one for the model's weights", hint=OUR_FAULT)
    explanation, names = f"found by {HOW_FOUND[method]}, and replayed on both sides", miter.pairing.inputs
    expected, actual = miter.named(pairs)
    return Verdict(
        "different", method, explanation, dict(zip(names, row, strict=True)), expected, actual, names
    )


def spot_check(miter: Miter) -> None:
    size = sum(len(sources) + 1 for side in (miter.reference, miter.candidate) for sources in side.sources)
    rows, names = max(2, min(MAX_REPLAYED_ROWS, MAX_REPLAYED_EDGES // (size + 1))), miter.pairing.inputs
    draw = random.Random(0).getrandbits
    for number in (
        range(1 << len(names)) if 1 << len(names) <= rows else (draw(len(names)) for _ in range(rows))
    ):
        row = [number >> at & 1 for at in range(len(names))]
        if differs_at(miter, row):
            where = assignments(dict(zip(names, row, strict=True)))
            raise CheckError(f"the prover missed a difference at {where}", hint=OUR_FAULT)


def _replay(miter: Miter, row: Sequence[int]) -> Any:
    def signals_of(side: Circuit | Network | Model, bits: Sequence[int]) -> Any:
        return model_values(side, bits) if isinstance(side, Model) else signal_values(side, bits, 1)

    return miter.tick(signals_of, row)[0]


def _sample(input_count: int) -> Batch:
    return chosen_rows(input_count, signal_count=1 << 16)  # a few thousand rows


def _every_row(input_count: int) -> Iterator[Batch]:
    low = min(input_count, MAX_BATCH_INPUTS)
    for high in itertools.product((0, full_table(low)), repeat=input_count - low):
        yield [*high, *input_tables(low)], full_table(low)


def _judge(miter: Miter, inputs: list[Rows], every: Rows) -> tuple[Rows, Rows]:
    """The rows on which the sides surely differ, and those that matter and are too close to call."""
    size, unsure = every.bit_length(), 0

    def as_rows(bits: Any) -> Rows:
        return int.from_bytes(np.packbits(bits, bitorder="little").tobytes(), "little")

    def signals_of(side: Circuit | Network | Model, given: Sequence[Rows]) -> Any:
        nonlocal unsure
        if not isinstance(side, Model):
            return signal_values(side, given, every)
        packed = np.frombuffer(b"".join(rows.to_bytes(size // 8 + 1, "little") for rows in given), np.uint8)
        bits = np.unpackbits(packed.reshape(len(given), size // 8 + 1), axis=1, count=size, bitorder="little")
        outputs, close = side.matrices.fired(bits.T, side.output_signals)
        unsure |= as_rows(close)
        return dict(zip(side.output_signals, map(as_rows, outputs.T), strict=True))

    failing = matter = 0
    for wanted, found in miter.tick(signals_of, inputs)[0]:
        failing |= failing_rows([(wanted, found)])
        matter |= every & ~wanted.dont_care
    return failing & ~unsure, unsure & matter
