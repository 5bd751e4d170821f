"""Comparing any two values, by whichever method suits them. `verify` and `grade` both come here."""

from __future__ import annotations

from nandnet.bits.effort import Effort
from nandnet.ir.model import Model
from nandnet.ir.verdict import Verdict
from nandnet.proof.decision import decide
from nandnet.proof.miter import Miter


def compare(miter: Miter, effort: Effort) -> Verdict:
    if isinstance(miter.reference, Model) or isinstance(miter.candidate, Model):
        from nandnet.proof.models import decide_models

        return decide_models(miter, effort, compare)
    if miter.has_state:
        from nandnet.proof.machines import decide_machines

        return decide_machines(miter, effort)
    return decide(miter, miter.differences(), effort)
