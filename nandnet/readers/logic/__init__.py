"""The `.logic` language: expressions as books and programs write them, named signals, blocks and neurons.

scanner  text -> tokens, with symbols, typeset, minterms and netlist
syntax   tokens -> statements, through grammar/logic.lark
words    `AB` -> `A B` and `v` -> OR, once the outline has found what is declared
gates    statements -> modules, which `elaborate` makes into a Circuit
"""

from __future__ import annotations

from dataclasses import replace

from nandnet.base.source import Note, Source
from nandnet.ir.circuit import Circuit
from nandnet.ir.elaborate import elaborate, refuse_past_gate_limit
from nandnet.ir.function import BlockPath
from nandnet.readers.logic.gates import Scope
from nandnet.readers.logic.outline import Outline
from nandnet.readers.logic.scanner import Scanner, ports_in_ranges
from nandnet.readers.logic.syntax import Block, parse
from nandnet.readers.logic.tokens import Scan
from nandnet.readers.logic.words import respell
from nandnet.readers.options import ReadOptions


def read(source: Source, options: ReadOptions) -> Circuit:
    refuse_past_gate_limit(ports_in_ranges(source.text), options["max_gates"], source.at(0))
    scan = Scanner(source).run()
    outlines = _outlines(scan)
    if respell(scan, outlines):
        outlines = _outlines(scan)
    blocks = {name: outline.block for name, outline in outlines.items() if name is not None and outline.block}
    scopes = {name: Scope(scan, outline, blocks, options["max_gates"]) for name, outline in outlines.items()}
    top = scopes[options["top"] if options["top"] in blocks else None]
    if not top.outline.statements and len(blocks) == 1:
        top = scopes[next(iter(blocks))]
    title = source.path.stem if source.path else "" if source.name.startswith("<") else source.name
    modules = {name: scopes[name].module for name in blocks}
    circuit = elaborate(top.module, modules, options["max_gates"], title)
    if not circuit.outputs:
        hint = "use a block, as in s, c = half_adder(a, b), or choose one with --top"
        message = "there is no expression to read"
        raise scan.error(message, 0, hint if blocks else "write one, such as y = a & b")
    circuit = circuit.annotated(declares_outputs=bool(top.outline.outputs))
    if blocks and options["top"] and options["top"] not in blocks:
        note = Note(f"--top is passed over, since no block is called {options['top']}", source.at(0))
        circuit = circuit.annotated(notes=(note,))
    if top.outline.inputs is None or not top.outline.outputs:
        from nandnet.readers.logic.slips import refuse_slips

        refuse_slips(top, circuit)
    return _grouped(scan, top.outline, circuit) if top.outline.paths else circuit


def _grouped(scan: Scan, outline: Outline, circuit: Circuit) -> Circuit:
    """The circuit with the block paths that its `within` lines give."""
    for signal in outline.paths:
        if signal.meaning not in outline.defined:
            raise scan.error(f"{signal.meaning} is not defined", signal, "take it off this line")
    path_of: dict[str | None, BlockPath] = {signal.meaning: path for signal, path in outline.paths.items()}
    gates = (gate._replace(block=path_of.get(gate.name, gate.block)) for gate in circuit.gates)
    return replace(circuit, gates=tuple(gates))


def _outlines(scan: Scan) -> dict[str | None, Outline]:
    """One for each block, and one under None for the top level."""
    statements = parse(scan)
    outlines: dict[str | None, Outline] = {}
    for block in statements:
        if isinstance(block, Block):
            if block.name.meaning in outlines:
                raise scan.error(f"the block {block.name.meaning} is defined twice", block.name, "rename one")
            outlines[block.name.meaning] = Outline(scan, block.statements, block)
    outlines[None] = Outline(scan, [each for each in statements if not isinstance(each, Block)])
    return outlines
