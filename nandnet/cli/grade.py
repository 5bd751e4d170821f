from __future__ import annotations

from pathlib import Path
from typing import Annotated

from nandnet.base.errors import NandnetError
from nandnet.base.files import write_file
from nandnet.base.options import Option
from nandnet.cli.handout import Destination
from nandnet.cli.mark_sheet import MarkSheet, gradescope_results
from nandnet.cli.options import ReferenceArgument, showing
from nandnet.cli.output import refuse_to_overwrite, report_written, say
from nandnet.jobs.marking import GradeOptions, grade
from nandnet.jobs.marking.students import expand_wildcards


def command(
    reference: ReferenceArgument,
    files: Annotated[list[Path], Option("Submissions, or folders or zips of them.", "FILE...")],
    *,
    gradescope: Annotated[
        Path | None, showing("Mark one student, and write Gradescope's results.json.", "FILE")
    ] = None,
    target: Destination,
    options: GradeOptions,
) -> None:
    """Mark a class's submissions against a reference.

    The exit status is 0 whenever the marking is done, whatever the marks.
    """
    files = expand_wildcards(files)
    target.check(reference, *files)
    if gradescope:
        if len(files) > 1:
            raise NandnetError("--gradescope takes one student's work", hint="name the folder that holds it")
        refuse_to_overwrite(gradescope, reference, *files)
        options["as_students"] = True
    marks = grade(reference, files, **options)
    target.check(*(mark.file for mark in marks))
    target.show(sheet := MarkSheet(marks))
    if target.file:
        say(sheet.tally)
    if options["feedback"]:
        report_written(options["feedback"])
    if gradescope:
        refuse_to_overwrite(gradescope, marks[0].file)
        write_file(gradescope, gradescope_results(marks[0], options["points"]))
        report_written(gradescope)
