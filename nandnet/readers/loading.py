"""Deciding what a SOURCE is: a file, standard input, a built-in or an expression."""

from __future__ import annotations

import logging
import os
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol, Unpack

from numpy.typing import NDArray

from nandnet.base.errors import NandnetError, did_you_mean
from nandnet.base.files import StrPath, read_file, read_standard_input
from nandnet.base.options import settled
from nandnet.base.source import Source
from nandnet.base.text import printable
from nandnet.ir.circuit import Circuit
from nandnet.ir.function import BooleanFunction
from nandnet.ir.machine import Machine, OrMachine, for_users
from nandnet.ir.model import Model, OrModel
from nandnet.ir.network import Network
from nandnet.readers.examples import EXAMPLE_HINT, example_names, example_source, is_example
from nandnet.readers.folders import top_file
from nandnet.readers.formats import read
from nandnet.readers.options import EXTENSIONS, ReadOptions
from nandnet.readers.weights import holds_weights


class Expression(Protocol):
    """SymPy's, which is never imported."""

    @property
    def free_symbols(self) -> Any: ...


TruthValues = Sequence[int] | Sequence[Sequence[int]] | NDArray[Any]
Trained = Callable[..., Any]  # a torch module, or Layers
Loadable = (
    StrPath | BooleanFunction | Machine[Any] | Expression | Mapping[str, Expression] | TruthValues | Trained
)

_FILE_NAME = r"(?P<stem>[^=#\n]*[^=\s.])\.(?P<extension>[A-Za-z]\w{0,7})"
_PATH = r"[\w.~-]*(/[\w.-]*)+"
_WINDOWS_PATH = r"([A-Za-z]:|\.\.?|\\)\\[^=\n]*|[\w-]{2,}(\\[\w.*-]*)+"
_WORDS = r"[^\W\d][\w-]+( \w+)*"
# Files that people may hope to read. None of these is a likely last factor of a product.
_OTHER_EXTENSIONS = ("circ", "docx", "ods", "pdf", "png", "svg", "tex", "vhd", "vhdl", "xls", "xlsx")


def load(source: Loadable, **options: Unpack[ReadOptions]) -> Circuit | Network | OrMachine:
    """Read a file, `-`, a built-in or an expression without compiling it.

    A saved `.json` gives a Network, and anything else a Circuit. With registers, it is a Machine.
    """
    return for_users(load_as_given(source, settled(ReadOptions, options)))


def example(name: str) -> Circuit | OrMachine:
    """A built-in circuit, such as "half_adder" or "adder:8"."""
    return for_users(read(example_source(name), settled(ReadOptions, {})))


def load_with(source: Loadable, options: ReadOptions) -> Circuit | Network:
    """A model comes as its exact logic."""
    function = load_as_given(source, options)
    if not isinstance(function, Model):
        return function
    if function is not source:
        logging.getLogger("nandnet").warning("note: %s", function.reading)
    return function.logic


def load_as_given(source: Loadable, options: ReadOptions) -> Circuit | Network | OrModel:
    """Tells the user of the reader's notes."""
    function = load_quietly(source, options)
    if not isinstance(source, BooleanFunction | Machine):
        log_notes(function)
    return function


def log_notes(function: Circuit | Network) -> None:
    for note in function.notes:
        level = "warning" if note.is_doubt else "note"
        logging.getLogger("nandnet").warning("%s: %s", level, printable(str(note)))


def load_quietly(source: Loadable, options: ReadOptions) -> Circuit | Network | OrModel:
    if isinstance(source, Machine):
        source = source.looped
    if isinstance(source, BooleanFunction):
        return source if isinstance(source, Network | Model) else source.to_circuit()
    if holds_weights(source):
        from nandnet.readers.weights.modules import read_object

        return read_object(source, options)
    if isinstance(source, os.PathLike):
        return read(read_file(top_file(source) if os.path.isdir(source) else source), options)
    if not isinstance(source, str):
        return _from_object(source, options)
    if source == "-":
        return read(read_standard_input(), options)
    if is_example(source) and not os.path.isfile(source):
        return read(example_source(source, options["max_gates"]), {**options, "format": None, "top": None})
    if os.path.isdir(source) and not re.fullmatch(r"\w\w?", source):  # AB is a product
        return read(read_file(top_file(source)), options)
    if os.path.isfile(source) or _looks_like_a_file(source):
        return read(_read_named_file(source), options)
    try:
        return _read_expression(source, options)
    except NandnetError:
        if re.fullmatch(_WINDOWS_PATH, source):  # only now, since a\oplus\top has the same look
            read_file(source)
        raise


