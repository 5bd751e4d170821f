"""Finding modules, in a file and in those beside it, and choosing the top one. Nothing is parsed yet."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property

from nandnet.base.errors import NandnetError, did_you_mean
from nandnet.base.files import read_file
from nandnet.base.source import Note, Position, Source
from nandnet.base.text import list_names
from nandnet.readers.folders import VERILOG, files_beside
from nandnet.readers.includes import ONE_FILE_ONLY
from nandnet.readers.options import ReadOptions
from nandnet.readers.parsing import refuse_undecodable
from nandnet.readers.verilog.preprocess import Macro, Text, preprocess
from nandnet.readers.verilog.vendors import vendor_cell
from nandnet.readers.verilog.words import KEYWORDS, NAME, STRING, WordFinder, unescaped

_BOUNDARY = WordFinder("module", "endmodule", "macromodule", "primitive", "endprimitive")
_HEAD = re.compile(rf"\w+\s+({NAME})")
_NO_PORTS = re.compile(r"\s*(#\s*\((?:[^()]|\([^()]*\))*\)\s*)?(\(\s*\)\s*)?;")
_AFTER_MODULE = rf"\s*+(?:#|(?:{NAME}\s*+(?:\[[^\[\]]*+\]\s*+)?)?\()"
_WIRES_OR_PINS = r"(?:wire [\w, ]++;\s*+|\.\w++\([\w\[\]]*+\)[\s,]*+)++"  # most of a netlist, passed at once
_INSTANCE = re.compile(rf"{_WIRES_OR_PINS}|{STRING}|({NAME}){_AFTER_MODULE}|{NAME}")
_SIMULATION = WordFinder(r"\$(?:monitor|display|finish|stop|dumpvars)", r"initial(?=[^;#]{0,1000}+;?\s*+#)")
_SHARED_DECLARATION = re.compile(r"package|typedef|import|parameter|localparam|function")
_OTHER_UNIT = re.compile(r"interface|class|program|timeunit|timeprecision|config")
_OUTPUT = WordFinder("output", "inout")


@dataclass(frozen=True, eq=False)
class Definition:
    """The text of one module or primitive, from its keyword to its end."""

    name: str
    text: str
    name_span: tuple[int, int]
    file: Text
    start: int

    def at(self, offset: int) -> Position:
        return self.file.at(self.start + offset)

    @property
    def position(self) -> Position:
        return self.at(self.name_span[0])

    @property
    def has_ports(self) -> bool:
        return not _NO_PORTS.match(self.text, self.name_span[1])

    @property
    def has_outputs(self) -> bool:
        return any(_OUTPUT.find(self.text))

    def contains(self, position: Position) -> bool:
        first, last = self.at(0), self.at(len(self.text) - 1)
        return position.source is first.source and first.offset <= position.offset <= last.offset

    @cached_property
    def callees(self) -> list[str]:
        """The names that stand where an instance's module does. Functions may be among them."""
        names = dict.fromkeys(_INSTANCE.findall(self.text, self.name_span[1]))
        return [unescaped(name) for name in names if name and name not in KEYWORDS]


