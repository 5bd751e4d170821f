"""GHDL's raw netlist as plain values, by `grammar/ghdl.lark`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, NamedTuple, cast

from lark import Token, Transformer, UnexpectedInput

from nandnet.base.errors import NandnetError
from nandnet.base.source import Position
from nandnet.readers.parsing import parser


class Wire(NamedTuple):
    number: int
    width: int
    label: str  # the signal or the instance that drives it, or "" where GHDL made that up
    port: str  # the input that it is, or ""


class Cell(NamedTuple):
    kind: str  # such as $and, or the name of an entity
    parameters: Sequence[int]
    operands: Sequence[Wire]
    results: Sequence[Wire] = ()


class Entity(NamedTuple):
    name: str
    inputs: dict[str, int]  # the width of each
    outputs: dict[str, Wire]
    indices: dict[str, range]  # of the top entity's vector ports, from the low bit
    cells: list[Cell]


def parse_netlist(log: str, position: Position) -> list[Entity]:
    text = re.sub(r"(?<=\S)\.[\\%]", ".", log.rpartition("} $top\n")[2])  # the field `\r.\a` is r.a
    try:
        return cast(list[Entity], parser("ghdl", _Builder).parse(text))
    except UnexpectedInput:
        hint = "an input of an instance may be open, or this version of GHDL may be new to nandnet"
        raise NandnetError("the netlist that GHDL made of this cannot be read", position, hint) from None


# A value is a wire and the cells that were written inside it, which are still nested.
Value = tuple[Wire | None, list[Any]]


def _flat(nested: list[Any]) -> list[Cell]:
    cells: list[Cell] = []
    stack: list[Any] = [nested]
    while stack:
        if isinstance(item := stack.pop(), Cell):
            cells.append(item)
        else:
            stack += reversed(item)
    return cells


class _Builder(Transformer[Token, Any]):
    """One method for each rule of the grammar."""

    start = list

    def NET(self, token: Token) -> Value:
        name, _, size = token.rpartition("{n")
        number, width = size.removesuffix("}").split("w")
        label, _, pin = name[1:].rpartition(":") if name[0] == "\\" else ("", "", "")
        is_made_up = label.rpartition(".")[2].isdecimal()
        return Wire(int(number), int(width), "" if is_made_up else label, "" if label else pin), []

    def module(self, children: list[Any]) -> Entity:
        entity = Entity(children[0].partition(" \\")[2], {}, {}, {}, [])
        for part in children[1:]:
            match part:
                case "input", name, width:
                    entity.inputs[name] = width
                case "drives", name, (wire, cells):
                    entity.outputs[name] = wire
                    entity.cells.extend(_flat(cells))
                case _, cells:
                    entity.cells.extend(_flat(cells))
        return entity

    def port(self, children: list[Token]) -> tuple[str, str, int]:
        name, high = re.findall(r"\\(.+?)(?:\[(\?|\d+)(?::0)?\])?;", children[1])[0]
        return children[0], name, 0 if high == "?" else int(high or 0) + 1

    def output(self, children: list[Any]) -> tuple[str, str, Value]:
        return "drives", children[0][1:].removesuffix(" := "), children[1]

    def cell(self, children: list[Any]) -> Value:
        name, parameters, *operands = children
        numbers = [int(number) for number in re.findall(r"(?<![\w$])\d+", parameters or "")]
        cell = Cell(name.rpartition("{")[0].removeprefix("\\"), numbers, [wire for wire, _ in operands])
        return None, [*(inside for _, inside in operands), cell]

    def definition(self, children: list[Any]) -> Value:
        *results, (_, (*inside, cell)) = children
        return results[0][0], [inside, cell._replace(results=[wire for wire, _ in results])]

    def select(self, children: list[Any]) -> Value:
        (result, _), (whole, inside), ends = children
        return result, [inside, Cell("$extract", [int(re.findall(r"\d+", ends)[-1])], [whole], [result])]

    def number(self, children: list[Any]) -> Value:
        (result, _), digits = children
        return result, [Cell("$const_UB32", [int(digits.partition("h")[2], 16)], [], [result])]
