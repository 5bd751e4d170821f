"""Which Verilog we read ourselves, which is Yosys's job, and which no network can stand for."""

from __future__ import annotations

import re

from nandnet.base.errors import NandnetError
from nandnet.base.source import Position
from nandnet.readers.parsing import REPLACEMENT, refuse_undecodable
from nandnet.readers.unknowns import TWO_VALUES
from nandnet.readers.verilog.library import Definition
from nandnet.readers.verilog.words import (
    KEYWORDS,
    LATER_KEYWORDS,
    NAME,
    PLAIN_NAME,
    STRING,
    VERBATIM,
    WordFinder,
    unescaped,
)

IMPOSSIBLE = {
    "inout": "is a two-way port",
    **dict.fromkeys(("bufif0", "bufif1", "notif0", "notif1"), "is a tri-state gate"),
    **dict.fromkeys(("nmos", "pmos", "cmos", "rnmos", "rpmos", "rcmos"), "is a transistor switch"),
    **dict.fromkeys(("tran", "tranif0", "tranif1", "rtran", "rtranif0", "rtranif1"), "is a two-way switch"),
    **dict.fromkeys(("pullup", "pulldown", "tri0", "tri1"), "is a weak driver for a tri-state net"),
    **dict.fromkeys(("wand", "wor", "triand", "trior"), "is a net with several drivers"),
    "trireg": "is a net that stores charge, as a latch does",
}
_BIT = rf"{NAME}\s*+(?:\[[0-9: ]*+\]\s*+)?"
_PLAIN_REGISTER = rf"\s*+@\s*+\(\s*+(?:pos|neg)edge\s++{_BIT}\)\s*+{_BIT}<="  # after `always`
BEHAVIOURAL = (
    *(f"always(?:_ff)?(?!{_PLAIN_REGISTER})", "always_comb", "always_latch", "initial"),
    *("function", "task", "integer", "signed", "typedef", "enum"),
    *("generate", "genvar", "for", "if", "case", "defparam", r"\$(?<![\w$].)\w+", r"#\s*\(\s*parameter"),
)
# The system tasks and functions that reach nothing outside the design. No other goes to Yosys.
HARMLESS_CALL = re.compile(
    r"(?:un)?signed|clog2|bits|size|left|right|low|high|increment|(?:unpacked_)?dimensions"
    r"|count(?:ones|bits)|onehot0?|isunknown|rtoi|itor|floor|ceil|ln|log10|exp|sqrt|pow|a?(?:sin|cos|tan)h?"
    r"|atan2|hypot|(?:display|write|monitor|strobe)[bho]?|sformatf|(?:real)?time|info|warning|error|fatal"
    r"|finish|stop|dumpfile|dumpvars"  # Yosys skips the last two
)

_CALL = re.compile(rf"\\\$([a-z]\w*+)\s++\(|{VERBATIM}|{PLAIN_NAME.pattern}|\$([\w$]++)")
_NOT_PLAIN = WordFinder(*IMPOSSIBLE, *BEHAVIOURAL)
_NAME_OR_STRING = re.compile(rf"(\\\S++)|{STRING}")
_NET_DECLARATION = re.compile(r"(?<![\w$\\])(?:input|wire)\b((?:(?!\boutput\b)[^;)])*)")
_NOT_NETS = re.compile(r"\b(?:integer|int|parameter|localparam)\b([^;)]*)")
_VARIABLE_WITH_VALUE = re.compile(r"(?<![\w$\\])reg\b(?:\[[^\[\]]*\]|(?!\breg\b)[^;=()\[])*+=([^;,)]*)")
_INITIAL = re.compile(r"(?<![\w$\\])initial(?![\w$])")
_NESTING = re.compile(r"\b(?:begin|end)\b|[();]")
_WORD_OUTSIDE_TASKS = re.compile(rf"\$(?:display|monitor|write|strobe)[^;]*|'\w+|({NAME})")


class NeedsYosys(Exception):
    """Valid Verilog that is more than a netlist."""

    def __init__(self, construct: str, position: Position) -> None:
        super().__init__(construct, position)
        self.construct, self.position = construct, position


def first_behavioural_word(definition: Definition) -> NeedsYosys | None:
    """Refuses what no network can stand for, and finds the first word that only Yosys reads."""
    unquoted = _without_strings(definition.text)
    for mark in (REPLACEMENT, "\0"):
        if mark in unquoted:
            source, offset = definition.at(unquoted.index(mark))
            refuse_undecodable(source, mark, offset)
    first = None
    for found in _NOT_PLAIN.find(definition.text):
        word, position = found[0], definition.at(found.start())
        if word in IMPOSSIBLE:
            message = f"{word} {IMPOSSIBLE[word]}, in the module {definition.name}"
            raise NandnetError(message, position, TWO_VALUES)
        first = first or NeedsYosys(word.lstrip("#( \t\n"), position)
    return first


def refuse_system_calls(definition: Definition) -> None:
    """Yosys takes the escaped name `\\$readmemb ` for the task too."""
    for found in _CALL.finditer(definition.text):
        if (name := found[1] or found[2]) and not HARMLESS_CALL.fullmatch(name):
            message = f"${name} is not read: a circuit opens no other file, and asks nothing of a simulator"
            hint = "write a table's values in a case statement, and keep the rest in a testbench"
            raise NandnetError(message, definition.at(found.start()), hint)


def refuse_signals_read_once(definition: Definition) -> None:
    """`initial y = a` and `reg y = a` sample a at the start, but Yosys would make y follow it."""
    text = _without_strings(definition.text)
    declared = " ".join(_NET_DECLARATION.findall(re.sub(r"\[[^\[\]]*\]", " ", text)))
    nets = set(re.findall(NAME, re.sub(r"=[^,]*", " ", declared))) - KEYWORDS - LATER_KEYWORDS
    nets -= set(re.findall(NAME, " ".join(_NOT_NETS.findall(text))))  # a function's input may share a name
    spans = [found.span(1) for found in _VARIABLE_WITH_VALUE.finditer(text)]
    end = 0
    while initial := _INITIAL.search(text, end):
        end = _end_of_statement(text, initial.end())
        spans.append((initial.end(), end))
    for start, end in spans:
        for word in _WORD_OUTSIDE_TASKS.finditer(text, start, end):
            if word[1] in nets:
                raise read_once(unescaped(word[1]), definition.at(word.start()))


def read_once(name: str, position: Position) -> NandnetError:
    message = f"{name} is read here only once, at the start, and what is set from it is stored"
    return NandnetError(message, position, "use assign, or always @*")


def _end_of_statement(text: str, start: int) -> int:
    depth = 0
    for mark in _NESTING.finditer(text, start):
        depth += {"begin": 1, "(": 1, "end": -1, ")": -1, ";": 0}[mark[0]]
        if depth <= 0 and mark[0] in ("end", ";"):
            return mark.end()
    return len(text)


def _without_strings(text: str) -> str:
    if '"' not in text:
        return text
    return _NAME_OR_STRING.sub(lambda found: found[1] or " " * len(found[0]), text)
