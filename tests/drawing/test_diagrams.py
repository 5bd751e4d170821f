"""State and timing diagrams, read back from their shapes and judged by naive machines."""

import random
from itertools import pairwise, product
from math import comb
from xml.etree import ElementTree

import pytest

import nandnet
from nandnet.drawing.scene import Disc, Label, Role, Stroke


def random_table(seed, path):
    """Some rows are missing. `z` depends on the inputs, and `m` on the state alone."""
    rng, states = random.Random(seed), "ABCDE"
    moore = {state: rng.getrandbits(1) for state in states}
    table = {
        (state, a, b): (rng.choice(states), rng.getrandbits(1), moore[state])
        for state, a, b in product(states, (0, 1), (0, 1))
        if seed % 2 or a == 0 or rng.random() < 0.7
    }
    rows = (",".join(map(str, key + value)) for key, value in table.items())
    path.write_text("\n".join(["state,a,b,next,z,m", *rows]))
    return table


def labels(figure):
    return [shape for shape in figure.scene.shapes if isinstance(shape, Label)]


def settings(text):
    return {name: int(value) for name, _, value in (s.partition("=") for s in text.split(", ")) if value}


def read_states(figure):
    """The start, each state's outputs, and (source, target, inputs, outputs) for each line on an arrow."""
    discs = [shape for shape in figure.scene.shapes if isinstance(shape, Disc)]
    inside = {
        disc: [e.text for e in labels(figure) if abs(e.centre - disc.centre) < disc.radius] for disc in discs
    }

    def state_at(point):
        return inside[min(discs, key=lambda disc: abs(disc.centre - point))][0]

    start, lines, ends = None, [], None
    for shape in figure.scene.shapes:
        if isinstance(shape, Stroke):
            ends = state_at(shape.points[0]), state_at(shape.points[-1])
        elif isinstance(shape, Disc):
            ends = None
        elif isinstance(shape, Label) and ends:
            if shape.text == "start":
                start = ends[1]
            elif shape.role is Role.NAME:
                lines.append((*ends, settings(shape.text.removeprefix("or ").removesuffix(" /")), {}))
            elif shape.role is Role.CARRIED:
                lines[-1][3].update(settings(shape.text))
    return start, {name: settings(", ".join(rest)) for name, *rest in inside.values()}, lines


def read_lanes(figure, ticks):
    """Each lane's value a quarter of the way through every tick."""
    numbers = [label.centre.real for label in labels(figure)[1 : ticks + 1]]
    times = [x - (numbers[1] - numbers[0]) / 4 for x in numbers]
    lanes, shapes = {}, figure.scene.shapes[ticks + 1 :]
    for before, shape in zip([None, *shapes], shapes, strict=False):
        if isinstance(shape, Label) and shape.centre.real < times[0]:
            lane, middle = lanes.setdefault(shape.text, []), shape.centre.imag
        elif isinstance(shape, Label):
            xs = [point.real for point in before.points]
            lane += [shape.text for time in times if min(xs) < time < max(xs)]
        elif isinstance(shape, Stroke) and not shape.is_dashed:
            lane += [int(next(p for p in shape.points if p.real > time).imag < middle) for time in times]
    return lanes


@pytest.mark.parametrize("seed", range(6))
def test_a_state_diagram_says_what_its_table_says(seed, tmp_path):
    table = random_table(seed, tmp_path / "table.csv")
    reached = {"A"}
    for _ in range(5):
        reached |= {target for (state, _, _), (target, _, _) in table.items() if state in reached}
    start, states, lines = read_states(nandnet.draw(tmp_path / "table.csv", "states"))
    assert (start, set(states)) == ("A", reached)
    for state, a, b in product(reached, (0, 1), (0, 1)):
        taken = {
            (target, (outputs | states[state])["z"], states[state]["m"])
            for source, target, inputs, outputs in lines
            if source == state and inputs.items() <= {"a": a, "b": b}.items()
        }
        assert taken == ({table[state, a, b]} if (state, a, b) in table else set())


@pytest.mark.parametrize("options", [{}, {"basis": "threshold"}])
def test_a_counter_is_a_ring_with_its_count_in_each_state(options):
    start, states, lines = read_states(nandnet.draw("counter:3", "states", **options))
    assert (start, states) == ("000", {f"{n:03b}": {"q": n} for n in range(8)})
    assert sorted((a, inputs["enable"], b) for a, b, inputs, _ in lines) == [
        (f"{n:03b}", enable, f"{(n + enable) % 8:03b}") for n in range(8) for enable in (0, 1)
    ]


@pytest.mark.parametrize("options", [{}, {"basis": "nand"}])
def test_a_timing_diagram_shows_the_run(options, tmp_path):
    table, rng = random_table(1, tmp_path / "table.csv"), random.Random(0)
    rows, state, ticks = [(rng.getrandbits(1), rng.getrandbits(1)) for _ in range(20)], "A", []
    for row in rows:
        following, *outputs = table[state, *row]
        ticks.append((1, *row, state, *outputs))
        state = following
    lanes = read_lanes(nandnet.draw(tmp_path / "table.csv", "timing", rows=rows, **options), len(rows))
    assert list(lanes) == ["clock", "a", "b", "state", "z", "m"]
    assert list(zip(*lanes.values(), strict=True)) == ticks


