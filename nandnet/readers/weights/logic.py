"""A model as a network or a circuit with exactly its function, so that every job can take one."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from nandnet.base.limits import MAX_GATES, MAX_TABLE_INPUTS
from nandnet.base.progress import progress_bar
from nandnet.base.source import Source
from nandnet.base.text import UniqueNames
from nandnet.bits.effort import Effort
from nandnet.bits.tables import row_range
from nandnet.ir.circuit import Circuit
from nandnet.ir.elaborate import elaborate
from nandnet.ir.model import Model, Undecidable
from nandnet.ir.module import Module
from nandnet.ir.network import Network
from nandnet.passes.model_steps import as_steps
from nandnet.readers.columns import MAX_CELLS, add_columns

MAX_ADDERS = 50_000
BATCH_ROWS = 1 << 12


def exact_logic(model: Model, effort: Effort) -> Circuit | Network:
    """Steps where the neurons come down to steps; else every row where that fits; and else adders."""
    if {*model.curves} <= {"step"}:
        return Network(model.inputs, model.outputs, model.output_signals, model.neurons)
    with suppress(Undecidable):
        return as_steps(model, 0, effort.check_clock)
    if len(model.inputs) <= MAX_TABLE_INPUTS and len(model.outputs) << len(model.inputs) <= MAX_CELLS:
        return _from_columns(model, _columns(model, effort))
    try:
        return as_steps(model, MAX_ADDERS, effort.check_clock)
    except Undecidable as error:
        raise Undecidable(f"the model has too many rows to try them all, and {error.message}") from None


def _columns(model: Model, effort: Effort) -> NDArray[np.bool_]:
    total = 1 << len(model.inputs)
    columns = np.empty((len(model.outputs), total), np.bool_)
    with progress_bar("Trying every row", total) as report:
        for start in range(0, total, BATCH_ROWS):
            effort.check_clock()
            stop = min(start + BATCH_ROWS, total)
            columns[:, start:stop] = model.evaluate(row_range(start, stop, len(model.inputs))).T
            report(stop)
    return columns


def _from_columns(model: Model, columns: NDArray[np.bool_]) -> Circuit:
    module, position = Module(""), Source("<weights>", b"").at(0)
    for name in model.inputs:
        module.add_input(name, position)
    fresh = UniqueNames(model.inputs)  # an output under an input's name need not repeat that input
    own_name = {name: fresh.claim(name) for name in dict.fromkeys(model.outputs)}
    outputs = [(own_name[name], position) for name in model.outputs]
    add_columns(module, outputs, columns, np.broadcast_to(False, columns.shape), MAX_GATES)
    return replace(elaborate(module, {}, MAX_GATES, position.source.name), outputs=model.outputs)
