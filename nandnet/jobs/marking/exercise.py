"""Marking one answer that has been read: its ports, its function, the rules, and the score."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Literal

from nandnet.base.errors import NandnetError
from nandnet.base.limits import MAX_DRAWN_NEURONS
from nandnet.base.options import Option
from nandnet.base.text import list_names
from nandnet.bits.effort import Effort, OutOfEffort
from nandnet.bits.program import FALSE
from nandnet.ir.circuit import Circuit
from nandnet.ir.model import Undecidable
from nandnet.ir.network import Network
from nandnet.ir.verdict import Verdict
from nandnet.jobs.listed_rows import verify_rows
from nandnet.jobs.marking.marks import Mark, Status
from nandnet.jobs.marking.rules import RuleOptions, Rules, listed, with_and
from nandnet.jobs.verification import PairOptions
from nandnet.proof.comparison import compare
from nandnet.proof.cones import count_failing_rows
from nandnet.proof.diagnosis import diagnose
from nandnet.proof.guessing import Guess, Guesser
from nandnet.proof.miter import Miter
from nandnet.proof.models import in_logic
from nandnet.proof.ports import Aliases, PortsDiffer, pair_ports
from nandnet.proof.search import search
from nandnet.readers.hdl.compare_file import CompareFile

COUNTING_STEPS = 3e6
DIAGNOSIS_STEPS = 3e6
STATUS_OF: dict[str, Status] = {"equivalent": "right", "different": "wrong", "undecided": "undecided"}
_UNLABELLED = re.compile(r"pin_-?\d+_-?\d+(_\w+)?(\[\d+\])?")  # as the Logisim reader names them


class ExerciseOptions(PairOptions, RuleOptions, total=False):
    alias: Annotated[Sequence[str], Option("Other names that students may give ports.", "sum=S,carry=C", ())]
    points: Annotated[float, Option("The score of a right answer.", "N", 1.0)]
    partial_credit: Annotated[
        Literal["outputs", "rows", "none"],
        Option("Score a wrong answer by its share of right outputs, or of right rows.", default="outputs"),
    ]


class Exercise:
    def __init__(self, reference: Circuit | Network | CompareFile, options: ExerciseOptions) -> None:
        self.reference, self._options = reference, options
        function = None if isinstance(reference, CompareFile) else reference
        self._rules, self._aliases = Rules(function, options), _aliases(options["alias"], function)
        if not 0 <= options["points"] < float("inf"):
            raise NandnetError(f"--points must be 0 or more, not {options['points']}")

    def mark(self, file: str, answer: Circuit | Network, deadline: float) -> Mark:
        """An answer whose ports cannot be this exercise's is `unreadable`."""
        gates = len(answer.neurons) if isinstance(answer, Network) else answer.gate_count
        mark = Mark(file, "unreadable", "", gates, answer.is_nand_only, notes=tuple(map(str, answer.notes)))
        try:
            mark = self._judged(mark, answer, deadline)
        except NandnetError as error:
            return replace(mark, message=str(error))
        except OutOfEffort:
            return replace(mark, status="undecided", message="time ran out in pairing the ports")
        if any(note.is_doubt for note in answer.notes):
            return replace(mark, status="check", message=f"as it was read, {mark.status}: {mark.message}")
        return mark

    def scored(self, mark: Mark) -> Mark:
        """Until now, a wrong answer's score is its share of the points."""
        share = {"right": 1, "wrong": mark.score, "missing": 0, "unreadable": 0}.get(mark.status)
        points = float(self._options["points"])
        return replace(mark, score=None if share is None else round(share * points, 4))

    def _judged(self, mark: Mark, answer: Circuit | Network, deadline: float) -> Mark:
        miter, guess = None, Guess()
        if isinstance(self.reference, CompareFile):
            verdict = verify_rows(self.reference, answer, deadline)
        else:
            miter, verdict, guess = self._compared(self.reference, answer, deadline)
        status, message = STATUS_OF[verdict.status], verdict.failure or verdict.explanation
        notes = (*dict.fromkeys(mark.notes + verdict.notes),)
        mark = replace(mark, status=status, message=message, notes=notes, verdict=verdict, score=0)
        if miter and not miter.has_state:
            rows = 1 << len(miter.pairing.inputs)
            mark = replace(mark, failing_rows=0 if verdict else None, total_rows=rows)
        if miter and verdict.status == "different":
            mark = self._explained(mark, miter, verdict, deadline)
        if broken := self._rules.broken_by(answer, miter.pairing if miter and verdict else None):
            opening = "the function is right, but" if verdict else f"{message}; also,"
            mark = replace(mark, status="wrong", message=f"{opening} {'; '.join(broken)}", score=0)
        return _with_guess(mark, miter, guess) if miter and guess else mark

    def _compared(
        self, reference: Circuit | Network, answer: Circuit | Network, deadline: float
    ) -> tuple[Miter, Verdict, Guess]:
        """Where names leave ports over, an answer is different only if it is so under every pairing."""
        by_position = self._options["by_position"]

        def under(guess: Guess) -> tuple[Miter, Verdict, Guess]:
            pairing = pair_ports(reference, answer, by_position, True, {**self._aliases, **guess})
            miter = Miter(reference, answer, pairing)
            return miter, compare(miter, Effort(deadline=deadline)), guess

        try:
            return under({})
        except PortsDiffer:
            guesser, effort = Guesser(reference, answer, self._aliases), Effort(deadline=deadline)
            if by_position or not guesser.is_worthwhile:
                raise
            for result in map(under, guesser.promising(effort)):
                if result[1].status != "different":
                    return result
            if guesser.names_may_mislead:
                raise
            return under(guesser.closest(effort))

    def _explained(self, mark: Mark, miter: Miter, verdict: Verdict, deadline: float) -> Mark:
        """With its failing rows, its share of the points and its diagnosis, as far as time allows."""
        if not miter.has_state:
            with suppress(OutOfEffort, Undecidable):
                effort = Effort(COUNTING_STEPS, deadline)
                failing = count_failing_rows(in_logic(miter, effort).differences(), effort)
                mark = replace(mark, failing_rows=failing)
            mark = replace(mark, score=self._share(mark, miter, deadline))
        verdict = diagnose(miter, verdict, Effort(DIAGNOSIS_STEPS, deadline))
        is_small = len(miter.candidate.names) <= MAX_DRAWN_NEURONS
        return replace(mark, verdict=verdict, submission=miter.candidate if is_small else None)

    def _share(self, mark: Mark, miter: Miter, deadline: float) -> float | None:
        """None where it could not be worked out exactly."""
        if self._options["partial_credit"] == "none":
            return 0
        if self._options["partial_credit"] == "rows":
            if not mark.failing_rows or not mark.total_rows:
                return None
            return min(0.99, 1 - mark.failing_rows / mark.total_rows)  # which never rounds up to full marks
        try:
            differences, wrong = in_logic(miter, Effort(deadline=deadline)).differences(), 0
        except (OutOfEffort, Undecidable):
            return None
        for output in differences.outputs:
            if output != FALSE:
                finding = search(differences.only([output]), Effort(deadline=deadline))
                if finding.row is None and finding.open:
                    return None
                wrong += finding.row is not None
        return 1 - wrong / len(differences.outputs)


