"""VHDL, judged by GHDL's simulator."""

import csv
import random
import re
import subprocess
from itertools import groupby
from pathlib import Path

import pytest

import nandnet
from nandnet.base.errors import LimitError, NandnetError
from nandnet.ir.machine import Machine
from tests.support import naive
from tests.support.judges import program
from tests.support.netlists import read_text, refusal

IEEE = "library ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all; "


@pytest.fixture(autouse=True)
def ghdl():
    return program("ghdl")


def design(body, declarations="", ports="a, b : in std_logic; y : out std_logic", name="top"):
    head = f"{IEEE}entity {name} is port ({ports}); end; architecture rtl of {name} is {declarations} begin"
    return f"{head}\n{body}\nend;\n"


def agrees_with_the_simulator(folder, text):
    """The top entity has the ports clk, i and o."""
    (folder / "top.vhd").write_text(text)
    circuit = nandnet.load(folder / "top.vhd")
    width = sum(name != "clk" for name in circuit.inputs)
    rows = naive.all_rows(width) * 2
    random.Random(0).shuffle(rows)
    ticks = "".join(f'tick("{"".join(map(str, row))}");\n' for row in rows)
    (folder / "bench.vhd").write_text(f"""{IEEE} entity bench is end; architecture x of bench is
        signal clk : std_logic := '0'; signal i : unsigned({width - 1} downto 0) := (others => '0');
        signal o : unsigned({len(circuit.outputs) - 1} downto 0); begin
        t : entity work.top port map (clk, i, o);
        process procedure tick(row : unsigned) is begin
          i <= row; wait for 1 ns; report "row " & to_string(o);
          clk <= '1'; wait for 1 ns; clk <= '0'; wait for 1 ns;
        end; begin {ticks} wait; end process; end;""")
    for words in (["-a", "top.vhd", "bench.vhd"], ["--elab-run", "bench"]):
        command = ["ghdl", words[0], "--std=08", *words[1:]]
        shown = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout
    ours = (
        circuit.run(rows) if isinstance(circuit, Machine) else circuit.evaluate([[0, *row] for row in rows])
    )
    assert ["".join(map(str, row)) for row in ours] == re.findall(r"row (\w+)", shown)
    assert not circuit.notes
    return circuit


def ports(outputs):
    return f"clk : in std_logic; i : in unsigned(6 downto 0); o : out unsigned({outputs - 1} downto 0)"


@pytest.mark.parametrize("kind", ["signed", "unsigned"])
def test_operators(kind, tmp_path):
    words = ["a + b", "a - b", "a * b", "a / c", "a rem c", "a mod c", "a + 3", "a xnor (b & '1')", "not a"]
    words += [f"{shift}(a, n)" for shift in ("shift_left", "shift_right")] + ["rotate_left(a, 1)"] * (
        kind == "unsigned"
    )
    words += ["-a", "abs a"] if kind == "signed" else ["minimum(a, b)", "maximum(a, b)"]
    words += [f"to_{kind}({each}, 6)" for each in ("n * n mod 5", "to_integer(a) mod 3", "(n + 9) / 2")]
    tests = [f"a {each} b" for each in ("<", "<=", ">", ">=", "=", "/=")]
    tests += [
        "a(n mod 4) = '1'",
        'std_match(std_logic_vector(a), "1--0")',
        'std_logic_vector(a) = "1--0"',
        "(and a) = '1'",
    ]
    body = [f"o({8 * k + 7} downto {8 * k}) <= unsigned(resize({word}, 8));" for k, word in enumerate(words)]
    body += [f"o({k}) <= '1' when {test} else '0';" for k, test in enumerate(tests, 8 * len(words))]
    body += [f"a <= {kind}(i(6 downto 3)); b <= {kind}(i(2 downto 0)); n <= to_integer(i(2 downto 0));"]
    body += ['c <= b when b /= 0 else "010";']
    signals = f"""signal a : {kind}(3 downto 0) := "0000"; signal b, c : {kind}(2 downto 0) := "001";
        signal n : natural range 0 to 7;"""
    agrees_with_the_simulator(tmp_path, design("\n".join(body), signals, ports(8 * len(words) + len(tests))))


