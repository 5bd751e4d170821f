from __future__ import annotations

import sys
from typing import Annotated

import numpy as np
import typer

from nandnet.circuit import Circuit
from nandnet.cli.options import JsonFlag, SourceArgument, ThresholdsFlag, parse_row
from nandnet.cli.output import print_json
from nandnet.compiler import run_stages
from nandnet.errors import NandnetError
from nandnet.files import read_file
from nandnet.function import BooleanFunction
from nandnet.loading import load_with
from nandnet.options import CompileOptions, ReadOptions
from nandnet.simulation.sheet import ChosenRows
from nandnet.simulation.trace import Trace
from nandnet.source import Source
from nandnet.text import assignments


def command(
    source: SourceArgument,
    settings: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME=VALUE]...", help="A value for each input, as a=1 b=0."),
    ] = None,
    *,
    rows: Annotated[
        str | None,
        typer.Option(
            "--rows", metavar="FILE", help="A CSV file with a column for each input, or - to pipe one."
        ),
    ] = None,
    trace: Annotated[bool, typer.Option("--trace", help="Show each neuron's arithmetic.")] = False,
    thresholds: ThresholdsFlag = False,
    as_json: JsonFlag = False,
    compiling: CompileOptions,
    reading: ReadOptions,
) -> None:
    """Evaluate one row, or a file of rows."""
    if rows is not None and (settings or trace):
        raise NandnetError("--rows cannot be combined with NAME=VALUE or --trace, which are for one row")
    row = parse_row(settings or [])
    function = load_with(source, reading)
    if rows is None:
        function.row_bits(row, {})  # a mistake in the row should not wait for a long compile
    if trace:
        _print_trace(run_stages(function, compiling).network.trace(row), thresholds, as_json)
        return
    # Compiling cannot change a value, except where the source leaves it open.
    if compiling != CompileOptions() or (isinstance(function, Circuit) and function.dont_cares):
        function = run_stages(function, compiling).network
    if rows is not None:
        _print_rows(function, rows, as_json)
    elif as_json:
        print_json({"inputs": row, "outputs": function(row)})
    else:
        print(assignments(function(row)))


def _print_trace(trace: Trace, thresholds: bool, as_json: bool) -> None:
    if as_json:
        steps = [step._asdict() | {"terms": [term._asdict() for term in step.terms]} for step in trace]
        print_json({"inputs": trace.inputs, "outputs": trace.outputs, "trace": steps})
    else:
        print(trace.as_text(thresholds))


def _print_rows(function: BooleanFunction, path: str, as_json: bool) -> None:
    from nandnet.readers.rows import read_rows

    source = Source("<stdin>", sys.stdin.buffer.read()) if path == "-" else read_file(path)
    inputs = read_rows(source, function.inputs)
    sheet = ChosenRows(function.inputs, function.outputs, np.hstack([inputs, function.evaluate(inputs)]))
    sys.stdout.writelines(sheet.as_json() if as_json else sheet.as_csv())
