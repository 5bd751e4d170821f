"""A self-contained page for each student. It is made from their mark, and never sees the reference."""

from __future__ import annotations

import base64
import html
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from importlib import resources
from pathlib import Path
from string import Template

from nandnet.base.errors import NandnetError
from nandnet.base.files import StrPath, write_file
from nandnet.base.text import UniqueNames, printable
from nandnet.drawing import fault_figure
from nandnet.ir.verdict import Verdict
from nandnet.jobs.marking import GradeOptions, Mark

MAX_NAME = 50  # characters of a page's name
HEADLINES = {
    "right": "Your answer is right",
    "wrong": "Your answer is not right yet",
    "check": "A person will look at your answer",
    "missing": "No answer was found",
    "unreadable": "Your answer could not be marked",
    "undecided": "Your answer could not be settled in time",
}
CREDIT = {
    "outputs": "Each output that is right on every row earns its share of the points.",
    "rows": "Each row on which all the outputs are right earns its share of the points.",
}


def write_pages(marks: Sequence[Mark], folder: StrPath, options: GradeOptions) -> None:
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise NandnetError(f"cannot make the folder {folder}: {error.strerror}") from None
    template = Template(resources.files(__package__).joinpath("feedback.html").read_text(encoding="utf-8"))
    names = UniqueNames()
    for mark in marks:
        page = template.substitute(
            student=_text(mark.student),
            status=mark.status,
            headline=HEADLINES[mark.status],
            body="\n".join(_body(mark, options)),
        )
        # In lower case, since many disks take Ada and ada for one name.
        name = re.sub(r"[^\w-]+", "_", mark.student.lower())[:MAX_NAME].strip("_")
        write_file(Path(folder, names.claim(name or "student") + ".html"), page)


def _body(mark: Mark, options: GradeOptions) -> Iterator[str]:
    verdict = mark.verdict
    if mark.score is not None:
        rule = _scoring_rule(mark, options) if mark.status == "wrong" else ""
        yield f"<p><strong>Score: {mark.score:g} of {options['points']:g}.</strong> {rule}</p>"
    if mark.status != "missing":
        yield f"<p>File: <code>{_text(Path(mark.file).name)}</code></p>"
    # A hint that names an option is for the teacher.
    lines = [line for line in mark.message.split("\n") if not re.match(r"hint: .*--\w", line)]
    if mark.status == "right":  # how it was proved would say how like the reference it is
        lines = [re.sub(r"^(proved for .*? rows?)\b.*", r"\1", mark.message)]
    if verdict is None or mark.message != verdict.failure:
        yield _block("\n".join(lines)) if lines[1:] else f"<p>{_sentence(lines[0])}</p>"
    if verdict is not None and verdict.counterexample is not None:
        yield from _failure(mark, verdict)
    if verdict is not None and verdict.diagnosis:
        yield from _diagnosis(mark, verdict)
    if mark.notes:
        yield "<h2>How your file was read</h2>"
        yield from (f"<p>{_sentence(note)}</p>" for note in mark.notes)


def _scoring_rule(mark: Mark, options: GradeOptions) -> str:
    rule = CREDIT.get(options["partial_credit"], "") if mark.total_rows else ""
    if options["only"] or options["smallest"] or options["at_most"] is not None:
        return f"{rule} An answer that breaks the exercise's rules earns none."
    return rule


def _failure(mark: Mark, verdict: Verdict) -> Iterator[str]:
    yield "<h2>Where it goes wrong</h2>"
    if mark.failures:
        yield f"<p>It {mark.failures}. Here is one.</p>"
    if verdict.sequence:
        yield _block(str(verdict).partition("\n")[2].partition("\nnote:")[0])
        return
    yield _table({"Input": verdict.counterexample or {}}, [])
    yield _table({"Expected": verdict.expected or {}, "Yours": verdict.actual or {}}, verdict.wrong_outputs)


def _diagnosis(mark: Mark, verdict: Verdict) -> Iterator[str]:
    yield "<h2>Where to look</h2>"
    yield _block(str(verdict.diagnosis))
    with suppress(Exception):  # a circuit that cannot be drawn costs nobody their page
        if mark.submission is not None and (figure := fault_figure(mark.submission, verdict)):
            # As an image, nothing in it can run or reach the page.
            data = base64.b64encode(figure.render("svg")).decode()
            yield f'<img alt="{_text(figure.description)}" src="data:image/svg+xml;base64,{data}">'


def _table(rows: Mapping[str, Mapping[str, int | None]], wrong: Sequence[str]) -> str:
    names = [*next(iter(rows.values()))]
    lines = ["<td></td>" + "".join(f"<th>{_text(name)}</th>" for name in names)]
    for heading, values in rows.items():
        texts = {name: "any" if values[name] is None else values[name] for name in names}
        cells = (f"<mark>{text}</mark>" if name in wrong else text for name, text in texts.items())
        lines.append(f"<th>{heading}</th>" + "".join(f"<td>{cell}</td>" for cell in cells))
    return f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"


def _block(text: str) -> str:
    return "<pre>" + "\n".join(map(_text, text.split("\n"))) + "</pre>"


def _sentence(text: str) -> str:
    """A file's name keeps its case."""
    return _text(re.sub(r"^[a-z](?=[a-z]* )", lambda letter: letter[0].upper(), text)) + "."


def _text(text: str) -> str:
    return html.escape(printable(text))
