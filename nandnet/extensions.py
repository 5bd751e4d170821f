"""A file's extension picks the format in which it is written."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path

from nandnet.errors import NandnetError
from nandnet.files import StrPath


def extension_of(path: StrPath, known: Collection[str], what: str) -> str:
    """The extension in lower case, with its dot. `what` is the thing to write, such as "a figure"."""
    extension = Path(path).suffix.lower()
    if extension not in known:
        hint = f"the extension picks the format: {', '.join(known)}"
        raise NandnetError(f"cannot write {what} as {path}", hint=hint)
    return extension
