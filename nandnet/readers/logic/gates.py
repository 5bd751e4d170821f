"""From the statements of one block, or of the top level, to a Module."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from nandnet.base.errors import did_you_mean
from nandnet.base.source import Position
from nandnet.base.text import UniqueNames, count, list_names
from nandnet.ir.circuit import Kind, Perceptron
from nandnet.ir.module import Module, Net, Register, Use
from nandnet.readers.logic.outline import Outline
from nandnet.readers.logic.products import NO_PRODUCTS, natural_order, output_name, spellings_from
from nandnet.readers.logic.symbols import ARITHMETIC_NODES, GATES
from nandnet.readers.logic.syntax import Block, Definition, DontCare, Expression, Node, State, first_token
from nandnet.readers.logic.tokens import Line, Scan, Token

Targets = Sequence[Token]  # the names that an expression defines
_Plan = tuple[list[Expression], Perceptron | None]  # a node's operands, and its numbers if it is a step


class Scope:
    def __init__(self, scan: Scan, outline: Outline, blocks: Mapping[str, Block], max_gates: int) -> None:
        self.scan, self.outline, self.blocks, self.max_gates = scan, outline, blocks, max_gates
        title, start = (outline.block.name.meaning, outline.block.name.start) if outline.block else ("", 0)
        self.module = Module(title, self._at(start))
        self.reads: dict[str, int] = {}  # each name that is read, and where
        self._variables: list[str] = []  # the bits of a row's number, in the statement at hand
        self._bare: list[tuple[Net, int]] = []
        self._initial: dict[str, tuple[int, Token]] = {}
        self._dont_cares: dict[tuple[str, bool], list[tuple[Net, Token]]] = {}
        for name, place in (outline.inputs or {}).items():
            self.module.add_input(name, self._at(place))
        for statement in outline.statements:
            if isinstance(statement, Definition):
                self._define(statement)
            elif isinstance(statement, DontCare):
                self._variables = self.module.inputs
                self._free(statement.output, statement.expression, statement.is_of_next)
            elif isinstance(statement, State):
                self._add_state(statement)
            elif isinstance(statement, list):
                self._add_lines(statement)
        for bit, token in self._initial.values():
            self._amend(token, initial=bit)
        self._add_inputs()
        self._add_outputs()
        self._add_dont_cares()

    def _at(self, offset: int) -> Position:
        return Position(self.scan.source, offset)

    def _add_lines(self, lines: list[Line]) -> None:
        add_gate, source, reads = self.module.add_gate, self.scan.source, self.reads
        for start, target, kind, operands, perceptron in lines:
            add_gate(kind, operands, Position(source, start), target, perceptron)
            for operand in operands:
                if operand not in reads:
                    reads[operand] = start

    def _define(self, definition: Definition) -> None:
        targets, variables, expression = definition
        self._variables = [each.meaning for each in variables] or self.module.inputs
        for variable in variables:
            if not self.module.is_driven(variable.meaning) and variable.meaning not in self.outline.defined:
                self._leaf(variable)  # so that it is reported as not declared
        if not targets:
            self._bare.append((self._net(expression), first_token(expression).start))
        else:
            self._net(self._without_dont_cares(targets[0], expression), targets)

    def _without_dont_cares(self, output: Token, expression: Expression) -> Expression:
        """Take `d(7)` off the end of `Σm(1,2) + d(7)`."""
        if not isinstance(expression, Node) or expression.meaning not in ("and", "or"):
            return expression
        *rest, last = expression.operands
        if not isinstance(last, Token) or (last.type, last.meaning) != ("MINTERMS", "don't-care"):
            return expression
        free = self._rows(last)
        for part in rest:
            is_list = isinstance(part, Token) and part.type == "MINTERMS"
            if is_list and (both := free.keys() & self._rows(first_token(part))):
                message = f"{min(both)} is both a {part.meaning} and a don't-care"
                raise self.scan.error(message, free[min(both)], "take it out of one list")
        self._free(output, Token("MINTERMS", "minterm", last.start, last.end, value=last.value))
        return rest[0] if len(rest) == 1 else Node(expression.meaning, expression.token, rest)

    def _free(self, output: Token, expression: Expression, is_of_next: bool = False) -> None:
        self._dont_cares.setdefault((output.meaning, is_of_next), []).append((self._net(expression), output))

    def _add_state(self, statement: State) -> None:
        keyword, name, value = statement
        self._variables = self.module.inputs
        if keyword.meaning == "next":
            self.module.add_register(name.meaning, Register(self._net(value), position=self._at(name.start)))
        elif not isinstance(value, Token) or value.type != "NUMBER" or value.meaning not in ("0", "1"):
            raise self.scan.error("a register starts as 0 or 1", first_token(value))
        elif name.meaning in self._initial:
            raise self.scan.error(f"{name.meaning} has two initial values", name, "keep one")
        else:
            self._initial[name.meaning] = int(value.meaning), name

    def _amend(self, name: Token, **fields: Any) -> None:
        if name.meaning not in self.module.registers:
            hint = f"make it one with: next {name.meaning} = ..."
            raise self.scan.error(f"{name.meaning} is not a register", name, hint)
        self.module.registers[name.meaning] = self.module.registers[name.meaning]._replace(**fields)

    def _net(self, root: Expression, targets: Targets = ()) -> Net:
        """Add an expression's gates, operands first. Its last gate drives the targets."""
        root = self._unbracketed(root)
        if len(targets) > 1 and not (isinstance(root, Node) and self._is_use(root)):
            hint = "write s, c = half_adder(a, b), or one definition for each name"
            raise self.scan.error("only a block defines several signals at once", targets[1], hint)
        if isinstance(root, Token):
            return self._leaf(root, targets)
        nets: list[Net] = []
        pending: list[tuple[Expression, _Plan | None]] = [(root, None)]
        while pending:
            node, plan = pending.pop()
            if isinstance(node, Token):
                nets.append(self._leaf(node))
            elif plan is None:
                plan = self._plan(node)
                pending.append((node, plan))
                pending += [(self._unbracketed(operand), None) for operand in reversed(plan[0])]
            else:
                first = len(nets) - len(plan[0])
                nets[first:] = [self._gate(node, nets[first:], plan[1], () if pending else targets)]
        return nets[0]

    def _unbracketed(self, expression: Expression) -> Expression:
        while isinstance(expression, Node) and expression.meaning == "group":
            if len(expression.operands) != 1:
                problem = "hold a list, but follow no gate" if expression.operands else "are empty"
                hint = "brackets hold one expression; a gate takes several, as in nand(a, b)"
                raise self.scan.error(f"these brackets {problem}", expression.token, hint)
            expression = expression.operands[0]
        return expression

    def _is_use(self, node: Node) -> bool:
        return node.meaning == "call" and node.token.meaning in self.blocks

    def _plan(self, node: Node) -> _Plan:
        if node.meaning in ARITHMETIC_NODES:
            message = f"inside step, {self.scan.spelling(node.token) or 'this'} is arithmetic, not logic"
            hint = "write | and & for logic; a sum takes numbers times signals, and one comparison"
            raise self.scan.error(message, node.token, hint)
        if node.meaning == "call" and node.token.meaning == "step" and not self._is_use(node):
            from nandnet.readers.logic.sums import weighted_sum

            return weighted_sum(self.scan, node)
        return node.operands, None

    def _leaf(self, token: Token, targets: Targets = ()) -> Net:
        if token.type == "WORD":
            self.reads.setdefault(token.meaning, token.start)
            return self._add(Kind.WIRE, [token.meaning], token, targets) if targets else token.meaning
        if token.type == "MINTERMS":
            return self._minterms(token, targets)
        if token.meaning not in ("0", "1"):
            hint = "a name starts with a letter, and weights belong in step(...)"
            raise self.scan.error(f"the constant {token.meaning[:40]} is not 0 or 1", token, hint)
        return self._add(Kind(token.meaning), [], token, targets)

    def _add(
        self, kind: Kind, nets: list[Net], token: Token, targets: Targets, numbers: Perceptron | None = None
    ) -> Net:
        place, target = (targets[0].start, targets[0].meaning) if targets else (token.start, None)
        return self.module.add_gate(kind, nets, self._at(place), target, numbers)

    def _gate(self, node: Node, nets: list[Net], numbers: Perceptron | None, targets: Targets) -> Net:
        meaning, token = node.meaning, node.token
        if meaning == "call":
            if (meaning := token.meaning) in self.blocks:
                return self._use(token, nets, targets)
            if numbers is not None:
                return self._add(Kind.STEP, nets, token, targets, numbers)
            self._check_call(token, len(nets))
        if meaning == "implies":
            return self._add(Kind.OR, [self._add(Kind.NOT, nets[:1], token, ()), nets[1]], token, targets)
        return self._add(GATES[meaning], nets, token, targets)

    def _check_call(self, gate: Token, width: int) -> None:
        name = gate.meaning
        if name not in GATES and name != "implies":
            raise self.scan.error(f"unknown gate {name}", gate, "define it with def, outside any comment")
        if width == 0 or (name in ("implies", "iff") and width != 2):
            hint = f"write {name}(a, b)"
            raise self.scan.error(f"{name} cannot take {count(width, 'operand')}", gate, hint)

    def _use(self, name: Token, nets: list[Net], targets: Targets) -> Net:
        block = self.blocks[name.meaning]
        inputs, outputs = ([port.meaning for port in ports] for ports in (block.inputs, block.outputs))
        results: list[Net] = [self._result(target) for target in targets] or [self.module.unnamed()]
        for ports, given, role in ((inputs, nets, "input"), (outputs, results, "output")):
            if len(ports) != len(given):
                hint = f"use it as: {', '.join(outputs)} = {name.meaning}({', '.join(inputs)})"
                message = f"{name.meaning} has {count(len(ports), role)}, not {len(given)}"
                raise self.scan.error(message, name, hint)
        bindings = dict(zip(inputs, nets, strict=True)), dict(zip(outputs, results, strict=True))
        self.module.add_use(Use(name.meaning, None, *bindings, self._at(name.start)))
        return results[0]

    def _result(self, target: Token) -> Net:
        """`_` throws a block's output away."""
        return self.module.unnamed() if target.meaning == "_" and not target.is_quoted else target.meaning

    def _rows(self, token: Token) -> dict[int, int]:
        from nandnet.readers.logic.minterms import listed_rows

        return listed_rows(self.scan, token, len(self._variables), self.max_gates)

    def _minterms(self, token: Token, targets: Targets) -> Net:
        from nandnet.readers.covers import canonical_form

        rows = self._rows(token)
        if token.meaning == "don't-care":
            hint = "write F(A,B,C) = Σm(1,2,4) + d(7)"
            raise self.scan.error("a list of don't-cares belongs at the end of a definition", token, hint)
        for name in self._variables:
            self.reads.setdefault(name, token.start)
        target = targets[0].meaning if targets else None
        value, position = token.meaning == "minterm", self._at(token.start)
        return canonical_form(self.module, self._variables, sorted(rows), value, position, target)

    def _add_inputs(self) -> None:
        for *_, signal in self.outline.outputs:
            if not self.module.is_driven(signal.meaning) and signal.meaning not in self.reads:
                hint = did_you_mean(signal.meaning, list(self.outline.defined)[:5000])
                message = f"the output {signal.meaning} is not defined"
                raise self.scan.error(message, signal, hint or f"define it: {signal.meaning} = ...")
        new = [name for name in self.reads if not self.module.is_driven(name)]
        if self.outline.inputs is None:
            for name in sorted(new, key=natural_order):
                self.module.add_input(name, self._at(self.reads[name]))
        elif new:
            place = self.scan.source.text.find(new[0], self.reads[new[0]], self.reads[new[0]] + 1000)
            message = f"{new[0]} is not declared as an input, and is not defined"
            raise self.scan.error(message, max(place, self.reads[new[0]]), self._undeclared_hint(new[0]))

    def _undeclared_hint(self, name: str) -> str:
        known = self.outline.known
        if ways := spellings_from(name, known):
            return f"write {' & '.join(ways[0])}: {NO_PRODUCTS}"
        if name[:1] in ("m", "M") and name[1:].lstrip("_").isdigit():
            return "write minterms as a list: Σm(1,2,4) or ΠM(0,3)"
        nearest = did_you_mean(name, sorted(known)[:5000], cutoff=0.7)
        return nearest or f"the inputs are {list_names(self.module.inputs)}: add it to them, or define it"

    def _add_outputs(self) -> None:
        if self.outline.outputs and self._bare:
            hint = "give it a name, as in y = a & b, and list that among the outputs"
            message = "this expression is not one of the declared outputs"
            raise self.scan.error(message, self._bare[0][1], hint)
        for port in self.outline.outputs:
            self.module.add_output(port[0].meaning, self._at(port[0].start), port[-1].meaning)
        if self.outline.outputs:
            return
        defined, is_driven = self.outline.defined.items(), self.module.is_driven
        unread = [(place, name) for name, place in defined if name not in self.reads and is_driven(name)]
        taken = {*self.outline.defined, *self.reads, *self.module.inputs}
        names = UniqueNames(taken)
        for net, place in self._bare:
            unread.append((place, names.claim(output_name(taken))))
            self._name(net, unread[-1][1], place)
        registers = [(place, name) for name, place in self.outline.registers.items()]
        for place, name in sorted(unread or registers):
            self.module.add_output(name, self._at(place))

    def _name(self, net: Net, name: str, place: int) -> None:
        """Name a bare expression's last gate, which nothing else reads."""
        if isinstance(net, int) and net in self.module.drivers:
            self.module.drivers[name] = self.module.drivers.pop(net)
        else:
            self.module.add_gate(Kind.WIRE, [net], self._at(place), name)

    def _add_dont_cares(self) -> None:
        outputs = set() if self.outline.block else {name for name, _, _ in self.module.outputs}
        for (name, is_of_next), parts in self._dont_cares.items():
            nets, token = [net for net, _ in parts], parts[0][1]
            net = nets[0] if len(nets) == 1 else self._add(Kind.OR, nets, token, ())
            if is_of_next and not self.outline.block:
                self._amend(token, dont_care=net)
            elif name in outputs:
                self.module.dont_cares[name] = net
            else:
                hint = "only an output of the whole circuit can be left open: list it on an outputs line"
                raise self.scan.error(f"{name} has don't-cares, but is not an output", token, hint)
