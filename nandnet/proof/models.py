"""Verdicts where a side is a model: its exact logic is proved as usual, and its weights are replayed."""

from __future__ import annotations

import inspect
import itertools
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from nandnet.base.errors import CheckError, NandnetError
from nandnet.base.exact import format_number
from nandnet.base.limits import MAX_TABLE_INPUTS
from nandnet.base.text import assignments
from nandnet.bits.effort import Effort, OutOfEffort
from nandnet.bits.tables import first_row, full_table, input_tables
from nandnet.ir.circuit import Circuit
from nandnet.ir.model import Conventions, Model, Undecidable, too_close
from nandnet.ir.model_builder import HALF
from nandnet.ir.network import Network
from nandnet.ir.verdict import Method, Verdict, all_rows
from nandnet.proof.decision import HOW_FOUND, OUR_FAULT
from nandnet.proof.miter import Miter, failing_rows
from nandnet.proof.model_replay import model_values
from nandnet.proof.replay import Rows, chosen_rows, signal_values

Compare = Callable[[Miter, Effort], Verdict]
Batch = tuple[list[Rows], Rows]  # each input's value, and the set of all the rows

MAX_BATCH_INPUTS = 12
MAX_REPLAYED_EDGES = 30_000  # over all the rows that are replayed after a proof
MAX_REPLAYED_ROWS = 256


def models_of(miter: Miter) -> dict[str, Model]:
    sides: dict[str, object] = {"reference": miter.reference, "candidate": miter.candidate}
    return {role: side for role, side in sides.items() if isinstance(side, Model)}


def decide_models(miter: Miter, effort: Effort, compare: Compare) -> Verdict:
    verdict, notes = _decide(miter, effort, compare), []
    for role, model in models_of(miter).items():
        notes.append(f"in the {role}, {model.reading}")
        if verdict.status == "different" and not miter.has_state:
            notes += _near_misses(miter, role, effort, compare)
    return replace(verdict, notes=(*miter.pairing.notes, *notes))


def in_logic(miter: Miter, effort: Effort) -> Miter:
    """The same miter, with each model as its network or circuit."""
    return _with_sides(miter, {role: model.logic_within(effort) for role, model in models_of(miter).items()})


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
    try:
        if not can_try_all and (sampled := _try_rows(miter, effort, "sampling")).status == "different":
            return sampled  # before the time goes on adders
        try:
            verdict = compare(in_logic(miter, effort), effort)
        except Undecidable as error:
            if can_try_all:  # another row may be surely wrong, or the close one may not matter
                return _try_rows(miter, effort, "exhaustive")
            return replace(sampled, explanation=f"{error.message}; {sampled.explanation}")
    except OutOfEffort:
        return Verdict(
            "undecided", "sampling", "the time ran out before the model was worked out on every row"
        )
    if verdict.counterexample is not None:
        _replayed(miter, [*verdict.counterexample.values()], verdict.method)
    elif verdict:
        _spot_check(miter)
        if any(isinstance(model.logic, Circuit) for model in models_of(miter).values()):  # from its table
            return _proved_on_every_row(input_count)
    return verdict


def _replay(miter: Miter, row: Sequence[int]) -> Any:
    def signals_of(side: Circuit | Network | Model, bits: Sequence[int]) -> Any:
        return model_values(side, bits) if isinstance(side, Model) else signal_values(side, bits, 1)

    return miter.tick(signals_of, row)[0]


def _replayed(miter: Miter, row: list[int], method: Method) -> Verdict:
    if not failing_rows(pairs := _replay(miter, row)):
        raise CheckError("the prover's counterexample is not one for the model's weights", hint=OUR_FAULT)
    explanation, names = f"found by {HOW_FOUND[method]}, and replayed on both sides", miter.pairing.inputs
    expected, actual = miter.named(pairs)
    return Verdict(
        "different", method, explanation, dict(zip(names, row, strict=True)), expected, actual, names
    )


