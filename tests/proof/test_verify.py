import gc
import os
import random
import signal
import threading
from dataclasses import replace

import pytest

import nandnet
from nandnet import NandnetError, verify
from nandnet.bits import sweep
from nandnet.bits.effort import Effort
from nandnet.ir.circuit import Gate, Kind
from nandnet.proof import search
from nandnet.proof.decision import decide
from nandnet.proof.miter import Miter
from nandnet.proof.ports import pair_as_they_stand
from tests.support import judges, naive
from tests.support.generate import random_circuit, random_network


def by_sat_alone(reference, candidate):
    miter = Miter(reference, candidate, pair_as_they_stand(reference, candidate))
    return decide(miter, miter.differences(), Effort(), only_sat=True)


def mutated(network, rng):
    """The network with one weight, bias or wire changed."""
    neurons = list(network.neurons)
    index = rng.choice([k for k, neuron in enumerate(neurons) if neuron.edges])
    neuron, edges = neurons[index], list(neurons[index].edges)
    at, change = rng.randrange(len(edges)), rng.choice([-2, -1, 1, 2])
    source, weight = edges[at]
    kind = rng.choice(["weight", "bias", "wire"])
    if kind == "weight":
        edges[at] = (source, weight + change)
    elif kind == "wire":
        edges[at] = (rng.randrange(len(network.inputs) + index), weight)
    neurons[index] = neuron._replace(edges=tuple(edges), bias=neuron.bias + change * (kind == "bias"))
    return replace(network, neurons=tuple(neurons))


def assert_real_counterexample(verdict, reference, candidate):
    row = list(verdict.counterexample.values())
    assert list(verdict.expected.values()) == naive.outputs(reference, row)
    assert list(verdict.actual.values()) == naive.outputs(candidate, row)
    assert verdict.expected != verdict.actual


def swapped_multiplier(bits):
    """b * a: the same function as the built-in, with next to no signal in common."""
    circuit = nandnet.example(f"multiplier:{bits}")
    return replace(circuit, inputs=circuit.inputs[bits:] + circuit.inputs[:bits])


@pytest.mark.parametrize("path", ["default", "sweeping", "sweeping without windows", "solver alone"])
def test_mutations_agree_with_exhaustive_evaluation(path, monkeypatch):
    if path == "sweeping without windows":
        monkeypatch.setattr(sweep, "equal_in_window", lambda *_: False)
    if path == "solver alone":
        monkeypatch.setattr(search._Search, "_sweep", lambda *_: False)
    statuses = []
    for seed in range(150):
        rng = random.Random(seed)
        reference = random_circuit(seed, 6, 30) if seed % 2 else random_network(seed, 6)
        network = nandnet.compile(reference, optimize=0 if seed % 4 else None)
        if not network.edge_count:
            continue
        candidate = mutated(network, rng)
        verdict = (verify if path == "default" else by_sat_alone)(reference, candidate)
        assert bool(verdict) == (naive.table(reference) == naive.table(candidate)), seed
        statuses.append((verdict.status, verdict.method))
        if not verdict:
            assert_real_counterexample(verdict, reference, candidate)
    method = "exhaustive" if path == "default" else "sat"
    assert statuses.count(("different", method)) > 20
    assert statuses.count(("equivalent", method)) > 5


def test_the_inputs_that_matter_cause_the_difference_and_none_is_spare():
    checked = 0
    for seed in range(40):
        reference, candidate = random_circuit(seed, 6, 12, 1), random_circuit(seed + 100, 6, 12, 1)
        if verdict := verify(reference, candidate):
            continue

        def always_differs(names, verdict=verdict, sides=(reference, candidate)):
            fixed = {int(name[1:]): verdict.counterexample[name] for name in names}
            rows = [row for row in naive.all_rows(6) if all(row[at] == bit for at, bit in fixed.items())]
            return all(naive.outputs(sides[0], row) != naive.outputs(sides[1], row) for row in rows)

        cause = set(verdict.inputs_that_matter)
        assert always_differs(cause)
        assert not any(always_differs(cause - {name}) for name in cause)
        checked += 1
    assert checked > 30


def test_a_fault_on_one_row_of_two_to_the_64_is_found():
    adder = nandnet.example("adder:32")
    row = [random.Random(k).getrandbits(1) for k in range(64)]
    first = 64 + len(adder.gates)
    literals = [Gate(Kind.WIRE if bit else Kind.NOT, (at,)) for at, bit in enumerate(row)]
    trigger = Gate(Kind.AND, tuple(range(first, first + 64)))
    spoiled = Gate(Kind.XOR, (adder.output_signals[5], first + 64))
    signals = (*adder.output_signals[:5], first + 65, *adder.output_signals[6:])
    faulty = replace(adder, gates=(*adder.gates, *literals, trigger, spoiled), output_signals=signals)
    verdict = verify(adder, nandnet.compile(faulty, optimize=0))
    assert (verdict.status, verdict.method) == ("different", "sat")
    assert list(verdict.counterexample.values()) == row
    assert verdict.inputs_that_matter == adder.inputs


