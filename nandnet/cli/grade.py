from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from nandnet.cli.handout import HandoutOption, LatexFlag, MarkdownFlag, destination
from nandnet.cli.mark_sheet import MarkSheet
from nandnet.cli.options import ByPositionFlag, CsvFlag, JsonFlag, ReferenceArgument
from nandnet.cli.output import refuse_to_overwrite
from nandnet.options import ReadOptions
from nandnet.proof.grading import DEFAULT_TIMEOUT, grade


def command(
    reference: ReferenceArgument,
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Submissions, or folders of them.", readable=False)
    ],
    *,
    by_position: ByPositionFlag = False,
    timeout: Annotated[
        float, typer.Option("--timeout", metavar="S", help="The most seconds for each submission's proof.")
    ] = DEFAULT_TIMEOUT,
    file: HandoutOption = None,
    as_csv: CsvFlag = False,
    as_markdown: MarkdownFlag = False,
    as_latex: LatexFlag = False,
    as_json: JsonFlag = False,
    reading: ReadOptions,
) -> None:
    """Mark a class's submissions against a reference.

    The exit status is 0 whenever the marking is done, whatever the marks.
    """
    target = destination(file, reference, csv=as_csv, markdown=as_markdown, latex=as_latex, json=as_json)
    marks = grade(reference, files, by_position=by_position, timeout=timeout, **vars(reading))
    if file is not None:
        refuse_to_overwrite(file, *(mark.file for mark in marks))
    target.show(MarkSheet(marks))
