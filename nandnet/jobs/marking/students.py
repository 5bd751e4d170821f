"""Whose files are whose, in a folder or a zip as a course site delivers it. Nothing is unpacked here."""

from __future__ import annotations

import glob
import io
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from nandnet.base.errors import LimitError, NandnetError
from nandnet.base.files import StrPath

MAX_ZIP_ENTRIES = 200_000
# Ada Lovelace_1234_assignsubmission_file_ is a folder, or else the start of a file's name.
MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)_?(?P<file>.*)")
CANVAS = re.compile(r"(?P<name>.+?)_(?:LATE_|late_)?(?P<id>[1-9]\d{2,})_[1-9]\d{2,}_(?P<file>.+)")
_RESUBMITTED = re.compile(r"-\d{1,2}(?=\.\w+$)")  # Canvas makes Xor.hdl into Xor-1.hdl
_LITTER = ("__macosx", "thumbs.db", "desktop.ini")


class File(NamedTuple):
    shown: str  # as the teacher would find it
    open: Callable[[], IO[bytes]]

    def read(self, max_bytes: int) -> bytes:
        try:
            with self.open() as stream:
                data = stream.read(max_bytes + 1)
        except (OSError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            raise NandnetError(f"cannot read the file: {getattr(error, 'strerror', None) or error}") from None
        if len(data) > max_bytes:
            hint = "--max-gates raises the limit"
            raise LimitError(f"the file has more than {max_bytes:,} bytes", hint=hint)
        return data


Tree = dict[PurePosixPath, File | None]  # None is a folder


@dataclass
class Student:
    name: str
    place: str
    files: dict[PurePosixPath, File] = field(default_factory=dict)
    is_one_file: bool = False  # so that it is the answer, whatever it is called


def expand_wildcards(paths: Iterable[StrPath]) -> list[Path]:
    """The shells of Windows leave `*` and `?` to the program. A name that matches nothing stays."""
    expanded: list[Path] = []
    for path in map(Path, paths):
        pattern = str(path).replace("\\", "/").replace("[", "[[]")
        expanded += [path] if os.path.exists(path) else sorted(map(Path, glob.glob(pattern))) or [path]
    return expanded


def students_in(paths: Sequence[Path], as_students: bool, open_zips: ExitStack) -> list[Student]:
    """A folder or a zip is a class, unless `as_students` says that it is one student's work."""
    students, is_alone = [], len(paths) == 1
    for path in paths:
        if path.is_dir() and (as_students or MOODLE.fullmatch(path.name)):
            files = {name: file for name, file in _folder_tree(path).items() if file}
            students.append(Student(Path(os.path.abspath(path)).name, str(path), files))
        elif path.is_dir():
            students += _class_of(_folder_tree(path), str(path), is_packed=False)
        elif is_zip(path) and path.is_file() and not as_students and (is_alone or _is_from_a_site(path)):
            students += _class_of(zip_tree(path, str(path), open_zips), str(path), is_packed=True)
        else:
            file = File(str(path), partial(_open_file, path, follow_links=True))
            students.append(_with_one_file(path.name, file))
    namesakes = Counter(student.name for student in students)
    for student in students:
        if namesakes[student.name] > 1:
            student.name += f" ({student.place})"
    return students


def is_zip(path: Path | PurePosixPath) -> bool:
    return path.suffix.lower() == ".zip"


def _with_one_file(name: str, file: File) -> Student:
    path = PurePosixPath(name)
    return Student(path.stem, file.shown, {path: file}, is_one_file=not is_zip(path))


def _class_of(tree: Tree, place: str, is_packed: bool) -> list[Student]:
    if wrapper := _wrapper(tree, is_packed):
        inner = {path.relative_to(wrapper): file for path, file in tree.items() if path.parts[1:]}
        return _class_of(inner, os.path.join(place, wrapper), is_packed=False)
    students: dict[object, Student] = {}
    for path, file in sorted(tree.items()):
        first, *rest = path.parts
        is_loose = file is not None and not rest
        site = MOODLE.fullmatch(first) or (CANVAS.fullmatch(first) if is_loose else None)
        if file and is_loose and not site:
            students[first] = _with_one_file(first, file)
            continue
        key, name = (site.group("name", "id"), site["name"]) if site else (first, first)
        student = students.setdefault(key, Student(name, os.path.join(place, first)))
        if file and site and is_loose:
            own = PurePosixPath(site["file"].lstrip(".") or first)
            plain = own.with_name(_RESUBMITTED.sub("", own.name))
            own = next(each for each in (plain, own, path) if each not in student.files)
            student.files[own] = file
        elif file:
            student.files[PurePosixPath(*rest)] = file
    return [*students.values()]


def _wrapper(tree: Tree, is_packed: bool) -> str | None:
    """The one folder that holds the whole class, as when a folder is zipped, or Classroom clones one."""
    tops = {path.parts[0] for path in tree}
    if len(tops) != 1 or not any(path.parts[1:] for path in tree) or MOODLE.fullmatch(top := tops.pop()):
        return None
    return top if is_packed or _has_site_names(tree) or top.lower().endswith("submissions") else None


def _has_site_names(tree: Tree) -> bool:
    return any(MOODLE.fullmatch(part) or CANVAS.fullmatch(part) for path in tree for part in path.parts[:2])


def _is_from_a_site(path: Path) -> bool:
    with ExitStack() as open_zips, suppress(NandnetError):
        return _has_site_names(zip_tree(path, str(path), open_zips))
    return False


def _is_hidden(name: str) -> bool:
    """This covers `..` too."""
    return name.startswith(".") or name.lower() in _LITTER


def _folder_tree(folder: Path) -> Tree:
    tree: Tree = {}
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not _is_hidden(name)]
        for name in folders + [name for name in files if not _is_hidden(name)]:
            path = Path(parent, name)
            inner = PurePosixPath(*path.relative_to(folder).parts)
            is_folder = name in folders and not path.is_symlink()
            tree[inner] = None if is_folder else File(str(path), partial(_open_file, path))
    return tree


