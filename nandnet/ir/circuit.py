"""A circuit as its author wrote it: named gates of any kind."""

from __future__ import annotations

import itertools
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from nandnet.base.errors import NandnetError
from nandnet.base.exact import Number, exact_number
from nandnet.base.source import Note, Position
from nandnet.base.text import count
from nandnet.ir.function import BlockPath, BooleanFunction, earlier_signals


class Kind(Enum):
    """The six gates from AND to XNOR take one operand or more. A wide XOR is parity."""

    AND = "and"
    NAND = "nand"
    OR = "or"
    NOR = "nor"
    XOR = "xor"
    XNOR = "xnor"
    NOT = "not"
    WIRE = "wire"  # another name for its one operand
    ZERO = "0"
    ONE = "1"
    MUX = "mux"  # operands (s, a, b) mean s ? a : b
    STEP = "step"  # a perceptron

    # Members are singletons, and Enum's own hash is a slow Python call in every pass over a circuit.
    __hash__ = object.__hash__


WIDE_KINDS = (Kind.AND, Kind.OR, Kind.NAND, Kind.NOR, Kind.XOR, Kind.XNOR)
UNNEGATED = {Kind.NAND: Kind.AND, Kind.NOR: Kind.OR, Kind.XNOR: Kind.XOR}
OPPOSITE = UNNEGATED | {Kind.NOT: Kind.WIRE, Kind.ONE: Kind.ZERO}  # the gate with its output negated
OPPOSITE |= {plain: negated for negated, plain in OPPOSITE.items()}
PIN_COUNTS = dict.fromkeys(Kind, range(1, sys.maxsize)) | {
    **dict.fromkeys((Kind.ZERO, Kind.ONE), range(1)),
    **dict.fromkeys((Kind.NOT, Kind.WIRE), range(1, 2)),
    Kind.MUX: range(3, 4),
    Kind.STEP: range(0),  # its weights say
}


class Perceptron(NamedTuple):
    """The numbers of a STEP gate: one weight for each operand."""

    weights: tuple[Number, ...]
    bias: Number


class Gate(NamedTuple):
    kind: Kind
    operands: tuple[int, ...]
    name: str | None = None
    block: BlockPath = ()
    position: Position | None = None
    perceptron: Perceptron | None = None


class CheckedGates(tuple[Gate, ...]):
    """Gates of which their maker has made sure, as `exact_gate` would. A Circuit does not do so again."""


class Instance(NamedTuple):
    """One use of a block. The gates inside it have `block` paths that start with `path`."""

    path: BlockPath
    block: str


@dataclass(frozen=True, repr=False)
class Circuit(BooleanFunction):
    """Gate k drives signal `len(inputs) + k`. Blocks are already expanded.

    `dont_cares` is empty, or has for each output the signal that is 1 on the rows where that output
    may be anything (None where there are no such rows).
    """

    gates: tuple[Gate, ...]
    dont_cares: tuple[int | None, ...] = ()
    instances: tuple[Instance, ...] = ()
    title: str = field(default="", compare=False)
    state_names: Mapping[str, str] = field(default_factory=dict, compare=False)  # by code, such as "01"
    notes: tuple[Note, ...] = field(default=(), compare=False)
    declares_outputs: bool = field(default=True, compare=False)  # else they are what nothing reads
    format: str = field(default="", compare=False)  # that it was read from
    is_table: bool = field(default=False, compare=False)  # so its gates are the reader's, not the author's
    drawn_at: Mapping[Position, str] = field(default_factory=dict, compare=False)  # such as "(120,40)"

    def __post_init__(self) -> None:
        checked = map(exact_gate, self.gates, itertools.count(len(self.inputs)))
        gates = tuple(self.gates if isinstance(self.gates, CheckedGates) else checked)
        self._settle(len(gates), gates=gates, dont_cares=tuple(self.dont_cares))
        if len(self.dont_cares) not in (0, len(self.outputs)):
            raise NandnetError("there must be a don't-care signal, or None, for each output")
        free = [at for at in self.dont_cares if at is not None]
        earlier_signals(free, len(self.inputs) + len(gates), "a don't-care")

    @cached_property
    def names(self) -> tuple[str | None, ...]:
        return self.inputs + tuple([gate.name for gate in self.gates])

    @property
    def sources(self) -> list[tuple[int, ...]]:
        return [gate.operands for gate in self.gates]

    @cached_property
    def gate_count(self) -> int:
        """The gates that do something: wires and constants do not count."""
        idle = (Kind.WIRE, Kind.ZERO, Kind.ONE)
        return sum(gate.kind not in idle for gate in self.gates)

    @cached_property
    def is_nand_only(self) -> bool:
        """Whether it is written wholly in two-input NANDs and NOTs."""
        return all(
            gate.kind in (Kind.NOT, Kind.WIRE) or (gate.kind is Kind.NAND and len(gate.operands) <= 2)
            for gate in self.gates
        )

    @cached_property
    def is_step_only(self) -> bool:
        """Whether it is written wholly in perceptrons."""
        return all(gate.kind in (Kind.STEP, Kind.WIRE) for gate in self.gates)

    def to_circuit(self) -> Circuit:
        return self

    def __repr__(self) -> str:
        ports = f"{count(len(self.inputs), 'input')}, {count(len(self.outputs), 'output')}"
        return f"<Circuit: {ports}, {count(self.gate_count, 'gate')}>"


def exact_gate(gate: Gate, signal: int) -> Gate:
    """The gate with exact numbers, if it has the pins of its kind and reads only earlier signals."""
    kind, operands, name, _, _, perceptron = gate
    fits = perceptron is None and len(operands) in PIN_COUNTS.get(kind, ())
    if fits and type(operands) is tuple:
        for operand in operands:
            if type(operand) is not int or not 0 <= operand < signal:
                break
        else:
            return gate  # as nearly all are
    who = f"the gate {name or signal}"
    if kind is Kind.STEP and perceptron is not None and len(perceptron[0]) == len(operands):
        perceptron = Perceptron(tuple(map(exact_number, perceptron[0])), exact_number(perceptron[1]))
    elif not fits:
        raise NandnetError(f"{who} has the wrong operands or weights for its kind, {kind}")
    return gate._replace(operands=earlier_signals(operands, signal, who), perceptron=perceptron)
