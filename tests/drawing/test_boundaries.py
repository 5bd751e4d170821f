import pickle
from itertools import combinations

import numpy as np
import pytest

import nandnet
from nandnet import NandnetError
from nandnet.drawing.scene import Disc, Label, Role, Stroke
from tests.support.planes import places, shaded

POINTS = np.random.default_rng(0).uniform(-0.5, 1.5, (600, 2))
ROWS = [(0, 0), (0, 1), (1, 0), (1, 1)]
CURVES = {
    "step": lambda z: 1.0 * (z > 0),
    "sign": np.sign,
    "relu": lambda z: np.maximum(z, 0),
    "leaky_relu": lambda z: np.maximum(z, z / 100),
    "sigmoid": lambda z: 1 / (1 + np.exp(-z)),
    "tanh": np.tanh,
}


def scene_of(source, **options):
    return nandnet.draw(source, "boundary", **options).scene


def texts(scene, role):
    return [shape.text for shape in scene.shapes if isinstance(shape, Label) and shape.role is role]


def naive(network, point):
    values = [*point]
    for neuron in network.neurons:
        values.append(neuron.bias + sum(weight * values[at] for at, weight in neuron.edges) > 0)
    return values[network.output_signals[0]]


def last_sums(layers, activation, points):
    for weights, bias in layers[:-1]:
        points = CURVES[activation](points @ np.transpose(weights) + bias)
    return (points @ np.transpose(layers[-1][0]) + layers[-1][1])[:, 0]


@pytest.mark.parametrize("basis", [None, "nor", "threshold"])
@pytest.mark.parametrize("source", ["xor", "xor_layers", "a & b", "a | ~b", "~(a ^ b)"])
def test_the_shading_is_where_the_network_fires(source, basis):
    network = nandnet.compile(source, basis=basis)
    assert shaded(scene_of(network), POINTS).tolist() == [naive(network, point) for point in POINTS]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("activation", CURVES)
def test_the_shading_is_where_the_weights_fire(activation, seed):
    random = np.random.default_rng(seed)
    layers = [[2 * random.normal(size=(n, m)), random.normal(size=n)] for m, n in [(2, 4), (4, 3), (3, 1)]]
    layers[-1][1] -= np.mean(last_sums(layers, activation, POINTS)) + 1e-3
    fires = last_sums(layers, activation, POINTS) > 0
    misses = shaded(scene_of(nandnet.from_layers(layers, activation)), POINTS) != fires
    assert misses.sum() <= (activation in ("sigmoid", "tanh"))


def test_a_relu_of_one_input_keeps_its_bend():
    layers = [([[1, 0], [0, 1]], [-0.5, -0.5]), ([[1, 1]], [-0.25])]
    scene = scene_of(nandnet.from_layers(layers, "relu"))
    assert (shaded(scene, POINTS) == (last_sums(layers, "relu", POINTS) > 0)).all()


def test_a_hole_stays_open():
    layers = [([[9, 0], [-9, 0], [0, 9], [0, -9]], [-8, 1, -8, 1]), ([[1, 1, 1, 1]], [-0.5])]
    scene = scene_of(nandnet.from_layers(layers, "sigmoid"))
    assert (shaded(scene, POINTS) != (last_sums(layers, "sigmoid", POINTS) > 0)).sum() <= 1
    assert not shaded(scene, [(0.5, 0.5)])[0]


def test_the_border_runs_only_between_firing_and_silence():
    network = nandnet.compile("xor")
    scene = scene_of(network)
    origin, corner = places(scene, [(0, 0), (1, 0)])
    borders = [each.points for each in scene.shapes if each.role is Role.BOUNDARY]
    ends = [[((at - origin) / (corner - origin)).conjugate() for at in (p[0], p[-1])] for p in borders]
    ends = [(a, b) for a, b in ends if a.real < 1.6]
    assert sum(abs(b - a) for a, b in ends) == pytest.approx(2 + 1.5 * 2**0.5)
    for a, b in ends:
        left, right = ((a + b) / 2 + (b - a) * side for side in (0.01j, -0.01j))
        assert naive(network, (left.real, left.imag)) != naive(network, (right.real, right.imag))


def test_each_arrow_points_to_its_neurons_firing_side():
    scene = scene_of("xor_layers")
    assert texts(scene, Role.LINE) == ["not_both", "either", "y"]
    arrows = [
        s.points for s in scene.shapes if isinstance(s, Stroke) and s.role is Role.LINE and not s.is_dashed
    ]
    assert [np.sign((each[-1] - each[0]).real) for each in arrows] == [-1, 1, 1]


def test_the_hidden_plane_names_rows_that_fall_together():
    scene = scene_of("xor_layers")
    assert {"01, 10", "not_both", "either"} <= set(texts(scene, Role.NAME))
    assert (shaded(scene, POINTS, panel=1) == (0.5 * POINTS.sum(axis=1) > 0.7)).all()


def test_a_row_on_a_line_does_not_fire():
    scene = scene_of("y = step(0.1*a + 0.2*b - 0.3)")
    discs = [shape.centre for shape in scene.shapes if isinstance(shape, Disc)]
    assert all(abs(disc - row) > 1 for disc in discs for row in places(scene, ROWS))
    hidden = scene_of("g = step(0.1*a + 0.2*b - 0.3); h = step(a - 0.5); y = step(g + h - 0.5)")
    assert "10, 11" in texts(hidden, Role.NAME)


@pytest.mark.parametrize("source", ["xor", "xor_layers", "half_adder", "y = a; z = b & ~b"])
def test_no_label_covers_another(source):
    for first, second in combinations([s for s in scene_of(source).shapes if isinstance(s, Label)], 2):
        apart = first.centre - second.centre
        assert abs(apart.real) > (first.width + second.width) / 2 or abs(apart.imag) > first.size


def test_output_picks_a_part_that_reads_two_inputs():
    assert texts(scene_of("x = a & b; y = b | c", output="y"), Role.NAME)[:2] == ["c", "b"]
    assert texts(scene_of("x = a & b; y = ~b", output="y"), Role.NAME)[:2] == ["b", "a"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["full_adder"], "--output"),
        (["~a"], "has 1 input"),
        (["counter:2"], "a machine"),
        (["xor", "--at", "a=1,b=0"], "leave out --at"),
        (["xor", "--output", "z"], "no output z"),
    ],
)
def test_refusals(cli, arguments, message):
    result = cli("draw", *arguments, "--view", "boundary", "-o", "plane.svg")
    assert result.status == 2
    assert message in result.err


def test_a_pickled_model_is_refused():
    model = pickle.loads(pickle.dumps(nandnet.from_layers([([[1, 1]], [-1])], "relu")))
    with pytest.raises(NandnetError, match="pickled"):
        scene_of(model)


def test_the_command_draws_weights_and_not_their_logic(cli, tmp_path):
    (tmp_path / "net.txt").write_text("W1 = [[1, 1], [1, 1]]\nb1 = [0, -1]\nW2 = [1, -2]\nb2 = 0\n")
    arguments = ["net.txt", "--hidden-activation", "relu", "--view", "boundary", "-o", "plane.svg"]
    assert cli("draw", *arguments).status == 0
    assert ">2<" in (tmp_path / "plane.svg").read_text()  # a tick that only a ReLU reaches
