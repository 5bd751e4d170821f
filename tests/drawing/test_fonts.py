"""How the bundled font reaches Graphviz on Windows and macOS, as far as another system can tell."""

import ctypes
import os
from pathlib import Path
from unittest.mock import Mock

import pygraphviz

import nandnet
from nandnet.drawing.lettering import font_file
from nandnet.drawing.painters import rendering


def test_windows_is_sent_to_fontconfig(monkeypatch):
    monkeypatch.setattr(rendering, "sys", Mock(platform="win32"))
    monkeypatch.setenv("PANGOCAIRO_BACKEND", "win32")
    with rendering._font_for_pango():
        assert os.environ["PANGOCAIRO_BACKEND"] == "fontconfig"
        configuration = Path(os.environ["FONTCONFIG_FILE"]).read_text("utf-8")
    assert f"<dir>{font_file().parent}</dir><dir>WINDOWSFONTDIR</dir>" in configuration
    assert os.environ["PANGOCAIRO_BACKEND"] == "win32"


def test_macos_registers_the_font_and_paints_with_its_one_name(monkeypatch, request, tmp_path):
    frameworks, graph = Mock(), Mock(wraps=pygraphviz.AGraph)
    frameworks.CFURLCreateFromFileSystemRepresentation.return_value = 2**40
    monkeypatch.setattr(rendering, "sys", Mock(platform="darwin"))
    monkeypatch.setattr(ctypes, "CDLL", lambda path: frameworks)
    monkeypatch.setattr(pygraphviz, "AGraph", graph)
    rendering._register_font_with_core_text.cache_clear()
    request.addfinalizer(rendering._register_font_with_core_text.cache_clear)

    figure = nandnet.draw("nand")
    figure.save(tmp_path / "nand.png")
    assert "fontname=DejaVuSans" in graph.call_args.kwargs["string"]
    figure.save(tmp_path / "nand.svg")
    assert "DejaVu Sans,Verdana" in (tmp_path / "nand.svg").read_text("utf-8")
    assert frameworks.CFURLCreateFromFileSystemRepresentation.call_args.args[1] == os.fsencode(font_file())
    [registered] = frameworks.CTFontManagerRegisterFontsForURL.call_args_list
    assert registered.args[0].value == 2**40
