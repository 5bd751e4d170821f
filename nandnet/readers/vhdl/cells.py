"""From the entities of GHDL's netlist to modules. Nothing is flattened, so blocks keep their paths."""

from __future__ import annotations

import re
from collections.abc import Mapping
from itertools import chain

from nandnet.base.errors import NandnetError
from nandnet.base.source import Position
from nandnet.base.text import UniqueNames
from nandnet.ir.circuit import Kind
from nandnet.ir.module import ONE_CLOCK, Module, Net, Register, Use
from nandnet.ir.words import WordBuilder
from nandnet.readers.flip_flops import add_flip_flop
from nandnet.readers.unknowns import FLOATING, TWO_VALUES, Flaw, Unknowns, latch
from nandnet.readers.vhdl.files import Design
from nandnet.readers.vhdl.netlist import Cell, Entity, Wire
from nandnet.readers.vhdl.operators import Word, operate

SIGNALS = ("$signal", "$isignal", "$output", "$ioutput", "$port", "$inout", "$iinout", "$nop")
FLIP_FLOPS = ("$dff", "$idff", "$adff", "$iadff")  # a is for an asynchronous reset, i for a first value
DIVISIONS = ("$udiv", "$sdiv", "$umod", "$smod", "$srem")
# In silence, GHDL 2.0 gives one of these to a signal that is a latch or has no value. A '-' is another kind.
UNSET = {"$const_X": "is a latch", "$const_Z": "is 'Z'"}
PARAMETER_BITS = 32


def modules_of(entities: list[Entity], design: Design, unknowns: Unknowns) -> dict[str, Module]:
    by_name, max_gates = {entity.name: entity for entity in entities}, design.options["max_gates"]
    modules = {}
    for entity in entities:
        if entity is not by_name[entity.name]:
            message = f"two architectures of {entity.name} are used, and GHDL's netlist confuses them"
            raise NandnetError(message, design.place(entity.name), "give each an entity of its own")
        modules[entity.name] = module = _Builder(entity, by_name, design, unknowns, max_gates).module
        max_gates -= len(module.drivers)
    return modules


def _bit_names(name: str, width: int, indices: range | None = None) -> list[str]:
    return [name] if width == 1 and not indices else [f"{name}[{index}]" for index in indices or range(width)]


def _digits(cell: Cell, width: int) -> str:
    """Of a constant, low bit first. GHDL gives each word's bits, then perhaps a mask of its Zs and Xs."""
    if cell.kind in ("$const_0", "$const_X", "$const_Z"):
        return cell.kind[-1] * width
    words = [f"{word:0{PARAMETER_BITS}b}"[::-1] for word in cell.parameters]
    if cell.kind in ("$const_UL32", "$const_log"):
        pairs = zip("".join(words[::2]), "".join(words[1::2]), strict=True)
        words = [bit if mask == "0" else "ZX"[int(bit)] for bit, mask in pairs]
    digits = "".join(words)
    return digits.ljust(width, digits[-1] if cell.kind == "$const_SB32" else "0")[:width]


