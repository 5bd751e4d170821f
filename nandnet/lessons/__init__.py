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
from nandnet.drawing.lettering import visible
from nandnet.drawing.story import story_of
from nandnet.jobs.compiler import CompileOptions
from nandnet.lessons.content import content_of
from nandnet.lessons.narration import title_of
from nandnet.readers.loading import Loadable

__all__ = ["Lesson", "lesson"]

SCRIPTS = ("exact", "model", "figure", "page", "ports", "editing", "machine", "zoom", "keys", "start")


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
    title = visible(title or title_of(source, story), 200)
    files = resources.files(__name__)

    def text(name: str) -> str:
        return files.joinpath(name).read_text(encoding="utf-8")

    # With no "<" in the data, no name can close the script element that holds it.
    content = json.dumps(content_of(story), separators=(",", ":")).replace("<", "\\u003c")
    page = Template(text("page.html")).substitute(
        title=html.escape(title),
        style=text("page.css"),
        content=content,
        script="\n".join(text(f"{name}.js") for name in SCRIPTS),
    )
    return Lesson(title, page)


def check_page_name(path: StrPath) -> None:
    extension_of(path, (".html", ".htm"), "a lesson")
