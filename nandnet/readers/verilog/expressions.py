"""Expressions as gates, by Verilog's rules for widths.

An operand grows to the width of its context before `~`, `&`, `|`, `^` or `?:` acts on it. So each
expression is asked for a number of bits, and only its leaves, and the forms that size themselves,
are cut or padded with zeros.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nandnet.base.errors import NandnetError
from nandnet.base.source import Position
from nandnet.ir.circuit import OPPOSITE, UNNEGATED, Kind
from nandnet.ir.elaborate import refuse_past_gate_limit
from nandnet.ir.module import Module, Net
from nandnet.readers.unknowns import FLOATING, Unknowns
from nandnet.readers.verilog.constructs import NeedsYosys
from nandnet.readers.verilog.numbers import INTEGER_WIDTH, width_and_bits
from nandnet.readers.verilog.scope import Scope, constant
from nandnet.readers.verilog.syntax import SIGNALS, Expression, Form, Locate

BITS_PER_GATE = 4  # a gate's result and its operands, in the count of the bits that expressions handle


class Unplaced(NamedTuple):
    """A gate that is not in the module yet: `~` may still make it a NAND, and `assign` may name it."""

    kind: Kind
    operands: Sequence[Net] = ()


Bit = Net | Unplaced
ZERO, ONE = Unplaced(Kind.ZERO), Unplaced(Kind.ONE)


class Budget:
    """Counts the bits that a design's expressions handle, to refuse a huge one before it is built."""

    def __init__(self, max_gates: int) -> None:
        self.max_gates, self._bits = max_gates, 0

    def spend(self, bits: int, position: Position, times: int = 1) -> None:
        self._bits += bits * times
        refuse_past_gate_limit(max(bits, self._bits // BITS_PER_GATE), self.max_gates, position)


def postfix(root: Expression) -> list[Expression]:
    """Every part of an expression, each after its operands, from left to right."""
    order, stack = [], [root]
    while stack:
        order.append(stack.pop())
        stack += order[-1].operands
    return order[::-1]


def is_signed(root: Expression) -> bool:
    """Whether its value is made of bare numbers alone, as that of `~0` is."""
    parts = [root]
    for part in parts:
        if part.form in (Form.BITWISE, Form.CHOICE):
            parts += part.operands[1:] if part.form is Form.CHOICE else part.operands
        elif part.form is not Form.INTEGER:
            return False
    return True


class Expressions:
    """Builds the expressions of one statement in a module."""

    def __init__(self, module: Module, scope: Scope, at: Locate, budget: Budget, unknowns: Unknowns) -> None:
        self.at = at
        self._module, self._scope, self._budget, self._unknowns = module, scope, budget, unknowns
        self._widths: dict[int, int] = {}  # by the id of each part
        self._measured: list[Expression] = []  # kept alive, so that no id is used again

    def width(self, root: Expression) -> int:
        """The width that an expression has by itself."""
        if id(root) not in self._widths:
            self._measured.append(root)
            for part in postfix(root):
                self._widths[id(part)] = self._own_width(part)
                refuse_past_gate_limit(self._widths[id(part)], self._budget.max_gates, self.at(part.offset))
        return self._widths[id(root)]

    def bits(self, root: Expression, wanted: int) -> list[Bit]:
        """The low bits of an expression, in a context that is at least so wide."""
        self.width(root)
        parts = postfix(root)
        asked = {id(root): wanted}
        for part in reversed(parts):
            self._budget.spend(asked[id(part)], self.at(part.offset))
            asked.update(zip(map(id, part.operands), self._asks(part, asked[id(part)]), strict=True))
        stack: list[list[Bit]] = []
        for part in parts:
            first, width = len(stack) - len(part.operands), asked[id(part)]
            bits = self._value(part, stack[first:], width) if width else []
            stack[first:] = [bits[:width] + [ZERO] * (width - len(bits))]
        return stack[0]

    def targets(self, root: Expression) -> list[Net]:
        """The nets of something that is driven: signals, or a concatenation of them."""
        self._budget.spend(self.width(root), self.at(root.offset))
        nets: list[Net] = []
        for part in reversed(postfix(root)):
            if part.form in SIGNALS:
                nets += self._nets(part, self._widths[id(part)])
            elif part.form is not Form.CONCATENATION or part.detail is not None:
                hint = "a gate's first pin is its output, and a module's ports go in the order of its header"
                message = "only a signal can be driven, and this is not one"
                raise NandnetError(message, self.at(part.offset), hint)
        return nets

    def place(self, bit: Bit, position: Position, target: Net | None = None) -> Net:
        """The net that carries a bit, which is `target` if one is given."""
        if isinstance(bit, Unplaced):
            return self._module.add_gate(bit.kind, bit.operands, position, target)
        return bit if target is None else self._module.add_gate(Kind.WIRE, (bit,), position, target)

    def gate(self, kind: Kind, operands: Sequence[Bit], position: Position) -> Bit:
        """One of the six wide gates, without its constant operands."""
        plain, is_negated = UNNEGATED.get(kind, kind), kind in UNNEGATED
        varying = [bit for bit in operands if bit is not ZERO and bit is not ONE]
        ones = operands.count(ONE)
        zeros = len(operands) - len(varying) - ones
        if plain is Kind.XOR:
            is_negated ^= ones % 2 == 1
        if (plain is Kind.AND and zeros) or (plain is Kind.OR and ones):
            return ONE if (plain is Kind.OR) != is_negated else ZERO
        if not varying:
            return ONE if (plain is Kind.AND) != is_negated else ZERO
        if len(varying) == 1:
            return self._not(varying[0], position) if is_negated else varying[0]
        return Unplaced(
            OPPOSITE[plain] if is_negated else plain, [self.place(bit, position) for bit in varying]
        )

    def _not(self, bit: Bit, position: Position) -> Bit:
        if bit is ZERO or bit is ONE:
            return ONE if bit is ZERO else ZERO
        if isinstance(bit, Unplaced) and bit.kind in UNNEGATED.values():
            return Unplaced(OPPOSITE[bit.kind], bit.operands)
        return Unplaced(Kind.NOT, (self.place(bit, position),))

    def _own_width(self, part: Expression) -> int:
        widths = [self._widths[id(operand)] for operand in part.operands]
        match part.form:
            case Form.NAME | Form.SELECT:
                return len(self._scope.span(part, self.at)[1] or "1")
            case Form.BITWISE:
                return max(widths)
            case Form.CHOICE:
                return max(widths[1:])
            case Form.CONCATENATION:
                for operand in part.operands:
                    is_unsized = operand.form is Form.NUMBER and operand.detail[0] == "'"
                    if is_unsized or operand.form is Form.INTEGER:
                        hint = "write it as in 1'b0 or 4'd9"
                        raise NandnetError("a number in { } needs a width", self.at(operand.offset), hint)
                return sum(widths) * self._copies(part)
            case Form.INTEGER if part.detail >= 0:
                return INTEGER_WIDTH
            case Form.NUMBER:
                return width_and_bits(part.detail, self.at(part.offset))[0]
            case Form.LOGICAL | Form.REDUCTION | Form.EQUALITY:
                return 1
        what = f"the operator {part.detail}" if part.form is Form.ARITHMETIC else "a negative number"
        raise NeedsYosys(what, self.at(part.offset))

    def _copies(self, concatenation: Expression) -> int:
        copies = 1 if concatenation.detail is None else constant(concatenation.detail, self.at)
        if copies < 1:
            raise NeedsYosys("a replication with no copies", self.at(concatenation.offset))
        return copies

    def _asks(self, part: Expression, wanted: int) -> list[int]:
        """How many bits of each operand it takes to give so many bits of the part."""
        if part.form is Form.BITWISE or not wanted:
            return [wanted] * len(part.operands)
        widths = [self._widths[id(operand)] for operand in part.operands]
        if part.form is Form.CHOICE:
            return [widths[0], wanted, wanted]
        if part.form is Form.EQUALITY:
            return [max(widths)] * 2
        if part.form is Form.CONCATENATION:
            for index in reversed(range(len(widths))):
                widths[index] = min(widths[index], wanted)
                wanted -= widths[index]
        return widths

    def _value(self, part: Expression, operands: list[list[Bit]], wanted: int) -> list[Bit]:
        position = self.at(part.offset)
        match part.form:
            case Form.NAME | Form.SELECT:
                return list(self._nets(part, wanted))
            case Form.BITWISE if part.detail is Kind.NOT:
                return [self._not(bit, position) for bit in operands[0]]
            case Form.BITWISE:
                return [self.gate(part.detail, column, position) for column in zip(*operands, strict=True)]
            case Form.LOGICAL:
                truths = [self.gate(Kind.OR, bits, position) for bits in operands]
                return [self.gate(part.detail, truths, position)]
            case Form.REDUCTION:
                return [self.gate(part.detail, operands[0], position)]
            case Form.EQUALITY:
                same = [self.gate(Kind.XNOR, pair, position) for pair in zip(*operands, strict=True)]
                return [self.gate(Kind.AND if part.detail else Kind.NAND, same, position)]
            case Form.CHOICE:
                select, when_one, when_zero = operands
                return self._choice(self.gate(Kind.OR, select, position), when_one, when_zero, position)
            case Form.CONCATENATION:
                once = [bit for bits in reversed(operands) for bit in bits]
                copies = min(self._copies(part), -(-wanted // len(once)))
                return once if copies == 1 else [self.shared(bit, position) for bit in once] * copies
        digits = f"{part.detail:b}" if part.form is Form.INTEGER else width_and_bits(part.detail, position)[1]
        if digits[0] in "xz":  # this fills the number, or all of the context if it has no width
            digits = digits.rjust(wanted if part.detail[0] == "'" else self._widths[id(part)], digits[0])
        values = {"0": ZERO, "1": ONE}
        return [
            values.get(digit)
            or self._unknowns.add(self._module, position, FLOATING if digit == "z" else None)
            for digit in digits[::-1][:wanted]
        ]

    def _nets(self, signal: Expression, most: int) -> Iterator[str]:
        name, span = self._scope.span(signal, self.at)
        return iter([name]) if span is None else (f"{name}[{index}]" for index in span[:most])

    def shared(self, bit: Bit, position: Position) -> Bit:
        """The bit in a form that several gates can read."""
        return bit if bit is ZERO or bit is ONE else self.place(bit, position)

    def _choice(
        self, select: Bit, when_one: list[Bit], when_zero: list[Bit], position: Position
    ) -> list[Bit]:
        if select is ZERO or select is ONE:
            return when_one if select is ONE else when_zero
        net = self.place(select, position)

        def choose(one: Bit, zero: Bit) -> Bit:
            if one in (ZERO, ONE) and zero in (ZERO, ONE):
                return one if one is zero else net if one is ONE else self._not(net, position)
            return Unplaced(Kind.MUX, (net, self.place(one, position), self.place(zero, position)))

        return list(map(choose, when_one, when_zero))
