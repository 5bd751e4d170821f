from __future__ import annotations

from pathlib import Path
from typing import Annotated

from nandnet.base.options import Option
from nandnet.cli.options import BlankOption, OutputOption, SourceArgument, ThemeOption, writing
from nandnet.cli.output import refuse_to_overwrite, report_written
from nandnet.cli.row import parse_row
from nandnet.jobs.compiler import CompileOptions
from nandnet.readers.loading import load_as_given, load_with


def command(
    source: SourceArgument,
    *,
    file: Annotated[Path, writing("An .svg, .png, .pdf, .tex (TikZ) or .dot file.")],
    view: Annotated[
        str,
        Option(
            "circuit, gates, perceptrons, merged or network; all writes each as a numbered file. "
            "blocks is the circuit with its blocks closed, karnaugh its Karnaugh maps, "
            "boundary the plane of two inputs, "
            "and states a machine's state diagram.",
            "VIEW",
        ),
    ] = "network",
    at: Annotated[
        list[str] | None, Option("Show each neuron's sum on this row, and what fires.", "a=1,b=0")
    ] = None,
    output: OutputOption = None,
    theme: ThemeOption = "light",
    blank: BlankOption = None,
    options: CompileOptions,
) -> None:
    """Draw a circuit, its network, or each step between them.

    A source with blocks is drawn at -O0, with a box round each instance, unless -O is given.
    """
    from nandnet.drawing import draw
    from nandnet.drawing.figure import format_of

    format_of(file)
    function = (load_as_given if view == "boundary" else load_with)(source, options)
    row = parse_row(at, function)[0] if at else None
    figure = draw(function, view, at=row, output=output, theme=theme, blank=blank, **options)
    for path in figure.paths(file):
        refuse_to_overwrite(path, source)
    figure.save(file)
    for path in figure.paths(file):
        report_written(path)
