"""The Berkeley Logic Interchange Format: models made of covers and of other models."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from nandnet.base.errors import NandnetError, did_you_mean
from nandnet.base.source import Note, Position, Source, new_tuple
from nandnet.base.text import count, list_names
from nandnet.ir.circuit import Circuit, Kind
from nandnet.ir.elaborate import elaborate
from nandnet.ir.module import Module, Net, Register, Use
from nandnet.passes.rewrite import without_idle_constants
from nandnet.readers.covers import Cover, Covers, cover_of
from nandnet.readers.includes import included_file, real_path
from nandnet.readers.options import ReadOptions
from nandnet.readers.parsing import REPLACEMENT, refuse_undecodable, scan

COMMANDS = (".model", ".inputs", ".outputs", ".names", ".subckt", ".latch", ".exdc", ".search", ".end")
NO_LOGIC = re.compile(
    r"\.(area|delay|wire|wire_load_slope|clock|clock_event|cycle|attr|param|cname|spec"
    r"|(default_)?((max_)?input_(arrival|drive|load)|output_(required|load)))"
)
UNREADABLE = {
    ".gate": ("is a cell of a library that is not in the file", "write the netlist unmapped, with .names"),
    ".blackbox": ("leaves this model's logic out", "define the model with .names"),
    ".mlatch": ("is a latch from a library", "write it with .latch"),
    ".flop": ("is ABC's own flip-flop", "write it with .latch"),
}
YOSYS_UNKNOWN = "$undef"  # Yosys's x, which it writes as if it were 0

_COMMENT_OR_JOIN = re.compile(r"#[^\n]*|\\[^\S\n]*(?:\n|\Z)")


class _Statement(NamedTuple):
    command: str
    words: list[str]
    rows: str  # of a cover
    position: Position


def read(source: Source, options: ReadOptions) -> Circuit:
    models = _read_models(source, options)
    if options["top"] is not None and options["top"] not in models:
        hint = f"the models are {list_names(models)}"
        raise NandnetError(f"there is no model called {options['top']}", source.at(0), hint)
    top = models[options["top"] or next(iter(models))]
    if not top.ports[1]:
        raise NandnetError("the model has no outputs", top.position, "list them after .outputs")
    modules: dict[str, Module] = {}
    pending = [top.name]
    while pending:
        if (name := pending.pop()) not in modules:
            modules[name] = _Builder(models[name], models).module
            pending += [use.module for use in modules[name].uses]
    unused = [] if options["top"] else [each for each in models.values() if each.name not in modules]
    declares_outputs = any(each.command == ".outputs" for each in top.body)
    circuit = without_idle_constants(elaborate(modules[top.name], modules, options["max_gates"]))
    return circuit.annotated(notes=_rivals(top, unused), declares_outputs=declares_outputs)


def _rivals(top: _Model, unused: list[_Model]) -> tuple[Note, ...]:
    """A model of the same file that the first does not use may be the one that was meant."""
    names = [each.name for each in unused if each.position.source is top.position.source]
    message = f"{top.name} is read, as the first model, but does not use {list_names(names)}; --top chooses"
    return (Note(message, top.position, is_doubt=True),) if names else ()


def _statements(source: Source) -> Iterator[_Statement]:
    may_be_undecodable = REPLACEMENT in source.text or "\0" in source.text
    for token in scan("blif", source):
        text, position = token[token.lastindex or 0], new_tuple(Position, (source, token.start()))
        if may_be_undecodable:
            uncommented = re.sub(r"#.*", lambda comment: " " * len(comment[0]), text)
            refuse_undecodable(source, uncommented, position.offset)
        if token.lastgroup == "STRAY":
            hint = "comments start with #"
            raise NandnetError("this is neither a command nor a row under .names", position, hint)
        if "#" in text or "\\" in text:
            text = _COMMENT_OR_JOIN.sub("", text)
        line, _, rows = text.partition("\n")
        words = line.split()
        command = words.pop(0)
        if command == ".start_kiss":  # at once, since its rows are not BLIF
            raise NandnetError(
                ".start_kiss starts a state machine", position, "save its table alone, as a .kiss2 file"
            )
        yield new_tuple(_Statement, (command, words, rows, position))


class _Model:
    def __init__(self, name: str, position: Position) -> None:
        self.name, self.position = name, position
        self.body: list[_Statement] = []
        self.dont_care_body: list[_Statement] = []

    @cached_property
    def ports(self) -> tuple[dict[str, Position], dict[str, Position]]:
        """The inputs and the outputs. Where no list is given, the nets with no driver, or with no reader."""
        listed: dict[str, dict[str, Position]] = {}
        for each in self.body:
            if each.command in {".inputs", ".outputs", ".clock"}:
                role = ".outputs" if each.command == ".outputs" else ".inputs"
                listed.setdefault(role, {}).update(dict.fromkeys(each.words, each.position))
        if len(listed) < 2 and not any(each.command in (".subckt", ".latch") for each in self.body):
            covers = [each for each in self.body if each.command == ".names"]
            driven = {name: each.position for each in covers for name in each.words[-1:]}
            read = {name: each.position for each in covers for name in each.words[:-1]}
            listed.setdefault(".inputs", {name: at for name, at in read.items() if name not in driven})
            listed.setdefault(".outputs", {name: at for name, at in driven.items() if name not in read})
        return listed.get(".inputs", {}), listed.get(".outputs", {})


def _read_models(first: Source, options: ReadOptions) -> dict[str, _Model]:
    """The models of a file in order, then those of the files that it searches."""
    models: dict[str, _Model] = {}
    sources, seen = [first], {real_path(first)}
    for source in sources:
        body, is_ended = None, False
        for statement in _statements(source):
            if statement.command == ".names" and body is not None and not is_ended:  # as nearly all are
                body.append(statement)
                continue
            command, words, _, position = statement
            if command == ".search":
                searched = included_file(" ".join(words).strip('"'), position, options)
                if real_path(searched) not in seen:
                    seen.add(real_path(searched))
                    sources.append(searched)
                continue
            if command == ".model" or body is None:
                name = " ".join(words) if command == ".model" and words else source.name
                if name in models:
                    raise NandnetError(f"there are two models called {name}", position)
                model = models[name] = _Model(name, position)
                body, is_ended = model.body, False
            if command == ".end":
                is_ended = True
            elif is_ended:
                raise NandnetError(f"{command} comes after .end", position, "start another model with .model")
            elif command == ".exdc":
                body = model.dont_care_body
            elif command != ".model":
                body.append(statement)
        if not models:
            raise NandnetError("the file has no model", source.at(0))
    return models


class _Builder:
    """Makes the module of one model."""

    def __init__(self, model: _Model, models: dict[str, _Model]) -> None:
        self.module = Module(model.name, model.position)
        self._models, self._covers = models, Covers(self.module)
        inputs, _ = model.ports
        for name, position in inputs.items():
            self.module.add_input(name, position)
        for statement in model.body:
            self._add(statement)
        if not self.module.outputs:
            for name, position in model.ports[1].items():
                self.module.add_output(name, position)
        self._add_dont_cares(model)

    def _add(self, statement: _Statement) -> None:
        command, words, rows, position = statement
        if command == ".names":
            if not words:
                raise NandnetError(".names needs the name of its output", position)
            cover = _cover(len(words) - 1, rows)
            if cover is None:
                raise _bad_cover(statement)
            if len(words) > 1 or words[0] != YOSYS_UNKNOWN:
                self._covers.add(words[:-1], cover, position, words[-1])
        elif command == ".outputs":
            for name in words:
                self.module.add_output(name, position)
        elif command == ".latch" and 2 <= len(words) <= 5:
            self._add_latch(words, position)
        elif command == ".subckt" and words:
            self._add_use(words[0], words[1:], position)
        elif command in (".conn", ".barbuf") and len(words) == 2:
            self.module.add_gate(Kind.WIRE, words[:1], position, words[1])
        elif command != ".inputs" and not NO_LOGIC.fullmatch(command):
            raise _bad_command(statement)

    def _add_latch(self, words: list[str], position: Position) -> None:
        """`.latch d q [type clock] [initial]`. The initial values 2 and 3, which say nothing, are 0."""
        following, name, *rest = words
        initial = rest.pop() if len(rest) % 2 else "0"
        edge, clock = rest or ("re", "NIL")
        if initial not in ("0", "1", "2", "3"):
            raise NandnetError(f"the initial value of {name} is 0, 1, 2 or 3, not {initial}", position)
        if edge not in ("re", "fe"):
            raise NandnetError(
                f"{name} is a latch of type {edge}, and not a flip-flop", position, "use re or fe"
            )
        net: Net | None = None if clock == "NIL" else clock
        if net is not None and edge == "fe":
            net = self.module.add_gate(Kind.NOT, [net], position)
        self.module.add_register(name, Register(following, int(initial == "1"), position, net))

    def _add_use(self, name: str, bindings: list[str], position: Position) -> None:
        if name not in self._models:
            raise NandnetError(f"the model {name} is not defined", position, did_you_mean(name, self._models))
        model_inputs, model_outputs = self._models[name].ports
        inputs: dict[str, Net] = {}
        outputs: dict[str, Net] = {}
        for binding in bindings:
            port, _, net = binding.partition("=")
            if not port or not net:
                hint = "write port=net, with no blanks"
                raise NandnetError(f"{binding} does not join a port to a net", position, hint)
            if port not in model_inputs and port not in model_outputs:
                hint = f"its ports are {list_names([*model_inputs, *model_outputs])}"
                raise NandnetError(f"{name} has no port {port}", position, hint)
            bound = inputs if port in model_inputs and port not in inputs else outputs
            if port in outputs or (bound is outputs and port not in model_outputs):
                raise NandnetError(f"the port {port} is joined twice", position)
            bound[port] = net
        self.module.add_use(Use(name, None, inputs, outputs, position))

    def _add_dont_cares(self, model: _Model) -> None:
        """The network after `.exdc` reads the same inputs, but all its other nets are its own."""
        inputs, outputs = model.ports

        def private(name: str) -> str:
            return name if name in inputs else f"{name} (exdc)"

        for statement in model.dont_care_body:
            if statement.command == ".subckt":
                pairs = [word.partition("=") for word in statement.words]
                words = [port + equals + (net and private(net)) for port, equals, net in pairs]
            else:
                words = list(map(private, statement.words))
            if statement.command != ".outputs":
                self._add(statement._replace(words=words))
        for name in outputs:
            if name not in inputs and self.module.is_driven(private(name)):
                self.module.dont_cares[name] = private(name)


@lru_cache(maxsize=1024)
def _cover(pins: int, rows: str) -> Cover | None:
    """None if a row is wrong."""
    split = [words for row in rows.split("\n") if (words := row.split())]
    if any(_fault(words, pins, split[0][-1]) for words in split):
        return None
    return cover_of(["".join(words[:-1]) for words in split], not split or split[0][-1] == "1")


def _fault(row: list[str], pins: int, first_value: str) -> tuple[str, str | None] | None:
    """What is wrong with a row, and a hint."""
    cube, value = "".join(row[:-1]), row[-1]
    if stray := (cube + value).strip("01-"):
        return f"unexpected {stray[0]!r} in a row", "a row has 0, 1 or - for each input, a blank, then 0 or 1"
    if cube and len(cube + value) == pins + 1 and len(value) > 1:
        return f".names has one output, but this row has {len(value)}", "write one .names for each output"
    if len(cube) != pins or len(value) > 1:
        return f"this row does not have {count(pins, 'input')}, a blank and one output", None
    if value == "-":
        return "the output of a row is 0 or 1", "don't-cares belong after .exdc"
    if value != first_value:
        return "this cover has rows that give 1 and rows that give 0", "keep only one of the two kinds"
    return None


def _bad_cover(cover: _Statement) -> NandnetError:
    """Go through the rows again, in the source, to find the place of the first wrong one."""
    source, offset = cover.position
    lines = re.compile(r"[^\s#](?:\\[^\S\n]*\n|[^\n#])*|#.*").finditer(source.text, offset)
    rows = ((words, line.start()) for line in lines if (words := _COMMENT_OR_JOIN.sub("", line[0]).split()))
    next(rows)  # the .names line
    first_value = None
    while True:
        words, start = next(rows)
        first_value = first_value or words[-1]
        if fault := _fault(words, len(cover.words) - 1, first_value):
            return NandnetError(fault[0], source.at(start), fault[1])


def _bad_command(statement: _Statement) -> NandnetError:
    command, words, _, position = statement
    if command in UNREADABLE:
        what, hint = UNREADABLE[command]
        return NandnetError(" ".join([command, *words[:1], what]), position, hint)
    if command in (".latch", ".subckt", ".conn", ".barbuf"):
        return NandnetError(f"{command} has the wrong number of names", position)
    return NandnetError(f"unknown command {command}", position, did_you_mean(command, COMMANDS))
