"""`verify`: a proof, a counterexample, or an honest "undecided"."""

from __future__ import annotations

import random
from typing import Any

from nandnet.bitprogram import FALSE
from nandnet.function import BooleanFunction
from nandnet.loading import Loadable, load
from nandnet.proof.miter import Miter
from nandnet.proof.ports import pair_by_name, pair_by_position
from nandnet.proof.verdict import Verdict

DEFAULT_TIMEOUT = 60.0


def verify(
    reference: Loadable,
    candidate: Loadable,
    *,
    by_position: bool = False,
    timeout: float = DEFAULT_TIMEOUT,
    **reading: Any,
) -> Verdict:
    """Decide whether two sources compute the same function. Neither is compiled."""
    ours, theirs = load(reference, **reading), load(candidate, **reading)
    return _decide(Miter(ours, theirs, (pair_by_position if by_position else pair_by_name)(ours, theirs)))


def check_compiled(source: BooleanFunction, result: BooleanFunction) -> Verdict:
    return _decide(Miter(source, result, pair_by_position(source, result)))


def _decide(miter: Miter) -> Verdict:
    program = miter.differences()
    if all(literal == FALSE for literal in program.outputs):
        return Verdict("equivalent", "structure", "proved, since both reduce to the same operations")
    count = program.input_count
    every_row = count <= 16
    rows = 1 << (count if every_row else 14)
    ones = (1 << rows) - 1
    generator = random.Random(0)
    inputs = [
        ones // ((1 << (1 << bit)) + 1) << (1 << bit) if every_row else generator.getrandbits(rows)
        for bit in reversed(range(count))
    ]
    for word in program.run(inputs, ones):
        if word:
            row = [value >> (word & -word).bit_length() - 1 & 1 for value in inputs]
            names = miter.pairing.inputs
            expected, actual = miter.replay(row)
            example = dict(zip(names, row, strict=True))
            return Verdict("different", "sampling", "found by simulation", example, expected, actual, names)
    if every_row:
        return Verdict("equivalent", "exhaustive", f"proved on all {rows:,} rows")
    return Verdict("undecided", "sampling", f"only sampled: no difference on {rows:,} random rows")
