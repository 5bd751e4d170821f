"""Small inputs that invite a false verdict or a silent misreading, through the command line."""

import csv
import io
import json
import shlex
import shutil
from pathlib import Path

import pytest

CASES = Path(__file__).parent / "cases" / "wrong"


@pytest.fixture
def run(cli):
    shutil.copytree(CASES, ".", dirs_exist_ok=True)

    def run_line(line):
        behavioural = (
            "readmem",
            "sens",
            "order",
            "funcglob",
            "uniq2",
            "div-zero",
            "x-line",
            "asc",
            "desc",
            "two",
        )
        if any(f"{name}.v" in line for name in behavioural):
            pytest.importorskip("pyosys")
        return cli(*shlex.split(line))

    return run_line


@pytest.mark.parametrize(
    ("line", "marks"),
    [
        ("half_adder swapped.v", ["check"]),
        ("half_adder swapped.v --by-position", ["wrong"]),
        ("half_adder dead.logic", ["wrong"]),
        ("half_adder dead.logic --by-position", ["wrong"]),
        ("full_adder positions --by-position", ["right", "wrong"]),
        ("half_adder notes.v", ["wrong"]),
        ("half_adder two.v", ["check"]),
        ("half_adder two.v --top ha", ["wrong"]),
        ("half_adder sens.v", ["check"]),
        ("desc.v asc.v", ["right"]),
    ],
)
def test_marks(run, line, marks):
    assert [row["status"] for row in json.loads(run(f"grade {line} --json").out)] == marks


def test_a_submission_reads_no_other_file(run):
    text = Path("readmem.v").read_text().replace("FULL PATH OF sol.mem", Path("sol.mem").resolve().as_posix())
    Path("readmem.v").write_text(text)
    [mark] = json.loads(run("grade half_adder readmem.v --json").out)
    assert mark["status"] == "unreadable"


def test_a_note_stays_with_its_file(run, caplog):
    [as_json] = json.loads(run("grade half_adder two.v --json").out)
    [as_csv] = csv.DictReader(io.StringIO(run("grade half_adder two.v --csv").out))
    assert "spare" in as_json["notes"][0]
    assert "spare" in as_csv["notes"]
    assert "spare" in run("grade half_adder two.v").out
    assert not caplog.records


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ('verify "y = a & b" lone.logic', 0),
        ('verify "y = a & b" "y = a nand b; z = ~y"', 1),
        ('verify "y = a nand b; z = ~y" "y = a & b"', 2),
        ('verify "p ∧ T" p', 2),
        ('verify "Q ^ T" "Q\' T + Q T\'"', 0),
    ],
)
def test_verdicts(run, line, status):
    assert run(line).status == status


@pytest.mark.parametrize(("file", "signal"), [("sens.v", "b"), ("order.v", "t"), ("funcglob.v", "b")])
def test_code_that_simulates_otherwise_is_named(run, caplog, file, signal):
    assert run(f"compile {file}").status == 0
    [warning] = caplog.messages
    assert warning.startswith(f"warning: {file}:")
    assert signal in warning.replace(",", " ").split()


@pytest.mark.parametrize(
    ("file", "column"), [("div-zero.v", "-0-1"), ("x-line.v", "-011"), ("macro.v", "0001")]
)
def test_tables(run, file, column):
    assert "".join(line[-1] for line in run(f"table {file}").out.splitlines()[1:]) == column


@pytest.mark.parametrize(
    ("line", "answer"),
    [("uniq2.v a=3", "y=1"), ("wide-port.v a=0", "y[3]=1 y[2]=1 y[1]=1 y[0]=1"), ("asc.v a=1", "y=2 big=0")],
)
def test_rows(run, line, answer):
    assert run(f"eval {line}").out == answer + "\n"


@pytest.mark.parametrize("line", ["partial.csv --missing-rows-dont-care", "dcin3.csv"])
def test_doubtful_columns_are_not_guessed(run, line):
    status, _, err = run(f"table {line}")
    assert status == 2
    assert "--outputs" in err
