import json
import sys
from pathlib import Path

import numpy as np
import pytest

import nandnet
from nandnet import NandnetError
from nandnet.cli.main import COMMANDS


@pytest.mark.parametrize("command", COMMANDS)
def test_help_shows_no_type_names_or_braces(cli, command):
    text = cli(command, "--help").out
    assert not any(mark in text for mark in ("<str>", "<list", "{", "[["))


def test_help_groups_the_shared_options(cli):
    text = cli("draw", "--help").out
    marks = ("draw SOURCE [OPTIONS]", "--view", "Compiling:", "--basis", "Reading a source:", "--top")
    places = [*map(text.index, marks)]
    assert places == sorted(places)


def test_a_bus_takes_a_number(cli):
    assert cli("eval", "adder:4", "a=5", "b=0b1001").out == "sum=14\n"
    assert cli("eval", "multiplier:8", "a=0xff,b=3").out == "product=765\n"
    assert cli("eval", "comparator:2", "a=2", "b[1]=0", "b[0]=1").out == "less=0 equal=0 greater=1\n"
    assert json.loads(cli("eval", "parity:3", "x=6", "--json").out)["inputs"] == {
        "x[2]": 1,
        "x[1]": 1,
        "x[0]": 0,
    }
    assert cli("draw", "adder:2", "-O0", "--at", "a=3,b=1", "-o", "sum.svg").status == 0
    assert "it gives sum[2]=1 sum[1]=0 sum[0]=0" in Path("sum.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize("value", ["16", "-1", "0101", "1010", "five", ""])
def test_a_number_that_does_not_fit_or_may_be_binary_is_refused(cli, value):
    status, _, err = cli("eval", "adder:4", f"a={value}", "b=0")
    assert status == 2
    assert "fits in 4 bits" in err


def test_a_bit_cannot_be_given_alone_and_in_its_bus(cli):
    assert "a[0] is given twice" in cli("eval", "adder:2", "a=1", "a[0]=1", "b=0").err


def test_format_is_not_mistaken_for_the_form_of_the_result(cli):
    status, out, err = cli("table", "mux", "--format", "csv")
    assert (status, out) == (2, "")
    assert "--csv" in err


def test_a_missing_extra_is_reported_before_compiling(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnx", None)
    monkeypatch.setattr("nandnet.cli.compile.run_stages", None)
    assert "needs the onnx extra" in cli("compile", "mux", "-o", "mux.onnx").err


@pytest.mark.parametrize(
    ("function", "keyword", "meant"),
    [
        ("draw", "optimise", "optimize"),
        ("lesson", "base", "basis"),
        ("learn", "epoch", "epochs"),
    ],
)
def test_an_unknown_keyword_names_the_nearest_option(function, keyword, meant):
    with pytest.raises(NandnetError, match=f"no option {keyword}\nhint: did you mean {meant}\\?"):
        getattr(nandnet, function)("and", **{keyword: 1})


def test_learn_takes_output_as_draw_does(cli):
    assert cli("learn", "half_adder", "--output", "carry", "-o", "carry.json").status == 0
    assert nandnet.verify("carry = a & b", "carry.json")
    assert nandnet.learn("seven_segment", output="b", hidden=4).verdict
    assert "did you mean carry?" in cli("learn", "half_adder", "--output", "cary").err


def test_learn_compiles_its_network_when_asked(cli):
    status, out, _ = cli("learn", "or", "--basis", "nand", "-o", "or.json")
    assert status == 0
    assert "Compiled to a network of 3 neurons" in out
    assert nandnet.load("or.json").is_nand_only
    assert nandnet.verify("or", "or.json")
    assert nandnet.learn("xor", optimize=1).verdict.status == "different"
    with pytest.raises(NandnetError, match="cannot be compiled"):
        nandnet.learn((np.array([[0.5], [2.0]]), [0, 1]), optimize=1)


@pytest.fixture
def submissions(cli):
    Path("class").mkdir()
    for name, text in {
        "ada": "y = a & b",
        "b|b": "y = a &\n& b",
        "cy": "y = p & q",
        "di": "y = r & s",
    }.items():
        Path("class", f"{name}.logic").write_text(text)


def test_marks_give_each_hint_once_and_no_file_name_twice(cli, submissions):
    out = cli("grade", "and", "class").out
    assert (out.count("--alias"), out.count("b|b.logic"), out.count("line ")) == (1, 1, 1)


@pytest.mark.parametrize(("flag", "name"), [("--csv", "m.csv"), ("--markdown", "m.md"), ("--latex", "m.tex")])
def test_marks_are_written_as_tables_are(cli, submissions, flag, name):
    tally = "2 check, 1 right, 1 unreadable"
    assert cli("grade", "and", "class", "-o", name) == (0, "", f"wrote {name}\n{tally}\n")
    assert Path(name).read_text() == cli("grade", "and", "class", flag).out
    assert "ada.logic" in Path(name).read_text()


def test_marks_never_replace_a_submission(cli, submissions):
    Path("class/ed.csv").write_text("a,b,y\n")
    assert "own input" in cli("grade", "and", "class", "-o", "class/ed.csv").err
    assert Path("class/ed.csv").read_text() == "a,b,y\n"
