from __future__ import annotations

from typing import Annotated

import typer

from nandnet.cli.options import JsonFlag, ReferenceArgument
from nandnet.cli.output import Exit, print_json
from nandnet.jobs.verification import VerifyOptions, verify

EXIT_OF = {"equivalent": Exit.DONE, "different": Exit.DIFFERENT, "undecided": Exit.UNDECIDED}


def command(
    reference: ReferenceArgument,
    candidate: Annotated[str, typer.Argument(metavar="CANDIDATE", help="The SOURCE to check against it.")],
    *,
    as_json: JsonFlag = False,
    options: VerifyOptions,
) -> None:
    """Prove two sources equal, or show a row where they differ."""
    verdict = verify(reference, candidate, **options)
    if as_json:
        print_json(verdict.as_dict())
    else:
        print(verdict)
    raise typer.Exit(EXIT_OF[verdict.status])
