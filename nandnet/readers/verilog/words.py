"""Verilog's names and reserved words."""

from __future__ import annotations

import re
from collections.abc import Iterator

PLAIN_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_$]*+")
NAME = rf"(?:{PLAIN_NAME.pattern}|\\\S++)"  # `\a ` is another way to write `a`
STRING = r'"(?:[^"\\\n]++|\\.)*+"'
VERBATIM = rf"\\\S++|{STRING}"  # a search takes these whole, so that it finds nothing inside them


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


KEYWORDS = _words("""
    always and assign automatic begin buf bufif0 bufif1 case casex casez cmos deassign default defparam
    disable edge else end endcase endfunction endgenerate endmodule endprimitive endspecify endtable endtask
    event for force forever fork function generate genvar highz0 highz1 if ifnone initial inout input integer
    join large localparam macromodule medium module nand negedge nmos nor not notif0 notif1 or output
    parameter pmos posedge primitive pull0 pull1 pulldown pullup rcmos real realtime reg release repeat rnmos
    rpmos rtran rtranif0 rtranif1 scalared signed small specify specparam strong0 strong1 supply0 supply1
    table task time tran tranif0 tranif1 tri tri0 tri1 triand trior trireg unsigned vectored wait wand weak0
    weak1 while wire wor xnor xor
""")

# Reserved by later standards or by simulators: we read these as names, but never write them bare.
LATER_KEYWORDS = _words("""
    accept_on alias always_comb always_ff always_latch assert assume before bind bins binsof bit bool break
    byte cell chandle checker class clocking config const constraint context continue cover covergroup
    coverpoint cross design dist do endchecker endclass endclocking endconfig endgroup endinterface
    endpackage endprogram endproperty endsequence enum eventually expect export extends extern final
    first_match foreach forkjoin global iff ignore_bins illegal_bins implements implies import incdir include
    inside instance int interconnect interface intersect join_any join_none let liblist library local logic
    longint matches modport nettype new nexttime noshowcancelled null package packed priority program property
    protected pulsestyle_ondetect pulsestyle_onevent pure rand randc randcase randsequence ref reject_on
    restrict return s_always s_eventually s_nexttime s_until s_until_with sequence shortint shortreal
    showcancelled soft solve static string strong struct super sync_accept_on sync_reject_on tagged this
    throughout timeprecision timeunit type typedef union unique unique0 until until_with untyped use uwire var
    virtual void wait_order weak wildcard with within wone wreal
""")


def unescaped(name: str) -> str:
    return name.removeprefix("\\")


class WordFinder:
    """Finds whole words, outside strings and escaped names. Each pattern starts with a plain character."""

    def __init__(self, *patterns: str) -> None:
        self._by_start = [(re.split("[^a-z]", each)[0] or each.lstrip("\\")[0], each) for each in patterns]

    def find(self, text: str) -> Iterator[re.Match[str]]:
        # Without its digits, a large netlist has few different lines. Those rule most of the words out.
        gist = b" ".join({*text.encode("ascii", "ignore").translate(None, b"0123456789").split(b"\n")})
        patterns = [pattern for start, pattern in self._by_start if start.encode() in gist]
        # Looking behind only after the first character lets the search skip to the few that can start one.
        words = [rf"{each[0]}(?<![\w$].){each[1:]}" if each[0].isalpha() else each for each in patterns]
        pattern = "|".join([VERBATIM, *(rf"{word}(?![\w$])" for word in words)])
        return (found for found in re.finditer(pattern, text if words else "") if found[0][0] not in '\\"')
