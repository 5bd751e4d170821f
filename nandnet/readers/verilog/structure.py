"""Structural Verilog as modules, gate for gate and under the author's names."""

from __future__ import annotations

import logging
import re
from collections.abc import Sequence
from functools import lru_cache

from lark import Token

from nandnet.circuit import Kind
from nandnet.errors import NandnetError, did_you_mean
from nandnet.readers.module import Module, Net, Use
from nandnet.readers.parsing import offset_of
from nandnet.readers.verilog.constructs import NeedsYosys
from nandnet.readers.verilog.expressions import ONE, ZERO, Bit, Budget, Expressions, Unplaced, postfix
from nandnet.readers.verilog.library import Definition, Library
from nandnet.readers.verilog.primitives import add_table
from nandnet.readers.verilog.scope import Port, Scope
from nandnet.readers.verilog.syntax import (
    Assign,
    BadSyntax,
    Declaration,
    Expression,
    Form,
    Instance,
    Instances,
    Locate,
    Statement,
    parse_statement,
)
from nandnet.readers.verilog.unknowns import Unknowns
from nandnet.readers.verilog.words import KEYWORDS, PLAIN_NAME, unescaped
from nandnet.source import Position
from nandnet.text import count, list_names

WIDE_GATES = {kind.value: kind for kind in (Kind.AND, Kind.NAND, Kind.OR, Kind.NOR, Kind.XOR, Kind.XNOR)}
BUFFERS = {"not": Kind.NOT, "buf": Kind.WIRE}  # their last pin is the input, and all the others are outputs

_BIT = re.compile(rf"({PLAIN_NAME.pattern}(?:\[[0-9]+\])?|\\\S+)")

log = logging.getLogger("nandnet")

# The gates of an expression on single bits. An operand counts the statement's signals, and then these gates.
Recipe = list[tuple[Kind, list[int]]]


class Design:
    """The modules that a top one needs."""

    def __init__(self, library: Library, top: Definition, max_gates: int, unknowns: Unknowns) -> None:
        self.budget, self.unknowns, self.library = Budget(max_gates), unknowns, library
        self.modules: dict[str, Module] = {}
        self._scopes = {top.name: Scope(top, max_gates)}
        self._queue = [self._scopes[top.name]]
        for scope in self._queue:
            self.modules[scope.definition.name] = _Builder(self, scope).module

    def scope(self, name: str, position: Position) -> Scope:
        if name not in self._scopes:
            self._scopes[name] = Scope(self.library.require(name, position), self.budget.max_gates)
            self._queue.append(self._scopes[name])
        return self._scopes[name]


