"""Whether two machines agree for all time, from their initial states, whatever their state codes.

Both run side by side as one `product` machine, whose first output is 1 where they differ. Three methods
take turns, with more effort in each round: `reachability` visits every state, `unrolling` asks the solver
about one more tick at a time, and `induction` proves that signals which agree so far always will.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count as counting

from nandnet.base.errors import CheckError
from nandnet.base.text import count
from nandnet.bits.effort import Effort, OutOfEffort
from nandnet.ir.verdict import Method, Verdict
from nandnet.proof.decision import OUR_FAULT
from nandnet.proof.machines.induction import holds_by_induction
from nandnet.proof.machines.product import Product, Ticks, replay, replay_many, with_lasting_dont_cares
from nandnet.proof.machines.reachability import Reachability
from nandnet.proof.machines.unrolling import Unrolling
from nandnet.proof.miter import Miter

FIRST_STEPS = 30_000
GROWTH = 3
MAX_STEPS_TO_SHORTEN = 2e6  # in a round, once sampling has found a difference
MAX_INDUCTION_TICKS = 16
SAMPLED_TICKS = 48  # in the first round


@dataclass
class _Progress:
    """With `ticks`, the machines differ on the last of them. It is a shortest if `safe_ticks` is one less."""

    safe_ticks: int = 0
    ticks: Ticks | None = None
    method: Method = "sampling"
    proof: str | None = None


def decide_machines(miter: Miter, effort: Effort) -> Verdict:
    reference, candidate = map(with_lasting_dont_cares, (miter.reference, miter.candidate))
    first, added = len(miter.candidate.inputs), len(candidate.inputs) - len(miter.candidate.inputs)
    signals = [at if at < first else at + added for at in miter.pairing.candidate_signals]
    miter = Miter(reference, candidate, miter.pairing._replace(candidate_signals=signals))
    progress = _Progress()
    with suppress(OutOfEffort):
        _search(Product.of(miter), effort, progress)
    if progress.ticks is not None:
        return _difference(miter, progress.ticks, progress)
    if progress.proof is not None:
        if not replay_many(miter):
            raise CheckError("the prover missed a difference between the machines", hint=OUR_FAULT)
        explanation = f"proved for all time, by {progress.proof}"
        return Verdict("equivalent", progress.method, explanation, notes=miter.pairing.notes)
    explanation = f"time ran out: they agree for {count(progress.safe_ticks, 'tick')}, which is not a proof"
    return Verdict("undecided", "sampling", explanation, notes=miter.pairing.notes)


def _search(product: Product, effort: Effort, progress: _Progress) -> None:
    states, unrolling = Reachability(product, effort), Unrolling(product, effort)
    for turn in counting():
        steps = FIRST_STEPS * GROWTH**turn
        for search in (states, unrolling):
            found = search.run(effort.steps + steps, progress.safe_ticks)
            progress.safe_ticks = max(progress.safe_ticks, search.safe_ticks)
            if found is not None:
                progress.ticks, progress.method = found, "reachability" if search is states else "sat"
                return
            if states.is_complete:
                progress.method = "reachability"
                progress.proof = f"visiting {count(states.count, 'joint state')}"
                return
        if progress.ticks is not None and steps > MAX_STEPS_TO_SHORTEN:
            return
        if progress.ticks is None:
            classes, progress.ticks = product.sample(SAMPLED_TICKS * GROWTH**turn, effort)
            depth = min(turn + 1, MAX_INDUCTION_TICKS)
            if progress.ticks is None and holds_by_induction(product, classes, depth, effort, 30 * steps):
                progress.method, progress.proof = "induction", f"induction over {count(depth, 'tick')}"
                return


def _difference(miter: Miter, ticks: Ticks, progress: _Progress) -> Verdict:
    rows = tuple(dict(zip(miter.pairing.inputs, row, strict=True)) for row in ticks)
    is_shortest = progress.safe_ticks >= len(ticks) - 1
    which = "a shortest sequence" if is_shortest else "a sequence, perhaps not the shortest"
    explanation = f"{which}, of {count(len(ticks), 'tick')}, was replayed on both sides"
    expected, actual = replay(miter, ticks)
    verdict = Verdict("different", progress.method, explanation, rows[-1], expected, actual, (*rows[-1],))
    if not verdict.wrong_outputs:
        raise CheckError("the prover's sequence shows no difference", hint=OUR_FAULT)
    return replace(verdict, sequence=rows, notes=miter.pairing.notes)
