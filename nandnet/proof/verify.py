"""`verify`: a proof, a counterexample, or an honest "undecided"."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from nandnet.bitprogram import BitProgram
from nandnet.circuit import Circuit
from nandnet.errors import CheckError, NandnetError
from nandnet.function import BooleanFunction
from nandnet.loading import Loadable, load_with
from nandnet.network import Network
from nandnet.options import ReadOptions, sort_options
from nandnet.progress import progress_bar
from nandnet.proof.effort import Effort
from nandnet.proof.miter import Miter
from nandnet.proof.ports import pair_as_they_stand, pair_ports
from nandnet.proof.search import Finding, search
from nandnet.proof.verdict import Method, Verdict, all_rows
from nandnet.readers import EXTENSIONS
from nandnet.text import assignments, count

DEFAULT_TIMEOUT = 60.0
# What a compile may spend on its check: about twenty seconds, and more for a large circuit.
CHECK_STEPS = 20e6
CHECK_STEPS_PER_OPERATION = 200

OUR_FAULT = "this is a fault in nandnet; please report it"

HOW_PROVED: dict[Method, str] = {
    "structure": "by shared structure",
    "exhaustive": "by trying every row",
    "sat": "by SAT sweeping",
}
HOW_FOUND: dict[Method, str] = {
    "exhaustive": "trying every row",
    "sampling": "simulating random rows",
    "sat": "the SAT solver",
}


def verify(
    reference: Loadable | Callable[..., Any],
    candidate: Loadable,
    *,
    by_position: bool = False,
    timeout: float = DEFAULT_TIMEOUT,
    **reading: Any,
) -> Verdict:
    """Decide whether two sources compute the same function, within `timeout` seconds. Neither is compiled.

    The reference may be a Python function of integers, such as `lambda a, b: a + b`. `reading` takes
    the options of `load`.
    """
    deadline = deadline_after(timeout)
    [options] = sort_options(reading, ReadOptions)
    if callable(reference) and not isinstance(reference, BooleanFunction):
        from nandnet.proof.specification import verify_against_function

        return verify_against_function(reference, load_with(candidate, options), by_position, deadline)
    ours, theirs = map(load_with, (reference, candidate), options_for_each([reference, candidate], options))
    miter = Miter(ours, theirs, pair_ports(ours, theirs, by_position))
    with progress_bar("Proving (the bar is the time limit)", timeout) as report:
        effort = Effort(deadline=deadline, report=lambda _: report(time.monotonic() - deadline + timeout))
        verdict = decide(miter, miter.differences(), effort)
    doubts = [str(note) for side in (ours, theirs) for note in side.notes if note.is_doubt]
    return replace(verdict, notes=(*verdict.notes, *doubts))


def check_compiled(source: Circuit | Network, result: Network) -> Verdict:
    """The compiler's own check. Its effort is counted in steps, so the verdict is the same on every run."""
    miter = Miter(source, result, pair_as_they_stand(source, result))
    differences = miter.differences()
    most_steps = CHECK_STEPS + CHECK_STEPS_PER_OPERATION * len(differences.operations)
    with progress_bar("Proving the result", most_steps) as report:
        return decide(miter, differences, Effort(most_steps, report=report))


def deadline_after(timeout: float) -> float:
    if not timeout >= 0:
        raise NandnetError(f"the time limit must be 0 seconds or more, not {timeout}")
    return time.monotonic() + timeout


def options_for_each(sources: list[Loadable], options: ReadOptions) -> list[ReadOptions]:
    """A format is meant for the sources whose names do not give one, or failing those for every file.

    Output columns are meant for the truth tables.
    """
    names = [os.fspath(source) if isinstance(source, str | os.PathLike) else "" for source in sources]
    files = [name for name in names if name == "-" or os.path.exists(name)]
    unnamed = [name for name in files if Path(name).suffix.lower() == ".txt" or not _format_named_by(name)]
    meant = set(unnamed or files or names)
    each = []
    for name in names:
        format = options.format if name in meant else None
        is_table = _format_named_by(f"table.{format}" if format else name) == "table" or format == "table"
        each.append(replace(options, format=format, outputs=options.outputs if is_table else ()))
    return each


def _format_named_by(file: str) -> str | None:
    return EXTENSIONS.get(Path(file).suffix.lower())


def decide(miter: Miter, differences: BitProgram, effort: Effort, only_sat: bool = False) -> Verdict:
    finding = search(differences, effort, only_sat)
    notes = miter.pairing.notes
    if finding.row is not None:
        return _difference(miter, differences, finding.row, finding.method, effort.deadline)
    if (row := miter.replay_many()) is not None:
        where = assignments(dict(zip(miter.pairing.inputs, row, strict=True)))
        raise CheckError(f"the prover missed a difference at {where}", hint=OUR_FAULT)
    if finding.open:
        return Verdict("undecided", "sampling", _undecided(finding, len(differences.outputs)), notes=notes)
    parts = [
        f"{count(number, 'output')} {HOW_PROVED[method]}" for method, number in finding.proved_by.items()
    ]
    how = f": {', '.join(parts)}" if len(parts) > 1 else f" {HOW_PROVED[finding.method]}"
    return Verdict(
        "equivalent", finding.method, f"proved for {all_rows(differences.input_count)}{how}", notes=notes
    )


def _undecided(finding: Finding, output_count: int) -> str:
    which = f"{finding.open:,} of {count(output_count, 'output')}"
    return f"the effort ran out, so {which} could only be sampled: {finding.sampled_rows:,} random rows agree"


def _difference(
    miter: Miter, differences: BitProgram, row: list[int], method: Method, deadline: float
) -> Verdict:
    from nandnet.proof.cause import inputs_that_matter

    names = miter.pairing.inputs
    expected, actual = miter.replay(row)
    verdict = Verdict(
        "different",
        method,
        f"found by {HOW_FOUND[method]}, and replayed on both sides",
        dict(zip(names, row, strict=True)),
        expected,
        actual,
        notes=miter.pairing.notes,
    )
    if not verdict.wrong_outputs:
        raise CheckError("the prover's counterexample is not one", hint=OUR_FAULT)
    return replace(
        verdict, inputs_that_matter=tuple(names[at] for at in inputs_that_matter(differences, row, deadline))
    )
