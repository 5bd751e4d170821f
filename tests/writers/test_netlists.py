"""Written netlists are run by their real consumers, and read back by us."""

import re
from dataclasses import replace

import numpy as np
import pytest

import nandnet
from nandnet.ir.circuit import Gate, Kind
from nandnet.readers.examples import example_names
from tests.support import naive
from tests.support.generate import random_circuit, random_network
from tests.support.judges import abc_finds_equivalent, blif_from_saved_weights
from tests.support.netlists import icarus_outputs, yosys_to_blif

TEXT_FORMATS = [".v", ".blif", ".bench"]
FORMATS = [*TEXT_FORMATS, ".aig", ".aag"]
BUILT_INS = [name.replace(":N", ":3") for name in example_names()]


def saved(function, path):
    function.save(path)
    return path


def icarus_table(function, path, rows):
    """Joins the ports in order, with the widths that the written header gives them."""
    header = re.findall(r"(?m)^  (?:input|output) .*", path.read_text())
    connections, used = [], {"i": 0, "o": 0}
    for direction, bounds, *_ in map(str.split, header):
        left, right = map(int, bounds[1:-1].split(":")) if bounds.startswith("[") else (0, 0)
        bus, width = direction[0], abs(left - right) + 1
        connections.append(f"{bus}[{used[bus]} +: {width}]")
        used[bus] += width
    return icarus_outputs(path, path.stem, connections, rows, len(function.outputs))


def check_with_consumers(function, reference, tmp_path):
    """ABC proves the files equal to a reference that no writer made; Icarus runs the Verilog."""
    for extension in (".blif", ".bench", ".aig"):
        assert abc_finds_equivalent(reference, saved(function, tmp_path / f"net{extension}")), extension
    count = len(function.inputs)
    rows = (
        naive.all_rows(count)
        if count <= 11
        else np.random.default_rng(0).integers(0, 2, (30, count)).tolist()
    )
    expected = [naive.outputs(function, row) for row in rows]
    assert icarus_table(function, saved(function, tmp_path / "net.v"), rows) == expected


def truth_table_pla(function, path):
    rows = zip(naive.all_rows(len(function.inputs)), naive.table(function), strict=True)
    lines = "".join(f"{''.join(map(str, row))} {''.join(map(str, values))}\n" for row, values in rows)
    path.write_text(f".i {len(function.inputs)}\n.o {len(function.outputs)}\n{lines}.e\n")
    return path


def check_reads_back(function, tmp_path):
    for extension in FORMATS:
        again = nandnet.load(saved(function, tmp_path / f"again{extension}"))
        assert (again.inputs, again.outputs) == (function.inputs, function.outputs), extension
        assert nandnet.verify(function, again), extension


@pytest.mark.parametrize("name", BUILT_INS)
def test_built_ins(name, tmp_path):
    source = nandnet.example(name)
    source = source.step if isinstance(source, nandnet.Machine) else source
    network = nandnet.compile(source, optimize=0)
    check_with_consumers(network, truth_table_pla(source, tmp_path / "table.pla"), tmp_path)
    check_reads_back(network, tmp_path)


@pytest.mark.parametrize("make", [random_circuit, random_network])
@pytest.mark.parametrize("seed", range(4))
def test_any_gates_and_any_weights(make, seed, tmp_path):
    function = make(seed, outputs=8)
    check_with_consumers(function, truth_table_pla(function, tmp_path / "table.pla"), tmp_path)


@pytest.mark.parametrize("make", [random_circuit, random_network])
def test_random_functions_read_back(make, tmp_path):
    for seed in range(25):
        check_reads_back(make(seed, outputs=6), tmp_path)


@pytest.mark.parametrize(("name", "basis"), [("c432", "nand"), ("c6288", "nand"), ("c432", "threshold")])
def test_public_circuits(name, basis, corpus, tmp_path):
    path = corpus / "iscas85" / f"{name}.bench"
    network = nandnet.compile(path, optimize=0, basis=basis)
    check_with_consumers(network, path, tmp_path)
    check_reads_back(network, tmp_path)