class _Builder:
    def __init__(
        self, entity: Entity, entities: dict[str, Entity], design: Design, unknowns: Unknowns, max_gates: int
    ) -> None:
        self._entities, self._design, self._unknowns = entities, design, unknowns
        self._position = design.place(entity.name)
        self.module = Module(re.sub(r"_[0-9a-f]{40}$", "", entity.name), self._position)  # a hash of generics
        self._build = WordBuilder(self.module, max_gates, self._position)
        self._words: dict[int, Word] = {}  # by the number of each wire
        self._unknown: dict[Net, str] = {}  # the kind of constant that each X or Z is from
        self._starts: dict[Net, Net] = {}  # GHDL may give a first value to a signal, and not its register
        widths = entity.inputs | {name: wire.width for name, wire in entity.outputs.items()}
        self._build.reserve(sum(widths.values()))
        self._ports = {name: _bit_names(name, n, entity.indices.get(name)) for name, n in widths.items()}
        self._names = UniqueNames(net for nets in self._ports.values() for net in nets)
        for name in entity.inputs:
            for net in reversed(self._ports[name]):
                self.module.add_input(net, self._place(name))
        for cell in sorted(entity.cells, key=lambda cell: not cell.kind.startswith("$const")):
            if cell.kind not in FLIP_FLOPS:
                self._add(cell)
        for name, wire in entity.outputs.items():
            self._name(self._word(wire), self._ports[name], self._place(name))
            for net in reversed(self._ports[name]):
                self.module.add_output(net, self._place(name))
        self._add_flip_flops([cell for cell in entity.cells if cell.kind in FLIP_FLOPS])

    def _place(self, name: str) -> Position:
        return self._design.place(self.module.name, name)

    def _word(self, wire: Wire) -> Word:
        """A wire may be read before it is driven."""
        if wire.port:
            return list(self._ports[wire.port])
        if wire.number not in self._words:
            self._build.reserve(wire.width)
            self._words[wire.number] = [self.module.unnamed() for _ in range(wire.width)]
        return self._words[wire.number]

    def _add(self, cell: Cell) -> None:
        operands = [self._word(wire) for wire in cell.operands]
        if cell.kind in self._entities:
            self._add_instance(cell, operands)
            return
        for wire in cell.results:
            self._build.reserve(wire.width)
            word = self._value(cell, operands, wire)
            if (early := self._words.get(wire.number)) is not None:
                for net, bit in zip(early, word, strict=True):
                    self.module.add_gate(Kind.WIRE, (bit,), self._position, net)
            self._words[wire.number] = word

    def _value(self, cell: Cell, operands: list[Word], result: Wire) -> Word:
        build, kind, width = self._build, cell.kind, result.width
        if kind.startswith("$const"):
            known = {"0": build.zero, "1": build.one}
            return [known.get(digit) or self._add_unknown(digit, kind) for digit in _digits(cell, width)]
        if kind in SIGNALS:
            return self._signal(result, *operands)
        match kind:
            case "$posedge":
                return operands[0]
            case "$negedge":
                return build.invert(operands[0])
            case "$extract":
                return operands[0][cell.parameters[0] :][:width]
            case "$tri":
                return build.where(operands[0][0], operands[1], [self._add_unknown("Z")] * width)
            case "$eq" | "$ne" if any(bit in self._unknown for word in operands for bit in word):
                return [build.zero if kind == "$eq" else build.one]  # no signal is ever '-', 'X' or 'Z'
            case "$dlatch":
                held = self._unknowns.add(self.module, self._position, latch(result.label or "this"))
                return build.where(operands[1][0], operands[0], [held] * width)
            case "$resolver":
                raise NandnetError("a signal is driven twice in this entity", self._position, TWO_VALUES)
            case "$mdff" | "$midff":
                raise NandnetError("there are several clocks for one signal", self._position, ONE_CLOCK)
        word = operate(build, kind, operands, width) if operands else None
        if word is None:
            message = f"GHDL made a cell of the kind {kind} of this entity, which is not read"
            raise NandnetError(message, self._position)
        if kind in DIVISIONS:
            return build.where(build.or_(*operands[1]), word, [self._add_unknown("X")] * width)
        return word

    def _signal(self, result: Wire, word: Word, start: Word | None = None) -> Word:
        """Ports get their names later."""
        self._starts.update(zip(word, start or (), strict=False))
        if not result.label or result.label in self._ports:
            return [self._checked(bit, result.label or "a port", self._position) for bit in word]
        nets = [self._names.claim(name) for name in _bit_names(result.label, result.width)]
        return self._name(word, nets, self._place(result.label))

    def _add_unknown(self, digit: str, origin: str = "") -> Net:
        net = self._unknowns.add(self.module, self._position, FLOATING if digit == "Z" else None)
        self._unknown[net] = origin
        return net

    def _name(self, word: Word, nets: list[str], position: Position) -> Word:
        """Drive these nets."""
        for net, bit in zip(nets, word, strict=True):
            self.module.add_gate(Kind.WIRE, (self._checked(bit, net, position),), position, net)
        return list(nets)

    def _checked(self, bit: Net, name: str, position: Position) -> Net:
        """The bit that a signal takes, or a flaw if GHDL had no value to give it."""
        if cause := UNSET.get(self._unknown.get(bit, "")):
            flaw = Flaw(f"{name} {cause} or is never assigned, and it", latch(name).hint)
            return self._unknowns.add(self.module, position, flaw)
        return bit

    def _add_instance(self, cell: Cell, operands: list[Word]) -> None:
        def joined(ports: Mapping[str, object], words: list[Word]) -> dict[str, Net]:
            names = (_bit_names(name, len(word)) for name, word in zip(ports, words, strict=True))
            return dict(zip(chain(*names), chain(*words), strict=True))

        if cell.results:
            entity, label = self._entities[cell.kind], cell.results[0].label
            outputs = joined(entity.outputs, [self._word(wire) for wire in cell.results])
            use = Use(cell.kind, label or None, joined(entity.inputs, operands), outputs, self._place(label))
            self.module.add_use(use)

    def _add_flip_flops(self, cells: list[Cell]) -> None:
        """Each takes over the name of a signal or a port that only copies it."""
        drivers = self.module.drivers
        copies = {
            gate.operands[0]: net
            for net, gate in reversed(drivers.items())
            if gate.kind is Kind.WIRE and isinstance(net, str)
        }
        for cell in cells:
            [clock], following, *rest = map(self._word, cell.operands)
            initial = rest.pop() if cell.kind.startswith("$i") else None
            for place, q in reversed([*enumerate(self._word(cell.results[0]))]):
                position: Position | None = self._position
                if q in copies:
                    position = drivers.pop(copies[q]).position
                    self.module.add_gate(Kind.WIRE, (copies[q],), position, q)
                starts_high = (initial[place] if initial else self._starts.get(q)) == self._build.one
                register = Register(following[place], int(starts_high), position, clock)
                resets = [(rest[0][0], rest[1][place])] if rest else []
                add_flip_flop(self.module, copies.get(q, q), register, resets, self._names)
