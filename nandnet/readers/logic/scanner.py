"""From text to tokens. Spellings end here: the parser sees `∧`, `\\land` and `AND` as one operator."""

from __future__ import annotations

import re
import unicodedata
from functools import cached_property

from nandnet.base.errors import NandnetError
from nandnet.base.source import Source
from nandnet.base.text import RESERVED_WORDS, unquote_name
from nandnet.readers.logic import symbols
from nandnet.readers.logic.symbols import ARITHMETIC, NEAR_MISSES, STATEMENT_WORDS, SYMBOLS
from nandnet.readers.logic.tokens import ENDS_OPERAND, STARTS_OPERAND, Scan, Token
from nandnet.readers.parsing import refuse_undecodable

_QUOTED = r"`(?:[^`\n]|``)*+`"
_NEXT = re.compile(
    r"[^\S\n]*+(?:(?P<word>[A-Za-z_]\w*(?:\[[0-9]+\])*)|(?P<comment>(?:#|//).*|/\*(?s:.*?)\*/)"
    rf"|(?P<number>\.?[0-9])|(?P<quoted>{_QUOTED})|(?P<symbol>\(\+\)|&&|\|\||[&|^+/]=|~[&|^]|\^~|/\\"
    r"|\\[A-Za-z]+|\\.|<?(?:--?|==?|[–—])>|[!=]==?|[<>:]=|<[->]|[\s\S]))"
)
_NAMES_A_REGISTER = rf" +(?:\w+(?:\[[0-9]+\])*|{_QUOTED}) *=(?![=>])"
_BLOCK_NAME = rf"(?mi)(?:^|;)[^\S\n]*def +(\w+|{_QUOTED}) *\("
_NEXT_MARK = r"(?:⁺|\^\+|\^\{\+\}| ?\+(?= )| *\(\s*t\s*\+\s*1\s*\))(?= *=(?![=>]))"
_DECIMAL = r"([0-9]*\.?[0-9]+|[0-9]+)(?:\.(?![0-9]))?([eE][-+]?[0-9]+(?![\w.]))?( *\*)?"
_RANGE = r"\[([0-9]{1,4})(?::|\.\.)([0-9]{1,4})\]"
_NOT_CODE = rf"{_QUOTED}|(?:#|//).*|/\*(?s:.*?)(?:\*/|\Z)"
_COMMON_FOLLOWERS = frozenset(" \n,);'")  # after these a word is surely over
_STATEMENT_ENDS = ("_END", "_BEGIN")
# Below this size the line-at-a-time shortcut saves less than its patterns take to compile.
NETLIST_CHARACTERS = 2_000


def ports_in_ranges(text: str) -> int:
    """How many ports the ranges such as `a[3:0]` declare, counted before any is spelled out."""
    ranges = re.findall(f"{_NOT_CODE}|{_RANGE}", text) if re.search(_RANGE, text) else []
    return sum(abs(int(first) - int(last)) + 1 for first, last in ranges if first)


