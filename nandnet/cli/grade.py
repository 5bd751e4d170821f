from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from nandnet.cli.handout import HandoutOption, LatexFlag, MarkdownFlag, destination
from nandnet.cli.mark_sheet import MarkSheet
from nandnet.cli.options import CsvFlag, JsonFlag, ReferenceArgument
from nandnet.cli.output import refuse_to_overwrite
from nandnet.jobs.marking import GradeOptions, grade


def command(
    reference: ReferenceArgument,
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Submissions, or folders of them.", readable=False)
    ],
    *,
    file: HandoutOption = None,
    as_csv: CsvFlag = False,
    as_markdown: MarkdownFlag = False,
    as_latex: LatexFlag = False,
    as_json: JsonFlag = False,
    options: GradeOptions,
) -> None:
    """Mark a class's submissions against a reference.

    The exit status is 0 whenever the marking is done, whatever the marks.
    """
    target = destination(file, reference, csv=as_csv, markdown=as_markdown, latex=as_latex, json=as_json)
    marks = grade(reference, files, **options)
    if file is not None:
        refuse_to_overwrite(file, *(mark.file for mark in marks))
    target.show(MarkSheet(marks))
