"""The circuits of a file and of its libraries, each with its parts wired up."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import PureWindowsPath

from nandnet.base.errors import did_you_mean
from nandnet.base.source import Source
from nandnet.ir.elaborate import refuse_past_gate_limit
from nandnet.readers.includes import included_file, real_path
from nandnet.readers.logisim.appearance import subcircuit_ports
from nandnet.readers.logisim.document import Document, Element, Part, parse
from nandnet.readers.logisim.parts import PARTS
from nandnet.readers.logisim.shapes import Ports
from nandnet.readers.logisim.wiring import Wiring
from nandnet.readers.options import ReadOptions


@dataclass(eq=False)
class Drawing:
    """One circuit. Its parts run from top to bottom."""

    name: str
    element: Element
    parts: list[Part]
    pins: list[Part]
    shapes: dict[str, Ports] = field(default_factory=dict)  # as a subcircuit, for each facing
    wiring: Wiring | None = None


class Project:
    """Libraries and circuits are looked at only once something uses them."""

    def __init__(self, source: Source, options: ReadOptions) -> None:
        self.options, self.document = options, parse(source)
        self._files = {real_path(source): self.document}
        self._libraries: dict[tuple[Source, str], Document] = {}
        self._drawings: dict[Element, Drawing] = {}
        self._size = 0

    def drawing(self, document: Document, name: str) -> Drawing:
        if (element := document.circuits[name]) not in self._drawings:
            parts = [Part(each, document) for each in element.each("comp")]
            parts.sort(key=lambda part: part.at[::-1])
            pins = [part for part in parts if part.is_a("Pin")]
            self._drawings[element] = Drawing(name, element, parts, pins)
        return self._drawings[element]

    def inside(self, instance: Part) -> Drawing:
        document = self._library(instance) if instance.library else instance.document
        if instance.name not in document.circuits:
            hint = did_you_mean(instance.name, document.circuits)
            raise instance.error(f"is not a circuit of {instance.library[5:] or 'this file'}", hint)
        return self.drawing(document, instance.name)

    def wiring(self, drawing: Drawing) -> Wiring:
        """Its ports count towards the limit each time that it is built."""
        ports = {}
        for part in drawing.parts:
            ports[part] = self.ports(part)
            self.count(sum(port.width or 1 for port in ports[part].values()) or 1, part)
        drawing.wiring = drawing.wiring or Wiring(drawing.element.each("wire"), ports)
        return drawing.wiring

    def count(self, size: int, part: Part) -> None:
        """Gates, and bits of ports, towards the limit on the whole project."""
        self._size += size
        refuse_past_gate_limit(self._size, self.options["max_gates"], part.position)

    def ports(self, part: Part) -> Ports:
        if part.is_subcircuit:
            inner = self.inside(part)
            if part.facing not in inner.shapes:
                inner.shapes[part.facing] = subcircuit_ports(part, inner.element, inner.pins)
            return inner.shapes[part.facing]
        if not part.is_a(*PARTS):
            raise part.error("is a part that is not read", "docs/logisim.md lists those that are")
        return PARTS[part.name].ports(part)

    def _library(self, instance: Part) -> Document:
        if (key := (instance.position.source, instance.library)) not in self._libraries:
            path = PureWindowsPath(instance.library.removeprefix("file#"))
            if path.suffix.lower() != ".circ":
                raise instance.error(f"comes from {path.name}, which is not a .circ file")
            # A whole path is one on the author's computer.
            source = included_file(path.name if path.anchor else str(path), instance.position, self.options)
            if real_path(source) not in self._files:
                self._files[real_path(source)] = parse(source)
            self._libraries[key] = self._files[real_path(source)]
        if bool(self._libraries[key].evolution) != bool(instance.evolution):
            hint = "Logisim 2.7 and Logisim-evolution have different defaults: save both files with one"
            raise instance.error(f"comes from {instance.library[5:]}, which the other Logisim saved", hint)
        return self._libraries[key]
