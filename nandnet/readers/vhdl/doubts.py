"""Code that a simulator runs otherwise than GHDL builds it, and of which GHDL says nothing."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from nandnet.base.source import Note
from nandnet.readers.vhdl.files import File

_BRACKETS = r"\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\)"
_NAMES = r"(\w++(?:\s*+,\s*+\w++)*+)\s*+:"
_PROCESS = re.compile(rf"\bprocess\s*({_BRACKETS})(.*?)(?:\bend\s+process\b|\Z)", re.DOTALL)
_SIGNALS = re.compile(
    rf"\bsignal\s+{_NAMES}|(?:\bport\s*+\(|;)\s*+{_NAMES}\s*+(?:in|out|inout|buffer|std_u?logic|bit)"
)
_LOCALS = re.compile(rf"\b(?:variable|constant)\s+{_NAMES}|\bfor\s+(\w+)")
_TARGET = re.compile(rf"(?:[;:]|=>|\b(?:begin|then|else|loop)\b)\s*+(\w+)(?:\s*+{_BRACKETS}|\.\w+)*+\s*+<=")
_EDGE = re.compile(r"\b(?:rising|falling)_edge\s*\(\s*\w+|'\s*(?:event|stable)\b")
# A name, with its index if that is a number. `a'length` does not read a.
_MENTION = re.compile(r"(?<![\w.])(\w++)(?!\s*+')(?:\s*+\(\s*+(\d+)\s*+\))?")
_UNSET_INTEGER = re.compile(
    rf"\bsignal\s+{_NAMES}\s*+(?:positive|(?:integer|natural(?=\s+range))(?!\s+range\s+0\b))\b[^;:]*+;"
)


def doubts_in(file: File, registers: Iterable[str]) -> list[Note]:
    return [*_missed_signals(file), *_unset_integers(file, registers), *_weak_values(file)]


def _weak_values(file: File) -> Iterator[Note]:
    if found := re.search(r"(?:(?<![<:?])=|\b(?i:when))\s*+('[HL]'|\"[01]*+[HL][01HL]*+\")", file.text):
        message = "a simulator tells 'H' and 'L' from '1' and '0' where it compares them, and gates cannot"
        yield Note(message, file.source.at(found.start(1)), is_doubt=True)


def _unset_integers(file: File, registers: Iterable[str]) -> Iterator[Note]:
    stored = {re.sub(r"(_stored)?(\[.*)?$", "", name).lower() for name in registers}
    for declaration in _UNSET_INTEGER.finditer(file.code):
        for name in re.findall(r"\w+", declaration[1]):
            if any(register.rpartition(".")[2] == name for register in stored):
                message = f"{name} starts at 0 here, but a simulator starts it at its left end: set it by :="
                yield Note(message, file.source.at(declaration.start(1)), is_doubt=True)


def _declared(pattern: re.Pattern[str], code: str) -> set[str]:
    return {name for lists in pattern.findall(code) for name in re.findall(r"\w+", " ".join(lists))}


def _missed_signals(file: File) -> Iterator[Note]:
    """In a clocked process, only what stands before the edge has to be listed."""
    signals = _declared(_SIGNALS, file.code)
    for process in _PROCESS.finditer(file.code):
        listed, (start, end) = set(_MENTION.findall(process[1])), process.span(2)
        if edge := _EDGE.search(file.code, start, end):
            end = edge.end()
        targets = {target.start(1) for target in _TARGET.finditer(file.code, start, end)}
        settled = _declared(_LOCALS, process[2])
        for mention in () if ("all", "") in listed else _MENTION.finditer(file.code, start, end):
            name, is_listed = mention[1], {(mention[1], ""), mention.groups()} & listed
            if name in signals and name not in settled and not is_listed and mention.start() not in targets:
                settled.add(name)
                message = f"{name} is missing from the process's list, so a simulator misses its changes"
                yield Note(message, file.source.at(mention.start()), is_doubt=True)
