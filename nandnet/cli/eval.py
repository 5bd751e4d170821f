from __future__ import annotations

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from nandnet.base.errors import NandnetError
from nandnet.base.files import read_file, read_standard_input
from nandnet.base.options import Option
from nandnet.cli.handout import Destination, load_source
from nandnet.cli.options import BlankOption, SourceArgument, ThresholdsFlag
from nandnet.cli.output import print_json
from nandnet.cli.row import parse_row, row_text
from nandnet.ir.circuit import Circuit
from nandnet.ir.function import BooleanFunction
from nandnet.ir.ports import as_numbers
from nandnet.jobs.compiler import CompileOptions, asks_to_compile, run_stages
from nandnet.reports.gate_trace import trace_gates
from nandnet.reports.sheet import ChosenRows


def command(
    source: SourceArgument,
    settings: Annotated[
        list[str] | None,
        Option("A bit for each input, as a=1 b=0, or a number for a bus.", "[NAME=VALUE...]"),
    ] = None,
    *,
    rows: Annotated[
        str | None, Option("A CSV file with a column for each input, or - to pipe one.", "FILE")
    ] = None,
    trace: Annotated[bool, Option("Show each neuron's arithmetic.")] = False,
    gates: Annotated[bool, Option("Trace the gates as they are written, and compile nothing.")] = False,
    thresholds: ThresholdsFlag = False,
    blank: BlankOption = None,
    target: Destination,
    options: CompileOptions,
) -> None:
    """Evaluate one row, or a file of rows."""
    if rows is not None and (settings or trace or gates):
        raise NandnetError("--rows cannot be combined with NAME=VALUE or --trace, which are for one row")
    if gates and (thresholds or asks_to_compile(options)):
        raise NandnetError(
            "--gates shows the source as it is written", hint="leave out the options for networks"
        )
    target.check(source, rows or source, blank=blank)
    function = load_source(source, options)
    row, has_numbers = parse_row(settings or [], function)
    if rows is None:
        function.row_bits(row, {})  # a mistake in the row should not wait for a long compile
    if gates:
        target.show(trace_gates(function.to_circuit(), function.row_bits(row, {})), blank=blank)
        return
    if trace:
        target.show(run_stages(function, options).network.trace(row), blank=blank, thresholds=thresholds)
        return
    # Compiling cannot change a value, except where the source leaves it open.
    if asks_to_compile(options) or (isinstance(function, Circuit) and function.dont_cares):
        function = run_stages(function, options).network
    if rows is not None:
        target.show(_evaluated(function, _read_rows(function, rows)), usual_form="csv", blank=blank)
    elif target.form is None and blank is None:
        print(row_text(as_numbers(function(row), function.output_buses) if has_numbers else function(row)))
    elif target.json and target.file is None and blank is None:
        print_json({"inputs": row, "outputs": function(row)})
    else:
        target.show(_evaluated(function, np.array([function.row_bits(row, {})], np.uint8)), blank=blank)


def _read_rows(function: BooleanFunction, path: str) -> NDArray[np.uint8]:
    from nandnet.readers.rows import read_rows

    source = read_standard_input() if path == "-" else read_file(path)
    return read_rows(source, function.inputs)


def _evaluated(function: BooleanFunction, inputs: NDArray[np.uint8]) -> ChosenRows:
    return ChosenRows(function.inputs, function.outputs, np.hstack([inputs, function.evaluate(inputs)]))
