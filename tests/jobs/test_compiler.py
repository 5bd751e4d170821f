import json
from dataclasses import replace

import networkx
import pytest

import nandnet
from nandnet import CheckError, NandnetError
from nandnet.jobs import compiler
from nandnet.readers.examples import example_names
from tests.support import judges, naive

HALF_ADDER = "sum = a ^ b; carry = a & b"
ISCAS_85 = "c17 c432 c499 c880 c1355 c1908 c2670 c3540 c5315 c6288 c7552"
EPFL = "adder arbiter bar cavlc ctrl dec i2c int2float max multiplier priority router sin"


def weights_of(network):
    return sorted(weight for neuron in network.neurons for _, weight in neuron.edges)


@pytest.mark.parametrize("level", [None, 0, 1, 2])
def test_the_classic_half_adder(level):
    network = nandnet.compile(HALF_ADDER, optimize=level)
    assert [neuron.bias for neuron in network.neurons] == [3] * 5
    assert weights_of(network) == [-4] + [-2] * 8
    assert (network.inputs, network.outputs, network.depth) == (("a", "b"), ("sum", "carry"), 3)
    assert naive.table(network) == [[0, 0], [1, 0], [1, 0], [0, 1]]
    assert network.check.status == "equivalent"


def test_each_stage_is_a_value_that_prints():
    stages = nandnet.stages(HALF_ADDER, optimize=0)
    assert "sum = a ^ b" in str(stages.circuit)
    assert "carry = nand(n1, n1)" in str(stages.nands)
    assert "carry = step(-2*n1 - 2*n1 + 3)" in str(stages.perceptrons)
    assert "carry = step(-4*n1 + 3)" in str(stages.network)
    by_hand = nandnet.merge_parallel_edges(nandnet.nands_to_perceptrons(nandnet.lower(stages.circuit)))
    assert by_hand == stages.network


def test_nands_are_kept_gate_for_gate_unless_a_level_is_given():
    source = "outputs y; p = a nand b; twin = b nand a; idle = ~a; q = ~p; r = ~q; y = r nand twin"
    assert nandnet.compile(source).names == ("a", "b", "p", "twin", "idle", "q", "r", "y")
    assert len(nandnet.compile(source, optimize=0).neurons) == 2


def test_constants_are_a_neuron_with_no_weights_and_its_not():
    one, zero = nandnet.compile("inputs a; high = a | ~a; low = a & ~a", optimize=0).neurons
    assert (one.name, one.bias, one.edges) == ("high", 3, ())
    assert (zero.name, zero.bias, zero.edges) == ("low", 3, ((1, -4),))


def test_names_and_blocks_survive_and_never_collide():
    network = nandnet.compile("adder4", optimize=0)
    assert {"c1", "full_adder_2.differ", "cout"} <= set(network.names)
    assert {neuron.block for neuron in network.neurons} == {(f"full_adder_{k}",) for k in (1, 2, 3, 4)}
    names = nandnet.compile("n2 = n1 ^ b; n3 = n1", optimize=0).names
    assert len(set(names)) == len(names)
    assert "n3" not in names


@pytest.mark.parametrize("name", example_names())
def test_every_built_in_compiles_and_is_proved(name):
    circuit = nandnet.example(name.replace(":N", ":3"))
    network = nandnet.compile(circuit)
    assert network.check
    assert naive.table(getattr(network, "step", network)) == naive.table(getattr(circuit, "step", circuit))


def test_a_failed_check_writes_nothing(cli, monkeypatch, tmp_path):
    def spoil(network):
        first, *rest = network.neurons
        return replace(network, neurons=(first._replace(bias=5), *rest))

    monkeypatch.setattr(compiler, "merge_parallel_edges", spoil)
    with pytest.raises(CheckError):
        nandnet.compile(HALF_ADDER)
    status, _, err = cli("compile", HALF_ADDER, "-o", "net.json")
    assert status != 0
    assert "differs from its source" in err
    assert not list(tmp_path.iterdir())


def test_one_row_and_its_trace():
    network = nandnet.compile(HALF_ADDER)
    assert network(a=1, b=1) == network({"a": True}, b=1) == {"sum": 0, "carry": 1}
    trace = network.trace(a=1, b=1)
    assert [(step.total, step.value) for step in trace] == [(-1, 0), (1, 1), (1, 1), (-1, 0), (3, 1)]
    assert nandnet.compile("self & row")(self=1, row=1) == {"y": 1}


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"a": 1}, "no value was given for b"),
        ({"a": 1, "b": 2}, "b must be 0 or 1"),
        ({"a": 1, "b": "1"}, "b must be 0 or 1"),
        ({"a": 1, "b": 1, "c": 0}, "there is no input c"),
    ],
)
def test_a_bad_row_is_never_coerced(row, message):
    with pytest.raises(NandnetError, match=message):
        nandnet.compile(HALF_ADDER)(row)


def test_to_networkx():
    graph = nandnet.compile(HALF_ADDER).to_networkx()
    assert networkx.dag_longest_path_length(graph, weight=None) == 3
    assert graph.edges["n1", "carry"]["weight"] == -4
    assert graph.nodes["carry"] == {"kind": "neuron", "layer": 2, "outputs": ["carry"], "bias": 3}


@pytest.mark.parametrize("options", [{"optimize": 3}, {"basis": "xor"}, {"max_weight": 4}, {"optimise": 1}])
def test_bad_options(options):
    with pytest.raises(NandnetError):
        nandnet.compile(HALF_ADDER, **options)


@pytest.mark.parametrize(
    "file", [*(f"iscas85/{n}.bench" for n in ISCAS_85.split()), *(f"epfl/{n}.aig" for n in EPFL.split())]
)
def test_abc_agrees_with_the_saved_weights(file, corpus, cli):
    status, out, _ = cli("compile", "-O0", corpus / file, "-o", "net.json", "--json")
    assert status == 0
    assert json.loads(out)["proved"]
    assert judges.abc_finds_equivalent(corpus / file, judges.blif_from_saved_weights("net.json", "net.blif"))
