import numpy as np
import pytest

from nandnet.learning import learn


@pytest.mark.parametrize(
    ("command", "has_plane"),
    [("and", True), ("xor --hidden 4", True), ("majority", False), ("full_adder --hidden 6", False)],
)
def test_two_inputs_get_a_boundary_and_all_get_the_errors(cli, tmp_path, command, has_plane):
    assert cli("learn", *command.split(), "--plot", "plot.svg").status == 0
    svg = (tmp_path / "plot.svg").read_text()
    assert ("boundary after" in svg) == has_plane
    assert "Errors in each epoch" in svg


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["plot.png", "plot.pdf", "plot.svg"])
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
    assert (tmp_path / "plot.svg").read_text().count('id="axes_') == 6


def test_a_notebook_shows_the_report_and_the_plot():
    shown = learn("`<b>` & a")._repr_html_()
    assert "w(&lt;b&gt;)" in shown
    assert "data:image/png;base64,iVBOR" in shown
