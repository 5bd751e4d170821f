"""The options that choose how a table or a trace is shown, and where it goes."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

from nandnet.cli.output import refuse_to_overwrite, report_written
from nandnet.errors import NandnetError
from nandnet.files import write_file
from nandnet.simulation.handout import FORMS, Handout, form_of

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
