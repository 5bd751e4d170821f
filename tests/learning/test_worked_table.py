import csv
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest


@pytest.mark.parametrize(("labels", "low"), [("0/1", 0), ("-1/+1", -1)])
def test_every_step_is_as_worked_by_hand(cli, labels, low):
    assert cli("learn", "and", "--labels", labels, "--trace", "-o", "trace.csv").status == 0
    header, start, *rows = csv.reader(Path("trace.csv").read_text(encoding="utf-8").splitlines())
    assert " ".join(header) == "epoch a b z prediction y error Δw(a) Δw(b) Δbias w(a) w(b) bias"
    assert start[-3:] == ["0", "0", "0"]
    weights, expected = [0, 0, 0], []
    for epoch, a, b in product(range(1, 7), (0, 1), (0, 1)):
        z = weights[0] * a + weights[1] * b + weights[2]
        prediction, y = 1 if z > 0 else low, 1 if a and b else low
        changes = [Fraction(y - prediction, 10) * x for x in (a, b, 1)]
        weights = [weight + change for weight, change in zip(weights, changes, strict=True)]
        expected.append([epoch, a, b, z, prediction, y, y - prediction, *changes, *weights])
    assert [[*map(Fraction, row)] for row in rows] == expected


@pytest.mark.parametrize(
    ("file", "parts"),
    [
        ("t.tex", [r"\begin{tabular}", r"$\Delta${}w(a\_1)", "$-0.1$"]),
        ("t.md", ["| Δw(a_1) |", "| -0.1 |"]),
        ("t.txt", ["error  Δw(a_1)"]),
    ],
)
def test_a_run_that_fails_is_written_too(cli, file, parts):
    assert cli("learn", "y = a_1 ^ b", "--trace", "-o", file).status == 1
    assert all(part in Path(file).read_text(encoding="utf-8") for part in parts)


def test_several_outputs_are_named(cli):
    cli("learn", "half_adder", "--trace", "-o", "t.csv")
    lines = Path("t.csv").read_text(encoding="utf-8").split()
    assert {line.split(",")[0] for line in lines} == {"output", "sum", "carry"}


def test_gradient_descent_writes_its_epochs(cli):
    cli("learn", "xor", "--hidden", 4, "--epochs", 3, "--trace", "-o", "t.csv")
    assert [line.split(",")[0] for line in Path("t.csv").read_text().split()] == ["epoch", "1", "2", "3"]


def test_without_a_trace_or_with_another_extension_the_network_is_written(cli):
    cli("learn", "and", "-o", "t.csv")
    assert Path("t.csv").read_text().startswith("a,b,y\n")
    cli("learn", "and", "--trace", "-o", "net.json")
    assert cli("verify", "and", "net.json").status == 0
