"""Comments, attributes, macros, conditions and includes. What is left remembers where it came from."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass
from typing import NamedTuple

from nandnet.base.errors import LimitError, NandnetError, did_you_mean
from nandnet.base.source import Note, Position, Source, new_tuple
from nandnet.readers.includes import included_file, real_path
from nandnet.readers.options import ReadOptions
from nandnet.readers.verilog.pragmas import doubts_in
from nandnet.readers.verilog.words import PLAIN_NAME, STRING, VERBATIM

MAX_NESTING = 64  # of macros and includes
# Expanding may make this many characters, and so many more for each one in the files.
FREE_CHARACTERS, CHARACTERS_PER_CHARACTER = 2_000_000, 20
COST_OF_A_STEP = 20

# Directives with no effect on logic, and the pattern of what follows each.
IGNORED = {
    "timescale": r"[^\n;]*?/\s*\d+\s*[a-z]+\s*;?|.*",
    "default_nettype": r"\s*(?!tri[01r]|wand|wor|triand|trior)\w+",
    **dict.fromkeys(("line", "pragma", "begin_keywords", "default_decay_time"), r".*"),
    **dict.fromkeys(("resetall", "celldefine", "endcelldefine", "end_keywords", "nounconnected_drive"), ""),
    **dict.fromkeys(("suppress_faults", "nosuppress_faults", "enable_portfaults", "disable_portfaults"), ""),
    **dict.fromkeys((f"delay_mode_{mode}" for mode in ("zero", "unit", "path", "distributed")), ""),
}

# Each choice starts with a plain character, which lets the regular expression engine skip ahead.
_COMMENT = re.compile(rf"{VERBATIM}|//.*|/\*(?s:.*?)(\*/|\Z)|\(\*(?!\s*\))(?:{STRING}|[^\"])*?(\*\)|\Z)")
_DIRECTIVE = re.compile(rf"{VERBATIM}|`([\w$]*)")
_SPECIFY = re.compile(rf"{VERBATIM}|((?<![\w$])specify\s(?s:.*?)(?:\bendspecify\b|\Z))")
_MACRO_WORD = re.compile(rf"({VERBATIM}|[`']?[\w$]+)")
_DEFINITION = re.compile(rf"[ \t]+({PLAIN_NAME.pattern})(?:\(([^)\n]*)\))?((?:\\[ \t]*\n|.)*)")
_ARGUMENT_MARK = re.compile(rf"{VERBATIM}|[(\[{{,}}\])]")


@dataclass(frozen=True)
class Text:
    """Preprocessed text, as pieces that start at `starts`. A macro's piece points at the macro's use."""

    text: str
    starts: list[int]
    origins: list[tuple[Position, bool]]  # and whether the piece is a copy of the source from there on
    doubts: list[Note]

    def at(self, offset: int) -> Position:
        piece = bisect_right(self.starts, offset) - 1
        origin, is_copy = self.origins[piece]
        offset += origin.offset - self.starts[piece]
        return new_tuple(Position, (origin.source, offset)) if is_copy else origin


class Macro(NamedTuple):
    parameters: list[str] | None
    body: str


def preprocess(source: Source, options: ReadOptions, macros: dict[str, Macro]) -> Text:
    """The text of a file. `macros` gains those that the file defines."""
    expander = _Expander(options, macros)
    expander.add_file(source, source.at(0))
    text = "".join(expander.pieces)
    if "endspecify" in text:  # timing only
        text = _SPECIFY.sub(lambda found: _blank(found[0]) if found[1] else found[0], text)
    return Text(text, expander.starts, expander.origins, expander.doubts)


def _blank(text: str) -> str:
    return "\n".join(" " * len(line) for line in text.split("\n"))


def _without_comments(source: Source) -> str:
    """Blanks stand in for comments and attributes, so that every offset holds."""
    text, done = source.text, 0
    pieces: list[str] = []
    last = max(map(text.rfind, ("//", "/*", "(*")))  # in most netlists, this is near the top
    for found in _COMMENT.finditer(text if last >= 0 else ""):
        if "" in found.groups():
            raise NandnetError(f"this {found[0][:2]} is never closed", source.at(found.start()))
        if found[0][0] in "/(":
            pieces += text[done : found.start()], _blank(found[0])
            done = found.end()
        if found.end() > last:
            break
    return "".join([*pieces, text[done:]])


class _Condition(NamedTuple):
    is_taken: bool  # this branch
    is_settled: bool  # no later branch can be taken
    position: Position


class _Expander:
    def __init__(self, options: ReadOptions, macros: dict[str, Macro]) -> None:
        self.pieces: list[str] = []
        self.starts: list[int] = []
        self.origins: list[tuple[Position, bool]] = []
        self.doubts: list[Note] = []
        self._options, self._macros = options, macros
        self._length = 0
        self._budget = FREE_CHARACTERS
        self._files: dict[str | None, str] = {}
        self._open: list[str | None] = []  # the files and macros being expanded

    def add_file(self, source: Source, position: Position) -> None:
        path = real_path(source)
        if self._open.count(path) > 1:  # once is allowed, since a guard may stop it there
            raise NandnetError(f"{source.name} includes itself", position)
        if path not in self._files:
            self._files[path] = _without_comments(source)
            self.doubts += doubts_in(source, self._files[path])
            self._budget += CHARACTERS_PER_CHARACTER * len(source.text)
        self._add(self._files[path], path, source.at(0), is_copy=True)

    def _add(self, text: str, name: str | None, origin: Position, is_copy: bool) -> None:
        self._budget -= COST_OF_A_STEP + len(text)
        if self._budget < 0 or len(self._open) > MAX_NESTING:
            message = "macros or includes expand without end, or to far more than the files hold"
            raise LimitError(message, origin)

        def at(offset: int) -> Position:
            return origin.source.at(offset) if is_copy else origin

        self._open.append(name)
        conditions: list[_Condition] = []
        done = searched = 0
        has_directives = "`" in text
        while has_directives and (found := _DIRECTIVE.search(text, searched)):
            searched = found.end()
            if found[1] is None:
                continue
            is_active = not conditions or conditions[-1].is_taken
            if is_active:
                self._emit(text[done : found.start()], at(done), is_copy)
            if found[1] in ("ifdef", "ifndef", "elsif", "else", "endif"):
                searched = self._branch(found, conditions, at(found.start()))
            elif is_active:
                searched = self._obey(found, at(found.start()))
            done = searched
        if conditions:
            raise NandnetError("this condition has no `endif", conditions[-1].position)
        self._emit(text[done:], at(done), is_copy)
        self._open.pop()

    def _emit(self, piece: str, origin: Position, is_copy: bool) -> None:
        self.pieces.append(piece)
        self.starts.append(self._length)
        self.origins.append((origin, is_copy))
        self._length += len(piece)

    def _branch(self, directive: re.Match[str], conditions: list[_Condition], position: Position) -> int:
        word, end, holds = directive[1], directive.end(), True
        if word in ("ifdef", "ifndef", "elsif"):
            name = _after(directive, r"\s+([\w$]+)", "a macro's name", position)
            end, holds = name.end(), (name[1] in self._macros) != (word == "ifndef")
        if word in ("ifdef", "ifndef"):
            is_settled = bool(conditions) and not conditions[-1].is_taken
        elif conditions:
            is_settled = conditions.pop().is_settled
        else:
            raise NandnetError(f"this `{word} has no `ifdef", position)
        if word != "endif":
            conditions.append(_Condition(holds and not is_settled, holds or is_settled, position))
        return end

    def _obey(self, directive: re.Match[str], position: Position) -> int:
        """Act on a directive or a macro, and return where it ends."""
        word = directive[1]
        if word == "define":
            found = _after(directive, _DEFINITION.pattern, "a macro's name", position)
            parameters = None if found[2] is None else found[2].replace(",", " ").split()
            self._macros[found[1]] = Macro(parameters, re.sub(r"\\[ \t]*\n", "\n", found[3]).strip(" \t"))
        elif word == "undef":
            found = _after(directive, r"\s+([\w$]+)", "a macro's name", position)
            self._macros.pop(found[1], None)
        elif word == "include":
            found = _after(directive, r'\s*"([^"\n\0]+)"', "a file's name in double quotes", position)
            self.add_file(included_file(found[1], position, self._options), position)
            self._emit("\n", position, is_copy=False)
        elif word in IGNORED:
            found = _after(directive, IGNORED[word], "wire or none", position)
        else:
            return self._expand(directive, position)
        return found.end()

    def _expand(self, use: re.Match[str], position: Position) -> int:
        if use[1] not in self._macros:
            is_number = re.fullmatch(r"[bodh][0-9a-f_]+", use[1], re.IGNORECASE)
            hint = "a number has an apostrophe, as in 1'b0" if is_number else None
            known = [*self._macros, "define", "include", "timescale"]
            message = f"the macro `{use[1]} is not defined"
            raise NandnetError(message, position, hint or did_you_mean(use[1], known))
        (parameters, body), end = self._macros[use[1]], use.end()
        if parameters is not None:
            arguments, end = _arguments(use, position)
            if len(arguments) != max(len(parameters), 1):
                raise NandnetError(f"`{use[1]} takes ({', '.join(parameters)})", position)
            values = dict(zip(parameters, arguments, strict=False))
            parts = [values.get(part, part) for part in _MACRO_WORD.split(body.replace("``", "\0"))]
            self._budget -= sum(map(len, parts))
            body = "".join(parts).replace("\0", "") if self._budget >= 0 else ""
        self._add(body, f"`{use[1]}", position, is_copy=False)
        return end


def _after(directive: re.Match[str], pattern: str, what: str, position: Position) -> re.Match[str]:
    found = re.compile(pattern).match(directive.string, directive.end())
    if found is None:
        raise NandnetError(f"`{directive[1]} must be followed by {what}", position)
    return found


def _arguments(use: re.Match[str], position: Position) -> tuple[list[str], int]:
    """The texts between the brackets after a macro's name, and where the brackets end."""
    start = _after(use, r"\s*\(", "its arguments in brackets", position).end()
    arguments, depth = [], 1
    for mark in _ARGUMENT_MARK.finditer(use.string, start):
        depth += 1 if mark[0] in "([{" else -1 if mark[0] in ")]}" else 0
        if depth == 0 or (depth == 1 and mark[0] == ","):
            arguments.append(use.string[start : mark.start()].lstrip())
            start = mark.end()
        if depth == 0:
            return arguments, start
    raise NandnetError(f"the arguments of `{use[1]} are never closed", position)
