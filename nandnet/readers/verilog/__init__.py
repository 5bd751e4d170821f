"""Verilog. We read netlists ourselves, gate for gate, and hand anything more to Yosys.

preprocess -> library -> syntax -> scope, expressions, structure -> modules -> elaborate
                      -> yosys -> cells                          -> modules
                               -> tree, slang -> doubts, races
"""

from __future__ import annotations

from contextlib import suppress

from nandnet.base.errors import NandnetError, NotInstalled, install_hint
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
    except (NeedsYosys, BadSyntax) as reason:
        circuit = _with_yosys(design, top, reason)
    else:
        circuit = _circuit(design, modules[top.name], modules, design.scope(top.name, top.position).ascending)
    return circuit.annotated(notes=design.library.all_notes())


def _circuit(design: Design, top: Module, modules: dict[str, Module], ascending: frozenset[str]) -> Circuit:
    if not top.outputs:
        raise NandnetError(f"the module {top.name} has no outputs", top.position)
    circuit = design.unknowns.settle(elaborate(top, modules, design.budget.max_gates))
    return without_idle_constants(circuit).annotated(ascending=ascending)


def _with_yosys(design: Design, top: Definition, reason: NeedsYosys | BadSyntax) -> Circuit:
    """Yosys sees only the ports of a module that is a netlist."""
    from nandnet.readers.verilog import cells, doubts, yosys, yosys_child

    needed = yosys.needed_definitions(design.library, top)
    if not yosys.is_installed():
        if isinstance(reason, BadSyntax):
            raise reason from None
        message = f"{reason.construct} is behavioural Verilog, which needs the verilog extra"
        raise NotInstalled(message, reason.position, install_hint("verilog")) from None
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
    circuit = _circuit(
        design, modules[yosys_child.TOP], modules, cells.ascending_ports(netlist[yosys_child.TOP])
    )
    clocked = {module.name for module in modules.values() if module.registers}
    blocks = [top.name, *(instance.block for instance in circuit.instances)]
    for message, node in doubts.find(tree, clocked_instances=sum(block in clocked for block in blocks)):
        position = handover.position(node.place) or handover.mention_of(message.split()[0]) or top.position
        design.library.notes.append(Note(message, position, is_doubt=True))
    return circuit
