"""One part in its circuit: what it reads at its ports, and what it drives."""

from __future__ import annotations

from dataclasses import dataclass, field

from nandnet.base.errors import NandnetError
from nandnet.base.source import Position
from nandnet.base.text import UniqueNames
from nandnet.ir.circuit import Kind
from nandnet.ir.module import Net
from nandnet.ir.words import Bits, WordBuilder
from nandnet.readers.logisim.document import Part
from nandnet.readers.logisim.wiring import Strand, Wiring


class Fault(Position):
    """The position of a gate that stands for a bit with no value. It is an error if an output needs it."""

    error: NandnetError


@dataclass
class Canvas:
    """What the parts of one circuit share."""

    wiring: Wiring
    words: WordBuilder
    names: UniqueNames = field(default_factory=UniqueNames)
    nets: dict[Strand, Net] = field(default_factory=dict)
    left_open: set[Strand] = field(default_factory=set)  # of input pins that the outer circuit does not drive
    stored: dict[str, Position] = field(default_factory=dict)  # the bits of its flip-flops and registers


class Cell:
    """Words are lists of nets, low bit first."""

    def __init__(self, part: Part, canvas: Canvas) -> None:
        self.part, self.canvas, self.wiring, self.words = part, canvas, canvas.wiring, canvas.words
        self.module, self.ports = canvas.words.module, canvas.wiring.ports[part]
        self.words.position = part.position

    def numbered(self, prefix: str) -> list[str]:
        """Such as the ports `input 0`, `input 1`, ..."""
        return [name for name in self.ports if name.startswith(f"{prefix} ")]

    def open_bits(self, port: str) -> list[bool]:
        wiring, left_open = self.wiring, self.canvas.left_open
        strands = wiring.strands(self.part, port)
        return [x not in wiring.faults and (x not in wiring.drivers or x in left_open) for x in strands]

    def read(self, port: str) -> list[Net]:
        word = []
        for bit, strand in enumerate(strands := self.wiring.strands(self.part, port)):
            if strand in self.wiring.faults:
                word.append(self.fault(self.wiring.faults[strand]))
            elif strand in self.wiring.drivers:
                word.append(self.canvas.nets.setdefault(strand, self.module.unnamed()))
            else:
                what = f"bit {bit} of its {port}" if len(strands) > 1 else f"its {port}"
                hint = "look for a wire that stops short of a port, or for one that leads nowhere"
                word.append(self.fault(self.part.error(f"has nothing that drives {what}", hint)))
        return word

    def control(self, port: str, if_open: int) -> Net:
        """One bit, such as an enable, which need not be driven, or be there at all."""
        if port not in self.ports or all(self.open_bits(port)):
            return self.words.constant(if_open, 1)[0]
        return self.read(port)[0]

    def drive(self, port: str, word: Bits) -> None:
        for strand, net in zip(self.wiring.strands(self.part, port), word, strict=True):
            if strand not in self.wiring.faults and self.canvas.nets.setdefault(strand, net) != net:
                self.gate(Kind.WIRE, [net], self.canvas.nets[strand])  # an earlier part has read it

    def fail(self, complaint: str, hint: str | None = None) -> None:
        """Give no output a value."""
        for name, port in self.ports.items():
            if port.drives:
                self.drive(name, [self.fault(self.part.error(complaint, hint))] * port.width)

    def fault(self, error: NandnetError) -> Net:
        position = Fault(*self.part.position)
        position.error = error
        return self.module.add_gate(Kind.ZERO, (), position)

    def gate(self, kind: Kind, operands: Bits, target: Net | None = None) -> Net:
        """A gate as it was drawn: never folded, and never shared."""
        return self.module.add_gate(kind, operands, self.part.position, target)

    def bit_names(self, width: int, unlabelled: str = "pin", suffix: str = "") -> list[str]:
        """New names, from the part's label or else from its place."""
        claim, (x, y) = self.canvas.names.claim, self.part.at
        name = claim((self.part.label or f"{unlabelled}_{x}_{y}") + suffix)
        return [name] if width == 1 else [claim(f"{name}[{bit}]") for bit in range(width)]
