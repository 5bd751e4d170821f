"""The options that choose how a table or a trace is shown, and where it goes."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

from nandnet.base.errors import NandnetError
from nandnet.base.files import write_file
from nandnet.cli.output import refuse_to_overwrite, report_written
from nandnet.ir.circuit import Circuit
from nandnet.ir.network import Network
from nandnet.readers.examples import is_example
from nandnet.readers.loading import load_with
from nandnet.readers.options import ReadOptions
from nandnet.reports.handout import FORMS, Handout, form_of

MarkdownFlag = Annotated[bool, typer.Option("--markdown", help="Print the result as a Markdown table.")]
LatexFlag = Annotated[bool, typer.Option("--latex", help="Print the result as a LaTeX tabular.")]
HandoutOption = Annotated[
    Path | None, typer.Option("-o", metavar="FILE", help=f"Write the result as one of: {' '.join(FORMS)}")
]


class Destination(NamedTuple):
    form: str | None  # None leaves the choice to the command
    path: Path | None

    def show(self, handout: Handout, usual_form: str = "text", **options: Any) -> None:
        pieces = handout.render(self.form or usual_form, **options)
        if self.path is None:
            sys.stdout.writelines(pieces)
        else:
            write_file(self.path, pieces)
            report_written(self.path)


def load_source(source: str, reading: ReadOptions) -> Circuit | Network:
    """`--format csv` is an easy slip for `--csv`, and a built-in would pass over it in silence."""
    if reading["format"] is not None and is_example(source) and not os.path.isfile(source):
        hint = "to choose how the result is printed, use --csv, --markdown, --latex or --json"
        raise NandnetError(f"--format says how to read a source, and {source} is a built-in", hint=hint)
    return load_with(source, reading)


def destination(path: Path | None, *sources: str, **flags: bool) -> Destination:
    """`flags` says for each form whether its flag was given."""
    forms = [form for form, is_given in flags.items() if is_given]
    if len(forms) > 1:
        raise NandnetError(f"choose one of --{forms[0]} and --{forms[1]}")
    if path is None:
        return Destination(forms[0] if forms else None, None)
    refuse_to_overwrite(path, *sources)
    if forms and forms[0] != form_of(path):
        raise NandnetError(f"--{forms[0]} does not suit the name {path}", hint="the extension is enough")
    return Destination(form_of(path), path)
