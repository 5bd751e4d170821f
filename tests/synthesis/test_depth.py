"""Depth, layers, wide NANDs and NORs."""

import random

import pytest

import nandnet
from nandnet import NandnetError
from nandnet.ir.objective import FREE_NEURONS, GROWTH
from nandnet.passes.duality import dual
from nandnet.synthesis import search
from nandnet.synthesis.annealer.run import Phase, anneal
from nandnet.synthesis.balancing import balanced_once, widened
from nandnet.synthesis.graph import Graph
from nandnet.synthesis.plans import Planner
from tests.support import naive
from tests.support.generate import random_circuit, random_network

TEXTBOOK = "ABC + A'BD + CD'"


@pytest.fixture
def brief(monkeypatch):
    monkeypatch.setitem(search.BUDGETS, 1, search.BUDGETS[1]._replace(per_gate=2e5))


def numbers(neuron):
    return (*(weight for _, weight in neuron.edges), neuron.bias)


def gate_numbers(basis, fanin):
    """The weights and the bias of each neuron that the basis has."""
    if basis == "nor":
        return {(*[-2] * pins, 1) for pins in range(fanin + 1)}
    return {(3,), (-4, 3), *((*[-2] * pins, 2 * pins - 1) for pins in range(2, fanin + 1))}


