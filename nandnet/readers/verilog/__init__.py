"""Verilog. We read netlists ourselves, gate for gate, and hand anything more to Yosys.

preprocess -> library -> syntax -> scope, expressions, structure -> modules -> elaborate
                      -> yosys -> cells                          -> modules
                               -> tree -> doubts
"""

from __future__ import annotations

from contextlib import suppress

from nandnet.base.errors import NandnetError, install_hint
from nandnet.base.source import Note, Source
from nandnet.ir.circuit import Circuit
from nandnet.ir.elaborate import elaborate
from nandnet.ir.module import Module
from nandnet.passes.rewrite import without_idle_constants
from nandnet.readers.options import ReadOptions
from nandnet.readers.verilog.constructs import NeedsYosys
from nandnet.readers.verilog.library import Definition, Library
from nandnet.readers.verilog.structure import Design
from nandnet.readers.verilog.syntax import BadSyntax


def read(source: Source, options: ReadOptions) -> Circuit:
    design = Design(Library(source, options), options["max_gates"])
    top = design.library.top()
    try:
        modules = design.modules_under(top)
        module, ascending = modules[top.name], design.scope(top.name, top.position).ascending
    except (NeedsYosys, BadSyntax) as reason:
        module, modules, ascending = _with_yosys(design, top, reason)
    if not module.outputs:
        raise NandnetError(f"the module {top.name} has no outputs", top.position)
    circuit = without_idle_constants(design.unknowns.settle(elaborate(module, modules, options["max_gates"])))
    return circuit.annotated(ascending=ascending, notes=design.library.all_notes())


def _with_yosys(
    design: Design, top: Definition, reason: NeedsYosys | BadSyntax
) -> tuple[Module, dict[str, Module], frozenset[str]]:
    """The top module, all the modules, and the ascending ports. Yosys sees only the ports of a netlist."""
    from nandnet.readers.verilog import cells, doubts, yosys, yosys_child

    needed = yosys.needed_definitions(design.library, top)
    if not yosys.is_installed():
        if isinstance(reason, BadSyntax):
            raise reason from None
        message = f"{reason.construct} is behavioural Verilog, which needs the verilog extra"
        raise NandnetError(message, reason.position, install_hint("verilog")) from None
    modules: dict[str, Module] = {}
    twins: dict[Definition, str] = {}
    for definition in needed[1:]:
        with suppress(NeedsYosys, BadSyntax):
            scope = design.scope(definition.name, definition.position)
            if not scope.parameters:
                modules |= design.modules_under(definition)
                twins[definition] = scope.empty_twin()
    handover = yosys.Handover(design.library, needed, twins)
    try:
        netlist, tree = handover.synthesise(design.budget.max_gates)
    except yosys.YosysRefused as refusal:
        raise (reason if isinstance(reason, BadSyntax) else refusal) from None
    modules |= cells.modules_of(netlist, tree, handover, design.unknowns)
    design.library.notes += [
        Note(message, handover.position(node.place), is_doubt=True) for message, node in doubts.find(tree)
    ]
    return modules[yosys_child.TOP], modules, cells.ascending_ports(netlist[yosys_child.TOP])
