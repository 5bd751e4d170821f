"""Which module is read, where others come from, and what each mistake is called."""

import pytest

import nandnet
from nandnet.base.errors import LimitError, NandnetError
from tests.support import naive
from tests.support.netlists import read_text, refusal

INVERTER = "module inv(input a, output y); not (y, a); endmodule\n"
USER = "module top(input a, output y); inv i(a, y); endmodule\n"
OTHER = "module other(input p, output q); buf (q, p); endmodule\n"


@pytest.fixture(params=["as installed", "without the extra"])
def either_way(request, monkeypatch):
    if request.param == "without the extra":
        monkeypatch.setattr("nandnet.readers.verilog.yosys.is_installed", lambda: False)


@pytest.mark.parametrize(
    ("body", "words", "column"),
    [
        ("and g(y, a, b)\nor h(t, a, b);", "missing ';'", 15),
        ("wire t\nand g(y, a, b);", "missing ';'", 7),
        ("assign y = (a & b;", "missing ')'", 18),
        ("and g(y, a b);", "missing ',' before b", 12),
        ("assign y = a & ;", "unexpected ';'", 16),
        ("y = a & b;", "starts with assign", 3),
        ("assign y = a' & b;", 'unexpected "\'"', 13),
    ],
)
def test_syntax_errors_are_ours(body, words, column, either_way):
    error = refusal(f"module m(input a, b, output y);\n{body}\nendmodule", "verilog")
    assert words in str(error)
    assert (error.position.line, error.position.column) == (2, column)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("and (y, a, bb);", "bb is undriven"),
        ("and (y, a, b); or (y, a, b);", "y is driven twice"),
        ("and (a, y, b);", "already is an input"),
        ("nand (y, a, t); nand (t, b, y);", "loop through y, t"),
        ("assign y = a ? b : 1'bz;", "tri-state"),
        ("bufif1 (y, a, b);", "bufif1 is a tri-state gate"),
        ("inout p;", "inout is a two-way port"),
        ("wand w;", "several drivers"),
        ("reg y; wire c = a & b; always @(posedge c) y <= 1;", "y has a derived clock"),
        ("dff d(a, y, b);", "suggests a flip-flop"),
        ("AND g(y, a, b);", "did you mean and?"),
        ("assign y = v[2];", "there is no v[2]"),
        ("assign y = v[0:1];", "runs the wrong way"),
        ("assign y = a[0];", "a is not a vector"),
        ("and (y, v, a);", "this pin of and has 2 bits"),
        ("and (.y(y), .a(a));", "in order and unnamed"),
        ("and (a & b, a, b);", "only a signal can be driven"),
        ("assign y = {a, 1};", "needs a width"),
        ("assign y = 2'b12;", "a digit that its base lacks"),
        ("assign y = 1`b0;", "an apostrophe"),
        ("assign y = or;", "reserved word"),
        ("input c;", "c is not in the list of ports"),
        ("reg t = a;", "once, at the start"),
        ("m inner(a, b, v, y);", "m uses itself"),
        ("inv i(a, y, b);", "inv has 2 ports, not 3"),
        ("inv i(.a(a), .Y(y));", "inv has no port Y"),
        ("inv i(.a(a), .a(b), .y(y));", "joined twice"),
        ("inv i(.y(y));", "i.a is undriven"),
        ("/* assign y = a;", "never closed"),
        ("`ifdef A", "no `endif"),
    ],
)
def test_refusals_name_their_cause(body, words):
    text = f"module m(input a, b, input [1:0] v, output y);\n{body}\nendmodule\n"
    error = refusal(text + INVERTER, "verilog", top="m")
    assert words in str(error)
    assert error.position.line == (4 if "i.a" in words else 2)


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("reg y; table (01) 1 : ? : 1; endtable", "is a flip-flop or a latch"),
        ("table 1 ? : 1; ? ? : 0; endtable", "both 0 and 1"),
    ],
)
def test_primitives_that_are_not_functions(table, words):
    primitive = f"primitive p(y, a, b); output y; input a, b; {table} endprimitive\n"
    assert words in str(
        refusal(primitive + "module m(input a, b, output y); p (y, a, b); endmodule", "verilog")
    )


@pytest.mark.parametrize(
    ("body", "construct"),
    [
        ("always @* y = a;", "always"),
        ("assign y = a + a;", "the operator +"),
        ("assign y = $signed(a);", "$signed"),
    ],
)
def test_without_the_extra_the_construct_is_named(body, construct, monkeypatch):
    monkeypatch.setattr("nandnet.readers.verilog.yosys.is_installed", lambda: False)
    error = refusal(f"module m(input a, output y);\n{body} endmodule", "verilog")
    assert error.message.startswith(f"{construct} is behavioural")
    assert 'pip install ".[verilog]"' in error.hint
    assert error.position.line == 2


DOUBLING_MACROS = "`define M0 a\n" + "".join(f"`define M{k + 1} `M{k} ^ `M{k}\n" for k in range(40))
DOUBLING_BLOCKS = INVERTER.replace("inv", "m0") + "".join(
    f"module m{k + 1}(input a, output y); m{k} p(a, t), q(t, y); endmodule\n" for k in range(60)
)


@pytest.mark.parametrize(
    "text",
    [
        "module m(input [2000000000:0] a, output y); assign y = a[0]; endmodule",
        "module m(input a, output y); assign y = ^{2000{{2000{{2000{a}}}}}}; endmodule",
        "module m(input a, output y); assign y = ^4000000000'd1; endmodule",
        "module m(input a, output y); not n[999999999:0] (y, a); endmodule",
        "`define A `A\nmodule m(input a, output y); assign y = `A; endmodule",
        DOUBLING_MACROS + "module m(input a, output y); assign y = `M40; endmodule",
        DOUBLING_BLOCKS,
    ],
    ids=["vector", "replication", "number", "array", "endless macro", "doubling macros", "doubling blocks"],
)
def test_small_texts_for_huge_circuits_are_refused(text):
    assert isinstance(refusal(text, "verilog"), LimitError)


