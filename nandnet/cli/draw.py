from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from nandnet.cli.options import SourceArgument
from nandnet.cli.output import refuse_to_overwrite, report_written
from nandnet.drawing import draw
from nandnet.options import CompileOptions, ReadOptions


def command(
    source: SourceArgument,
    *,
    file: Annotated[Path, typer.Option("-o", metavar="FILE", help="An .svg, .png, .pdf or .dot file.")],
    compiling: CompileOptions,
    reading: ReadOptions,
) -> None:
    """Draw the network."""
    refuse_to_overwrite(file, source)
    draw(source, **vars(compiling), **vars(reading)).save(file)
    report_written(file)
