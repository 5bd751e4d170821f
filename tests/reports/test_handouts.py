import csv
import io
import json
import shutil
import subprocess
from pathlib import Path

import pytest

import nandnet
from nandnet import Network, Neuron
from tests.support import naive

NAMES = ("[a]", "*b_c*", "_d_", r"\input{x}", "$%#&", "<i>|~^", '=1,"2"', "`α₁--'", "&amp;")
AWKWARD = Network(NAMES[:4], NAMES[4:], (4, 0, 1, 2, 3), (Neuron(NAMES[4], 1, ((0, -2), (1, 3), (3, 1))),))
TRACE = AWKWARD.trace(dict.fromkeys(AWKWARD.inputs, 1))


def test_a_markdown_table(cli):
    assert cli("table", "half_adder", "--markdown").out == (
        "| a   | b   | sum | carry |\n"
        "| --- | --- | --- | ----- |\n"
        "| 0   | 0   | 0   | 0     |\n"
        "| 0   | 1   | 1   | 0     |\n"
        "| 1   | 0   | 1   | 0     |\n"
        "| 1   | 1   | 0   | 1     |\n"
    )


@pytest.mark.parametrize("extension", [".md", ".csv"])
def test_a_table_reads_back(extension, tmp_path):
    for function in (AWKWARD, nandnet.example("seven_segment")):
        function.save(path := tmp_path / f"table{extension}")
        back = nandnet.load(path)
        assert (back.inputs, naive.columns(back)) == (function.inputs, naive.columns(function))


def rendered_cells(markdown):
    tokens = pytest.importorskip("markdown_it").MarkdownIt("js-default", {"html": True}).parse(markdown)
    cells = [token.children for token in tokens if token.type == "inline"]
    assert {child.type for cell in cells for child in cell} == {"text"}
    return ["".join(child.content for child in cell) for cell in cells]


def test_names_stay_text_in_markdown():
    assert tuple(rendered_cells("".join(AWKWARD.truth_table().as_markdown()))[:9]) == NAMES
    assert {*NAMES, r"-2·[a] + 3·*b_c* + 1·\input{x} + 1"} <= {*rendered_cells("".join(TRACE.as_markdown()))}


def test_no_cell_of_a_csv_trace_is_a_formula():
    rows = list(csv.DictReader(io.StringIO("".join(TRACE.as_csv(thresholds=True)))))
    assert list(rows[4].values()) == [
        *("neuron", "$%#&", r"'-2*[a] + 3**b_c* + 1*\input{x}", "'-2*1 + 3*1 + 1*1"),
        *("2", "-1", "1"),
    ]
    assert rows[7]["name"] == '\'=1,"2"'


@pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs TeX and Poppler"
)
def test_latex_compiles_with_no_package_and_shows_every_row(tmp_path):
    AWKWARD.save(tmp_path / "names.tex")
    TRACE.save(tmp_path / "trace.tex")
    nandnet.example("adder4").save(tmp_path / "long.tex")
    parts = r"\input{names}\par\input{trace}\newpage\input{long}"
    (tmp_path / "main.tex").write_text(rf"\documentclass{{article}}\begin{{document}}{parts}\end{{document}}")
    for command in ("pdflatex -halt-on-error -no-shell-escape main.tex", "pdftotext -layout main.pdf"):
        subprocess.run(command.split(), cwd=tmp_path, check=True, stdin=subprocess.DEVNULL, timeout=60)
    names, _, long = (tmp_path / "main.txt").read_text().partition("\f")
    assert all(text in names for text in ("[a]", r"\input{x}", "$%#&", "<i>|", '=1,"2"', "&amp;"))
    assert sum(word in ("0", "1") for word in long.split()) >= 512 * 14


@pytest.mark.parametrize("command", ["table xor", "eval xor a=1 b=0 --trace", "eval xor --rows rows.csv"])
@pytest.mark.parametrize(("flag", "name"), [("csv", "t.csv"), ("markdown", "t.md"), ("latex", "t.tex")])
def test_a_file_holds_what_the_flag_prints(cli, command, flag, name):
    Path("rows.csv").write_text("a,b\n1,0\n")
    printed = cli(*command.split(), f"--{flag}").out
    assert cli(*command.split(), "-o", name) == (0, "", f"wrote {name}\n")
    assert Path(name).read_text(encoding="utf-8") == printed != ""


def test_one_row_and_a_trace_in_other_forms(cli):
    assert cli("eval", "half_adder", "a=1", "b=1", "--csv").out == "a,b,sum,carry\n1,1,0,1\n"
    assert json.loads(cli("eval", "nand", "a=1", "b=1", "--trace", "--json").out)["trace"][0]["total"] == -1


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("table xor --csv --latex", "choose one of --csv and --latex"),
        ("table xor --csv -o t.md", "--csv does not suit the name t.md"),
        ("table xor -o t.pdf", "the extension picks the format"),
        ("eval xor --rows rows.csv -o rows.csv", "own input"),
        ("table rows.csv -o rows.csv", "own input"),
    ],
)
def test_mistakes_are_refused(cli, command, message):
    Path("rows.csv").write_text("a,b\n1,0\n")
    status, _, err = cli(*command.split())
    assert (status, Path("rows.csv").read_text()) == (2, "a,b\n1,0\n")
    assert message in err