def _aliases(given: str | Sequence[str] | Mapping[str, str], reference: Circuit | Network | None) -> Aliases:
    if isinstance(given, Mapping):
        given = [f"{name}={other}" for name, other in given.items()]
    if not (items := listed(given or ())):
        return {}
    if reference is None:
        raise NandnetError("--alias needs a circuit as the reference: a .cmp file fixes the pins' names")
    buses = [*reference.input_buses, *reference.output_buses]
    ports = [*buses, *reference.outer_inputs, *reference.outer_outputs]
    aliases: dict[str, str] = {}
    for item in items:
        name, _, other = map(str.strip, item.partition("="))
        if name not in ports or not other:
            hint = f"write PORT=OTHER, where PORT is one of the reference's: {list_names(ports)}"
            raise NandnetError(f"cannot use the alias {item}", hint=hint)
        if aliases.setdefault(other, name) != name:
            raise NandnetError(f"{other} cannot be an alias of both {aliases[other]} and {name}")
    return aliases


def _with_guess(mark: Mark, miter: Miter, guess: Guess) -> Mark:
    """Pins with no label claim nothing, so any pairing will do that keeps their buses whole."""
    pairs, cuts_a_bus = dict(guess), False
    ours = miter.reference.input_buses | miter.reference.output_buses
    for other, bus in (miter.candidate.input_buses | miter.candidate.output_buses).items():
        partners = [guess.get(bit) for bit in bus.high_bit_first]
        if name := next((name for name in ours if ours[name].high_bit_first == partners), None):
            pairs = {bit: port for bit, port in pairs.items() if bit not in bus.places} | {other: name}
        elif any(partners):
            cuts_a_bus = True
    pairing = with_and(f"{other} is {name}" for other, name in pairs.items())
    if mark.status != "right":
        is_closest = mark.verdict is not None and mark.verdict.status == "different"
        opening = "no pairing of the ports makes it right; here" if is_closest else "here"
        return replace(mark, notes=(*mark.notes, f"{opening} {pairing}"))
    is_drawn = isinstance(miter.candidate, Circuit) and miter.candidate.format == "logisim"
    if is_drawn and all(map(_UNLABELLED.fullmatch, guess)) and not cuts_a_bus:
        return replace(mark, notes=(*mark.notes, f"the pins have no labels: {pairing}"))
    hint = "if those names will do, --alias PORT=OTHER says so for the whole class"
    return replace(mark, status="check", message=f"right if {pairing}\nhint: {hint}")