def test_unlike_multipliers_are_proved_by_trying_every_row():
    verdict = verify("multiplier:10", swapped_multiplier(10))
    assert (verdict.status, verdict.method) == ("equivalent", "exhaustive")


def test_a_rare_fault_past_the_first_batch_of_rows_is_found():
    row = "1000000000111111111101"
    inputs = ", ".join(f"x{k}" for k in range(22))
    literals = ", ".join(f"{'~' * (bit == '0')}x{k}" for k, bit in enumerate(row))
    verdict = verify(f"inputs {inputs}; y = 0", f"y = and({literals})")
    assert verdict.method == "exhaustive"
    assert "".join(map(str, verdict.counterexample.values())) == row


def test_running_out_of_time_is_undecided():
    verdict = verify("multiplier:24", swapped_multiplier(24), timeout=0.5)
    assert (verdict.status, verdict.method, bool(verdict)) == ("undecided", "sampling", False)
    assert "only be sampled" in str(verdict)


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
def test_ctrl_c_stops_the_solver(request):
    gc.disable()  # Hypothesis has a callback in the collector, which would swallow the interrupt
    request.addfinalizer(gc.enable)
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        verify("multiplier:24", swapped_multiplier(24), timeout=20)


def test_dont_cares():
    exact = nandnet.load("inputs a, b; y = a & b; free = ~a & b")
    loose = replace(
        exact, outputs=("y",), output_signals=exact.output_signals[:1], dont_cares=exact.output_signals[1:]
    )
    assert verify(loose, "inputs a, b; y = b")
    assert verify(loose, loose)
    assert verify(loose, "inputs a, b; y = a").counterexample == {"a": 1, "b": 0}
    verdict = verify("a & b", loose)
    assert (verdict.counterexample, verdict.expected, verdict.actual) == (
        {"a": 0, "b": 1},
        {"y": 0},
        {"y": None},
    )


@pytest.mark.parametrize(
    ("reference", "candidate", "status"),
    [
        ("s = a ^ b; c = a & b", "inputs b, a; c = b & a; s = b ^ a", "equivalent"),
        ("p = a & ~b", "inputs b, a; q = ~b & a", "equivalent"),
        ("y = a & b", "y = a nand b; z = y nand y; outputs z", "equivalent"),
        ("half_adder", "carry = a & b; sum = (a | b) & ~carry", "equivalent"),
        ("half_adder", "carry = a | b; sum = (a ^ b) & carry", "different"),
        ("a | (a & b)", "y = a", "equivalent"),
        ("y = a", "a | (a & b)", "equivalent"),
        ("y = a", "a | b", "different"),
    ],
)
def test_ports_match_by_name(reference, candidate, status):
    assert verify(reference, candidate).status == status


@pytest.mark.parametrize(
    ("candidate", "named"),
    [
        (
            "sum = a ^ x; carry = a & x",
            "inputs do not match: only the reference has b; only the candidate has x",
        ),
        (
            "s = a ^ b; carry = a & b",
            "outputs do not match: only the reference has sum; only the candidate has s",
        ),
        ("sum = a ^ b", "only the reference has carry"),
        ("sum = a ^ b; carry = a & b; extra = a", "only the candidate has extra"),
    ],
)
def test_other_mismatches_name_the_ports(candidate, named):
    with pytest.raises(NandnetError, match=f"(?s){named}.*--by-position"):
        verify("half_adder", candidate)


def test_ports_match_by_position():
    assert verify("half_adder", "s = x ^ y; c = x & y", by_position=True)
    with pytest.raises(NandnetError, match="reference has 2 inputs"):
        verify("half_adder", "full_adder", by_position=True)


def test_c499_equals_c1355(corpus):
    assert verify(corpus / "iscas85/c499.bench", corpus / "iscas85/c1355.bench", by_position=True)


@pytest.mark.parametrize("name", ["c432", "c1908", "c2670", "c3540", "c5315", "c6288", "c7552"])
def test_verdicts_on_rewritten_and_mutated_circuits_match_abc(name, corpus, tmp_path):
    original = corpus / f"iscas85/{name}.bench"
    judges.abc(f"read {original}; strash; dc2; dc2; write_aiger {tmp_path}/rewritten.aig")
    reference, network = nandnet.load(original), nandnet.compile(tmp_path / "rewritten.aig", optimize=0)
    assert verify(reference, network, by_position=True)
    for seed in range(3):
        candidate = mutated(network, random.Random(seed))
        candidate.save(tmp_path / "mutant.json")
        blif = judges.blif_from_saved_weights(tmp_path / "mutant.json", tmp_path / "mutant.blif")
        assert bool(verify(reference, candidate, by_position=True)) == judges.abc_finds_equivalent(
            original, blif
        )
