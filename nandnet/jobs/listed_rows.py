"""Running a candidate on the rows of a `.cmp` file. The verdict covers those rows and no others."""

from __future__ import annotations

import time
from dataclasses import replace

from nandnet.base.errors import NandnetError
from nandnet.base.text import count
from nandnet.ir.circuit import Circuit
from nandnet.ir.network import Network
from nandnet.ir.verdict import Verdict, all_rows
from nandnet.readers.hdl.compare_file import CompareFile, Row


def verify_rows(file: CompareFile, candidate: Circuit | Network, deadline: float) -> Verdict:
    if candidate.initial and not file.is_clocked:
        raise NandnetError(f"the candidate has registers, but {file.name} has no time column")
    if isinstance(candidate, Circuit) and candidate.dont_cares:
        raise NandnetError("the candidate leaves some outputs open", hint="compile it, and test the network")
    rows, notes = file.rows_for(candidate)
    doubts = [str(note) for note in candidate.notes if note.is_doubt]
    return replace(_run(rows, candidate, file.name, deadline), notes=(*notes, *doubts))


def _run(rows: list[Row], candidate: Circuit | Network, name: str, deadline: float) -> Verdict:
    """A tick samples the next state, and the tock after it shows that state."""
    outputs = candidate.outer_outputs
    states = [list(candidate.initial)]  # at each time
    ticks: list[dict[str, int]] = []  # the inputs that led from each to the next
    for done, row in enumerate(rows):
        if time.monotonic() > deadline:
            return Verdict("undecided", "sampling", f"time ran out after {count(done, 'row')} of {name}")
        now = int(row.time.rstrip("+") or 0)
        inputs = {port: row.inputs[port] for port in candidate.outer_inputs}
        [values] = candidate.evaluate([[*inputs.values(), *states[now]]]).tolist()
        actual = {port: bit for port, bit in zip(outputs, values, strict=False) if port in row.outputs}
        if any(bit not in (None, actual[port]) for port, bit in row.outputs.items()):
            where = f"line {row.position.line} of {name} fails" + (row.time and f", at time {row.time}")
            verdict = Verdict("different", "exhaustive", where, inputs, row.outputs, actual, (*inputs,))
            return replace(verdict, sequence=(*ticks[:now], inputs)) if row.time else verdict
        if row.time.endswith("+") and len(ticks) == now:
            states.append(values[len(outputs) :])
            ticks.append(inputs)
    explanation = f"agrees on the {count(len(rows), 'row')} of {name}; {_extent(rows)}"
    return Verdict("equivalent", "exhaustive", explanation)


def _extent(rows: list[Row]) -> str:
    if rows[0].time:
        return "this covers only those rows, in that order"
    width = len(rows[0].inputs)
    settled = {(*row.inputs.values(),) for row in rows if None not in row.outputs.values()}
    if len(settled) == 1 << width:
        return f"they are {all_rows(width)}"
    return f"this covers only those rows, not {all_rows(width)}"
