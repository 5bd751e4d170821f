"""Comments, attributes and conditions that show a simulator one design, and a synthesis tool another."""

from __future__ import annotations

import re
from collections.abc import Iterator

from nandnet.base.source import Note, Source
from nandnet.readers.verilog.words import STRING

_TOOL = r"(?:synopsys|synthesis|pragma|cadence|exemplar)\s+"
_CASE_PRAGMA = re.compile(rf"(?:(?://|/\*)\s*{_TOOL}|\(\*)[\w\s,=]{{0,100}}?\b(full_case|parallel_case)\b")
_SWITCH = re.compile(
    rf"(?://|/\*)\s*{_TOOL}(translate_off|synthesis_off)"
    r"|`(?:ifn?def|elsif)\s+(SYNTHESIS|YOSYS|__ICARUS__|VERILATOR|MODEL_TECH|XILINX_SIMULATOR)(?![\w$])"
)
# Testbenches and messages, which change no signal.
_NO_LOGIC = re.compile(
    r"(?:\s|`else|`timescale.*|module\s+\w+\s*(?:\(\s*\)\s*)?;(?s:.*?)endmodule"
    rf"|(?:initial|always_comb|always|begin|end|else)\b|@\s*\*|(?:@|if|assert)\s*(?:\((?:[^()]|\([^()]*\))*+\))"
    rf"|\$(?:{STRING}|[^;\"])*+|;)*+"
)


def doubts_in(source: Source, code: str) -> Iterator[Note]:
    """`code` is the source's text with blanks for its comments."""
    text = source.text
    for pragma in _CASE_PRAGMA.finditer(text) if "_case" in text else ():
        message = f"{pragma[1]} is ignored here, as in a simulator, but a synthesis tool obeys it"
        yield Note(message, source.at(pragma.start(1)), is_doubt=True)
    done = 0
    may_switch = "`" in text or "_off" in text
    while may_switch and (found := _SWITCH.search(text, done)):
        done = found.end()
        if found[2] and code[found.start()] != "`":  # it is commented out
            continue
        end = text.find(found[1].replace("_off", "_on") if found[1] else "`endif", done)
        end = len(text) if end < 0 else end
        if not _NO_LOGIC.fullmatch(code, done, end):
            message = f"{found[1] or found[2]} gives a simulator other code than a synthesis tool"
            yield Note(message, source.at(found.start()), is_doubt=True)
        done = end
