"""From drawings to modules: the ports of each circuit, its parts, and its subcircuits."""

from __future__ import annotations

from typing import NamedTuple

from nandnet.base.errors import LimitError
from nandnet.base.limits import MAX_BLOCK_DEPTH
from nandnet.base.text import UniqueNames
from nandnet.ir.circuit import Kind
from nandnet.ir.module import Module, Net, Use
from nandnet.ir.words import WordBuilder
from nandnet.readers.logisim.appearance import port_name
from nandnet.readers.logisim.cell import Canvas, Cell
from nandnet.readers.logisim.document import Part
from nandnet.readers.logisim.parts import CONSTANTS, DISPLAYS, PARTS
from nandnet.readers.logisim.project import Drawing, Project

OpenBits = frozenset[tuple[Part, int]]  # bits of input pins that the outer circuit does not drive
Timing = tuple[str, ...]


class Block(NamedTuple):
    """A circuit as a module, with the names that its pins have there."""

    key: str
    module: Module
    pins: dict[Part, list[str]]
    clocks: dict[Timing, tuple[str, Part]]  # Clocks of one timing are one input, wherever they are


class Builder:
    """An open enable is not one that is 0, so a circuit is built once for each way of leaving pins open."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.blocks: dict[tuple[Drawing, OpenBits], Block] = {}
        self._outer: list[Drawing] = []

    def build(self, drawing: Drawing, open_bits: OpenBits = frozenset()) -> Block:
        module = Module(drawing.name, drawing.element.position)
        words = WordBuilder(module, self.project.options["max_gates"], module.position)
        canvas = Canvas(self.project.wiring(drawing), words)
        block = self.blocks[drawing, open_bits] = Block(str(len(self.blocks)), module, {}, {})
        is_top, instances = not self._outer, UniqueNames()
        self._outer.append(drawing)
        # Constants go first, so that the parts which read them know them.
        for part in drawing.parts:
            if part.is_a(*CONSTANTS):
                self._add_part(Cell(part, canvas))
            elif part.is_a("Pin"):
                block.pins[part] = Cell(part, canvas).bit_names(part.width())
        for part in drawing.parts:
            if part.is_a("Pin", "Button", "Clock") and not part.is_output_pin:
                _add_input(Cell(part, canvas), block, open_bits, is_top)
        for part in drawing.parts:
            if part.is_subcircuit:
                name = instances.claim(part.label) if part.label else instances.numbered(f"{part.name}_")
                self._add_subcircuit(Cell(part, canvas), block, name)
            elif not part.is_a(*CONSTANTS):
                self._add_part(Cell(part, canvas))
        _add_outputs(drawing, canvas, block, is_top)
        self._outer.pop()
        return block

    def _add_part(self, cell: Cell) -> None:
        if build := PARTS[cell.part.name].build:
            before = len(cell.module.drivers)
            build(cell)
            self.project.count(len(cell.module.drivers) - before, cell.part)

    def _add_subcircuit(self, cell: Cell, outer: Block, name: str) -> None:
        drawing = self.project.inside(cell.part)
        if drawing in self._outer:
            raise cell.part.error("is inside itself")
        if len(self._outer) > MAX_BLOCK_DEPTH:
            raise LimitError(f"circuits are nested more than {MAX_BLOCK_DEPTH} deep", cell.part.position)
        pins = {pin: port_name(pin) for pin in drawing.pins}
        open_bits = frozenset(
            (pin, bit) for pin in pins for bit, is_open in enumerate(cell.open_bits(pins[pin])) if is_open
        )
        inner = self.blocks.get((drawing, open_bits)) or self.build(drawing, open_bits)
        inputs: dict[str, Net] = {port: _clock(cell, outer, clock) for port, clock in inner.clocks.values()}
        outputs: dict[str, Net] = {}
        for pin, port in pins.items():
            if pin.is_output_pin:
                nets = [cell.module.unnamed() for _ in inner.pins[pin]]
                outputs.update(zip(inner.pins[pin], nets, strict=True))
                cell.drive(port, nets)
            else:
                inputs.update(zip(inner.pins[pin], cell.read(port), strict=True))
        cell.module.add_use(Use(inner.key, name, inputs, outputs, cell.part.position))


def _add_input(cell: Cell, block: Block, open_bits: OpenBits, is_top: bool) -> None:
    part = cell.part
    if not part.is_a("Pin") and not cell.wiring.is_touched(part, "output"):
        return
    if part.is_a("Clock"):
        return cell.drive("output", [_clock(cell, block, part)] * cell.ports["output"].width)
    if part.is_a("Button") and not is_top:
        return cell.fail("is inside a subcircuit, where it cannot be a port", "put a pin in its place")
    names = block.pins.get(part) or cell.bit_names(cell.ports["output"].width)
    for name in reversed(names):
        cell.module.add_input(name, part.position)
    cell.drive("output", names)
    # Versions differ on whether a pull acts on an open pin, so such a pin has no value, and no default.
    if part.attributes.get("pull", "none") == "none" and "pull" not in part.attributes.get("behavior", ""):
        strands = enumerate(cell.wiring.strands(part, "output"))
        cell.canvas.left_open.update(strand for bit, strand in strands if (part, bit) in open_bits)


def _clock(cell: Cell, block: Block, clock: Part) -> str:
    defaults = {"highDuration": "1", "lowDuration": "1", "phaseOffset": "0"}
    if (timing := tuple(clock.attributes.get(*each) for each in defaults.items())) not in block.clocks:
        block.clocks[timing] = cell.canvas.names.claim(clock.label or "clock"), clock
        block.module.add_input(block.clocks[timing][0], clock.position)
    return block.clocks[timing][0]


def _add_outputs(drawing: Drawing, canvas: Canvas, block: Block, is_top: bool) -> None:
    """Beside output pins, a display is a port only if it has a label and shows another wire."""
    wiring, pins = canvas.wiring, {pin for pin in drawing.pins if pin.is_output_pin}
    shown = {strand for pin in pins for strand in wiring.strands(pin, "input")}
    shown |= {each for part in drawing.parts if part.is_a("Clock") for each in wiring.strands(part, "output")}
    for part in drawing.parts:
        if part in pins:
            _add_output(Cell(part, canvas), "input", block.pins[part])
        elif is_top and part.is_a(*DISPLAYS) and (part.label or not pins):
            cell = Cell(part, canvas)
            for port, (_, _, width, _) in cell.ports.items():
                if wiring.is_touched(part, port) and not shown.issuperset(wiring.strands(part, port)):
                    suffix = "" if port == "input" else f"_{port}"
                    _add_output(cell, port, cell.bit_names(width, suffix=suffix))
    if is_top and not block.module.outputs:  # a register shows its value on its own face
        for name, position in canvas.stored.items():
            block.module.add_output(name, position)


def _add_output(cell: Cell, port: str, names: list[str]) -> None:
    for name, net in reversed([*zip(names, cell.read(port), strict=True)]):
        cell.gate(Kind.WIRE, [net], name)
        cell.module.add_output(name, cell.part.position)
