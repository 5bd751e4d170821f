"""What tables and traces share as handouts: the forms they take, and keeping names as text in each."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, ClassVar, Self

from nandnet.base.errors import NandnetError
from nandnet.base.files import StrPath, extension_of, solution_path, write_file
from nandnet.base.notebook import preformatted
from nandnet.base.text import printable

FORMS = {".csv": "csv", ".md": "markdown", ".tex": "latex", ".json": "json", ".txt": "text"}
LATEX_ROWS = 32  # a tabular cannot break across pages, so a longer one is cut into several
LATEX_GAP = r"\rule[-0.3ex]{1.6em}{0.3pt}"
NOTEBOOK_ROWS = 256

# An underscore inside a word is plain text already.
_MARKDOWN_SPECIAL = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon "
    "phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)


def _greek_letter(name: str) -> str:
    case = "SMALL" if name.islower() else "CAPITAL"
    return unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('LAMBDA', 'LAMDA')}")


_LATEX = str.maketrans(
    {
        **{character: "\\" + character for character in "#$%&_{}"},
        **{character: f"{{{character}}}" for character in "[]*"},  # or a line break would take them
        **{character: character + "{}" for character in "-,!?"},  # or they would form ligatures
        **{_greek_letter(name): f"$\\{name}${{}}" for name in _GREEK.split()},
        **{chr(ord("₀") + digit): f"\\textsubscript{{{digit}}}" for digit in range(10)},
        "·": r"$\cdot${}",
        "−": "$-${}",
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        "'": r"\textquotesingle{}",
        '"': r"\texttt{\char34}",
    }
)


@dataclass(frozen=True, eq=False, repr=False)
class Handout:
    """Each `as_...` method gives the text in pieces, since a table may be larger than memory."""

    blank: str | None = field(default=None, kw_only=True)
    blanks: ClassVar[tuple[str, ...]] = ()  # what it can leave blank

    def blanked(self, what: str) -> Self:
        """An exercise: the same handout, with its "values" or its "weights" left for the student."""
        if what not in self.blanks:
            hint = f"it can leave its {' or '.join(self.blanks)} blank" if self.blanks else None
            raise NandnetError(f"this table has no {what} to leave blank", hint=hint)
        return replace(self, blank=what)

    def render(self, form: str, **options: Any) -> Iterator[str]:
        if self.blank and form == "json":
            raise NandnetError("an exercise has no JSON form", hint="use text, CSV, Markdown or LaTeX")
        if not hasattr(self, f"as_{form}"):
            raise NandnetError(f"this table has no {form} form")
        pieces: Iterator[str] = getattr(self, f"as_{form}")(**options)
        return pieces

    def save(self, path: StrPath, **options: Any) -> None:
        """Write `.csv`, `.md`, `.tex`, `.json` or `.txt`. An exercise gets its solution beside it."""
        write_file(path, self.render(form_of(path), **options))
        if self.blank:
            replace(self, blank=None).save(solution_path(path), **options)

    def __str__(self) -> str:
        return "".join(self.render("text")).removesuffix("\n")

    def _repr_html_(self) -> str:
        lines = (line for piece in self.render("text") for line in piece.splitlines())
        shown = [*islice(lines, NOTEBOOK_ROWS), *("..." for _ in islice(lines, 1))]
        return preformatted("\n".join(shown))


def form_of(path: StrPath) -> str:
    return FORMS[extension_of(path, FORMS, "a table")]


def csv_line(cells: Iterable[str]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue().removesuffix("\r\n") + "\n"


def markdown_text(text: str) -> str:
    return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", printable(text))


def markdown_line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |\n"


def latex_text(text: str) -> str:
    return printable(text).translate(_LATEX)


def latex_line(cells: Iterable[str]) -> str:
    return " & ".join(cells) + " \\\\\n"


def latex_tabulars(
    alignment: str, header: Iterable[str], lines: Iterable[str], around: tuple[str, str] = ("", "")
) -> Iterator[str]:
    """Tables that need no package. They stand side by side where they fit, each with the header."""
    begin = f"{around[0]}\\begin{{tabular}}[t]{{{alignment}}}\n{latex_line(header)}\\hline\n"
    end = "\\end{tabular}" + around[1]
    yield begin
    for number, line in enumerate(lines):
        if number and number % LATEX_ROWS == 0:
            yield end + "\\hfil\\penalty0\\quad\n" + begin
        yield line
    yield end + "\n"
