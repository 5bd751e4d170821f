"""A first network from the truth table alone, so that it does not depend on how the source is spelled."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from nandnet.bits.program import node_of
from nandnet.threshold.draft import unit
from nandnet.threshold.gates import GateBuilder
from nandnet.threshold.separation import FREE, find_plane

Cube = NDArray[np.uint8]  # an axis for each variable; a cell is 0, 1 or FREE

OPPOSITE = np.array([1, 0, FREE], np.uint8)


class TooLarge(Exception):
    """The network has grown past the size at which it could be of use."""


class Decomposer:
    """Splits a function until each piece is one neuron, a parity, or a function of a count of its inputs."""

    def __init__(self, builder: GateBuilder, max_neurons: int) -> None:
        self._builder, self._max_neurons = builder, max_neurons
        self._known: dict[tuple[bytes, tuple[int, ...]], int] = {}

    def literal(self, cube: Cube, variables: list[int]) -> int:
        """The function's literal. Each call within has fewer variables, which bounds the recursion."""
        for axis in reversed(range(cube.ndim)):
            low, high = _halves(cube, axis)
            if np.array_equal(low, high):
                cube, variables = low, _without(variables, axis)
        negated = int(cube.flat[np.argmax(cube != FREE)] == 1)
        cube = OPPOSITE[cube] if negated else cube
        key = cube.tobytes(), tuple(variables)
        if key not in self._known:
            if self._builder.draft.size > self._max_neurons:
                raise TooLarge
            ways = (self._one_neuron, self._fewer_variables, self._by_count, self._by_cases)
            self._known[key] = next(found for way in ways if (found := way(cube, variables)) is not None)
        return self._known[key] ^ negated

    def _one_neuron(self, cube: Cube, variables: list[int]) -> int | None:
        plane = find_plane(cube.ravel())
        if plane is None:
            return None
        new = unit(zip(map(node_of, variables), plane.weights, strict=True), plane.bias)
        return self._builder.neuron(new) if self._builder.bounds.allow(new) else None

    def _fewer_variables(self, cube: Cube, variables: list[int]) -> int | None:
        """Take out the variables that don't-cares make idle, and those that only flip the result."""
        flipping, count = [], len(variables)
        for axis in reversed(range(count)):
            low, high = _halves(cube, axis)
            if not _agree(low, high):
                if not _agree(low, high := OPPOSITE[high]):
                    continue
                flipping.append(variables[axis])
            cube, variables = np.minimum(low, high), _without(variables, axis)
        if len(variables) == count:
            return None
        if not variables:
            return self._builder.xor(flipping) ^ int(cube == 1)
        return self._builder.xor([*flipping, self.literal(cube, variables)])

    def _by_count(self, cube: Cube, variables: list[int]) -> int | None:
        """A function of how many literals are true: a helper for each run of counts that give 1.

        When the count passes the end of a run, that helper moves the threshold to the start of the next.
        """
        literals = variables.copy()
        for axis in range(1, cube.ndim):
            if not _agree(cube, cube.swapaxes(0, axis)):
                cube, literals[axis] = np.flip(cube, axis), literals[axis] ^ 1
        counts = np.bitwise_count(np.arange(cube.size))
        ones, zeros = (set(np.unique(counts[cube.ravel() == value]).tolist()) for value in (1, 0))
        starts = [count for count in sorted(ones) if count - 1 not in ones]
        ends = [count for count in sorted(ones) if count + 1 not in ones and count < cube.ndim]
        gaps = np.diff([*starts, cube.ndim + 1]).tolist()
        builder, bounds = self._builder, self._builder.bounds
        if ones & zeros or cube.ndim + len(ends) > bounds.fanin or max(gaps) > bounds.weight:
            return None
        terms = [(literal, 1) for literal in literals]
        helpers = [(builder.at_least(end + 1, terms), -gap) for end, gap in zip(ends, gaps, strict=False)]
        return builder.at_least(starts[0], terms + helpers)

    def _by_cases(self, cube: Cube, variables: list[int]) -> int:
        """Choose between the two halves of the variable that leaves them simplest."""
        axis = min(range(cube.ndim), key=lambda axis: sum(map(_roughness, _halves(cube, axis))))
        low, high = (self.literal(half, _without(variables, axis)) for half in _halves(cube, axis))
        builder, select = self._builder, variables[axis]
        return builder.or_([builder.and_([select, high]), builder.and_([select ^ 1, low])])


def _halves(cube: Cube, axis: int) -> tuple[Cube, Cube]:
    low, high = np.moveaxis(cube, axis, 0)
    return low, high


def _without(variables: list[int], axis: int) -> list[int]:
    return variables[:axis] + variables[axis + 1 :]


def _agree(first: Cube, second: Cube) -> bool:
    return not np.any(first + second == 1)  # only 0 and 1 add up to 1, since FREE is 2


def _roughness(cube: Cube) -> int:
    """One for each variable that matters, and two more if it can both raise and lower the function."""
    total = 0
    for axis in range(cube.ndim):
        low, high = _halves(cube, axis)
        rises, falls = np.any((low == 0) & (high == 1)), np.any((low == 1) & (high == 0))
        total += 3 if rises and falls else 1 if rises or falls else 0
    return total
