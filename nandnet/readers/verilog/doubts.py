"""Behavioural code that a simulator runs otherwise than Yosys builds it.

Gates follow every signal all the time. A simulator runs a block from top to bottom, and only when a
signal in its list changes. So we step through each block, and keep track of what it reads and writes.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from nandnet.readers.verilog.races import races
from nandnet.readers.verilog.tree import ASSIGNMENTS, Node, names_in

MAX_TURNS = 20_000  # of a module's loops and calls; then a loop gets one turn, and a call none
MAX_BITS = 4096  # that are told apart in one signal
DECLARATIONS = ("WIRE", "MEMORY")
CONSTANTS = ("PARAMETER", "LOCALPARAM", "ENUM_ITEM", "GENVAR")

Doubt = tuple[str, Node]
Bit = tuple[str, int]  # a name and an index


def find(design: Node, clocked_instances: int) -> Iterator[Doubt]:
    for module in design.all("MODULE"):
        try:
            yield from _Module(module, design).doubts
            yield from races(module, has_clocked_neighbours=clocked_instances > 1)
        except RecursionError:
            yield "this module is nested too deeply to tell whether it simulates as it synthesises", module


def _has_x(node: Node) -> bool:
    return any({"x", "z"} & set(each.bits) for each in node.all("CONSTANT"))


def _comparisons_with_x(module: Node) -> Iterator[Doubt]:
    """A simulator tells x from 0 and 1 in `if`, `case` and `===`. Gates cannot."""
    assignments = [(names_in(each.children[:1]), each.children[-1]) for each in module.all(*ASSIGNMENTS)]
    unknown = {name for targets, value in assignments if _has_x(value) for name in targets}
    tested = [child for node in module.all("EQX", "NEX") for child in node.children]
    tested += [node.children[0] for node in module.all("CASE")]
    tested += [label for node in module.all("COND") for label in node.children[:-1]]
    for node in tested:
        if names := names_in([node]) & unknown:
            message = f"{min(names)} may be x where it is tested, which a simulator can tell and gates cannot"
            yield message, node
        elif _has_x(node):
            yield "only a simulator can compare a signal with x, z or ?: wildcards need casez", node


class _Module:
    """Parameters have their default values."""

    def __init__(self, module: Node, design: Node) -> None:
        self.doubts = list(_comparisons_with_x(module))
        self.routines = {
            each.name: each for node in (design, module) for each in node.all("FUNCTION", "TASK")
        }
        self.values: dict[str, int | None] = {}
        for each in module.all("PARAMETER", "LOCALPARAM"):
            self.values[each.name] = each.children[0].value(self.values) if each.children else None
        self._turns = 0
        # Outer declarations come last, and so win.
        wires = [*module.all(*DECLARATIONS), *(each for each in module.children if each.kind in DECLARATIONS)]
        self._indices = {x.name: self._span(x.children[-1]) if x.children else None for x in wires}
        self.changing = {each.name for each in wires if " input" in each.details}
        for item in module.children:
            if item.kind != "INITIAL":
                varying = [
                    x for x in item.all(*ASSIGNMENTS) if x.kind != "ASSIGN" or names_in(x.children[1:])
                ]
                self.changing |= names_in(each.children[0] for each in varying)
                self.changing |= names_in(item.all("ARGUMENT", "PRIMITIVE", "TCALL"))
        self.changing -= {each.name for each in design.all(*CONSTANTS)} - {each.name for each in wires}
        self._visit(module)
        self.doubts += self._wide_indices(module)

    def _wide_indices(self, module: Node) -> Iterator[Doubt]:
        """Yosys cuts the index of an array that is not a table of constants to the bits that it needs."""
        arrays = {each.name for each in module.all("MEMORY")} & self.changing
        signals = self.changing - names_in(loop.children[0].children[0] for loop in module.all("FOR"))
        for node in module.all("IDENTIFIER"):
            if node.name in arrays and node.children and (span := self._indices[node.name]):
                index = next(node.all("RANGE")).children[0]
                bits, is_sure = self.bits(index)
                if index.name in signals and is_sure and len(bits) > max(span[-1].bit_length(), 1):
                    message = f"{index.name} can point past the end of {node.name}, where a simulator gives x"
                    yield message, node

    def _visit(self, node: Node) -> None:
        if node.kind in ("ALWAYS", "ASSIGN", "ARGUMENT", "PRIMITIVE"):
            self.doubts += _Block(self, node).doubts
        elif node.kind == "GENFOR":
            for _ in self.turns(node):
                self._visit(node.children[-1])
        elif node.kind in ("MODULE", "GENBLOCK", "GENIF", "GENCASE", "COND", "CELL", "CELLARRAY"):
            for child in node.children:
                self._visit(child)

    def take_turn(self) -> bool:
        self._turns += 1
        return self._turns <= MAX_TURNS

    def turns(self, loop: Node) -> Iterator[None]:
        """Gives the loop's variable each of its values in turn."""
        start, condition, step, _ = loop.children
        name = start.children[0].name
        self.values[name] = start.children[1].value(self.values)
        while (goes_on := condition.value(self.values)) and self.take_turn():
            yield
            self.values[name] = step.children[1].value(self.values)
        self.values[name] = None
        if goes_on != 0:
            yield

    def _span(self, select: Node) -> range | None:
        if select.kind == "MULTIRANGE":
            select = select.children[0]
        ends = [end for child in select.children if (end := child.value(self.values)) is not None]
        if select.kind != "RANGE" or not ends or len(ends) < len(select.children):
            return None
        return range(min(ends), max(ends) + 1)

    def bits(self, signal: Node) -> tuple[set[Bit], bool]:
        """The bits that a name and its select may stand for, and whether it stands for them all."""
        whole = self._indices.get(signal.name)
        if whole is None or len(whole) > MAX_BITS:
            return {(signal.name, 0)}, not signal.children
        part = self._span(signal.children[0]) if signal.children else whole
        inside = range(max(part.start, whole.start), min(part.stop, whole.stop)) if part else whole
        return {(signal.name, index) for index in inside}, part is not None


