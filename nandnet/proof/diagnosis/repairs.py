"""The simple changes to a gate, in words and as edits. None is right until it has been proved."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from nandnet.base.exact import Number, format_number, simplest
from nandnet.ir.circuit import WIDE_KINDS, Gate, Kind, Perceptron
from nandnet.proof.diagnosis.places import Place, Places
from nandnet.proof.diagnosis.trial import Edit, Need, Trial
from nandnet.proof.replay import Rows

OPPOSITES = {
    Kind.NOT: (Kind.WIRE, "remove the NOT"),
    Kind.WIRE: (Kind.NOT, "add a NOT"),
    Kind.ZERO: (Kind.ONE, "make it 1"),
    Kind.ONE: (Kind.ZERO, "make it 0"),
}


class Repair(NamedTuple):
    """A range of numbers has an edit for each of its ends."""

    words: str
    edits: list[Edit]


class Repairs:
    """For one place, likeliest first. `need` is None at a place of several gates, which affect each other."""

    def __init__(self, trial: Trial, places: Places, place: Place, need: Need | None) -> None:
        self.trial, self.places, self.place, self.need = trial, places, place, need
        self.gates = [trial.gates[signal] for signal in place]
        self.gate = self.gates[0]

    def __iter__(self) -> Iterator[Repair]:
        if self.gate.perceptron:
            families = [self._numbers(), self._moved_pins(), self._nots()]
        else:
            families = [self._kinds(), self._moved_pins(), self._nots(), self._pin_counts()]
        if self.trial.circuit.is_nand_only:  # then the exercise may allow nothing else
            families.insert(0, families.pop(1))
        return (repair for family in families for repair in family if all(map(self._fits, repair.edits)))

    def _fits(self, edit: Edit) -> bool:
        """At several gates, each failing row must at least change one of them."""
        trial, changes = self.trial, 0
        values = trial.values
        if len(edit) > len(self.place):
            values = [*values, *(trial.value_of(edit[at], values) for at in edit if at not in trial.gates)]
        if self.need:
            return self.need.is_met_by(trial.value_of(edit[self.place[0]], values))
        for signal in self.place:
            changes |= trial.value_of(edit[signal], values) ^ values[signal]
        return not trial.failing & ~changes

    def _each(self, gates: Sequence[Gate], added: Sequence[Gate] = ()) -> Edit:
        return dict(zip(self.place, gates, strict=True)) | dict(enumerate(added, len(self.trial.values)))

    def _with_pins(self, start: int, stop: int, signals: Sequence[int] = ()) -> list[Gate]:
        """The gates with this slice of their pins replaced: by one of the signals each, or by nothing."""
        return [
            gate._replace(operands=(*gate.operands[:start], *signals[at : at + 1], *gate.operands[stop:]))
            for at, gate in enumerate(self.gates)
        ]

    def _pin(self, pin: int) -> str:
        name = self.places.operand_name(self.place, pin)
        return name if self.gate.operands.count(self.gate.operands[pin]) == 1 else f"{name} (pin {pin + 1})"

    def _kinds(self) -> Iterator[Repair]:
        kind = self.gate.kind
        others = [OPPOSITES[kind]] if kind in OPPOSITES else []
        if kind in WIDE_KINDS:
            others = [(other, f"use {other.name} in place of {kind.name}") for other in WIDE_KINDS]
        for other, words in others:
            yield Repair(words, [self._each([gate._replace(kind=other) for gate in self.gates])])

    def _moved_pins(self) -> Iterator[Repair]:
        sources = self.places.readable(self.place)
        for pin in range(len(self.gate.operands)):
            old = self._pin(pin)
            for name, signals in sources:
                edit = self._each(self._with_pins(pin, pin + 1, signals))
                yield Repair(f"read {name} in place of {old}", [edit])

    def _nots(self) -> Iterator[Repair]:
        added = range(len(self.trial.values), len(self.trial.values) + len(self.place))
        yield Repair("add a NOT after it", [self._each([Gate(Kind.NOT, (at,)) for at in added], self.gates)])
        for pin in range(len(self.gate.operands)):
            nots = [Gate(Kind.NOT, (gate.operands[pin],)) for gate in self.gates]
            edit = self._each(self._with_pins(pin, pin + 1, added), nots)
            yield Repair(f"add a NOT to its input {self._pin(pin)}", [edit])

    def _pin_counts(self) -> Iterator[Repair]:
        if self.gate.kind not in WIDE_KINDS:
            return
        for pin in range(len(self.gate.operands)) if self.gate.operands[1:] else ():
            yield Repair(f"remove its input {self._pin(pin)}", [self._each(self._with_pins(pin, pin + 1))])
        for name, signals in self.places.readable(self.place):
            yield Repair(f"give it {name} as another input", [self._each(self._with_pins(0, 0, signals))])

    def _numbers(self) -> Iterator[Repair]:
        """The bias is the weight of a pin that is always 1."""
        assert self.gate.perceptron is not None
        numbers = [self.gate.perceptron.bias, *self.gate.perceptron.weights]
        unit = Fraction(1, math.lcm(*(number.denominator for number in numbers)))  # every sum is a multiple
        huge = sum(max(number, -number) for number in numbers) + 1
        for at, number in enumerate(numbers):
            what = f"the weight of {self._pin(at - 1)}" if at else "the bias"
            change = f"change {what} from {format_number(number)} to"
            turns = self._turning_points(numbers, at)
            if self.need is None:
                for value in [*sorted(turns), max(turns, default=0) + 1]:
                    yield Repair(f"{change} {format_number(value)}", [self._with_number(numbers, at, value)])
                continue
            # On each row the neuron acts as at one end of the range, so to prove both is to prove it all.
            above = max((turn for turn, rows in turns.items() if rows & self.need.ones), default=-huge)
            most = min((turn for turn, rows in turns.items() if rows & self.need.zeros), default=huge)
            limits = [f"above {format_number(above)}"] if above > -huge else []
            limits += [f"at most {format_number(most)}"] if most < huge else []
            if limits and above < most:
                ends = [self._with_number(numbers, at, end) for end in {simplest(above + unit), most}]
                yield Repair(f"{change} any number {' and '.join(limits)}", ends)

    def _turning_points(self, numbers: Sequence[Number], at: int) -> dict[Number, Rows]:
        """Each value that this number must pass for the neuron to fire, with the rows where that is so."""
        pins = [self.trial.every, *(self.trial.values[operand] for operand in self.gate.operands)]
        turns: dict[Number, Rows] = {0: pins[at]}
        for number, pin in ((numbers[other], pins[other]) for other in range(len(pins)) if other != at):
            self.trial.effort.spend(2 * len(turns))
            split: dict[Number, Rows] = defaultdict(int)
            for turn, rows in turns.items():
                split[turn] |= rows & ~pin
                split[turn - number] |= rows & pin
            turns = {turn: rows for turn, rows in split.items() if rows}
        return turns

    def _with_number(self, numbers: Sequence[Number], at: int, value: Number) -> Edit:
        bias, *weights = [value if other == at else number for other, number in enumerate(numbers)]
        return self._each([gate._replace(perceptron=Perceptron(tuple(weights), bias)) for gate in self.gates])
