"""The binary digits of a weighted sum of bits, in few layers.

Each layer counts blocks of columns, until the carries are within reach of one neuron each, or of two
layers that look ahead. A digit is then its column, plus the carry in, less twice the carry out.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial

from nandnet.threshold.shallow.forms import ONE, ZERO, Form, FormBuilder, OutOfBounds, Terms

COUNTED_WIDTHS = (1, 2, 3)  # columns in a block
LOOKAHEAD_WIDTHS = (12, 9, 6, 3, 2)
MAX_STAGES = 8
PLANS_KEPT = 3

Columns = list[list[Form]]  # the bits of each place, from the lowest
Carries = Callable[[int], list[Form]]  # bits that add up to the carry into a place


def digits(
    builder: FormBuilder, terms: Terms, constant: int, places: Sequence[int], as_outputs: bool
) -> list[Form]:
    """These digits of the sum plus the constant, by the plan with the least depth and then size."""
    width = max(places) + 1
    # The digits of -sum - 1 are those of the sum, negated. It may have the simpler constant.
    both = [_columns(terms, constant, width), _columns([(-w, bit) for w, bit in terms], -constant - 1, width)]
    is_negated = _bit_count(both[1]) < _bit_count(both[0])
    plans = [both[is_negated]]
    results: list[tuple[tuple[int, int], list[Form]]] = []
    for _ in range(MAX_STAGES):
        is_last = bool(results)  # one more layer of counting may still save looking ahead
        for columns in plans:
            for finish in _finishes(builder, columns):
                with suppress(OutOfBounds):
                    found = [finish(place) for place in places]
                    results.append((builder.cost(found, as_outputs), found))
        if is_last or (results and min(results)[0][0] <= 2):
            break
        plans = _counted_plans(builder, plans)
    if not results:
        raise OutOfBounds
    return [form.negated_if(is_negated) for form in min(results)[1]]


def _columns(terms: Terms, constant: int, width: int) -> Columns:
    modulus = 1 << width
    placed = []
    for weight, bit in terms:
        if (-weight % modulus).bit_count() < (weight % modulus).bit_count():  # w x is w - w (1 - x)
            weight, bit, constant = -weight, bit.negated_if(True), constant + weight
        placed.append((weight, bit))
    columns = [[bit for weight, bit in placed if weight >> place & 1] for place in range(width)]
    for place, column in enumerate(columns):
        if constant >> place & 1 and place == width - 1 and column:  # nothing is carried out of the top
            column[0] = column[0].negated_if(True)
        elif constant >> place & 1:
            column.append(ONE)
    return columns


def _bit_count(columns: Columns) -> int:
    return sum(map(len, columns))


def _terms(columns: Columns) -> Terms:
    return [(1 << place, bit) for place, column in enumerate(columns) for bit in column]


def _largest(columns: Columns) -> int:
    return sum(len(column) << place for place, column in enumerate(columns))


def _digit(builder: FormBuilder, columns: Columns, place: int) -> Form:
    """A digit as a staircase, which flips at every multiple of its place value."""
    if _largest(columns) >> place > builder.bounds.fanin:
        raise OutOfBounds
    return builder.staircase(_terms(columns), 0, range(1 << place, _largest(columns) + 1, 1 << place))


def _counted_plans(builder: FormBuilder, plans: list[Columns]) -> list[Columns]:
    found = []
    for columns in plans:
        for width in COUNTED_WIDTHS if max(map(len, columns)) > 2 else ():
            with suppress(OutOfBounds):
                counted = _counted(builder, columns, width)
                depth, size = builder.cost([bit for column in counted for bit in column], as_outputs=False)
                found.append(((depth, max(map(len, counted)), size), counted))
    return [counted for _, counted in sorted(found)[:PLANS_KEPT]]


def _counted(builder: FormBuilder, columns: Columns, width: int) -> Columns:
    """The same sum, with each block of columns replaced by the digits of its own."""
    first = _first_carry(columns)
    result = [list(column) if place < first else [] for place, column in enumerate(columns)]
    rows = max(3, builder.bounds.fanin // 2 // ((1 << width) - 1))  # taller blocks are counted in parts
    for start in range(first, len(columns), width):
        whole = columns[start : start + width]
        for row in range(0, max(map(len, whole)), rows):
            block = [column[row : row + rows] for column in whole]
            for place in range(min(_largest(block).bit_length(), len(columns) - start)):
                is_plain = max(map(len, block)) == 1
                bits = block[place] if is_plain else [_digit(builder, block, place)]
                result[start + place] += [bit for bit in bits if bit != ZERO]
    return result


def _first_carry(columns: Columns) -> int:
    """The lowest place that can carry."""
    return next((place for place, column in enumerate(columns) if len(column) > 1), len(columns))


def _finishes(builder: FormBuilder, columns: Columns) -> Iterator[Callable[[int], Form]]:
    """Ways to get the digit of each place."""
    first = _first_carry(columns)
    rest = columns[first:]

    def finish(digit: Callable[[int], Form]) -> Callable[[int], Form]:
        return lambda place: digit(place - first) if place >= first else [*columns[place], ZERO][0]

    def from_carries(carries: Carries) -> Callable[[int], Form]:
        return finish(partial(_from_carries, builder, rest, cache(carries)))

    yield finish(lambda place: _digit(builder, rest[: place + 1], place))
    yield from_carries(partial(_carries_at_once, builder, rest))
    if all(_largest(rest[:place]) >> place <= 1 for place in range(len(rest) + 1)):
        for width in LOOKAHEAD_WIDTHS:
            if width < len(rest):
                yield from_carries(_lookahead(builder, rest, width))


def _from_carries(builder: FormBuilder, columns: Columns, carries: Carries, place: int) -> Form:
    ones = [(1, builder.single(bit)) for bit in columns[place] + carries(place)]
    return builder.at_least(1, [*ones, *((-2, bit) for bit in carries(place + 1))])


def _carries_at_once(builder: FormBuilder, columns: Columns, place: int) -> list[Form]:
    below = columns[:place]
    return [
        builder.at_least(value, _terms(below)) for value in range(1 << place, _largest(below) + 1, 1 << place)
    ]


def _lookahead(builder: FormBuilder, columns: Columns, width: int) -> Carries:
    """Carries of 0 or 1. Whether a block carries, and whether it would with a carry in, act as one column."""

    def carry_of(block: Columns, carry_in: int = 0) -> Form:
        return builder.at_least((1 << len(block)) - carry_in, _terms(block))

    @cache
    def summary(start: int, stop: int) -> list[Form]:
        return [carry_of(columns[start:stop], carry_in) for carry_in in (0, 1)]

    def summaries(stop: int) -> Columns:
        """Columns that carry when those below `stop` do."""
        blocks = [summary(start, min(start + width, stop)) for start in range(width, stop, width)]
        lowest = carry_of(columns[:width])
        return [[lowest, *blocks[0]], *blocks[1:]] if blocks else [[lowest, ONE]]

    @cache
    def carries(place: int) -> list[Form]:
        if place <= width:
            return [carry_of(columns[:place])]
        start = place - place % width
        own = [[builder.single(bit) for bit in column] for column in columns[start:place]]
        with suppress(OutOfBounds):
            return [carry_of(summaries(start) + own)]
        with suppress(OutOfBounds):
            return [carry_of(summaries(place))]
        if own:
            return [carry_of([own[0] + carries(start), *own[1:]])]
        return _lookahead(builder, summaries(place), width)(len(summaries(place)))

    return carries
