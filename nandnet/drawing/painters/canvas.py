"""A scene as Graphviz source in which every position is fixed, so that Graphviz has only to paint it."""

from __future__ import annotations

from collections.abc import Iterable

import graphviz

from nandnet.drawing.geometry import Point
from nandnet.drawing.lettering import FONT_FAMILIES
from nandnet.drawing.painters.style import Look
from nandnet.drawing.painters.themes import paper, pen_for
from nandnet.drawing.scene import Disc, Label, Outline, Role, Scene, Stroke

POINTS_PER_INCH = 72
TEXT_LIFT = 0.02  # Graphviz centres a whole line of text, which leaves digits this many ems too low


def canvas(scene: Scene, dpi: float | None = None) -> str:
    """Wires are edges, circles and labels are nodes, and other shapes are drawn on the background."""

    def positions(points: Iterable[Point], separator: str = ",") -> str:
        return _in_lines([f"{point.real:.2f}{separator}{scene.height - point.imag:.2f}" for point in points])

    graph = graphviz.Digraph(
        "nandnet",
        node_attr={"shape": "plain", "fontname": FONT_FAMILIES, "label": ""},
        edge_attr={"arrowhead": "none"},
    )
    corners = {"top_left": 0j, "bottom_right": complex(scene.width, scene.height)}
    for name, corner in corners.items():
        graph.node(name, pos=positions([corner]), shape="point", width="0", style="invis")
    background = []
    for number, shape in enumerate(scene.shapes):
        pen = pen_for(shape, scene)
        line = {"color": pen.line, "penwidth": f"{pen.width:g}", "class": shape.role.value}
        match shape:
            case Stroke():
                style = "dashed" if shape.is_dashed else None
                graph.edge(*corners, pos=positions(shape.points), style=style, **line)
            case Disc():
                width = f"{2 * shape.radius / POINTS_PER_INCH:.4f}"
                circle = {"shape": "circle", "fixedsize": "true", "width": width, "style": "filled"}
                centre = positions([shape.centre])
                graph.node(f"disc{number}", pos=centre, fillcolor=pen.fill, **circle, **line)
            case Label():
                centre = positions([shape.centre - TEXT_LIFT * shape.size * 1j])
                font = {"fontsize": f"{shape.size:.1f}", "fontcolor": pen.text}
                graph.node(f"text{number}", literal(shape.text), pos=centre, **font)
            case Outline():
                background.append(f"{_pen(shape, pen)} {len(shape.points)} {positions(shape.points, ' ')}")
    graph.attr(layout="nop2", notranslate="true", margin="0", pad="0", outputorder="edgesfirst")
    graph.attr(bgcolor=paper(scene.theme) or "transparent")
    graph.attr(dpi=dpi and f"{dpi:.2f}", _background=_in_lines(background) or None)
    return str(graph.source)


def literal(text: str) -> str:
    """A label in which Graphviz finds no markup, no backslash escape and no entity."""
    escaped: str = graphviz.escape(text.replace("&", "&amp;"))
    return escaped


def _pen(outline: Outline, pen: Look) -> str:
    """The xdot operations that set up an outline, and the one that draws it."""
    is_box, is_arrowhead = outline.role is Role.BLOCK, pen.fill == pen.line
    settings = [
        ("S", "dashed" if is_box else "solid"),
        ("S", f"setlinewidth({0.6 if is_arrowhead else pen.width:g})"),
        ("c", pen.line),
        ("C", pen.line if is_box else pen.fill),
    ]
    return " ".join(f"{code} {len(text)} -{text}" for code, text in settings) + (" B" if is_box else " b")


def _in_lines(operations: list[str]) -> str:
    """Older versions of Graphviz refuse a long string unless its lines are continued."""
    return " \\\n".join(operations)
