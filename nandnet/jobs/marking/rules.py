"""What an exercise asks for besides the right function."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, Literal, TypedDict

from nandnet.base.errors import NandnetError
from nandnet.base.options import Option
from nandnet.base.text import count, list_names
from nandnet.ir.circuit import Circuit, Kind
from nandnet.ir.network import Network
from nandnet.jobs.marking.gate_level import line_of, why_not_gates
from nandnet.proof.ports import Pairing

RULES = "The exercise's rules"
FREE = (Kind.WIRE, Kind.ZERO, Kind.ONE)
KINDS = {kind.value: kind for kind in Kind if kind not in FREE}
MAX_LISTED = 64


class RuleOptions(TypedDict, total=False):
    only: Annotated[Sequence[str], Option(f"The gates allowed, of: {', '.join(KINDS)}.", "A,B", (), RULES)]
    at_most: Annotated[int | None, Option("The most gates allowed.", "N", None, RULES)]
    smallest: Annotated[
        Literal["sop", "pos"] | None,
        Option("Ask for a smallest sum of products, or product of sums.", heading=RULES),
    ]


def listed(value: str | Sequence[str]) -> list[str]:
    """Python may give `"nand,not"` as the command line does."""
    return [each.strip() for each in (value.split(",") if isinstance(value, str) else value) if each.strip()]


def with_and(names: Iterable[str]) -> str:
    return " and ".join(list_names(names, MAX_LISTED).rsplit(", ", 1))


class Rules:
    def __init__(self, reference: Circuit | Network | None, options: RuleOptions) -> None:
        """Without a reference, only some rows of it are known."""
        self._only = [name.lower() for name in listed(options["only"] or ())]
        self._at_most, self._form = options["at_most"], options["smallest"]
        if unknown := [name for name in self._only if name not in KINDS]:
            raise NandnetError(f"there is no gate {unknown[0]}", hint=f"--only takes {', '.join(KINDS)}")
        if (self._at_most or 0) < 0:
            raise NandnetError(f"--at-most must be 0 or more, not {self._at_most}")
        self._smallest = _smallest_sizes(reference, self._form == "pos") if self._form else []

    def broken_by(self, answer: Circuit | Network, pairing: Pairing | None) -> list[str]:
        if not self._only and self._at_most is None and not self._form:
            return []
        circuit = answer.to_circuit()
        if reason := why_not_gates(circuit):
            return [f"the exercise asks for gates, and {reason}"]
        return [*self._gate_faults(circuit), *(self._form_faults(circuit, pairing) if pairing else ())]

    def _gate_faults(self, circuit: Circuit) -> Iterator[str]:
        allowed = {*FREE, *map(KINDS.get, self._only)}
        if self._only and (others := [gate for gate in circuit.gates if gate.kind not in allowed]):
            kinds = Counter(gate.kind.name for gate in others)
            used = with_and(f"{number} {name}" for name, number in kinds.items())
            where = f" (see {line_of(others[0].position)})" if others[0].position else ""
            yield f"only {with_and(map(str.upper, self._only))} may be used, and it has {used}{where}"
        if self._at_most is not None and circuit.gate_count > self._at_most:
            yield f"at most {count(self._at_most, 'gate')} may be used, and it has {circuit.gate_count:,}"

    def _form_faults(self, circuit: Circuit, pairing: Pairing) -> Iterator[str]:
        is_pos = self._form == "pos"
        form = "product of sums" if is_pos else "sum of products"
        for (name, least), signal in zip(self._smallest, pairing.candidate_signals, strict=False):
            size = _two_level_size(circuit, signal, is_pos)
            if size is None:
                yield f"{name} is not written as a {form}"
            elif size > least:
                yield f"{name} has {_size(*size)}, and a smallest {form} has {_size(*least)}"


def _size(terms: int, literals: int) -> str:
    return f"{count(terms, 'term')} with {count(literals, 'literal')}"


def _smallest_sizes(reference: Circuit | Network | None, pos: bool) -> list[tuple[str, tuple[int, int]]]:
    """The terms and literals of each output."""
    from nandnet.jobs.simplification import simplify
    from nandnet.synthesis.two_level import MAX_EXACT_INPUTS

    if reference is None or reference.initial:
        raise NandnetError("--smallest needs a reference that gives every row, and has no registers")
    covers = simplify(reference, pos=pos).covers
    if not all(cover.is_smallest for cover in covers.values()):
        raise NandnetError(f"--smallest needs outputs that depend on at most {MAX_EXACT_INPUTS} inputs")
    return [(name, (len(covers[name].terms), covers[name].literal_count)) for name in reference.outputs]


def _two_level_size(circuit: Circuit, signal: int, pos: bool) -> tuple[int, int] | None:
    """The terms and literals of a signal as it is written, or None if it has another form."""
    inner, outer = (Kind.OR, Kind.AND) if pos else (Kind.AND, Kind.OR)
    first = len(circuit.inputs)
    # For each signal: its literals if it is one term, and its terms and literals if it has the form at all.
    as_term: list[int | None] = [1] * first
    as_whole: list[tuple[int, int] | None] = [(1, 1)] * first
    for gate in circuit.gates[: max(0, signal + 1 - first)]:
        terms = [literals for at in gate.operands if (literals := as_term[at]) is not None]
        wholes = [size for at in gate.operands if (size := as_whole[at]) is not None]
        term, whole = None, None
        if gate.kind in (Kind.ZERO, Kind.ONE):
            whole = (1, 0) if (gate.kind is Kind.ONE) != pos else (0, 0)
        elif gate.kind in (inner, Kind.WIRE) and len(terms) == len(gate.operands):
            term = sum(terms)
        elif gate.kind is Kind.NOT and terms == [1]:
            term = 1
        elif gate.kind in (outer, Kind.WIRE) and len(wholes) == len(gate.operands):
            whole = sum(size[0] for size in wholes), sum(size[1] for size in wholes)
        as_term.append(term)
        as_whole.append(whole if term is None else (1, term))
    return as_whole[signal]