class _Block:
    """One run of an always block, or of an expression outside any."""

    def __init__(self, module: _Module, block: Node) -> None:
        self.doubts: list[Doubt] = []
        self._module, self._is_clocked = module, block.is_clocked
        self._calls: list[Node] = []
        self._read: dict[Bit, Node] = {}  # while they may still have had their old values
        self._fresh: set[Bit] = set()  # set by = on every path so far
        self._set: set[Bit] = set()  # by =, on any path
        self._queued: set[Bit] = set()  # by <=
        if block.kind != "ALWAYS" and not any(block.all("FCALL")):
            return
        listed = [child for child in block.children if child.kind == "EDGE"]
        self._step(*(child for child in block.children if child not in listed))
        if self._is_clocked:  # it is meant to read old values, and to miss changes
            return
        # In `@(a | b)`, a change of a may leave the expression as it was.
        plain = [edge for edge in listed if edge.children[0].kind in ("IDENTIFIER", "CONCAT")]
        mentions = [each for node in (plain if listed else [block]) for each in node.all("IDENTIFIER")]
        watched = {bit for each in mentions for bit in module.bits(each)[0]}
        cause = "is read in a function, but is not an argument"
        if "always_comb" in block.attributes:
            watched = self._read.keys() - self._queued
            cause = "is read in the always_comb that sets it with <="
        elif listed:
            cause = "is missing from the block's list"
        elif block.kind == "ALWAYS" and not any(name in module.changing for name, _ in self._read):
            self.doubts += [
                (f"{name} is never set in a simulator: its block waits for no signal", block)
                for name, _ in sorted(self._set | self._queued)[:1]
            ]
        for bit, node in self._read.items():
            if bit not in watched and bit not in self._set and bit[0] in module.changing:
                self.doubts.append((f"{bit[0]} {cause}, so a simulator misses its changes", node))

    def _step(self, *nodes: Node) -> None:
        for node in nodes:
            if node.kind in ("ASSIGN_EQ", "ASSIGN_LE"):
                self._step(node.children[1])
                self._write(node.children[0], is_queued=node.kind == "ASSIGN_LE")
            elif node.kind == "CASE":
                self._branch(*node.children)
            elif node.kind == "FOR":
                self._step(*node.children[:2])
                for _ in self._module.turns(node):
                    self._step(node.children[3])
            elif node.kind in ("FCALL", "TCALL") and node.name in self._module.routines:
                self._call(self._module.routines[node.name], node.children)
            elif node.kind not in ("WIRE", "TCALL") and node.name not in ("$bits", "$size"):
                if node.kind == "IDENTIFIER":
                    bits, is_sure = self._module.bits(node)
                    if is_sure or not bits & self._fresh:
                        self._read |= dict.fromkeys(sorted(bits - self._fresh - self._read.keys()), node)
                self._step(*node.children)

    def _write(self, target: Node, is_queued: bool = False) -> None:
        if target.kind == "CONCAT":
            for part in target.children:
                self._write(part, is_queued)
            return
        self._step(*target.children)
        bits, is_sure = self._module.bits(target)
        if is_queued:
            self._queued |= bits
            return
        if is_sure and not self._is_clocked and (early := bits & self._read.keys()):
            message = f"{target.name} is read before its block sets it, so a simulator reads its old value"
            self.doubts.append((message, self._read[min(early)]))
        if bits & self._queued:
            self.doubts.append(
                (f"{target.name} is set by = after <=, so a simulator keeps the value of <=", target)
            )
        self._fresh |= bits
        self._set |= bits

    def _branch(self, subject: Node, *arms: Node) -> None:
        """A `case` or an `if`. A `case` with no default is taken to be full, since a latch is refused."""
        self._step(subject)
        fresh, queued, ends = self._fresh, self._queued, []
        bodies = [arm.children[-1] for arm in arms]
        if subject.kind == "REDUCE_BOOL":  # an if
            bodies = [*bodies, Node("BLOCK")][:2]
            if (holds := subject.value(self._module.values)) is not None:
                bodies = bodies[:1] if holds else bodies[1:]
        self._step(*(label for arm in arms for label in arm.children[:-1]))
        for body in bodies:
            self._fresh, self._queued = set(fresh), set(queued)
            self._step(body)
            ends.append((self._fresh, self._queued))
        if ends:
            self._fresh = set.intersection(*(fresh for fresh, _ in ends))
            self._queued = set.union(*(queued for _, queued in ends))

    def _call(self, routine: Node, arguments: list[Node]) -> None:
        ports = [child for child in routine.children if " port=" in child.details]
        joined = list(zip(ports, arguments, strict=False))
        self._step(*(argument for port, argument in joined if " input" in port.details))
        if routine not in self._calls and self._module.take_turn():
            with self._inside(routine):
                for port in ports:
                    if " input" in port.details:
                        self._fresh |= self._module.bits(Node("IDENTIFIER", name=port.name))[0]
                self._step(*routine.children)
        for port, argument in joined:
            if " output" in port.details:
                self._write(argument)

    @contextmanager
    def _inside(self, routine: Node) -> Iterator[None]:
        """A routine's own names hide the module's until it returns."""
        own = {each.name for each in routine.all(*DECLARATIONS)}
        values = dict(self._module.values)
        read = {bit: self._read.pop(bit) for bit in list(self._read) if bit[0] in own}
        hidden = [{bit for bit in bits if bit[0] in own} for bits in (self._fresh, self._set, self._queued)]
        self._fresh, self._queued = self._fresh - hidden[0], self._queued - hidden[2]
        self._calls.append(routine)
        yield
        self._calls.pop()
        self._module.values = values
        self._read = {bit: node for bit, node in self._read.items() if bit[0] not in own} | read
        self._fresh, self._set, self._queued = (
            {bit for bit in bits if bit[0] not in own} | outer
            for bits, outer in zip((self._fresh, self._set, self._queued), hidden, strict=True)
        )
