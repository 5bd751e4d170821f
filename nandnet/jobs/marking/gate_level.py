"""Whether an answer was written as gates. Readers make gates of all that they read, so the text must say."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from pathlib import Path

from nandnet.base.source import Position, Source
from nandnet.ir.circuit import Circuit

# What may stand at a gate's own position.
_READY_MADE = {
    "logic": re.compile(r"(?:[Σ∑Π∏]\s*[mM]?|[mM])\s*\([\d\s,.-]*\)"),
    "hdl": re.compile(r"(?:HalfAdder|FullAdder|Add16|Inc16|ALU|PC|RAM\w+|DMux\w*)\s*\("),
    "logisim": re.compile(
        r'<comp [^>]*name="(?:Adder|Subtractor|Multiplier|Divider|Negator|Comparator|Shifter|ROM|Counter'
        r'|Decoder|Demultiplexer)"'
    ),
}

# Synthesis blurs positions, so each module or entity that gave a gate is searched whole. Arithmetic on
# indices, parameters and loop counters builds no logic, and is passed over.
_UNIT = {"verilog": r"\bmodule\b", "vhdl": r"(?i:\bentity\s+\w+\s+is\b)"}
_HARMLESS = {
    "verilog": r"//.*|/\*(?s:.*?)(?:\*/|\Z)|`.*|\\\S+|\[[^][{]*\]|\(\*|\*\)|[@.]\s*\*"
    r"|#\s*\((?:[^()]|\([^()]*\))*"
    r"|\b(?:parameter|localparam)\b[^;)]*|\b(?:for\s*\(|if\s*\(\s*[ijk]\b)[^()]*|\{[^{},]*(?=\{)",
    "vhdl": r"--.*|'.'|/=|=>|(?i:\b(?:for|if)\b[^;]{0,200}?\b(?:generate|loop)\b"
    r"|\b(?:constant|generic)\b[^;)]*"
    r"|\([^();]*\b(?:down)?to\b[^();]*\)|\([\w\s*]*[-+*]\s*\d+\s*\))",
}
_BEHAVIOUR = r"(?P<behaviour>[-+*/%<>]|\[\s*\{|(?i:\b(?:case[xz]?|select)\b))"


def why_not_gates(circuit: Circuit) -> str | None:
    format = circuit.format
    if circuit.is_table:
        return "this is a table"
    positions = [*dict.fromkeys(gate.position for gate in circuit.gates if gate.position)]
    if format in _READY_MADE:
        for position in positions:
            if _READY_MADE[format].match(position.source.text, position.offset):
                return f"{line_of(position)} has a ready-made part or a list of rows"
    if format in _UNIT:
        for source in dict.fromkeys(position.source for position in positions):
            offsets = [position.offset for position in positions if position.source is source]
            for position in _behaviour(source, offsets, format):
                return f"{line_of(position)} has arithmetic or a list of cases"
    return None


def _behaviour(source: Source, gate_offsets: list[int], format: str) -> Iterator[Position]:
    """The first in each unit that holds one of the gates."""
    words = rf'{_HARMLESS[format]}|"[^"\n]*"|<=|(?P<unit>{_UNIT[format]})|{_BEHAVIOUR}'
    starts, firsts = [0], dict[int, int]()
    for found in re.finditer(words, source.text):
        if found["unit"]:
            starts.append(found.start())
        elif found["behaviour"]:
            firsts.setdefault(len(starts), found.start())
    used = {bisect_right(starts, offset) for offset in gate_offsets}
    return (source.at(offset) for unit, offset in firsts.items() if unit in used)


def line_of(position: Position) -> str:
    return f"{Path(position.source.name).name}:{position.line}"
