"""Structural Verilog as modules, gate for gate and under the author's names."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cache
from operator import itemgetter
from typing import Any

from lark import Token

from nandnet.base.errors import NandnetError, did_you_mean
from nandnet.base.source import Note, Position, new_tuple
from nandnet.base.text import count, list_names
from nandnet.ir.circuit import WIDE_KINDS, Kind
from nandnet.ir.module import Module, Net, Register, Use
from nandnet.readers.parsing import offset_of
from nandnet.readers.unknowns import Unknowns
from nandnet.readers.verilog.constructs import NeedsYosys, read_once
from nandnet.readers.verilog.expressions import (
    ONE,
    ZERO,
    Bit,
    Budget,
    Expressions,
    Unplaced,
    is_signed,
    postfix,
)
from nandnet.readers.verilog.layouts import Layout, layouts
from nandnet.readers.verilog.library import Definition, Library
from nandnet.readers.verilog.primitives import add_table
from nandnet.readers.verilog.scope import Port, Scope
from nandnet.readers.verilog.syntax import (
    SIGNALS,
    Assign,
    BadSyntax,
    Clocked,
    Declaration,
    Expression,
    Form,
    Instance,
    Instances,
    Locate,
    Statement,
    parse_statement,
)
from nandnet.readers.verilog.words import KEYWORDS, unescaped

WIDE_GATES = {kind.value: kind for kind in WIDE_KINDS}
BUFFERS = {"not": Kind.NOT, "buf": Kind.WIRE}  # their last pin is the input, and all the others are outputs

# The marks of a statement that treats every bit alike, with an n in place of each word.
_BITWISE = re.compile(r"\s*n\s*=[\s~(]*+n[\s)]*+(?:(?:[&|]|~?\^)[\s~(]*+n[\s)]*+)*+")

# The gates of a statement on single bits: each one's kind, what picks its operands, and its target if it
# has one. They are picked from a list of the statement's words, and then of these gates.
Recipe = list[tuple[Kind, Callable[[list[Net]], Sequence[Net]], int | None]]


class Design:
    """Builds each module that is asked for, once."""

    def __init__(self, library: Library, max_gates: int) -> None:
        self.library, self.budget, self.unknowns = library, Budget(max_gates), Unknowns()
        self._scopes: dict[str, Scope] = {}
        self._modules: dict[str, Module] = {}

    def scope(self, name: str, position: Position) -> Scope:
        if name not in self._scopes:
            self._scopes[name] = Scope(self.library.require(name, position), self.budget.max_gates)
        return self._scopes[name]

    def modules_under(self, top: Definition) -> dict[str, Module]:
        """A module and all that it uses. Raises NeedsYosys unless every one is a netlist."""
        if self.library.shared:
            raise NeedsYosys(self.library.shared[0].name, self.library.shared[0].position)
        needed: dict[str, Module] = {}
        pending = [top.name]
        while pending:
            if (name := pending.pop()) not in self._modules:
                self._modules[name] = _Builder(self, self.scope(name, top.position)).module
            if name not in needed:
                needed[name] = self._modules[name]
                pending += dict.fromkeys(use.module for use in needed[name].uses)
        return needed


class _Builder:
    def __init__(self, design: Design, scope: Scope) -> None:
        self._design, self._scope = design, scope
        self._single_bit, self._plain_vector = cache(scope.single_bit), cache(scope.plain_vector)
        self._recipes: dict[tuple[str, tuple[str, ...]], Recipe] = {}
        definition = scope.definition
        self.module = Module(definition.name, definition.position)
        for port in scope.ports.values():
            design.budget.spend(len(port.nets), port.position)
            for net in reversed(port.nets):
                (self.module.add_input if port.is_input else self.module.add_output)(net, port.position)
        # Registers come first, so that a declaration can tell their first values from constants.
        for statement in sorted(scope.statements, key=lambda each: not isinstance(each, Clocked)):
            if not isinstance(statement, Token):
                self._add(self._expressions(self.module, definition.at), statement)
            elif statement.type == "TABLE":
                add_table(self.module, scope, statement, design.unknowns)
            elif statement.type != "PARAMETERS":
                self._add_plain(statement)

    # The quick way, for statements that work bit by bit. Whatever it declines is parsed and built in full.

    def _add_plain(self, statements: Token) -> None:
        definition = self._scope.definition
        start, at = definition.start + offset_of(statements), definition.file.at
        for text, layout in layouts(statements):
            head = text[layout.head]
            add = self._add_plain_logic if head in KEYWORDS else self._add_plain_instance
            if not add(head, layout.words_of(text), layout, at(start + layout.head.start)):
                self._add_in_full(text + ";", start)
            start += len(text) + 1

    def _add_in_full(self, text: str, start: int) -> None:
        def at(offset: int) -> Position:
            return self._scope.definition.file.at(start + offset)

        self._add(self._expressions(self.module, at), parse_statement(text, at))

    def _add_plain_instance(
        self, name: str, words: Sequence[str], layout: Layout, position: Position
    ) -> bool:
        is_named = layout.marks[1].endswith(".")
        nets: Sequence[Any] = words[2::2] if is_named else words[1:]
        if not layout.is_bare or not self._scope.not_scalars.isdisjoint(nets):
            nets = list(map(self._single_bit, nets))
        ports = self._design.scope(name, position).ports
        inputs: dict[str, Net] = {}
        outputs: dict[str, Net] = {}
        for port, net in zip(map(ports.get, words[1::2]) if is_named else ports.values(), nets, strict=False):
            if net and port and len(port.nets) == 1:
                (inputs if port.is_input else outputs)[port.nets[0]] = net
        if len(inputs) + len(outputs) != len(nets):
            return False
        self.module.add_use(new_tuple(Use, (name, unescaped(words[0]), inputs, outputs, position)))
        return True

    def _add_plain_logic(
        self, keyword: str, words: Sequence[str], layout: Layout, position: Position
    ) -> bool:
        columns: list[list[Any]]
        if layout.is_bare and self._scope.not_scalars.isdisjoint(words):
            columns = [[*words]]
        elif all(bits := [*map(self._single_bit, words)]):
            columns = [bits]
        elif not (columns := self._columns(keyword, words, layout, position)):
            return False
        if (recipe := self._recipes.get(shape := (keyword, layout.marks))) is None:
            recipe = self._recipes[shape] = self._recipe(*shape, position)
        for nets in columns:
            for kind, pins_of, target in recipe:
                net = None if target is None else nets[target]
                nets.append(self.module.add_gate(kind, pins_of(nets), position, net))
        return bool(recipe)

    def _columns(
        self, keyword: str, words: Sequence[str], layout: Layout, position: Position
    ) -> list[list[Any]]:
        """For each bit in turn, the net of each word. Empty unless all are vectors of one width."""
        vectors = list(filter(None, map(self._plain_vector, words)))
        widths = {len(span) for _, span in vectors}
        is_bitwise = keyword == "assign" and _BITWISE.fullmatch("n".join(layout.marks))
        if len(vectors) < len(words) or len(widths) != 1 or not is_bitwise:
            return []
        [width] = widths
        self._design.budget.spend(width, position, times=len(words))
        return [[f"{name}[{span[bit]}]" for name, span in vectors] for bit in range(width)]

    def _recipe(self, keyword: str, marks: tuple[str, ...], position: Position) -> Recipe:
        """Build a statement of this shape in full, once, on stand-in signals. Empty if that will not do."""
        number: dict[Net, int] = {f"\0{index}": index for index in range(len(marks) - 1)}
        text = "".join(f"{mark} \\{name} " for mark, name in zip(marks, number, strict=False))
        scratch = Module()
        build = self._expressions(scratch, lambda _: position)
        try:
            self._add(build, parse_statement(f"{keyword}{text}{marks[-1]};", build.at))
        except (NandnetError, NeedsYosys):
            return []
        targets = [number.get(net) for net in scratch.drivers]
        if any(isinstance(net, str) and net not in number for net in scratch.drivers):  # an x
            return []
        number = {net: index for index, net in enumerate(scratch.drivers, len(number))} | number
        return [
            (gate.kind, _picker([number[net] for net in gate.operands]), target)
            for gate, target in zip(scratch.drivers.values(), targets, strict=True)
        ]

    # The full way.

    def _expressions(self, module: Module, at: Locate) -> Expressions:
        return Expressions(module, self._scope, at, self._design.budget, self._design.unknowns)

    def _add(self, build: Expressions, statement: Statement) -> None:
        if isinstance(statement, Assign):
            for target, value in statement.pairs:
                self._assign(build, target, value)
        elif isinstance(statement, Clocked):
            self._add_registers(build, statement)
        elif isinstance(statement, Declaration):
            self._add_initial_values(build, statement)
        elif isinstance(statement, Instances):
            for instance in statement.instances:
                self._add_instance(build, statement, instance)

    def _assign(
        self, build: Expressions, target: Expression, value: Expression, is_start: bool = False
    ) -> None:
        nets, position, registers = build.targets(target), build.at(target.offset), self.module.registers
        for net, bit in zip(nets, build.bits(value, len(nets)), strict=True):
            if is_start and net in registers:
                registers[net] = registers[net]._replace(initial=int(bit is ONE))
            else:
                build.place(bit, position, net)

    def _add_registers(self, build: Expressions, statement: Clocked) -> None:
        nets, position = build.targets(statement.target), build.at(statement.target.offset)
        clock = build.place(build.bits(statement.clock, 1)[0], position)
        for net, bit in reversed([*zip(nets, build.bits(statement.value, len(nets)), strict=True)]):
            self.module.add_register(net, Register(build.place(bit, position), 0, position, clock))

    def _add_initial_values(self, build: Expressions, declaration: Declaration) -> None:
        is_supply = declaration.net_type in ("supply0", "supply1")
        for name, _, value in [each for each in declaration.names if is_supply or each.value is not None]:
            target = Expression(Form.NAME, str(name), (), offset_of(name))
            position = build.at(offset_of(name))
            if is_supply:
                for net in build.targets(target):
                    build.place(ONE if declaration.net_type == "supply1" else ZERO, position, net)
            elif value is not None:
                signal = next((part for part in postfix(value) if part.form in SIGNALS), None)
                is_variable = declaration.net_type in ("reg", "logic")
                if signal and is_variable:
                    raise read_once(self._scope.span(signal, build.at)[0], build.at(signal.offset))
                self._assign(build, target, value, is_start=is_variable)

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
                hint = f"an array of {copies} takes {width} or {copies * width}"
                raise NandnetError(message, position, hint)
            if pin.form is not Form.INTEGER:
                self._design.library.notes.append(Note(message, position))
        if port.is_input:
            bits = build.bits(pin, given if is_split or (given < width and not is_signed(pin)) else width)
            nets = [build.place(bit, position) for bit in bits + [ZERO] * (width - len(bits))]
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
            message = f"{name} takes its output, then its inputs, in order and unnamed"
            raise NandnetError(message, position, hint)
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


def _picker(places: list[int]) -> Callable[[list[Net]], Sequence[Net]]:
    if len(places) > 1:
        return itemgetter(*places)
    return itemgetter(slice(places[0], places[0] + 1) if places else slice(0))


def _joined_ports(callee: Scope, instance: Instance, position: Position, at: Locate) -> dict[str, Expression]:
    """What each port is joined to, by name or in order. A port may be left open."""
    name, pins = callee.definition.name, instance.pins
    labels = [label for label, _ in pins if label is not None]
    if not labels:
        if len(pins) > max(len(callee.ports), 1):
            hint = f"they are {list_names(callee.ports)}"
            message = f"{name} has {count(len(callee.ports), 'port')}, not {len(pins)}"
            raise NandnetError(message, position, hint)
        return {port: pin for port, (_, pin) in zip(callee.ports, pins, strict=False) if pin is not None}
    if any(label is None and pin is not None for label, pin in pins):
        hint = "name them all, or none"
        raise NandnetError("some ports are joined by name, and some in order", position, hint)
    seen = set()
    for label in labels:
        if (port := unescaped(label)) not in callee.ports:
            hint = did_you_mean(port, callee.ports) or f"its ports are {list_names(callee.ports)}"
            raise NandnetError(f"{name} has no port {port}", at(offset_of(label)), hint)
        if port in seen:
            raise NandnetError(f"the port {port} is joined twice", at(offset_of(label)))
        seen.add(port)
    return {unescaped(label): pin for label, pin in pins if label is not None and pin is not None}
