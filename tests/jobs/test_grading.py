import csv
import io
import json
from pathlib import Path

import pytest

import nandnet
from nandnet.jobs.marking import exercise

SUBMISSIONS = {
    "ada.logic": "n = a nand b; sum = (a nand n) nand (b nand n); carry = ~n",
    "bob.bench": "INPUT(a)\nINPUT(b)\nOUTPUT(sum)\nOUTPUT(carry)\nsum = XOR(a, b)\ncarry = AND(a, b)\n",
    "cy.logic": "sum = a | b\ncarry = a & b",
    "dee.logic": "sum = a ^\n",
    "eve.logic": "s = a ^ b; c = a & b",
    "fay.docx": "PK",
    "gus.aag": "aag 999999999999 2 0 2 999999999997\n",
}


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "class"
    folder.mkdir()
    for name, text in SUBMISSIONS.items():
        (folder / name).write_text(text)
    return folder


@pytest.mark.parametrize("pattern", ["lab [1]/*.logic", "lab [1]\\*.logic"])
def test_wildcards_that_the_shell_left_are_expanded(cli, folder, monkeypatch, pattern):
    monkeypatch.chdir(folder.rename(folder.with_name("lab [1]")).parent)
    rows = csv.DictReader(io.StringIO(cli("grade", "half_adder", pattern, "--csv").out))
    assert [row["student"] for row in rows] == ["ada", "cy", "dee", "eve"]
    assert [mark.student for mark in nandnet.grade("half_adder", pattern)] == ["ada", "cy", "dee", "eve"]


def test_a_wildcard_that_matches_nothing_is_reported(cli):
    status, _, err = cli("grade", "half_adder", "subs\\*.logic")
    assert status == 2 and "there is no file or folder subs\\*.logic" in err


def test_every_submission_gets_a_mark(folder):
    marks = nandnet.grade("half_adder", [folder, folder / "missing.logic"])
    assert [
        (Path(mark.file).stem, mark.status, mark.gates, mark.nand_only, mark.failing_rows) for mark in marks
    ] == [
        ("ada", "right", 5, True, 0),
        ("bob", "right", 2, False, 0),
        ("cy", "wrong", 2, False, 1),
        ("dee", "unreadable", None, None, None),
        ("eve", "check", 2, False, 0),
        ("fay", "unreadable", None, None, None),
        ("gus", "unreadable", None, None, None),
        ("missing", "unreadable", None, None, None),
    ]
    assert marks[2].message == "at a=1 b=1: expected sum=0, got sum=1"
    assert "dee.logic:1:" in marks[3].message


def test_failing_rows_are_counted_past_the_inputs_that_matter(tmp_path):
    inputs = f"inputs {', '.join(f'x{k}' for k in range(70))}\n"
    (tmp_path / "late.logic").write_text(inputs + "y = x0 & x1 & x69")
    [mark] = nandnet.grade(inputs + "y = x0 & x1", [tmp_path / "late.logic"])
    assert (mark.failing_rows, mark.total_rows) == (2**67, 2**70)


def test_a_huge_file_or_a_crash_does_not_stop_the_rest(folder, monkeypatch):
    with (folder / "ada.logic").open("ab") as file:
        file.truncate(1 << 30)
    monkeypatch.setattr(exercise, "diagnose", lambda *_: 1 / 0)
    ada, bob, cy, *_ = nandnet.grade("half_adder", [folder])
    assert (ada.status, bob.status, cy.status) == ("unreadable", "right", "unreadable")
    assert "more than 10,000,000 bytes" in ada.message


def test_a_submission_cannot_borrow_a_classmates_module(tmp_path):
    (tmp_path / "helper.v").write_text("module helper(input a, b, output y); and(y, a, b); endmodule\n")
    top = "module top(input a, b, output y); helper h(a, b, y); endmodule\n"
    (tmp_path / "beside.v").write_text(top)
    (tmp_path / "includes.v").write_text('`include "helper.v"\n' + top)
    assert nandnet.verify("a & b", tmp_path / "beside.v")
    assert [mark.status for mark in nandnet.grade("a & b", [tmp_path])] == [
        "unreadable",
        "right",
        "unreadable",
    ]


