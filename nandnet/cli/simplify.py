from __future__ import annotations

from typing import Annotated

from nandnet.base.options import Option
from nandnet.cli.options import JsonFlag, OutputOption, SourceArgument
from nandnet.cli.output import Exit, print_json
from nandnet.jobs.simplification import simplify
from nandnet.readers.options import ReadOptions


def command(
    source: SourceArgument,
    *,
    pos: Annotated[bool, Option("Give a product of sums.")] = False,
    output: OutputOption = None,
    as_json: JsonFlag = False,
    options: ReadOptions,
) -> Exit:
    """Print a smallest sum of products for each output.

    It is exact where an output depends on up to 8 inputs, and irredundant beyond. Don't-cares are used.
    """
    result = simplify(source, pos=pos, output=output or (), **options)
    if as_json:
        print_json(result.as_dict())
    else:
        print(result)
    return Exit.DONE if result.check else Exit.UNDECIDED
