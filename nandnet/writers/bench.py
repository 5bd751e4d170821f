"""ISCAS `.bench`, with ABC's `vdd` and `gnd` for constants."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from nandnet.base.files import write_file
from nandnet.ir.circuit import Kind
from nandnet.ir.function import BooleanFunction
from nandnet.readers.port_notes import SPELLINGS
from nandnet.writers.netlist import Dialect, Netlist

CONSTANTS = {Kind.ZERO: "gnd", Kind.ONE: "vdd"}
DIALECT = Dialect(SPELLINGS["bench"], {Kind.XOR: 2})


def write(function: BooleanFunction, path: Path) -> None:
    write_file(path, _lines(Netlist(function, DIALECT)))


def _lines(netlist: Netlist) -> Iterator[str]:
    yield from (f"#{note}" for note in netlist.notes)
    yield from (f"INPUT({name})\n" for name in netlist.inputs)
    yield from (f"OUTPUT({name})\n" for name in netlist.outputs)
    yield "\n"
    netlist.start_from_zero()
    yield from (f"{name} = DFF({following})\n" for name, following, _ in netlist.registers)
    words = {kind: kind.name for kind in Kind} | {Kind.WIRE: "BUFF"}
    for kind, target, operands in netlist.gates:
        gate = f"{words[kind]}({', '.join(operands)})" if operands else CONSTANTS[kind]
        yield f"{target} = {gate}\n"