@pytest.mark.parametrize("seed", range(18))
def test_every_bound_holds_on_random_circuits(seed, brief):
    rng = random.Random(seed)
    circuit = random_circuit(seed, inputs=rng.choice([3, 5, 7]), gates=16, outputs=4)
    basis, fanin, is_layered = ("nand", "nor")[seed % 2], (2, 3, 6)[seed % 3], seed % 5 == 0
    options = {"basis": basis, "max_fanin": fanin, "layered": is_layered, "optimize": min(1, seed // 6)}
    shallowest = nandnet.compile(circuit, minimize="depth", **options)
    bounded = nandnet.compile(circuit, max_depth=max(1, shallowest.depth), **options)
    assert bounded.depth <= max(1, shallowest.depth)
    assert shallowest.depth <= nandnet.compile(circuit, **options | {"optimize": 0}).depth
    for network in (shallowest, bounded):
        assert network.check.status == "equivalent"
        assert naive.table(network) == naive.table(circuit)
        copies = {(2, -1)} if is_layered else set()
        assert set(map(numbers, network.neurons)) <= gate_numbers(basis, fanin) | copies
        if is_layered:
            assert len(network.layers()) == network.depth


@pytest.mark.parametrize("fanin", [2, 3, 5])
@pytest.mark.parametrize("seed", range(8))
def test_widening_and_balancing_keep_the_function_and_never_deepen(seed, fanin):
    lowered = nandnet.lower(random_circuit(seed, inputs=6, gates=40, outputs=6))
    wide = widened(lowered, fanin)
    shallow = balanced_once(wide, 0, Planner(fanin))
    assert len(wide.gates) <= lowered.gate_count
    assert shallow.depth <= wide.depth <= lowered.depth
    assert max(map(len, shallow.sources)) <= fanin
    assert naive.table(shallow) == naive.table(lowered)


@pytest.mark.parametrize("inputs", [6, 14, 40])
@pytest.mark.parametrize("seed", range(4))
def test_a_hot_walk_keeps_within_its_depth(inputs, seed):
    circuit = random_circuit(seed, inputs=inputs, gates=200, outputs=12)
    start = Graph.from_nands(nandnet.lower(circuit))
    end = anneal(start, [Phase(5_000_000, 1.5, 0.25, max_depth=start.depth, reward=2)] * 4, seed)
    assert end.fanins.tolist() != start.fanins.tolist()
    assert end.depth <= start.depth
    assert nandnet.verify(circuit, end.to_nands(circuit.inputs, circuit.outputs))


def test_three_inputs_reach_the_least_depth_that_there_is(from_table):
    levels = {0xAA: 0, 0xCC: 0, 0xF0: 0}
    for level in range(1, 7):
        levels = {a & b ^ 0xFF: level for a in levels for b in levels} | levels
    for table in (0x96, 0x69, 0xE8, 0x17, 0x16, 0x81, 0x2D, 0x01):
        circuit = from_table(3, lambda a, b, c, table=table: [table >> 4 * a + 2 * b + c & 1])
        assert nandnet.compile(circuit, minimize="depth").depth == levels[table]


def test_balancing_alone_turns_a_carry_chain_into_a_tree():
    ripple = nandnet.compile("adder:32", optimize=0)
    tree = nandnet.compile(ripple, optimize=0, minimize="depth")
    assert tree.check
    assert tree.depth <= 18 < 60 < ripple.depth
    assert len(tree.neurons) <= GROWTH * len(ripple.neurons) + FREE_NEURONS


def test_a_bound_that_the_default_meets_costs_nothing():
    free = nandnet.compile("adder4")
    assert len(nandnet.compile("adder4", max_depth=free.depth).neurons) <= len(free.neurons)


def test_a_refusal_names_a_depth_that_can_be_had():
    with pytest.raises(NandnetError, match="least depth reached is 4"):
        nandnet.compile(TEXTBOOK, max_depth=2)
    assert nandnet.compile(TEXTBOOK, max_depth=4).depth == 4


def test_the_textbook_circuit():
    network = nandnet.compile(TEXTBOOK, max_fanin=4, max_depth=3)
    assert sorted(map(numbers, network.neurons)) == [(-4, 3)] * 2 + [(-2, -2, -2, 5)] * 3 + [(-2, -2, 3)]
    assert sorted(len(gate.operands) for gate in network.to_circuit().gates) == [2, 2, 2, 3, 3, 3]


def test_wide_nands_are_fewer_and_shallower():
    narrow, wide = (nandnet.compile("mux:8", max_fanin=fanin) for fanin in (2, 4))
    assert len(wide.neurons) < len(narrow.neurons)
    assert wide.depth < narrow.depth


@pytest.mark.parametrize("basis", ["nand", "nor"])
def test_a_source_in_the_basis_is_kept_as_written(basis):
    source = f"outputs y; p = {basis}(a, b, c); twin = {basis}(c, b, a); q = ~p; y = {basis}(q, d)"
    network = nandnet.compile(source, basis=basis, max_fanin=3)
    assert network.names[4:] == ("p", "twin", "q", "y")
    assert nandnet.compile(network, basis=basis, max_fanin=3) == network
    assert network.to_circuit().gates[0].kind.value == basis
    assert max(map(len, nandnet.compile(network, basis=basis).sources)) == 2


@pytest.mark.parametrize("seed", range(6))
def test_the_dual_flips_every_input_and_output(seed):
    for circuit in (random_circuit(seed), random_network(seed).to_circuit()):
        assert naive.table(dual(circuit)) == [[1 - bit for bit in row] for row in naive.table(circuit)[::-1]]


def test_nors_have_constants_and_use_dont_cares(from_table):
    network = nandnet.compile("inputs a; high = a | ~a; low = a & ~a", basis="nor")
    assert [(each.name, *numbers(each)) for each in network.neurons] == [("high", 1), ("low", -2, 1)]
    loose = from_table(2, lambda a, b: ["-" if a and b else int(not a and not b)])
    assert len(nandnet.compile(loose, basis="nor").neurons) == 1


@pytest.mark.parametrize(("basis", "rule"), [("nand", "0 only when all"), ("nor", "1 only when all")])
def test_figures_and_lessons_name_the_gate(basis, rule):
    options = {"basis": basis, "max_fanin": 3, "optimize": 0}
    figure = nandnet.draw(TEXTBOOK, "gates", **options)
    assert figure.title == f"y: {basis.upper()} gates"
    assert f"label={basis.upper()} ".encode() in figure.render("dot")
    assert f"A {basis.upper()} gives {rule}" in nandnet.lesson(TEXTBOOK, **options).html
