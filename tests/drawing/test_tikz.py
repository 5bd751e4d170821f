"""TikZ is judged by LaTeX, and then against the PNG that Graphviz paints from the same scene."""

import io
import subprocess
from dataclasses import replace

import numpy as np
from PIL import Image, ImageFilter

import nandnet
from nandnet import Network, Neuron
from nandnet.drawing.scene import Label
from tests.support.judges import program

AWKWARD = (r"\input{x}", "$%#&_~^", "θ₁")


def pictures():
    awkward = Network(AWKWARD, ("y",), (3,), (Neuron("y", 0, ((0, 1), (1, -2), (2, 1))),))
    return [
        nandnet.draw(awkward),
        nandnet.draw("full_adder", "circuit", theme="dark"),
        nandnet.draw("half_adder", "perceptrons", at={"a": 1, "b": 0}),
        nandnet.draw("half_adder", blank="weights"),
        nandnet.draw("adder4", "gates"),
        nandnet.draw("counter:2", "states"),
    ]


def typeset(folder, preamble, frames):
    (folder / "main.tex").write_text(rf"{preamble}\begin{{document}}{''.join(frames)}\end{{document}}")
    command = [program("pdflatex"), "-halt-on-error", "-no-shell-escape", "main.tex"]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if "beamer.cls' not found" in result.stdout or "tikz.sty' not found" in result.stdout:
        program("beamer and tikz")
    assert result.returncode == 0, result.stdout[-2000:]
    return result.stdout


def test_each_picture_fits_a_beamer_slide_and_names_stay_text(tmp_path):
    frames = []
    for number, picture in enumerate(pictures()):
        picture.save(tmp_path / f"p{number}.tex")
        frames.append(rf"\begin{{frame}}{{A title}}\input{{p{number}}}\end{{frame}}")
    log = typeset(tmp_path, r"\documentclass{beamer}\usepackage{tikz}", frames)
    assert "Overfull" not in log
    text = subprocess.check_output([program("pdftotext"), "main.pdf", "-"], cwd=tmp_path, text=True)
    assert all(part in text for part in (r"\input{x}", "$%#&", "carry", "−2"))


def test_the_shapes_match_the_png(tmp_path):
    """The fonts differ by design, so the labels are left out of both."""
    frames, wanted = [], []
    for number, picture in enumerate(pictures()):
        shapes = tuple(each for each in picture.scene.shapes if not isinstance(each, Label))
        picture = replace(picture, scene=replace(picture.scene, shapes=shapes))
        picture.save(tmp_path / f"p{number}.tex")
        box = rf"\setbox0\hbox{{\input{{p{number}}}\unskip}}"
        frames.append(box + r"\pdfpagewidth\wd0 \pdfpageheight\ht0 \shipout\box0 ")
        wanted.append(Image.open(io.BytesIO(picture.render("png"))).convert("RGB"))
    typeset(tmp_path, r"\documentclass{article}\usepackage{tikz}\hoffset-1in\voffset-1in", frames)
    for page, png in enumerate(wanted, 1):
        size = ["-scale-to-x", str(png.width), "-scale-to-y", str(png.height)]
        command = [program("pdftoppm"), "-f", str(page), "-l", str(page), *size, "main.pdf"]
        found = Image.open(io.BytesIO(subprocess.check_output(command, cwd=tmp_path)))
        assert mismatch(found, png) < 0.002, page
        assert mismatch(found.transpose(Image.Transpose.FLIP_LEFT_RIGHT), png) > 0.002


def mismatch(first, second):
    """The share of pixels that clearly differ, once a slip of a pixel or two is blurred away."""
    first, second = (np.asarray(each.filter(ImageFilter.BoxBlur(4)), int) for each in (first, second))
    return (np.abs(first - second).max(axis=2) > 60).mean()


def test_commands_whose_tex_is_a_table_draw_as_tikz(cli, tmp_path):
    assert cli("run", "lfsr:3", "--ticks", 4, "-o", "waves.tikz").status == 0
    assert cli("compile", "half_adder", "-o", "adder.tikz").status == 0
    assert all("tikzpicture" in (tmp_path / name).read_text() for name in ("waves.tikz", "adder.tikz"))
