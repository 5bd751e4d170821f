"""Guessing the partners of the ports that names leave over. A guess proves nothing until it is compared.

Inputs are paired one at a time. The inputs that still have no partner all get the same random values, so
however they are paired later, a right answer agrees with the reference already. Most guesses end there.
"""

from __future__ import annotations

import random
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, permutations

from nandnet.bits.effort import Effort
from nandnet.ir.circuit import Circuit
from nandnet.ir.network import Network
from nandnet.proof.ports import Aliases, declares_outputs, is_renumbered, named_ports
from nandnet.proof.replay import Rows, chosen_rows, signal_values

ROWS = 512
TICKS = 16  # of a machine
MAX_ORDERS = 120  # that are tried in looking for the closest guess

Guess = dict[str, str]  # as aliases are: from the candidate's names to the reference's


class Guesser:
    def __init__(self, reference: Circuit | Network, candidate: Circuit | Network, aliases: Aliases) -> None:
        self._reference, self._candidate = reference, candidate
        named = named_ports(reference, candidate, aliases)
        self._bound = {other: name for name, other in named.inputs.items()}
        self._our_inputs = [name for name in reference.outer_inputs if name not in named.inputs]
        self._their_inputs = [name for name in candidate.outer_inputs if name not in self._bound]
        self._named_outputs = named.outputs
        self._our_outputs = [
            name for name in dict.fromkeys(reference.outer_outputs) if name not in named.outputs
        ]
        self._spare = named.spare_outputs
        if len(self._spare) < len(self._our_outputs):
            self._spare = self._spare | _inner_signals(candidate, [*named.outputs.values()])
        self._ticks = TICKS if reference.initial or candidate.initial else 1
        draw = random.Random(0).getrandbits
        self._values = {name: draw(ROWS * self._ticks) for name in reference.outer_inputs}
        if self._ticks == 1 and 1 << len(self._values) <= ROWS:
            columns, every = chosen_rows(len(self._values), 1)  # each equally often, so that ties are ties
            repeats = ((1 << ROWS) - 1) // every
            self._values = {name: rows * repeats for name, rows in zip(self._values, columns, strict=True)}
        self._shared_value = draw(ROWS * self._ticks)

    @property
    def is_worthwhile(self) -> bool:
        """Whether the two could be one exercise under other names."""
        if len(self._our_inputs) != len(self._their_inputs):
            return False
        extra_outputs = len(self._spare) - len(self._our_outputs)
        return extra_outputs == 0 or (extra_outputs > 0 and not declares_outputs(self._candidate))

    @property
    def names_may_mislead(self) -> bool:
        return is_renumbered(self._bound, self._our_inputs, self._their_inputs) or is_renumbered(
            self._named_outputs, self._our_outputs, self._spare
        )

    def promising(self, effort: Effort) -> Iterator[Guess]:
        """Every guess that random rows do not rule out, starting from the declared order."""
        pending: list[Guess] = [{}]
        while pending:
            inputs = pending.pop()
            errors, named_errors = self._errors(inputs, effort)
            fitting = [[other for other, wrong in each.items() if not wrong] for each in errors]
            if any(named_errors) or not all(fitting):
                continue
            if len(inputs) < len(self._our_inputs):
                name = self._our_inputs[len(inputs)]
                pending += (
                    inputs | {other: name} for other in self._their_inputs[::-1] if other not in inputs
                )
            else:
                for chosen in _distinct_choices(fitting, effort):
                    yield inputs | dict(zip(chosen, self._our_outputs, strict=True))

    def closest(self, effort: Effort) -> Guess:
        """For a wrong answer: of the first few orders, that with the fewest wrong outputs, and then rows."""
        tried = []
        for order in islice(permutations(self._their_inputs), MAX_ORDERS):
            inputs = dict(zip(order, self._our_inputs, strict=True))
            errors, named_errors = self._errors(inputs, effort)
            for chosen in islice(permutations(self._spare, len(errors)), MAX_ORDERS):
                wrong = named_errors + [each[other] for each, other in zip(errors, chosen, strict=True)]
                guess = inputs | dict(zip(chosen, self._our_outputs, strict=True))
                tried.append((sum(map(bool, wrong)), sum(wrong), guess))
        return min(tried, key=lambda each: each[:2])[2]

    def _errors(self, inputs: Guess, effort: Effort) -> tuple[list[dict[str, int]], list[int]]:
        """How many rows are wrong: for each open output with each spare one, and for each named output."""
        reference, paired = self._reference, self._bound | inputs
        size = len(reference.names) + len(self._candidate.names)
        effort.spend(2 * size * self._ticks + len(self._our_outputs) * len(self._spare))
        ours = self._run(reference, {name: self._values[name] for name in paired.values()})
        theirs = self._run(self._candidate, {other: self._values[name] for other, name in paired.items()})
        dont_cares = reference.dont_cares if isinstance(reference, Circuit) else ()
        place = {name: at for at, name in enumerate(reference.outer_outputs)}

        def wrong(name: str, signal: int) -> int:
            dont_care = dont_cares[place[name]] if dont_cares else None
            rows = ours[reference.output_signals[place[name]]] ^ theirs[signal]
            return (rows if dont_care is None else rows & ~ours[dont_care]).bit_count()

        errors = [{other: wrong(name, at) for other, at in self._spare.items()} for name in self._our_outputs]
        return errors, [wrong(name, signal) for name, signal in self._named_outputs.items()]

    def _run(self, side: Circuit | Network, values: Mapping[str, Rows]) -> list[Rows]:
        """Every signal, with the rows of each tick side by side."""
        every = (1 << ROWS) - 1
        inputs = [values.get(name, self._shared_value) for name in side.outer_inputs]
        state, whole = [every * bit for bit in side.initial], [0] * len(side.names)
        for start in range(0, ROWS * self._ticks, ROWS):
            signals = signal_values(side, [*(rows >> start & every for rows in inputs), *state], every)
            state = [signals[at] for at in side.next_signals]
            whole = [rows | new << start for rows, new in zip(whole, signals, strict=True)]
        return whole


def _inner_signals(candidate: Circuit | Network, taken: Sequence[int]) -> dict[str, int]:
    """Where no outputs are declared, a signal that something reads may still be meant as one."""
    if declares_outputs(candidate):
        return {}
    first = len(candidate.inputs)
    return {name: at for at, name in enumerate(candidate.names[first:], first) if name and at not in taken}


def _distinct_choices(options: list[list[str]], effort: Effort) -> Iterator[tuple[str, ...]]:
    """One name from each list, and no name twice."""
    pending: list[tuple[str, ...]] = [()]
    while pending:
        chosen = pending.pop()
        effort.spend(len(options))
        if len(chosen) == len(options):
            yield chosen
        else:
            pending += ((*chosen, name) for name in reversed(options[len(chosen)]) if name not in chosen)
