"""A model as a network or a circuit with exactly its function, so that every job can take one."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

import numpy as np

from nandnet.base.limits import MAX_GATES, MAX_TABLE_INPUTS
from nandnet.base.progress import progress_bar
from nandnet.base.source import Source
from nandnet.base.text import UniqueNames
from nandnet.bits.effort import Effort
from nandnet.bits.tables import row_range
from nandnet.ir.circuit import Circuit
from nandnet.ir.model import Model, Undecidable
from nandnet.ir.network import Network
from nandnet.passes.model_steps import as_steps
from nandnet.readers.columns import MAX_CELLS, Columns, circuit_of_columns

MAX_ADDERS = 50_000
BATCH_ROWS = 1 << 12


def exact_logic(model: Model, effort: Effort) -> Circuit | Network:
    """Steps where the neurons come down to steps; else every row where that fits; and else adders."""
    if {*model.curves} <= {"step"}:
        return Network(model.inputs, model.outputs, model.output_signals, model.neurons)
    if len(model.inputs) <= MAX_TABLE_INPUTS and len(model.outputs) << len(model.inputs) <= MAX_CELLS:
        with suppress(Undecidable):
            return as_steps(model, 0, effort.check_clock)
        return _from_columns(model, _columns(model, effort))
    try:
        return as_steps(model, MAX_ADDERS, effort.check_clock)
    except Undecidable as error:
        raise Undecidable(f"the model has too many rows to try them all, and {error.message}") from None


def _columns(model: Model, effort: Effort) -> Columns:
    total = 1 << len(model.inputs)
    columns = np.empty((len(model.outputs), total), np.bool_)
    with progress_bar("Trying every row", total) as report:
        for start in range(0, total, BATCH_ROWS):
            effort.check_clock()
            stop = min(start + BATCH_ROWS, total)
            columns[:, start:stop] = model.evaluate(row_range(start, stop, len(model.inputs))).T
            report(stop)
    return columns


def _from_columns(model: Model, columns: Columns) -> Circuit:
    fresh = UniqueNames(model.inputs)  # an output under an input's name need not repeat that input
    own_name = {name: fresh.claim(name) for name in dict.fromkeys(model.outputs)}
    source = Source("<weights>", b"")
    outputs = [(own_name[name], source.at(0)) for name in model.outputs]
    circuit = circuit_of_columns(model.inputs, outputs, columns, MAX_GATES)
    return replace(circuit, outputs=model.outputs, title=source.name)
