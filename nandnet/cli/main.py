"""The entry point: finds the sub-command, and turns every failure into a message and an exit status."""

from __future__ import annotations

import gc
import importlib
import logging
import os
import signal
import sys
from collections.abc import Sequence
from typing import Annotated, NoReturn

import typer

from nandnet.cli.help import Command
from nandnet.cli.options import with_option_groups
from nandnet.cli.output import Exit
from nandnet.errors import NandnetError

# Each is a module of this package with a function `command`.
COMMANDS = (
    "compile",
    "table",
    "eval",
    "verify",
    "grade",
    "draw",
    "lesson",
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

    Exit status: 0 done or equivalent, 1 different, 2 bad input, 3 undecided.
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
        application.command(name, cls=Command)(with_option_groups(module.command))
    return application


def run(arguments: Sequence[str]) -> int:
    """Run one command line, and return its exit status."""
    try:
        try:
            _application(arguments)(args=list(arguments), prog_name="nandnet")
        finally:
            sys.stdout.flush()
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else Exit.DONE
    except NandnetError as error:
        print(f"error: {error}", file=sys.stderr)
    except MemoryError:
        print("error: there is not enough memory for this circuit", file=sys.stderr)
    except KeyboardInterrupt:
        return Exit.INTERRUPTED
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python flushes it again at exit
        print(f"error: {error}", file=sys.stderr)
    else:
        return Exit.DONE
    return Exit.BAD_INPUT


def main() -> NoReturn:
    # A circuit is millions of tuples with no cycles, which the collector would only scan again and again.
    gc.set_threshold(1_000_000)
    if hasattr(signal, "SIGPIPE"):  # Typer would exit with 1 on a closed pipe, and 1 means "different"
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # as for Ctrl-C, no temporary file is left
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    logging.basicConfig(format="%(message)s")
    status = run(sys.argv[1:])
    gc.freeze()  # or it scans everything once more on the way out
    sys.exit(status)
