"""ISCAS `.bench` netlists, with ABC's additions: `vdd`, `gnd`, `MUX` and `LUT`."""

from __future__ import annotations

import re

import numpy as np

from nandnet.base.errors import LimitError, NandnetError, did_you_mean
from nandnet.base.source import Position, Source
from nandnet.base.text import count
from nandnet.ir.circuit import PIN_COUNTS, WIDE_KINDS, Circuit, Kind
from nandnet.ir.elaborate import elaborate
from nandnet.ir.module import Module, Register
from nandnet.passes.rewrite import without_idle_constants
from nandnet.readers.columns import decision_diagram
from nandnet.readers.covers import MAX_TABLE_PINS, gates_by_table
from nandnet.readers.options import ReadOptions
from nandnet.readers.parsing import CUT_SHORT, refuse_undecodable, scan

KINDS = {
    **{kind.name: kind for kind in WIDE_KINDS},
    "NXOR": Kind.XNOR,
    "NOT": Kind.NOT,
    "INV": Kind.NOT,
    "BUF": Kind.WIRE,
    "BUFF": Kind.WIRE,
    "MUX": Kind.MUX,
    "VDD": Kind.ONE,
    "GND": Kind.ZERO,
}
MAX_LUT_PINS = 16


def read(source: Source, options: ReadOptions) -> Circuit:
    module = Module(position=source.at(0))
    for statement in scan("bench", source):
        position = source.at(statement.start())
        if statement.lastgroup == "GATE":
            pins = (statement["pins"] or "").replace(",", " ").split()
            kind = KINDS.get((statement["kind"] or statement["constant"]).upper())
            if kind and len(pins) in PIN_COUNTS[kind]:
                module.add_gate(kind, pins, position, statement["target"])
            else:
                _add_other(module, statement, pins, position, options["max_gates"])
        elif statement.lastgroup == "PORT":
            add_port = module.add_input if statement["direction"].upper() == "INPUT" else module.add_output
            add_port(statement["port"], position)
        else:
            raise _unreadable(statement["UNREADABLE"], position)
    if not module.outputs:
        raise NandnetError("the netlist has no outputs", source.at(0), "declare one with OUTPUT(name)")
    circuit = elaborate(module, {}, options["max_gates"], source.name)
    return without_idle_constants(circuit)


def _add_other(
    module: Module, gate: re.Match[str], pins: list[str], position: Position, max_gates: int
) -> None:
    target, word, at_word = gate["target"], gate["kind"].upper(), position.source.at(gate.start("kind"))
    if word in KINDS:
        wanted = count(PIN_COUNTS[KINDS[word]][0], "input")
        raise NandnetError(f"{word} takes {wanted}, not {len(pins)}", at_word)
    if lut := re.fullmatch(r"LUT\s+(0X[0-9A-F]+)", word):
        _add_lut(module, target, int(lut[1], 16), pins, at_word, max_gates)
    elif word == "DFF" and len(pins) == 1:
        module.add_register(target, Register(pins[0], position=position))
    elif "DFF" in word or "LATCH" in word:
        raise NandnetError(f"{target} is not a plain flip-flop ({word})", at_word, "write q = DFF(d)")
    else:
        hint = did_you_mean(word, KINDS) or f"the gates are {', '.join(KINDS)}, LUT and DFF"
        raise NandnetError(f"unknown gate {gate['kind']}", at_word, hint)


def _add_lut(
    module: Module, target: str, table: int, pins: list[str], position: Position, max_gates: int
) -> None:
    """One gate, or else a decision diagram. The first pin is the low bit of the table's index."""
    if len(pins) > MAX_LUT_PINS:
        raise LimitError(f"a LUT has at most {MAX_LUT_PINS} inputs", position)
    if table >> 2 ** len(pins):
        raise NandnetError(f"the table is too long for {count(len(pins), 'input')}", position)
    if len(pins) <= MAX_TABLE_PINS and (kind := gates_by_table(len(pins)).get(table)):
        module.add_gate(kind, pins, position, target)
        return
    column = np.array([bit == "1" for bit in reversed(f"{table:0{2 ** len(pins)}b}")])
    nets = decision_diagram(module, pins[::-1], column, position, max_gates)
    module.add_gate(Kind.WIRE, nets, position, target)


def _unreadable(line: str, position: Position) -> NandnetError:
    source, line = position.source, line.rstrip()
    refuse_undecodable(source, line, position.offset)
    end = source.at(position.offset + len(line))
    hint = "a line is INPUT(a), OUTPUT(y) or y = NAND(a, b)"
    if not source.text[end.offset :].strip() and not line.endswith(")"):
        return NandnetError("the file ends in the middle of a statement", end, CUT_SHORT)
    if line.count("(") > line.count(")"):
        return NandnetError("missing ')'", end, hint)
    if gap := re.search(r"(?<=[(,])\s*(?=[,)])", line):
        return NandnetError("missing signal name", source.at(position.offset + gap.end()), hint)
    if "=" in line and (gap := re.search(r"\([^()]*?[^\s,(]\s+(?=[^\s,)])", line)):
        return NandnetError("missing ',' between two signals", source.at(position.offset + gap.end()), hint)
    return NandnetError("this is neither a port nor a gate", position, hint)
