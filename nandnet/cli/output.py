"""What commands print, and how they end."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from enum import IntEnum
from itertools import islice
from typing import Any

from nandnet.base.errors import NandnetError
from nandnet.base.exact import nearest_json_number
from nandnet.base.files import StrPath
from nandnet.base.text import printable
from nandnet.writers import writer_of

MAX_LISTED = 40


class Exit(IntEnum):
    DONE = 0
    DIFFERENT = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    INTERRUPTED = 130


def print_json(document: Any) -> None:
    """Exact fractions become the nearest floats here; a saved network keeps them exact."""
    print(json.dumps(document, indent=2, default=nearest_json_number))


def print_section(heading: str, lines: Iterable[str], whole: bool = False) -> None:
    """A heading and its indented lines, of which a long listing shows only the first."""
    print(heading)
    remaining = iter(lines)
    for line in islice(remaining, None if whole else MAX_LISTED):
        print(f"  {line if whole or len(line) < 400 else line[:400] + ' ...'}")
    if next(remaining, None) is not None:
        print("  ... (--all shows the rest)")
    print()


def say(message: str) -> None:
    """Print on standard error. A message that cannot be shown does not change how the command ends."""
    with suppress(OSError):
        print(message, file=sys.stderr)


def report_written(path: StrPath) -> None:
    sys.stdout.flush()
    say(f"wrote {printable(os.fspath(path))}")


def check_network_file(path: StrPath, source: StrPath) -> str:
    """The writer for this file. Whatever would stop it is found before any time is spent on the network."""
    refuse_to_overwrite(path, source)
    writer = writer_of(path)
    if writer == "onnx":
        from nandnet.writers.onnx import require_onnx

        require_onnx()
    return writer


def refuse_to_overwrite(target: StrPath, *sources: StrPath) -> None:
    for source in sources:
        if os.path.isfile(source) and os.path.isfile(target) and os.path.samefile(source, target):
            message = f"{os.fspath(target)} is this command's own input"
            raise NandnetError(message, hint="write the result under another name")