def test_the_table_and_the_json(cli, folder):
    status, out, _ = cli("grade", "half_adder", "class")
    assert status == 0
    assert "fails 1 of 4 rows; at a=1 b=1: expected sum=0, got sum=1" in out
    assert out.endswith("1 check, 2 right, 3 unreadable, 1 wrong\n")
    records = json.loads(cli("grade", "half_adder", "class", "--json").out)
    assert records[2]["verdict"]["counterexample"] == {"a": 1, "b": 1}


def test_no_cell_can_become_a_formula(cli):
    names = ["=1+1.logic", "@SUM(A1).logic", "+x;=2.logic", " -3.logic"]
    for name in names:
        Path(name).write_text("y = (")
    out = cli("grade", "half_adder", *names, "--csv").out
    for delimiter in ",;":
        rows = list(csv.reader(io.StringIO(out), delimiter=delimiter))
        assert len(rows) == 5
        assert not any(cell.lstrip().startswith(("=", "+", "-", "@")) for row in rows for cell in row)


def test_a_class_may_mix_cases_text_files_and_tables(tmp_path):
    (tmp_path / "equations.txt").write_text("Sum = A xor B\nCarry = A and B\n")
    (tmp_path / "table.txt").write_text("sum = a + b\n\nsum carry a b\n0 0 0 0\n1 0 0 1\n1 0 1 0\n0 1 1 1\n")
    assert [mark.status for mark in nandnet.grade("half_adder", [tmp_path])] == ["right", "unreadable"]
    [mark] = nandnet.grade("half_adder", [tmp_path / "table.txt"], outputs=["sum", "carry"])
    assert mark.status == "right"


def test_ports_that_differ_only_by_case_stay_apart(tmp_path):
    (tmp_path / "swapped.logic").write_text("inputs a, A\ny = A & ~a")
    assert nandnet.grade("inputs a, A; y = a & ~A", [tmp_path])[0].status == "wrong"


def test_a_mistyped_folder_is_an_error(cli):
    assert cli("grade", "half_adder", "nosuch").status == 2


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("D = A ⊕ B ⊕ Bin\nBout = A'B + A'Bin + BBin", "right"),
        ("D = A xor B xor Bin\nBout = A'B + A'Bin + B Bin", "right"),
        ("Lab 3\nD = A ⊕ B\n  = A\r\n  = A ⊕ B ⊕ Bin\nBout = AB\n = A'B + A'Bin + BBin", "right"),
        ("D = A ⊕ B ⊕ Bin\n = A ⊕ B\nBout = A'B + A'Bin + BBin", "wrong"),
        ("D = A ⊕ B ⊕ Bin\nBout = A'B + A'Bin + BBin +", "unreadable"),
    ],
)
@pytest.mark.parametrize("borrow", ["Bin", "Bor"])  # only the reference says that the second is one name
def test_equations_as_students_type_them(text, status, borrow, tmp_path):
    reference = "D = A ^ B ^ Bin; Bout = ~A & B | ~A & Bin | B & Bin".replace("Bin", borrow)
    (tmp_path / "amy.txt").write_bytes(text.replace("Bin", borrow).encode())
    [mark] = nandnet.grade(reference, [tmp_path / "amy.txt"])
    assert mark.status == status, mark.message


def test_a_missing_program_costs_the_student_nothing(cli, monkeypatch):
    monkeypatch.setenv("PATH", "")
    Path("ada.vhd").write_text("entity e is port (a: in bit; y: out bit); end;")
    result = cli("grade", "y = a", "ada.vhd", "-o", "marks.json")
    assert result.err == "wrote marks.json\n1 undecided\n"
    [mark] = nandnet.grade("y = a", ["ada.vhd"])
    assert mark.score is None and "needs the program GHDL" in mark.message
