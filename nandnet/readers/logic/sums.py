"""The arithmetic inside step(...): from an expression to exact weights and a bias."""

from __future__ import annotations

import math
from fractions import Fraction

from nandnet.base.errors import LimitError
from nandnet.base.exact import Number, parse_number, simplest
from nandnet.base.limits import TOO_MANY_DIGITS, fits_one_neuron
from nandnet.ir.circuit import Perceptron
from nandnet.readers.logic.symbols import ARITHMETIC_NODES, COMPARISONS
from nandnet.readers.logic.syntax import Expression, Node, first_token
from nandnet.readers.logic.tokens import Scan, Token


def weighted_sum(scan: Scan, step: Node) -> tuple[list[Expression], Perceptron]:
    """The operands of a call of `step`, and their numbers."""
    if len(step.operands) != 1:
        hint = "write step(0.5*a + 0.5*b - 0.7) or step(a + b > 1), with a point in decimals"
        raise scan.error("step takes one weighted sum", step.token, hint)
    root = step.operands[0]
    pending: list[tuple[Number, Expression]] = [(1, root)]
    comparison = root.meaning if isinstance(root, Node) and root.meaning in COMPARISONS else ""
    if isinstance(root, Node) and comparison:
        sign = 1 if ">" in comparison else -1
        pending = [(-sign, root.operands[1]), (sign, root.operands[0])]
    operands, weights = [], []
    bias: Number = 0
    while pending:
        weight, term = pending.pop()
        if isinstance(term, Token) and term.type == "NUMBER":
            bias = _checked(scan, bias + weight * _value(scan, term), term)
        elif isinstance(term, Node) and (parts := _parts(scan, weight, term)) is not None:
            pending += reversed(parts)
        else:
            operands.append(term)
            weights.append(weight)
    _refuse_huge(scan, [*weights, bias], step.token)
    if "=" in comparison:  # every sum is a multiple of one unit, so ">= 0" is "> minus half a unit"
        unit = math.lcm(*(value.denominator for value in (*weights, bias)))
        bias += Fraction(1, 2 * unit)
        _refuse_huge(scan, [*weights, bias], step.token)
    return operands, Perceptron(tuple(weights), bias)


def _parts(scan: Scan, weight: Number, term: Node) -> list[tuple[Number, Expression]] | None:
    """The weighted terms that this one is the sum of, or None if it is a signal."""
    if term.meaning in ARITHMETIC_NODES:
        for part in term.operands:
            is_logic = part.meaning not in ARITHMETIC_NODES
            if is_logic and isinstance(part, Node) and part.token.type == "OPERATOR":
                message = f"{scan.spelling(part.token)} is mixed with arithmetic"
                hint = "put the logic in parentheses, as in step(2*(a & b) - 1)"
                raise scan.error(message, part.token, hint)
    if term.meaning == "plus" or (term.meaning == "group" and len(term.operands) == 1):
        return [(weight, part) for part in term.operands]
    if term.meaning == "minus":
        return [(-weight, term.operands[0])]
    if term.meaning != "times":
        return None
    signals = []
    for factor in term.operands:
        if (value := _constant(scan, factor)) is None:
            signals.append(factor)
        else:
            weight = _checked(scan, weight * value, term.token)
    if len(signals) > 1:
        hint = "a neuron weighs each signal by a number: write 2*a + 3*b, or 2*(a & b)"
        raise scan.error("two signals are multiplied inside step", first_token(signals[1]), hint)
    return [(weight, signals[0] if signals else Token("NUMBER", "1", term.token.start, term.token.end))]


def _constant(scan: Scan, factor: Expression) -> Number | None:
    """The value of a factor such as 2, -2, /3 or (1/3), or None if it is more than that."""
    value: Number = 1
    pending = [(factor, False)]
    while pending:
        part, is_divisor = pending.pop()
        if isinstance(part, Token) and part.type == "NUMBER":
            number = _value(scan, part)
            if is_divisor and number == 0:
                raise scan.error("division by zero", part, "divide by another number")
            value = _checked(scan, Fraction(value, number) if is_divisor else value * number, part)
        elif isinstance(part, Token) or not _is_scaling(part):
            return None
        else:
            value = -value if part.meaning == "minus" else value
            pending += [(each, is_divisor != (part.meaning == "over")) for each in part.operands]
    return value


def _is_scaling(node: Node) -> bool:
    """A product counts only where it is a plain fraction, which keeps deep nesting linear."""
    if node.meaning == "times":
        return isinstance(node.operands[0], Token) and node.operands[-1].meaning == "over"
    return node.meaning in ("minus", "over", "group") and len(node.operands) == 1


def _value(scan: Scan, number: Token) -> Number:
    is_small = number.meaning.isdigit() and len(number.meaning) < 20
    return int(number.meaning) if is_small else parse_number(number.meaning, scan.source.at(number.start))


def _checked(scan: Scan, value: Number, place: Token) -> Number:
    _refuse_huge(scan, [value], place)
    return simplest(value)


def _refuse_huge(scan: Scan, numbers: list[Number], place: Token) -> None:
    if not fits_one_neuron(numbers):
        raise LimitError(TOO_MANY_DIGITS, scan.source.at(place.start), "round them")
