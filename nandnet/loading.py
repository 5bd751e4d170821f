"""Deciding what a SOURCE is: a file, standard input, a built-in or an expression."""

from __future__ import annotations

import os
import re
import sys
from typing import Any

from nandnet.circuit import Circuit
from nandnet.errors import NandnetError, did_you_mean
from nandnet.examples import EXAMPLE_HINT, example_names, example_source, is_example
from nandnet.files import StrPath, read_file
from nandnet.function import BooleanFunction
from nandnet.network import Network
from nandnet.options import ReadOptions
from nandnet.readers import EXTENSIONS, read
from nandnet.source import Source

Loadable = StrPath | BooleanFunction

_FILE_NAME = re.compile(r"(?P<stem>[\w\-. ~/\\:()]*[\w)])\.(?P<extension>[A-Za-z]\w{0,7})")
_PATH = re.compile(r"[\w.~-]*(/[\w.-]*)+")
_ONE_WORD = re.compile(r"[^\W\d][\w-]+")


def load(source: Loadable, **reading: Any) -> Circuit | Network:
    """Read a file, `-`, a built-in or an expression without compiling it.

    A saved `.json` gives a Network, and anything else a Circuit. `reading` takes the fields of
    `ReadOptions`, such as `format="bench"` or `top="adder"`.
    """
    return load_with(source, ReadOptions(**reading))


def example(name: str) -> Circuit:
    """A built-in circuit, such as "half_adder" or "adder:8"."""
    return read(example_source(name), ReadOptions()).to_circuit()


def load_with(source: Loadable, options: ReadOptions) -> Circuit | Network:
    if isinstance(source, BooleanFunction):
        return source if isinstance(source, Network) else source.to_circuit()
    if isinstance(source, os.PathLike):
        return read(read_file(source), options)
    if not isinstance(source, str):
        raise NandnetError(
            f"a source is a string, a path, a circuit or a network, not {type(source).__name__}"
        )
    if source == "-":
        return read(Source("<stdin>", sys.stdin.buffer.read()), options)
    if is_example(source) and not os.path.isfile(source):
        return read(example_source(source, options.max_gates), ReadOptions(max_gates=options.max_gates))
    if os.path.isfile(source) or _looks_like_a_file(source):
        return read(read_file(source), options)
    return _read_expression(source, options)


def _looks_like_a_file(text: str) -> bool:
    """`addr.bench` and `adder.bnch` are files that are missing, but `A.B` and `a.cin` are ANDs."""
    if name := _FILE_NAME.fullmatch(text):
        stem, extension = name["stem"], name["extension"]
        if f".{extension.lower()}" in EXTENSIONS or "/" in stem:
            return True
        return len(stem.rpartition(".")[2]) > 3 and len(extension) > 1 and not set(stem) & set(" ()~\\")
    return bool(_PATH.fullmatch(text))


def _read_expression(text: str, options: ReadOptions) -> Circuit | Network:
    word = text.strip()
    if not _ONE_WORD.fullmatch(word):
        return read(Source.from_text(text), options)
    # A lone word is an expression only where it is a product, such as AB, or a variable such as x1.
    hint = did_you_mean(word, example_names(), cutoff=0.75)
    unknown = NandnetError(f"there is no file or built-in called {word}", hint=hint or EXAMPLE_HINT)
    if hint or "-" in word:
        raise unknown
    try:
        circuit = read(Source.from_text(text), options)
    except NandnetError:
        raise unknown from None
    if len(circuit.inputs) == 1 and not word[1:].isdigit():
        raise unknown
    return circuit
