"""Any truth table in two layers: hidden neurons that each fire on some of its 1-rows and on no 0-row."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from itertools import combinations, pairwise, product

import numpy as np
from numpy.typing import NDArray

from nandnet.bits.tables import numbered_rows
from nandnet.threshold.separation import FREE, Column, Plane, find_plane, row_sums, width_of
from nandnet.threshold.shallow.forms import Form, FormBuilder, OutOfBounds

MAX_FEW_INPUTS = 3  # for so few, every choice of small weights is tried
FEW_WEIGHT = 4
MAX_LIGHTENED_INPUTS = 6  # a student may read these weights, so they are made the least that will do
FIRST_WEIGHT = 12
MAX_GROWN_WEIGHT = 1000  # so that sums fit in 16 bits
SPARE = 1.25  # a cover may grow so far past its bound, since some neurons will be dropped
RANDOM_MOVES, NOISE = 28, 4
PATIENCE = 4  # moves that gain no row

Mask = NDArray[np.bool_]  # of rows
Weights = NDArray[np.int64]


def two_layers(builder: FormBuilder, column: Column) -> Form:
    """The output, with few hidden neurons: the fewest, up to three inputs."""

    def neuron(plane: Plane) -> Form:
        return builder.at_least(1 - plane.bias, list(zip(plane.weights, builder.inputs, strict=True)))

    with suppress(OutOfBounds):
        if plane := find_plane(column):
            return neuron(plane)
    forms, most = [], builder.bounds.fanin
    for is_negated in (False, True):
        signed = np.where(column == FREE, FREE, column ^ is_negated).astype(np.uint8)
        with suppress(OutOfBounds):
            planes = _pair(signed, builder.bounds.weight) or _cover(signed, builder.bounds.weight, most)
            forms.append(builder.at_least(1, [(1, neuron(plane)) for plane in planes]).negated_if(is_negated))
            most = len(planes) - 1
    if len(builder.inputs) <= MAX_FEW_INPUTS:
        with suppress(OutOfBounds):
            forms.append(few_stairs(builder, tuple(column.tolist()), builder.inputs))
    if not forms:
        raise OutOfBounds
    return min(forms, key=lambda form: builder.cost([form]))


def few_stairs(builder: FormBuilder, column: tuple[int, ...], leaves: Sequence[Form]) -> Form:
    """A function of a few bits as the staircase with the fewest steps."""
    weights, first, changes = _fewest_stairs(column, builder.bounds.weight)
    return builder.staircase(list(zip(weights, leaves, strict=True)), first, changes)


@cache
def _fewest_stairs(column: tuple[int, ...], max_weight: int) -> tuple[tuple[int, ...], int, list[int]]:
    found = []
    for weights, sums in _small_sums(len(column), max_weight):
        points = sorted({point for point in zip(sums, column, strict=True) if point[1] != FREE})
        if points and len(points) == len(dict(points)):
            changes = [total for (_, before), (total, value) in pairwise(points) if value != before]
            found.append((weights, points[0][1], changes))
    if not found:
        raise OutOfBounds
    return min(found, key=lambda stairs: len(stairs[2]))


@cache
def _small_sums(row_count: int, max_weight: int) -> list[tuple[tuple[int, ...], list[int]]]:
    """Each choice of small weights, lightest first, with its sum on every row."""
    width, most = row_count.bit_length() - 1, min(FEW_WEIGHT, max_weight)
    choices = sorted(product(range(most, -most - 1, -1), repeat=width), key=lambda w: sum(map(abs, w)))
    return list(zip(choices, row_sums(np.array(choices, np.int64).T).T.tolist(), strict=True))


def _pair(column: Column, max_weight: int) -> list[Plane] | None:
    """A cover by two neurons, if there are few inputs and it exists."""
    if len(column) > 1 << MAX_FEW_INPUTS or not (column == 0).any():
        return None
    planes: dict[frozenset[int], Plane] = {}  # by the 1-rows that each misses
    cells = column.tolist()
    for weights, sums in _small_sums(len(column), max_weight):
        bias = -max([total for total, cell in zip(sums, cells, strict=True) if cell == 0])
        missed = frozenset([row for row, cell in enumerate(cells) if cell == 1 and sums[row] + bias <= 0])
        planes.setdefault(missed, Plane(weights, bias))
    return next(([planes[x], planes[y]] for x, y in combinations(planes, 2) if not x & y), None)


def _cover(column: Column, max_weight: int, max_planes: int) -> list[Plane]:
    """Grow a neuron around a 1-row that is left, again and again. Then drop those that the rest make idle."""
    width = width_of(column)
    generator = np.random.default_rng(0)
    fired: dict[Plane, Mask] = {}
    counts = np.where(column == 1, 0, len(column))  # of the neurons that cover each row
    while (left := counts == 0).any():
        if len(fired) > SPARE * max_planes:
            raise OutOfBounds
        weights = _grown(left, column == 0, min(max_weight, MAX_GROWN_WEIGHT), generator)
        sums = row_sums(weights)
        plane = Plane(tuple(weights.tolist()), -int(sums[column == 0].max()))
        fires = (sums + plane.bias > 0) & (column == 1)
        if width <= MAX_LIGHTENED_INPUTS:
            lighter = find_plane(np.where(column == 0, 0, np.where(fires, 1, FREE)).astype(np.uint8))
            plane = lighter if lighter and max(map(abs, lighter.weights)) <= max_weight else plane
        fired[plane] = fires
        counts += fires
    for plane, fires in list(fired.items()):
        if counts[fires].min() > 1:
            counts -= fired.pop(plane)
    return list(fired)


def _grown(ones: Mask, zeros: Mask, max_weight: int, generator: np.random.Generator) -> Weights:
    """Weights that put many of the ones above every zero, climbing from those that single out one."""
    width = width_of(ones)
    weights: Weights = (2 * numbered_rows([ones.argmax()], width)[0] - 1) * min(FIRST_WEIGHT, max_weight)
    one_rows, zero_rows = np.flatnonzero(ones), np.flatnonzero(zeros)
    best, failures = 0, 0
    while failures < PATIENCE:
        noise = generator.integers(-NOISE, NOISE + 1, (RANDOM_MOVES, width))
        one_input = [np.diag(change) for change in (-weights, -weights // 2, weights // 2)]
        tried = (weights + np.vstack([*one_input, noise, 0 * weights])).clip(-max_weight, max_weight)
        sums = row_sums(tried.T.astype(np.int16))
        covered = (sums[one_rows] > sums[zero_rows].max(axis=0)).sum(axis=0, dtype=np.int16)
        failures = 0 if covered.max() > best else failures + 1
        weights, best = tried[covered.argmax()], covered.max()  # on a tie, a move that drops an input
    return weights
