"""Finding the format of a source, and calling its reader."""

from __future__ import annotations

import gc
import importlib
import re
from collections.abc import Iterator
from contextlib import contextmanager

from nandnet.base.errors import NandnetError
from nandnet.base.source import Source
from nandnet.ir.circuit import Circuit
from nandnet.ir.network import Network
from nandnet.readers.options import EXTENSIONS, FORMATS, ReadOptions
from nandnet.readers.port_notes import with_port_notes

# Two cells side by side, on a line with no equation. A .txt file with no such line holds equations.
_TABLE_ROW = r"(?im)^(?![^\n]*=)[^\n#]*?\b([01tfhl]|true|false)[ \t,;|\"]+([01tfhl]|true|false)\b"
# Rows of numbers, under a few lines of text at most. A line that starts with a dot is a PLA's, or the like.
_NUMBER_ROWS = (
    r"(?:[ \t]*+(?:[#%].*)?\n)*+(?:[^.\n].*\n|\n){0,3}(?:\s*+[-+]?\.?[0-9][^\s,;]*+[ \t,;]++\S.*\n){2}"
)
_EXPORT_VERILOG = "export it as Verilog, or save its truth table as .csv"
_SAVE_AS_CSV = "save it as .xlsx or .csv"
_TYPE_IT = "type its equations into a .logic file, or its truth table into a .csv file"
# Formats that people hand in and that are not read: their extensions, and the way out.
UNREAD_FORMATS = {
    "a drawing made with Digital": (".dig", _EXPORT_VERILOG),
    "a CircuitVerse project": (".cv", _EXPORT_VERILOG),
    "a Multisim design": (".ms10 .ms11 .ms12 .ms13 .ms14 .ewb", _TYPE_IT),
    "a Quartus schematic": (".bdf", "have Quartus create a Verilog design file from it"),
    "a Quartus or Vivado project": (".qpf .qsf .qar .xpr", "name its Verilog or VHDL file"),
    "a PDF document": (".pdf", _TYPE_IT),
    "a word processor's document": (".doc .docx .odt .rtf .pages", _TYPE_IT),
    "a picture": (".png .jpg .jpeg .gif .bmp .svg .heic .webp .tif .tiff", _TYPE_IT),
    "a spreadsheet of another kind than .xlsx": (".xls .xlsb .xlsm .ods .numbers", _SAVE_AS_CSV),
    "a PyTorch pickle": (".pt .pth", "load it in Python and pass the module itself, or export it as ONNX"),
    "an archive": (".zip .rar .7z .tar .gz .tgz", "unpack it, and name a file in it"),
}
# W1 or the like, an equals sign and a list of numbers, which no equation has.
_MATRIX = (
    r"(?im)^[ \t]*(w\w*|[\w.]*weights?)[ \t]*=[ \t]*"
    r"([\w.]+\()?[\[(][\[(\s]*[-+−]?[\d.]+([\s,;\]]+[-+−]?[\d.]|\])"
)


def read(source: Source, options: ReadOptions) -> Circuit | Network:
    format = format_of(source, options)
    if options["outputs"] and format != "table":
        message = f"--outputs names the output columns of a truth table, and {source.name} is not one"
        raise NandnetError(message, hint="draw, lesson, neuron and learn choose an output with --output")
    module = importlib.import_module(f"{__package__}.{FORMATS[format].module}")
    try:
        with _collector_paused():
            result: Circuit | Network = module.read(source, options)
    except NandnetError as error:
        if error.position or source.name in error.message:
            raise
        raise type(error)(f"{source.name}: {error.message}", hint=error.hint) from None
    if not isinstance(result, Circuit):
        return result
    return with_port_notes(result, source, format).annotated(format=format, is_table=FORMATS[format].is_table)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A netlist is millions of tuples with no cycles, which the collector would scan again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def format_of(source: Source, options: ReadOptions) -> str:
    """The format that was asked for, or else the one that the magic word or the extension gives."""
    known = ", ".join(FORMATS)
    if options["format"] is not None:
        asked = options["format"].lower().removeprefix(".")
        if (name := EXTENSIONS.get(f".{asked}", asked)) not in FORMATS:
            hint = f"the formats are {known}"
            raise NandnetError(f"there is no format called {options['format']}", hint=hint)
        return name
    if re.match(rb"a[ai]g \d+ \d", source.data):
        return "aiger"
    extension = source.path.suffix.lower() if source.path else ""
    if EXTENSIONS.get(extension) in (None, "table") and re.search(_MATRIX, source.text[:10_000]):
        return "weights"
    if source.path is None:
        return "json" if re.match(r'\s*\{\s*"', source.text) else "logic"
    if extension == ".txt" and "=" in source.text and not re.search(_TABLE_ROW, source.text):
        return "logic"
    if extension in EXTENSIONS:
        return EXTENSIONS[extension]
    for what, (extensions, way_out) in UNREAD_FORMATS.items():
        if extension in extensions.split():
            raise NandnetError(f"{source.name} is {what}, which nandnet does not read", hint=way_out)
    if re.match(_NUMBER_ROWS, source.text[:10_000] + "\n"):
        return "table"
    hint = f"name it with --format: {known}"
    raise NandnetError(f"the name of {source.name} does not say which format it has", hint=hint)