def test_registers_memories_and_instances(tmp_path):
    part = design(
        "process (clk) begin if rising_edge(clk) then y <= y xor a; end if; end process;",
        ports="clk, a : in std_logic; y : inout std_logic := '1'",
        name="toggle",
    )
    declarations = """type state is (idle, one, two); signal s : state := one; signal t : std_logic;
        type words is array (0 to 3) of unsigned(1 downto 0); signal ram : words := (others => "10");
        constant rom : words := ("01", "11", "00", "10");
        signal count : unsigned(39 downto 0) := x"80FFFFFFFD";"""
    body = """u : entity work.toggle port map (clk, i(0), t);
        process (clk, i) begin
          if i(6 downto 2) = 9 then count <= x"01FFFFFFFE";
          elsif clk'event and clk = '1' then if i(1) = '1' then count <= count + 1; end if; end if;
        end process;
        process variable v : unsigned(1 downto 0) := "01"; begin
          wait until rising_edge(clk);
          case s is when idle => s <= one; when one => if i(2) = '1' then s <= two; end if;
            when others => s <= idle; end case;
          v := v + i(5 downto 4);
          if s = two then ram(to_integer(i(1 downto 0))) <= v; end if;
        end process;
        o <= count & t & ram(to_integer(i(3 downto 2))) & rom(to_integer(i(5 downto 4)));"""
    machine = agrees_with_the_simulator(tmp_path, part + design(body, declarations, ports(45)))
    assert (machine.state["s[0]"], machine.state["count_stored[39]"]) == (1, 1)


def test_when_others_is_kept():
    assert naive.columns(nandnet.load(Path(__file__).parents[1] / "cases/refused/others.vhd")) == {
        "y": "1001"
    }


def test_ports_keep_their_order_case_and_indices():
    listed = "Up : in bit_vector(1 to 2); Y : out bit_vector(2 + 1 downto 2);"
    listed += "k : in natural range 0 to 3; one : in bit_vector(0 downto 0)"
    circuit = read_text(design("y <= up;", ports=listed), "vhdl")
    assert (circuit.inputs, circuit.outputs) == (
        ("Up[1]", "Up[2]", "k[1]", "k[0]", "one[0]"),
        ("Y[3]", "Y[2]"),
    )
    assert circuit.ascending == {"Up"}
    assert circuit.evaluate([[1, 0, 0, 0, 0]]).tolist() == [[1, 0]]


def test_nands_stay_nands_and_a_dash_is_a_dont_care():
    circuit = read_text(design("t <= a nand b; y <= not t;", "signal t : std_logic;"), "vhdl")
    assert (circuit.is_nand_only, circuit.gate_count) == (True, 2)
    assert read_text(design("y <= a when b = '1' else '-';"), "vhdl").dont_cares


def test_the_last_architecture_is_the_one():
    part = design("y <= a;", name="part") + "architecture later of part is begin y <= a or b; end;"
    top = (
        design("y <= '0';")
        + "architecture later of top is begin u : entity work.part port map (a, b, y); end;"
    )
    assert naive.columns(read_text(part + top, "vhdl")) == {"y": "0111"}


@pytest.mark.parametrize(
    ("body", "words", "line"),
    [
        ("\ty <= a and c;", 'no declaration for "c"', 2),
        ("y <= a when b = '1';", "y is a latch", None),
        ("t <= a when b = '1'; y <= t;", "t is a latch", 1),
        ("y <= a when b = '1' else 'Z';", "tri-state", 1),
        ("", "never assigned", 1),
        ("t <= a nand u; u <= b nand t; y <= t;", "loop through", 1),
        ("with std_logic_vector'(a & b) select? y <= '1' when \"1-\", '0' when others;", "GHDL", 2),
        ("y <= a; y <= b;", "multiple assignments", None),
        ("t <= a and b; y <= a when rising_edge(t);", "derived clock", 1),
        ("t <= b when rising_edge(a); y <= t when rising_edge(b);", "several clocks", 1),
        ("p : entity work.part port map (a, b, y);", "part is not defined", 2),
        ('process file f : std.textio.text is in "x"; begin wait; end process;', "opens no other file", 2),
        (
            'process begin std.textio.FILE_OPEN(std.textio.output, "x"); end process;',
            "opens no other file",
            2,
        ),
    ],
)
def test_refusals_name_their_cause(body, words, line):
    error = refusal(design(body, "signal t, u : std_logic;"), "vhdl")
    assert words in error.message
    assert error.position.source.name == "t" and line in (None, error.position.line)


@pytest.mark.parametrize(
    ("body", "missed"),
    [
        ("process (a) begin y <= a and b; end process;", "b"),
        ("process (a, b) begin t <= a; if t <= b then y <= a; else y <= b; end if; end process;", "t"),
        (
            "process (a) begin if b = '1' then y <= '0';"
            " elsif rising_edge(a) then y <= t; end if; end process;",
            "b",
        ),
        ("process (a) begin if rising_edge(a) then y <= b; end if; end process;", ""),
        ("process (all) begin y <= a and b; end process; -- process (a) b file", ""),
    ],
)
def test_a_list_that_lacks_a_signal_is_a_doubt(body, missed):
    notes = read_text(design(body, "signal t : std_logic := '0';"), "vhdl").notes
    assert [note.message.split()[0] for note in notes if note.is_doubt] == list(missed)


