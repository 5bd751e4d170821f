import random
import re
import shlex

import numpy as np
import pytest

import nandnet
from nandnet import Circuit, LimitError, NandnetError
from nandnet.ir.circuit import Gate, Kind
from tests.support import naive
from tests.support.generate import random_circuit
from tests.support.tables import FORMS, HALF_ADDER, MARKDOWN


@pytest.fixture
def load(tmp_path):
    def load_table(content, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return nandnet.load(path, **options)

    return load_table


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_function(load, form):
    circuit = load(FORMS[form])
    assert (circuit.inputs, naive.columns(circuit)) == (("A", "B"), {"S": "0110", "C": "0001"})


def test_logisim_with_a_bus(load):
    circuit = load("# Truth table\n\nA B[1..0] | x\n~~~~~~~~~~~~~\n0 -- | 0\n1 0- | 1\n1 10 | -\n1 11 | 0\n")
    assert (circuit.inputs, naive.columns(circuit)) == (("A", "B[1]", "B[0]"), {"x": "000011-0"})


@pytest.mark.parametrize(
    ("text", "options", "inputs", "expected"),
    [
        ("q,p,y\n0,0,0\n0,1,0\n1,0,1\n1,1,0", {}, "q p", {"y": "0010"}),
        ("a,b,y\n0,0,x\n0,1,–\n1,0,1\n1,1,0", {}, "a b", {"y": "--10"}),
        ("a b | y\n0 X | 0\n1 - | 1\n- 1 | -", {}, "a b", {"y": "0011"}),
        ("y,a,b\n1,0,x\n0,1,x", {"outputs": ["y"]}, "a b", {"y": "1100"}),
        ("a | t y\n0 | 1 0\n1 | 0 1", {"outputs": ["y"]}, "a", {"y": "01"}),
        ("a b | y\n1 1 | 1\n0 0 | 0", {"missing_rows_dont_care": True}, "a b", {"y": "0--1"}),
        ("a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0", {"missing_rows_dont_care": True}, "a b", {"y": "0110"}),
        ("Q,N,J,K\n0,0,0,x\n0,1,1,x\n1,0,x,1\n1,1,x,0", {}, "Q N", {"J": "01--", "K": "--10"}),
        ("a,b,y,z\n0,0,0,1\n0,1,1,0\n1,0,x,x\n1,1,x,x", {}, "a b", {"y": "01--", "z": "10--"}),
        ("g,h,a,b\n0,0,0,0\n0,1,0,1\n1,1,1,0\n1,0,1,1", {}, "g h", {"a": "0011", "b": "0110"}),
        ("My table\nx F\n0 1\n1 0", {}, "x", {"F": "10"}),
        ("T,F\nT,F\nF,T".replace("T,F", "t,f", 1), {}, "t", {"f": "10"}),
        ("p  q  p and q\nT  T  T\nT  F  F\nF  T  F\nF  F  F", {}, "p q", {"p and q": "0001"}),
        ("A B | A xor B\n0 x | 0\n1 x | 1", {}, "A B", {"A xor B": "0011"}),
        ("a b c | y\n1-- | 1\n0-- | 0", {}, "a b c", {"y": "00001111"}),
        ("p,q,p|q\n0,0,0\n0,1,1\n1,0,1\n1,1,1", {}, "p q", {"p|q": "0111"}),
        ('"carry\nin",y\n0,1\n1,0', {}, "carry\nin", {"y": "10"}),
    ],
)
def test_readings(load, text, options, inputs, expected):
    circuit = load(text, **options)
    assert (" ".join(circuit.inputs), naive.columns(circuit)) == (inputs, expected)


def test_a_small_table_reads_as_a_sum_of_minterms(load):
    circuit = load(HALF_ADDER)
    assert str(circuit).split("\n")[2:] == ["S = (~A & B) | (A & ~B)", "C = A & B"]
    assert circuit.title == "table"


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        (
            "a b | y\n0 x | 0\n1 x | 1\nx 0 | 1",
            "4:7",
            "lines 2 and 4 conflict: y is both 0 and 1 for a=0 b=0",
        ),
        ("a,y\n0,0\n1,1\n1,0", "4:3", "lines 3 and 4 conflict"),
        ("a b | y\n0 0 | 0\n1 x | 1", "1:1", "no row for a=0 b=1"),
        (HALF_ADDER.replace("1,0,1,0\n", ""), "1:1", "--outputs C"),
        ("a,b,y\n0,x,0\n1,0,0\n1,1,1", "1:1", "--outputs y"),
        ("y,a,b\n0,0,0\n0,0,1\n0,1,0\n1,1,1", "1:1", "cannot tell inputs from outputs"),
        (HALF_ADDER.replace("1,1,0,1", "1,1,0,2"), "5:7", "C cannot be '2'"),
        (HALF_ADDER.replace("0,0,0,0", "0,O,0,0"), "2:3", "B cannot be 'O'"),
        (HALF_ADDER.replace("0,1,1,0", "0,1,,0"), "3:5", "S has no value"),
        (HALF_ADDER.replace("0,0,0,0", "0,0,0,"), "2:7", "C has no value"),
        (HALF_ADDER.replace("0,0,0,0", "0,o,O,l"), "2:3", "B cannot be 'o'"),
        ("a,b,y,z\n0,0,0,0\n0,1,1,1\n1,0,1,2\n1,1,0,3", "4:7", "z cannot be '2'"),
        (HALF_ADDER[:-3], "5:6", "ends before C"),
        (HALF_ADDER.replace("0,1,1,0", "0,1,1,0,1"), "3:9", "5 cells"),
        (HALF_ADDER.replace("A,B", "A"), "2:1", "header above it has 3"),
        (HALF_ADDER.replace("B", "A"), "1:3", "two different columns are called A"),
        (HALF_ADDER.replace("B", ""), "1:3", "column 2 has no name"),
        (HALF_ADDER[8:], "1:1", "no header"),
        (MARKDOWN + "\n" + MARKDOWN.replace("S", "D"), "8:3", "A cannot be 'A'"),
        ("A\\BC 00 01 11 10\n0 0 1 0 1\n1 1 0 1 0", "1:6", "Karnaugh map"),
        ("AND,0,1\n0,0,0\n1,0,1", "1:5", "Karnaugh map"),
        ("∧,T,F\nT,T,F\nF,F,F", "1:3", "Karnaugh map"),
        ("a,b,y\n0,x,0\n1,x,1", "2:3", "b could be an input or an output"),
        ("E D | Y\n0 x | 0\n1 x | D", "3:7", "D could be the input D"),
        ("E D | Y\n0 x | 0\n1 D | D", "3:7", "D could be the input D"),
        ("E F | Y\n0 x | 0\n1 x | F", "3:7", "F could be the input F"),
        ("A,B,C,Y\n0,0,x,0\n0,1,x,1\n1,0,x,1\n1,1,0,0", "2:5", '--outputs Y or --outputs "C,Y"'),
        ("A,B,C,Y\n1,1,1,1\n0,0,1,1\n0,1,0,1\n1,0,0,1", "2:5", "just the rows for one value of Y"),
        ("Y,A,B\n0,0,0\n1,0,1\n1,1,0\n0,1,1", "1:1", "--outputs Y"),
        ("AB,Y,Z\n00,0,0\n01,1,1\n10,0,0\n1,1,1", "2:1", "AB cannot be '00'"),
        (HALF_ADDER.replace("0,1,1,0", "###,1,1,0"), "3:1", "A cannot be '###'"),
        ("a,b,y\nO,O,O\nO,1,1\n1,O,1\n1,1,O", "2:1", "a cannot be 'O'"),
        ("y = a & b", "1:1", "--format logic"),
        ("", "1:1", "no rows"),
        (HALF_ADDER.replace("B", "Tür").encode("latin-1"), "1:4", "UTF-8"),
    ],
)
def test_mistakes_are_located(load, text, place, cause):
    with pytest.raises(NandnetError) as caught:
        load(text)
    assert cause in f"{caught.value.message} {caught.value.hint}"
    assert f"{caught.value.position.line}:{caught.value.position.column}" == place


