import itertools
import random
import re

import pytest

import nandnet
from nandnet.base.errors import LimitError, NandnetError
from nandnet.ir.machine import Machine
from tests.support.logisim import circuit, drawing, output, part, ports_of, settings, wire
from tests.support.netlists import read_text, refusal

EVOLUTION = "3.8.0"
A, B, Y = part("Pin", 40, 80, label="a"), part("Pin", 40, 120, label="b"), output(100, 100, label="y")
NAND = part("NAND Gate", 100, 100)


def read(*contents, top=None, **options):
    return read_text(drawing(*contents, **options), "logisim", top=top)


def refused(*contents, **options):
    return refusal(drawing(*contents, **options), "logisim")


def column(function):
    rows = list(itertools.product((0, 1), repeat=len(function.inputs)))
    return " ".join("".join(map(str, row)) for row in function.evaluate(rows))


def with_pins(name, version=EVOLUTION, others="", **attributes):
    """The part, with a pin on each port that has the port's name."""
    pins = [
        part("Pin", x, y, label=port, width=width, output=str(drives).lower())
        for port, (x, y, width, drives) in ports_of(name, attributes, others, version).items()
    ]
    return drawing(part(name, 0, 0, **attributes), *pins, others=others, version=version)


def test_ports_run_from_top_to_bottom_with_the_high_bit_first():
    pins = [part("Pin", 50, 20, label="a", width=2), part("Pin", 10, 20), part("Pin", 90, 10, label="a")]
    function = read(*pins, output(50, 20, width=2), output(10, 20, label="y"))
    assert function.inputs == ("a", "pin_10_20", "a_2[1]", "a_2[0]")
    assert function.outputs == ("y", "pin_50_20[1]", "pin_50_20[0]")
    assert function.evaluate([[0, 0, 1, 0]]).tolist() == [[0, 1, 0]]


def test_a_gate_keeps_its_label_and_its_place_in_the_file():
    text = drawing(part("Pin", 0, 0, label="größe ∧"), A, B, part("NAND Gate", 100, 100, label="G1"), Y)
    (gate,) = read_text(text.replace("\n", "\r\n"), "logisim").gates
    assert gate.name == "G1"
    assert (gate.position.column, gate.position.line_text[:29]) == (1, '<comp lib="1" loc="(100,100)"')


def test_nands_become_a_network_gate_for_gate(tmp_path):
    """Even two that are equal, and one whose input is tied high."""
    twin = [part("NAND Gate", 100, 200), output(100, 200)]
    twin += [part("Tunnel", 40, y, label=y % 100) for y in (80, 120, 180, 220)]
    inverter = [part("NAND Gate", 160, 120), part("Power", 100, 140), output(160, 120)]
    (path := tmp_path / "nands.circ").write_text(drawing(A, B, NAND, *twin, *inverter))
    network = nandnet.compile(path)
    assert (len(network.neurons), column(network)) == (3, "01 01 01 10")


def test_the_two_programs_have_different_defaults():
    three = [A, B, NAND, Y, part("Pin", 40, 100)]
    assert column(read(*three)) == "1 1 1 1 1 1 1 0"
    assert column(read(*three, version=EVOLUTION)) == "1 1 1 1 1 0 1 0"
    early = drawing(*three, version="2.13.22").replace("\n", "Loaded by Logisim-evolution.\n", 1)
    assert column(read_text(early, "logisim")) == "1 1 1 1 1 0 1 0"
    assert ["enable" in ports_of("Multiplexer", {}, version=each) for each in ("3.6.1", "3.7.0")] == [
        True,
        False,
    ]
    assert column(read_text(with_pins("Bit Extender", in_width=1, out_width=2), "logisim")) == "00 11"
    assert column(read_text(with_pins("Decoder"), "logisim")) == "00 00 10 01"
    assert "floats while it is disabled" in refusal(with_pins("Decoder", "2.7.1"), "logisim").message
    assert column(read(A, B, NAND, part("Pin", 100, 100, type="output"), version="4.0.0")) == "1 1 1 0"


