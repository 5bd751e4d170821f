"""Running a program tick after tick, with its last outputs fed back as its last inputs."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from nandnet.base.errors import NandnetError
from nandnet.bits.evaluation.evaluator import Evaluator
from nandnet.bits.evaluation.rows import Bits, evaluate_rows


def run_sequences(evaluator: Evaluator, initial: Sequence[int], rows: ArrayLike) -> Bits:
    inputs = evaluator.program.input_count - len(initial)
    outputs = len(evaluator.program.outputs) - len(initial)
    given = np.asarray(rows)
    if given.ndim not in (2, 3) or given.shape[-1] != inputs:
        raise NandnetError(
            f"rows must have shape (ticks, {inputs}) or (batch, ticks, {inputs}), not {given.shape}"
        )
    batch = given if given.ndim == 3 else given[None]
    state = np.tile(np.array(initial, np.uint8), (len(batch), 1))
    results = np.empty((*batch.shape[:2], outputs), np.uint8)
    for tick in range(batch.shape[1]):
        results[:, tick], state = np.split(
            evaluate_rows(evaluator, np.hstack([batch[:, tick], state])), [outputs], 1
        )
    return results.reshape(*given.shape[:-1], outputs)
