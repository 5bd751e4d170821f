"""Finished pictures, ready to be saved or shown."""

from __future__ import annotations

import html
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from nandnet.base.errors import NandnetError
from nandnet.base.files import StrPath, extension_of, solution_path, write_file
from nandnet.base.options import chosen
from nandnet.base.text import assignments, count, list_names
from nandnet.drawing.dot import to_dot
from nandnet.drawing.exercise import blanked
from nandnet.drawing.lettering import visible
from nandnet.drawing.painters import rendering
from nandnet.drawing.painters.themes import Theme, themed_dot
from nandnet.drawing.painters.tikz import tikz
from nandnet.drawing.scene import Scene
from nandnet.drawing.story import Story
from nandnet.drawing.views.tile import View
from nandnet.ir.circuit import Circuit
from nandnet.ir.network import Network

EXTENSIONS = (".svg", ".png", ".pdf", ".tex", ".tikz", ".dot")

SUBJECTS = {
    View.CIRCUIT: "the circuit as written",
    View.PERCEPTRONS: "perceptrons",
    View.MERGED: "perceptrons with parallel edges merged",
    View.NETWORK: "a neural network",
}


@dataclass(frozen=True, repr=False)
class Picture:
    scene: Scene
    title: str
    description: str
    dot: str | None = field(default=None, kw_only=True)  # the graph that it shows, if it shows one
    solution: Picture | None = field(default=None, kw_only=True)  # if this is an exercise

    def themed(self, theme: str) -> Self:
        return replace(self, scene=replace(self.scene, theme=chosen("theme", theme, Theme)))

    def as_exercise(self, blank: str) -> Self:
        description = f"An exercise, with its {blank} left blank."
        return replace(self, scene=blanked(self.scene, blank), description=description, solution=self)

    def render(self, format: str) -> bytes:
        """The file's content, as "svg", "png", "pdf", "tex" or "dot"."""
        match format:
            case "svg":
                return self._repr_svg_().encode()
            case "png":
                return rendering.png(self.scene)
            case "pdf":
                return rendering.pdf(self.scene)
            case "tex" | "tikz":
                return tikz(self.scene).encode()
            case "dot" if self.solution:
                raise NandnetError("a DOT graph cannot be an exercise", hint="use svg, png, pdf or tex")
            case "dot":
                return themed_dot(self._dot(), self.scene.theme).encode()
        raise NandnetError(f"a figure's format is svg, png, pdf, tex or dot, not {format!r}")

    def paths(self, path: StrPath) -> list[Path]:
        """The files that `save` writes."""
        return [Path(path), solution_path(path)] if self.solution else [Path(path)]

    def save(self, path: StrPath) -> None:
        """Write the format that the extension names: .svg, .png, .pdf, .tex or .tikz, or .dot."""
        write_file(path, self.render(format_of(path)))
        if self.solution:
            self.solution.save(solution_path(path))

    def _dot(self) -> str:
        if self.dot is None:
            raise NandnetError(
                "this figure is not a graph, so it has no DOT form", hint="use svg, png, pdf or tex"
            )
        return self.dot

    def _repr_svg_(self) -> str:
        return rendering.svg(self.scene, self.title, self.description)

    def __repr__(self) -> str:
        return f"<Figure: {self.title}>"


@dataclass(frozen=True, repr=False)
class Figure(Picture):
    """A picture of gates or neurons."""

    function: Circuit | Network
    view: View

    def _dot(self) -> str:
        return to_dot(self.function, self.view, self.scene)


@dataclass(frozen=True, repr=False)
class Slides:
    """Every step of the story, in order."""

    figures: tuple[Figure, ...]

    def __iter__(self) -> Iterator[Figure]:
        return iter(self.figures)

    def paths(self, path: StrPath) -> list[Path]:
        """For adder.svg, they are adder-1-circuit.svg, adder-2-gates.svg and so on."""
        path = Path(path)
        return [path.with_stem(f"{path.stem}-{step}-{each.view}") for step, each in enumerate(self, 1)]

    def save(self, path: StrPath) -> None:
        format_of(path)
        for figure, numbered in zip(self, self.paths(path), strict=True):
            figure.save(numbered)

    def _repr_html_(self) -> str:
        return "".join(
            f"<figure>{each._repr_svg_()}<figcaption>{step}. {html.escape(each.title)}</figcaption></figure>"
            for step, each in enumerate(self, 1)
        )

    def __repr__(self) -> str:
        return f"<Slides: {', '.join(figure.view for figure in self)}>"


def format_of(path: StrPath) -> str:
    return extension_of(path, EXTENSIONS, "a figure")[1:]


def figure_of(story: Story, view: View, at: Mapping[str, int] | None) -> Figure:
    scene = story.scene(view, at)
    function = story.circuit if view is View.CIRCUIT else story.perceptrons
    noun = "gate" if view in (View.CIRCUIT, View.GATES) else "neuron"
    size = count(len(function.names) - len(function.inputs), noun)
    sentences = [
        f"{size} from the inputs {list_names(function.inputs)} to the outputs {list_names(function.outputs)}."
    ]
    if noun == "neuron":
        sentences.append("Each circle holds a neuron's bias, and each edge has a weight.")
    if scene.values is not None:
        inputs = dict(zip(function.inputs, scene.values, strict=False))
        bits = [scene.values[at] for at in function.output_signals]
        outputs = dict(zip(function.outputs, bits, strict=True))
        sentences.append(f"With {assignments(inputs)}, it gives {assignments(outputs)}.")
    subject = f"{story.gate_name} gates" if view is View.GATES else SUBJECTS[view]
    title = f"{list_names(function.outputs, most=8)}: {subject}"
    return Figure(scene, visible(title, 200), visible(" ".join(sentences), 2000), function, view)