@pytest.mark.parametrize(("is_fixed", "left"), [("true", -220), ("false", -70)])
def test_evolutions_box_has_its_inputs_on_the_left(is_fixed, left):
    box = settings(appearance="logisim_evolution", circuitnamedboxfixedsize=is_fixed)
    inner = circuit("nand", box, A, B, part("NAND Gate", 100, 100, negate1="true"), wire(30, 120, 40, 120), Y)
    pins = [part("Pin", left, 0), part("Pin", left, 20), output(0, 0)]
    function = read(part("nand", 0, 0, label="u"), *pins, others=inner, version=EVOLUTION)
    assert column(function) == "1 1 0 1"
    assert [tuple(instance) for instance in function.instances] == [(("u",), "nand")]


def test_evolutions_multiplier_may_be_signed():
    function = read_text(with_pins("Multiplier", width=2, mode="twosComplement"), "logisim")
    signed = [0, 1, -2, -1]
    products = [f"{(a * b + carry) % 16:04b}" for carry, a, b in itertools.product(signed, repeat=3)]
    assert column(function) == " ".join(each[2:] + each[:2] for each in products)


@pytest.mark.parametrize("appearance", ["classic", "logisim_evolution"])
def test_evolutions_counter_loads_first_and_has_a_direction(appearance):
    machine = Machine(read_text(with_pins("Counter", width=3, max="0x5", appearance=appearance), "logisim"))
    rng, count, rows, expected = random.Random(1), 0, [], []
    for _ in range(300):
        given, up, enable = rng.randrange(6), rng.random() < 0.6, rng.random() < 0.8
        load, clear = rng.random() < 0.1, rng.random() < 0.05
        row = {"up": up, "enable": enable, "load": load, "clear": clear}
        rows.append(row | {f"input[{bit}]": given >> bit & 1 for bit in range(3)})
        count = 0 if clear else count
        shown = {f"output[{bit}]": count >> bit & 1 for bit in range(3)}
        expected.append(shown | {"carry": not clear and count == (5 if up else 0)})
        count = 0 if clear else given if load else (count + (1 if up else -1) * enable) % 6
    outputs = machine.run([[int(row[name]) for name in machine.inputs] for row in rows])
    assert [dict(zip(machine.outputs, row, strict=True)) for row in outputs] == expected


def test_clocks_in_any_circuit_are_the_one_clock():
    toggle = [part("T Flip-Flop", 100, 100, label="t"), part("Clock", 60, 100), part("Power", 60, 120), Y]
    function = read(*toggle, part("half", 0, 0), output(0, 0), others=circuit("half", *toggle))
    assert (function.outer_inputs, function.state) == ((), {"t": 0, "half_1.t": 0})
    assert Machine(function).run([[]] * 3).tolist() == [[0, 0], [1, 1], [0, 0]]
    slow = circuit("half", *toggle).replace('"Clock">', f'"Clock">{settings(highDuration=2)}')
    assert "several clocks" in refused(*toggle, part("half", 0, 0), output(0, 0), others=slow).message


def test_buttons_and_displays_are_ports():
    buttons = [part("Button", 40, 80, label="a"), part("Button", 40, 120), part("Button", 0, 0)]
    function = read(*buttons, NAND, part("LED", 100, 100), part("7-Segment Display", 20, 80, label="d"))
    assert (function.inputs, function.outputs) == (("a", "pin_40_120"), ("d_a", "pin_100_100"))
    assert column(function) == "01 01 11 10"


def test_beside_output_pins_a_light_needs_a_label_and_a_wire_of_its_own():
    lights = [part("LED", 100, 100, label="same"), part("LED", 40, 80), part("LED", 40, 120, label="own")]
    assert read(A, B, NAND, Y, *lights).outputs == ("y", "own")


