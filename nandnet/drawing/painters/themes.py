"""A theme gives each of the style's colours a counterpart, and says whether there is paper."""

from __future__ import annotations

import re
from typing import Literal

from nandnet.drawing.painters import style
from nandnet.drawing.painters.style import Look, look
from nandnet.drawing.scene import Scene, Shape

Theme = Literal["light", "dark", "transparent", "dark-transparent"]

_DARK = {
    style.PAPER: "#14181f",
    style.INK: "#e6eaf0",
    style.BLUE: "#74b0ff",
    style.ORANGE: "#ff9a57",
    style.GREY: "#6b7585",
    style.DARK_GREY: "#a9b2c0",
    style.GREEN: "#5fd38d",
    style.PURPLE: "#c9a0ff",
    style.TEAL: "#5fd4e6",
    style.PINK: "#ff8fbf",
    style.PALE_BLUE: "#1d3a66",
    style.PALE_GREY: "#272e3a",
}


def colour(light: str, theme: str) -> str:
    return _DARK.get(light, light) if "dark" in theme else light


def paper(theme: str) -> str | None:
    return None if "transparent" in theme else colour(style.PAPER, theme)


def pen_for(shape: Shape, scene: Scene) -> Look:
    line, width, fill, text = look(shape.role, scene.value_of(shape.signal))
    return Look(colour(line, scene.theme), width, colour(fill, scene.theme), colour(text, scene.theme))


def themed_dot(source: str, theme: str) -> str:
    """A graph's colours changed, and Graphviz's own black and white with them."""
    if theme == "light":
        return source
    ink, fill = colour(style.INK, theme), colour(style.PAPER, theme)
    defaults = (
        f'{{\n\tgraph [bgcolor="{paper(theme) or "transparent"}" fontcolor="{ink}"]'
        f'\n\tnode [color="{ink}" fillcolor="{fill}" fontcolor="{ink}"]'
        f'\n\tedge [color="{ink}" fontcolor="{ink}"]'
    )
    recoloured = re.sub(r'(?<=color=")#\w+', lambda found: colour(found[0], theme), source)
    return recoloured.replace("{", defaults, 1)
