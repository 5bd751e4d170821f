"""Tables as Logisim, data sheets, LaTeX and Excel save them."""

import io
import random
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import openpyxl
import pytest

import nandnet
from nandnet import Circuit, LimitError, NandnetError
from nandnet.base.files import read_file
from nandnet.ir.circuit import Gate, Kind
from nandnet.readers.rows import read_rows
from tests.support import naive

CASES = Path(__file__).parents[1] / "cases" / "refused"


@pytest.fixture
def save(tmp_path):
    def save_file(content, name="table.txt"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save_file


def words(circuit):
    """All the outputs of each row, side by side."""
    return " ".join(map("".join, zip(*naive.columns(circuit).values(), strict=True)))


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def with_sheet(xml):
    file = io.BytesIO()
    with (
        zipfile.ZipFile(CASES / "table.xlsx") as old,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            new.writestr(name, xml(old.read(name)) if "sheet1" in name else old.read(name))
    return file.getvalue()


SOME_ROWS = {"outputs": ["S"], "missing_rows_dont_care": True}
SAVED = [
    ("logisim.csv", {}, "a b", "0 1 1 1"),
    ("logisim-bus.csv", {}, "N[1] N[0] en", "00 01 00 10 00 11 00 11"),
    ("logisim-hex.txt", {}, "s", "00111111 00000110"),
    ("logisim-vector.txt", SOME_ROWS, "A[1] A[0] B[1] B[0]", f"00{' --' * 4} 10{' --' * 7} 00 -- --"),
    ("bus-cells.md", {}, "S[1] S[0]", "0001 0010 0100 1000"),
    ("enable-x.md", {"outputs": ["Y1", "Y0"]}, "E A", "00 00 01 10"),
    ("mux-symbols.md", {}, "S I0 I1", "0 0 1 1 0 1 0 1"),
    ("double-dollar.md", {}, "p q", "0 0 0 1"),
    ("tabular.tex", {}, "a b", "0 1 1 0"),
    ("table.xlsx", {}, "a", "1 0"),
    ("xor.truth", {}, "x0 x1", "0 1 1 0"),
    ("abc-extended.aig", {}, "a b cin", "00 10 10 01 10 01 01 11"),
    ("pqrs.logic", {}, "P Q R S", " ".join("0010011100110101")),
]


@pytest.mark.parametrize(("name", "options", "inputs", "expected"), SAVED)
def test_saved_files(name, options, inputs, expected):
    circuit = nandnet.load(CASES / name, **options)
    assert (" ".join(circuit.inputs), words(circuit)) == (inputs, expected)
    assert not any(note.is_doubt for note in circuit.notes)


def test_the_hint_names_outputs_that_work():
    with pytest.raises(NandnetError, match='--outputs "Y1,Y0" '):
        nandnet.load(CASES / "enable-x.md")


@pytest.mark.parametrize(
    ("text", "ports", "expected"),
    [
        ("a,y[3:0]\n0,9\n1,12", "a y[3] y[2] y[1] y[0]", "1001 1100"),
        ('a,y[4:0]\n0," 1F"\n1," 06"', "a y[4] y[3] y[2] y[1] y[0]", "11111 00110"),
        ("a,y[3:0]\n0,F\n1,x", "a y[3] y[2] y[1] y[0]", "1111 ----"),
        ("a y[4..0]\n0 0x1F\n1 5'b1x", "a y[4] y[3] y[2] y[1] y[0]", "11111 0001-"),
        ("s[1:0],y[2:0]\n0,1\n1,10\n10,100\n11,0", "s[1] s[0] y[2] y[1] y[0]", "001 010 100 000"),
        ("# vectors\na y[3]\n0 -2\n1 0o3", "a y[2] y[1] y[0]", "110 011"),
        ("a y[3]\n0 0x1\n1 0x0", "a y[2] y[1] y[0]", "001 000"),
        ("a[1] a[0] y[3]\n0 0 0\n0 1 0\n1 0 0\n1 1 1", "a[1] a[0] y[3]", "0 0 0 1"),
        ("AB,y\n00,0\n01,0\n10,1\n11,0", "A B y", "0 0 1 0"),
        ("|**S1S0**|y|\n|-|-|\n|`00`|1|\n|`01`|1|\n|`10`|0|\n|`11`|1|", "S1 S0 y", "1 1 0 1"),
        ("E A | Y\nL x | H\nH x | A'", "E A Y", "1 1 1 0"),
        ("s | Y N\n0 | D0 ~D0\n1 | D1 ~D1", "s D0 D1 Y N", "01 01 10 10 01 10 01 10"),
        (
            "s,t,y\n0,0,A\n0,1,B\n1,0,C\n1,1,D",
            "s t A B C D y",
            " ".join("".join(("0" * n + "1" * n) * (8 // n) for n in (8, 4, 2, 1))),
        ),
        (
            r"""\begin{tabular}{l} Ada Lovelace \end{tabular}
            % \begin{tabular}{cc} old & 0 \end{tabular}
            \begin{tabular}{|c|c||c|} \toprule \multicolumn{2}{c}{In} & Out \\ \cline{1-2}
            $x_{1}$ & \textbf{C\_in} & $\overline{x_1}$ \\[2pt] \hline  % the names
            F & -- & $\top$ \\ \text{T} & $\times$
              & $\bot$ \end{tabular}""",
            r"x1 C_in \overline{x1}",
            "1 1 0 0",
        ),
        (r"Blog $$\begin{array}{*{1}{c}|c} p & \neg p \\ T & F \\ F & T \end{array}$$", r"p \neg p", "1 0"),
    ],
)
def test_readings(save, text, ports, expected):
    circuit = nandnet.load(save(text))
    assert (" ".join(circuit.inputs + circuit.outputs), words(circuit)) == (ports, expected)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,y[7:0]\n0,12\n1,45", "2:3: y[7:0] is '12', which could be decimal or hexadecimal"),
        ("a,y[3:0]\n0,10\n1,11", "could be decimal or binary"),
        ("a,y[3:0]\n0,0011\n1,101", "3:3: y[3:0] is '101', which is not 4 binary digits"),
        ("a,y[3:0]\n0,1011\n1,0012", "'0012', which is no value of 4 bits"),
        ("a,y[3:0]\n0,0011\n1,d", "'d', which is no value"),
        ("a,y[3:0]\n0,0x10\n1,0x01", "could be hexadecimal, or binary"),
        ("a,y[3:0]\n0,0x1F\n1,0x2", "no value of 4 bits"),
        ("a,y[11:0]\n0,3F0\n1,0B1", "could have a prefix"),
        ("a[1..0] y\n00 0\n01\n10 1\n11 1", "3:1: this row has 1 cell"),
        ("s,y\n0,0\n1,1\n10,1\n11,0", "s cannot be '10'"),
        ("s,t,y\n00,0,0\n10,0,1", "cannot tell inputs from outputs"),
        ("e,y\n0,Z\n1,1", "y cannot be 'Z'"),
        ("e,y\n0,Q0\n1,Q1", "y cannot be 'Q0'"),
        ("e,y\n0,I0\n1,1", "y cannot be 'I0'"),
        ("e,class\n0,A\n1,B", "class cannot be 'A'"),
        ("s x y | z\n0 - - | x\n1 - - | y", "z cannot be 'y'"),
        ("a b | y\n0 a | 0\n1 - | 1", "b cannot be 'a'"),
        ("a b | y\n0 - | b\n0 1 | 0\n1 - | 0", "lines 2 and 3 conflict"),
        ("\n\\begin{tabular}{c|c}\na&y\\\\\n\\hline\n0&1\\\\\n1&2\n\\end{tabular}", ":6:"),
        (r"\begin{tabular}{cc} a&y \\ 0&1", "this table has no \\end"),
        (
            r"\begin{array}{cc}a&y\\0&1\\1&0\end{array}\begin{array}{cc}a&z\\0&1\\1&1\end{array}",
            "holds 2 tables",
        ),
        (r"\begin{tabular}{cc} a&y \\ 0&1 \\ \input{more} \end{tabular}", "input{more}"),
    ],
)
def test_what_could_be_misread_is_refused(save, text, message):
    with pytest.raises(NandnetError, match=re.escape(message)):
        nandnet.load(save(text))


def test_letters_with_no_columns_are_a_doubt(save):
    assert [note.is_doubt for note in nandnet.load(save("s,y\n0,A\n1,B")).notes] == [True]


@pytest.mark.parametrize("seed", range(30))
def test_our_own_latex_reads_back(tmp_path, seed):
    draw = random.Random(seed)
    marks = r"""ab #$%&_{}[]*-,!?\~^<>|`'";αΩ₁é"""
    names = tuple(f"{draw.choice(marks).strip()}n{''.join(draw.sample(marks, 3))}{at}" for at in range(7))
    circuit = Circuit(names[:6], names[6:], (6,), (Gate(Kind.MUX, tuple(draw.sample(range(6), 3))),))
    circuit.truth_table().save(tmp_path / "table.tex")
    read = nandnet.load(tmp_path / "table.tex")
    assert (read.inputs, naive.columns(read)) == (circuit.inputs, naive.columns(circuit))


def test_a_workbook_as_people_lay_it_out(save):
    rows = [
        ["Lab 1, part 2"],
        [],
        [None, "carry in", "y", "Notes"],
        [None, False, 1.0],
        [None, True, "x", "a;\nb"],
    ]
    circuit = nandnet.load(save(workbook(cover=[["Ada"]], table=rows), "a.xlsx"))
    assert (circuit.inputs, naive.columns(circuit)) == (("carry in",), {"y": "1-"})


def test_a_workbook_shows_leading_zeros(save):
    book = openpyxl.load_workbook(io.BytesIO(workbook(table=[["a", "y"], [0, 1], [1, 10]])))
    for cell in book["table"]["B"]:
        cell.number_format = "00"
    book.save(path := save("", "a.xlsx"))
    assert words(nandnet.load(path)) == "01 10"


def test_top_chooses_among_sheets(save):
    path = save(workbook(wire=[["a", "y"], [0, 0], [1, 1]], bad=[["a", "y"], [0, 1], [1, "=1-A3"]]), "a.xlsx")
    with pytest.raises(NandnetError, match="--top: wire, bad"):
        nandnet.load(path)
    with pytest.raises(
        NandnetError, match=r"a\.xlsx:3:3: y has no value"
    ):  # the formula was never worked out
        nandnet.load(path, top="bad")
    assert words(nandnet.load(path, top="wire")) == "0 1"


@pytest.mark.parametrize(
    "added",
    [b'<row r="99999999999"/>', b'<row r="999"><c r="XFD999"><v>1</v></c></row>', b" " * 26_000_000],
    ids=["tall", "wide", "packed"],
)
def test_a_workbook_has_limits(save, added):
    with pytest.raises(LimitError):
        nandnet.load(
            save(with_sheet(lambda xml: xml.replace(b"</sheetData>", added + b"</sheetData>")), "a.xlsx")
        )


def test_an_entity_reaches_no_file(save):
    start = f'<!DOCTYPE w [<!ENTITY e SYSTEM "{save("private").as_uri()}">]>'.encode()
    with pytest.raises(NandnetError) as raised:
        nandnet.load(save(with_sheet(lambda xml: start + xml.replace(b">y<", b">&e;<")), "a.xlsx"))
    assert "private" not in str(raised.value)


def test_states_rows_and_points_come_in_every_kind_of_sheet(save):
    def kinds(text):
        rows = [line.split(",") for line in text.split()]
        body = r" \\ ".join(map(" & ".join, rows))
        columns = "cc|" + "c" * (len(rows[0]) - 2)
        return save(workbook(s=rows), "a.xlsx"), save(
            rf"\begin{{tabular}}{{{columns}}}{body}\end{{tabular}}", "a.tex"
        )

    for path in (CASES / "states.csv", *kinds((CASES / "states.csv").read_text())):
        machine = nandnet.load(path)
        assert (machine.inputs, machine.outputs) == (("x",), ("z",))
        assert machine.run([[1], [0], [1], [0], [1], [1]]).ravel().tolist() == [0, 0, 1, 0, 1, 0]
    for path in kinds("b,a,y 0,1,0"):
        assert read_rows(read_file(path), ["a", "b"]).tolist() == [[1, 0]]
    for path in kinds("u,v,y 0.5,2,cat 1.5,-3,dog"):
        assert nandnet.learn(path).data.features.tolist() == [[0.5, 2], [1.5, -3]]


def test_points_with_any_blanks_and_extension():
    learned = nandnet.learn(CASES / "points.dat")
    assert learned.data.features.shape == (4, 2)
    assert learned.predictions.ravel().tolist() == [1, 0, 1, 0]


def test_each_of_several_classes_has_an_output(save):
    data = nandnet.learn(CASES / "three-classes.csv", epochs=1).data
    assert (data.outputs, data.targets.argmax(axis=1).tolist()) == (("blue", "green", "red"), [2, 2, 1, 1, 0])
    assert nandnet.learn(save("1.5,1\n2.5,2\n3.5,3", "wine.data"), epochs=1).data.outputs == (
        "y_1",
        "y_2",
        "y_3",
    )


@pytest.mark.skipif(not shutil.which("berkeley-abc"), reason="needs ABC")
def test_a_truth_file_is_what_abc_reads(save, tmp_path):
    draw = random.Random(1)
    path = save("".join(f"{draw.getrandbits(128):0128b}\r\n" for _ in range(3)), "f.truth")
    nandnet.load(path).save(tmp_path / "ours.blif")
    save(path.read_text(), "plain.truth")
    script = "read_truth -xf plain.truth; strash; write abc.aig; cec -n abc.aig ours.blif"
    said = subprocess.run(["berkeley-abc", "-c", script], cwd=tmp_path, capture_output=True, text=True).stdout
    assert "Networks are equivalent" in said


@pytest.mark.parametrize(
    ("text", "message"), [("0110\n01", "2:1: this line has 2"), ("011", "3 bits"), ("01 10", "1:3")]
)
def test_a_bad_truth_file(save, text, message):
    with pytest.raises(NandnetError, match=message):
        nandnet.load(save(text, "f.truth"))


@pytest.mark.parametrize(
    ("name", "what"),
    [("a.dig", "Digital"), ("a.cv", "CircuitVerse"), ("a.PDF", "PDF"), ("a.ods", "spreadsheet")],
)
def test_a_format_that_is_not_read_is_named(save, name, what):
    with pytest.raises(NandnetError, match=f"{what}.*does not read\nhint: "):
        nandnet.load(save("0 1\n1 0\n", name))


def damaged(data, draw):
    pieces = [
        b"",
        b"\n",
        b",",
        b"|",
        b'"',
        b"&",
        b"\\\\",
        b"{",
        b"}",
        b"[3]",
        b"[2:0]",
        b"0x",
        b"-",
        b"I0",
        b"\xff",
        b"9",
    ]
    for _ in range(draw.randint(1, 3)):
        at, start = draw.randrange(len(data) + 1), draw.randrange(len(data) + 1)
        data = (
            data[:at]
            + draw.choice([*pieces, data[start : start + 9]])
            + data[at + draw.choice([0, 0, 1, 5]) :]
        )
    return data


@pytest.mark.parametrize(("name", "options"), [case[:2] for case in SAVED])
def test_damage_gives_a_circuit_or_a_message(save, name, options, rounds=40):
    draw = random.Random(name)
    for _ in range(rounds):
        data = damaged((CASES / name).read_bytes(), draw)
        if name.endswith(".xlsx") and draw.random() < 0.7:
            data = with_sheet(lambda xml: damaged(xml, draw))
        try:
            assert isinstance(nandnet.load(save(data, name), **options), Circuit | nandnet.Machine)
        except NandnetError as error:
            assert name in str(error)
