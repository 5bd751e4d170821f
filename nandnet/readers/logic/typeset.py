"""What LaTeX, Word and PDFs add to plain text: subscripts, overbars, fonts and letters beyond ASCII."""

from __future__ import annotations

import re
import unicodedata
from typing import TYPE_CHECKING

from nandnet.readers.logic.symbols import SYMBOLS
from nandnet.readers.logic.tokens import ENDS_OPERAND

if TYPE_CHECKING:
    from nandnet.readers.logic.scanner import Scanner

BARS = "\u0304\u0305"
DOUBLE_BAR = "\u033f"
FONT = r"\\(?:text(?:rm|it|bf|tt|sf|sc)?|math(?:rm|it|bf|tt|sf|bin|rel|op)|operatorname|mbox)\b\s*"
_SUBSCRIPT = (
    rf"_\{{\s*(?:{FONT}\{{(\w+)\}}|(\w+))\s*\}}|_{FONT}\{{(\w+)\}}|_\((\w+)\)|_([0-9]+|[A-Za-z](?![a-z]))"
    r"|([₀-₉ₐ-ₜᵢ-ᵥⱼ]+)"
)
_BARRED_PIECE = rf"[Cc][{BARS}]*(?:in|out)|.[{BARS}]*(?:_?\d[{BARS}]*)*"


def read_symbol(scanner: Scanner, spelling: str, start: int, end: int) -> int | None:
    """Read what starts with a symbol that the table lacks. None if it is nothing that is known here."""
    if spelling[0] in BARS + DOUBLE_BAR:
        return _loose_bar(scanner, start, end)
    if spelling in ("″", "‴"):
        return _primes(scanner, len(unicodedata.normalize("NFKC", spelling)), start, end)
    if spelling[0] in "\\^~&" and (scanner.is_latex or spelling[0] == "\\"):
        return _latex(scanner, spelling, start, end)
    if _is_letter(spelling[0]) and not spelling[0].isdigit():
        return read_word(scanner, start)
    return _subscript(scanner, start)


def _is_letter(character: str) -> bool:
    if character in SYMBOLS or unicodedata.decomposition(character).startswith(("<sub>", "<super>")):
        return False
    return character.isalnum() or character == "_" or unicodedata.category(character) in ("Mn", "Mc")


def read_word(scanner: Scanner, start: int) -> int:
    text = scanner.text
    if text[start] == "_" and (after := _subscript(scanner, start)):
        return after
    end = start + 1
    while end < len(text) and (_is_letter(text[end]) or text.startswith("\\_", end)):
        may_end = text[end] == "_" and (scanner.is_latex or text[end + 1 : end + 2] in ("{", "("))
        if may_end and scanner.ahead(_SUBSCRIPT, end):
            break
        end += 2 if text[end] == "\\" else 1
    word = unicodedata.normalize("NFKD", text[start:end].replace("\\_", "_")).replace(DOUBLE_BAR, BARS)
    if any(bar in word for bar in BARS):
        return _barred_word(scanner, word, start, end)
    index = scanner.take(r"(?:\[[0-9]+\])*", end)
    return scanner.word(unicodedata.normalize("NFC", word) + index[0], start, index.end())


def _barred_word(scanner: Scanner, word: str, start: int, end: int) -> int:
    """Each letter under a bar is a name of its own, negated."""
    plain, is_under_bar = "", False

    def add_plain() -> None:
        if plain:
            scanner.add("WORD", unicodedata.normalize("NFC", plain), start, end)
            scanner.scan.beside_overbars.add(scanner.last.meaning)

    for piece in re.findall(_BARRED_PIECE, word):
        bars = re.findall(f"[{BARS}]+", piece)
        if not bars:
            plain, is_under_bar = plain + piece, False
            continue
        if is_under_bar and piece[1] in BARS:
            hint = "write A'B' for two short bars, or (AB)' for one long one"
            raise scanner.scan.error("touching overbars look like one long bar", start, hint)
        add_plain()
        scanner.add("WORD", re.sub(f"[{BARS}]", "", piece), start, end)
        _primes(scanner, max(map(len, bars)), start, end)
        plain, is_under_bar = "", piece[-1] in BARS
    add_plain()
    return end


