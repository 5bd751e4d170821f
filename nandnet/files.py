"""Reading and writing files, so that a failure gives a message and loses nothing."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from nandnet.errors import NandnetError, did_you_mean
from nandnet.source import Source

StrPath = str | os.PathLike[str]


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


def write_file(path: StrPath, content: str | bytes | Iterable[str]) -> None:
    """Write to a temporary name and rename it, so that an existing file is replaced whole or not at all."""
    target = Path(os.path.realpath(path))
    temporary = target.with_name(f".nandnet-{os.urandom(6).hex()}.tmp")
    pieces = [content] if isinstance(content, str | bytes) else content
    try:
        with temporary.open("xb") as file:
            file.writelines(piece.encode() if isinstance(piece, str) else piece for piece in pieces)
        if target.exists():
            temporary.chmod(target.stat().st_mode)
        temporary.replace(target)
    except OSError as error:
        raise NandnetError(f"cannot write {os.fspath(path)}: {error.strerror}") from None
    finally:
        if os.path.lexists(temporary):
            temporary.unlink()
