"""Running Graphviz on a scene."""

from __future__ import annotations

import ctypes
import html
import logging
import math
import os
import re
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

import graphviz

from nandnet.base.errors import NandnetError
from nandnet.base.text import list_names
from nandnet.drawing.lettering import FONT_FAMILIES, POSTSCRIPT_NAME, font_file
from nandnet.drawing.painters.canvas import POINTS_PER_INCH, canvas
from nandnet.drawing.scene import Label, Scene

SVG = "http://www.w3.org/2000/svg"

SLIDE_PIXELS = (1920, 1080)
MIN_PIXELS_PER_POINT = 1.25
MAX_PIXELS = 24_000_000
LONGEST_SIDE = 30_000  # pixels; Cairo stops a little further on

SYSTEM_FONTS = ("/usr/share/fonts", "/usr/local/share/fonts", "~/.fonts", "~/.local/share/fonts")
WINDOWS_FONTS = ("WINDOWSFONTDIR", "WINDOWSUSERFONTDIR")  # Fontconfig's own words for them
FRAMEWORK = "/System/Library/Frameworks/{0}.framework/{0}"
PROCESS_SCOPE = 1  # kCTFontManagerScopeProcess

# A run redirects standard error and sets variables, both for the whole process.
_one_run_at_a_time = threading.Lock()


def svg(scene: Scene, title: str, description: str) -> str:
    """Graphviz cannot write a description, and would show its own names for the shapes as tooltips."""
    root = ElementTree.fromstring(run_graphviz(canvas(scene), "svg"))
    for element in root.iter():
        element.tag = element.tag.removeprefix(f"{{{SVG}}}")
        element.attrib.pop("id", None)  # they would clash where several figures share a page
        element[:] = [child for child in element if child.tag != f"{{{SVG}}}title"]
    root.attrib |= {"xmlns": SVG, "role": "img"}
    for tag, text in (("desc", description), ("title", title)):
        root.insert(0, ElementTree.Element(tag))
        root[0].text = text
    return ElementTree.tostring(root, encoding="unicode") + "\n"


def png(scene: Scene) -> bytes:
    """Large enough to fill a slide and to be read, as far as memory allows."""
    _warn_of_missing_letters(scene)
    filling = min(SLIDE_PIXELS[0] / scene.width, SLIDE_PIXELS[1] / scene.height)
    by_area = math.sqrt(MAX_PIXELS / scene.width / scene.height)
    largest = min(by_area, LONGEST_SIDE / max(scene.width, scene.height))
    scale = min(largest, max(filling, MIN_PIXELS_PER_POINT))
    return run_graphviz(canvas(scene, dpi=POINTS_PER_INCH * scale), "png")


def pdf(scene: Scene) -> bytes:
    _warn_of_missing_letters(scene)
    document = run_graphviz(canvas(scene), "pdf")
    # Without its date, the same figure is the same bytes. Spaces keep the file's offsets right.
    return re.sub(rb"/(?:Creation|Mod)Date \(D:[^)]*\)", lambda date: b" " * len(date[0]), document)


def run_graphviz(dot: str, format: str) -> bytes:
    with _one_run_at_a_time, _font_for_pango():
        try:
            import pygraphviz
        except ImportError as error:
            try:
                return bytes(graphviz.pipe("dot", format, dot.encode(), quiet=True))
            except graphviz.ExecutableNotFound:
                message = f"pygraphviz cannot be loaded ({error}), and there is no dot program"
                raise NandnetError(message, hint="install Graphviz, or write a .dot file") from None
        if sys.platform == "darwin":
            _register_font_with_core_text()
            if format != "svg":  # which keeps the list for the browser. Quartz takes one name.
                dot = dot.replace(f'fontname="{FONT_FAMILIES}"', f"fontname={POSTSCRIPT_NAME}")
        graph = pygraphviz.AGraph(string=dot)
        graph.has_layout = True
        # On Windows, a program without a console, such as IDLE, has no standard error to redirect.
        with _without_fontconfig_warnings() if sys.platform == "linux" else nullcontext():
            return bytes(graph.draw(format=format))


@contextmanager
def _without_fontconfig_warnings() -> Iterator[None]:
    """The Fontconfig inside pygraphviz is older than most systems' files, and says so on standard error."""
    with tempfile.TemporaryFile() as caught:
        original = os.dup(2)
        os.dup2(caught.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(original, 2)
            os.close(original)
            caught.seek(0)
            os.write(2, b"".join(line for line in caught if not line.startswith(b"Fontconfig")))


@contextmanager
def _font_for_pango() -> Iterator[None]:
    """Give Fontconfig a configuration that always has DejaVu Sans: the system's may list no fonts at all."""
    folders = (str(font_file().parent), *(WINDOWS_FONTS if sys.platform == "win32" else SYSTEM_FONTS))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:  # Windows keeps a mapped cache
        configuration = Path(scratch, "fonts.conf")
        configuration.write_text(
            "<fontconfig>"
            + "".join(f"<dir>{html.escape(os.path.expanduser(folder))}</dir>" for folder in folders)
            + f'<cachedir prefix="xdg">fontconfig</cachedir><cachedir>{html.escape(scratch)}</cachedir>'
            + "<config><rescan><int>0</int></rescan></config></fontconfig>",
            encoding="utf-8",
        )
        # Left to itself, Pango on Windows asks DirectWrite, which knows only the installed fonts.
        settings = {"FONTCONFIG_FILE": str(configuration), "PANGOCAIRO_BACKEND": "fontconfig"}
        before = {name: os.environ[name] for name in settings if name in os.environ}
        os.environ.update(settings)
        try:
            yield
        finally:
            for name in settings:
                del os.environ[name]
            os.environ.update(before)


@cache
def _register_font_with_core_text() -> None:
    """For this process alone. On macOS, pygraphviz paints with Quartz, and has no Fontconfig."""
    foundation, core_text = (ctypes.CDLL(FRAMEWORK.format(name)) for name in ("CoreFoundation", "CoreText"))
    path, url_of = os.fsencode(font_file()), foundation.CFURLCreateFromFileSystemRepresentation
    url_of.restype = ctypes.c_void_p
    url = url_of(None, path, ctypes.c_ssize_t(len(path)), False)
    core_text.CTFontManagerRegisterFontsForURL(ctypes.c_void_p(url), PROCESS_SCOPE, None)


def _warn_of_missing_letters(scene: Scene) -> None:
    letters = {letter for shape in scene.shapes if isinstance(shape, Label) for letter in shape.text}
    if unusual := {letter for letter in letters if not letter.isascii()} - set("−Σ…₀₁₂₃₄₅₆₇₈₉"):
        from matplotlib.ft2font import FT2Font

        known = FT2Font(str(font_file())).get_charmap()
        if missing := sorted(letter for letter in unusual if ord(letter) not in known):
            logging.getLogger("nandnet").warning(
                "warning: DejaVu Sans lacks %s; they come out as boxes unless an installed font has them",
                list_names(missing),
            )
