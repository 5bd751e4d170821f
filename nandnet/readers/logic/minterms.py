"""Lists of rows: Σm(1,2,4), ΠM(0,3) and d(7)."""

from __future__ import annotations

import re
import unicodedata
from typing import TYPE_CHECKING

from nandnet.base.limits import MAX_NUMBER_DIGITS
from nandnet.ir.elaborate import PINS_PER_GATE, refuse_past_gate_limit
from nandnet.readers.logic.tokens import Scan, Token

if TYPE_CHECKING:
    from nandnet.readers.logic.scanner import Scanner

_GAP = r"(?:[^\S\n]|\\[,;! ])*+"
_LIST = (
    r"(?:(?P<sum>[Σ∑𝛴]|\\sum|\\Sigma|(?i:sum|sigma))|(?P<product>[Π∏𝛱π]|\\prod|\\Pi|(?i:product|prod|pi)))?"
    rf"{_GAP}▒?_?(?:\\\w+(?=\{{))?\{{?(?P<letter>(?i:m(?:in|ax)terms?|dc|[mdx])|[ₘφ𝑚𝑀𝑑])?\}}?{_GAP}"
    r"(?:\\left)?(?:(?P<round>\()|\[|\\?\{)(?P<rows>[^()\[\]{}]*?)(?:\\right)?(?(round)\)|(?:\]|\\?\}))"
)
_ITEM = r"(?:[mMd]_?)?([0-9]+)(?:\s*(?:-|–|\.\.\.?)\s*([0-9]+))?"
EXAMPLE = "F(A,B,C) = Σm(1,2,4) + d(7)"


def read_list(scanner: Scanner, start: int) -> int | None:
    """Add a MINTERMS token that means "minterm", "maxterm" or "don't-care", if a list starts here."""
    found = scanner.ahead(_LIST, start)
    if found is None:
        return None
    sign = found["sum"] or found["product"] or ""
    letter = unicodedata.normalize("NFKC", found["letter"] or "")
    items = re.sub(r"\\[,;! ]", " ", found["rows"])
    follows_list = any(token.type == "MINTERMS" for token in scanner.scan.tokens[-2:])
    could_be_names = sign.isascii() and not sign.startswith("\\")
    if could_be_names and not found["round"] and not (follows_list and "," in items):  # m[1] is a name
        return None
    if could_be_names and not re.fullmatch(r"[0-9\s,.–-]*", items):
        return None
    if not sign and (not letter or (letter in "xXφ" and not follows_list)):
        return None
    if letter.lower() in ("d", "dc", "x", "φ"):
        meaning = "don't-care"
    elif not letter:
        meaning = "minterm" if found["sum"] else "maxterm"
    else:
        meaning = "maxterm" if letter == "M" or letter.lower().startswith("max") else "minterm"
        if sign and (meaning == "minterm") != bool(found["sum"]):
            hint = "write Σm(...) for the rows that are 1, or ΠM(...) for the rows that are 0"
            raise scanner.scan.error(f"{sign} and {letter} contradict each other", start, hint)
    if follows_list and scanner.last.type == "_COMMA" and meaning == "don't-care":
        scanner.last.type, scanner.last.meaning = "OPERATOR", "or"
    scanner.add("MINTERMS", meaning, start, found.end())
    scanner.last.value = _ranges(scanner.scan, items, found.start("rows"))
    return found.end()


def _ranges(scan: Scan, items: str, start: int) -> list[tuple[range, int]]:
    """Each number or range of the list, and where it stands."""
    if re.fullmatch(r"[01\s,]*", items) and re.search(r"\b0[01]", items) and re.search(r"1[01]", items):
        hint = "write row numbers in decimal, with no leading zeros: 5 for 101"
        raise scan.error("these rows could be in binary or in decimal", start, hint)
    ranges = []
    for item in re.finditer(r"[^,\s](?:[^,]*[^,\s])?", items):
        ends = re.fullmatch(_ITEM, item[0]) if len(item[0]) <= MAX_NUMBER_DIGITS else None
        rows, place = ends and range(int(ends[1]), int(ends[2] or ends[1]) + 1), start + item.start()
        if not rows:
            hint = "put commas between the numbers, and write a range as 4-7"
            raise scan.error(f"{item[0][:40]} is not a row number", place, hint)
        ranges.append((rows, place))
    return ranges


def listed_rows(scan: Scan, token: Token, variable_count: int, max_gates: int) -> dict[int, int]:
    """The rows of a MINTERMS token, each with its place in the text."""
    if not variable_count:
        hint = f"write {EXAMPLE}; the first variable is the high bit"
        raise scan.error(f"{token.meaning}s need a variable list", token, hint)
    rows: dict[int, int] = {}
    for numbers, place in token.value:
        if numbers[-1] >> variable_count:
            message = f"{token.meaning} {numbers[-1]} is out of range 0..{2**variable_count - 1}"
            raise scan.error(message, place, f"that row needs {numbers[-1].bit_length()} variables")
        # A short range may stand for any number of gates, each with a pin for every variable.
        scan.listed_pins += (numbers.stop - numbers.start) * max(variable_count, PINS_PER_GATE)
        refuse_past_gate_limit(scan.listed_pins // PINS_PER_GATE, max_gates, scan.source.at(place))
        rows.update(dict.fromkeys(numbers, place))
    return rows
