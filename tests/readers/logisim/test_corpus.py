"""Real files with Logisim's own tables, and the ports that both programs report."""

import csv

import numpy as np
import pytest

import nandnet
from nandnet.readers.logisim.parts import PARTS
from tests.support.logisim import ports_of

REFUSED = {
    "b/2-1": "derived clock",
    "c/mux4": "Controlled Buffer",
    "c/sequential": "is a latch",
    "c/tristate_mux": "Controlled Buffer",
    "e/program_counter": "Controlled Buffer",
}
TOPS = {"4_BIT_ADDER_SUBTRACTOR": "4 BIT ADDER/SUBTRACTOR"}


def test_each_file_has_its_table(corpus):
    tables = sorted((corpus / "logisim").glob("*/*.expected.csv"))
    assert tables
    for table in tables:
        stem, _, top = table.name.removesuffix(".expected.csv").partition(".")
        circuit = nandnet.load(table.with_name(f"{stem}.circ"), top=TOPS.get(top, top) or None)
        header, *rows = csv.reader(table.read_text().splitlines())
        assert [*dict.fromkeys(name.partition("[")[0] for name in circuit.inputs + circuit.outputs)] == header
        bits = np.array([[int(bit) for bit in "".join(row)] for row in rows])
        inputs, outputs = np.hsplit(bits, [len(circuit.inputs)])
        assert np.array_equal(circuit.evaluate(inputs), outputs), table


def test_the_other_files_are_read_or_refused_for_their_reason(corpus):
    for path in sorted((corpus / "logisim").glob("*/*.circ")):
        if reason := REFUSED.get(f"{path.parent.name}/{path.stem}"):
            with pytest.raises(nandnet.NandnetError, match=reason):
                nandnet.load(path)
        else:
            assert nandnet.load(path).outputs


def test_a_counter_of_evolutions_flip_flops_counts(corpus):
    counter = nandnet.load(corpus / "logisim/c/sync.circ")
    assert counter.inputs == ("En", "RST")
    counts = counter.run([[1, 0]] * 18 + [[0, 0], [0, 0], [1, 1], [1, 0], [1, 0]]) @ [1, 2, 4, 8]
    assert counts.tolist() == [*range(16), 0, 1, 2, 2, 0, 0, 1]


def test_registers_are_the_outputs_where_there_are_no_others(corpus):
    accumulator = nandnet.load(corpus / "logisim/c/acc4_simplified.circ")
    assert accumulator.outputs == ("ACC[3]", "ACC[2]", "ACC[1]", "ACC[0]")


def test_ports_are_where_both_programs_put_them(corpus):
    _, *rows = csv.reader((corpus / "logisim/PORTS.tsv").read_text().splitlines(), delimiter="\t")
    known = [row for row in rows if row[1] in PARTS]
    assert len(known) > 300
    for program, name, settings, places in known:
        attributes = dict(setting.split("=") for setting in settings.split())
        ports = ports_of(name, attributes, version=program.split()[-1])
        ours = [f"{port.x},{port.y}" for port in ports.values()]
        if "Gate" not in name and name != "Splitter":  # the others' ports have names, and any order
            ours, places = sorted(ours), " ".join(sorted(places.split()))
        assert ours == places.split(), (program, name, settings)
