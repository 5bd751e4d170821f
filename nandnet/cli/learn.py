from __future__ import annotations

import logging
from pathlib import Path
from typing import Annotated

from nandnet.base.errors import NandnetError
from nandnet.base.options import Option
from nandnet.cli.handout import CsvFlag, Destination, LatexFlag, MarkdownFlag
from nandnet.cli.options import BlankOption, JsonFlag, OutputOption, ThemeOption, showing, writing
from nandnet.cli.output import Exit, check_network_file, print_json, refuse_to_overwrite, report_written
from nandnet.jobs.unproved import warn_if_unproved
from nandnet.learning.learner import learn_from, load_dataset
from nandnet.learning.options import LearnOptions, check_options, ends_in_steps
from nandnet.learning.result import check_format
from nandnet.learning.worked_table import WorkedTable

TRACE_EXTENSIONS = (".csv", ".md", ".tex", ".txt")


def command(
    source: Annotated[str, Option("A circuit in any form, or a CSV file of labelled points.", "SOURCE")],
    *,
    output: OutputOption = None,
    trace: Annotated[bool, showing("Show every update and every epoch.")] = False,
    file: Annotated[
        Path | None,
        writing(
            "Write the network as `compile` would, or another model as .npz. "
            f"With --trace, {' '.join(TRACE_EXTENSIONS)} get the table of every step."
        ),
    ] = None,
    plot: Annotated[Path | None, showing("Plot the boundary and the errors, as a figure.", "FILE")] = None,
    theme: ThemeOption = "light",
    blank: BlankOption = None,
    csv: CsvFlag = False,
    markdown: MarkdownFlag = False,
    latex: LatexFlag = False,
    as_json: JsonFlag = False,
    options: LearnOptions,
) -> Exit:
    """Learn a truth table or labelled points from examples.

    It uses the perceptron rule, or with --hidden gradient descent. With -O or --basis, the learned network
    is then compiled. The exit status is 1 if any row is still wrong at the end.
    """
    check_options(options)
    trace_file = None
    if trace and file is not None and file.suffix.lower() in TRACE_EXTENSIONS:
        trace_file, file = file, None
    table = Destination(trace_file, csv, markdown, latex, as_json and trace_file is None)
    table.check(source, blank=blank)
    asks_for_table = csv or markdown or latex or blank is not None
    if asks_for_table and not trace:
        raise NandnetError(
            "--csv, --markdown, --latex and --blank are for the table of steps", hint="add --trace"
        )
    if file is not None:
        check_network_file(file, source)
    if plot is not None:
        from nandnet.learning.plots import plot_format

        plot_format(plot)
        refuse_to_overwrite(plot, source)
        if file is not None and file.resolve() == plot.resolve():
            raise NandnetError(f"-o and --plot both name {plot}")
    data = load_dataset(source, options).only(output)
    if file is not None:
        check_format(file, data, ends_in_steps(options))

    learned = learn_from(data, options)
    if asks_for_table and trace_file is None:
        table.show(WorkedTable(learned), blank=blank)
    elif as_json:
        print_json(learned.as_dict(trace))
    else:
        print(*learned.report(trace), sep="\n", flush=True)
    if plot is not None:
        learned.plot(plot, theme)
        report_written(plot)
    if trace_file is not None:
        table.show(WorkedTable(learned), blank=blank)
    if learned.verdict is not None:
        warn_if_unproved(learned.verdict)
    # Measured points may well have no perfect model, but a circuit has, and a wrong one is of no use.
    if file is not None and learned.is_wrong and data.circuit is not None:
        logging.getLogger("nandnet").warning(f"{file} was not written, since the network is wrong")
    elif file is not None:
        learned.save(file)
        report_written(file)
    return Exit.DIFFERENT if learned.is_wrong else Exit.DONE
