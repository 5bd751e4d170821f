import json

from nandnet.reports.gate_trace import trace_gates
from tests.support import naive
from tests.support.generate import random_circuit, random_network


def test_each_gate_has_the_naive_value():
    for seed in range(10):
        for circuit in (random_circuit(seed, inputs=3), random_network(seed, inputs=3).to_circuit()):
            for row in naive.all_rows(3):
                values = [step.value for step in trace_gates(circuit, row).steps]
                assert values == naive.signal_values(circuit, row)[3:]


def test_every_form(cli):
    command = "eval", "y = a & ~b", "a=1", "b=0", "--trace", "--gates"
    assert 'gate,y,"and(a, g1)","and(1, 1)",1\n' in cli(*command, "--csv").out
    assert "| gate | g1 | not(b) | not(0) | 1 |" in cli(*command, "--markdown").out
    assert "gate & g1 & not(b) & not(0) & $1$" in cli(*command, "--latex").out
    assert json.loads(cli(*command, "--json").out)["outputs"] == {"y": 1}
    assert cli(*command, "-O1").status == 2
