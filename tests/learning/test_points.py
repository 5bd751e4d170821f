from pathlib import Path

import numpy as np
import pytest

import nandnet
from nandnet.learning import learn
from tests.support import naive

CLEAN = "width,height,kind\n1.5,-2,0\n0.25,3,1\n-1,10.5,1\n4,0.5,0\n"


def learned_from(text, tmp_path, **options):
    (tmp_path / "points.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return learn(tmp_path / "points.csv", **options)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace(",", "  ").replace("-", "−"),
        CLEAN.replace("\n", ",,\n"),
        "Leaves, spring\nMeasured in 2024\n\n" + CLEAN + "\n,,\nSource: the garden\n",
        "# " + CLEAN,
        ',width,height,kind\n0,"1.5",-2,0.0\n1,.25,3e0,1.0\n2,-1,10.5,1.0\n3,+4,0.5,0.0\n',
        "|width|height|kind|\n|-|-|-|\n|1.5|-2|no|\n|0.25|3|yes|\n|-1|10.5|Yes|\n|4|0.5|no|\n",
    ],
)
def test_points_as_people_save_them(text, tmp_path):
    data = learned_from(text, tmp_path).data
    assert (data.inputs, data.outputs) == (("width", "height"), ("kind",))
    assert data.features.tolist() == [[1.5, -2], [0.25, 3], [-1, 10.5], [4, 0.5]]
    assert data.targets.tolist() == [[0], [1], [1], [0]]


def test_no_header_and_classes_with_names(tmp_path):
    learned = learned_from("5.1,3.5,oak\n7.0,3.2,ash\n", tmp_path)
    assert (learned.data.inputs, learned.data.targets.tolist()) == (("x1", "x2"), [[1], [0]])
    assert "The class ash is 0, and oak is 1." in str(learned)


def test_labels_in_another_column(tmp_path):
    data = learned_from("kind,size\n10,1.5\n9,2.5\n", tmp_path, outputs=["kind"]).data
    assert (data.features.tolist(), data.targets.tolist()) == ([[1.5], [2.5]], [[1], [0]])


def test_signed_labels_choose_their_convention_and_bits_make_a_proved_network(tmp_path):
    learned = learned_from("a,b,y\n0,0,-1\n0,1,-1\n1,0,-1\n1,1,+1\n", tmp_path)
    assert (learned.rule.labels, learned.rule.is_exact, bool(learned.verdict)) == ("-1/+1", True, True)
    assert naive.columns(learned.network) == {"y": "0001"}


def test_bits_with_rows_missing_still_get_the_reason(tmp_path):
    text = "a,b,c,y\n0,0,1,0\n0,1,1,1\n1,0,1,1\n1,1,1,0\n0,0,0,0\n"
    assert "can never converge" in str(learned_from(text, tmp_path))
    assert learned_from(text, tmp_path, hidden=4).verdict


def test_a_table_is_shown_in_the_files_order_without_its_dont_cares(tmp_path):
    run = learned_from("a,b,y\n1,1,-\n1,0,1\n0,1,1\n0,0,0\n", tmp_path).runs["y"]
    assert run.features.tolist() == [[1, 0], [0, 1], [0, 0]]


def test_a_table_with_several_outputs_is_read_as_the_other_commands_read_it(tmp_path):
    nandnet.example("half_adder").save(tmp_path / "adder.csv")
    assert list(learn(tmp_path / "adder.csv").runs) == ["sum", "carry"]


def test_points_that_no_line_separates_still_save(cli):
    text = "x,y\n-1.5,1\n0.5,0\n2.5,1\n"
    status, out, _ = cli("learn", "-", "--format", "csv", "-o", "line.npz", stdin=text)
    assert status == 1
    assert "--hidden 4" in out
    with np.load("line.npz") as saved:
        assert saved["weights_0"].shape == (1, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("0.25", ""), "3:1: the cell for width is empty"),
        (CLEAN.replace("1.5", ""), "2:1: the cell for width is empty"),
        (CLEAN.replace("3,1", "3,"), "3:8: the cell for kind is empty"),
        (CLEAN.replace("10.5", "tall"), "4:4: height is 'tall', which is not a finite number"),
        (CLEAN.replace("10.5", "NaN"), "4:4: height is 'NaN', which is not a finite number"),
        (CLEAN.replace("10.5", "1e999"), "not a finite number"),
        (CLEAN + "7,7,2\n", "6:5: kind is '2', a doubtful class beside 0, 1"),
        ("a,b,y\n0,0,cat\n0,1,dog\n1,0,cat\n1,1,Cat\n", "y is 'Cat', a doubtful class"),
        ("a,y\n1,birch\n2,willow\n3,willow\n4,wilow\n5,birch\n", "y is 'wilow', a doubtful class"),
        ("a,y\n1,0.5\n2,1.5\n3,2.5\n", "a doubtful class"),
        ("a,y\n1,cat\n2,dog\n3,?\n", "a doubtful class beside cat, dog"),
        ("x,y\n1.5,cat\n2.5,cat\n", "the only class"),
        (CLEAN.replace("0.25", "0,25"), "3:8: this row has 4 cells, but there are 3 columns"),
        ("x;y\n1,250;0\n300;1\n", "unclear whether commas or points"),
        ("x,x,y\n1.5,2,0\n", "two columns are called x"),
        ("a,b,y\nT,x,F\nT,F,T\nF,F,T\n", "cannot tell inputs from outputs"),
        (CLEAN.replace("1.5", "#DIV/0!"), "2:1: width is '#DIV/0!'"),
        (CLEAN.replace("1.5,-2,0", "1.5,,"), "2:5: the cell for height is empty"),
        ("just words\n", "no rows of numbers"),
        ("1.5\n2.5\n", "needs a feature and a label"),
        ("", "no rows of numbers"),
    ],
)
def test_a_bad_file_gets_a_located_message(cli, text, message):
    Path("points.csv").write_text(text)
    status, out, err = cli("learn", "points.csv")
    assert (status, out) == (2, "")
    assert message in err


def test_real_features_make_no_network(cli):
    Path("points.csv").write_text(CLEAN)
    assert "save it as .npz" in cli("learn", "points.csv", "-o", "net.json").err
    assert "own input" in cli("learn", "points.csv", "-o", "points.csv").err
