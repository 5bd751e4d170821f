from __future__ import annotations

from typing import Annotated

import typer

from nandnet.cli.options import ByPositionFlag, JsonFlag, ReferenceArgument
from nandnet.cli.output import Exit, print_json
from nandnet.options import ReadOptions
from nandnet.proof.verify import DEFAULT_TIMEOUT, verify

EXIT_OF = {"equivalent": Exit.DONE, "different": Exit.DIFFERENT, "undecided": Exit.UNDECIDED}


def command(
    reference: ReferenceArgument,
    candidate: Annotated[str, typer.Argument(metavar="CANDIDATE", help="The SOURCE to check against it.")],
    *,
    by_position: ByPositionFlag = False,
    timeout: Annotated[
        float, typer.Option("--timeout", metavar="S", help="Give up as undecided after this many seconds.")
    ] = DEFAULT_TIMEOUT,
    as_json: JsonFlag = False,
    reading: ReadOptions,
) -> None:
    """Prove two sources equal, or show a row where they differ."""
    verdict = verify(reference, candidate, by_position=by_position, timeout=timeout, **vars(reading))
    if as_json:
        print_json(verdict.as_dict())
    else:
        print(verdict)
    raise typer.Exit(EXIT_OF[verdict.status])
