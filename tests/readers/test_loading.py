from pathlib import Path

import pytest

import nandnet
from nandnet import NandnetError


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("lamp.logic").write_text("on = a & b\n")
    Path("nets").mkdir()


@pytest.mark.parametrize(
    ("text", "inputs"),
    [
        ("A", "A"),
        ("x1", "x1"),
        ("AB", "A B"),
        ("xyz", "x y z"),
        ("A.B", "A B"),
        ("a.cin", "a cin"),
        ("a.b.c", "a b c"),
        ("AB.CD", "A B C D"),
        ("x1x2.x3", "x1 x2 x3"),
        ("sel.a", "a sel"),
        ("not a", "a"),
        ("a xnor b", "a b"),
        ("y = u.v", "u v"),
        ("step(a/2)", "a"),
        ("true", ""),
        ("a & b  # from lab.csv", "a b"),
    ],
)
def test_expressions(text, inputs):
    assert " ".join(nandnet.load(text).inputs) == inputs


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("lump.logic", "lamp.logic"),
        ("lamp.logc", "lamp.logic"),
        ("lamp", "lamp.logic"),
        ("half_addr", "half_adder"),
        ("half-adder", "half_adder"),
        ("Half Adder", "half_adder"),
        ("add", "adder"),
        ("rain.cold", "y = rain.cold"),
        ("sel", "nandnet examples"),
        ("c432", "nandnet examples"),
        ("CLK", "declare the inputs"),
        *(
            (name, "")
            for name in ("addr.bench", "c17.bnch", "net.jsn", "a+b.csv", "top.v", "lab.xlsx", "nets/c17")
        ),
        ("my table (2).CSV", ""),
        *((name, "") for name in (r"subs\alice", r".\alice", r"C:\Users\Ann Lee\adder", r"subs\alice.v")),
    ],
)
def test_a_mistyped_name_is_never_an_expression(text, hint):
    with pytest.raises(NandnetError, match="there is no file") as caught:
        nandnet.load(text)
    assert hint in (caught.value.hint or "")


def test_an_empty_folder_is_never_an_expression():
    with pytest.raises(NandnetError, match="the folder nets has no design"):
        nandnet.load("nets")


def test_files_built_ins_and_values():
    assert nandnet.load("lamp.logic").outputs == nandnet.load(Path("lamp.logic")).outputs == ("on",)
    circuit = nandnet.load("adder:2")
    assert len(circuit.inputs) == 4
    assert nandnet.load(circuit) is circuit


def test_a_folder_does_not_hide_a_built_in():
    Path("mux").mkdir()
    assert nandnet.load("mux").inputs == ("s", "a", "b")


def test_standard_input(cli):
    assert cli("eval", "-", "a=1", stdin="y = ~a").out == "y=0\n"
    assert cli("eval", "-", "a=1", "--format", "table", stdin="a,y\n0,1\n1,0\n").out == "y=0\n"


def test_other_types_are_refused():
    with pytest.raises(NandnetError, match="not int"):
        nandnet.load(3)