@pytest.mark.parametrize(("kind", "doubts"), [("0 to 3", 0), ("3 downto 0", 1), ("3 downto 0 := 3", 0)])
def test_an_integer_that_a_simulator_starts_elsewhere_is_a_doubt(kind, doubts):
    body = "n <= 1 when rising_edge(a); y <= b when n = 3 else '0';"
    assert len(read_text(design(body, f"signal n : integer range {kind};"), "vhdl").notes) == doubts


def test_parts_and_packages_come_from_the_files_beside(tmp_path):
    component = "component part port (a, b : in std_logic; y : out std_logic); end component;"
    package = "package kit is constant high : boolean := true; end;"
    files = {
        "top": "use work.kit.all; " + design("u : Part port map (a, b, y);", component),
        "gates": "-- café’s\r\nuse work.kit.all; " + design("y <= a xor b when high else '0';", name="part"),
        "kit": package,
        "broken": "entity other is file",
    }
    for name, text in files.items():
        (tmp_path / f"{name}.vhd").write_text(text, encoding="utf-8-sig")
    assert naive.columns(nandnet.load(tmp_path / "top.vhd")) == {"y": "0110"}
    with pytest.raises(NandnetError, match="other files are not read here"):
        nandnet.load(tmp_path / "top.vhd", siblings=False)
    (tmp_path / "kit.vhd").unlink()
    (tmp_path / "top.vhd").write_text(package + files["top"])
    assert naive.columns(nandnet.load(tmp_path / "top.vhd")) == {"y": "0110"}
    (tmp_path / "part.vhd").write_text(design("y <= c;", name="part"))
    with pytest.raises(NandnetError, match=r"part\.vhd:2:6"):
        nandnet.load(tmp_path / "top.vhd")


def test_a_latch_on_an_inout_port_is_no_dont_care():
    text = design("y <= a when b = '1';", ports="a, b : in std_logic; y : inout std_logic")
    assert "is a latch" in refusal(text, "vhdl").message


def test_damaged_files_give_a_circuit_or_a_message():
    rng, text = random.Random(0), design("t <= a when rising_edge(b); y <= not t;", "signal t : std_logic;")
    for _ in range(20):
        start = rng.randrange(len(text))
        damaged = (
            text[:start] + rng.choice(["", '"', "'", "--", "/*", "\0", "\\", "é", "\n"]) + text[start + 2 :]
        )
        try:
            assert read_text(damaged, "vhdl").outputs
        except NandnetError as error:
            assert error.position.source.name == "t" and str(error)


def test_a_choice_among_entities_is_a_doubt():
    text = design("y <= a;", name="first") + design("y <= b;", name="second")
    assert [note.is_doubt for note in read_text(text, "vhdl").notes] == [True]
    assert naive.columns(read_text(text, "vhdl", top="First")) == {"y": "0011"}


def test_limits(monkeypatch):
    wide = design("y <= a * a;", ports="a : in unsigned(99 downto 0); y : out unsigned(199 downto 0)")
    assert isinstance(refusal(wide, "vhdl", max_gates=1000), LimitError)
    monkeypatch.setattr("nandnet.readers.programs.MAX_SECONDS", 0.5)
    endless = "process (a) begin for j in natural loop for k in natural loop end loop; end loop; end process;"
    assert "did not finish" in refusal(design(endless), "vhdl").message


def test_without_ghdl_the_message_says_how_to_get_it(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "apt install ghdl" in refusal(design("y <= a;"), "vhdl").hint


def test_the_corpus_gives_the_simulator_s_tables(corpus):
    tables = sorted(corpus.glob("vhdl/*/*.expected.csv"))
    assert tables
    for table in tables:
        path = table.with_name(table.name.replace(".expected.csv", ".vhd"))
        circuit = nandnet.load(path, top=re.findall(r"(?im)^\s*entity (\w+)", path.read_text())[-1])
        header, *rows = csv.reader(table.read_text().splitlines())
        buses = [
            name for name, _ in groupby(port.partition("[")[0] for port in circuit.inputs + circuit.outputs)
        ]
        assert [name.lower() for name in buses] == [name.lower() for name in header], path
        bits, split = [[*map(int, "".join(row))] for row in rows], len(circuit.inputs)
        assert circuit.evaluate([row[:split] for row in bits]).tolist() == [row[split:] for row in bits], path
