"""A type checker accepts ordinary use of the public interface, and catches slips in it."""

import inspect
import subprocess
import sys
from pathlib import Path

import pytest

import nandnet

pytest.importorskip("mypy")

ROOT = Path(__file__).parent.parent
ORDINARY = """\
import nandnet
circuit: nandnet.Circuit = nandnet.example("half_adder")
network: nandnet.Network = nandnet.compile(circuit, basis="threshold", optimize=2)
loaded: nandnet.Circuit | nandnet.Network = nandnet.load("adder.v", max_gates=1000)
stages: nandnet.Stages = nandnet.stages("a ^ b", optimize=0)
graph: nandnet.NandGraph = nandnet.lower(circuit)
network = nandnet.merge_parallel_edges(nandnet.nands_to_perceptrons(graph))
verdict: nandnet.Verdict = nandnet.verify(circuit, network, timeout=10)
verdict = nandnet.verify(lambda a, b: a ^ b, "a ^ b")
statuses: list[str] = [mark.status for mark in nandnet.grade(circuit, ["submissions"])]
nandnet.draw(network, "gates", at={"a": 1, "b": 0}, optimize=0).save("gates.svg")
nandnet.lesson(circuit, title="The half adder").save("lesson.html")
nandnet.learn("a ^ b", hidden=4, seed=1, rate=0.1).plot("xor.png")
circuit = nandnet.from_function(lambda a, b: nandnet.where(a < b, a, nandnet.lookup([3, 1], b)), a=2, b=1)
network = nandnet.compile([0, 1, 1, 0])
model = nandnet.from_layers([([[1, 1]], [-1.5])], activation="step")
verdict = nandnet.verify("a & b", model)
terms: int = len(nandnet.simplify(model).covers["y"].terms)
reason: str = nandnet.single_neuron(circuit, "sum").explain()
bit: int = network(a=1, b=0)["sum"]
"""
SLIPS = {
    'nandnet.compile("a", basis="treshold")': "arg-type",
    'nandnet.compile("a", optimise=2)': "call-arg",
    "nandnet.no_such_thing": "attr-defined",
}


@pytest.fixture(scope="module")
def errors(tmp_path_factory):
    """Each line of the program that mypy objects to, with its objection."""
    lines = [*ORDINARY.splitlines(), *SLIPS]
    program = tmp_path_factory.mktemp("types") / "program.py"
    program.write_text("\n".join(lines))
    cache = ROOT / ".mypy_cache"
    command = [sys.executable, "-m", "mypy", "--cache-dir", cache, "--no-pretty", program]
    checked = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert checked.returncode in (0, 1), checked.stdout + checked.stderr
    reports = (
        line.partition("program.py:")[2].partition(": error: ") for line in checked.stdout.splitlines()
    )
    return {lines[int(number) - 1]: message for number, _, message in reports if message}


def test_ordinary_calls_of_every_function_are_accepted(errors):
    functions = [name for name in nandnet.__all__ if inspect.isfunction(getattr(nandnet, name))]
    assert [name for name in functions if f"nandnet.{name}(" not in ORDINARY] == []
    assert {line: message for line, message in errors.items() if line not in SLIPS} == {}


@pytest.mark.parametrize(("slip", "code"), SLIPS.items())
def test_a_slip_is_rejected(errors, slip, code):
    assert errors[slip].endswith(f"[{code}]")
