"""Reading and writing files, so that a failure gives a message and loses nothing."""

from __future__ import annotations

import errno
import os
import stat
import sys
from collections.abc import Collection, Iterable
from pathlib import Path

from nandnet.base.errors import NandnetError, did_you_mean
from nandnet.base.source import Source

StrPath = str | os.PathLike[str]

_WINDOWS_LOCKED = (5, 32)  # access denied, sharing violation: Excel or a PDF viewer holds the file


def read_standard_input() -> Source:
    if sys.stdin is None or sys.stdin.closed:
        raise NandnetError("cannot read standard input: it is closed")
    try:
        return Source("<stdin>", sys.stdin.buffer.read())
    except OSError as error:
        raise NandnetError(f"cannot read standard input: {error.strerror}") from None


def read_file(path: StrPath) -> Source:
    path = Path(path)
    try:
        return Source(str(path), path.read_bytes(), path)
    except FileNotFoundError:
        neighbours = [str(other) for other in path.parent.glob("*")]
        hint = did_you_mean(str(path), neighbours, cutoff=0.8)
        raise NandnetError(f"there is no file {path}", hint=hint) from None
    except OSError as error:
        raise NandnetError(f"cannot read {path}: {error.strerror}") from None
    except ValueError:
        raise NandnetError(f"{path} cannot be the name of a file") from None


def write_file(path: StrPath, content: str | bytes | Iterable[str]) -> None:
    """Replace a file whole or not at all. A device or a named pipe is written to, and stays what it is."""
    pieces = [content] if isinstance(content, str | bytes) else content
    data = (piece.encode(errors="backslashreplace") if isinstance(piece, str) else piece for piece in pieces)
    try:
        mode = os.stat(path).st_mode if os.path.exists(path) else None
        if mode is None or stat.S_ISREG(mode):
            _replace(Path(os.path.realpath(path)), data, mode)
        else:
            with open(path, "wb") as file:
                file.writelines(data)
    except OSError as error:
        is_locked = getattr(error, "winerror", None) in _WINDOWS_LOCKED
        hint = "if another program has it open, close it there" if is_locked else None
        raise NandnetError(f"cannot write {os.fspath(path)}: {error.strerror}", hint=hint) from None


def _replace(target: Path, data: Iterable[bytes], mode: int | None) -> None:
    """Write to a temporary name and rename it. `mode` is that of the file that is there, if one is."""
    if mode is not None and not os.access(target, os.W_OK):  # renaming would ignore that it is read-only
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    temporary = target.with_name(f".nandnet-{os.urandom(6).hex()}.tmp")
    try:
        with temporary.open("xb") as file:
            if mode is not None:  # first, so that a private file is never open to others
                temporary.chmod(mode)
            file.writelines(data)
        temporary.replace(target)
    finally:
        if os.path.lexists(temporary):
            temporary.unlink()


def solution_path(path: StrPath) -> Path:
    """Where the solution goes, beside an exercise."""
    return Path(path).with_stem(f"{Path(path).stem}-solution")


def extension_of(path: StrPath, known: Collection[str], what: str) -> str:
    """The extension in lower case, with its dot. `what` is the thing to write, such as "a figure"."""
    extension = Path(path).suffix.lower()
    if extension not in known:
        hint = f"the extension picks the format: {', '.join(known)}"
        raise NandnetError(f"cannot write {what} as {path}", hint=hint)
    return extension
