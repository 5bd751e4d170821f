"""Faults are sown at random. Each repair is read back from its words, made, and judged independently."""

import json
import random
import re
from dataclasses import replace
from fractions import Fraction
from graphlib import TopologicalSorter

import pytest

import nandnet
from nandnet.bits.effort import Effort
from nandnet.ir.circuit import Gate, Kind
from nandnet.proof.comparison import compare
from nandnet.proof.diagnosis import diagnose
from nandnet.proof.miter import Miter
from nandnet.proof.ports import pair_ports
from tests.support import classes, naive
from tests.support.generate import random_circuit, random_network
from tests.support.judges import abc_finds_equivalent

WIDE = [Kind.AND, Kind.OR, Kind.NAND, Kind.NOR, Kind.XOR, Kind.XNOR]
ADDER = """inputs a0, b0, a1, b1, a2, b2, cin
outputs s0, s1, s2, cout
def full(x, y, z) -> (sum, carry) {
    differ = x ^ y
    sum = differ ^ z
    carry = (x & y) | (differ & z)
}
s0, c1 = full(a0, b0, cin)
s1, c2 = full(a1, b1, c1)
s2, cout = full(a2, b2, c2)
"""


def flat_and_named(circuit):
    gates = [gate._replace(name=f"_{at}", block=()) for at, gate in enumerate(circuit.gates)]
    return replace(circuit, gates=tuple(gates), instances=(), dont_cares=())


def with_fault(circuit, rng):
    """Returns the signal too. Most faults have a simple repair, and a wholly new gate may not."""
    at = rng.choice([at for at, gate in enumerate(circuit.gates) if gate.operands])
    gate, signal = circuit.gates[at], len(circuit.inputs) + at
    pins, choice = list(gate.operands), rng.random()
    if choice < 0.4 and gate.kind in WIDE:
        gate = gate._replace(kind=rng.choice(WIDE))
    elif choice < 0.85:
        pins[rng.randrange(len(pins))] = rng.randrange(signal)
        gate = gate._replace(operands=tuple(pins))
    else:
        gate = Gate(rng.choice(WIDE), (rng.randrange(signal), rng.randrange(signal)), gate.name)
    return (
        replace(circuit, gates=(*circuit.gates[:at], gate, *circuit.gates[at + 1 :])),
        signal,
        choice < 0.85,
    )


def repaired(circuit, suspect):
    """Does what the words say."""
    gates = {gate.name: [gate.kind, [circuit.names[at] for at in gate.operands]] for gate in circuit.gates}
    outputs = {
        name: circuit.names[at] for name, at in zip(circuit.outputs, circuit.output_signals, strict=True)
    }
    name, words = circuit.names[suspect.signals[0]], suspect.repair.replace("(pin ", "").rstrip(")").split()

    def pin(source, number=None):
        return int(number) - 1 if number else gates[name][1].index(source)

    match words:
        case ["use", kind, *_]:
            gates[name][0] = Kind[kind]
        case ["read", new, "in", "place", "of", *old]:
            gates[name][1][pin(*old)] = new
        case ["remove", "the", "NOT"]:
            gates[name][0] = Kind.WIRE
        case ["make", "it", bit]:
            gates[name][0] = Kind(bit)
        case ["add", "a", "NOT"] | ["add", "a", "NOT", "after", "it"]:
            gates["new"], gates[name] = gates[name], [Kind.NOT, ["new"]]
        case ["add", "a", "NOT", "to", "its", "input", *old]:
            gates["new"] = [Kind.NOT, [old[0]]]
            gates[name][1][pin(*old)] = "new"
        case ["remove", "its", "input", *old]:
            del gates[name][1][pin(*old)]
        case ["give", "it", new, "as", "another", "input"]:
            gates[name][1].append(new)
        case ["take", "it", "from", new]:
            outputs[suspect.name.split()[1]] = new
        case _:
            assert words == ["swap", "them"]
            _, one, _, other = suspect.name.split()
            outputs[one], outputs[other] = outputs[other], outputs[one]
    signals, made = {name: at for at, name in enumerate(circuit.inputs)}, []
    for each in TopologicalSorter({name: pins for name, (_, pins) in gates.items()}).static_order():
        if each in gates:
            made.append(Gate(gates[each][0], tuple(signals[pin] for pin in gates[each][1]), each))
            signals[each] = len(signals)
    return replace(
        circuit, gates=tuple(made), output_signals=[signals[outputs[at]] for at in circuit.outputs]
    )


