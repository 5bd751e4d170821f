"""More than three inputs: the annealer, and the starts that it is given."""

import os
import random
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import nandnet
from nandnet.ir.objective import Objective
from nandnet.synthesis import best_nands, search, walks
from nandnet.synthesis.annealer.run import Phase, anneal, reordered
from nandnet.synthesis.graph import Graph
from nandnet.synthesis.parts import joined, split
from nandnet.synthesis.specification import Specification
from nandnet.synthesis.starts import fresh_starts
from tests.support import naive
from tests.support.generate import random_circuit
from tests.support.judges import abc_finds_equivalent, blif_from_saved_weights

CARRIES = {
    "ripple": "({a} & {b}) | (({a} ^ {b}) & {c})",
    "majority": "({a} & {b}) | ({a} & {c}) | ({b} & {c})",
    "minterms": "({a}&{b}&{c}) | (~{a}&{b}&{c}) | ({a}&~{b}&{c}) | ({a}&{b}&~{c})",
}
SEGMENTS = "1111110 0110000 1101101 1111001 0110011 1011011 1011111 1110000 1111111 1111011"


def size(source):
    network = nandnet.compile(source, optimize=1)
    assert network.check.status == "equivalent"
    return len(network.neurons)


def agrees_where_it_matters(circuit, graph):
    pairs = zip(naive.columns(circuit).values(), naive.columns(graph).values(), strict=True)
    return all(want in ("-", have) for columns in pairs for want, have in zip(*columns, strict=True))


def number(bits):
    return int("".join(map(str, bits)), 2)


@pytest.mark.parametrize("carry", CARRIES)
@pytest.mark.parametrize(("bits", "has_carry_in"), [(2, False), (4, True)])
def test_adders_from_expressions(carry, bits, has_carry_in):
    lines = [f"outputs {', '.join(f's{k}' for k in range(bits))}, c{bits}", "" if has_carry_in else "c0 = 0"]
    for k in range(bits):
        lines += [
            f"s{k} = a{k} ^ b{k} ^ c{k}",
            f"c{k + 1} = " + CARRIES[carry].format(a=f"a{k}", b=f"b{k}", c=f"c{k}"),
        ]
    assert size("\n".join(lines)) == 9 * bits - 4 * (not has_carry_in)


@pytest.mark.parametrize(("bits", "has_carry_in"), [(2, False), (2, True), (3, True), (4, False), (4, True)])
def test_adders_from_truth_tables(from_table, bits, has_carry_in):
    def add(*row):
        return format(
            number(row[:bits]) + number(row[bits : 2 * bits]) + sum(row[2 * bits :]), f"0{bits + 1}b"
        )

    assert size(from_table(2 * bits + has_carry_in, add)) == 9 * bits - 4 * (not has_carry_in)


@pytest.mark.parametrize("inputs", [4, 5, 8])
def test_parity_is_a_shallow_tree_of_xors(from_table, inputs):
    for circuit in (
        from_table(inputs, lambda *row: [sum(row) % 2]),
        nandnet.load(" ^ ".join("abcdefgh"[:inputs])),
    ):
        graph = best_nands(circuit, Objective())
        assert graph.gate_count == 4 * (inputs - 1)
        assert graph.depth <= 3 * (inputs - 1).bit_length()


def test_dont_cares_make_the_seven_segment_decoder_smaller(from_table):
    free, blank = (
        from_table(4, lambda *row, rest=rest: [*SEGMENTS.split(), *[rest * 7] * 6][number(row)])
        for rest in "-0"
    )
    graph = best_nands(free, Objective())
    assert agrees_where_it_matters(free, graph)
    assert graph.gate_count <= 20 < size(blank)


@pytest.mark.parametrize("seed", range(6))
def test_random_circuits_keep_their_ports_and_function(seed):
    circuit = random_circuit(seed, inputs=6, gates=14, outputs=5)
    graph = best_nands(circuit, Objective())
    assert (graph.inputs, graph.outputs) == (circuit.inputs, circuit.outputs)
    assert naive.table(graph) == naive.table(circuit)
    assert graph.gate_count <= nandnet.lower(circuit).gate_count


def test_constant_repeated_and_passed_through_outputs_survive():
    circuit = nandnet.load(
        "inputs a, b, c, d, unused; outputs zero, one, wire, y, again\n"
        "zero = a & b & ~(a | c); one = a | ~(a & d); wire = c & (c | d); y = a&b | a&c | a&d; again = y"
    )
    graph = best_nands(circuit, Objective())
    assert naive.table(graph) == naive.table(circuit)
    assert graph.gate_count < nandnet.lower(circuit).gate_count


@pytest.mark.parametrize("inputs", [5, 11, 14, 40])
@pytest.mark.parametrize("seed", range(6))
def test_a_hot_walk_keeps_the_function(inputs, seed):
    """Each width takes another way to prove a move: one block of rows, several, and SAT."""
    circuit = random_circuit(seed, inputs=inputs, gates=120, outputs=12)
    start = Graph.from_nands(nandnet.lower(circuit))
    end = anneal(start, [Phase(5_000_000, 1.5, inverter_cost=0.25)] * 4, seed)
    assert end.fanins.tolist() != start.fanins.tolist()
    assert nandnet.verify(circuit, end.to_nands(circuit.inputs, circuit.outputs)).status == "equivalent"


