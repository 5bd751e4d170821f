from __future__ import annotations

from nandnet.cli.handout import HandoutOption, LatexFlag, MarkdownFlag, destination, load_source
from nandnet.cli.options import CsvFlag, JsonFlag, SourceArgument
from nandnet.jobs.compiler import CompileOptions, asks_to_compile, run_stages


def command(
    source: SourceArgument,
    *,
    file: HandoutOption = None,
    as_csv: CsvFlag = False,
    as_markdown: MarkdownFlag = False,
    as_latex: LatexFlag = False,
    as_json: JsonFlag = False,
    options: CompileOptions,
) -> None:
    """Print the truth table. The first input is the high bit.

    This is the source's table, with - for a don't-care. With -O or --basis it is the compiled network's.
    """
    target = destination(file, source, csv=as_csv, markdown=as_markdown, latex=as_latex, json=as_json)
    function = load_source(source, options)
    if asks_to_compile(options):
        function = run_stages(function, options).network
    target.show(function.truth_table())
