"""From the columns of a truth table to gates."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from nandnet.base.errors import LimitError
from nandnet.base.limits import MAX_TABLE_INPUTS
from nandnet.base.source import Position
from nandnet.ir.circuit import Circuit, Kind
from nandnet.ir.elaborate import elaborate, refuse_past_gate_limit
from nandnet.ir.module import Module, Net
from nandnet.readers.covers import canonical_form

MAX_CELLS = 1 << 28  # of a table's outputs, once each x among the inputs is expanded
MAX_MINTERM_INPUTS = 5  # a wider table is built as a decision diagram

Columns = NDArray[np.bool_]  # one row of 2^k cells for each output
Ports = Sequence[tuple[str, Position]]


def refuse_large_table(inputs: int, cells: float, position: Position | None = None) -> None:
    if inputs > MAX_TABLE_INPUTS or cells > MAX_CELLS:
        message = f"a truth table has at most {MAX_TABLE_INPUTS} inputs and {MAX_CELLS:,} output cells"
        raise LimitError(message, position, "write a larger function as a .pla or .logic file")


def circuit_of_columns(
    inputs: Iterable[str], outputs: Ports, ones: Columns, max_gates: int, free: Columns | None = None
) -> Circuit:
    """`free` has the don't-cares."""
    module = Module(position=(start := outputs[0][1]))
    for name in inputs:
        module.add_input(name, start)
    free = np.broadcast_to(False, ones.shape) if free is None else free
    # A column under the name of an input, or of an earlier output, only repeats it.
    new = {name: at for at, (name, _) in enumerate(outputs) if not module.is_driven(name)}
    open_outputs = {name: at for name, at in new.items() if free[at].any()}
    columns = np.concatenate([ones[list(new.values())], free[list(open_outputs.values())]])
    targets = [*new, *[None] * len(open_outputs)]
    positions = [outputs[at][1] for at in (*new.values(), *open_outputs.values())]
    if len(module.inputs) <= MAX_MINTERM_INPUTS:
        nets = [
            canonical_form(module, module.inputs, np.flatnonzero(column).tolist(), True, position, target)
            for column, position, target in zip(columns, positions, targets, strict=True)
        ]
    else:
        nets = decision_diagram(module, module.inputs, columns, start, max_gates)
        for name, net, position in zip(new, nets, positions, strict=False):
            module.add_gate(Kind.WIRE, [net], position, name)
    for name, position in outputs:
        module.add_output(name, position)
    module.dont_cares.update(zip(open_outputs, nets[len(new) :], strict=True))
    return elaborate(module, {}, max_gates, start.source.path.stem if start.source.path else "")


def decision_diagram(
    module: Module, variables: Sequence[str], columns: Columns, position: Position, max_gates: int
) -> list[Net]:
    """A net for each column, given as one row of `columns`. Equal parts of any columns share their gates.

    Each pass joins neighbouring rows by a choice on the variable that tells them apart, which halves
    the columns. This builds the reduced, ordered decision diagram from the bottom up.
    """
    nets: list[Net] = ["", ""]  # places for the constants 0 and 1, which no gate reads
    nodes: NDArray[np.integer] = columns.ravel().view(np.uint8)  # places in `nets`
    for variable in reversed(variables):
        size = len(nets)
        keys = nodes[::2].astype(np.min_scalar_type(size * size)) * size + nodes[1::2]
        pairs = np.unique(keys)
        refuse_past_gate_limit(len(module.drivers) + len(pairs), max_gates, position)
        choices = [divmod(pair, size) for pair in pairs.tolist()]
        is_negated = any(low != high and (low == 1 or (low > 1 and high == 0)) for low, high in choices)
        negation = module.add_gate(Kind.NOT, [variable], position) if is_negated else ""
        made = []
        for low, high in choices:
            if low == high:
                made.append(low)
                continue
            made.append(len(nets))
            if (low, high) in ((0, 1), (1, 0)):
                nets.append(variable if high else negation)
            elif low < 2:
                kind, literal = (Kind.OR, negation) if low else (Kind.AND, variable)
                nets.append(module.add_gate(kind, [literal, nets[high]], position))
            elif high < 2:
                kind, literal = (Kind.OR, variable) if high else (Kind.AND, negation)
                nets.append(module.add_gate(kind, [literal, nets[low]], position))
            else:
                nets.append(module.add_gate(Kind.MUX, [variable, nets[high], nets[low]], position))
        nodes = np.array(made, np.min_scalar_type(len(nets)))[np.searchsorted(pairs, keys)]
    return [nets[at] if at > 1 else module.add_gate(Kind(str(at)), (), position) for at in nodes.tolist()]
