import json
from fractions import Fraction

import pytest

import nandnet
from nandnet import NandnetError, Network, Neuron
from tests.support import naive
from tests.support.generate import random_network

# Format version 1, which every later release must open.
VERSION_1 = """{"format": "nandnet", "version": 1, "inputs": ["a", "b"], "note": "more keys are allowed",
 "neurons": [{"name": "n1", "bias": 0.7, "weights": {"a": -0.5, "b": -5e-1}, "block": ["outer", "inner"]},
             {"name": "y", "bias": 3, "weights": {"n1": -4}}],
 "outputs": [{"name": "y", "source": "y"}, {"name": "copy", "source": "a"}]}"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "net.json"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_version_1_opens_whole(path, encoding):
    path.write_text(VERSION_1, encoding=encoding)
    half = Fraction(-1, 2)
    neurons = (
        Neuron("n1", Fraction(7, 10), ((0, half), (1, half)), ("outer", "inner")),
        Neuron("y", 3, ((2, -4),)),
    )
    assert nandnet.load(path) == nandnet.compile(path) == Network(("a", "b"), ("y", "copy"), (3, 0), neurons)


def test_saving_merges_edges_and_loses_nothing_else(path):
    for seed in range(50):
        network = random_network(seed)
        network.save(path)
        assert nandnet.load(path) == nandnet.merge_parallel_edges(network)


def test_any_name_survives(path):
    names = ('a"b', "\\N", "größe", "</script>", "tab\there")
    network = Network(names, names[:1], (5,), (Neuron("\n", 1, ((4, 1),), ("b\\",)),))
    network.save(path)
    assert nandnet.load(path) == network
    assert json.loads(path.read_text(encoding="utf-8"))["inputs"] == list(names)


def test_a_weight_with_no_decimal_form_keeps_its_function(path):
    third = Fraction(1, 3)
    network = Network(
        ("a", "b", "c"), ("y",), (3,), (Neuron("y", -2 * third, ((0, third), (1, third), (2, third))),)
    )
    network.save(path)
    assert naive.columns(nandnet.load(path)) == {"y": "00000001"}


def test_a_spoiled_weight_fails_verify_with_a_real_counterexample(cli, path):
    cli("compile", "half_adder", "-o", path)
    assert cli("verify", "half_adder", path).status == 0
    path.write_text(path.read_text().replace("-4", "-2"))
    status, out, _ = cli("verify", "half_adder", path, "--json")
    verdict = json.loads(out)
    assert (status, verdict["status"]) == (1, "different")
    assert nandnet.load(path)(verdict["counterexample"]) == verdict["actual"] != verdict["expected"]
    assert nandnet.example("half_adder")(verdict["counterexample"]) == verdict["expected"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 3', "format version 3"),
        ('"version": 1', '"version": true', 'needs "version"'),
        ('"nandnet"', '"other"', "not a saved network"),
        ('{"n1": -4}', '{"y": -4}', "y reads y, which is not an input or an earlier neuron"),
        ('{"n1": -4}', '{"n1": -2, "n1": -2}', '"n1" stands twice'),
        ('{"n1": -4}', '{"n1": "-4"}', "y needs a number as its weight"),
        ('{"n1": -4}', '{"n1": true}', "y needs a number as its weight"),
        ('{"n1": -4}', '{"n1": NaN}', "not a finite number"),
        ('{"n1": -4}', '{"n1": 1e999999999}', "more than 4,000 digits"),
        ('"bias": 3, ', "", "y needs a number as its bias"),
        ('"name": "n1"', '"name": "a"', "a is defined twice"),
        ('"source": "a"', '"source": "c"', "an output reads c"),
        ('"name": "copy"', '"name": "y"', "two different outputs are called y"),
        ('["a", "b"]', '["a", 2]', "every name must be text"),
        ('"more keys are allowed"', "[" * 100_000, "nested too deeply"),
    ],
    ids=lambda text: text[:20],
)
def test_a_damaged_network_is_refused_by_cause(path, old, new, message):
    path.write_text(VERSION_1.replace(old, new))
    with pytest.raises(NandnetError, match=rf"net\.json.*{message}"):
        nandnet.load(path)


def test_every_truncation_is_refused(path):
    for length in range(len(VERSION_1)):
        path.write_text(VERSION_1[:length])
        with pytest.raises(NandnetError, match=r"(?s)net\.json:\d+:\d+.*cut short|not valid JSON"):
            nandnet.load(path)
