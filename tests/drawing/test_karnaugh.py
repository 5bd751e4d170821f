"""The maps are read as a student would: by the headings, the lines and the legend."""

import random
import re
from itertools import combinations, product

import pytest

import nandnet
from nandnet.drawing.karnaugh.squares import COLOURS
from nandnet.drawing.scene import Disc, Label, Role, Stroke
from tests.support import naive

PLAIN = str.maketrans("₀₁₂₃₄₅₆₇₈₉−·", "0123456789-*")


def shapes(picture, kind, *roles):
    return [each for each in picture.scene.shapes if isinstance(each, kind) and each.role in roles]


def squares(picture, inputs):
    """Each square's label by its row of the truth table, found from the nearest headings."""
    headings = shapes(picture, Label, Role.NAME)
    codes = [each for each in headings if each.text.isdigit()]
    sheets = [each for each in headings if "=" in each.text]
    found = {}
    for cell in shapes(picture, Label, Role.CELL):

        def nearest(labels, direction, cell=cell):
            seen = [((each.centre - cell.centre) / direction, each.text) for each in labels]
            ahead = [(abs(at.imag) > 1, abs(at), text) for at, text in seen if at.real > 0]
            return min(ahead)[2] if ahead else ""

        bits = "".join(re.findall("[01]", nearest(sheets, 1j))) + nearest(codes, -1) + nearest(codes, -1j)
        found[tuple(map(int, bits))] = cell
    assert sorted(found) == list(product((0, 1), repeat=inputs))
    return found


def encloses(stroke, point):
    xs, ys = [each.real for each in stroke.points], [each.imag for each in stroke.points]
    return min(xs) < point.real < max(xs) and min(ys) < point.imag < max(ys)


def legend(picture):
    text = "\n".join(each.text for each in shapes(picture, Label, Role.LOOP_TEXT))
    return text.replace("\n+", " +").translate(PLAIN).splitlines()


@pytest.mark.parametrize("seed", range(25))
def test_each_loop_holds_the_squares_of_its_term_and_of_its_neuron(seed):
    rng, names = random.Random(seed), "ABCDEG"[: 2 + seed % 5]
    rows = list(product((0, 1), repeat=len(names)))
    column = ["1", "X", *rng.choices("0011X", k=len(rows) - 3), "0"]
    ones, free = (",".join(str(at) for at, each in enumerate(column) if each == kind) for kind in "1X")
    picture = nandnet.draw(f"F({','.join(names)}) = Σm({ones}) + d({free})", "karnaugh")
    cells = squares(picture, len(names))
    assert [cells[row].text for row in rows] == column

    *lines, _, output = legend(picture)
    neurons = nandnet.load("\n".join([f"inputs {', '.join(names)}", *lines[1::2], output]))
    values = [dict(zip(neurons.names, naive.signal_values(neurons, row), strict=True)) for row in rows]
    assert all(wanted in ("X", str(each["F"])) for wanted, each in zip(column, values, strict=True))
    for number, term in enumerate(lines[::2], 1):
        pieces = [each for each in shapes(picture, Stroke, *COLOURS) if each.signal == number]
        literals = re.findall("([A-G])('?)", term)
        for row, value in zip(rows, values, strict=True):
            is_inside = any(encloses(piece, cells[row].centre) for piece in pieces)
            assert is_inside == all(value[name] != bool(bar) for name, bar in literals) == value[f"h{number}"]
        tags = [each for each in shapes(picture, Label, *COLOURS) if each.text == str(number)]
        assert len(tags) == len(pieces) + 1

    tags = shapes(picture, Disc, *COLOURS)
    assert all(abs(one.centre - other.centre) >= 2 * one.radius for one, other in combinations(tags, 2))
    assert all(abs(tag.centre - cell.centre) > tag.radius + 10 for tag in tags for cell in cells.values())


def test_the_four_corners_are_one_open_loop():
    pieces = shapes(nandnet.draw("F(A,B,C,D) = Σm(0,2,8,10)", "karnaugh"), Stroke, *COLOURS)
    assert [(each.signal, each.points[0] == each.points[-1]) for each in pieces] == [(1, False)] * 4


@pytest.mark.parametrize(
    ("source", "start"),
    [
        ("p = step(3*a - 2*b - 2); y = step(p + c)", ["ab'", "p = step(3*a - 2*b - 2)", "c", "an input"]),
        ("p = a nand b; q = b nand c; y = p nand q", ["ab", "p = step(-2*a - 2*b + 3), 0 in the loop"]),
        ("xor_layers", ["a'b", "h1 = step(-a + b)"]),  # an AND of neurons that are no products
        (
            "p = step(a + b - 1); q = step(b + c - 1); y = step(p + q - 1)",
            ["abc", "h1 = step(a + b + c - 2)"],
        ),
        ("inputs a, b; y = 0", ["y = 0", "y = step(0)"]),
        ("inputs a, b; y = 1", ["1", "h1 = step(1)"]),
        ("h1 = a & b", ["ab", "h2 = step(a + b - 1)"]),
    ],
)
def test_a_network_has_its_own_neurons_looped_only_where_they_are_products(source, start):
    assert legend(nandnet.draw(source, "karnaugh"))[: len(start)] == start


def test_outputs_share_a_term_and_can_be_chosen():
    source = "y = a & b | c; z = a & b"
    assert legend(nandnet.draw(source, "karnaugh"))[-1] == "z = step(h2)"
    assert legend(nandnet.draw(source, "karnaugh", output="z"))[-1] == "z = step(h1)"
    assert len(shapes(nandnet.draw("adder:4", "karnaugh", output="sum[1]"), Label, Role.CELL)) == 16


@pytest.mark.parametrize(("blank", "cells"), [("weights", 8), ("values", 0)])
def test_an_exercise_has_no_loops(blank, cells):
    exercise = nandnet.draw("majority", "karnaugh", blank=blank)
    assert len(shapes(exercise, Label, Role.CELL)) == cells
    assert not shapes(exercise, object, Role.LOOP_TEXT, *COLOURS) and legend(exercise.solution)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("parity:7", "2 to 6 inputs, not 7"),
        ("not", "2 to 6 inputs, not 1"),
        ("decoder:5", "choose some with --output"),
        ("xor --at a=1,b=0", "leave out --at"),
    ],
)
def test_refusals(cli, arguments, message):
    status, _, err = cli("draw", *arguments.split(), "--view", "karnaugh", "-o", "map.svg")
    assert status == 2 and message in err
