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
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from nandnet.errors import LimitError, NandnetError
from nandnet.readers.elaborate import refuse_past_gate_limit
from nandnet.readers.verilog import yosys_child
from nandnet.readers.verilog.constructs import first_behavioural_word
from nandnet.readers.verilog.library import Definition, Library
from nandnet.source import Position

MAX_SECONDS = 60
FRAME = '`file_push "design.v"\n{}`file_pop\n'  # as Yosys's own preprocessor would leave the text


class YosysRefused(NandnetError):
    """Yosys could not read the text."""


def is_installed() -> bool:
    return find_spec("pyosys") is not None


def needed_definitions(library: Library, top: Definition) -> list[Definition]:
    """The top module and all that it may use. Any that no network can stand for is refused."""
    needed, seen = [top], {top.name}
    for definition in needed:
        first_behavioural_word(definition)
        for name in definition.callees:
            if name not in seen and (callee := library.find(name)):
                needed.append(callee)
            seen.add(name)
    return needed


class Handover:
    """The text for Yosys, and the way back from its lines to the user's."""

    def __init__(self, library: Library, needed: list[Definition]) -> None:
        self._library, self.top = library, needed[0]
        # A copy of the top module has a fixed name, so that the user's name for it is in no command.
        start, end = self.top.name_span
        copy = self.top.text[:start] + yosys_child.TOP + self.top.text[end:]
        parts = [(each, each.text) for each in [*library.shared, *needed]] + [(self.top, copy)]
        self._text = "\n".join(text for _, text in parts) + "\n"
        self._lines = [(each, line.start()) for each, _ in parts for line in re.finditer("(?m)^", each.text)]

    def position(self, mention: str) -> Position | None:
        """The place of the first `design.v:LINE` or `design.v:LINE.COLUMN` in something that Yosys wrote."""
        found = re.search(r"design\.v:([1-9]\d*)(?:\.(\d+))?", mention)
        if found is None or int(found[1]) > len(self._lines):
            return None
        definition, start = self._lines[int(found[1]) - 1]
        line = definition.text[start : definition.text.find("\n", start)]
        is_column_known = found[2] and start > definition.name_span[1]
        column = int(found[2]) - 1 if is_column_known else len(line) - len(line.lstrip())
        return definition.at(start + max(0, min(column, len(line))))

    def synthesise(self, max_gates: int) -> dict[str, Any]:
        """The modules as Yosys's JSON has them, in gates of one bit."""
        with tempfile.TemporaryDirectory(prefix="nandnet-") as name:
            folder = Path(name)
            (folder / "design.v").write_text(FRAME.format(self._text), encoding="utf-8")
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
            if clash := re.search(
                r"(?:multiple conflicting drivers for|conflicting with a constant \S+ driver:)(.*)", log
            ):
                signal = clash[1].rpartition(".\\")[2].replace(" ", "").removesuffix(":") or "a signal"
                position = self.position(log[clash.end() : clash.end() + 500]) or self.top.position
                raise NandnetError(f"{signal} is driven twice", position, "assign a signal in one place only")
            modules: dict[str, Any] = json.loads((folder / "gates.json").read_bytes())["modules"]
            return modules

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

    def _failure(self, log: str) -> NandnetError:
        error = re.search(r"^.*ERROR: (.*)", log, re.MULTILINE)
        if error is None:
            message = (
                "Yosys stopped without a result: the design may be too large or too deeply nested for it"
            )
            return YosysRefused(message, self.top.position)
        position = self.position(error[0]) or self.top.position
        if missing := re.search(r"Module `\\(\S+)' referenced in", error[1]):
            self._library.require(missing[1], self._use_of(missing[1]) or position)
        message = re.sub(r"( at)? ?design\.v:[\d.-]+", "", error[1]).replace(yosys_child.TOP, self.top.name)
        return YosysRefused("Yosys cannot read this: " + message.replace("`\\", "`"), position)

    def _use_of(self, module: str) -> Position | None:
        found = re.search(rf"(?<![\w$]){re.escape(module)}(?![\w$])", self._text)
        return found and self.position("design.v:" + str(self._text.count("\n", 0, found.start()) + 1))
