"""Circuits with state: reading them, running them, compiling them and writing them."""

import pickle
from pathlib import Path

import numpy as np
import pytest

import nandnet
from nandnet import NandnetError
from tests.support import judges, naive
from tests.support.generate import random_machine


def random_rows(*shape):
    return np.random.default_rng(0).integers(0, 2, shape)


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("options", [{"optimize": 0}, {"basis": "threshold", "layered": True}])
def test_a_compiled_machine_runs_as_a_naive_interpreter_does(seed, options):
    source, rows = random_machine(seed), random_rows(70, 12, 2)
    machine = nandnet.compile(source, **options)
    expected = [naive.run(source, sequence) for sequence in rows]
    assert machine.check
    assert machine.run(rows).tolist() == source.run(rows).tolist() == expected
    assert pickle.loads(pickle.dumps(machine)).run(rows[0]).tolist() == expected[0]


def test_a_long_sequence_adds_two_long_numbers():
    rows = random_rows(2, 300_000, 2)
    rows[:, -1] = 0

    def number(bits):
        return int.from_bytes(np.packbits(bits.astype(np.uint8), bitorder="little").tobytes(), "little")

    for sequence, total in zip(rows, nandnet.compile("serial_adder").run(rows), strict=True):
        assert number(total[:, 0]) == number(sequence[:, 0]) + number(sequence[:, 1])


@pytest.mark.parametrize("bits", range(2, 15))
def test_an_lfsr_visits_every_state_but_zero(bits):
    states = nandnet.example(f"lfsr:{bits}").run(np.zeros((2**bits, 0)))
    assert len(np.unique(states, axis=0)) == 2**bits - 1


@pytest.mark.parametrize("rows", [[0, 1], [[0, 1, 1]], [[0, 2]], [["a", "b"]]])
def test_bad_rows_are_refused(rows):
    with pytest.raises(NandnetError, match="rows"):
        nandnet.example("serial_adder").run(rows)


@pytest.mark.parametrize(
    "text",
    [
        "Q+ = JQ' + K'Q",
        "Q⁺ = J Q' + K' Q",
        "Q^{+} = J \\overline{Q} + \\overline{K} Q",
        "Q(t+1) = J Q(t)' + K' Q(t)",
        "def jk(j, k) -> (q) { next q = q ? ~k : j }; Q = jk(J, K)",
    ],
)
def test_a_flip_flop_as_books_write_it(text):
    assert nandnet.verify("inputs J, K; outputs Q; next Q = J & ~Q | ~K & Q", text)


def test_next_and_initial_are_still_names():
    assert nandnet.load("next = initial & a").inputs == ("a", "initial")


@pytest.mark.parametrize(
    ("format", "text", "message"),
    [
        ("logic", "next q = a; initial p = 1", "1:21: p is not a register"),
        ("logic", "next q = a; initial q = a", "starts as 0 or 1"),
        ("logic", "next q = a; q = b", "driven twice: it already is a register"),
        ("logic", "q = nand(s, qn); qn = nand(r, q); outputs q", "next q = nand"),
        ("blif", ".inputs a c d\n.outputs q\n.latch a p re c 0\n.latch p q re d 0", "several clocks"),
        ("blif", ".inputs a c\n.outputs q\n.latch a p re c 0\n.latch p q fe c 0", "the other edge"),
        ("blif", ".inputs a c\n.outputs q\n.latch a p re c 0\n.latch a q re p 0", "derived clock: p"),
        ("blif", ".inputs c\n.outputs q\n.latch c q re c 0", "also read as a value"),
        ("blif", ".inputs a c\n.outputs q\n.latch a q ah c 0", "is a latch"),
    ],
)
def test_what_has_no_ticks_is_refused(format, text, message):
    with pytest.raises(NandnetError, match=message):
        nandnet.load(text, format=format)


@pytest.mark.parametrize("extension", ["json", "logic", "bench", "blif", "aig", "aag", "v"])
@pytest.mark.parametrize("source", ["counter:3", "lfsr:3", *map(random_machine, range(5))], ids=repr)
def test_a_machine_reads_back(tmp_path, source, extension):
    machine = nandnet.compile(source, optimize=0)
    machine.save(file := tmp_path / f"machine.{extension}")
    again, rows = nandnet.load(file), random_rows(30, len(machine.inputs))
    assert (again.inputs, again.outputs) == (machine.inputs, machine.outputs)
    assert again.run(rows).tolist() == naive.run(machine, rows)


@pytest.mark.parametrize("extension", ["bench", "aig"])
def test_abc_reads_the_registers(cli, extension):
    machine = nandnet.compile("initial q = 1; next q = q ^ a; next p = q & ~p; y = p ^ q", optimize=0)
    for file in ("ours.json", f"ours.{extension}"):
        machine.save(file)
    blif = judges.blif_from_saved_weights("ours.json", "theirs.blif")
    assert "Networks are equivalent" in judges.abc(f"dsec -n ours.{extension} {blif}")


def test_the_command(cli):
    rows = "b,a\n1,1\n0,1\n0,0\n"
    assert cli("run", "serial_adder", "--rows", "-", stdin=rows).out == "a,b,sum\n1,1,0\n1,0,0\n0,0,1\n"
    assert "--rows FILE" in cli("run", "serial_adder", "--ticks", "3").err
    assert cli("run", "lfsr:2", "--ticks", "2", "-o", "run.vcd").status == 0
    dump = Path("run.vcd").read_text()
    assert "$var wire 2 s0 q $end" in dump
    assert dump.endswith("#0\nb01 s0\n#1\nb11 s0\n#2\n")


SAVED = Path(__file__).parent.parent / "cases" / "saved_by_0.1.0"


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("half_adder", "half_adder"),
        ("full_adder", "full_adder"),
        ("adder_blocks", "adder:2"),
        ("xor_layers", "xor"),
        ("odd_ports", "inputs `a b`, é; outputs one, `a b`, y, z = y; one = 1; y = `a b` & é"),
    ],
)
def test_a_network_saved_by_the_first_release_opens_unchanged(tmp_path, name, source):
    network = nandnet.load(SAVED / f"{name}.json")
    network.save(tmp_path / "again.json")
    assert nandnet.verify(source, network, by_position=True)
    assert (tmp_path / "again.json").read_text("utf-8") == (SAVED / f"{name}.json").read_text("utf-8")


def test_a_large_batch_runs_as_its_parts_do():
    machine = random_machine(3, gates=40)
    words = np.random.default_rng(0).integers(0, 2**64, (1000, 2, 8205), dtype=np.uint64)
    results = machine.run_packed(words)
    for part in (slice(0, 3), slice(4095, 4098), slice(8200, None)):
        assert (results[:40, :, part] == machine.run_packed(words[:40, :, part])).all()
