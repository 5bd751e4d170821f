"""What a notebook shows, by IPython's own account."""

import html
import re
import subprocess
import sys

import pytest

import nandnet

formatters = pytest.importorskip("IPython.core.formatters")

AND, OR = "y = `<b>` & c", "y = `<b>` | c"


def shown(value):
    return formatters.DisplayFormatter().format(value)[0]


@pytest.mark.parametrize(
    ("result", "line"),
    [
        (lambda: nandnet.verify(AND, OR), "  actual    y=1"),
        (lambda: nandnet.verify(AND, OR).diagnosis, "this change makes every row right:"),
        (lambda: nandnet.simplify(AND), "inputs `<b>`, c"),
        (lambda: nandnet.single_neuron("y = `<b>` ^ c"), "Add up each kind:"),
        (lambda: nandnet.stages("half_adder"), "nands        <NandGraph: 5 gates, depth 3>"),
    ],
    ids=["verdict", "diagnosis", "simplify", "single neuron", "stages"],
)
def test_a_report_shows_as_it_prints_and_no_line_wraps(result, line):
    value = result()
    text = re.fullmatch(r'<pre style="white-space: pre;[^>]*>([^<]*)</pre>', shown(value)["text/html"])[1]
    assert html.unescape(text) == str(value)
    assert line in str(value).split("\n")


def test_marks_are_a_table_and_so_is_one_mark(tmp_path):
    (tmp_path / "ada.logic").write_text(OR)
    marks = nandnet.grade(AND, [tmp_path / "ada.logic"])
    assert shown(marks)["text/html"] == shown(marks[0])["text/html"]
    assert re.findall(r"<td.*?>(.*?)</td>", shown(marks)["text/html"])[:2] == ["ada", "wrong"]


def test_a_machine_and_a_model_show_their_figures():
    for value in nandnet.compile("counter:1"), nandnet.from_layers([([[1, 1]], [-1.5])], activation="step"):
        assert "<svg" in shown(value)["image/svg+xml"]


def test_an_error_is_its_message_alone(tmp_path):
    cell = "import nandnet; nandnet.compile('y = a & & b')"
    command = [sys.executable, "-m", "IPython", f"--ipython-dir={tmp_path}", "-c", cell]
    assert subprocess.run(command, capture_output=True, text=True).stdout.splitlines() == [
        "NandnetError: <expression>:1:7: missing operand after &",
        "  1 | y = a & & b",
        "    |       ^",
        "hint: write a name, 0 or 1 after it, or remove it",
    ]
