"""Every public benchmark file is read and confirmed by an outside judge, or refused for its true reason."""

import re
import subprocess
from dataclasses import replace

import pytest

import nandnet
from nandnet.base.errors import NandnetError
from nandnet.ir.circuit import Gate, Kind
from tests.support.judges import abc, abc_finds_equivalent, blif_from_saved_weights, program
from tests.support.netlists import yosys_to_blif

FOLDERS = ("aiger", "blif", "epfl", "iscas85", "iscas89", "pla")


def files(corpus, pattern):
    found = [path for folder in FOLDERS for path in sorted((corpus / folder).glob(pattern))]
    assert found
    return found


def true_reason(path):
    """Why a file cannot be a network, found without our readers."""
    data = path.read_bytes()
    if data[:4] in (b"aag ", b"aig "):
        header = [*map(int, data.partition(b"\n")[0].split()[1:]), 0]
        return "propert" if any(header[5:]) else None
    if b"\n.latch" in data and "non-driven" in abc(f"read {path}"):
        return "undriven"
    return ".gate" if b"\n.gate" in data else None


def agrees(theirs, circuit, ours, by_position=True):
    has_state = isinstance(circuit, nandnet.Machine)
    if has_state and not circuit.inputs:  # ABC aborts on these, which in the corpus all toggle
        return circuit.run([[]] * 3)[:, 0].tolist() == [0, 1, 0]
    return abc_finds_equivalent(theirs, saved(circuit, ours), by_position, "dsec" if has_state else "cec")


def readable(corpus, pattern):
    for path in files(corpus, pattern):
        if reason := true_reason(path):
            with pytest.raises(NandnetError, match=reason):
                nandnet.load(path)
        else:
            yield path, nandnet.load(path)


def saved(function, path):
    function.save(path)
    return path


@pytest.mark.parametrize("pattern", ["*.bench", "*.aig"])
def test_bench_and_binary_aiger(pattern, corpus, tmp_path):
    for path, circuit in readable(corpus, pattern):
        if not circuit.outputs:
            assert path.read_bytes().startswith(b"aig 0 0 0 0 0")  # ABC aborts on it
        else:
            assert agrees(path, circuit, tmp_path / "ours.aig"), path


def test_saved_weights_agree_with_the_file(corpus, tmp_path):
    """On the circuits that are small enough to keep the suite quick."""
    for path in files(corpus, "c*.bench") + sorted((corpus / "epfl").glob("*.aig")):
        if path.suffix == ".bench" or path.stat().st_size < 20_000:
            weights = saved(nandnet.compile(path, optimize=0), tmp_path / "net.json")
            assert abc_finds_equivalent(path, blif_from_saved_weights(weights, tmp_path / "net.blif")), path


def test_ascii_aiger(corpus, tmp_path):
    for path, circuit in readable(corpus, "*.aag"):
        if circuit.outputs:
            script = f"read_aiger {path}; write_aiger -symbols {tmp_path}/theirs.aig"
            subprocess.run([program("yosys"), "-q", "-p", script], check=True)
            by_position = b"\ni1 " not in path.read_bytes()  # Yosys sorts the ports that have names
            assert agrees(tmp_path / "theirs.aig", circuit, tmp_path / "ours.aig", by_position), path


def test_blif(corpus, tmp_path):
    for path, circuit in readable(corpus, "*.blif"):
        main, _, dont_cares = path.read_text().partition(".exdc")
        (tmp_path / "main.blif").write_text(main)
        assert agrees(tmp_path / "main.blif", circuit, tmp_path / "ours.blif", by_position=False), path
        if dont_cares:
            (tmp_path / "exdc.blif").write_text(".model exdc" + dont_cares)
            assert abc_finds_equivalent(
                tmp_path / "exdc.blif", saved(rows_of(circuit, "-"), tmp_path / "ours.aig")
            )


def test_verilog(corpus, tmp_path):
    for path, circuit in readable(corpus, "*.v"):
        if isinstance(circuit, nandnet.Machine):  # ABC would take the clock for an input
            assert nandnet.verify(path.with_suffix(".bench"), circuit), path
            continue
        theirs = yosys_to_blif(path, tmp_path / "theirs.blif")
        assert abc_finds_equivalent(theirs, saved(circuit, tmp_path / "ours.blif"), by_position=False), path


def rows_of(circuit, symbol):
    """The circuit whose outputs are 1 where this one's are on (`1`), or don't care (`-`)."""
    if symbol == "1":
        return circuit
    zero = len(circuit.inputs) + len(circuit.gates)
    signals = [zero if free is None else free for free in circuit.dont_cares or [None] * len(circuit.outputs)]
    return nandnet.Circuit(
        circuit.inputs, circuit.outputs, tuple(signals), (*circuit.gates, Gate(Kind.ZERO, ()))
    )


def test_pla(corpus, tmp_path):
    """ABC knows only `1` and one layout, so each set of cubes is given to it as a tidy PLA of its own."""
    for path, circuit in readable(corpus, "*.pla"):
        text = re.sub(r"#.*", "", path.read_text())
        inputs, outputs = (int(re.search(rf"\.{letter} +(\d+)", text)[1]) for letter in "io")
        symbols = re.sub(r"(?m)^[.a-z].*|[\s|]", "", text).replace("2", "-")
        cubes = re.findall(rf"(.{{{inputs}}})(.{{{outputs}}})", symbols)
        has_off_set = re.search(r"\.type +fd?r", text)
        for symbol in "1-":
            is_complement = symbol == "-" and has_off_set  # all that is neither on nor off
            ones = "01" if is_complement else symbol
            lines = [f"{a} {''.join('01'[x in ones] for x in b)}\n" for a, b in cubes]
            (tmp_path / "tidy.pla").write_text(f".i {inputs}\n.o {outputs}\n{''.join(lines)}.e\n")
            ours = rows_of(circuit, symbol)
            if is_complement:
                nots = [Gate(Kind.NOT, (signal,)) for signal in ours.output_signals]
                first = len(ours.names)
                ours = replace(
                    ours, gates=(*ours.gates, *nots), output_signals=tuple(range(first, first + outputs))
                )
            assert abc_finds_equivalent(tmp_path / "tidy.pla", saved(ours, tmp_path / "ours.aig")), (
                path,
                symbol,
            )
