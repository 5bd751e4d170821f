"""A `.circ` file as it is written: circuits of parts and wires, and which program drew them."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple
from xml.parsers import expat

from nandnet.base.errors import LimitError, NandnetError
from nandnet.base.source import Position, Source
from nandnet.base.text import list_names

MAX_FILE_BYTES = 20_000_000
MAX_WIDTH = 64

Point = tuple[int, int]  # y grows downwards
FACINGS = ("east", "south", "west", "north")  # clockwise


@dataclass(eq=False)
class Element:
    tag: str
    fields: dict[str, str]
    position: Position
    children: list[Element] = field(default_factory=list)
    text: list[str] = field(default_factory=list)

    def each(self, tag: str) -> list[Element]:
        return [child for child in self.children if child.tag == tag]

    def attributes(self) -> dict[str, str]:
        """What Logisim calls attributes: the `<a name val>` elements inside this one."""
        return {a.fields.get("name", ""): a.fields.get("val", "".join(a.text)) for a in self.each("a")}

    def point(self, name: str) -> Point:
        written = self.fields.get(name, "")
        if not (match := re.fullmatch(r"\(?(-?[0-9]{1,9}), ?(-?[0-9]{1,9})\)?", written)):
            raise NandnetError(f'{name}="{written}" is not a place, such as (120,40)', self.position)
        return int(match[1]), int(match[2])


class Document(NamedTuple):
    circuits: dict[str, Element]
    main: str
    libraries: dict[str, str]  # from a part's `lib` to `#Gates`, `file#adder.circ` or the like
    evolution: tuple[int, ...]  # the version of Logisim-evolution; empty for Logisim 2.7
    ignores_open_inputs: bool


class Part:
    """One component. An attribute that the file omits has the program's default, which the caller knows."""

    def __init__(self, element: Element, document: Document) -> None:
        self.name, self.position = element.fields.get("name", ""), element.position
        self.at, self.attributes = element.point("loc"), element.attributes()
        self.label, self.place = self.attributes.get("label", "").strip(), "({},{})".format(*self.at)
        self.document, self.evolution = document, document.evolution
        self.library = element.fields.get("lib", "")  # empty for a circuit in the same file
        if self.library and self.library not in document.libraries:
            raise self.error(f"comes from library {self.library}, which the file does not list")
        self.library = self.library and document.libraries[self.library]

    def __str__(self) -> str:
        return f"the {self.name} {self.label}".rstrip() + f" at {self.place}"

    def error(self, complaint: str, hint: str | None = None) -> NandnetError:
        return NandnetError(f"{self} {complaint}", self.position, hint)

    def is_a(self, *names: str) -> bool:
        """Whether it is one of these built-in parts. A subcircuit may have the same name."""
        return self.name in names and self.library.startswith("#")

    def choice(self, name: str, choices: Collection[str], default: str | None = None) -> str:
        """The default is the first choice, unless another is given."""
        value = self.attributes.get(name, default or next(iter(choices)))
        if value not in choices:
            raise self.error(f"has {name}={value}, which is not read", f"it may be {list_names(choices)}")
        return value

    def flag(self, name: str, default: bool = False) -> bool:
        return self.choice(name, ("false", "true"), str(default).lower()) == "true"

    def number(self, name: str, default: int, most: int = MAX_WIDTH, least: int = 1) -> int:
        written = self.attributes.get(name, str(default))
        if not re.fullmatch(r"[0-9]{1,20}|0x[0-9a-fA-F]{1,16}", written):
            raise self.error(f"has {name}={written}, which is not a whole number")
        if not least <= (value := int(written, 16 if "x" in written else 10)) <= most:
            raise LimitError(f"{self} has {name}={value}: it may be {least} to {most}", self.position)
        return value

    def width(self, default: int = 1) -> int:
        return self.number("width", default)

    def pattern(self, name: str, default: int, width: int) -> int:
        """A number that is cut to `width` bits."""
        return self.number(name, default, (1 << MAX_WIDTH) - 1, 0) % (1 << width)

    @property
    def facing(self) -> str:
        return self.choice("facing", FACINGS)

    @property
    def is_subcircuit(self) -> bool:
        return not self.library or self.library.startswith("file#")

    @property
    def is_output_pin(self) -> bool:
        return self.is_a("Pin") and (self.flag("output") or self.attributes.get("type") == "output")


def parse(source: Source) -> Document:
    root = _tree(source)
    circuits: dict[str, Element] = {}
    for circuit in root.each("circuit"):
        if circuits.setdefault(name := circuit.fields.get("name", ""), circuit) is not circuit:
            raise NandnetError(f"two circuits are called {name}", circuit.position)
    if root.tag != "project" or not circuits:
        raise NandnetError("this is not a Logisim file: it has no <project> with a <circuit>", root.position)
    mains = [name for main in root.each("main") if (name := main.fields.get("name", "")) in circuits]
    return Document(
        circuits,
        [*mains, *circuits][0],
        {lib.fields.get("name", ""): lib.fields.get("desc") or "?" for lib in root.each("lib")},
        _evolution_version(root),
        all(options.attributes().get("gateUndefined") != "error" for options in root.each("options")),
    )


def _evolution_version(root: Element) -> tuple[int, ...]:
    """Other versions and forks have other defaults and shapes, so they would be misread."""
    written = root.fields.get("source", "2.7.1")
    version = tuple(map(int, re.findall(r"[0-9]{1,9}", written)[:3]))
    if version and "HC" not in written and ("Logisim-evolution" in "".join(root.text) or version >= (3,)):
        return version
    if re.fullmatch(r"2\.7\.[0-9]", written):
        return ()
    message = f"this file is from version {written}, and only Logisim 2.7 and Logisim-evolution are read"
    raise NandnetError(message, root.position, "open it in one of those, check the wires, and save it")


def _tree(source: Source) -> Element:
    if len(source.data) > MAX_FILE_BYTES:
        raise LimitError(f"{source.name} is too large: a Logisim file has at most {MAX_FILE_BYTES:,} bytes")
    data, parser = source.text.encode(), expat.ParserCreate("utf-8")
    opened = [Element("", {}, source.at(0))]
    bytes_passed = characters_passed = 0

    def here() -> Position:
        nonlocal bytes_passed, characters_passed
        reached = max(parser.CurrentByteIndex, bytes_passed)
        characters_passed += len(data[bytes_passed:reached].decode(errors="ignore"))
        bytes_passed = reached
        return source.at(characters_passed)

    def start(tag: str, fields: dict[str, str]) -> None:
        opened[-1].children.append(element := Element(tag, fields, here()))
        opened.append(element)

    def refuse_doctype(*_: object) -> None:  # only a DOCTYPE can declare entities or name other files
        raise NandnetError("a Logisim file has no DOCTYPE", here(), "remove it, with any entities")

    parser.buffer_text = True
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: opened.pop()
    parser.CharacterDataHandler = lambda text: opened[-1].text.append(text)
    parser.StartDoctypeDeclHandler = refuse_doctype
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        message = f"this is not well-formed XML: {expat.ErrorString(error.code)}"
        raise NandnetError(message, here(), "it may be cut short or damaged: save it again") from None
    return opened[0].children[0]
