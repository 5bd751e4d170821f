import io
import re
from pathlib import Path

import pytest
from PIL import Image

import nandnet
from nandnet.drawing.painters.style import PAPER, look
from nandnet.drawing.painters.themes import colour
from nandnet.drawing.scene import Label, Role


def contrast(*colours):
    """As the Web Content Accessibility Guidelines define it."""
    lights = []
    for code in colours:
        parts = [int(code[at : at + 2], 16) / 255 for at in (1, 3, 5)]
        red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in parts)
        lights.append(0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05)
    return max(lights) / min(lights)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_all_text_stands_out_from_the_paper_and_from_a_fill(theme):
    for value in (None, 0, 1):
        for role in Role:
            assert contrast(colour(look(role, value).text, theme), colour(PAPER, theme)) > 4, role
        fill = colour(look(Role.NEURON, value).fill, theme)
        assert all(
            contrast(colour(look(role, value).text, theme), fill) > 4 for role in (Role.BIAS, Role.SUM)
        )


def test_every_colour_has_a_dark_counterpart():
    looks = [look(role, value) for role in Role for value in (None, 0, 1)]
    used = {each for line, _, fill, text in looks for each in (line, fill, text)} - {"none"}
    assert [each for each in used if colour(each, "dark") == each] == []


@pytest.mark.parametrize("view", ["network", "states"])
@pytest.mark.parametrize("theme", ["dark", "transparent", "dark-transparent"])
def test_a_theme_reaches_every_format(theme, view):
    picture = nandnet.draw("counter:2", view, theme=theme)
    *corner, opacity = Image.open(io.BytesIO(picture.render("png"))).convert("RGBA").getpixel((2, 2))
    assert opacity == 0 if "transparent" in theme else opacity == 255 and max(corner) < 40
    for format in ("svg", "tex", "dot", "pdf"):
        assert picture.render(format) != picture.themed("light").render(format)
    if "dark" in theme:
        for format in ("svg", "tex", "dot"):
            assert not re.search(rb"(?i)ffffff|1f2937|white|black", picture.render(format))


def texts(picture):
    return [shape.text for shape in picture.scene.shapes if isinstance(shape, Label)]


@pytest.mark.parametrize("source", ["half_adder", "adder:2"])
def test_blank_weights_leave_no_number_and_no_caption(source):
    exercise = nandnet.draw(source, blank="weights")
    assert not [text for text in texts(exercise) if re.search(r"−2|−4|\b3\b|weight", text)]
    boxes = [shape for shape in exercise.scene.shapes if shape.role is Role.BLANK]
    assert len(boxes) == sum(text in ("−2", "−4") for text in texts(exercise.solution)) > 0
    assert len(boxes) == nandnet.merge_parallel_edges(exercise.function).edge_count


@pytest.mark.parametrize("view", ["circuit", "gates", "network"])
def test_blank_values_give_nothing_away(view):
    """Two rows with different answers make exercises that differ only in the inputs shown."""
    rows = [{"a": 1, "b": 1}, {"a": 1, "b": 0}]
    first, second = (nandnet.draw("half_adder", view, at=row, blank="values") for row in rows)
    lines = zip(*(each.render("svg").splitlines() for each in (first, second)), strict=True)
    assert [(one[-9:], other[-9:]) for one, other in lines if one != other] == [(b">1</text>", b">0</text>")]
    assert "carry = 1" in texts(first.solution)


def test_one_command_writes_the_exercise_and_its_solution(cli):
    result = cli("draw", "xor", "--blank", "weights", "--theme", "dark", "-o", "q.tex")
    assert (result.status, result.err) == (0, "wrote q.tex\nwrote q-solution.tex\n")
    assert "$-$" not in Path("q.tex").read_text() and "$-$" in Path("q-solution.tex").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--blank values -o x.svg", "--at gives a row"),
        ("--blank weights --view gates -o x.svg", "no weights to leave blank"),
        ("--blank weights --view all -o x.svg", "one figure"),
        ("--blank weights -o x.dot", "cannot be an exercise"),
        ("--blank biases -o x.svg", "--blank is weights or values, not 'biases'"),
        ("--theme black -o x.svg", "--theme is light, dark"),
    ],
)
def test_mistakes_get_a_message_and_no_file(cli, arguments, message):
    result = cli("draw", "xor", *arguments.split())
    assert (result.status, message in result.err, list(Path().iterdir())) == (2, True, [])
