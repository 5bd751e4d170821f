"""Repairs that leave every gate alone: to the wires of an output, or of one use of a block."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from nandnet.base.text import list_names
from nandnet.ir.circuit import Gate
from nandnet.ir.diagnosis import Suspect
from nandnet.proof.diagnosis.places import Places
from nandnet.proof.diagnosis.trial import Trial

Port = list[tuple[int, int]]  # the gates that read it, each with its pin


def rewired_outputs(trial: Trial, places: Places) -> Iterator[Suspect]:
    """Two wrong outputs may be swapped, and a lone one may be on the wrong signal."""
    circuit, pairing = trial.circuit, trial.miter.pairing
    signals, numbers = pairing.candidate_signals, pairing.candidate_outputs

    def name(output: int) -> str:
        number = numbers[output]
        return places.name(signals[output]) if number is None else circuit.outputs[number]

    def is_right_with(moved: dict[int, int]) -> bool:
        new = pairing._replace(candidate_signals=[moved.get(at, old) for at, old in enumerate(signals)])
        miter = replace(trial.miter, pairing=new)
        return trial.passes(miter) and trial.proves(miter)

    match [at for at, rows in enumerate(trial.wrong) if rows]:
        case [one, other] if is_right_with({one: signals[other], other: signals[one]}):
            both = signals[one], signals[other]
            yield Suspect(f"outputs {name(one)} and {name(other)}", both, "swap them")
        case [one] if circuit.names[signals[one]] != name(one) or trial.readers[signals[one]]:
            for at in range(len(circuit.names)):
                wanted = trial.expected[one]
                if not (trial.values[at] ^ wanted.value) & ~wanted.dont_care and is_right_with({one: at}):
                    yield Suspect(f"output {name(one)}", (signals[one],), f"take it from {places.name(at)}")
                    return


def rewired_blocks(trial: Trial, places: Places) -> Iterator[Suspect]:
    """Each input of each outermost block may be on the wrong signal."""
    uses: dict[str, list[int]] = defaultdict(list)
    for signal, gate in trial.gates.items():
        if gate.block:
            uses[gate.block[0]].append(signal)
    for use, inside in uses.items():
        ports = _ports(trial, places, inside)
        mended = set()  # two ports on one signal would be told in the same words
        for (old, *_), port in ports.items():
            if old not in mended and (new := _moved_port(trial, places, port, old)) is not None:
                mended.add(old)
                which = "one " if sum(key[0] == old for key in ports) > 1 else ""
                repair = f"give it {places.name(new)} in place of {which}{places.name(old)}"
                names = [trial.gates[at].name for at in inside]
                gives = list_names(name for name in names if name and not name.startswith(f"{use}."))
                yield Suspect(f"{use}, which gives {gives}", tuple(dict(port)), repair)


def _ports(trial: Trial, places: Places, inside: list[int]) -> dict[tuple[int, ...], Port]:
    """Each by its signal here and in other uses of the block, which tell apart two ports on one signal."""
    ports: dict[tuple[int, ...], Port] = defaultdict(list)
    own = set(inside)

    def path_within(gate: Gate) -> tuple[str | None, ...]:
        return places.block_of.get(gate.block[:1]), *gate.block[1:]

    for signal in inside:
        gate = trial.gates[signal]
        copies = [trial.gates[at] for at in places.copies.get(signal, ())]
        twins = [gate, *(copy for copy in copies if path_within(copy) == path_within(gate))]
        trial.effort.spend(len(copies) + 1)
        for pin, operand in enumerate(gate.operands):
            if operand not in own:
                ports[tuple(twin.operands[pin] for twin in twins)].append((signal, pin))
    return ports


def _moved_port(trial: Trial, places: Places, port: Port, old: int) -> int | None:
    def reading(source: int) -> dict[int, Gate]:
        edit: dict[int, Gate] = {}
        for signal, pin in port:
            gate = edit.get(signal, trial.gates[signal])
            edit[signal] = gate._replace(operands=(*gate.operands[:pin], source, *gate.operands[pin + 1 :]))
        return edit

    if (need := trial.need(old, reading(len(trial.values)))) is None:
        return None
    later = trial.downstream([signal for signal, _ in port])
    for signal, value in enumerate(trial.values):
        if need.is_met_by(value) and signal not in later and places.is_visible(signal, ()):
            miter = trial.edited(reading(signal))
            if trial.passes(miter) and trial.proves(miter):
                return signal
    return None