def _from_object(source: object, options: ReadOptions) -> Circuit | Network:
    """Another library's value."""
    from nandnet.readers.python import objects

    if objects.is_sympy(source):
        return objects.from_sympy(source, options["max_gates"])
    if isinstance(source, list | tuple) or hasattr(source, "__array__"):
        return objects.from_truth_values(source, options["max_gates"])
    kinds = "a string, a path, a circuit, a network, a torch module, a SymPy expression or truth values"
    hint = "nandnet.from_function(f, a=8, b=8) makes a circuit of a function" if callable(source) else None
    raise NandnetError(f"a source is {kinds}, not {type(source).__name__}", hint=hint)


def _read_named_file(name: str) -> Source:
    try:
        return read_file(name)
    except NandnetError as error:
        if error.hint or "/" in name or os.path.splitext(name)[1].lower() in EXTENSIONS:
            raise
        raise NandnetError(error.message, hint=f"if it is an expression, write y = {name}") from None


def _looks_like_a_file(text: str) -> bool:
    """`addr.bench` and `adder.bnch` are files that are missing, but `A.B` and `a.cin` are ANDs."""
    name = re.fullmatch(_FILE_NAME, text) if "." in text[-9:] else None
    if name is None:
        return "/" in text and bool(re.fullmatch(_PATH, text))
    stem, extension = name["stem"], name["extension"].lower()
    known = [each.removeprefix(".") for each in EXTENSIONS] + list(_OTHER_EXTENSIONS)
    if extension in known and len(extension) > 1:
        return True
    if not re.fullmatch(r"[\w\-. ~/\\:()]*", stem):
        return False
    if extension in known or "/" in stem or (len(extension) > 2 and did_you_mean(extension, known, 0.66)):
        return True
    last = stem.rpartition(".")[2]
    is_product = re.fullmatch(r"([A-Za-z][0-9]+)+|[A-Z]+|[Cc]out", last) or set(stem) & set(" ()~\\")
    return len(last) > 3 and len(extension) > 1 and not is_product


def _read_expression(text: str, options: ReadOptions) -> Circuit | Network:
    words = text.strip()
    if len(words) > 100 or not re.fullmatch(_WORDS, words):
        return read(Source.from_text(text), options)
    hint = _meant_instead(words)
    if " " in words and not hint:
        return read(Source.from_text(text), options)
    # A lone word is an expression only where it is a product, such as AB, or a variable such as x1.
    unknown = NandnetError(f"there is no file or built-in called {words}", hint=hint or EXAMPLE_HINT)
    if hint or "-" in words:
        raise unknown
    try:
        circuit = read(Source.from_text(text), options)
    except NandnetError as error:
        advice = f"{EXAMPLE_HINT}\n      as an expression: {error.message}; {error.hint}"
        raise NandnetError(unknown.message, hint=advice) from None
    if circuit.inputs == (words,) and not re.fullmatch(r".[0-9]{1,2}", words):
        raise unknown
    return circuit


def _meant_instead(words: str) -> str | None:
    """A hint that names the file or built-in which these words are close to."""
    if " " in words:
        return did_you_mean(words.replace(" ", "_"), example_names(), cutoff=0.85)
    if len(words) < 3:
        return None
    near = [words + extension for extension in EXTENSIONS if os.path.isfile(words + extension)]
    near += [name for name in example_names() if name.startswith(words)]
    return f"did you mean {near[0]}?" if near else did_you_mean(words, example_names(), cutoff=0.75)
