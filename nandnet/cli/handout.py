"""The options that choose how a table or a trace is shown, and where it goes."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from nandnet.base.errors import NandnetError
from nandnet.base.files import StrPath, solution_path
from nandnet.cli.options import JsonFlag, showing, writing
from nandnet.cli.output import refuse_to_overwrite, report_written
from nandnet.ir.circuit import Circuit
from nandnet.ir.network import Network
from nandnet.readers.examples import is_example
from nandnet.readers.loading import load_with
from nandnet.readers.options import ReadOptions
from nandnet.reports.handout import FORMS, Handout, form_of

CsvFlag = Annotated[bool, showing("Print the result as CSV.")]
MarkdownFlag = Annotated[bool, showing("Print the result as a Markdown table.")]
LatexFlag = Annotated[bool, showing("Print the result as a LaTeX tabular.")]


class Destination(NamedTuple):
    """The options of every command that prints a handout."""

    file: Annotated[Path | None, writing(f"Write the result as one of: {' '.join(FORMS)}")] = None
    csv: CsvFlag = False
    markdown: MarkdownFlag = False
    latex: LatexFlag = False
    json: JsonFlag = False

    @property
    def form(self) -> str | None:
        """None leaves the choice to the command."""
        return next(iter(self._flags()), None) if self.file is None else form_of(self.file)

    def check(self, *sources: StrPath, blank: str | None = None) -> None:
        """Refuse options that disagree, and a file that is one of the sources."""
        flags = self._flags()
        if len(flags) > 1:
            raise NandnetError(f"choose one of --{flags[0]} and --{flags[1]}")
        if self.file is not None:
            refuse_to_overwrite(self.file, *sources)
            if blank is not None:
                refuse_to_overwrite(solution_path(self.file), *sources)
            if flags not in ([], [self.form]):
                message = f"--{flags[0]} does not suit the name {self.file}"
                raise NandnetError(message, hint="the extension is enough")

    def show(
        self, handout: Handout, usual_form: str = "text", blank: str | None = None, **options: Any
    ) -> None:
        """With `blank`, show an exercise. A file gets its solution beside it."""
        shown = handout if blank is None else handout.blanked(blank)
        if self.file is None:
            sys.stdout.writelines(shown.render(self.form or usual_form, **options))
            return
        shown.save(self.file, **options)
        report_written(self.file)
        if blank is not None:
            report_written(solution_path(self.file))

    def _flags(self) -> list[str]:
        return [name for name, value in self._asdict().items() if value is True]


def load_source(source: str, reading: ReadOptions) -> Circuit | Network:
    """`--format csv` is an easy slip for `--csv`, and a built-in would pass over it in silence."""
    if reading["format"] is not None and is_example(source) and not os.path.isfile(source):
        hint = "to choose how the result is printed, use --csv, --markdown, --latex or --json"
        raise NandnetError(f"--format says how to read a source, and {source} is a built-in", hint=hint)
    return load_with(source, reading)