def test_an_empty_main_circuit_gives_way_to_the_one_that_was_drawn():
    lab = circuit("lab", A, B, NAND, Y)
    assert "reading lab, since main is empty" in str(read(others=lab).notes)
    assert "main has no output" in refused(others=lab + lab.replace('"lab"', '"spare"')).message


def test_registers_are_the_outputs_of_a_drawing_with_no_others():
    parts = part("T Flip-Flop", 100, 100, label="q"), part("Clock", 60, 100), part("Pin", 60, 120, label="t")
    assert nandnet.verify("inputs t; outputs q; next q = q ^ t", read(*parts))


def test_top_chooses_a_circuit():
    other = circuit("other", A, B, NAND, Y)
    assert column(read(others=other, top="other")) == "1 1 1 0"
    assert refused(A, others=other).hint == "--top chooses among main, other"
    assert refusal(drawing(others=other), "logisim", top="othr").hint == "did you mean other?"


@pytest.mark.parametrize("name", ["parts.circ", r"C:\Users\student\parts.circ"])
def test_a_library_is_a_file_beside_this_one(name, tmp_path):
    pins = [part("Pin", -30, 0), part("Pin", -30, 10), output(0, 0)]
    text = drawing(part("borrowed", 0, 0), *pins, others=circuit("borrowed"))
    (path := tmp_path / "top.circ").write_text(text.replace("parts.circ", name))
    with pytest.raises(NandnetError, match=r"there is no file .*parts\.circ"):
        nandnet.load(path)
    inner = circuit("borrowed", A, B, NAND, output(100, 100, facing="west"))
    (tmp_path / "parts.circ").write_text(drawing(others=inner))
    assert column(nandnet.load(path)) == "1 1 1 0"
    with pytest.raises(NandnetError, match="is another file"):
        nandnet.load(path, siblings=False)
    (tmp_path / "parts.circ").write_text(drawing(others=inner, version=EVOLUTION))
    with pytest.raises(NandnetError, match="the other Logisim"):
        nandnet.load(path)


def test_faults_that_reach_no_output_do_no_harm():
    clash = [part("Power", 0, 0), part("Ground", 0, 0), part("NOT Gate", 30, 0)]
    strays = [part(name, 500, 200 * at) for at, name in enumerate(["AND Gate", "Counter", "Clock", "Adder"])]
    function = read(A, B, NAND, Y, *clash, *strays)
    assert (function.gate_count, column(function)) == (1, "1 1 1 0")


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (
            [A, NAND, wire(30, 120, 40, 120), Y],
            "the NAND Gate at (100,100) has nothing that drives its input 4",
        ),
        ([A, B, NAND, output(110, 100)], "the Pin at (110,100) has nothing that drives its input"),
        ([NAND, Y], "has no wire at any input"),
        ([A, B, NAND, Y, wire(40, 80, 40, 120)], "the Pin b at (40,120) drives the same wire as the Pin a"),
        ([A, B, NAND, output(100, 100, width=2)], "has width 2 at its input, where the NAND Gate"),
        ([A, B, NAND, Y, part("RAM", 300, 10)], "the RAM at (300,10) is a part that is not read"),
        ([A, B, part("NAND Gate", 100, 100, out="0Z"), Y], "has out=0Z, which is not read"),
        ([A, B, part("NAND Gate", 100, 100, inputs="two"), Y], "not a whole number"),
        ([A, NAND, Y, wire(100, 100, 100, 120), wire(40, 120, 100, 120)], "loop through"),
        ([part("D Flip-Flop", 100, 100, trigger="high"), Y], "is a latch"),
        ([part("D Flip-Flop", 100, 100), Y], "nothing that drives its clock"),
        ([part("ROM", 100, 100, addrWidth=1, contents="\n3*1")], "contents that do not fit"),
        ([part("main", 0, 0), Y], "the main at (0,0) is inside itself"),
        ([part("adder", 0, 0), Y], "is not a circuit of this file"),
        ([wire(0, 5, 5, 5), wire(5, 5, 9, 5), wire(5, 0, 5, 9)], "wires that cross at (5,5)"),
        ([wire(0, 0, 10, 10)], "neither horizontal nor vertical"),
        (['<comp name="Pin" loc="here"/>'], "is not a place"),
        (["<comp"], "not well-formed XML"),
    ],
)
def test_a_refusal_has_a_cause_and_a_place(contents, message):
    error = refused(*contents)
    assert message in error.message
    assert error.position.line > 3


