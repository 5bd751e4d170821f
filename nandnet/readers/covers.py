"""Sums of products as gates, for PLA, BLIF, minterm lists, small tables and Verilog's primitives.

A cube is a string with a `0`, `1` or `-` for each pin. A table is an int whose bit k is the value on
row k, where the first pin is the low bit of k.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nandnet.base.source import Position
from nandnet.bits.tables import full_table
from nandnet.ir.circuit import OPPOSITE, Kind
from nandnet.ir.module import Module, Net

MAX_TABLE_PINS = 8  # a wider cover is recognised as one gate by its shape alone
_AND, _NOT = Kind.AND, Kind.NOT  # before Python 3.12, looking a member up is slow


def table_of(cubes: Sequence[str]) -> int:
    """The rows that any of the cubes covers."""
    table = 0
    for cube in cubes:
        rows = 1
        for pin, symbol in enumerate(cube):
            if symbol != "0":
                rows = rows << 2**pin | (rows if symbol == "-" else 0)  # with this pin 1, or either
        table |= rows
    return table


def as_matrix(cubes: Sequence[str], width: int) -> NDArray[np.uint8]:
    """A row of character codes for each cube."""
    return np.frombuffer("".join(cubes).encode(), np.uint8).reshape(len(cubes), width)


@cache
def gates_by_table(pins: int) -> dict[int, Kind]:
    """The tables of the gates that read all of one or more pins."""
    ones = full_table(pins)
    parity = sum(1 << row for row in range(2**pins) if row.bit_count() % 2)
    kinds = {1 << 2**pins - 1: Kind.AND, ones - 1: Kind.OR, parity: Kind.XOR if pins > 1 else Kind.WIRE}
    return kinds | {ones ^ table: OPPOSITE[kind] for table, kind in kinds.items()}


def _one_gate(cubes: Sequence[str]) -> Kind | None:
    """The gate that the cubes spell, if one does."""
    if not cubes or any(not cube.strip("-") for cube in cubes):
        return Kind.ONE if cubes else Kind.ZERO
    pins = len(cubes[0])
    if pins <= MAX_TABLE_PINS:
        return gates_by_table(pins).get(table_of(cubes))
    for symbol, all_pins, any_pin in (("1", Kind.AND, Kind.OR), ("0", Kind.NOR, Kind.NAND)):
        if [*cubes] == [symbol * pins]:
            return all_pins
        if len({cube.index(symbol) for cube in cubes if cube.strip("-") == symbol}) == pins == len(cubes):
            return any_pin
    return None


class Cover(NamedTuple):
    """A gate that reads the literals of one cube, or else the products of several."""

    kind: Kind
    cubes: Sequence[str]


def cover_of(cubes: Sequence[str], value: bool = True) -> Cover:
    """What has `value` on the rows of the cubes, and its opposite elsewhere."""
    if kind := _one_gate(cubes):
        cubes = [] if kind in (Kind.ZERO, Kind.ONE) else ["1" * len(cubes[0])]
    elif len(cubes) == 1:
        kind = Kind.AND if len(cubes[0].replace("-", "")) > 1 else Kind.WIRE
    else:
        kind = Kind.OR
    return Cover(kind if value else OPPOSITE[kind], cubes)


class Covers:
    """Adds covers to a module. They share one NOT for each net that they negate."""

    def __init__(self, module: Module) -> None:
        self._module = module
        self._negated: dict[Net, Net] = {}

    def add(self, pins: Sequence[Net], cover: Cover, position: Position, target: Net) -> None:
        if len(cubes := cover.cubes) == 1:
            operands = self.literals(pins, cubes[0], position)
        else:
            operands = [self.product(pins, cube, position) for cube in cubes]
        self._module.add_gate(cover.kind, operands, position, target)

    def product(self, pins: Sequence[Net], cube: str, position: Position) -> Net:
        """The net that is 1 on the rows of one cube."""
        return self._all_of(self.literals(pins, cube, position), position)

    def products(
        self, pins: Sequence[Net], cubes: NDArray[np.uint8], positions: Sequence[Position]
    ) -> list[Net]:
        """The `product` of each row of a matrix of cubes, several times faster."""
        is_low, width = cubes == ord("0"), 2 * len(pins)
        choices = [pin for pin in pins for _ in "01"]  # each pin's NOT, once it is needed, and the pin
        chosen = np.stack([is_low, cubes == ord("1")], axis=2).tobytes()
        needs_not: dict[int, list[int]] = {}  # the columns in which a row has the first 0
        for column in np.flatnonzero(is_low.any(axis=0)).tolist():
            needs_not.setdefault(int(is_low[:, column].argmax()), []).append(column)
        nets = []
        for row, position in enumerate(positions):
            for column in needs_not.get(row, ()):
                [choices[2 * column]] = self.literals([pins[column]], "0", position)
            nets.append(self._all_of([*compress(choices, chosen[row * width : (row + 1) * width])], position))
        return nets

    def _all_of(self, literals: Sequence[Net], position: Position) -> Net:
        if len(literals) == 1:
            return literals[0]
        return self._module.add_gate(_AND if literals else Kind.ONE, literals, position)

    def literals(self, pins: Sequence[Net], cube: str, position: Position) -> list[Net]:
        literals = []
        for column, symbol in enumerate(cube):
            if symbol == "1":
                literals.append(pins[column])
            elif symbol == "0":
                if (pin := pins[column]) not in self._negated:
                    self._negated[pin] = self._module.add_gate(_NOT, (pin,), position)
                literals.append(self._negated[pin])
        return literals


def canonical_form(
    module: Module,
    variables: Sequence[str],
    rows: Sequence[int],
    value: bool,
    position: Position,
    target: str | None = None,
) -> Net:
    """A net that has `value` on just these rows: a sum of minterms, or a product of maxterms."""
    inner, outer = (Kind.AND, Kind.OR) if value else (Kind.OR, Kind.AND)
    if not rows or not variables:
        return module.add_gate(Kind.ONE if bool(rows) == value else Kind.ZERO, (), position, target)
    covers = Covers(module)

    def gate(kind: Kind, operands: list[Net], name: str | None) -> Net:
        if len(operands) == 1:
            return operands[0] if name is None else module.add_gate(Kind.WIRE, operands, position, name)
        return module.add_gate(kind, operands, position, name)

    def term(row: int, name: str | None) -> Net:
        plain = row if value else 2 ** len(variables) - 1 - row  # a maxterm negates the row's ones
        return gate(inner, covers.literals(variables, f"{plain:0{len(variables)}b}", position), name)

    if len(rows) == 1:
        return term(rows[0], target)
    return gate(outer, [term(row, None) for row in rows], target)