class Scanner:
    """Each method that reads a piece of the text returns the offset after it."""

    def __init__(self, source: Source) -> None:
        self.scan, self.text = Scan(source), source.text
        self.last = Token("_END", "", 0, 0)
        self.blocks = set(map(unquote_name, re.findall(_BLOCK_NAME, self.text)))
        self.is_latex = any(mark in self.text for mark in ("\\", "$", "_{")) and any(
            re.findall(rf"{_NOT_CODE}|(\\[A-Za-z]|\$|_\{{)", self.text)
        )
        self._may_have_state = bool(re.search(r"(?i)next|initial|[+⁺]\s*\}?\s*(?:1\s*\)\s*)?=", self.text))
        self.in_step = False
        self._brackets: list[tuple[Token, bool]] = []  # each with whether it stands inside step(...)
        self._opening = self.last  # the first token of the statement
        self._block: Token | None = None

    def run(self) -> Scan:
        at = 0
        while match := _NEXT.match(self.text, at):
            kind = match.lastgroup or ""
            start, at = match.span(kind)
            if kind == "word":
                at = self._ascii_word(match[kind], start, at)
            elif kind == "symbol":
                at = self.symbol(match[kind], start, at)
            elif kind == "number":
                at = self._number(start)
            elif kind == "quoted":
                self._quoted(match[kind], start, at)
        if self._brackets:
            raise self._unclosed()
        if self._block is not None:
            raise self.scan.error("unclosed {", self._block, "end the block with }")
        return self.scan

    def add(self, terminal: str, meaning: str, start: int, end: int) -> int:
        last = self.last
        if self.in_step and last.type in ENDS_OPERAND and terminal in STARTS_OPERAND:
            if terminal == "NUMBER":
                raise self.scan.error("missing operator before this number", start, "write +, - or * here")
            self.scan.tokens.append(Token("OPERATOR", "times", start, start))
        self.last = Token(terminal, meaning, start, end)
        self.scan.tokens.append(self.last)
        if last.type in _STATEMENT_ENDS:
            self._opening = self.last
        return end

    def ahead(self, pattern: str, at: int) -> re.Match[str] | None:
        """Patterns are compiled when first needed, since most texts need few of them."""
        return re.compile(pattern).match(self.text, at)

    def take(self, pattern: str, at: int) -> re.Match[str]:
        found = self.ahead(pattern, at)
        assert found, "only for a pattern that cannot fail here"
        return found

    def _ascii_word(self, word: str, start: int, end: int) -> int:
        if self._may_have_state and (after := self._register(word, start, end)):
            return after
        follower = self.text[end : end + 1] or "\n"
        is_typeset = self.is_latex or not word.isascii() or word[0] == "_" or word[-1] == "_"
        if is_typeset or (follower not in _COMMON_FOLLOWERS and not follower.isascii()):
            from nandnet.readers.logic.typeset import read_word

            return self._minterms(start) or read_word(self, start)
        return self.word(word, start, end)

    def _register(self, word: str, start: int, end: int) -> int | None:
        """`next q =` and `initial q =`, or as books write them: `Q+ =` and `Q(t+1) =`, beside `Q(t)`."""
        opens = self.last.type in (*_STATEMENT_ENDS, "DONTCARE")
        if opens and word.lower() in ("next", "initial") and self.ahead(_NAMES_A_REGISTER, end):
            return self.add("STATE", word.lower(), start, end)
        if opens and (mark := self.ahead(_NEXT_MARK, end)):
            self.add("STATE", "next", start, start)
            return self.add("WORD", word, start, mark.end())
        if word not in self.blocks and (now := self.ahead(r"\(t\)", end)) and self._counts_ticks:
            return self.add("WORD", word, start, now.end())
        return None

    @cached_property
    def _counts_ticks(self) -> bool:
        return bool(re.search(r"\(\s*t\s*\+\s*1\s*\)\s*=", self.text))

    def word(self, word: str, start: int, end: int) -> int:
        following = self.text[end : end + 12].lstrip(" \t")[:1]
        is_called = following == "("
        if is_called and word in self.blocks:
            return self._call(word, start, end)
        if (is_called or following.isalpha()) and (after := self._minterms(start)):
            return after
        if (lower := word.lower()) in RESERVED_WORDS:
            terminal = SYMBOLS.get(lower, ("", ""))[0]
            is_gate = terminal == "OPERATOR" and self.last.type not in ENDS_OPERAND
            if is_called and (is_gate or lower == "step"):
                return self._call(lower, start, end)
            if terminal:
                self.scan.is_code_style |= terminal != "NUMBER"
                return self.symbol(lower, start, end)
            if lower in STATEMENT_WORDS and (after := self._statement_word(lower, start, end)):
                return after
        if following == "[" and (after := self._bus(word, start, end)):
            return after
        return self.add("WORD", word, start, end)

    def _call(self, name: str, start: int, end: int) -> int:
        self.scan.is_code_style = True
        return self.add("CALL", name, start, end)

    def _minterms(self, start: int) -> int | None:
        if self.in_step or self.text[start] not in "SsPpMmDdXxΣΠπ∑∏φ𝑚𝑀𝑑𝛴𝛱\\":
            return None
        from nandnet.readers.logic.minterms import read_list

        return read_list(self, start)

    def _statement_word(self, word: str, start: int, end: int) -> int | None:
        """`inputs` and its like are keywords only where they open a statement and a name follows."""
        if self.last.type not in _STATEMENT_ENDS:
            return None
        gap = self.ahead(r"(?:[^\S\n]*:[^\S\n]*|[^\S\n]+)(?=(\w+|[`({]))", end)
        if gap is None or (gap[1].lower() in SYMBOLS and word != "def"):
            return None
        terminal, meaning = STATEMENT_WORDS[word]
        if terminal == "_DEF" and self._block is not None:
            raise self.scan.error("a block cannot be defined inside a block", start, "close the first with }")
        if terminal:
            self.add(terminal, meaning, start, end)
        return gap.end()

    def _bus(self, name: str, start: int, end: int) -> int | None:
        """`a[3:0]` in a declaration is a[3], a[2], a[1], a[0]."""
        if bus := self.ahead(_RANGE, end):
            first, last = int(bus[1]), int(bus[2])
            if self._opening.type != "PORTS" or self.last.type in _STATEMENT_ENDS:
                hint = f"only inputs and outputs lines take a range: name one bit, as in {name}[{last}]"
                raise self.scan.error("an expression works on one bit at a time", start, hint)
            step = 1 if first <= last else -1
            for bit in range(first, last + step, step):
                self.add("WORD", f"{name}[{bit}]", start, bus.end())
        return bus.end() if bus else None

    def _quoted(self, quoted: str, start: int, end: int) -> None:
        refuse_undecodable(self.scan.source, quoted, start)
        if self.last.end == start and self.last.type in ("WORD", "_CLOSE"):
            raise self._unknown("`", start)
        name = unquote_name(quoted)
        if name in self.blocks and self.ahead(r" *\(", end):
            self._call(name, start, end)
        else:
            self.add("WORD", name, start, end)
            self.last.is_quoted = True

    def _number(self, start: int) -> int:
        if not self.in_step:
            if self.text[start] == ".":
                return self.symbol(".", start, start + 1)
            found = self.take(r"1'[bBdDhH]([01])\b|([0-9]+)", start)
            if found[2] and self.ahead(r"'[bBdDhH]", found.end()):
                hint = "write 0, 1, 1'b0 or 1'b1; for a product write 1' * b"
                raise self.scan.error("this constant is not 0 or 1", start, hint)
            return self.add("NUMBER", found[1] or found[2], start, found.end())
        found = self.take(_DECIMAL, start)
        digits, exponent, star = found.groups("")
        if exponent and not star and digits != "1" and not exponent[-2].isdigit():
            hint = f"write the number in full, or {digits}*{exponent} for a weight on a signal"
            raise self.scan.error(f"{found[0]} could be a power of ten or a weighted signal", start, hint)
        return self.add("NUMBER", digits + exponent, start, found.end() - len(star))

    def symbol(self, spelling: str, start: int, end: int) -> int:
        if self.in_step and spelling in ARITHMETIC:
            return self._arithmetic(ARITHMETIC[spelling], start, end)
        if self.in_step and spelling == "<-":
            return self._arithmetic("<", start, start + 1)
        is_rare = spelling not in SYMBOLS or (self.is_latex and spelling in ("^", "~"))
        if is_rare and (after := self._rare_symbol(spelling, start, end)):
            return after
        terminal, meaning = SYMBOLS[spelling]
        if terminal == "_END":
            return self._end_of_statement(spelling, start, end)
        if terminal == "OPEN":
            return self._open(meaning, start, end)
        if terminal == "_CLOSE":
            return self._close(meaning, start, end)
        if terminal == "_EQUALS" and self._brackets:
            raise self._unclosed("close it; to compare two values write ==")
        if terminal == "_COMMA" and not self._brackets and self._starts_another_definition(end):
            return self.add("_END", "", start, end)
        if spelling == "$" and self.last.type in ENDS_OPERAND and self.text.rfind("$", 0, start) < 0:
            hint = "XOR is written ^ or xor; in LaTeX, $ stands before and after the whole formula"
            raise self.scan.error("$ is not an operator here", start, hint)
        if terminal:
            self._refuse_loose_not(terminal, spelling, start, end)
            self.add(terminal, meaning, start, end)
            self._note_style(spelling)
        return end

    def _rare_symbol(self, spelling: str, start: int, end: int) -> int | None:
        from nandnet.readers.logic.typeset import read_symbol

        if after := self._minterms(start) or read_symbol(self, spelling, start, end):
            return after
        if spelling in SYMBOLS:
            return None
        alike = unicodedata.normalize("NFKC", spelling)
        if alike != spelling and (alike in SYMBOLS or alike in ARITHMETIC) and spelling not in "⁺⁻⁼⁽⁾":
            return self.symbol(alike, start, end)
        raise self._unknown(spelling, start)

    def _unknown(self, spelling: str, start: int) -> NandnetError:
        refuse_undecodable(self.scan.source, spelling, start)
        if self.text.startswith("/*", start):
            return self.scan.error("unclosed comment", start, "end it with */")
        if spelling in NEAR_MISSES:
            message, hint = NEAR_MISSES[spelling]
            return self.scan.error(message.format(spelling), start, hint)
        if spelling == "`":
            hint = "NOT is written A' with an apostrophe; two backticks quote a name, as in `carry in`"
            return self.scan.error("this backtick quotes no name", start, hint)
        what = "LaTeX command" if spelling[0] == "\\" else "symbol"
        hint = "the operators are ' or ~ (NOT), * or & (AND), + or | (OR) and ^ (XOR); backticks quote a name"
        return self.scan.error(f"unknown {what} {spelling[:40]}", start, hint)

    def _refuse_loose_not(self, terminal: str, spelling: str, start: int, end: int) -> None:
        if terminal == "OPERATOR" or self.last.type not in ENDS_OPERAND:
            return
        following = self.text[end : end + 1]
        if self.last.end == start:
            if spelling in ("!", "~") and self.ahead(r" +[\w(]", end):
                hint = "write A'B or AB'"
                raise self.scan.error(f"this {spelling} could belong to either neighbour", start, hint)
            return
        if terminal == "PRIME" and (following.isalpha() or following == "("):
            hint = "put it straight after what it negates: A'B or AB'"
            raise self.scan.error("this prime could belong to either neighbour", start, hint)
        if spelling in ("~", "∼", "\\sim") and following == " " and not self.is_latex:
            hint = "write A * ~B for a product, or A <-> B"
            raise self.scan.error(f"{spelling} between two operands could be NOT or equivalence", start, hint)

    def _note_style(self, spelling: str) -> None:
        scan, token = self.scan, self.last
        scan.is_code_style |= spelling in symbols.CODE_STYLE
        if spelling in symbols.LOGIC_SYMBOLS:
            scan.logic_symbol = token
        is_arrow = token.meaning in ("implies", "iff") and self._opening.type != "_DEF"
        if spelling in symbols.CARETS:
            scan.caret = scan.caret or token
        elif spelling in symbols.ENGINEERS_OR:
            scan.engineers_or = token
        elif spelling in symbols.LOGICIANS_OR or (is_arrow and not spelling.isalpha()):
            scan.logicians_sign = token

    def _arithmetic(self, meaning: str, start: int, end: int) -> int:
        """`a - b` becomes `a + (-b)`, and `a / 2` becomes `a * (1/2)`, so that both chain freely."""
        is_infix = self.last.type in ENDS_OPERAND
        if is_infix or meaning not in ("plus", "minus"):
            self.add("OPERATOR", {"minus": "plus", "over": "times"}.get(meaning, meaning), start, end)
        return self.add("PREFIX", meaning, start, end) if meaning in ("minus", "over") else end

    def _open(self, closer: str, start: int, end: int) -> int:
        if closer == "}" and self._opening.type == "_DEF" and not self._brackets:
            self.add("_BEGIN", "", start, end)
            self._block = self._opening = self.last
            return end
        opens_step = self.last.type == "CALL" and self.last.meaning == "step" and "step" not in self.blocks
        self.add("OPEN", closer, start, end)
        self._brackets.append((self.last, self.in_step))
        self.in_step |= opens_step
        return end

    def _close(self, closer: str, start: int, end: int) -> int:
        if not self._brackets:
            if closer != "}" or self._block is None:
                raise self.scan.error(f"this {closer} closes nothing", start, "remove it, or open it earlier")
            self._block = None
            self.add("_FINISH", "", start, end)
            return self.add("_END", "", end, end)
        if self._brackets[-1][0].meaning != closer:
            raise self._unclosed(f"it meets {closer} before its own {self._brackets[-1][0].meaning}")
        self.in_step = self._brackets.pop()[1]
        return self.add("_CLOSE", closer, start, end)

    def _unclosed(self, hint: str | None = None) -> NandnetError:
        opener = self._brackets[-1][0]
        what = {")": "parenthesis", "]": "square bracket", "}": "brace"}[opener.meaning]
        return self.scan.error(f"unclosed {what}", opener, hint or f"add the missing {opener.meaning}")

    def _starts_another_definition(self, at: int) -> bool:
        """Whether a comma stands between two definitions, as in `S = A ^ B, C = AB`."""
        if self._opening.type != "WORD" or not self.ahead(r" *\w+ *(?:\([\w, ]*\) *)?=(?![=>])", at):
            return False
        return "=" in self.text[self._opening.end : at]

    def _end_of_statement(self, spelling: str, start: int, end: int) -> int:
        if self._brackets and spelling == ";":
            raise self._unclosed()
        if self._brackets or self.last.type == "_COMMA":
            return end
        if self._opening.type == "_DEF" and (brace := self.ahead(r"\s*(?=\{)", end)):
            return brace.end()
        if self.last.type not in _STATEMENT_ENDS:
            self.add("_END", "", start, end)
        return self._netlist(end)

    def _netlist(self, start: int) -> int:
        """Take whole lines at a time, where nothing is left that could change how their words read."""
        is_settled = self.scan.is_code_style and self._block is None and not self.is_latex
        if not is_settled or len(self.text) < NETLIST_CHARACTERS:
            return start
        from nandnet.readers.logic.netlist import netlist_lines

        lines, end = netlist_lines(self.scan, start, self.blocks)
        if lines:
            self.add("NETLIST", "", start, end)
            self.last.value = lines
            self.add("_END", "", end, end)
        return end