class _Builder:
    def __init__(self, design: Design, scope: Scope) -> None:
        self._design, self._scope = design, scope
        self._single_bit = lru_cache(maxsize=None)(scope.single_bit)
        self._recipes: dict[tuple[str, ...], Recipe | None] = {}
        definition = scope.definition
        self.module = Module(definition.name, definition.position)
        for port in scope.ports.values():
            design.budget.spend(len(port.nets), port.position)
            for net in reversed(port.nets):
                (self.module.add_input if port.is_input else self.module.add_output)(net, port.position)
        for statement in scope.statements:
            if not isinstance(statement, Token):
                self._add(statement, definition.at)
            elif statement.type == "TABLE":
                add_table(self.module, scope, statement, design.unknowns)
            elif statement.type != "PARAMETERS":
                self._add_plain(statement)

    # The quick way, for statements on single bits. Whatever it declines is parsed and built in full.

    def _add_plain(self, statement: Token) -> None:
        start, definition = offset_of(statement), self._scope.definition
        add = self._add_plain_assign if statement.type == "PLAIN_ASSIGN" else self._add_plain_instance
        if not add(statement, definition.at(start)):

            def at(offset: int) -> Position:
                return definition.at(start + offset)

            self._add(parse_statement(str(statement), at), at)

    def _add_plain_instance(self, text: str, position: Position) -> bool:
        head, _, rest = text.partition("(")
        name, *labels = head.replace("#", " #").split()
        words = _BIT.findall(rest)
        is_named = rest.lstrip().startswith(".")
        nets: list[str] = list(map(self._single_bit, words[1::2] if is_named else words))  # type: ignore[arg-type]
        if not all(nets):
            return False
        if name in WIDE_GATES and len(nets) > 2 and not is_named:
            self.module.add_gate(WIDE_GATES[name], nets[1:], position, nets[0])
        elif name in BUFFERS and len(nets) == 2 and not is_named:
            self.module.add_gate(BUFFERS[name], nets[1:], position, nets[0])
        elif name in KEYWORDS or "#" in head:
            return False
        else:
            ports = self._design.scope(name, position).ports
            inputs: dict[str, Net] = {}
            outputs: dict[str, Net] = {}
            for port, net in zip(
                map(ports.get, words[::2]) if is_named else ports.values(), nets, strict=False
            ):
                if port is not None and len(port.nets) == 1:
                    (inputs if port.is_input else outputs)[port.nets[0]] = net
            if len(inputs) + len(outputs) != len(nets):
                return False
            self.module.add_use(Use(name, labels[0] if labels else None, inputs, outputs, position))
        return True

    def _add_plain_assign(self, text: str, position: Position) -> bool:
        pieces = _BIT.split(text[len("assign") :].rstrip())
        nets: list[Net] = list(map(self._single_bit, pieces[1::2]))  # type: ignore[arg-type]
        shape = tuple(pieces[::2])
        if shape not in self._recipes:
            self._recipes[shape] = self._recipe(shape, position)
        recipe = self._recipes[shape]
        if recipe is None or not all(nets):
            return False
        for step in recipe:
            operands = [nets[operand] for operand in step[1]]
            nets.append(
                self.module.add_gate(step[0], operands, position, nets[0] if step is recipe[-1] else None)
            )
        return True

    def _recipe(self, shape: tuple[str, ...], position: Position) -> Recipe | None:
        """Build an `assign` of this shape in full, once, on stand-in signals."""
        names = [f"\\\0{index}" for index in range(len(shape) - 1)]
        text = (
            "assign"
            + "".join(f"{marks}{name} " for marks, name in zip(shape, names, strict=False))
            + shape[-1]
        )
        try:
            statement = parse_statement(text, lambda _: position)
        except BadSyntax:
            return None
        assert isinstance(statement, Assign)
        scratch = Module()
        self._assign(self._expressions(scratch, lambda _: position), *statement.pairs[0])
        number = {net: index for index, net in enumerate([*map(unescaped, names), *scratch.drivers])}
        return [(gate.kind, [number[net] for net in gate.operands]) for gate in scratch.drivers.values()]

    # The full way.

    def _expressions(self, module: Module, at: Locate) -> Expressions:
        return Expressions(module, self._scope, at, self._design.budget, self._design.unknowns)

    def _add(self, statement: Statement, at: Locate) -> None:
        build = self._expressions(self.module, at)
        if isinstance(statement, Assign):
            for target, value in statement.pairs:
                self._assign(build, target, value)
        elif isinstance(statement, Declaration):
            self._add_initial_values(statement, at)
        elif isinstance(statement, Instances):
            for instance in statement.instances:
                self._add_instance(build, statement, instance)

    @staticmethod
    def _assign(build: Expressions, target: Expression, value: Expression) -> None:
        nets, position = build.targets(target), build.at(target.offset)
        for net, bit in zip(nets, build.bits(value, len(nets)), strict=True):
            build.place(bit, position, net)

    def _add_initial_values(self, declaration: Declaration, at: Locate) -> None:
        for name, _, value in declaration.names:
            target = Expression(Form.NAME, str(name), (), offset_of(name))
            build, position = self._expressions(self.module, at), at(offset_of(name))
            if declaration.net_type in ("supply0", "supply1"):
                for net in build.targets(target):
                    build.place(ONE if declaration.net_type == "supply1" else ZERO, position, net)
            elif value is not None:
                reads_signals = any(part.form in (Form.NAME, Form.SELECT) for part in postfix(value))
                if declaration.net_type in ("reg", "logic") and reads_signals:
                    message = f"this sets {name} once, at the start, so it will not follow its inputs"
                    raise NandnetError(message, position, "declare it as a wire")
                self._assign(build, target, value)

    def _add_instance(self, build: Expressions, statement: Instances, instance: Instance) -> None:
        name, position = statement.module, build.at(offset_of(instance.name or statement.module))
        span = self._scope.bounds(instance.array, build.at) if instance.array else None
        copies = len(span) if span else 1
        self._design.budget.spend(copies, position)
        if name in WIDE_GATES or name in BUFFERS:
            self._add_gates(build, name, instance, copies, position)
            return
        if name in KEYWORDS:
            raise BadSyntax(f"unexpected {str(name)!r}", build.at(offset_of(name)))
        callee = self._design.scope(unescaped(name), build.at(offset_of(name)))
        if statement.has_parameters and callee.parameters:
            raise NeedsYosys("setting a parameter", position)
        bindings: list[tuple[dict[str, Net], dict[str, Net]]] = [({}, {}) for _ in range(copies)]
        for label, pin in _joined_ports(callee, instance, position, build.at).items():
            port = callee.ports[label]
            self._design.budget.spend(copies * len(port.nets), position)
            shares = self._shares(build, pin, port, copies, f"the port {label} of {name}")
            for (inputs, outputs), nets in zip(bindings, shares, strict=True):
                (inputs if port.is_input else outputs).update(zip(port.nets, nets, strict=False))
        for copy in reversed(range(copies)):
            title = instance.name and unescaped(instance.name) + (f"[{span[copy]}]" if span else "")
            self.module.add_use(Use(unescaped(name), title, *bindings[copy], position))

    def _shares(
        self, build: Expressions, pin: Expression, port: Port, copies: int, role: str
    ) -> list[list[Net]]:
        """The nets that a pin joins to one port of each copy of an instance."""
        width, given, position = len(port.nets), build.width(pin), build.at(pin.offset)
        is_split = copies > 1 and given == copies * width
        if given != width and not is_split:
            message = f"{role} has {count(width, 'bit')}, but is joined to {given}"
            if copies > 1:
                raise NandnetError(
                    message, position, f"an array of {copies} takes {width} or {copies * width}"
                )
            if pin.form is not Form.INTEGER:
                log.warning("warning: %s: %s", position, message)
        if port.is_input:
            bits = build.bits(pin, given if is_split else min(given, width))
            nets = [build.place(bit, position) for bit in bits + [ZERO] * (width - given)]
        else:
            nets = build.targets(pin)
            for spare in nets[copies * width :]:
                build.place(ZERO, position, spare)
        return [nets[copy * width : (copy + 1) * width] if is_split else nets for copy in range(copies)]

    def _add_gates(
        self, build: Expressions, name: str, instance: Instance, copies: int, position: Position
    ) -> None:
        pins = [pin for label, pin in instance.pins if pin is not None and label is None]
        if len(pins) < max(2, len(instance.pins)):
            hint = f"as in {name} g1 ({'y, a' if name in BUFFERS else 'y, a, b'});"
            raise NandnetError(
                f"{name} takes its output, then its inputs, in order and unnamed", position, hint
            )
        for pin in pins:
            if pin.form is not Form.INTEGER and (width := build.width(pin)) not in (1, copies):
                hint = f"a pin is one bit; an array of gates is written {name} g[{width - 1}:0] (...);"
                raise NandnetError(f"this pin of {name} has {width} bits", build.at(pin.offset), hint)
        outputs = len(pins) - 1 if name in BUFFERS else 1
        columns = [self._gate_inputs(build, pin, copies, position) for pin in pins[outputs:]]
        for pin in pins[:outputs]:
            nets = build.targets(pin)
            for copy in range(copies):
                operands = [column[copy] for column in columns]
                if name in BUFFERS:
                    bit: Bit = Unplaced(BUFFERS[name], [build.place(operands[0], position)])
                else:
                    bit = build.gate(WIDE_GATES[name], operands, position)
                build.place(bit, position, nets[copy % len(nets)])

    @staticmethod
    def _gate_inputs(build: Expressions, pin: Expression, copies: int, position: Position) -> Sequence[Bit]:
        bits = build.bits(pin, copies if build.width(pin) == copies else 1)
        return [build.shared(bit, position) for bit in bits] * (copies // len(bits))


def _joined_ports(callee: Scope, instance: Instance, position: Position, at: Locate) -> dict[str, Expression]:
    """What each port is joined to, by name or in order. A port may be left open."""
    name, pins = callee.definition.name, instance.pins
    labels = [label for label, _ in pins if label is not None]
    if not labels:
        if len(pins) > max(len(callee.ports), 1):
            hint = f"they are {list_names(callee.ports)}"
            raise NandnetError(
                f"{name} has {count(len(callee.ports), 'port')}, not {len(pins)}", position, hint
            )
        return {port: pin for port, (_, pin) in zip(callee.ports, pins, strict=False) if pin is not None}
    if any(label is None and pin is not None for label, pin in pins):
        raise NandnetError(
            "some ports are joined by name, and some in order", position, "name them all, or none"
        )
    seen = set()
    for label in labels:
        if (port := unescaped(label)) not in callee.ports:
            hint = did_you_mean(port, callee.ports) or f"its ports are {list_names(callee.ports)}"
            raise NandnetError(f"{name} has no port {port}", at(offset_of(label)), hint)
        if port in seen:
            raise NandnetError(f"the port {port} is joined twice", at(offset_of(label)))
        seen.add(port)
    return {unescaped(label): pin for label, pin in pins if label is not None and pin is not None}
