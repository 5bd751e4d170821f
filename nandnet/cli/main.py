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
from itertools import chain
from typing import NoReturn

import click

from nandnet.base.errors import NandnetError, did_you_mean
from nandnet.base.text import printable
from nandnet.cli.command import SETTINGS, Command
from nandnet.cli.output import Exit, say
from nandnet.jobs.unproved import unproved_warnings

# Each is a module of this package with a function `command`.
GROUPS = {
    "Build a network": ("compile", "learn", "neuron", "simplify"),
    "Run it": ("table", "eval", "run"),
    "Check it": ("verify", "grade"),
    "Show it": ("draw", "lesson"),
    "Look things up": ("examples", "activations"),
}
COMMANDS = tuple(chain(*GROUPS.values()))
ABOUT = """Compile logic circuits to neural networks.

\b
  nandnet compile "sum = a ^ b; carry = a & b"
  nandnet draw half_adder -o half_adder.png
  nandnet COMMAND --help

Exit status: 0 done or equivalent, 1 different, 2 bad input, 3 undecided or not proved."""


class _Root(click.Group):
    """A command is loaded only when it is asked for, which keeps start-up short."""

    def get_command(self, ctx: click.Context, cmd_name: str) -> Command:
        if cmd_name not in COMMANDS:
            hint = did_you_mean(cmd_name, COMMANDS) or "nandnet --help lists the commands"
            raise NandnetError(f"there is no command {cmd_name}", hint=hint)
        return Command(cmd_name, importlib.import_module(f"nandnet.cli.{cmd_name}").command)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, names in GROUPS.items():
            with formatter.section(heading):
                summaries = [(self.get_command(ctx, name).help or "").partition("\n")[0] for name in names]
                formatter.write_dl(
                    [(name.ljust(11), text) for name, text in zip(names, summaries, strict=True)]
                )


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
    root = _Root("nandnet", context_settings=SETTINGS, help=ABOUT, no_args_is_help=False)
    click.version_option(package_name="nandnet", message="nandnet %(version)s")(root)
    try:
        with root.make_context("nandnet", [*arguments] or ["--help"]) as context:
            return root.invoke(context) or Exit.DONE
    except click.exceptions.Exit:  # after --help or --version
        return Exit.DONE if arguments else Exit.BAD_INPUT
    except click.UsageError as error:
        hint = f"{error.ctx.command_path if error.ctx else 'nandnet'} --help says what it takes"
        message = error.format_message()
        raise NandnetError(message[0].lower() + message[1:], hint=hint) from None
    except SystemExit as stop:  # its status must not pass for a verdict
        raise RuntimeError("a library called exit") from stop
    finally:
        sys.stdout.flush()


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
