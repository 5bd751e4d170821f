"""Which port of the candidate stands for which port of the reference.

Names that match always bind. Order settles only what names leave open, and only on request.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from nandnet.base.errors import NandnetError
from nandnet.base.text import count, list_names
from nandnet.ir.circuit import Circuit
from nandnet.ir.function import BooleanFunction
from nandnet.ir.model import Model
from nandnet.ir.ports import whole_buses

BY_POSITION = "rename the ports, or pair them in order with --by-position (by_position=True in Python)"


Value = TypeVar("Value")
Aliases = Mapping[str, str]  # from a candidate's name for a port or a bus, to the reference's


class PortsDiffer(NandnetError):
    """Names leave some ports without a partner."""


class NamedPorts(NamedTuple):
    """What names alone settle, from the reference's names."""

    inputs: dict[str, str]  # to the candidate's
    outputs: dict[str, int]  # to the candidate's signals
    spare_outputs: dict[str, int]  # the candidate's others, with their signals


class Pairing(NamedTuple):
    inputs: tuple[str, ...]  # of both sides together
    reference_inputs: list[int]  # where each of that side's inputs stands in `inputs`
    candidate_inputs: list[int]
    candidate_signals: list[int]  # one for each output of the reference
    candidate_outputs: list[int | None]  # the same as output numbers, or None for an internal signal
    notes: tuple[str, ...] = ()


def pair_as_they_stand(reference: BooleanFunction, candidate: BooleanFunction) -> Pairing:
    """For a candidate that was made from the reference, and so has its ports in its order."""
    order = list(range(len(reference.inputs)))
    outputs: list[int | None] = list(range(len(candidate.outputs)))
    return Pairing(reference.inputs, order, order, list(candidate.output_signals), outputs)


def pair_ports(
    reference: BooleanFunction,
    candidate: BooleanFunction,
    by_position: bool = False,
    forgiving: bool = False,
    aliases: Aliases | None = None,
) -> Pairing:
    """Marking is `forgiving`: `Cin` matches `cin`, and a gate that is left dangling is no output."""
    if any(isinstance(side, Model) and not side.has_port_names for side in (reference, candidate)):
        return _pair_in_order(reference, candidate)
    key = _key_for(reference, candidate) if forgiving else str
    matcher = _Matcher(reference, candidate, by_position, key, aliases or {}, forgiving)
    inputs, ours, theirs = matcher.inputs()
    signals, outputs = matcher.outputs()
    return Pairing(inputs, ours, theirs, signals, outputs, tuple(matcher.notes))


def named_ports(reference: BooleanFunction, candidate: BooleanFunction, aliases: Aliases) -> NamedPorts:
    return _Matcher(reference, candidate, False, _key_for(reference, candidate), aliases).named()


def declares_outputs(side: BooleanFunction) -> bool:
    return not isinstance(side, Circuit) or side.declares_outputs


def _key_for(*sides: BooleanFunction) -> Callable[[str], str]:
    """Case is ignored, unless two ports on one side differ only by it."""
    names = [{*side.outer_inputs, *side.outer_outputs} for side in sides]
    return str.casefold if all(len(set(map(str.casefold, ports))) == len(ports) for ports in names) else str


def _pair_in_order(reference: BooleanFunction, candidate: BooleanFunction) -> Pairing:
    sides = [(side.outer_inputs, side.outer_outputs) for side in (reference, candidate)]
    ours, theirs = (f"{count(len(i), 'input')} and {count(len(o), 'output')}" for i, o in sides)
    if ours != theirs:
        raise NandnetError(
            f"cannot pair by position: the reference has {ours}, and the candidate has {theirs}"
        )
    (inputs, outputs), order = sides[0], [*range(len(sides[0][0]))]
    note = (
        f"the weights name no ports, so they pair by position: {list_names(inputs)} -> {list_names(outputs)}"
    )
    signals = [*candidate.output_signals[: len(outputs)]]
    return Pairing(inputs, order, order, signals, [*range(len(outputs))], (note,))


