"""Handing behavioural Verilog to Yosys, in a child process with bounds on its time and memory.

Yosys gets preprocessed text with only the modules that the top one needs, so it opens none of the
user's files, and sees no testbench.
"""

from __future__ import annotations

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from nandnet.base.errors import LimitError, NandnetError
from nandnet.base.source import Note, Position
from nandnet.ir.elaborate import refuse_past_gate_limit
from nandnet.readers.verilog import yosys_child
from nandnet.readers.verilog.constructs import (
    first_behavioural_word,
    refuse_signals_read_once,
    refuse_system_calls,
)
from nandnet.readers.verilog.library import Definition, Library
from nandnet.readers.verilog.tree import Node, parse_tree
from nandnet.readers.verilog.words import VERBATIM, WordFinder

MAX_SECONDS = 60
FRAME = '`file_push "design.v"\n{}`file_pop\n'  # as Yosys's own preprocessor would leave the text
_TWO_DRIVERS = re.compile(r"(?:multiple conflicting drivers for|conflicting with a constant \S+ driver:)(.*)")
# Yosys takes these words as promises that no two branches match. A simulator takes the first that does.
_PROMISE = re.compile(rf"{VERBATIM}|(?<![\w$])(unique0?|priority)(?=\s+(?:case[xz]?|if)(?![\w$]))")
_RESTLESS = WordFinder(r"always(?!\s*@)")


class YosysRefused(NandnetError):
    """Yosys could not read the text."""


def is_installed() -> bool:
    return find_spec("pyosys") is not None


def needed_definitions(library: Library, top: Definition) -> list[Definition]:
    """The top module and all that it may use. Any that no network can stand for is refused."""
    needed, seen = [top], {top.name}
    for definition in needed:
        first_behavioural_word(definition)
        refuse_signals_read_once(definition)
        for name in definition.callees:
            if name not in seen and (callee := library.find(name)):
                needed.append(callee)
            seen.add(name)
    for definition in [*library.shared, *needed]:
        refuse_system_calls(definition)
        for found in _RESTLESS.find(definition.text):
            message = "this always has no @, so a simulator does not run it when its inputs change"
            library.notes.append(Note(message, definition.at(found.start()), is_doubt=True))
    return needed


class Handover:
    """The text for Yosys, and the way back from its lines to the user's."""

    def __init__(self, library: Library, needed: list[Definition], twins: Mapping[Definition, str]) -> None:
        self._library, self.top = library, needed[0]
        self._lines: list[tuple[str, Definition, int]] = []  # each with the place where it starts
        for definition in [*library.shared, *needed]:
            self._add(twins.get(definition, definition.text), definition, 0)
        # A copy of the top module has a fixed name, so that the user's name for it is in no command.
        start, end = self.top.name_span
        self._add(f"module {yosys_child.TOP}", self.top, start)
        self._add(self.top.text[end:], self.top, end)

    def _add(self, text: str, definition: Definition, start: int) -> None:
        text = _PROMISE.sub(lambda found: " " * len(found[0]) if found[1] else found[0], text)
        for line in text.split("\n"):
            self._lines.append((line, definition, start))
            start += len(line) + 1

    def position(self, mention: str) -> Position | None:
        """The place of the first `design.v:LINE` or `design.v:LINE.COLUMN` in something that Yosys wrote."""
        found = re.search(r"design\.v:([1-9]\d*)(?:\.([1-9]\d*))?", mention)
        if found is None or int(found[1]) > len(self._lines):
            return None
        line, definition, start = self._lines[int(found[1]) - 1]
        column = int(found[2]) - 1 if found[2] else len(line) - len(line.lstrip())
        return definition.at(min(start + column, len(definition.text)))

    def synthesise(self, max_gates: int) -> tuple[dict[str, Any], Node]:
        """The modules as Yosys's JSON has them, in gates of one bit, and the syntax tree that it read."""
        with tempfile.TemporaryDirectory(prefix="nandnet-") as name:
            folder = Path(name)
            text = "".join(f"{line}\n" for line, _, _ in self._lines)
            (folder / "design.v").write_text(FRAME.format(text), encoding="utf-8")
            # Either language may be under either extension, and each has names that the other reserves.
            status, log = self._run(folder, "sv", max_gates)
            if status and "Executing HIERARCHY" not in log:
                plain_status, plain_log = self._run(folder, "v", max_gates)
                if "Executing HIERARCHY" in plain_log:
                    status, log = plain_status, plain_log
            if status == yosys_child.TOO_LARGE:
                refuse_past_gate_limit(max_gates + 1, max_gates, self.top.position)
            if status:
                raise self._failure(log)
            self._refuse_two_drivers(log)
            modules: dict[str, Any] = json.loads((folder / "gates.json").read_bytes())["modules"]
            return modules, parse_tree(log)

    def _run(self, folder: Path, language: str, max_gates: int) -> tuple[int, str]:
        command = [sys.executable, "-P", yosys_child.__file__, language, str(max_gates)]
        with (folder / "log").open("w+", encoding="utf-8", errors="replace") as log:
            try:
                status = subprocess.call(
                    command, cwd=folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log, timeout=MAX_SECONDS
                )
            except subprocess.TimeoutExpired:
                message = f"Yosys did not finish this design in {MAX_SECONDS} seconds"
                hint = "look for a loop that never ends, or synthesise it yourself and give us the BLIF"
                raise LimitError(message, self.top.position, hint) from None
            log.seek(0)
            return status, log.read()

    def _refuse_two_drivers(self, log: str) -> None:
        """Yosys only warns of these, and then keeps one of the two."""
        if clash := _TWO_DRIVERS.search(log):
            signal = clash[1].rpartition(".\\")[2].replace(" ", "").removesuffix(":") or "a signal"
            position = self.position(log[clash.end() :].partition("\n\n")[0]) or self.top.position
            raise NandnetError(f"{signal} is driven twice", position, "assign a signal in one place only")

    def _failure(self, log: str) -> YosysRefused:
        error = re.search(r"^(?! ).*ERROR: ?(.*)", log, re.MULTILINE)
        if error is None:
            hint = "the design may be too large or too deeply nested for it, or the disk may be full"
            return YosysRefused("Yosys stopped without a result", self.top.position, hint)
        position = self.position(error[0]) or self.top.position
        if missing := re.search(r"Module `\\(\S+)' referenced in", error[1]):
            self._library.require(missing[1], self._mention_of(missing[1]) or position)
        message = re.sub(r"( at)? ?design\.v:[\d.-]+|(?<=`)\\", "", error[1])
        message = re.sub(r"TOK_(\w+)", lambda token: token[1].lower(), message)
        message = message.replace(yosys_child.TOP, self.top.name)
        return YosysRefused(f"Yosys cannot read this: {message}", position)

    def _mention_of(self, name: str) -> Position | None:
        word = re.compile(rf"(?<![\w$]){re.escape(name)}(?![\w$])")
        for line, definition, start in self._lines:
            if found := word.search(line):
                return definition.at(start + found.start())
        return None
