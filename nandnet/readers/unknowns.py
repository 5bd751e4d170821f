"""Values that are neither 0 nor 1: an x, a z, or what a latch holds.

Each is built as 0, and then followed through the gates as a simulator follows an x. Where an x reaches
an output or a register, that is a don't-care. The others are accepted only on proof that they reach none.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from nandnet.base.errors import NandnetError
from nandnet.base.source import Position
from nandnet.base.text import assignments
from nandnet.bits.program import BitBuilder, BitProgram
from nandnet.ir.circuit import Circuit, Gate, Kind
from nandnet.ir.module import Module, Net

TWO_VALUES = "in a network every signal has one driver, and is 0 or 1"
MAX_SHOWN_INPUTS = 16
MAX_STEPS = 20e6  # about twenty seconds


class Flaw(NamedTuple):
    """Why an unknown must not be seen. The message goes on to say what it reaches."""

    subject: str
    hint: str


FLOATING = Flaw("z is a tri-state value, and it", TWO_VALUES)


def latch(name: str) -> Flaw:
    hint = "assign the signal on every path, with an else or a default, or store it at a clock edge"
    return Flaw(f"{name} is a latch: the value that it holds", hint)


class Unknowns:
    def __init__(self) -> None:
        self._flaws: dict[str, Flaw | None] = {}  # by the name of each unknown; an x has none

    def add(self, module: Module, position: Position, flaw: Flaw | None = None) -> Net:
        name = f"unknown {len(self._flaws) + 1}"  # no signal's name has a blank
        self._flaws[name] = flaw
        return module.add_gate(Kind.ZERO, (), position, name)

    def settle(self, circuit: Circuit) -> Circuit:
        """The circuit with its don't-cares, unless a flaw reaches an output."""
        if not self._flaws:
            return circuit
        names = (gate.name and gate.name.rpartition(".")[2] for gate in circuit.gates)
        unknown = {at: self._flaws[name] for at, name in enumerate(names) if name in self._flaws}
        gates = [gate._replace(name=None) if at in unknown else gate for at, gate in enumerate(circuit.gates)]
        circuit = replace(circuit, gates=tuple(gates))
        if flaws := {at: flaw for at, flaw in unknown.items() if flaw}:
            _refuse_flaws(circuit, flaws)
        if len(flaws) == len(unknown):
            return circuit
        marked = _with_dont_cares(circuit, unknown)
        return circuit if _unknown_row(marked)[0] else marked


def _refuse_flaws(circuit: Circuit, flaws: dict[int, Flaw]) -> None:
    is_harmless, row = _unknown_row(_with_dont_cares(circuit, flaws))
    if is_harmless:
        return
    places = list(flaws)
    blamed, effect = places[0], "may reach an output"
    if row is not None:

        def reached(last: int) -> list[int]:
            return _dont_care_program(_with_dont_cares(circuit, set(places[: last + 1]))).run(row)

        last = bisect_left(range(len(places)), True, key=lambda last: any(reached(last)))
        sinks = [f"the output {name}" for name in circuit.outer_outputs]
        sinks += [f"the register {name}" for name in circuit.state]
        blamed, effect = places[last], f"reaches {sinks[reached(last).index(1)]}"
        if 0 < len(row) <= MAX_SHOWN_INPUTS:
            effect += f" when {assignments(dict(zip(circuit.inputs, row, strict=True)))}"
    subject, hint = flaws[blamed]
    raise NandnetError(f"{subject} {effect}", circuit.gates[blamed].position, hint)


def _with_dont_cares(circuit: Circuit, unknown: Collection[int]) -> Circuit:
    """Beside each gate that these gates can reach, add one that is 1 on the rows where its value is x."""
    first, gates = len(circuit.inputs), list(circuit.gates)
    is_x: dict[int, int] = {}

    def add(kind: Kind, *operands: int | None) -> int:
        kept = [pin for pin in operands if pin is not None or kind is Kind.MUX]
        pins = tuple([zero if pin is None else pin for pin in kept])
        if len(pins) == 1 and kind in (Kind.AND, Kind.OR):
            return pins[0]
        gates.append(Gate(kind, pins))
        return first + len(gates) - 1

    zero, one = add(Kind.ZERO), add(Kind.ONE)
    for at, (kind, pins, *_) in enumerate(circuit.gates):
        marks = [is_x.get(pin) for pin in pins]
        if at in unknown:
            is_x[first + at] = one
        elif all(mark is None for mark in marks):
            continue
        elif kind is Kind.MUX:
            mark = add(Kind.MUX, pins[0], *marks[1:])
            if marks[0] is not None:  # an unknown choice between equal values is known
                mark = add(Kind.MUX, marks[0], add(Kind.OR, add(Kind.XOR, *pins[1:]), *marks[1:]), mark)
            is_x[first + at] = mark
        elif kind in (Kind.AND, Kind.NAND, Kind.OR, Kind.NOR):  # a known operand may decide it alone
            idle = [pin if kind in (Kind.AND, Kind.NAND) else add(Kind.NOT, pin) for pin in pins]
            undecided = [add(Kind.OR, *pair) for pair in zip(idle, marks, strict=True)]
            is_x[first + at] = add(Kind.AND, add(Kind.OR, *marks), *undecided)
        else:
            is_x[first + at] = add(Kind.OR, *marks)
    return replace(circuit, gates=tuple(gates), dont_cares=tuple(map(is_x.get, circuit.output_signals)))


def _dont_care_program(circuit: Circuit) -> BitProgram:
    from nandnet.passes.encoding import dont_care_literals, encode

    builder = BitBuilder(len(circuit.inputs))
    return builder.finish(dont_care_literals(circuit, encode(circuit, builder, builder.inputs)))


def _unknown_row(circuit: Circuit) -> tuple[bool, list[int] | None]:
    """Whether it is proved that no row has a don't-care, and a row that has one, if any was found."""
    from nandnet.bits.effort import Effort
    from nandnet.proof.search import search

    finding = search(_dont_care_program(circuit), Effort(MAX_STEPS))
    return not finding.open, finding.row