def check_faults(reference, count, is_right):
    rng, right, wrong = random.Random(0), flat_and_named(reference), 0
    for _ in range(count):
        faulty, signal, is_simple = with_fault(right, rng)
        if verdict := nandnet.verify(reference, faulty):
            continue
        wrong += 1
        suspects = verdict.diagnosis.suspects
        assert verdict.diagnosis.is_complete
        [site] = [
            each for each in suspects if each.signals == (signal,) and not each.name.startswith("output")
        ]
        assert site.repair or not is_simple
        assert all(is_right(repaired(faulty, each)) for each in suspects if each.repair)
    return wrong


@pytest.mark.parametrize(
    "name", ["full_adder", "half_adder_nand", "mux", "majority", "adder4", "seven_segment"]
)
def test_faults_in_the_built_ins(name):
    reference = nandnet.load(name)
    rows = naive.all_rows(len(reference.inputs))
    cared = [
        (row, at, values[signal])
        for row, values in ((row, naive.signal_values(reference, row)) for row in rows)
        for at, signal in enumerate(reference.output_signals)
        if not reference.dont_cares
        or reference.dont_cares[at] is None
        or not values[reference.dont_cares[at]]
    ]
    assert check_faults(
        reference, 8, lambda new: all(naive.outputs(new, row)[at] == bit for row, at, bit in cared)
    )


def test_faults_in_random_circuits():
    circuits = [random_circuit(seed, inputs=4, gates=14) for seed in range(25)]
    assert (
        sum(
            check_faults(each, 6, lambda new, old=each: naive.table(new) == naive.table(old))
            for each in circuits
        )
        > 20
    )


@pytest.mark.parametrize("name", ["c17", "c432", "c499", "c880"])
def test_faults_in_iscas_circuits(name, corpus, tmp_path):
    reference = nandnet.load(corpus / "iscas85" / f"{name}.bench")
    reference.save(tmp_path / "right.blif")

    def is_right(circuit):
        circuit.save(tmp_path / "new.blif")
        return abc_finds_equivalent(tmp_path / "right.blif", tmp_path / "new.blif")

    assert check_faults(reference, 3, is_right)


def test_a_repair_that_fits_every_sampled_row_is_not_enough():
    """Dropping the wide AND fails on one row in 2^24, and so does any change that ignores it."""
    rare = " & ".join(f"x{at}" if at % 2 else f"~x{at}" for at in range(24))
    inputs = f"inputs a, b, {', '.join(f'x{at}' for at in range(24))}\noutputs y, z\nrare = {rare}\n"
    verdict = nandnet.verify(inputs + "y = a ^ b\nz = a | rare", inputs + "y = a & b\nz = a")
    assert verdict.diagnosis.summary == "no single change is enough; wrong on some rows: y, z"


def test_the_range_of_a_number_is_exactly_what_works():
    checked = 0
    for seed in range(40):
        right = random_network(seed, inputs=3, neurons=3, outputs=2, fanin=3)
        last = right.neurons[-1]
        wrong = replace(right, neurons=(*right.neurons[:-1], last._replace(bias=-last.bias + 1)))
        diagnosis = nandnet.verify(right, wrong).diagnosis
        for suspect in diagnosis.suspects if diagnosis else ():
            found = re.fullmatch(
                r"change the bias .* number(?: above (\S+))?(?: and)?(?: at most (\S+))?",
                suspect.repair or "",
            )
            at = suspect.signals[0] - 3
            for limit, sides in zip(
                found.groups() if found else (), [[False, True], [True, False]], strict=False
            ):
                for step, works in zip((0, Fraction(1, 1000)) if limit else (), sides, strict=False):
                    neurons = [*wrong.neurons]
                    neurons[at] = neurons[at]._replace(bias=Fraction(limit) + step)
                    assert (naive.table(replace(wrong, neurons=neurons)) == naive.table(right)) == works
                    checked += 1
    assert checked > 20


