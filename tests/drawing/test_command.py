from pathlib import Path

import pytest

import nandnet
from nandnet.drawing.story import story_of
from tests.support.figures import flaws

STARTS = {"svg": b"<svg", "PNG": b"\x89PNG", "pdf": b"%PDF", "dot": b"digraph"}


@pytest.mark.parametrize("extension", STARTS)
def test_the_extension_picks_the_format(cli, extension):
    assert cli("draw", "nand", "-o", f"n.{extension}") == (0, "", f"wrote n.{extension}\n")
    assert Path(f"n.{extension}").read_bytes().startswith(STARTS[extension])


def test_all_writes_the_numbered_sequence(cli):
    assert cli("draw", "half_adder", "-O0", "--view", "all", "--at", "a=1,b=1", "-o", "ha.svg").status == 0
    views = ["circuit", "gates", "perceptrons", "merged", "network"]
    files = sorted(Path().iterdir())
    assert [file.name for file in files] == [f"ha-{step}-{view}.svg" for step, view in enumerate(views, 1)]
    assert all("carry = 1" in file.read_text(encoding="utf-8") for file in files)


def test_compile_and_save_write_figures_too(cli):
    assert cli("compile", "xor", "-O0", "-o", "net.svg").status == 0
    nandnet.example("xor").save("circuit.svg")
    assert "a neural network" in Path("net.svg").read_text(encoding="utf-8")
    assert "the circuit as written" in Path("circuit.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "x.jpg"], ".svg, .png, .pdf, .tex, .tikz, .dot"),
        (["-o", "x.svg", "--view", "gate"], "did you mean gates?"),
        (["-o", "x.svg", "--output", "cary"], "did you mean carry?"),
        (["-o", "x.svg", "--at", "a=1"], "no value was given for b"),
        (["-o", "x.svg", "--at", "a=1,b=2"], "b must be 0 or 1"),
        (["-o", "x.svg", "--at", "a=1,b=1,c=0"], "there is no input c"),
        (["-o", "missing/x.svg"], "cannot write"),
    ],
)
def test_mistakes_get_a_message_and_no_file(cli, arguments, message):
    result = cli("draw", "half_adder_nand", *arguments)
    assert (result.status, message in result.err, list(Path().iterdir())) == (2, True, [])


def test_the_source_is_never_overwritten(cli):
    Path("x-2-gates.svg").write_text("y = a nand b")
    result = cli("draw", "x-2-gates.svg", "--format", "logic", "--view", "all", "-o", "x.svg")
    assert "own input" in result.err
    assert Path("x-2-gates.svg").read_text() == "y = a nand b"


@pytest.mark.parametrize("name", ["c17", "c432"])
def test_benchmark_circuits_are_clean(corpus, name):
    story = story_of(corpus / "iscas85" / f"{name}.bench", None, {"optimize": 0})
    for view in story.views:
        assert flaws(story.scene(view)) == [], view
