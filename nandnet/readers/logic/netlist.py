"""A shortcut for long netlists, where most lines define one gate from plain names.

Such a line is read by one pattern, which is several times quicker than a token at a time. A line
that fits no pattern, or that holds anything doubtful, is left to the scanner and the grammar.
"""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from functools import cache, lru_cache

from nandnet.base.exact import Number, parse_number
from nandnet.base.text import RESERVED_WORDS
from nandnet.ir.circuit import Kind, Perceptron
from nandnet.readers.logic.symbols import WIDE_GATES
from nandnet.readers.logic.tokens import Line, Scan, Token

_NAME = r"(?:[A-Za-z][A-Za-z0-9_]*+(?:\[[0-9]+\])*+|`[ -\[\]-_a-~]+`)"
_NUMBER = r"[0-9]{1,30}(?:\.[0-9]{1,30})?"
_INFIX = {"&": Kind.AND, "|": Kind.OR, "^": Kind.XOR, "nand": Kind.NAND, "nor": Kind.NOR}


def new_words(scan: Scan, lines: list[Line], known: Container[str]) -> Iterator[Token]:
    """A token for the first mention of each name that is not known."""
    text, seen = scan.source.text, set()
    for line in lines:
        for name in line.operands:
            if name not in known and name not in seen:
                seen.add(name)
                start = text.index(name, text.index(" = ", line.start))
                yield Token("WORD", name, start, start + len(name), is_quoted=text[start - 1] == "`")


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str], re.Pattern[str]]:
    forms = (
        rf"(?P<step>step\((?:-?{_NUMBER}\*{_NAME}(?: [-+] {_NUMBER}\*{_NAME})* [-+] ){_NUMBER}\))",
        rf"(?P<call>{'|'.join(WIDE_GATES)})\({_NAME}(?:, ?{_NAME})*\)",
        rf"{_NAME} (?P<sign>[&|^]) {_NAME}(?: (?P=sign) {_NAME})*",
        rf"{_NAME} (?P<word>nand|nor) {_NAME}",
        rf"(?P<unary>~?){_NAME}",
    )
    line = rf"\n?[ \t]*+(?P<target>{_NAME}) = (?:{'|'.join(forms)}) *;? *(?:#.*)?\n"
    return re.compile(line), re.compile(_NAME), re.compile(rf"\*({_NAME})")


@lru_cache(maxsize=4096)
def _perceptron(numbers: tuple[str, ...]) -> Perceptron:
    """From the pieces of `step(-2*a - 2*b + 3)` that lie between its names."""
    values: list[Number] = [parse_number(each.strip("step()").replace(" ", "")) for each in numbers]
    return Perceptron(tuple(values[:-1]), values[-1])


def netlist_lines(scan: Scan, at: int, blocks: Container[str]) -> tuple[list[Line], int]:
    """The run of simple lines that starts here, and where it ends."""
    text, lines = scan.source.text, []
    line_pattern, name_pattern, weighted_name = _patterns()
    while match := line_pattern.match(text, at):
        form = match.lastgroup or ""
        mark, perceptron = match[form], None
        if form == "step":
            pieces = weighted_name.split(mark)
            kind, names, perceptron = Kind.STEP, pieces[1::2], _perceptron(tuple(pieces[::2]))
        else:
            comment = text.find("#", match.end("target"), match.end())
            if comment >= 0 and "`" in match[0]:
                break
            names = name_pattern.findall(text, match.end("target"), match.end() if comment < 0 else comment)
            if form == "unary":
                kind = Kind.NOT if mark else Kind.WIRE
            else:
                kind = WIDE_GATES[mark] if form == "call" else _INFIX[mark]
                if form != "sign":  # the gate's word is among the names: nand(a, b), or a nand b
                    del names[0 if form == "call" else 1]
        names.append(match["target"])
        if not RESERVED_WORDS.isdisjoint(map(str.lower, names)) or (blocks and kind.value in blocks):
            break
        if "`" in match[0]:
            names = [name.strip("`") for name in names]
        if mark == "^" and scan.caret is None:
            scan.caret = Token("OPERATOR", "xor", *match.span(form))
        lines.append(Line(match.start("target"), names.pop(), kind, names, perceptron))
        at = match.end()
    return lines, at