def test_open_inputs_are_faults_where_the_file_says_so():
    strict = f"<options>{settings(gateUndefined='error')}</options>"
    assert "nothing that drives its input 1" in refused(A, B, NAND, Y, others=strict).message


@pytest.mark.parametrize("version", ["2.3.1", "2.16.1.4.jar", "4.0.4-HC"])
def test_other_versions_and_forks_are_refused(version):
    assert f"from version {version}" in refused(A, B, NAND, Y, version=version).message


def test_entities_and_includes_reach_nothing(tmp_path):
    (other := tmp_path / "other.xml").write_text(Y)
    doctype = f'<!DOCTYPE project [<!ENTITY y SYSTEM "{other.as_uri()}">]>'
    assert "has no DOCTYPE" in refusal(doctype + drawing(A, B, NAND, "&y;"), "logisim").message
    include = f'<xi:include xmlns:xi="http://www.w3.org/2001/XInclude" href="{other.as_uri()}"/>'
    assert "has no output" in refused(A, B, NAND, include).message


def nested(depth, copies):
    uses = [[part(f"c{level + 1}", 0, 100 * copy) for copy in range(copies)] for level in range(depth)]
    levels = [circuit(f"c{level}", *inside) for level, inside in enumerate([*uses, []])]
    return drawing(A, B, NAND, Y, part("c0", 500, 0), others="".join(levels))


def test_limits():
    huge = [drawing(part("Pin", 0, 0, width=65)), drawing(part("ROM", 0, 0, addrWidth=17)), " " * 20_000_001]
    for text in [*huge, nested(500, 1), nested(50, 2)]:
        assert isinstance(refusal(text, "logisim"), LimitError)
    assert isinstance(refusal(with_pins("Multiplier", width=64), "logisim", max_gates=1000), LimitError)
    assert read_text(nested(99, 1), "logisim").gate_count == 1


def test_a_damaged_file_is_read_or_refused():
    rng = random.Random(18)
    shape = '<appear><circ-anchor x="0" y="0"/><circ-port pin="40,80" x="9" y="9" width="2"/></appear>'
    texts = [
        with_pins(name, width=2) for name in ("Counter", "Multiplexer", "Divider", "Shifter", "Splitter")
    ]
    texts += [
        with_pins("ROM", "2.7.1", addrWidth=2, contents="addr/data: 2 8\n2*f 1"),
        with_pins("XOR Gate", inputs=3),
    ]
    texts += [with_pins("J-K Flip-Flop"), with_pins("inner", others=circuit("inner", A, B, NAND, Y))]
    texts += [drawing(A, B, NAND, Y, wire(0, 0, 0, 9), part("c", 0, 0), others=circuit("c", shape, A))]
    values = sorted(
        {value for text in texts for value in re.findall(r'"[^"]*"', text)} | {'""', '"0"', '"-1"'}
    )
    outcomes = set()
    for _ in range(600):
        pieces = re.split(r'("[^"]*")', rng.choice(texts))
        for _ in range(rng.randint(1, 3)):
            pieces[rng.randrange(1, len(pieces), 2)] = rng.choice(values)
        text = "".join(pieces)
        try:
            outcomes.add(type(read_text(text[: rng.randrange(10 * len(text))], "logisim")))
        except NandnetError as error:
            assert error.position is not None and str(error)
            outcomes.add(NandnetError)
    assert len(outcomes) == 2