def _primes(scanner: Scanner, count: int, start: int, end: int) -> int:
    for _ in range(count):
        scanner.add("PRIME", "not", start, end)
    return end


def _loose_bar(scanner: Scanner, start: int, end: int) -> int:
    """Word's equation editor copies a bar as a mark after the name or bracket that it covers."""
    if scanner.last.type not in ("WORD", "NUMBER", "_CLOSE"):
        hint = "write (A + B)' for a long bar, and A' + B' for short ones"
        raise scanner.scan.error("cannot tell how far this overbar reaches", start, hint)
    return _primes(scanner, 2 if scanner.text[start] == DOUBLE_BAR else 1, start, end)


def _subscript(scanner: Scanner, start: int) -> int | None:
    """Join a subscript to its name, which may be under a bar or behind a prime: \\bar{x}_1, x′₁."""
    found, tokens = scanner.ahead(_SUBSCRIPT, start), scanner.scan.tokens
    if found is None or (scanner.last.end != start and found[0][1:].isalnum() and found[0][0] == "_"):
        return None
    at = len(tokens) - 1
    while at > 0 and tokens[at].type == "PRIME":
        at -= 1
    is_primed = at < len(tokens) - 1
    if at > 1 and tokens[at].meaning == tokens[at - 2].meaning == "}" and tokens[at - 2].type == "OPEN":
        at -= 1
    if at < 0 or tokens[at].type != "WORD":
        hint = "write it straight after one: x1"
        raise scanner.scan.error("this subscript belongs to no name", start, hint)
    subscript = unicodedata.normalize("NFKC", next(filter(None, found.groups())))
    if not subscript.isdigit():
        scanner.scan.subscripted.add(tokens[at].meaning[-1:] + subscript)
    tokens[at].meaning += subscript
    # A bar that goes on over the subscript is the same bar.
    was_barred = is_primed and scanner.text[start - 1] in BARS
    scanner.last.end = scanner.take(f"(?:[{BARS}](?![₀-₉]))?" if was_barred else "", found.end()).end()
    return scanner.last.end


def _latex(scanner: Scanner, spelling: str, start: int, end: int) -> int | None:
    if spelling == "^":
        return _superscript(scanner, start)
    if spelling == "~":
        follows_operand = scanner.last.type in ENDS_OPERAND or scanner.text[start - 1 : start].isalpha()
        if scanner.last.end == start and follows_operand:
            raise scanner.scan.error("in LaTeX ~ is a space, but here it is NOT", start, r"write \neg or \,")
        return None
    if spelling == "&=":  # the alignment mark of an align environment
        return scanner.symbol("=", start, end)
    if word := scanner.ahead(rf"{FONT}\{{\s*([A-Za-z](?:[A-Za-z0-9]|\\?_)*)\s*\}}", start):
        return scanner.word(word[1].replace("\\", ""), start, word.end())
    if sign := scanner.ahead(rf"{FONT}\{{\s*(\\[A-Za-z]+|\\?[^\w\s])\s*\}}", start):
        return scanner.symbol(sign[1], sign.start(1), sign.end())
    if layout := scanner.ahead(rf"{FONT}|\\(?:begin|end)\{{(?:align|aligned|equation|gather)\*?\}}", start):
        return layout.end()
    return _greek_letter(scanner, spelling[1:], start, end)


def _superscript(scanner: Scanner, start: int) -> int | None:
    if prime := scanner.ahead(r"\^(?:\\prime|\\complement|\{\s*(?:\\prime|\\complement|'|c)\s*\})", start):
        return _primes(scanner, 1, start, prime.end())
    if scanner.last.end == start and scanner.ahead(r"\^\S", start):
        hint = r"write \oplus for XOR, \land for AND, or A' for the complement"
        raise scanner.scan.error("in LaTeX ^ starts a superscript", start, hint)
    return None


def _greek_letter(scanner: Scanner, name: str, start: int, end: int) -> int | None:
    try:
        letter = unicodedata.lookup(f"GREEK SMALL LETTER {name.removeprefix('var')}")
    except KeyError:
        return None
    return scanner.add("WORD", letter if name.islower() else letter.upper(), start, end)
