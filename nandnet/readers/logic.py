"""The `.logic` language: expressions, named signals and blocks."""

from __future__ import annotations

import re
from typing import Any

from lark import Token, Tree

from nandnet.circuit import Circuit, Kind, Perceptron
from nandnet.errors import NandnetError
from nandnet.exact import Number, parse_number
from nandnet.options import ReadOptions
from nandnet.readers.elaborate import elaborate
from nandnet.readers.module import Module, Net, Use
from nandnet.readers.parsing import located_errors, offset_of, parser
from nandnet.source import Source
from nandnet.text import UniqueNames, count

CHAINS = {"disjunction": Kind.OR, "parity": Kind.XOR, "conjunction": Kind.AND}
CALLS = {kind.value: kind for kind in (Kind.AND, Kind.NAND, Kind.OR, Kind.NOR, Kind.XOR, Kind.XNOR)}
PAIRS = {**CALLS, "~^": Kind.XNOR, "==": Kind.XNOR, "!=": Kind.XOR}


def read(source: Source, options: ReadOptions) -> Circuit:
    with located_errors(source):
        statements: list[Any] = parser("logic").parse(source.text).children
    blocks = {str(tree.children[0]): tree for tree in statements if tree.data == "block"}
    modules = {}
    for name, tree in blocks.items():
        _, inputs, outputs, body = tree.children
        ports = [Tree("inputs", [inputs]), Tree("outputs", [outputs])]
        modules[name] = _Scope(source, blocks, name).read(ports + body.children)
    top = _Scope(source, blocks, "").read([tree for tree in statements if tree.data != "block"])
    return elaborate(top, modules, options.max_gates, source.name if source.path else "")


def _natural_order(name: str) -> list[str | int]:
    return [int(part) if index % 2 else part.lower() for index, part in enumerate(re.split(r"(\d+)", name))]


class _Scope:
    """Turns the statements of one block, or of the top level, into a module."""

    def __init__(self, source: Source, blocks: dict[str, Any], name: str) -> None:
        self.source, self.blocks = source, blocks
        self.module = Module(name, source.at(0))
        self.names_read: dict[str, None] = {}

    def read(self, statements: list[Any]) -> Module:
        defined: list[str] = []
        bare = []
        for statement in statements:
            if statement.data in ("inputs", "outputs"):
                add = self.module.add_input if statement.data == "inputs" else self.module.add_output
                for token in statement.children[0].children:
                    add(token.strip("`"), self.source.at(offset_of(token)))
            elif statement.data == "assignment":
                targets = [token.strip("`") for token in statement.children[0].children]
                defined += targets
                self._expression(statement.children[1], targets)
            elif statement.data == "bare":
                bare.append(self._expression(statement.children[0], []))
            else:
                raise NandnetError("blocks cannot be defined inside blocks", self._position(statement))
        fresh = UniqueNames([*defined, *self.names_read])
        for net in bare:
            defined.append(fresh.claim("y"))
            self.module.add_gate(Kind.WIRE, [net], None, defined[-1])
        if not self.module.inputs:
            for name in sorted(self.names_read.keys() - defined, key=_natural_order):
                self.module.add_input(name)
        if not self.module.outputs:
            for name in defined:
                if name not in self.names_read:
                    self.module.add_output(name)
        if not defined and not self.module.outputs:
            raise NandnetError("there is no expression to read", self.source.at(0))
        return self.module

    def _position(self, tree: Any) -> Any:
        while not isinstance(tree, Token):
            tree = next(child for child in tree.children if child is not None)
        return self.source.at(offset_of(tree))

    def _expression(self, root: Any, targets: list[str]) -> Net:
        nets: dict[int, Any] = {}
        for tree in root.iter_subtrees():
            operands = [nets[id(child)] for child in tree.children if isinstance(child, Tree)]
            nets[id(tree)] = self._node(tree, operands, targets if tree is root else [])
        net: Net = nets[id(root)]
        return net

    def _node(self, tree: Any, operands: list[Any], targets: list[str]) -> Any:
        first = tree.children[0]
        position = self.source.at(offset_of(first)) if isinstance(first, Token) else None
        if tree.data == "term":
            return tree, operands
        if tree.data == "call" and first in self.blocks:
            return self._use(first, operands, targets)
        if len(targets) > 1:
            raise NandnetError("only a block can define several signals at once", self._position(tree))
        if tree.data == "name":
            operands = [first.strip("`")]
            self.names_read[operands[0]] = None
        if tree.data in ("name", "bracket") and not targets:
            return operands[0]
        target = targets[0] if targets else None
        position = position or (self._position(tree) if targets else None)
        if tree.data == "step":
            return self._step(tree, operands, target)
        return self.module.add_gate(self._kind(tree), operands, position, target)

    def _kind(self, tree: Any) -> Kind:
        first = tree.children[0]
        if tree.data == "constant":
            return Kind.ONE if first.lower() in ("1", "true", "1'b1") else Kind.ZERO
        if tree.data == "call":
            if first.lower() not in CALLS:
                raise NandnetError(f"unknown gate {first}", self._position(first))
            return CALLS[first.lower()]
        if tree.data == "pair_gate":
            left, operator, right = tree.children
            if {left.data, right.data} & {"pair_gate", *CHAINS}:
                message = f"{operator} is mixed with another operator"
                raise NandnetError(message, self._position(operator), "add parentheses")
            return PAIRS[operator.lower()]
        return {**CHAINS, "negate": Kind.NOT, "choice": Kind.MUX}.get(tree.data, Kind.WIRE)

    def _step(self, tree: Any, terms: list[Any], target: str | None) -> Net:
        signs = ["+", *(child for child in tree.children[1:] if isinstance(child, Token))]
        weights: list[Number] = []
        operands: list[Net] = []
        bias: Number = 0
        for sign, (term, factors) in zip(signs, terms, strict=True):
            own_sign, number = term.children[:2]
            value = parse_number(number, self._position(number))
            value = -value if (sign == "-") != (own_sign == "-") else value
            if factors:
                weights.append(value)
                operands += factors
            else:
                bias += value
        perceptron = Perceptron(tuple(weights), bias)
        return self.module.add_gate(Kind.STEP, operands, self._position(tree), target, perceptron)

    def _use(self, name: Token, operands: list[Net], targets: list[str]) -> Net:
        inputs, outputs = (
            [port.strip("`") for port in ports.children] for ports in self.blocks[name].children[1:3]
        )
        results: list[Net] = [*targets] or [self.module.unnamed()]
        position = self._position(name)
        for ports, nets, role in ((inputs, operands, "input"), (outputs, results, "output")):
            if len(ports) != len(nets):
                raise NandnetError(f"{name} has {count(len(ports), role)}, not {len(nets)}", position)
        bindings = dict(zip(inputs, operands, strict=True)), dict(zip(outputs, results, strict=True))
        self.module.add_use(Use(str(name), None, *bindings, position))
        return results[0]
