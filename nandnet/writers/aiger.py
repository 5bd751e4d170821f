"""AIGER and-inverter graphs: binary for `.aig`, and ASCII for `.aag`. Each two-input NAND is one AND."""

from __future__ import annotations

from pathlib import Path

from nandnet.base.files import write_file
from nandnet.bits.program import FALSE
from nandnet.ir.circuit import Kind
from nandnet.ir.function import BooleanFunction
from nandnet.readers.port_notes import SPELLINGS
from nandnet.writers.netlist import Dialect, Netlist

And = tuple[int, int, int]  # its own literal, then those of its operands, the larger first

DIALECT = Dialect(
    SPELLINGS["aiger"],
    dict.fromkeys((Kind.AND, Kind.OR, Kind.XOR), 2),
    ports_may_share_names=True,
)
NEGATED = (Kind.NAND, Kind.OR, Kind.XNOR, Kind.NOT, Kind.ONE)  # OR is a negated AND of negations


def write(function: BooleanFunction, path: Path) -> None:
    netlist = Netlist(function, DIALECT)
    ands, outputs = _ands_only(netlist)
    inputs = len(netlist.inputs)
    is_ascii = path.suffix.lower() == ".aag"
    header = f"{'aag' if is_ascii else 'aig'} {inputs + len(ands)} {inputs} 0 {len(outputs)} {len(ands)}\n"
    ports = [*range(2, 2 * inputs + 2, 2), *outputs] if is_ascii else outputs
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
    literal_of = {name: 2 * variable for variable, name in enumerate(netlist.inputs, 1)}

    def and_(a: int, b: int) -> int:
        if a == b:
            return a
        own = 2 * (len(netlist.inputs) + len(ands) + 1)
        ands.append((own, a, b) if a > b else (own, b, a))
        return own

    for kind, target, operands in netlist.gates:
        a, b = (literal_of[operands[0]], literal_of[operands[-1]]) if operands else (FALSE, FALSE)
        if kind in (Kind.XOR, Kind.XNOR):
            literal = and_(and_(a, b) ^ 1, and_(a ^ 1, b ^ 1) ^ 1)
        else:
            literal = and_(a ^ 1, b ^ 1) if kind in (Kind.OR, Kind.NOR) else and_(a, b)
        literal_of[target] = literal ^ (kind in NEGATED)
    return ands, [literal_of[name] for name in netlist.outputs]


def _deltas(ands: list[And]) -> bytes:
    """Two differences for each gate, at seven bits a byte, low group first."""
    data = bytearray()
    for own, a, b in ands:
        for delta in (own - a, a - b):
            while delta > 0x7F:
                data.append(delta & 0x7F | 0x80)
                delta >>= 7
            data.append(delta)
    return bytes(data)
