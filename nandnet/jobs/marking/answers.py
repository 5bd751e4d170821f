"""Finding the answer among one student's files.

They are copied alone into a scratch folder, under their own names. There they can use each other, and no
reader meets a link or a classmate's file.
"""

from __future__ import annotations

import io
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path, PurePosixPath

from nandnet.base.errors import LimitError, NandnetError
from nandnet.base.text import list_names
from nandnet.jobs.marking.marks import Mark
from nandnet.jobs.marking.students import File, Student, is_zip, zip_tree
from nandnet.readers.folders import MAX_FILES, VERILOG, VHDL, top_files
from nandnet.readers.options import EXTENSIONS

MAX_ZIP_BYTES = 100_000_000  # of a student's own zip
MAX_FULL_FILES = 5  # all of a student's files together may be so many times the limit on one
DOCUMENTS = (".txt", ".md", ".csv", ".tsv", ".json", ".xlsx", ".ods")  # these may be reports or logs
_WITH_PARTS = (*VERILOG, *VHDL, ".hdl", ".circ")
_HEADERS = (".vh", ".svh", ".h", ".inc")
_STARTER = re.compile(r"(?i)(readme|licen[cs]e|makefile)\b.*|.*\.(cmp|tst|out)")
_TESTBENCH = re.compile(r"(?i)(tb|test)_.*|.*_(tb|test)|.*testbench.*")


class Workspace:
    def __init__(self, student: Student, folder: Path, max_bytes: int, any_extension: bool) -> None:
        self._student, self._folder = student, folder
        self.files: dict[PurePosixPath, File] = {}
        self._refusals: dict[PurePosixPath, NandnetError] = {}
        self._copied: list[PurePosixPath] = []
        room = MAX_FULL_FILES * max_bytes
        for name, file in self._unzipped():
            self.files[name] = file
            if len(self.files) > MAX_FILES:
                raise LimitError(f"there are more than {MAX_FILES:,} files")
            if student.is_one_file or any_extension or name.suffix.lower() in (*EXTENSIONS, *_HEADERS):
                room -= self._copy(name, file, max_bytes)
            if room < 0:
                raise LimitError(f"the files have more than {MAX_FULL_FILES * max_bytes:,} bytes in all")

    def _unzipped(self) -> Iterator[tuple[PurePosixPath, File]]:
        """A zip within a student's zip stays shut."""
        for name, file in self._student.files.items():
            if not is_zip(name):
                yield name, file
                continue
            with ExitStack() as open_zips:
                tree = zip_tree(io.BytesIO(file.read(MAX_ZIP_BYTES)), file.shown, open_zips)
                yield from ((name / path, inner) for path, inner in tree.items() if inner)

    def _copy(self, name: PurePosixPath, file: File, max_bytes: int) -> int:
        """How many bytes were read. A file that is refused matters only if it turns out to be the answer."""
        self._copied.append(name)
        try:
            data = file.read(max_bytes)
        except NandnetError as error:
            self._refusals[name] = error
            return max_bytes if isinstance(error, LimitError) else 0
        (self._folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self._folder / name).write_bytes(data)
        return len(data)

    def mark(self, wanted: str, mark_file: Callable[[PurePosixPath], Mark]) -> Mark:
        """`wanted` is the reference's name. Documents count only where no design could be the answer."""

        def marked(name: PurePosixPath) -> Mark:
            if name in self._refusals:
                return Mark(self.files[name].shown, "unreadable", str(self._refusals[name]))
            return mark_file(name)

        if self._student.is_one_file:
            return marked(self._copied[0])
        names = [name for name in self._copied if _could_be_the_answer(name)]
        documents = [name for name in names if name.suffix.lower() in DOCUMENTS]
        designs = [name for name in names if name not in documents]
        named = [name for name in designs if _plain(name.stem) == _plain(wanted)]
        marks = {name: marked(name) for name in named}
        if not marks or any(mark.status != "right" for mark in marks.values()):
            marks |= {name: marked(name) for name in self._tops(designs) if name not in marks}
        rivals = {name: mark for name, mark in marks.items() if not _is_other_exercise(mark)}
        if named and not any(mark.status == "right" for mark in rivals.values()):
            rivals = {name: marks[name] for name in named}  # the rest are other exercises with like ports
        if not rivals:
            texts = {name: marked(name) for name in documents}
            if fitting := {name: mark for name, mark in texts.items() if mark.status != "unreadable"}:
                rivals = marks | fitting  # a right table in a report does not excuse a design's ports
            marks |= texts
        if rivals:
            return _one_of(rivals)
        return next(iter(marks.values())) if marks else self._without_answer()

    def _tops(self, designs: list[PurePosixPath]) -> list[PurePosixPath]:
        """Without testbenches, and without the parts that other files use."""
        designs = [name for name in designs if not _TESTBENCH.fullmatch(name.stem)] or designs
        tops = top_files([self._folder / name for name in designs])
        alone = [name for name in designs if name.suffix.lower() not in _WITH_PARTS or name in self._refusals]
        return [name for name in designs if name in alone or self._folder / name in tops] or designs

    def _without_answer(self) -> Mark:
        if others := [name.name for name in self.files if not _STARTER.fullmatch(name.name)]:
            hint = f"hand in one of: {' '.join(each for each in EXTENSIONS if each != '.cmp')}"
            error = NandnetError(f"no file has a format that can be read: {list_names(others)}", hint=hint)
            return Mark(self._student.place, "unreadable", str(error))
        return Mark(self._student.place, "missing", "no answer was handed in")


def _could_be_the_answer(name: PurePosixPath) -> bool:
    return not _STARTER.fullmatch(name.name) and name.suffix.lower() not in _HEADERS


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


def _is_other_exercise(mark: Mark) -> bool:
    """It was read, and its ports do not fit."""
    return mark.status == "unreadable" and mark.gates is not None


def _one_of(rivals: dict[PurePosixPath, Mark]) -> Mark:
    """Handing in several answers never earns the best of their marks."""
    name = min(rivals, key=lambda each: (rivals[each].status == "right", rivals[each].score or 0))
    mark = rivals[name]
    if len(rivals) == 1:
        return mark
    several = "several files could be the answer: "
    several += list_names(f"{each} is {rivals[each].status}" for each in rivals)
    if all(other.status == mark.status for other in rivals.values()):
        return replace(mark, notes=(*mark.notes, f"{several}; this is the mark of {name}"))
    return Mark(mark.file, "check", several)
