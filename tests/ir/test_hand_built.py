"""A value is valid and exact once it is constructed."""

import pickle
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

import nandnet
from nandnet import Circuit, NandGraph, NandnetError, Network, Neuron
from nandnet.ir.circuit import Gate, Kind, Perceptron


def one_neuron(bias, edges):
    return Network(["a", "b"], ["y"], [2], [Neuron("y", bias, edges)])


@pytest.mark.parametrize("kind", [np.int8, np.int64, np.float16, np.float32, float, Decimal, Fraction])
def test_any_kind_of_number_is_held_exactly(kind):
    network = one_neuron(kind(-127), [[np.int8(0), kind(100)], [1, kind(100)]])
    assert network == one_neuron(-127, ((0, 100), (1, 100)))
    assert {type(number) for edge in network.neurons[0].edges for number in edge} == {int}
    assert nandnet.verify("a & b", network)
    gate = Gate(Kind.STEP, [0, 1], perceptron=Perceptron([kind(100), kind(100)], kind(-127)))
    assert nandnet.verify("a & b", Circuit(("a", "b"), ("y",), (2,), [gate]))


def test_a_float_is_the_decimal_that_it_prints_as():
    assert one_neuron(-0.3, [(0, 0.1), (1, 0.2)]).truth_table().column("y") == "0000"


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: one_neuron(0, [(2, 1)]), "the neuron y cannot read signal 2"),
        (lambda: one_neuron(0, [(-1, 1)]), "cannot read signal -1"),
        (lambda: one_neuron(0, [("a", 1)]), "cannot read signal 'a'"),
        (lambda: one_neuron(float("nan"), []), "not a finite number"),
        (lambda: one_neuron("1", []), "must be a number"),
        (lambda: Network(("a",), ("y",), (1,), (Neuron("a", 0, ()),)), "two signals are called a"),
        (lambda: Network(("a",), ("y",), (1,), ()), "an output cannot read signal 1"),
        (lambda: Network(("a",), ("y", "z"), (0,), ()), "one output signal for each output"),
        (lambda: Circuit(("a", "a"), ("y",), (1,), ()), "two inputs are called a"),
        (lambda: Circuit(("a", "b"), ("y", "y"), (0, 1), ()), "two different outputs are called y"),
        (lambda: Circuit(("a",), ("y",), (1,), (Gate(Kind.AND, (0, 1)),)), "cannot read signal 1"),
        (lambda: Circuit(("a",), ("y",), (1,), (Gate(Kind.NOT, (0, 0)),)), "wrong operands"),
        (lambda: Circuit(("a",), ("y",), (1,), (Gate(Kind.STEP, (0,)),)), "wrong operands"),
        (lambda: Circuit(("a",), ("y",), (0,), (), (1,)), "a don't-care cannot read signal 1"),
        (lambda: NandGraph(("a",), ("y",), (1,), (0,), (1,), (None,), ((),)), "cannot read signal 1"),
    ],
)
def test_an_invalid_value_is_refused(make, message):
    with pytest.raises(NandnetError, match=message):
        make()


def test_a_verdict_never_outlives_its_weights():
    stages = nandnet.stages("half_adder")
    network = stages.network
    assert network.check and pickle.loads(pickle.dumps(network)).check
    spoiled = replace(network, neurons=(network.neurons[0]._replace(bias=0), *network.neurons[1:]))
    assert spoiled.check is None
    assert not nandnet.verify("half_adder", spoiled)
