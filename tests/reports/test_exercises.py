import subprocess
from pathlib import Path

import pytest

import nandnet
from tests.support.judges import program

FORMS = ["txt", "csv", "md", "tex"]

# Each pair differs only in what is left blank.
PAIRS = [
    ("values", ["table"], "y = a & b", "y = a ^ b"),
    ("values", ["eval", "--rows", "rows.csv"], "y = a & b", "y = a ^ b"),
    ("values", ["eval", "a=1", "b=0"], "y = a & b", "y = a ^ b"),
    ("values", ["run", "--rows", "rows.csv"], "y = q & b; next q = a", "y = q | ~b; next q = ~a"),
    ("weights", ["table", "--weights"], "y = step(a + b - 1.5)", "y = step(-20*a + b/3 + 7)"),
    ("weights", ["eval", "a=1", "b=0", "--trace"], "y = step(a + b - 2)", "y = step(-20*a - b + 19)"),
]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("blank", "command", "first", "second"), PAIRS)
def test_an_exercise_gives_nothing_away(cli, form, blank, command, first, second):
    Path("rows.csv").write_text("a,b\n1,0\n1,1\n")
    texts = []
    for source in first, second:
        arguments = [command[0], f"inputs a, b; {source}", *command[1:]]
        assert cli(*arguments, "-o", f"plain.{form}").status == 0
        result = cli(*arguments, "--blank", blank, "-o", f"q.{form}")
        assert result == (0, "", f"wrote q.{form}\nwrote q-solution.{form}\n")
        exercise, solution, plain = (
            Path(f"{stem}.{form}").read_bytes() for stem in ("q", "q-solution", "plain")
        )
        assert solution == plain != exercise
        texts.append((exercise, solution))
    assert texts[0][0] == texts[1][0] and texts[0][1] != texts[1][1]


@pytest.mark.parametrize("option", ["--csv", "--markdown", "--latex", "--thresholds", "--gates"])
def test_a_blank_trace_shows_only_the_inputs_of_its_row(cli, option):
    first, second = (
        cli("eval", "half_adder", "a=1", b, "--trace", "--blank", "values", option).out
        for b in ("b=0", "b=1")
    )
    assert [pair for pair in zip(first, second, strict=True) if pair[0] != pair[1]] == [("0", "1")]


def test_the_learning_rule_keeps_what_is_given(cli):
    lines = cli("learn", "and", "--trace", "--blank", "values", "--csv").out.splitlines()
    assert lines[1] == "start,,,,,,,,,,0,0,0"
    assert lines[2:] == [f"{n},{a},{b},,,{a & b},,,,,,," for n in range(1, 7) for a in (0, 1) for b in (0, 1)]
    text = cli("learn", "and", "--trace", "--blank", "values", "--rate", "0.5", "--fire-at-zero").out
    assert "1 if z >= 0" in text and "The rate is 0.5." in text and "Converged" not in text


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("table xor --blank weights -o q.md", "no weights to leave blank"),
        ("table xor --weights --blank values", "it can leave its weights blank"),
        ("table xor --blank values -o q.json", "no JSON form"),
        ("table q-solution.csv --blank values -o q.csv", "own input"),
        ("learn and --blank values", "add --trace"),
        ("learn xor --hidden 2 --epochs 1 --trace --blank values", "no values to leave blank"),
        ("run counter:2 --ticks 2 --blank values -o q.vcd", "cannot be left blank"),
        ("run counter:2 --ticks 2 -o q.jpg", ".txt, .vcd, .png, .svg, .pdf"),
    ],
)
def test_mistakes_are_refused_and_write_nothing(cli, command, message):
    Path("q-solution.csv").write_text("a,y\n0,1\n1,0\n")
    status, out, err = cli(*command.split())
    assert (status, out, [path.name for path in Path().iterdir()]) == (2, "", ["q-solution.csv"])
    assert message in err


def test_a_notebook_keeps_columns_names_and_blanks():
    network = nandnet.compile("`<b>` = a nand b")
    for handout in network.trace(a=1, b=0), network.weight_table():
        assert handout._repr_html_().startswith("<pre") and "<b>" not in handout._repr_html_()
    assert network.truth_table().blanked("values")._repr_html_().count(">_</td>") == 4


def test_tables_fit_a_beamer_slide(cli):
    if subprocess.run([program("kpsewhich"), "beamer.cls"], capture_output=True).returncode:
        program("beamer")
    commands = [
        "eval xor_layers a=1 b=0 --trace --blank values",
        "eval full_adder a=1 b=0 cin=1 --trace --thresholds --blank weights",
        "learn and --trace --blank values",
        "table full_adder --weights --blank weights",
    ]
    frames = ""
    for number, command in enumerate(commands):
        assert cli(*command.split(), "-o", f"t{number}.tex").status == 0
        for name in f"t{number}", f"t{number}-solution":
            frames += rf"\begin{{frame}}{{A title}}\input{{{name}}}\end{{frame}}"
    Path("main.tex").write_text(rf"\documentclass{{beamer}}\begin{{document}}{frames}\end{{document}}")
    latex = [program("pdflatex"), "-halt-on-error", "-no-shell-escape", "main.tex"]
    log = subprocess.check_output(latex, stdin=subprocess.DEVNULL, timeout=60)
    assert b"Overfull" not in log and b"(8 pages" in log.replace(b"\n", b"")