@pytest.mark.parametrize("extension", TEXT_FORMATS)
def test_nands_read_back_gate_for_gate(extension, tmp_path):
    stages = nandnet.stages("adder4", optimize=0)
    for function in (stages.nands, stages.network):
        again = nandnet.compile(saved(function, tmp_path / f"net{extension}"))
        assert [neuron[1:3] for neuron in again.neurons] == [neuron[1:3] for neuron in stages.network.neurons]
    assert again.names == stages.network.names


AWKWARD = [
    *(
        "22",
        "1GAT(0)",
        "1GAT_0_",
        "a b",
        "a_b",
        "wire",
        "logic",
        "x<0>",
        "$true",
        "INPUT_n",
        "vdd",
        "n1",
        "é",
        "ü",
    ),
    *(
        "v[1]",
        "v[0]",
        "w[0]",
        "w[2]",
        "u[0]",
        "u",
        "#",
        "a=b",
        ".end",
        "back\\",
        "`x",
        '"',
        "//",
        "/*",
        "(*",
        ";",
    ),
]


def awkward_circuit():
    """Awkward names, and outputs that are constant, repeated, or an input under its own name or another."""
    size = len(AWKWARD)
    gates = (
        Gate(Kind.XOR, tuple(range(size)), "a b"),
        Gate(Kind.NOR, tuple(range(size - 3)), "y"),
        Gate(Kind.ZERO, (), "module"),
        Gate(Kind.ONE, ()),
        Gate(Kind.MUX, (0, 1, size + 1), "v"),
    )
    outputs = [("y", size), ("y", size), ("z z", size), ("22", 0), ("a b", 3), ("copy", 1), ("0", size + 2)]
    outputs += [("1", size + 3), ("r[0]", size + 4), ("r[1]", size + 1)]
    return nandnet.Circuit(tuple(AWKWARD), *zip(*outputs, strict=True), gates)


def test_awkward_names_and_outputs(tmp_path):
    circuit = awkward_circuit()
    plain = replace(circuit, inputs=tuple(f"i{k}" for k in range(len(AWKWARD))), outputs=tuple("ABCDEFGHIJ"))
    weights = saved(nandnet.compile(plain, optimize=0), tmp_path / "plain.json")
    check_with_consumers(circuit, blif_from_saved_weights(weights, tmp_path / "plain.blif"), tmp_path)
    check_reads_back(circuit, tmp_path)


@pytest.mark.parametrize("extension", [".v", ".blif"])
def test_yosys_reads_them(extension, tmp_path):
    network = random_network(1, outputs=6)
    theirs = yosys_to_blif(saved(network, tmp_path / f"net{extension}"), tmp_path / "theirs.blif")
    assert abc_finds_equivalent(theirs, saved(network, tmp_path / "net.aig"), by_position=False)


def test_abc_reads_the_verilog_too(tmp_path):
    network = nandnet.compile("adder:3", optimize=0)
    files = saved(network, tmp_path / "net.v"), saved(network, tmp_path / "net.aig")
    assert abc_finds_equivalent(*files, by_position=False)


def test_a_circuit_with_no_inputs(tmp_path):
    check_reads_back(nandnet.compile("y = 1; z = 0", optimize=0), tmp_path)


def test_size_is_linear_in_a_neuron_s_inputs(tmp_path):
    def size(inputs):
        neuron = nandnet.Neuron("y", -2 * inputs, tuple((k, k % 7 + 1) for k in range(inputs)))
        network = nandnet.Network(tuple(f"x{k}" for k in range(inputs)), ("y",), (inputs,), (neuron,))
        return saved(network, tmp_path / "net.bench").read_text().count("\n")

    assert size(1000) < 11 * size(100)


def test_the_half_adder_in_verilog(tmp_path):
    text = saved(nandnet.compile("half_adder", optimize=0), tmp_path / "half_adder.v").read_text()
    assert text.startswith("module half_adder (a, b, sum, carry);\n  input a;\n  input b;\n")
    assert text.count("  nand (") == 5
