"""A design in several files: which files lie beside one, and which file of a folder is the top one."""

from __future__ import annotations

import os
import re
from collections.abc import Collection
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from nandnet.base.errors import LimitError, NandnetError
from nandnet.base.files import StrPath, read_file
from nandnet.base.text import list_names

MAX_FILES = 2_000  # of any kind, in a folder that is a source and in those below it
VERILOG, VHDL = (".v", ".sv"), (".vhd", ".vhdl")
VHDL_DESIGN = r"(?i)\bentity\s+(\w+)\s+is\s+(?:generic|port)\b"
VERILOG_DESIGN = r"\bmodule\s+(\w++)(?!\s*(?:\(\s*\)\s*)?;)"
VHDL_USE = (
    r"(?i):\s*+(?:entity\s+|component\s+)?(?:\w+\.)?(\w++)"
    r"(?:\s*+\(\s*+\w++\s*+\))?\s*+\b(?:generic|port)\s+map\b"
)


class _Language(NamedTuple):
    """Patterns that tell how files use each other, without reading them in earnest."""

    extensions: tuple[str, ...]
    comment: str
    design: str | None  # the name of a design with ports; None where the file's own name is that
    use: str


_SLASHES = r"//.*|/\*(?s:.*?)(?:\*/|\Z)"
_LANGUAGES = (
    _Language((".circ",), r"<!--(?s:.*?)(?:-->|\Z)", None, r'desc="file#(?:[^"]*[/\\])?([^"/\\]*)\.circ"'),
    _Language((".hdl",), _SLASHES, None, r"(?<![\w-])([\w-]++)\s*+\("),
    _Language(VHDL, r"--.*", VHDL_DESIGN, VHDL_USE),
    _Language(VERILOG, _SLASHES, VERILOG_DESIGN, r"\b(\w++)(?:\s*+#|\s++\w++\s*+[(\[])"),
)


def files_beside(path: Path, extensions: Collection[str]) -> list[Path]:
    """The other files of its folder. Logisim exports a design as several folders, which count as one."""
    folder = Path(os.path.abspath(path)).parent
    is_export = folder.name in ("circuit", "toplevel") and folder.parent.name in ("verilog", "vhdl")
    found = sorted(folder.parent.glob("*/*") if is_export else path.parent.glob("*"))
    others = [other for other in found if Path(os.path.abspath(other)) != folder / path.name]
    return [other for other in others if _is_readable(other, extensions)]


def _is_readable(path: Path, extensions: Collection[str]) -> bool:
    is_wanted = path.suffix.lower() in extensions and not path.name.startswith("._")  # macOS's shadow files
    return is_wanted and os.path.isfile(path) and os.access(path, os.R_OK)


def top_file(path: StrPath) -> Path:
    """The one design in a folder, or below it, that no other uses. Testbenches and links do not count."""
    folder = Path(path)
    found = sorted(islice(folder.rglob("*"), MAX_FILES + 1))
    if len(found) > MAX_FILES:
        raise LimitError(f"the folder {folder} has more than {MAX_FILES:,} files", hint="name the top file")
    shown = [file for file in found if not any(part[0] == "." for part in file.relative_to(folder).parts)]
    tops = top_files([file for file in shown if not file.is_symlink()])
    if not tops:
        message = f"the folder {folder} has no design in Verilog, VHDL, .hdl or .circ files"
        raise NandnetError(message, hint="name a file in it")
    if len(tops) > 1:
        names = list_names(str(top.relative_to(folder)) for top in tops)
        raise NandnetError(f"several files in {folder} could be the top one: {names}", hint="name one")
    return tops[0]


def top_files(files: list[Path]) -> list[Path]:
    """The designs that no other uses. Logisim's shell only joins a design to a board."""
    files = [file for file in files if not file.stem.lower().startswith("logisimtoplevelshell")]
    return [top for language in _LANGUAGES for top in _unused(files, language)]


def _unused(files: list[Path], language: _Language) -> list[Path]:
    fold = str.lower if language.extensions == VHDL else str
    designs: dict[Path, set[str]] = {}
    used: set[str] = set()
    for file in files:
        if _is_readable(file, language.extensions):
            text = re.sub(language.comment, " ", read_file(file).text)
            if names := {*map(fold, re.findall(language.design, text) if language.design else [file.stem])}:
                designs[file] = names
                used |= {*map(fold, re.findall(language.use, text))} - names
    return [file for file, names in designs.items() if not names & used] or list(designs)
