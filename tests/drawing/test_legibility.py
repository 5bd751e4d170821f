"""What a class must be able to read: names, whose weight is whose, true boxes and regular shapes."""

import random
from collections import Counter, defaultdict
from dataclasses import replace

import pytest

import nandnet
from nandnet.drawing.scene import Disc, Label, Role
from nandnet.drawing.story import story_of
from nandnet.drawing.views.tags import is_tag
from nandnet.drawing.views.tile import View
from nandnet.lessons.content import scene_of
from tests.support.figures import doubtful_weights, flaws, node_nearest_to, signals_touching, wires_by_contact
from tests.support.generate import random_network

TEN_MINTERMS = "f(a, b, c, d) = m(0, 1, 2, 5, 6, 7, 8, 9, 10, 14)"


def labels(scene, role):
    return [shape for shape in scene.shapes if isinstance(shape, Label) and shape.role is role]


def neurons(scene):
    return [shape for shape in scene.shapes if isinstance(shape, Disc) and shape.role is Role.NEURON]


@pytest.mark.parametrize(
    ("source", "options", "names"),
    [
        ("xor_layers", {}, ["either", "not_both"]),
        ("half_adder_nand", {}, ["lower", "not_both", "upper"]),
        ("comparator:2", {"optimize": 0}, ["eq₀", "lt₀", "same₁"]),
        ("adder:2", {}, ["t"]),
    ],
)
def test_each_inner_name_stands_by_its_own_node(source, options, names):
    row = dict.fromkeys(nandnet.load(source).inputs, 1)
    for figure in [*nandnet.draw(source, "all", **options), nandnet.draw(source, at=row, **options)]:
        tags = list(filter(is_tag, figure.scene.shapes))
        assert sorted(tag.text for tag in tags) == names, figure.view
        assert all(node_nearest_to(tag, figure.scene) == tag.signal for tag in tags)
        assert flaws(figure.scene) == []


@pytest.mark.parametrize("source", ["xor_layers", "comparator:2", "multiplier:2", "counter:2"])
def test_no_weight_could_belong_to_another_edge(source):
    scene = nandnet.draw(source, basis=None if source == "xor_layers" else "threshold").scene
    assert labels(scene, Role.WIRE) and doubtful_weights(scene) == flaws(scene) == []


def lesson_story(source, basis=None):
    return replace(story_of(source, None, {"basis": basis}), every_weight=True)


@pytest.mark.parametrize("basis", [None, "nor", "threshold"])
@pytest.mark.parametrize("source", ["comparator:2", "decoder:2", "multiplier:2", "counter:2", "adder:2"])
def test_a_lesson_labels_every_weight_and_no_label_is_in_doubt(source, basis):
    story = lesson_story(source, basis)
    for view in story.views:
        scene = scene_of(story, view)
        assert flaws(scene) == [], view
        assert all(node_nearest_to(tag, scene) == tag.signal for tag in filter(is_tag, scene.shapes)), view
    scene = scene_of(story, View.PERCEPTRONS)
    weights = [each for each in scene.shapes if isinstance(each, Label) and each.reader]
    assert len(weights) == story.perceptrons.edge_count
    assert doubtful_weights(scene) == []


def test_a_lesson_names_the_neurons_that_its_arithmetic_cites():
    tags = filter(is_tag, scene_of(lesson_story("full_adder"), View.NETWORK).shapes)
    assert sorted(tag.text for tag in tags) == ["differ", *(f"n{k}" for k in range(1, 7))]


@pytest.mark.parametrize("seed", range(3))
def test_no_weight_of_a_random_network_is_in_doubt(seed):
    assert doubtful_weights(nandnet.draw(random_network(seed, neurons=8)).scene) == []


def test_a_weight_between_two_edges_is_in_doubt():
    scene = nandnet.draw("y = step(3*a + 5*b - 4)").scene
    first, second = labels(scene, Role.WIRE)
    astray = first._replace(centre=(first.centre + second.centre) / 2)
    assert doubtful_weights(type(scene)(scene.width, scene.height, (*scene.shapes, astray))) == [astray]


