"""Netlists as students write them. Icarus judges every row, and Yosys is never called."""

import random
import string

import pytest

import nandnet
from tests.support import naive
from tests.support.netlists import read_text
from tests.support.verilog import STRUCTURAL, agrees_with_icarus, random_module


@pytest.fixture(autouse=True)
def without_yosys(monkeypatch):
    monkeypatch.setattr("nandnet.readers.verilog.yosys.is_installed", lambda: False)


@pytest.mark.parametrize("name", STRUCTURAL)
def test_agrees_with_icarus(name, tmp_path):
    agrees_with_icarus(tmp_path / "design.v", STRUCTURAL[name])


@pytest.mark.parametrize("seed", range(6))
def test_random_expressions_agree_with_icarus(seed, tmp_path):
    agrees_with_icarus(tmp_path / "design.v", random_module(random.Random(seed)))


@pytest.mark.parametrize("seed", range(2))
def test_random_single_bit_assigns_agree_with_icarus(seed, tmp_path):
    rng = random.Random(seed)

    def expression(depth):
        if depth == 0:
            return rng.choice(["", "~", "!"]) + rng.choice(["a", "\\b ", "v[0]", "v[01]"])
        form = rng.choice(["{} & {}", "{}|{}", "{} ^ {}", "~({} & {})", "({}) || {}", "({} ? {} : {})"])
        return form.format(*(expression(rng.randrange(depth)) for _ in range(3)))

    ports = "".join(f", output y{k}" for k in range(80))
    body = "".join(f"assign y{k} = {expression(rng.randrange(4))};\n" for k in range(80))
    agrees_with_icarus(tmp_path / "d.v", f"module top(input a, b, input [1:0] v{ports});\n{body}endmodule\n")


def test_ports_are_in_the_header_s_order_with_the_left_index_first():
    text = "module m(y, b, a); input [0:1] a; input [3:2] b; output [1:0] y; assign y = a & b; endmodule"
    circuit = read_text(text, "verilog")
    assert (circuit.inputs, circuit.outputs) == (("b[3]", "b[2]", "a[0]", "a[1]"), ("y[1]", "y[0]"))


@pytest.mark.parametrize(
    ("body", "gates"),
    [
        ("nand (t, a, b); nand g(u, t, t), h(y, u, 1'b1);", 3),
        ("assign t = ~(a & b); assign y = !(t && ~(a & t));", 3),
        ("wire t = ~&{a, b}; assign y = ~t;", 2),
        ("assign y = ~(~(a & b));", 2),
        ("supply1 vdd; supply0 gnd; wire high = vdd; nand (t, a, high); nand2 g(t, 1'b1, y);", 2),
        ("nand2 g(.a(a), .b(b), .y(t)); nand2 h(t, t, y); nand (unused, a, a);", 3),
    ],
)
def test_nands_are_kept_gate_for_gate(body, gates):
    cell = "module nand2(input a, b, output y); assign y = ~(a & b); endmodule\n"
    circuit = read_text(f"{cell}module m(input a, b, output y); {body} endmodule", "verilog", top="m")
    assert circuit.is_nand_only
    assert circuit.gate_count == len(nandnet.compile(circuit).neurons) == gates


def test_a_port_of_another_width_is_reported_once():
    inner = "module all(input [1:0] a, output y); assign y = &a; endmodule\n"
    text = inner + "module m(input a, output y, z); all i(a, y), j(a, z); endmodule"
    [note] = read_text(text, "verilog").notes
    assert (note.message, note.is_doubt) == ("the port a of all has 2 bits, but is joined to 1", False)


@pytest.mark.parametrize("mark", [*string.punctuation, "//", "/*", "(*", "specify", "endspecify"])
def test_escaped_names_may_hold_anything(mark):
    a, b, t = f"\\{mark} ", f"\\a{mark}b ", f"\\t{mark} "
    text = f"""`define NOT(x) ~x
        module \\inv{mark} (input {a}, output y); assign y = `NOT({a}); endmodule // endspecify
        module m(input {a}, {b}, output y, z); parameter \\p{mark} = 1; wire {t}; wire \\u{mark} = {b};
        and ({t}, {a}, \\u{mark} ); \\inv{mark} \\i{mark} ({t}, y); assign z = {a} ^ {b}; endmodule"""
    circuit = read_text(text, "verilog")
    assert circuit.inputs == (mark, f"a{mark}b")
    assert naive.columns(circuit) == {"y": "1110", "z": "0110"}


def test_names_and_block_paths_are_kept():
    circuit = read_text(STRUCTURAL["old ports and a testbench"], "verilog")
    assert {(gate.name, gate.block) for gate in circuit.gates} == {
        *(("s1", ("h1",)), ("c1", ("h1",)), ("sum", ("h2",)), ("c2", ("h2",)), ("cout", ()))
    }


def test_deep_brackets_and_wide_gates():
    size = 10_000  # far past Python's limit on recursion
    deep = f"module m(input a, output y); assign y = {'(' * size}a & 1'b1{')' * size}; endmodule"
    assert naive.columns(read_text(deep, "verilog")) == {"y": "01"}
    wide = read_text(f"module m(input a, output y); nand (y{', a' * size}); endmodule", "verilog")
    assert len(wide.gates[0].operands) == size
