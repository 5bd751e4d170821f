"""Where one change would make a wrong circuit right, and what change.

A gate is a suspect if each failing row comes right when its value is flipped there. Simulation clears
most gates, and the prover confirms the rest, and each repair.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from graphlib import CycleError

from nandnet.base.topological import topological_order
from nandnet.bits.effort import Effort, OutOfEffort
from nandnet.ir.circuit import Circuit
from nandnet.ir.diagnosis import Diagnosis, Suspect
from nandnet.ir.model import Model, Undecidable
from nandnet.ir.verdict import Verdict
from nandnet.proof.diagnosis.places import Place, Places
from nandnet.proof.diagnosis.repairs import Repairs
from nandnet.proof.diagnosis.trial import Trial
from nandnet.proof.diagnosis.wiring import rewired_blocks, rewired_outputs
from nandnet.proof.miter import Miter
from nandnet.proof.models import in_logic

MAX_STEPS = 3e6


def diagnose(miter: Miter, verdict: Verdict, effort: Effort) -> Verdict:
    """The verdict with its `diagnosis`, if it is a difference, and the candidate is gates without state.

    This takes at most MAX_STEPS of what is left of the effort.
    """
    is_table = isinstance(miter.candidate, Circuit) and miter.candidate.is_table
    if verdict.counterexample is None or miter.has_state or is_table:
        return verdict
    own = Effort(min(MAX_STEPS, effort.max_steps - effort.steps), effort.deadline)
    try:
        given, miter = miter.candidate, in_logic(miter, own)
    except (OutOfEffort, Undecidable):
        return verdict
    if isinstance(given, Model) and given.neurons != getattr(miter.candidate, "neurons", None):
        return verdict  # a repair would speak of weights that its author never wrote
    candidate, row = miter.candidate, [*verdict.counterexample.values()]
    suspects: list[Suspect] = []
    wrong, is_complete = verdict.wrong_outputs, False
    with suppress(OutOfEffort):
        trial = Trial(miter, row, own)
        try:
            suspects.extend(_suspects(trial))
            if not suspects:
                trial.find_every_wrong_output()
            is_complete = True
        finally:
            wrong = [name for name, rows in zip(miter.reference.outputs, trial.wrong, strict=True) if rows]
    effort.steps += own.steps
    own_row = dict(zip(candidate.inputs, (row[at] for at in miter.pairing.candidate_inputs), strict=True))
    has_blocks = isinstance(candidate, Circuit) and bool(candidate.instances)
    diagnosis = Diagnosis(tuple(suspects), tuple(wrong), own_row, is_complete, has_blocks)
    return replace(verdict, diagnosis=diagnosis)


def _suspects(trial: Trial) -> Iterator[Suspect]:
    """Those with a repair come first, since they matter most if the effort runs out."""
    places = Places(trial)
    yield from rewired_outputs(trial, places)
    yield from rewired_blocks(trial, places)
    unrepaired = []
    for place in [*places.shared, *((signal,) for signal in _uncleared(trial))]:
        if repair := _proved_repair(trial, places, place):
            yield places.suspect(place, repair)
        elif not place[1:]:
            unrepaired.append(place)
    yield from (places.suspect(place) for place in unrepaired if trial.can_mend_at(place[0]))


def _uncleared(trial: Trial) -> list[int]:
    """The gates that our rows do not clear. One that acts only through a cleared gate is cleared too."""
    circuit, outputs = trial.circuit, trial.miter.pairing.candidate_signals
    sources = {signal: gate.operands for signal, gate in trial.gates.items()}
    left = set(trial.gates)
    if not circuit.dont_cares:
        for output in (signal for signal, rows in zip(outputs, trial.wrong, strict=True) if rows):
            cone = topological_order([output], sources)
            trial.effort.spend(len(cone))
            left.intersection_update(cone)
    seen_outside = {*outputs, *circuit.dont_cares}
    for signal in sorted(left, reverse=True):
        readers = trial.readers[signal]
        is_hidden = len(readers) == 1 and readers[0] not in left and signal not in seen_outside
        if is_hidden or trial.need(signal) is None:
            left.remove(signal)
    return sorted(left)


def _proved_repair(trial: Trial, places: Places, place: Place) -> str | None:
    """A failed proof adds a row, which rules out that repair and most like it, so we start again."""
    while True:
        need = None if place[1:] else trial.need(place[0])
        if need is None and not place[1:]:
            return None
        for repair in Repairs(trial, places, place, need):
            with suppress(CycleError):
                miters = [trial.edited(edit) for edit in repair.edits]
                if all(map(trial.passes, miters)):
                    break
        else:
            return None
        if all(map(trial.proves, miters)):
            return repair.words
