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
    ands, literals = _ands_only(netlist)
    inputs, registers = len(netlist.inputs), [name for name, _, _ in netlist.registers]
    is_ascii = path.suffix.lower() == ".aag"
    sizes = inputs + len(registers) + len(ands), inputs, len(registers), len(netlist.outputs), len(ands)
    lines: list[list[object]] = [["aag" if is_ascii else "aig", *sizes]]
    lines += [[literals[name]] for name in netlist.inputs if is_ascii]
    for name, following, initial in netlist.registers:
        own = [literals[name]] if is_ascii else []
        lines.append([*own, literals[following], *([1] if initial else [])])
    lines += [[literals[name]] for name in netlist.outputs]
    head = "".join(" ".join(map(str, line)) + "\n" for line in lines)
    gates = "".join(f"{own} {a} {b}\n" for own, a, b in ands).encode() if is_ascii else _deltas(ands)
    symbols = [
        f"{letter}{index} {name}\n"
        for letter, names in (("i", netlist.inputs), ("l", registers), ("o", netlist.outputs))
        for index, name in enumerate(names)
    ]
    comment = ["c\n", *netlist.notes] if netlist.notes else []
    write_file(path, head.encode() + gates + "".join(symbols + comment).encode())


def _ands_only(netlist: Netlist) -> tuple[list[And], dict[str, int]]:
    """The AND gates, and the literal of each net."""
    ands: list[And] = []
    leaves = [*netlist.inputs, *(name for name, _, _ in netlist.registers)]
    literals = {name: literal_of(variable) for variable, name in enumerate(leaves, 1)}

    def and_(a: int, b: int) -> int:
        if a == b:
            return a
        own = literal_of(len(leaves) + len(ands) + 1)
        ands.append((own, a, b) if a > b else (own, b, a))
        return own

    for kind, target, operands in netlist.gates:
        a, b = (literals[operands[0]], literals[operands[-1]]) if operands else (FALSE, FALSE)
        if kind in (Kind.XOR, Kind.XNOR):
            literal = and_(and_(a, b) ^ 1, and_(a ^ 1, b ^ 1) ^ 1)
        else:
            literal = and_(a ^ 1, b ^ 1) if kind in (Kind.OR, Kind.NOR) else and_(a, b)
        literals[target] = negated_if(literal, kind in NEGATED)
    return ands, literals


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
