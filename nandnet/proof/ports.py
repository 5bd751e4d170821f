"""Which port of the candidate stands for which port of the reference."""

from __future__ import annotations

from typing import NamedTuple

from nandnet.errors import NandnetError
from nandnet.function import BooleanFunction
from nandnet.text import count, list_names

BY_POSITION = "rename the ports, or pair them in order with --by-position (by_position=True in Python)"


class Pairing(NamedTuple):
    inputs: tuple[str, ...]  # of both sides together
    reference_inputs: list[int]  # where each of that side's inputs stands in `inputs`
    candidate_inputs: list[int]
    candidate_signals: list[int]  # one for each output of the reference
    candidate_outputs: list[int | None]  # the same as output numbers, or None for an internal signal
    notes: tuple[str, ...] = ()


def pair_by_position(reference: BooleanFunction, candidate: BooleanFunction) -> Pairing:
    sides = (("input", reference.inputs, candidate.inputs), ("output", reference.outputs, candidate.outputs))
    for role, ours, theirs in sides:
        if len(ours) != len(theirs):
            raise NandnetError(
                f"cannot pair by position: the reference has {count(len(ours), role)} ({list_names(ours)}), "
                f"and the candidate has {len(theirs)} ({list_names(theirs)})"
            )
    order = list(range(len(reference.inputs)))
    outputs: list[int | None] = list(range(len(candidate.outputs)))
    return Pairing(reference.inputs, order, order, list(candidate.output_signals), outputs)


def pair_by_name(reference: BooleanFunction, candidate: BooleanFunction) -> Pairing:
    notes: list[str] = []
    inputs = _pair_inputs(reference.inputs, candidate.inputs, notes)
    place = {name: index for index, name in enumerate(inputs)}
    signals, outputs = _pair_outputs(reference, candidate, notes)
    ours, theirs = ([place[name] for name in side.inputs] for side in (reference, candidate))
    return Pairing(inputs, ours, theirs, signals, outputs, tuple(notes))


def _missing(names: tuple[str, ...], others: tuple[str, ...]) -> list[str]:
    present = set(others)
    return [name for name in dict.fromkeys(names) if name not in present]


def _mismatch(role: str, only_reference: list[str], only_candidate: list[str]) -> NandnetError:
    sides = (("reference", only_reference), ("candidate", only_candidate))
    parts = [f"only the {side} has {list_names(names)}" for side, names in sides if names]
    return NandnetError(f"the {role} do not match: {'; '.join(parts)}", hint=BY_POSITION)


def _pair_inputs(reference: tuple[str, ...], candidate: tuple[str, ...], notes: list[str]) -> tuple[str, ...]:
    only_reference, only_candidate = _missing(reference, candidate), _missing(candidate, reference)
    if only_reference and only_candidate:
        raise _mismatch("inputs", only_reference, only_candidate)
    if only_reference or only_candidate:
        side = "reference" if only_reference else "candidate"
        notes.append(f"only the {side} has these inputs: {list_names(only_reference + only_candidate)}")
    return candidate if only_candidate else reference


def _pair_outputs(
    reference: BooleanFunction, candidate: BooleanFunction, notes: list[str]
) -> tuple[list[int], list[int | None]]:
    if len(reference.outputs) == len(candidate.outputs) == 1:
        return list(candidate.output_signals), [0]
    only_reference = _missing(reference.outputs, candidate.outputs)
    only_candidate = _missing(candidate.outputs, reference.outputs)
    internal = {name: signal for signal, name in enumerate(candidate.names)} if only_reference else {}
    absent = [name for name in only_reference if name not in internal]
    # Whatever reads an internal signal may be an output that the reference lacks.
    if absent or (only_candidate and not only_reference):
        raise _mismatch("outputs", absent, only_candidate)
    if only_reference:
        notes.append(f"compared with the candidate's internal signals: {list_names(only_reference)}")
    if only_candidate:
        notes.append(f"not compared, since the reference lacks them: {list_names(only_candidate)}")
    number_of = {name: number for number, name in enumerate(candidate.outputs)}
    outputs = [number_of.get(name) for name in reference.outputs]
    signals = [
        internal[name] if number is None else candidate.output_signals[number]
        for name, number in zip(reference.outputs, outputs, strict=True)
    ]
    return signals, outputs
