"""`verify`: whether two sources compute the same function."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Unpack

from nandnet.base.errors import NandnetError
from nandnet.base.options import Option, settled
from nandnet.base.progress import progress_bar
from nandnet.bits.effort import Effort
from nandnet.ir.circuit import Circuit
from nandnet.ir.function import BooleanFunction
from nandnet.ir.model import Model
from nandnet.ir.network import Network
from nandnet.ir.verdict import Verdict
from nandnet.proof.comparison import compare
from nandnet.proof.miter import Miter
from nandnet.proof.ports import pair_ports
from nandnet.readers.loading import Loadable, load_as_given, load_with
from nandnet.readers.options import EXTENSIONS, ReadOptions
from nandnet.readers.weights import holds_weights

DIAGNOSIS_STEPS_PER_SECOND = 50_000  # a twentieth of the time limit


class PairOptions(ReadOptions, total=False):
    by_position: Annotated[bool, Option("Pair in order the ports whose names do not match.", default=False)]


class VerifyOptions(PairOptions, total=False):
    timeout: Annotated[float, Option("Give up as undecided after this many seconds.", "S", 60.0)]


def verify(
    reference: Loadable | Callable[..., Any], candidate: Loadable, **options: Unpack[VerifyOptions]
) -> Verdict:
    """Decide whether two sources compute the same function, within `timeout` seconds. Neither is compiled.

    The reference may be a Python function of integers, such as `lambda a, b: a + b`. A trained model's
    output is 1 where its last sum is above `cutoff`: by default 0, so give 0.5 for one that you would round.
    """
    return verify_and_load(reference, candidate, options)[0]


def verify_and_load(
    reference: Loadable | Callable[..., Any], candidate: Loadable, options: VerifyOptions
) -> tuple[Verdict, Circuit | Network | Model]:
    """The verdict, and the candidate as it was read for it."""
    from nandnet.jobs.listed_rows import verify_rows  # a compile has no need of the chips' library
    from nandnet.readers.hdl.compare_file import compare_file

    options = settled(VerifyOptions, options)
    by_position, timeout = options["by_position"], options["timeout"]
    deadline = deadline_after(timeout)
    if callable(reference) and not isinstance(reference, BooleanFunction) and not holds_weights(reference):
        from nandnet.proof.models import decide_against_function
        from nandnet.proof.specification import verify_against_function

        check = partial(verify_against_function, reference, by_position=by_position, deadline=deadline)
        if isinstance(theirs := load_as_given(candidate, options), Model):
            return decide_against_function(reference, theirs, Effort(deadline=deadline), check), theirs
        return check(theirs), theirs
    if rows := compare_file(reference):
        theirs = load_with(candidate, options)
        return verify_rows(rows, theirs, deadline), theirs
    ours, theirs = map(
        load_as_given, (reference, candidate), options_for_each([reference, candidate], options)
    )
    miter = Miter(ours, theirs, pair_ports(ours, theirs, by_position))
    with progress_bar("Proving (the bar is the time limit)", timeout) as report:
        effort = Effort(deadline=deadline, report=lambda _: report(time.monotonic() - deadline + timeout))
        verdict = compare(miter, effort)
    if verdict.status == "different":
        from nandnet.proof.diagnosis import diagnose

        verdict = diagnose(miter, verdict, Effort(DIAGNOSIS_STEPS_PER_SECOND * timeout, deadline))
    doubts = [str(note) for side in (ours, theirs) for note in side.notes if note.is_doubt]
    return replace(verdict, notes=(*verdict.notes, *doubts)), theirs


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
    files += [os.fspath(source) for source in sources if isinstance(source, os.PathLike)]
    unnamed = [name for name in files if Path(name).suffix.lower() == ".txt" or not _format_named_by(name)]
    meant = set(unnamed or files or names)
    each: list[ReadOptions] = []
    for name in names:
        format = options["format"] if name in meant else None
        is_table = _format_named_by(f"table.{format}" if format else name) == "table" or format == "table"
        each.append({**options, "format": format, "outputs": options["outputs"] if is_table else ()})
    return each


def _format_named_by(file: str) -> str | None:
    return EXTENSIONS.get(Path(file).suffix.lower())
