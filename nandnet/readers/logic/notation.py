"""How an author spells NOT, AND and OR, so that an answer can be spelled alike and still read back."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from nandnet.base.source import Source
from nandnet.base.text import RESERVED_WORDS, quote_name
from nandnet.readers.logic.scanner import Scanner
from nandnet.readers.logic.symbols import CODE_STYLE, SYMBOLS
from nandnet.readers.logic.tokens import Scan
from nandnet.readers.logic.words import FOREIGN_WORDS

_LETTER = r"([A-Za-z])([0-9]*)"  # with its subscript
_BARS = (r"\bar", r"\overline", r"\widebar", r"\overbar")
_WORDS = [*filter(str.isalpha, SYMBOLS), *FOREIGN_WORDS, "step"]  # that no product may spell by chance


class Notation(NamedTuple):
    not_: str
    and_: str  # empty where factors stand side by side
    or_: str
    is_latex: bool = False

    def formula(self, terms: Sequence[Mapping[str, int]], pos: bool, names: Collection[str]) -> str:
        """The OR of the terms, or with `pos` the AND of their opposites. `names` has every signal."""
        if not terms or not terms[0]:
            return str(int(bool(terms) != pos))
        groups = [[self._literal(name, value == pos) for name, value in term.items()] for term in terms]
        or_ = f" {self.or_} "
        if not pos:
            return or_.join(self._product(group, names) for group in groups)
        if len(groups) == 1:
            return or_.join(groups[0])
        sums = [f"({or_.join(group)})" for group in groups if len(group) > 1]
        lone = [group[0] for group in groups if len(group) == 1]  # last, since f(a + b) looks like a call
        return self._product(sums + lone, names)

    def name(self, name: str) -> str:
        if self.is_latex and (letter := re.fullmatch(_LETTER, name)) and letter[2]:
            return f"{letter[1]}_{{{letter[2]}}}"
        quoted = quote_name(name)
        return f"`{name}`" if self.is_latex and "_" in name and quoted == name else quoted

    def _literal(self, name: str, is_negated: bool) -> str:
        text = self.name(name)
        if not is_negated:
            return text
        if self.not_ in _BARS:
            return f"{self.not_}{{{text}}}"
        if SYMBOLS[self.not_.lower()][0] == "PRIME":
            return text + self.not_
        return f"{self.not_} {text}" if self.not_[-1].isalpha() else self.not_ + text

    def _product(self, factors: Sequence[str], names: Collection[str]) -> str:
        if self.and_:
            return (self.and_ if self.and_ in "*.·⋅" else f" {self.and_} ").join(factors)
        if self.not_ in _BARS:
            return r"\,".join(factors)  # or two short bars would look like one long one
        joined = "".join(factors)
        are_letters = all(re.fullmatch(_LETTER, name) for name in re.findall(r"[\w`]+", " ".join(factors)))
        words = [*_WORDS, *(name.lower() for name in names if not re.fullmatch(_LETTER, name))]
        is_clear = are_letters and not any(word in joined.lower() for word in words)
        return joined if is_clear and SYMBOLS[self.not_][0] == "PRIME" else " ".join(factors)


TEXTBOOK, CODE = Notation("'", "", "+"), Notation("~", "&", "|")


def notation_of(source: Source | None, inputs: Collection[str]) -> Notation:
    """The spellings in a `.logic` text, and for those that it lacks, the ones that go with the rest."""
    if source is None:
        return TEXTBOOK if all(re.fullmatch(_LETTER, name) for name in inputs) else CODE
    scan = Scanner(source).run()
    used: dict[str, str] = {}
    for token in scan.tokens:
        spelling = scan.spelling(token)
        is_plain = spelling in SYMBOLS or spelling.lower() in RESERVED_WORDS
        if token.type in ("PRIME", "PREFIX", "OPERATOR") and is_plain and spelling != r"\prime":
            used.setdefault(token.meaning, spelling)
    usual = _family(scan, used.values(), inputs)
    not_, and_, or_ = used.get("not", usual.not_), used.get("and", usual.and_), used.get("or", usual.or_)
    return Notation(not_, and_, or_, _has_latex([not_, and_, or_]))


def _family(scan: Scan, spellings: Collection[str], inputs: Collection[str]) -> Notation:
    is_latex = _has_latex(spellings)
    if words := [each for each in spellings if each.lower() in RESERVED_WORDS]:
        return Notation("NOT", "AND", "OR") if words[0].isupper() else Notation("not", "and", "or")
    if (scan.logic_symbol or scan.logicians_sign) and not scan.engineers_or:
        return Notation(r"\neg", r"\land", r"\lor") if is_latex else Notation("¬", "∧", "∨")
    if "&&" in spellings or "||" in spellings:
        return Notation("!", "&&", "||")
    if not CODE_STYLE.isdisjoint(spellings) or (spellings and {"^", "~", "!"}.issuperset(spellings)):
        return CODE
    if is_latex:
        return Notation(r"\overline", "", "+")
    return TEXTBOOK if spellings else notation_of(None, inputs)


def _has_latex(spellings: Collection[str]) -> bool:
    return any(re.match(r"\\[A-Za-z]", each) for each in spellings)
