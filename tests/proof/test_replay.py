"""The direct interpreter is right, stands alone, and catches a fault in each piece that the others share."""

import ast
from pathlib import Path

import pytest

import nandnet
from nandnet.bits import weighted_sum
from nandnet.bits.program import BitBuilder, BitProgram
from nandnet.ir.circuit import Kind
from nandnet.passes import encoding as encode
from nandnet.proof import replay
from tests.support import naive
from tests.support.generate import random_circuit, random_network


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize("make", [random_circuit, random_network])
def test_it_agrees_with_the_naive_evaluator(make, seed):
    function = make(seed)
    values = replay.signal_values(function, *replay.chosen_rows(5, len(function.names)))
    found = [[value >> row & 1 for value in values] for row in range(32)]
    assert found == [naive.signal_values(function, row) for row in naive.all_rows(5)]


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize("make", [random_circuit, random_network])
def test_dropping_other_signals_leaves_the_wanted_ones(make, seed):
    function = make(seed)
    rows, wanted = replay.chosen_rows(5, len(function.names)), [0, *function.output_signals]
    values = replay.signal_values(function, *rows)
    assert replay.wanted_values(function, *rows, wanted) == {at: values[at] for at in wanted}


def test_it_imports_only_the_data_types():
    tree = ast.parse(Path(replay.__file__).read_text())
    imports = (node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom))
    names = {each.name for node in imports if node.module.startswith("nandnet") for each in node.names}
    assert names == {"Circuit", "Gate", "Kind", "Network", "Number"}


def xor_gates_as_or(patch):
    real = encode.encode_gate

    def faulty(builder, gate, operands):
        return real(builder, gate._replace(kind=Kind.OR) if gate.kind is Kind.XOR else gate, operands)

    patch.setattr(encode, "encode_gate", faulty)


def ties_fire(patch):
    real = weighted_sum._reaches
    patch.setattr(weighted_sum, "_reaches", lambda builder, terms, at: real(builder, terms, at - 1))


def or_as_xor(patch):
    patch.setattr(BitBuilder, "or_", BitBuilder.xor)


def no_outputs_differ(patch):
    real = BitBuilder.finish
    patch.setattr(BitBuilder, "finish", lambda builder, outputs: real(builder, [0 for _ in outputs]))


def simulation_sees_nothing(patch):
    patch.setattr(BitProgram, "run", lambda program, inputs, ones=1: [0] * len(program.outputs))


@pytest.fixture
def inject(monkeypatch):
    weighted_sum.perceptron_program.cache_clear()
    yield lambda fault: fault(monkeypatch)
    weighted_sum.perceptron_program.cache_clear()


WIDE = " ^ ".join(f"x{k}" for k in range(40))


@pytest.mark.parametrize(
    ("fault", "source", "options"),
    [
        (xor_gates_as_or, "half_adder", {}),
        (xor_gates_as_or, "half_adder", {"basis": "threshold"}),
        (xor_gates_as_or, WIDE, {}),
        (ties_fire, "y = step(a + b + c - 1)", {"optimize": 0}),
        (or_as_xor, "y = a | b", {"basis": "threshold"}),
    ],
)
def test_no_wrong_network_is_called_proved(inject, fault, source, options):
    inject(fault)
    with pytest.raises(nandnet.CheckError):
        nandnet.compile(source, **options)


@pytest.mark.parametrize(
    ("fault", "reference", "candidate"),
    [
        (xor_gates_as_or, "a ^ b", "a | b"),
        (xor_gates_as_or, WIDE, WIDE.replace("^", "|")),
        (xor_gates_as_or, "a ^ b", "a & ~b | ~a & b"),
        (ties_fire, "y = step(a + b - 1)", "a | b"),
        (no_outputs_differ, "a & b", "a | b"),
        (simulation_sees_nothing, "a & b", "a | b"),
    ],
)
def test_no_false_verdict_is_given(inject, fault, reference, candidate):
    inject(fault)
    with pytest.raises(nandnet.CheckError):
        nandnet.verify(reference, candidate)


def test_a_function_is_compared_without_the_encoder(inject):
    inject(xor_gates_as_or)
    assert nandnet.verify(lambda a, b: a | b, "a ^ b").status == "different"
