"""Which names a block, or the top level, declares and defines."""

from __future__ import annotations

from collections.abc import Sequence

from nandnet.ir.function import BlockPath
from nandnet.readers.logic.syntax import Block, Declaration, Definition, Membership, State, Statement
from nandnet.readers.logic.tokens import Scan, Token


class Outline:
    """The mappings go from a name to where it first stands. `inputs` is None if none are declared."""

    def __init__(self, scan: Scan, statements: Sequence[Statement], block: Block | None = None) -> None:
        self.statements, self.block = statements, block
        self.defined: dict[str, int] = {}
        self.outputs: list[list[Token]] = [[port] for port in block.outputs] if block else []
        self.registers: dict[str, int] = {}
        self.paths: dict[Token, BlockPath] = {}  # of the signals on `within` lines
        declared = list(block.inputs) if block else []
        variables: list[Token] = []
        for statement in statements:
            if isinstance(statement, Definition):
                _refuse_repeats(scan, statement.variables)
                variables += statement.variables
                for target in statement.targets:
                    self.defined.setdefault(target.meaning, target.start)
            elif isinstance(statement, State) and statement.keyword.meaning == "next":
                self.registers.setdefault(statement.register.meaning, statement.register.start)
            elif isinstance(statement, Declaration):
                if block:
                    hint = "its ports are those in its heading"
                    raise scan.error("a block cannot declare inputs or outputs", statement.keyword, hint)
                if statement.keyword.meaning == "outputs":
                    self.outputs += statement.ports
                else:
                    declared += _inputs(scan, statement)
            elif isinstance(statement, Membership):
                if block:
                    hint = "move it out of the block"
                    raise scan.error("only the top level can group signals", statement.path[0], hint)
                path = tuple([name.meaning for name in statement.path])
                self.paths.update(dict.fromkeys(statement.signals, path))
            elif isinstance(statement, list):
                self.defined.update({line.target: line.start for line in statement})
        _refuse_repeats(scan, declared)
        _refuse_repeats(scan, block.outputs if block else [])
        undefined = [each for each in variables if each.meaning not in self.defined]
        ports = declared if declared or block else undefined
        self.inputs = {port.meaning: port.start for port in ports} if ports or block else None

    @property
    def known(self) -> set[str]:
        return {*self.defined, *self.registers, *(self.inputs or ())}


def _inputs(scan: Scan, declaration: Declaration) -> list[Token]:
    for name, *value in declaration.ports:
        if value:
            raise scan.error("an input cannot be given a value", name, "list the inputs' names alone")
    return [name for name, *_ in declaration.ports]


def _refuse_repeats(scan: Scan, ports: list[Token]) -> None:
    seen = set()
    for port in ports:
        if port.meaning in seen:
            raise scan.error(f"{port.meaning} is declared twice", port, "list each name once")
        seen.add(port.meaning)
