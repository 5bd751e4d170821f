from __future__ import annotations

from typing import Annotated

from nandnet.base.options import Option
from nandnet.base.text import columns
from nandnet.cli.options import JsonFlag
from nandnet.cli.output import print_json
from nandnet.readers.examples import example_source, example_summaries


def command(
    name: Annotated[str | None, Option("Print this built-in's source.", "[NAME]")] = None,
    *,
    as_json: JsonFlag = False,
) -> None:
    """List the built-in circuits, or print one's source."""
    if name is not None:
        text = example_source(name).text
        print_json({"name": name, "source": text}) if as_json else print(text, end="")
    elif as_json:
        print_json([{"name": name, "summary": summary} for name, summary in example_summaries().items()])
    else:
        print(*columns(list(example_summaries().items())), sep="\n")
