"""Structural Verilog: one module of gate primitives, named after the file.

Ports are declared in the old style, and gates have no names, since ABC reads nothing else.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from nandnet.base.files import write_file
from nandnet.ir.circuit import Kind
from nandnet.ir.function import BooleanFunction
from nandnet.ir.ports import whole_buses
from nandnet.readers.port_notes import SPELLINGS
from nandnet.readers.verilog.words import KEYWORDS, LATER_KEYWORDS, PLAIN_NAME
from nandnet.writers.netlist import Dialect, Netlist, wrapped

CONSTANTS = {Kind.ZERO: "1'b0", Kind.ONE: "1'b1"}
_BIT = re.compile(rf"({PLAIN_NAME.pattern})\[(0|[1-9][0-9]{{0,8}})\]")
DIALECT = Dialect(SPELLINGS["verilog"], {}, ports_may_share_names=False, has_vectors=True)


def write(function: BooleanFunction, path: Path) -> None:
    write_file(path, _lines(Netlist(function, DIALECT), _identifier(DIALECT.spell(path.stem))))


def _lines(netlist: Netlist, name: str) -> Iterator[str]:
    ports = {*netlist.inputs, *netlist.outputs}
    wires = [target for _, target, _ in netlist.gates if target not in ports]
    spelled = {net: _identifier(net) for net in [*ports, *wires, *(name for name, _, _ in netlist.registers)]}
    stems = Counter(net.partition("[")[0] for net in spelled)
    declarations = {netlist.clock: "input"} if netlist.clock else {}  # for each name in the header
    for direction, names in (("input", netlist.inputs), ("output", netlist.outputs)):
        buses = whole_buses(names, netlist.ascending)
        for stem, run in groupby(names, key=lambda net: net.partition("[")[0]):
            bits = list(run)
            # A vector lists its high bit first. Bits in any other order stay apart, and keep their order.
            is_vector = stem in buses and bits == buses[stem].high_bit_first and len(bits) == stems[stem]
            if is_vector and _identifier(stem) == stem and all(map(_BIT.fullmatch, bits)):
                high, low = (bit[len(stem) + 1 : -1] for bit in (bits[0], bits[-1]))
                declarations[stem] = f"{direction} [{high}:{low}]"
                spelled.update(zip(bits, bits, strict=True))
            else:
                declarations.update((spelled[net], direction) for net in bits)

    yield from (f"//{note}" for note in netlist.notes)
    yield f"module {name} (" + wrapped(list(declarations), ", ", ",\n    ") + ");\n"
    yield from (f"  {kind} {port};\n" for port, kind in declarations.items())
    yield from (f"  reg {spelled[name]} = 1'b{initial};\n" for name, _, initial in netlist.registers)
    if wires:
        yield "  wire " + wrapped([spelled[net] for net in wires], ", ", ";\n  wire ") + ";\n\n"
    for kind, target, operands in netlist.gates:
        pins = ", ".join([spelled[net] for net in operands])
        if kind is Kind.WIRE or kind in CONSTANTS:
            yield f"  assign {spelled[target]} = {pins or CONSTANTS[kind]};\n"
        else:
            yield f"  {kind.value} ({spelled[target]}, {pins});\n"
    for register, following, _ in netlist.registers:
        yield f"  always @(posedge {netlist.clock}) {spelled[register]} <= {spelled[following]};\n"
    yield "endmodule\n"


def _identifier(name: str) -> str:
    is_plain = PLAIN_NAME.fullmatch(name) and name not in KEYWORDS and name not in LATER_KEYWORDS
    return name if is_plain else f"\\{name} "
