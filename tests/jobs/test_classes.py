import csv
import io
import json
import os
import random
import re
import zipfile
from pathlib import Path

import pytest

import nandnet
from tests.support import classes
from tests.support.classes import GATES, PORTS, RENAMED, circ, logic, nands, write_class
from tests.support.logisim import drawing, output, part

pytestmark = pytest.mark.usefixtures("cli")  # for its empty folder


def marks_of(reference, files, **options):
    write_class("class", files.items())
    return {mark.student: mark for mark in nandnet.grade(reference, ["class"], **options)}


def statuses(reference, files, **options):
    return [mark.status for mark in marks_of(reference, files, **options).values()]


@pytest.mark.parametrize(
    ("site", "place", "rules"),
    [
        ("moodle", "class.zip", ()),
        ("moodle without folders", "class", ()),
        ("canvas", "class.zip", classes.RULES),
        ("classroom", "class", classes.RULES),
    ],
)
def test_a_class_gets_exactly_the_intended_marks(cli, site, place, rules):
    answers = {f"Zoë {at}": answer for at, answer in enumerate(classes.answers(random.Random(site)))}
    write_class(place, classes.delivered(site, {name: files for name, (files, *_) in answers.items()}))
    assert cli("grade", "full_adder", place, *rules, "-o", "marks.csv").status == 0
    assert Path("marks.csv").read_bytes().startswith(b"\xef\xbb\xbfstudent,file,status,")
    rows = csv.DictReader(io.StringIO(Path("marks.csv").read_text("utf-8-sig")))
    has_folders = site in ("moodle", "classroom")
    assert {row["student"]: row["status"] for row in rows} == {
        name: strict if rules else mark
        for name, (files, mark, strict) in answers.items()
        if files or has_folders
    }


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_a_student_reaches_nothing_outside():
    right = classes.verilog(PORTS, nands())
    uses_part = classes.verilog(PORTS, nands(), "gate")
    write_class(
        ".", [("secret.v", right), ("gate.v", classes.PART), ("class/d/", ""), ("class/e/top.v", uses_part)]
    )
    Path("class/d/top.v").symlink_to(Path("secret.v").resolve())
    Path("class/e/gate.v").symlink_to(Path("gate.v").resolve())
    files = {
        "a/top.v": '`include "inc/gate.vh"\n' + uses_part,
        "a/inc/gate.vh": classes.PART,
        "b/top.v": '`include "../a/inc/gate.vh"\n' + uses_part,
        "c/top.v": f'`include "{Path("gate.v").resolve().as_posix()}"\n' + uses_part,
    }
    marks = marks_of("full_adder", files)
    assert [mark.status for mark in marks.values()] == ["right", *["unreadable"] * 4]
    assert "outside this submission" in marks["c"].message


def test_archives_are_read_under_limits():
    write_class("own.zip", [("lab/adder.logic", GATES), ("__MACOSX/lab/._adder.logic", "\0")])
    entries = [
        ("a/own.zip", Path("own.zip").read_bytes()),
        ("b/bomb.logic", " " * 11_000_000),
        ("c/own.zip", "PK"),
    ]
    write_class("class.zip", [*entries, ("d/", ""), ("d/../../escaped.logic", GATES)])
    with zipfile.ZipFile("class.zip", "a") as archive:
        archive.writestr("e/adder.logic", GATES, zipfile.ZIP_BZIP2)
    a, b, c, d, e = nandnet.grade("full_adder", ["class.zip"])
    assert (a.status, d.status) == ("right", "missing")
    assert "10,000,000 bytes" in b.message
    assert "damaged" in c.message
    assert "compression" in e.message
    Path("cut.zip").write_text("PK")
    assert [mark.status for mark in nandnet.grade("full_adder", ["cut.zip", "own.zip"])] == [
        "unreadable",
        "right",
    ]