def test_with_rows_missing_the_outputs_are_asked_for_and_the_hint_can_be_pasted(load):
    text = "A,B,C,Y' out\n0,0,1,1\n0,1,0,1\n1,0,0,0\n1,1,1,0"
    with pytest.raises(NandnetError, match="rows may be missing") as caught:
        load(text, missing_rows_dont_care=True)
    choices = [shlex.split(each)[0] for each in re.split("--outputs ", caught.value.hint)[1:]]
    readings = [load(text, missing_rows_dont_care=True, outputs=each.split(",")) for each in choices]
    assert [*map(naive.columns, readings)] == [{"Y' out": "-11-0--0"}, {"C": "1001", "Y' out": "1100"}]


@pytest.mark.parametrize("text", ["a,b,y\n0,-,0\n1,-,1", "a,b,y\n0,1,1\n1,0,1", "a,b,y\n1,1,0"])
def test_a_doubtful_table_that_nandnet_could_have_printed_is_read_with_a_doubt(load, text):
    assert [note.is_doubt for note in load(text).notes] == [True]
    assert load(HALF_ADDER).notes == ()


def test_random_tables_are_read_as_meant_or_not_trusted(load):
    rng, outcomes = random.Random(0), []
    for _ in range(600):
        inputs, outputs = tuple("abcd"[: rng.randint(1, 4)]), "uvw"[: rng.randint(1, 3)]
        cubes, lumping, dropping = [""], rng.choice([0, 0.3, 0.8]), rng.choice([0, 0, 0.2, 0.5])
        for _ in inputs:
            cubes = [cube + bit for cube in cubes for bit in ("." if rng.random() < lumping else "01")]
        kept = [cube for cube in cubes if rng.random() >= dropping] or cubes
        said = {cube: "".join(rng.choices("01", k=len(outputs))) for cube in kept}
        if rng.random() < 0.5:
            rng.shuffle(kept)
        text = "\n".join(map(",".join, [(*inputs, *outputs), *(cube + said[cube] for cube in kept)]))
        text = text.replace(".", rng.choice("xX-"))
        rows = ["".join(map(str, row)) for row in naive.all_rows(len(inputs))]
        values = [next((said[cube] for cube in kept if re.match(cube, row)), "---") for row in rows]
        meant = inputs, {name: "".join(value[at] for value in values) for at, name in enumerate(outputs)}
        options = {"missing_rows_dont_care": len(kept) < len(cubes)}
        named = load(text, outputs=list(outputs), **options)
        assert (named.inputs, naive.columns(named)) == meant, text
        try:
            guessed = load(text, **options)
        except NandnetError as error:
            outcomes.append("refused")
            assert "--outputs" in error.hint, text
            assert kept != rows, text  # a plain table, whole and in order
        else:
            outcomes.append("doubted" if guessed.notes else "read")
            assert guessed.notes or (guessed.inputs, naive.columns(guessed)) == meant, text
    assert min(map(outcomes.count, ["refused", "doubted", "read"])) > 10


