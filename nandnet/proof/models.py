"""Verdicts where a side is a model: its exact logic is proved as usual, and its weights are replayed."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from nandnet.base.errors import NandnetError
from nandnet.base.exact import format_number
from nandnet.base.limits import MAX_TABLE_INPUTS
from nandnet.bits.effort import Effort, OutOfEffort
from nandnet.bits.program import BitBuilder, BitProgram
from nandnet.ir.circuit import Circuit
from nandnet.ir.model import Conventions, Model, Undecidable
from nandnet.ir.model_builder import HALF
from nandnet.ir.network import Network
from nandnet.ir.verdict import Verdict
from nandnet.passes.model_bounds import bounds, can_be_bounded
from nandnet.proof.decision import no_difference, proved_on_every_row, replayed
from nandnet.proof.miter import Miter
from nandnet.proof.model_rows import differs_at, differs_on_sample, spot_check, try_rows
from nandnet.proof.search import search

Compare = Callable[[Miter, Effort], Verdict]

NEAR_MISS_STEPS = 2e6  # a note is not worth a long proof
SHORT_WEIGHT_BITS = (3, 5, 7, 10, 14)


def _models_of(miter: Miter) -> dict[str, Model]:
    sides: dict[str, object] = {"reference": miter.reference, "candidate": miter.candidate}
    return {role: side for role, side in sides.items() if isinstance(side, Model)}


def decide_models(miter: Miter, effort: Effort, compare: Compare) -> Verdict:
    verdict, notes = _decide(miter, effort, compare), []
    for role, model in _models_of(miter).items():
        notes.append(f"in the {role}, {model.reading}")
        if verdict.counterexample is not None and not miter.has_state:
            little = Effort(NEAR_MISS_STEPS, effort.deadline)
            notes += _near_misses(miter, role, [*verdict.counterexample.values()], little, compare)
    return replace(verdict, notes=(*miter.pairing.notes, *notes))


def in_logic(miter: Miter, effort: Effort) -> Miter:
    """The same miter, with each model as its network or circuit."""
    return _with_sides(miter, {role: model.logic_within(effort) for role, model in _models_of(miter).items()})


def _with_sides(miter: Miter, sides: dict[str, Any]) -> Miter:
    pairing = miter.pairing
    if "candidate" in sides:
        signals = [sides["candidate"].output_signals[number or 0] for number in pairing.candidate_outputs]
        pairing = pairing._replace(candidate_signals=signals)
    return replace(miter, pairing=pairing, **sides)


def _decide(miter: Miter, effort: Effort, compare: Compare) -> Verdict:
    if miter.has_state:
        return compare(in_logic(miter, effort), effort)
    input_count = len(miter.pairing.inputs)
    can_try_all = input_count <= MAX_TABLE_INPUTS
    is_trained = not all(model.has_whole_weights for model in _models_of(miter).values())
    try:
        if is_trained and not can_try_all:  # first what may spare us long adders
            if (sampled := try_rows(miter, effort, "sampling")).status == "different":
                return sampled
            if (bounded := _by_bounds(miter, effort)) is not None:
                return bounded
        try:
            verdict = compare(in_logic(miter, effort), effort)
        except Undecidable as error:
            # Another row may be surely wrong, or one that is too close may not matter.
            verdict = try_rows(miter, effort, "exhaustive" if can_try_all else "sampling")
            if can_try_all or verdict.status == "different":
                return verdict
            return replace(verdict, explanation=f"{error.message}; {verdict.explanation}")
    except OutOfEffort:
        return Verdict(
            "undecided", "sampling", "the time ran out before the model was worked out on every row"
        )
    if verdict.counterexample is not None:
        replayed(miter, [*verdict.counterexample.values()], verdict.method)
    elif verdict:
        spot_check(miter)
        if any(isinstance(model.logic, Circuit) for model in _models_of(miter).values()):  # from its table
            return proved_on_every_row(input_count)
    return verdict


def _by_bounds(miter: Miter, effort: Effort) -> Verdict | None:
    """Where a model below this one and a model above it are both right, so is this one."""
    role, model = [*_models_of(miter).items()][-1]
    for bits in SHORT_WEIGHT_BITS if can_be_bounded(model) else ():
        effort.check_clock()
        miters = [_with_sides(miter, {role: each}) for each in bounds(model, bits)]
        if any(map(differs_on_sample, miters)):
            continue
        with suppress(Undecidable):
            low, high = (in_logic(each, effort) for each in miters)
            finding = search(_either(low.differences(), high.differences()), effort)
            if finding.row is None:
                spot_check(miter)
                return no_difference(low, finding) and no_difference(high, finding)
            if differs_at(miter, finding.row):
                return replayed(miter, finding.row, finding.method)
    return None


def _either(first: BitProgram, second: BitProgram) -> BitProgram:
    """Two bounds share their hidden neurons, so one search of both costs little more than one of either."""
    builder = BitBuilder(first.input_count)
    outputs = [builder.embed(each, builder.inputs) for each in (first, second)]
    return builder.finish(map(builder.or_, *outputs))


def _near_misses(miter: Miter, role: str, row: list[int], effort: Effort, compare: Compare) -> Iterator[str]:
    """The usual other ways to read the same weights, where one of them is proved right."""
    model = _models_of(miter)[role]
    for words, conventions in _other_conventions(model.conventions).items():
        with suppress(OutOfEffort, Undecidable):
            effort.check_clock()
            changed = _with_sides(miter, {role: model.under(conventions)})
            if differs_at(changed, row) or differs_on_sample(changed):
                continue
            if _decide(changed, effort, compare):
                yield f"the {role} would be right {words}"


def _other_conventions(usual: Conventions) -> dict[str, Conventions]:
    cutoff = 0 if usual.cutoff else HALF
    return {
        "if neurons fired at z >= 0, and not only at z > 0": usual._replace(fire_at_zero=True),
        f"with a cutoff of {format_number(cutoff)} (--cutoff {format_number(cutoff)})": usual._replace(
            cutoff=cutoff
        ),
        "with inputs of ±1: -1 for 0, and +1 for 1": usual._replace(signed_inputs=True),
        "with its square matrices of weights transposed": usual._replace(transposed=True),
    }


def decide_against_function(
    function: Callable[..., Any], model: Model, effort: Effort, verify: Callable[[Circuit | Network], Verdict]
) -> Verdict:
    """Inputs without names are the function's parameters in order, or the bits of its only one."""
    notes = (f"in the candidate, {model.reading}",)
    try:
        logic = model.logic_within(effort)
    except (Undecidable, OutOfEffort) as error:
        return Verdict("undecided", "sampling", str(error) or "the time ran out", notes=notes)
    if not model.has_port_names:
        names = [*inspect.signature(function).parameters]
        if len(names) not in (1, len(model.inputs)):
            hint = (
                "the model does not name its inputs, so give the widths: nandnet.from_function(f, a=4, b=4)"
            )
            raise NandnetError(f"the function's parameters do not suit {len(model.inputs)} inputs", hint=hint)
        inputs = names if len(names) == len(model.inputs) else _bus(names[0], len(model.inputs))
        outputs = _bus("y", len(model.outputs)) if len(model.outputs) > 1 else model.outputs
        logic = logic.to_circuit().annotated(inputs=tuple(inputs), outputs=tuple(outputs))
    verdict = verify(logic)
    return replace(verdict, notes=verdict.notes + notes)


def _bus(name: str, width: int) -> list[str]:
    return [f"{name}[{bit}]" for bit in reversed(range(width))]
