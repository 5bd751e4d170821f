"""Straight-line AND and XOR operations on words: all that the evaluator and the prover understand.

Node 0 is the constant 0, nodes 1 to `input_count` are the inputs, and each later node is one
operation on earlier nodes. A *literal* is `2 * node`, plus 1 if it is negated, so NOT is `^ 1` and
costs nothing. Code marked "hot" runs for every operation, so it spells out the helpers to save their calls.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Protocol, TypeVar

FALSE, TRUE = 0, 1
AND, XOR, LEAF = 0, 1, 2

Operation = tuple[int, int, int]  # AND or XOR, and two literals

T = TypeVar("T")


def node_of(literal: int) -> int:
    return literal >> 1


def is_negated(literal: int) -> bool:
    return literal & 1 == 1


def literal_of(node: int, negated: int = False) -> int:
    return 2 * node + negated


def negated_if(literal: int, condition: bool) -> int:
    return literal ^ 1 if condition else literal


def moved(literal: int, literals: Sequence[int] | Mapping[int, int]) -> int:
    """What a literal becomes when each node becomes `literals[node]`."""
    return literals[literal >> 1] ^ literal & 1


def value_of(literal: int, values: Sequence[int], ones: int) -> int:
    """From each node's value, with Python ints as words. `ones` has a 1 for each row."""
    return values[literal >> 1] ^ ones if literal & 1 else values[literal >> 1]


def signature(value: int, ones: int) -> int:
    """The same for a function and its negation: whichever of them is 0 on the first row."""
    return value ^ ones if value & 1 else value


def simulate(nodes: Sequence[Operation], order: Iterable[int], values: dict[int, int], ones: int) -> None:
    """Work out these nodes' values in turn."""
    for node in order:  # hot
        kind, a, b = nodes[node]
        x = values[a >> 1] ^ ones if a & 1 else values[a >> 1]
        y = values[b >> 1] ^ ones if b & 1 else values[b >> 1]
        values[node] = x ^ y if kind else x & y  # AND is kind 0


class Logic(Protocol[T]):
    """Anything that a program can be replayed into: another program, NANDs, a netlist, a decision diagram."""

    def and_(self, a: T, b: T, /) -> T: ...
    def xor(self, a: T, b: T, /) -> T: ...
    def not_(self, a: T, /) -> T: ...


@dataclass(frozen=True)
class BitProgram:
    input_count: int
    operations: tuple[Operation, ...]
    outputs: tuple[int, ...]

    @property
    def nodes(self) -> list[Operation]:
        """The operations at their node numbers, with a LEAF for the constant and for each input."""
        return [*[(LEAF, FALSE, FALSE)] * (self.input_count + 1), *self.operations]

    def node_values(self, inputs: Sequence[int], ones: int = 1) -> list[int]:
        values = [0, *inputs]
        for kind, a, b in self.operations:  # hot: `simulate` for every node, but a tenth faster
            x = values[a >> 1] ^ ones if a & 1 else values[a >> 1]
            y = values[b >> 1] ^ ones if b & 1 else values[b >> 1]
            values.append(x ^ y if kind else x & y)
        return values

    def run(self, inputs: Sequence[int], ones: int = 1) -> list[int]:
        """The value of every output, with Python ints as words."""
        values = self.node_values(inputs, ones)
        return [value_of(out, values, ones) for out in self.outputs]

    def replay(self, logic: Logic[T], zero: T, inputs: Sequence[T]) -> list[T]:
        """Do each operation in another kind of logic, and return the outputs."""
        values = [zero, *inputs]
        and_, xor, not_ = logic.and_, logic.xor, logic.not_
        for kind, a, b in self.operations:  # hot
            x = not_(values[a >> 1]) if a & 1 else values[a >> 1]
            y = not_(values[b >> 1]) if b & 1 else values[b >> 1]
            values.append(xor(x, y) if kind == XOR else and_(x, y))
        return [not_(values[node_of(x)]) if is_negated(x) else values[node_of(x)] for x in self.outputs]

    def only(self, outputs: Iterable[int]) -> BitProgram:
        """The program of just the operations that these literals need."""
        outputs = tuple(outputs)
        first = self.input_count + 1
        needed = bytearray(first + len(self.operations))
        for literal in outputs:
            needed[node_of(literal)] = True
        for node in range(len(needed) - 1, first - 1, -1):  # hot, and so is the next
            if needed[node]:
                _, a, b = self.operations[node - first]
                needed[a >> 1] = needed[b >> 1] = True
        literals = list(range(0, 2 * len(needed), 2))
        kept: list[Operation] = []
        for node, (kind, a, b) in enumerate(self.operations, first):
            if needed[node]:
                literals[node] = 2 * (first + len(kept))
                kept.append((kind, literals[a >> 1] | a & 1, literals[b >> 1] | b & 1))
        return BitProgram(self.input_count, tuple(kept), tuple([moved(out, literals) for out in outputs]))

    def rebuilt(self, nodes: Sequence[Operation]) -> BitProgram:
        """With these nodes in place of its own, and whatever they make equal or unneeded taken out."""
        builder = BitBuilder(self.input_count)
        changed = replace(self, operations=tuple(nodes[self.input_count + 1 :]))
        return builder.finish(builder.embed(changed, builder.inputs))