def test_a_difference_on_one_row_in_a_billion_is_not_optimised_away():
    wide = " & ".join(f"x{k}" for k in range(30))
    circuit = nandnet.load(f"y = (a & b) ^ ({wide}); z = a & b")
    assert nandnet.verify(circuit, best_nands(circuit, Objective())).status == "equivalent"


@pytest.mark.parametrize("seed", range(10))
def test_every_start_meets_the_specification(seed, from_table):
    rng = random.Random(seed)
    circuit = from_table(6, lambda *_: rng.choices("01-" if seed % 2 else "01", k=3))
    starts = list(fresh_starts(Specification.of(circuit), nandnet.lower(circuit), 100_000))
    assert len(starts) >= 3
    assert all(agrees_where_it_matters(circuit, start) for start in starts)


def test_a_wide_function_gets_starts_without_a_table():
    circuit = nandnet.example("comparator:12")
    starts = list(fresh_starts(Specification.of(circuit), nandnet.lower(circuit), 20_000))
    assert starts
    assert all(nandnet.verify(circuit, start).status == "equivalent" for start in starts)


@pytest.mark.parametrize("seed", range(10))
def test_parts_searched_apart_join_to_the_same_function(seed):
    circuit = random_circuit(seed, inputs=8, gates=150, outputs=10)
    graph = reordered(Graph.from_nands(nandnet.lower(circuit)), seed)
    parts = split(graph, [len(graph.fanins) * at // 3 for at in range(4)])
    assert joined(graph, parts).cost == graph.cost
    parts = [part._replace(graph=anneal(part.graph, [Phase(3_000_000, 0.5)], seed)) for part in parts]
    result = joined(graph, parts).to_nands(circuit.inputs, circuit.outputs)
    assert naive.table(result) == naive.table(circuit)


def test_a_graph_too_large_to_search_whole_is_searched_in_parts(monkeypatch):
    monkeypatch.setattr(search, "MAX_GATES", 40)
    monkeypatch.setattr(search, "PART_GATES", 15)
    circuit = random_circuit(1, inputs=8, gates=60, outputs=10)
    graph = best_nands(circuit, Objective())
    assert graph.gate_count < nandnet.lower(circuit).gate_count
    assert naive.table(graph) == naive.table(circuit)


@pytest.mark.parametrize("bits", [3, 6])
def test_surviving_signals_keep_their_names_and_blocks(bits):
    lines = [f"outputs {', '.join(f's{k}' for k in range(bits))}, c{bits}"]
    lines += ["def add(x, y, z) -> (s, c) {", "s = x ^ y ^ z", "c = x&y | x&z | y&z", "}"]
    lines += [f"s{k}, c{k + 1} = add(a{k}, b{k}, c{k})" for k in range(bits)]
    circuit = nandnet.load("\n".join(lines))
    graph, lowered = best_nands(circuit, Objective()), nandnet.lower(circuit)
    assert graph.gate_count == 9 * bits
    assert set(graph.gate_blocks) == set(lowered.gate_blocks)
    named = set(filter(None, graph.gate_names))
    assert len(named) >= 2 * bits
    rng = random.Random(bits)
    for _ in range(100):
        row = rng.choices((0, 1), k=len(circuit.inputs))
        old, new = (dict(zip(g.names, naive.signal_values(g, row), strict=True)) for g in (lowered, graph))
        assert all(old[name] == new[name] for name in named)


def test_the_result_is_the_same_on_one_thread_and_in_another_process(monkeypatch):
    source = "mux:10"
    expected = best_nands(nandnet.load(source), Objective())
    monkeypatch.setattr(search, "ThreadPoolExecutor", lambda _: ThreadPoolExecutor(1))
    assert best_nands(nandnet.load(source), Objective()) == expected
    script = f"import nandnet; print(nandnet.stages({source!r}).nands.left)"
    other = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert other.stdout.strip() == str(expected.left)
    assert other.stderr == "", "the compiled annealer should have come from the cache"


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_stops_every_walk(monkeypatch):
    finished = []

    def interrupted(graph, phases, seed, *arguments):
        if seed == 0:
            os.kill(os.getpid(), signal.SIGINT)
        finished.append(anneal(graph, phases, seed, *arguments))

    monkeypatch.setattr(walks, "anneal", interrupted)
    threads = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        best_nands(nandnet.example("multiplier:4"), Objective(effort=2))
    assert not finished
    assert threading.active_count() <= threads + 1


@pytest.mark.parametrize(("name", "abc_best"), [("iscas85/c432.bench", 180), ("epfl/int2float.aig", 213)])
def test_corpus_circuits_beat_abc_and_satisfy_it(corpus, tmp_path, name, abc_best):
    network = nandnet.compile(corpus / name)
    assert len(network.neurons) < abc_best
    network.save(tmp_path / "net.json")
    assert abc_finds_equivalent(
        corpus / name, blif_from_saved_weights(tmp_path / "net.json", tmp_path / "net.blif")
    )
