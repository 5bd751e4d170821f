"""User-defined primitives: a table with one output."""

from __future__ import annotations

import re

from lark import Token

from nandnet.base.errors import NandnetError
from nandnet.ir.circuit import Kind
from nandnet.ir.module import Module
from nandnet.readers.covers import Covers, cover_of, table_of
from nandnet.readers.parsing import offset_of
from nandnet.readers.unknowns import Unknowns
from nandnet.readers.verilog.scope import Scope

MAX_INPUTS = 16


def add_table(module: Module, scope: Scope, table: Token, unknowns: Unknowns) -> None:
    at, pins = scope.definition.at, module.inputs
    position = at(offset_of(table))
    if scope.registers:
        hint = "a table with state is not read: write a flip-flop as always @(posedge clk) q <= d;"
        raise NandnetError(f"the primitive {module.name} is a flip-flop or a latch", position, hint)
    if len(module.outputs) != 1 or not 0 < len(pins) <= MAX_INPUTS:
        raise NandnetError(f"a table has one output, and from 1 to {MAX_INPUTS} inputs", position)
    cubes: dict[str, list[str]] = {"0": [], "1": [], "x": []}
    for row in re.compile(r"[^\s;][^;]*").finditer(table, len("table"), len(table) - len("endtable")):
        cube, _, value = "".join(row[0].lower().split()).partition(":")
        if len(cube) != len(pins) or cube.strip("01?bx") or value not in cubes:
            hint = "a row has 0, 1 or ? for each input, then a colon, the output and a semicolon"
            raise NandnetError("this row does not fit the table", at(offset_of(table) + row.start()), hint)
        if "x" not in cube:  # no input is ever x
            cubes[value].append(cube.replace("?", "-").replace("b", "-"))
    on, off = table_of(cubes["1"]), table_of(cubes["0"])
    if on & off:
        raise NandnetError("the table gives both 0 and 1 for the same inputs", position)

    covers, output = Covers(module), module.outputs[0][1]
    if (on | off).bit_count() == 2 ** len(pins):
        covers.add(pins, cover_of(cubes["1"]), position, output)
        return
    is_on, is_off = module.unnamed(), module.unnamed()
    covers.add(pins, cover_of(cubes["1"]), position, is_on)
    covers.add(pins, cover_of(cubes["0"]), position, is_off)
    unknown = unknowns.add(module, position)
    is_listed = module.add_gate(Kind.OR, (is_on, is_off), position)
    module.add_gate(Kind.MUX, (is_listed, is_on, unknown), position, output)
