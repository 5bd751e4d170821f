from __future__ import annotations

from pathlib import Path
from typing import Annotated

from nandnet.cli.options import OutputOption, SourceArgument, showing, writing
from nandnet.cli.output import refuse_to_overwrite, report_written
from nandnet.jobs.compiler import CompileOptions


def command(
    source: SourceArgument,
    *,
    file: Annotated[Path, writing("The .html file to write.")],
    title: Annotated[str | None, showing("The page's heading.", "TEXT")] = None,
    output: OutputOption = None,
    options: CompileOptions,
) -> None:
    """Write an interactive lesson page.

    The page steps from the circuit to its network. It is one file, and works offline.
    """
    from nandnet.lessons import check_page_name, lesson

    check_page_name(file)
    refuse_to_overwrite(file, source)
    lesson(source, title=title, output=output, **options).save(file)
    report_written(file)