@pytest.mark.parametrize("view", ["circuit", "network"])
def test_a_small_multiplier_is_one_picture(view):
    roles = {shape.role for shape in nandnet.draw("multiplier:2", view).scene.shapes}
    assert roles.isdisjoint([Role.CARRIED, Role.BLOCK])


def test_the_threshold_basis_has_no_boxes_and_no_more_neurons_than_it_needs():
    scene = nandnet.draw("adder:4", basis="threshold").scene
    assert len(neurons(scene)) == len(nandnet.compile("adder:4", basis="threshold").neurons)
    assert not labels(scene, Role.BLOCK)
    assert not labels(nandnet.draw("adder:2", basis="threshold", optimize=0).scene, Role.BLOCK)


def test_a_decoder_of_nors_keeps_its_shape():
    assert len({each.centre.real for each in neurons(nandnet.draw("decoder:2", basis="nor").scene)}) == 2


def test_a_decoder_keeps_its_shape_unless_a_search_is_asked_for():
    regular, searched = (nandnet.draw("decoder:2", optimize=effort).scene for effort in (None, 1))
    assert list(Counter(sorted(each.centre.real for each in neurons(regular))).values()) == [2, 4, 4]
    assert len(neurons(searched)) == 9


def sum_of_products(seed):
    rng = random.Random(seed)
    terms = ["&".join(rng.choice(("", "~")) + name for name in rng.sample("abcd", 3)) for _ in range(7)]
    return f"inputs a, b, c, d; x = {'|'.join(terms[:4])}; y = {'|'.join(terms[3:])} | d; z = a nand a"


@pytest.mark.parametrize("source", [TEN_MINTERMS, "decoder:3", *map(sum_of_products, range(2))])
def test_rails_join_what_the_source_joins(source):
    figure = nandnet.draw(source, "circuit", at=dict.fromkeys(nandnet.load(source).inputs, 1))
    assert len({name.centre.imag for name in labels(figure.scene, Role.NAME)}) == 1
    wanted = defaultdict(set)
    for signal, operands in enumerate(figure.function.sources, len(figure.function.inputs)):
        for operand in operands:
            wanted[operand].add(signal)
    assert wires_by_contact(figure.scene) == wanted
    assert flaws(figure.scene) == []


@pytest.mark.parametrize("source", ["full_adder", "adder:2"])
def test_layers_are_even_columns_about_one_axis(source):
    figure = nandnet.draw(source, layered=True)
    columns = defaultdict(list)
    for neuron in neurons(figure.scene):
        columns[neuron.centre.real].append(neuron.centre.imag)
    assert len(columns) == figure.function.depth
    assert len({sum(ys) / len(ys) for ys in columns.values()}) == 1
    assert len({(max(ys) - min(ys)) / (len(ys) - 1) for ys in columns.values() if len(ys) > 1}) == 1
    assert flaws(figure.scene) == []


def closed(source):
    return replace(story_of(source, None, {}), closes_blocks=True).scene(View.CIRCUIT)


def test_closed_boxes_are_wired_as_their_blocks_are(monkeypatch):
    monkeypatch.setattr("nandnet.drawing.layout.placement.MAX_SORTING_STEPS", 1_000_000)
    circuit, scene = story_of("multiplier:3", None, {}).circuit, closed("multiplier:3")
    assert flaws(scene) == []
    blocks = [()] * len(circuit.inputs) + [gate.block for gate in circuit.gates]
    wanted = defaultdict(set)
    for reader, operands in enumerate(circuit.sources, len(circuit.inputs)):
        for source in (each for each in operands if blocks[each] != blocks[reader]):
            wanted[blocks[reader]].add(source)
            wanted[blocks[source]].add(source)
    for signal in circuit.output_signals:
        wanted[blocks[signal]].add(signal)
    del wanted[()]
    boxes = [each for each in scene.shapes if each.role is Role.GATE and each.signal is None]
    assert sorted(sorted(signals_touching(box, scene)) for box in boxes) == sorted(
        map(sorted, wanted.values())
    )


def test_a_block_that_reads_its_own_output_through_another_gate_cannot_be_closed():
    with pytest.raises(nandnet.NandnetError, match="cannot be closed"):
        closed("def two(a, b) -> (p, q) { p = ~a; q = ~b }\nx, y = two(a, x & b)")