class BitBuilder:
    """Builds a BitProgram, folding constants, sharing equal operations and recognising XOR.

    In `nodes`, an operation's smaller literal comes first, and an XOR's literals are never negated.
    """

    def __init__(self, input_count: int) -> None:
        self.inputs = [literal_of(node) for node in range(1, input_count + 1)]
        self.nodes = BitProgram(input_count, (), ()).nodes
        self._literal_of: dict[Operation, int] = {}

    def and_(self, a: int, b: int) -> int:
        while True:  # hot
            if a > b:
                a, b = b, a
            if a == FALSE or a == b ^ 1:
                return FALSE
            if a in (TRUE, b):
                return b
            kind, p, q = self.nodes[b >> 1]
            if kind != AND or not b & 1:
                break
            if a in (p, q):  # a & ~(a & x) is a & ~x
                b = (q if a == p else p) ^ 1
            elif a & 1 and self.nodes[a >> 1] == (AND, p ^ 1, q ^ 1):  # not both, and not neither
                return self.xor(p, q)
            else:
                break
        return self._share((AND, a, b))

    def or_(self, a: int, b: int) -> int:
        return self.and_(a ^ 1, b ^ 1) ^ 1

    def xor(self, a: int, b: int) -> int:
        negated = (a ^ b) & 1  # ~a ^ b is ~(a ^ b), so both NOTs move to the result
        a, b = (a & ~1, b & ~1) if a < b else (b & ~1, a & ~1)
        if a in (FALSE, b):
            return a ^ b ^ negated
        return self._share((XOR, a, b)) ^ negated

    def mux(self, select: int, when_one: int, when_zero: int) -> int:
        return self.or_(self.and_(select, when_one), self.and_(select ^ 1, when_zero))

    def embed(self, program: BitProgram, inputs: Sequence[int]) -> list[int]:
        """Add a copy of a program that reads these literals, and return its outputs' literals."""
        nodes = [FALSE, *inputs]
        for kind, a, b in program.operations:  # too hot for `replay`, which would call a method for each NOT
            x, y = nodes[a >> 1] ^ a & 1, nodes[b >> 1] ^ b & 1
            nodes.append(self.xor(x, y) if kind == XOR else self.and_(x, y))
        return [nodes[literal >> 1] ^ literal & 1 for literal in program.outputs]

    def finish(self, outputs: Iterable[int]) -> BitProgram:
        """The program of the operations that these literals need."""
        outputs = tuple(outputs)  # first, since a generator may still be adding operations
        return self.program(()).only(outputs)

    def program(self, outputs: Iterable[int]) -> BitProgram:
        """The program of every operation so far, with its nodes numbered as they are here."""
        return BitProgram(len(self.inputs), tuple(self.nodes[len(self.inputs) + 1 :]), tuple(outputs))

    def _share(self, operation: Operation) -> int:
        literal = self._literal_of.get(operation)
        if literal is None:
            literal = self._literal_of[operation] = self._add(operation)
        return literal

    def _add(self, operation: Operation) -> int:
        self.nodes.append(operation)
        return 2 * len(self.nodes) - 2  # hot: the new node's literal


def balanced(combine: Callable[[T, T], T], items: Sequence[T]) -> T:
    """Combine one or more items in pairs, then the pairs in pairs, so that the tree is shallow."""
    while len(items) > 2:
        unpaired = items[-1:] if len(items) % 2 else []
        items = [*map(combine, items[::2], items[1::2]), *unpaired]
    return combine(items[0], items[1]) if len(items) == 2 else items[0]
