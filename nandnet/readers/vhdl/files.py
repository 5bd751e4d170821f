"""Which entity is the top one, which files it needs, and where a name stands in them."""

from __future__ import annotations

import re
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

from nandnet.base.errors import NandnetError
from nandnet.base.files import read_file
from nandnet.base.source import Note, Position, Source
from nandnet.base.text import list_names
from nandnet.readers.folders import VHDL, VHDL_DESIGN, VHDL_USE, files_beside
from nandnet.readers.options import ReadOptions

HEADS, BODIES = ("entity", "package"), ("architecture", "package body")

_COMMENT = re.compile(r"""('.'|"[^"\n]*")|--.*|/\*(?s:.*?)(?:\*/|\Z)""")
_QUOTED = re.compile(r"""'.'|"[^"\n]*\"""")
_UNIT = re.compile(r"\b(entity|architecture|package body|package)\s+(?:\w+\s+of\s+)?(\w+)\s+is\b")
# No file can be opened, and no outside code called, without one of these words.
_OUTSIDE = re.compile(r"(?<!\w)(?:file_open|file|foreign)(?!\w)", re.IGNORECASE | re.ASCII)


def _blank(found: re.Match[str]) -> str:
    return re.sub(".", " ", found[0])


class File:
    """`text` has blanks for comments. `code` has them for strings too, and is in lower case."""

    def __init__(self, source: Source) -> None:
        self.source = source
        text = _COMMENT.sub(lambda found: found[1] or _blank(found), source.text).replace("\t", " ")
        self.text = text.encode("latin-1", "replace").decode("latin-1")  # which is VHDL's own encoding
        self.code = _QUOTED.sub(_blank, self.text).lower()
        self.units = {(unit[1], unit[2]): unit.start(2) for unit in _UNIT.finditer(self.code)}
        self.library_names = re.findall(r"\bwork\.(\w+)", self.code)

    def for_ghdl(self) -> bytes:
        if word := _OUTSIDE.search(self.code):
            message = f"{word[0]} is not read: a circuit opens no other file, and asks nothing of a simulator"
            hint = "write a table's values in a constant, and keep testbenches in files of their own"
            raise NandnetError(message, self.source.at(word.start()), hint)
        # Any that is left is in a string, unless GHDL ends strings elsewhere than we do.
        return _OUTSIDE.sub(_blank, self.text).encode("latin-1")

    def at(self, line: int, column: int) -> Position:
        before = self.code.split("\n")[: line - 1]
        return self.source.at(min(sum(len(each) + 1 for each in before) + column - 1, len(self.code)))


class Design:
    def __init__(self, source: Source, options: ReadOptions) -> None:
        self.options, self.files = options, [File(source)]
        self.notes: list[Note] = []
        self.top = self._choose_top(self.files[0])
        self.position = self.place(self.top)
        for file in self.files:
            own = [name for _, name in file.units]  # an entity and its architecture may be in two files
            for name in dict.fromkeys([*own, *file.library_names, *re.findall(VHDL_USE, file.code)]):
                self._add_beside(name)

    def _choose_top(self, file: File) -> str:
        """The entity that `--top` names, or else the one with ports that no other uses."""
        designs, asked = re.findall(VHDL_DESIGN, file.code), self.options["top"]
        if not designs:
            hint = "this is a testbench: name the file of the circuit" if "entity" in file.code else None
            raise NandnetError("the file has no entity with ports", file.source.at(0), hint)
        if asked is not None:
            if asked.lower() not in designs:
                hint = f"the entities are {list_names(designs)}"
                raise NandnetError(f"there is no entity called {asked}", file.source.at(0), hint)
            return asked.lower()
        starts = sorted((start, name) for (_, name), start in file.units.items())
        ends = [start for start, _ in starts[1:]] + [len(file.code)]
        used = {
            part
            for (start, name), end in zip(starts, ends, strict=True)
            for part in re.findall(VHDL_USE, file.code[start:end])
            if name in designs and part != name
        }
        roots: list[str] = [name for name in dict.fromkeys(designs) if name not in used] or designs
        stem = file.source.path and file.source.path.stem.lower()
        top = stem if stem and stem in roots else roots[-1]
        if others := [name for name in roots if name != top]:
            reason = "the file is named after it" if top == stem else "it is last"
            message = f"reading the entity {top} and not {list_names(others)}, since {reason}"
            self.notes.append(Note(f"{message}; --top picks one", self.place(top), is_doubt=True))
        return top

    @cached_property
    def _siblings(self) -> list[File]:
        path = self.files[0].source.path
        beside = files_beside(path, VHDL) if path and self.options["siblings"] else []
        return [File(read_file(other)) for other in beside if not other.is_symlink()]

    def _add_beside(self, name: str) -> None:
        """From the file of that name, or else from any file, so long as all that have it agree."""
        for unit in [(kind, name) for kind in HEADS + BODIES]:
            if any(unit in file.units for file in self.files):
                continue
            found = [file for file in self._siblings if unit in file.units]
            if unit[0] in BODIES:  # and not another version's
                found = [file for file in found if not any((kind, name) in file.units for kind in HEADS)]
            found = [x for x in found if x.source.path and x.source.path.stem.lower() == name] or found
            for other in found[1:]:
                if other.code.split() != found[0].code.split():
                    message = f"the {unit[0]} {name} is defined twice: it is also in {found[0].source.name}"
                    position = other.source.at(other.units[unit])
                    raise NandnetError(message, position, "remove or rename one of the two")
            self.files += found[:1]

    def order(self) -> list[int]:
        """The numbers of the files, each after those that it needs, and else the first one last."""
        heads = [{name for kind, name in file.units if kind in HEADS} for file in self.files]
        homes = {name: number for number, names in reversed([*enumerate(heads)]) for name in names}
        needs = {}
        for number, file in reversed([*enumerate(self.files)]):
            names = {*file.library_names, *(name for _, name in file.units)} - heads[number]
            needs[number] = sorted({homes[name] for name in names if name in homes})
        try:
            return list(TopologicalSorter(needs).static_order())
        except CycleError:
            return list(needs)  # GHDL will say what it lacks

    def place(self, entity: str, name: str | None = None) -> Position:
        """Where an entity starts, or first mentions a name. GHDL adds the generics to an entity's name."""
        entity = entity.lower()
        while entity:
            for file in self.files:
                if (start := file.units.get(("entity", entity))) is not None:
                    word = re.compile(rf"\b{re.escape((name or entity).lower())}\b").search(file.code, start)
                    return file.source.at(word.start() if word else start)
            entity = entity.rpartition("_")[0]
        return self.files[0].source.at(0)
