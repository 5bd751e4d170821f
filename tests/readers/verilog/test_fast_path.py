"""Plain statements are read without the full parser. Both ways must build the same circuit."""

import random

import pytest

from nandnet.readers.verilog.structure import _Builder
from tests.support import naive
from tests.support.netlists import read_text

CELL = "module cell2(output y, input p, q); assign y = p & ~q; endmodule\n"


def expression(rng, names, depth):
    if depth == 0:
        return rng.choice(["", "", "~"]) + rng.choice(names)
    left, right = (expression(rng, names, rng.randrange(depth)) for _ in range(2))
    return rng.choice(["{} {} {}", "({} {} {})", "~({}{} {})"]).format(
        left, rng.choice(["&", "|", "^", "~^"]), right
    )


def bit_statement(rng, target, bits):
    a, b, c = rng.choices(bits, k=3)
    label = f"g{len(bits)}"
    gate = rng.choice(["and", "nand", "or", "nor", "xor", "xnor"])
    forms = [
        f"wire {target} = {expression(rng, bits, 2)};",
        f"wire {target}; assign {target} = {expression(rng, bits, 2)};",
        f"wire {target}; assign {target} = {a} ? {b} : {rng.choice([c, '0', '1'])};",
        f"wire {target}; {gate} {label}({target}, {a}, {b}, {c});",
        f"wire {target}; {gate}({target},{a},{b});",
        f"wire {target}; {rng.choice(['not', 'buf'])} ({target}, {a});",
        f"wire {target}; cell2 {label}({target}, {a}, {b});",
        f"wire {target}; cell2 {label}(.q({a}), .y({target}), .p({b}));",
    ]
    return rng.choice(forms)


def random_netlist(rng):
    """Gates, cells and assignments, on bits, escaped names, and vectors that run either way."""
    bits, vectors, body = ["s", "a[0]", "a[1]", "b[0]", "b[1]"], ["a", "b", "a[1:0]"], []
    for k in range(30):
        if rng.random() < 0.25:
            operands = vectors + rng.choice([[], [], ["s"]])
            body.append(f"wire {rng.choice(['[1:0]', '[0:1]'])} v{k};")
            body.append(f"assign v{k} = {expression(rng, operands, 2)};")
            vectors.append(f"v{k}")
            bits += [f"v{k}[0]", f"v{k}[1]"]
        else:
            target = rng.choice([f"n{k}", f"\\n+{k} "])
            body.append(bit_statement(rng, target, bits))
            bits.append(target)
    body += [f"assign y[{k}] = {bit};" for k, bit in enumerate(bits)]
    header = f"module top(input s, input [1:0] a, input [0:1] b, output [{len(bits) - 1}:0] y);"
    return "\n".join([CELL, header, *body, "endmodule"])


@pytest.mark.parametrize("seed", range(25))
def test_the_fast_path_builds_what_the_full_parser_does(seed, monkeypatch):
    text, parsed = random_netlist(random.Random(seed)), []
    in_full = _Builder._add_in_full

    def counted(builder, statement, start):
        parsed.append(statement)
        in_full(builder, statement, start)

    monkeypatch.setattr(_Builder, "_add_in_full", counted)
    fast = read_text(text, "verilog")
    declined = len(parsed)
    parsed.clear()
    for shortcut in ("_add_plain_logic", "_add_plain_instance"):
        monkeypatch.setattr(_Builder, shortcut, lambda *_: False)
    full = read_text(text, "verilog")

    assert declined < len(parsed) / 2
    assert (fast.inputs, fast.outputs, fast.gate_count) == (full.inputs, full.outputs, full.gate_count)
    assert naive.table(fast) == naive.table(full)
