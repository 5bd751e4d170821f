"""A progress bar on standard error, shown only on a terminal and only once work has proved long."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

QUIET_SECONDS = 1.0


@contextmanager
def progress_bar(description: str, total: float) -> Iterator[Callable[[float], None]]:
    """Yields a function to call with the amount of `total` that is done so far."""
    show_at = time.monotonic() + QUIET_SECONDS
    show: Callable[[float], None] | None = None

    def report(done: float) -> None:
        nonlocal show
        if show is None and time.monotonic() > show_at and sys.stderr and sys.stderr.isatty():
            show = _start_bar(description, total, cleanup)
        if show is not None:
            show(done)

    with ExitStack() as cleanup:
        yield report


def _start_bar(description: str, total: float, cleanup: ExitStack) -> Callable[[float], None]:
    from rich.progress import Progress

    bar = cleanup.enter_context(Progress(console=_console(), transient=True, redirect_stdout=False))
    task = bar.add_task(description, total=total)
    return lambda done: bar.update(task, completed=done)


@cache
def _console() -> Console:
    """Bars on one console stack up, where bars on two would draw over each other."""
    from rich.console import Console

    return Console(stderr=True)
