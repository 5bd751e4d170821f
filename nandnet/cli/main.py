"""The entry point: finds the sub-command, and turns every failure into a message and an exit status."""

from __future__ import annotations

import gc
import importlib
import io
import logging
import os
import signal
import sys
import traceback
from collections.abc import Sequence
from typing import Annotated, NoReturn

import typer

from nandnet.base.errors import NandnetError
from nandnet.base.text import printable
from nandnet.cli.help import Command
from nandnet.cli.options import with_options_spread
from nandnet.cli.output import Exit, say
from nandnet.jobs.unproved import unproved_warnings

# Each is a module of this package with a function `command`.
COMMANDS = (
    "compile",
    "table",
    "eval",
    "run",
    "verify",
    "grade",
    "draw",
    "lesson",
    "simplify",
    "neuron",
    "learn",
    "activations",
    "examples",
)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"nandnet {version('nandnet')}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Compile logic circuits to neural networks.

    Try: nandnet compile "sum = a ^ b; carry = a & b"

    Exit status: 0 done or equivalent, 1 different, 2 bad input, 3 undecided or not proved.
    """


def _application(arguments: Sequence[str]) -> typer.Typer:
    application = typer.Typer(
        callback=_root,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    # Loading only the command that was asked for keeps start-up short.
    for name in arguments[:1] if set(arguments[:1]) & set(COMMANDS) else COMMANDS:
        module = importlib.import_module(f"nandnet.cli.{name}")
        application.command(name, cls=Command)(with_options_spread(module.command))
    return application


def run(arguments: Sequence[str]) -> int:
    """Run one command line, and return its exit status."""
    for name in ("stdin", "stdout", "stderr"):  # in this order, each takes its own free descriptor
        if (stream := getattr(sys, name)) is None or stream.closed:
            setattr(sys, name, open(os.devnull, "r+", errors="ignore"))  # noqa: SIM115
    try:
        with unproved_warnings() as warnings:
            status = _status_of(arguments)
    except KeyboardInterrupt:
        return Exit.INTERRUPTED
    except Exception as error:
        say(f"error: {_explained(error)}")
        return Exit.BAD_INPUT
    for message in dict.fromkeys(warning.getMessage() for warning in warnings):
        say(message)
    return Exit.UNDECIDED if warnings and status == Exit.DONE else status


def _status_of(arguments: Sequence[str]) -> int:
    try:
        _application(arguments)(args=list(arguments), prog_name="nandnet")
    except SystemExit as stop:
        if stop.code == Exit.DIFFERENT and not isinstance(stop.__context__, typer.Exit):
            # No command said "different": Typer also exits with 1 on an EOFError or a broken pipe.
            cause = stop.__context__ or RuntimeError("a library called exit")
            raise cause.__cause__ or cause from None
        return int(stop.code or Exit.DONE)
    finally:
        sys.stdout.flush()
    return Exit.DONE


def _explained(error: Exception) -> str:
    if isinstance(error, NandnetError | OSError):
        return str(error)
    if isinstance(error, MemoryError):
        return "there is not enough memory for this circuit"
    place = traceback.extract_tb(error.__traceback__)[-1]
    what = f"{type(error).__name__} at {os.path.basename(place.filename)}:{place.lineno}: {error}"
    return f"{printable(what)}\nhint: this is a fault in nandnet; please report it with the source"


def main() -> NoReturn:
    # A circuit is millions of tuples with no cycles, which the collector would only scan again and again.
    gc.set_threshold(1_000_000)
    if hasattr(signal, "SIGPIPE"):  # a closed pipe ends the command quietly
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # as for Ctrl-C, no temporary file is left
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    logging.basicConfig(format="%(message)s")
    status = run(sys.argv[1:])
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:  # Python would try again on the way out, and change the status
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    gc.freeze()  # or it scans everything once more on the way out
    sys.exit(status)