def _open_file(path: Path, follow_links: bool = False) -> IO[bytes]:
    if path.is_symlink() and not follow_links:
        raise NandnetError(f"{path.name} is a link, and links are not followed")
    if not path.exists():
        raise NandnetError(f"there is no file {path}")
    if not path.is_file():  # a device or a pipe might never end
        raise NandnetError(f"{path} is not an ordinary file")
    return path.open("rb")


def zip_tree(source: Path | io.BytesIO, place: str, open_zips: ExitStack) -> Tree:
    try:
        archive = open_zips.enter_context(_open_zip(source))
    except (OSError, zipfile.BadZipFile, NotImplementedError):
        raise NandnetError(f"{Path(place).name} is damaged, or is not a zip") from None
    if len(archive.infolist()) > MAX_ZIP_ENTRIES:
        raise LimitError(f"{Path(place).name} has more than {MAX_ZIP_ENTRIES:,} entries")
    tree: Tree = {}
    for entry in archive.infolist():
        name = unicodedata.normalize("NFC", entry.filename).replace("\\", "/")
        path = PurePosixPath(name.replace(":", "_").lstrip("/"))  # a colon would name a drive
        if path.parts and not any(map(_is_hidden, path.parts)):
            file = File(os.path.join(place, path), partial(_open_entry, archive, entry))
            tree[path] = None if name.endswith("/") else file
    return tree


def _open_zip(source: Path | io.BytesIO) -> zipfile.ZipFile:
    try:  # macOS writes names in UTF-8 without saying so
        return zipfile.ZipFile(source, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return zipfile.ZipFile(source)


def _open_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    if stat.S_ISLNK(entry.external_attr >> 16):
        raise NandnetError(f"{PurePosixPath(entry.filename).name} is a link, and links are not followed")
    # The other methods expand a whole block at once, however large it is.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or entry.flag_bits & 1:
        raise NandnetError("the zip has a password, or an unusual compression", hint="make an ordinary zip")
    return archive.open(entry)