@dataclass
class _Matcher:
    """A *match* maps some of the reference's names to the candidate's. Names with one `key` are the same."""

    reference: BooleanFunction
    candidate: BooleanFunction
    by_position: bool
    key: Callable[[str], str]
    aliases: Aliases
    allows_dangling: bool = False
    notes: list[str] = field(default_factory=list)

    def named(self) -> NamedPorts:
        ours, theirs = self.reference.outer_outputs, self.candidate.outer_outputs
        match, inner = self._named_outputs(ours, theirs)
        signal_of = dict(zip(theirs, self.candidate.output_signals, strict=False))
        return NamedPorts(
            self._by_name(self.reference.outer_inputs, self.candidate.outer_inputs),
            {name: signal_of[other] for name, other in match.items()} | inner,
            {name: signal_of[name] for name in _without(theirs, match.values())},
        )

    def inputs(self) -> tuple[tuple[str, ...], list[int], list[int]]:
        ours, theirs = self.reference.outer_inputs, self.candidate.outer_inputs
        match = self._by_name(ours, theirs)
        if self.by_position:
            match = self._rest_in_order("input", ours, theirs, match)
        only_ours, only_theirs = _without(ours, match), _without(theirs, match.values())
        if only_ours and only_theirs:
            raise _mismatch("inputs", only_ours, only_theirs)
        if only_ours or only_theirs:
            side = "reference" if only_ours else "candidate"
            self.notes.append(f"only the {side} has these inputs: {list_names(only_ours + only_theirs)}")
        if only_theirs:
            place = {name: index for index, name in enumerate(theirs)}
            return theirs, [place[match[name]] for name in ours], [*range(len(theirs))]
        place = {match[name]: index for index, name in enumerate(ours) if name in match}
        return ours, [*range(len(ours))], [place[name] for name in theirs]

    def outputs(self) -> tuple[list[int], list[int | None]]:
        ours, theirs = _distinct(self.reference.outer_outputs), _distinct(self.candidate.outer_outputs)
        match, inner = self._named_outputs(ours, theirs)
        if self.by_position and len(match) + len(inner) < len(ours):
            match = self._rest_in_order("output", _without(ours, inner), theirs, match)
        # An output that is listed again needs no partner of its own.
        for name, first in zip(ours, self.reference.outer_outputs, strict=True):
            if name not in match and first in match:
                match[name] = match[first]
        repeats = _without(theirs, self.candidate.outer_outputs)
        only_ours, only_theirs = _without(ours, match | inner), _without(theirs, [*match.values(), *repeats])
        # Whatever reads an internal signal may be an output that the reference lacks.
        may_have_more = inner or (self.allows_dangling and not declares_outputs(self.candidate))
        if only_ours or (only_theirs and not may_have_more):
            raise _mismatch("outputs", only_ours, only_theirs)
        if inner:
            self.notes.append(f"compared with the candidate's internal signals: {list_names(inner)}")
        if only_theirs:
            self.notes.append(f"not compared, since the reference lacks them: {list_names(only_theirs)}")
        number_of = {name: number for number, name in enumerate(theirs)}
        numbers = [None if name in inner else number_of[match[name]] for name in ours]
        signal_of = dict(zip(theirs, self.candidate.output_signals, strict=False))
        return [inner[name] if name in inner else signal_of[match[name]] for name in ours], numbers

    def _named_outputs(
        self, ours: Sequence[str], theirs: Sequence[str]
    ) -> tuple[dict[str, str], dict[str, int]]:
        """The match with the candidate's outputs, and the internal signals that stand in for others."""
        match = self._by_name(ours, theirs)
        inner = self._stand_ins(self.candidate, _without(ours, match))
        is_lone_pair = len(ours) == len(theirs) == 1 and not match and not inner
        if is_lone_pair and not self._stand_ins(self.reference, theirs):
            match = {ours[0]: theirs[0]}
        return match, inner

    def _keyed(self, theirs: Mapping[str, Value], ours: Collection[str]) -> dict[str, Value]:
        """By key. An alias counts only where the name itself matches nothing, and never displaces one."""
        alias_of = {self.key(other): self.key(name) for other, name in self.aliases.items()}
        keyed = {self.key(name): value for name, value in theirs.items()}
        unmatched = _without([*keyed], [*map(self.key, ours)])
        return {alias_of[key]: keyed[key] for key in unmatched if key in alias_of} | keyed

    def _by_name(self, ours: Sequence[str], theirs: Sequence[str]) -> dict[str, str]:
        """Buses of one name and width join from the high bit down, as they would in a testbench."""
        their_name = self._keyed({name: name for name in theirs}, ours)
        match = {name: their_name[self.key(name)] for name in ours if self.key(name) in their_name}
        our_buses = whole_buses(ours, self.reference.ascending)
        their_bus = self._keyed(whole_buses(theirs, self.candidate.ascending), our_buses)
        for name, bus in our_buses.items():
            other = their_bus.get(self.key(name))
            if other is None or len(other.places) != len(bus.places):
                continue
            as_numbers = dict(zip(bus.high_bit_first, other.high_bit_first, strict=True))
            # A file that lists a[0] first may be from Verilog's [0:3], in a format that cannot say so.
            if as_numbers.items() <= match.items() or [*map(match.get, bus.places)] == [*other.places]:
                continue
            match |= as_numbers
            high = bus.high_bit_first[0]
            self.notes.append(f"{name} is compared as a number: the candidate's {match[high]} is {high}")
        return match

    def _stand_ins(self, side: BooleanFunction, wanted: Sequence[str]) -> dict[str, int]:
        """The signals of those names, where the author defined them and did not say which are outputs."""
        if not wanted or declares_outputs(side):
            return {}
        first = len(side.outer_inputs)
        named = [(name, signal) for signal, name in enumerate(side.names[first:], first) if name]
        signal_of = self._keyed(dict(named), self.reference.outputs) | dict(named)
        found = ((name, signal_of.get(name, signal_of.get(self.key(name)))) for name in wanted)
        return {name: signal for name, signal in found if signal is not None}

    def _rest_in_order(
        self, role: str, ours: Sequence[str], theirs: Sequence[str], match: Mapping[str, str]
    ) -> dict[str, str]:
        """x0, x1, x2 and x1, x2, x3 are one series under two numberings: what they share is no match."""
        rest = _without(ours, match), _without(theirs, match.values())
        renumbered = set.intersection(*({_series(self.key(name)) for name in names} for names in rest))
        match = {name: other for name, other in match.items() if _series(self.key(name)) not in renumbered}
        rest = _without(ours, match), _without(theirs, match.values())
        if len(rest[0]) != len(rest[1]):
            raise NandnetError(
                f"cannot pair by position: the reference has {count(len(ours), role)} ({list_names(ours)}), "
                f"and the candidate has {len(theirs)} ({list_names(theirs)})"
            )
        match |= zip(*rest, strict=True)
        if [match[name] for name in ours] != [*theirs]:
            self.notes.append(f"{role}s whose names match are paired by name, and only the rest in order")
        return match


def _distinct(outputs: Sequence[str]) -> list[str]:
    """A netlist may list one output several times."""
    first = {name: place for place, name in reversed([*enumerate(outputs)])}
    return [name if first[name] == at else f"{name} (output {at + 1})" for at, name in enumerate(outputs)]


def is_renumbered(match: Collection[str], ours: Collection[str], theirs: Collection[str]) -> bool:
    """Whether a matched name is of a series that both sides have more of, as with x0, x1 and x1, x2."""
    return bool(
        set.intersection(*({_series(name.casefold()) for name in each} for each in (match, ours, theirs)))
    )


def _series(name: str) -> str:
    return re.sub(r"[0-9]+", "0", name)


def _without(names: Sequence[str], others: Collection[str]) -> list[str]:
    present = set(others)
    return [name for name in names if name not in present]


def _mismatch(role: str, only_reference: list[str], only_candidate: list[str]) -> PortsDiffer:
    sides = (("reference", only_reference), ("candidate", only_candidate))
    parts = [f"only the {side} has {list_names(names)}" for side, names in sides if names]
    return PortsDiffer(f"the {role} do not match: {'; '.join(parts)}", hint=BY_POSITION)
