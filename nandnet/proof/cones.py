"""Settling a miter's outputs by trying every row of just the inputs that they depend on."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from nandnet.bits.effort import Effort
from nandnet.bits.evaluation.evaluator import Evaluator
from nandnet.bits.evaluation.exhaustive import for_every_row, word_count
from nandnet.bits.evaluation.numpy_backend import Words
from nandnet.bits.program import FALSE, BitBuilder, BitProgram, balanced, node_of
from nandnet.bits.tables import row_bits

MAX_INPUTS = 44  # past this, even a tiny cone takes hours
FREE_INPUTS = 16  # so few rows cost less than setting up another run
STEPS_PER_OPERATION = 4
NUMPY_STEPS_PER_WORD = 4e-4  # for each operation
NATIVE_STEPS_PER_WORD = 3e-5
NATIVE_STEPS_TO_START = 100_000
NATIVE_STEPS_PER_OPERATION = 40


class Cone(NamedTuple):
    """Some outputs, by number, and the inputs that they depend on."""

    outputs: list[int]
    inputs: frozenset[int]

    def steps(self, program: BitProgram) -> float:
        """An upper estimate: it takes the cone to hold the whole program."""
        size, words = len(program.operations) + len(self.inputs), word_count(len(self.inputs))
        native = NATIVE_STEPS_TO_START + size * (NATIVE_STEPS_PER_OPERATION + words * NATIVE_STEPS_PER_WORD)
        return size * STEPS_PER_OPERATION + min(size * words * NUMPY_STEPS_PER_WORD, native)


def narrow_cones(program: BitProgram) -> list[Cone]:
    """The open outputs with few enough inputs, cheapest first, grouped where one run can serve several."""
    supports: list[frozenset[int] | None] = [frozenset()]
    supports += (frozenset([index]) for index in range(program.input_count))
    for _, a, b in program.operations:
        x, y = supports[a >> 1], supports[b >> 1]  # hot
        both = None if x is None or y is None else x if y <= x else y if x <= y else x | y
        supports.append(both if both is None or len(both) <= MAX_INPUTS else None)
    found = [(supports[node_of(x)], output) for output, x in enumerate(program.outputs) if x != FALSE]
    narrow = [(inputs, output) for inputs, output in found if inputs is not None]
    cones: list[Cone] = []
    for inputs, output in sorted(narrow, key=lambda each: -len(each[0])):
        for index in range(max(0, len(cones) - 16), len(cones)):
            cone = cones[index]
            if len(both := cone.inputs | inputs) <= max(len(cone.inputs), FREE_INPUTS):
                cone.outputs.append(output)
                cones[index] = Cone(cone.outputs, both)
                break
        else:
            cones.append(Cone([output], inputs))
    return cones[::-1]


def first_failing_row(program: BitProgram, cone: Cone, effort: Effort) -> list[int] | None:
    """The first row of the whole program on which one of the cone's outputs is 1, with other inputs 0."""
    rows: list[int] = []

    def keep_first(start: int, words: Words) -> bool:
        if words.any():
            index = int(np.flatnonzero(words)[0])
            word = int(words[index])
            rows.append(64 * (start + index) + (word & -word).bit_length() - 1)  # its lowest 1
        return bool(rows)

    _visit_rows(program, cone, effort, keep_first)
    if not rows:
        return None
    values = dict(zip(sorted(cone.inputs), row_bits(min(rows), len(cone.inputs)), strict=True))
    return [values.get(index, 0) for index in range(program.input_count)]


def count_failing_rows(program: BitProgram, effort: Effort) -> int | None:
    """On how many rows any output is 1, or None where that is too much to try."""
    whole = any_output(program, range(len(program.outputs)), range(program.input_count))
    cones = narrow_cones(whole)
    if not cones or not effort.can_afford(cones[0].steps(whole)):
        return None
    counts: list[int] = []
    _visit_rows(whole, cones[0], effort, lambda _, words: counts.append(int(np.bitwise_count(words).sum())))
    return (sum(counts) << program.input_count) // (64 * word_count(len(cones[0].inputs)))


def any_output(program: BitProgram, outputs: Sequence[int], inputs: Sequence[int]) -> BitProgram:
    """The OR of these outputs, as a program of these inputs alone."""
    builder = BitBuilder(len(inputs))
    literal_at = dict(zip(inputs, builder.inputs, strict=True))
    cone = program.only(program.outputs[output] for output in outputs)
    literals = builder.embed(cone, [literal_at.get(index, FALSE) for index in range(program.input_count)])
    return builder.finish([balanced(builder.or_, literals or [FALSE])])


def _visit_rows(
    program: BitProgram, cone: Cone, effort: Effort, visit: Callable[[int, Words], object]
) -> None:
    def visit_in_time(start: int, words: Words) -> object:
        effort.check_clock()
        return visit(start, words[0])

    for_every_row(Evaluator(any_output(program, cone.outputs, sorted(cone.inputs))), visit_in_time)
    effort.steps += cone.steps(program)
