import json

import nandnet
from nandnet.drawing.fault import fault_figure
from nandnet.drawing.scene import Label, Outline, Role, Stroke

WRONG = "Q = A\nn1 = Q nand B\nn2 = Q nand n1\nn3 = B nand B\nS = n2 nand n3\nC = ~n1"


def test_the_ring_is_round_the_suspect_though_wires_are_left_out():
    circuit = nandnet.load("inputs A, B\noutputs S, C\n" + WRONG)
    verdict = nandnet.verify("half_adder", circuit, by_position=True)
    figure = fault_figure(circuit, verdict)
    shapes = figure.scene.shapes
    [ring] = [shape.points for shape in shapes if isinstance(shape, Stroke) and shape.role is Role.SUSPECT]
    xs, ys = [at.real for at in ring], [at.imag for at in ring]
    inside = [
        figure.function.names[gate.signal]
        for gate in shapes
        if isinstance(gate, Outline) and gate.role is Role.GATE
        if all(min(xs) < at.real < max(xs) and min(ys) < at.imag < max(ys) for at in gate.points)
    ]
    assert inside == ["n3"]
    assert {"n1", "n2", "n3"} <= {shape.text for shape in shapes if isinstance(shape, Label)}
    assert figure.scene.values[:2] == [*verdict.counterexample.values()]


def test_verify_draws_only_a_fault(cli, tmp_path):
    status, out, _ = cli("verify", "a ^ b", "a | b", "-o", "wrong.svg", "--json")
    assert status == 1
    assert json.loads(out)["diagnosis"]["summary"].endswith("use XOR in place of OR")
    assert "use XOR in place of OR" in (tmp_path / "wrong.svg").read_text()
    status, _, err = cli("verify", "a ^ b", "b ^ a", "-o", "right.svg")
    assert (status, (tmp_path / "right.svg").exists()) == (0, False)
    assert "no figure was written" in err
    assert cli("verify", "a ^ b", "a | b", "-o", "wrong.txt")[:2] == (2, "")
