"""Marking many submissions against one reference."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Literal, Unpack

from nandnet.base.errors import LimitError, NandnetError
from nandnet.base.files import StrPath
from nandnet.base.limits import MAX_GATES
from nandnet.base.options import Option, settled
from nandnet.base.progress import progress_bar
from nandnet.bits.effort import Effort, OutOfEffort
from nandnet.ir.circuit import Circuit
from nandnet.ir.network import Network
from nandnet.ir.verdict import Verdict
from nandnet.jobs.listed_rows import verify_rows
from nandnet.jobs.verification import PairOptions, deadline_after, options_for_each
from nandnet.proof.comparison import compare
from nandnet.proof.cones import count_failing_rows
from nandnet.proof.miter import Miter
from nandnet.proof.ports import pair_ports
from nandnet.readers.hdl.compare_file import CompareFile, compare_file
from nandnet.readers.loading import Loadable, load_quietly, load_with
from nandnet.readers.options import ReadOptions

COUNTING_STEPS = 3e6
# A submission may be this large, or so many times the reference, whichever is more.
SUBMISSION_GATES = 200_000
TIMES_THE_REFERENCE = 20
BYTES_PER_GATE = 50

Status = Literal["right", "wrong", "check", "undecided", "unreadable"]
STATUS_OF: dict[str, Status] = {"equivalent": "right", "different": "wrong", "undecided": "undecided"}


@dataclass(frozen=True)
class Mark:
    """One submission's result. What could not be found out is None.

    `check` means that a person must look: the file may stand for more than one function.
    """

    file: str
    status: Status
    message: str
    gates: int | None = None
    nand_only: bool | None = None
    failing_rows: int | None = None
    total_rows: int | None = None
    verdict: Verdict | None = None
    notes: tuple[str, ...] = ()  # on how the file was read, and how its ports were paired


class GradeOptions(PairOptions, total=False):
    timeout: Annotated[float, Option("The most seconds for each submission's proof.", "S", 10.0)]


def grade(reference: Loadable, submissions: Iterable[StrPath], **options: Unpack[GradeOptions]) -> list[Mark]:
    """Mark each file, or each file below a folder, with `timeout` seconds for each proof.

    A submission is read alone: it cannot use a module from a file beside it.
    """
    options = settled(GradeOptions, options)
    deadline_after(options["timeout"])
    files = list(_files([submissions] if isinstance(submissions, str | Path) else submissions))
    if files and not any(file.exists() for file in files):
        raise NandnetError(f"there is no file or folder {files[0]}")
    ours, *theirs = options_for_each([reference, *files], options)
    right = compare_file(reference) or load_with(reference, ours)
    most_gates = options["max_gates"]
    if most_gates == MAX_GATES and not isinstance(right, CompareFile):
        most_gates = min(most_gates, max(SUBMISSION_GATES, TIMES_THE_REFERENCE * len(right.names)))
    marks: list[Mark] = []
    with progress_bar("Marking", len(files)) as report:
        for file, reading in zip(files, theirs, strict=True):
            marks.append(_mark(right, file, {**reading, "siblings": False, "max_gates": most_gates}, options))
            report(len(marks))
    return marks


def _files(submissions: Iterable[StrPath]) -> Iterator[Path]:
    for path in map(Path, submissions):
        if not path.is_dir():
            yield path
            continue
        for file in sorted(path.rglob("*")):
            if not file.is_dir() and not any(part.startswith(".") for part in file.relative_to(path).parts):
                yield file


def _mark(
    reference: Circuit | Network | CompareFile, file: Path, reading: ReadOptions, options: GradeOptions
) -> Mark:
    mark = Mark(str(file), "unreadable", "")
    try:
        submission = _read(file, reading)
        gates = len(submission.neurons) if isinstance(submission, Network) else submission.gate_count
        notes = tuple(map(str, submission.notes))
        mark = replace(mark, gates=gates, nand_only=submission.is_nand_only, notes=notes)
        deadline = deadline_after(options["timeout"])
        if isinstance(reference, CompareFile):
            mark = _with_verdict(mark, verify_rows(reference, submission, deadline))
        else:
            pairing = pair_ports(reference, submission, options["by_position"], any_case=True)
            mark = _judged(mark, Miter(reference, submission, pairing), deadline)
        if any(note.is_doubt for note in submission.notes):
            return replace(mark, status="check", message=f"as it was read, {mark.status}: {mark.message}")
        return mark
    except NandnetError as error:
        return replace(mark, message=str(error))
    except Exception as error:  # whatever goes wrong with one file, the rest of the class is marked
        return replace(mark, message=f"nandnet failed on this file: {error!r}")


def _read(file: Path, options: ReadOptions) -> Circuit | Network:
    most_bytes = BYTES_PER_GATE * options["max_gates"]
    if file.exists() and not file.is_file():
        raise NandnetError(f"{file} is not an ordinary file")
    if file.exists() and file.stat().st_size > max(most_bytes, 1 << 20):
        raise LimitError(f"the file has more than {most_bytes:,} bytes", hint="--max-gates raises the limit")
    return load_quietly(file, options)


def _judged(mark: Mark, miter: Miter, deadline: float) -> Mark:
    verdict = compare(miter, Effort(deadline=deadline))
    failing = 0 if verdict and not miter.has_state else None
    if verdict.status == "different" and not miter.has_state:
        with suppress(OutOfEffort):
            failing = count_failing_rows(miter.differences(), Effort(COUNTING_STEPS, deadline))
    total = None if miter.has_state else 1 << len(miter.pairing.inputs)
    return replace(_with_verdict(mark, verdict), failing_rows=failing, total_rows=total)


def _with_verdict(mark: Mark, verdict: Verdict) -> Mark:
    message, notes = verdict.failure or verdict.explanation, (*dict.fromkeys(mark.notes + verdict.notes),)
    return replace(mark, status=STATUS_OF[verdict.status], message=message, notes=notes, verdict=verdict)
