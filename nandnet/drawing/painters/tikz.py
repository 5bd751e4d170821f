r"""A scene as a TikZ picture, to `\input`. Its text takes the document's own font."""

from __future__ import annotations

from nandnet.drawing.geometry import Point, Points
from nandnet.drawing.painters.themes import paper, pen_for
from nandnet.drawing.scene import Disc, Label, Outline, Role, Scene, Shape, Stroke
from nandnet.reports.handout import latex_text

MAX_SIDE = 4000  # points; TeX's lengths end at 16,384
FONT_SIZE = 10  # every font has this size, and each label is scaled from it
TEXT_SCALE = 1.1  # the room was measured for DejaVu Sans, which is wider than TeX's usual fonts
PAINT_ORDER = (Outline, Stroke, Disc, Label)  # as Graphviz paints


def tikz(scene: Scene) -> str:
    """It shrinks to fit the line, and a slide under its title."""
    unit = min(1, MAX_SIDE / max(scene.width, scene.height))
    colours: dict[str, str] = {}

    def named(colour: str) -> str:
        return colour if colour == "none" else colours.setdefault(colour, f"nandnet{len(colours)}")

    def at(point: Point) -> str:
        return f"({unit * point.real:.2f},{unit * point.imag:.2f})"

    def curve(points: Points) -> str:
        pieces = zip(points[1::3], points[2::3], points[3::3], strict=True)
        return at(points[0]) + "".join(f"\n  ..controls{at(a)}and{at(b)}..{at(end)}" for a, b, end in pieces)

    def command(shape: Shape) -> str:
        pen = pen_for(shape, scene)
        if isinstance(shape, Label):
            options = f"text={named(pen.text)},scale={unit * TEXT_SCALE * shape.size / FONT_SIZE:.3f}"
            anchor, shift = ("west", -shape.width / 2) if shape.is_flush_left else ("center", 0)
            place = f"[{options},anchor={anchor}] at {at(shape.centre + shift)}"
            return rf"\node{place} {{{latex_text(shape.text)}}};"
        is_arrowhead = isinstance(shape, Outline) and pen.fill == pen.line
        line = f"draw={named(pen.line)},line width={unit * (0.6 if is_arrowhead else pen.width):.2f}pt"
        if shape.is_dashed if isinstance(shape, Stroke) else shape.role is Role.BLOCK:
            line += f",dash pattern=on {6 * unit:.2f}pt off {6 * unit:.2f}pt"
        if isinstance(shape, Stroke):
            return rf"\path[{line}] {curve(shape.points)};"
        if isinstance(shape, Disc):
            outline = f"{at(shape.centre)} circle[radius={unit * shape.radius:.2f}pt]"
        else:
            outline = f"{curve(shape.points)} --cycle"
        return rf"\path[{line},fill={named(pen.fill)}] {outline};"

    width, height = unit * scene.width, unit * scene.height
    page = f"use as bounding box,fill={named(paper(scene.theme) or 'none')}"
    commands = [command(shape) for kind in PAINT_ORDER for shape in scene.shapes if isinstance(shape, kind)]
    lines = [
        r"% Needs \usepackage{tikz}.",
        rf"\pgfmathsetmacro\nandnetscale{{min(1,(\linewidth-1)/{width:.1f},0.8*\textheight/{height:.1f})}}%",
        r"\scalebox{\nandnetscale}{\begin{tikzpicture}[x=1pt,y=-1pt,line join=round,every node/.style={",
        rf"  inner sep=0pt,text height=7pt,text depth=0pt,font=\fontsize{{{FONT_SIZE}}}{{12}}\selectfont}}]",
        *(rf"\definecolor{{{name}}}{{HTML}}{{{code[1:].upper()}}}" for code, name in colours.items()),
        rf"\path[{page}] (0,0) rectangle ({width:.1f},{height:.1f});",
        *commands,
        r"\end{tikzpicture}}",
    ]
    return "\n".join(lines) + "\n"
