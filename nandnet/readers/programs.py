"""Running an outside program, such as Yosys or GHDL, on a user's text, with bounds on its time and memory."""

from __future__ import annotations

import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

from nandnet.base.errors import LimitError
from nandnet.base.source import Position

MAX_SECONDS = 60
MAX_BYTES = 4 * 2**30
NO_RESULT = "the design may be too large or too deeply nested for it, or the disk may be full"


def run_program(
    name: str,
    command: Sequence[str],
    folder: Path,
    position: Position,
    bounds_itself: bool = False,
    fed: IO[bytes] | int = subprocess.DEVNULL,
) -> tuple[int, str]:
    """Its exit status and all that it printed. A program that `bounds_itself` gets no limit on memory."""
    with (
        tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log,
        subprocess.Popen(command, cwd=folder, stdin=fed, stdout=log, stderr=log) as child,
    ):
        try:
            if not bounds_itself:
                _limit_memory(child.pid)
            status = child.wait(MAX_SECONDS)
        except subprocess.TimeoutExpired:
            message = f"{name} did not finish this design in {MAX_SECONDS} seconds"
            hint = "look for a loop that never ends, or synthesise it yourself and give us the BLIF"
            raise LimitError(message, position, hint) from None
        finally:
            child.kill()
        log.seek(0)
        return status, log.read()


def _limit_memory(process: int) -> None:
    if sys.platform == "linux":
        import resource

        with suppress(OSError, ValueError):  # it has ended already, or has a lower limit
            resource.prlimit(process, resource.RLIMIT_AS, (MAX_BYTES, MAX_BYTES))
