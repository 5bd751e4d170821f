from __future__ import annotations

import sys

from nandnet.cli.options import CsvFlag, JsonFlag, SourceArgument
from nandnet.compiler import run_stages
from nandnet.loading import load_with
from nandnet.options import CompileOptions, ReadOptions


def command(
    source: SourceArgument,
    *,
    as_csv: CsvFlag = False,
    as_json: JsonFlag = False,
    compiling: CompileOptions,
    reading: ReadOptions,
) -> None:
    """Print the truth table. The first input is the high bit.

    This is the source's table, with - for a don't-care. With -O or --basis it is the compiled network's.
    """
    function = load_with(source, reading)
    if compiling != CompileOptions():
        function = run_stages(function, compiling).network
    table = function.truth_table()
    sys.stdout.writelines(table.as_json() if as_json else table.as_csv() if as_csv else table.as_text())