def test_a_part_with_the_answers_ports_is_not_the_answer():
    xor = "Or(a=a, b=b, out=o); Nand(a=a, b=b, out=n); And(a=o, b=n, out=out);"
    chip = "CHIP {} {{ IN a, b; OUT out; PARTS: {} }}".format
    files = {
        "a/Top.hdl": chip("Top", "Part(a=a, b=a, out=out);"),
        "a/Part.hdl": chip("Part", xor),
        "b/Top.hdl": chip("Top", "Part(a=a, b=b, out=out"),
        "b/Part.hdl": chip("Part", xor),
        "c/Xor.hdl": chip("Xor", xor),
        "c/Nor.hdl": chip("Nor", "Or(a=a, b=b, out=o); Not(in=o, out=out);"),
    }
    assert statuses("xor", files) == ["wrong", "unreadable", "right"]


def test_the_time_limit_covers_reading():
    slow = "".join(f"n{at + 1} = ~(n{at} & a) | b\n" for at in range(300_000))
    marks = marks_of("full_adder", {"a.logic": slow, "b.logic": GATES}, timeout=1.5, max_gates=10**7)
    assert [(mark.status, mark.score) for mark in marks.values()] == [("undecided", None), ("right", 1)]
    assert "reading" in marks["a"].message


def test_aliases_settle_a_guess_and_never_displace_a_name():
    files = {
        "a.logic": "C = a & b; S = (a | b) & ~C",
        "b.logic": "C = a ^ b; S = a & b",
        "c.logic": "outputs carry, S; carry = a ^ b; S = a & b",
    }
    guessed = marks_of("half_adder", files)
    assert [mark.status for mark in guessed.values()] == ["check", "check", "wrong"]
    assert guessed["a"].message.startswith("right if S is sum and C is carry\n")
    assert statuses("half_adder", files, alias={"sum": "S", "carry": "C"}) == ["right", "wrong", "wrong"]
    with pytest.raises(nandnet.NandnetError, match="cannot use the alias"):
        statuses("half_adder", files, alias="S=sum")


def test_wide_buses_under_other_names():
    nandnet.example("adder:8").save("adder.v")
    text = re.sub(r"\ba\b", "p", re.sub(r"\bb\b", "q", Path("adder.v").read_text()))
    [mark] = marks_of("adder:8", {"a.v": text}).values()
    assert mark.message.startswith("right if p is a and q is b\n")
    assert statuses("adder:8", {}, alias="a=p,b=q") == ["right"]


def test_unlabelled_pins_do_not_excuse_a_reversed_bus():
    files = {"a.circ": drawing(part("Pin", 0, 0, width=2), output(0, 0, width=2))}
    ports = "inputs a[1], a[0]; outputs y[1], y[0];"
    assert statuses(ports + "y[1] = a[1]; y[0] = a[0]", files) == ["right"]
    assert statuses(ports + "y[1] = a[0]; y[0] = a[1]", files) == ["check"]


def test_a_machines_ports_are_guessed_too():
    files = {"a.logic": "next s = u & ~v; outputs s", "b.logic": "next s = u & v; outputs s"}
    assert statuses("next q = b & ~a; outputs q", files) == ["check", "wrong"]


def test_only_gates_count_as_gates():
    pins = part("Pin", 60, 90), part("Pin", 60, 110), output(100, 100)
    module = "module m(input a, b, output reg y); {} endmodule".format
    files = {
        "a.logic": "y(a, b) = Σm(1, 2)",
        "b.hdl": "CHIP b { IN a, b; OUT y; PARTS: HalfAdder(a=a, b=b, sum=y); }",
        "c.circ": drawing(*pins, part("Adder", 100, 100, width=1)),
        "d.v": module("always @* y = a ^ b; // a + b\n"),
        "e.v": module("always @* y = a + b;"),
        "f.v": module("always @* case ({a, b}) 1, 2: y = 1; default: y = 0; endcase"),
    }
    pytest.importorskip("pyosys")
    marks = marks_of("xor", files, at_most=20, timeout=60)
    assert marks.pop("d").status == "right"
    assert all("right, but the exercise asks for gates" in mark.message for mark in marks.values())