def test_a_bus_is_shown_once_as_numbers():
    lanes = read_lanes(nandnet.draw("counter:2", "timing", rows=[[1], [0], [1], [1], [1], [1]]), 6)
    assert lanes == {"clock": [1] * 6, "enable": [1, 0, 1, 1, 1, 1], "q": list("011230")}


@pytest.mark.parametrize("name", ["<b>&amp;<i>", "\\N\\", 'a\\"];é'])
def test_names_stay_text(name, tmp_path):
    cell = '"' + name.replace('"', '""') + '"'
    (tmp_path / "table.csv").write_text(f"state,x,next,z\nA,-,{cell},0\n{cell},-,A,1\n", encoding="utf-8")
    for view, rows in (("states", None), ("timing", [[0], [1]])):
        svg = nandnet.draw(tmp_path / "table.csv", view, rows=rows).render("svg")
        assert name in [text.text for text in ElementTree.fromstring(svg).findall(".//{*}text")]


@pytest.mark.parametrize(
    ("source", "view", "options", "message"),
    [
        ("counter:32", "states", {}, "at most 32 reachable states"),
        (f"next q = {' & '.join(f'x{n}' for n in range(11))}", "states", {}, "at most 10 inputs"),
        ("half_adder", "states", {}, "no registers"),
        ("counter:2", "states", {"at": {"enable": 1}}, "whole machine"),
        ("counter:2", "timing", {}, "needs rows"),
        ("counter:2", "timing", {"rows": []}, "at least one"),
        ("counter:2", "timing", {"rows": [[1]] * 101}, "at most 100 ticks"),
    ],
)
def test_refusals(source, view, options, message):
    with pytest.raises(nandnet.NandnetError, match=message):
        nandnet.draw(source, view, **options)


def test_many_outputs_on_an_arrow_are_a_row_of_bits():
    figure = nandnet.draw("outputs a, b, c, d; next q = q; a = x; b = ~x; c = x | q; d = x ^ q", "states")
    *texts, caption = [label.text for label in labels(figure)]
    assert texts[-4:] == ["x=0 /", "0100", "x=1 /", "1011"]
    assert caption.endswith("The bits on arrows are a, b, c, d.")


def test_many_inputs_on_an_arrow_are_a_row_of_bits():
    figure = nandnet.draw("inputs a, b, c, d; outputs y; y = q; next q = q | a & b & ~c & d", "states")
    *texts, caption = [label.text for label in labels(figure)]
    assert {"1101", "0---", "or -0--", "or --1-", "or ---0", "always"} <= set(texts)
    assert caption.endswith("The bits on arrows are a, b, c, d.")


def test_a_long_chain_of_states_doubles_back_and_keeps_its_arrows(tmp_path):
    moves = {(f"s{n}", f"s{min(n + 1, 15) if go else max(n - 2, 0)}", go) for n in range(16) for go in (0, 1)}
    rows = [f"{source},{go},{target},{go}" for source, target, go in sorted(moves)]
    (tmp_path / "table.csv").write_text("\n".join(["state,go,next,z", *rows]))
    figure = nandnet.draw(tmp_path / "table.csv", "states")
    _, _, lines = read_states(figure)
    assert {(source, target, inputs["go"]) for source, target, inputs, _ in lines} == moves
    assert len({shape.centre.real for shape in figure.scene.shapes if isinstance(shape, Disc)}) <= 10


def test_no_arrow_runs_through_the_label_of_a_loop(tmp_path):
    rows = [f"s{n},0,s{min(n + 1, 7)},0\ns{n},1,s0,{int(n == 0)}" for n in range(8)]
    (tmp_path / "table.csv").write_text("\n".join(["state,start_again,next,z", *rows]))
    figure = nandnet.draw(tmp_path / "table.csv", "states")
    texts = labels(figure)
    label = next(text for text, outputs in pairwise(texts) if outputs.text == "z=1")
    for curve in (shape.points for shape in figure.scene.shapes if isinstance(shape, Stroke)):
        for at, t in product(range(0, len(curve) - 1, 3), [step / 100 for step in range(100)]):
            point = (
                sum(comb(3, k) * t**k * (1 - t) ** (3 - k) * curve[at + k] for k in range(4)) - label.centre
            )
            assert abs(point.real) > label.width / 2 or abs(point.imag) > label.size / 2


@pytest.mark.parametrize("order", [1, -1])
def test_a_counter_counts_up_whichever_bit_is_written_first(order):
    source = "\n".join(["next Q0 = ~Q0", "next Q1 = Q1 ^ Q0"][::order])
    description = nandnet.draw(source, "states").description
    assert all(move in description for move in ("00 to 01", "01 to 10", "10 to 11", "11 to 00"))
