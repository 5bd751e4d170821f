from __future__ import annotations

from typing import Annotated

from nandnet.base.options import Option
from nandnet.cli.handout import Destination, load_source
from nandnet.cli.options import BlankOption, SourceArgument
from nandnet.jobs.compiler import CompileOptions, asks_to_compile, run_stages
from nandnet.reports.weights import weight_table


def command(
    source: SourceArgument,
    *,
    weights: Annotated[
        bool, Option("Print the network's weight matrices instead, one for each layer.")
    ] = False,
    blank: BlankOption = None,
    target: Destination,
    options: CompileOptions,
) -> None:
    """Print the truth table, or the weight matrices.

    The first input is the high bit. This is the source's table, with - for a don't-care.
    With -O or --basis it is the compiled network's.
    """
    target.check(source, blank=blank)
    function = load_source(source, options)
    if weights:
        return target.show(weight_table(run_stages(function, options).network), blank=blank)
    if asks_to_compile(options):
        function = run_stages(function, options).network
    target.show(function.truth_table(), blank=blank)
