import os
import subprocess
import sys
from io import BytesIO
from xml.etree import ElementTree

import numpy as np
import pygraphviz
import pytest
from PIL import Image, ImageColor

import nandnet
from nandnet import LimitError, NandnetError, Network, Neuron
from nandnet.base.exact import parse_number
from nandnet.drawing import notebook_svg
from nandnet.drawing.lettering import typeset_names, typeset_number
from nandnet.drawing.painters import rendering
from nandnet.drawing.painters.style import look
from nandnet.drawing.scene import Label, Role
from tests.support import naive
from tests.support.judges import program

SVG = "{http://www.w3.org/2000/svg}"
AWKWARD = ("<b>", 'a"b', "\\N", "</script>", "größe", "&lt;", "end\\", "two  spaces")


def awkward_network():
    neuron = Neuron("n", 1, tuple((signal, 1) for signal in range(len(AWKWARD))), ("<i>\\G",))
    return Network(AWKWARD, ("<y>",), (len(AWKWARD),), (neuron,))


def svg_texts(svg):
    return [element.text.replace("\xa0", " ") for element in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def texts(figure, *roles):
    return [each.text for each in figure.scene.shapes if isinstance(each, Label) and each.role in roles]


def test_the_story_of_the_half_adder():
    _, gates, apart, merged, network = nandnet.draw("half_adder_nand", "all")
    assert sorted(svg_texts(gates.render("svg"))) == ["a", "b", "carry", "lower", "not_both", "sum", "upper"]
    assert texts(apart, Role.PARALLEL) == ["−2", "−2"]
    assert texts(merged, Role.PARALLEL, Role.MERGED) == ["−4"]
    assert texts(apart, Role.WIRE) == texts(merged, Role.WIRE) == ["−2"] * 8
    assert texts(network, Role.BIAS) == ["3"] * 5
    layers = [sum(shape.role is Role.INPUT for shape in each.scene.shapes) for each in (merged, network)]
    assert layers == [0, 2]


def test_a_row_shows_each_sum_and_what_fires():
    figure = nandnet.draw("half_adder_nand", at={"a": 1, "b": 1})
    assert texts(figure, Role.SUM) == ["z=−1", "z=1", "z=1", "z=−1", "z=3"]
    assert texts(figure, Role.OUTPUT) == ["sum = 0", "carry = 1"]
    assert figure.render("dot").decode().count(look(Role.NEURON, 1).fill) == 2 + 3


def test_a_row_lights_the_circuit_as_written():
    circuit = nandnet.load("y = (a ^ b) | ~(c & d) | (e ? a : c)")
    row = [1, 0, 1, 1, 0]
    figure = nandnet.draw(circuit, "circuit", at=dict(zip(circuit.inputs, row, strict=True)))
    assert figure.scene.values == naive.signal_values(circuit, row)


def test_a_caption_stands_for_the_usual_weight():
    figure = nandnet.draw("adder:3")
    assert texts(figure, Role.CAPTION) == ["every unmarked weight is −2, every bias is 3"]
    assert texts(figure, Role.WIRE, Role.MERGED) == ["−4"]


def test_a_large_network_is_plain(monkeypatch):
    monkeypatch.setattr("nandnet.drawing.views.notation.MAX_ORNATE", 3)
    figure = nandnet.draw("half_adder_nand")
    assert texts(figure, Role.WIRE, Role.MERGED) == []
    assert texts(figure, Role.CAPTION) == ["thin edges weigh −2, thick ones −4, every bias is 3"]


def test_blocks_get_boxes_unless_a_search_is_asked_for():
    assert texts(nandnet.draw("adder:2"), Role.BLOCK) == ["half_adder_1", "full_adder_1"]
    source = "def both(x, y) -> (z) {\n z = x & y\n}\nq = both(a, b)"
    assert texts(nandnet.draw(source), Role.BLOCK) == ["both_1"]
    assert texts(nandnet.draw(source, optimize=1), Role.BLOCK) == []


def test_a_saved_network_has_every_view(tmp_path):
    nandnet.compile("half_adder_nand").save(tmp_path / "net.json")
    figures = list(nandnet.draw(tmp_path / "net.json", "all"))
    assert [each.view for each in figures] == ["circuit", "gates", "perceptrons", "merged", "network"]
    assert texts(figures[2], Role.PARALLEL) == ["−2", "−2"]


def test_other_weights_have_no_gates_view():
    source = "y = step(0.5*a + 0.25*b - 0.6)"
    assert "gates" not in [each.view for each in nandnet.draw(source, "all")]
    with pytest.raises(NandnetError, match="not made of NAND gates"):
        nandnet.draw(source, "gates")


@pytest.mark.parametrize("compiled", [False, True])
def test_one_output_takes_only_its_cone(compiled):
    source = nandnet.compile("adder4", optimize=0) if compiled else "adder4"
    figure = nandnet.draw(source, output="s0", at={"a0": 1, "b0": 1, "cin": 1, "a3": 1})
    assert texts(figure, Role.NAME, Role.OUTPUT) == ["a₀", "b₀", "cin", "s₀ = 1"]
    assert len(texts(figure, Role.BIAS)) == 8


@pytest.mark.parametrize("options", [{}, {"optimize": 2}, {"view": "circuit"}])
def test_a_circuit_past_the_limit_is_refused_before_compiling(monkeypatch, options):
    monkeypatch.setattr("nandnet.drawing.story.run_stages", None)
    with pytest.raises(LimitError, match=r"(?s)at most 1,000.*--output"):
        nandnet.draw("multiplier:20", **options)


def test_a_cone_of_a_circuit_past_the_limit_draws():
    assert texts(nandnet.draw("multiplier:20", output="product[0]"), Role.NAME) == ["a₀", "b₀"]


def test_svg_has_a_title_a_description_and_its_own_paper():
    root = ElementTree.fromstring(nandnet.draw("half_adder_nand", at={"a": 1, "b": 0}).render("svg"))
    assert [title.text for title in root.iter(f"{SVG}title")] == ["sum, carry: a neural network"]
    assert "With a=1 b=0, it gives sum=1 carry=0" in root.find(f"{SVG}desc").text
    assert next(root.iter(f"{SVG}polygon")).get("fill") == "#ffffff"


@pytest.mark.parametrize("view", ["circuit", "network"])
def test_names_stay_text_in_svg_and_dot(view):
    figure = nandnet.draw(awkward_network(), view)
    from_dot = pygraphviz.AGraph(string=figure.render("dot").decode()).draw(format="svg", prog="dot")
    for svg in figure.render("svg"), from_dot:
        assert {*AWKWARD, "<y>", "<i>\\G"} <= set(svg_texts(svg))


def test_names_stay_text_in_pdf(tmp_path):
    nandnet.draw(awkward_network()).save(tmp_path / "names.pdf")
    command = [program("pdftotext"), "-enc", "UTF-8", tmp_path / "names.pdf", "-"]
    words = subprocess.run(command, capture_output=True, check=True).stdout.decode().split()
    assert {*AWKWARD[:-1], "<y>"} <= set(words)


def ink_width(image, scale, centre, half_width):
    area = [round(scale * each) for each in (centre.real - half_width, centre.imag - 7)]
    area += [round(scale * each) for each in (centre.real + half_width, centre.imag + 7)]
    columns = np.flatnonzero((np.asarray(image.convert("L").crop(area)) < 128).any(axis=0))
    return (columns[-1] - columns[0]) / scale


def test_names_have_their_own_width_in_png():
    figure = nandnet.draw(awkward_network(), "merged")
    image = Image.open(BytesIO(figure.render("png")))
    for label in (shape for shape in figure.scene.shapes if shape.role is Role.NAME):
        width = ink_width(image, image.width / figure.scene.width, label.centre, label.width / 2 + 4)
        assert width == pytest.approx(label.width, abs=6), label.text


def test_png_has_letters_and_no_warning_on_a_machine_without_fonts(tmp_path):
    (tmp_path / "fonts.conf").write_text("<fontconfig></fontconfig>")
    script = (
        "import nandnet, nandnet.drawing.painters.rendering as rendering; rendering.SYSTEM_FONTS = ();"
        "nandnet.draw('illicit = a nand b').save('bare.png')"
    )
    environment = {
        **os.environ,
        "FONTCONFIG_FILE": str(tmp_path / "fonts.conf"),
        "XDG_CACHE_HOME": str(tmp_path),
    }
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    scene, image = nandnet.draw("illicit = a nand b").scene, Image.open(tmp_path / "bare.png")
    label = next(shape for shape in scene.shapes if shape.role is Role.OUTPUT)
    width = ink_width(image, image.width / scene.width, label.centre, label.width / 2 + 5)
    assert width == pytest.approx(label.width, abs=3)  # boxes would be far wider than these letters


def test_letters_that_the_font_lacks_are_reported(caplog):
    nandnet.draw("y = größe nand 入力").render("png")
    assert "lacks 入, 力;" in caplog.text


def test_system_dot_renders_where_pygraphviz_cannot_load(monkeypatch):
    program("dot")
    figure = nandnet.draw(awkward_network())
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    assert set(AWKWARD) <= set(svg_texts(figure.render("svg")))
    width = ElementTree.fromstring(figure.render("svg")).get("width").removesuffix("pt")
    assert float(width) == pytest.approx(figure.scene.width, abs=2)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(NandnetError, match="install Graphviz"):
        figure.render("svg")


def test_a_huge_png_is_scaled_to_fit_in_memory(monkeypatch):
    monkeypatch.setattr(rendering, "MAX_PIXELS", 10_000)
    image = Image.open(BytesIO(nandnet.draw("nand").render("png")))
    assert image.width * image.height == pytest.approx(10_000, rel=0.03)


@pytest.mark.parametrize("format", ["svg", "png", "pdf", "dot"])
def test_the_same_source_gives_the_same_bytes(format):
    assert len({nandnet.draw("mux", optimize=0).render(format) for _ in range(2)}) == 1


def test_a_pdf_has_no_date():
    assert b"CreationDate" not in nandnet.draw("nand").render("pdf")


def test_states_differ_without_colour():
    def grey(colour):
        return ImageColor.getcolor(colour, "L")

    for role in Role.WIRE, Role.PARALLEL, Role.MERGED, Role.CARRIED:
        silent, firing = look(role, 0), look(role, 1)
        assert firing.width > 1.7 * silent.width and grey(firing.line) < grey(silent.line) - 60
    assert grey(look(Role.NEURON, 1).fill) < grey(look(Role.NEURON, 0).fill) - 30
    assert look(Role.MERGED, None).width > 2 * look(Role.WIRE, None).width


def test_notebooks_show_each_stage_as_it_is():
    stages = nandnet.stages("half_adder", optimize=0)
    shown = [stages.circuit, stages.nands, stages.perceptrons, stages.network]
    titles = [ElementTree.fromstring(each._repr_svg_()).find(f"{SVG}title").text for each in shown]
    subjects = [title.removeprefix("sum, carry: ") for title in titles]
    assert subjects == ["the circuit as written", "NAND gates", "perceptrons", "a neural network"]
    assert notebook_svg(nandnet.example("multiplier:16")) is None


@pytest.mark.parametrize(
    ("number", "text"),
    [("-2", "−2"), ("0.125", "0.125"), ("-4.738291", "−4.74"), ("1e20", "1e20"), ("-1e-9", "−1e−9")],
)
def test_numbers_are_short_and_keep_their_sign(number, text):
    assert typeset_number(parse_number(number)) == text


def test_subscripts_never_make_two_names_alike():
    shown = typeset_names(["x1", "a[3]", "a3", "b[10]", "22", "tab\t"])
    assert list(shown.values()) == ["x₁", "a[3]", "a3", "b₁₀", "22", "tab\\t"]


def test_drawing_shares_a_process_with_other_uses_of_its_solver(tmp_path):
    script = (
        "import highspy, nandnet; other = highspy.Highs(); other.setOptionValue('threads', 2); other.run();"
        "nandnet.draw('full_adder').save('adder.svg'); assert nandnet.single_neuron('a & b & c')"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, check=True)
    assert (tmp_path / "adder.svg").read_bytes() == nandnet.draw("full_adder").render("svg")


def test_a_threshold_figure_forgoes_one_neuron_only_for_fewer_edges():
    def size(source, **options):
        network = nandnet.draw(source, basis="threshold", **options).function
        return len(network.neurons), network.edge_count

    kept, searched = size("counter:3"), size("counter:3", optimize=1)
    assert kept == size("counter:3", optimize=0) and kept[1] < searched[1]
    assert size("full_adder") == size("full_adder", optimize=1)
