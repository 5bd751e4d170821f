"""From a miter to a verdict: a proof, a counterexample, or an honest "undecided"."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from nandnet.base.errors import CheckError
from nandnet.base.progress import progress_bar
from nandnet.base.text import assignments, count
from nandnet.bits.effort import Effort
from nandnet.bits.program import BitProgram
from nandnet.ir.circuit import Circuit
from nandnet.ir.network import Network
from nandnet.ir.verdict import Method, Verdict, all_rows
from nandnet.proof.miter import Miter
from nandnet.proof.ports import pair_as_they_stand
from nandnet.proof.search import Finding, search

# What a compile may spend on its check: about twenty seconds, and more for a large circuit.
CHECK_STEPS = 20e6
CHECK_STEPS_PER_OPERATION = 200

OUR_FAULT = "this is a fault in nandnet; please report it"

HOW_PROVED: dict[Method, str] = {
    "structure": "by shared structure",
    "exhaustive": "by trying every row",
    "sat": "by SAT sweeping",
}
HOW_FOUND: dict[Method, str] = {
    "exhaustive": "trying every row",
    "sampling": "simulating random rows",
    "sat": "the SAT solver",
}


def check_compiled(source: Circuit | Network, result: Circuit | Network) -> Verdict:
    """The compiler's own check. Its effort is counted in steps, so the verdict is the same on every run."""
    miter = Miter(source, result, pair_as_they_stand(source, result))
    differences = miter.differences()
    max_steps = CHECK_STEPS + CHECK_STEPS_PER_OPERATION * len(differences.operations)
    with progress_bar("Proving the result", max_steps) as report:
        return decide(miter, differences, Effort(max_steps, report=report))


def decide(
    miter: Miter, differences: BitProgram, effort: Effort, only_sat: bool = False, merges_sums: bool = True
) -> Verdict:
    finding = search(differences, effort, only_sat, merges_sums)
    if finding.row is None:
        return no_difference(miter, finding)
    from nandnet.proof.cause import inputs_that_matter

    verdict = replayed(miter, finding.row, finding.method)
    causes = inputs_that_matter(differences, finding.row, effort.deadline)
    return replace(verdict, inputs_that_matter=tuple(miter.pairing.inputs[at] for at in causes))


def no_difference(miter: Miter, finding: Finding) -> Verdict:
    """The verdict for a search that found no row, once the replay has found none either."""
    notes = miter.pairing.notes
    if (row := miter.replay_many()) is not None:
        raise missed_difference(miter, row)
    if finding.open:
        which = f"{finding.open:,} of {count(finding.open + finding.proved_by.total(), 'output')}"
        sampled = f"{which} could only be sampled: {finding.sampled_rows:,} random rows agree"
        return Verdict("undecided", "sampling", f"the effort ran out, so {sampled}", notes=notes)
    parts = [f"{count(outputs, 'output')} {HOW_PROVED[by]}" for by, outputs in finding.proved_by.items()]
    how = f": {', '.join(parts)}" if len(parts) > 1 else f" {HOW_PROVED[finding.method]}"
    explanation = f"proved for {all_rows(len(miter.pairing.inputs))}{how}"
    return Verdict("equivalent", finding.method, explanation, notes=notes)


def replayed(miter: Miter, row: Sequence[int], method: Method) -> Verdict:
    """The verdict for a counterexample, once each side alone has confirmed it."""
    names, explanation = miter.pairing.inputs, f"found by {HOW_FOUND[method]}, and replayed on both sides"
    inputs, (expected, actual) = dict(zip(names, row, strict=True)), miter.named(miter.replay(row))
    verdict = Verdict("different", method, explanation, inputs, expected, actual, names, miter.pairing.notes)
    if not verdict.wrong_outputs:
        raise CheckError("the prover's counterexample is not one", hint=OUR_FAULT)
    return verdict


def missed_difference(miter: Miter, row: Sequence[int]) -> CheckError:
    where = assignments(dict(zip(miter.pairing.inputs, row, strict=True)))
    return CheckError(f"the prover missed a difference at {where}", hint=OUR_FAULT)


def proved_on_every_row(input_count: int) -> Verdict:
    explanation = f"proved for {all_rows(input_count)} {HOW_PROVED['exhaustive']}"
    return Verdict("equivalent", "exhaustive", explanation)
