"""Running GHDL on copies of the files, in a folder of its own.

We take its raw netlist: in GHDL 2.0, the Verilog that it writes lacks every `when others`.
"""

from __future__ import annotations

import re
import shutil
import tempfile
from pathlib import Path

from nandnet.base.errors import LimitError, NandnetError, NotInstalled
from nandnet.base.source import Position
from nandnet.readers.includes import ONE_FILE_ONLY
from nandnet.readers.programs import NO_RESULT, run_program
from nandnet.readers.unknowns import latch
from nandnet.readers.vhdl.files import Design
from nandnet.readers.vhdl.netlist import Entity, parse_netlist

INSTALL = (
    "install it with: apt install ghdl (Debian, Ubuntu), or take a build from\n"
    "      https://github.com/ghdl/ghdl/releases and put its bin folder on the PATH"
)
STANDARDS = ("--std=93c", "--std=08")  # each has names that the other reserves
LENIENT = ("-fsynopsys", "-fexplicit", "-frelaxed")  # as the tools that courses use are
SYNTHESIS = ("--no-formal", "-dm", "--out=raw")  # with -dm, a memory is plain flip-flops
EMPTY = "nandnet_empty"  # an architecture

_PLACE = r"(?m)^(?:(?P<file>\d+)\.vhd:(?P<line>\d+):(?P<column>\d+):"
_ERROR = re.compile(rf"{_PLACE}|\S*ghdl\S*:)(?!warning|note|\(\w+ (?:note|warning))(?:error:)? *(?P<text>.+)")
_UNBOUND = re.compile(rf'{_PLACE})warning: instance "\S+" of component "(?P<text>\S+)" is not bound')
_IGNORED = re.compile(rf"{_PLACE})warning: choice with meta-value is ignored")
_MATCHING = re.compile(r"\b(?:case|select)\s*\?")


def synthesise(design: Design) -> list[Entity]:
    """The entities, with the top one first."""
    texts = [file.for_ghdl() for file in design.files]
    program = shutil.which("ghdl")
    if program is None:
        raise NotInstalled("reading VHDL needs the program GHDL", design.position, INSTALL)
    with tempfile.TemporaryDirectory(prefix="nandnet-", ignore_cleanup_errors=True) as name:
        folder, files = Path(name), [f"{number}.vhd" for number in range(len(texts))]
        for file, text in zip(files, texts, strict=True):
            (folder / file).write_bytes(text)

        def run(command: str, *arguments: str) -> str:
            words = [program, command, standard, *LENIENT, *arguments]
            status, log = run_program("GHDL", words, folder, design.position)
            if status:
                raise _failure(log, design)
            return log

        for standard in STANDARDS:
            try:
                run("-a", *[files[number] for number in design.order()])
                break
            except NandnetError as error:
                if standard == STANDARDS[-1] or isinstance(error, LimitError):
                    raise
        # Given the files themselves, it would take an entity's first architecture, and not its last.
        log = run("--synth", *SYNTHESIS, design.top)
        if unbound := _UNBOUND.search(log):
            raise _missing(unbound["text"], unbound, design)
        if (ignored := _IGNORED.search(log)) and any(_MATCHING.search(file.code) for file in design.files):
            message = "this version of GHDL drops a choice with '-' from case? and select?"
            raise NandnetError(message, _position(ignored, design), "use if with std_match")
        entities = parse_netlist(log, design.position)

        # A netlist has only widths. A waveform of the entity with nothing inside has the ranges.
        (folder / "empty.vhd").write_text(f"architecture {EMPTY} of {design.top} is begin end;", "latin-1")
        run("-a", "empty.vhd")
        run("--elab-run", design.top, EMPTY, "--vcd=ports.vcd", "--stop-time=0ns")
        _add_indices((folder / "ports.vcd").read_text("latin-1"), entities[0])
        return entities


def _add_indices(waveform: str, top: Entity) -> None:
    scope = waveform.rpartition("$scope")[2]  # those before it are packages
    ports = {name.lower(): name for name in (*top.inputs, *top.outputs)}
    for name, *ends in re.findall(r"\$var \w+ \d+ \S+ (.+)\[(-?\d+):(-?\d+)\] \$end", scope):
        left, right = map(int, ends)
        if name in ports:
            top.indices[ports[name]] = range(right, left + 1) if left >= right else range(right, left - 1, -1)


def _failure(log: str, design: Design) -> NandnetError:
    error = _ERROR.search(log)
    if error is None:
        hint = f"it may lack something that the design uses; or {NO_RESULT}"
        return NandnetError("GHDL stopped without a result", design.position, hint)
    if missing := re.match(r'unit "(\S+)" not found in library "work"', error["text"]):
        return _missing(missing[1], error, design)
    if stored := re.match(r'latch infer+ed for net "(\S+)"', error["text"]):
        subject, hint = latch(stored[1])
        return NandnetError(f"{subject} is kept where nothing assigns it", _position(error, design), hint)
    return NandnetError(f"GHDL cannot read this: {error['text']}", _position(error, design))


def _missing(name: str, report: re.Match[str], design: Design) -> NandnetError:
    hint = "define it in this file, or in one beside it" if design.options["siblings"] else ONE_FILE_ONLY
    return NandnetError(f"{name} is not defined", _position(report, design), hint)


def _position(report: re.Match[str], design: Design) -> Position:
    if report["file"] is None or int(report["file"]) >= len(design.files):
        return design.position
    return design.files[int(report["file"])].at(int(report["line"]), int(report["column"]))
