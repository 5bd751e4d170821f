"""Marking a class against one reference.

students -> answers -> reading -> exercise (ports, proof, rules, score) -> marks
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Annotated, Unpack

from nandnet.base.errors import NandnetError, NotInstalled
from nandnet.base.features import feature
from nandnet.base.files import StrPath
from nandnet.base.limits import MAX_GATES
from nandnet.base.options import Option, settled
from nandnet.base.progress import progress_bar
from nandnet.bits.effort import OutOfEffort
from nandnet.jobs.marking.answers import Workspace
from nandnet.jobs.marking.exercise import Exercise, ExerciseOptions
from nandnet.jobs.marking.marks import Mark, Marks
from nandnet.jobs.marking.reading import Reader
from nandnet.jobs.marking.students import Student, expand_wildcards, students_in
from nandnet.jobs.verification import deadline_after, options_for_each
from nandnet.readers.hdl.compare_file import CompareFile, compare_file
from nandnet.readers.loading import Loadable, load_as_given
from nandnet.readers.options import ReadOptions
from nandnet.readers.weights.named import AmbiguousWeights

__all__ = ["GradeOptions", "Mark", "Marks", "grade"]

# A submission may be this large, or so many times the reference, whichever is more.
SUBMISSION_GATES = 200_000
TIMES_THE_REFERENCE = 20
BYTES_PER_GATE = 50
MIN_BYTES = 1 << 20


class GradeOptions(ExerciseOptions, total=False):
    timeout: Annotated[float, Option("The most seconds for each student, reading included.", "S", 10.0)]
    as_students: Annotated[
        bool, Option("Take each folder or zip as one student's work, not as a class.", default=False)
    ]
    feedback: Annotated[StrPath | None, Option("Write a page for each student in this folder.", "DIR")]


def grade(reference: Loadable, submissions: Iterable[StrPath], **options: Unpack[GradeOptions]) -> Marks:
    """A mark for each student in these files, folders or zips, with `timeout` seconds for each.

    A student's files may use each other, and nothing else.
    """
    options = settled(GradeOptions, options)
    deadline_after(options["timeout"])
    paths = expand_wildcards([submissions] if isinstance(submissions, str | Path) else submissions)
    if paths and not any(path.exists() for path in paths):
        raise NandnetError(f"there is no file or folder {paths[0]}")
    marks = Marks()
    with ExitStack() as cleanup:
        students = students_in(paths, options["as_students"], cleanup)
        folder = TemporaryDirectory(prefix="nandnet-", ignore_cleanup_errors=True)  # Windows may hold it
        scratch = Path(cleanup.enter_context(folder)).resolve()
        reader = cleanup.enter_context(closing(Reader(scratch)))
        marker = _Marker(reference, students, options, scratch, reader)
        reader.start()
        report = cleanup.enter_context(progress_bar("Marking", len(students)))
        for student in students:
            marks.append(marker.mark(student))
            report(len(marks))
    if options["feedback"] is not None:
        feature("feedback_pages")(marks, options["feedback"], options)
    return marks


@dataclass
class _Marker:
    reference: Loadable
    students: list[Student]
    options: GradeOptions
    scratch: Path
    reader: Reader

    def __post_init__(self) -> None:
        files = [file.shown for student in self.students for file in student.files.values()]
        ours, *theirs = options_for_each([self.reference, *map(Path, files)], self.options)
        self._reading = dict(zip(files, theirs, strict=True))
        right = compare_file(self.reference) or load_as_given(self.reference, ours)
        self._exercise = Exercise(right, self.options)
        self._inputs = () if isinstance(right, CompareFile) else right.outer_inputs
        self._max_gates = self.options["max_gates"]
        if self._max_gates == MAX_GATES and not isinstance(right, CompareFile):
            self._max_gates = min(MAX_GATES, max(SUBMISSION_GATES, TIMES_THE_REFERENCE * len(right.names)))

    def mark(self, student: Student) -> Mark:
        try:
            with TemporaryDirectory(dir=self.scratch, ignore_cleanup_errors=True) as folder:
                mark = self._mark_in(Path(folder), student)
        except NandnetError as error:
            mark = Mark(student.place, "unreadable", str(error))
        except Exception as error:  # whatever goes wrong with one student, the rest of the class is marked
            mark = Mark(student.place, "unreadable", f"nandnet failed on this file: {error!r}")
        return self._exercise.scored(replace(mark, student=student.name))

    def _mark_in(self, folder: Path, student: Student) -> Mark:
        self.reader.start()
        deadline = deadline_after(self.options["timeout"])
        max_bytes = max(BYTES_PER_GATE * self._max_gates, MIN_BYTES)
        workspace = Workspace(student, folder, max_bytes, any_extension=self.options["format"] is not None)
        limits = ReadOptions(siblings=not student.is_one_file, inside=str(folder), max_gates=self._max_gates)

        def mark_file(name: PurePosixPath) -> Mark:
            shown = workspace.files[name].shown
            reading = (self._reading.get(shown) or options_for_each([Path(shown)], self.options)[0]) | limits
            try:
                answer = self.reader.read(folder, str(name), reading, self._inputs, deadline)
            except OutOfEffort:
                return Mark(shown, "undecided", "time ran out in reading it\nhint: --timeout gives more")
            except NotInstalled as error:  # which is no fault of the student's
                return Mark(shown, "undecided", str(error))
            except AmbiguousWeights as error:
                return Mark(shown, "check", str(error))
            except NandnetError as error:
                return Mark(shown, "unreadable", str(error))
            return self._exercise.mark(shown, answer, deadline)

        wanted = Path(self.reference).stem if isinstance(self.reference, str | os.PathLike) else ""
        return workspace.mark(wanted, mark_file)