def _spot_check(miter: Miter) -> None:
    size = sum(len(sources) + 1 for side in (miter.reference, miter.candidate) for sources in side.sources)
    rows, names = max(2, min(MAX_REPLAYED_ROWS, MAX_REPLAYED_EDGES // (size + 1))), miter.pairing.inputs
    draw = random.Random(0).getrandbits
    for number in (
        range(1 << len(names)) if 1 << len(names) <= rows else (draw(len(names)) for _ in range(rows))
    ):
        row = [number >> at & 1 for at in range(len(names))]
        if failing_rows(_replay(miter, row)):
            where = assignments(dict(zip(names, row, strict=True)))
            raise CheckError(f"the prover missed a difference at {where}", hint=OUR_FAULT)


def _try_rows(miter: Miter, effort: Effort, method: Method) -> Verdict:
    """Straight from the weights, on every row or on a sample, and passing over rows too close to call."""
    names, close, tried = miter.pairing.inputs, None, 0
    for inputs, every in _every_row(len(names)) if method == "exhaustive" else [_sample(len(names))]:
        effort.check_clock()
        failing, unsure = _judge(miter, inputs, every)
        if failing:
            return _replayed(miter, first_row(inputs, failing), method)
        if unsure and close is None:
            close = too_close(dict(zip(names, first_row(inputs, unsure), strict=True)))
        tried += (every & ~unsure).bit_count()
    if method == "sampling":
        return Verdict("undecided", method, f"it was only sampled: {tried:,} random rows agree")
    if close:
        return Verdict(
            "undecided", method, f"{close}; {tried:,} of {1 << len(names):,} rows are surely right"
        )
    return _proved_on_every_row(len(names))


def _proved_on_every_row(input_count: int) -> Verdict:
    return Verdict("equivalent", "exhaustive", f"proved for {all_rows(input_count)} by trying every row")


def _sample(input_count: int) -> Batch:
    return chosen_rows(input_count, signal_count=1 << 16)  # a few thousand rows


def _every_row(input_count: int) -> Iterator[Batch]:
    low = min(input_count, MAX_BATCH_INPUTS)
    for high in itertools.product((0, full_table(low)), repeat=input_count - low):
        yield [*high, *input_tables(low)], full_table(low)


def _judge(miter: Miter, inputs: list[Rows], every: Rows) -> tuple[Rows, Rows]:
    """The rows on which the sides surely differ, and those that matter and are too close to call."""
    size, unsure = every.bit_length(), 0

    def as_rows(bits: Any) -> Rows:
        return int.from_bytes(np.packbits(bits, bitorder="little").tobytes(), "little")

    def signals_of(side: Circuit | Network | Model, given: Sequence[Rows]) -> Any:
        nonlocal unsure
        if not isinstance(side, Model):
            return signal_values(side, given, every)
        packed = np.frombuffer(b"".join(rows.to_bytes(size // 8 + 1, "little") for rows in given), np.uint8)
        bits = np.unpackbits(packed.reshape(len(given), size // 8 + 1), axis=1, count=size, bitorder="little")
        outputs, close = side.matrices.fired(bits.T, side.output_signals)
        unsure |= as_rows(close)
        return dict(zip(side.output_signals, map(as_rows, outputs.T), strict=True))

    failing = matter = 0
    for wanted, found in miter.tick(signals_of, inputs)[0]:
        failing |= failing_rows([(wanted, found)])
        matter |= every & ~wanted.dont_care
    return failing & ~unsure, unsure & matter


def _near_misses(miter: Miter, role: str, effort: Effort, compare: Compare) -> Iterator[str]:
    """The usual other ways to read the same weights, where one of them is proved right."""
    model = models_of(miter)[role]
    for words, conventions in _other_conventions(model.conventions).items():
        with suppress(OutOfEffort, Undecidable):
            effort.check_clock()
            if (other := model.under(conventions)).neurons == model.neurons:
                continue
            changed = _with_sides(miter, {role: other})
            if not _judge(changed, *_sample(len(miter.pairing.inputs)))[0] and _decide(
                changed, effort, compare
            ):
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
            hint = "give it a parameter for each input, or name the model's inputs"
            raise NandnetError(f"the function's parameters do not suit {len(model.inputs)} inputs", hint=hint)
        inputs = names if len(names) == len(model.inputs) else _bus(names[0], len(model.inputs))
        outputs = _bus("y", len(model.outputs)) if len(model.outputs) > 1 else model.outputs
        logic = logic.to_circuit().annotated(inputs=tuple(inputs), outputs=tuple(outputs))
    verdict = verify(logic)
    return replace(verdict, notes=verdict.notes + notes)


def _bus(name: str, width: int) -> list[str]:
    return [f"{name}[{bit}]" for bit in reversed(range(width))]
