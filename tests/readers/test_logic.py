"""The structure of the .logic language: ports, blocks, neurons, sizes and the netlist shortcut."""

import random
from fractions import Fraction

import pytest

import nandnet
from nandnet import LimitError, NandnetError
from nandnet.ir.circuit import Kind
from nandnet.readers.logic import scanner
from nandnet.reports.listing import network_lines
from tests.support import naive
from tests.support.generate import random_circuit, random_network
from tests.support.programs import FULL_ADDER, HALF_ADDER


def columns(text, **options):
    return naive.columns(nandnet.load(text, **options))


def refusal(text, **options):
    with pytest.raises(NandnetError) as caught:
        nandnet.load(text, **options)
    return caught.value


def test_ports_are_found_in_natural_and_written_order():
    circuit = nandnet.load("z = t & x10; t = x2 | B; y = ~a")
    assert (circuit.inputs, circuit.outputs) == (("a", "B", "x2", "x10"), ("z", "y"))


def test_declared_ports_keep_their_order():
    circuit = nandnet.load("outputs t, y\ninputs q,\n  p, unused[1:0]\nt = q & ~p\ny = ~t")
    assert (circuit.inputs, circuit.outputs) == (("q", "p", "unused[1]", "unused[0]"), ("t", "y"))


def test_a_bare_expression_gets_a_free_name():
    assert nandnet.load("a & b").outputs == ("y",)
    assert nandnet.load("xy + z").outputs == ("f",)
    assert columns("a & b; a") == {"y": "0001", "y_2": "0011"}


def test_blocks_expand_with_their_paths():
    circuit = nandnet.load(FULL_ADDER)
    assert naive.columns(circuit) == {"sum": "01101001", "cout": "00010111"}
    assert [instance.path for instance in circuit.instances] == [("half_adder_1",), ("half_adder_2",)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("y = f(f(a, b), c); def f(x, y) -> z\n{ z = x & y }", {"y": "00000001"}),
        (HALF_ADDER + "_, c = half_adder(a, b); _, d = half_adder(a, ~b)", {"c": "0001", "d": "0010"}),
        ("def xor(a, b) -> (y) { y = a & b }; xor(p, q)", {"y": "0001"}),
        ("def sum(a, b) -> (y) { y = a | b }; sum(1, 0)", {"y": "1"}),
        ("def not(a) -> (y) { y = a nand a }; not(p)", {"y": "10"}),
        (HALF_ADDER + "(s, c) = half_adder(a, b)", {"s": "0110", "c": "0001"}),
        (HALF_ADDER, {"s": "0110", "c": "0001"}),
        ("y = (a &  # first\n     b\n)", {"y": "0001"}),
        ("y = a ? b : c ? 0 : 1", {"y": "10100011"}),
        ("y = a == b ? c : 0", {"y": "01000001"}),
        ("y = xnor(a, b, c)", {"y": "10010110"}),
        ("P = A ⊕ B; S = P ⊕ Cin; Cout = AB + PCin", {"S": "01101001", "Cout": "00010111"}),
        ("F(A,B) = Σm(); G(A,B) = ΠM()", {"F": "0000", "G": "1111"}),
        ("outputs F, d; F(A) = Σm(0); d(A) = Σm(1)", {"F": "10", "d": "01"}),
        ("inputs a; outputs y, a = y; y = ~a", {"a": "10", "y": "10"}),
    ],
)
def test_readings(text, expected):
    assert columns(text) == expected


def test_top_chooses_a_block():
    assert columns(FULL_ADDER, top="half_adder") == {"s": "0110", "c": "0001"}


def test_gates_keep_their_names_and_places(tmp_path):
    (path := tmp_path / "lamp.logic").write_text("inputs a, b\n  y = a & ~b\n")
    circuit = nandnet.load(path)
    places = [(gate.kind, gate.name, gate.position.line, gate.position.column) for gate in circuit.gates]
    assert places == [(Kind.NOT, None, 2, 11), (Kind.AND, "y", 2, 3)]
    assert (circuit.title, nandnet.load("mux").title, nandnet.load("a & b").title) == ("lamp", "mux", "")


@pytest.mark.parametrize(
    "text", ["(a nand b) nand (~c)", "y = nand(a, A')  ; inputs a, A", "t = a ↑ b; y = t"]
)
def test_nands_stay_nands(text):
    assert nandnet.load(text).is_nand_only


