"""Exact weights: 0.7 is seven tenths, and never a binary fraction near it."""

from __future__ import annotations

import math
import sys
from collections.abc import Sequence
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from numbers import Rational, Real

from nandnet.base.errors import LimitError, NandnetError
from nandnet.base.limits import MAX_NUMBER_DIGITS
from nandnet.base.source import Position

Number = int | Fraction


def simplest(value: Number) -> Number:
    """An int where the value is whole, since ints are many times quicker than fractions."""
    return value.numerator if value.denominator == 1 else value


def parse_number(text: str, position: Position | None = None) -> Number:
    """The exact value of a decimal such as `-0.7` or `1e-3`."""
    try:
        value = Decimal(text)
    except InvalidOperation:
        raise NandnetError(f"{text[:40]} is not a number", position) from None
    if not value.is_finite():
        raise NandnetError(f"{text[:40]} is not a finite number", position)
    if len(text) > MAX_NUMBER_DIGITS or abs(value.adjusted()) > MAX_NUMBER_DIGITS:
        raise LimitError(f"the number {text[:40]} has more than {MAX_NUMBER_DIGITS:,} digits", position)
    return simplest(Fraction(value))


def exact_number(value: object) -> Number:
    """Any kind of number as an int or a Fraction. A float stands for the decimal that it prints as."""
    if type(value) is int:  # as nearly all are
        return value
    if isinstance(value, Rational):
        return simplest(Fraction(int(value.numerator), int(value.denominator)))
    if isinstance(value, Real | Decimal):
        return parse_number(str(value))
    raise NandnetError(f"a weight or bias must be a number, not {value!r}")


def decimal_places(value: Number) -> int | None:
    """How many places write the value exactly, or None for one such as 1/3."""
    denominator = value.denominator
    twos = (denominator & -denominator).bit_length() - 1
    fives = round(math.log(denominator >> twos, 5))
    return max(twos, fives) if denominator == 5**fives << twos else None


def format_number(value: Number) -> str:
    """The exact decimal where there is one, else a fraction."""
    places = decimal_places(value) if value.denominator != 1 else None
    if places is None:
        return str(value)
    digits = str(abs(value.numerator) * 10**places // value.denominator).zfill(places + 1)
    return f"{'-' if value < 0 else ''}{digits[:-places]}.{digits[-places:]}"


def nearest_json_number(value: Number) -> float:
    """For reports. A value past the range of floats becomes a whole number."""
    return float(value) if -sys.float_info.max < value < sys.float_info.max else round(value)


def scale_to_integers(values: Sequence[Number]) -> list[int]:
    """The values times their common denominator, which leaves the sign of any sum of them alone."""
    scale = math.lcm(*(value.denominator for value in values))
    return [value.numerator * (scale // value.denominator) for value in values]


def format_sum(terms: Sequence[tuple[Number, str]], constant: Number | None = None) -> str:
    """A weighted sum as people write it, such as `-2*a - 2*b + 3`."""
    parts = [(weight, f"*{factor}") for weight, factor in terms]
    if constant is not None:
        parts.append((constant, ""))
    if not parts:
        return "0"
    first, *rest = (format_number(value) + tail for value, tail in parts)
    return first + "".join(f" - {part[1:]}" if part.startswith("-") else f" + {part}" for part in rest)
