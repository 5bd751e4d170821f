"""VHDL, through the netlist that GHDL synthesises. We only skim the text, to find files and places.

files -> ghdl -> netlist -> cells -> modules -> elaborate
      -> doubts
"""

from __future__ import annotations

from nandnet.base.errors import NandnetError
from nandnet.base.source import Source
from nandnet.ir.circuit import Circuit
from nandnet.ir.elaborate import elaborate
from nandnet.passes.rewrite import rewrite, without_wires
from nandnet.readers.options import ReadOptions
from nandnet.readers.unknowns import Unknowns
from nandnet.readers.vhdl.cells import modules_of
from nandnet.readers.vhdl.doubts import doubts_in
from nandnet.readers.vhdl.files import Design
from nandnet.readers.vhdl.ghdl import synthesise


def read(source: Source, options: ReadOptions) -> Circuit:
    design, unknowns = Design(source, options), Unknowns()
    entities = synthesise(design)
    modules, indices = modules_of(entities, design, unknowns), entities[0].indices
    top = modules[entities[0].name]
    if not top.outputs:
        raise NandnetError(f"the entity {top.name} has no outputs", top.position)
    circuit = without_wires(unknowns.settle(elaborate(top, modules, options["max_gates"])))
    named = [signal for signal, name in enumerate(circuit.names) if name]
    return rewrite(circuit, named).annotated(
        ascending=frozenset(name for name, span in indices.items() if span[0] > span[-1]),
        notes=(*design.notes, *(doubt for file in design.files for doubt in doubts_in(file, circuit.state))),
    )
