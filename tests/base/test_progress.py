"""A bar appears on a terminal once work is long, and on standard error alone."""

import os
import subprocess
import sys
from contextlib import suppress

import pytest

pty = pytest.importorskip("pty")

WORK = """
from nandnet.base import progress

progress.QUIET_SECONDS = {quiet_seconds}
with progress.progress_bar("Working", 2) as report:
    report(1)
    print("result")
    report(2)
"""
LONG, SHORT = (WORK.format(quiet_seconds=seconds) for seconds in (-1, 3600))


def run(script, on_terminal):
    """Returns what reached the terminal, and the process, whose other stream is a pipe."""
    screen, terminal = pty.openpty()
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, on_terminal: terminal}
    environment = os.environ | {"TERM": "xterm", "FORCE_COLOR": "1"}  # a pipe gets no bar even so
    process = subprocess.run([sys.executable, "-c", script], env=environment, check=True, **streams)
    os.close(terminal)
    shown = b""
    with suppress(OSError):  # how Linux ends a terminal's output
        while piece := os.read(screen, 4096):
            shown += piece
    os.close(screen)
    return shown, process


def test_long_work_shows_a_bar_on_standard_error_alone():
    shown, process = run(LONG, on_terminal="stderr")
    assert b"Working" in shown and b"100%" in shown and b"result" not in shown
    assert process.stdout == b"result\n"


def test_a_bar_outlives_one_inside_it():
    """Rich 13 would refuse a second bar, but while it shows one, standard error passes for no terminal."""
    inner = "with progress.progress_bar('Inner', 2) as inner: inner(1)"
    shown, _ = run(LONG.replace('print("result")', inner), on_terminal="stderr")
    assert b"100%" in shown.rpartition(b"Inner")[2]


def test_short_work_shows_nothing():
    shown, process = run(SHORT, on_terminal="stderr")
    assert (shown, process.stdout) == (b"", b"result\n")


def test_a_pipe_never_gets_a_bar():
    shown, process = run(LONG, on_terminal="stdout")
    assert (shown, process.stderr) == (b"result\r\n", b"")
