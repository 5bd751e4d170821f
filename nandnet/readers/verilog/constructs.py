"""Which Verilog we read ourselves, which is Yosys's job, and which no network can stand for."""

from __future__ import annotations

import re

from nandnet.errors import NandnetError
from nandnet.readers.parsing import refuse_undecodable
from nandnet.readers.verilog.library import Definition
from nandnet.readers.verilog.words import NAME, unescaped, word_finder
from nandnet.source import Position

NO_STATE = "a network has no state: make the stored value an input, and its next value an output"
TWO_VALUES = "in a network every signal has one driver, and is 0 or 1"

IMPOSSIBLE = {
    "inout": "is a two-way port",
    **dict.fromkeys(("bufif0", "bufif1", "notif0", "notif1"), "is a tri-state gate"),
    **dict.fromkeys(("nmos", "pmos", "cmos", "rnmos", "rpmos", "rcmos"), "is a transistor switch"),
    **dict.fromkeys(("tran", "tranif0", "tranif1", "rtran", "rtranif0", "rtranif1"), "is a two-way switch"),
    **dict.fromkeys(("pullup", "pulldown", "tri0", "tri1"), "is a weak driver for a tri-state net"),
    **dict.fromkeys(("wand", "wor", "triand", "trior"), "is a net with several drivers"),
    "trireg": "is a net that stores charge, as a latch does",
}
CLOCKED = ("posedge", "negedge")
BEHAVIOURAL = (
    "always(?:_comb|_ff|_latch)?|initial|generate|genvar|for|if|case|function|task|integer|signed|defparam"
    r"|typedef|enum|\$\w+|(?<=\()\s*parameter"
)

_NOT_PLAIN = word_finder("|".join([*IMPOSSIBLE, *CLOCKED, BEHAVIOURAL]))
_STORED = re.compile(rf"({NAME})\s*(?:\[[^\]]*\]\s*)*<?=(?!=)")


class NeedsYosys(Exception):
    """Valid Verilog that is more than a netlist."""

    def __init__(self, construct: str, position: Position) -> None:
        super().__init__(construct, position)
        self.construct, self.position = construct, position


def first_behavioural_word(definition: Definition) -> NeedsYosys | None:
    """Refuses what no network can stand for, and finds the first word that only Yosys reads."""
    if unreadable := re.search("[\ufffd\0]", re.sub(r'"[^"\n]*"', _as_blanks, definition.text)):
        position = definition.at(unreadable.start())
        refuse_undecodable(position.source, unreadable[0], position.offset)
    first = None
    for found in _NOT_PLAIN.finditer(definition.text):
        if (word := found[1]) is None:
            continue
        position = definition.at(found.start())
        if word in IMPOSSIBLE:
            raise NandnetError(
                f"{word} {IMPOSSIBLE[word]}, in the module {definition.name}", position, TWO_VALUES
            )
        if word.startswith(("$readmem", "$fopen")):
            raise NandnetError(f"{word} opens another file", position, "write the values in a case statement")
        # A parameter may switch a register off, which only Yosys can tell.
        if word in CLOCKED and "parameter" not in definition.text:
            stored = _STORED.search(definition.text, found.end())
            name = unescaped(stored[1]) if stored else "this"
            raise NandnetError(f"{name} is a flip-flop, in the module {definition.name}", position, NO_STATE)
        first = first or NeedsYosys(word.strip(), position)
    return first


def _as_blanks(string: re.Match[str]) -> str:
    return " " * len(string[0])
