"""Is `AB` one name or a product? docs/language.md has the rules. What they leave open is refused."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping

from nandnet.base.errors import NandnetError
from nandnet.base.text import quote_name
from nandnet.readers.logic.outline import Outline
from nandnet.readers.logic.tokens import Scan, Token

TEXTBOOK_LETTERS = [set(each) for run in ("abcde", "pqrs", "wxyz") for each in (run, run.upper())]
CARRIES = ("Cin", "Cout", "cin", "cout", "Bin", "Bout")  # and borrows
LONGEST_PRODUCT = 200  # characters
MAX_IN_HINT = 40
NO_PRODUCTS = "a text with &, |, an operator word or a call has no products side by side"


def natural_order(name: str) -> tuple[list[object], str]:
    """a, B, x2, x10."""
    parts = re.split(r"([0-9]{1,100})", name)
    return [int(part) if index % 2 else part.lower() for index, part in enumerate(parts)], name


def output_name(taken: Collection[str]) -> str:
    """For an expression that has none."""
    return next((name for name in ("y", "f") if name not in taken), "out")


def declaration(names: Iterable[str]) -> str:
    ordered = [quote_name(name) for name in sorted(set(names), key=natural_order)]
    return f"inputs {', '.join(ordered[:MAX_IN_HINT])}" + (", ..." if len(ordered) > MAX_IN_HINT else "")


def spellings_from(word: str, names: Collection[str]) -> list[list[str]]:
    """Up to two ways to spell the word from two or more of the names."""
    if len(word) > LONGEST_PRODUCT:
        return []
    ways: dict[int, list[list[str]]] = {0: [[]]}  # for each prefix that can be spelled
    for end in range(1, len(word) + 1):
        pieces = [(start, word[start:end]) for start in ways if end - start < len(word)]
        if found := [[*way, piece] for start, piece in pieces if piece in names for way in ways[start]]:
            ways[end] = found[:2]
    return ways.get(len(word), [])


class Words:
    """The words of one scope that are neither declared nor defined, each with its first mention."""

    def __init__(self, scan: Scan, outline: Outline, unknown: Mapping[str, Token], quoted: set[str]) -> None:
        self.scan, self.outline, self.unknown = scan, outline, unknown
        self.inputs = {*unknown, *quoted} - outline.defined.keys()
        # A lone definition cannot read itself, so its name says nothing about the words in it.
        self.names = self.inputs | (outline.known if len(outline.statements) > 1 else {*outline.registers})
        self._special = {*CARRIES, *scan.subscripted}  # pieces of more than one letter
        self._special_sizes = sorted(set(map(len, self._special)), reverse=True)

    def products(self) -> dict[str, list[str]]:
        """The words that are products, with their factors."""
        if self.outline.inputs is not None:
            return {} if self.scan.is_code_style else self._from_declared_names()
        for word in self.unknown:
            self._refuse_run_together_or(word)
        if not self.scan.is_code_style:
            return self._by_textbook_habits()
        for word in self.unknown:
            self._refuse_product_in_code(word)
        return {}

    def is_whole_word(self, word: str) -> bool:
        """Whether it is more than one letter with its subscript, and is not a product."""
        return word in self.unknown and len(self._pieces(word)) > 1 and self._textbook_factors(word) is None

    def _from_declared_names(self) -> dict[str, list[str]]:
        products, known = {}, self.outline.known
        for word, token in self.unknown.items():
            ways = spellings_from(word, known)
            if len(ways) > 1:
                hint = f"write {'*'.join(ways[0])} or {'*'.join(ways[1])}"
                raise self.scan.error(f"{word} splits into declared names in two ways", token, hint)
            if ways:
                products[word] = ways[0]
        return products

    def _refuse_product_in_code(self, word: str) -> None:
        if ways := spellings_from(word, self.inputs):
            message = f"{word} is spelled from the names {' and '.join(dict.fromkeys(ways[0]))}"
            factors = ways[0]
        else:
            message = f"{word} could be one name or a product"
            factors = self._pieces(word)
            letters = [piece[0] for piece in factors if piece not in CARRIES]
            is_capitals = "".join(piece[0] for piece in factors).isupper()
            if len(factors) < 2 or not is_capitals or not _are_textbook(letters):
                return
        hint = f"write {' & '.join(factors)}, or declare the inputs: {declaration(self.inputs)}"
        raise self.scan.error(message, self.unknown[word], hint)

    def _refuse_run_together_or(self, word: str) -> None:
        letters = word.split("v")
        named = list(filter(None, letters))
        is_enough = len(named) > 1 or (named and not self.scan.is_code_style and "v" not in self.names)
        if len(letters) > 1 and is_enough and len(set(named)) == len(named) and _are_textbook(named):
            spaced = " v ".join(letters).strip()
            hint = f"write {spaced} for OR, or declare the inputs: {declaration(self.inputs)}"
            raise self.scan.error(f"the v in {word} could be OR or a letter", self.unknown[word], hint)

    def _by_textbook_habits(self) -> dict[str, list[str]]:
        products, whole = {}, []
        for word in self.unknown:
            if len(self._pieces(word)) == 1:
                continue
            if factors := self._textbook_factors(word):
                products[word] = factors
            elif not self._may_stay_whole(word):
                raise self._ambiguous(word)
            elif "[" not in word:
                whole.append(word)
        if products and whole:
            raise self._ambiguous(next(iter(products)), f", beside the whole name {whole[0]}")
        return products

    def _pieces(self, word: str) -> list[str]:
        """The factors that the word would have as a product."""
        parts = (word[at : at + size] for size in self._special_sizes for at in range(len(word) - size + 1))
        special = map(re.escape, dict.fromkeys(part for part in parts if part in self._special))
        return re.findall("|".join([*special, r".(?:_?[0-9]+)?(?:\[[0-9]+\])*"]), word)

    def _textbook_factors(self, word: str) -> list[str] | None:
        pieces = self._pieces(word)
        if "[" in word or ("_" in word and not all("_" in piece[1:] for piece in pieces)):
            return None
        unexplained = [piece for piece in pieces if len(piece) == 1 and piece not in self.names]
        is_excitation = self.outline.registers and {*unexplained} <= {*"DJKRST"}  # a flip-flop's inputs
        return pieces if is_excitation or _are_textbook(unexplained) else None

    def _may_stay_whole(self, word: str) -> bool:
        if word in self.scan.beside_overbars:
            return False
        if "_" in word:
            return True
        stem = word.partition("[")[0]
        ends = (end for cut in range(1, min(len(stem), LONGEST_PRODUCT)) for end in (word[:cut], word[-cut:]))
        is_ordinary = stem != word or stem[1:] == stem[1:].lower()
        return is_ordinary and self.names.isdisjoint(ends)

    def _ambiguous(self, word: str, reason: str = "") -> NandnetError:
        known = self.outline.known
        letters = {piece for each in self.inputs for piece in self._pieces(each)} - known
        whole = [each for each in self.inputs if not spellings_from(each, self.inputs)]
        hint = f"declare the inputs first. For whole names, paste:  {declaration(whole)};"
        if all(piece[0].isalpha() for piece in letters):
            hint += f"\n      or for products of letters:  {declaration(letters)};"
        message = f"{word[:40]} could be one name or a product{reason}"
        return self.scan.error(message, self.unknown[word], hint)


def _are_textbook(letters: Collection[str]) -> bool:
    return any(run.issuperset(letters) for run in TEXTBOOK_LETTERS)
