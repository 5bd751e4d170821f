"""AIGER and-inverter graphs: binary for `.aig`, and ASCII for `.aag`. Each two-input NAND is one AND."""

from __future__ import annotations

from pathlib import Path

from nandnet.base.files import write_file
from nandnet.bits.program import FALSE, literal_of, negated_if
from nandnet.ir.circuit import Kind
from nandnet.ir.function import BooleanFunction
from nandnet.readers.port_notes import SPELLINGS
from nandnet.writers.netlist import Dialect, Netlist

And = tuple[int, int, int]  # its own literal, then those of its operands, the larger first

DIALECT = Dialect(SPELLINGS["aiger"], {Kind.AND: 2, Kind.OR: 2, Kind.XOR: 2})
NEGATED = (Kind.NAND, Kind.OR, Kind.XNOR, Kind.NOT, Kind.ONE)  # OR is a negated AND of negations


def write(function: BooleanFunction, path: Path) -> None:
    netlist = Netlist(function, DIALECT)
    ands, outputs = _ands_only(netlist)
    inputs = len(netlist.inputs)
    is_ascii = path.suffix.lower() == ".aag"
    header = f"{'aag' if is_ascii else 'aig'} {inputs + len(ands)} {inputs} 0 {len(outputs)} {len(ands)}\n"
    ports = [*map(literal_of, range(1, inputs + 1)), *outputs] if is_ascii else outputs
    port_lines = "".join(f"{literal}\n" for literal in ports)
    gates = "".join(f"{own} {a} {b}\n" for own, a, b in ands).encode() if is_ascii else _deltas(ands)
    symbols = [
        f"{letter}{index} {name}\n"
        for letter, names in (("i", netlist.inputs), ("o", netlist.outputs))
        for index, name in enumerate(names)
    ]
    comment = ["c\n", *netlist.notes] if netlist.notes else []
    write_file(path, (header + port_lines).encode() + gates + "".join(symbols + comment).encode())


def _ands_only(netlist: Netlist) -> tuple[list[And], list[int]]:
    """The AND gates, and the literals of the outputs."""
    ands: list[And] = []
    literals = {name: literal_of(variable) for variable, name in enumerate(netlist.inputs, 1)}

    def and_(a: int, b: int) -> int:
        if a == b:
            return a
        own = literal_of(len(netlist.inputs) + len(ands) + 1)
        ands.append((own, a, b) if a > b else (own, b, a))
        return own

    for kind, target, operands in netlist.gates:
        a, b = (literals[operands[0]], literals[operands[-1]]) if operands else (FALSE, FALSE)
        if kind in (Kind.XOR, Kind.XNOR):
            literal = and_(and_(a, b) ^ 1, and_(a ^ 1, b ^ 1) ^ 1)
        else:
            literal = and_(a ^ 1, b ^ 1) if kind in (Kind.OR, Kind.NOR) else and_(a, b)
        literals[target] = negated_if(literal, kind in NEGATED)
    return ands, [literals[name] for name in netlist.outputs]


def _deltas(ands: list[And]) -> bytes:
    """Two differences for each gate, at seven bits a byte, low group first."""
    data = bytearray()
    for own, a, b in ands:
        for delta in (own - a, a - b):
            while delta > 0x7F:
                data.append(delta & 0x7F | 0x80)  # the top bit says that more follow
                delta >>= 7
            data.append(delta)
    return bytes(data)