def test_a_data_sheet_s_levels_are_read(load):
    assert naive.columns(load("A B | Y\nL X | H\nX L | H\nH H | L")) == {"Y": "1110"}


def test_an_unknown_output_is_refused(load):
    with pytest.raises(NandnetError, match="no column Sum"):
        load(HALF_ADDER, outputs=["Sum"])


def test_too_many_inputs_are_refused_before_expanding(load):
    with pytest.raises(LimitError):
        load(" ".join(f"x{k}" for k in range(70)) + " | y\n" + "- " * 70 + "| 1\n")


@pytest.mark.parametrize("layout", ["as_csv", "as_text", "as_markdown"])
@pytest.mark.parametrize("seed", range(12))
def test_a_printed_table_reads_back(load, layout, seed):
    circuit = random_circuit(seed, inputs=1 + seed % 8)
    free = (random.Random(seed).randrange(len(circuit.names)), None, None)
    circuit = Circuit(circuit.inputs, circuit.outputs, circuit.output_signals, circuit.gates, free)
    again = load("".join(getattr(circuit.truth_table(), layout)()))
    assert (again.inputs, naive.columns(again)) == (circuit.inputs, naive.columns(circuit))


@pytest.mark.parametrize("layout", ["as_csv", "as_text", "as_markdown"])
@pytest.mark.parametrize(
    "names",
    [
        ("a[1]", "a[0]", "carry out"),
        ("1", "2", "10"),
        ("1", "10", "11"),
        ("x", "T", "F"),
        ("=a", "-b", "@c"),
        ("a,b", 'say "hi"', "c;d"),
        ("a|b", "*c*", "`d`"),
        ("_a_", "$b$", "c\\d"),
        ("#a", "größe", "A'"),
        ("row", "no", "index"),
        ("a", "b", "a & b"),
    ],
)
def test_awkward_names_read_back(load, layout, names):
    circuit = Circuit(names[:2], names[2:], (2,), (Gate(Kind.NAND, (0, 1)),))
    again = load("".join(getattr(circuit.truth_table(), layout)()))
    assert (again.inputs, naive.columns(again)) == (names[:2], {names[2]: "1110"})


@pytest.mark.parametrize("layout", ["as_csv", "as_text", "as_markdown"])
@pytest.mark.parametrize("source", ["y = 1", "y = 0; z = 1", "inputs a; outputs y, a, y; y = ~a"])
def test_constant_repeated_and_pass_through_outputs_read_back(load, layout, source):
    circuit = nandnet.load(source)
    again = load("".join(getattr(circuit.truth_table(), layout)()))
    assert (again.inputs, again.outputs) == (circuit.inputs, circuit.outputs)
    assert naive.table(again) == naive.table(circuit)


def test_a_wide_table_shares_its_logic(load):
    parity = load("".join(nandnet.example("parity:12").truth_table().as_csv()))
    assert parity.gate_count <= 2 * 12
    cells = np.asarray(parity.truth_table())
    cells[:, -1] = np.random.default_rng(1).integers(0, 2, len(cells))
    noise = load(
        "\n".join([",".join(parity.inputs + parity.outputs), *(",".join(map(str, row)) for row in cells)])
    )
    assert np.array_equal(np.asarray(noise.truth_table()), cells)
    assert noise.gate_count < len(cells) / 5


def test_limits_are_named():
    assert len(nandnet.load(f"A,Y[99:0]\n0,0x0\n1,0b{'1' * 100}\n", format="csv").outputs) == 100
    with pytest.raises(nandnet.LimitError, match="at most 100 bits"):
        nandnet.load("A,Y[100:0]\n0,0x0\n1,0x1\n", format="csv")
    with pytest.raises(nandnet.NandnetError, match="first 1,000 lines"):
        nandnet.load("a title\n" * 1001 + "a,y\n0,1\n1,0\n", format="csv")
