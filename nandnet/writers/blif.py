"""BLIF, with one cover for each gate."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from nandnet.base.files import write_file
from nandnet.ir.circuit import Kind
from nandnet.ir.function import BooleanFunction
from nandnet.readers.port_notes import SPELLINGS
from nandnet.writers.netlist import Dialect, Netlist, wrapped

# The symbol of every input in the gate's one row, and that row's output.
ONE_ROW = {Kind.AND: "11", Kind.NAND: "10", Kind.OR: "00", Kind.NOR: "01", Kind.WIRE: "11", Kind.NOT: "01"}
OTHER_ROWS = {Kind.XOR: "01 1\n10 1\n", Kind.XNOR: "00 1\n11 1\n", Kind.ONE: "1\n", Kind.ZERO: ""}
WIDEST_IN_YOSYS = 12
DIALECT = Dialect(SPELLINGS["blif"], {Kind.AND: WIDEST_IN_YOSYS, Kind.OR: WIDEST_IN_YOSYS, Kind.XOR: 2})


def write(function: BooleanFunction, path: Path) -> None:
    write_file(path, _lines(Netlist(function, DIALECT), DIALECT.spell(path.stem)))


def _lines(netlist: Netlist, name: str) -> Iterator[str]:
    yield from (f"#{note}" for note in netlist.notes)
    yield f".model {name}\n"
    for command, ports in ((".inputs", netlist.inputs), (".outputs", netlist.outputs)):
        if ports:
            yield f"{command} " + wrapped(ports, " ", " \\\n  ") + "\n"
    yield from (f".latch {following} {name} {initial}\n" for name, following, initial in netlist.registers)
    for kind, target, operands in netlist.gates:
        yield f".names {' '.join([*operands, target])}\n{_rows(kind, len(operands))}"
    yield ".end\n"


@cache
def _rows(kind: Kind, pins: int) -> str:
    if kind in OTHER_ROWS:
        return OTHER_ROWS[kind]
    symbol, value = tuple(ONE_ROW[kind])
    return f"{symbol * pins} {value}\n"
