"""A machine is drawn with its registers, and with the loops through them."""

import pygraphviz
import pytest

import nandnet
from nandnet.drawing.scene import Label, Outline, Role, Stroke
from tests.support.figures import flaws

MACHINES = ["serial_adder", "sr_latch", "d_flip_flop", "sequence_detector", "counter:2", "lfsr:3"]


def texts(figure):
    return [shape.text for shape in figure.scene.shapes if isinstance(shape, Label)]


@pytest.mark.parametrize("name", MACHINES)
def test_a_loop_runs_from_each_next_value_through_its_register(name):
    for figure in nandnet.draw(name, "all", optimize=0):
        function, shapes = figure.function, figure.scene.shapes
        loops = [each for each in shapes if isinstance(each, Stroke) and each.role is Role.CARRIED]
        assert flaws(figure.scene) == []
        assert len(loops) == 2 * len(nandnet.load(name).state)
        for state, following in enumerate(function.next_signals, len(function.outer_inputs)):
            own = [each for each in shapes if each.signal == state]
            [body] = [each.points for each in own if isinstance(each, Outline) and each.role is Role.GATE]
            [label] = [each for each in own if each.role is Role.NAME]
            [port] = [each for each in shapes if getattr(each, "text", "") == f"next {label.text}"]
            [there] = [each for each in loops if abs(each.points[0] - port.centre - port.width / 2) < 10]
            [back] = [each for each in loops if each.points[-1].imag == label.centre.imag and each in own]
            level = (min(at.imag for at in body) + max(at.imag for at in body)) / 2
            assert there.signal == following
            assert there.points[-1].imag == back.points[0].imag == level


def test_registers_hold_their_initial_values_unless_they_are_given():
    def state(**at):
        return list(nandnet.draw("lfsr:3", at=at).scene.values[:3])

    assert (state(), state(q=6), state(**{"q[2]": 1})) == ([0, 0, 1], [1, 1, 0], [1, 0, 1])
    assert "next carry = 1" in texts(nandnet.draw("serial_adder", at={"a": 1, "b": 0, "carry": 1}))


def test_one_output_keeps_the_registers_that_it_depends_on():
    assert nandnet.draw("counter:4", output="q[1]").function.state == {"q[1]": 0, "q[0]": 0}


def test_an_unrolled_machine_has_no_registers():
    assert not any("delay" in texts(each) for each in nandnet.draw("sr_latch", "all", unroll=2))


def test_the_dot_graph_has_the_feedback_edges():
    graph = pygraphviz.AGraph(string=nandnet.draw("lfsr:3", "circuit").render("dot").decode())
    feedback = {tuple(edge) for edge in graph.edges() if edge.attr["kind"] == "feedback"}
    assert len(feedback) == 3 and {("q[0]", "q[1]"), ("q[1]", "q[2]")} < feedback
    assert [graph.get_node(f"q[{bit}]").attr["initial"] for bit in range(3)] == ["1", "0", "0"]
