import subprocess
from fractions import Fraction

import networkx
import numpy as np
import pygraphviz
import pytest

import nandnet
from nandnet import Network, Neuron
from nandnet.drawing.dot import SPREAD
from nandnet.drawing.scene import Role
from tests.support import naive
from tests.support.judges import program


def graph_of(source, view="network", **options):
    return pygraphviz.AGraph(string=nandnet.draw(source, view, **options).render("dot").decode())


@pytest.mark.parametrize("view", ["perceptrons", "merged", "network"])
@pytest.mark.parametrize(
    "source",
    ["half_adder", "adder:2", "weekend", "xor_layers", "y = a; z = a; k = 1; w = step(0.7*a - b + 0.1)"],
)
def test_the_graph_alone_computes_the_function(source, view):
    graph, circuit = graph_of(source, view), nandnet.load(source)
    order = [*networkx.topological_sort(networkx.nx_agraph.from_agraph(graph))]
    for row in naive.all_rows(len(circuit.inputs)):
        given, values, outputs = dict(zip(circuit.inputs, row, strict=True)), {}, {}
        for node in map(graph.get_node, order):
            if node.attr["kind"] == "input":
                values[node] = given[node]
            else:
                terms = (Fraction(edge.attr["label"]) * values[edge[0]] for edge in graph.in_edges(node))
                values[node] = int(sum(terms) + Fraction(node.attr["bias"]) > 0)
            outputs |= dict.fromkeys(filter(None, (node.attr["outputs"] or "").split(", ")), values[node])
        assert outputs == dict(zip(circuit.outputs, naive.outputs(circuit, row), strict=True))


def test_each_view_of_the_half_adder():
    def labels(items):
        return sorted((each.attr["label"] or "").partition("\\n")[0] for each in items)

    apart, merged, gates = (graph_of("half_adder_nand", view) for view in ("perceptrons", "merged", "gates"))
    assert labels(apart.edges()) == ["-2"] * 10
    assert labels(merged.edges()) == ["-2"] * 8 + ["-4"]
    assert labels(merged.nodes()) == ["3"] * 5 + ["a", "b"]
    assert labels(gates.nodes()) == ["NAND"] * 5 + ["a", "b"]
    circuit = graph_of("y = s ? a & b : c", "circuit")
    assert labels(circuit.nodes()) == ["AND", "MUX", "a", "b", "c", "s"]
    assert circuit.get_edge("c", "y").attr["label"] == "if 0"


def test_neurons_are_arranged_as_in_the_figure():
    scene, graph = nandnet.draw("full_adder").scene, graph_of("full_adder")
    centres = [shape.centre for shape in scene.shapes if shape.role is Role.NEURON]
    positions = [node.attr["pos"] for node in graph.nodes() if node.attr["kind"] == "neuron"]
    wanted = sorted((SPREAD * at.real, SPREAD * (scene.height - at.imag)) for at in centres)
    assert np.allclose(sorted(tuple(map(int, each.split(","))) for each in positions), wanted, atol=0.5)


def test_names_that_look_alike_or_like_dot_stay_apart():
    names = ("a:b", "a_b", "node", "<x>", "end\\")
    network = Network(names, ("y",), (5,), (Neuron("edge", 1, tuple((at, at + 1) for at in range(5))),))
    graph = graph_of(network)
    assert (len(graph.nodes()), len(graph.in_edges("edge"))) == (6, 5)


@pytest.mark.parametrize("command", [["dot"], ["neato", "-n2"]])
@pytest.mark.parametrize("view", ["circuit", "network"])
def test_graphviz_renders_blocks_without_a_warning(command, view):
    source = nandnet.draw("adder4", view).render("dot")
    done = subprocess.run([program(command[0]), *command[1:], "-Tsvg"], input=source, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert source.count(b"subgraph cluster") >= 4


@pytest.mark.parametrize("source", ["adder4", "seven_segment", "inputs a, b, idle; y = a; k = 0; z = a & b"])
@pytest.mark.parametrize("view", ["circuit", "gates", "merged"])
def test_every_node_has_a_position(source, view):
    graph = graph_of(source, view, optimize=0)
    assert all(node.attr["pos"] for node in graph.nodes())
