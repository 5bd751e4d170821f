"""Every figure is measured: nothing overlaps, and the wires join what the source joins."""

import random
from dataclasses import replace
from fractions import Fraction

import pytest

import nandnet
from nandnet import Network, Neuron
from nandnet.drawing.geometry import curve_through
from nandnet.drawing.layout.channels import Net, joined, route
from nandnet.drawing.scene import Disc, Label, Role, Scene, Stroke
from nandnet.drawing.story import story_of
from nandnet.drawing.views.tile import View
from nandnet.readers.examples import example_names
from tests.support.figures import flattened, flaws, wires_by_contact
from tests.support.generate import random_circuit, random_network

BUILT_INS = [name.replace(":N", ":2") for name in example_names()]
NESTED_PATHS = [(), ("u",), ("v",), ("u", "inner"), ("u", "other"), ("w", "x", "y")]


@pytest.fixture(autouse=True)
def brief_search(monkeypatch):
    """What is checked here must hold for any order, and a poor order makes the harder test."""
    monkeypatch.setattr("nandnet.drawing.layout.placement.MAX_SORTING_STEPS", 1_000_000)
    monkeypatch.setattr("nandnet.drawing.layout.placement.MAX_RIVALS", 1)
    monkeypatch.setattr("nandnet.drawing.layout.placement.POLISHING_STEPS", 20_000)


def assert_clean(source, **options):
    story = story_of(source, None, options)
    for view in story.views:
        assert flaws(story.scene(view)) == [], view
    assert flaws(story.scene(View.NETWORK, dict.fromkeys(story.source.inputs, 1))) == []
    return story


@pytest.mark.parametrize("name", BUILT_INS)
def test_built_ins_are_clean(name):
    assert_clean(name, optimize=0)


@pytest.mark.parametrize("seed", range(14))
def test_random_circuits_are_clean(seed):
    assert_clean(random_circuit(seed, gates=4 + 2 * seed), optimize=0)


@pytest.mark.parametrize("seed", range(6))
def test_random_networks_are_clean(seed):
    assert_clean(random_network(seed, neurons=8))


@pytest.mark.parametrize("seed", range(4))
def test_nested_and_tangled_blocks_are_clean(seed):
    circuit, rng = random_circuit(seed, gates=12), random.Random(seed)
    paths = [rng.choice(NESTED_PATHS) for _ in circuit.gates]
    paths = sorted(paths) if seed % 2 else paths
    gates = tuple(gate._replace(block=path) for gate, path in zip(circuit.gates, paths, strict=True))
    assert_clean(replace(circuit, gates=gates))


@pytest.mark.parametrize(
    "source",
    [
        "inputs a, b, spare; outputs p, q, r, s, t; p = 0; q = 1; r = a; s = ~b; t = s",
        "inputs a; outputs y; y = a",
        "y = 1",
        f"the_first_output_has_a_long_name = {'long_' * 20}name ^ b",
        "y = step(" + " + ".join(f"{k}.5*x{k}" for k in range(16)) + " - 20)",
    ],
    ids=["ports", "wire", "constant", "long names", "wide"],
)
def test_odd_sources_are_clean(source):
    assert_clean(source, optimize=None if "step" in source else 0)


def test_a_fully_connected_network_shows_every_weight():
    rng = random.Random(0)

    def neuron(name, sources):
        return Neuron(name, 1, tuple((source, Fraction(rng.randint(-99, 99), 10)) for source in sources))

    neurons = [*(neuron(f"h{k}", range(6)) for k in range(6)), neuron("y", range(6, 12))]
    story = assert_clean(Network(tuple("abcdef"), ("y",), (12,), tuple(neurons)))
    labels = [shape for shape in story.scene(View.NETWORK).shapes if isinstance(shape, Label)]
    shown = {
        (each.signal, each.reader): Fraction(each.text.replace("−", "-")) for each in labels if each.reader
    }
    assert shown == {(at, 6 + k): weight for k, each in enumerate(neurons) for at, weight in each.edges}


