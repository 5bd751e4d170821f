"""Verilog. We read netlists ourselves, gate for gate, and hand anything more to Yosys.

preprocess -> library -> syntax -> scope, expressions, structure -> modules -> elaborate
                      -> yosys -> cells                          -> modules
"""

from __future__ import annotations

from nandnet.circuit import Circuit
from nandnet.errors import NandnetError, install_hint
from nandnet.options import ReadOptions
from nandnet.readers.elaborate import elaborate
from nandnet.readers.module import Module
from nandnet.readers.parsing import collector_paused
from nandnet.readers.port_notes import with_noted_names
from nandnet.readers.verilog.constructs import NeedsYosys
from nandnet.readers.verilog.library import Definition, Library
from nandnet.readers.verilog.structure import Design
from nandnet.readers.verilog.syntax import BadSyntax
from nandnet.readers.verilog.unknowns import Unknowns
from nandnet.source import Source


@collector_paused()
def read(source: Source, options: ReadOptions) -> Circuit:
    library = Library(source, options)
    top = library.top()
    unknowns = Unknowns()
    try:
        if library.shared:
            raise NeedsYosys(library.shared[0].name, library.shared[0].position)
        modules = Design(library, top, options.max_gates, unknowns).modules
        module = modules[top.name]
    except (NeedsYosys, BadSyntax) as reason:
        unknowns = Unknowns()
        module, modules = _by_yosys(library, top, reason, options.max_gates, unknowns)
    if not module.outputs:
        raise NandnetError(f"the module {top.name} has no outputs", top.position)
    circuit = elaborate(module, modules, options.max_gates)
    unknowns.refuse_any_that_matter(circuit)
    return with_noted_names(circuit, source)


def _by_yosys(
    library: Library, top: Definition, reason: NeedsYosys | BadSyntax, max_gates: int, unknowns: Unknowns
) -> tuple[Module, dict[str, Module]]:
    from nandnet.readers.verilog import cells, yosys, yosys_child

    needed = yosys.needed_definitions(library, top)
    if not yosys.is_installed():
        if isinstance(reason, BadSyntax):
            raise reason from None
        message = f"{reason.construct} is behavioural Verilog, which needs the verilog extra"
        raise NandnetError(message, reason.position, install_hint("verilog")) from None
    handover = yosys.Handover(library, needed)
    try:
        netlist = handover.synthesise(max_gates)
    except yosys.YosysRefused as refusal:
        raise (reason if isinstance(reason, BadSyntax) else refusal) from None
    modules = cells.modules_of(netlist, handover, unknowns)
    return modules[yosys_child.TOP], modules