@pytest.mark.parametrize(
    ("text", "weights", "bias"),
    [
        ("step(a + b - 1.5)", "1 1", "-1.5"),
        ("step(2a - b)", "2 -1", "0"),
        ("step(-a)", "-1", "0"),
        ("STEP(−0.5·a − .5 b + 0.7)", "-0.5 -0.5", "0.7"),
        ("step(3*a + 6*b > 5)", "3 6", "-5"),
        ("step(a < b)", "-1 1", "0"),
        ("step(a<-1)", "-1", "-1"),
        ("step(a + b ≥ 2)", "1 1", "-1.5"),
        ("step(0.5*(a + b) - 0.7)", "0.5 0.5", "-0.7"),
        ("step(3 - 2(a - b))", "-2 2", "3"),
        ("step(a*2 + -3*b - -1)", "2 -3", "1"),
        ("step(1/3*a + b/3 + (1/3)c - 1/2)", "1/3 1/3 1/3", "-1/2"),
        ("step(2e3*a + 1e-3 + 2.5e-05)", "2000", "0.001025"),
        ("step(2x1 + 0*x2 + x1)", "2 0 1", "0"),
        ("step(\n  2*a\n  - 1\n)", "2", "-1"),
    ],
)
def test_a_step_has_exactly_the_numbers_that_it_spells(text, weights, bias):
    (gate,) = nandnet.load(text).gates
    assert gate.perceptron == (tuple(map(Fraction, weights.split())), Fraction(bias))
    assert all(type(number) is int or number.denominator > 1 for number in gate.perceptron.weights)


def test_steps_nest_and_take_logic_in_brackets():
    assert columns("step(0.1*a + 0.2*b - 0.3)") == {"y": "0000"}
    assert columns("step(2*(a & b) + ~a + b' - 1.5) | 0") == {"y": "1001"}
    xor = nandnet.load("step(step(a + b - 0.5) - step(a + b - 1.5))")
    assert xor.is_step_only
    assert naive.columns(xor) == {"y": "0110"}


@pytest.mark.parametrize("seed", range(20))
def test_the_threshold_form_reads_back(seed):
    network = nandnet.compile(random_network(seed))
    assert nandnet.compile("\n".join(network_lines(network, thresholds=True))) == network


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ("y = a &\n  b", "1:7", "missing operand after &"),
        ("y = a\n  + b", "2:3", "missing operand before +"),
        ("y = (a & b\nz = a", "1:5", "unclosed parenthesis"),
        ("y = a\ny = b", "2:1", "y is driven twice"),
        ("inputs a\na = 1", "2:1", "a is driven twice"),
        ("inputs a, a; y = a", "1:11", "declared twice"),
        ("inputs a, or", "1:11", "expected a name"),
        ("inputs a; y = a & bb; outputs a", "1:19", "bb is not declared"),
        ("inputs A, B; y = AB | B", "1:18", "AB is not declared"),
        ("outputs summ; sum = a ^ b", "1:9", "summ is not defined"),
        ("outputs y; y = a; a & b", "1:19", "not one of the declared outputs"),
        ("x = y & a; y = x", "1:1", "loop through x, y"),
        ("Half adder\nS = A ⊕ B", "1:1", "like a title"),
        ("a,b,y\n0,0,1", "1:3", "a comma"),
        ("# nothing", "1:1", "no expression"),
        (FULL_ADDER.replace("| c2", "| c3"), "7:13", "c3 is not defined, and nothing reads c2"),
        ("t = a & b; carry = t | c; y = t ^ crary", "1:35", "nothing reads carry"),
        ("outputs y; carry = a & b; y = cary", "1:31", "nothing reads carry"),
        (HALF_ADDER + "s = half_adder(a, b)", "5:5", "has 2 outputs, not 1"),
        (HALF_ADDER + "s, c = half_adder(a)", "5:8", "has 2 inputs, not 1"),
        (HALF_ADDER + "s, c = half_addr(a, b)", "5:8", "unknown gate half_addr"),
        (HALF_ADDER * 2, "5:5", "defined twice"),
        ("s, c = a & b", "1:4", "only a block"),
        ("def f(a) -> (y) { y = f(a) }; f(x)", "1:23", "uses itself"),
        ("def f(a) -> (y) { y = b }; f(x)", "1:23", "b is not declared"),
        ("def f(a) -> (y) { y = a", "1:17", "unclosed {"),
        ("def f(a):\n  return a", "1:9", "heading"),
        ("def f(a) -> (y) {\n def g(a) -> (y) { y = a }\n}", "2:2", "inside a block"),
        ("t(A,B) = Σm(1) + d(2); y = ~t", "1:1", "not an output"),
        ("y = ~a; within left: z", "1:22", "z is not defined"),
        ("y = ~a; within left y", "1:9", "needs a :"),
        ("inputs a: b; y = a", "1:1", "plain list"),
        ("step(a*b - 1)", "1:8", "two signals are multiplied"),
        ("step(0,5*a)", "1:1", "one weighted sum"),
        ("step(a | b + c)", "1:8", "mixed with arithmetic"),
        ("step(2*(a + b)')", "1:11", "arithmetic"),
        ("step(a/0)", "1:8", "division by zero"),
        ("step(a/b)", "1:7", "two signals"),
        ("step(0 < a < 1)", "1:12", "does not chain"),
        ("step(a + 2e-1)", "1:10", "power of ten"),
        ("step(1 000*a)", "1:8", "missing operator"),
        ("step(1e999999*a)", "1:6", "digits"),
        ("F(A,B) = Σm(0-99999999999)", "1:13", "out of range"),
        ("y = a & b\ufffd", "1:10", "not UTF-8"),
    ],
)
def test_mistakes_are_located(text, place, cause):
    error = refusal(text)
    assert cause in error.message
    assert f"{error.position.line}:{error.position.column}" == place


