"""Trying each construction on a circuit. Some rest on guesses, so the caller must prove what it takes."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from nandnet.bits.adders import Arithmetic
from nandnet.bits.effort import Effort
from nandnet.bits.program import BitProgram
from nandnet.ir.circuit import Circuit
from nandnet.passes.encoding import to_program
from nandnet.threshold.draft import Bounds, Draft
from nandnet.threshold.shallow import one_sum
from nandnet.threshold.shallow.arithmetic import WordMapping
from nandnet.threshold.shallow.cover import two_layers
from nandnet.threshold.shallow.forms import Form, FormBuilder, OutOfBounds

MAX_COVERED_INPUTS = 12
MAX_SIMULATED = 20_000_000  # inputs times operations
MAX_SUMMED_INPUTS = 600
MAX_MAPPED = 12_000  # operations

Outputs = Sequence[Form | None]  # None where a construction has nothing for an output


def constructions(circuit: Circuit, bounds: Bounds) -> list[Draft]:
    """The finished draft of each construction, and one with the best of them for each output."""
    program, builder = to_program(circuit), FormBuilder(len(circuit.inputs), bounds)
    summed = _from_one_sum(program, builder)
    found = [summed, _from_table(circuit, builder)]
    is_flat = None not in summed and builder.cost(filter(None, summed))[0] <= 2
    if not is_flat and len(program.operations) <= MAX_MAPPED:
        mapping = WordMapping(Arithmetic(program, Effort()), bounds.fanin)
        if mapping.words or any(summed):
            with suppress(OutOfBounds):
                found.append(mapping.output_forms(builder))
    return _drafts(builder, found)


def wider_two_layers(circuit: Circuit, bounds: Bounds, may_cover: bool) -> list[Draft]:
    """The same, for the constructions that can reach two layers where a neuron may be wide."""
    builder = FormBuilder(len(circuit.inputs), bounds)
    found = [
        _from_one_sum(to_program(circuit), builder),
        *([_from_table(circuit, builder)] if may_cover else []),
    ]
    return [draft for draft in _drafts(builder, found) if draft.depth() <= 2]


def _from_one_sum(program: BitProgram, builder: FormBuilder) -> Outputs:
    inputs = program.input_count
    is_small = inputs <= MAX_SUMMED_INPUTS and inputs * len(program.operations) <= MAX_SIMULATED
    if is_small and (terms := one_sum.weighted_sum(program)):
        return one_sum.output_forms(builder, terms, one_sum.stairs_of(program, terms))
    return [None] * len(program.outputs)


def _from_table(circuit: Circuit, builder: FormBuilder) -> Outputs:
    if len(circuit.inputs) <= MAX_COVERED_INPUTS:
        with suppress(OutOfBounds):
            return [two_layers(builder, column) for column in circuit.truth_table().values.T]
    return [None] * len(circuit.outputs)


def _drafts(builder: FormBuilder, found: list[Outputs]) -> list[Draft]:
    def cheapest(forms: Outputs) -> Form | None:
        return min(filter(None, forms), key=lambda form: builder.cost([form]), default=None)

    choices = dict.fromkeys(map(tuple, [*found, map(cheapest, zip(*found, strict=True))]))
    return [builder.draft(list(filter(None, each))) for each in choices if None not in each]
