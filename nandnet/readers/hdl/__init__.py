"""nand2tetris chips. A part is the `.hdl` file of its name in the same folder, or else a built-in chip."""

from __future__ import annotations

import os
from dataclasses import replace

from nandnet.base.errors import NandnetError, did_you_mean
from nandnet.base.source import Note, Position, Source
from nandnet.ir.circuit import Circuit, Kind
from nandnet.ir.elaborate import PINS_PER_GATE, elaborate, refuse_past_gate_limit
from nandnet.ir.module import Module
from nandnet.passes.rewrite import without_idle_constants
from nandnet.readers.hdl.library import BUILT_INS, UNKNOWN_VALUES, BuiltIn, built_in_module
from nandnet.readers.hdl.syntax import Chip, Part, parse_chip
from nandnet.readers.hdl.wiring import Wiring
from nandnet.readers.includes import included_file
from nandnet.readers.options import ReadOptions


def read(source: Source, options: ReadOptions) -> Circuit:
    top, max_gates = parse_chip(source), options["max_gates"]
    if options["top"] not in (None, top.name):
        raise NandnetError(f"this file's chip is {top.name}, not {options['top']}", top.position)
    if not top.outputs:
        raise NandnetError(f"{top.name} has no outputs", top.position, "declare one with OUT out;")
    chips, positions = _chips_used(top, options)
    modules: dict[str, Module] = {}
    notes: list[Note] = []
    if source.path and source.path.stem != top.name:
        notes.append(Note(f"the course's simulator needs this file to be {top.name}.hdl", top.position))
    for (name, kind), position in zip(chips.items(), positions.values(), strict=True):
        if isinstance(kind, Chip) and kind.builtin:
            notes.append(Note(f"{name} is the built-in {kind.builtin}, and has no parts", kind.position))
            kind = _named_built_in(kind)
        if isinstance(kind, Chip):
            wiring = Wiring(kind, chips)
            modules[name] = wiring.module
            notes += wiring.notes
        else:
            modules[name] = built_in_module(name, kind, max_gates, position)
            notes += [
                Note(f"{name} is read as giving 0, as if {reason}", position, is_doubt=True)
                for other, reason in UNKNOWN_VALUES.items()
                if kind is BUILT_INS[other]
            ]
    circuit = elaborate(modules[top.name], modules, max_gates)
    return without_idle_constants(_without_constant_nands(circuit)).annotated(notes=tuple(notes))


def _without_constant_nands(circuit: Circuit) -> Circuit:
    """`Or(a=x, b=false)` is the course's buffer. Built from Nand, it must still count as NANDs alone."""
    if all(circuit.sources):
        return circuit
    first, gates = len(circuit.inputs), list(circuit.gates)
    constants: dict[int, Kind] = {}
    for at, gate in enumerate(circuit.gates):
        pins = {constants.get(pin) for pin in gate.operands}
        if gate.kind is Kind.NAND and (Kind.ZERO in pins or pins == {Kind.ONE}):
            gate = gates[at] = gate._replace(kind=Kind.ONE if Kind.ZERO in pins else Kind.ZERO, operands=())
        if not gate.operands:
            constants[first + at] = gate.kind
        elif gate.kind is Kind.WIRE and gate.operands[0] in constants:
            constants[first + at] = constants[gate.operands[0]]
    return replace(circuit, gates=tuple(gates))


def _chips_used(top: Chip, options: ReadOptions) -> tuple[dict[str, Chip | BuiltIn], dict[str, Position]]:
    """Each chip by name, and where it is first named."""
    chips: dict[str, Chip | BuiltIn] = {top.name: top}
    positions, pending, pins = {top.name: top.position}, [top], 0
    while pending:
        for part in pending.pop().parts:
            if part.name not in chips:
                chip = chips[part.name] = _find(part, options)
                positions[part.name] = part.position
                if isinstance(chip, Chip):
                    pending.append(chip)
            pins += sum(chips[part.name].inputs.values()) + sum(chips[part.name].outputs.values())
            refuse_past_gate_limit(pins // PINS_PER_GATE, options["max_gates"], part.position)
    return chips, positions


def _find(part: Part, options: ReadOptions) -> Chip | BuiltIn:
    file, path = f"{part.name}.hdl", part.position.source.path
    folder = path.parent if path and options["siblings"] else None
    if folder and os.path.isfile(folder / file):
        chip = parse_chip(included_file(file, part.position, options))
        if chip.name != part.name:
            raise NandnetError(f"the chip in {file} must be {part.name}, not {chip.name}", chip.position)
        return chip
    if part.name in BUILT_INS:
        return BUILT_INS[part.name]
    siblings = [each.stem for each in folder.glob("*.hdl") if each.is_file()] if folder else []
    hint = did_you_mean(part.name, [*BUILT_INS, *siblings], cutoff=0.9)
    reason = f"there is no {file} beside this file" if folder else "other files are not read here"
    raise NandnetError(f"{part.name} is not a built-in chip, and {reason}", part.position, hint)


def _named_built_in(chip: Chip) -> BuiltIn:
    """The course's own And16.hdl says `BUILTIN And`, so the pins choose the width."""
    for name in (chip.builtin, f"{chip.builtin}16"):
        if name in BUILT_INS and BUILT_INS[name][:2] == (chip.inputs, chip.outputs):
            return BUILT_INS[name]
    raise NandnetError(f"there is no built-in chip {chip.builtin} with these pins", chip.position)