@pytest.mark.parametrize("view", [View.CIRCUIT, View.GATES, View.PERCEPTRONS, View.NETWORK])
@pytest.mark.parametrize("seed", range(4))
def test_following_the_ink_gives_the_netlist(seed, view, monkeypatch):
    monkeypatch.setattr("nandnet.drawing.views.composition.MIN_FOLDED_DEPTH", 1000)
    story = story_of(random_circuit(seed, gates=10), None, {"optimize": 0})
    function = story.circuit if view is View.CIRCUIT else story.perceptrons.to_circuit()
    first = len(function.inputs)
    wanted = {}
    for signal, gate in enumerate(function.gates, first):
        for operand in gate.operands:
            wanted.setdefault(operand, set()).add(signal)
    assert wires_by_contact(story.scene(view)) == wanted


def test_nothing_moves_from_view_to_view():
    story = story_of("comparator:2", None, {"optimize": 0})
    scenes = [story.scene(view) for view in (View.PERCEPTRONS, View.MERGED, View.NETWORK)]
    scenes.append(story.scene(View.NETWORK, dict.fromkeys(story.source.inputs, 1)))
    gates = story.scene(View.GATES)

    def centres(scene, kind, role):
        return {each.signal: each.centre for each in scene.shapes if type(each) is kind and each.role is role}

    for kind, role in (Disc, Role.NEURON), (Label, Role.NAME):
        assert all(centres(scene, kind, role) == centres(scenes[0], kind, role) != {} for scene in scenes)
    neurons, bubbles = centres(scenes[0], Disc, Role.NEURON), centres(gates, Disc, Role.GATE)
    assert {bubbles[signal] - centre for signal, centre in neurons.items()} == {24.5}
    assert len({(scene.width, scene.height) for scene in [gates, *scenes]}) == 1


@pytest.mark.parametrize(
    "source",
    ["adder4", "adder:8", "t0 = a nand b;" + ";".join(f"t{k + 1} = t{k} nand a" for k in range(40))],
    ids=["adder4", "adder:8", "chain"],
)
def test_long_circuits_are_folded_to_suit_a_slide(source):
    scene = nandnet.draw(source).scene
    assert 1 < scene.width / scene.height < 3
    assert flaws(scene) == []


def test_wires_that_swap_heights_share_no_segment():
    segments = {0: [], 1: [], 2: []}
    route([Net(0, 20, (40,)), Net(1, 40, (60,)), Net(2, 60, (20,))]).wire(10, 90, segments)
    shapes = [shape for signal, found in segments.items() for shape in joined(found, Role.WIRE, signal)]
    assert flaws(Scene(100, 100, tuple(shapes))) == []
    ends = [(line[0], line[-1]) for line in (flattened(shape.points) for shape in shapes)]
    assert ends == [(10 + 20j, 90 + 40j), (10 + 40j, 90 + 60j), (10 + 60j, 90 + 20j)]


def wire(signal, *points):
    return Stroke(curve_through(points), Role.WIRE, signal)


WEIGHT = Label(50 + 50j, "−2", 14, Role.WIRE, 0)
CIRCLE = Disc(50 + 50j, 20, Role.NEURON, 1)


@pytest.mark.parametrize(
    ("shapes", "complaint"),
    [
        ((WEIGHT, WEIGHT._replace(centre=60 + 53j)), "touches a wire Label"),
        ((WEIGHT, CIRCLE), "touches a neuron"),
        ((Label(50 + 30j, "carry", 13, Role.MARK, 1), CIRCLE), "touches a neuron"),
        ((WEIGHT, wire(2, 10 + 10j, 90 + 90j)), "touches a wire Stroke"),
        ((CIRCLE, wire(2, 10 + 35j, 90 + 35j)), "crosses node 1"),
        ((wire(1, 10 + 50j, 60 + 50j), wire(2, 50 + 50j, 90 + 50j)), "shares the segment"),
        ((CIRCLE._replace(centre=90 + 50j),), "leaves the page"),
    ],
)
def test_the_measurements_catch_each_flaw(shapes, complaint):
    assert any(complaint in flaw for flaw in flaws(Scene(100, 100, shapes)))
