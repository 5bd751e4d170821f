"""Settles what only the whole text can: which words are products, and whether `v` and `^` are OR and XOR."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import pairwise

from nandnet.base.errors import NandnetError, did_you_mean
from nandnet.readers.logic.outline import Outline
from nandnet.readers.logic.products import NO_PRODUCTS, Words, declaration
from nandnet.readers.logic.symbols import WIDE_GATES
from nandnet.readers.logic.syntax import Definition
from nandnet.readers.logic.tokens import ENDS_OPERAND, STARTS_OPERAND, Scan, Token

# Beside an operand these are surely not its factors.
FOREIGN_WORDS = {
    **dict.fromkeys(("bar", "prime", "neg", "inv", "no", "non", "nicht", "complement"), "NOT is A' or ~A"),
    **dict.fromkeys(("if", "else", "when"), "a choice is s ? a : b, and an implication is p -> q"),
    **dict.fromkeys(("wire", "let", "return"), "a signal needs only its definition: y = a & b"),
    **dict.fromkeys(("in", "out"), "a name has no spaces: write carry_in, or `carry in`"),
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
        for token in tokens:
            if token.type == "NETLIST":
                from nandnet.readers.logic.netlist import new_words

                strangers += new_words(scan, token.value, known)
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
        _refuse_letters_as_signs(scan, tokens, unknown)
        _refuse_letters_as_constants(scan, words)
    _refuse_caret_as_and(scan)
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
    letters, variables = {"v", "V"} - known, set()
    for at, token in enumerate(tokens):
        if token.meaning in letters and token.type == "WORD" and not token.is_quoted:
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


def _refuse_letters_as_signs(scan: Scan, tokens: list[Token], unknown: Mapping[str, Token]) -> None:
    """Among capitals, the c of `A^c B` and the x of `A x B` are hardly inputs."""
    if unknown.keys().isdisjoint("cx") or not any(word.isupper() for word in unknown):
        return
    text, words = scan.source.text, [at for at, token in enumerate(tokens) if token.type == "WORD"]
    c, x = ([at for at in words if tokens[at].meaning == name] for name in "cx")
    if "c" in unknown and c and all(text[tokens[at].start - 1] == "^" for at in c):
        hint = "write A' for the complement, or A xor c"
        raise scan.error("^c could be a complement or XOR with c", tokens[c[0]].start - 1, hint)
    if "x" in unknown and x and all(_stands_between(tokens, at) for at in x):
        raise scan.error("x could be a times sign or an input", tokens[x[0]], "write A*B, or A*x*B")


def _refuse_caret_as_and(scan: Scan) -> None:
    sign = scan.logicians_sign
    if not sign and scan.logic_symbol and not scan.engineers_or:
        sign = None if any(token.meaning == "and" for token in scan.tokens) else scan.logic_symbol
    if scan.caret and sign:
        message = f"^ could be AND or XOR in a text that has {scan.spelling(sign)}"
        raise scan.error(message, scan.caret, "write and or xor")


def _refuse_letters_as_constants(scan: Scan, words: Words) -> None:
    """A logician's T is true, but an engineer's is the input of a flip-flop."""
    if not (scan.logic_symbol or scan.logicians_sign or "p" in words.inputs):
        return
    for letter, constant in (("T", "true"), ("F", "false")):
        if letter in words.unknown:
            names = declaration([*words.inputs, *(words.outline.inputs or ())])
            hint = f"write {constant} for the constant, or declare the inputs: {names};"
            raise scan.error(f"{letter} could be {constant} or an input", words.unknown[letter], hint)


def _stands_between(tokens: list[Token], at: int) -> bool:
    """Whether a token is where an operator would be: between two operands, and apart from both."""
    before, token, after = tokens[at - 1 : at + 2]
    is_apart = before.end < token.start and token.end < after.start
    return is_apart and before.type in ENDS_OPERAND and after.type in STARTS_OPERAND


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
            if right is _BREAK is self.tokens[at - 1] and self._is_title(left):
                raise self.scan.error("this line reads like a title", left, "start a comment with #")

    def _is_title(self, word: Token) -> bool:
        """A word alone on its line, among definitions that never mention it."""
        if not (self._is_stranger(word) and self.words.outline.defined and self._is_bare(word)):
            return False
        return sum(token.meaning == word.meaning for token in self.tokens) == 1

    def _slip(self, at: int, left: Token, right: Token) -> NandnetError | None:
        scan, after = self.scan, self.tokens[at + 2]
        if left.meaning[:1] in ("Σ", "Π") and left.meaning in self.words.unknown:
            hint = "write F(A,B,C) = Σm(1,2,4), or ΠM(0,3)"
            return scan.error(f"{left.meaning} needs a list of rows in parentheses", left, hint)
        if left.type == "WORD" and right.type == "OPEN" and (error := self._not_a_call(at, left, right)):
            return error
        for token in (left, right):
            if self._is_stranger(token) and (advice := FOREIGN_WORDS.get(token.meaning.lower())):
                return scan.error(f"{token.meaning} is not a word of this language", token, advice)
        if self._is_stranger(right) and _stands_between(self.tokens, at + 1):
            nearest = did_you_mean(right.meaning, [*WIDE_GATES, "implies"])
            hint = nearest or f"the operator words are not, {', '.join(WIDE_GATES)}, implies and iff"
            hint += f"\n      if it is a name, declare it: {declaration(self.words.inputs)}"
            return scan.error(f"unknown operator {right.meaning}", right, hint)
        if scan.is_code_style:
            hint = f"write & for AND: {NO_PRODUCTS}"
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
            if bracket.meaning == "]" and inside.type in ("NUMBER", "WORD") and after.type == "_CLOSE":
                hint = f"write {name}[1], with a number and no spaces, or {name} * (...)"
                return self.scan.error("this could be one bit or a product", bracket, hint)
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
            message = f"unknown gate {name}"
            return self.scan.error(message, word, f"{hint}\n      for a product write {name} * (...)")
        return None

    def _is_stranger(self, token: Token) -> bool:
        """A whole word that nothing declares."""
        is_plain = token.type == "WORD" and not token.is_quoted and "[" not in token.meaning
        return is_plain and self.words.is_whole_word(token.meaning)

    def _is_bare(self, first: Token) -> bool:
        return not self.scan.source.text[: first.start].rstrip(" ").endswith("=")
