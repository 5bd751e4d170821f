"""Settles what only the whole text can: which words are products, and whether `v` and `^` are OR and XOR."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import pairwise

from nandnet.errors import NandnetError, did_you_mean
from nandnet.readers.logic.outline import Outline
from nandnet.readers.logic.products import Words, declaration
from nandnet.readers.logic.symbols import WIDE_GATES
from nandnet.readers.logic.syntax import Definition
from nandnet.readers.logic.tokens import ENDS_OPERAND, STARTS_OPERAND, Scan, Token

# Beside an operand these are surely not its factors.
FOREIGN_WORDS = {
    "bar",
    "prime",
    "neg",
    "inv",
    "no",
    "non",
    "nicht",
    "complement",
    "if",
    "wire",
    "let",
    "return",
}
_BREAK = Token("_END", "", -1, -1)


def respell(scan: Scan, outlines: Mapping[str | None, Outline]) -> bool:
    """Replace each product by its factors and each `v` that means OR. Says whether anything changed."""
    changes: dict[Token, list[Token]] = {}
    blocks = [name for name in outlines if name]
    for scope, tokens in _expression_tokens(scan.tokens).items():
        outline = outlines[scope]
        known = outline.known
        changes |= _letters_that_mean_or(scan, tokens, known)
        tokens = [changes[token][0] if token in changes else token for token in tokens] if changes else tokens
        strangers = [token for token in tokens if token.type == "WORD" and token.meaning not in known]
        unknown: dict[str, Token] = {}
        for token in strangers:
            if not token.is_quoted:
                unknown.setdefault(token.meaning, token)
        words = Words(scan, outline, unknown, {token.meaning for token in strangers if token.is_quoted})
        _Neighbours(scan, tokens, words, blocks).check()
        products = words.products()
        for token in strangers:
            if token.meaning in products and not token.is_quoted:
                changes[token] = list(_factors(token, products[token.meaning]))
        _refuse_set_complement(scan, tokens, unknown)
    if scan.caret and scan.logicians_sign:
        message = f"^ could be AND or XOR in a text that has {scan.spelling(scan.logicians_sign)}"
        raise scan.error(message, scan.caret, "write and or xor")
    if changes:
        scan.tokens = [each for token in scan.tokens for each in changes.get(token, [token])]
    return bool(changes)


def _expression_tokens(tokens: list[Token]) -> dict[str | None, list[Token]]:
    """For each block, and for None as the top level, the tokens of its expressions between breaks."""
    scopes: dict[str | None, list[Token]] = {None: [_BREAK, _BREAK]}
    kept = scopes[None]
    start = 0
    for at, token in enumerate([*tokens, _BREAK]):
        if token.type == "_BEGIN":
            kept = scopes[tokens[start + 1].meaning] = [_BREAK, _BREAK]
        elif token.type in ("_END", "_FINISH"):
            if start < at and tokens[start].type != "PORTS":
                kept += (*tokens[start:at], _BREAK, _BREAK)
            kept = scopes[None] if token.type == "_FINISH" else kept
        elif token.type != "_EQUALS" or tokens[start].type == "PORTS":
            continue
        start = at + 1
    return scopes


def _factors(word: Token, factors: list[str]) -> Iterator[Token]:
    start = word.start
    for factor in factors:
        yield Token("WORD", factor, min(start, word.end - 1), word.end)
        start += len(factor)


def _letters_that_mean_or(scan: Scan, tokens: list[Token], known: set[str]) -> dict[Token, list[Token]]:
    operators: dict[Token, list[Token]] = {}
    variables = set()
    for at, token in enumerate(tokens):
        if (
            token.meaning in ("v", "V")
            and token.type == "WORD"
            and not token.is_quoted
            and token.meaning not in known
        ):
            before, after = tokens[at - 1], tokens[at + 1]
            if before.type in ENDS_OPERAND and before not in operators and after.type in STARTS_OPERAND:
                operators[token] = [Token("OPERATOR", "or", token.start, token.end)]
            else:
                variables.add(token.meaning)
    for token in operators:
        if scan.engineers_or or token.meaning in variables:
            hint = f"write + or | for OR; for a variable, declare the inputs or write u*{token.meaning}*w"
            raise scan.error(f"{token.meaning} could be OR or a variable", token, hint)
        scan.logicians_sign = token
    return operators


def _refuse_set_complement(scan: Scan, tokens: list[Token], unknown: Mapping[str, Token]) -> None:
    """In `A^c B + A B^c`, the c is no input."""
    if "c" not in unknown or not any(word.isupper() for word in unknown):
        return
    text = scan.source.text
    mentions = [token for token in tokens if token.type == "WORD" and token.meaning == "c"]
    if all(text[token.start - 1] == "^" for token in mentions):
        hint = "write A' for the complement, or A xor c"
        raise scan.error("^c could be a complement or XOR with c", mentions[0].start - 1, hint)


class _Neighbours:
    """Operands side by side are a product, except where they are more likely a slip."""

    def __init__(self, scan: Scan, tokens: list[Token], words: Words, blocks: list[str]) -> None:
        self.scan, self.tokens, self.words, self.blocks = scan, tokens, words, blocks
        self.functions = {
            statement.targets[0].meaning
            for statement in words.outline.statements
            if isinstance(statement, Definition) and statement.variables
        }

    def check(self) -> None:
        for at, (left, right) in enumerate(pairwise(self.tokens)):
            is_joint = left.type in ENDS_OPERAND and right.type in STARTS_OPERAND and right.type != "MINTERMS"
            if is_joint and (error := self._slip(at, left, right)):
                raise error

    def _slip(self, at: int, left: Token, right: Token) -> NandnetError | None:
        scan, after = self.scan, self.tokens[at + 2]
        if left.type == "WORD" and right.type == "OPEN" and (error := self._not_a_call(at, left, right)):
            return error
        is_spaced = left.end < right.start and right.end < after.start and after.type in STARTS_OPERAND
        if is_spaced and self._is_stranger(right):
            hint = (
                did_you_mean(right.meaning, [*WIDE_GATES, "implies", "iff"])
                or "the operators are and, or, xor"
            )
            hint += f"\n      if it is a name, declare it: {declaration(self.words.inputs)}"
            return scan.error(f"unknown operator {right.meaning}", right, hint)
        for token in (left, right):
            if self._is_stranger(token) and token.meaning.lower() in FOREIGN_WORDS:
                hint = "NOT is A' or ~A, a choice is s ? a : b, and a definition is y = a & b"
                return scan.error(f"{token.meaning} is not a word of this language", token, hint)
        if scan.is_code_style:
            hint = (
                "write & for AND: a text with &, |, an operator word or a call has no products side by side"
            )
            return scan.error(f"missing operator before {scan.spelling(right)}", right, hint)
        if "NUMBER" in (left.type, right.type) and "OPEN" not in right.type and left.type != "_CLOSE":
            hint = "write A*1 for a product; a name starts with a letter, and its prime comes last: x1'"
            return scan.error(f"missing operator before {scan.spelling(right)}", right, hint)
        is_bare_pair = self.tokens[at - 1] is after is _BREAK and len(self.words.outline.statements) > 1
        if is_bare_pair and self._is_stranger(left) and self._is_stranger(right) and self._is_bare(left):
            return scan.error("this line reads like a title", left, "start a comment with #")
        return None

    def _not_a_call(self, at: int, word: Token, bracket: Token) -> NandnetError | None:
        name, inside, after = word.meaning, self.tokens[at + 2], self.tokens[at + 3]
        if bracket.meaning != ")":
            if bracket.meaning == "]" and inside.type == "NUMBER" and after.type != "OPERATOR":
                hint = f"name one bit, with no spaces: {name}[{inside.meaning}]"
                return self.scan.error("this is neither one bit nor a product", bracket, hint)
            return None
        if name in self.functions:
            return self.scan.error(f"{name} is a signal, and takes no arguments", word, f"write {name} alone")
        if inside.type == "NUMBER" and after.type == "_CLOSE":
            hint = f"write {name}[{inside.meaning}] for one bit, or {name}*{inside.meaning} for a product"
            return self.scan.error(f"{name}({inside.meaning}) could be a bit or a product", word, hint)
        is_new = name in self.words.unknown
        is_applied = after.type == "_COMMA" or (after.type == "_CLOSE" and name in ("f", "g", "F"))
        if self._is_stranger(word) or (is_new and is_applied):
            gates = [*WIDE_GATES, "not", "step", *self.blocks]
            hint = did_you_mean(name, gates, cutoff=0.7) or f"the gates are {', '.join(gates[:20])}"
            if name.lower() in ("mux", "ite", "if"):
                hint = "a choice is written s ? a : b"
            return self.scan.error(
                f"unknown gate {name}", word, f"{hint}\n      for a product write {name} * (...)"
            )
        return None

    def _is_stranger(self, token: Token) -> bool:
        """A whole word that nothing declares."""
        if token.type != "WORD" or token.is_quoted or "[" in token.meaning:
            return False
        return self.words.is_whole_word(token.meaning)

    def _is_bare(self, first: Token) -> bool:
        return not self.scan.source.text[: first.start].rstrip(" ").endswith("=")