def test_arithmetic_on_indices_is_no_behaviour():
    pytest.importorskip("pyosys")
    text = """`timescale 1ns/1ps
    module m #(parameter N = 1 + 1) (input [N-1:0] a, output y); /* a + b */
      wire [N:0] t; assign t[0] = 0; assign y = t[N];
      genvar i; for (i = 0; i < N; i = i + 1) begin : g xor(t[i+1], t[i], a[i]); end
    endmodule
    module bench; reg [1:0] a; m it(a, ); initial #1 a = a + 1; endmodule"""
    assert statuses("inputs a[1], a[0]; y = a[1] ^ a[0]", {"a.v": text}, only="xor", timeout=60) == ["right"]


def test_a_nand_may_have_any_width():
    files = {
        "a.v": "module m(input a, b, c, output y); nand(y, a, b, c); endmodule",
        "b.logic": "y = ~(a & b & c)",
    }
    assert statuses("~(a & b & c)", files, only=["nand"]) == ["right", "wrong"]


@pytest.mark.parametrize(("form", "right"), [("sop", "a"), ("pos", "d")])
def test_a_smallest_form(form, right):
    texts = ["ab + ac + bc", "ab + ac + a'bc", "ab + c(a + b)", "(a + b)(a + c)(b + c)", "ab + ac + bc + abc"]
    files = {f"{name}.txt": f"y = {text}" for name, text in zip("abcde", texts, strict=True)}
    marks = marks_of("a & b | a & c | b & c", files, smallest=form)
    assert [name for name, mark in marks.items() if mark.status != "wrong"] == [right]
    assert all(mark.verdict for mark in marks.values())


@pytest.mark.parametrize(("rule", "score"), [("outputs", 5), ("rows", 7.5), ("none", 0)])
def test_partial_credit(rule, score):
    files = {"a.logic": "sum = a | b; carry = a & b", "b.logic": "s = a ^ b; c = a & b", "c/": ""}
    marks = marks_of("half_adder", files, points=10, partial_credit=rule)
    assert [mark.score for mark in marks.values()] == [score, None, 0]


def test_gradescope_and_wildcards(cli):
    write_class(
        "work", [("adder.v", classes.verilog(PORTS, nands(fault=8), "gate")), ("gate.v", classes.PART)]
    )
    assert cli("grade", "full_adder", "wo*", "--points", 10, "--gradescope", "results.json").status == 0
    results = json.loads(Path("results.json").read_text())
    [test] = results["tests"]
    assert (results["score"], test["max_score"], test["status"]) == (5, 10, "failed")
    assert "cout" in test["output"]


def test_pages_keep_text_as_text_and_the_reference_secret():
    Path("reference.logic").write_text(
        "# secret\nsecret = a ^ b\nsum = secret ^ cin\ncout = a & b | cin & secret"
    )
    hostile = "<img src=x onerror=alert(1)>"
    files = {
        "a&b/adder.logic": logic(PORTS, nands(fault=8)).replace("n4", f"`{hostile}`"),
        "A B/adder.logic": f"y = {hostile}",
        "c/adder.circ": circ(RENAMED, nands(RENAMED)),
    }
    write_class("class", files.items())
    marks = nandnet.grade("reference.logic", ["class"], feedback="pages")
    pages = [page.read_text("utf-8") for page in sorted(Path("pages").iterdir())]
    assert len(pages) == 3
    assert "adder.logic:9" in pages[1]
    assert 'src="data:image/svg+xml' in pages[1]
    for text in (*pages, marks._repr_html_()):
        assert "<img src=x" not in text
        assert "secret" not in text
        assert "://" not in text
