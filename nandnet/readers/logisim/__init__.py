"""Drawings from Logisim 2.7 and Logisim-evolution. See docs/logisim.md."""

from __future__ import annotations

from nandnet.base.errors import NandnetError, did_you_mean
from nandnet.base.source import Note, Position, Source
from nandnet.base.text import list_names
from nandnet.ir.circuit import Circuit
from nandnet.ir.elaborate import elaborate
from nandnet.passes.rewrite import rewrite, without_idle_constants, without_wires
from nandnet.readers.logisim.builder import Builder
from nandnet.readers.logisim.cell import Fault
from nandnet.readers.logisim.document import Document
from nandnet.readers.logisim.logic import GATES
from nandnet.readers.logisim.project import Project
from nandnet.readers.options import ReadOptions


def read(source: Source, options: ReadOptions) -> Circuit:
    project = Project(source, options)
    main, circuits = project.document.main, project.document.circuits
    name = options["top"] or _usual_top(project.document)
    choices = f"--top chooses among {list_names(circuits)}"
    if name not in circuits:
        hint = did_you_mean(name, circuits) or choices
        raise NandnetError(f"{source.name} has no circuit {name}", hint=hint)
    builder = Builder(project)
    top = builder.build(project.drawing(project.document, name)).module
    if not top.outputs:
        hint = choices if len(circuits) > 1 else "set a pin's Output? to Yes, or add an LED"
        raise NandnetError(f"the circuit {name} has no output pin or LED", top.position, hint)
    modules = {block.key: block.module for block in builder.blocks.values()}
    circuit = elaborate(top, modules, options["max_gates"], source.name if name == "main" else name)
    parts = [part for drawing, _ in builder.blocks for part in drawing.parts]
    circuit = _without_faults(circuit, {part.position for part in parts if part.is_a(*GATES)})
    notes = () if options["top"] or name == main else (Note(f"reading {name}, since {main} is empty"),)
    drawn_at = {part.position: part.place for part in parts}
    return without_idle_constants(without_wires(circuit)).annotated(drawn_at=drawn_at, notes=notes)


def _usual_top(document: Document) -> str:
    """The main circuit, or where that was left empty, the one other circuit that no other uses."""
    drawn = {name: parts for name, each in document.circuits.items() if (parts := each.each("comp"))}
    used = {part.fields.get("name") for parts in drawn.values() for part in parts if "lib" not in part.fields}
    tops = drawn.keys() - used
    return tops.pop() if document.main not in drawn and len(tops) == 1 else document.main


def _without_faults(circuit: Circuit, drawn: set[Position]) -> Circuit:
    """What the outputs need, and any other gate that was drawn and has a value."""
    first = len(circuit.inputs)
    faults: dict[int, Fault] = {}  # for each signal with no value, a cause
    for signal, gate in enumerate(circuit.gates, first):
        if isinstance(gate.position, Fault):
            faults[signal] = gate.position
        elif causes := [faults[operand] for operand in gate.operands if operand in faults]:
            faults[signal] = causes[0]
    for signal in circuit.output_signals:
        if signal in faults:
            raise faults[signal].error
    kept = [at for at, gate in enumerate(circuit.gates, first) if gate.position in drawn and at not in faults]
    return rewrite(circuit, [*range(first), *kept])
