"""KISS2 state tables: a few counts, then rows of inputs, state, next state and outputs."""

from __future__ import annotations

import re

from nandnet.base.errors import NandnetError
from nandnet.base.source import Source
from nandnet.base.text import count
from nandnet.ir.circuit import Circuit
from nandnet.ir.elaborate import refuse_past_gate_limit
from nandnet.readers.options import ReadOptions
from nandnet.readers.parsing import CUT_SHORT, offset_of, refuse_undecodable, statements
from nandnet.readers.states.transitions import Transition, machine_of

COUNTS = (".i", ".o", ".s", ".p")
KEYWORDS = (*COUNTS, ".r", ".ilb", ".ob", ".e", ".end", ".model", ".start_kiss", ".end_kiss")
ANY_STATE = ("*", "-", "ANY")


def read(source: Source, options: ReadOptions) -> Circuit:
    said: dict[str, list[str]] = {}
    transitions = []
    for line in statements("pla", source):  # the same kinds of line
        words, position = line.split(), source.at(offset_of(line))
        refuse_undecodable(source, line, position.offset)
        if line.type == "KEYWORD_LINE":
            if words[0] not in KEYWORDS:
                hint = f"KISS2 has {', '.join(KEYWORDS[:5])}"
                raise NandnetError(f"unknown keyword {words[0]}", position, hint)
            if words[0] in COUNTS and not re.fullmatch("[0-9]{1,9}", " ".join(words[1:])):
                raise NandnetError(f"{words[0]} takes one number", position)
            said[words[0]] = words[1:]
            continue
        if not {".i", ".o"} <= said.keys():
            hint = "start with lines such as .i 2 and .o 1"
            raise NandnetError("this row comes before .i and .o", position, hint)
        widths = int(said[".i"][0]), int(said[".o"][0])
        row = re.fullmatch(r"([01-]*) ?(?<!\S)(\S+) (\S+) ([01-]+)", " ".join(words))
        if row is None or (len(row[1]), len(row[4])) != widths:
            shape = f"{count(widths[0], 'input')}, a state, the next state and {count(widths[1], 'output')}"
            raise NandnetError(f"this row does not have {shape}", position, "ports are written 0, 1 or -")
        state, following = (None if name in ANY_STATE else name for name in (row[2], row[3]))
        transitions.append(Transition(state, row[1], following, row[4], position))
    if len(transitions) < int(said.get(".p", ["1"])[0]) or not transitions:
        raise NandnetError(f"the table has only {count(len(transitions), 'row')}", source.at(0), CUT_SHORT)
    refuse_past_gate_limit(sum(widths), options["max_gates"], source.at(0))
    names = [name for each in transitions for name in (each.state, each.next) if name]
    start = [*said.get(".r", ()), *names, None][0]
    if start is None or start not in names:
        raise NandnetError(f"no row has the state {start or 'to start in'}", source.at(0))
    ports = []
    for keyword, letter, width in zip((".ilb", ".ob"), "io", widths, strict=True):
        ports.append(said.get(keyword) or [f"{letter}{index}" for index in range(width)])
        if len(ports[-1]) != width:
            position = source.at(source.text.find(keyword))
            raise NandnetError(f"{keyword} must have {count(width, 'name')}", position)
    return machine_of(transitions, ports[0], ports[1], start, options["max_gates"])
