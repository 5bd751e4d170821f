"""AIGER and-inverter graphs: binary for `.aig`, and ASCII for `.aag`."""

from __future__ import annotations

from pathlib import Path

from nandnet.bitprogram import AND, BitProgram
from nandnet.files import write_file
from nandnet.function import BooleanFunction
from nandnet.simulation.encode import to_program
from nandnet.text import printable

And = tuple[int, int, int]  # its own literal, then those of its operands, the larger first


def write(function: BooleanFunction, path: Path) -> None:
    ands, outputs = _ands_only(to_program(function))
    inputs = len(function.inputs)
    is_ascii = path.suffix.lower() == ".aag"
    header = f"{'aag' if is_ascii else 'aig'} {inputs + len(ands)} {inputs} 0 {len(outputs)} {len(ands)}\n"
    ports = [*range(2, 2 * inputs + 2, 2), *outputs] if is_ascii else outputs
    port_lines = "".join(f"{literal}\n" for literal in ports)
    gates = "".join(f"{own} {a} {b}\n" for own, a, b in ands).encode() if is_ascii else _deltas(ands)
    symbols = "".join(
        f"{letter}{index} {printable(name)}\n"
        for letter, names in (("i", function.inputs), ("o", function.outputs))
        for index, name in enumerate(names)
        if name.strip()
    )
    write_file(path, (header + port_lines).encode() + gates + symbols.encode())


def _ands_only(program: BitProgram) -> tuple[list[And], list[int]]:
    """The operations, with three ANDs for each XOR, and the outputs. Literals are numbered as AIGER's are."""
    ands: list[And] = []
    first = 2 * program.input_count + 2
    literals = list(range(0, first, 2))

    def and_(a: int, b: int) -> int:
        own = first + 2 * len(ands)
        ands.append((own, a, b) if a > b else (own, b, a))
        return own

    for kind, a, b in program.operations:
        x, y = literals[a >> 1] ^ a & 1, literals[b >> 1] ^ b & 1
        literals.append(and_(x, y) if kind == AND else and_(and_(x, y) ^ 1, and_(x ^ 1, y ^ 1) ^ 1))
    return ands, [literals[literal >> 1] ^ literal & 1 for literal in program.outputs]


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
