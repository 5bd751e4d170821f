from __future__ import annotations

from nandnet.cli.handout import Destination, load_source
from nandnet.cli.options import SourceArgument
from nandnet.jobs.compiler import CompileOptions, asks_to_compile, run_stages


def command(source: SourceArgument, *, target: Destination, options: CompileOptions) -> None:
    """Print the truth table. The first input is the high bit.

    This is the source's table, with - for a don't-care. With -O or --basis it is the compiled network's.
    """
    target.check(source)
    function = load_source(source, options)
    if asks_to_compile(options):
        function = run_stages(function, options).network
    target.show(function.truth_table())
