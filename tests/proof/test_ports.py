import random
from dataclasses import replace
from itertools import permutations, product

import pytest

import nandnet
from tests.support import naive

INPUTS, OUTPUTS = ["a", "b", "cin"], ["sum", "cout"]
FORMULAS = {"sum": "{0} ^ {1} ^ {2}", "cout": "{0} & {1} | {2} & {0} & ~{1}"}  # no symmetry hides a swap
REFERENCE = "inputs a, b, cin; outputs sum, cout; " + "; ".join(
    f"{name} = {formula.format(*INPUTS)}" for name, formula in FORMULAS.items()
)


def made_up_answer(rng):
    """Verilog or .logic, with ports renamed, reordered, swapped, or hidden behind wires of the right name."""
    inputs = [name if rng.random() < 0.8 else f"my_{name}" for name in INPUTS]
    outputs = [name if rng.random() < 0.7 else f"my_{name}" for name in OUTPUTS]
    pins = rng.sample(inputs, 3) if rng.random() < 0.2 else inputs
    values = [formula.format(*pins) for formula in FORMULAS.values()]
    hidden = [(name, value) for name, value in zip(OUTPUTS, values, strict=True) if name not in outputs]
    if rng.random() < 0.3:
        values.reverse()
    lines = [*hidden, *zip(outputs, values, strict=True)]
    inputs, outputs = (
        rng.sample(ports, len(ports)) if rng.random() < 0.5 else ports for ports in (inputs, outputs)
    )
    if rng.random() < 0.5:
        body = "".join(f"{name} = {value}\n" for name, value in lines)
        return "logic", f"inputs {', '.join(inputs)}\noutputs {', '.join(outputs)}\n{body}"
    body = "".join(f"wire {name};\n" for name, _ in hidden) + "".join(
        f"assign {n} = {v};\n" for n, v in lines
    )
    return "v", f"module m(input {', '.join(inputs)}, output {', '.join(outputs)});\n{body}endmodule\n"


def plain_simulation(answer, by_position):
    """Names that match bind. The rest go in order, or else a person must accept the order that works."""
    ports = [*answer.inputs, *answer.outputs]
    rest = [
        [name for name in theirs if name not in INPUTS + OUTPUTS]
        for theirs in (answer.inputs, answer.outputs)
    ]
    absent = [name for name in INPUTS + OUTPUTS if name not in ports]
    marks = [
        wired_up(answer, {name: name for name in ports} | dict(zip(inputs + outputs, absent, strict=True)))
        for inputs, outputs in product(*map(permutations, rest))
    ]
    if by_position or not absent:
        return marks[0]
    return "check" if "right" in marks else "wrong"


def wired_up(answer, partner):
    """Join the declared ports as a testbench would, and try every row."""
    reference = nandnet.load(REFERENCE)
    for bits in product((0, 1), repeat=3):
        row = dict(zip(INPUTS, bits, strict=True))
        found = naive.outputs(answer, [row[partner[name]] for name in answer.inputs])
        named = {partner[name]: bit for name, bit in zip(answer.outputs, found, strict=True)}
        if [named[name] for name in OUTPUTS] != naive.outputs(reference, bits):
            return "wrong"
    return "right"


@pytest.mark.parametrize("by_position", [False, True])
def test_marks_agree_with_a_plain_simulation_of_the_declared_ports(tmp_path, by_position):
    for seed in range(300):
        extension, text = made_up_answer(random.Random(seed))
        (tmp_path / f"{seed}.{extension}").write_text(text)
    marks = nandnet.grade(REFERENCE, [tmp_path], by_position=by_position)
    expected = [plain_simulation(nandnet.load(mark.file), by_position) for mark in marks]
    assert [mark.status for mark in marks] == expected
    assert min(expected.count("right"), expected.count("wrong")) > 10


def test_a_series_under_another_numbering_pairs_in_order():
    assert nandnet.verify("inputs x0, x1; y = x0 & ~x1", "inputs x1, x2; y = x1 & ~x2", by_position=True)


def test_a_functions_parameters_bind_by_name_first():
    assert nandnet.verify(lambda b, x: x & ~b & 1, "inputs a, b; y = a & ~b", by_position=True)


def test_an_output_that_is_listed_twice_pairs_either_way():
    once = nandnet.load("y = a & b; z = a | b")
    twice = replace(
        once, outputs=("y", "z", "y"), output_signals=(*once.output_signals, once.output_signals[0])
    )
    assert nandnet.verify(once, twice)
    assert nandnet.verify(twice, once)
    assert nandnet.verify(twice, "p = a & b; q = a | b; r = b & a", by_position=True)
    assert not nandnet.verify(twice, "p = a & b; q = a | b; r = b | a", by_position=True)


def counting(high, low):
    """y = a + 1 on two bits."""
    h, w = f"[{high}]", f"[{low}]"
    body = f"assign y{h} = a{h} ^ a{w}; assign y{w} = ~a{w};"
    return nandnet.load(
        f"module m(input [{high}:{low}] a, output [{high}:{low}] y); {body} endmodule", format="v"
    )


@pytest.mark.parametrize("ends", [(1, 0), (0, 1), (2, 1), (4, 5)])
@pytest.mark.parametrize("extension", ["json", "logic", "v", "blif", "bench", "aig"])
def test_a_bus_keeps_its_high_end(cli, ends, extension):
    nandnet.compile(counting(*ends)).save(file := f"saved.{extension}")
    assert cli("eval", file, "a=1").out == "y=2\n"
    assert nandnet.verify(counting(1, 0), file)
    assert nandnet.verify(lambda a: (a + 1) % 4, file)


def test_a_bus_listed_from_its_low_bit_is_not_written_as_a_reversed_vector(cli):
    source = nandnet.load("inputs a[0], a[1]; y = a[1] & ~a[0]")
    source.save("low.v")
    assert nandnet.load("low.v").inputs == source.inputs
    assert cli("eval", "low.v", "a=2").out == "y=1\n"