@pytest.mark.parametrize(
    ("reference", "candidate", "summary"),
    [
        ("a & b", "y = step(a + b - 0.5)", "change the bias from -0.5 to any number above -2 and at most -1"),
        ("a & ~b", "y = step(a + b - 0.5)", "change the weight of b from 1 to any number at most -0.5"),
        ("a & ~b", "y = a & b", "AND y (<expression>:1): add a NOT to its input b"),
        ("half_adder", "sum = a & b; carry = a ^ b", "outputs sum and carry: swap them"),
        (
            "half_adder",
            "sum = a | b; carry = a | b",
            "no single change is enough; wrong on some rows: sum, carry",
        ),
        ("a&b | c&d", "y = a&b | c", "other logic at one place would do: OR y (<expression>:1)"),
        (
            ADDER,
            ADDER.replace("differ & z", "differ | z"),
            "OR in every full (<expression>:6): use AND in place of OR",
        ),
        (
            ADDER,
            ADDER.replace("differ ^ z", "y ^ z"),
            "(<expression>:5): read differ in place of b0 (as in full_1)",
        ),
        (
            ADDER,
            ADDER.replace("b2, c2)", "b2, c1)"),
            "full_3, which gives s2, cout: give it c2 in place of c1",
        ),
        (
            ADDER,
            ADDER.replace("(a1, b1", "(a1, a1"),
            "full_2, which gives s1, c2: give it b1 in place of one a1",
        ),
    ],
)
def test_wording(reference, candidate, summary):
    assert nandnet.verify(reference, candidate).diagnosis.summary.endswith(summary)


def test_dont_cares_allow_a_repair(tmp_path):
    (tmp_path / "f.csv").write_text("a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,-\n")
    assert "use OR in" in nandnet.verify(tmp_path / "f.csv", "y = a & b").diagnosis.summary


def test_nothing_of_the_reference_but_its_ports_is_told():
    verdict = nandnet.verify("outputs y\nsecret = a & b\ny = secret | c", "y = (a ^ b) | c")
    assert verdict.diagnosis.suspects[0].repair == "use AND in place of XOR"
    assert "secret" not in str(verdict) + json.dumps(verdict.as_dict())


def test_tables_and_machines_have_no_diagnosis(tmp_path):
    (tmp_path / "f.csv").write_text("a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n")
    assert nandnet.verify("a & b", tmp_path / "f.csv").diagnosis is None
    assert nandnet.verify("next q = a; y = q", "next q = ~a; y = q").diagnosis is None


def test_when_the_effort_runs_out_it_says_so():
    sides = nandnet.load(ADDER), nandnet.load(ADDER.replace("differ & z", "differ | z"))
    miter = Miter(*sides, pair_ports(*sides))
    verdict = compare(miter, Effort())
    for steps in range(0, 3000, 300):
        diagnosis = diagnose(miter, verdict, Effort(steps)).diagnosis
        assert not diagnosis.is_complete
        assert "the effort ran out" in str(diagnosis)


def test_a_drawn_gate_without_a_label_is_known_by_its_place(tmp_path):
    drawing = tmp_path / "adder.circ"
    drawing.write_text(classes.circ(classes.PORTS, classes.nands(fault=3)))
    said = str(nandnet.verify("full_adder", drawing).diagnosis)
    assert "the NAND at (300,400)" in said
    assert "read the NAND at (300,300) in place of the NAND at (300,200)" in said
