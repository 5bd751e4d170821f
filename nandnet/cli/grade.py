from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from nandnet.cli.handout import Destination
from nandnet.cli.mark_sheet import MarkSheet
from nandnet.cli.options import ReferenceArgument
from nandnet.jobs.marking import GradeOptions, grade


def command(
    reference: ReferenceArgument,
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Submissions, or folders of them.", readable=False)
    ],
    *,
    target: Destination,
    options: GradeOptions,
) -> None:
    """Mark a class's submissions against a reference.

    The exit status is 0 whenever the marking is done, whatever the marks.
    """
    target.check(reference)
    marks = grade(reference, files, **options)
    target.check(*(mark.file for mark in marks))
    target.show(MarkSheet(marks))