@pytest.mark.parametrize(
    "text",
    [
        "t = a & b; y = t | c; z = t ^ x",
        "c1 = a0 & b0 | c0; s1 = a1 ^ b1 ^ c1; c2 = a1 & b1 | c1",
        "y1 = x1 & x2; y2 = y0 | x1",
    ],
)
def test_ordinary_names_are_not_taken_for_typos(text):
    assert len(nandnet.load(text).outputs) == 2


def test_a_byte_that_is_not_utf8_is_harmless_in_a_comment(tmp_path):
    (path := tmp_path / "a.logic").write_bytes(b"# caf\xe9\r\ny = a & b\r\n")
    assert columns(path) == {"y": "0001"}


def test_blocks_that_double_are_refused_quickly():
    lines = [f"def b{k + 1}(x) -> (y) {{ y = b{k}(b{k}(x)) }}" for k in range(60)]
    assert isinstance(refusal("\n".join(["def b0(x) -> (y) { y = ~x }", *lines, "b60(a)"])), LimitError)


def test_ranges_count_towards_the_limit():
    with pytest.raises(nandnet.LimitError):
        nandnet.load("inputs " + ", ".join(f"a{k}[9999:0]" for k in range(201)) + "; y = a0[0]")
    assert len(nandnet.load("inputs a[9:0]  # of b[999:0]\ny = a[0]", max_gates=50).inputs) == 10


DEEP = 5_000  # five times Python's limit on recursion


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("(" * DEEP + "a" + ")" * DEEP, "01"),
        ("~" * DEEP + "a'", "10"),
        ("a & (" * DEEP + "a" + ")" * DEEP, "01"),
        (" ^ ".join("a" * DEEP), "00"),
        ("a ? 0 : " * DEEP + "1", "10"),
        ("step(" + "(" * DEEP + "a" + " + 0)" * DEEP + ")", "01"),
        ("".join(f"n{k} = ~n{k + 1}\n" for k in range(DEEP)) + f"n{DEEP} = a", "01"),
    ],
    ids=["brackets", "nots", "gates", "operands", "choices", "sum", "lines"],
)
def test_nothing_recurses(text, column):
    assert list(columns(text).values()) == [column]


@pytest.mark.parametrize("seed", range(30))
def test_the_netlist_shortcut_reads_what_the_grammar_reads(seed, monkeypatch):
    rng = random.Random(seed)
    lines = str(random_network(seed) if seed % 2 else random_circuit(seed, gates=40)).split("\n")
    lines = lines[seed % 3 :]  # with both declarations, with the outputs alone, and with neither
    text = "".join(line + rng.choice(["\n", ";\n", "  # a & `b`\n", "\n\n"]) for line in lines)
    text += "`p q` = x0 nand x1\nor2 = `p q` nor x1\n`#` = ~or2\n`v` = nand(`#`, x0)\nk = x0 & true\n"

    def gates():
        try:
            circuit = nandnet.load(text)
        except NandnetError as error:  # a random name may look like a typo
            return error.message
        return circuit.inputs, [gate._replace(position=gate.position.offset) for gate in circuit.gates]

    monkeypatch.setattr(scanner, "NETLIST_CHARACTERS", 0)
    quick = gates()
    monkeypatch.setattr(scanner, "NETLIST_CHARACTERS", len(text) + 1)
    assert quick == gates()
    assert seed % 3 or not isinstance(quick, str)


def test_a_long_netlist_is_held_to_the_rules_on_words():
    text = "".join(f"n{k + 1} = n{k} nand A\n" for k in range(200)) + "y = n200 & B\nz = y | AB\n"
    error = refusal(text)
    assert error.message == "AB is spelled from the names A and B"
    assert (error.position.line, error.position.column) == (202, 9)


@pytest.mark.parametrize(
    ("source", "column"), [("p ^ q", "0110"), ("p -> (q -> r)", "11111101")], ids=["caret", "implication"]
)
def test_faults_seen_in_other_tools(source, column):
    assert columns(source) == columns(str(nandnet.load(source))) == {"y": column}


@pytest.mark.parametrize(
    ("text", "declares"),
    [
        ("a & b", False),
        ("F(A,B) = AB", False),
        (FULL_ADDER, False),
        ("outputs y; y = a", True),
        (HALF_ADDER, True),
    ],
)
def test_whether_the_outputs_were_declared(text, declares):
    assert nandnet.load(text).declares_outputs == declares


def test_a_top_that_names_no_block_is_noted():
    assert "no block is called half" in nandnet.load(FULL_ADDER, top="half").notes[0].message
    assert nandnet.load(FULL_ADDER, top="half_adder").notes == nandnet.load("a & b", top="half").notes == ()
