"""Opening the other files that a netlist names."""

from __future__ import annotations

import os
from pathlib import Path

from nandnet.base.errors import NandnetError
from nandnet.base.files import read_file
from nandnet.base.source import Position, Source
from nandnet.readers.options import ReadOptions

ONE_FILE_ONLY = "other files are not read here, so put everything that the circuit uses in this one"


def included_file(name: str, position: Position, options: ReadOptions) -> Source:
    """The file that the text at `position` asks for, looked for beside that text's own file."""
    if not options["siblings"]:
        raise NandnetError(f"{name} is another file", position, ONE_FILE_ONLY)
    if position.source.path is None:
        raise NandnetError(f"{name} cannot be found from text that is not in a file", position)
    path = position.source.path.parent / name.replace("\\", "/")
    if options["inside"] and not Path(os.path.realpath(path)).is_relative_to(options["inside"]):
        raise NandnetError(f"{name} is outside this submission", position, "hand it in with the other files")
    if not os.path.isfile(path):  # nor a device or a pipe, which might never end
        raise NandnetError(f"there is no file {path}", position)
    try:
        return read_file(path)
    except NandnetError as error:
        raise NandnetError(error.message, position) from None


def real_path(source: Source) -> str | None:
    return os.path.realpath(source.path) if source.path else None
