from __future__ import annotations

from pathlib import Path
from typing import Annotated

from nandnet.base.files import extension_of
from nandnet.base.options import Option
from nandnet.cli.options import JsonFlag, ReferenceArgument, writing
from nandnet.cli.output import Exit, print_json, refuse_to_overwrite, report_written, say
from nandnet.jobs.verification import VerifyOptions, verify_and_load

EXIT_OF = {"equivalent": Exit.DONE, "different": Exit.DIFFERENT, "undecided": Exit.UNDECIDED}


def command(
    reference: ReferenceArgument,
    candidate: Annotated[str, Option("The SOURCE to check against it.", "CANDIDATE")],
    *,
    file: Annotated[
        Path | None, writing("Draw a wrong candidate with its suspects: .svg, .png, .pdf or .tex.")
    ] = None,
    as_json: JsonFlag = False,
    options: VerifyOptions,
) -> Exit:
    """Prove two sources equal, or show a row where they differ."""
    if file is not None:
        extension_of(file, (".svg", ".png", ".pdf", ".tex", ".tikz"), "a figure")
        refuse_to_overwrite(file, reference, candidate)
    verdict, circuit = verify_and_load(reference, candidate, options)
    if as_json:
        print_json(verdict.as_dict())
    else:
        print(verdict)
    if file is not None:
        from nandnet.drawing.fault import fault_figure

        if figure := fault_figure(circuit, verdict):
            figure.save(file)
            report_written(file)
        else:
            reason = "the candidate is too large" if verdict.diagnosis else "there is no diagnosis to draw"
            say(f"note: no figure was written: {reason}")
    return EXIT_OF[verdict.status]
