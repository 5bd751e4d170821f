import numpy as np
import pytest

from nandnet.drawing.scene import Role
from nandnet.learning import learn
from nandnet.learning.plots import learning_plot
from tests.support.planes import shaded


@pytest.mark.parametrize(
    ("command", "has_plane"),
    [
        ("and", True),
        ("xor --hidden 4", True),
        ("xor --hidden 2 --smooth", True),
        ("majority", False),
        ("full_adder --hidden 6", False),
    ],
)
def test_two_inputs_get_a_boundary_and_all_get_the_errors(cli, tmp_path, command, has_plane):
    assert cli("learn", *command.split(), "--plot", "plot.svg").status == 0
    svg = (tmp_path / "plot.svg").read_text()
    assert ("How the boundary moved" in svg) == has_plane
    assert "Errors in each epoch" in svg


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["plot.png", "plot.pdf", "plot.svg", "plot.tex"])
def test_names_stay_text_and_the_bytes_repeat(name, tmp_path, monkeypatch):
    learned = learn(r"`$\bad{$` = `_a` | `<b>`")
    learned.plot(tmp_path / name)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86400")
    learned.plot(tmp_path / f"again-{name}")
    assert (tmp_path / name).read_bytes() == (tmp_path / f"again-{name}").read_bytes()


@pytest.mark.filterwarnings("error")
def test_a_run_with_no_update_and_a_constant_feature(tmp_path):
    learn((np.array([[2, 0.5], [2, 1.5]]), [0, 0])).plot(tmp_path / "plot.svg")
    assert "after 0 updates" in (tmp_path / "plot.svg").read_text()


def test_activations(cli, tmp_path):
    assert cli("activations", "--plot", "plot.svg").status == 0
    assert (tmp_path / "plot.svg").read_text().count(">derivative<") == 6
    assert cli("activations", "--plot", "dark.svg", "--theme", "dark").status == 0
    assert (tmp_path / "dark.svg").read_text() != (tmp_path / "plot.svg").read_text()


def test_a_notebook_shows_the_report_and_the_plot():
    shown = learn("`<b>` & a")._repr_html_()
    assert "w(&lt;b&gt;)" in shown
    assert "<svg" in shown
    assert "<b>" not in shown


def with_role(learned, role):
    return [shape for shape in learning_plot(learned).scene.shapes if shape.role is role]


def test_the_last_line_has_a_panel_to_itself():
    scene = learning_plot(learn("a & b", rate=1, start="1,1,-1.5")).scene
    points = np.random.default_rng(0).uniform(-0.5, 1.5, (300, 2))
    assert shaded(scene, points).tolist() == (points.sum(axis=1) > 1.5).tolist()


@pytest.mark.parametrize("options", [{}, {"hidden": 3}, {"hidden": 4, "activation": "leaky_relu"}])
def test_the_shading_is_what_was_learned(options):
    learned = learn("a | b", **options, **({"smooth": True} if options else {}))
    points = np.random.default_rng(0).uniform(-0.5, 1.5, (300, 2))
    fires = learned.layers(points)[:, 0] > 0.5
    assert 0 < fires.sum() < len(points)
    assert (shaded(learning_plot(learned).scene, points) == fires).all()


def test_many_points_are_thinned_but_an_outlier_stays():
    points = np.random.default_rng(0).uniform(0, 1, (20_000, 2))
    labels = np.zeros(len(points))
    labels[12_345] = 1
    learned = learn((points, labels), epochs=1)
    assert len(with_role(learned, Role.SILENT)) < 3000
    assert len(with_role(learned, Role.FIRING)) == 2  # with the one in the key


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("scale", [1e-100, 1e-9, 1e9, 1e100])
def test_features_of_any_size(scale):
    points = scale * np.array([[1, 7], [2, 7], [3, 7], [4, 7], [5, 7]])
    assert learning_plot(learn((points, [0, 0, 1, 1, 1]), epochs=5)).scene.width < 2000