def test_the_top_module(tmp_path):
    assert read_text(USER + INVERTER, "verilog").title == "top"
    assert read_text(USER + INVERTER, "verilog", top="inv").title == "inv"
    assert "inv, other" in refusal(INVERTER + OTHER, "verilog").message
    assert read_text(INVERTER + OTHER + "module tb; other o(a, b); endmodule", "verilog").title == "other"
    tester = "module tester(output reg a, input y); initial begin a = 0; $monitor(y); end endmodule\n"
    assert read_text(tester + INVERTER, "verilog").title == "inv"
    (tmp_path / "other.v").write_text(INVERTER + OTHER)
    assert nandnet.load(tmp_path / "other.v").title == "other"


def write(folder, **texts):
    for name, text in texts.items():
        (folder / f"{name}.v").write_text(text)
    return folder / "top.v"


def test_modules_come_from_the_files_beside(tmp_path):
    path = write(tmp_path, top=USER, gates=INVERTER, broken="module `oops")
    assert naive.columns(nandnet.load(path)) == {"y": "10"}
    write(tmp_path, older=INVERTER.replace("not", "buf"))
    with pytest.raises(NandnetError, match="defined twice"):
        nandnet.load(path)
    write(tmp_path, inv=INVERTER)
    assert naive.columns(nandnet.load(path)) == {"y": "10"}


@pytest.mark.parametrize(
    "text",
    [USER, '`include "inv.v"\n' + USER, USER.replace("a, y);", "a + a, y);")],
    ids=["beside", "include", "Yosys"],
)
def test_no_other_file_is_read_when_siblings_are_off(text, tmp_path):
    with pytest.raises(NandnetError, match=r"other files are not read here|needs the verilog extra"):
        nandnet.load(write(tmp_path, top=text, inv=INVERTER), siblings=False)


def test_includes(tmp_path):
    guarded = f'`ifndef INV\n`define INV\n`include "inv.v"\n{INVERTER}`endif\n'
    path = write(tmp_path, top='`include "inv.v"\n`include "inv.v"\n' + USER, inv=guarded)
    assert naive.columns(nandnet.load(path)) == {"y": "10"}
    with pytest.raises(NandnetError, match="includes itself"):
        nandnet.load(write(tmp_path, inv='`include "top.v"'))
    with pytest.raises(NandnetError, match=r"inv\.v:2:.*aa is undriven"):
        nandnet.load(write(tmp_path, inv="\n" + INVERTER.replace("y, a)", "y, aa)")))


def test_what_courses_write_though_the_standard_forbids_it():
    text = "`default_nettype None\nmodule m(a, y); input a; output y; begin not (y, a); end endmodule;"
    assert naive.columns(read_text(text, "verilog")) == {"y": "10"}


def test_bytes_that_are_not_utf8_are_harmless_only_in_comments():
    assert read_text(b"// caf\xe9\r\n" + INVERTER.encode(), "verilog").outputs == ("y",)
    assert "UTF-8" in refusal(INVERTER.encode().replace(b"not", b"n\xe9t"), "verilog").message


@pytest.mark.parametrize(
    ("other", "options", "doubts"),
    [
        (OTHER.replace("buf", 'initial $display("hello"); buf'), {}, [True]),
        (OTHER + "module tb; inv i(a, b); endmodule", {}, [True]),
        (OTHER, {"top": "inv"}, []),
        ("module watch(input p); initial $monitor(p); endmodule", {}, [False]),
        ("module tb; inv i(a, b); endmodule", {}, []),
    ],
)
def test_a_choice_among_possible_answers_is_a_doubt(other, options, doubts):
    circuit = read_text(INVERTER + other, "verilog", **options)
    assert (circuit.title, [note.is_doubt for note in circuit.notes]) == ("inv", doubts)


@pytest.mark.parametrize("operator", ["&", "+"])
def test_ports_that_count_upwards_are_marked(operator):
    if operator == "+":
        pytest.importorskip("pyosys")
    text = f"""module m(input [0:1] a, input [1:0] b, input [2:2] c, output [4:5] y);
        wire [0:1] t = a {operator} b; assign y = t; endmodule"""
    assert read_text(text, "verilog").ascending == {"a", "y"}


ROM = "module m(input a, output y); reg r [0:1]; initial {}; assign y = r[a]; endmodule"


@pytest.mark.parametrize(
    "text",
    [
        ROM.format('$readmemb("f", r)'),
        ROM.format('\\$readmemh ("f", r)'),
        ROM.format('$writememb("f", r)'),
        ROM.format('r[0] = \\$fopen ("f")'),
        ROM.format("$unheard_of"),
        "`define JOIN(x, y) x``y\n" + ROM.format('`JOIN($read, memb)("f", r)'),
        'package p; task load; reg r [0:1]; $readmemb("f", r); endtask endpackage\n' + ROM.format("p::load"),
    ],
)
def test_only_harmless_system_calls_are_read(text, either_way):
    assert "opens no other file" in refusal(text, "verilog").message


def test_yosys_could_open_no_file_if_a_call_got_through(tmp_path, monkeypatch):
    pytest.importorskip("pyosys")
    monkeypatch.setattr("nandnet.readers.verilog.yosys.refuse_system_calls", lambda definition: None)
    (tmp_path / "bits").write_text("1\n0\n")
    error = refusal(ROM.format(f'$readmemb("{tmp_path / "bits"}", r)'), "verilog")
    assert "open file" in error.message
