"""One self-contained page on which a class steps from a circuit to its network, and plays with it."""

from __future__ import annotations

import html
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib import resources
from string import Template
from typing import Unpack

from nandnet.base.files import StrPath, extension_of, write_file
from nandnet.base.text import list_names
from nandnet.drawing.lettering import visible
from nandnet.drawing.story import story_of
from nandnet.jobs.compiler import CompileOptions
from nandnet.lessons.content import content_of
from nandnet.readers.loading import Loadable

__all__ = ["Lesson", "lesson"]

SCRIPTS = ("exact.js", "model.js", "figure.js", "page.js", "editing.js", "machine.js", "start.js")

# What the gate does, and the perceptron that does the same
NAND = "A NAND gives 0 only when both of its inputs are 1.", "With weights −2, −2 and bias 3, it is a NAND."
WIDE_NAND = (
    "A NAND gives 0 only when all of its inputs are 1.",
    "With <i>k</i> weights of −2 and bias 2<i>k</i> − 1, it is a NAND.",
)
NOR = "A NOR gives 1 only when all of its inputs are 0.", "With weights of −2 and bias 1, it is a NOR."


@dataclass(frozen=True, repr=False)
class Lesson:
    title: str
    html: str

    def save(self, path: StrPath) -> None:
        check_page_name(path)
        write_file(path, self.html)

    def _repr_html_(self) -> str:
        frame = 'sandbox="allow-scripts" style="width: 100%; height: 900px; border: 0"'
        title, page = html.escape(self.title), html.escape(self.html)
        return f'<iframe title="{title}" {frame} srcdoc="{page}"></iframe>'

    def __repr__(self) -> str:
        return f"<Lesson: {self.title}>"


def lesson(
    source: Loadable,
    *,
    title: str | None = None,
    output: str | Sequence[str] | None = None,
    **options: Unpack[CompileOptions],
) -> Lesson:
    """The lesson page for a source. `output` and `options` are those of `draw`."""
    story = replace(story_of(source, output, options), every_weight=True)
    title = visible(title or f"From gates to neurons: {list_names(story.source.outer_outputs, most=8)}", 200)
    files = resources.files(__name__)

    def text(name: str) -> str:
        return files.joinpath(name).read_text(encoding="utf-8")

    # With no "<" in the data, no name can close the script element that holds it.
    content = json.dumps(content_of(story), separators=(",", ":")).replace("<", "\\u003c")
    is_wide = story.perceptrons.gate_kind is not None and not story.perceptrons.is_nand_only
    rule, weights = NOR if story.gate_name == "NOR" else WIDE_NAND if is_wide else NAND
    page = Template(text("page.html")).substitute(
        title=html.escape(title),
        gate=story.gate_name,
        gate_rule=rule,
        gate_weights=weights,
        style=text("page.css"),
        content=content,
        script="\n".join(map(text, SCRIPTS)),
    )
    return Lesson(title, page)


def check_page_name(path: StrPath) -> None:
    extension_of(path, (".html", ".htm"), "a lesson")
