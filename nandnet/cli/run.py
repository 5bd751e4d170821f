from __future__ import annotations

from typing import Annotated

import numpy as np

from nandnet.base.errors import NandnetError
from nandnet.base.files import extension_of, read_file, read_standard_input, write_file
from nandnet.base.options import Option
from nandnet.base.text import list_names
from nandnet.cli.handout import Destination, load_source
from nandnet.cli.options import BlankOption, SourceArgument, ThemeOption
from nandnet.cli.output import refuse_to_overwrite, report_written
from nandnet.jobs.compiler import CompileOptions, asks_to_compile, run_stages
from nandnet.readers.rows import read_rows
from nandnet.reports.handout import FORMS
from nandnet.reports.sheet import ChosenRows
from nandnet.reports.waveform import vcd_lines

MAX_TICKS = 10_000_000
PICTURES = (".png", ".svg", ".pdf", ".tikz")  # a .tex file gets the table


def command(
    source: SourceArgument,
    *,
    rows: Annotated[
        str | None, Option("A CSV file with a row for each tick, or - to pipe one.", "FILE")
    ] = None,
    ticks: Annotated[int | None, Option("For a machine with no inputs.", "N")] = None,
    theme: ThemeOption = "light",
    blank: BlankOption = None,
    target: Destination,
    options: CompileOptions,
) -> None:
    """Run a circuit with state, one tick for each row.

    A tick works out the outputs from the present state and the row. Then every register takes its next value.
    With -o FILE.vcd, it writes a waveform, and with .png, .svg, .pdf or .tikz it draws a timing diagram.
    """
    if not 0 <= (ticks or 0) <= MAX_TICKS:
        raise NandnetError(f"--ticks is from 0 to {MAX_TICKS:,}, not {ticks:,}")
    extension = target.file and extension_of(target.file, [*FORMS, ".vcd", *PICTURES], "a run")
    waveform = None if extension in FORMS else target.file
    if waveform and blank is not None:
        raise NandnetError("a waveform cannot be left blank", hint=f"write a table: {', '.join(FORMS)}")
    if waveform:
        refuse_to_overwrite(waveform, source, rows or source)
    else:
        target.check(source, rows or source, blank=blank)
    step = load_source(source, options)
    names = step.outer_inputs
    if (rows is None) == (ticks is None) or (names and rows is None):
        how = f"--rows FILE: a CSV file with a row for each tick, under the header {list_names(names)}"
        how = how if names else "either --ticks N or --rows FILE"
        raise NandnetError(f"say what to run with {how}")
    if rows is None:
        inputs = np.zeros((ticks or 0, 0), np.uint8)
    else:
        inputs = read_rows(read_standard_input() if rows == "-" else read_file(rows), names)
    if waveform and extension in PICTURES:
        from nandnet.drawing import draw

        draw(step, "timing", rows=inputs, theme=theme, **options).save(waveform)
        return report_written(waveform)
    if asks_to_compile(options):
        step = run_stages(step, options).network
    cells = np.hstack([inputs, step.run(inputs)])
    if waveform:
        write_file(waveform, vcd_lines(names + step.outer_outputs, step.ascending, cells))
        report_written(waveform)
    else:
        target.show(ChosenRows(names, step.outer_outputs, cells), usual_form="csv", blank=blank)
