import json
import random
from dataclasses import replace

import pytest

import nandnet
from nandnet import Machine
from nandnet.ir.circuit import Kind
from nandnet.proof.machines import reachability
from tests.support import judges, naive
from tests.support.generate import WIDE_KINDS, random_machine

ISCAS_89 = ["s27", "s298", "s344", "s400", "s641", "s1196"]


def first_difference(ours, theirs):
    """The length of a shortest failing sequence, by a plain search, or None."""
    frontier = {(tuple(ours.state.values()), tuple(theirs.state.values()))}
    seen, ticks = set(frontier), 0
    while frontier:
        ticks += 1
        rows = naive.all_rows(len(ours.inputs))
        steps = [(naive.tick(ours, a, row), naive.tick(theirs, b, row)) for a, b in frontier for row in rows]
        if any(a[0] != b[0] for a, b in steps):
            return ticks
        frontier = {(a[1], b[1]) for a, b in steps} - seen
        seen |= frontier
    return None


@pytest.mark.parametrize("visits_states", [True, False])
def test_verdicts_agree_with_a_plain_search(monkeypatch, visits_states):
    if not visits_states:
        monkeypatch.setattr(reachability, "MAX_INPUTS", 0)
    lengths = []
    for seed in range(80):
        ours, rng = random_machine(seed, registers=4, outputs=1), random.Random(seed)
        gates = list(ours.gates)
        at = rng.choice([at for at, gate in enumerate(gates) if gate.kind in WIDE_KINDS])
        gates[at] = gates[at]._replace(kind=Kind.XOR if gates[at].kind is Kind.OR else Kind.OR)
        theirs = Machine(replace(ours.looped, gates=gates))
        verdict = nandnet.verify(ours, theirs)
        lengths.append(first_difference(ours, theirs))
        assert (verdict.status, len(verdict.sequence)) == (
            ("different", lengths[-1]) if lengths[-1] else ("equivalent", 0)
        )
    assert {None, 1, 2, 3} <= set(lengths)


def test_state_codes_do_not_matter():
    one_hot = """inputs x; outputs found; initial idle = 1
        found = x & two; next one = x; next two = one & ~x; next idle = ~x & (idle | two)"""
    assert nandnet.verify("sequence_detector", one_hot).method == "reachability"
    assert nandnet.verify("a & b", "inputs a, b; y = a & b & ~q; next q = q")


def test_a_counter_that_goes_wrong_after_a_thousand_ticks():
    source = str(nandnet.example("counter:11"))
    at_1000 = " & ".join(f"{'' if 1000 >> bit & 1 else '~'}q[{bit}]" for bit in range(11))
    verdict = nandnet.verify("counter:11", source.replace("next q[10] = ", f"next q[10] = ({at_1000}) ^ "))
    assert len(verdict.sequence) == 1002
    assert "a shortest sequence" in verdict.explanation
    assert "ticks 1-1000  enable=1" in str(verdict)


def test_wide_machines_are_proved_by_induction():
    verdict = nandnet.verify("counter:40", nandnet.compile("counter:40", optimize=0))
    assert (verdict.status, verdict.method) == ("equivalent", "induction")


def test_a_bounded_search_is_undecided():
    source = str(nandnet.example("counter:40")).replace("next q[39] = q[39] ^", "next q[39] = q[39] |")
    verdict = nandnet.verify("counter:40", source, timeout=0.5)
    assert verdict.status == "undecided"
    assert "they agree for" in verdict.explanation


def test_nothing_is_specified_after_an_unspecified_transition():
    loose = "inputs a, b; outputs q; next q = a; dontcare next q = a & b"
    assert nandnet.verify(loose, "inputs a, b; outputs q; next stuck = stuck | a & b; next q = a & ~stuck")
    assert not nandnet.verify(loose, "inputs a, b; outputs q; next q = a | b")
    assert not nandnet.verify("inputs a, b; outputs q; next q = a", loose)


def test_marking(cli, tmp_path):
    (tmp_path / "right.logic").write_text("Q+ = D")
    (tmp_path / "wrong.logic").write_text("Q(t+1) = D | Q(t)")
    right, wrong = json.loads(cli("grade", "d_flip_flop", "right.logic", "wrong.logic", "--json").out)
    assert (right["status"], wrong["status"]) == ("right", "wrong")
    assert wrong["message"] == "on tick 3, at d=0: expected q=0, got q=1"


@pytest.mark.parametrize("name", ISCAS_89)
def test_public_machines_against_abc(corpus, cli, name):
    file = corpus / "iscas89" / f"{name}.bench"
    assert cli("compile", file, "-O0", "-o", "net.json").status == 0
    report = judges.abc(f"dsec -n {file} {judges.blif_from_saved_weights('net.json', 'net.blif')}")
    assert "Networks are equivalent" in report
    for recipe in ("scorr; dc2", "dretime"):
        judges.abc(f"read {file}; strash; zero; {recipe}; write_blif other.blif")
        assert nandnet.verify(file, "other.blif")