class Library:
    def __init__(self, source: Source, options: ReadOptions) -> None:
        self.shared: list[Definition] = []  # SystemVerilog's packages and such, outside any module
        self.notes: list[Note] = []
        self._shared_texts: set[str] = set()
        self._source, self._options = source, options
        self._macros = {"SYNTHESIS": Macro(None, "1")}
        self._definitions = self._split(preprocess(source, options, self._macros))

    def all_notes(self) -> tuple[Note, ...]:
        """Each message once, and none about a testbench."""
        benches = [each for each in self._definitions.values() if not each.has_ports]
        notes: dict[str, Note] = {}
        for note in self.notes:
            if note.position is None or not any(bench.contains(note.position) for bench in benches):
                notes.setdefault(note.message, note)
        return tuple(notes.values())

    def top(self) -> Definition:
        """The module that `--top` names, or else the one that no other uses, testbenches aside."""
        name = self._options["top"]
        if name is not None:
            if name not in self._definitions:
                hint = f"the modules are {list_names(self._definitions)}"
                raise NandnetError(f"there is no module called {name}", self._source.at(0), hint)
            return self._definitions[name]
        designs = [each for each in self._definitions.values() if each.has_ports]
        if not designs:
            advice = "this is a testbench: name the file of the circuit" if self._definitions else None
            raise NandnetError("the file has no module with ports", self._source.at(0), advice)
        return designs[0] if len(designs) == 1 else self._choose(designs)

    def _choose(self, designs: list[Definition]) -> Definition:
        used = {name for each in designs for name in each.callees if name != each.name}
        roots = [each for each in designs if each.name not in used] or designs
        if len(roots) == 1:
            return roots[0]
        tested = {name for each in self._definitions.values() if not each.has_ports for name in each.callees}
        stem = self._source.path and self._source.path.stem
        answers = [each for each in roots if each.has_outputs] or roots
        candidates = [each for each in answers if not any(_SIMULATION.find(each.text))] or answers
        for chosen, reason in (
            (answers, "the others have no outputs"),
            (candidates, "the others print or wait, as testbenches do"),
            ([each for each in candidates if each.name == stem], "the file is named after it"),
            ([each for each in candidates if each.name in tested], "the testbench uses it"),
        ):
            if len(chosen) == 1:
                others = list_names(each.name for each in roots if each not in chosen)
                message = (
                    f"reading the module {chosen[0].name} and not {others}, since {reason}; --top picks one"
                )
                self.notes.append(Note(message, chosen[0].position, is_doubt=len(answers) > 1))
                return chosen[0]
        names = list_names(each.name for each in candidates)
        hint = "pick one with --top"
        raise NandnetError(f"several modules could be the top one: {names}", roots[0].position, hint)

    def find(self, name: str) -> Definition | None:
        if name not in self._definitions and (definition := self._find_beside(name) or self._find_cell(name)):
            self._definitions[name] = definition
        return self._definitions.get(name)

    def require(self, name: str, position: Position) -> Definition:
        if definition := self.find(name):
            return definition
        gates = ["and", "nand", "or", "nor", "xor", "xnor", "not", "buf"]
        hint = did_you_mean(name, [*self._definitions, *gates], cutoff=0.75)
        if re.search(r"dff|flip|flop", name, re.IGNORECASE):
            hint = "its name suggests a flip-flop, which is written: always @(posedge clk) q <= d;"
        where = "define it in this file, or in one beside it" if self._options["siblings"] else ONE_FILE_ONLY
        message = f"the module {name} is not defined"
        raise NandnetError(message, position, f"{hint}\n{where}" if hint else where)

    @cached_property
    def _siblings(self) -> list[Source]:
        path = self._source.path
        if path is None or not self._options["siblings"]:
            return []
        return [read_file(other) for other in files_beside(path, VERILOG)]

    def _find_beside(self, name: str) -> Definition | None:
        """From the file of the module's name, or else from any file, so long as all that have it agree."""
        head = re.compile(rf"(?:module|primitive)\s+\\?{re.escape(name)}(?![\w$])")
        sources = [source for source in self._siblings if head.search(source.text)]
        sources = [source for source in sources if source.path and source.path.stem == name] or sources
        files = [self._split(preprocess(source, self._options, dict(self._macros))) for source in sources]
        files = [definitions for definitions in files if name in definitions]
        for other in files[1:]:
            _refuse_if_different(files[0][name], other[name])
        if not files:
            return None
        self._definitions = files[0] | self._definitions
        return files[0][name]

    def _find_cell(self, name: str) -> Definition | None:
        text = vendor_cell(name)
        cell = text and preprocess(Source.from_text(text, f"<the cell {name}>"), self._options, {})
        return self._split(cell)[name] if cell else None

    def find_packages(self, user: Definition) -> None:
        """Add those that it names from the files beside, each before its users."""
        for name in dict.fromkeys(re.findall(r"(?<!\w)(\w++)::", user.text)):
            head = re.compile(rf"\bpackage\s+{name}\s*;")
            if any(head.search(each.text) for each in self.shared):
                continue
            known = list(self.shared)
            for source in [source for source in self._siblings if head.search(source.text)][:1]:
                self._split(preprocess(source, self._options, dict(self._macros)))
            added = self.shared[len(known) :]
            self.shared = added + known
            for package in added:
                self.find_packages(package)

    def _split(self, file: Text) -> dict[str, Definition]:
        self.notes += file.doubts
        definitions: dict[str, Definition] = {}
        start, done = None, 0
        for word in _BOUNDARY.find(file.text):
            if word[0].startswith("end") == (start is None):
                raise _unbalanced(file, start, word.start())
            if start is None:
                self._add_outside(file, done, word.start())
                start = word.start()
                continue
            definition = _definition(file, start, word.end())
            _refuse_if_different(definitions.setdefault(definition.name, definition), definition)
            start, done = None, word.end()
        if start is not None:
            raise _unbalanced(file, start, len(file.text.rstrip()))
        self._add_outside(file, done, len(file.text))
        return definitions

    def _add_outside(self, file: Text, start: int, end: int) -> None:
        first = re.compile(r"(?:\s*:\s*\w+)?+[\s;]*+(\w+|.)").match(file.text, start, end)
        if first is None or _OTHER_UNIT.fullmatch(first[1]):
            return
        start, position = first.start(1), file.at(first.start(1))
        refuse_undecodable(position.source, first[1], position.offset)
        if not _SHARED_DECLARATION.fullmatch(first[1]):
            hint = did_you_mean(first[1], ["module"]) or "comments start with //, and directives with `"
            raise NandnetError(f"unexpected {first[1]!r} outside any module", position, hint)
        if file.text[start:end] not in self._shared_texts:
            self._shared_texts.add(file.text[start:end])
            self.shared.append(Definition(first[1], file.text[start:end], (0, 0), file, start))


def _definition(file: Text, start: int, end: int) -> Definition:
    text = file.text[start:end]
    head = _HEAD.match(text)
    if head is None or head[1] in KEYWORDS:
        hint = head and f"{head[1]} is a reserved word"
        raise NandnetError("this module needs a name that starts with a letter", file.at(start), hint)
    return Definition(unescaped(head[1]), text, head.span(1), file, start)


def _unbalanced(file: Text, start: int | None, offset: int) -> NandnetError:
    if start is None:
        hint = "one starts: module NAME ("
        return NandnetError("this ends a module, but none has begun", file.at(offset), hint)
    hint = "add it, or see whether the file was cut short"
    message = f"missing endmodule for the module on line {file.at(start).line}"
    return NandnetError(message, file.at(offset), hint)


def _refuse_if_different(first: Definition, second: Definition) -> None:
    if first is not second and first.text.split() != second.text.split():
        message = f"the module {second.name} is defined twice: it is also at {first.position}"
        raise NandnetError(message, second.position, "remove or rename one of the two")
